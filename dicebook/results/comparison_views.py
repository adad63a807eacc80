"""Arrange the result of `compare` as a table and charts, for the screen, the PDF and the workbook.

A comparison has a row for each game and each combination of the settings that are varied. Two games
with `sides` of 6, 8 and 10 make six rows. From the rows come:

    table, text_tables   a column for each figure, such as the mean score
    heat_maps            a figure over a grid of two settings
    lines                a figure against one setting, and then the distributions of scores
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from dicebook.number_words import ALL_DIGITS, figure_text, value_text
from dicebook.results.answers import Chances, Expectation, ScoreDistribution
from dicebook.results.bins import Bin, make_bins
from dicebook.results.comparison import ComparedRow
from dicebook.results.tables import Table
from dicebook.results.wording.means import hedged

LINES_TO_A_CHART = 6
_MOST_LINES = 12  # a figure or distribution that would need more lines than this is not charted
_COLUMNS_TO_A_TABLE = 4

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


class ComparisonViews:
    """The rows of a comparison, arranged for showing."""

    def __init__(self, rows: Sequence[ComparedRow]) -> None:
        self.rows = rows
        self.games = list(dict.fromkeys(row.game for row in rows))
        self.varied = _values_tried(rows)
        """The values of each setting that is varied."""
        self.labels = _figure_labels(rows)
        """The label of each figure, by its name."""
        self.distribution_labels = {
            name: scores.label for row in rows for name, scores in row.distributions.items()
        }
        """The label of each distribution, by its name."""

    @property
    def keys(self) -> list[str]:
        """The headings of the columns that say which row is which."""
        return ["Game", *self.varied]

    def key_of(self, row: ComparedRow) -> list[str]:
        """Return a row's cells under those headings."""
        return [row.game, *(_setting_text(row.settings.get(name, "")) for name in self.varied)]

    def table(self) -> dict[str, list[Expectation | None]]:
        """Return each column of numbers by its heading: the figures, then the deviations."""
        columns = {}
        all_labels = list(self.labels.values())
        for name, label in self.labels.items():
            heading = label if all_labels.count(label) == 1 else name
            columns[heading] = [row.numbers.get(name) for row in self.rows]
        for name, label in self.distribution_labels.items():
            heading = "Standard deviation"
            if len(self.distribution_labels) > 1:
                heading += f" ({label})"
            if heading in columns:  # two distributions share a label
                heading += f" {name}"
            columns[heading] = [
                _standard_deviation(row.distributions.get(name)) for row in self.rows
            ]
        return columns

    def text_tables(self) -> Iterator[Table]:
        """Yield the table as text, in pieces that are narrow enough to read."""
        columns = self.table()
        all_headings = list(columns)
        for first in range(0, len(columns), _COLUMNS_TO_A_TABLE):
            headings = all_headings[first : first + _COLUMNS_TO_A_TABLE]
            rows = []
            for index, row in enumerate(self.rows):
                answers = [columns[heading][index] for heading in headings]
                if any(answers):
                    rows.append([*self.key_of(row), *map(_answer_text, answers)])
            yield Table([*self.keys, *headings], rows, text_columns=len(self.keys))

    def heat_maps(self) -> Iterator[HeatMap]:
        """Yield a map of each figure that changes, for each game, if two settings are varied."""
        if len(self.varied) != 2:
            return
        down, across = self.varied
        columns = [_setting_text(value) for value in self.varied[across]]
        for figure, label in self.labels.items():
            grids = {game: self._heat_map_rows(game, figure, down, across) for game in self.games}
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
            _setting_text(value): self._means_along(across, game, {down: value}, figure)
            for value in self.varied[down]
        }

    def lines(self) -> Iterator[Lines]:
        """Yield charts of each figure against the first varied setting, then the distributions."""
        if self.varied:
            yield from self._figure_charts()
        for name, label in self.distribution_labels.items():
            distributions = {
                self._line_name(row.game, row.settings): row.distributions[name].by_value
                for row in self.rows
                if name in row.distributions
            }
            if len(distributions) <= _MOST_LINES:
                yield from _distribution_charts(label, distributions)

    def _figure_charts(self) -> Iterator[Lines]:
        """Yield charts with a line for each game and each combination of the other settings."""
        across, *others = self.varied
        combinations = [
            dict(zip(others, values, strict=True))
            for values in product(*(self.varied[name] for name in others))
        ]
        if len(self.games) * len(combinations) > _MOST_LINES:
            return
        x_labels = [_setting_text(value) for value in self.varied[across]]
        for figure, label in self.labels.items():
            series = {}
            for game, settings in product(self.games, combinations):
                heights = self._means_along(across, game, settings, figure)
                if not _is_blank(heights):
                    series[self._line_name(game, settings)] = heights
            low, high = _span(series.values())
            if low < high:  # or else the figure never changes
                yield from _split_evenly(Lines(label, across, x_labels, series, (low, high)))

    def _line_name(self, game: str, settings: Settings) -> str:
        words = [f"{name}={_setting_text(value)}" for name, value in settings.items()]
        if len(self.games) > 1 or not words:
            words.insert(0, game)
        return ", ".join(words)

    def _means_along(self, setting: str, game: str, others: Settings, figure: str) -> list[float]:
        """Return a figure's mean at each value of one setting, with the others fixed."""
        return [
            self._mean(game, {**others, setting: value}, figure) for value in self.varied[setting]
        ]

    def _mean(self, game: str, settings: Settings, figure: str) -> float:
        """Return a figure's mean, or NaN if the game has no such figure, or no finite mean."""
        # A game may lack a varied setting. Its row then stands for all of that setting's values.
        rows = (row for row in self.rows if row.game == game)
        row = next(row for row in rows if _agrees_with(row, settings))
        answer = row.numbers.get(figure)
        return answer.value if answer and math.isfinite(answer.value) else math.nan


def _agrees_with(row: ComparedRow, settings: Settings) -> bool:
    """Return whether every setting that a row has is at the value given for it."""
    return all(settings.get(name) == value for name, value in row.settings.items())


def _values_tried(rows: Sequence[ComparedRow]) -> dict[str, list[float | str]]:
    tried: dict[str, list[float | str]] = {}
    for row in rows:
        for name, value in row.settings.items():
            if value not in tried.setdefault(name, []):
                tried[name].append(value)
    return tried


def _figure_labels(rows: Sequence[ComparedRow]) -> dict[str, str]:
    """Return each figure's label, or its name if the games label it differently."""
    labels: dict[str, str] = {}
    for row in rows:
        for name, answer in row.numbers.items():
            if labels.setdefault(name, answer.label) != answer.label:
                labels[name] = name
    return labels


def _standard_deviation(scores: ScoreDistribution | None) -> Expectation | None:
    return Expectation(scores.sd, simulated=scores.simulated) if scores else None


def _setting_text(value: float | str) -> str:
    return value if isinstance(value, str) else value_text(value, ALL_DIGITS)


def _answer_text(answer: Expectation | None) -> str:
    if answer is None:
        return ""
    if not math.isfinite(answer.value):
        return answer.in_words or "infinite"
    return hedged(answer, figure_text(answer.value, 4, keep_zeros=True))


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
