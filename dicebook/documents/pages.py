"""A PDF document: headings, paragraphs, tables and charts, with page numbers and bookmarks.

`Pages` collects ReportLab's flowables in order, and `finish` breaks them into pages. All sizes are
in points.
"""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from reportlab import platypus
from reportlab.lib import colors
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    CondPageBreak,
    Flowable,
    KeepTogether,
    PageBreak,
    Paragraph,
    SimpleDocTemplate,
    Spacer,
)

from dicebook.documents.document import TextStyle
from dicebook.documents.fonts import BOLD, REGULAR, Fonts
from dicebook.results.tables import Band, Row, Table

INK = colors.HexColor("#1F3A5F")
GREY = colors.HexColor("#555555")
RULE = colors.HexColor("#C8CED6")  # for the thin lines in tables and charts

_BAND = colors.HexColor("#EDF1F6")
_PAPER = {"letter": LETTER, "a4": A4}
_MARGIN = 54
_FRAME_PADDING = 6  # which ReportLab adds inside the margins
_CELL_PADDING = 3
_ROWS_TOGETHER = 3  # the fewest rows on either side of a page break, counting the headings
_ROOM_TO_START_A_TABLE = 110
_LONGEST_FOOTER = 100  # characters
_NEARLY_EMPTY = 0.4  # if a last page is less full than this, smaller print is tried
_LARGEST_GAP = 0.2  # the share of a page that may be left empty to keep things together
_SMALLER_SCALES = (0.95, 0.9)

_BODY = ParagraphStyle("body", fontName=REGULAR, fontSize=9.5, leading=13, spaceAfter=5)
_CELL = ParagraphStyle("cell", fontName=REGULAR, fontSize=9, leading=11)
_HEADING: dict[str, Any] = {"parent": _BODY, "fontName": BOLD, "textColor": INK, "keepWithNext": 1}
_STYLES: dict[TextStyle, ParagraphStyle] = {
    "body": _BODY,
    "title": ParagraphStyle("title", **_HEADING, fontSize=22, leading=27, spaceAfter=3),
    "heading": ParagraphStyle("heading", **_HEADING, fontSize=13, leading=15, spaceBefore=9),
    "minor": ParagraphStyle("minor", **_HEADING, fontSize=11, spaceBefore=6, spaceAfter=3),
    "note": ParagraphStyle("note", _BODY, fontSize=8.5, leading=11, textColor=GREY),
    "byline": ParagraphStyle("byline", _BODY, fontSize=11, textColor=GREY, spaceAfter=2),
}
_LAST_BULLET = ParagraphStyle("last bullet", _BODY, leftIndent=12, bulletFontName=REGULAR)
_BULLET = ParagraphStyle("bullet", _LAST_BULLET, spaceAfter=1)


class PageStyle(NamedTuple):
    """How a document is to look."""

    author: str
    paper: str
    fonts: Fonts
    scale: float = 1
    """Below 1, all is laid out on a larger page, which is then shrunk to fit the paper."""


class Printed(NamedTuple):
    """A finished PDF, and how long it came out."""

    pdf: bytes
    pages: int
    last_page_used: float
    """The share of the last page's height that is filled."""


class Pages:
    """A `Document` for printing. `width` is the room between the margins."""

    def __init__(self, title: str, subtitle: str, page_style: PageStyle) -> None:
        self.title = title
        self.page_style = page_style
        self.fonts = page_style.fonts
        paper_width, paper_height = _PAPER[page_style.paper]
        self._page_width = paper_width / page_style.scale
        self._page_height = paper_height / page_style.scale
        self.width = self._page_width - 2 * _MARGIN
        self._story: list[Flowable] = []
        self.text(title, "title")
        self.text(subtitle, "byline")
        self.text(page_style.author, "byline")

    def add(self, flowable: Flowable, gap: float = 6) -> None:
        """Add a chart or the like, with a gap below it."""
        self._story += [flowable, Spacer(1, gap)]

    def text(self, text: str, style: TextStyle = "body") -> None:
        """Add a paragraph for each line of the text. Empty text adds nothing."""
        for line in text.split("\n"):
            if line:
                self._story.append(Paragraph(self.fonts.markup(line), _STYLES[style]))

    def bullets(self, items: Sequence[str]) -> None:
        for number, item in enumerate(items, start=1):
            style = _LAST_BULLET if number == len(items) else _BULLET
            self._story.append(Paragraph(self.fonts.markup(item), style, "•"))

    def heading(self, text: str, *, of_long_table: bool = False) -> None:
        """Begin a section, with a bookmark.

        A heading stays on one page with the whole of the next thing. A long table must be free to
        break across pages, so its heading only asks for room for the first rows.
        """
        style = _STYLES["heading"]
        if of_long_table:
            self._story.append(CondPageBreak(_ROOM_TO_START_A_TABLE))
            style = ParagraphStyle("loose", style, keepWithNext=0)
        heading = _Bookmarked(self.fonts.markup(text), style)
        heading.title = text
        self._story.append(heading)

    def new_page(self) -> None:
        self._story.append(PageBreak())

    @contextmanager
    def together(self) -> Iterator[None]:
        """Keep all that is added within on one page, unless that would leave a large gap."""
        start = len(self._story)
        yield
        self._story[start:] = [_Together(self._story[start:], _LARGEST_GAP * self._page_height)]

    def side_by_side(self, flowables: Sequence[Flowable]) -> None:
        """Add some charts in one row."""
        widths = [flowable.width for flowable in flowables]
        style = _padding(0, "LEFT", "RIGHT")
        self.add(platypus.Table([list(flowables)], widths, style=style, hAlign="LEFT"), gap=0)

    def table(
        self, table: Table, widths: Sequence[float], *, size: float = 9, roomy: bool = False
    ) -> None:
        """Add a table across the page. `widths` are relative, and `roomy` makes the rows tall."""

        def cells(texts: Sequence[str], font: str) -> list[Paragraph]:
            left = ParagraphStyle("left", _CELL, fontName=font, fontSize=size, leading=size + 2)
            right = ParagraphStyle("right", left, alignment=TA_RIGHT)
            return [
                Paragraph(self.fonts.markup(text), left if column < table.text_columns else right)
                for column, text in enumerate(texts)
            ]

        data = [cells(table.headings, BOLD)]
        data += [cells(row, BOLD if isinstance(row, Band) else REGULAR) for row in table.rows]
        column_widths = [room + 2 * _CELL_PADDING for room in self.room_in_columns(widths)]
        style = _table_style(table.rows, roomy)
        self.add(platypus.Table(data, column_widths, style=style, repeatRows=1))

    def room_in_columns(self, widths: Sequence[float]) -> list[float]:
        """Return the room for text in each column of a table with these relative widths."""
        return [self.width * width / sum(widths) - 2 * _CELL_PADDING for width in widths]

    def finish(self) -> Printed:
        """Break the document into pages, and write the PDF."""
        output = io.BytesIO()
        document = SimpleDocTemplate(
            output,
            pagesize=(self._page_width, self._page_height),
            title=self.title,
            author=self.page_style.author,
            creator="dicebook",
            leftMargin=_MARGIN - _FRAME_PADDING,
            rightMargin=_MARGIN - _FRAME_PADDING,
            topMargin=32,
            bottomMargin=40,
            invariant=1,  # no timestamps, so that a run can be repeated byte for byte
            initialFontName=REGULAR,
        )
        while isinstance(self._story[-1], Spacer):  # a last gap could start an empty page
            self._story.pop()
        end = _EndMarker()
        document.build(
            [*self._story, end], onFirstPage=self._begin_page, onLaterPages=self._begin_page
        )
        last_page_used = 1 - end.height_left / self._page_height
        return Printed(output.getvalue(), document.page, last_page_used)

    def _begin_page(self, canvas: Canvas, document: object) -> None:
        """Shrink the page to the paper, and write its footer."""
        canvas.setPageSize(_PAPER[self.page_style.paper])
        canvas.scale(self.page_style.scale, self.page_style.scale)
        title, font = self.fonts.in_one_font(self.title)
        canvas.saveState()
        canvas.setFillColor(GREY)
        canvas.setFont(font, 8)
        canvas.drawString(_MARGIN, 30, title[:_LONGEST_FOOTER])
        canvas.setFont(REGULAR, 8)
        canvas.drawRightString(_MARGIN + self.width, 30, f"Page {canvas.getPageNumber()}")
        canvas.restoreState()


def _table_style(rows: Sequence[Row], roomy: bool) -> list[Any]:
    """Return ReportLab's commands for a table's look.

    Each names two corners as (column, row). Row 0 has the headings, and -1 means the last.
    """
    style: list[Any] = [
        ("VALIGN", (0, 0), (-1, 0), "BOTTOM"),
        ("VALIGN", (0, 1), (-1, -1), "TOP"),
        ("LINEBELOW", (0, 1), (-1, -1), 0.25, RULE),
        ("LINEBELOW", (0, 0), (-1, 0), 0.9, INK),
        *_padding(8 if roomy else 1.2, "TOP", "BOTTOM"),
        *_padding(_CELL_PADDING, "LEFT", "RIGHT"),
    ]
    last = len(rows)
    for index, row in enumerate(rows, start=1):
        if isinstance(row, Band):  # a heading across the table, kept with the row below it
            style.append(("SPAN", (0, index), (-1, index)))
            style.append(("BACKGROUND", (0, index), (-1, index), _BAND))
            style.append(("NOSPLIT", (0, index), (-1, min(index + 1, last))))
    if last >= _ROWS_TOGETHER:
        style.append(("NOSPLIT", (0, 0), (-1, _ROWS_TOGETHER - 1)))
        style.append(("NOSPLIT", (0, last + 1 - _ROWS_TOGETHER), (-1, last)))
    return style


def _padding(points: float, *sides: str) -> list[Any]:
    """Return the commands that pad those sides of every cell."""
    return [(f"{side}PADDING", (0, 0), (-1, -1), points) for side in sides]


def print_to_fit(compose: Callable[[PageStyle], Pages], page_style: PageStyle) -> bytes:
    """Return a PDF, printed a little smaller if that saves a last page with only a few lines."""
    printed = compose(page_style).finish()
    if printed.pages > 1 and printed.last_page_used < _NEARLY_EMPTY:
        for scale in _SMALLER_SCALES:
            smaller = compose(page_style._replace(scale=scale)).finish()
            if smaller.pages < printed.pages:
                return smaller.pdf
    return printed.pdf


class _Together(KeepTogether):
    """Flowables that move to the next page together, if no more than `largest_gap` is left."""

    def __init__(self, flowables: list[Flowable], largest_gap: float) -> None:
        super().__init__(flowables)
        self._flowables, self._largest_gap = flowables, largest_gap

    def split(self, width: float, height: float) -> list[Flowable]:
        if height > self._largest_gap:
            return [Spacer(0, 0), *self._flowables]  # ReportLab must be able to place the first
        return super().split(width, height)


class _EndMarker(Spacer):
    """An invisible last flowable, which notes how much of the page ReportLab offers it."""

    def __init__(self) -> None:
        super().__init__(0, 0)
        self.height_left = 0.0

    def wrap(self, width: float, height: float) -> tuple[float, float]:
        self.height_left = height
        return 0, 0


class _Bookmarked(Paragraph):
    """A heading that adds itself to the PDF's outline when it is drawn."""

    title = ""

    def draw(self) -> None:
        super().draw()
        key = f"{self.canv.getPageNumber()} {self.title!a}"
        self.canv.bookmarkHorizontal(key, 0, self.height + 12)
        self.canv.addOutlineEntry(self.title, key)
