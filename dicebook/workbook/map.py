"""A workbook's map: JSON on a hidden sheet, which holds its game and says what each cell shows.

A workbook is checked against its own map, so a later dicebook may lay sheets out differently.
The map says what a cell means, such as "column B of 'Part 1' is the first die" (`ColumnMap`) or
"Summary!B8 is the figure Part1_Total" (`FigureCell`). The check works out the values for itself.

This is a stored format, and the `rename` and `tag` options keep its keys. Add to it only with
defaults, or raise FORMAT and keep reading the old. Formats 1 and 4 have been released. A map of
format 1 lacks the fields from `WorkbookMap.typed` on, and `PartMap.spare`.

Parts, players and dice are numbered from 0. A "log" is a table with a row for each roll.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from dicebook.cells import Cell, CellRange, column_of_cells
from dicebook.errors import InputError
from dicebook.game.model import Source
from dicebook.workbook.roles import Role

FORMAT = 4
MAP_SHEET = "dicebook"
MAP_FIRST_ROW = 2
"""The map's text runs down column A of its sheet from this row."""
_CHARACTERS_A_CELL = 30_000  # Excel allows 32,767
NOT_KNOWN = "n/a"
"""What an exact answer shows for inputs that its table does not cover."""

ROW, ROW_ABOVE = "\x01", "\x02"
"""Placeholders for row numbers, in a formula that is filled down. No game file can hold them."""

WHOLE_TURN = 0
"""The `roll` of a column about the whole turn, and of every column of a log."""
LAST_ROLL = -1
"""The `roll` of a column that shows the turn's last roll, whichever that was."""


def formula_in_row(formula: str, row: int) -> str:
    """Fill in the placeholders ROW and ROW_ABOVE."""
    return formula.replace(ROW, str(row)).replace(ROW_ABOVE, str(row - 1))


class ColumnMap(Struct, frozen=True, array_like=True, dict=True):
    """One column of a table."""

    index: int
    """Its column on the sheet, where A is 1."""
    stored_role: str
    """What it shows, as text such as "die:0" or "score"."""
    player: int = 0
    """Whose column it is. The players share most of a log's columns, and those have 0."""
    roll: int = WHOLE_TURN
    """Which roll of the turn it shows, from 1."""
    draw_roll: int = 0
    """Which roll of the turn its RANDBETWEEN is for: 1 throughout a log, and 0 if it has none.

    This differs from `roll` in a log, and where the LAST_ROLL columns roll the one re-roll.
    """

    def __post_init__(self) -> None:
        Role.parse(self.stored_role)  # so that decoding fails on a role that cannot be read

    @cached_property
    def role(self) -> Role:
        return Role.parse(self.stored_role)


DrawKey = tuple[int, int, int, int, int]
"""Names one draw: the part, the player, the table's row from 0, `draw_roll`, and the die.

In a log the player is 0 and `draw_roll` is 1.
"""


class TableMap(Struct, frozen=True):
    """A table in which each column is one formula, filled down."""

    first_row: int
    rows: int
    columns: list[ColumnMap]

    @property
    def span(self) -> range:
        """Its row numbers on the sheet."""
        return range(self.first_row, self.first_row + self.rows)

    def column(self, role: Role, player: int = 0) -> ColumnMap | None:
        """Find a player's first column with a role."""
        return next((c for c in self.columns if (c.role, c.player) == (role, player)), None)

    def column_at(self, index: int) -> ColumnMap | None:
        """Find a column by its place on the sheet."""
        return next((column for column in self.columns if column.index == index), None)


class PartMap(Struct, frozen=True, dict=True, rename={"results": "games"}):
    """The tables on one part's sheet."""

    sheet: str
    room: list[int]
    """The rolls that each player's turn has columns for. Empty if each roll has a row."""
    play: TableMap
    """One row a round, or else the log: one row a roll. The row above holds starting values."""
    results: TableMap | None = None
    """Beside a log: one row a round, or in a series one row a game.

    If the log runs out of room, a turn that is left unplayed scores 0, and the row of an
    unfinished game is blank but for its number.
    """
    spare: Literal["", 0] = ""
    """What a log's first column shows in the rows after play has ended. Others show ""."""

    @property
    def is_by_roll(self) -> bool:
        return self.results is not None

    @property
    def tables(self) -> list[TableMap]:
        return [self.play, self.results] if self.results else [self.play]

    @property
    def scored(self) -> TableMap:
        """The table that the part's figures are gathered over: its rounds, or its games."""
        return self.results or self.play

    def cells(self, table: TableMap, column: ColumnMap) -> list[Cell]:
        return column_of_cells(self.sheet, table.span, column.index)

    @cached_property
    def draw_columns(self) -> dict[tuple[int, int, int], int]:
        """The index of each column that rolls a die, by its player, `draw_roll` and die."""
        drawing = (column for column in self.play.columns if column.draw_roll)
        return {(c.player, c.draw_roll, c.role.die): c.index for c in drawing}


class SummaryCell(Struct, frozen=True):
    """A formula that sums play up, outside the tables. Each subclass says what it should show."""

    at: Cell


class FigureCell(SummaryCell, frozen=True, tag="FigureFact"):
    """Shows the figure with this name, or "cut off" in a series with an unfinished game."""

    name: str


class UnfinishedCell(SummaryCell, frozen=True, tag="UnfinishedFact"):
    """The turns that were cut off in these parts; in a series, the games not finished."""

    parts: list[int]


class VerdictCell(SummaryCell, frozen=True, tag="VerdictFact"):
    """Who has the best total or, in a series, who won the most finished games."""

    part: int
    words: list[str]
    """One for each player, and a last one for a tie."""


class ShareCell(SummaryCell, frozen=True, tag="ShareFact"):
    """The share of a column's rows that hold a number from `low` to `high`."""

    part: int
    column: int
    low: float
    high: float


class ChangedCell(SummaryCell, frozen=True, tag="ChangedFact"):
    """How many of these inputs differ from the values that the workbook was built with."""

    inputs: list[str]


class SwitchCell(SummaryCell, frozen=True, tag="SwitchFact"):
    """A remark on a count, such as "OK": `then` while the cell `on` is 0, and else `otherwise`."""

    on: Cell
    then: Cell | str
    """A text, or the cell that holds the value."""
    otherwise: str


class CopyCell(SummaryCell, frozen=True, tag="Copy"):
    """What a column of play shows in its first row. Only workbooks of version 1.0.0 have it."""

    part: int
    column: int


class ExactCell(Struct, frozen=True):
    """A long-run answer for the inputs as they stand, or "n/a"."""

    at: Cell
    part: int
    of: str | int
    """A figure's name, or the player (from 0) whose chance of winning this is."""


class OddsMap(Struct, frozen=True):
    """One turn's answers on the Odds sheet. Exact numbers are stored as text, such as "1/3"."""

    part: int
    player: int
    standing: tuple[int, int, int]
    """The round, the player's total and the opponent's."""
    mean: Cell
    chances: list[tuple[Cell, str]]
    """The cell with each score's chance, and that score."""
    figures: dict[str, Cell]
    changes: list[dict[str, str]]
    """Changes of inputs, such as {"k": "3"}, under which no answer may be "n/a"."""


class WhatIfMap(Struct, frozen=True):
    """One table of the What if sheet: a part's answers for some values of one input."""

    input: str
    values: list[str]
    columns: list[ExactCell]
    """The cell that heads each column. The answer for each of the values follows below it."""


class TypedCells(Struct, frozen=True, array_like=True):
    """Labels and numbers in a column, from the cell `top` downwards."""

    top: Cell
    values: list[float | str]


class Workings(Struct, frozen=True, array_like=True):
    """A formula that no die affects, such as one on the Odds sheet, filled down some rows."""

    top: Cell
    rows: int
    formula: str


_Summary = TypeVar("_Summary", bound=SummaryCell)
AnySummaryCell = (
    FigureCell | UnfinishedCell | VerdictCell | ShareCell | ChangedCell | SwitchCell | CopyCell
)


class WorkbookMap(Struct, frozen=True, dict=True, rename={"summary_cells": "facts"}):
    """The whole map."""

    format: int
    source: Source
    """The game file's text, with the options that it was built with."""
    seed: int
    author: str
    recorded: bool
    """Whether each RANDBETWEEN call is replaced by the number that it gave."""
    parts: list[PartMap]
    inputs: dict[str, Cell]
    summary_cells: list[AnySummaryCell]
    given: list[tuple[Cell, float]] = []
    """In format 1, in place of `typed`: the numbers that dicebook computed."""
    run: dict[str, float | str] = {}
    """Each figure in the report's run, which the dice of a recorded workbook must give."""
    typed: list[TypedCells] = []
    """Every label and number, except the inputs and the recorded dice."""
    workings: list[Workings] = []
    """Every formula that is in neither a part's tables nor `summary_cells`."""
    exact: list[ExactCell] = []
    odds: list[OddsMap] = []
    what_ifs: list[WhatIfMap] = []
    charts: dict[str, list[CellRange]] = {}
    """By sheet, the ranges that its charts plot."""

    @cached_property
    def typed_cells(self) -> dict[Cell, float | str]:
        """Each label and number, as it was built."""
        cells: dict[Cell, float | str] = dict(self.given)
        for typed in self.typed:
            for down, value in enumerate(typed.values):
                cells[typed.top.below(down)] = value
        return cells

    @cached_property
    def working_cells(self) -> dict[Cell, str]:
        """Each formula of `workings`, as it was built."""
        cells = {}
        for workings in self.workings:
            for down in range(workings.rows):
                cell = workings.top.below(down)
                cells[cell] = "=" + formula_in_row(workings.formula, cell.row)
        return cells

    @property
    def summary_places(self) -> list[Cell]:
        return [summary.at for summary in self.summary_cells]

    def of_kind(self, kind: type[_Summary]) -> list[_Summary]:
        """List the summary cells of one class."""
        return [summary for summary in self.summary_cells if isinstance(summary, kind)]

    @cached_property
    def table_cells(self) -> list[Cell]:
        """Every cell of the parts' tables, down each column in turn."""
        cells = []
        for part in self.parts:
            for table in part.tables:
                for column in table.columns:
                    cells += part.cells(table, column)
        return cells


class _FormatNumber(Struct):
    """As much of a map as any format can be trusted to have."""

    format: int


def map_to_cells(book_map: WorkbookMap) -> list[str]:
    """Encode a map as the texts of some cells.

    Spreadsheets trim spaces and take a leading = for a formula, so each text stands between bars.
    They also read _x0041_ as an escape, so _x is itself escaped, in JSON's way.
    """
    text = msgspec.json.encode(book_map).decode().replace("_x", "\\u005fx")
    starts = range(0, len(text), _CHARACTERS_A_CELL)
    return [f"|{text[start : start + _CHARACTERS_A_CELL]}|" for start in starts]


def map_from_cells(cells: Iterable[object], file: str) -> WorkbookMap:
    """Decode a map, or raise InputError if it is missing, damaged or too new."""
    text = "".join(str(cell)[1:-1] for cell in cells)
    if not text:
        cause = "this workbook was not built by dicebook"
        raise InputError(
            file, cause, "'dicebook check' marks any layout; 'recalc' re-rolls it.", "not-dicebooks"
        )
    try:
        found = msgspec.json.decode(text, type=_FormatNumber).format
        if found > FORMAT:
            cause = f"the workbook is in format {found}, and this dicebook reads up to {FORMAT}"
            raise InputError(file, cause, "install a newer dicebook.", "newer-format")
        return msgspec.json.decode(text, type=WorkbookMap)
    except (msgspec.DecodeError, RecursionError) as error:
        cause = f"the hidden sheet '{MAP_SHEET}' has been changed ({error})"
        raise InputError(file, cause, "build the workbook again.", "workbook-changed") from error
