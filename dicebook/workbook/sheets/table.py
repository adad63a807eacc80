"""A table of a part's sheet. Columns are placed first, so that formulas can point either way."""

import textwrap
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from dicebook.cells import CellRange, column_letters
from dicebook.workbook import roles
from dicebook.workbook.map import ROW, ROW_ABOVE, TURN, ColumnMap, TableMap
from dicebook.workbook.plan import LINE_HEIGHT, DrawRange, FilledColumn, Sheet
from dicebook.workbook.roles import Role

_NARROWEST = 6
_RESULTS = (roles.SCORE, roles.TOTAL, roles.LEAD)


class Key(NamedTuple):
    role: Role
    player: int = 0
    roll: int = TURN


class Heading(NamedTuple):
    role: Role
    text: str
    words: tuple[str, ...] = ()
    """The words that the cells can hold, to fit the width to. Empty for numbers."""

    @property
    def width(self) -> float:
        return max([heading_width(self.text), *(len(word) + 2 for word in self.words)])


def heading_width(text: str) -> float:
    """Enough for a heading on two lines."""
    width = max([_NARROWEST, *map(len, text.split())])
    while len(textwrap.wrap(text, width)) > 2:
        width += 1
    return width + 2


@dataclass
class _PlacedColumn:
    index: int
    heading: Heading
    group: str
    formula: str | None = None
    draw: DrawRange | None = None
    draws: int = 0


class SheetTable:
    """Two heading rows, then a row of starting values, then one formula down each column."""

    def __init__(self, sheet: Sheet, top: int, left: int, rows: int) -> None:
        self.sheet, self.top, self.left = sheet, top, left
        self.rows = range(top + 3, top + 3 + rows)
        self.columns: dict[Key, _PlacedColumn] = {}

    @property
    def right(self) -> int:
        return self.left + len(self.columns) - 1

    def add(self, heading: Heading, group: str, player: int = 0, roll: int = TURN) -> None:
        placed = _PlacedColumn(self.right + 1, heading, group)
        self.columns[Key(heading.role, player, roll)] = placed

    def keys(self, player: int, roll: int) -> list[Key]:
        return [key for key in self.columns if (key.player, key.roll) == (player, roll)]

    def index(self, key: Key) -> int:
        return self.columns[key].index

    def cell(self, key: Key) -> str:
        return column_letters(self.index(key)) + ROW

    def above(self, key: Key) -> str:
        return column_letters(self.index(key)) + ROW_ABOVE

    def area(self, key: Key) -> CellRange:
        column = self.index(key)
        return CellRange(self.sheet.name, self.rows[0], column, self.rows[-1], column)

    def set(self, key: Key, formula: str, draw: DrawRange | None = None, roll: int = 0) -> None:
        column = self.columns[key]
        column.formula, column.draw, column.draws = formula, draw, roll if draw else 0

    def number(self, key: Key) -> None:
        """Count the rows from 1."""
        for number, row in enumerate(self.rows, start=1):
            self.sheet.put(row, self.index(key), number, "index")

    def start(self, key: Key, value: float | str) -> None:
        self.sheet.put(self.rows[0] - 1, self.index(key), value, "start")

    def finish(self, decimals: bool) -> TableMap:
        """Put the table on its sheet."""
        group = None
        for key, column in self.columns.items():
            edge, group = " edge" * (column.group != group), column.group
            self._head(column, edge)
            if column.formula:
                style = "result" if key.role in _RESULTS else "cell"
                is_plain = column.heading.words or key.role.kind not in _CAN_BE_FRACTIONS
                style += edge + ("" if is_plain or not decimals else " decimal")
                filled = FilledColumn(column.index, self.rows, column.formula, style, column.draw)
                self.sheet.filled.append(filled)
        self._fit_groups()
        self.sheet.heights[self.top + 1] = 2 * LINE_HEIGHT
        self.sheet.header_rows = range(self.top, self.top + 2)
        placed = self.columns.items()
        columns = [ColumnMap(c.index, str(k.role), k.player, k.roll, c.draws) for k, c in placed]
        return TableMap(self.rows[0], len(self.rows), columns)

    def _fit_groups(self) -> None:
        """Widen a group's columns until its title has room."""
        for group, placed in groupby(self.columns.values(), lambda column: column.group):
            indexes = [column.index for column in placed]
            short = len(group) + 1 - sum(self.sheet.widths[index] for index in indexes)
            for index in indexes if short > 0 else ():
                self.sheet.widths[index] += short / len(indexes)

    def _head(self, column: _PlacedColumn, edge: str) -> None:
        sheet, index, heading = self.sheet, column.index, column.heading
        sheet.widths[index] = heading.width
        sheet.put(self.top, index, column.group if edge else None, "group" + edge)
        sheet.put(self.top + 1, index, heading.text, "heading" + edge)
        start, _ = sheet.cells.get((self.top + 2, index), (None, ""))
        sheet.put(self.top + 2, index, start, "start" + edge)


_CAN_BE_FRACTIONS = (
    "score",
    "total",
    "lead",
    "value",
    "after",
    "banked",
    "opponent",
    "other",
    "figure",
    "start",
)
