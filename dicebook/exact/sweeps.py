"""Solve a sweep: one figure's expectation for each value of an input.

In general each value is solved alone. A solo race, in which one player plays to a goal, is
quicker, since `solo_races` solves all its values together.

The report explains the shape of a sweep's chart with three more things that are found here: how
many turns of a race add to the bank, a turn's scores as the dice grow in number, and the chance of
each sum of some dice.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from dicebook.exact.distribution import Distribution, convolve
from dicebook.exact.figures import as_chances, as_expectation, figure_answer
from dicebook.exact.simulated import sample_sweep
from dicebook.exact.solo_races import solo_races
from dicebook.exact.solve import solve
from dicebook.game.expression import Kind, Name
from dicebook.game.model import SumTable, Sweep
from dicebook.progress import Progress, silent
from dicebook.results.answers import Chances, Expectation, SweepAnswer
from dicebook.simulation.limits import TooLarge


def solve_sweep(sweep: Sweep, progress: Progress = silent) -> SweepAnswer:
    """The figure's expectation at each value; in a solo race, the scoring turns too."""
    part = sweep.part
    activity = f"Solving {sweep.title}"
    progress(activity, 0.0)
    is_solo_race = part.goal and not part.is_match
    can_share_a_chain = is_solo_race and not sweep.changes_weights
    races = solo_races(sweep, sweep.values) if can_share_a_chain else []
    figure_counts_turns = sweep.figure.expression.tree == Name("turns", Kind.NUMBER)
    if races and figure_counts_turns and sweep.figure.is_additive:
        times = part.games if sweep.figure.is_sum else 1
        exact = [
            as_expectation(times * race.mean_turns.value, times * (race.mean_turns.tolerance or 0))
            for race in races
        ]
    else:
        exact = list(_value_by_value(sweep, activity, progress))
    progress(activity, 1.0)
    scoring_turns = [as_chances(race.scoring_turns) for race in races]
    return SweepAnswer(exact, scoring_turns=scoring_turns, scores=_scores_as_dice_grow(sweep))


def _scores_as_dice_grow(sweep: Sweep) -> dict[int, Chances]:
    """If the input is a number of dice, a turn's scores at three of its values."""
    part = replace(sweep.part, figures=(sweep.figure,))
    counts = [dice.live_count for dice in part.rules.dice if dice.live_count]
    sets_number_of_dice = any(sweep.input in count.names for count in counts)
    if part.is_series or not sets_number_of_dice:
        return {}
    # The spread changes fastest at first, so of 1 to 100 dice this takes 1, 10 and 100.
    middle = sweep.values[math.isqrt(len(sweep.values) - 1)]
    scores = {}
    for value in (sweep.values[0], middle, sweep.values[-1]):
        solution = solve(part.with_inputs({sweep.input: value}))
        if not isinstance(solution, TooLarge):
            scores[value] = as_chances(solution.turns[sweep.figure.player].scores)
    return scores


def sum_chances(table: SumTable) -> dict[int, Fraction]:
    """The chance of each sum of the table's dice."""
    ways_to_face: Distribution = dict(table.ways_to)
    ways_to_sum = reduce(convolve, [ways_to_face] * table.count)
    out_of = sum(ways_to_sum.values())
    return {int(total): Fraction(ways, out_of) for total, ways in ways_to_sum.items()}


def _value_by_value(sweep: Sweep, activity: str, progress: Progress) -> Iterator[Expectation]:
    """Solve each value alone. From the first that is too large, simulate the rest together."""
    for done, value in enumerate(sweep.values):
        progress(activity, done / len(sweep.values))
        part = replace(sweep.part, figures=(sweep.figure,)).with_inputs({sweep.input: value})
        solution = solve(part)
        if isinstance(solution, TooLarge) or not solution.figures:
            yield from sample_sweep(replace(sweep, values=sweep.values[done:]), progress)
            return
        found = solution.figures[sweep.figure.name]
        yield figure_answer(part, sweep.figure, found, with_range=False).expected
