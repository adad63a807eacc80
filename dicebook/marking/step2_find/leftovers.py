"""Ask whether anything that was not taken for a part could still be one.

A part is "missing" only if nothing in the workbook could be that part. Otherwise a person decides.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from dicebook.cells import Cell
from dicebook.marking.findings import Finding, doubt, fault, span
from dicebook.marking.hand_in import HandIn
from dicebook.marking.live_book import in_lines
from dicebook.marking.readings import PartToMark
from dicebook.marking.step1_revive.pasted import look_rolled
from dicebook.marking.step2_find.attempt import Attempt


class Leftover(NamedTuple):
    cell: Cell
    cause: str
    """A clause that says what is there."""
    is_live: bool = True


class Leftovers:
    """What is left of a workbook once its attempts have been taken."""

    def __init__(self, hand_in: HandIn, attempts: Sequence[Attempt]) -> None:
        self._hand_in = hand_in
        self._live = hand_in.live
        self._attempts = attempts
        self._behind = {place for attempt in attempts for place in attempt.behind}

    def if_absent(self, task: PartToMark) -> list[Finding]:
        """Say why a part that was not found may be there all the same. Empty if it is missing."""
        if not self._hand_in.book.formulas:
            return [doubt("The workbook has no formulas, so there is nothing to recalculate.")]
        if leftover := next(self._that_could_be(task), None):
            text = f"This part was not found, but it may be there: {leftover.cause}."
            return self._circle(task) or [doubt(text, leftover.cell)]
        if not self._attempts:
            return [doubt("No part of the assignment was found in this workbook. Is it filled in?")]
        return []

    def if_wrong(self, attempt: Attempt) -> list[Finding]:
        """Say why other live cells could be a part's results, in place of some that are wrong."""
        task = attempt.task
        is_titled = self._hand_in.titles.part_at(attempt.cells[0]) == task.part.name
        leftover = next((it for it in self._that_could_be(task) if it.is_live), None)
        if leftover is None or (attempt.has_figures and is_titled):
            return []
        text = (
            f"The results in {attempt.where} are not right for this part. They may not be the "
            f"ones to mark, because {leftover.cause}."
        )
        return self._circle(task) or [doubt(text, leftover.cell)]

    def other_parts(self, attempt: Attempt) -> list[PartToMark]:
        """Give the parts that nothing was taken for, and that an attempt could as well be."""
        taken = [other.task for other in self._attempts]
        return [
            task
            for task in self._hand_in.tasks
            if task not in taken and task is not attempt.task and not task.obstacle
            if len(task.players) == len(attempt.task.players)
            if task.part.is_series == attempt.task.part.is_series
            if self._hand_in.titles.may_belong(attempt.cells[0], task.part)
        ]

    def _that_could_be(self, task: PartToMark) -> Iterator[Leftover]:
        for leftover in self._leftovers:
            if self._hand_in.titles.may_belong(leftover.cell, task.part):
                yield leftover

    def _circle(self, task: PartToMark) -> list[Finding]:
        """Report a circular reference under a part's own title, which no spreadsheet can settle."""
        circles = [
            problem
            for problem in set(self._live.glance.problems.values())
            if problem.kind == "circular reference"
            and self._hand_in.titles.is_titled(problem.cell, task.part)
        ]
        if not circles or self._hand_in.book.is_iterative:
            return []
        first = min(circles, key=lambda problem: problem.cell)
        text = f"{first.cell} cannot be calculated: {first.detail}."
        return [
            fault(text, first.cell, mistake="A formula depends on itself", costs=("rules",)),
            doubt("The rest of this part cannot be checked until that is put right."),
        ]

    @cached_property
    def _leftovers(self) -> list[Leftover]:
        return [*self._stopped(), *self._unused_play(), *self._typed_tables()]

    def _stopped(self) -> Iterator[Leftover]:
        """Give the formulas that cannot be calculated, unless they only follow from an attempt."""
        problems = self._live.glance.problems
        origins = {problem.cell: problem for problem in problems.values()}
        sheets = {attempt.cells[0].sheet for attempt in self._attempts}
        for cell in self._hand_in.book.in_reading_order(origins):
            is_among_figures = len(problems) < self._live.long_line and cell.sheet in sheets
            if not is_among_figures:
                yield Leftover(cell, f"{cell} cannot be calculated: {origins[cell].detail}")

    def _unused_play(self) -> Iterator[Leftover]:
        """Give the tables that work something out from dice that no attempt uses."""
        live = self._live
        by_title = defaultdict(set)
        for place in sorted(live.drawing - self._behind):
            first = live.copies[place].place.first
            by_title[first.sheet, self._hand_in.titles.part_at(first)].add(place)
        for dice in by_title.values():
            cells = sorted(live.cells_of(dice))
            draws = live.draw_count(dice)
            is_worked_on = live.calculator.copies_after(dice) != dice or draws > len(cells)
            if (draws >= live.long_line and is_worked_on) or not self._attempts:
                cause = f"dicebook could not tell what the dice in {span(cells)} are for"
                yield Leftover(cells[0], cause)

    def _typed_tables(self) -> Iterator[Leftover]:
        """Give the typed numbers that may be a run that was pasted as values."""
        book = self._hand_in.book
        for line in in_lines(self._live.typed_numbers):
            if len(line) < self._live.long_line:
                continue
            values = [book.constants[cell] for cell in line]
            is_pasted_run = look_rolled(values) and len(set(values)) < len(values) / 2
            if is_pasted_run and not self._is_in_use(line[len(line) // 2]):
                yield Leftover(line[0], f"{span(line)} are typed numbers", is_live=False)

    def _is_in_use(self, cell: Cell) -> bool:
        calculator = self._hand_in.calculator
        readers = map(calculator.copies_holding, calculator.dependents(cell))
        return not self._behind.isdisjoint(readers)
