"""Give a formula the values of the cells and ranges that it reads, through a `Frame`.

A compiled formula is a function of a Frame: =A2+1 does about `frame.cell(A2) + 1`. One call
calculates many copies of the formula, one below the other, in many recalculations. Each pair of a
cell and a recalculation is a *lane*. For B2:B3 in three recalculations (a `width` of 3):

    B2    lanes 0, 1, 2
    B3    lanes 3, 4, 5

Every array in the formula has a value for each of the frame's lanes, or one value for them all. A
frame leaves out the lanes in which the formula is known to give "". A *place* is an index into such
an array: if the frame has lanes 1, 4 and 5, lane 4 is at place 1.

The values come from the `Store`, in a `Block` for some cells of a column. A block numbers its lanes
in the same way. Its width is 1 if every recalculation agrees, and if it is *sparse* it lists only
the lanes that are not "". A range is given as an `Area`, whose *grid* has the shape (rows, columns,
lanes). Before a big array is made, `store.reserve` raises if memory would run short.
"""

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from dicebook.cells import Cell, CellRange
from dicebook.evaluator.arrays.areas import (
    LARGEST_ARRAY,
    Area,
    SparseRow,
    StoredRange,
    TallRange,
)
from dicebook.evaluator.arrays.blocks import Block
from dicebook.evaluator.arrays.boxing import VALUE, Array
from dicebook.evaluator.arrays.growing import GrowingRange
from dicebook.evaluator.arrays.store import Store
from dicebook.evaluator.problems import FormulaError
from dicebook.evaluator.syntax.tree import Reference

LARGEST_RANGE = 4_000_000  # cells, not counting trailing blanks
# A range is "tall" if one of its columns has this many rows, or this many values over all lanes.
_TALL_ROWS = 200
_TALL_VALUES = 100_000
_COPIES = 3  # the memory to reserve for a range, since a function may copy it while it works

Result = TypeVar("Result")


class Draw(NamedTuple):
    """One call of RAND or RANDBETWEEN: the `nth` in its cell's formula, counted from 0."""

    cell: Cell
    nth: int
    function: str


class DrawSource(NamedTuple):
    """Where the results of draws come from: those that the caller chose, or else chance."""

    rng: np.random.Generator
    chosen: Mapping[Draw, Array]


class Frame:
    """`rows` cells from `first` down, each in `width` recalculations.

    `lanes` lists the lanes to calculate, in rising order. None means all of them.

    A frame has several rows only if each reference in the formula is one of these:

        B2 or $B$2    a cell
        B2:F2         a "sliding row", which moves down with the formula
        A$1:B$6       a small range with fixed rows, which is the same in every recalculation

    Any other formula, such as =SUM(A$2:A9) or =SUM(A2:A4), gets a frame for each row. So does one
    that the compiler marks `needs_own_row`. `Schedule._can_go_at_once` enforces this, and the
    methods that read ranges rely on it without checking. An array formula that fills several
    cells is exempt, since it makes a frame of one row in which to calculate its whole array.
    """

    def __init__(
        self,
        store: Store,
        draws: DrawSource,
        first: Cell,
        rows: int,
        width: int,
        lanes: Array | None = None,
    ) -> None:
        self.store = store
        self.vocabulary = store.vocabulary
        """The table of the texts met so far, which turns a text into its NaN and back."""
        self.draws = draws
        self.sheet, self.row, self.column = first
        self.rows = rows
        self.width = width
        self.lanes = lanes
        self.size = rows * width if lanes is None else lanes.size
        self.in_branch: Array | None = None
        """Which lanes take the branch of IF that is being worked out.

        None unless the formula has a part that calls `matters`, as keeping track takes time.
        """
        self._known: dict[Hashable, Any] = {}  # the cells read and the values of LET, so far

    # Lanes

    @property
    def may_be_sparse(self) -> bool:
        """Whether lanes may be left out. They may not if one lane stands for all recalculations."""
        return self.width == self.store.times  # the number of recalculations

    def matters(self, where: Array) -> bool:
        """Whether `where` is true in any lane whose result is used.

        A branch of IF is also worked out for the lanes that do not take it.
        """
        if self.in_branch is not None:
            where = where & self.in_branch
        return bool(where.any())

    def doubt(self, where: Array, reason: str) -> None:
        """Note that spreadsheet apps may disagree on the result in the lanes marked by `where`."""
        if not self.matters(where):
            return
        place = int(where.argmax()) % self.size  # in an array, lanes are the last axis
        lane = place if self.lanes is None else int(self.lanes[place])
        cell = Cell(self.sheet, self.row + lane // self.width, self.column)
        self.store.doubts.setdefault(cell, reason)

    def part(self, places: Array) -> "Frame":
        """Another frame with some of the lanes, given by their places among the present ones."""
        first = Cell(self.sheet, self.row, self.column)
        return Frame(self.store, self.draws, first, self.rows, self.width, self._lanes_at(places))

    def narrow(self, places: Array) -> None:
        """Keep only some of the lanes, given by their places among the present ones."""
        if places.size < self.size:
            # Equal lists of lanes share one array, so that `is` can compare them.
            self.lanes = self.store.share(self._lanes_at(places))
            self.size = places.size
            self._known = {}

    def _lanes_at(self, places: Array) -> Array:
        return places if self.lanes is None else self.lanes.take(places)

    def spread(self, block: Block) -> Array:
        """A block's value in each lane. It has the frame's rows, or one row for them all."""
        lanes = self.lanes
        if block.rows == self.rows and block.width == self.width:
            return block.dense(self.width) if lanes is None else block.at(lanes)
        values = block.dense(block.width)
        if values.size == 1:
            return values
        if block.rows == self.rows:  # a value for each row, the same in every recalculation
            return values.repeat(self.width) if lanes is None else values[lanes // self.width]
        # There is one row, with a value for each recalculation.
        return np.tile(values, self.rows) if lanes is None else values[lanes % self.width]

    def spread_row(self, values: Array) -> Array:
        """Each lane's value, given one for each recalculation, or one in all."""
        return self.spread(Block(1, values.size, values))

    def once(self, key: Hashable, calculate: Callable[["Frame"], Result]) -> Result:
        """Calculate a value the first time that the formula uses it, as LET does."""
        if key not in self._known:
            in_branch = self.in_branch
            self.in_branch = None  # other branches may use the value too
            self._known[key] = calculate(self)
            self.in_branch = in_branch
        result: Result = self._known[key]
        return result

    # Reading cells and ranges

    def locate(self, reference: Reference) -> CellRange:
        """The range that a reference means in the frame's first row."""
        return reference.at(self.sheet, self.row, self.column)

    def cell(self, reference: Reference) -> Array:
        """What a reference to one cell reads in each lane."""
        values: Array | None = self._known.get(reference)
        if values is None:
            sheet, top, left, _, _ = reference
            rows = 1 if top.fixed else self.rows
            block = self.store.read(
                sheet or self.sheet, left.at(self.column), top.at(self.row), rows
            )
            values = self._known[reference] = self.spread(block)
        return values

    def intersection(self, reference: Reference) -> Array:
        """Excel's implicit intersection: A1:A9 means A5 in row 5, and #VALUE! in row 10.

        The frame has one row, since the compiler marks such a formula `needs_own_row`.
        """
        area = self.locate(reference)
        row = area.top if area.height == 1 else self.row
        column = area.left if area.width == 1 else self.column
        if area.holds(Cell(area.sheet, row, column)):
            return self.spread(self.store.read(area.sheet, column, row, 1))
        return VALUE

    def array(self, reference: Reference) -> Array:
        """A range as an operand, with its trailing blanks, in shape (rows, columns, lanes)."""
        area = self.locate(reference)
        if reference.is_sliding_row:
            return self._grid_of_row(self._columns(area, self.rows))
        _check_size(area, LARGEST_ARRAY)
        return self._grid(area)

    def area(self, reference: Reference) -> Area:
        """A range as the argument of a function.

        Its kind depends on what happens to the reference as the formula is copied down:

            growing   A$2:A9 gains a row. Its sums carry on from those of the row above.
            sliding   B2:F2 moves down, so it differs for each of the frame's rows.
            stored    any other range, which is read only when the function asks for it.

        A growing or stored range is located for the frame's first row only. That is enough:
        either the frame has no other row, or the range's rows are fixed (see the class docstring).
        """
        whole = self.locate(reference)
        used = self.store.layout.clip(whole)  # without the trailing blanks of a range like A:A
        if reference.is_growing and used.width == 1 and used == whole:
            return GrowingRange(used, self.store, self.width, self.lanes, self.spread_row)
        if reference.is_sliding_row:
            return self._sliding_row(whole, used)
        area = self._stored_range(whole, used)
        if reference.has_fixed_rows:
            area.fixed_range = used  # the key under which COUNTIF and its kin cache their work
        return area

    def _sliding_row(self, whole: CellRange, used: CellRange) -> Area:
        """A row like B2:F2. If it comes as a SparseRow, sums skip the lanes with empty text."""
        blocks = self._columns(used, self.rows)
        is_sparse = any(block.lanes is not None for block in blocks)
        if is_sparse and self.lanes is None and used == whole:
            blocks = [self._widened(block) for block in blocks]
            make_grid = partial(self._grid_of_row, blocks)
            return SparseRow(whole, used, make_grid, lambda: blocks, self.size)
        return Area(self._grid_of_row(blocks), 1, whole.width)

    def _stored_range(self, whole: CellRange, used: CellRange) -> Area:
        """A range to be read later. A TallRange is summed a block at a time, with no grid."""
        _check_size(used, LARGEST_RANGE)
        make_grid = partial(self._grid, used)
        is_tall = used.height >= _TALL_ROWS or used.height * self.size >= _TALL_VALUES
        if is_tall and self.rows == 1 and self.lanes is None:
            return TallRange(whole, used, make_grid, partial(self._stored_blocks, used), self.size)
        return StoredRange(whole, used, make_grid)

    def _stored_blocks(self, area: CellRange) -> list[Block]:
        """The blocks that hold a range, as they lie in the store."""
        blocks: list[Block] = []
        for column in area.columns:
            blocks += self.store.parts(area.sheet, column, area.top, area.height)
        self.store.reserve(_COPIES * max(block.rows * block.width for block in blocks))
        return blocks

    def _columns(self, area: CellRange, rows: int) -> list[Block]:
        """A block for each column of a range, of `rows` cells from the range's top."""
        return [self.store.read(area.sheet, column, area.top, rows) for column in area.columns]

    def _widened(self, block: Block) -> Block:
        """The block with a value for each recalculation, even if they all agree."""
        if block.width == self.width:
            return block
        return Block(block.rows, self.width, block.dense(self.width))

    def _grid_of_row(self, blocks: list[Block]) -> Array:
        """The grid in which each lane sees its own row of some columns."""
        self.store.reserve(_COPIES * len(blocks) * self.size)
        grid = np.empty((1, len(blocks), self.size))
        for column, block in enumerate(blocks):
            grid[0, column] = self.spread(block)
        return grid

    def _grid(self, area: CellRange) -> Array:
        """The grid in which each lane sees the whole of a range.

        Its last axis has length 1 if the range is the same in every recalculation.
        """
        self.store.reserve(_COPIES * area.height * area.width * self.size)
        blocks = self._columns(area, area.height)
        width = max(block.width for block in blocks)
        columns = [block.dense(width).reshape(area.height, 1, width) for block in blocks]
        grid = columns[0] if len(columns) == 1 else np.concatenate(columns, axis=1)
        if width == 1 or self.lanes is None:
            return grid
        # The last axis runs over recalculations. A range that differs between them is read only by
        # a frame of one row (see the class docstring), where lane n is recalculation n.
        return grid.take(self.lanes, axis=2)


Expression = Callable[[Frame], Array]
"""A compiled formula, or a part of one. It gives its value in each lane of a frame."""


def _check_size(area: CellRange, limit: int) -> None:
    if area.height * area.width > limit:
        raise FormulaError("unsupported", f"the formula reads more than {limit:,} cells at once")
