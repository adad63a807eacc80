"""The values that some recalculations gave."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from dicebook.evaluator.arrays.boxing import Array, bits, is_number, is_text
from dicebook.evaluator.arrays.layout import Strip, down_columns, strips_of
from dicebook.evaluator.arrays.store import Store
from dicebook.evaluator.cells import Cell
from dicebook.evaluator.problems import Problem
from dicebook.evaluator.values import Value

_OBJECTS_AT_ONCE = 200_000
_MANY_STRIPS = 50  # beyond this, sorting the cells saves more reads than it costs


class Run:
    """Results in arrays of shape (cells, times). Cells listed down columns are the quickest."""

    def __init__(
        self, store: Store, kept: Collection[int], problems: Mapping[Cell, Problem]
    ) -> None:
        self._store, self._kept = store, kept
        self.times = store.times
        self.problems = problems
        """The cells that were not calculated. Their value is ErrorValue.UNKNOWN."""

    @property
    def peak_bytes(self) -> int:
        """About how much memory the calculation took."""
        return self._store.peak

    def value(self, cell: Cell, time: int = 0) -> Value:
        return self._store.words.value(bits(self._boxed([cell])).item(0, time))

    def values(self, cells: Iterable[Cell]) -> NDArray[np.object_]:
        """Python objects. Whole numbers are ints."""
        return self._store.words.unpack(self._boxed(cells))

    def numbers(self, cells: Iterable[Cell]) -> NDArray[np.float64]:
        """NaN stands for whatever is not a number."""
        return self._boxed(cells)

    def words(self, cells: Iterable[Cell]) -> tuple[NDArray[np.intp], list[str]]:
        """Each text's place in a vocabulary, or -1 for what is not text. "" is always 0."""
        values, words = self._boxed(cells), self._store.words
        return np.where(is_text(values), words.spellings(values), -1), words.vocabulary()

    def equals(self, cells: Iterable[Cell], value: Value) -> NDArray[np.bool_]:
        """Where the cells hold exactly this value: of the same kind, and in the same case."""
        values, wanted = self._boxed(cells), self._store.words.pack([value])
        if is_number(wanted).item():
            return np.equal(values, wanted)
        return np.equal(bits(values), bits(wanted))

    def non_numbers(self, cell: Cell) -> list[tuple[Value, int]]:
        """Each value of a cell that is not a number, and how often it came."""
        values = self._boxed([cell])
        patterns, counts = np.unique(bits(values)[~is_number(values)], return_counts=True)
        distinct = map(self._store.words.value, patterns.tolist())
        return list(zip(distinct, counts.tolist(), strict=True))

    def rows(self, cells: Iterable[Cell]) -> Iterator[list[list[Value]]]:
        """A row of the cells' values for each recalculation, a manageable number at a time."""
        values = self._boxed(cells).T
        for part in np.array_split(values, min(values.size // _OBJECTS_AT_ONCE + 1, self.times)):
            yield self._store.words.unpack(np.ascontiguousarray(part)).tolist()

    def _boxed(self, cells: Iterable[Cell]) -> Array:
        cells = list(cells)
        strips = list(strips_of(cells))
        if len(strips) < _MANY_STRIPS:
            return self._read(strips, range(len(cells)))
        order = sorted(range(len(cells)), key=lambda place: down_columns(cells[place]))
        return self._read(strips_of(cells[place] for place in order), order)

    def _read(self, strips: Iterable[Strip], places: Sequence[int]) -> Array:
        """The cells of the strips, each in its place among the rows of an array."""
        values, start = np.empty((len(places), self.times)), 0
        for strip in strips:
            if not all(index in self._kept for index in self._store.layout.down(*strip)):
                raise KeyError(f"{strip.cells()[0]}, or a cell below it, was not watched")
            block = self._store.read(strip.sheet, strip.column, strip.top, len(strip.rows))
            here = places[start : start + block.rows]
            rows = slice(here.start, here.stop) if isinstance(here, range) else here
            values[rows] = block.dense(block.width).reshape(block.rows, -1)
            start += block.rows
        return values
