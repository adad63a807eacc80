"""Find the critical value of Student's t distribution, for T.INV.2T and CONFIDENCE.T.

It is the t beyond which the two tails together have the chance alpha. For an alpha of 0.05 and 10
degrees of freedom ("freedom" for short), it is 2.228.

It is found by bisection on the angle θ = atan(t / √freedom). The chance within ±t is the first
`freedom // 2` terms of a series in cos²θ, with 2θ/π added if the freedom is odd:

    even:  sin θ · (1 + 1/2 cos²θ + 1·3/(2·4) cos⁴θ + ...)
    odd:   sin 2θ / π · (1 + 2/3 cos²θ + 2·4/(3·5) cos⁴θ + ...)

The later terms add up to the chance in the tails. A small alpha is compared with those, since
subtracting from 1 would lose its digits.
"""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from dicebook.evaluator.problems import FormulaError

_MOST_FREEDOM = 250_000
_SMALL_TAIL = 0.05
_LEAST_T_FOR_SMALL_TAIL = 1.9  # it has more than _SMALL_TAIL beyond it, for any freedom
_HALVINGS = 80  # more than a float has bits


@lru_cache(maxsize=256)
def critical_t(alpha: float, freedom: float) -> float:
    """The t that has the chance alpha in its two tails, or NaN if an argument is out of range."""
    if not 0 < alpha <= 1 or freedom < 1:
        return math.nan
    if freedom > _MOST_FREEDOM:
        raise FormulaError("unsupported", "a t distribution has too many degrees of freedom")
    uses_tail = alpha < _SMALL_TAIL
    is_too_small = _test_of_angle(alpha, int(freedom), uses_tail)
    low = math.atan(_LEAST_T_FOR_SMALL_TAIL / math.sqrt(freedom)) if uses_tail else 0.0
    high = math.pi / 2
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        if is_too_small(middle):
            low = middle
        else:
            high = middle
    return math.sqrt(int(freedom)) * math.tan(low)


def _test_of_angle(alpha: float, freedom: int, uses_tail: bool) -> Callable[[float], bool]:
    """Make a function that says whether an angle leaves more than alpha in the tails."""
    terms_within, parity = divmod(freedom, 2)
    is_odd = parity == 1
    # Beyond t = 1.9, the series has converged to a float's precision by this many terms.
    terms_in_all = 24 * terms_within + 60
    powers = np.arange(terms_in_all if uses_tail else terms_within)
    denominators = 2 * powers[1:] + parity
    coefficients = np.append(1, ((denominators - 1) / denominators).cumprod())[: len(powers)]

    def is_too_small(angle: float) -> bool:
        # The powers of cos²θ come from 1 / (1 + tan²θ), which keeps more digits at a small angle.
        scale = math.sin(2 * angle) / math.pi if is_odd else math.sin(angle)
        terms = scale * coefficients * np.exp(-powers * math.log1p(math.tan(angle) ** 2))
        if uses_tail:
            return bool(terms[terms_within:].sum() > alpha)
        within = terms.sum()
        if is_odd:
            within += 2 * angle / math.pi
        return bool(within < 1 - alpha)

    return is_too_small
