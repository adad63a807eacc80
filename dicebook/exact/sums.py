"""Find the distribution of a sum of many independent draws, such as the total of 100 turns.

A distribution is a dict of each value and its chance, and that of a sum is a convolution. It is
done pair by pair in Fractions if that is quick, and otherwise by the fast Fourier transform.
"""

from fractions import Fraction
from math import ceil, sqrt

import numpy as np

from dicebook.exact.distribution import (
    NOISE,
    Distribution,
    common_step,
    convolve,
    in_floats,
    is_exact,
)
from dicebook.simulation.encoding import Column
from dicebook.simulation.limits import GAME, TooLarge

_MOST_TOTALS = 1 << 21  # the length of a Fourier transform
# The multiplications that a convolution pair by pair may take.
_MOST_FRACTION_PAIRS = 10_000
_MOST_FLOAT_PAIRS = 500_000
# By Hoeffding's inequality, a sum of n draws lies more than sqrt(20 n) times their range from its
# mean with a chance below 1e-17.
_HOEFFDING = 20
_GRID_STEPS = 2_000  # for values that must be rounded to an evenly spaced grid
_MIDDLE_95 = (0.025 + 1e-12, 0.975 - 1e-12)  # quantiles, moved in so that rounding cannot tip them
_RARE_ALONE = 1e-4
"""A value is rare if it comes up in a smaller share of sums than this."""
_RARE_TOGETHER = 1e-3
"""Rare values are dropped only if, all together, they come up in a smaller share than this."""


def sum_of(distribution: Distribution, count: int) -> Distribution:
    """The distribution of the sum of `count` independent draws, by the first method that fits."""
    total = None
    if is_exact(distribution):
        total = _sum_by_pairs(distribution, count, _MOST_FRACTION_PAIRS)
    if not total:
        total = _sum_by_fourier(in_floats(distribution), count)
    if not total:
        total = _sum_by_pairs(in_floats(distribution), count, _MOST_FLOAT_PAIRS)
    if not total:
        raise TooLarge(GAME, f"can end with more than {_MOST_TOTALS:,} different totals")
    return total


def _sum_by_pairs(distribution: Distribution, count: int, most_pairs: int) -> Distribution | None:
    """Convolve one draw at a time; None if that takes too many multiplications."""
    # Each draw adds at least len - 1 totals, so some sums are known to be too long at the outset.
    fewest_pairs = (count * (len(distribution) - 1)) ** 2 / 2
    if count > 1 and fewest_pairs > most_pairs:
        return None
    total = distribution
    pairs = 0
    for _ in range(count - 1):
        pairs += len(total) * len(distribution)
        if pairs > most_pairs:
            return None
        total = convolve(total, distribution)
    return total


def _sum_by_fourier(distribution: Distribution, count: int) -> Distribution | None:
    """Convolve on the evenly spaced lattice that holds the values; None if that is too fine.

    The values 10, 15 and 25 lie on a lattice with a step of 5, at the places 0, 1 and 3.

    The transform is circular: it gives each sum's place modulo its length. So it need only be as
    long as the window of sums that have any real chance, which lies round the mean. The result is
    then rotated so that it begins where that window does.
    """
    lowest = min(distribution)
    step = common_step([value - lowest for value in distribution])
    places = [(value - lowest) // step for value in distribution]
    # From here on, a value or a sum is its place on the lattice.
    highest_sum = count * places[-1]
    half_window = places[-1] * ceil(sqrt(_HOEFFDING * count))
    size = 1 << min(highest_sum, 2 * half_window).bit_length()  # the next power of 2
    if size > _MOST_TOTALS:
        return None
    chances: Column = np.bincount(places, list(distribution.values()), size)
    chances /= chances.sum()
    mean_sum = round(count * float(chances @ np.arange(size)))
    window_start = max(0, min(mean_sum - half_window, highest_sum - size + 1))
    sums = chances
    if size > 1:
        sums = np.roll(np.fft.irfft(np.fft.rfft(chances) ** count, size), -window_start)
    noise = max(NOISE, -2 * sums.min())  # a negative chance shows how large the rounding is
    kept = np.flatnonzero(sums > noise)
    pairs = zip((window_start + kept).tolist(), sums[kept].tolist(), strict=True)
    return {count * lowest + place * step: chance for place, chance in pairs}


def usual_sum(distribution: Distribution, count: int) -> tuple[float, float]:
    """The range that holds the middle 95% of sums of `count` independent draws."""
    distribution = in_floats(distribution)
    total = distribution if count == 1 else _sum_by_fourier(distribution, count)
    if total is None:  # the lattice is too fine, so approximate: by dropping, or else by rounding
        likely = _without_rare_values(distribution, count)
        total = _sum_by_fourier(likely, count) or sum_of(_on_grid(likely), count)
    values = list(total)
    low, high = np.cumsum(list(total.values())).searchsorted(_MIDDLE_95)
    return float(values[low]), float(values[high])


def _without_rare_values(distribution: Distribution, count: int) -> Distribution:
    """Drop values that are too rare to move the range of a sum, but would stretch its lattice."""
    likely = {
        value: chance for value, chance in distribution.items() if chance * count > _RARE_ALONE
    }
    return likely if sum(likely.values()) > 1 - _RARE_TOGETHER / count else distribution


def _on_grid(distribution: Distribution) -> Distribution:
    """Share each value between the two nearest of some evenly spaced ones, keeping the mean."""
    lowest = min(distribution)
    step = Fraction(max(distribution) - lowest, _GRID_STEPS)
    chances = np.zeros(_GRID_STEPS + 2)
    for value, chance in distribution.items():
        below, share = divmod(float((value - lowest) / step), 1)
        chances[int(below)] += chance * (1 - share)
        chances[int(below) + 1] += chance * share
    return {
        lowest + place * step: chance for place, chance in enumerate(chances.tolist()) if chance
    }
