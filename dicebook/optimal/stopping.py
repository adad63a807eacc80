"""Sum up where the best play stops, from each standing, for a reader.

There are two forms. If the only choice is to stop or roll, and one variable settles it, as the
turn's total does in Pig, then each standing has a threshold, and together they are the policy.
Otherwise a small table gives the poorest score on which it can be best to stop. That only sums up
the best play, and its note says so.

A stop's "level" is the number that it is judged by: that variable, or else its score. If it is best
to roll at levels 2 to 19 and to stop from 20, the threshold is 20. If it is best to roll again at
some higher level, the standing is "irregular".

The turn is a graph whose nodes are endings (scores), throws and forks (where the player chooses),
numbered in that order. Each standing class has its own piece of it. `worth` says what each score is
worth from each standing, such as the chance of going on to win. `turn.solve(worth)` then solves the
graph for lots of "cases", each of which takes one standing from every class:

    cases.members[class, case]    the number of that standing
    cases.values[node, case]      what the node is worth from it, under the best play

Totals are counted in "units", the step between possible totals: 1/2 in a game of half points.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import isnan
from typing import NamedTuple

import numpy as np

from dicebook.game.expression import Kind, Number
from dicebook.game.model import Words
from dicebook.number_words import value_text
from dicebook.optimal.choices import is_ending
from dicebook.optimal.free_player import BestTurn
from dicebook.optimal.totals_grid import TurnChances, Worth
from dicebook.optimal.turn_solver import TIE
from dicebook.results.best_play import StoppingPoints, TextTable
from dicebook.simulation.encoding import Column, as_floats
from dicebook.simulation.matrices import distinct
from dicebook.simulation.throws import CONTEXT

_MOST_ROWS = 11  # in the table of stopping scores
_ROLLING = 1  # the second option of a fork that offers only to stop or to roll
_ROUNDING = TIE / 100  # a stop that falls short of the best by no more than this is as good
_ROUND_COUNTS = (1, 2, 3, 5, 10, 25, 50, 100, 250, 500)
_CANNOT_ARISE = "–"
_NEVER_STOPS = "none"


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


def _first_stops(turn: BestTurn, worth: Worth, stops: _Stops) -> tuple[Column, Column]:
    """For each standing: the first level at which to stop, or NaN; and whether it is irregular."""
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
    return first_level, is_irregular


def stopping_scores(turn: BestTurn, worth: Worth) -> Column:
    """For each standing, the poorest score on which it can be best to stop, or NaN."""
    scores, _ = _first_stops(turn, worth, _Stops.of(turn, by_variable=False))
    return scores


def thresholds(turn: BestTurn, worth: Worth, *, is_match: bool) -> StoppingPoints | None:
    """The threshold for each pair of totals from 0 up; None if the turn is not of that kind."""
    variables = turn.graph.choices.batch.variables
    if len(variables) != 1 or variables[0].expression.tree.kind is not Kind.NUMBER:
        return None
    stops = _Stops.of(turn, by_variable=True)
    if not (_only_stops_or_rolls(turn) and _has_one_stop_at_each_level(stops)):
        return None
    first_level, is_irregular = _first_stops(turn, worth, stops)

    grid = turn.grid
    own, other = np.array(grid.own_range), np.array(grid.other_range)
    # Standings are numbered so that they reshape to `[own total, other's total]`.
    shown = np.ix_(own >= 0, other >= 0)
    stop_at = []
    for row in first_level.reshape(len(own), -1)[shown].tolist():
        stop_at.append(tuple(None if isnan(level) else level for level in row))
    irregular = np.argwhere(is_irregular.reshape(len(own), -1)[shown]).tolist()
    own_points = own[own >= 0] * float(grid.unit)
    other_points = other[other >= 0] * float(grid.unit)
    return StoppingPoints(
        quantity=variables[0].label,
        own=tuple(own_points.tolist()),
        opponent=tuple(other_points.tolist()) if is_match else (),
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
    threshold, _ = _first_stops(turn, worth, stops)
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


def rounds_left_to_show(rounds: int) -> set[int]:
    """The rounds left that a table has columns for. For 100 they are 1, 2, 5, 10, 25, 50, 100."""
    fewer = [count for count in _ROUND_COUNTS if count < rounds]
    return {*fewer[:2], *fewer[-4:], rounds}


def by_rounds_left(columns: Mapping[int, Mapping[int, float]]) -> dict[str, Mapping[int, float]]:
    """Head some columns with their numbers of rounds left, in the order of play."""
    return {f"{left} left": columns[left] for left in sorted(columns, reverse=True)}


def round_numbers(unit: Number) -> list[int]:
    """List 0.01, 0.02, 0.05, 0.1... points in units, leaving out those that no total can be."""
    points = (digit * Fraction(10) ** power for power in range(-2, 16) for digit in (1, 2, 5))
    in_units = [number // unit for number in points if number % unit == 0]
    return in_units or [1, 2, 5, 10, 20, 50]  # with a unit such as 3, round numbers of units


def round_totals(span: float, unit: Number) -> list[int]:
    """A few evenly spaced totals, from 0 to about `span` units."""
    wide_enough = (step for step in round_numbers(unit) if span < step * _MOST_ROWS)
    step = next(wide_enough, int(span) // _MOST_ROWS + 1)
    return list(range(0, int(span) + 1, step))


def stopping_table(
    heading: str,
    rows: Sequence[tuple[str, int]],
    columns: Mapping[str, Mapping[int, float]],
    words: Words,
    *,
    lowest_wins: bool,
) -> TextTable | None:
    """A table of the poorest scores to stop on; None if it would say nothing.

    Each row is a label and a total. Each column has the stopping score by total.
    """
    cells = [[_cell(column.get(total)) for column in columns.values()] for _, total in rows]
    if all(cell in (_CANNOT_ARISE, _NEVER_STOPS) for row in cells for cell in row):
        return None
    poorest = "highest" if lowest_wins else "lowest"
    note = (
        f"Each cell is the {poorest} {words.score} on which the best move can be '{words.stop}'."
        " A dash marks a standing that cannot arise, or where the result is all but settled."
        " This table only sums up the best play, so following it alone may earn a little less."
    )
    lines = tuple((label, *row) for (label, _), row in zip(rows, cells, strict=True))
    return TextTable("When to stop", (heading, *columns), lines, note)


def _cell(score: float | None) -> str:
    if score is None:
        return _CANNOT_ARISE
    if isnan(score):
        return _NEVER_STOPS
    return value_text(score)
