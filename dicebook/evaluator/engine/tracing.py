"""Find the cells that a cell reads, and the cells that depend on it, without calculating anything.

If B1 is =A1+1, then A1 is upstream of B1, and B1 is downstream of A1. The work is done on whole
columns where it can be, and cell by cell only where it must. These words are the schedule's:

    strip      a formula with its copies, such as =B2 filled down C2:C4, or a run of constants.
               It is known by its index, and its `sources` are the strips that it reads.
    sweep      all that a strip reads through one reference: above, B2:B4
    varying    of a strip: it may differ between recalculations
    step       one cell, as its strip's index and its row
    stage      some strips that are calculated together. Each comes after those that it reads.
"""

from bisect import bisect_left, insort
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TypeVar

import numpy as np

from dicebook.cells import Cell, CellRange
from dicebook.evaluator.arrays.strips import Strip
from dicebook.evaluator.engine.schedule import Schedule, Step
from dicebook.evaluator.syntax.tree import Reference

Mark = TypeVar("Mark")


class Tracer:
    """Answers questions about what depends on what in one schedule."""

    def __init__(self, schedule: Schedule) -> None:
        self._schedule = schedule
        self._layout = schedule.layout
        self._strips = schedule.layout.strips
        self._formulas = schedule.formulas
        self._known_not_random: set[Step] = set()

    def formula_index(self, cell: Cell) -> int | None:
        """The strip that a cell is in, if that is a strip of formulas."""
        index = self._layout.holding(cell)
        # The strips of formulas are numbered before those of constants.
        return index if index is not None and index < len(self._formulas) else None

    def is_one_array(self, cell: Cell) -> bool:
        """Whether a cell is one part of an array that is calculated whole."""
        index = self.formula_index(cell)
        return index is not None and self._formulas[index].is_one_array

    # Upstream

    def precedents(self, cell: Cell) -> list[Cell]:
        """The cells that a formula reads, leaving out the blank cells of ranges."""
        index = self.formula_index(cell)
        if index is None:
            return []
        found: list[Cell] = []
        for area in self._schedule.areas((index, cell.row)):
            if area.height == area.width == 1:
                found.append(area.first)
            else:
                found += sorted(map(self._schedule.cell, self._layout.cells_within(area)))
        return list(dict.fromkeys(found))

    def strips_behind(self, cells: Iterable[Cell]) -> set[int]:
        """The strips of formulas that hold some cells, and all that are upstream of them."""
        found = {index for index in map(self.formula_index, cells) if index is not None}
        waiting = list(found)
        while waiting:
            for source in self._schedule.sources[waiting.pop()]:
                if source < len(self._formulas) and source not in found:
                    found.add(source)
                    waiting.append(source)
        return found

    def strips_after(self, strips: Iterable[int]) -> set[int]:
        """Some strips, and all that are downstream of them."""
        found = set(strips)
        waiting = list(found)
        while waiting:
            readers = set(self._readers[waiting.pop()]) - found
            found |= readers
            waiting += readers
        return found

    def is_random(self, cell: Cell) -> bool:
        """Whether a cell holds a draw or depends on one.

        A draw is seldom far upstream, so a search for one is quicker than marking the whole book.
        """
        index = self._layout.holding(cell)
        if index is None:
            return False
        waiting = [(index, cell.row)]
        seen = set(waiting)
        while waiting:
            step = waiting.pop()
            index, _ = step
            if index not in self._schedule.varying or step in self._known_not_random:
                continue
            if self._formulas[index].draws:
                return True
            for area in self._schedule.areas(step):
                found = set(self._layout.cells_within(area)) - seen
                seen |= found
                waiting += found
        self._known_not_random |= seen
        return False

    def draws_gathered(self, cell: Cell) -> int:
        """About how many draws a cell depends on. Each trial of a data table counts as one.

        The stages are gone through backwards, keeping for each strip the first and last row that
        is needed. Rows between the two are counted, whether they are needed or not.
        """
        index = self._layout.holding(cell)
        if index is None:
            return 0
        needed_rows = {index: (cell.row, cell.row)}  # by strip, the first and the last
        count = 0
        for stage in reversed(self._schedule.stages):
            spans = [needed_rows[index] for index in stage.strips if index in needed_rows]
            if not spans:
                continue
            first = min(top for top, _ in spans)
            last = max(bottom for _, bottom in spans)
            if self._schedule.is_recursive(stage.strips):
                first = 1  # each row needs those above it
            for index in self._schedule.varying.intersection(stage.strips):
                strip = self._strips[index]
                part = strip._replace(top=max(first, strip.top), bottom=min(last, strip.bottom))
                if part.rows:
                    count += len(part.rows) * self._draws_in_each_cell(index)
                    self._note_rows_read(index, part, needed_rows)
        return count

    def _draws_in_each_cell(self, index: int) -> int:
        formula = self._formulas[index]
        # Only a data table's cell is random in itself and yet has no RAND or the like to list.
        is_data_table = formula.has_unchosen_draws and not formula.draws
        return 1 if is_data_table else len(formula.draws)

    def _note_rows_read(self, index: int, part: Strip, rows: dict[int, tuple[int, int]]) -> None:
        """Widen each strip's first and last needed row, to take in what part of a strip reads."""
        for reference in self._formulas[index].references:
            area = part.sweep(reference)
            for source in self._layout.within(area):
                top, bottom = rows.get(source, (area.top, area.bottom))
                rows[source] = min(top, area.top), max(bottom, area.bottom)

    # Downstream

    def dependents(self, cell: Cell) -> list[Cell]:
        """The cells whose formulas read a cell."""
        index = self._layout.holding(cell)
        # A blank cell is in no strip, so its readers are not on record and every formula is tried.
        readers = range(len(self._formulas)) if index is None else self._readers[index]
        found: set[Cell] = set()
        for reader in readers:
            strip = self._strips[reader]
            for reference in self._formulas[reader].references:
                found.update(map(strip.cell, _rows_reading(strip, reference, cell)))
        return sorted(found)

    @cached_property
    def _readers(self) -> list[list[int]]:
        """For each strip, the strips that read it."""
        readers: list[list[int]] = [[] for _ in self._strips]
        for index, sources in enumerate(self._schedule.sources):
            for source in sources:
                readers[source].append(index)
        return readers

    def unread(self, cells: Iterable[Cell]) -> list[Cell]:
        """Those of some cells that no formula reads."""
        is_read = [np.zeros(len(strip.rows), bool) for strip in self._strips]
        # The strips of formulas come first, so the zip stops before those of constants.
        for reader, formula in zip(self._strips, self._formulas, strict=False):
            for reference in formula.references:
                for index, rows in self._layout.rows_within(reader.sweep(reference)):
                    top = self._strips[index].top
                    is_read[index][rows.start - top : rows.stop - top] = True
        unread: set[Cell] = set()
        for strip, flags in zip(self._strips, is_read, strict=True):
            unread.update(map(strip.cell, (strip.top + np.flatnonzero(~flags)).tolist()))
        return [cell for cell in cells if cell in unread]

    def downstream(self, marks: Mapping[Cell, Mark]) -> dict[Cell, Mark]:
        """The marked cells, and every cell that depends on one, with a mark that reaches it.

        A mark is any value. If A1 is marked with its Problem and B1 is =A1+1, B1 gets that Problem.
        """
        marked = dict(marks)
        marked_rows: dict[int, list[int]] = {}  # by strip, in order
        for cell in sorted(marked):
            index = self._layout.holding(cell)
            if index is not None:
                marked_rows.setdefault(index, []).append(cell.row)

        for stage in self._schedule.stages:
            sources = (self._schedule.sources[index] for index in stage.strips)
            reads_no_mark = all(map(marked_rows.keys().isdisjoint, sources))
            if reads_no_mark:
                continue
            if not stage.needs_steps:  # one strip, whose cells do not read one another
                (index,) = stage.strips
                if whole_strip := self._marks_from_beside(index, marked):
                    marked |= whole_strip
                    marked_rows[index] = list(self._strips[index].rows)
                    continue
            for index, row in self._schedule.steps(stage):
                cell = self._strips[index].cell(row)
                if cell in marked:
                    continue
                if source := self._marked_source(index, cell, marked_rows):
                    marked[cell] = marked[source]
                    insort(marked_rows.setdefault(index, []), row)
        return marked

    def _marks_from_beside(self, index: int, marked: Mapping[Cell, Mark]) -> dict[Cell, Mark]:
        """Mark a whole strip at once, as for =A2+1 filled down where all of A is marked.

        If that shortcut does not apply, the result is empty.
        """
        strip = self._strips[index]
        if strip.top == strip.bottom:
            return {}
        for reference in self._formulas[index].references:
            is_one_cell_for_each_copy = reference.is_cell and reference.is_sliding_row
            if not is_one_cell_for_each_copy:
                continue
            sources = strip.sweep(reference).cells()
            if all(source in marked for source in sources):
                pairs = zip(strip.cells(), sources, strict=True)
                return {cell: marked.get(cell, marked[source]) for cell, source in pairs}
        return {}

    def _marked_source(
        self, index: int, cell: Cell, marked_rows: Mapping[int, list[int]]
    ) -> Cell | None:
        """A marked cell that the given cell of a strip reads, if there is one."""
        for reference in self._formulas[index].references:
            area = reference.at(*cell)
            for source in self._layout.within(area):
                rows = marked_rows.get(source, [])
                place = bisect_left(rows, area.top)
                if place < len(rows) and rows[place] <= area.bottom:
                    return self._strips[source].cell(rows[place])
        return None


def _rows_reading(strip: Strip, reference: Reference, cell: Cell) -> range:
    """The rows of a strip in which a reference takes in a cell."""
    if not strip.sweep(reference).holds(cell):
        return range(0)

    def area(row: int) -> CellRange:
        return reference.at(strip.sheet, row, strip.column)

    # Neither edge of a range ever moves up as its formula is copied down.
    start = bisect_left(strip.rows, cell.row, key=lambda row: area(row).bottom)
    stop = bisect_left(strip.rows, cell.row + 1, key=lambda row: area(row).top)
    return strip.rows[start:stop]
