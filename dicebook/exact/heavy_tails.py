"""Judge how much the values that were cut off a distribution could add to its mean.

Play with no limit, such as a race to a goal, is followed only until it is very unlikely to go on.
The chance left out is `lost`. How large its values are is judged from the trend of those kept.

If the chance of reaching x falls as x to the power -a, then a is the "tail power". At 1 or less
there is no finite mean, as in the St Petersburg game, and at 2 or less no finite standard
deviation. Only the trend is judged, so a cap on the prize beyond the cut is not seen.
"""

from collections.abc import Mapping
from math import inf
from typing import Any

import numpy as np

from dicebook.exact.distribution import Chance, Distribution, largest

POWER_FOR_A_MEAN = 1.001
"""Below this tail power the mean is infinite. It is 1, and a little for rounding."""
POWER_FOR_A_VARIANCE = 2 * POWER_FOR_A_MEAN
_NEAR_THE_CUT = 1_000
"""If the largest value is over this many times as likely as all that was cut off, it is a true
limit on the values, and not just where the cut fell."""
_TAIL_POINTS = np.array([0.75, 0.5, 0.25])
"""Where a tail's slope is measured. If it ends at a chance of 1e-12: at 1e-9, 1e-6 and 1e-3."""


def is_a_true_limit(chance: Chance, lost: float) -> bool:
    """Whether the last value kept is too likely to be just where the cut fell."""
    return bool(chance > _NEAR_THE_CUT * lost)


def tail_power(distribution: Mapping[Any, Chance], lost: float) -> float:
    """The a for which the chance of reaching a size of x falls as x to the power -a.

    It is for a distribution that was cut off with a chance `lost` left out. At 1 or less there is
    no finite mean: a prize that doubles as its chance halves has a power of 1. It is infinite if
    the values have a limit of their own.
    """
    sizes = np.abs(np.array(list(distribution), float))
    largest_first = np.argsort(-sizes)
    sizes = sizes[largest_first]
    # For each size, the chance of that size or more. What was cut off counts as larger than all.
    at_least = lost + np.array(list(distribution.values()), float)[largest_first].cumsum()
    if is_a_true_limit(at_least[0], lost):
        return inf
    # The rarest values have lost some of their chance, so the log-log slope is taken further in.
    points = np.searchsorted(at_least, at_least[0] ** _TAIL_POINTS).clip(max=len(sizes) - 1)
    with np.errstate(all="ignore"):
        powers = -np.diff(np.log(at_least[points])) / np.diff(np.log(sizes[points]))
    return float(powers.max()) if (powers > 0).all() else inf


def size_left_out(distribution: Distribution, power: float) -> float:
    """Estimate the mean size of the values cut off: twice the largest kept, or more if heavy.

    With a tail power of a, the values beyond x have a mean of x times a / (a - 1).
    """
    for_heavy_tail = 1 / (1 - 1 / power)  # written so that an infinite power gives 1
    return 2 * for_heavy_tail * max(1, largest(distribution))
