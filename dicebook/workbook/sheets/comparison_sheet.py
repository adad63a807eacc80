"""comparison.xlsx: the table of `compare`, its heat maps, and its charts beside their numbers.

Rows and columns count from 1. The last argument of `put` and `put_row` is a style, made of words:
"cell precise" is a cell of a table, shown to four decimal places.
"""

import math
from collections.abc import Iterable, Sequence

from dicebook.cells import CellRange
from dicebook.game.model import Game
from dicebook.results.answers import Expectation, is_rough
from dicebook.results.bins import round_step
from dicebook.results.comparison_charts import LINES_TO_A_CHART, ComparisonCharts, HeatMap, Lines
from dicebook.results.comparison_table import ComparisonTable
from dicebook.workbook.plan.charts import CHART_ROWS, Chart, ChartSeries
from dicebook.workbook.plan.sheet import Sheet
from dicebook.workbook.plan.workbook import WorkbookPlan

_WIDTH = 16  # widths are in characters
_LINE_WIDTH = 12  # of a column with the numbers of one line of a chart
_CHART_WIDTH = 64
_AXIS_STEPS = 5
_HEADING_ROW = 2  # of the table, below its title
_FEWEST_NOTE_COLUMNS = 4
_GREY_ITALICS = "start"  # the style is named for the starting values in a table of play
_ABOUT = "Each number is exact, over endless play, unless it is in grey italics."


def plan_comparison(game: Game, comparison: ComparisonTable, notes: Sequence[str]) -> WorkbookPlan:
    """Plan the workbook, without the sheets that would be empty."""
    charts = ComparisonCharts(comparison)
    sheets = [
        _table_sheet(game.title, comparison, notes),
        _heat_map_sheet(charts.heat_maps()),
        _chart_sheet(charts.lines()),
    ]
    return WorkbookPlan(game, [sheet for sheet in sheets if sheet.cells])


def _table_sheet(title: str, comparison: ComparisonTable, notes: Sequence[str]) -> Sheet:
    """Give each game and choice of settings a row, and each figure a column."""
    columns = comparison.columns()
    headings = [*comparison.keys, *columns]  # the keys are "Game" and the settings that are varied
    sheet = Sheet("Comparison", widths=dict.fromkeys(range(1, len(headings) + 1), _WIDTH))
    sheet.title(title)
    first_row = _HEADING_ROW + 1
    sheet.put_row(_HEADING_ROW, 1, headings, "heading")
    sheet.fit_row(_HEADING_ROW)
    sheet.header_rows = range(_HEADING_ROW, first_row)
    for index, compared in enumerate(comparison.rows):
        row = first_row + index
        sheet.put_row(
            row, 1, [compared.game, *map(compared.settings.get, comparison.varied)], "cell"
        )
        for column, numbers in enumerate(columns.values(), start=len(comparison.keys) + 1):
            _put_expectation(sheet, row, column, numbers[index])
    row = first_row + len(comparison.rows) + 1  # after a blank row
    for note in [_ABOUT, *notes]:
        row = sheet.paragraph(row, 1, max(len(headings), _FEWEST_NOTE_COLUMNS), note, "note")
    return sheet


def _put_expectation(sheet: Sheet, row: int, column: int, number: Expectation | None) -> None:
    """Write a long-run number, in grey italics if its last decimal places may be wrong."""
    if number is None:
        sheet.put(row, column, None, "cell precise")
        return
    value = number.value if math.isfinite(number.value) else number.in_words or "infinite"
    style = f"{_GREY_ITALICS} precise" if is_rough(number) else "cell precise"
    sheet.put(row, column, value, style)


def _heat_map_sheet(heat_maps: Iterable[HeatMap]) -> Sheet:
    """Stack the maps, each a grid over two settings that is shaded by its values."""
    sheet = Sheet("Heat maps", widths={1: _WIDTH})
    top = 1
    for heat_map in heat_maps:
        sheet.put(top, 1, heat_map.title, "section")
        sheet.put_row(top + 1, 1, [" \\ ".join(heat_map.names), *heat_map.columns], "heading")
        for row, (label, values) in enumerate(heat_map.rows.items(), start=top + 2):
            _put_labelled_row(sheet, row, 1, label, values, "cell precise")
        bottom, right = top + 1 + len(heat_map.rows), 1 + len(heat_map.columns)
        sheet.shaded[CellRange(sheet.name, top + 2, 2, bottom, right)] = heat_map.span
        top = bottom + 2
    return sheet


def _chart_sheet(charts: Iterable[Lines]) -> Sheet:
    """Put each chart in column A, with its x labels in B and a column for each line from C on."""
    sheet = Sheet("Charts", widths={1: _CHART_WIDTH, 2: _WIDTH})
    sheet.widths |= dict.fromkeys(range(3, 3 + LINES_TO_A_CHART), _LINE_WIDTH)
    top = 1
    for lines in charts:
        sheet.put(top, 2, lines.title, "section")
        sheet.put_row(top + 1, 2, [lines.x_title, *lines.series], "heading")
        sheet.fit_row(top + 1)
        style = "cell chance" if lines.of_chances else "cell precise"
        rows = range(top + 2, top + 2 + len(lines.labels))
        for row, label, *values in zip(rows, lines.labels, *lines.series.values(), strict=True):
            _put_labelled_row(sheet, row, 2, label, values, style)
        sheet.charts[top, 1] = _chart(sheet, rows, lines)
        top = max(rows[-1], top + CHART_ROWS) + 2
    return sheet


def _chart(sheet: Sheet, rows: range, lines: Lines) -> Chart:
    """Chart the numbers in some rows, on a y axis that is widened to round numbers."""
    low, high = lines.span
    step = round_step((high - low) / _AXIS_STEPS)
    # A hair is taken off, or a rounding error could add a whole step.
    span = step * math.floor(low / step), step * math.ceil(high / step - 1e-9)
    return Chart(
        title=lines.title,
        x_title=lines.x_title,
        y_title="Chance" if lines.of_chances else "Mean",
        categories=sheet.column_range(2, rows),
        series=[
            ChartSeries(name, sheet.column_range(column, rows), "line")
            for column, name in enumerate(lines.series, start=3)
        ],
        number_format="0%" if lines.of_chances else "General",
        span=span,
    )


def _put_labelled_row(
    sheet: Sheet, row: int, left: int, label: str, values: Iterable[float], style: str
) -> None:
    """Write a label and some numbers, with a blank for NaN."""
    sheet.put(row, left, label, "group")
    sheet.put_row(row, left + 1, [None if math.isnan(v) else v for v in values], style)
