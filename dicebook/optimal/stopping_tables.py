"""Lay out the small "When to stop" tables, of the poorest score on which it can be best to stop.

    Standing    10 left   2 left   1 left
    5 behind       3         4        5
    level          3         3        3

Each kind of game has its own table, which shows only a few of the standings. The scores come in as
floats, with NaN where the player never stops. The totals and leads come in as whole "units", the
step between possible totals: with half points the unit is 1/2, and 3 points are 6 units.
"""

from collections.abc import Mapping
from fractions import Fraction
from math import isnan

from dicebook.game.expression import Number, show
from dicebook.game.model import Words
from dicebook.number_words import value_text
from dicebook.optimal.totals_grid import TotalsGrid
from dicebook.results.best_play import TextTable
from dicebook.simulation.encoding import Column

_MOST_ROWS = 11
_LEAD_SIZES_SHOWN = 6
_ROUND_COUNTS = (1, 2, 3, 5, 10, 25, 50, 100, 250, 500)
_CANNOT_ARISE = "–"
_NEVER_STOPS = "none"

StopOn = Mapping[int, float]
"""One column: the score to stop on, by total or by lead. It lacks those that cannot arise."""


def rounds_left_to_show(rounds: int) -> set[int]:
    """The rounds left that a table has columns for. For 100 they are 1, 2, 5, 10, 25, 50, 100."""
    fewer = [count for count in _ROUND_COUNTS if count < rounds]
    return {*fewer[:2], *fewer[-4:], rounds}


def solo_table(
    by_rounds_left: Mapping[int, StopOn],
    last_grid: TotalsGrid,
    mean_total: float,
    words: Words,
    *,
    lowest_wins: bool,
) -> TextTable | None:
    """The table for a solo game of some rounds, with rows for totals from 0 to twice the mean."""
    unit = last_grid.unit
    totals = _spaced_totals(min(2 * abs(mean_total) / unit, last_grid.size - 1), unit)
    if mean_total < 0:
        totals = [-total for total in totals]
    rows = {total: show(total * unit) for total in totals}
    return _table("Banked", rows, _headed(by_rounds_left), words, lowest_wins=lowest_wins)


def match_table(
    by_rounds_left: Mapping[int, StopOn], unit: Number, words: Words, *, lowest_wins: bool
) -> TextTable | None:
    """The table for a match, with rows for level and for a few large leads either way."""
    seen = {lead for column in by_rounds_left.values() for lead in column}
    sizes = [size for size in _neat_numbers(unit) if size in seen or -size in seen]
    sizes = sizes[-_LEAD_SIZES_SHOWN:]
    leads = seen & {0, *sizes, *(-size for size in sizes)}
    rows = {lead: _lead_in_words(lead, unit, lowest_wins=lowest_wins) for lead in sorted(leads)}
    return _table("Standing", rows, _headed(by_rounds_left), words, lowest_wins=lowest_wins)


def race_table(
    scores: Column, grid: TotalsGrid, words: Words, *, has_opponent: bool
) -> TextTable | None:
    """The table for a race, given the score to stop on at each standing short of the goal."""
    by_totals = scores.reshape(len(grid.own_range), -1)  # [own total, opponent's total]
    totals = _spaced_totals(grid.own_range.stop - 1, grid.unit)
    if has_opponent:
        # Only every second total gets a column, to keep the table narrow.
        opponents = {f"Opponent {show(total * grid.unit)}": total for total in totals[::2]}
    else:
        opponents = {"Stop on": 0}  # alone, the grid's only opponent's total is 0
    columns = {}
    for heading, opponent in opponents.items():
        column = by_totals[:, grid.other_range.index(opponent)]
        columns[heading] = dict(zip(grid.own_range, column, strict=True))
    rows = {total: show(total * grid.unit) for total in totals}
    return _table("Banked", rows, columns, words, lowest_wins=False)


def _headed(by_rounds_left: Mapping[int, StopOn]) -> dict[str, StopOn]:
    """Head some columns with their numbers of rounds left, in the order of play."""
    return {f"{left} left": by_rounds_left[left] for left in sorted(by_rounds_left, reverse=True)}


def _lead_in_words(lead: int, unit: Number, *, lowest_wins: bool) -> str:
    if lead == 0:
        return "level"
    is_ahead = lead < 0 if lowest_wins else lead > 0
    return f"{show(abs(lead) * unit)} {'ahead' if is_ahead else 'behind'}"


def _neat_numbers(unit: Number) -> list[int]:
    """List 0.01, 0.02, 0.05, 0.1... points in units, leaving out those that no total can be."""
    points = (digit * Fraction(10) ** power for power in range(-2, 16) for digit in (1, 2, 5))
    in_units = [number // unit for number in points if number % unit == 0]
    return in_units or [1, 2, 5, 10, 20, 50]  # with a unit such as 3, neat numbers of units


def _spaced_totals(span: float, unit: Number) -> list[int]:
    """A few evenly spaced totals, from 0 to about `span` units."""
    wide_enough = (step for step in _neat_numbers(unit) if span < step * _MOST_ROWS)
    step = next(wide_enough, int(span) // _MOST_ROWS + 1)
    return list(range(0, int(span) + 1, step))


def _table(
    heading: str,
    rows: Mapping[int, str],
    columns: Mapping[str, StopOn],
    words: Words,
    *,
    lowest_wins: bool,
) -> TextTable | None:
    """Fill in a table; None if it would say nothing. `rows` has each total's or lead's label."""
    cells = [[_cell(column.get(total)) for column in columns.values()] for total in rows]
    if all(cell in (_CANNOT_ARISE, _NEVER_STOPS) for row in cells for cell in row):
        return None
    poorest = "highest" if lowest_wins else "lowest"
    note = (
        f"Each cell is the {poorest} {words.score} on which the best move can be '{words.stop}'."
        " A dash marks a standing that cannot arise, or where the result is all but settled."
        " This table only sums up the best play, so following it alone may earn a little less."
    )
    lines = tuple((label, *row) for label, row in zip(rows.values(), cells, strict=True))
    return TextTable("When to stop", (heading, *columns), lines, note)


def _cell(score: float | None) -> str:
    if score is None:
        return _CANNOT_ARISE
    if isnan(score):
        return _NEVER_STOPS
    return value_text(score)
