"""Solve one turn from every standing of a grid at once, given what each score is worth.

A standing is a pair of totals, and the grid numbers them. The turn is a graph whose nodes are
throws, forks (where the player chooses) and endings (the scores that they can finish on).

Standings from which the rules play alike form a class, and share one piece of that graph. They
still differ in what each score is worth: 10 points may win from one, and not from another. The
caller says so with a function, `worth(standings, scores)`. So one pass over the graph can solve one
standing of every class, and each such set of standings is a "case".

If standings 0, 1 and 2 form one class and 3 another, there are three cases:

                 case 0   case 1   case 2
    class 0         0        1        2
    class 1         3        3        3      the last two are padding
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dicebook.optimal.choice_graph import padded
from dicebook.optimal.totals_grid import TotalsGrid, TurnChances, Worth
from dicebook.optimal.turn_solver import TurnSolver, nonzero
from dicebook.simulation.encoding import Column, Matrix

_VALUES_AT_ONCE = 1_500_000  # to bound the memory of one lot of cases
# A graph is solved a layer of nodes at a time, and its `work` is the sums and comparisons in all
# the layers. The widest layer, which needs a value in memory for each, is taken to have a quarter.
_WORK_TO_A_VALUE = 4


class StandingsByClass(NamedTuple):
    """The standings of a grid, with a row for each class and a column for each case."""

    members: Matrix
    is_real: Matrix
    """Which of the members are not padding."""

    @classmethod
    def of(cls, class_of_standing: Column, class_count: int) -> "StandingsByClass":
        """Put each class's standings in a row, and pad a short row by repeating its first."""
        by_class = class_of_standing.argsort(kind="stable")
        places, is_real = padded(class_of_standing[by_class], class_count)
        return cls(by_class[places], is_real)


class Cases(NamedTuple):
    """Some cases that have been solved together."""

    members: Matrix
    """`members[class, case]`: the number of that standing."""
    is_real: Matrix
    values: Matrix
    """`values[node, case]`, under the best play."""


class BestTurn:
    """A turn with every choice left open, which can be solved for any worth of its scores."""

    def __init__(self, grid: TotalsGrid, solver: TurnSolver, classes: StandingsByClass) -> None:
        self.grid = grid
        self.graph = solver.graph
        self._solver = solver
        self._members, self._is_real = classes
        self.scores = grid.in_units(self.graph.ending_scores)
        """The score of each ending, in units: the step between the grid's totals."""
        self._class_of_ending = self.graph.ending_contexts  # the graph has a context per class
        self._case_count = classes.members.shape[1]
        self.work = self.graph.work * self._case_count
        """The sums and comparisons that it takes to solve every case."""

    def solve(self, worth: Worth) -> Iterator[Cases]:
        """Solve every case, as many at a time as memory allows."""
        values_in_a_case = max(self.graph.size, self.graph.work // _WORK_TO_A_VALUE)
        lot_size = max(1, _VALUES_AT_ONCE // values_in_a_case)
        for first in range(0, self._case_count, lot_size):
            lot = slice(first, first + lot_size)
            members = self._members[:, lot]
            # `[ending, case]`: the standing. With one class, a single row serves every ending.
            standings = members if len(members) == 1 else members[self._class_of_ending]
            values = self._solver.solve(worth(standings, self.scores[:, None]))
            yield Cases(members, self._is_real[:, lot], values)

    def values(self, worth: Worth) -> Column:
        """What the best turn is worth from each standing."""
        values = np.empty(self.grid.size)
        for cases in self.solve(worth):
            values[cases.members] = cases.values[self.graph.start_nodes]
        return values

    def values_and_chances(self, worth: Worth) -> tuple[Column, TurnChances]:
        """What the best turn is worth from each standing, and the chances of its scores."""
        values = np.empty(self.grid.size)
        lots = []
        for cases in self.solve(worth):
            values[cases.members] = cases.values[self.graph.start_nodes]
            lots.append(self.chances_in(cases))
        return values, TurnChances.joined(lots)

    def chances_in(self, cases: Cases) -> TurnChances:
        """The chances of the scores, when each fork takes the option of highest value."""
        chances = self._solver.ending_chances(cases.values)
        classes = self._class_of_ending
        ending, case = nonzero((chances > 0) & cases.is_real[classes])
        standing = cases.members[classes[ending], case]
        return TurnChances(standing, self.scores[ending], chances[ending, case])

    def totals_after(self, before: range) -> range:
        """The range of totals that the player can have after this turn, given the range before."""
        totals = self.grid.own[self._members]
        classes = self._class_of_ending
        # For each ending, the totals that it can be added to.
        low = np.maximum(totals.min(axis=1)[classes], before.start)
        high = np.minimum(totals.max(axis=1)[classes], before.stop - 1)
        can_happen = low <= high
        lowest = int((low + self.scores)[can_happen].min())
        highest = int((high + self.scores)[can_happen].max())
        return range(lowest, highest + 1)
