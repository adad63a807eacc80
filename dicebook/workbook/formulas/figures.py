"""The formulas of a part's figures and of its verdict, which says who won.

A figure is a function such as SUM, MEDIAN or COUNTIF over one column. A simple one, such as the
count of `score == 0`, reads a column that play needs anyway. Any other gets a *helper column*,
which works out what each row adds to it. That is blank where the figure's `given` does not hold.

A number is *inexact* if its cell may carry binary rounding error, as thirds and tenths do. Inexact
scores are compared by rounding their difference.
"""

from collections.abc import Callable
from typing import NamedTuple

from dicebook.cells import CellRange
from dicebook.game.expression import Call, Constant, Kind, Name, Node
from dicebook.game.model import Figure, Gather, Part
from dicebook.number_words import NO_CASES, TOO_FEW
from dicebook.results.wording import capital
from dicebook.workbook import roles
from dicebook.workbook.formulas.building_blocks import literal, nested_ifs, rounded
from dicebook.workbook.formulas.inexact import InexactNames
from dicebook.workbook.formulas.translator import COMPARISONS
from dicebook.workbook.sheets.table import ColumnHeading

_FEW_PLAYERS = 3
"""Up to this many, the verdict has a plain IF for each player."""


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


def best_of(cells: list[str], lowest_wins: bool) -> str:
    """Give the formula for the best of some scores, or 0 if there are none."""
    if not cells:
        return "0"
    if len(cells) == 1:
        return cells[0]
    return f"{'MIN' if lowest_wins else 'MAX'}({','.join(cells)})"


def best_rival(part: Part, player: int, score_of: Callable[[int], str]) -> str:
    """Give the formula for the best score among the other players."""
    rivals = [score_of(other) for other in range(len(part.players)) if other != player]
    return best_of(rivals, part.rules.lowest_wins)


def beats(score: str, rival: str, *, lowest_wins: bool, is_inexact: bool) -> str:
    """Test that one score is strictly better than another."""
    sign = "<" if lowest_wins else ">"
    if is_inexact:
        return f"{rounded(f'{score}-{rival}')}{sign}0"
    return f"{score}{sign}{rival}"


def verdict_words(part: Part) -> list[str]:
    """List what a verdict can say: each player's name, and then "Tie"."""
    return [*map(capital, part.all_called), "Tie"]


def verdict_formula(part: Part, totals: list[str], *, lowest_wins: bool, is_inexact: bool) -> str:
    """Give the formula that names the player with the best total."""
    if len(totals) > _FEW_PLAYERS:
        return _verdict_among_many(part, totals, lowest_wins, is_inexact)
    *names, tie = map(literal, verdict_words(part))
    cases = []
    for player, total in enumerate(totals):
        rival = best_of(totals[:player] + totals[player + 1 :], lowest_wins)
        wins = beats(total, rival, lowest_wins=lowest_wins, is_inexact=is_inexact)
        cases.append((wins, names[player]))
    return nested_ifs(cases, tie)


def _verdict_among_many(part: Part, totals: list[str], lowest_wins: bool, is_inexact: bool) -> str:
    """Give a verdict that compares each player only with the later ones, which halves its length.

    With totals in A1 to D1, it is CHOOSE(2+SIGN(A1-MAX(B1,C1,D1)),...,"Tie","Player 1"). A player
    who is behind leaves the verdict to the "...", which is a like formula for the later players.
    """
    *names, tie = map(literal, verdict_words(part))
    formula = names[-1]
    for player in reversed(range(len(totals) - 1)):
        gap = f"{totals[player]}-{best_of(totals[player + 1 :], lowest_wins)}"
        sign = f"SIGN({rounded(gap) if is_inexact else gap})"
        choice = f"2-{sign}" if lowest_wins else f"2+{sign}"
        formula = f"CHOOSE({choice},{formula},{tie},{names[player]})"
    return formula
