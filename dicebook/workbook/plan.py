"""A whole workbook as planned: its sheets, names and map."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from dicebook.game.model import Game
from dicebook.workbook.layout import AnyFact, At, PartMap
from dicebook.workbook.sheet import Area, Formula, Sheet

CellValue = float | str | bool | None


@dataclass
class Plan:
    game: Game
    sheets: list[Sheet] = field(default_factory=list)
    names: dict[str, Area] = field(default_factory=dict)
    parts: list[PartMap] = field(default_factory=list)
    inputs: dict[str, At] = field(default_factory=dict)
    facts: list[AnyFact] = field(default_factory=list)
    given: list[At] = field(default_factory=list)

    def constants(self) -> Iterator[tuple[At, float | str]]:
        for sheet in self.sheets:
            for (row, column), (content, _) in sheet.cells.items():
                if isinstance(content, str | int | float):
                    yield At(sheet.name, row, column), content

    def formulas(self) -> Iterator[tuple[At, str]]:
        for sheet in self.sheets:
            for (row, column), (content, _) in sheet.cells.items():
                if isinstance(content, Formula):
                    yield At(sheet.name, row, column), "=" + content.text
            for filled in sheet.filled:
                yield from zip(filled.cells(sheet.name), filled.formulas(), strict=True)
