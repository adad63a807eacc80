"""Probability distributions of one number: their means, the highest of several, and sums of two.

A distribution is a dict: a fair coin is {0: 1/2, 1: 1/2}. Chances are Fractions while that is
cheap, and floats after.
"""

from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from math import gcd, lcm
from typing import Any

import numpy as np

from dicebook.game.expression import Number, tidy
from dicebook.simulation.encoding import Column, decode
from dicebook.simulation.matrices import distinct, stack

Chance = Any
"""A float or a Fraction."""
Distribution = dict[Number, Chance]
"""Each value and its chance, in rising order of value."""

NOISE = 1e-15
"""A Fourier transform cannot tell a smaller chance from 0."""


def distribution_of(codes: Column, chances: Column) -> Distribution:
    """The distribution of some values, adding up the chances of those that are equal.

    `codes` has the values as the simulator stores them: an integer each, which `decode` reads.
    """
    column = stack([codes], len(chances))  # a matrix of shape (1, values)
    examples, groups = distinct(column)  # the place of one value of each group; each value's group
    totals = np.zeros(len(examples), dtype=chances.dtype)
    np.add.at(totals, groups, chances)
    pairs = zip(map(decode, column[0, examples].tolist()), totals.tolist(), strict=True)
    return {value: chance for value, chance in sorted(pairs) if chance}


def chances_of(distribution: Distribution) -> Column:
    """The chances as an array, which keeps Fractions as they are."""
    return np.array(list(distribution.values()), dtype=object if is_exact(distribution) else float)


def is_exact(distribution: Distribution) -> bool:
    """Whether no chance is a float."""
    return not any(isinstance(chance, float) for chance in distribution.values())


def in_floats(distribution: Distribution) -> Distribution:
    return {value: float(chance) for value, chance in distribution.items()}


def mean(distribution: Distribution) -> Chance:
    return sum(value * chance for value, chance in distribution.items())


def largest(distribution: Distribution) -> float:
    """The size of the value farthest from 0."""
    return max(abs(float(value)) for value in distribution)


def negated(distribution: Distribution) -> Distribution:
    """The distribution of minus the number."""
    return {-value: chance for value, chance in reversed(distribution.items())}


def chances_below(distribution: Distribution, values: Sequence[Number]) -> list[Chance]:
    """For each of some values, the chance of less than it."""
    ordered = list(distribution)
    cumulative = [0, *accumulate(distribution.values())]
    return [cumulative[bisect_left(ordered, value)] for value in values]


def highest_of(distributions: Sequence[Distribution]) -> Distribution:
    """The distribution of the highest of some independent numbers."""
    # The highest is below x only if all are. The steps in that chance give each value's own.
    values = sorted({value for distribution in distributions for value in distribution})
    one_below = [np.array(chances_below(one, values), dtype=object) for one in distributions]
    all_below = np.prod(one_below, axis=0)
    total = np.prod([sum(one.values()) for one in distributions])  # short of 1 if any was cut off
    chances = np.diff(np.append(all_below, total))
    return {value: chance for value, chance in zip(values, chances, strict=True) if chance > 0}


def convolve(first: Distribution, second: Distribution) -> Distribution:
    """The distribution of the sum of two independent numbers."""
    total: Distribution = {}
    for value, chance in first.items():
        for more, its_chance in second.items():
            total[value + more] = total.get(value + more, 0) + chance * its_chance
    return dict(sorted(total.items()))


def common_step(values: Sequence[Number]) -> Number:
    """The greatest number of which each value is a whole multiple; 1 if they are all 0."""
    denominator = lcm(*(value.denominator for value in values))
    numerator = gcd(*(int(value * denominator) for value in values))
    return tidy(Fraction(numerator or 1, denominator))
