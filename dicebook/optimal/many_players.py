"""Find one player's best chance of winning, when two or more others keep to their strategies.

The replying player is "free": they may make any of the rules' choices. The value of a standing is
that player's chance of winning from it, whoever is to move.

The values come from backward induction. A race has no last turn to start from, so it goes back a
round at a time until a further round changes no value by as much as 1e-13.

A standing is every player's total, so only short games and low goals can be solved. A "grid"
numbers all the standings before one turn, so that an array can hold a value for each. Totals and
scores are counted in "units", the step between possible totals: 1/2 in a game of half points.

A turn may have no limit, so the free player looks only `reach` rolls ahead. The whole search is
repeated with twice the reach, until no play is cut off or the answer stops changing.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from dicebook.exact.figures import as_expectation
from dicebook.exact.solve import solved
from dicebook.exact.turn_table import TurnTable
from dicebook.game.expression import Number
from dicebook.game.model import Part
from dicebook.optimal.best_turn import BestTurn
from dicebook.optimal.free_player import FreePlayer
from dicebook.optimal.search_limits import (
    FIRST_REACH_BY_STANDING,
    TOLERANCE,
    NoBestPlay,
    SearchResult,
    check_work,
    widen_until_settled,
)
from dicebook.optimal.totals_grid import ONLY_ZERO, TotalsGrid, TurnChances, Worth, strategy_chances
from dicebook.results.best_play import Reply
from dicebook.results.wording import listed
from dicebook.simulation.encoding import Column, Matrix
from dicebook.simulation.seat import Seat

_SETTLED = 1e-13
_WORK_IN_A_TURN = 10_000  # charged for a turn's calls to NumPy, however small its arrays are
_RACE_REACH = 400  # rolls; the goal ends a turn long before

_Turn = BestTurn | TurnChances
"""One turn, from every standing of a grid. The replying player's is a `BestTurn`, whose choices
depend on what each score is worth. Any other player's is `TurnChances`: three parallel arrays, with
an entry (standing, score, chance) for each way that the turn can end."""


def best_reply_to_all(part: Part, player: int) -> Reply:
    """One player's best chance of winning."""
    if part.rules.round_start:
        raise NoBestPlay("three or more players do not see the latest turns")
    solution = solved(part)
    goal = part.goal(part.rules.inputs) if part.goal else None

    def search(reach: int) -> SearchResult[float]:
        solver = _ReplySolver(part, player, reach, goal)
        chance = solver.solve_match() if goal is None else solver.solve_race(goal)
        return SearchResult(value=chance, is_cut=solver.free_player.is_cut, result=chance)

    chance = widen_until_settled(search, _RACE_REACH if part.goal else FIRST_REACH_BY_STANDING)
    before = as_expectation(solution.wins[player], solution.lost)
    wins = as_expectation(chance, TOLERANCE)
    return Reply(_labels_of_others(part, player), player, wins, before, name=part.called(player))


def _labels_of_others(part: Part, player: int) -> str:
    """The others' strategies as `bold' and 'safe`: the outer quotes are added in printing."""
    others = [strategy.label for seat, strategy in enumerate(part.players) if seat != player]
    return listed([f"'{label}'" for label in dict.fromkeys(others)]).strip("'")


@dataclass(frozen=True, kw_only=True)
class _EveryTotalGrid(TotalsGrid):
    """Every combination of all the players' totals, with the last player's changing fastest.

    `own` is the total of the player who is to move, and `other` is the best of the rest.
    """

    ranges: tuple[range, ...]
    """The totals that each player can have."""
    mover: int
    lowest_wins: bool

    @property
    def size(self) -> int:
        return math.prod(map(len, self.ranges))

    @cached_property
    def totals(self) -> Matrix:
        """`totals[player, standing]`."""
        places = np.indices([len(totals) for totals in self.ranges]).reshape(len(self.ranges), -1)
        return np.asarray(places + [[totals.start] for totals in self.ranges])

    @cached_property
    def own(self) -> Column:
        return np.asarray(self.totals[self.mover])

    @cached_property
    def other(self) -> Column:
        others = np.delete(self.totals, self.mover, axis=0)
        return np.asarray(others.min(axis=0) if self.lowest_wins else others.max(axis=0))


class _ReplySolver:
    """Finds one player's best chance, looking ahead at most `reach` rolls in a turn."""

    def __init__(self, part: Part, player: int, reach: int, goal: Number | None) -> None:
        self._part = part
        self._player = player
        self._seats = range(len(part.players))
        self.free_player = FreePlayer(part.rules, reach, goal)
        without_figures = replace(part, figures=())  # only the scores matter here
        self._strategies = [TurnTable(Seat(without_figures, seat)) for seat in self._seats]
        scores = (score for turn in solved(part).turns for score in turn.scores)
        self._unit = self.free_player.unit(scores)
        self._work = 0

    def solve_match(self) -> float:
        """The best chance of winning a match of some rounds."""
        turns, final_ranges = self._every_turn()
        later = self._grid(final_ranges, self._player)  # the grid to which `values` belongs
        has_won = later.own < later.other if later.lowest_wins else later.own > later.other
        values = has_won.astype(float)
        for grid, round_ in reversed(turns):
            values = self._values(self._turn(grid, round_), partial(_worth, grid, later, values))
            later = grid
        return float(values[0])  # the first turn's grid has one standing, with every total at 0

    def _every_turn(self) -> tuple[list[tuple[_EveryTotalGrid, int]], tuple[range, ...]]:
        """Work forward to each turn's grid and round, and the totals that the match can end on."""
        # The range of totals that each player can have so far.
        ranges = [ONLY_ZERO for _ in self._seats]
        turns = []
        for round_ in range(1, (self._part.rounds or 1) + 1):
            for mover in self._seats:
                grid = self._grid(tuple(ranges), mover)
                turns.append((grid, round_))
                scores = _scores(self._turn(grid, round_))
                own = ranges[mover]
                ranges[mover] = range(own.start + int(scores.min()), own.stop + int(scores.max()))
        return turns, tuple(ranges)

    def solve_race(self, goal: Number) -> float:
        """The best chance of being the first to the goal."""
        short_of_goal = range(math.ceil(goal / self._unit))
        ranges = tuple(short_of_goal for _ in self._seats)
        grids = [self._grid(ranges, mover) for mover in self._seats]
        reads = self.free_player.reads.union(*(table.seat.reads for table in self._strategies))
        if "round" in reads:
            raise NoBestPlay("the game is a race whose play changes from round to round")
        turns = [self._turn(grid, round_=1) for grid in grids]
        if any(_scores(turn).min() < 0 for turn in turns):
            raise NoBestPlay("three or more players race, and a turn can lose points")
        # The grids differ only in who moves, so they number the standings alike: 0 is the start.
        values: Column = np.zeros(grids[0].size)
        while True:
            before = values
            for mover in reversed(self._seats):
                values = self._values(turns[mover], partial(self._race_worth, grids[mover], values))
            if np.abs(values - before).max() < _SETTLED:
                return float(values[0])

    def _race_worth(
        self, grid: _EveryTotalGrid, values: Column, standings: Matrix, scores: Matrix
    ) -> Matrix:
        """As `_worth`, but a score that reaches the goal decides the game."""
        goal = grid.own_range.stop  # a race's grid has just the totals that are short of the goal
        finishes = grid.own[standings] + scores >= goal
        if_not_finished = _worth(grid, grid, values, standings, np.where(finishes, 0, scores))
        if_finished = 1.0 if grid.mover == self._player else 0.0
        return np.where(finishes, if_finished, if_not_finished)

    def _grid(self, ranges: tuple[range, ...], mover: int) -> _EveryTotalGrid:
        lowest_wins = self._part.rules.lowest_wins
        return _EveryTotalGrid(
            self._unit, ranges[mover], ranges=ranges, mover=mover, lowest_wins=lowest_wins
        )

    def _turn(self, grid: _EveryTotalGrid, round_: int) -> _Turn:
        if grid.mover == self._player:
            return self.free_player.turn(grid, round_)
        return strategy_chances(self._strategies[grid.mover], grid, round_)

    def _values(self, turn: _Turn, worth: Worth) -> Column:
        """The replying player's chance from each standing, just before someone's turn.

        `worth(standings, scores)` gives that chance once the turn has ended with each score.
        """
        if isinstance(turn, BestTurn):
            self._spend(turn.work)
            return turn.values(worth)
        self._spend(len(turn.score))
        weighted = turn.chance * worth(turn.standing, turn.score)
        return np.bincount(turn.standing, weighted)  # the sum for each standing

    def _spend(self, work: int) -> None:
        """Count a turn's work, and raise TooLarge if the search has taken too much."""
        self._work += work + _WORK_IN_A_TURN
        check_work(self._work)


def _scores(turn: _Turn) -> Column:
    """Every score that a turn can make."""
    return turn.scores if isinstance(turn, BestTurn) else turn.score


def _worth(
    grid: _EveryTotalGrid, later: _EveryTotalGrid, values: Column, standings: Matrix, scores: Matrix
) -> Matrix:
    """The value, on the later grid, of each standing once the mover has added a score."""
    # A standing's number has the totals as its digits: with totals of 0 to 9, (3, 0, 7) is 307.
    number = np.zeros_like(scores)
    for seat, totals in enumerate(later.ranges):
        total = grid.totals[seat][standings]
        if seat == grid.mover:
            total = total + scores
        number = number * len(totals) + total - totals.start
    return np.asarray(values.take(number))
