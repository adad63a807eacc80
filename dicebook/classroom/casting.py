"""Decide which line of scores is which player's, in which part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from dicebook.classroom.labels import Labels
from dicebook.classroom.likeness import Tally
from dicebook.classroom.lines import Line
from dicebook.classroom.readings import Task
from dicebook.evaluator import Cell

# What each piece of evidence is worth. Two titles give way only if both parts are then right.
_SAME_CHANCES = 3.0
_TITLE = 1.2
_WATCHES_TOTALS = 2.0
_OPPONENT = 1.5
_RIGHT_LENGTH = 1.0
_FIGURE = 0.5
_CONSTANT = 0.3
_EARLIER = 0.2  # whoever does only some parts mostly does the first
_IN_ORDER = 0.05
_NEEDED = 2.0
_NEEDED_IF_BORROWED = 0.25

_WELL_BACKED = 2
_SCORELIKE = 0.5
_MOSTLY_SAME = 0.45  # a score repeats the roll before it whenever that roll stands
_SHORTLIST = 10
_BEAM = 200

Cast = tuple[Line | None, ...]


@dataclass(frozen=True)
class _Role:
    task: Task
    player: int


class Casting:
    """`figures_of` counts the summary figures that gather a line."""

    def __init__(self, labels: Labels, figures_of: Callable[[Line], int]) -> None:
        self.backing: Callable[[Line], float] = cache(
            lambda line: figures_of(line) + line.summed / 2
        )
        """How much of the workbook's summary rests on a line."""
        self._tally: Callable[[Line], Tally] = cache(lambda line: Tally(line.scores))
        self._merit = cache(self._weigh)
        self._shares_dice = cache(Line.shares_dice)
        self._are_opponents = cache(self._meet)
        self._part_at: Callable[[Cell], str | None] = cache(labels.part_at)

    def cast(self, lines: Sequence[Line], tasks: Sequence[Task]) -> dict[Task, Cast]:
        """For each part, its players' lines."""
        roles = [_Role(task, seat) for task in tasks for seat in range(len(task.part.players))]
        finals = self._finals(lines, roles)
        best: list[tuple[float, Cast]] = [(0.0, ())]
        for role in roles:
            ranked = sorted(finals, key=lambda line: -self._gain(line, role, []))[:_SHORTLIST]
            longer = [
                (
                    worth + self._gain(line, role, list(zip(roles, cast, strict=False))),
                    (*cast, line),
                )
                for worth, cast in best
                for line in [None, *ranked]
            ]
            best = sorted(longer, key=lambda each: -each[0])[:_BEAM]
        chosen = list(zip(roles, best[0][1], strict=True))
        return {task: tuple(line for role, line in chosen if role.task is task) for task in tasks}

    def _finals(self, lines: Sequence[Line], roles: list[_Role]) -> list[Line]:
        """Without the lines that are only flags, or steps on the way to a score."""
        options = [chances for role in roles for chances in role.task.chances(role.player)]
        lines = [
            line
            for line in lines
            if self.backing(line) > _WELL_BACKED or self._tally(line).likeness(options) > _SCORELIKE
        ]
        backed = [line for line in lines if self.backing(line)]
        spoken_for = set().union(*(line.dice for line in backed))
        lines = [line for line in lines if line in backed or not line.dice <= spoken_for]
        return [line for line in lines if not any(self._replaces(by, line) for by in lines)]

    def _replaces(self, later: Line, line: Line) -> bool:
        """Whether a line is a piece or an idle copy of another, or a step on the way to it."""
        if line.cells < later.cells:
            return self.backing(later) > max(self.backing(line), _WELL_BACKED)
        if abs(len(later) - len(line)) > 2 or not line.cells.isdisjoint(later.cells):
            return False
        if later.summed and not line.summed and np.array_equal(line.scores, later.scores):
            return True
        if not line.feeds(later) or line.is_chained != later.is_chained:
            return False
        if self.backing(later) != self.backing(line):
            return self.backing(later) > self.backing(line)
        both = min(len(line), len(later))
        agreement = float(np.mean(line.scores[:both] == later.scores[:both]))
        # A copy with a total of its own may be another part on borrowed dice.
        is_copy = agreement == 1 and line.summed
        return agreement > _MOSTLY_SAME and later.varies and not is_copy

    def _gain(self, line: Line | None, role: _Role, cast: list[tuple[_Role, Line | None]]) -> float:
        if line is None:
            return 0.0
        taken = [(other_role, other) for other_role, other in cast if other]
        if any(not line.cells.isdisjoint(other.cells) for _, other in taken):
            return -np.inf
        gain = self._title(line, role)
        if any(
            each.task is role.task and self._are_opponents(other, line) for each, other in taken
        ):
            gain += _OPPONENT
        gain += _EARLIER / (1 + len(cast))
        if taken and _start(taken[-1][1]) < _start(line):
            gain += _IN_ORDER
        if any(self._shares_dice(line, other) for _, other in taken):
            return gain + _FIGURE * self.backing(line) * line.summed - _NEEDED_IF_BORROWED
        return gain + self._merit(line, role) - _NEEDED

    def _meet(self, first: Line, second: Line) -> bool:
        """Whether one line depends on the other, or some formula reads a turn of each."""
        if not self.backing(first) and not self.backing(second):
            return False
        readers = first.survey.readers
        compared = not set(readers[first.turns[1][0]]).isdisjoint(readers[second.turns[1][0]])
        return compared or first.feeds(second) or second.feeds(first)

    def _title(self, line: Line, role: _Role) -> float:
        named = self._part_at(line.places[0])
        return 0.0 if named is None else _TITLE if named == role.task.part.name else -_TITLE

    def _weigh(self, line: Line, role: _Role) -> float:
        """How well a line's own behaviour suits a role."""
        options = role.task.chances(role.player)
        merit = self._tally(line).likeness(options) + _FIGURE * self.backing(line)
        merit += _RIGHT_LENGTH * min(len(line), role.task.rounds) / max(len(line), role.task.rounds)
        merit -= _CONSTANT * (not line.varies)
        trust = 1 if self.backing(line) else 1 / 3
        if role.task.watches_totals(role.player):
            return merit + _WATCHES_TOTALS * line.is_chained * trust
        is_alike = len(line) > role.task.rounds / 2 and self._tally(line).distance(options) < 4.5
        return merit + _SAME_CHANCES * is_alike * trust - _WATCHES_TOTALS * line.is_chained


def _start(line: Line) -> tuple[int, int, int]:
    return line.survey.position(line.turns[0][0])
