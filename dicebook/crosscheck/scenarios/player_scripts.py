"""Choose dice for one player's turns, so that a few turns test every branch of the formulas.

For Pig with "hold at 20", that means a long turn, a turn that rolls a 1, and turns that reach
totals on, next to and well away from 20. It is done in three stages:

1. A `TurnSampler` *explores* the turn. It lists *steps*: ways for one roll to land, each with the
   decision that follows.
2. The steps that test something new are picked out: a rule, or a *side* of a threshold. For
   `total < 20` the sides are well below, just below, on, just above and well above 20.
3. Each is extended into a *script*: a whole turn on chosen dice.

A strategy may depend on the standing, so this is done for each *standing class*: standings from
which the turn plays alike, such as "well behind". A class is explored when play first comes to it,
for as long as the budget of steps and of turns lasts.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from dicebook.crosscheck.expected.rolls import PlayerColumns
from dicebook.crosscheck.scenarios.thresholds import Sides, Thresholds
from dicebook.crosscheck.scenarios.turn_sampler import Script, TurnSampler
from dicebook.errors import InputError
from dicebook.game.expression import Number, Scope
from dicebook.rules.explorer import Step
from dicebook.rules.turn import Standing

LONGEST = "longest"
"""The key of the longest turn, among `ClassScripts.endings`."""
_FEWEST_STEPS = 100  # a class is not explored if its budget is smaller
_BUDGET_DIVISOR = 3  # where there are several classes, a new one gets a third of what is left


class Effort(NamedTuple):
    """How hard to try, for one part with one set of inputs."""

    steps: int
    """How many steps to explore, for each player."""
    cells: int
    """About how many cells may be filled by the turns that try the steps."""
    every_step: bool
    """Whether to try every step, or only those with a new rule or side of a threshold."""
    patterns: int
    """The most games to play by a pattern, such as with the same ending in every round."""


@dataclass
class ClassScripts:
    """The scripts for one standing class. They are empty if it was not explored."""

    sampler: TurnSampler
    waiting: list[Script] = field(default_factory=list)
    """Turns yet to be taken; the last is the most wanted."""
    by_score: dict[Number, Script] = field(default_factory=dict)
    """A turn for each score that was found."""
    endings: dict[Hashable, Script] = field(default_factory=dict)
    """A turn for each way of ending that a figure or a check could tell from the rest.

    The keys are LONGEST and pairs: ("outcome", "pig out"), ("score", 20), ("figure", "Busts").
    """

    def lowest(self) -> Script:
        return self.by_score[min(self.by_score)]

    def highest(self) -> Script:
        return self.by_score[max(self.by_score)]

    def nearest(self, score: Number) -> Script:
        """Give the turn whose score is nearest to this one."""
        if score in self.by_score:
            return self.by_score[score]
        return self.by_score[min(self.by_score, key=lambda other: abs(float(other - score)))]


class PlayerScripts:
    """One player's scripts, for every standing class that has been met."""

    def __init__(
        self, columns: PlayerColumns, effort: Effort, most_turns: int, rng: Random
    ) -> None:
        self.columns, self._effort, self._rng = columns, effort, rng
        self._thresholds = Thresholds(columns.turn)
        self._steps_left, self._turns_left = effort.steps, most_turns
        self._by_class: dict[Hashable, ClassScripts] = {}
        self.explored: list[ClassScripts] = []
        """The classes that have scripts, in the order in which they were met."""

    def for_standing(self, standing: Standing, scope: Scope) -> ClassScripts:
        """Give the scripts for a standing, whose names are in `scope`. Explore it if it is new."""
        key = self._thresholds.class_of_standing(scope)
        if key not in self._by_class:
            self._by_class[key] = ClassScripts(TurnSampler(self.columns, standing, self._rng))
            self._explore(self._by_class[key])
        return self._by_class[key]

    def is_exhausted_by(self, tried: set[Step]) -> bool:
        """Whether some steps include every way for the dice to land, in every class met.

        A sampler's `every_way` is empty if the turn was too large to list them.
        """
        samplers = (scripts.sampler for scripts in self._by_class.values())
        return all(
            sampler.every_way and tried.issuperset(sampler.every_way) for sampler in samplers
        )

    def _explore(self, scripts: ClassScripts) -> None:
        """Fill in a new class's scripts, if enough of the budget is left."""
        divisor = _BUDGET_DIVISOR if self._thresholds.standing_matters else 1
        most_steps = self._steps_left // divisor
        most_turns = max(1, self._turns_left // divisor)
        if most_steps < _FEWEST_STEPS:
            return
        scripts.sampler.explore(most_steps)
        wanted = self._wanted_turns(scripts.sampler)[:most_turns]
        scripts.waiting = wanted[::-1]
        self._steps_left -= len(scripts.sampler.explored)
        self._turns_left -= len(wanted)
        if wanted:
            scripts.endings[LONGEST] = wanted[0]
            self._note_endings(scripts)
            self.explored.append(scripts)

    def _wanted_turns(self, sampler: TurnSampler) -> list[Script]:
        """List the longest turn, then those that show something new, then any others."""
        novel = self._novel_turns(sampler)
        others = self._remaining_turns(sampler, novel) if self._effort.every_step else []
        longest, shorter = novel[:1], novel[1:]  # the first goes through the latest roll
        return [*longest, *self._shuffled(shorter), *self._shuffled(others)]

    def _shuffled(self, scripts: list[Script]) -> list[Script]:
        return self._rng.sample(scripts, len(scripts))

    def _novel_turns(self, sampler: TurnSampler) -> list[Script]:
        """Choose turns that between them test all that the explored steps test."""
        # The latest rolls come first, since a long turn tries many earlier steps on its way.
        steps = sampler.explored[::-1]
        known_sides: dict[Hashable, Sides] = {}  # a cache, which `sides_of_roll` fills
        tested_by = {step: self._what_it_tests(step, known_sides) for step in steps}
        tested: set[Hashable] = set()
        turns = []
        for step in steps:
            if tested.issuperset(tested_by[step]):
                continue
            if script := _turn_through(sampler, step):
                turns.append(script)
                for taken in script:
                    tested.update(tested_by.get(taken, ()))
        return turns

    def _what_it_tests(self, step: Step, known_sides: dict[Hashable, Sides]) -> list[Hashable]:
        """List what makes a step worth trying: its rule, and its side of each threshold.

        Each is paired with the decision and the roll's number, since the sheet has other formulas
        for another roll. A log that does not count the rolls tells only the first from the rest.
        """
        earlier_rolls = step.roll.throw.rolls
        nth_roll = earlier_rolls if self.columns.counts_rolls else min(earlier_rolls, 1)
        label = step.decision.label  # as the sheet shows it, such as "pig out"
        rule = (nth_roll, label, id(step.decision.rule))
        sides = self._thresholds.sides_of_roll(step.roll, known_sides)
        return [rule, *((nth_roll, label, threshold, side) for threshold, side in enumerate(sides))]

    def _remaining_turns(self, sampler: TurnSampler, chosen: list[Script]) -> list[Script]:
        """Choose turns that take every step which the chosen ones do not."""
        tried = {step for script in chosen for step in script}
        turns = []
        for step in reversed(sampler.every_way or sampler.explored):
            if step in tried:
                continue
            if script := _turn_through(sampler, step):
                turns.append(script)
                tried.update(script)
        return turns

    def _note_endings(self, scripts: ClassScripts) -> None:
        """Keep a turn for each outcome, each score, and each figure that a turn can add to."""
        for step in scripts.sampler.explored:
            score = step.decision.score
            if score is None:  # the turn goes on
                continue
            endings = [("outcome", step.decision.label), ("score", score)]
            endings += [("figure", name) for name in self._figures_added_to(step)]
            if new_endings := [ending for ending in endings if ending not in scripts.endings]:
                script = scripts.sampler.turn_through(step)
                scripts.endings.update(dict.fromkeys(new_endings, script))
                scripts.by_score.setdefault(score, script)

    def _figures_added_to(self, last_step: Step) -> Iterator[str]:
        """Name the player's figures that are not 0 for a turn which ends with this step.

        A figure may read `other`, the best opponent's score. That is unknown here, so 0 is put in.
        """
        part, decision = self.columns.part, last_step.decision
        if part.is_series:  # its figures are of whole games
            return
        scope = decision.final_scope(last_step.roll) | {"score": decision.score or 0, "other": 0}
        for figure in part.figures:
            try:
                if figure.player == self.columns.player and figure.expression(scope):
                    yield figure.name
            except InputError:  # such as a division by the 0 put in for `other`
                continue


def _turn_through(sampler: TurnSampler, step: Step) -> Script | None:
    """Make a turn that takes a step, or give None if a rule then fails, as by dividing by 0."""
    try:
        return sampler.turn_through(step)
    except InputError:
        return None
