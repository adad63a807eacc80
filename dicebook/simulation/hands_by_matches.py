"""Group the hands of fair dice by how their faces match, as in the birthday problem.

The dice 2, 2, 2, 5, 6 have a `most_alike` of 3, and 3 `distinct` faces. If the rules read no more
than that, one hand can stand for all with the same two numbers. Their chance is found by counting.

A "hand" is the faces that a pool shows, in any order. Arrays hold a face as its "side": its place,
from 0, among the die's different faces in rising order. The result, `Hands`, is `sides[die, hand]`
with their chances.
"""

from functools import lru_cache
from math import comb, perm

import numpy as np

from dicebook.game.turn_model import Dice
from dicebook.simulation.encoding import Matrix
from dicebook.simulation.matrices import distinct
from dicebook.simulation.pool_statistics import LEAST_CHANCE, Hands, Statistic


def hands_by_matches(dice: Dice, rolled: int, tracked: tuple[Statistic, ...]) -> Hands:
    """An example hand for each value of the `tracked` statistics, with that value's chance."""
    # The table serves any fewer dice too, so a sweep needs only a few sizes of it.
    next_power_of_2 = 1 << (rolled - 1).bit_length()
    size = min(dice.count, next_power_of_2)
    table = _chances_of_matches(len(dice.ways_to), size)[rolled]
    most, different = table.nonzero()
    read = [most if statistic.kind == "most_alike" else different for statistic in tracked]
    # Merge the pairs that agree in all that is read: one pair of each group, and each pair's group.
    examples, groups = distinct(np.array(read))
    chances = np.bincount(groups, table[most, different])
    most, different = most[examples], different[examples]
    # The first `most` dice show one side, and the rest are dealt out among the other sides.
    die = np.arange(rolled)[:, None]
    sides = np.where(die < most, 0, 1 + (die - most) % np.maximum(different - 1, 1))
    return np.sort(sides, axis=0), chances


@lru_cache(maxsize=4)
def _chances_of_matches(sides: int, size: int) -> Matrix:
    """By `[n, m, d]`, the chance that n dice show d different faces, with m of the commonest.

    `splits[n, d]` is the ways to split n dice into d groups of at most m: a restricted Stirling
    number. The last die joins one of the groups or starts its own, less the ways in which the group
    that it joined was already full. The numbers are Python's own, so that the subtraction is exact.
    """
    groups = np.arange(size + 1, dtype=object)
    # A split into d groups comes up in as many ways as its groups can be given different faces.
    faces_for_groups = [perm(sides, d) for d in groups]
    chance_of_a_split = [
        np.array([ways / sides**n for ways in faces_for_groups[: n + 1]]) for n in groups
    ]
    chances = np.zeros((size + 1, size + 1, size + 1))
    splits = np.zeros((size + 1, size + 1), dtype=object)
    splits[0, 0] = 1
    for m in range(1, size + 1):
        for n in range(m, size + 1):
            row = groups[1 : n + 1] * splits[n - 1, 1 : n + 1] + splits[n - 1, :n]
            if n > m:
                row -= comb(n - 1, m) * splits[n - 1 - m, :n]
            # `splits[n]` is still for groups of at most m - 1, so the rest have a group of just m.
            with_a_full_group = (row - splits[n, 1 : n + 1]).astype(float)
            splits[n, 1 : n + 1] = row
            d = np.flatnonzero(with_a_full_group[:sides]) + 1
            chance = with_a_full_group[d - 1] * chance_of_a_split[n][d]
            chances[n, m, d] = chance.clip(LEAST_CHANCE)
    return chances
