"""Hold a workbook's contents as plain data: its cells, defined names, tables and settings.

`read_book` makes a Book from a file, and a Calculator calculates it.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from dicebook.cells import Cell, CellRange
from dicebook.evaluator.values import Value

MOST_CELLS = 2_000_000
DATA_TABLE_FORMULA = "=TABLE()"  # as Excel shows it; the file has no text


class NamedTable(NamedTuple):
    """A range that was made a table, so that formulas can name its columns."""

    name: str
    area: CellRange
    columns: tuple[str, ...]
    data: range
    """The rows between its headings and its totals."""


class DataTable(NamedTuple):
    """A what-if table, which shows a formula's result for each of some values of an input cell.

    Its margins, the row above `area` and the column to its left, hold those values and formulas.
    """

    area: CellRange
    row_input: Cell | None
    """The cell that takes each value of the row above."""
    column_input: Cell | None
    """The cell that takes each value of the column to the left."""

    @property
    def row_above(self) -> CellRange:
        return self.area._replace(top=self.area.top - 1, bottom=self.area.top - 1)

    @property
    def column_to_left(self) -> CellRange:
        return self.area._replace(left=self.area.left - 1, right=self.area.left - 1)

    @property
    def corner(self) -> CellRange:
        return CellRange.of(Cell(self.area.sheet, self.area.top - 1, self.area.left - 1))

    @property
    def formula_cells(self) -> CellRange:
        """The formulas whose results it shows. They lie in the margin that has no values to try."""
        if self.row_input and self.column_input:
            return self.corner
        return self.column_to_left if self.row_input else self.row_above


@dataclass
class Book:
    """The cells and defined names of a workbook."""

    sheets: list[str]
    constants: dict[Cell, Value] = field(default_factory=dict)
    formulas: dict[Cell, str] = field(default_factory=dict)
    """Each begins with `=`."""
    stored: dict[Cell, Value] = field(default_factory=dict)
    """The results saved with the formulas, where there are any. Nothing is calculated from them."""
    names: dict[str, str] = field(default_factory=dict)
    """What each defined name stands for, such as `'Part 1'!$B$2`."""
    local_names: dict[str, dict[str, str]] = field(default_factory=dict)
    """By sheet, the names that hold on that sheet alone."""
    arrays: set[Cell] = field(default_factory=set)
    """The cells whose formula is an array formula of that one cell."""
    spills: dict[Cell, CellRange] = field(default_factory=dict)
    """For each cell of an array formula over several cells, the whole range that it fills.

    In `formulas`, all those cells have the same text: that of the range's top left cell.
    """
    dynamic: set[Cell] = field(default_factory=set)
    """The first cell of each dynamic array: a formula that Excel sizes to fit its result."""
    data_tables: dict[CellRange, DataTable] = field(default_factory=dict)
    """By the cells that each fills, which are among `spills`."""
    tables: list[NamedTable] = field(default_factory=list)
    hidden_rows: dict[str, list[int]] = field(default_factory=dict)
    """By sheet. A filter hides rows too."""
    is_manual: bool = False
    """Whether the workbook is set to recalculate only when asked to."""
    is_iterative: bool = False
    """Whether it is set to go round circular references."""
    is_as_displayed: bool = False
    """Whether it is set to round each result to the digits shown."""
    counts_from_1904: bool = False
    draws_are_chosen: bool = False
    """Set by a caller who will choose what each RAND and RANDBETWEEN gives. A formula in which that
    cannot be done, such as a data table, is then reported as a problem."""
    charts: dict[str, list[list[str]]] = field(default_factory=dict)
    """For each tab that has charts, each chart's references to categories and values.

    A tab that is only a chart is here, though it is not among `sheets`.
    """

    def reading_order(self, cell: Cell) -> tuple[int, int, int]:
        """The sort key that puts cells sheet by sheet, and then row by row."""
        return self.sheets.index(cell.sheet), cell.row, cell.column

    def in_reading_order(self, cells: Iterable[Cell]) -> list[Cell]:
        return sorted(cells, key=self.reading_order)

    def find_sheet(self, name: str) -> str | None:
        """A sheet's name as the workbook spells it."""
        return next((sheet for sheet in self.sheets if sheet.lower() == name.lower()), None)

    def find_table(self, name: str) -> NamedTable | None:
        return next((table for table in self.tables if table.name.lower() == name.lower()), None)

    def definition(self, name: str, sheet: str | None) -> str | None:
        """What a name stands for in the formulas of a sheet."""
        own_sheet = self.find_sheet(sheet) if sheet else None
        local = self.local_names.get(own_sheet, {}) if own_sheet else {}
        for known, text in chain(local.items(), self.names.items()):
            if known.lower() == name.lower():
                return text
        return None
