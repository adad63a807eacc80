"""Solve a small turn in exact fractions, by eliminating the states of its Markov chain.

To eliminate a state, send whatever leads to it straight on to where it leads. Suppose A goes to B
with chance 1/2, and B stays put with chance 1/3 and otherwise ends the turn. Then A reaches that
ending through B with chance (1/2) x (2/3) / (1 - 1/3). Once every state is gone, the start leads
straight to the endings. This is Gaussian elimination, so it copes with loops.

The chain's chances are floats. Each is a whole number of the equally likely ways for its state's
dice to land, so rounding gives back the fraction.
"""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from dicebook.simulation.encoding import Matrix
from dicebook.simulation.turn_chain import TurnChain

_MOST_OPERATIONS = 20_000
_MOST_WAYS = 1 << 42
"""Up to here a float chance gives back its whole number of ways."""
_LARGEST_DENOMINATOR = 10**60  # arithmetic on longer fractions is slow
_ROLL_COUNTER = -(1 << 40)
"""A pretend target that each state leads to with weight 1. Elimination multiplies each weight by
the mean number of visits to its state, so the start's total here is the mean number of rolls."""

_Targets = dict[int, Fraction]
"""The chance that one state leads to each target: a state's number, or `~n` for ending n.

`~n` is -n - 1, so endings are negative, and `~` turns one back into its number.
"""


class ExactTurn(NamedTuple):
    """A turn's answers, in fractions."""

    endings: dict[int, Fraction]
    """The chance of each ending, by its number."""
    mean_rolls: Fraction


def turn_in_fractions(chain: TurnChain) -> ExactTurn | None:
    """Solve a turn's chain from its first start; None if it was cut off, or is too large."""
    was_cut_off = bool(chain.lost)  # `lost` is the chance of the long turns that were left out
    if was_cut_off or len(chain.to_states) + len(chain.to_endings) > _MOST_OPERATIONS:
        return None
    # The chain keeps its transitions to endings apart from those to states. Join them in one table.
    source, ending, chance = chain.to_endings.of(chain.every_state)
    transitions = np.hstack([chain.to_states.of(chain.every_state), (source, ~ending, chance)])
    ways = chain.seat.batch.layout.ways(chain.states.rows)
    return in_fractions(ways, transitions, int(chain.starts[0]))


def in_fractions(ways: list[int], transitions: Matrix, start: int) -> ExactTurn | None:
    """Solve any chain, given the ways that each state's dice can land; None if it is too large.

    `transitions` has three rows: the sources, the targets (`~n` for ending n) and the chances.
    """
    if max(ways) > _MOST_WAYS or transitions.shape[1] > _MOST_OPERATIONS:
        return None
    states: list[_Targets] = [{_ROLL_COUNTER: Fraction(1)} for _ in ways]
    for source, target, chance in transitions.T.tolist():
        targets, out_of = states[int(source)], ways[int(source)]
        exact = Fraction(round(chance * out_of), out_of)
        targets[int(target)] = targets.get(int(target), 0) + exact
    # One more state leads only to the start. It is never eliminated, so it collects the answers.
    before_start = {start: Fraction(1)}
    if not _eliminate_all_but_last([*states, before_start]):
        return None
    mean_rolls = before_start.pop(_ROLL_COUNTER)
    return ExactTurn({~target: chance for target, chance in before_start.items()}, mean_rolls)


def _eliminate_all_but_last(states: list[_Targets]) -> bool:
    """Leave the last state leading straight to the endings. False if too long, or endless."""
    sources_of: dict[int, set[int]] = defaultdict(set)
    for state, targets in enumerate(states):
        for target in targets:
            sources_of[target].add(state)
    operations = 0
    for state, targets in enumerate(states[:-1]):
        chance_to_leave = 1 - targets.pop(state, 0)
        if not chance_to_leave:
            return False
        # States are eliminated in order, so those with lower numbers are already gone.
        remaining_sources = [source for source in sources_of[state] if source > state]
        for source in remaining_sources:
            visits = states[source].pop(state) / chance_to_leave
            operations += len(targets)
            if operations > _MOST_OPERATIONS or visits.denominator > _LARGEST_DENOMINATOR:
                return False
            for target, chance in targets.items():
                states[source][target] = states[source].get(target, 0) + visits * chance
                sources_of[target].add(source)
    return True
