"""Find how many rolls a sheet must hold, so that play almost never runs off it.

The "risk" is the chance that one recalculation needs more room than there is.

- With a row for each round, each player gets an equal share of the risk, and the fewest columns
  that keep within it, judged at the standing where turns last longest.
- With a row for each roll, which is called a "log", half the risk bounds the number of turns, and
  the rest bounds the rolls in that many turns.

Both are upper bounds. For a part too large to solve, the lengths come from a short simulation,
which gives a margin and not a proof.
"""

from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import pairwise

import numpy as np

from dicebook.exact.distribution import NOISE, Distribution, convolve
from dicebook.exact.sampled_lengths import sample_lengths
from dicebook.exact.solution import PartSolution
from dicebook.exact.solve import solve
from dicebook.exact.sums import sum_of
from dicebook.game import limits
from dicebook.game.model import Part
from dicebook.results.room import Room

_Tail = Sequence[float]
"""The chance of lasting more than 0, 1, 2... rolls, or rounds."""


def find_room(part: Part, risk: float, *, by_roll: bool = False, sampled: bool = False) -> Room:
    """The room that leaves less than this chance of running out in one recalculation.

    It is the rows of a log for a series, or if `by_roll`; otherwise each player's columns. With
    `sampled`, the part is simulated and not solved.
    """
    solution = None if sampled else solve(part)
    if isinstance(solution, PartSolution):
        turns, game_lengths = solution.turns, solution.results or {}
    else:
        sample = sample_lengths(part)
        turns, game_lengths = sample.turns, _lengths(sample.rounds_tail)
    tails = [turn.tail[: limits.ROLLS + 1] for turn in turns]
    if part.is_series or by_roll:
        return _rows(part, tails, game_lengths, risk)
    return _columns(tails, part.rounds or 1, risk)


def _columns(tails: Sequence[_Tail], rounds: int, risk: float) -> Room:
    """For each player, the fewest rolls that hold every one of their turns."""
    # A turn outlasts n rolls with chance `tail[n]`, so some round's does with at most `rounds`
    # times that chance.
    share = risk / len(tails)
    columns = []
    for tail in tails:
        enough = (rolls for rolls in range(1, len(tail)) if tail[rolls] * rounds < share)
        columns.append(next(enough, len(tail) - 1))
    risk_left = sum(tail[rolls] * rounds for tail, rolls in zip(tails, columns, strict=True))
    return Room(tuple(columns), min(1.0, risk_left))


def _rows(part: Part, tails: Sequence[_Tail], game_lengths: Distribution, risk: float) -> Room:
    """The rows of a log, which runs out only with too many rounds, or too many rolls in them.

    `game_lengths` has the chance of each number of rounds in a race. `sum_of(distribution, n)` is
    the distribution of a sum of n independent values.
    """
    if part.goal:
        rounds, risk_of_rounds = _upper_quantile(sum_of(game_lengths, part.games), risk / 2)
    else:
        rounds, risk_of_rounds = (part.rounds or 1) * part.games, 0.0
    rows, risk_of_rolls = _rolls_in(rounds, tuple(map(tuple, tails)), risk - risk_of_rounds)
    return Room((rows,), risk_of_rounds + risk_of_rolls)


@lru_cache(maxsize=32)  # many values of an input leave the lengths of turns as they were
def _rolls_in(rounds: int, tails: tuple[_Tail, ...], risk: float) -> tuple[int, float]:
    """The fewest rolls that some rounds exceed with a chance below `risk`, and that chance."""
    rolls_in_a_round = reduce(convolve, map(_lengths, tails))
    rolls, risk_left = _upper_quantile(sum_of(rolls_in_a_round, rounds), risk)
    # A quantile's risk is never below the noise of floats, but room for the longest game has none.
    turns_are_bounded = not any(tail[-1] for tail in tails)
    if turns_are_bounded and rolls == rounds * max(rolls_in_a_round):
        return rolls, 0.0
    return rolls, risk_left


def _lengths(tail: _Tail) -> Distribution:
    """The distribution that has this tail. What is left at its end counts as one step longer.

    The tail [1, 0.5, 0.2] gives {1: 0.5, 2: 0.3, 3: 0.2}.
    """
    steps = enumerate(pairwise([1.0, *tail[1:], 0.0]), start=1)
    return {length: before - after for length, (before, after) in steps if before > after}


def _upper_quantile(distribution: Distribution, risk: float) -> tuple[int, float]:
    """The least value that is exceeded with a chance below `risk`, and that chance."""
    chances = np.array([float(chance) for chance in distribution.values()])
    at_least = chances[::-1].cumsum()[::-1]
    above = np.append(at_least[1:], 0)
    place = int(np.argmax(above < risk))
    return int(list(distribution)[place]), max(float(above[place]), NOISE)
