"""One workbook, and what has been found in it before any part is marked."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dicebook.cells import Cell
from dicebook.evaluator import Calculator, Run
from dicebook.marking.locate.assign_players import assign_players
from dicebook.marking.locate.contents import Contents
from dicebook.marking.locate.filled_formulas import filled_formulas, summary_cells
from dicebook.marking.locate.labels import Labels
from dicebook.marking.locate.live_cells import LiveCells
from dicebook.marking.locate.reported_numbers import (
    ReportedNumber,
    gathered,
    needs_dice,
    reported_in,
    reports,
)
from dicebook.marking.locate.score_cells import ScoreCells, ScoreFinder
from dicebook.marking.readings import PartToMark

_GLANCE = 16  # recalculations enough to tell which line a figure is about


class HandIn(Contents):
    """`tasks` holds the parts that can be marked."""

    def __init__(
        self,
        calculator: Calculator,
        labels: Labels,
        tasks: Sequence[PartToMark],
        rng: np.random.Generator,
    ) -> None:
        self.live = LiveCells(calculator, rng)
        super().__init__(calculator, self.live.run, labels)
        self._tasks = tasks
        runs, lengths = filled_formulas(self.live), {task.rounds for task in tasks}
        alone, running = summary_cells(self.live, runs, min(lengths))
        self._alone = [self.live.cells[cell] for cell in sorted(alone, key=self.live.position)]
        self._running = [self.live.cells[cell] for cell in running]
        self.summary_cells = self._alone + self._running
        self.summaries = self.reported_in(self.live.run)
        self._glances = [each._replace(values=each.values[:_GLANCE]) for each in self.summaries]
        finder = ScoreFinder(self.live, runs, {score for task in tasks for score in task.scores})
        lines = finder.lines(alone + running, lengths)
        for turns in {len(line) for line in lines}:
            self._count_figures([line for line in lines if len(line) == turns])
        self.assigned = assign_players(lines, tasks, self.labels)
        self._homes: dict[str, set[PartToMark]] = {}
        for task, assigned in self.assigned.items():
            for line in filter(None, assigned):
                self._homes.setdefault(line.places[0].sheet, set()).add(task)

    def reported_in(self, run: Run) -> list[ReportedNumber]:
        return reported_in(run, self._alone, self._running)

    def _count_figures(self, lines: Sequence[ScoreCells]) -> None:
        """Tell each of some equally long lines how many kinds of figure rest on it alone."""
        kinds = {
            (figure.gather, figure.expression): (figure, task.part)
            for task in self._tasks
            for figure in task.part.figures
            if not needs_dice(figure, task.part) and "other" not in figure.expression.names
        }
        scores = np.hstack([line.scores[:, :_GLANCE] for line in lines])
        for figure, part in kinds.values():
            by_line = gathered(figure, part, scores, 0).reshape(len(lines), _GLANCE)
            for line, expected, spread in zip(lines, by_line, np.ptp(by_line, axis=1), strict=True):
                if line.summed or spread > 0:
                    line.figures += any(reports(each, figure, expected) for each in self._glances)

    def may_belong(self, cell: Cell, task: PartToMark) -> bool:
        """False under another part's title, or on another part's own sheet."""
        if len(self._homes) > 1 and cell.sheet in self._homes and not self.labels.part_at(cell):
            return task in self._homes[cell.sheet]
        return self.labels.may_belong(cell, task.part)

    def with_lenders(self, tasks: Sequence[PartToMark]) -> list[PartToMark]:
        """Some parts, and any other whose scores rest on one of their dice."""
        used = self._behind(tasks) & self.live.draws_in.keys() if tasks != self._tasks else set()
        return [t for t in self._tasks if t in tasks or not used.isdisjoint(self._behind([t]))]

    def _behind(self, tasks: Sequence[PartToMark]) -> set[int]:
        lines = (line for task in tasks for line in self.assigned[task] if line)
        return self.live.upstream(cell for line in lines for cell in line.cells)

    @cached_property
    def idle_draws(self) -> list[Cell]:
        """The cell of each draw that could be part of a game which has not been found."""
        live, used = self.live, self._behind(self._tasks)
        # A die that nothing reads plays no game, and a re-roll belongs with the roll before it.
        return [
            live.cells[cell]
            for cell, reads in ((cell, live.reads[cell]) for cell in live.draws_in)
            for _ in live.draws_in[cell]
            if cell not in used and (reads or live.readers[cell]) and used.isdisjoint(reads)
        ]
