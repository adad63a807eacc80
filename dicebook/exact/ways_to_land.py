"""Count the ways for the dice or cards of one roll to land, for the rows of the Odds sheet.

Order does not matter, so two dice have 21 outcomes. That of (2, 5) has 2 `ways`, `out_of` 36.

A die has "live weights" if they follow an input, so that the sheet must work out its chances. It is
left out of `out_of`, and the outcome's `live_faces` count the faces that such dice show.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, product
from math import comb, factorial, prod
from typing import NamedTuple

from dicebook.game.expression import Face
from dicebook.game.turn_model import Dice, Rules
from dicebook.results.outcomes import LiveFace, Outcome
from dicebook.rules.dealer import cards_left, numbers_for
from dicebook.rules.explorer import Numbers, TurnState
from dicebook.rules.turn import Fate, Gone


class _Hand(NamedTuple):
    """One result of rolling some dice of a pool, in whatever order they fall."""

    numbers: list[int]
    """For each die, a result of RANDBETWEEN that would give its face."""
    ways: int
    """How many equally likely rolls give it: on two dice, 2 for (2, 5) and 1 for (5, 5)."""


def outcomes_of(rules: Rules, rolled: Sequence[int], state: TurnState) -> dict[Numbers, Outcome]:
    """Every way for a throw to land, if it rolls `rolled[pool]` dice of each pool.

    A key has the random number that each die draws, or 0 if it is not rolled. The caller fills in
    each outcome's position and faces.
    """
    throw, pools = state.throw, rules.dice
    # A die's top is the n of its RANDBETWEEN(1, n), or 0 if it is not rolled.
    tops = zip(rules.single_dice, state.tops, strict=True)
    out_of = prod(top for dice, top in tops if top and not dice.live_weights)
    hands = [_hands(dice, count, throw.gone) for dice, count in zip(pools, rolled, strict=True)]
    outcomes = {}
    for hand_of_each_pool in product(*hands):
        drawn = (number for hand in hand_of_each_pool for number in hand.numbers)
        numbers = tuple(next(drawn) if fate is Fate.ROLL else 0 for fate in throw.fates)
        ways = prod(hand.ways for hand in hand_of_each_pool)
        live_faces = Counter(
            LiveFace(pool, number)
            for pool, hand in enumerate(hand_of_each_pool)
            if pools[pool].live_weights
            for number in hand.numbers
        )
        outcomes[numbers] = Outcome(
            position=0, faces=(), ways=ways, out_of=out_of, live_faces=live_faces
        )
    return outcomes


def _hands(dice: Dice, count: int, gone: Gone) -> Iterator[_Hand]:
    """Each different result of rolling `count` dice of a pool, or of drawing that many cards.

    `gone` has the cards that the turn has drawn already.
    """
    if dice.is_deck:
        left = Counter(cards_left(dice, gone))
        for hand in _hands_of_cards(sorted(left.items()), count):
            choices = prod(comb(left[face], copies) for face, copies in Counter(hand).items())
            yield _Hand(numbers_for(dice, hand, gone), factorial(count) * choices)
    else:
        for hand in combinations_with_replacement(sorted(dice.ways_to), count):
            orders = factorial(count) // prod(map(factorial, Counter(hand).values()))
            yield _Hand(numbers_for(dice, hand), orders * prod(dice.ways_to[face] for face in hand))


def _hands_of_cards(deck: list[tuple[Face, int]], count: int) -> Iterator[tuple[Face, ...]]:
    """Each sorted hand of `count` cards, from a deck given as its faces and their copies."""
    if count == 0:
        yield ()
        return
    for place, (lowest, copies) in enumerate(deck):
        higher = deck[place + 1 :]
        # Take enough of the hand's lowest face that the higher cards can fill the rest.
        fewest = max(1, count - sum(its_copies for _, its_copies in higher))
        for taken in reversed(range(fewest, min(copies, count) + 1)):
            for rest in _hands_of_cards(higher, count - taken):
                yield (lowest,) * taken + rest
