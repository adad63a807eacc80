"""Trace a wrong score in a log back to the first cell that goes wrong.

Nothing says what a column is for. But before the sheet slips, a column may always show the same
thing whenever the rules have the same total, or make the same decision. A cell that breaks such a
habit is wrong, and one that keeps it is right.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicebook.cells import Cell
from dicebook.marking.draw_codes import Ints
from dicebook.marking.infer.log_match import LogMatch
from dicebook.marking.locate.logs import Column

_ROWS, _TIMES = 120, 48  # that are learnt from; enough rows for two games of Pig to end
_EXCEPTIONS = 0.05  # the share of a column's changes that a habit may leave unexplained
_FEWEST_CASES = 3  # of one state, to know what a column usually shows in it


class Suspects(NamedTuple):
    first: Cell
    """The first cell that is known to go wrong."""
    others: list[Cell]
    """Cells that it reads, of which nothing is known. The mistake may be in one of these."""


class _View(NamedTuple):
    """Where the columns are measured from, and the rows in which that makes sense."""

    places: Ints
    applies: NDArray[np.bool_]


class CellTracer:
    """`slips` has the row at which some recalculations first go wrong."""

    def __init__(self, match: LogMatch, slips: Mapping[int, int], row: int, time: int) -> None:
        self._match, self._log, self._replay, self._time = match, match.log, match.replay, time
        replay, route = match.replay, match.way.route
        last = min(row + 1, len(replay.steps[time]) - 1) if not route.has_lines else row
        self._near = range(self._turn_before(row, time), last + 1)
        learnt = [
            (each, at)
            for at in range(min(_TIMES, len(replay.steps)))
            for end in [self._turn_before(slips[at], at) if at in slips else len(replay.steps[at])]
            for each in range(min(end, _ROWS))
        ]
        self._count = len(learnt)
        rows = [*learnt, *((each, time) for each in self._near)]
        self._at = tuple(np.array(rows).T)
        states = [self._state(*each) for each in rows]
        self._states = [_coded([state.get(name) for state in states]) for name in states[0]]
        ends = ~np.isnan(replay.scores)
        self._views = [_View(replay.places, np.ones_like(ends))]
        if route.has_lines or route.rests:
            self._views += [_View(replay.places, ends), _View(replay.scored_at, ends)]
        first, second = (*route.along(route.blocks[0][0]), 0)[:2]
        self._step = self._log.column_of(self._log.places[second], first)
        self._right: dict[Cell, bool | None] = {}
        self._signs: dict[tuple[int, Column], Ints] = {}

    def _turn_before(self, row: int, time: int) -> int:
        """A slip may show only in the turn after the mistake."""
        return self._replay.turn(max(self._replay.turn(row, time).first - 1, 0), time).first

    def _state(self, row: int, time: int) -> dict[str, Any]:
        step, turn = self._replay.steps[time][row], self._replay.turn(row, time)
        part, ends = self._match.way.part, step.following is None
        total = turn.banked + (turn.score if ends else 0)
        seats = (total, turn.opponent) if turn.player else (turn.opponent, total)
        return (
            step.roll.scope
            | {name: getattr(turn, name) for name in ("game", "player", "round", "banked")}
            | {"opponent": turn.opponent, "roll": row - turn.first + 1}
            | {"the decision": self._replay.label(step), "it ends": ends, "the total": total}
            | {"the score": step.decision.score, "one total": seats[0], "other total": seats[1]}
            | {"it wins": part.goal is not None and total >= part.goal(part.rules.inputs)}
        )

    def suspects(self, cell: Cell) -> Suspects:
        """From a cell that is known to be wrong."""
        seen, waiting, first = {cell}, [cell], cell
        while waiting:
            for source in self._sources(waiting.pop(0)):
                if source not in seen and not self._is_right(source):
                    seen.add(source)
                    waiting.append(source)
                    if self._is_right(source) is False:
                        return self.suspects(source)
        unknown = [each for each in self._sources(first) if self._is_right(each) is None]
        return Suspects(first, [each for each in unknown if self._is_worked_out(each)])

    def _sources(self, cell: Cell) -> list[Cell]:
        read = self._log.calculator.precedents(cell)
        return [each for each in read if each in self._log.reached and any(self._columns(each))]

    def _is_worked_out(self, cell: Cell) -> bool:
        return not self._log.reached.isdisjoint(self._log.calculator.precedents(cell))

    def _columns(self, cell: Cell) -> Iterator[tuple[int, Column, int]]:
        """Each view, column and nearby row as which a cell can be seen."""
        for number, view in enumerate(self._views):
            for row in (row for row in self._near if view.applies[row, self._time]):
                column = self._log.column_of(cell, view.places[row, self._time])
                if self._is_beside(column):
                    yield number, column, row - self._near[0]

    def _is_beside(self, column: Column) -> bool:
        """Whether a column is level with its place, or no further on than the next."""
        step, is_lined = self._step, self._match.way.route.has_lines
        ahead = column.down / step.down if step.down else column.across / (step.across or 1)
        return abs(ahead) < 1 or (ahead == 1 and not is_lined)

    def _is_right(self, cell: Cell) -> bool | None:
        if cell not in self._right:
            found = [self._judged(view, column)[:, at] for view, column, at in self._columns(cell)]
            signs = np.concatenate(found)
            # Before a slip on a difference of 2, every re-roll had a 1: a habit, but a weak one.
            strongest = signs[np.abs(signs) == np.abs(signs).max()]
            self._right[cell] = bool(strongest.min() > 0) if strongest.any() else None
        return self._right[cell]

    def _judged(self, view: int, column: Column) -> Ints:
        if (view, column) not in self._signs:
            self._signs[view, column] = self._judge_column(view, column)
        return self._signs[view, column]

    def _judge_column(self, view: int, column: Column) -> Ints:
        """For each habit and nearby row: above 0 if it is kept, and below 0 if it is broken."""
        places, applies = (each[self._at] for each in self._views[view])
        numbers, back = np.unique(self._log.numbers_of([column], places), return_inverse=True)
        values = self._match.values.run.values([self._log.cells[each] for each in numbers])
        values[numbers < 0] = ""
        shown = values[back.ravel(), self._at[1]].tolist()
        learnt = applies & (np.arange(len(shown)) < self._count)
        signs = [_habit(_coded(shown), state, learnt) for state in self._states]
        # Being blank when it should be does not make a cell right.
        blanks = _coded([each == "" for each in shown])
        signs += [np.minimum(_habit(blanks, state, learnt), 0) for state in self._states]
        return np.array(signs)[:, self._count :]


def _coded(values: Sequence[Hashable]) -> Ints:
    """Whole numbers keep their steps, so that a column can be seen to be a total itself."""
    codes = {value: at for at, value in enumerate(dict.fromkeys(values))}
    return np.array([2 * v if type(v) is int else 2 * codes[v] + 1 for v in values], np.int64)


def _habit(shown: Ints, state: Ints, learnt: NDArray[np.bool_]) -> Ints:
    """Whether each row shows what is usual in its state, if there is such a thing.

    It counts twice where the column shows the very number that the state is.
    """
    unknown = np.zeros(len(shown), int)
    if not learnt.any():
        return unknown
    (_, values), (_, states) = (np.unique(each, return_inverse=True) for each in (shown, state))
    counts = np.zeros((states.max() + 1, values.max() + 1), int)
    np.add.at(counts, (states[learnt], values[learnt]), 1)
    changes = learnt.sum() - counts.sum(axis=0).max()
    if learnt.sum() - counts.max(axis=1).sum() > _EXCEPTIONS * changes:
        return unknown
    is_usual = counts.argmax(axis=1)[states] == values
    if not changes:
        return np.asarray(is_usual, int)
    if (shown == state)[learnt].all() and not (state % 2).any():
        return np.where(shown == state, 2, -2)
    return np.where(counts.max(axis=1)[states] < _FEWEST_CASES, 0, 2 * is_usual - 1)
