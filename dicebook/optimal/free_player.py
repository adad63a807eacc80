"""Build the turn of a "free" player, who has no strategy and may make any of the rules' choices.

`FreePlayer.turn(grid)` lists every way to play the turn, as a graph, and returns a `BestTurn` that
can solve it. The grid numbers the standings from which the turn can start: the pairs of the
player's own total and the other's. It counts totals in "units", the step between possible totals:
1 in Pig, or 1/2 in a game of half points.

Listing a turn is slow, so standings from which the rules play alike form a class, which is listed
once. Rules that read only `banked >= 50` have two classes, and rules that read no total have one.
"""

from collections.abc import Iterable
from fractions import Fraction
from math import lcm

import numpy as np

from dicebook.exact.distribution import common_step
from dicebook.exact.independent_turns import OPENING
from dicebook.game.expression import Number, tidy
from dicebook.game.turn_model import STANDING_NAMES, Rules
from dicebook.optimal.best_turn import BestTurn, StandingsByClass
from dicebook.optimal.choice_graph import ChoiceGraph
from dicebook.optimal.choice_rules import free_batch
from dicebook.optimal.choices import Choices, Horizon
from dicebook.optimal.totals_grid import TotalsGrid
from dicebook.optimal.turn_solver import LoopBudget, TurnSolver
from dicebook.simulation.encoding import Column, decode
from dicebook.simulation.expressions import Columns
from dicebook.simulation.limits import TURN, check_steps
from dicebook.simulation.matrices import distinct, pick

_SLACK = 1e-12  # so that rounding cannot make a score that just reaches the ceiling fall short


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
        """The total at which the player is made to stop: the goal, a cap, or None for neither."""
        self._budget = LoopBudget()
        self._solvers: dict[bytes, TurnSolver] = {}
        self.reads = self._batch.names & STANDING_NAMES
        """The names of the standing that the rules of a turn read."""
        self.is_cut = False
        """Whether any play was left out, as beyond reach."""
        self.rolls_listed = 0
        """How many rolls have been worked through, which counts against the limit on steps."""
        self.opening, _ = self._solver_and_classes(OPENING, banked=np.zeros(1))
        """The solver of the game's first turn."""
        self.most_in_a_roll: Number = 0
        """The most that one roll scores, if the total had to be capped; or else 0."""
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

    def unit(self, other_scores: Iterable[Number] = ()) -> Number:
        """The step between possible totals, judged from the first turn and any other scores."""
        scores = [*map(decode, self.opening.graph.ending_scores.tolist()), *other_scores]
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
            one_class = StandingsByClass(members, is_real=np.ones(members.shape, dtype=bool))
            return BestTurn(grid, self.opening, one_class)
        banked = grid.own * float(grid.unit)
        solver, classes = self._solver_and_classes(grid.standings(round_), banked)
        return BestTurn(grid, solver, classes)

    def _solver_and_classes(
        self, standings: Columns, banked: Column
    ) -> tuple[TurnSolver, StandingsByClass]:
        """Sort standings into classes, and find or make the solver of their turns."""
        # A standing's "context" has the value of every name that holds for the whole turn.
        contexts = self._batch.contexts(standings)
        # `[field, standing]`: all that the rules read of a standing, which decides its class.
        what_rules_read = self._batch.standing_classes(contexts)
        examples, class_of = distinct(what_rules_read)  # `examples` has one standing of each class
        classes = StandingsByClass.of(np.broadcast_to(class_of, len(banked)), len(examples))

        key = what_rules_read[:, examples].tobytes()  # grids with the same classes share a solver
        # For each class, the score that takes even its lowest total to the ceiling.
        stop_score = None
        if self._ceiling is not None:
            stop_score = float(self._ceiling) - banked[classes.members].min(axis=1) - _SLACK
            key += stop_score.tobytes()
        if key not in self._solvers:
            one_of_each = {name: pick(column, examples) for name, column in contexts.items()}
            self._solvers[key] = self._new_solver(one_of_each, len(examples), stop_score)
        return self._solvers[key], classes

    def _new_solver(self, contexts: Columns, size: int, stop_score: Column | None) -> TurnSolver:
        choices = Choices(self._batch, contexts, size, Horizon(self._reach, stop_score))
        self.is_cut |= choices.is_cut
        self.rolls_listed += choices.rolls_listed
        check_steps(self.rolls_listed, TURN)
        return TurnSolver(ChoiceGraph(choices), self._budget)
