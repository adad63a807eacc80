"""Rewrite SUBTOTAL, which a table's total row uses, as an ordinary call such as SUM.

SUBTOTAL skips other subtotals, and may skip hidden rows. The file says where both are. So with row
4 hidden, SUBTOTAL(109,A1:A9) becomes SUM(A1:A3,A5:A9) before anything is calculated.
"""

from collections.abc import Iterator

from dicebook.cells import Cell, CellRange
from dicebook.evaluator.book import Book
from dicebook.evaluator.functions.registry import MOST_ARGUMENTS
from dicebook.evaluator.problems import FormulaError
from dicebook.evaluator.syntax.tree import (
    FunctionCall,
    LiteralValue,
    Node,
    Reference,
)

# SUBTOTAL numbers these from 1. With 100 added, it also skips the rows that were hidden by hand.
_SUBTOTAL_FUNCTIONS = "AVERAGE COUNT COUNTA MAX MIN PRODUCT STDEV STDEVP SUM VAR VARP"
_SKIPS_HIDDEN = 100
_FUNCTION_OF_NUMBER: dict[float, str] = {
    number + extra: name
    for number, name in enumerate(_SUBTOTAL_FUNCTIONS.split(), 1)
    for extra in (0, _SKIPS_HIDDEN)
}


def subtotal(arguments: tuple[Node, ...], book: Book, cell: Cell) -> FunctionCall:
    """SUBTOTAL(109,A1:A9) as a plain SUM, or the like, of the cells that it does not skip."""
    refusal = FormulaError("unsupported", "SUBTOTAL needs a typed number and plain ranges")
    match arguments:
        case (LiteralValue(float(number)), *ranges) if number in _FUNCTION_OF_NUMBER:
            areas = [cells.at(*cell) for cells in ranges if isinstance(cells, Reference)]
        case _:
            raise refusal
    if len(areas) < len(ranges):
        raise refusal
    parts = [part for area in areas for part in _not_skipped(area, number, book)]
    if not 0 < len(parts) <= MOST_ARGUMENTS:
        raise refusal
    return FunctionCall(_FUNCTION_OF_NUMBER[number], tuple(map(Reference.to, parts)))


def _not_skipped(area: CellRange, number: float, book: Book) -> Iterator[CellRange]:
    """The parts of a range that lie between its hidden rows and its other subtotals."""
    hidden = {row for row in book.hidden_rows.get(area.sheet, ()) if row in area.rows}
    if hidden and number < _SKIPS_HIDDEN:
        # These skip only the rows that a filter hides, and the file does not say which those are.
        raise FormulaError("unsupported", "SUBTOTAL 1 to 11 over hidden rows is not supported")
    subtotals = [
        cell
        for cell, text in book.formulas.items()
        if area.holds(cell) and "SUBTOTAL(" in text.upper()
    ]
    if not subtotals:
        yield from _without_rows(area, hidden)
        return
    for column in area.columns:
        skipped = hidden | {cell.row for cell in subtotals if cell.column == column}
        yield from _without_rows(area._replace(left=column, right=column), skipped)


def _without_rows(area: CellRange, skipped: set[int]) -> Iterator[CellRange]:
    """Cut a range at some rows: A1:A9 without row 4 is A1:A3 and A5:A9."""
    top = area.top
    for stop in [*sorted(skipped), area.bottom + 1]:
        if stop > top:
            yield area._replace(top=top, bottom=stop - 1)
        top = stop + 1
