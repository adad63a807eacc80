"""Simulate many turns quickly, by looking up what each die leads to in a table.

The rules are applied once for each state of a turn, and their answer is kept. Without this,
building Pig, whose sweeps take a hundred million rolls, would take twice as long.

A "throw" is the dice and variables just before a roll, and an "ending" is how a turn came out. Both
are held in integer matrices, indexed `[field, turn]`. A "side" is a face's place, from 0, among a
die's faces. A "context" is the standing and inputs that a turn begins with. Those that play alike
form a "standing class", and share their states.

To apply the rules, `batch.land` puts sides on the dice of some throws. `seat.decide` then gives
which turns go on, their next throws, and the endings of the others.
"""

from math import lcm

import numpy as np
from numpy.random import Generator

from dicebook.game import limits
from dicebook.game.turn_model import Dice
from dicebook.simulation.dice_outcomes import count_outcomes
from dicebook.simulation.encoding import Column, Matrix
from dicebook.simulation.endless_play import MOST_ROLLS, endless_turn
from dicebook.simulation.expressions import Columns
from dicebook.simulation.limits import TURN, TooLarge
from dicebook.simulation.matrices import GrowingArray, RowIndex
from dicebook.simulation.random_sides import sides_shown
from dicebook.simulation.seat import Endings, Seat
from dicebook.simulation.standing_classes import StandingClasses
from dicebook.simulation.throws import CONTEXT, ROLL

# Limits on the lookup table. Beyond them it would cost more to fill than it saves.
_MOST_NUMBERS = 1_000  # that a die draws from
_MOST_HANDS = 20_000
_MOST_FOR_A_THROW = 1_000_000  # entries
_MOST_STATES = 1_000_000
_MOST_ENTRIES = 8_000_000
_ENTRIES_AT_ONCE = 100_000  # to bound the memory of filling it
# In place of a die's side, in the middle of a roll. They sort before and after every side.
_IN_THE_AIR = -1
_NOT_ROLLED = limits.SIDES


class TableRoller:
    """Rolls one die at a time, and looks up where the rules go with that face.

    A state is a throw, and the sides of those of its dice that have landed so far. The lookup table
    is one flat array. It has a row for each state, with an entry for each number that the next die
    can draw, and is filled in as play reaches it. An entry is one of two things:

    - 0 or more: the turn goes on, and this is the index at which the next state's row begins.
    - Negative: the turn is over. Ending n is stored as `~n`, which is -1 - n.

    In Pig, take the row for a total of 10. Its entry for a 1 is the ending "score 0", and its entry
    for a 2 is the start of the row for a total of 12.

    Every die draws from the same numbers. With a d4 and a d6 there are 12, three to each face of
    the one and two to each face of the other.
    """

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        rules = seat.rules
        self._numbers_per_die = _numbers_for_every_die(seat)
        self._sides = np.stack(
            [_side_of_each_number(die, self._numbers_per_die) for die in rules.single_dice]
        )
        """`[die, number]`: the side that it shows."""
        self._classes = StandingClasses(seat.batch)
        self._contexts: dict[str, GrowingArray] = {}  # one for each standing class
        self._first_rows = GrowingArray(np.intp)  # by standing class, where its turns begin
        # A RowIndex numbers each different state or ending that is added to it, from 0.
        self._states = RowIndex(seat.batch.layout.fields + len(rules.single_dice))
        self._endings = RowIndex(seat.ending_fields)
        self._table = GrowingArray(np.intp)

    @staticmethod
    def suits(seat: Seat) -> bool:
        """Whether the dice are few and small enough. Cards are not: the deck keeps changing."""
        # Pieces that are "laid out" start the turn on the table, and are never rolled.
        rolled = [dice for dice in seat.rules.dice if not dice.is_laid_out]
        if any(dice.is_deck for dice in rolled):
            return False
        if any(detail.states > _MOST_STATES for detail in seat.batch.tallies):
            return False
        hands = count_outcomes(rolled, [dice.count for dice in rolled])
        numbers = _numbers_for_every_die(seat)
        entries = hands * len(seat.rules.single_dice) * numbers  # about, for one throw
        return hands <= _MOST_HANDS and numbers <= _MOST_NUMBERS and entries <= _MOST_FOR_A_THROW

    def play(self, standings: Columns, size: int, rng: Generator) -> Endings:
        """Play one turn from each of `size` standings. Raises TooLarge if the table overflows."""
        classes = self._classes.of(standings, on_new=self._add_classes)
        rows = np.broadcast_to(self._first_rows.all.take(classes), size)
        turns = np.arange(size)  # those that are still going
        latest = np.empty(size, dtype=np.intp)  # the last entry that each turn came to
        for _ in range(MOST_ROLLS * len(self._sides)):
            self._fill_as_far_as(rows)
            places = rng.integers(self._numbers_per_die, size=len(rows))
            places += rows
            entries = self._table.all.take(places)
            if entries.min() >= 0:  # no turn has ended
                rows = entries
                continue
            latest[turns] = entries
            going = np.flatnonzero(entries >= 0)
            if not len(going):
                ending_numbers = ~latest
                return Endings(self._endings.rows, ending_numbers)
            turns, rows = turns.take(going), entries.take(going)
        raise endless_turn(self.seat.strategy)

    def _add_classes(self, contexts: Columns, size: int) -> None:
        """Note the first throw of some new standing classes, given a context of each."""
        throws = self.seat.start(contexts, size)
        # A context has its class's number. The new classes are not counted until this returns.
        throws[CONTEXT] += len(self._classes)
        self._first_rows.extend(self._rows_of_throws(throws))
        for name, column in contexts.items():
            known = self._contexts.setdefault(name, GrowingArray(column.dtype.type))
            known.extend(np.broadcast_to(column, size))

    def _rows_of_throws(self, throws: Matrix) -> Column:
        """Where the row of each throw begins, before any of its dice has landed."""
        sides = np.where(throws[self.seat.batch.layout.dice] == ROLL, _IN_THE_AIR, _NOT_ROLLED)
        return self._rows_of(throws, sides)

    def _rows_of(self, throws: Matrix, sides: Matrix) -> Column:
        """Where the row of each state begins. A new state gets the next row."""
        numbers = self._states.add(np.vstack([throws, sides]))
        if len(self._states) > min(_MOST_STATES, _MOST_ENTRIES // self._numbers_per_die):
            raise TooLarge(TURN, "needs too large a table")
        return numbers * self._numbers_per_die

    def _fill_as_far_as(self, rows: Column) -> None:
        """Fill in the table up to the last of these rows."""
        filled = len(self._table) // self._numbers_per_die
        if filled == len(self._states):
            return
        needed = int(rows.max()) // self._numbers_per_die + 1
        lot_size = _ENTRIES_AT_ONCE // self._numbers_per_die
        for first in range(filled, needed, lot_size):
            states = self._states.rows[:, first : min(first + lot_size, needed)]
            self._table.extend(self._entries(states))

    def _entries(self, states: Matrix) -> Column:
        """The rows of some states: where each goes with each number that its next die can draw.

        With two dice in the air, a number lands the first, and leads to another state of the same
        throw. From that state a number lands the last, and only then are the rules applied.
        """
        number = np.tile(np.arange(self._numbers_per_die), states.shape[1])
        throws, sides = np.vsplit(
            states.repeat(self._numbers_per_die, axis=1), [self.seat.batch.layout.fields]
        )
        next_die = (sides == _IN_THE_AIR).argmax(axis=0)
        sides[next_die, np.arange(len(number))] = self._sides[next_die, number]
        for span in self.seat.rules.spans.values():
            sides[span].sort(axis=0)  # the order in which a pool's dice land makes no difference
        is_landed = (sides != _IN_THE_AIR).all(axis=0)
        entries = np.empty(len(number), dtype=np.intp)
        entries[~is_landed] = self._rows_of(throws[:, ~is_landed], sides[:, ~is_landed])
        if is_landed.any():
            entries[is_landed] = self._apply_rules(throws[:, is_landed], sides[:, is_landed])
        return entries

    def _apply_rules(self, throws: Matrix, sides: Matrix) -> Column:
        """The entry for each throw whose dice have all landed."""
        contexts = {name: column.all for name, column in self._contexts.items()}
        rolls = self.seat.batch.land(throws, sides, contexts)
        goes_on, next_throws, endings = self.seat.decide(rolls)
        entries = np.empty(rolls.size, dtype=np.intp)
        entries[goes_on] = self._rows_of_throws(next_throws)
        entries[~goes_on] = ~self._endings.add(endings)
        return entries


def _numbers_for_every_die(seat: Seat) -> int:
    """The fewest equally likely numbers that can be shared out fairly among any die's faces."""
    return lcm(*(dice.ways for dice in seat.rules.dice if not dice.is_laid_out))


def _side_of_each_number(dice: Dice, numbers: int) -> Column:
    """Share some numbers out among a die's sides: 12 give a d6 the sides 0, 0, 1, 1... 5, 5."""
    return sides_shown(dice, np.arange(numbers) * dice.ways // numbers)
