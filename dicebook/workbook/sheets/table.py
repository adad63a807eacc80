"""A table on a part's sheet, with one formula filled down each column.

    Roll by roll | The roll               | Result      the titles of groups of columns
    Round        | Die A  Die B  Decision | Points      the headings
    0            |                        | 0           starting values, for the first row to read
    1            | 3      5      stop     | 2           the first row of formulas

All the columns are added before any formula is set, so that a formula can point either way.
A formula has the placeholders ROW and ROW_ABOVE where its row numbers will go.
"""

import textwrap
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from dicebook.cells import CellRange, column_letters
from dicebook.workbook import roles
from dicebook.workbook.map import ROW, ROW_ABOVE, WHOLE_TURN, ColumnMap, TableMap
from dicebook.workbook.plan.contents import DrawRange, FilledColumn
from dicebook.workbook.plan.sheet import LINE_HEIGHT, Sheet
from dicebook.workbook.roles import Role

_NARROWEST = 6  # widths are in characters
_PADDING = 2
_SHADED = (roles.SCORE, roles.TOTAL, roles.LEAD)
# The kinds of role that get a decimal format in a game with fractions.
_MAY_BE_FRACTIONS = frozenset(
    {"score", "total", "lead", "value", "after", "banked", "opponent", "other", "figure", "start"}
)


class Key(NamedTuple):
    """What tells one column of a table from the others."""

    role: Role
    player: int = 0
    """Whose column it is, from 0. A column that the players share has 0."""
    roll: int = WHOLE_TURN
    """Which roll it shows, from 1, where a turn's rolls lie side by side."""


class ColumnHeading(NamedTuple):
    """A column that is wanted: what it shows, and what to call it."""

    role: Role
    text: str
    words: tuple[str, ...] = ()
    """The words that the cells can hold, to fit the width to. Empty for numbers."""
    is_folded: bool = False
    """Whether the column is folded away, so that the results are in sight."""

    @property
    def width(self) -> float:
        return max([heading_width(self.text), *(len(word) + _PADDING for word in self.words)])


def heading_width(text: str) -> float:
    """Find the least width that holds a heading on two lines."""
    width = max([_NARROWEST, *map(len, text.split())])
    while len(textwrap.wrap(text, width)) > 2:
        width += 1
    return width + _PADDING


@dataclass
class _PlacedColumn:
    """A column that has been added, with its formula once that is set."""

    index: int
    """Its column on the sheet, where A is 1."""
    heading: ColumnHeading
    group: str
    formula: str | None = None
    draw: DrawRange | None = None
    draw_roll: int = 0


class SheetTable:
    """A table in the making: `add` its columns, `set` their formulas, and `finish`."""

    def __init__(self, sheet: Sheet, top: int, left: int, rows: int) -> None:
        self.sheet = sheet
        self.left = left
        self._group_row, self._heading_row, self._start_row = range(top, top + 3)
        self.rows = range(self._start_row + 1, self._start_row + 1 + rows)
        self.columns: dict[Key, _PlacedColumn] = {}

    @property
    def right(self) -> int:
        return self.left + len(self.columns) - 1

    def add(
        self, heading: ColumnHeading, group: str, player: int = 0, roll: int = WHOLE_TURN
    ) -> None:
        """Add a column on the right, under the title of a group."""
        placed = _PlacedColumn(self.right + 1, heading, group)
        self.columns[Key(heading.role, player, roll)] = placed

    def keys(self, player: int, roll: int) -> list[Key]:
        """List the columns of one player's roll."""
        return [key for key in self.columns if (key.player, key.roll) == (player, roll)]

    def cell(self, key: Key) -> str:
        """Refer to a column's cell in the formula's own row."""
        return column_letters(self.columns[key].index) + ROW

    def above(self, key: Key) -> str:
        """Refer to a column's cell in the row above the formula."""
        return column_letters(self.columns[key].index) + ROW_ABOVE

    def area(self, key: Key) -> CellRange:
        return self.sheet.column_range(self.columns[key].index, self.rows)

    def set(self, key: Key, formula: str) -> None:
        """Set the formula of a column that rolls no die."""
        self.columns[key].formula = formula

    def set_with_draw(self, key: Key, formula: str, draw: DrawRange | None, draw_roll: int) -> None:
        """Set a formula that may roll a die. `draw` is the range of its RANDBETWEEN, if it has one.

        `draw_roll` tells the map which roll of the turn that die belongs to. `key.roll` cannot
        always say: it is WHOLE_TURN throughout a log, and LAST_ROLL under "Final roll".
        """
        column = self.columns[key]
        column.formula = formula
        if draw:
            column.draw = draw
            column.draw_roll = draw_roll

    def put_numbers(self, key: Key) -> None:
        """Fill a column with the numbers 1, 2, 3 and so on."""
        for number, row in enumerate(self.rows, start=1):
            self.sheet.put(row, self.columns[key].index, number, "index")

    def put_start(self, key: Key, value: float | str) -> None:
        """Give a column its starting value."""
        self.sheet.put(self._start_row, self.columns[key].index, value, "start")

    def finish(self, decimals: bool) -> TableMap:
        """Put the table on its sheet, and give its map. `decimals` is for a game with fractions."""
        for title, keys in groupby(self.columns, lambda key: self.columns[key].group):
            self._put_group(title, [self.columns[key] for key in keys], decimals)
        self.sheet.heights[self._heading_row] = 2 * LINE_HEIGHT
        self.sheet.header_rows = range(self._group_row, self._start_row)
        columns = [
            ColumnMap(column.index, str(key.role), key.player, key.roll, column.draw_roll)
            for key, column in self.columns.items()
        ]
        return TableMap(self.rows[0], len(self.rows), columns)

    def _put_group(self, title: str, columns: list[_PlacedColumn], decimals: bool) -> None:
        """Write a group's columns, and widen them if the group's title would not fit over them.

        The first column has the title, and the style "edge": a line down its left side.
        """
        first, *others = columns
        self._put_column(first, title, " edge", decimals)
        for column in others:
            self._put_column(column, None, "", decimals)
        shortfall = len(title) + 1 - sum(column.heading.width for column in columns)
        if shortfall > 0:
            for column in columns:
                self.sheet.widths[column.index] += shortfall / len(columns)

    def _put_column(
        self, column: _PlacedColumn, title: str | None, edge: str, decimals: bool
    ) -> None:
        sheet, index, heading = self.sheet, column.index, column.heading
        sheet.widths[index] = heading.width
        if heading.is_folded:
            sheet.collapsed.add(index)
        sheet.put(self._group_row, index, title, "group" + edge)
        sheet.put(self._heading_row, index, heading.text, "heading" + edge)
        # Style the whole starting row, keeping any value that `put_start` gave.
        start, _ = sheet.cells.get((self._start_row, index), (None, ""))
        sheet.put(self._start_row, index, start, "start" + edge)
        if column.formula:
            style = ("result" if heading.role in _SHADED else "cell") + edge
            if decimals and not heading.words and heading.role.kind in _MAY_BE_FRACTIONS:
                style += " decimal"
            sheet.filled.append(FilledColumn(index, self.rows, column.formula, style, column.draw))
