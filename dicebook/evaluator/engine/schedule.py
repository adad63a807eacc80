"""Decide the order in which a book's formulas are calculated.

Formulas come in strips: a formula with its copies below it, known by its index in the layout.
Strips are put in stages, each after those that it reads. A stage is done in one of three ways:

    all at once     one strip, like C2:C99 holding =A2+B2
    row by row      strips that read their own or one another's earlier rows, like a running total
    cell by cell    other strips that read one another. Sorting their cells singly also shows up
                    any circular reference.

Long strips are first cut into bands of rows. Going down a sheet band by band lets each band's
workings be freed before the next is begun.

The layout lists all the strips, and finds those `within` a range. A formula's `references` serve
all its copies: `reference.at` gives the range that one copy reads, and `strip.sweep` the range that
they read between them. The compiler sets `needs_own_row` if the copies must be done one at a time.
"""

from collections.abc import Collection, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from dicebook.cells import LAST_ROW, Cell, CellRange
from dicebook.evaluator.arrays.strips import Strip, StripIndex
from dicebook.evaluator.engine.compiled import CompiledFormula
from dicebook.evaluator.engine.graph import Priority, components, in_order
from dicebook.evaluator.syntax.tree import Reference

BAND = 128  # rows
_MOST_READ_AT_ONCE = 1_000_000  # cells of a range, times the copies of the formula that read it
_FIRST_OF_ALL: Priority = "", 0  # sorts before every sheet's name and band

Step = tuple[int, int]
"""One cell: the index of its strip, and its row."""
_ROW_OF_STEP = itemgetter(1)


class Stage(NamedTuple):
    """One strip calculated all at once, or some strips a cell at a time."""

    strips: list[int]
    """In the order that the cells of one row need."""
    needs_steps: bool = False
    """Whether it goes a cell at a time."""
    cell_order: list[Step] | None = None
    """The order of the cells, if going row by row will not do."""
    lookback: int = LAST_ROW
    """How far up a step reads in the stage's own strips: 1 for a running total."""
    at_once_if_single: bool = False
    """Whether it can go all at once after all, in a run of just one recalculation.

    =COUNTIF($A$1:$A$9,B1) filled down, where column A holds dice, needs steps only because that
    range differs between recalculations.
    """


class Schedule:
    """The stages for a layout whose first strips hold the given formulas."""

    def __init__(
        self,
        layout: StripIndex,
        formulas: Sequence[CompiledFormula],
        varying_inputs: Collection[int],
    ) -> None:
        self.layout = layout
        self.formulas = formulas
        self.varying = set(varying_inputs)
        """The strips that may differ from one recalculation to the next."""
        self.sources = [self._sources(index) for index in range(len(formulas))]
        """For each strip of formulas, the strips that it reads."""
        self.circles: list[list[Cell]] = []
        """The cells of each circular reference."""
        self.stages: list[Stage] = []
        for group in self._groups_in_order():
            if any(map(self._draws_or_reads_varying, group)):
                self.varying.update(group)
            self.stages.append(self._stage(group))

    def cell(self, step: Step) -> Cell:
        index, row = step
        return self.layout.strips[index].cell(row)

    def areas(self, step: Step) -> list[CellRange]:
        """The ranges that one cell reads."""
        index, _ = step
        cell = self.cell(step)
        return [reference.at(*cell) for reference in self.formulas[index].references]

    def steps(self, stage: Stage) -> list[Step]:
        """The cells of a stage, each after those that it reads."""
        if stage.cell_order:
            return stage.cell_order
        # The sort is stable, so the cells of each row stay in the order of the strips.
        return sorted(self._cells_of(stage.strips), key=_ROW_OF_STEP)

    def is_recursive(self, group: list[int]) -> bool:
        """Whether the strips of a stage read themselves or one another."""
        return len(group) > 1 or group[0] in self.sources[group[0]]

    def _draws_or_reads_varying(self, index: int) -> bool:
        return bool(self.formulas[index].draws or self.sources[index] & self.varying)

    def _cells_of(self, strips: list[int]) -> list[Step]:
        return [(index, row) for index in strips for row in self.layout.strips[index].rows]

    def _strips_read(self, index: int, reference: Reference) -> list[int]:
        read_by_any_copy = self.layout.strips[index].sweep(reference)
        return self.layout.within(read_by_any_copy)

    def _sources(self, index: int) -> set[int]:
        references = self.formulas[index].references
        return {read for reference in references for read in self._strips_read(index, reference)}

    def _formula_sources(self, index: int) -> list[int]:
        """The strips of formulas that a strip reads. Later indices are constants and inputs."""
        return sorted(source for source in self.sources[index] if source < len(self.formulas))

    def _groups_in_order(self) -> list[list[int]]:
        """The strips in groups that need one another, each after the groups that it reads."""
        groups = list(components(range(len(self.formulas)), self._formula_sources))
        group_of = {index: number for number, group in enumerate(groups) for index in group}
        needs = []
        for number, group in enumerate(groups):
            sources = (source for index in group for source in self._formula_sources(index))
            needs.append({group_of[source] for source in sources} - {number})
        priorities = [self._priority(group[0]) for group in groups]
        return [groups[number] for number in in_order(needs, priorities)]

    def _priority(self, index: int) -> Priority:
        """A sort key for strips that are ready: sheet by sheet, and then band by band downwards."""
        references = self.formulas[index].references
        sums_up_a_column = any(reference.top != reference.bottom for reference in references)
        if sums_up_a_column:  # once that is done, the column can be freed
            return _FIRST_OF_ALL
        strip = self.layout.strips[index]
        return strip.sheet, strip.top // BAND

    def _stage(self, group: list[int]) -> Stage:
        if self.is_recursive(group):
            return self._row_by_row(group) or self._cell_by_cell(group)
        (index,) = group
        if self._can_go_at_once(index, self.varying):
            return Stage(group)
        if_single = self._can_go_at_once(index, varying=set())
        return Stage(group, needs_steps=True, at_once_if_single=if_single)

    def _can_go_at_once(self, index: int, varying: set[int]) -> bool:
        """Whether all of a strip's rows can be calculated together, given which strips vary."""
        strip, formula = self.layout.strips[index], self.formulas[index]
        if strip.top == strip.bottom or formula.is_one_array:  # as a data table's cells are
            return True
        if formula.needs_own_row:
            return False
        return all(
            self._can_read_at_once(index, reference, varying) for reference in formula.references
        )

    def _can_read_at_once(self, index: int, reference: Reference, varying: set[int]) -> bool:
        """Whether a reference is a cell, a row that moves down, or a small, unchanging table."""
        if reference.is_cell or reference.is_sliding_row:
            return True
        strip = self.layout.strips[index]
        area = self.layout.clip(reference.at(strip.sheet, strip.top, strip.column))
        is_small = area.height * area.width * len(strip.rows) <= _MOST_READ_AT_ONCE
        is_steady = varying.isdisjoint(self._strips_read(index, reference))
        return reference.has_fixed_rows and is_small and is_steady

    def _row_by_row(self, group: list[int]) -> Stage | None:
        """The stage for strips that read one another. None if any of them reads further down."""
        members = set(group)
        lookback = 0
        read_in_same_row: dict[int, list[int]] = {index: [] for index in group}
        for index in group:
            for reference in self.formulas[index].references:
                read = [other for other in self._strips_read(index, reference) if other in members]
                if not read:
                    continue
                rows_up, rows_down = _furthest_rows(self.layout.strips[index], reference)
                if rows_down > 0:
                    return None
                if rows_down == 0:
                    read_in_same_row[index] += read
                lookback = max(lookback, rows_up)

        # A component is some strips that all need one another, or else a single strip.
        order_in_row = []
        for index, *others in components(group, read_in_same_row.__getitem__):
            if others or index in read_in_same_row[index]:  # no one order serves every row
                return None
            order_in_row.append(index)
        return Stage(order_in_row, needs_steps=True, lookback=lookback)

    def _cell_by_cell(self, group: list[int]) -> Stage:
        """The stage for any other strips that read one another. It notes their circles."""
        members = set(group)

        def needs(step: Step) -> Iterator[Step]:
            if self._reads_itself(step):  # it is circular already, so its other reads do not matter
                return
            for area in self.areas(step):
                for index, row in self.layout.cells_within(area):
                    if index in members:
                        yield index, row

        steps = []
        for component in components(self._cells_of(group), needs):
            steps += component
            if len(component) > 1 or self._reads_itself(component[0]):
                self.circles.append(sorted(map(self.cell, component)))
        return Stage(group, needs_steps=True, cell_order=steps)

    def _reads_itself(self, step: Step) -> bool:
        cell = self.cell(step)
        return any(area.holds(cell) for area in self.areas(step))


def _furthest_rows(strip: Strip, reference: Reference) -> tuple[int, int]:
    """How many rows above itself, and how many below, any copy of a formula reads."""
    ends = {row: reference.at(strip.sheet, row, strip.column) for row in (strip.top, strip.bottom)}
    rows_up = max(row - area.top for row, area in ends.items())
    rows_down = max(area.bottom - row for row, area in ends.items())
    return rows_up, rows_down


def in_bands(strip: Strip) -> Iterator[Strip]:
    """Cut a strip at each row that is a multiple of BAND."""
    sheet, column, top, bottom = strip
    while top <= bottom:
        stop = min((top // BAND + 1) * BAND, bottom + 1)
        yield Strip(sheet, column, top, stop - 1)
        top = stop
