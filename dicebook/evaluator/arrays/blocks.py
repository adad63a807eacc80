"""Hold the values of some cells of one column, over many recalculations, in a `Block`.

A lane is one cell in one recalculation, numbered `row * width + recalculation`. A dense block has
a value for every lane. A sparse block lists only the lanes that are not "". Most cells of a dice
sheet are "" because their turn is over, and so they cost nothing.

    two cells, three recalculations     dense values            sparse values, lanes
        4   ""  6                       [4, "", 6, "", "", 2]   [4, 6, 2], [0, 2, 5]
        ""  ""  2

Text, even "", is held in the spare bits of a NaN. `bits` reads those, and is 0 only for a 0.
"""

from collections.abc import Sequence

import numpy as np

from dicebook.evaluator.arrays.boxing import EMPTY_TEXT, Array, bits, stretch

NO_LANES = np.empty(0, np.intp)
_NO_VALUES = np.empty(0)
_SEARCH_COST = 16  # finding one lane by bisection takes about as long as copying 16 values


class Block:
    """`rows` cells, each with `width` values.

    The width is the number of recalculations, or 1 if the cells are the same in all of them.
    `lanes` is in rising order, or None for a dense block.
    """

    __slots__ = ("_not_zero", "lanes", "rows", "values", "width")

    def __init__(self, rows: int, width: int, values: Array, lanes: Array | None = None) -> None:
        self.rows = rows
        self.width = width
        self.values = values
        self.lanes = lanes
        self._not_zero: Array | None = None

    @classmethod
    def empty(cls, rows: int, width: int) -> "Block":
        """A block that is "" throughout."""
        return cls(rows, width, _NO_VALUES, NO_LANES)

    @property
    def is_empty(self) -> bool:
        """Whether it is sparse, and "" throughout."""
        return not self.values.size

    @property
    def is_zero(self) -> bool:
        """Whether it is 0 throughout."""
        return self.values.size == self.rows * self.width and not bits(self.values).any()

    def part(self, first: int, rows: int) -> "Block":
        """Some of the rows, counted from 0."""
        if rows == self.rows:
            return self
        start, stop = first * self.width, (first + rows) * self.width
        if self.lanes is None:
            return Block(rows, self.width, self.values[start:stop])
        low, high = self.lanes.searchsorted((start, stop)).tolist()
        return Block(rows, self.width, self.values[low:high], self.lanes[low:high] - start)

    def lanes_not_zero(self, width: int) -> Array | None:
        """The lanes whose value is not 0, or None to say that the caller must take every lane.

        That is so if no value is 0. It is also so if the caller has more lanes to a row (`width`)
        than this block has, since the two then number their lanes differently.
        """
        if self._not_zero is None:  # kept, since every formula of a row asks
            self._not_zero = (bits(self.dense(self.width)) != 0).nonzero()[0]
        count = self._not_zero.size
        is_numbered_otherwise = count > 0 and self.width < width
        if count == self.rows * self.width or is_numbered_otherwise:
            return None
        return self._not_zero

    def dense(self, width: int) -> Array:
        """A value for every lane, with `width` lanes to a row."""
        if self.lanes is None:
            return stretch(self.values, self.rows * width)
        if self.rows * width == 1:
            return self.values if self.values.size else EMPTY_TEXT
        values = np.full(self.rows * width, EMPTY_TEXT)
        values[self.lanes] = self.values
        return values

    def at(self, lanes: Array) -> Array:
        """The values of some lanes, which are in rising order. A lone "" may stand for them all."""
        if lanes is self.lanes:
            return self.values
        if self.lanes is None:
            return self.values.take(lanes)
        if not self.lanes.size:
            return EMPTY_TEXT
        is_quicker_to_copy_all = lanes.size * _SEARCH_COST > self.rows * self.width
        if is_quicker_to_copy_all:
            return self.dense(self.width).take(lanes)
        places = self.lanes.searchsorted(lanes)
        is_listed = self.lanes.take(places, mode="clip") == lanes
        return np.where(is_listed, self.values.take(places, mode="clip"), EMPTY_TEXT)


def union(first: Array, second: Array, size: int) -> Array:
    """The lanes that are in either list, out of `size` lanes in all."""
    if first is second or not second.size:
        return first
    if not first.size:
        return second
    is_present = np.zeros(size, bool)
    is_present[first] = True
    is_present[second] = True
    return is_present.nonzero()[0]


def stack(blocks: Sequence[Block]) -> Block:
    """Join blocks, one below the other. The result is dense if most of its rows were."""
    if len(blocks) == 1:
        return blocks[0]
    rows = sum(block.rows for block in blocks)
    width = max(block.width for block in blocks)
    dense_rows = sum(block.rows for block in blocks if block.lanes is None)
    if dense_rows > rows / 2:
        return Block(rows, width, np.concatenate([block.dense(width) for block in blocks]))

    values, lanes = [_NO_VALUES], [NO_LANES]
    start = 0
    for block in blocks:
        stop = start + block.rows * width
        if block.lanes is None:
            values.append(block.dense(width))
            lanes.append(np.arange(start, stop))
        elif block.lanes.size:
            values.append(block.values)
            lanes.append(block.lanes + start)
        start = stop
    return Block(rows, width, np.concatenate(values), np.concatenate(lanes))
