"""Find the point at which the best play stops rolling, from each standing.

In Pig it may be best to roll with a turn total of 2 to 19, and to stop from 20. The turn total is
then the "level" of each stop, and 20 is the standing's "threshold". If it is best to roll again at
some higher level, the standing is "irregular".

Where the only choice is to stop or roll, and one variable settles it, that variable is the level,
and the `thresholds` are the whole policy. In any game the level can be the score for stopping, and
`stopping_scores` then sums up the policy.

The turn is a graph whose nodes are endings (scores), throws and forks (where the player chooses),
numbered in that order. Standings that play alike form a class, with its own piece of the graph.
`worth` says what each score is worth from each standing, such as the chance of going on to win.
`turn.solve(worth)` solves lots of "cases", each of which takes one standing from every class:

    cases.members[class, case]    the number of that standing
    cases.values[node, case]      what the node is worth from it, under the best play
"""

from math import isnan
from typing import NamedTuple

import numpy as np

from dicebook.game.expression import Kind
from dicebook.optimal.best_turn import BestTurn
from dicebook.optimal.choices import is_ending
from dicebook.optimal.totals_grid import TotalsGrid, TurnChances, Worth
from dicebook.optimal.turn_solver import TIE
from dicebook.results.best_play import StoppingPoints
from dicebook.simulation.encoding import Column, as_floats
from dicebook.simulation.matrices import distinct
from dicebook.simulation.throws import CONTEXT

_ROLLING = 1  # the second option of a fork that offers only to stop or to roll
_ROUNDING = TIE / 100  # a stop that falls short of the best by no more than this is as good


class _Stops(NamedTuple):
    """Each point at which the player may stop, sorted by class and then poorest level first."""

    standing_class: Column
    node: Column
    """The fork at which the player may stop; or the ending itself, if there is no other option."""
    ending: Column
    """The node that stopping leads to."""
    level: Column

    @classmethod
    def of(cls, turn: BestTurn, *, by_variable: bool) -> "_Stops":
        """List a turn's stops. A level is the turn's first variable, or else the stop's score."""
        graph, choices = turn.graph, turn.graph.choices
        # An option leads from a "situation", the table just after a roll, to a throw or an ending.
        to_stop = choices.options.only(is_ending(choices.options.target))
        node = graph.situation_nodes[to_stop.situation]
        ending = graph.node_of_target(to_stop.target)
        # `[field, stop]`. A situation's fields hold its class, its dice, and then its variables.
        fields = choices.situations.rows[:, to_stop.situation]
        standing_class = fields[CONTEXT]
        first_variable = choices.batch.layout.dice.stop  # the field after the slice of the dice
        level = fields[first_variable] if by_variable else graph.ending_scores[ending]

        # Situations that differ only in what no longer matters give the same stop: keep one.
        stops = np.stack([standing_class, node, ending, level])
        one_of_each, _ = distinct(stops)
        standing_class, node, ending, level = stops[:, one_of_each]
        level = as_floats(level)  # it was held exactly, as an integer code
        high_is_poor = choices.batch.rules.lowest_wins and not by_variable
        order = np.lexsort((-level if high_is_poor else level, standing_class))
        return cls(standing_class[order], node[order], ending[order], level[order])


class _FirstStops(NamedTuple):
    """Where the best play first stops. Each array has an entry for each standing."""

    level: Column
    """NaN if it never stops."""
    is_irregular: Column


def _first_stops(turn: BestTurn, worth: Worth, stops: _Stops) -> _FirstStops:
    """Find the poorest level at which stopping is best, from each standing."""
    first_level = np.full(turn.grid.size, np.nan)
    is_irregular = np.zeros(turn.grid.size, dtype=bool)
    classes, starts, counts = np.unique(stops.standing_class, return_index=True, return_counts=True)
    for cases in turn.solve(worth):
        # `[stop, case]`: whether stopping is worth as much as the best option at that point.
        is_best = cases.values[stops.ending] >= cases.values[stops.node] - _ROUNDING
        for standing_class, start, count in zip(classes, starts, counts, strict=True):
            should_stop = is_best[start : start + count]  # [level, case]
            standings = cases.members[standing_class]
            level = stops.level[start + should_stop.argmax(axis=0)]
            first_level[standings] = np.where(should_stop.any(axis=0), level, np.nan)
            rolls_at_next_level = should_stop[:-1] & ~should_stop[1:]
            is_irregular[standings] = rolls_at_next_level.any(axis=0)
    return _FirstStops(first_level, is_irregular)


def stopping_scores(turn: BestTurn, worth: Worth) -> Column:
    """For each standing, the poorest score on which it can be best to stop, or NaN."""
    return _first_stops(turn, worth, _Stops.of(turn, by_variable=False)).level


def thresholds(turn: BestTurn, worth: Worth, *, has_opponent: bool) -> StoppingPoints | None:
    """The threshold for each pair of totals; None if thresholds cannot describe the turn."""
    variables = turn.graph.choices.batch.variables
    tracks_one_number = len(variables) == 1 and variables[0].expression.tree.kind is Kind.NUMBER
    if not tracks_one_number:
        return None
    stops = _Stops.of(turn, by_variable=True)
    if not (_only_stops_or_rolls(turn) and _has_one_stop_at_each_level(stops)):
        return None
    first_stops = _first_stops(turn, worth, stops)
    return _as_stopping_points(
        variables[0].label, turn.grid, first_stops, has_opponent=has_opponent
    )


def _as_stopping_points(
    label: str, grid: TotalsGrid, first_stops: _FirstStops, *, has_opponent: bool
) -> StoppingPoints:
    """Lay out the thresholds by the two totals, in points, and leave out totals below 0."""
    own, other = np.array(grid.own_range), np.array(grid.other_range)
    # Standings are numbered so that they reshape to `[own total, other's total]`.
    shown = np.ix_(own >= 0, other >= 0)
    stop_at = []
    for row in first_stops.level.reshape(len(own), -1)[shown].tolist():
        stop_at.append(tuple(None if isnan(level) else level for level in row))
    irregular = np.argwhere(first_stops.is_irregular.reshape(len(own), -1)[shown]).tolist()
    own_points = own[own >= 0] * float(grid.unit)
    other_points = other[other >= 0] * float(grid.unit)
    return StoppingPoints(
        quantity=label,
        own=tuple(own_points.tolist()),
        opponent=tuple(other_points.tolist()) if has_opponent else (),
        stop_at=tuple(stop_at),
        irregular=frozenset((row, column) for row, column in irregular),
    )


def _only_stops_or_rolls(turn: BestTurn) -> bool:
    """Whether every fork offers one ending and one throw."""
    # `[fork, option]`. Endings have the lowest node numbers, so a fork lists its stop first.
    is_stop = turn.graph.forks < turn.graph.first_throw
    return is_stop.shape[1] == 2 and bool((is_stop == [True, False]).all())


def _has_one_stop_at_each_level(stops: _Stops) -> bool:
    repeats = (np.diff(stops.standing_class) == 0) & (np.diff(stops.level) == 0)
    return not repeats.any()


def chances_by_thresholds(turn: BestTurn, worth: Worth) -> TurnChances:
    """The turns of a player who keeps to the thresholds: stop at that or more, and else roll."""
    graph = turn.graph
    stops = _Stops.of(turn, by_variable=True)
    threshold = _first_stops(turn, worth, stops).level
    is_fork = graph.is_fork(stops.node)
    classes, levels = stops.standing_class[is_fork], stops.level[is_fork]
    throws = graph.forks[stops.node[is_fork] - graph.first_fork, _ROLLING]
    lots = []
    for cases in turn.solve(worth):
        # `chances_in` takes the option of highest value at each fork, so made-up values steer it:
        # stopping is worth 0, and rolling is worth 1 below the threshold and -1 from there on.
        has_enough = levels[:, None] >= threshold[cases.members[classes]]
        steering = np.zeros_like(cases.values)
        steering[throws] = np.where(has_enough, -1, 1)
        lots.append(turn.chances_in(cases._replace(values=steering)))
    return TurnChances.joined(lots)
