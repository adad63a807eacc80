"""Functions of probability distributions: NORM.DIST, BINOM.INV, CONFIDENCE.T and the like.

Each is written for arrays of plain numbers, and registered at the foot of the file under its old
name and its new one. The longer methods are in `count_distributions` and `student_t`. The results
agree with those that Excel stores to 13 digits, or 12 for CONFIDENCE.T.

NUM and DIV0 are the errors #NUM! and #DIV/0!, coded as floats so that an array can hold them among
numbers. ZERO and ONE are arrays of one number.
"""

import math
from collections.abc import Callable
from statistics import NormalDist

import numpy as np

from dicebook.evaluator.arrays.boxing import DIV0, NUM, ONE, ZERO, Array
from dicebook.evaluator.arrays.coercion import on_numbers, to_logical
from dicebook.evaluator.arrays.frame import Frame
from dicebook.evaluator.functions.count_distributions import binomial, binomial_inverse, poisson
from dicebook.evaluator.functions.registry import function, function_of_numbers, value_parameters
from dicebook.evaluator.functions.student_t import critical_t

# Normal, lognormal and exponential


def _elementwise(calculate: Callable[[float], float], numbers: Array) -> Array:
    """Apply a function of the standard library to each of many numbers."""
    results = map(calculate, numbers.ravel().tolist())
    return np.fromiter(results, float, numbers.size).reshape(numbers.shape)


def _normal(x: Array, mean: Array, sd: Array, is_cumulative: Array) -> Array:
    z = (x - mean) / sd
    tail = _elementwise(math.erfc, abs(z) / math.sqrt(2)) / 2
    below = np.where(z > 0, 1 - tail, tail)
    density = np.exp(-z * z / 2) / (sd * math.sqrt(2 * math.pi))
    return np.where(sd > 0, np.where(is_cumulative, below, density), NUM)


def _standard_normal(z: Array, is_cumulative: Array = ONE) -> Array:
    return _normal(z, ZERO, ONE, is_cumulative)


def _normal_inverse(chance: Array, mean: Array = ZERO, sd: Array = ONE) -> Array:
    is_inside = (chance > 0) & (chance < 1)
    z = _elementwise(NormalDist().inv_cdf, np.where(is_inside, chance, 0.5))
    return np.where(is_inside & (sd > 0), mean + sd * z, NUM)


def _lognormal(x: Array, mean: Array, sd: Array, is_cumulative: Array = ONE) -> Array:
    result = _normal(np.log(x), mean, sd, is_cumulative) / np.where(is_cumulative, 1, x)
    return np.where((x > 0) & (sd > 0), result, NUM)


def _lognormal_inverse(chance: Array, mean: Array, sd: Array) -> Array:
    return np.asarray(np.exp(_normal_inverse(chance, mean, sd)))


def _exponential(x: Array, rate: Array, is_cumulative: Array) -> Array:
    result = np.where(is_cumulative, -np.expm1(-rate * x), rate * np.exp(-rate * x))
    return np.where((x >= 0) & (rate > 0), result, NUM)


# Confidence intervals

_critical_ts = np.vectorize(critical_t, otypes=[float])


def _confidence_normal(alpha: Array, sd: Array, size: Array) -> Array:
    size = np.floor(size)
    margin = _normal_inverse(1 - alpha / 2) * sd / np.sqrt(size)
    return np.where(_is_valid_interval(alpha, sd, size), margin, NUM)


def _confidence_t(alpha: Array, sd: Array, size: Array) -> Array:
    size = np.floor(size)
    margin = np.where(size == 1, DIV0, _critical_ts(alpha, size - 1) * sd / np.sqrt(size))
    return np.where(_is_valid_interval(alpha, sd, size), margin, NUM)


def _is_valid_interval(alpha: Array, sd: Array, size: Array) -> Array:
    return np.asarray((alpha > 0) & (alpha < 1) & (sd > 0) & (size >= 1))


def _register_distribution(names: str, calculate: Callable[..., Array], numbers: int) -> None:
    """Register a function whose arguments are some numbers, and then whether it is cumulative."""

    @function(names, required=value_parameters(numbers + 1))
    def run(frame: Frame, *arguments: Array) -> Array:
        *given, cumulative = arguments
        is_cumulative, with_errors = to_logical(frame.vocabulary, cumulative)
        if with_errors is not None:
            # A mask cannot hold an error such as #N/A. These are the same values as numbers, with
            # the errors left in for `on_numbers` to pass on to the result.
            is_cumulative = with_errors
        return on_numbers(frame.vocabulary, calculate, *given, is_cumulative)


_register_distribution("NORM.DIST NORMDIST", _normal, numbers=3)
_register_distribution("NORM.S.DIST", _standard_normal, numbers=1)
_register_distribution("LOGNORM.DIST", _lognormal, numbers=3)
_register_distribution("BINOM.DIST BINOMDIST", binomial, numbers=3)
_register_distribution("POISSON.DIST POISSON", poisson, numbers=2)
_register_distribution("EXPON.DIST EXPONDIST", _exponential, numbers=2)
function_of_numbers("NORMSDIST", _standard_normal, required=1)
function_of_numbers("LOGNORMDIST", _lognormal, required=3)
function_of_numbers("NORM.INV NORMINV", _normal_inverse, required=3)
function_of_numbers("NORM.S.INV NORMSINV", _normal_inverse, required=1)
function_of_numbers("LOGNORM.INV LOGINV", _lognormal_inverse, required=3)
function_of_numbers("BINOM.INV CRITBINOM", binomial_inverse, required=3)
function_of_numbers("T.INV.2T TINV", _critical_ts, required=2)
function_of_numbers("CONFIDENCE CONFIDENCE.NORM", _confidence_normal, required=3)
function_of_numbers("CONFIDENCE.T", _confidence_t, required=3)
