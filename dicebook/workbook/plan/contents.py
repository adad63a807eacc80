"""What a planned cell can hold: text, a number, a formula, or one row of a formula filled down.

A workbook is written twice: *live*, with dice that roll, and *recorded*, with each die fixed at the
number that it drew. A "draw" is one call of RANDBETWEEN.
"""

from typing import NamedTuple

from dicebook.cells import Cell, column_of_cells
from dicebook.game.expression import Value
from dicebook.workbook.map import ROW, formula_in_row

DRAW = "\x03"
"""Stands in a column's formula where a die is rolled, as ROW stands for the row's number.

On saving it becomes RANDBETWEEN(1,n), or in a recorded workbook the number that was drawn.
"""

CellValue = float | str | bool | None


class Formula(NamedTuple):
    """A cell's formula, as opposed to text that happens to look like one."""

    text: str
    """Without the leading =."""
    frozen: bool = False
    """Whether the file gets only the value that it had in the report's run."""


class LiveOrRecorded(NamedTuple):
    """Text that differs between the live workbook and the recorded one."""

    live: str
    recorded: str


Content = str | float | Formula | LiveOrRecorded | None


def typed(value: Value | None) -> Content:
    """Turn a value of the game into a cell's content."""
    return value if value is None or isinstance(value, str) else float(value)


def as_saved(content: Content, result: CellValue, recorded: bool) -> Formula | float | str | None:
    """Give what the live or `recorded` file holds for a cell. `result` is a formula's value."""
    if isinstance(content, LiveOrRecorded):
        return content.recorded if recorded else content.live
    return result if isinstance(content, Formula) and content.frozen else content


class DrawRange(NamedTuple):
    """The range of a draw, which is a whole number from 1."""

    most: int
    """The highest that it can ever be."""
    limit: str
    """The formula for the highest that it can be in its row: the n of RANDBETWEEN(1,n)."""
    follows_inputs: bool = False
    """Whether the inputs can change that, as they do live weights. `most` is then as built."""

    @property
    def varies(self) -> bool:
        """Whether the limit depends on the row, as it does for a deck that is partly drawn."""
        return ROW in self.limit


class FilledColumn(NamedTuple):
    """One formula, filled down a column."""

    column: int
    rows: range
    formula: str
    """With the placeholders ROW, ROW_ABOVE and DRAW.

    In row 6, f'IF(A{ROW}=0,"",{DRAW})' is saved as =IF(A6=0,"",RANDBETWEEN(1,6)) in the live
    workbook, and as =IF(A6=0,"",4) in a recorded one that drew a 4.
    """
    style: str
    draw: DrawRange | None = None

    def cells(self, sheet: str) -> list[Cell]:
        return column_of_cells(sheet, self.rows, self.column)

    def formula_in(self, row: int) -> str:
        """Give one row's live formula."""
        return formula_in_row(self._live_formula(), row)

    def formulas(self, draws: list[int] | None = None) -> list[str]:
        """List each row's formula: live, or recorded with the given draws."""
        if not draws:
            live = self._live_formula()
            return [formula_in_row(live, row) for row in self.rows]
        recorded = f"={self.formula}"
        if self.draw and (self.draw.varies or self.draw.follows_inputs):
            # After a change of inputs, the recorded number may be out of range.
            recorded = recorded.replace(DRAW, f"MIN({DRAW},{self.draw.limit})")
        return [
            formula_in_row(recorded, row).replace(DRAW, str(number))
            for row, number in zip(self.rows, draws, strict=True)
        ]

    def _live_formula(self) -> str:
        if not self.draw:
            return f"={self.formula}"
        return "=" + self.formula.replace(DRAW, f"RANDBETWEEN(1,{self.draw.limit})")
