"""A chart as plain data: its titles, its axes and the cells that it plots."""

from typing import Literal, NamedTuple

from dicebook.cells import CellRange

CHART_ROWS = 15  # the rows that a chart covers
CHART_WIDTH = 63  # in digits, as the widths of columns are


class ChartSeries(NamedTuple):
    """One set of bars, marks or points on a chart."""

    name: str
    values: CellRange
    look: Literal["bars", "marks", "line", "curve", "best", "in use"]
    """A "curve" has numbers on its x axis. "best" and "in use" each mark one point on a curve."""
    categories: CellRange | None = None
    """The cells with its x values, if they are not those of the whole chart."""


class Chart(NamedTuple):
    """A chart. The look of its first series decides its type."""

    title: str
    x_title: str
    y_title: str
    categories: CellRange
    series: list[ChartSeries]
    number_format: str = "General"
    span: tuple[float | None, float | None] = (None, None)
    """Where the y axis starts and ends. None leaves that end to the spreadsheet app."""
    x_scale: tuple[float, ...] = ()
    """For a curve, the x axis's start, end and step. Empty for other charts."""
    longest_label: int = 0
    """The characters in the longest label of a bar."""

    @property
    def ranges(self) -> list[CellRange]:
        """Each series' categories and then its values."""
        ranges = []
        for series in self.series:
            ranges += [series.categories or self.categories, series.values]
        return ranges
