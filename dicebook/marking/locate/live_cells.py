"""A first look at a workbook: what its random cells read, and what they show."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import itemgetter

import numpy as np

from dicebook.cells import Cell, CellRange
from dicebook.evaluator import Calculator, Copies, Run, excerpt, with_fixed_cells
from dicebook.marking.draw_codes import Draws, random_codes

FEWEST_TIMES, MOST_TIMES = 64, 256  # recalculations; a large workbook gets fewer, to save memory
_VALUES_AT_ONCE = 10_000_000
_TABLE = 20  # live cells; a formula that reads so many may only be looking a few of them up
_LOOKUP = re.compile(r"INDEX\(|LOOKUP\(|SUMIFS?\(|SUMPRODUCT\(", re.IGNORECASE)
_GAMES = 32  # a lookup inside an IF is made only in some of them
_MOST_GROUPINGS = 12  # each leaves about the square root of the cells still in question
_SETTLED = 3  # groupings in a row that rule nothing more out


class LiveCells:
    """The live cells, which are those that depend on a draw. Each is known by its number."""

    def __init__(self, calculator: Calculator, rng: np.random.Generator) -> None:
        self.book, self.calculator = calculator.book, calculator
        self.draws = Draws(self.calculator)
        self.cells = sorted(self.calculator.random_cells, key=itemgetter(0, 2, 1))  # down columns
        self.numbers = {cell: number for number, cell in enumerate(self.cells)}
        self._by_column: dict[tuple[str, int], dict[int, int]] = {}
        for number, (sheet, row, column) in enumerate(self.cells):
            self._by_column.setdefault((sheet, column), {})[row] = number
        self.times = min(max(_VALUES_AT_ONCE // (len(self.cells) + 1), FEWEST_TIMES), MOST_TIMES)
        self.codes = dict(enumerate(random_codes(rng, len(self.draws), self.times)))
        self.run = self.calculator.recalculate(self.times, rng, draws=self.draws.chosen(self.codes))
        self.filled = self.run.shows_number(self.cells)
        """Where a cell shows a number."""
        self.points = self.run.points(self.cells)
        self.draws_in: dict[int, list[int]] = {}
        for number, draw in enumerate(self.draws.each):
            self.draws_in.setdefault(self.numbers[draw.cell], []).append(number)
        self.reads = self._precedents()
        for number, read in self._narrow_lookups(rng):
            self.reads[number] = read
        self.readers: list[list[int]] = [[] for _ in self.cells]
        for number, read in enumerate(self.reads):
            for source in read:
                self.readers[source].append(number)

    def numbers_down(self, column: CellRange) -> list[int | None]:
        """For each cell of a range in one column, its number if it is live."""
        by_row = self._by_column.get((column.sheet, column.left), {})
        return list(map(by_row.get, range(column.top, column.bottom + 1)))

    def _precedents(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in self.cells]
        for copies in self.calculator.copies:
            own = self.numbers_down(copies.place)
            for number, sources in zip(own, self._sources(copies, own), strict=True):
                if number is not None:
                    found[number] = [each for each in dict.fromkeys(sources) if each is not None]
        return found

    def _sources(self, copies: Copies, own: list[int | None]) -> Iterable[Iterable[int | None]]:
        """A formula that reads only single cells is traced once for all its copies."""
        reads = copies.reads()
        if not reads or own.count(None) == len(own):
            return [()] * len(own)
        if all(read.is_single for read in reads):
            columns = (self.numbers_down(read.by_all) for read in reads)
            return zip(*(each * (len(own) // len(each)) for each in columns), strict=True)
        precedents = map(self.calculator.precedents, copies.place.cells())
        return (map(self.numbers.get, each) for each in precedents)

    def _narrow_lookups(self, rng: np.random.Generator) -> Iterator[tuple[int, list[int]]]:
        """Each cell that looks its own round up in a table of rounds, and what it really reads."""
        by_table: dict[tuple[int, int], list[int]] = {}
        for number, read in enumerate(self.reads):
            if len(read) >= _TABLE and _LOOKUP.search(self.book.formulas[self.cells[number]]):
                by_table.setdefault((len(read), sorted(read)[len(read) // 2]), []).append(number)
        for readers in [each for each in by_table.values() if len(each) >= _TABLE]:
            table = sorted({source for number in readers for source in self.reads[number]})
            cells, sources = ([self.cells[number] for number in each] for each in (readers, table))
            needs = _looked_up(self.calculator, cells, sources, self.run, rng)
            for number, needed in zip(readers, needs, strict=True):
                wanted = {table[place] for place in needed}
                yield number, [source for source in self.reads[number] if source in wanted]

    def agree(self, one: int, other: int) -> bool:
        """Whether two cells always show the same."""
        return bool((self.points[one] == self.points[other]).all())

    def upstream(
        self, start: Iterable[int], enter: Callable[[int], bool] = lambda _: True
    ) -> set[int]:
        """Some cells and all that they depend on, as far as `enter` allows."""
        return _spread(start, self.reads, enter)

    def downstream(
        self, start: Iterable[int], enter: Callable[[int], bool] = lambda _: True
    ) -> set[int]:
        return _spread(start, self.readers, enter)

    def draws_of(self, cells: Iterable[int]) -> list[int]:
        return sorted(draw for cell in cells for draw in self.draws_in.get(cell, ()))

    def position(self, number: int) -> tuple[int, int, int]:
        """The sort key for reading order."""
        sheet, row, column = self.cells[number]
        return self.book.sheets.index(sheet), row, column


def _spread(
    start: Iterable[int], links: Sequence[list[int]], enter: Callable[[int], bool]
) -> set[int]:
    found = set(start)
    latest = list(found)
    while latest:
        latest = list(filter(enter, set().union(*map(links.__getitem__, latest)) - found))
        found.update(latest)
    return found


def _looked_up(
    whole: Calculator,
    readers: Sequence[Cell],
    table: Sequence[Cell],
    run: Run,
    rng: np.random.Generator,
) -> list[list[int]]:
    """For each reader, the places in the table that it depends on. `run` has usual values.

    INDEX over a table of dice seems to make every round depend on every other. So groups of the
    table's cells are nudged in turn, and a cell is read if each group that holds it has an effect.
    """
    if not set(readers).isdisjoint(table):
        return [list(range(len(table)))] * len(readers)
    small, groups = excerpt(whole, with_fixed_cells(whole, readers)), math.isqrt(len(table)) + 1
    # The last group is empty, and shows what the readers give when nothing is nudged.
    usual = np.tile(np.nan_to_num(run.numbers(table)[:, :_GAMES]), groups + 1)
    group_nudged = np.repeat(np.arange(groups + 1), _GAMES)
    needed = np.ones((len(readers), len(table)), bool)
    counts: list[int] = []
    while len(counts) < _MOST_GROUPINGS and counts.count(needed.sum()) <= _SETTLED:
        group_of = rng.integers(groups, size=len(table))
        nudged = usual + (group_of[:, None] == group_nudged) * rng.uniform(1, 2, usual.shape)
        inputs = dict(zip(table, nudged, strict=True))
        shown = small.recalculate(len(group_nudged), rng, watch=readers, inputs=inputs)
        values = np.nan_to_num(shown.numbers(readers)).reshape(len(readers), groups + 1, _GAMES)
        needed &= (values != values[:, -1:]).any(axis=2)[:, group_of]
        counts.append(needed.sum())
    return [np.flatnonzero(row).tolist() for row in needed]
