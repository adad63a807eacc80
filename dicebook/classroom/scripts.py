"""Whole turns on chosen dice, which between them meet every outcome of every roll."""

import math
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from dicebook.classroom.draws import Floats, Ints, random_codes
from dicebook.classroom.rulebook import Table
from dicebook.classroom.wiring import Step, Wiring, land

_FEWEST = 250  # scripts for a stance; a short turn meets each outcome many times
_MOST = 4_000


class Ending(NamedTuple):
    """The last roll of a turn."""

    table: Table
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
        return self.table.rolls[self.outcome].scope | {"outcome": label, "roll": self.rolls}


class Scripts:
    """A script is a column of codes. The last is for a stance that the wiring has not met."""

    def __init__(self, wiring: Wiring, rng: np.random.Generator) -> None:
        self.wiring, self._rng = wiring, rng
        starts = [start for first in wiring.levels[0] for start in self._starts(first.table.stance)]
        self.codes = random_codes(rng, len(wiring.levels[0][0].used), len(starts) + 1)
        self.endings = self._play_on(starts)
        self.scores = np.array([each.score if each else math.nan for each in self.endings])
        stances = np.array([step.table.stance for step, _ in starts] + [-1])
        self._of_stance = {
            int(stance): rng.permutation(
                np.flatnonzero((stances == stance) & ~np.isnan(self.scores))
            )
            for stance in np.unique(stances[:-1])
        }
        # The jitter spreads a choice by score over all the scripts with that score.
        self._keys = self.scores + rng.uniform(-0.49, 0.49, len(self.scores))
        self._by_score = {
            stance: scripts[np.argsort(self._keys[scripts])]
            for stance, scripts in self._of_stance.items()
        }

    @property
    def size(self) -> int:
        """The most scripts that any one stance has."""
        return max(map(len, self._of_stance.values()))

    def in_turn(self, stances: Ints, dealt: dict[int, int]) -> Ints:
        """The next scripts for some games. `dealt` keeps the place reached in each stance."""
        chosen = np.full(len(stances), len(self.scores) - 1)
        for stance, scripts in self._of_stance.items():
            games = np.flatnonzero(stances == stance)
            first = dealt.setdefault(stance, int(self._rng.integers(len(scripts))))
            chosen[games] = scripts[(first + np.arange(len(games))) % len(scripts)]
            dealt[stance] += len(games)
        return chosen

    def scoring(self, stances: Ints, wanted: Floats) -> Ints:
        """For some games, scripts that score as nearly as possible what is wanted."""
        chosen = np.full(len(stances), len(self.scores) - 1)
        wanted = wanted + self._rng.uniform(-0.45, 0.45, len(wanted))
        for stance, scripts in self._by_score.items():
            games = np.flatnonzero(stances == stance)
            places = np.searchsorted(self._keys[scripts], wanted[games])
            chosen[games] = scripts[np.minimum(places, len(scripts) - 1)]
        return chosen

    def _starts(self, stance: int) -> list[tuple[Step, int]]:
        """Each outcome of each roll, and a step by which to come to it."""
        alike: dict[Hashable, list[Step]] = {}
        for step in (step for level in self.wiring.levels for step in level):
            if step.fits and step.table.stance == stance:
                alike.setdefault((step.depth, step.table, step.slots), []).append(step)
        outcomes = sum(len(steps[0].table.rolls) for steps in alike.values())
        starts = [
            (steps[place], outcome % len(steps[0].table.rolls))
            for steps in alike.values()
            for count in [len(steps[0].table.rolls) * math.ceil(_FEWEST / outcomes)]
            for outcome, place in enumerate(self._rng.integers(len(steps), size=count).tolist())
        ]
        return [starts[place] for place in self._rng.permutation(len(starts))[:_MOST]]

    def _play_on(self, starts: list[tuple[Step, int]]) -> list[Ending | None]:
        """Write each script's codes, from its start to the end of the turn."""
        starting: dict[Step, list[int]] = {}
        for script, (step, _) in enumerate(starts):
            starting.setdefault(step, []).append(script)
        passing: dict[Step, list[int]] = {}
        endings: list[Ending | None] = [None] * (len(starts) + 1)
        for step in (step for level in self.wiring.levels for step in level if step.fits):
            new, old = starting.get(step, []), passing.get(step, [])
            by_chance = self._rng.integers(len(step.table.rolls), size=len(old)).tolist()
            outcomes = [starts[script][1] for script in new] + by_chance
            codes = np.hstack([step.arrivals(len(new), self._rng), self.codes[:, old]])
            land(step, np.array(outcomes, np.int64), codes, self._rng)
            self.codes[:, new + old] = codes
            for script, outcome in zip(new + old, outcomes, strict=True):
                following = step.following.get(outcome)
                if following and following.fits:
                    passing.setdefault(following, []).append(script)
                elif following is None or following.stops:
                    endings[script] = Ending(step.table, outcome, step.depth + 1)
        return endings
