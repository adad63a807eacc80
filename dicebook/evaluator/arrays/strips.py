"""Group cells into strips, and find the strips that hold a cell or a range.

A strip is some cells one below the other that are handled together: a formula and its copies down
a column, or some constants. For example, =A2+1 filled down B2:B9 is one strip.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from dicebook.cells import Cell, CellRange, column_of_cells
from dicebook.evaluator.syntax.tree import Reference


class Strip(NamedTuple):
    """Some rows of one column, with both ends included."""

    sheet: str
    column: int
    top: int
    bottom: int

    @property
    def rows(self) -> range:
        return range(self.top, self.bottom + 1)

    def cell(self, row: int) -> Cell:
        return Cell(self.sheet, row, self.column)

    def cells(self) -> list[Cell]:
        return column_of_cells(self.sheet, self.rows, self.column)

    def sweep(self, reference: Reference) -> CellRange:
        """The cells that a reference reads, over all the copies of a formula in this strip.

        If the strip is C2:C4 and C2 holds =B2, that is B2:B4.
        """
        first = reference.at(self.sheet, self.top, self.column)
        if self.top == self.bottom:
            return first
        bottom = max(reference.top.at(self.bottom), reference.bottom.at(self.bottom))
        return CellRange(first.sheet, first.top, first.left, bottom, first.right)


def strips_of(cells: Iterable[Cell]) -> Iterator[Strip]:
    """The cells in the order given, with each downward run of them as one strip."""
    strip_sheet: str | None = None
    strip_column = top = bottom = 0
    for sheet, row, column in cells:
        if row == bottom + 1 and column == strip_column and sheet == strip_sheet:
            bottom = row
            continue
        if strip_sheet is not None:
            yield Strip(strip_sheet, strip_column, top, bottom)
        strip_sheet, strip_column = sheet, column
        top = bottom = row
    if strip_sheet is not None:
        yield Strip(strip_sheet, strip_column, top, bottom)


def down_columns(cell: Cell) -> tuple[str, int, int]:
    """The sort key that puts the cells of a strip together."""
    return cell.sheet, cell.column, cell.row


class _Column(NamedTuple):
    """The strips of one column from the top down, in lists that can be bisected."""

    tops: list[int]
    bottoms: list[int]
    indices: list[int]


class StripIndex:
    """Finds strips by where they lie. They must not overlap. Each is known by its list index."""

    def __init__(self, strips: Sequence[Strip]) -> None:
        self.strips = strips
        self._last_row = max((strip.bottom for strip in strips), default=1)
        self._last_column = max((strip.column for strip in strips), default=1)
        self._columns: dict[tuple[str, int], _Column] = {}
        self._used_columns: defaultdict[str, list[int]] = defaultdict(list)
        for index in sorted(range(len(strips)), key=strips.__getitem__):
            sheet, column, top, bottom = strips[index]
            if (sheet, column) not in self._columns:
                self._columns[sheet, column] = _Column([], [], [])
                self._used_columns[sheet].append(column)
            tops, bottoms, indices = self._columns[sheet, column]
            tops.append(top)
            bottoms.append(bottom)
            indices.append(index)

    def holding(self, cell: Cell) -> int | None:
        """The index of the strip that a cell is in, or None if the cell is blank."""
        found = self.in_column(cell.sheet, cell.column, cell.row, cell.row)
        return found[0] if found else None

    def in_column(self, sheet: str, column: int, top: int, bottom: int) -> list[int]:
        """The indices of the strips that reach into some rows of a column, from the top down."""
        found = self._columns.get((sheet, column))
        if found is None:
            return []
        # From the first that ends at or below `top`, to the last that starts at or above `bottom`.
        return found.indices[bisect_left(found.bottoms, top) : bisect_right(found.tops, bottom)]

    def within(self, area: CellRange) -> list[int]:
        """The indices of the strips that reach into a range."""
        sheet, top, left, bottom, right = area
        if left == right:
            return self.in_column(sheet, left, top, bottom)
        used = self._used_columns[sheet]
        columns = used[bisect_left(used, left) : bisect_right(used, right)]
        return [index for column in columns for index in self.in_column(sheet, column, top, bottom)]

    def rows_within(self, area: CellRange) -> Iterator[tuple[int, range]]:
        """The index of each strip that reaches into a range, and its rows there."""
        for index in self.within(area):
            strip = self.strips[index]
            yield index, range(max(strip.top, area.top), min(strip.bottom, area.bottom) + 1)

    def cells_within(self, area: CellRange) -> Iterator[tuple[int, int]]:
        """The strip's index and the row of each cell of a range that is not blank."""
        return ((index, row) for index, rows in self.rows_within(area) for row in rows)

    def clip(self, area: CellRange) -> CellRange:
        """Drop the trailing blanks of a huge range such as A:A.

        Two ranges of equal size must stay equal in size, since SUMIF and SUMPRODUCT pair their
        cells one to one. So the cut is not at the last used row, which would leave A1:A9999 longer
        than B2:B10000. Each range keeps at most as many rows and columns as the book uses.
        """
        bottom = min(area.bottom, area.top + self._last_row - 1)
        right = min(area.right, area.left + self._last_column - 1)
        return CellRange(area.sheet, area.top, area.left, bottom, right)
