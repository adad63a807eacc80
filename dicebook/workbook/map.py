"""The map that a workbook carries on a hidden sheet: its game, and what every formula shows.

A workbook is checked against its own map, so a later dicebook may lay sheets out differently.
This is a stored format: add to it only with defaults, or raise FORMAT and keep reading the old.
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
_CHUNK = 30_000
ROW, ROW_ABOVE = "\x01", "\x02"
"""In a formula that is filled down. Control characters cannot come from a game file."""
NOT_KNOWN = "n/a"

TURN = 0
"""The `roll` of a column about the whole turn, and of every column of a log."""
FINAL = -1
"""The `roll` of a column that shows the turn's last roll, whichever that was."""


class ColumnMap(Struct, frozen=True, array_like=True, dict=True):
    index: int
    stored_role: str
    player: int = 0
    """In a log, only total and start belong to one player."""
    roll: int = TURN
    draws: int = 0
    """The roll whose die RANDBETWEEN draws here, as `rules/dealer.py` numbers its results;
    1 throughout a log; 0 for a column with no draw."""

    def __post_init__(self) -> None:
        self.role  # noqa: B018 (a role that cannot be read is found as the map is decoded)

    @cached_property
    def role(self) -> Role:
        return Role.parse(self.stored_role)


DrawKey = tuple[int, int, int, int, int]
"""The part, `ColumnMap.player`, the table's row, `ColumnMap.draws`, and the die.

All but `ColumnMap.draws` count from 0. In a log the player is 0 and `draws` is 1.
"""


class TableMap(Struct, frozen=True):
    first_row: int
    rows: int
    columns: list[ColumnMap]

    @property
    def span(self) -> range:
        return range(self.first_row, self.first_row + self.rows)

    def column(self, role: Role, player: int = 0) -> ColumnMap | None:
        return next((c for c in self.columns if (c.role, c.player) == (role, player)), None)


class PartMap(Struct, frozen=True, dict=True, rename={"results": "games"}):
    sheet: str
    room: list[int]
    """The rolls that each player's turn has columns for. Empty if each roll has a row."""
    play: TableMap
    """One row a round, or else the log: one row a roll. The row above holds starting values."""
    results: TableMap | None = None
    """Beside a log: one row a round, or in a series one row a game.

    A turn that the log has no room for scores 0. Such a game is blank but for its number.
    """
    spare: Literal["", 0] = ""
    """What a log's first column shows in the rows after play has ended. The rest show ""."""

    @property
    def is_by_roll(self) -> bool:
        return self.results is not None

    @property
    def tables(self) -> list[TableMap]:
        return [self.play, *([self.results] if self.results else [])]

    @property
    def scored(self) -> TableMap:
        """The table that the part's figures are gathered over: its rounds, or its games."""
        return self.results or self.play

    def cells(self, table: TableMap, column: ColumnMap) -> list[Cell]:
        return column_of_cells(self.sheet, table.span, column.index)

    @cached_property
    def draw_columns(self) -> dict[tuple[int, int, int], int]:
        """The index of each column that rolls a die, by its player, its `draws` and that die."""
        return {(c.player, c.draws, c.role.die): c.index for c in self.play.columns if c.draws}


class SummaryCell(Struct, frozen=True):
    """A formula outside the tables. `part` counts from 0. The tags are part of the format."""

    at: Cell


class FigureCell(SummaryCell, frozen=True, tag="FigureFact"):
    """A figure; "cut off" in a series with an unfinished game."""

    name: str


class UnfinishedCell(SummaryCell, frozen=True, tag="UnfinishedFact"):
    """The turns that were cut off in these parts; in a series, the games not finished."""

    parts: list[int]


class VerdictCell(SummaryCell, frozen=True, tag="VerdictFact"):
    """A word for each player, and a last one for a tie: who has the best total, or in a series
    who won the most finished games."""

    part: int
    words: list[str]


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
    """`then`, which is a word or another cell's value, while `on` is 0."""

    on: Cell
    then: Cell | str
    otherwise: str


class CopyCell(SummaryCell, frozen=True, tag="Copy"):
    """What a column of a part's table of play shows in its first row."""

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
    """Changes of inputs under which none of these may be "n/a"."""


class WhatIfMap(Struct, frozen=True):
    """One table of the What if sheet."""

    input: str
    values: list[str]
    columns: list[ExactCell]
    """The cell that heads each column. The answer for each of the values follows below it."""


class TypedCells(Struct, frozen=True, array_like=True):
    """Labels and numbers, from one cell downwards."""

    top: Cell
    values: list[float | str]


class Workings(Struct, frozen=True, array_like=True):
    """A formula that no die affects, filled down some rows."""

    top: Cell
    rows: int
    formula: str


Kind = TypeVar("Kind", bound=SummaryCell)
AnySummaryCell = (
    FigureCell | UnfinishedCell | VerdictCell | ShareCell | ChangedCell | SwitchCell | CopyCell
)


class WorkbookMap(Struct, frozen=True, dict=True, rename={"summary_cells": "facts"}):
    format: int
    source: Source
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
    """All that is no formula, but for the inputs and the recorded dice."""
    workings: list[Workings] = []
    """Every formula that is in neither a part's tables nor `summary_cells`."""
    exact: list[ExactCell] = []
    odds: list[OddsMap] = []
    what_ifs: list[WhatIfMap] = []
    charts: dict[str, list[CellRange]] = {}
    """By sheet, the ranges that its charts plot."""

    @cached_property
    def typed_cells(self) -> dict[Cell, float | str]:
        runs = ((run.top, *each) for run in self.typed for each in enumerate(run.values))
        return dict(self.given) | {top.below(down): value for top, down, value in runs}

    @cached_property
    def working_cells(self) -> dict[Cell, str]:
        cells = ((run.top.below(down), run) for run in self.workings for down in range(run.rows))
        return {
            cell: "="
            + run.formula.replace(ROW, str(cell.row)).replace(ROW_ABOVE, str(cell.row - 1))
            for cell, run in cells
        }

    @property
    def summary_places(self) -> list[Cell]:
        return [each.at for each in self.summary_cells]

    def of_kind(self, kind: type[Kind]) -> list[Kind]:
        return [each for each in self.summary_cells if isinstance(each, kind)]

    @cached_property
    def table_cells(self) -> list[Cell]:
        """Down each column of each table in turn."""
        tables = [(part, table) for part in self.parts for table in part.tables]
        return [
            cell for part, t in tables for column in t.columns for cell in part.cells(t, column)
        ]


class _FormatNumber(Struct):
    format: int


def map_to_cells(book_map: WorkbookMap) -> list[str]:
    # Spreadsheets trim spaces, read _x0041_ as an escape, and take a leading = for a formula.
    text = msgspec.json.encode(book_map).decode().replace("_x", "\\u005fx")
    return [f"|{text[start : start + _CHUNK]}|" for start in range(0, len(text), _CHUNK)]


def map_from_cells(cells: Iterable[object], file: str) -> WorkbookMap:
    text = "".join(str(cell)[1:-1] for cell in cells)
    if not text:
        cause = "this workbook was not built by dicebook"
        raise InputError(file, cause, "'dicebook check' marks any layout; 'recalc' re-rolls it.")
    try:
        if (found := msgspec.json.decode(text, type=_FormatNumber).format) > FORMAT:
            cause = f"the workbook is in format {found}, and this dicebook reads up to {FORMAT}"
            raise InputError(file, cause, "install a newer dicebook.")
        return msgspec.json.decode(text, type=WorkbookMap)
    except (msgspec.DecodeError, RecursionError) as error:
        cause = f"the hidden sheet '{MAP_SHEET}' has been changed ({error})"
        raise InputError(file, cause, "build the workbook again.") from error
