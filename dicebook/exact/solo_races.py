"""Solve one player's race to a goal for many values of an input at once, such as Pig's "hold at k".

For each value it finds the mean number of turns, and how many are "scoring turns", which add to the
bank. Pig to 100 needs at most five of those when holding at 20, but at most four at 25.

All the values share one Markov chain. It numbers its states, which are standings, and its
"endings", the standings at the goal. `chain.states.rows[field, state]` is one field of a standing:
SWEPT is the input's value, SCORING_TURNS counts those so far, and TOTALS has the bank. Where play
may be is held as two arrays: the numbers of some `states`, and their `chances`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dicebook.exact.distribution import Distribution, distribution_of
from dicebook.exact.figures import as_expectation
from dicebook.exact.standing_chain import SCORING_TURNS, SWEPT, TOTALS, StandingChain
from dicebook.exact.whole_game import NEGLIGIBLE
from dicebook.game import limits
from dicebook.game.model import Sweep
from dicebook.results.answers import Expectation
from dicebook.simulation.encoding import Column
from dicebook.simulation.endless_play import StalledRaceCheck, endless_race, trapped_race
from dicebook.simulation.limits import TooLarge
from dicebook.simulation.turn_chain import TRUNCATION

_LENGTH_LEFT_OUT = 10
"""The mean's tolerance supposes that races too rare to follow last this many times the mean."""


class SoloRace(NamedTuple):
    """The answers for a solo race, at one value of the input."""

    mean_turns: Expectation
    scoring_turns: Distribution
    """The number of turns that add to the bank."""


def solo_races(sweep: Sweep, values: Sequence[int]) -> list[SoloRace]:
    """Solve as many values at once as the limits allow. Empty if even one alone is too large."""
    try:
        return _in_one_chain(sweep, values)
    except TooLarge:
        if len(values) == 1:
            return []
    # The last value is usually the largest, so trying it first finds a hopeless sweep soonest.
    last = solo_races(sweep, values[-1:])
    if not last:
        return []
    half = len(values) // 2
    races = []
    for lot in (values[:half], values[half:-1]):
        if lot:
            races += solo_races(sweep, lot)
    races += last
    return races if len(races) == len(values) else []


def _in_one_chain(sweep: Sweep, values: Sequence[int]) -> list[SoloRace]:
    """Solve some values in one chain, which starts with a chance of 1 for each.

    Play is followed until the chance that it is still going is below TRUNCATION.
    """
    chain = StandingChain(sweep.part, sweep.input)
    states = chain.add(chain.opening(values))
    chances: Column = np.ones(len(values))
    stall = StalledRaceCheck(sweep.part)  # refuses a race whose total sinks away from the goal
    for changes_so_far in range(limits.ROUNDS):
        stall.check(changes_so_far, chain.states.rows[TOTALS:, states], chances)
        states, chances = _move_on(chain, states, chances)
        likely = chances > NEGLIGIBLE
        states, chances = states[likely], chances[likely]
        if chances.sum() < TRUNCATION:
            break
    else:
        raise endless_race(sweep.part)

    # What was not followed: the races that are still going, and the very longest turns.
    (only_players_turns,) = chain.tables
    chance_left_out = float(chances.sum()) + only_players_turns.lost
    reached, ending_chances = chain.absorbed()  # found from the visits that `_move_on` counted
    endings = chain.endings.rows[:, reached]
    races = []
    for value in values:
        # Each visit to a standing is one turn.
        turns = float(chain.visits[chain.states.rows[SWEPT] == value].sum())
        own = endings[SWEPT] == value
        scoring_turns = distribution_of(endings[SCORING_TURNS, own], ending_chances[own])
        mean_turns = as_expectation(turns, _LENGTH_LEFT_OUT * turns * chance_left_out)
        races.append(SoloRace(mean_turns, scoring_turns))
    return races


def _move_on(chain: StandingChain, states: Column, chances: Column) -> tuple[Column, Column]:
    """The distribution after the next change of standing, however many turns that takes.

    Turns that score nothing stay put. Their number is geometric, so a standing that is left with
    chance p is visited 1 / p times. Those visits are added to `chain.visits`.
    """
    chain.explore(states)
    # These arrays have an entry for each transition. A source is an index into `states`, while a
    # target is a state's own number.
    source, target, chance = chain.to_states.of(states)
    ending_source, _, ending_chance = chain.to_endings.of(states)
    leaves = target != states[source]
    chance_to_leave = np.bincount(
        np.append(source[leaves], ending_source),
        weights=np.append(chance[leaves], ending_chance),
        minlength=len(states),
    )
    if not chance_to_leave.all():
        raise trapped_race(chain.part)
    visits = chances / chance_to_leave
    chain.visits[states] += visits
    chance_by_state = np.bincount(target[leaves], weights=(visits[source] * chance)[leaves])
    return np.flatnonzero(chance_by_state), chance_by_state[chance_by_state > 0]
