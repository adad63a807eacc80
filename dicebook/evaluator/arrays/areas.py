"""Give a spreadsheet function the values of a range, such as A1:A9 in SUM(A1:A9), as an `Area`.

    Area          has the values in one array, its grid
    StoredRange   builds the grid only if the function asks for it
    TallRange     sums a long range with no grid, a stored block at a time
    SparseRow     does so for a row that is mostly "", and skips those values

A formula is calculated for many lanes at once: a lane is one of its cells in one recalculation.
Each lane sees its own values in the range. Every value is a float64: text, blanks and errors are
"boxed" as special NaNs. An array of bools, a "mask", may stand for logical values.

A stored `Block` has `rows` cells of one column, each with `width` values: one for each
recalculation, or just one if they all agree. If its `lanes` is None it has every value. Otherwise
it leaves out each "", and `lanes` says where its `values` belong.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from dicebook.cells import CellRange
from dicebook.evaluator.arrays.blocks import Block
from dicebook.evaluator.arrays.boxing import (
    BLANK,
    EMPTY_TEXT,
    Array,
    boxed,
    has_errors,
    is_error,
    is_mask,
)
from dicebook.evaluator.problems import FormulaError

LARGEST_ARRAY = 200_000  # values in one lane

Measure = Callable[[Array], Array]
"""Says what each cell adds to a result: for COUNT, 1 if it is a number and otherwise 0."""


class Area:
    """A range's values, in a grid of shape (rows, columns, lanes).

    The last axis has length 1 if every lane sees the same values. The grid may stop short of the
    range's height and width, as it does for A:A, and then the rest is blank.
    """

    is_direct = False
    """Whether this is no range but a value given directly, like the 2 in SUM(A1:A9,2)."""
    fixed_range: CellRange | None = None
    """Where the grid lies, if `$` fixes the range's rows. Other formulas are likely to read it."""

    def __init__(self, grid: Array, height: int, width: int) -> None:
        self.grid = grid
        self.height = height
        self.width = width

    @classmethod
    def of(cls, values: Array, is_direct: bool = False) -> "Area":
        """A single value or a calculated array, as an area."""
        if values.ndim == 3:  # an array already has the shape of a grid
            return cls(boxed(values), values.shape[0], values.shape[1])
        area = cls(values[None, None], 1, 1)
        area.is_direct = is_direct
        return area

    @property
    def cells(self) -> Array:
        """The grid in shape (cells, lanes), row by row."""
        return self.grid.reshape(-1, self.grid.shape[2])

    @property
    def omitted_blanks(self) -> int:
        """How many blank cells lie beyond the grid."""
        return self.height * self.width - len(self.cells)

    def whole_grid(self) -> Array:
        """The grid, with the blank cells beyond it put in."""
        if not self.omitted_blanks:
            return boxed(self.grid)
        check_array_size(self.height, self.width)
        rows, columns, lanes = self.grid.shape
        grid = np.full((self.height, self.width, lanes), BLANK)
        grid[:rows, :columns] = self.grid
        return grid

    def measured(self, measure: Measure) -> Array:
        """The measure of each of `cells`. A subclass may remember it for other formulas."""
        return measure(self.cells)

    def fold(self, combine: np.ufunc, measure: Measure, start: float) -> Array:
        """Measure each cell and combine the measures: COUNT is `fold(np.add, is_number, 0)`.

        `start` must be the value that changes nothing, such as 0 for a sum.
        """
        measures = measure(self.cells)
        if len(measures) == 1:  # one cell, so there is nothing to combine
            return np.asarray(measures[0], np.float64)
        result: Array = combine.reduce(measures, axis=0, dtype=np.float64, initial=start)
        return result

    def errors(self) -> Array | None:
        """Each lane's first error, or None if no lane has one."""
        return first_error(self.cells)

    def pick(self, rows: Array, columns: Array) -> Array:
        """For each lane, the cell at its own row and column, counted from 0."""
        height, width, lanes = self.grid.shape
        is_inside = (rows < height) & (columns < width)
        cell_numbers = np.where(is_inside, rows * width + columns, 0)  # counted row by row
        # This is grid[row, column, lane], by its index in the flattened grid.
        picked = boxed(self.grid).take(cell_numbers * lanes + np.arange(lanes))
        return picked if is_inside.all() else np.where(is_inside, picked, BLANK)


class StoredRange(Area):
    """A range that is not read until a function asks for its grid.

    `used` is `whole` without its trailing blanks, and is what the grid covers.
    """

    def __init__(self, whole: CellRange, used: CellRange, make_grid: Callable[[], Array]) -> None:
        self.height = whole.height
        self.width = whole.width
        self._used = used
        self._make_grid = make_grid

    @cached_property
    def grid(self) -> Array:  # type: ignore[override]
        return self._make_grid()

    @property
    def omitted_blanks(self) -> int:
        return self.height * self.width - self._used.height * self._used.width


class _RangeInBlocks(StoredRange):
    """A range that can be summed up straight from the blocks in which it is stored."""

    def __init__(
        self,
        whole: CellRange,
        used: CellRange,
        make_grid: Callable[[], Array],
        find_blocks: Callable[[], list[Block]],
        lane_count: int,
    ) -> None:
        super().__init__(whole, used, make_grid)
        self._find_blocks = find_blocks
        self._lane_count = lane_count

    @cached_property
    def _blocks(self) -> list[Block]:
        return self._find_blocks()

    def errors(self) -> Array | None:
        if any(has_errors(block.values) for block in self._blocks if not block.is_empty):
            return super().errors()
        return None


class TallRange(_RangeInBlocks):
    """A range of many values. It is summed up a block at a time, to save copying them all."""

    def fold(self, combine: np.ufunc, measure: Measure, start: float) -> Array:
        result = np.full(self._lane_count, start)
        ignores_empty_text = measure(EMPTY_TEXT).item() == start
        for block in self._blocks:
            if block.is_empty and ignores_empty_text:
                continue
            one_column = block.dense(block.width).reshape(block.rows, 1, block.width)
            combine(result, Area.of(one_column).fold(combine, measure, start), out=result)
        return result


class SparseRow(_RangeInBlocks):
    """A range like B2:F2 whose cells are mostly "". Only the lanes that are not "" are visited.

    There is one block for each column.
    """

    def fold(self, combine: np.ufunc, measure: Measure, start: float) -> Array:
        ignores_empty_text = measure(EMPTY_TEXT).item() == start
        if not ignores_empty_text:
            return super().fold(combine, measure, start)
        result = np.full(self._lane_count, start)
        for block in self._blocks:
            if block.is_empty:
                continue
            measures = measure(block.values)
            counts_nothing = is_mask(measures) and not np.count_nonzero(measures)
            if counts_nothing:
                continue
            if block.lanes is None:
                combine(result, measures, out=result)
            else:
                combine.at(result, block.lanes, measures.astype(np.float64, copy=False))
        return result

    def pick(self, rows: Array, columns: Array) -> Array:
        picked = np.full(self._lane_count, EMPTY_TEXT)
        columns = np.broadcast_to(columns, self._lane_count)
        wanted_columns = np.flatnonzero(np.bincount(columns)).tolist()  # each one once
        for column in wanted_columns:
            block = self._blocks[column]
            if block.lanes is None:
                wanted = np.flatnonzero(columns == column)
                picked[wanted] = block.values.take(wanted)
            else:
                wanted = np.flatnonzero(columns.take(block.lanes) == column)
                picked[block.lanes.take(wanted)] = block.values.take(wanted)
        return picked


def first_error(cells: Array) -> Array | None:
    """Each lane's first error among cells in shape (cells, lanes), or None if no lane has one."""
    if not has_errors(cells):
        return None
    places = is_error(cells).argmax(axis=0, keepdims=True)
    first: Array = np.take_along_axis(cells, places, axis=0)[0]
    return first


def check_array_size(height: int, width: int) -> None:
    if height * width > LARGEST_ARRAY:
        raise FormulaError("unsupported", f"an array has more than {LARGEST_ARRAY:,} values")
