"""Group a pool's hands by their sum, highest die or lowest die, adding one die at a time.

One die has the sums 1 to 6. Another gives 36 pairs, which merge into the 11 sums 2 to 12, and so
on. Each sum remembers one way to come to it, from which an example hand is traced back.

A "hand" is the faces that a pool shows, in any order. Arrays hold a face as its "side": its place,
from 0, among the die's different faces in rising order. A `Statistic` is such a sum, and its
`worth` has what each side adds. Its `ranks` say which dice count: None for all, (1,) for the
highest, and (-1,) for the lowest. The result, `Hands`, is `sides[die, hand]` with their chances.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dicebook.simulation.encoding import Column
from dicebook.simulation.limits import STEPS
from dicebook.simulation.matrices import distinct
from dicebook.simulation.pool_statistics import LEAST_CHANCE, Hands, Statistic

_FOLDS: dict[tuple[int, ...] | None, np.ufunc] = {None: np.add, (1,): np.maximum, (-1,): np.minimum}
"""How one more die changes a statistic of all the dice, of the highest, and of the lowest."""


def can_add_die_by_die(statistic: Statistic) -> bool:
    """Whether its next value follows from the next die alone. The second highest's does not."""
    return statistic.kind == "sum" and statistic.ranks in _FOLDS


def hands_die_by_die(
    weights: tuple[int, ...], rolled: int, tracked: tuple[Statistic, ...], most_steps: int
) -> Hands | None:
    """An example hand for each value of the statistics; None if that takes too many steps."""
    return _shared_solver(weights, tracked).hands(rolled, most_steps)


class _Added(NamedTuple):
    """For each state that one more die led to: its chance, and one way to have come to it."""

    chances: Column
    source: Column
    """The number of the state before that die."""
    side: Column


class _DieByDie:
    """Adds one die at a time. A state is the value of each statistic so far.

    Every smaller pool is solved on the way, so a sweep of the number of dice does the work once.
    """

    def __init__(self, weights: tuple[int, ...], tracked: tuple[Statistic, ...]) -> None:
        worth = np.array([statistic.worth for statistic in tracked]).reshape(-1, len(weights))
        self._sides, alike = distinct(worth)  # sides that are worth the same count as one
        self._worth = worth[:, self._sides]
        self._chances = np.bincount(alike, weights) / sum(weights)
        self._folds = [_FOLDS[statistic.ranks] for statistic in tracked]
        self._states = self._worth
        self._history = [_Added(self._chances, np.zeros_like(self._sides), self._sides)]

    def hands(self, rolled: int, most_steps: int) -> Hands | None:
        """Add dice until there are `rolled`; None as soon as that looks like too much work."""
        while len(self._history) < rolled:
            done, states = len(self._history), self._states.shape[1]
            states_at_the_end = states * rolled / done  # if they grow in line with the dice
            mean_states = (states + states_at_the_end) / 2
            steps_left = mean_states * len(self._sides) * (rolled - done)
            too_many_to_hold = states * rolled > 2 * STEPS  # STEPS is for hands of two dice
            if steps_left > most_steps or too_many_to_hold:
                return None
            self._add_die()
        return self._traced_back(rolled)

    def _traced_back(self, rolled: int) -> Hands:
        """A hand for each state of so many dice, found from its last die to its first."""
        chances = self._history[rolled - 1].chances
        state = np.arange(len(chances))
        sides = []
        for added in reversed(self._history[:rolled]):
            sides.append(added.side[state])
            state = added.source[state]
        return np.sort(np.array(sides, np.int16), axis=0), chances

    def _add_die(self) -> None:
        chances = np.outer(self._history[-1].chances, self._chances).ravel()
        after = np.empty((len(self._folds), len(chances)), np.int64)
        for statistic, fold in enumerate(self._folds):
            after[statistic] = fold.outer(self._states[statistic], self._worth[statistic]).ravel()
        examples, groups = distinct(after)  # equal states merge, and their chances add up
        self._states = after[:, examples]
        source, side = np.divmod(examples, len(self._sides))
        merged = np.bincount(groups, chances).clip(LEAST_CHANCE)
        self._history.append(_Added(merged, source, self._sides[side]))


_shared_solver = lru_cache(maxsize=4)(_DieByDie)
