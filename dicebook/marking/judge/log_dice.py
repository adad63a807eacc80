"""Find the cells in which a log shows its dice, and see whether they are fair."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from dicebook.cells import Cell
from dicebook.evaluator import excerpt, with_fixed_cells
from dicebook.game.expression import Face
from dicebook.marking.draw_codes import Floats
from dicebook.marking.findings import Finding
from dicebook.marking.infer.assign_logs import LogsOfHandIn
from dicebook.marking.infer.log_match import LogMatch
from dicebook.marking.judge.mistakes import (
    SHOWS_THE_DIE,
    TRIALS,
    is_uneven,
    unfair_die,
    wrong_range,
)
from dicebook.marking.locate.logs import Column, Slot

_OPENING = 3  # rows in which the dice are looked for; later ones may follow from a mistake
_BRANCHES_TRIED = 24  # recalculations, enough to meet each way in which a die comes to be rolled


class LogDice:
    """Rows are those of the replay, and a time is one of the run's recalculations."""

    def __init__(self, logs: LogsOfHandIn, match: LogMatch) -> None:
        self._logs, self._match, self._log, self._way = logs, match, match.log, match.way
        self._replay, self._run = match.replay, match.values.run
        self._slots = range(len(self._log.slots))

    def unfair_branches(self) -> Finding | None:
        """The draws of one cell are given one result, which would hide MAX of two of them."""
        tried = (
            (s, r, t) for s in self._slots for r in range(_OPENING) for t in range(_BRANCHES_TRIED)
        )
        for slot, row, time in tried:
            if row < len(self._replay.steps[time]) and len(self.draws(slot, row, time)) > 1:
                cell = self._draw_cell(slot, row, time)
                seen = self.rolled_afresh(cell, slot, row, time)
                if len(np.unique(seen)) > 1 and is_uneven(seen, self.faces(slot)):
                    return unfair_die(f"Row {cell.row}", cell, cell, seen, self.faces(slot))
        return None

    def are_hidden(self, row: int, time: int) -> bool:
        """Whether a die that no column shows is made from its draw in some unknown way."""
        return any(
            self._logs.draws.bounds(number) != (1, sides)
            for slot, sides in enumerate(self._way.sides)
            for number in self.draws(slot, row, time)
            if self._columns[slot] is None
        )

    def wrong_range(self, row: int, time: int) -> Finding | None:
        draws = self._logs.draws
        for slot, sides in enumerate(self._way.sides):
            for number in (n for n in self.draws(slot, row, time) if not draws.suits(n, sides)):
                cell = draws.each[number].cell
                if found := wrong_range(f"Row {cell.row}", cell, cell, draws.bounds(number), sides):
                    return found
        return None

    def misshown(self, last: int, time: int) -> Iterator[tuple[int, int]]:
        """The slot and row of each die that does not show what the rules put on the table."""
        for row in range(last + 1):
            for slot in (slot for slot in self._slots if self._columns[slot]):
                face = self._face(slot, row, time)
                if not np.isnan(face) and self._run.value(self.cell(slot, row, time), time) != face:
                    yield slot, row

    def cell(self, slot: int, row: int, time: int) -> Cell:
        column = self._columns[slot]
        return self._match.cell(column, row, time) if column else self._draw_cell(slot, row, time)

    def draws(self, slot: int, row: int, time: int) -> Slot:
        return self._log.slots[slot][int(self._replay.places[row, time])]

    def _draw_cell(self, slot: int, row: int, time: int) -> Cell:
        """Or the cell where it would be, if it has been typed over."""
        if draws := self.draws(slot, row, time):
            return self._logs.draws.each[draws[0]].cell
        place, draws = next((at, each) for at, each in enumerate(self._log.slots[slot]) if each)
        column = self._log.column_of(self._logs.draws.each[draws[0]].cell, place)
        return self._match.cell(column, row, time)

    def faces(self, slot: int) -> tuple[Face, ...]:
        dice = self._way.part.rules.each_die
        return dice[-1 - slot if self._way.order == "reversed" else slot].faces

    def _face(self, slot: int, row: int, time: int) -> float:
        """What the rules have on the table. NaN for no die, or one with words on it."""
        if row >= len(steps := self._replay.steps[time]):
            return np.nan
        face = steps[row].roll.faces[self._way.steps.dice_in_slots(steps[row].roll.throw)[slot]]
        return np.nan if face is None or isinstance(face, str) else float(face)

    @cached_property
    def _columns(self) -> list[Column | None]:
        """For each slot, the column that shows its die, if one does."""
        found: list[Column | None] = []
        columns, times = self._log.columns, range(self._run.times)
        shown = self._match.values.at(columns, self._replay.places[:_OPENING])
        for slot in self._slots:
            faces = [[self._face(slot, row, t) for t in times] for row in range(shown.shape[1])]
            shares = (shown == np.array(faces)).mean(axis=(1, 2))
            drawn = self._log.column_of(self._draw_cell(slot, 0, 0), self._replay.places[0, 0])
            if shares.max() > SHOWS_THE_DIE:
                found.append(columns[shares.argmax()])
            elif drawn in columns and {*shown[columns.index(drawn), 0]} <= {*self.faces(slot)}:
                found.append(drawn)
            else:
                found.append(None)
        return found

    def rolled_afresh(self, cell: Cell, slot: int, row: int, time: int) -> Floats:
        """What a die's cell shows in many trials, with the rest of the log as it was."""
        whole, own = self._logs.calculator, [cell, self._draw_cell(slot, row, time)]
        read = {source for each in own for source in whole.precedents(each)}
        given = read.intersection(self._log.cells).difference(own)
        inputs = {source: self._run.value(source, time) for source in given}
        small = excerpt(whole, with_fixed_cells(whole, own))
        run = small.recalculate(TRIALS, self._logs.rng, watch=[cell], inputs=inputs)
        return np.nan_to_num(run.numbers([cell]).ravel())
