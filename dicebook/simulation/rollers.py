"""Play many turns side by side, by rolling real dice and applying the rules to their faces.

`DirectRoller` applies the rules afresh after every roll. `TableRoller` applies them once for each
throw and each hand, and after that looks the answer up. It is kept because without it building
Pig, whose sweeps take a hundred million rolls, would take twice as long.

Neither uses any chance that the exact solver works out, so a simulation is a check of the solver.
They do share the rules of a single roll with it, in `batch` and `seat`.

A "side" is a face's place, from 0, among a die's faces. A "hand" is the sides that a pool shows.
A "context" is all that stays the same for a whole turn: the standing and the inputs. An "ending" is
how a turn came out: its context's number, its score, and what the figures need to know.

Throws and endings are integer matrices, indexed `[field, turn]`. The field CONTEXT has the number
of the context. In a throw, the fields `batch.dice` have ROLL for each die that is to be rolled.
`batch.land` makes rolls of throws and sides. `seat.decide` then applies the rules and the strategy,
and gives which turns go on, their next throws, and the endings of the others.
"""

from math import lcm

import numpy as np
from numpy.random import Generator

from dicebook.errors import InputError
from dicebook.game import limits
from dicebook.game.turn_model import Dice
from dicebook.simulation.batch import CONTEXT, ROLL, Batch
from dicebook.simulation.dice_outcomes import count_outcomes, ways_to_sides
from dicebook.simulation.encoding import Column, Matrix
from dicebook.simulation.expressions import Columns
from dicebook.simulation.limits import TURN, TooLarge
from dicebook.simulation.matrices import GrowingArray, RowIndex
from dicebook.simulation.seat import Endings, Seat
from dicebook.simulation.standing_classes import StandingClasses

_MOST_ROLLS = 20 * limits.ROLLS  # a turn that lasts longer is taken to be endless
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
        for roll in range(_MOST_ROLLS):
            self.going_on.grow_to(roll + 1)
            self.going_on.all[roll] += throws.shape[1]
            sides = roll_dice(self.seat.batch, throws, rng)
            _, throws, endings = self.seat.decide(self.seat.batch.land(throws, sides, contexts))
            ended.append(endings)
            if not throws.shape[1]:
                table = np.hstack(ended)
                rows = np.empty(size, dtype=np.intp)
                rows[table[CONTEXT]] = np.arange(size)  # each turn is a context of its own
                return Endings(table, rows)
        raise _too_long(self.seat)


def roll_dice(batch: Batch, throws: Matrix, rng: Generator) -> Matrix:
    """`[die, throw]`: a side for each die on the table, whether or not the throw rolls it."""
    size = throws.shape[1]
    sides = []
    for dice in batch.rules.dice:
        if dice.is_deck:
            sides.append(_deal(dice, batch.gone(dice, throws), size, rng))
        else:
            sides.append(_sides_shown(dice, rng.integers(dice.ways, size=(dice.count, size))))
    return np.vstack(sides)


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
            [_side_of_each_number(d, self._numbers_per_die) for d in rules.each_die]
        )
        """`[die, number]`: the side that it shows."""
        self._classes = StandingClasses(seat.batch)
        self._contexts: dict[str, GrowingArray] = {}  # one for each standing class
        self._first_rows = GrowingArray(np.intp)  # by standing class, where its turns begin
        # A RowIndex numbers each different state or ending that is added to it, from 0.
        self._states = RowIndex(seat.batch.fields + len(rules.each_die))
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
        entries = hands * len(seat.rules.each_die) * numbers  # about, for one throw
        return hands <= _MOST_HANDS and numbers <= _MOST_NUMBERS and entries <= _MOST_FOR_A_THROW

    def play(self, standings: Columns, size: int, rng: Generator) -> Endings:
        """Play one turn from each of `size` standings. Raises TooLarge if the table overflows."""
        classes = self._classes.of(standings, on_new=self._add_classes)
        rows = np.broadcast_to(self._first_rows.all.take(classes), size)
        turns = np.arange(size)  # those that are still going
        latest = np.empty(size, dtype=np.intp)  # the last entry that each turn came to
        for _ in range(_MOST_ROLLS * len(self._sides)):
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
        raise _too_long(self.seat)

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
        sides = np.where(throws[self.seat.batch.dice] == ROLL, _IN_THE_AIR, _NOT_ROLLED)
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
            states.repeat(self._numbers_per_die, axis=1), [self.seat.batch.fields]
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


def _numbers_for_every_die(seat: Seat) -> int:
    """The fewest equally likely numbers that can be shared out fairly among any die's faces."""
    return lcm(*(dice.ways for dice in seat.rules.dice if not dice.is_laid_out))


def _side_of_each_number(dice: Dice, numbers: int) -> Column:
    return _sides_shown(dice, np.arange(numbers) * dice.ways // numbers)


def _sides_shown(dice: Dice, numbers: Matrix) -> Matrix:
    """The side for each of a die's equally likely numbers. A weighted side has several."""
    ways = ways_to_sides(dice)  # how many of the numbers each side has
    has_one_number_a_side = dice.ways == len(ways)
    if has_one_number_a_side:
        return numbers
    return ways.cumsum().searchsorted(numbers, "right")


def _deal(deck: Dice, gone: Matrix | None, size: int, rng: Generator) -> Matrix:
    """`[card, throw]`: the sides of a hand drawn without replacement, given the cards gone.

    Think of the cards left as lying in order of their sides. Each draw is a random place among
    those not yet taken. A draw beyond the end of the deck gets any side.
    """
    copies_left = ways_to_sides(deck)[:, None]  # `[side, throw]`, as `gone` is
    if gone is not None:
        copies_left = copies_left - gone
    ends_of_sides = copies_left.cumsum(axis=0)
    cards_left = ends_of_sides[-1]
    taken: list[Column] = []
    for card in range(deck.count):
        place = rng.integers((cards_left - card).clip(1), size=size)
        for earlier in np.sort(taken, axis=0):
            place += earlier <= place  # step over a card that is already taken
        taken.append(place)
    if gone is None:  # every throw has the same deck, so one search serves
        return np.asarray(ends_of_sides[:, 0].searchsorted(taken, "right"))
    return np.stack([(ends_of_sides[:-1] <= place).sum(axis=0) for place in taken])


def _too_long(seat: Seat) -> InputError:
    cause = f"a turn was still going after {_MOST_ROLLS:,} rolls, and may never end"
    return seat.strategy.place.error(cause, "add a rule that stops, or an end under [turn].")
