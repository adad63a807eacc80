"""Work out a figure, such as an average or a median score, from its values in single turns.

The value in one turn or game is a "term". A figure with a `given` has no term where that condition
fails, and an array of floats holds NaN there.

`in_each_run` gives what a sheet would show in each of many recalculations, from the terms in each.
`in_the_long_run` gives what the figure tends to, from the chance of each term.
"""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate
from math import nan, sqrt
from typing import Any

import numpy as np

from dicebook.game.model import LEFT_OUT, Figure, Gather
from dicebook.simulation.encoding import Column, Matrix, as_floats, encode

LEFT_OUT_CODE = np.int64(encode(LEFT_OUT))  # in a browser, a plain int may be taken for 32 bits
_ROUNDING = 1e-12  # relative, in a sum of chances


def as_terms(codes: Column) -> Column:
    """Decode a figure's terms into floats, from the integer codes that keep values exact.

    Where its `given` fails, a figure's expression gives LEFT_OUT, which becomes NaN.
    """
    is_left_out = codes == LEFT_OUT_CODE
    if not is_left_out.any():
        return as_floats(codes)
    return np.where(is_left_out, np.nan, as_floats(np.where(is_left_out, 0, codes)))


def counted(terms: Column | Matrix) -> Counter[float]:
    """How often each number occurs."""
    values, counts = np.unique(terms[~np.isnan(terms)], return_counts=True)
    return Counter(dict(zip(values.tolist(), counts.tolist(), strict=True)))


def in_each_run(figure: Figure, terms: Matrix) -> Column:
    """Give a figure as a sheet shows it, from `terms[turn, run]`. NaN if a run has too few."""
    if figure.is_sum:
        return np.asarray(np.nansum(terms, axis=0))
    has_enough = (~np.isnan(terms)).sum(axis=0) >= figure.fewest_terms
    terms = terms[:, has_enough]
    values = np.full(len(has_enough), np.nan)
    if not terms.size:
        return values
    match figure.gather:
        case "sd":
            values[has_enough] = np.nanstd(terms, axis=0, ddof=1)
        case "median":
            values[has_enough] = np.nanmedian(terms, axis=0)
        case "min":
            values[has_enough] = np.nanmin(terms, axis=0)
        case "max":
            values[has_enough] = np.nanmax(terms, axis=0)
        case _:
            values[has_enough] = np.nanmean(terms, axis=0)
    return values


def in_the_long_run(gather: Gather, weights: Mapping[Any, Any]) -> Any:
    """Give the mean, or the measure of spread, of terms. `weights` has each one's chance or count.

    It is a Fraction where they all are, and NaN if there are no terms.
    """
    if not weights:
        return nan
    if gather == "median":
        return _median(weights)
    if gather in ("min", "max"):
        return min(weights) if gather == "min" else max(weights)
    total = sum(weights.values()) * Fraction(1)  # so that whole numbers divide exactly
    mean = sum(term * weight for term, weight in weights.items()) / total
    if gather != "sd":
        return mean
    return sqrt(sum((term - mean) ** 2 * weight for term, weight in weights.items()) / total)


def _median(weights: Mapping[Any, Any]) -> Any:
    """Give the middle term. If exactly half lie on each side of a gap, give the gap's middle."""
    terms = sorted(weights)
    so_far = list(accumulate(float(weights[term]) for term in terms))
    half = so_far[-1] / 2
    # These are the same term, unless the running total is just half after one of them.
    low, high = np.searchsorted(so_far, [half * (1 - _ROUNDING), half * (1 + _ROUNDING)])
    return (terms[low] + terms[high]) / Fraction(2)
