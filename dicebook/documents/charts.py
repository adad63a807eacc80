"""The kinds of chart that the PDFs have. Each function fills in an empty `Plot`.

Positions are in the units of the axes. Bars stand at x = 0, 1, 2..., so `plot.box` from x - 0.4 to
x + 0.4 draws a bar that fills 80% of its place.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from reportlab.graphics.shapes import Drawing
from reportlab.lib import colors

from dicebook.documents.plot import TEXT_SIZE, Plot, ticks
from dicebook.number_words import ROUNDING_ERROR, chance_text, figure_text, value_text
from dicebook.results.answers import Chances, Mean, Odds
from dicebook.results.bins import Bin
from dicebook.results.comparison_charts import HeatMap, Lines
from dicebook.results.wording.phrases import capital

_BAR = colors.HexColor("#A9BBD3")
_DARKEST = colors.HexColor("#6C97CC")  # black text is still clear on it
_Y_TICKS = 4
_MANY_BARS = 15  # with this many bars or more, the dots are smaller
_MARK_BANDS = 10  # the bars of a class's marks, besides the one for full marks
_HEAT_MAP_DIGITS = 4
_LINE_HEIGHT = 1.2  # as a multiple of the text's size


def distribution(
    plot: Plot,
    bins: Sequence[Bin],
    chances: Chances,
    run: Sequence[float] | None,
    *,
    x_title: str,
    share_of: str,
    long_run_word: str,
) -> Drawing:
    """Draw bars for one run's results and dots for their chances; with no run, bars of chances.

    `share_of` says what is counted, such as "rounds". `long_run_word` names the chances in the
    legend, such as "Exact".
    """
    expected = [bar.chance(chances) for bar in bins]
    heights = expected if run is None else [bar.share(run) for bar in bins]
    plot.category_axis(x_title, [bar.label for bar in bins])
    _percent_axis(plot, f"Share of {share_of}", max(*expected, *heights))
    for x, (height, chance) in enumerate(zip(heights, expected, strict=True)):
        if height:
            plot.box((x - 0.36, x + 0.36), (0, height), _BAR)
        if run is not None and chance:
            plot.dot(x, chance, radius=2.6 if len(bins) < _MANY_BARS else 1.8)
    if run is None:
        plot.legend_box(long_run_word, _BAR)
    else:
        plot.legend_box("This run", _BAR)
        plot.legend_dot(long_run_word)
    return plot.drawing


def winners(plot: Plot, odds: Odds) -> Drawing:
    """Draw a bar for each player's chance of winning, and one for a tie if there can be one."""
    bars = {capital(odds.players[player]): chance.value for player, chance in enumerate(odds.wins)}
    if odds.tie.value > ROUNDING_ERROR:
        bars["A tie"] = odds.tie.value
    plot.x_axis("Winner", (-0.6, len(bars) - 0.4), dict(enumerate(bars)))
    _percent_axis(plot, "Share of games", max(bars.values()))
    for x, chance in enumerate(bars.values()):
        plot.box((x - 0.3, x + 0.3), (0, chance), _BAR)
        plot.label_above(x, chance, chance_text(chance))
    return plot.drawing


def spread_of_marks(plot: Plot, marks: Sequence[float], out_of: int) -> Drawing:
    """Draw a bar for each tenth of the range of marks, and one for full marks or more."""
    step = out_of // _MARK_BANDS
    counts = Counter(min(int(mark // step), _MARK_BANDS) for mark in marks)
    labels = [f"{low} to <{low + step}" for low in range(0, out_of, step)]
    labels.append(f"{out_of}+" if max(marks) > out_of else str(out_of))
    plot.x_axis(f"Mark out of {out_of}", (-0.6, _MARK_BANDS + 0.6), dict(enumerate(labels)))
    plot.grid_axis("Students", ticks(0, max(counts.values()), _Y_TICKS, whole=True), figure_text)
    for x, count in counts.items():
        plot.box((x - 0.4, x + 0.4), (0, count), _BAR)
        plot.label_above(x, count, str(count))
    return plot.drawing


def running_totals(
    plot: Plot, round_word: str, totals: Sequence[Sequence[float]], players: Sequence[str]
) -> Drawing:
    """Draw a line for each player's total after each round, starting from 0."""
    plot.whole_number_axis(round_word, 0, len(totals[0]))
    heights = [0, *(total for own_totals in totals for total in own_totals)]
    plot.grid_axis("Running total", ticks(min(heights), max(heights), _Y_TICKS), figure_text)
    for player, own_totals in enumerate(totals):
        plot.line(list(enumerate([0, *own_totals])), capital(players[player]), player)
    return plot.drawing


def curves(
    plot: Plot,
    x_title: str,
    y_title: str,
    by_name: Mapping[str, Mapping[int, float]],
    simulated: Mapping[int, Mean] | None = None,
) -> Drawing:
    """Draw curves over whole numbers, and any simulated means as dots with their intervals."""
    simulated = simulated or {}
    xs = [x for curve in by_name.values() for x in curve]
    ys = [y for curve in by_name.values() for y in curve.values()]
    ys += [end for mean in simulated.values() for end in (mean.low, mean.high)]
    plot.whole_number_axis(x_title, min(xs), max(xs), margin=0.6)
    plot.grid_axis(y_title, ticks(min(ys), max(ys)), value_text)
    for index, (name, curve) in enumerate(by_name.items()):
        plot.line(list(curve.items()), name, index)
    for x, mean in simulated.items():
        plot.error_bar(x, mean.low, mean.high)
        plot.dot(x, mean.value, radius=1.6)
    if simulated:
        plot.legend_dot("Simulated, with 95% interval")
    return plot.drawing


def lines(plot: Plot, chart: Lines) -> Drawing:
    """Draw one of a comparison's line charts."""
    plot.category_axis(chart.x_title, chart.labels)
    low, high = chart.span
    if chart.of_chances:
        _percent_axis(plot, "Chance", high)
    else:
        plot.grid_axis("Mean", ticks(low, high, _Y_TICKS), value_text)
    for index, (name, heights) in enumerate(chart.series.items()):
        plot.line([(x, y) for x, y in enumerate(heights) if not math.isnan(y)], name, index)
    return plot.drawing


def heat_map(plot: Plot, chart: HeatMap) -> Drawing:
    """Draw a grid that is darker where the number is higher, with the numbers if they fit."""
    down, across = chart.names
    low, high = chart.span
    plot.category_axis(across, chart.columns, margin=0.5)
    row_labels = list(chart.rows)
    rows_to_a_label = math.ceil(len(row_labels) * TEXT_SIZE * _LINE_HEIGHT / plot.inner_height)
    written = {float(y): row_labels[y] for y in range(0, len(row_labels), rows_to_a_label)}
    plot.y_axis(down, (len(row_labels) - 0.5, -0.5), written)  # the first row is at the top

    column_width = plot.inner_width / len(chart.columns)
    numbers_fit = rows_to_a_label == 1 and column_width > _HEAT_MAP_DIGITS * TEXT_SIZE
    for y, values in enumerate(chart.rows.values()):
        for x, value in enumerate(values):
            if math.isnan(value):
                continue
            shade = colors.linearlyInterpolatedColor(colors.white, _DARKEST, low, high, value)
            plot.box((x - 0.5, x + 0.5), (y - 0.5, y + 0.5), shade)
            if numbers_fit:
                plot.label_on(x, y, value_text(value, _HEAT_MAP_DIGITS))
    plot.legend_box(value_text(low, _HEAT_MAP_DIGITS), colors.white)
    plot.legend_box(value_text(high, _HEAT_MAP_DIGITS), _DARKEST)
    return plot.drawing


def _percent_axis(plot: Plot, title: str, highest: float) -> None:
    """Set a y axis from 0, in percentages with as many decimal places as its step has."""
    marks = ticks(0, highest, _Y_TICKS)
    step_in_percent = 100 * marks[1]
    places = max(0, math.ceil(-math.log10(step_in_percent) - ROUNDING_ERROR))  # 1 for 0.5%
    plot.grid_axis(title, marks, lambda chance: chance_text(chance, places))
