"""Find the play that most often wins a match of some rounds, against a rival's fixed strategy.

It is backward induction. After the last turn, a standing is worth 1 if the player has won, and 0
otherwise: a tie is not a win. Before each earlier turn, it is worth the best chance of winning
from there.

A standing is both totals or, if the rules and the rival need no more, only the lead: 34 against 30
is then held as 4 against 0. Only the leads "in doubt" are solved, from which the match can still go
either way. A lead beyond them takes the value of the nearest one, which is all but 0 or 1.

The player who replies is a `FreePlayer`, who may make any legal choice. A `TotalsGrid` numbers the
standings from which one turn can start, so that an array can hold a value for each. Totals, leads
and scores are whole numbers of a "unit", the step between possible totals: 1/2 with half points.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import sqrt
from typing import NamedTuple

import numpy as np

from dicebook.exact.figures import as_expectation
from dicebook.exact.solve import solved
from dicebook.game.model import Part, Words
from dicebook.optimal.best_turn import BestTurn
from dicebook.optimal.free_player import FreePlayer
from dicebook.optimal.match_rival import Rival, RivalTurn
from dicebook.optimal.search_limits import (
    FIRST_REACH_BY_STANDING,
    TOLERANCE,
    SearchResult,
    check_work,
    widen_until_settled,
)
from dicebook.optimal.stopping import stopping_scores
from dicebook.optimal.stopping_tables import match_table, rounds_left_to_show
from dicebook.optimal.totals_grid import TotalsGrid, Worth
from dicebook.results.best_play import Policy, Reply, TextTable
from dicebook.simulation.encoding import Column, Matrix
from dicebook.simulation.limits import TURN, check_steps

_SETTLED = 1e-14
"""Leads from which the match is this nearly won or lost are treated as one."""
_SETTLED_FOR_TABLE = 1e-4
"""Leads from which it is this nearly won or lost are left out of the table."""
_LEADS_IN_DOUBT = 2
"""The number of leads in doubt is about this, times the widest score, times the square root of the
rounds. The estimate serves only to refuse a long match early."""

_WinChance = Callable[[Matrix, Matrix], Matrix]
"""The replying player's chance of winning, given their own total and the rival's."""


def best_match_reply(part: Part, player: int, words: Words) -> Reply:
    """The best chance of winning for one player of two, with a table of when to stop.

    A turn may have no limit, so the search looks only `reach` rolls ahead. That is doubled until
    the chance settles, or until no play lies beyond it.
    """

    def search(reach: int) -> SearchResult[tuple[float, _MatchSolver]]:
        match = _MatchSolver(part, player, reach)
        chance = match.solve()
        return SearchResult(value=chance, is_cut=match.free_player.is_cut, result=(chance, match))

    chance, match = widen_until_settled(search, FIRST_REACH_BY_STANDING)
    return Reply(
        against=part.players[1 - player].label,
        player=player,
        wins=as_expectation(chance, TOLERANCE),
        before=as_expectation(solved(part).wins[player]),
        policy=Policy(table=match.table(words)),
        name=part.called(player),
    )


class _Stage(NamedTuple):
    """One player's turn; or both turns of a round, if neither player sees the other's."""

    round: int
    player_moves: bool
    rival_moves: bool


class _MatchSolver:
    """Finds the best reply of the player in one seat, looking ahead at most `reach` rolls."""

    def __init__(self, part: Part, seat: int, reach: int) -> None:
        self._rules = part.rules
        self._rounds = part.rounds or 1
        self._stages = _stages(part, seat)
        self.free_player = FreePlayer(part.rules, reach)
        self._rival = Rival(part, 1 - seat)
        rules_ignore_standing = not self.free_player.reads
        self._by_lead = rules_ignore_standing and self._rival.needs_only_lead
        """Whether a standing is held as just the lead, rather than as both totals."""

        # Finding the rival's scores takes a while, so a match that is too long is refused first.
        self._check_length(self.free_player.turn(TotalsGrid(self.free_player.unit())))
        rival_scores = list(solved(part).turns[1 - seat].scores)
        self._unit = self.free_player.unit(rival_scores)
        first_turn = self.free_player.turn(TotalsGrid(self._unit))
        self._check_length(first_turn)
        scores = [*first_turn.scores.tolist(), *(score // self._unit for score in rival_scores)]
        self._widest_score = max(1, *map(abs, scores))

        # The poorest score to stop on, by rounds left and then by lead.
        self._stop_on: dict[int, dict[int, float]] = {}

    def _check_length(self, turn: BestTurn) -> None:
        """Raise TooLarge if solving this turn at every lead, in every round, is too much work."""
        leads = _LEADS_IN_DOUBT * int(np.abs(turn.scores).max()) * sqrt(self._rounds)
        check_work(self._rounds * leads * turn.work)

    def solve(self) -> float:
        """The best chance of winning, from the start of the match.

        It goes from the last stage to the first. As each is taken up, `win_chance` and `in_doubt`
        describe the standings just after it. They are then replaced by those just before it.
        """
        grids = [] if self._by_lead else self._grids_of_totals()
        win_chance: _WinChance = self._has_won
        in_doubt = range(-1, 2)  # the final leads: behind, level and ahead
        for number, stage in reversed(list(enumerate(self._stages))):
            grid = self._grid_of_leads(in_doubt, number) if self._by_lead else grids[number]
            rival = self._rival_turn(grid, stage.round) if stage.rival_moves else None
            worth = partial(_worth, grid, rival, win_chance)
            if stage.player_moves:
                values = self._take_best_turn(grid, stage.round, worth)
            else:  # only the rival moves, which is as if the player had scored 0
                values = worth(np.arange(grid.size), np.array(0))
            win_chance = partial(self._look_up, grid, values)
            in_doubt = _leads_in_doubt(grid, values)  # read only when solving by the lead
        no_points = np.array(0)
        return min(1.0, float(win_chance(no_points, no_points)))

    def _has_won(self, own: Matrix, other: Matrix) -> Matrix:
        return np.asarray(own < other if self._rules.lowest_wins else own > other, dtype=float)

    def _look_up(self, grid: TotalsGrid, values: Column, own: Matrix, other: Matrix) -> Matrix:
        """The values of the standings with these totals, or of the nearest on the grid."""
        return values.take(grid.number(own - other) if self._by_lead else grid.number(own, other))

    def _grid_of_leads(self, in_doubt: range, stages_before: int) -> TotalsGrid:
        """The leads that a stage can start from, and still end among those in doubt.

        If -1 to 1 are in doubt after a stage that can move the lead by 6, they are -7 to 7. With
        only one stage before it, no lead can be beyond 6, so they are cut to -6 to 6.
        """
        turns_in_stage = 2 if self._rules.round_start else 1
        swing = turns_in_stage * self._widest_score  # the most that one stage can move the lead
        furthest = swing * stages_before  # the largest lead that the earlier stages can give
        low, high = np.clip(
            [in_doubt.start - swing, in_doubt.stop - 1 + swing], -furthest, furthest
        )
        return TotalsGrid(self._unit, range(low, high + 1))

    def _grids_of_totals(self) -> list[TotalsGrid]:
        """Work forward to the totals that each stage can start from.

        Two costs have limits: the rolls that are listed, and the sums and comparisons that
        solving will take (`work`). A later turn costs no less than an earlier one, so both are
        projected to the end of the match, and a match that is too long is refused early.
        """
        grids = [TotalsGrid(self._unit)]
        stages_a_round = len(self._stages) // self._rounds
        work = 0
        for number, stage in enumerate(self._stages[:-1]):
            grid = after = grids[-1]
            if stage.player_moves:
                rolls_before = self.free_player.rolls_listed
                turn = self.free_player.turn(grid, stage.round)
                after = replace(after, own_range=turn.totals_after(grid.own_range))
                # About how many more turns the player has after this one.
                turns_left = (len(self._stages) - number) / stages_a_round - 1
                rolls_in_turn = self.free_player.rolls_listed - rolls_before
                check_steps(self.free_player.rolls_listed + rolls_in_turn * turns_left, TURN)
                work += turn.work
                check_work(work + turn.work * turns_left)
            if stage.rival_moves:
                totals = grid.other + self._rival_turn(grid, stage.round).scores
                after = replace(after, other_range=range(totals.min(), totals.max() + 1))
            grids.append(after)
        return grids

    def _rival_turn(self, grid: TotalsGrid, round_: int) -> RivalTurn:
        if self._by_lead:
            return self._rival.turn_at_leads(grid, round_)
        return self._rival.turn(grid, round_)

    def _take_best_turn(self, grid: TotalsGrid, round_: int, worth: Worth) -> Column:
        """The chance of winning from each standing. It also notes when to stop, for the table."""
        turn = self.free_player.turn(grid, round_)
        check_work(turn.work)
        values = turn.values(worth)
        rounds_left = self._rounds - round_ + 1
        if self._by_lead and rounds_left in rounds_left_to_show(self._rounds):
            is_undecided = np.abs(values - 0.5) < 0.5 - _SETTLED_FOR_TABLE  # near neither 0 nor 1
            scores = stopping_scores(turn, worth)[is_undecided]
            leads = grid.own[is_undecided].tolist()
            self._stop_on[rounds_left] = dict(zip(leads, scores, strict=True))
        return values

    def table(self, words: Words) -> TextTable | None:
        """When to stop, by lead and rounds left. None unless the match was solved on the lead."""
        return match_table(self._stop_on, self._unit, words, lowest_wins=self._rules.lowest_wins)


def _stages(part: Part, seat: int) -> list[_Stage]:
    """The stages of the whole match, in the order of play."""
    stages = []
    for round_ in range(1, (part.rounds or 1) + 1):
        if part.rules.round_start:  # each player sees only the totals as the round began
            stages.append(_Stage(round_, player_moves=True, rival_moves=True))
        else:
            for mover in (0, 1):
                stages.append(_Stage(round_, player_moves=mover == seat, rival_moves=mover != seat))
    return stages


def _worth(
    grid: TotalsGrid,
    rival: RivalTurn | None,
    win_chance: _WinChance,
    standings: Matrix,
    scores: Matrix,
) -> Matrix:
    """The chance of winning once the player adds these scores, and any rival has had a turn."""
    own = grid.own[standings] + scores
    other = grid.other[standings]
    if rival is None:
        return win_chance(own, other)
    ways = zip(rival.scores[:, standings], rival.chances[:, standings], strict=True)
    return np.asarray(sum(chance * win_chance(own, other + score) for score, chance in ways))


def _leads_in_doubt(grid: TotalsGrid, values: Column) -> range:
    """The leads whose values differ from those at both ends of the grid, and one more each way.

    If the leads -3 to 3 have the values 0, 0, 0, 0.5, 1, 1, 1, that is -1 to 1. The extra lead on
    each side stands for all beyond it, since `_look_up` takes the nearest lead on a grid.
    """
    # How many leads at each end of the grid have the same value as the very end.
    settled_below = np.argmax(np.abs(values - values[0]) > _SETTLED)
    settled_above = np.argmax(np.abs(values[::-1] - values[-1]) > _SETTLED)
    return range(grid.own_range.start + settled_below - 1, grid.own_range.stop - settled_above + 1)
