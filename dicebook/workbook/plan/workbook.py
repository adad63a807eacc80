"""A whole workbook as plain data: its sheets, its defined names and what each cell is for.

The same plan is recalculated for its stored values, and then written twice: *live*, with dice that
roll, and *recorded*, with each die fixed at the number that it drew.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from dicebook.cells import Cell, CellRange
from dicebook.game.model import Game
from dicebook.workbook.map import AnySummaryCell, ExactCell, OddsMap, PartMap, WhatIfMap
from dicebook.workbook.plan.contents import Formula
from dicebook.workbook.plan.sheet import Sheet


@dataclass
class WorkbookPlan:
    """A whole workbook.

    The fields from `parts` to `what_ifs` make up its "map": a record of what each cell shows, which
    is stored in a hidden sheet so that the workbook can be checked later.
    """

    game: Game
    sheets: list[Sheet] = field(default_factory=list)
    names: dict[str, CellRange] = field(default_factory=dict)
    """The defined names."""
    parts: list[PartMap] = field(default_factory=list)
    inputs: dict[str, Cell] = field(default_factory=dict)
    summary_cells: list[AnySummaryCell] = field(default_factory=list)
    exact: list[ExactCell] = field(default_factory=list)
    odds: list[OddsMap] = field(default_factory=list)
    what_ifs: list[WhatIfMap] = field(default_factory=list)
    tables_changed: Cell | None = None
    """The cell that counts the entries typed over on the Tables sheet, if there is one."""

    def find_name(self, name: str) -> str | None:
        """Find a defined name as a spreadsheet would, ignoring case."""
        return next((taken for taken in self.names if taken.lower() == name.lower()), None)

    def define(self, name: str, area: CellRange, meaning: str) -> None:
        """Define a name for formulas to read, or raise InputError if a part's result has it."""
        if taken := self.find_name(name):
            part = next(part for part in self.game.parts if taken.startswith(f"{part.name}_"))
            cause = f"{taken} would name both a result of the part '{part.name}' and {meaning}"
            raise part.place.error(cause, "rename one of them.")
        self.names[name] = area

    def constants(self) -> Iterator[tuple[Cell, float | str]]:
        """Yield every cell that holds a number or a fixed text."""
        for sheet in self.sheets:
            for (row, column), (content, _) in sheet.cells.items():
                if isinstance(content, str | int | float):
                    yield Cell(sheet.name, row, column), content

    def formulas(self) -> Iterator[tuple[Cell, str]]:
        """Yield every cell that holds a formula, with its live formula."""
        for sheet in self.sheets:
            for (row, column), (content, _) in sheet.cells.items():
                if isinstance(content, Formula):
                    yield Cell(sheet.name, row, column), "=" + content.text
            for filled in sheet.filled:
                yield from zip(filled.cells(sheet.name), filled.formulas(), strict=True)
