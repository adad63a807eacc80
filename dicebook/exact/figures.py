"""Turn the exact distribution of a figure into the answers that are reported for it.

A figure's "term" is its value in one turn or game, and a "run" is one recalculation of the sheet.
For the total of 100 scores, the distribution is of one score. The answers are the mean total, and
the range that holds 95% of runs.

An exact answer is a float, and a fraction too if it was found as one and its denominator is at
most 10**9.

Where play with no limit was cut off, the chance left out is `lost`. The answer then has a tolerance
of `lost` times the size of the values left out, which `heavy_tails` estimates. A lowest or highest
value is trusted only if it is far likelier than all that was cut off.
"""

import math
from fractions import Fraction

from dicebook.exact.distribution import NOISE, Chance, Distribution
from dicebook.exact.heavy_tails import (
    POWER_FOR_A_MEAN,
    POWER_FOR_A_VARIANCE,
    is_a_true_limit,
    size_left_out,
    tail_power,
)
from dicebook.exact.run_to_run import drawn_runs, needs_drawn_runs
from dicebook.exact.simulated import middle_range
from dicebook.exact.solution import FigureDistribution
from dicebook.exact.sums import usual_sum
from dicebook.game.model import Figure, Part
from dicebook.number_words import NO_CASES, NO_LIMIT, NO_MEAN
from dicebook.results.answers import Chances, Expectation, FigureAnswer
from dicebook.simulation.figures import in_the_long_run

_LARGEST_DENOMINATOR = 10**9  # a longer fraction is of no use to a reader
_SMALLEST_SHOWN = 1e-12  # of chances, and of tolerances


def figure_answer(
    part: Part, figure: Figure, found: FigureDistribution, *, with_range: bool
) -> FigureAnswer:
    """Give a figure's long-run value, and if asked, the range that holds 95% of runs."""
    if not found.distribution:
        expected = Expectation(math.nan, in_words=NO_CASES)
    elif figure.is_spread:
        expected = _spread_of_terms(figure, found)
    else:
        expected = _expected_sum(found, part.length if figure.is_sum else 1)
    if not with_range:
        return FigureAnswer(expected)
    if needs_drawn_runs(figure, found):
        usual = middle_range(drawn_runs(part, figure, found))
        return FigureAnswer(expected, usual, usual_simulated=True)
    low, high = usual_sum(found.distribution, part.length)
    if figure.is_mean:
        low, high = low / part.length, high / part.length
    return FigureAnswer(expected, (low, high))


def _expected_sum(found: FigureDistribution, terms: int) -> Expectation:
    """The mean sum of so many terms, with the tolerance that the top of this file describes."""
    if found.lost <= NOISE:  # too small a chance to tell from 0
        return as_expectation(terms * found.mean)
    power = tail_power(found.distribution, found.lost)
    if power < POWER_FOR_A_MEAN:
        return Expectation(math.copysign(math.inf, found.mean), in_words=NO_MEAN)
    return as_expectation(
        terms * found.mean, terms * found.lost * size_left_out(found.distribution, power)
    )


def _spread_of_terms(figure: Figure, found: FigureDistribution) -> Expectation:
    """The distribution's own standard deviation, median, lowest value or highest value."""
    value = in_the_long_run(figure.gather, found.distribution)
    if figure.gather in ("min", "max"):
        if found.extremes:
            return as_expectation(
                min(found.extremes) if figure.gather == "min" else max(found.extremes)
            )
        if not is_a_true_limit(found.distribution[value], found.lost):
            return Expectation(-math.inf if figure.gather == "min" else math.inf, in_words=NO_LIMIT)
    if figure.gather != "sd" or found.lost <= NOISE:
        return as_expectation(value)
    power = tail_power(found.distribution, found.lost)
    if power < POWER_FOR_A_VARIANCE:
        return Expectation(math.inf, in_words="infinite")
    # The squares of the values have half their tail power.
    variance_left_out = found.lost * size_left_out(found.distribution, power / 2) ** 2
    return as_expectation(value, math.sqrt(value**2 + variance_left_out) - value)


def as_expectation(value: Chance, tolerance: float = 0.0) -> Expectation:
    """A number as a result: with its fraction if that is exact and short, and any tolerance."""
    is_exact = not isinstance(value, float)
    is_readable = is_exact and value.denominator <= _LARGEST_DENOMINATOR
    fraction = Fraction(value) if is_readable else None
    stated = max(tolerance, _SMALLEST_SHOWN) if tolerance > NOISE else None
    return Expectation(float(value), fraction, stated)


def as_chances(distribution: Distribution) -> Chances:
    """A distribution as a result: in floats, and without its rarest values."""
    return {
        float(value): float(chance)
        for value, chance in distribution.items()
        if chance >= _SMALLEST_SHOWN
    }


def standard_deviation(chances: Chances) -> float:
    """The standard deviation of a distribution from `as_chances`; infinite for a heavy tail."""
    lost = 1 - math.fsum(chances.values())
    was_cut = lost > _SMALLEST_SHOWN / 100  # more than rounding would lose
    if was_cut and tail_power(chances, lost) < POWER_FOR_A_VARIANCE:
        return math.inf
    mean = math.fsum(value * chance for value, chance in chances.items())
    return math.sqrt(math.fsum(chance * (value - mean) ** 2 for value, chance in chances.items()))
