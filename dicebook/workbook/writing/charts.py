"""Turn a planned chart into a native one, which moves with the cells that it plots.

Each series has a "look": "bars", a "line", "marks" with no line, or a "curve" with numbers on its
x axis. The looks "best" and "in use" each mark one point on a curve.
"""

import math
from typing import Any, NamedTuple

from dicebook.cells import CellRange
from dicebook.results.bins import round_step
from dicebook.workbook.plan.charts import Chart, ChartSeries
from dicebook.workbook.writing.styles import ACCENT, INK, SERIES_COLOURS
from dicebook.workbook.writing.worksheet import corners


class _Marker(NamedTuple):
    shape: str
    size: int
    colour: str


_SIZE = {"width": 440, "height": 292}
_FONT = {"size": 10, "bold": False}
_CHART_TYPES = {"bars": "column", "curve": "scatter"}
"""By the look of the first series. Any other makes a line chart."""
_DASHES = ("solid", "dash", "square_dot", "dash_dot")
_MARKERS = {
    "marks": _Marker("diamond", 6, ACCENT),
    "curve": _Marker("circle", 4, INK),
    "best": _Marker("x", 14, "#3C7D22"),
    "in use": _Marker("diamond", 10, ACCENT),
}
"""By look."""
_CROWDED = 25  # with more points than this, the markers shrink
_CHARACTERS_ACROSS = 52  # that fit along the x axis
_SLANTED_LABEL = 6  # longer labels are slanted if they do not fit


def make_chart(workbook: Any, chart: Chart) -> Any:
    """Add a chart to an XlsxWriter workbook, and give it for a worksheet to insert."""
    chart_type = _CHART_TYPES.get(chart.series[0].look, "line")
    drawn = workbook.add_chart({"type": chart_type})
    # Marks over bars are a line chart with no line, combined with the column chart.
    overlay = workbook.add_chart({"type": "line"}) if chart_type == "column" else drawn
    for number, series in enumerate(chart.series):
        options = {
            "name": _as_text(series.name),
            "categories": _reference(series.categories or chart.categories),
            "values": _reference(series.values),
        }
        target = drawn if series.look == "bars" else overlay
        target.add_series(options | _appearance(series, number))
    if overlay is not drawn:
        drawn.combine(overlay)
    drawn.set_title({"name": _as_text(chart.title), "name_font": {"size": 11, "color": INK}})
    drawn.set_x_axis(_x_axis(chart))
    drawn.set_y_axis(_y_axis(chart))
    drawn.set_legend({"position": "bottom", "font": _FONT})
    drawn.set_chartarea({"border": {"color": "#DDE2E8"}})
    drawn.set_size(_SIZE)
    return drawn


def _x_axis(chart: Chart) -> dict[str, object]:
    if chart.x_scale:
        start, end, step = chart.x_scale
        return _axis(chart.x_title) | {"min": start, "max": end, "major_unit": step}
    points, axis = chart.categories.height, _axis(chart.x_title)
    labels_are_rounds = not chart.longest_label  # 1, 2, 3 and so on, up to `points`
    longest_label = len(str(points)) if labels_are_rounds else chart.longest_label
    characters: float = longest_label + 1  # along the axis, for a label and a space
    if characters > _SLANTED_LABEL and points * characters > _CHARACTERS_ACROSS:
        axis["num_font"] = _FONT | {"rotation": -45}
        characters = _SLANTED_LABEL / 2  # a slanted label needs this much, however long it is
    every = math.ceil(points * characters / _CHARACTERS_ACROSS)  # 3 labels every third point
    if labels_are_rounds and every > 1:
        every = int(round_step(every))
    return axis | {"interval_unit": every, "interval_tick": every}


def _y_axis(chart: Chart) -> dict[str, object]:
    low, high = chart.span
    return _axis(chart.y_title) | {
        "num_format": chart.number_format,
        "major_gridlines": {"visible": True, "line": {"color": "#E3E3E3"}},
        "min": low,
        "max": high,
    }


def _axis(title: str) -> dict[str, object]:
    return {"name": _as_text(title), "name_font": _FONT, "num_font": _FONT, "label_position": "low"}


def _appearance(series: ChartSeries, number: int) -> dict[str, object]:
    if series.look == "bars":
        return {"fill": {"color": "#8EA9CB"}, "gap": 40}
    if series.look == "line":
        dashes = _DASHES[number % len(_DASHES)]
        return {"line": {"color": SERIES_COLOURS[number], "width": 1.75, "dash_type": dashes}}
    shape, size, colour = _MARKERS[series.look]
    marker = {
        "type": shape,
        "size": size - 2 if series.values.height > _CROWDED else size,
        "border": {"color": colour},
        # A cross is only its outline, so it shows through a mark in the same place.
        "fill": {"color": colour, "none": shape == "x"},
    }
    line = {"color": INK, "width": 1.5} if series.look == "curve" else {"none": True}
    return {"line": line, "marker": marker}


def _reference(area: CellRange) -> list[str | int]:
    return [area.sheet, *corners(area)]


def _as_text(title: str) -> str:
    """Add a zero-width space, or XlsxWriter would take "Sheet!A1" for a reference."""
    return title.replace("!", "!\u200b")
