"""Find how a figure varies from one run of a right sheet to the next.

A "run" is one recalculation, and a figure's "term" is its value in one turn or game. The total of
100 scores is a sum of independent terms, so its standard deviation is exactly 10 times a term's.
Their median has no such formula, so many runs are drawn at random.

A run has `part.length` terms, and `in_each_run` gathers `terms[term, run]` into a figure. That is
"additive" if it is a sum or a mean that leaves no term out. Where rounds affect each other, terms
are not independent, and a distribution's `sample_terms` draws them a whole game at a time.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dicebook.exact.simulated import runs_of, sample_figures
from dicebook.exact.solution import FigureDistribution
from dicebook.exact.solve import solve
from dicebook.game.model import Figure, Part
from dicebook.progress import silent
from dicebook.simulation.encoding import Column
from dicebook.simulation.figures import in_each_run, in_the_long_run
from dicebook.simulation.limits import TooLarge

_TERMS_DRAWN = 500_000
_FEWEST_RUNS, _MOST_RUNS = 400, 10_000


class Spread(NamedTuple):
    """How a figure varies from one run of a right sheet to another."""

    mean: float
    deviation: float
    sampled: float = math.inf
    """How many runs that was estimated from. Infinite if it is exact."""
    no_value: float = 0.0
    """The chance that a run has too few terms to give it."""


@lru_cache(maxsize=128)
def spread_over_runs(part: Part, figure: Figure) -> Spread:
    """Find how a figure varies between runs: exactly for a plain sum or mean, else by sampling."""
    solution = solve(part)
    found = None if isinstance(solution, TooLarge) else solution.figures.get(figure.name)
    if found and not needs_drawn_runs(figure, found):
        scale = part.length if figure.is_sum else 1
        deviation = in_the_long_run("sd", found.distribution) / math.sqrt(part.length)
        return Spread(scale * float(found.mean), scale * deviation)
    if found:
        runs = drawn_runs(part, figure, found)
        sampled = float(len(runs))
    else:
        sample = sample_figures(part, silent)
        runs, sampled = runs_of(part, figure, sample.played), sample.games / part.games
    values = runs[~np.isnan(runs)]
    if not len(values):
        return Spread(0, 0, sampled, no_value=1)
    return Spread(values.mean(), values.std(), sampled, no_value=1 - len(values) / len(runs))


def needs_drawn_runs(figure: Figure, found: FigureDistribution) -> bool:
    """Whether a figure is more than a sum of independent terms, which convolution would give."""
    return not figure.is_additive or found.sample_terms is not None


def drawn_runs(part: Part, figure: Figure, found: FigureDistribution) -> Column:
    """Draw a figure's value in many runs of the workbook, from the exact chances of its terms."""
    if found.sample_terms:
        return in_each_run(figure, found.sample_terms())
    runs = max(_FEWEST_RUNS, min(_TERMS_DRAWN // part.length, _MOST_RUNS))
    # The last entry, NaN, is for a turn that has no term because the figure's `given` fails.
    terms = np.array([*found.distribution, math.nan], float)
    chances = np.array([*found.distribution.values(), 0], float) * found.chance_given
    chances[-1] = max(1 - found.chance_given, 0)
    rng = np.random.default_rng(0)
    return in_each_run(figure, rng.choice(terms, (part.length, runs), p=chances / chances.sum()))
