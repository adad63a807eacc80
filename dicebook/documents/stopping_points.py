"""Show when the best player stops rolling, in a game like Pig: as a chart, or as a card to play by.

A *stopping point* is the turn total at which to stop, such as 20. It depends on both players'
totals, so the points form a grid, `stop_at[own][opponent]`. None there means never to stop.
"""

import bisect
from itertools import groupby

from reportlab.graphics.shapes import Drawing
from reportlab.lib import colors

from dicebook.documents import charts
from dicebook.documents.pages import Pages
from dicebook.documents.plot import Plot, ticks
from dicebook.game.model import Game
from dicebook.number_words import figure_text
from dicebook.results.best_play import BestPlay, StoppingPoints
from dicebook.results.tables import Table
from dicebook.results.wording.best_play import about_irregular

# Bluish greys, from light to dark.
_SHADES = [
    colors.Color(level, level, min(1, level + 0.06)) for level in (0.96, 0.84, 0.7, 0.55, 0.38, 0.2)
]
_TOTALS_ON_AN_AXIS = 10
_TOTALS_ON_A_CARD = 20


def add_stopping_points(pages: Pages, points: StoppingPoints) -> None:
    """Add a shaded map of the points or, for a lone player, a curve or a sentence."""
    if points.opponent:
        pages.add(_stopping_map(pages, points), gap=2)
    else:
        _add_solo_stopping_points(pages, points)
    pages.text(about_irregular(points), "note")


def _add_solo_stopping_points(pages: Pages, points: StoppingPoints) -> None:
    """Give the stopping point in a sentence or, if it depends on the total, as a curve."""
    # With no opponent, each row of `stop_at` has just one entry.
    stops = {
        int(own): stop
        for own, (stop,) in zip(points.own, points.stop_at, strict=True)
        if stop is not None
    }
    if len(stops) == 1:
        (stop,) = stops.values()
        pages.text(f"Stop once the {points.quantity.lower()} is {figure_text(stop)} or more.")
    elif stops:
        plot = Plot(pages.fonts, "Where the best solo player stops", pages.width, 130)
        pages.add(charts.curves(plot, "Own total", points.quantity, {"Stop at": stops}))


def _stopping_map(pages: Pages, points: StoppingPoints) -> Drawing:
    """Draw the stopping point at each pair of totals, darker where it is higher."""
    title = f"The {points.quantity.lower()} at which the best player stops"
    plot = Plot(pages.fonts, title, pages.width, 270)
    # Column n covers x from n to n + 1, so its label stands at n + 0.5. So does a row's.
    columns, rows = len(points.opponent), len(points.own)
    x_labels = {
        column + 0.5: figure_text(points.opponent[column])
        for column in _evenly_spaced(columns, _TOTALS_ON_AN_AXIS)
    }
    y_labels = {
        row + 0.5: figure_text(points.own[row]) for row in _evenly_spaced(rows, _TOTALS_ON_AN_AXIS)
    }
    plot.x_axis("Opponent's total", (0, columns), x_labels)
    plot.y_axis("Own total", (0, rows), y_labels)

    lowest_stops = _lowest_stop_of_each_shade(points)

    def shade(stop: float | None) -> int:
        """Return the index of a stopping point's shade. Never stopping gets the darkest."""
        if stop is None:
            return len(lowest_stops) - 1
        return bisect.bisect_right(lowest_stops, stop) - 1

    for row, stops in enumerate(points.stop_at):
        left = 0
        for level, neighbours in groupby(stops, shade):  # one box for them all keeps the PDF small
            right = left + len(list(neighbours))
            plot.box((left, right), (row, row + 1), _SHADES[level])
            left = right
    for level, lowest in enumerate(lowest_stops):
        plot.legend_box(f"from {figure_text(lowest)}", _SHADES[level])
    return plot.drawing


def _lowest_stop_of_each_shade(points: StoppingPoints) -> list[float]:
    """Return quantiles of the stopping points, so that each shade covers about the same area."""
    stops = sorted(stop for row in points.stop_at for stop in row if stop is not None) or [0.0]
    return sorted({stops[len(stops) * level // len(_SHADES)] for level in range(len(_SHADES))})


def _evenly_spaced(count: int, most: int) -> range:
    """Choose about `most` of the indices below `count`, a round step apart: 0, 10, 20 and so on."""
    marks = ticks(0, count, most, whole=True)
    return range(0, count, int(marks[1] - marks[0]))


def add_playing_cards(pages: Pages, game: Game, problems: list[BestPlay]) -> None:
    """Add a page of stopping points to play by, for each two-player game to a goal."""
    for best in problems:
        part = next(part for part in game.parts if part.name in best.parts)
        points = best.policy.thresholds
        if points and points.opponent and part.goal:
            _add_playing_card(pages, game, points, part.goal(part.rules.inputs))


def _add_playing_card(pages: Pages, game: Game, points: StoppingPoints, goal: int) -> None:
    def advice(row: int, column: int) -> str:
        stop = points.stop_at[row][column]
        if stop is None:
            return "–"
        return "G" if points.own[row] + stop >= goal else figure_text(stop)

    pages.new_page()
    pages.heading(f"Playing card: {game.title}")
    pages.text(
        "Find the row nearest your own total and the column nearest your opponent's. Roll until "
        f"your {points.quantity.lower()} reaches the number there, then {game.words.stop}. "
        f"G means roll until you have enough to reach the goal of {goal}."
    )
    columns = _evenly_spaced(len(points.opponent), _TOTALS_ON_A_CARD)
    headings = ["You \\ they", *(figure_text(points.opponent[column]) for column in columns)]
    rows = [
        [figure_text(points.own[row]), *(advice(row, column) for column in columns)]
        for row in _evenly_spaced(len(points.own), _TOTALS_ON_A_CARD)
    ]
    pages.table(Table(headings, rows), widths=[2.1] + [1] * len(columns), roomy=True)
    pages.text(about_irregular(points), "note")
