"""Calculate the binomial and Poisson distributions, for BINOM.DIST, BINOM.INV and POISSON.DIST.

Their formulas overflow for large counts. So each distribution is made into a table of the chance of
every count, in which the results are looked up. For 2 trials with a chance of 1/2:

    count       0     1     2
    chances     0.25  0.5   0.25
    cumulative  0.25  0.75  1

Arguments are arrays of plain numbers. NUM is the error #NUM!, as a special float.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dicebook.evaluator.arrays.boxing import NUM, ONE, Array
from dicebook.evaluator.arrays.distinct import places_by_row
from dicebook.evaluator.problems import FormulaError

_LONGEST_TABLE = 2_000_000  # counts on either side of the mode
_JUST_UNDER_1 = 1 - 1e-14  # by rounding, a sum of chances may reach only this share of its due


class _ChanceTable(NamedTuple):
    """A distribution of counts, from the `first` whose chance a float can hold to the last."""

    first: int
    chances: Array
    cumulative: Array

    def chance_of(self, count: Array, is_cumulative: Array) -> Array:
        # A count above the table gets the place just past its end, and one below it the place -1.
        # Both fall on what is appended here: cumulative chances of 1 and 0, and a chance of 0.
        place = (np.floor(count) - self.first).clip(-1, len(self.chances)).astype(np.intp)
        cumulative = np.append(self.cumulative, [1, 0])
        chances = np.append(self.chances, 0)
        return np.where(is_cumulative, cumulative[place], chances[place])

    def first_to_reach(self, chance: Array) -> Array:
        """The least count whose cumulative chance is at least the one given."""
        return np.asarray(self.first + self.cumulative.searchsorted(chance * _JUST_UNDER_1), float)


def _tabulate(
    mode: int, variance: float, greatest: float, ratio: Callable[[Array], Array]
) -> _ChanceTable:
    """Build a table outwards from the mode, so that nothing overflows, and then scale it to 1.

    `greatest` is the highest possible count. `ratio(k)` is the chance of k over that of k - 1.
    """
    # Chances underflow within 40 standard deviations, or a few hundred counts in a skewed tail.
    reach = int(40 * math.sqrt(variance)) + 750
    if reach > _LONGEST_TABLE:
        raise FormulaError("unsupported", "a distribution has too many likely values")
    first, last = max(mode - reach, 0), min(mode + reach, greatest)
    above = ratio(np.arange(mode + 1.0, last + 1)).cumprod()
    below = (1 / ratio(np.arange(float(mode), first, -1))).cumprod()
    chances = np.concatenate([below[::-1], ONE, above])
    chances /= chances.sum()
    return _ChanceTable(first, chances, chances.cumsum().clip(max=1))


@lru_cache(maxsize=256)
def _binomial_table(trials: float, chance: float) -> _ChanceTable:
    odds = np.float64(chance) / (1 - chance)
    mode = int(min((trials + 1) * chance, trials))
    variance = trials * chance * (1 - chance)
    return _tabulate(mode, variance, trials, lambda k: (trials - k + 1) / k * odds)


@lru_cache(maxsize=256)
def _poisson_table(mean: float) -> _ChanceTable:
    return _tabulate(int(mean), mean, math.inf, lambda k: mean / k)


def _from_tables(
    make_table: Callable[..., _ChanceTable],
    parameters: Sequence[Array],
    read: Callable[..., Array],
    arguments: Sequence[Array],
    is_valid: Array,
) -> Array:
    """Give `read(make_table(*parameters), *arguments)`, or #NUM! where they are not valid.

    One table is made for each distinct set of parameters. If BINOM.DIST has the trials [10, 20, 10]
    and one chance, the table for 10 trials gives results 0 and 2, and that for 20 gives result 1.
    """
    shape = np.broadcast_shapes(*(array.shape for array in (*parameters, *arguments)))
    valid = np.flatnonzero(np.broadcast_to(is_valid, shape))

    def where_valid(array: Array) -> Array:
        return np.broadcast_to(array, shape).ravel().take(valid).astype(float)

    parameters = [where_valid(parameter) for parameter in parameters]
    arguments = [where_valid(argument) for argument in arguments]
    results = np.full(math.prod(shape), NUM)
    for group in places_by_row(parameters):  # the indices that share one set of parameters
        table = make_table(*(float(parameter[group[0]]) for parameter in parameters))
        results[valid[group]] = read(table, *(argument[group] for argument in arguments))
    return results.reshape(shape)


def binomial(count: Array, trials: Array, chance: Array, is_cumulative: Array) -> Array:
    count, trials = np.floor(count), np.floor(trials)
    is_valid = (count >= 0) & (count <= trials) & (chance >= 0) & (chance <= 1)
    return _from_tables(
        _binomial_table, (trials, chance), _ChanceTable.chance_of, (count, is_cumulative), is_valid
    )


def binomial_inverse(trials: Array, chance: Array, wanted: Array) -> Array:
    is_valid = (trials >= 0) & (chance > 0) & (chance < 1) & (wanted > 0) & (wanted < 1)
    parameters = np.floor(trials), chance
    return _from_tables(
        _binomial_table, parameters, _ChanceTable.first_to_reach, [wanted], is_valid
    )


def poisson(count: Array, mean: Array, is_cumulative: Array) -> Array:
    is_valid = (count >= 0) & (mean >= 0)
    return _from_tables(
        _poisson_table, [mean], _ChanceTable.chance_of, (count, is_cumulative), is_valid
    )
