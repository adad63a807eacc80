"""Whole turns on chosen dice, which between them meet every outcome of every roll."""

import math
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from dicebook.marking.draw_codes import Floats, Ints, random_codes
from dicebook.marking.infer.dice_inference import InferredRoll, InferredTurn, land
from dicebook.marking.throw_tables import ThrowTable

_FEWEST = 250  # scripts for a standing class; a short turn meets each outcome many times
_MOST = 4_000  # a turn with more outcomes than this is tested on a sample of them


class Ending(NamedTuple):
    """The last roll of a turn."""

    table: ThrowTable
    outcome: int
    rolls: int

    @property
    def score(self) -> float:
        score = self.table.scores[self.outcome]
        return float(self.table.stops[self.outcome] if math.isnan(score) else score)

    def names(self, stop_label: str) -> dict[str, Any]:
        """What a figure can see of it."""
        decision = self.table.decisions[self.outcome]
        label = stop_label if decision.throw else decision.label
        roll = self.table.rolls[self.outcome]
        scope = roll.scope if decision.throw else decision.final_scope(roll)
        return scope | {"outcome": label, "roll": self.rolls}


class ScriptedTurns:
    """A script is a column of codes. The last is for a standing class that has not been met."""

    def __init__(self, inferred: InferredTurn, rng: np.random.Generator) -> None:
        self.inferred, self._rng = inferred, rng
        starts = [each for step in inferred.levels[0] for each in self._starts(step.table)]
        self.codes = random_codes(rng, len(inferred.levels[0][0].used), len(starts) + 1)
        self.endings = self._play_on(starts)
        self.scores = np.array([each.score if each else math.nan for each in self.endings])
        self.points = np.nan_to_num(self.scores)
        classes = np.array([step.table.standing_class for step, _ in starts] + [-1])
        self._of_class = {
            int(standing_class): rng.permutation(
                np.flatnonzero((classes == standing_class) & ~np.isnan(self.scores))
            )
            for standing_class in np.unique(classes[:-1])
        }
        # The jitter spreads a choice by score over all the scripts with that score.
        self._keys = self.scores + rng.uniform(-0.49, 0.49, len(self.scores))
        self._by_score = {
            standing_class: scripts[np.argsort(self._keys[scripts])]
            for standing_class, scripts in self._of_class.items()
        }

    @property
    def size(self) -> int:
        """The most scripts that any one standing class has."""
        return max(map(len, self._of_class.values()))

    def in_turn(self, classes: Ints, dealt: dict[int, int]) -> Ints:
        """The next scripts for some games. `dealt` keeps the place reached in each class."""
        chosen = np.full(len(classes), len(self.scores) - 1)
        for standing_class, scripts in self._of_class.items():
            (games,) = (classes == standing_class).nonzero()
            first = dealt.setdefault(standing_class, int(self._rng.random() * len(scripts)))
            chosen[games] = scripts.take(np.arange(first, first + len(games)), mode="wrap")
            dealt[standing_class] = (first + len(games)) % len(scripts)
        return chosen

    def scoring(self, classes: Ints, wanted: Floats) -> Ints:
        """For some games, scripts that score as nearly as possible what is wanted."""
        chosen = np.full(len(classes), len(self.scores) - 1)
        wanted = wanted + self._rng.uniform(-0.45, 0.45, len(wanted))
        for standing_class, scripts in self._by_score.items():
            (games,) = (classes == standing_class).nonzero()
            places = self._keys[scripts].searchsorted(wanted[games])
            chosen[games] = scripts.take(places, mode="clip")
        return chosen

    def _starts(self, opening: ThrowTable) -> list[tuple[InferredRoll, int]]:
        """Each outcome of each roll, and a step by which to come to it."""
        alike: dict[Hashable, list[InferredRoll]] = {}
        for step in (step for level in self.inferred.levels for step in level):
            if step.fits and step.table.standing_class == opening.standing_class:
                alike.setdefault((step.depth, step.table, step.slots), []).append(step)
        outcomes = sum(len(steps[0].table.rolls) for steps in alike.values())
        starts = [
            (steps[place], outcome % len(steps[0].table.rolls))
            for steps in alike.values()
            for count in [len(steps[0].table.rolls) * math.ceil(_FEWEST / outcomes)]
            for outcome, place in enumerate(self._rng.integers(len(steps), size=count).tolist())
        ]
        return [starts[place] for place in self._rng.permutation(len(starts))[:_MOST]]

    def _play_on(self, starts: list[tuple[InferredRoll, int]]) -> list[Ending | None]:
        """Write each script's codes, from its start to the end of the turn."""
        starting: dict[InferredRoll, list[int]] = {}
        for script, (step, _) in enumerate(starts):
            starting.setdefault(step, []).append(script)
        passing: dict[InferredRoll, list[int]] = {}
        endings: list[Ending | None] = [None] * (len(starts) + 1)
        for step in (step for level in self.inferred.levels for step in level if step.fits):
            new, old = starting.get(step, []), passing.get(step, [])
            by_chance = self._rng.integers(len(step.table.rolls), size=len(old)).tolist()
            outcomes = [starts[script][1] for script in new] + by_chance
            codes = np.hstack([step.arrivals(len(new), self._rng), self.codes[:, old]])
            land(step, np.array(outcomes, np.intp), codes, self._rng)
            self.codes[:, new + old] = codes
            for script, outcome in zip(new + old, outcomes, strict=True):
                following = step.following.get(outcome)
                if following and following.fits:
                    passing.setdefault(following, []).append(script)
                elif following is None or following.stops:
                    endings[script] = Ending(step.table, outcome, step.depth + 1)
        return endings
