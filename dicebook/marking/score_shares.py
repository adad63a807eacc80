"""Compare the scores that a sheet gives with the chances that the rules give."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from dicebook.marking.draw_codes import Floats
from dicebook.results.answers import Chances

SAME_NUMBER = 1e-9  # numbers this close differ only by binary rounding
BEYOND_CHANCE = 7.0
"""Standard errors. A right sheet strays this far about once in 10**10 comparisons."""


class ScoreShares:
    """How often each score came up."""

    def __init__(self, scores: Floats) -> None:
        values, counts = np.unique(np.round(scores, 9), return_counts=True)
        self.size = scores.size
        self.shares = dict(zip(values.tolist(), (counts / self.size).tolist(), strict=True))

    def likeness(self, options: Sequence[Chances]) -> float:
        """From 0 to 1, how much the scores overlap with the nearest of some distributions."""
        return max((sum(map(min, self._beside(each))) for each in options), default=0)

    def distance(self, options: Sequence[Chances]) -> float:
        """In standard errors, how far the worst score strays from the nearest distribution."""
        return min(map(self._distance, options), default=np.inf)

    def _distance(self, chances: Chances) -> float:
        # This is worth three sightings, so a few of a rare score count for little.
        least = 9 / self.size**2
        return max(
            abs(seen - expected) / math.sqrt(expected * (1 - expected) / self.size + least)
            for seen, expected in self._beside(chances)
        )

    def _beside(self, chances: Chances) -> list[tuple[float, float]]:
        """Each score's share, and its chance."""
        rounded = dict(zip(_rounded(tuple(chances)), chances.values(), strict=True))
        return [(self.shares.get(s, 0.0), rounded.get(s, 0.0)) for s in rounded | self.shares]


@lru_cache
def _rounded(scores: tuple[float, ...]) -> list[float]:
    return [round(score, 9) for score in scores]
