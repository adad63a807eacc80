"""Notice play that may never end, and word the errors for it.

A turn can roll for ever, and a race to a goal can sink away from it, as when scores are mostly
negative. Either is a mistake in the game file.
"""

from collections.abc import Sequence

import numpy as np

from dicebook.errors import InputError
from dicebook.game import limits
from dicebook.game.model import Part
from dicebook.game.turn_model import Strategy
from dicebook.simulation.encoding import Column, Matrix, as_floats

MOST_ROLLS = 20 * limits.ROLLS
"""A simulated turn that lasts longer is taken to be endless."""
_STALL_CHECKS = frozenset(2**power for power in range(6, 14))  # after 64, 128... 8,192 rounds
_NEARLY_ALL = 0.999


class StalledRaceCheck:
    """Notices a race that is sinking away from its goal, long before the limit on rounds.

    It has stalled if, while the rounds played doubled, hardly any game ended and the leader's mean
    total fell further below 0.
    """

    def __init__(self, part: Part) -> None:
        self._part = part
        self._going_before = np.inf
        self._leader_before = -np.inf

    def check(self, round_: int, totals: Sequence[Column] | Matrix, weights: Column) -> None:
        """Raise InputError for a stall, given each player's total in the games still going.

        A game's weight is 1 in a simulation, and its chance in the exact solver.
        """
        if round_ not in _STALL_CHECKS:
            return
        going = float(weights.sum())
        if not going:
            return
        leader = float(np.max([as_floats(total) for total in totals], axis=0) @ weights) / going
        hardly_any_ended = going > _NEARLY_ALL * self._going_before
        is_sinking = leader < min(0, self._leader_before)
        if hardly_any_ended and is_sinking:
            raise endless_race(self._part)
        self._going_before = going
        self._leader_before = leader


def endless_race(part: Part) -> InputError:
    """The error for a race that outlasts the limit on rounds."""
    cause = f"a game can go on for more than {limits.ROUNDS:,} turns without reaching the goal"
    return part.place.error(cause, "lower the goal, or let the players score more often.")


def trapped_race(part: Part) -> InputError:
    """The error for a race with a standing from which the goal cannot be reached."""
    cause = "a game can reach a point from which nobody ever gets to the goal"
    return part.place.error(cause, "let the players score from every standing, or use rounds.")


def endless_turn(strategy: Strategy) -> InputError:
    """The error for a simulated turn that outlasts MOST_ROLLS."""
    cause = f"a turn was still going after {MOST_ROLLS:,} rolls, and may never end"
    return strategy.place.error(cause, "add a rule that stops, or an end under [turn].")
