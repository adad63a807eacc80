"""Find the best mean total of a solo game whose turns differ, by backward induction.

Turns differ where the rules read the round or the bank, as when a 1 loses all that is banked. A
first pass goes forward, to find the totals that each round can start from. A second goes back, and
solves each round's turn from all of those totals, which a `TotalsGrid` numbers. Totals and scores
there count in "units", the step between possible totals, such as 1 or 1/2.

The player is a `FreePlayer`, who may make any of the rules' choices, and looks `reach` rolls ahead.
If that leaves out some play, the search is tried again with twice the reach, until it settles.
"""

from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np

from dicebook.exact.figures import as_expectation
from dicebook.game.expression import Number
from dicebook.game.model import Words
from dicebook.game.turn_model import Rules
from dicebook.optimal.best_turn import BestTurn
from dicebook.optimal.free_player import FreePlayer
from dicebook.optimal.search_limits import (
    FIRST_REACH_BY_STANDING,
    TOLERANCE,
    SearchResult,
    check_work,
    widen_until_settled,
)
from dicebook.optimal.stopping import stopping_scores
from dicebook.optimal.stopping_tables import rounds_left_to_show, solo_table
from dicebook.optimal.totals_grid import ONLY_ZERO, TotalsGrid
from dicebook.results.answers import Expectation
from dicebook.results.best_play import Policy
from dicebook.simulation.encoding import Column, Matrix
from dicebook.simulation.limits import TURN, check_steps


def best_total(rules: Rules, rounds: int, words: Words) -> tuple[Expectation, Policy]:
    """The best mean total over some rounds, with a table of when to stop."""
    return widen_until_settled(partial(_best_total, rules, rounds, words), FIRST_REACH_BY_STANDING)


class _Round(NamedTuple):
    turn: BestTurn
    totals: range
    """The totals that the round can start from. The turn's grid may hold more."""


def _best_total(
    rules: Rules, rounds: int, words: Words, reach: int
) -> SearchResult[tuple[Expectation, Policy]]:
    """Work back from the last round. A standing's value is the best mean of the points to come."""
    player = FreePlayer(rules, reach)
    sign = -1 if rules.lowest_wins else 1  # the solver maximises
    every_round = _every_round(player, rounds)
    # After the last round no points are to come, so one standing worth 0 serves for every total.
    later_grid, later_values = TotalsGrid(unit=1), np.zeros(1)
    stop_on = {}  # the poorest score to stop on, by rounds left and then by total
    for rounds_left, (turn, totals) in enumerate(reversed(every_round), start=1):
        worth = partial(_worth, turn.grid, sign, later_grid, later_values)
        if rounds_left in rounds_left_to_show(rounds):
            scores = zip(turn.grid.own_range, stopping_scores(turn, worth), strict=True)
            stop_on[rounds_left] = {total: score for total, score in scores if total in totals}
        later_grid, later_values = turn.grid, turn.values(worth)
    best = sign * float(later_values[0])  # the first round's, from a total of 0

    last_grid = every_round[-1].turn.grid
    table = solo_table(stop_on, last_grid, best, words, lowest_wins=rules.lowest_wins)
    answer = as_expectation(best, TOLERANCE), Policy(table=table)
    return SearchResult(value=best, is_cut=player.is_cut, result=answer)


def _every_round(player: FreePlayer, rounds: int) -> list[_Round]:
    """Work forward to find each round's totals, and make its turn.

    Two costs have limits: the rolls that are listed to make the turns' graphs, and the `work` of
    solving them. Each round's cost is projected over the rounds to come, which cost no less, so a
    game that is too long is refused early.
    """
    unit = player.unit()
    totals = ONLY_ZERO
    turn = player.turn(TotalsGrid(unit))
    every_round = []
    work = 0
    for round_ in range(1, rounds + 1):
        rounds_after = rounds - round_
        rolls_before = player.rolls_listed
        turns_still_to_make = rounds_after  # at worst, each later round needs a new graph
        fits_last_grid = totals[0] in turn.grid.own_range and totals[-1] in turn.grid.own_range
        if "round" in player.reads:  # the rules read the round, so each has a turn of its own
            turn = player.turn(TotalsGrid(unit, totals), round_)
        elif not fits_last_grid:
            spare = _spare_totals(player, unit, rounds_after)
            turn = player.turn(TotalsGrid(unit, range(totals.start, totals.stop + spare)))
            if spare:
                turns_still_to_make = 0
        rolls_in_turn = player.rolls_listed - rolls_before
        check_steps(player.rolls_listed + rolls_in_turn * turns_still_to_make, TURN)
        work += turn.work
        check_work(work + turn.work * rounds_after)
        every_round.append(_Round(turn, totals))
        if "banked" in player.reads:
            totals = turn.totals_after(totals)
    return every_round


def _spare_totals(player: FreePlayer, unit: Number, rounds_after: int) -> int:
    """How many more totals a grid needs to serve to the end of the game; 0 if that is not known.

    Where turns have no limit, the search caps the total. Past the cap the player stops after one
    roll, so each later round adds at most the best roll. With no cap, `most_in_a_roll` is 0.
    """
    return rounds_after * ceil(player.most_in_a_roll / unit)


def _worth(
    grid: TotalsGrid,
    sign: int,
    later_grid: TotalsGrid,
    later_values: Column,
    standings: Matrix,
    scores: Matrix,
) -> Matrix:
    """What a score is worth: its own points, and the value of the total that it leads to."""
    new_totals = grid.own[standings] + scores  # `standings` are places in the grid
    later = later_grid.number(new_totals)  # the places of those totals in the next round's grid
    return np.asarray(sign * float(grid.unit) * scores + later_values[later])
