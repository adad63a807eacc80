"""Hold the values calculated so far in one run of many recalculations, and count their memory.

Values are kept by strip: some cells one below the other, known by its index in `layout.strips`. A
strip has one Block of values or, if it is calculated row by row, a Block for each row.

A Block's `width` is its number of values for each cell: one for each recalculation, or just one if
they all agree. A "sparse" block keeps only the values that are not "", and lists their lanes.

Memory is counted in values, and is checked only in `reserve`. Whoever is about to make a large
array calls that first, so that a run which is too large is given up before it takes the memory.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from dicebook.cells import Cell, CellRange
from dicebook.evaluator.arrays.blocks import NO_LANES, Block, stack
from dicebook.evaluator.arrays.boxing import BLANK, Array
from dicebook.evaluator.arrays.strips import StripIndex
from dicebook.evaluator.arrays.vocabulary import Vocabulary

PIECE = 60_000  # values that stay in the processor's cache while they are worked on
_BYTES_A_VALUE = 12  # eight, and a share of the indices that sparse blocks keep
_NO_STRIP = (0, 0, -1)  # an index, a top and a bottom between which no row lies

WhatIf = Callable[["Store", Sequence[Cell], Mapping[Cell, Array], int], Array]
"""Runs the trials of a data table, each a recalculation of its own.

It takes this store, the cells to read, each trial's values for the input cells, and the number of
recalculations that the table is wanted in. It gives the cells' values in shape (cells, trials).
"""


class TooManyAtOnce(Exception):
    """The run has too many recalculations to fit in the memory that it is allowed."""


class Store:
    """The values of `times` recalculations. Beyond `limit` bytes it raises TooManyAtOnce."""

    def __init__(
        self, layout: StripIndex, vocabulary: Vocabulary, times: int, limit: float = math.inf
    ) -> None:
        self.layout = layout
        self.vocabulary = vocabulary
        self.times = times
        self.remembered: dict[Hashable, Any] = {}
        """What has been worked out from ranges, for the next formula that reads them."""
        self.doubts: dict[Cell, str] = {}
        """The cells on whose results spreadsheet apps may not agree, and why."""
        self.what_if: WhatIf | None = None
        """Runs the trials of a data table. None within those trials, which cannot nest."""
        self.peak = 0
        """The most bytes that were held, or were needed in passing, at one time."""
        self._limit = limit
        self._values_held = 0
        self._blocks: dict[int, Block | list[Block]] = {}  # by strip: one, or one for each row
        self._constants: Mapping[int, Block] = {}
        # By strip, the key and size of each remembered result to forget when the strip is dropped.
        self._forget_with: defaultdict[int, list[tuple[Hashable, int]]] = defaultdict(list)
        # By sheet and column, the index, top and bottom of the strip that was read last.
        self._last_strip_read: dict[tuple[str, int], tuple[int, int, int]] = {}
        self._last_lanes = NO_LANES  # what `share` gave last

    # Reading

    def read(self, sheet: str, column: int, top: int, rows: int) -> Block:
        """Some cells of a column, as one block."""
        # Most reads fall inside the strip that the column's last read did.
        index, first, last = self._last_strip_read.get((sheet, column), _NO_STRIP)
        is_inside_strip = first <= top and top + rows <= last + 1
        if is_inside_strip:
            held = self._blocks[index]
            if isinstance(held, Block):
                return held.part(top - first, rows)
            if rows == 1:
                return held[top - first]
        return stack(self.parts(sheet, column, top, rows))

    def parts(self, sheet: str, column: int, top: int, rows: int) -> list[Block]:
        """Some cells of a column, in the blocks that hold them. Gaps come as blank blocks."""
        stop = top + rows
        parts: list[Block] = []
        for index in self.layout.in_column(sheet, column, top, stop - 1):
            _, _, first, last = self.layout.strips[index]
            self._last_strip_read[sheet, column] = index, first, last
            if first > top:
                parts.append(_blank_block(first - top))
                top = first
            count = min(stop, last + 1) - top
            held = self._blocks[index]
            if isinstance(held, Block):
                parts.append(held.part(top - first, count))
            else:
                parts += held[top - first : top - first + count]
            top += count
        if top < stop:
            parts.append(_blank_block(stop - top))
        return parts

    def pieces(self, area: CellRange) -> Iterator[Array]:
        """A range, a few rows of a column at a time, in shape (rows, recalculations) or (rows, 1).

        Ranges of equal size are cut at the same places, so their pieces can be paired.
        """
        step = max(PIECE // self.times, 1)
        for column in area.columns:
            for top in range(area.top, area.bottom + 1, step):
                parts = self.parts(area.sheet, column, top, min(step, area.bottom + 1 - top))
                # An empty block is "" in every recalculation, so one value a cell is enough.
                width = max(1 if part.is_empty else part.width for part in parts)
                values = [part.dense(width) for part in parts]
                piece = values[0] if len(values) == 1 else np.concatenate(values)
                yield piece.reshape(-1, width)

    # Writing

    def add_constants(self, constants: Mapping[int, Block]) -> None:
        """Add strips that are never dropped, nor counted: they do not grow with `times`."""
        self._constants = constants
        self._blocks.update(constants)

    def put(self, index: int, block: Block) -> None:
        """Set the values of a strip."""
        self.drop(index)
        self._blocks[index] = block
        self._values_held += block.values.size

    def begin_rows(self, index: int) -> None:
        """Make room for a strip that will be set row by row."""
        rows = len(self.layout.strips[index].rows)
        self._blocks[index] = [Block.empty(1, self.times)] * rows

    def put_row(self, index: int, place: int, block: Block) -> None:
        """Set one row of a strip, counted from 0, after `begin_rows`."""
        rows = self._blocks[index]
        assert isinstance(rows, list)
        self._values_held += block.values.size - rows[place].values.size
        rows[place] = block

    def join(self, index: int) -> None:
        """Make one block of a strip, if it is held row by row."""
        rows = self._blocks[index]
        if isinstance(rows, list):
            block = self._blocks[index] = stack(rows)
            self._values_held += block.values.size - sum(row.values.size for row in rows)

    def drop(self, index: int) -> None:
        """Free a strip, and what was remembered from it."""
        if index in self._constants:
            return
        self.reserve(0)  # note the peak before anything is freed
        for key, size in self._forget_with.pop(index, ()):
            del self.remembered[key]
            self._values_held -= size
        held = self._blocks.pop(index, [])
        blocks = [held] if isinstance(held, Block) else held
        self._values_held -= sum(block.values.size for block in blocks)

    def remember(self, key: Hashable, result: object, size: int, source: CellRange | None) -> None:
        """Keep a result of `size` values until the first strip in `source` is dropped.

        `source` is the range that it was worked out from. With none, it is kept to the end of the
        run. A later result under the same key replaces it, and is not counted again.
        """
        if key not in self.remembered:
            self._values_held += size
            if source and (strips := self.layout.within(source)):
                self._forget_with[strips[0]].append((key, size))
        self.remembered[key] = result

    def share(self, lanes: Array) -> Array:
        """Give back `lanes`, or the array from the last call if that is equal to it.

        A sparse block lists its lanes: the cells and recalculations in which it is not "". Columns
        side by side tend to have equal lists. If they share one array, `is` shows that at once.
        """
        last = self._last_lanes
        if lanes.size != last.size or np.count_nonzero(lanes != last):
            self._last_lanes = lanes
        return self._last_lanes

    def reserve(self, values: int) -> None:
        """Count some values that are about to be in memory for a moment, and check the limit."""
        size = _BYTES_A_VALUE * (self._values_held + values) + self.vocabulary.size
        if size > self.peak:
            self.peak = size
            if size > self._limit:
                raise TooManyAtOnce


def _blank_block(rows: int) -> Block:
    return Block(rows, 1, BLANK.repeat(rows))
