"""Model a race to a goal: its standings, and where each score of a turn leads from each of them.

A standing is the total of the player who is to move, and then the opponent's, which is always 0 in
a solo race. A player at (30, 50) who scores 10 hands the other the standing (50, 40).

A grid numbers the standings: with totals from 0 to 99, (30, 50) is number 3050. `grid.own` and
`grid.other` have the two totals of every standing, and most arrays here are indexed in that way.
A `Worth` is a function `worth(standings, scores)`: the value of ending a turn with those scores.

`race_solver` finds the best play in this model.
"""

from math import ceil
from typing import NamedTuple

import numpy as np

from dicebook.game import limits
from dicebook.game.expression import Number
from dicebook.game.turn_model import Rules
from dicebook.optimal.best_turn import BestTurn
from dicebook.optimal.free_player import FreePlayer
from dicebook.optimal.search_limits import NoBestPlay, check_work
from dicebook.optimal.totals_grid import ONLY_ZERO, TotalsGrid, TurnChances, Worth
from dicebook.simulation.encoding import Column, Matrix

_SPARE_ROLLS = 60  # a turn is explored for this many, and two more for each point of the goal
_PASSES = 2
"""A race needs several passes, so it is allowed a smaller share of the work in each."""


class RaceTurn(NamedTuple):
    """One way to play a turn, as its chances to score nothing, reach the goal, or move on."""

    stays: Column
    """For each standing, the chance that the totals do not change."""
    finishes: Column
    """For each standing, the chance of reaching the goal."""
    # The other three arrays have an entry for each way to move on.
    standing: Column
    """The standing from which the turn is played."""
    leads_to: Column
    """The standing that the next player to move sees."""
    chance: Column

    def onward(self, values: Column) -> Column:
        """For each standing, the sum over the ways to move on of their chance times their value."""
        return np.bincount(self.standing, self.chance * values.take(self.leads_to), len(values))


class Race:
    """Every standing short of the goal, and the turn from each with every choice left open.

    If turns can lose points, totals have no lower limit, so they are held at a floor: `setbacks`
    times the worst loss. With a worst loss of 5 and 8 setbacks, no total falls below -40. The
    caller raises `setbacks` until the floor makes no difference.
    """

    def __init__(self, rules: Rules, goal: Number, players: int, setbacks: int) -> None:
        self.has_opponent = players == 2
        rolls_ahead = min(limits.ROLLS, _SPARE_ROLLS + 2 * ceil(goal))
        player = FreePlayer(rules, rolls_ahead, goal)  # one who is bound by no strategy
        unit = player.unit()
        self.goal = ceil(goal / unit)
        """The goal in units. A unit is the step between possible totals, usually 1 point."""
        self.free_turn = self._turn_from_every_total(player, unit, floor=0)
        """Finds the best turn from every standing, given what each score is worth."""
        lowest_total = self.free_turn.totals_after(range(self.goal)).start
        self.has_floor = lowest_total < 0
        if self.has_floor:
            self.free_turn = self._turn_from_every_total(
                player, unit, floor=setbacks * lowest_total
            )
        self.grid = self.free_turn.grid
        self.opening = int(self.grid.number(np.array(0), 0))
        """The number of the standing at which the game begins."""
        self.after_no_score = self._next_standing(np.arange(self.grid.size), 0)
        """Each standing as the next player sees it, after a turn that scores nothing."""

    def _turn_from_every_total(self, player: FreePlayer, unit: Number, floor: int) -> BestTurn:
        totals = range(floor, self.goal)
        turn = player.turn(TotalsGrid(unit, totals, totals if self.has_opponent else ONLY_ZERO))
        if player.is_cut:  # some play went on beyond the rolls that were explored
            raise NoBestPlay("the game has turns that can go on without nearing the goal")
        check_work(_PASSES * turn.work)
        return turn

    def _next_standing(self, standings: Matrix, scores: Matrix | int) -> Matrix:
        """The standing that the next player sees after each score, or `grid.size` at the goal."""
        grid = self.grid
        total = grid.own[standings] + scores
        seen = (
            grid.number(grid.other[standings], total) if self.has_opponent else grid.number(total)
        )
        return np.where(total >= self.goal, grid.size, seen)

    def race_turn(self, turn: TurnChances) -> RaceTurn:
        """Sort a turn's scores into those that stay put, finish the race, or move on."""
        size = self.grid.size
        after = self._next_standing(turn.standing, turn.score)
        stays = after == self.after_no_score[turn.standing]
        finishes = after == size
        moves = ~(stays | finishes)
        return RaceTurn(
            stays=np.bincount(turn.standing, np.where(stays, turn.chance, 0), size),
            finishes=np.bincount(turn.standing, np.where(finishes, turn.chance, 0), size),
            standing=turn.standing[moves],
            leads_to=after[moves],
            chance=turn.chance[moves],
        )

    def worth(self, values: Column, at_goal: float) -> Worth:
        """What each score is worth, given the value of each standing as the next mover sees it.

        With a goal of 100, scoring 10 from (30, 50) is worth `table[40, 50]`, which is the value of
        the standing (50, 40). Scoring 70 or more reads the last row, and is worth `at_goal`.
        """
        goal_row = len(self.grid.own_range)  # an added last row, for every total at the goal
        width = len(self.grid.other_range)
        # `table[this player's new total, the other's total]`. The next mover sees those two the
        # other way round, hence the transpose.
        table = values.reshape(width, -1).T if self.has_opponent else values[:, None]
        flat_table = np.vstack([table, np.full(width, at_goal)]).ravel()

        def worth(standings: Matrix, scores: Matrix) -> Matrix:
            row, column = np.divmod(standings, width)  # before scoring
            # This is table[row + scores, column], worked out in place since the array is large.
            places = np.clip(row + scores, 0, goal_row)
            places *= width
            places += column
            return np.asarray(flat_table.take(places))

        return worth

    def worth_against(self, their_chances: Column) -> Worth:
        """What each score is worth, given the opponent's chance when it is their turn."""
        return self.worth(1 - their_chances, at_goal=1.0)

    def best_turn(self, worth: Worth) -> tuple[Column, RaceTurn]:
        """The best turn's value from each standing, and how that turn goes."""
        values, chances = self.free_turn.values_and_chances(worth)
        return values, self.race_turn(chances)
