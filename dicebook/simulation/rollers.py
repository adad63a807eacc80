"""Simulate one player's turn in many games at once, by rolling random dice.

`DirectRoller` applies the rules afresh after every roll. `TableRoller` is quicker, since it looks
their answer up, but suits only a turn with few states. `Roller` chooses between the two.

Neither uses any chance that the exact solver works out, so a simulation is a check of the solver.
They do share the rules of a single roll with it, in `batch` and `seat`.

A `Seat` is one player's rules and strategy. A "context" is the standing and inputs that a turn
begins with, a "throw" is its dice and variables just before a roll, and an "ending" is how it came
out. Throws and endings are integer matrices, indexed `[field, turn]`.
"""

import numpy as np
from numpy.random import Generator

from dicebook.simulation.encoding import Matrix
from dicebook.simulation.endless_play import MOST_ROLLS, endless_turn
from dicebook.simulation.expressions import Columns
from dicebook.simulation.limits import TooLarge
from dicebook.simulation.matrices import GrowingArray
from dicebook.simulation.random_sides import roll_dice
from dicebook.simulation.seat import Endings, Seat
from dicebook.simulation.table_roller import TableRoller
from dicebook.simulation.throws import CONTEXT


class DirectRoller:
    """Rolls every die and applies the rules, so no game is too large for it."""

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.going_on = GrowingArray()
        """How many of the turns so far needed more than 0, 1, 2... rolls."""

    def play(self, standings: Columns, size: int, rng: Generator) -> Endings:
        """Play one turn from each of `size` standings."""
        contexts = self.seat.batch.contexts(standings)
        throws = self.seat.start(contexts, size)
        ended = []
        for roll in range(MOST_ROLLS):
            self.going_on.grow_to(roll + 1)
            self.going_on.all[roll] += throws.shape[1]
            sides = roll_dice(self.seat.batch, throws, rng)
            _, throws, endings = self.seat.decide(self.seat.batch.land(throws, sides, contexts))
            ended.append(endings)
            turns_going_on = throws.shape[1]
            if not turns_going_on:
                return _in_order_of_turns(np.hstack(ended))
        raise endless_turn(self.seat.strategy)


def _in_order_of_turns(endings: Matrix) -> Endings:
    """Match each turn with its ending. They ended in any order, but each has its own context."""
    size = endings.shape[1]
    rows = np.empty(size, dtype=np.intp)
    rows[endings[CONTEXT]] = np.arange(size)
    return Endings(endings, rows)


class Roller:
    """Plays from a table while the table is of a sensible size, and otherwise directly."""

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self._roller = TableRoller(seat) if TableRoller.suits(seat) else DirectRoller(seat)

    def play(self, standings: Columns, size: int, rng: Generator) -> Endings:
        """Play one turn from each of `size` standings."""
        try:
            return self._roller.play(standings, size, rng)
        except TooLarge:
            self._roller = DirectRoller(self.seat)
            return self._roller.play(standings, size, rng)
