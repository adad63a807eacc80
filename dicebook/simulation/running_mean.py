"""Keep the mean of a stream of simulated values, and give its 95% confidence interval.

The interval is the normal one, or Wilson's for a share of games. Its width is never 0, even if
every game gave the same result. No interval covers a large result that is too rare to have come up.
"""

from math import sqrt

import numpy as np

from dicebook.game.model import Figure, Part
from dicebook.results.answers import Mean
from dicebook.simulation.encoding import Column

_Z = 1.959964  # standard errors on each side of a 95% interval


class RunningMean:
    """The mean and variance of each of some groups, by Welford's method, an array at a time."""

    def __init__(self, groups: int = 1) -> None:
        self._counts = np.zeros(groups)
        self._means = np.zeros(groups)
        self._squared_deviations = np.zeros(groups)
        self._only_zeros_and_ones = True

    def add(self, values: Column, groups: Column | None = None) -> "RunningMean":
        """Take in some values, each in its group, or all in the first."""
        if groups is None:
            groups = np.zeros(len(values), dtype=np.intp)
        size = len(self._counts)
        self._counts += np.bincount(groups, minlength=size)
        from_old_mean = values - self._means[groups]
        self._means += np.bincount(groups, from_old_mean, size) / np.maximum(self._counts, 1)
        from_new_mean = values - self._means[groups]
        self._squared_deviations += np.bincount(groups, from_old_mean * from_new_mean, size)
        self._only_zeros_and_ones &= bool(((values == 0) | (values == 1)).all())
        return self

    def estimate(self, group: int = 0, times: int = 1, *, share: bool = False) -> Mean:
        """A group's mean and 95% interval, all multiplied by `times`.

        A `share` gets Wilson's interval, provided that every value was 0 or 1.
        """
        count = float(self._counts[group])
        mean = float(self._means[group])
        if share and self._only_zeros_and_ones:
            centre, margin = _wilson_interval(mean, count)
        else:
            variance = max(self._squared_deviations[group], 0) / max(count - 1, 1)
            centre, margin = mean, _Z * sqrt(variance / count)
            if not margin:
                margin = rule_of_three(mean, count)
        low, high = min(centre - margin, mean), max(centre + margin, mean)
        return Mean(times * mean, times * low, times * high)

    def of_figure(self, part: Part, figure: Figure, group: int = 0) -> Mean:
        """A figure's estimate, from its values in single games.

        A figure that is a total is multiplied by the number of games that the part plays.
        """
        times = part.games if figure.is_sum else 1
        return self.estimate(group, times, share=figure.gather in ("count", "share"))


def _wilson_interval(share: float, count: float) -> tuple[float, float]:
    """The centre and margin of Wilson's score interval, which holds for a rare event too."""
    extra = _Z**2 / count
    centre = (share + extra / 2) / (1 + extra)
    margin = sqrt(extra * max(share * (1 - share), 0) + extra**2 / 4) / (1 + extra)
    return centre, margin


def rule_of_three(value: float, count: float) -> float:
    """The margin when all of `count` results were `value`.

    What was never seen may still happen 3 times in `count`, with 95% confidence. Such a result is
    taken to differ by the size of the value, or by 1 if that is more.
    """
    return 3 * max(abs(value), 1) / count
