"""The best mean score for one player: of one turn, or in total over some rounds.

A turn is a graph whose nodes are throws, forks (where the player chooses) and endings (scores).
The endings are numbered first, and the throws from `graph.first_throw`. `values[node, 0]` is a
node's mean score under the best play. The scores are stored as integers, which `decode` reads.
A turn's best mean is given as a fraction where it can be: the exact mean of the policy found.

Where the rules read the bank or the round, turns differ, and the best total is found by backward
induction over the rounds. A turn is then solved from a "grid": a range of the player's totals.
Totals and scores there count in "units", the step between possible totals, such as 1 or 1/2.

Either search looks `reach` rolls ahead, and is "cut" if that leaves out some play. It is then tried
again with twice the reach, until its answer settles.
"""

from fractions import Fraction
from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np

from dicebook.exact.figures import as_expectation
from dicebook.exact.in_fractions import in_fractions
from dicebook.game.expression import show
from dicebook.game.model import Words
from dicebook.game.turn_model import Rules
from dicebook.optimal.advice import advise
from dicebook.optimal.choice_graph import ChoiceGraph
from dicebook.optimal.free_player import BestTurn, FreePlayer
from dicebook.optimal.search_limits import (
    FIRST_REACH,
    FIRST_REACH_BY_STANDING,
    TOLERANCE,
    SearchResult,
    check_work,
    widen_until_settled,
)
from dicebook.optimal.stopping import (
    by_rounds_left,
    round_totals,
    rounds_left_to_show,
    stopping_scores,
    stopping_table,
)
from dicebook.optimal.totals_grid import ONLY_ZERO, TotalsGrid
from dicebook.optimal.turn_solver import TIE, greedy_policy
from dicebook.results.answers import Expectation
from dicebook.results.best_play import Policy
from dicebook.simulation.encoding import Column, Matrix, as_floats, decode
from dicebook.simulation.limits import TURN, check_steps


def best_turn(rules: Rules) -> tuple[Expectation, Policy] | None:
    """The best mean of the first turn; None if there turns out to be nothing to choose."""
    sign = _sign(rules)

    def search(reach: int) -> SearchResult[tuple[ChoiceGraph, Matrix]]:
        solver = FreePlayer(rules, reach).opening  # the first turn, with every choice allowed
        graph = solver.graph
        values = solver.solve(sign * as_floats(graph.ending_scores)[:, None])
        return SearchResult(values[graph.start_nodes[0], 0], graph.choices.is_cut, (graph, values))

    graph, values = widen_until_settled(search, FIRST_REACH)
    if not len(graph.forks):
        return None
    fraction = None if graph.choices.is_cut else _exact_mean(graph, values)
    if fraction is None:
        best = as_expectation(sign * float(values[graph.start_nodes[0], 0]), TOLERANCE)
    else:
        best = as_expectation(fraction)
    return best, Policy(advise(graph, values[:, 0]))


def best_total(rules: Rules, rounds: int, words: Words) -> tuple[Expectation, Policy]:
    """The best mean total over some rounds, with a table of when to stop."""
    return widen_until_settled(partial(_best_total, rules, rounds, words), FIRST_REACH_BY_STANDING)


def _sign(rules: Rules) -> int:
    """The solver maximises, so scores are negated where the lowest wins."""
    return -1 if rules.lowest_wins else 1


def _exact_mean(graph: ChoiceGraph, values: Matrix) -> Fraction | None:
    """The mean score of the best policy, from its Markov chain; None if too large for fractions."""
    # `policy[node]` is the throw or ending that play goes on to: at a fork, its best option.
    policy = greedy_policy(graph, values, TIE)[:, 0]
    throws = _throws_reached(graph, policy)
    # `in_fractions` wants the throws reached numbered from 0, which is the start, and ending n
    # written as ~n. In the graph, the endings are the nodes below `first_throw`.
    target_of_node = np.zeros(graph.first_fork, dtype=int)
    target_of_node[: graph.first_throw] = ~np.arange(graph.first_throw)
    target_of_node[graph.first_throw + throws] = np.arange(len(throws))
    # Every way for those throws to land: the throw's place in `throws`, the node, and the chance.
    source, landing, chance = graph.landings.of(throws)
    transitions = np.stack([source, target_of_node[policy[landing]], chance])
    # The equally likely ways for each throw to land, which are the denominators of its chances.
    ways = graph.choices.batch.layout.ways(graph.choices.throws.rows[:, throws])
    exact = in_fractions(ways, transitions, start=0)
    if exact is None:
        return None
    scores = graph.ending_scores.tolist()
    return Fraction(sum(decode(scores[ending]) * p for ending, p in exact.endings.items()))


def _throws_reached(graph: ChoiceGraph, policy: Column) -> Column:
    """The numbers of the throws that a policy can come to, in breadth-first order."""
    reached = new = policy[graph.start_nodes] - graph.first_throw
    while len(new):
        _, landing, _ = graph.landings.of(new)
        following = policy[landing] - graph.first_throw  # negative for an ending
        new = np.setdiff1d(following[following >= 0], reached)
        reached = np.append(reached, new)
    return reached


class _Round(NamedTuple):
    turn: BestTurn
    totals: range
    """The totals that the round can start from. The turn's grid may hold more."""


def _best_total(
    rules: Rules, rounds: int, words: Words, reach: int
) -> SearchResult[tuple[Expectation, Policy]]:
    """Work back from the last round. A standing's value is the best mean of the points to come."""
    player = FreePlayer(rules, reach)
    sign = _sign(rules)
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

    rows = _banks_to_show(every_round[-1].turn.grid, best)
    columns = by_rounds_left(stop_on)
    table = stopping_table("Banked", rows, columns, words, lowest_wins=rules.lowest_wins)
    return SearchResult(best, player.is_cut, (as_expectation(best, TOLERANCE), Policy(table=table)))


def _every_round(player: FreePlayer, rounds: int) -> list[_Round]:
    """Work forward to find each round's totals, and make its turn.

    There are two limits: on the rolls worked through to make the graphs (`spent`), and on the sums
    and comparisons that solve them (`work`). Each round's cost is projected over the rounds to
    come, which cost no less, so a game that is too long is refused early.
    """
    unit = player.unit()
    totals = ONLY_ZERO
    turn = player.turn(TotalsGrid(unit))
    every_round = []
    work = 0
    for round_ in range(1, rounds + 1):
        rounds_after = rounds - round_
        spent_before = player.spent
        turns_still_to_make = rounds_after  # at worst, each later round needs a new graph
        if "round" in player.reads:  # the rules read the round, so each has a turn of its own
            turn = player.turn(TotalsGrid(unit, totals), round_)
        elif totals[0] not in turn.grid.own_range or totals[-1] not in turn.grid.own_range:
            # The totals have outgrown the last turn's grid. Where turns have no limit, the search
            # caps the total: past the cap, the player stops after one roll. So room for the best
            # roll in each later round makes a grid that serves to the end. With no cap,
            # `most_in_a_roll` is 0, and the grid may be outgrown again.
            spare = rounds_after * ceil(player.most_in_a_roll / unit)
            turn = player.turn(TotalsGrid(unit, range(totals.start, totals.stop + spare)))
            if spare:
                turns_still_to_make = 0
        spent_on_this_turn = player.spent - spent_before
        check_steps(player.spent + spent_on_this_turn * turns_still_to_make, TURN)
        work += turn.work
        check_work(work + turn.work * rounds_after)
        every_round.append(_Round(turn, totals))
        if "banked" in player.reads:
            totals = turn.totals_after(totals)
    return every_round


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


def _banks_to_show(last_grid: TotalsGrid, mean_total: float) -> list[tuple[str, int]]:
    """A few evenly spaced totals from 0 to twice the mean, each as a label and in units."""
    unit = last_grid.unit
    totals = round_totals(min(2 * abs(mean_total) / unit, last_grid.size - 1), unit)
    if mean_total < 0:
        totals = [-total for total in totals]
    return [(show(total * unit), total) for total in totals]
