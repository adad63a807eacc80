"""Find the cells that a user means by a name or a reference that they typed.

`cells_of(book, "'Sheet 1'!B2:B9")` gives eight cells. What stands for no cells raises InputError.
"""

from itertools import chain

from dicebook.cells import LAST_COLUMN, LAST_ROW, Cell, CellRange, quoted
from dicebook.errors import InputError, suggest
from dicebook.evaluator.book import MOST_CELLS, Book
from dicebook.evaluator.problems import FormulaError
from dicebook.evaluator.syntax.parser import parse
from dicebook.evaluator.syntax.tree import DefinedName, Node, Reference


def cells_of(book: Book, reference: str) -> list[Cell]:
    """The cells of a defined name or of a reference such as `'Sheet 1'!B2:B9`, row by row."""
    node = _parse_reference(reference)
    if isinstance(node, DefinedName):
        node = _look_up(book, node, reference)
    if not isinstance(node, Reference):
        fix = "give a defined name, or a reference in quotes, such as 'Sheet 1!B2'."
        raise InputError(
            reference, "this does not stand for a cell or a range", fix, "bad-reference"
        )
    sheet = _sheet_of(book, node, reference)
    # The text was parsed as if in row 0 and column 0, so B2 and $B$2 come to the same cell.
    area = _used_part(book, node._replace(sheet=sheet).at(sheet, 0, 0))
    if area.height * area.width > MOST_CELLS:
        cause = f"this range has more than {MOST_CELLS:,} cells"
        raise InputError(reference, cause, "give a smaller one.", "bad-reference")
    return area.cells()


def named_cells(book: Book) -> dict[str, Cell]:
    """The defined names that stand for one cell."""
    named = {}
    for name, text in book.names.items():
        node = _parse_reference(text)
        if isinstance(node, Reference) and node.is_cell and book.find_sheet(node.sheet or ""):
            (named[name],) = cells_of(book, text)
    return named


# The steps of `cells_of`. `typed` is the reference as the user gave it, to quote in errors.


def _look_up(book: Book, name: DefinedName, typed: str) -> Node | None:
    text = book.definition(name.name, name.sheet)
    if text is not None:
        return _parse_reference(text)
    fix = suggest(name.name, book.names) if book.names else "give a cell, as in 'Sheet1!B2'."
    raise InputError(typed, "the workbook has no such name", fix, "bad-reference")


def _sheet_of(book: Book, reference: Reference, typed: str) -> str:
    if reference.sheet is None:
        if len(book.sheets) == 1:
            return book.sheets[0]
        fix = f"name its sheet too. The sheets are: {', '.join(book.sheets)}."
        raise InputError(typed, "this could be on any sheet", fix, "bad-reference")
    if sheet := book.find_sheet(reference.sheet):
        return sheet
    cause = f"the workbook has no sheet '{reference.sheet}'"
    raise InputError(typed, cause, suggest(reference.sheet, book.sheets), "bad-reference")


def _used_part(book: Book, area: CellRange) -> CellRange:
    """Cut whole columns and rows short where the sheet's contents end."""
    if area.height < LAST_ROW and area.width < LAST_COLUMN:
        return area
    used = [cell for cell in chain(book.constants, book.formulas) if cell.sheet == area.sheet]
    if area.height == LAST_ROW:
        area = area._replace(bottom=max((cell.row for cell in used), default=1))
    if area.width == LAST_COLUMN:
        area = area._replace(right=max((cell.column for cell in used), default=1))
    return area


def _parse_reference(text: str) -> Node | None:
    """The tree of a reference as a user typed it, or None if it cannot be read."""
    if text.startswith("'") and text.endswith("'"):
        # Command Prompt leaves on the quotes of 'Sheet 1!B2', which other shells need.
        text = text[1:-1]
    sheet, bang, rest = text.strip().removeprefix("=").rpartition("!")
    if bang and not sheet.startswith("'"):
        # A shell takes the quotes off 'Sheet 1'!B2.
        sheet = quoted(sheet)
    try:
        return parse(sheet + bang + rest)
    except FormulaError:
        return None
