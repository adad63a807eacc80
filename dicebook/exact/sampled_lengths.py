"""Estimate how long turns and games can last, for a part that is too large to solve.

A short simulation counts the turns that are still going after each roll, and the games after each
round. A sheet is sized from these, so the estimates are made to err on the long side.

`rolls_in_a_short_game` errs on the short side, since it decides how much of a sheet is printed.
"""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dicebook.exact.simulated import SEED, games_to_play
from dicebook.exact.solution import TurnDistribution
from dicebook.game.model import Part
from dicebook.simulation.encoding import Column
from dicebook.simulation.games import Games
from dicebook.simulation.rollers import DirectRoller
from dicebook.simulation.seat import Seat

_TURNS_FOR_LENGTHS = 100_000
_ROUNDS_FOR_LENGTHS = 200

# A "tail" is the chance of lasting more than 0, 1, 2... steps. Its rate of decay is measured from
# the step at which 1,000 of a sample are still going, to the step at which 30 are.
_MANY_LEFT = 1_000
_FEW_LEFT = 30
_SLOWEST_DECAY = 0.99
_END_OF_TAIL = 1e-17

_GAMES_FOR_A_ROUGH_MEAN, _ROUNDS_FOR_A_ROUGH_MEAN = 200, 10
_SHORT_GAME = 2.5  # standard deviations below the mean number of rolls


class LengthSample(NamedTuple):
    """What a short simulation shows of how long turns and games last, with a safety margin."""

    turns: list[TurnDistribution]
    """For each player, without the scores."""
    rounds_tail: list[float]
    """The chance that a game takes more than 0, 1, 2... rounds."""


@lru_cache(maxsize=16)
def sample_lengths(part: Part) -> LengthSample:
    """Simulate a part briefly, to size its sheet and to find any common fault."""
    if part.rounds:
        part = replace(part, rounds=min(part.rounds, _ROUNDS_FOR_LENGTHS))
    rollers = [DirectRoller(Seat(part, player)) for player in range(len(part.players))]
    games = Games(part, rollers, games_to_play(part, _TURNS_FOR_LENGTHS), {})
    results = games.play(np.random.default_rng(SEED))
    turns = []
    for roller in rollers:
        if roller.seat.strategy.moves:
            turns_still_going = roller.going_on.all  # after 0, 1, 2... rolls
            tail = _safe_tail(turns_still_going)[: part.rules.most_rolls]
        else:
            tail = [1.0]  # the player never rolls again
        ends_met, rules_met = roller.seat.met
        turns.append(
            TurnDistribution(scores={}, tail=[*tail, 0.0], ends_met=ends_met, rules_met=rules_met)
        )
    games_with_at_least = np.bincount(results.turns)[::-1].cumsum()[::-1]
    return LengthSample(turns, _safe_tail(games_with_at_least[1:]))


def _safe_tail(counts: Column) -> list[float]:
    """A generous chance of lasting more than 0, 1, 2... steps, from how many of a sample did.

    Past the longest that was seen, the tail is taken to fall at half the rate last measured.
    """
    if not len(counts):
        counts = np.array([1])
    counts = np.append(counts, 0)
    sample_size = counts[0]
    # An upper bound on each count, three standard errors out, which is 9 even for a count of 0.
    seen = np.minimum(1, (counts + 3 * np.sqrt(counts) + 9) / sample_size)
    # The rate is measured between these two steps.
    end = int(np.argmax(counts < _FEW_LEFT))
    start = max(0, int(np.argmax(counts < _MANY_LEFT)) - 1)
    steps_measured = max(1, end - start)
    decay = float(seen[end] / seen[start]) ** (0.5 / steps_measured)  # each step, at half the rate
    decay = min(_SLOWEST_DECAY, decay)
    further_steps = int(np.log(_END_OF_TAIL) / np.log(decay))
    further = seen[-1] * decay ** np.arange(1, further_steps + 1)
    return [*seen.tolist(), *further.tolist()]


def rolls_in_a_short_game(part: Part) -> int:
    """Estimate roughly the fewest rolls that all of a part's rounds are likely to take."""
    sample = replace(part, rounds=min(part.length, _ROUNDS_FOR_A_ROUGH_MEAN))
    rollers = [DirectRoller(Seat(sample, player)) for player in range(len(part.players))]
    Games(sample, rollers, _GAMES_FOR_A_ROUGH_MEAN, {}).play(np.random.default_rng(SEED))
    mean = variance = 0.0
    for roller in rollers:
        turns_still_going = roller.going_on.all if roller.seat.strategy.moves else np.ones(1)
        tail = turns_still_going / turns_still_going[0]  # after 0, 1, 2... rolls
        # A turn's mean length is the sum of the tail. A roll after n adds 2n + 1 to its square.
        mean_square = tail @ (2 * np.arange(len(tail)) + 1)
        mean += part.length * tail.sum()
        variance += part.length * max(mean_square - tail.sum() ** 2, 0)
    return max(1, round(mean - _SHORT_GAME * variance**0.5))
