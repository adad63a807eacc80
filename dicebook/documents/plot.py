"""The frame of a chart: its title, axes and legend, and the marks that can be drawn in it.

Set both axes first, and then draw in the data's own units. Other sizes are in points, from the
bottom left corner. Lines differ in dashes as well as colour, so that they read in greyscale.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from reportlab.graphics.shapes import Circle, Drawing, Group, Line, PolyLine, Rect, Shape, String
from reportlab.lib import colors
from reportlab.pdfbase.pdfmetrics import stringWidth

from dicebook.documents.fonts import Fonts
from dicebook.documents.pages import GREY, INK, RULE
from dicebook.number_words import ROUNDING_ERROR, figure_text
from dicebook.results.bins import round_step

TEXT_SIZE = 7.5

_ACCENT = colors.HexColor("#B04A08")
_COLOURS = [INK, _ACCENT, colors.HexColor("#2E7D5B")]
_DASHES = [None, [4, 2], [1, 2], [6, 2, 1, 2]]  # with three colours, twelve different lines
_LEFT, _RIGHT, _BOTTOM, _TOP = 42, 10, 28, 30  # the margins around the data
_LETTER_WIDTH = 4.5  # roughly, at TEXT_SIZE
_LABEL_GAP = 5
_TO_BASELINE = 2.5  # from the middle of a line of text, to centre it on a height
_WIDE_PLOT = 300  # wider than half a page
_TITLE_SIZE = 9

# Where text goes, around the data.
_TITLE_BELOW_TOP = 10
_LEGEND_BELOW_TOP = 20
_X_LABELS_BELOW_AXIS = 10
_X_TITLE_ABOVE_BOTTOM = 4
_Y_LABELS_LEFT_OF_AXIS = 4
_Y_TITLE_FROM_LEFT = 10
_Y_TITLE_MARGINS = 20  # above and below it, together
_LABEL_ABOVE_MARK = 3

# An entry of the legend is a sample (a line, box or dot), and then its name.
_SAMPLE_WIDTH = 14
_BOX_WIDTH, _BOX_HEIGHT = 10, 6
_DOT_FROM_LEFT, _DOT_RADIUS = 10, 2
_BEFORE_NAME, _AFTER_NAME = 3, 9
_NAME_TO_EDGE = 3  # the least, at the right of the chart
_LEAST_LEGEND_ENTRY = 40

Span = tuple[float, float]


def ticks(low: float, high: float, about: int = 5, *, whole: bool = False) -> list[float]:
    """Return evenly spaced round numbers that enclose a range, in roughly `about` steps.

    For 3 to 47, that is 0, 10, 20, 30, 40, 50. There are always at least two.
    """
    spacing = (high - low) / about
    if whole:
        spacing = max(spacing, 1)
    step = round_step(spacing or 1)
    first = math.floor(low / step + ROUNDING_ERROR)
    last = max(math.ceil(high / step - ROUNDING_ERROR), first + 1)
    return [multiple * step for multiple in range(first, last + 1)]


class Plot:
    """One chart as it is being drawn. `drawing` is the result."""

    def __init__(self, fonts: Fonts, title: str, width: float, height: float) -> None:
        self.drawing = Drawing(width, height)
        self.inner_width = width - _LEFT - _RIGHT
        self.inner_height = height - _BOTTOM - _TOP
        self._fonts = fonts
        self._width, self._height = width, height
        self._x_span: Span = (0, 1)
        self._y_span: Span = (0, 1)
        self._next_legend_x: float = _LEFT
        y, room = height - _TITLE_BELOW_TOP, width - _LEFT
        self.drawing.add(
            self._text(_LEFT, y, title, "start", size=_TITLE_SIZE, colour=INK, room=room)
        )

    # Axes

    def x_axis(self, title: str, span: Span, labels: Mapping[float, str]) -> None:
        """Set the range of x, and write a label at each of some values."""
        self._x_span = span
        for value, label in labels.items():
            self.drawing.add(self._text(self._x(value), _BOTTOM - _X_LABELS_BELOW_AXIS, label))
        middle = self._x(sum(span) / 2)
        self.drawing.add(
            self._text(middle, _X_TITLE_ABOVE_BOTTOM, title, colour=GREY, room=self._width - _LEFT)
        )

    def category_axis(self, title: str, labels: Sequence[str], margin: float = 0.6) -> None:
        """Set an x axis with the labels at 0, 1, 2 and so on. As many are written as fit."""
        widest = max(map(len, labels)) * _LETTER_WIDTH + _LABEL_GAP
        every = math.ceil(len(labels) * widest / self.inner_width)
        written = {float(x): labels[x] for x in range(0, len(labels), every)}
        self.x_axis(title, (-margin, len(labels) - 1 + margin), written)

    def whole_number_axis(self, title: str, low: float, high: float, margin: float = 0) -> None:
        """Set an x axis for a count, such as the round."""
        marks = ticks(low, high, about=20 if self._width > _WIDE_PLOT else 8, whole=True)
        labels = {mark: figure_text(mark) for mark in marks if low <= mark <= high}
        self.x_axis(title, (low - margin, max(high + margin, low + 1)), labels)

    def y_axis(
        self, title: str, span: Span, labels: Mapping[float, str], *, grid: bool = False
    ) -> None:
        """Set the range of y, and write a label at each of some values."""
        self._y_span = span
        for value, label in labels.items():
            y = self._y(value)
            if grid:
                right = self._width - _RIGHT
                self.drawing.add(Line(_LEFT, y, right, y, strokeColor=RULE, strokeWidth=0.4))
            self.drawing.add(
                self._text(_LEFT - _Y_LABELS_LEFT_OF_AXIS, y - _TO_BASELINE, label, "end")
            )
        # The matrix turns the title to read upwards, and moves it beside the middle of the axis.
        quarter_turn = Group(transform=(0, 1, -1, 0, _Y_TITLE_FROM_LEFT, self._y(sum(span) / 2)))
        quarter_turn.add(self._text(0, 0, title, colour=GREY, room=self._height - _Y_TITLE_MARGINS))
        self.drawing.add(quarter_turn)

    def grid_axis(self, title: str, marks: Sequence[float], write: Callable[[float], str]) -> None:
        """Set a y axis from the first mark to the last, with a line across at each."""
        labels = {mark: write(mark) for mark in marks}
        self.y_axis(title, (marks[0], marks[-1]), labels, grid=True)

    # Marks, in the data's units

    def box(self, xs: Span, ys: Span, fill: colors.Color) -> None:
        left, bottom = self._x(xs[0]), self._y(ys[0])
        width, height = self._x(xs[1]) - left, self._y(ys[1]) - bottom
        # The outline closes the hairline that a PDF reader leaves between neighbours.
        paint: dict[str, Any] = {"fillColor": fill, "strokeColor": fill, "strokeWidth": 0.2}
        self.drawing.add(Rect(left, bottom, width, height, **paint))

    def dot(self, x: float, y: float, radius: float) -> None:
        self.drawing.add(_dot(self._x(x), self._y(y), radius))

    def error_bar(self, x: float, low: float, high: float) -> None:
        ends = self._x(x), self._y(low), self._x(x), self._y(high)
        self.drawing.add(Line(*ends, strokeColor=_ACCENT, strokeWidth=0.7))

    def label_above(self, x: float, y: float, text: str) -> None:
        self.drawing.add(self._text(self._x(x), self._y(y) + _LABEL_ABOVE_MARK, text))

    def label_on(self, x: float, y: float, text: str) -> None:
        self.drawing.add(self._text(self._x(x), self._y(y) - _TO_BASELINE, text))

    def line(self, points: Sequence[tuple[float, float]], name: str, index: int) -> None:
        """Draw a line and its entry in the legend. Each index has a look of its own."""
        look: dict[str, Any] = {
            "strokeColor": _COLOURS[index % len(_COLOURS)],
            "strokeWidth": 1.2,
            "strokeDashArray": _DASHES[index % len(_DASHES)],
        }
        coordinates = []
        for x, y in points:
            coordinates += [self._x(x), self._y(y)]
        self.drawing.add(PolyLine(coordinates, **look))
        self._legend(name, lambda x, y: Line(x, y, x + _SAMPLE_WIDTH, y, **look))

    # The legend

    def legend_box(self, name: str, fill: colors.Color) -> None:
        paint: dict[str, Any] = {"fillColor": fill, "strokeColor": GREY, "strokeWidth": 0.3}

        def box_at(x: float, y: float) -> Rect:
            left = x + _SAMPLE_WIDTH - _BOX_WIDTH  # so that it ends where a line would
            return Rect(left, y - _BOX_HEIGHT / 2, _BOX_WIDTH, _BOX_HEIGHT, **paint)

        self._legend(name, box_at)

    def legend_dot(self, name: str) -> None:
        self._legend(name, lambda x, y: _dot(x + _DOT_FROM_LEFT, y, _DOT_RADIUS))

    def _legend(self, name: str, sample_at: Callable[[float, float], Shape]) -> None:
        """Add a sample and its name to the row under the title, if there is room left."""
        x, y = self._next_legend_x, self._height - _LEGEND_BELOW_TOP
        if x >= self._width - _LEAST_LEGEND_ENTRY:
            return
        name_x = x + _SAMPLE_WIDTH + _BEFORE_NAME
        room = self._width - name_x - _NAME_TO_EDGE
        label = self._text(name_x, y - _TO_BASELINE, name, "start", room=room)
        self.drawing.add(sample_at(x, y))
        self.drawing.add(label)
        name_width = stringWidth(label.text, label.fontName, TEXT_SIZE)
        self._next_legend_x += _SAMPLE_WIDTH + _BEFORE_NAME + _AFTER_NAME + name_width

    # From the data's units to points

    def _x(self, value: float) -> float:
        low, high = self._x_span
        return _LEFT + (value - low) / (high - low) * self.inner_width

    def _y(self, value: float) -> float:
        low, high = self._y_span
        return _BOTTOM + (value - low) / (high - low) * self.inner_height

    def _text(
        self,
        x: float,
        y: float,
        text: str,
        anchor: Literal["start", "middle", "end"] = "middle",
        *,
        size: float = TEXT_SIZE,
        colour: colors.Color = colors.black,
        room: float = math.inf,
    ) -> String:
        """Return some text to draw, cut short if it is wider than its room."""
        text, font = self._fonts.in_one_font(text)
        while len(text) > 2 and stringWidth(text, font, size) > room:
            text = text[:-2] + "…"  # two go and one comes, so each pass is one shorter
        return String(x, y, text, fontName=font, fontSize=size, fillColor=colour, textAnchor=anchor)


def _dot(x: float, y: float, radius: float) -> Circle:
    return Circle(x, y, radius, fillColor=_ACCENT, strokeColor=colors.white, strokeWidth=0.3)
