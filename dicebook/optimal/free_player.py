"""A player who may make any of the rules' choices, and their best turn from a grid of standings.

Such a player, who follows no strategy, is "free". Their turn is a graph whose nodes are throws,
forks (where they choose) and endings (the scores that they can finish on).

A grid numbers every pair of the player's own total and the other's. It counts totals in "units",
the step between possible totals: 1 in Pig, or 1/2 in a game of half points.

Standings from which the rules play alike form a class, and share one piece of that graph. They
still differ in what each score is worth: 10 points may win from one, and not from another. The
caller says so with a function, `worth(standings, scores)`. So the solver takes one standing of
every class at a time, and each such set is a "case".

`members[class, case]` is the standing's number. If standings 0, 1 and 2 form one class and 3
another, `members` is [[0, 1, 2], [3, 3, 3]]: three cases, with the short class padded.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import lcm
from typing import NamedTuple

import numpy as np

from dicebook.exact.distribution import common_step
from dicebook.exact.independent_turns import OPENING
from dicebook.game.expression import Number, tidy
from dicebook.game.turn_model import STANDING_NAMES, Rules
from dicebook.optimal.choice_graph import ChoiceGraph, padded
from dicebook.optimal.choice_rules import free_batch
from dicebook.optimal.choices import Choices, Horizon
from dicebook.optimal.totals_grid import TotalsGrid, TurnChances, Worth
from dicebook.optimal.turn_solver import LoopBudget, TurnSolver, nonzero
from dicebook.simulation.encoding import Column, Matrix, decode
from dicebook.simulation.expressions import Columns
from dicebook.simulation.limits import TURN, check_steps
from dicebook.simulation.matrices import distinct, pick

_VALUES_AT_ONCE = 1_500_000  # to bound the memory of one lot of cases
_SLACK = 1e-12  # so that rounding cannot make a score that just reaches the ceiling fall short
# A graph is solved a layer of nodes at a time, and its `work` is the sums and comparisons in all
# the layers. The widest layer, which needs a value in memory for each, is taken to have a quarter.
_WORK_TO_A_VALUE = 4


class Cases(NamedTuple):
    """Some cases that have been solved together."""

    members: Matrix
    is_real: Matrix
    """Which of the members are not padding."""
    values: Matrix
    """`values[node, case]`, under the best play."""


class BestTurn:
    """A free turn from every standing of a grid. It can be solved for any worth of its scores."""

    def __init__(
        self, grid: TotalsGrid, solver: TurnSolver, members: Matrix, is_real: Matrix
    ) -> None:
        self.grid = grid
        self.graph = solver.graph
        self._solver = solver
        self._members = members
        self._is_real = is_real
        self.scores = grid.in_units(self.graph.ending_scores)
        """The score of each ending, in the grid's units."""
        self._class_of_ending = self.graph.ending_contexts
        self._case_count = members.shape[1]
        self.work = self.graph.work * self._case_count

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


class FreePlayer:
    """Makes the `BestTurn` for any grid.

    A turn that could go on for ever is cut short in two ways. After `reach` rolls, a move is left
    out if it leads to a throw not yet seen. And the player stops once their total is at a ceiling.
    """

    def __init__(self, rules: Rules, reach: int, goal: Number | None = None) -> None:
        self._batch = free_batch(rules)
        """The rules of a turn, applied to arrays."""
        self._reach = reach
        self._ceiling = goal
        """The total at which the player is made to stop: the goal, or one made up below."""
        self._budget = LoopBudget()
        self._solvers: dict[bytes, TurnSolver] = {}
        self.reads = self._batch.names & STANDING_NAMES
        """The names of the standing that the rules of a turn read."""
        self.is_cut = False
        """Whether any play was left out, as beyond reach."""
        self.spent = 0
        """How many rolls have been worked through, which counts against the limit on steps."""
        self.opening, _, _ = self._group_standings(OPENING, banked=np.zeros(1))
        """The solver of the game's first turn."""
        self.most_in_a_roll: Number = 0
        """The most that one roll scores, if a ceiling had to be made up from it."""
        # If turns have no limit and read the bank, each of ever more totals needs its own graph.
        # So the total is capped too, at what `reach` of the best rolls would score.
        totals_run_away = goal is None and self.is_cut and not rules.lowest_wins
        if totals_run_away and "banked" in self.reads:
            self.most_in_a_roll = max(0, *self._scores_of_one_roll())
            if self.most_in_a_roll:
                self._ceiling = reach * self.most_in_a_roll

    def _scores_of_one_roll(self) -> list[Number]:
        """The scores on which the game's first turn can end, with a reach of one roll."""
        opening = self._batch.contexts(OPENING)
        one_roll = Choices(self._batch, opening, size=1, horizon=Horizon(rolls=1))
        _, encoded_scores = one_roll.endings.rows
        return [decode(score) for score in encoded_scores.tolist()]

    def unit(self, more: Iterable[Number] = ()) -> Number:
        """The step between possible totals, judged from the first turn and some more scores."""
        scores = [*map(decode, self.opening.graph.ending_scores.tolist()), *more]
        if self.reads:  # later turns may score what the first cannot, so no whole step is skipped
            return tidy(Fraction(1, lcm(*(score.denominator for score in scores))))
        return common_step(scores)

    def turn(self, grid: TotalsGrid, round_: int = 1) -> BestTurn:
        """The turn from every standing of a grid."""
        # Rules that ignore the standing can reuse the first turn's graph. But that graph stops at
        # the score that takes 0 to the ceiling, which is too soon for a negative total.
        opening_goes_far_enough = self._ceiling is None or grid.own_range.start == 0
        if not self.reads and opening_goes_far_enough:
            members = np.arange(grid.size)[None]
            return BestTurn(grid, self.opening, members, np.ones(members.shape, dtype=bool))
        banked = grid.own * float(grid.unit)
        return BestTurn(grid, *self._group_standings(grid.standings(round_), banked))

    def _group_standings(
        self, standings: Columns, banked: Column
    ) -> tuple[TurnSolver, Matrix, Matrix]:
        """Sort standings into classes: their solver, `members`, and which members are real."""
        # A standing's "context" has the value of every name that holds for the whole turn.
        contexts = self._batch.contexts(standings)
        # `[field, standing]`: all that the rules read of a standing, which decides its class.
        what_rules_read = self._batch.standing_classes(contexts)
        examples, class_of = distinct(what_rules_read)  # `examples` has one standing of each class
        class_of = np.broadcast_to(class_of, len(banked))
        by_class = class_of.argsort(kind="stable")
        places, is_real = padded(class_of[by_class], len(examples))
        members = by_class[places]

        key = what_rules_read[:, examples].tobytes()  # grids with the same classes share a solver
        enough = None  # for each class, the score that takes even its lowest total to the ceiling
        if self._ceiling is not None:
            enough = float(self._ceiling) - banked[members].min(axis=1) - _SLACK
            key += enough.tobytes()
        if key not in self._solvers:
            one_of_each = {name: pick(column, examples) for name, column in contexts.items()}
            self._solvers[key] = self._new_solver(one_of_each, len(examples), enough)
        return self._solvers[key], members, is_real

    def _new_solver(self, contexts: Columns, size: int, enough: Column | None) -> TurnSolver:
        choices = Choices(self._batch, contexts, size, Horizon(self._reach, enough))
        self.is_cut |= choices.is_cut
        self.spent += choices.spent
        check_steps(self.spent, TURN)
        return TurnSolver(ChoiceGraph(choices), self._budget)
