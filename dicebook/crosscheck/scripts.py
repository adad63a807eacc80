"""The turns that one player should take, so that between them they try what was explored."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from dicebook.crosscheck.course import Course, Script
from dicebook.crosscheck.shown import Seat, Step
from dicebook.crosscheck.thresholds import Sides, Thresholds
from dicebook.errors import InputError
from dicebook.game.expression import Number, Scope
from dicebook.play.turn import Standing

DEEPEST = "deepest"
_FEWEST_STEPS = 100


class Effort(NamedTuple):
    """How hard to try, for one part with one set of inputs."""

    steps: int
    """The dice results to explore for each player."""
    cells: int
    """About how many cells the turns that try those may fill."""
    every_state: bool
    """Whether to try each of them, or only those on a new side of a threshold or a rule."""
    patterns: int
    """The most games to play by a pattern, such as with the same ending in every round."""


@dataclass
class Situation:
    course: Course
    waiting: list[Script] = field(default_factory=list)
    """Turns yet to be taken; the last is the most wanted."""
    by_score: dict[Number, Script] = field(default_factory=dict)
    endings: dict[Hashable, Script] = field(default_factory=dict)
    """A turn for each way of ending that a figure or a check could tell from the rest."""


class Scripts:
    def __init__(self, seat: Seat, effort: Effort, most_turns: int, rng: Random) -> None:
        self.seat, self._effort, self._rng = seat, effort, rng
        self._thresholds = Thresholds(seat.turn)
        self._steps, self._turns = effort.steps, most_turns
        self.situations: dict[Hashable, Situation] = {}
        self.explored: list[Situation] = []

    def situation(self, standing: Standing, steady: Scope) -> Situation:
        key = self._thresholds.situation(steady)
        if (found := self.situations.get(key)) is None:
            found = self.situations[key] = Situation(Course(self.seat, standing, self._rng))
            self._explore(found)
        return found

    def _explore(self, situation: Situation) -> None:
        # Leave enough for the situations still to come.
        shares = 3 if self._thresholds.standing_matters else 1
        if self._steps < _FEWEST_STEPS * shares:
            return
        situation.course.explore(self._steps // shares)
        wanted = list(self._wanted(situation.course))[: max(1, self._turns // shares)]
        situation.waiting = wanted[::-1]
        self._steps -= len(situation.course.explored)
        self._turns -= len(wanted)
        if wanted:
            self._note_endings(situation, wanted[0])
            self.explored.append(situation)

    def _wanted(self, course: Course) -> Iterator[Script]:
        """The longest turn, then those that show something new, then the rest."""
        # Long turns come first, since each tries many earlier steps on its way.
        steps, tried = course.explored[::-1], set[Step]()
        known: Sides = {}
        marks, seen = {step: self._marks(step, known) for step in steps}, set[Hashable]()
        novel: list[Script] = []
        for step in steps:
            if not seen.issuperset(marks[step]) and (script := self._through(course, step)):
                novel.append(script)
                seen.update(*[marks.get(each, ()) for each in set(script) - tried])
                tried.update(script)
        rest: list[Script] = []
        for step in steps if self._effort.every_state else ():
            if step not in tried and (script := self._through(course, step)):
                rest.append(script)
                tried.update(script)
        yield from novel[:1]
        for scripts in (novel[1:], rest):
            yield from self._rng.sample(scripts, len(scripts))

    def _through(self, course: Course, step: Step) -> Script | None:
        with suppress(InputError):
            return course.through(step)
        return None

    def _marks(self, step: Step, known: Sides) -> list[Hashable]:
        roll, decision = step.roll.throw.rolls, step.decision
        sides = enumerate(self._thresholds.sides(step.roll, known))
        marks: list[Hashable] = [(roll, at, side, decision.label) for at, side in sides]
        return [(roll, decision.label, id(decision.rule)), *marks]

    def _note_endings(self, situation: Situation, deepest: Script) -> None:
        situation.endings[DEEPEST] = deepest
        for step in situation.course.explored:
            if (score := step.decision.score) is None:
                continue
            kinds = [("outcome", step.decision.label), ("score", score), *self._figures(step)]
            if new := [kind for kind in kinds if kind not in situation.endings]:
                script = situation.course.through(step)
                situation.endings.update(dict.fromkeys(new, script))
                situation.by_score.setdefault(score, script)

    def _figures(self, step: Step) -> Iterator[tuple[str, str]]:
        part, decision = self.seat.part, step.decision
        scope = dict(step.roll.scope)
        scope.update(score=decision.score, outcome=decision.label, other=0)
        for figure in () if part.is_series else part.figures:
            with suppress(InputError):
                if figure.player == self.seat.player and figure.expression(scope):
                    yield "figure", figure.name
