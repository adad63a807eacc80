"""Read the values that some recalculations gave, as NumPy arrays or as Python's values.

The store holds each value as a float64, in which text, errors and the like are NaNs with telling
bits; its vocabulary turns them back. It is read a strip at a time: some cells one below the other.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from copy import copy

import numpy as np
from numpy.typing import NDArray

from dicebook.cells import Cell
from dicebook.evaluator.arrays.boxing import EMPTY_TEXT, Array, bits, is_number
from dicebook.evaluator.arrays.coercion import plain_numbers
from dicebook.evaluator.arrays.store import Store
from dicebook.evaluator.arrays.strips import Strip, down_columns, strips_of
from dicebook.evaluator.problems import Problem
from dicebook.evaluator.values import Value

_OBJECTS_AT_ONCE = 200_000
# If the cells asked for come in many short strips, as they do row by row, sorting them first pays.
_MANY_STRIPS = 50
_SHORT_STRIP = 4

Convert = Callable[[Array], Array]
"""Turns stored values into what a caller wants, such as whether each equals 6."""


class Run:
    """The results of some recalculations, given in arrays of shape (cells, times).

    Cells listed down columns are the quickest to read. Only watched cells can be read at all:
    `kept` has the indices, in the store's layout, of the strips that hold them.
    """

    def __init__(
        self, store: Store, kept: Collection[int], problems: Mapping[Cell, Problem]
    ) -> None:
        self._store = store
        self._kept = kept
        self.times = store.times
        self.problems = problems
        """The cells that were not calculated. Their value is ErrorValue.UNKNOWN."""
        self.doubts = store.doubts
        """The cells that were calculated in a way that not every spreadsheet app agrees with."""

    @property
    def peak_bytes(self) -> int:
        """About how much memory the calculation took."""
        return self._store.peak

    def first(self, times: int) -> "Run":
        """Only the first few recalculations, which are quicker to read."""
        few = copy(self)
        few.times = min(times, self.times)
        return few

    def value(self, cell: Cell, time: int = 0) -> Value:
        """One cell's value in one recalculation."""
        return self._store.vocabulary.value_of(bits(self._read([cell])).item(0, time))

    def values(self, cells: Iterable[Cell]) -> NDArray[np.object_]:
        """The values as Python objects. Whole numbers are ints."""
        return self._store.vocabulary.unbox(self._read(cells))

    def numbers(self, cells: Iterable[Cell]) -> NDArray[np.float64]:
        """The values as floats. NaN stands for whatever is not a number."""
        return self._read(cells)

    def points(self, cells: Iterable[Cell]) -> NDArray[np.float64]:
        """What cells are worth as scores: text is 0, TRUE is 1, and an error is NaN."""
        return self._read(cells, plain_numbers)

    def equals(self, cells: Iterable[Cell], value: Value) -> NDArray[np.bool_]:
        """Where the cells hold exactly this value: of the same kind, and in the same case."""
        wanted = self._store.vocabulary.box([value])
        if is_number(wanted).item():
            return self._read(cells, lambda values: values == wanted)
        return self._read(cells, lambda values: bits(values) == bits(wanted))

    def non_numbers(self, *cells: Cell) -> list[tuple[Value, int]]:
        """Each value of some cells that is not a number, and how often it came."""
        values = self._read(cells)
        patterns, counts = np.unique(bits(values)[~is_number(values)], return_counts=True)
        distinct = map(self._store.vocabulary.value_of, patterns.tolist())
        return list(zip(distinct, counts.tolist(), strict=True))

    def rows(self, cells: Iterable[Cell]) -> Iterator[list[list[Value]]]:
        """A row of the cells' values for each recalculation, a manageable number at a time."""
        values = self._read(cells).T
        part_count = min(values.size // _OBJECTS_AT_ONCE + 1, self.times)
        for part in np.array_split(values, part_count):
            yield self._store.vocabulary.unbox(np.ascontiguousarray(part)).tolist()

    def _read(self, cells: Iterable[Cell], convert: Convert = np.asarray) -> Array:
        """A row of converted values for each cell."""
        cells = list(cells)
        strips = list(strips_of(cells))
        is_scattered = len(strips) > _MANY_STRIPS and len(cells) < _SHORT_STRIP * len(strips)
        if not is_scattered:
            return self._read_strips(strips, convert)
        # Read them down the columns, and then put the rows back in the order that was asked for.
        order = sorted(range(len(cells)), key=lambda place: down_columns(cells[place]))
        strips = list(strips_of(cells[place] for place in order))
        return self._read_strips(strips, convert)[np.argsort(order)]

    def _read_strips(self, strips: list[Strip], convert: Convert) -> Array:
        """A row of converted values for each cell of some strips."""
        empty = convert(EMPTY_TEXT)  # what "" becomes, which also shows the type of the result
        height = sum(len(strip.rows) for strip in strips)
        table = np.empty((height, self.times), empty.dtype)
        start = 0
        for strip in strips:
            self._check_watched(strip)
            block = self._store.read(strip.sheet, strip.column, strip.top, len(strip.rows))
            rows = table[start : start + block.rows]
            if block.lanes is None:
                rows[:] = convert(block.values.reshape(block.rows, -1)[:, : self.times])
            else:  # a sparse block has only the values that are not "", at the flat indices `lanes`
                rows[:] = empty
                row, time = np.divmod(block.lanes, self._store.times)
                is_read = time < self.times
                rows[row[is_read], time[is_read]] = convert(block.values)[is_read]
            start += block.rows
        return table

    def _check_watched(self, strip: Strip) -> None:
        stored_strips = self._store.layout.in_column(*strip)  # those that overlap this one
        if not all(index in self._kept for index in stored_strips):
            raise KeyError(f"{strip.cell(strip.top)}, or a cell below it, was not watched")
