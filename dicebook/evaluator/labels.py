"""Find the words that label a cell in its sheet.

If A1 says "Average score:", then the label of B1 is "Average score". A cell inside a table has no
text next to it, and gets the headings of its row and its column, as in "Player 2, Wins".
"""

from dicebook.cells import Cell
from dicebook.evaluator.book import Book

_WIDEST_GAP = 3  # empty cells between a label and its cell

# Directions, as rows down and columns across.
_LEFT = 0, -1
_UP = -1, 0


def label_of(book: Book, cell: Cell) -> str | None:
    """The text to the left of a cell or above it. For a cell inside a table, both headings."""
    for direction in (_LEFT, _UP):
        if label := _text_towards(book, cell, direction, past_values=False):
            return label
    headings = [
        _text_towards(book, cell, direction, past_values=True) for direction in (_LEFT, _UP)
    ]
    return ", ".join(heading for heading in headings if heading) or None


def _text_towards(
    book: Book, cell: Cell, direction: tuple[int, int], *, past_values: bool
) -> str | None:
    """The first text in one direction, past a few empty cells and perhaps past other values."""
    down, across = direction
    empty_cells = 0
    while empty_cells <= _WIDEST_GAP:
        cell = Cell(cell.sheet, cell.row + down, cell.column + across)
        value = book.constants.get(cell)
        if isinstance(value, str) and value.strip():
            return " ".join(value.split()).removesuffix(":").removesuffix("=").strip()
        if value is None and cell not in book.formulas:
            empty_cells += 1
        elif not past_values:
            break
    return None
