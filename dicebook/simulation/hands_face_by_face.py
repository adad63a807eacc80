"""Group a pool's hands by any statistics, deciding for one face at a time how many dice show it.

This serves for cards too, and for a statistic such as the sum of the highest three dice. Its work
grows as the cube of the number of dice.

A "hand" is the faces that a pool shows, in any order. Arrays hold a face as its "side": its place,
from 0, among the die's different faces in rising order. `Dice.ways_to` has each face's weight, or
its copies in a deck.

A `Statistic` is `distinct`, `most_alike` or a sum. In a sum, a die adds `worth[side]` if it is at
one of the `ranks`, where 1 is the highest die, -1 the lowest, and None means all. The result,
`Hands`, is `sides[die, hand]` with their chances.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import comb
from typing import NamedTuple

import numpy as np

from dicebook.game.turn_model import Dice
from dicebook.simulation.encoding import Column, Matrix
from dicebook.simulation.matrices import distinct, ranges
from dicebook.simulation.pool_statistics import Hands, Statistic


class _Placed(NamedTuple):
    """For each state that one side led to, one way to have come to it."""

    source: Column
    """The number of the state before that side was decided."""
    showing: Column
    """How many dice show the side."""


def hands_face_by_face(
    dice: Dice, rolled: int, tracked: tuple[Statistic, ...], most_steps: int
) -> Hands | None:
    """An example hand for each value of the statistics; None if that takes too many steps.

    It goes from the highest side down. A state is the number of dice placed so far, and then each
    statistic so far.

    Take the sum of three dice. After the 6s the states are (0, 0), (1, 6), (2, 12) and (3, 18).
    After the 4s, the dice 6 and 4 and the dice 5 and 5 have both led to (2, 10), and are one state.
    """
    ways = [number for _, number in sorted(dice.ways_to.items())]
    counted = [_dice_counted(statistic, rolled) for statistic in tracked]
    states = np.zeros((1 + len(tracked), 1), np.int64)  # a column for each state
    chances: Column = np.ones(1)
    history = []
    steps = 0
    for side in reversed(range(len(ways))):
        left = rolled - states[0]
        ways_lower = sum(ways[:side])
        fewest, most = _can_show(dice, left, ways[side], ways_lower)
        # Each state branches into one for each number of dice that can show this side.
        branches = int((most - fewest + 1).sum())
        steps += branches
        sides_yet_to_branch = max(side - 1, 0)  # the lowest side takes what is left
        if steps + branches * sides_yet_to_branch > most_steps:
            return None
        source = np.arange(len(left)).repeat(most - fewest + 1)
        showing = ranges(fewest, most - fewest + 1)
        chance = _chances_to_show(dice, rolled, ways[side], ways_lower)[left[source], showing]
        after = states[:, source]
        _place_dice(after, side, showing, tracked, counted)
        examples, groups = distinct(after)  # equal states merge, and their chances add up
        states = after[:, examples]
        chances = np.bincount(groups, chances[source] * chance)
        history.append(_Placed(source[examples], showing[examples]))
    return _traced_back(history), chances


def _can_show(dice: Dice, left: Column, ways: int, ways_lower: int) -> tuple[Column, Column]:
    """The fewest and the most of the dice left that can show a side.

    `ways` is the side's weight, or its copies in a deck. `ways_lower` sums those of lower sides.
    """
    if dice.is_deck:
        return np.maximum(left - ways_lower, 0), np.minimum(left, ways)
    if ways_lower == 0:  # the lowest side takes all that are left
        return left, left
    return np.zeros_like(left), left


def _place_dice(
    states: Matrix, side: int, showing: Column, tracked: Sequence[Statistic], counted: list[Column]
) -> None:
    """Update each state, in place, for `showing` more dice that show this side."""
    placed = states[0]
    for statistic, counted_among, so_far in zip(tracked, counted, states[1:], strict=True):
        if statistic.kind == "sum":
            # Dice are placed from the highest down, so the new ones have the next ranks.
            newly_counted = counted_among[placed + showing] - counted_among[placed]
            so_far += statistic.worth[side] * newly_counted
        elif statistic.kind == "distinct":
            so_far[showing > 0] += 1
        else:  # most_alike
            np.maximum(so_far, showing, out=so_far)
    placed += showing


def _chances_to_show(dice: Dice, rolled: int, ways: int, ways_lower: int) -> Matrix:
    """By `[n, k]`, the chance that k of n dice show a side, given that none shows a higher one.

    It is hypergeometric for cards, and binomial for dice.
    """
    n, k = np.ogrid[: rolled + 1, : rolled + 1]
    if dice.is_deck:
        of_side = _binomials(ways, rolled)
        of_lower = _binomials(ways_lower, rolled)
        of_either = _binomials(ways + ways_lower, rolled)
        return np.asarray(of_side[k] * of_lower[n - k] / of_either.clip(1)[n])
    share = ways / (ways + ways_lower)
    orders = np.array([_binomials(size, rolled) for size in range(rolled + 1)])
    return np.asarray(orders * share**k * (1 - share) ** (n - k).clip(0))


@lru_cache(maxsize=256)
def _binomials(among: int, most: int) -> Column:
    """The ways to choose 0, 1... `most` things from `among` things."""
    return np.array([comb(among, k) for k in range(most + 1)], float)


def _dice_counted(statistic: Statistic, rolled: int) -> Column:
    """How many of the highest 0, 1, 2... dice a sum takes in.

    For the highest two of four dice, that is 0, 1, 2, 2, 2.
    """
    ranks = range(1, rolled + 1) if statistic.ranks is None else statistic.ranks
    from_top = [rank if rank > 0 else rolled + 1 + rank for rank in ranks if abs(rank) <= rolled]
    return np.bincount(np.array(from_top, np.intp), minlength=rolled + 1).cumsum()


def _traced_back(history: list[_Placed]) -> Matrix:
    """`hands[die, state]` for the final states, found by tracing each back, lowest side first."""
    size = len(history[-1].source)
    state = np.arange(size)
    showing_by_side = []
    for source, showing in reversed(history):
        showing_by_side.append(showing[state])
        state = source[state]
    sides = np.tile(np.arange(len(history), dtype=np.int16), size)
    hand_after_hand = sides.repeat(np.array(showing_by_side).T.ravel())
    return hand_after_hand.reshape(size, -1).T
