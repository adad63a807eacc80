"""Find one example hand for each value of what the rules read of a pool, such as its sum.

Twenty dice have 53,130 hands, but only 101 sums. If the sum is the only statistic that is read,
101 hands stand for them all, each with the chance of its sum. This file chooses the method:

    die by die      sums, counts, the highest and the lowest, of dice
    by matches      `most_alike` and `distinct` of fair dice, as in the birthday problem
    face by face    any statistics, and cards too, but its work grows as the cube of the dice

A "hand" is the faces that a pool shows, in any order. Each method returns `Hands`: the matrix
`sides[die, hand]`, in which a side is a face's place from 0, and an array of their chances. Every
`Statistic` but `most_alike` and `distinct` is of the kind "sum", even a count or the highest die.
"""

from functools import lru_cache

from dicebook.game.turn_model import Dice
from dicebook.simulation.hands_by_matches import hands_by_matches
from dicebook.simulation.hands_die_by_die import can_add_die_by_die, hands_die_by_die
from dicebook.simulation.hands_face_by_face import hands_face_by_face
from dicebook.simulation.limits import STEPS
from dicebook.simulation.pool_statistics import Hands, Statistic

_MOST_STEPS_DIE_BY_DIE = 50 * STEPS  # enough for the sum of 200 dice with 100 sides
_MOST_STEPS_FACE_BY_FACE = 4 * STEPS


@lru_cache(maxsize=32)
def example_hands(
    dice: Dice, rolled: int, statistics: frozenset[Statistic], most_steps: int
) -> Hands | None:
    """Group the hands of `rolled` of a pool's dice. None if that would take too many steps."""
    tracked = tuple(sorted(statistics, key=str))
    if not dice.is_deck:
        weights = tuple(weight for _, weight in sorted(dice.ways_to.items()))
        if all(map(can_add_die_by_die, tracked)):
            return hands_die_by_die(
                weights, rolled, tracked, min(most_steps, _MOST_STEPS_DIE_BY_DIE)
            )
        is_fair = len(set(weights)) == 1
        reads_only_matches = all(statistic.kind != "sum" for statistic in tracked)
        if is_fair and reads_only_matches:
            return hands_by_matches(dice, rolled, tracked)
    return hands_face_by_face(dice, rolled, tracked, min(most_steps, _MOST_STEPS_FACE_BY_FACE))
