"""Find the best mean score of a single turn, and the advice that earns it.

A turn is a graph whose nodes are throws, forks (where the player chooses) and endings (scores).
The endings are numbered first, and the throws from `graph.first_throw`. `values[node, 0]` is a
node's mean score under the best play. The scores are stored as integers, which `decode` reads.

The search looks `reach` rolls ahead, and is "cut" if that leaves out some play. It is then tried
again with twice the reach, until its answer settles. If nothing is left out, the mean is given as a
fraction where it can be: the exact mean of the policy found.
"""

from fractions import Fraction

import numpy as np

from dicebook.exact.figures import as_expectation
from dicebook.exact.in_fractions import in_fractions
from dicebook.game.turn_model import Rules
from dicebook.optimal.advice import advise
from dicebook.optimal.choice_graph import ChoiceGraph
from dicebook.optimal.free_player import FreePlayer
from dicebook.optimal.search_limits import (
    FIRST_REACH,
    TOLERANCE,
    SearchResult,
    widen_until_settled,
)
from dicebook.optimal.turn_solver import TIE, greedy_policy
from dicebook.results.answers import Expectation
from dicebook.results.best_play import Policy
from dicebook.simulation.encoding import Column, Matrix, as_floats, decode


def best_mean_of_turn(rules: Rules) -> tuple[Expectation, Policy] | None:
    """The best mean of the first turn; None if there turns out to be nothing to choose."""
    sign = -1 if rules.lowest_wins else 1  # the solver maximises

    def search(reach: int) -> SearchResult[tuple[ChoiceGraph, Matrix]]:
        solver = FreePlayer(rules, reach).opening  # the first turn, with every choice allowed
        graph = solver.graph
        values = solver.solve(sign * as_floats(graph.ending_scores)[:, None])
        at_start = values[graph.start_nodes[0], 0]
        return SearchResult(value=at_start, is_cut=graph.choices.is_cut, result=(graph, values))

    graph, values = widen_until_settled(search, FIRST_REACH)
    if not len(graph.forks):
        return None
    fraction = None if graph.choices.is_cut else _exact_mean(graph, values)
    if fraction is None:
        best = as_expectation(sign * float(values[graph.start_nodes[0], 0]), TOLERANCE)
    else:
        best = as_expectation(fraction)
    return best, Policy(advise(graph, values[:, 0]))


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
