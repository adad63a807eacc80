"""Arrange the result of `compare` as charts, for the PDF and the workbook to draw.

Each row of the table is one game, with one value for each setting that is varied. From them come:

    heat_maps   a figure, such as the mean score, over a grid of two settings
    lines       a figure against one setting, and then the distributions of scores

The table's `varied` has the values of each such setting, as in {"sides": [6, 8, 10]}, and its
`labels` has each figure's label by its name.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from dicebook.results.answers import Chances
from dicebook.results.bins import Bin, make_bins
from dicebook.results.comparison import ComparedRow
from dicebook.results.comparison_table import ComparisonTable, setting_text

LINES_TO_A_CHART = 6
_MOST_LINES = 12  # a figure or distribution that would need more lines than this is not charted

Settings = Mapping[str, float | str]


class Lines(NamedTuple):
    """A line chart."""

    title: str
    x_title: str
    labels: list[str]
    """The labels along the x axis."""
    series: dict[str, list[float]]
    """By its name, each line's height at each label; NaN where it has none."""
    span: tuple[float, float]
    """The range of the y axis, which is the same for all the charts of one quantity."""
    of_chances: bool = False


class HeatMap(NamedTuple):
    """One figure of one game, over a grid of two settings."""

    title: str
    names: tuple[str, str]
    """The setting that varies down it, and the one that varies across it."""
    columns: list[str]
    rows: dict[str, list[float]]
    """By its label, each row's means; NaN where there is none."""
    span: tuple[float, float]
    """The range of the shading, which is the same for all the maps of one figure."""


class ComparisonCharts:
    """The charts that can be made of a comparison's table."""

    def __init__(self, table: ComparisonTable) -> None:
        self._table = table

    def heat_maps(self) -> Iterator[HeatMap]:
        """Yield a map of each figure that changes, for each game, if two settings are varied."""
        if len(self._table.varied) != 2:
            return
        down, across = self._table.varied
        columns = [setting_text(value) for value in self._table.varied[across]]
        for figure, label in self._table.labels.items():
            grids = {
                game: self._heat_map_rows(game, figure, down, across) for game in self._table.games
            }
            low, high = _span(row for grid in grids.values() for row in grid.values())
            if low == high:  # the figure never changes
                continue
            for game, grid in grids.items():
                if all(map(_is_blank, grid.values())):  # such as a game without this figure
                    continue
                title = f"{game}. {label}" if len(grids) > 1 else label
                yield HeatMap(title, (down, across), columns, grid, (low, high))

    def _heat_map_rows(
        self, game: str, figure: str, down: str, across: str
    ) -> dict[str, list[float]]:
        return {
            setting_text(value): self._means_along(across, game, {down: value}, figure)
            for value in self._table.varied[down]
        }

    def lines(self) -> Iterator[Lines]:
        """Yield charts of each figure against the first varied setting, then the distributions."""
        if self._table.varied:
            yield from self._figure_charts()
        for name, label in self._table.distribution_labels.items():
            distributions = {
                self._line_name(row.game, row.settings): row.distributions[name].by_value
                for row in self._table.rows
                if name in row.distributions
            }
            if len(distributions) <= _MOST_LINES:
                yield from _distribution_charts(label, distributions)

    def _figure_charts(self) -> Iterator[Lines]:
        """Yield charts with a line for each game and each combination of the other settings."""
        across, *others = self._table.varied
        combinations = [
            dict(zip(others, values, strict=True))
            for values in product(*(self._table.varied[name] for name in others))
        ]
        if len(self._table.games) * len(combinations) > _MOST_LINES:
            return
        x_labels = [setting_text(value) for value in self._table.varied[across]]
        for figure, label in self._table.labels.items():
            series = {}
            for game, settings in product(self._table.games, combinations):
                heights = self._means_along(across, game, settings, figure)
                if not _is_blank(heights):
                    series[self._line_name(game, settings)] = heights
            low, high = _span(series.values())
            if low < high:  # or else the figure never changes
                yield from _split_evenly(Lines(label, across, x_labels, series, (low, high)))

    def _line_name(self, game: str, settings: Settings) -> str:
        words = [f"{name}={setting_text(value)}" for name, value in settings.items()]
        if len(self._table.games) > 1 or not words:
            words.insert(0, game)
        return ", ".join(words)

    def _means_along(self, setting: str, game: str, others: Settings, figure: str) -> list[float]:
        """Return a figure's mean at each value of one setting, with the others fixed."""
        return [
            self._mean(game, {**others, setting: value}, figure)
            for value in self._table.varied[setting]
        ]

    def _mean(self, game: str, settings: Settings, figure: str) -> float:
        """Return a figure's mean, or NaN if the game has no such figure, or no finite mean."""
        # A game may lack a varied setting. Its row then stands for all of that setting's values.
        rows = (row for row in self._table.rows if row.game == game)
        row = next(row for row in rows if _agrees_with(row, settings))
        answer = row.numbers.get(figure)
        return answer.value if answer and math.isfinite(answer.value) else math.nan


def _agrees_with(row: ComparedRow, settings: Settings) -> bool:
    """Return whether every setting that a row has is at the value given for it."""
    return all(settings.get(name) == value for name, value in row.settings.items())


def _is_blank(numbers: Iterable[float]) -> bool:
    return all(map(math.isnan, numbers))


def _span(lines: Iterable[Sequence[float]]) -> tuple[float, float]:
    """Return the least and the greatest of the numbers, ignoring NaN."""
    numbers = [value for line in lines for value in line if not math.isnan(value)]
    return min(numbers, default=0), max(numbers, default=0)


def _distribution_charts(x_title: str, distributions: Mapping[str, Chances]) -> Iterator[Lines]:
    """Yield charts of some distributions, over bins that suit them all."""
    bins = make_bins(*distributions.values())
    labels = [bar.label for bar in bins]
    for title, height in (
        ("The chance of each result", Bin.chance),
        ("The chance of at least each result", Bin.at_least),
    ):
        series = {
            name: [height(bar, chances) for bar in bins] for name, chances in distributions.items()
        }
        _, highest = _span(series.values())
        chart = Lines(title, x_title, labels, series, (0.0, highest), of_chances=True)
        yield from _split_evenly(chart)


def _split_evenly(chart: Lines) -> Iterator[Lines]:
    """Share the lines among as few charts as can hold them: seven become four and three."""
    series = list(chart.series.items())
    charts = math.ceil(len(series) / LINES_TO_A_CHART)
    lines_to_each = math.ceil(len(series) / charts)
    for first in range(0, len(series), lines_to_each):
        yield chart._replace(series=dict(series[first : first + lines_to_each]))
