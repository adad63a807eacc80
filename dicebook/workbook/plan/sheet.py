"""One sheet as plain data: its cells, sizes and charts, and a name that Excel will accept.

Rows and columns count from 1. A style is a string of the words in `writing/styles.py`, such as
"cell decimal". Text is measured here, since no spreadsheet app fits a row to it on opening.
"""

import math
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from dicebook.cells import Cell, CellRange
from dicebook.workbook.plan.charts import Chart
from dicebook.workbook.plan.contents import Content, FilledColumn

LINE_HEIGHT = 15  # points
USUAL_WIDTH = 10  # widths are in digits
GAP = 2
"""The width of an empty column between two tables."""
_TITLE_HEIGHT = 24
_LETTERS_A_DIGIT = 1.12  # running text is narrower than the digits that widths count
_MOST_IN_A_CELL = 16_000  # Excel allows 32,767 characters, and counts some twice
_LONGEST_SHEET_NAME = 31
_NOT_IN_A_SHEET_NAME = re.compile(r"[\[\]:*?/\\\U00010000-\U0010ffff]")
"""The signs that Excel forbids, and the characters that it counts twice."""


@dataclass
class Sheet:
    """One sheet, and the means to lay text out on it."""

    name: str
    cells: dict[tuple[int, int], tuple[Content, str]] = field(default_factory=dict)
    """By row and column: the content and its style."""
    filled: list[FilledColumn] = field(default_factory=list)
    widths: dict[int, float] = field(default_factory=dict)
    heights: dict[int, float] = field(default_factory=dict)
    merges: list[CellRange] = field(default_factory=list)
    collapsed: set[int] = field(default_factory=set)
    """The columns that are folded away."""
    charts: dict[tuple[int, int], Chart] = field(default_factory=dict)
    validations: dict[tuple[int, int], dict[str, object]] = field(default_factory=dict)
    """What may be typed in a cell, as options for XlsxWriter's `data_validation`."""
    alarms: list[Cell] = field(default_factory=list)
    """Cells that turn red when they are not 0."""
    shaded: dict[CellRange, tuple[float, float]] = field(default_factory=dict)
    """Ranges that darken from one number to another."""
    header_rows: range | None = None
    """Frozen with all above them, and repeated on each printed page."""
    frozen_columns: int = 0
    print_area: CellRange | None = None
    last_needed_column: int = 0
    """The columns beyond it are left off a page that would otherwise be too wide; 0 for none."""
    last_usual_row: int = 0
    """In a log, the last row that nearly every run fills. No page that starts below is printed."""
    pages: int = 0
    """How many pages it should be shrunk to, as far as it stays readable; 0 for no limit."""
    hidden: bool = False

    def put(self, row: int, column: int, content: Content, style: str = "plain") -> Cell:
        self.cells[row, column] = (content, style)
        return Cell(self.name, row, column)

    def put_row(self, row: int, left: int, contents: Iterable[Content], style: str) -> None:
        for column, content in enumerate(contents, start=left):
            self.put(row, column, content, style)

    def title(self, text: str) -> None:
        self.put(1, 1, text, "title")
        self.heights[1] = _TITLE_HEIGHT

    def paragraph(self, row: int, left: int, right: int, text: str, style: str = "prose") -> int:
        """Wrap text in merged cells, over as many rows as it needs. Give the row after them."""
        if len(text) > _MOST_IN_A_CELL:
            cut = text.rfind(" ", 1, _MOST_IN_A_CELL) + 1 or _MOST_IN_A_CELL
            row = self.paragraph(row, left, right, text[:cut].rstrip(), style)
            return self.paragraph(row, left, right, text[cut:], style)
        bottom = self.row_below(row, text_height(text, self.width(left, right))) - 1
        self.put(row, left, text, style)
        if (bottom, right) != (row, left):
            self.merges.append(CellRange(self.name, row, left, bottom, right))
        return bottom + 1

    def column_range(self, column: int, rows: Sequence[int]) -> CellRange:
        """Give the range of one column, from the first of some rows to the last."""
        return CellRange(self.name, rows[0], column, rows[-1], column)

    def width(self, left: int, right: int) -> float:
        """Add up the widths of some columns, but for those that are folded away."""
        shown = (column for column in range(left, right + 1) if column not in self.collapsed)
        return sum(self.widths.get(column, USUAL_WIDTH) for column in shown)

    def widen(self, column: int, width: float) -> None:
        """Give a column this width, unless it is wider already."""
        self.widths[column] = max(self.widths.get(column, 0), width)

    def points_above(self, row: int) -> float:
        """Give how far down a row starts, in points."""
        return sum(self.heights.get(above, LINE_HEIGHT) for above in range(1, row))

    def row_below(self, row: int, height: float) -> int:
        """Give the first row clear of something this tall that starts in the given row."""
        while height > 0:
            height -= self.heights.get(row, LINE_HEIGHT)
            row += 1
        return row

    def fit_row(self, row: int) -> None:
        """Make a row tall enough for its wrapped text, which no app does on opening."""
        lines = [
            _lines_needed(content, self.width(column, column))
            for (its_row, column), (content, _) in self.cells.items()
            if its_row == row and isinstance(content, str)
        ]
        self.heights[row] = LINE_HEIGHT * max(lines, default=1) + 1


def text_height(text: str, width: float) -> float:
    """Estimate the height of wrapped prose, in points."""
    return LINE_HEIGHT * _lines_needed(text, width * _LETTERS_A_DIGIT)


def _lines_needed(text: str, width: float) -> int:
    characters = max(1, math.floor(width))
    return sum(max(1, len(textwrap.wrap(line, characters))) for line in text.split("\n"))


class SheetNames:
    """Hands out sheet names that Excel accepts, each once."""

    def __init__(self, *taken: str) -> None:
        self.taken = {name.lower() for name in (*taken, "History")}  # Excel reserves that one

    def claim(self, wish: str) -> str:
        """Give the nearest name to a wish that is allowed and free, such as "Part 1 (2)"."""
        allowed = " ".join(_NOT_IN_A_SHEET_NAME.sub(" ", wish).split())
        name = allowed[:_LONGEST_SHEET_NAME].strip("' ") or "Sheet"
        stem = name[: _LONGEST_SHEET_NAME - len(" (99)")].strip()
        copies = 1
        while name.lower() in self.taken:
            copies += 1
            name = f"{stem} ({copies})"
        self.taken.add(name.lower())
        return name
