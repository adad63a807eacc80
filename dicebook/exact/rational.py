"""A small turn solved in fractions, by removing its states one at a time."""

from collections import defaultdict
from fractions import Fraction

import numpy as np

from dicebook.play.turn_graph import TurnGraph

_MOST_OPERATIONS = 20_000
_MOST_WAYS = 1 << 42
"""Up to here a float chance gives back its whole number of ways."""
_LONGEST = 10**60
_ROLLS = -(1 << 40)
"""A target that collects 1 at every roll. Endings are the other negative targets."""

Row = dict[int, Fraction]


def in_fractions(graph: TurnGraph) -> tuple[list[Fraction], Fraction] | None:
    """The chance of each of the chain's endings and the mean number of rolls, if practical."""
    chain = graph.chain
    if graph.lost or len(chain.onward) + len(chain.final) > _MOST_OPERATIONS:
        return None
    ways = graph.seat.batch.ways(chain.states.rows)
    if max(ways) > _MOST_WAYS:
        return None
    rows: list[Row] = [{_ROLLS: Fraction(1)} for _ in ways]
    for links in (chain.onward, chain.final):
        source, target, chance = links.of(np.arange(len(ways)))
        target = target if links is chain.onward else ~target
        for state, to, share in zip(source.tolist(), target.tolist(), chance.tolist(), strict=True):
            rows[state][to] = Fraction(round(share * ways[state]), ways[state])
    start = {int(graph.starts[0]): Fraction(1)}
    if not _remove_states([*rows, start]):
        return None
    return [start.get(~each, Fraction(0)) for each in range(len(chain.endings))], start[_ROLLS]


def _remove_states(rows: list[Row]) -> bool:
    """Leave the last row leading straight to the endings; False if that is too much work."""
    leading_to: dict[int, set[int]] = defaultdict(set)
    for state, row in enumerate(rows):
        for target in row:
            leading_to[target].add(state)
    budget = _MOST_OPERATIONS
    for state, row in enumerate(rows[:-1]):
        leaves = 1 - row.pop(state, 0)
        for source in (each for each in leading_to[state] if each > state):
            share = rows[source].pop(state) / leaves
            if (budget := budget - len(row)) < 0 or share.denominator > _LONGEST:
                return False
            for target, chance in row.items():
                rows[source][target] = rows[source].get(target, 0) + share * chance
                leading_to[target].add(source)
    return True
