"""A small piece of a sheet, as it was saved, around the cells that a finding names."""

from collections import ChainMap
from collections.abc import Sequence
from typing import Any, NamedTuple

from dicebook.cells import Cell
from dicebook.evaluator import Book, Value
from dicebook.marking.quoting import shown

_COLUMNS, _ROWS_BESIDE = 7, 1
_TO_THE_RIGHT = 1  # a formula mostly reads the cells to its left
_LONGEST = 28  # characters


class CellsAround(NamedTuple):
    sheet: str
    columns: range
    rows: dict[int, list[str]]
    """By number. The first may be the headings, from further up."""


def cells_around(book: Book, cells: Sequence[Cell]) -> CellsAround:
    """A formula that was saved without its result shows as itself."""
    first = cells[0]
    beside = [cell.column for cell in cells if cell[:2] == first[:2]]
    right = min(max(beside) + _TO_THE_RIGHT, first.column + _COLUMNS - 1)
    columns = range(max(right - _COLUMNS, 0) + 1, right + 1)

    def in_row(row: int) -> list[Cell]:
        return [Cell(first.sheet, row, column) for column in columns]

    def has_headings(row: int) -> bool:
        return isinstance(book.constants.get(first._replace(row=row)), str)

    near = range(max(first.row - _ROWS_BESIDE, 1), first.row + _ROWS_BESIDE + 1)
    headings = next(filter(has_headings, range(first.row - 1, 0, -1)), near[0])
    # A program that writes formulas without calculating them saves every result as 0.
    results = book.stored if any(book.stored.values()) else {}
    values = ChainMap[Cell, Any](book.constants, results, book.formulas)
    rows = {
        row: [_text(values.get(cell, "")) for cell in in_row(row)]
        for row in sorted({headings, *near})
    }
    kept = {row: texts for row, texts in rows.items() if any(texts) or row == first.row}
    return CellsAround(first.sheet, columns, kept)


def _text(value: Value) -> str:
    text = value if isinstance(value, str) else shown(value)
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"
