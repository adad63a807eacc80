"""Roll dice and deal cards at random, for many turns at once.

A result is given as its "side": the face's place, from 0, among the die's different faces in rising
order. A "throw" is one turn's dice just before a roll. A die or a deck has `ways` equally likely
numbers: a die with the weights 1, 1 and 4 has six, of which the last four show side 2.
"""

import numpy as np
from numpy.random import Generator

from dicebook.game.turn_model import Dice
from dicebook.simulation.batch import Batch
from dicebook.simulation.dice_outcomes import ways_to_sides
from dicebook.simulation.encoding import Column, Matrix


def roll_dice(batch: Batch, throws: Matrix, rng: Generator) -> Matrix:
    """`[die, throw]`: a side for each die on the table, whether or not the throw rolls it."""
    size = throws.shape[1]
    sides = []
    for dice in batch.rules.dice:
        if dice.is_deck:
            sides.append(_deal(dice, batch.layout.gone(dice, throws), size, rng))
        else:
            sides.append(sides_shown(dice, rng.integers(dice.ways, size=(dice.count, size))))
    return np.vstack(sides)


def sides_shown(dice: Dice, numbers: Matrix) -> Matrix:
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
