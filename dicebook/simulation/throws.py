"""How an integer matrix holds many throws. A throw is the table just before a roll.

The matrix is indexed `throws[field, row]`. Here are two throws, with three ordinary dice and a
variable `total`. Row 0 starts a turn. In row 1, a 3 is kept and a 6 is set aside.

    field          row 0   row 1
    CONTEXT          0       0     which standing the turn is played from; see `Batch.contexts`
    ROLLS            0       1     the rolls so far
    layout.dice    ROLL    ROLL    a status for each die; see `kept` and `aside`
                   ROLL      4     the 3, kept
                   ROLL     11     the 6, set aside
    total            0       9     a field for each variable

A pool's statuses are sorted, so that throws which differ only in the order of their dice are equal.
Any further fields are counts: of each value in a tally (a variable that collects a value at each
roll, such as the faces seen so far), and of each card gone from a deck.
"""

from collections.abc import Sequence
from math import perm
from typing import NamedTuple

import numpy as np

from dicebook.game.turn_model import Dice, Quantity, Rules
from dicebook.simulation.dice_outcomes import sides_of
from dicebook.simulation.encoding import Column, Matrix
from dicebook.simulation.expressions import apply
from dicebook.simulation.matrices import pick

CONTEXT, ROLLS, _FIRST_DIE = range(3)
"""The first fields of a throw."""

# A die's side is its face's place, from 0, among its different faces in rising order. Its status
# is one number that holds both its side and what is to become of it:
#
#     to be rolled   out of the turn   kept 1   aside 1   kept 2   aside 2   kept 3   ...
#     ROLL, -2       OUT, -1           0        1         2        3         4
ROLL, OUT = -2, -1


def kept(sides: Matrix) -> Matrix:
    """The status of dice that are kept, showing these sides."""
    return 2 * sides


def aside(sides: Matrix) -> Matrix:
    """The status of dice that are set aside, showing these sides."""
    return np.asarray(2 * sides + 1)


def side_shown(statuses: Matrix) -> Matrix:
    """The side of each die that is kept or aside. OUT stays OUT."""
    return np.asarray(statuses >> 1)


def is_fixed(statuses: Matrix) -> Matrix:
    """Whether each die is aside or out, and so stays as it is. Those statuses are the odd ones."""
    return np.asarray(statuses & 1 == 1)


def fresh_statuses(dice: Dice, count: Column | None) -> list[Column]:
    """The statuses of a pool that starts again with `count` dice, or with all. The rest are out."""
    if dice.is_laid_out:  # like the tiles of Shut the Box, which are never rolled
        return [kept(np.array([sides_of(dice).index(face)])) for face in sorted(dice.faces)]
    if count is None:
        return [np.array([ROLL])] * dice.count
    wanted = apply("floor", count)
    return [np.where(die <= wanted, ROLL, OUT) for die in range(1, dice.count + 1)]


class Rolls(NamedTuple):
    """The table just after each of many rolls."""

    throws: Matrix
    """`throws[field, roll]`: the table just before."""
    sides: Matrix
    """`sides[die, roll]`, which is OUT for a die that is out."""
    scope: dict[str, Column]
    """The value of every name that an expression may read, with an entry for each roll.

    A pool is a matrix of faces, `[die, roll]`, in which ABSENT stands for a die that is not there.
    """

    @property
    def size(self) -> int:
        return int(self.throws.shape[1])

    def only(self, rows: Column) -> "Rolls":
        """Some of the rolls."""
        scope = {name: pick(column, rows) for name, column in self.scope.items()}
        return Rolls(self.throws[:, rows], self.sides[:, rows], scope)


class ThrowLayout:
    """Which fields of a throw hold the dice, the variables and the counts, and how to read them."""

    def __init__(
        self, rules: Rules, variables: Sequence[Quantity], tallies: Sequence[Quantity]
    ) -> None:
        self._rules = rules
        self.dice = slice(_FIRST_DIE, _FIRST_DIE + len(rules.single_dice))
        """The fields that hold the statuses. Those of the variables come next."""
        self.fields = self.dice.stop + len(variables)
        """How many fields a throw has."""
        # A tally has a count for each value that it might gain, and a deck for each of its faces.
        widths = {tally.name: len(tally.tallied) for tally in tallies}
        widths |= {deck.name: len(deck.ways_to) for deck in rules.decks_drawn_again}
        self.count_fields: dict[str, slice] = {}
        """By the name of a tally or a deck, the fields that hold its counts."""
        for name, width in widths.items():
            self.count_fields[name] = slice(self.fields, self.fields + width)
            self.fields += width

    def statuses(self, dice: Dice, throws: Matrix) -> Matrix:
        """`[die, throw]`: the statuses of one pool, as a view into `throws`."""
        dice_of_pool = self._rules.spans[dice.name]  # a slice of all the table's dice
        return throws[self.dice][dice_of_pool]

    def rolled(self, throws: Matrix) -> Matrix:
        """`[pool, throw]`: how many dice are about to be rolled."""
        rolling = throws[self.dice] == ROLL
        return np.stack([rolling[span].sum(axis=0) for span in self._rules.spans.values()])

    def gone(self, deck: Dice, throws: Matrix) -> Matrix | None:
        """`[side, throw]`: the cards drawn so far. None for a deck that is drawn from only once."""
        if deck.name not in self.count_fields:
            return None
        return throws[self.count_fields[deck.name]]

    def lack_cards(self, deck: Dice, throws: Matrix) -> Column:
        """Whether each throw draws more cards than the deck has left."""
        drawn = (self.statuses(deck, throws) == ROLL).sum(axis=0)
        return np.asarray(drawn > self._cards_left(deck, throws))

    def _cards_left(self, deck: Dice, throws: Matrix) -> Column:
        gone = self.gone(deck, throws)
        if gone is None:
            return np.full(throws.shape[1], deck.ways)
        return np.asarray(deck.ways - gone.sum(axis=0))

    def ways(self, throws: Matrix) -> list[int]:
        """For each throw, the number of equally likely ways that its dice can land."""
        ways = [1] * throws.shape[1]
        for dice, counts in zip(self._rules.dice, self.rolled(throws).tolist(), strict=True):
            cards_left = self._cards_left(dice, throws).tolist()
            for throw, count in enumerate(counts):
                if dice.is_deck:
                    ways[throw] *= perm(cards_left[throw], count)
                else:
                    ways[throw] *= dice.ways**count
        return ways

    def gone_after(self, deck: Dice, rolls: Rolls) -> Matrix:
        """`[side, roll]`: the cards gone from a deck that is drawn from again, with this roll's."""
        gone = rolls.throws[self.count_fields[deck.name]].copy()
        sides = rolls.sides[self._rules.spans[deck.name]]
        for card, statuses in enumerate(self.statuses(deck, rolls.throws)):
            drawing = np.flatnonzero(statuses == ROLL)  # the rolls that drew this card of the hand
            gone[sides[card, drawing], drawing] += 1
        return gone
