"""The formulas of a part's figures, such as its total score or its share of zeros.

A figure is a function such as SUM, MEDIAN or COUNTIF over one column. A simple one, such as the
count of `score == 0`, reads a column that play needs anyway. Any other gets a *helper column*,
which works out what each row adds to it. That is blank where the figure's `given` does not hold.

A number is *inexact* if its cell may carry binary rounding error, as thirds and tenths do.

In the game file, a figure has an expression for each round or game, and a way to `gather` those,
such as "average". It is *conditional* if it also has a `given`, a test of which rows to include. It
is *additive* if it is a sum or a mean over every row.
"""

from typing import NamedTuple

from dicebook.cells import CellRange
from dicebook.game.expression import Call, Constant, Kind, Name, Node
from dicebook.game.model import Figure, Gather, Part
from dicebook.number_words import NO_CASES, TOO_FEW
from dicebook.workbook import roles
from dicebook.workbook.formulas.building_blocks import literal
from dicebook.workbook.formulas.inexact import InexactNames
from dicebook.workbook.formulas.translator import COMPARISONS
from dicebook.workbook.sheets.table import ColumnHeading


class SimpleFigure(NamedTuple):
    """A figure that needs no helper column."""

    name: str
    """The name whose column it reads, such as "score"."""
    criterion: str | None = None
    """For COUNTIF. With None, the column is added up."""


_FUNCTIONS: dict[Gather, str] = {
    "total": "SUM",
    "count": "SUM",
    "average": "AVERAGE",
    "share": "AVERAGE",
    "sd": "STDEV",
    "median": "MEDIAN",
    "min": "MIN",
    "max": "MAX",
}


def as_simple(figure: Figure, part: Part, inexact: InexactNames) -> SimpleFigure | None:
    """Recognise a figure that is one name, or one name compared with a whole number."""
    match figure.expression.tree:
        case Name(name) if name not in part.rules.inputs:
            return SimpleFigure(name)
        case Call("!=", (Name("won"), Constant(0))):  # `won` is 1 or 0, so its sum is the count
            return SimpleFigure("won")
        case Call(sign, (Name(name), Constant(int(number)))) if sign in COMPARISONS:
            # COUNTIF's "<>" would count blank cells too, and it cannot allow for rounding error.
            countif_can_test = sign != "!=" and name not in inexact.names
            if countif_can_test and figure.is_additive and name not in part.rules.inputs:
                return SimpleFigure(name, str(number) if sign == "==" else f'"{sign}{number}"')
    return None


def helper_heading(figure: Figure) -> ColumnHeading:
    return ColumnHeading(roles.figure(figure.name), figure.label)


def helper_expression(figure: Figure) -> Node:
    """Give what one row adds to a figure: a number, with 1 or 0 for a condition."""
    tree = figure.expression.tree
    return Call("number", (tree,), Kind.NUMBER) if tree.kind is Kind.TRUTH else tree


def figure_formula(figure: Figure, cells: CellRange, criterion: str | None = None) -> str:
    """Gather a column into a figure, which says so if it has too few numbers."""
    column = cells.absolute
    if criterion is not None:
        count = f"COUNTIF({column},{criterion})"
        return f"{count}/COUNT({column})" if figure.is_mean else count
    formula = f"{_FUNCTIONS[figure.gather]}({column})"
    if not figure.is_conditional and cells.height >= figure.fewest_terms:
        return formula
    if figure.gather == "sd":
        return f"IF(COUNT({column})<2,{literal(TOO_FEW)},{formula})"
    return f"IF(COUNT({column})=0,{literal(NO_CASES)},{formula})"


def figure_style(figure: Figure, inexact: InexactNames) -> str:
    """Choose a figure's number format."""
    if figure.gather == "share":
        return "percent"
    divides = figure.is_mean or figure.gather in ("sd", "median")
    return "decimal" if divides or inexact.affects(figure.expression.tree) else "whole"
