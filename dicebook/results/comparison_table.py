"""Arrange the result of `compare` as a table, for the screen, the PDF and the workbook.

It has a row for each game and each combination of the settings that are varied. Two games with
`sides` of 6, 8 and 10 make six rows. Each figure, such as the mean score, has a column.
"""

import math
from collections.abc import Iterator, Sequence

from dicebook.number_words import ALL_DIGITS, figure_text, value_text
from dicebook.results.answers import Expectation, ScoreDistribution
from dicebook.results.comparison import ComparedRow
from dicebook.results.tables import Table
from dicebook.results.wording.means import hedged

_COLUMNS_TO_A_TABLE = 4


class ComparisonTable:
    """The rows of a comparison, and the games, settings and figures that are in them."""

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
        return [row.game, *(setting_text(row.settings.get(name, "")) for name in self.varied)]

    def columns(self) -> dict[str, list[Expectation | None]]:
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
        columns = self.columns()
        all_headings = list(columns)
        for first in range(0, len(columns), _COLUMNS_TO_A_TABLE):
            headings = all_headings[first : first + _COLUMNS_TO_A_TABLE]
            rows = []
            for index, row in enumerate(self.rows):
                answers = [columns[heading][index] for heading in headings]
                if any(answers):
                    rows.append([*self.key_of(row), *map(_answer_text, answers)])
            yield Table([*self.keys, *headings], rows, text_columns=len(self.keys))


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


def setting_text(value: float | str) -> str:
    return value if isinstance(value, str) else value_text(value, ALL_DIGITS)


def _answer_text(answer: Expectation | None) -> str:
    if answer is None:
        return ""
    if not math.isfinite(answer.value):
        return answer.in_words or "infinite"
    return hedged(answer, figure_text(answer.value, 4, keep_zeros=True))
