"""List every way that a throw's dice can land, with its chance, for the solver.

Arrays hold a face as its "side": its place, from 0, among the die's different faces in rising
order. A "hand" is the sides of one pool, in rising order, since the dice of a pool are alike.
Two coins have three hands: (0, 0), (0, 1) and (1, 1), with chances 1/4, 1/2 and 1/4.
An "outcome" is a hand for every pool on the table.

`Dice.ways_to` has each face's weight, or its copies in a deck, and `Dice.ways` is their total.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from math import comb, prod

import numpy as np

from dicebook.game.expression import Face
from dicebook.game.turn_model import Dice, Rules
from dicebook.simulation.encoding import Column, Matrix
from dicebook.simulation.example_hands import example_hands
from dicebook.simulation.limits import TURN, check_steps
from dicebook.simulation.matrices import ranges
from dicebook.simulation.pool_statistics import Statistic

# A large pool's hands can be grouped by what the rules read of them, such as their sum.
_FEW_HANDS = 2_000  # up to this many hands, listing them all is quicker than grouping them
_STEPS_TO_A_HAND = 4  # grouping is given up once it has taken this many steps for each hand


def sides_of(dice: Dice) -> list[Face]:
    """The face of each side."""
    return sorted(dice.ways_to)


def ways_to_sides(dice: Dice) -> Column:
    """For each side, how many of a die's equally likely ways, or a deck's cards, show it."""
    return np.array([dice.ways_to[face] for face in sides_of(dice)])


def count_hands(dice: Dice, count: int) -> int:
    """How many different hands `count` of these dice or cards can show."""
    if not dice.is_deck:
        return comb(len(dice.ways_to) + count - 1, count)
    hands_of_size = [1] + [0] * count
    for copies in dice.ways_to.values():
        # A hand takes from none up to all of the copies of this card.
        hands_of_size = [
            sum(hands_of_size[max(size - copies, 0) : size + 1]) for size in range(count + 1)
        ]
    return hands_of_size[count]


def count_outcomes(pools: Sequence[Dice], rolled: Sequence[int]) -> int:
    """How many ways the table can land, given how many dice of each pool are `rolled`."""
    return prod(count_hands(dice, count) for dice, count in zip(pools, rolled, strict=True))


class OutcomeLister:
    """Lists the outcomes of a throw. Where several play the same, one may stand for them all."""

    def __init__(
        self,
        rules: Rules,
        groups: Sequence[Sequence[Dice]] = (),
        statistics: Mapping[str, frozenset[Statistic] | None] | None = None,
    ) -> None:
        """Without `groups` and `statistics`, every hand of every pool is listed.

        A group has named dice that the rules treat alike, so that they can land as one pool.
        `statistics` has, by pool, all that the rules read of it, such as its sum; or None if they
        read the hand itself.
        """
        self._rules = rules
        self._groups = groups or [[dice] for dice in rules.dice]
        self._statistics = statistics or {}
        places: list[int] = []
        for group in self._groups:
            for dice in group:
                span = rules.spans[dice.name]  # the pool's slice of the table
                places += range(span.start, span.stop)
        self._table_order = np.argsort(places)
        """Puts dice that are listed group by group back in their order on the table."""

    def outcomes(self, rolled: Sequence[int]) -> tuple[Matrix, Column]:
        """`sides[die, outcome]` and their chances, given how many dice of each pool are rolled.

        The dice rolled are the first of their pool. Cards come from full decks.
        """
        counts = dict(zip(self._rules.spans, rolled, strict=True))
        sides = np.zeros((0, 1), dtype=np.int16)
        chances = np.ones(1)
        for group in self._groups:
            pool = replace(group[0], count=sum(dice.count for dice in group))
            count = sum(counts[dice.name] for dice in group)
            hands, hand_chances = _fewest_hands(pool, count, self._statistics.get(pool.name))
            _check_size(len(chances) * len(hand_chances), len(sides) + pool.count)
            # Pair every outcome so far with every hand of this pool.
            earlier = sides.repeat(len(hand_chances), axis=1)
            sides = np.vstack([earlier, np.tile(hands, len(chances))])
            chances = np.outer(chances, hand_chances).ravel()
        return sides[self._table_order], chances


def likelihood_ratio(deck: Dice, gone: Matrix, hands: Matrix) -> Column:
    """How many times as likely each hand is as it would be from the full deck.

    `gone[side, row]` is how many cards of each side have been drawn before `hands[card, row]`.
    """
    copies = ways_to_sides(deck)
    cards_left = deck.ways - gone.sum(axis=0)
    rows = np.arange(gone.shape[1])
    ratio = np.ones(len(rows))
    for card, side in enumerate(hands):
        # The card's chance is its copies over the cards to draw from, as the deck is and if full.
        copies_if_full = copies[side] - (hands[:card] == side).sum(axis=0)
        copies_left = (copies_if_full - gone[side, rows]).clip(0)
        ratio *= copies_left / copies_if_full * (deck.ways - card) / (cards_left - card)
    return ratio


def _fewest_hands(
    dice: Dice, count: int, statistics: frozenset[Statistic] | None
) -> tuple[Matrix, Column]:
    """Every hand and its chance; or, if that is quicker, one for each value of the statistics."""
    hands = count_hands(dice, count)
    found = None
    if statistics is not None and hands > _FEW_HANDS:
        found = example_hands(dice, count, statistics, _STEPS_TO_A_HAND * hands)
    if found:
        sides, chances = found
        # Dice that are not rolled get any side, since `Batch.land` does not read them.
        return np.pad(sides, ((0, dice.count - count), (0, 0))).astype(np.int16), chances
    _check_size(hands, dice.count)
    return _every_hand(dice, count)


def _check_size(hands: int, dice: int) -> None:
    """Raise TooLarge for too many hands. One of many dice takes more memory, so counts for more."""
    check_steps(hands, TURN)  # first, since the number may be too large for a float
    check_steps(hands * dice / 2, TURN)  # the limit is for hands of two dice


@lru_cache(maxsize=32)
def _every_hand(dice: Dice, count: int) -> tuple[Matrix, Column]:
    """`hands[die, hand]` and their chances, built a die at a time.

    Each partial hand is extended by every side from its last one up. A hand's chance is that of
    one order of its dice times the multinomial coefficient, which is also built die by die.
    """
    ways = ways_to_sides(dice)
    cards_from_side_up = ways[::-1].cumsum()[::-1]
    hands = np.zeros((dice.count, 1), dtype=np.int16)
    chances = np.ones(1)
    last_side = np.zeros(1, dtype=np.intp)
    repeats = np.zeros(1)  # how many dice of the hand show its last side
    for die in range(count):
        extensions = len(ways) - last_side
        parent = np.arange(len(last_side)).repeat(extensions)
        side = ranges(last_side, extensions)  # for each parent in turn, from its last side up
        repeats = np.where(side == last_side[parent], repeats[parent] + 1, 1)
        if dice.is_deck:
            has_a_copy = repeats <= ways[side]
            can_fill_hand = cards_from_side_up[side] - repeats >= count - die - 1
            possible = has_a_copy & can_fill_hand
            parent, side, repeats = parent[possible], side[possible], repeats[possible]
            chance = (ways[side] - repeats + 1) / (dice.ways - die)
        else:
            chance = ways[side] / dice.ways
        # The orders of a hand, n! / (repeats of each side)!, grow by this die's n / repeats.
        chances = chances[parent] * chance * (die + 1) / repeats
        hands = hands[:, parent]
        hands[die] = side
        last_side = side
    return hands, chances
