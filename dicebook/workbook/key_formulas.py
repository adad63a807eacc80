"""The few formulas that show how a workbook works."""

import re
from collections.abc import Iterator

from dicebook.cells import Cell
from dicebook.results.answers import KeyFormula
from dicebook.workbook.map import TURN, ColumnMap
from dicebook.workbook.plan import Formula
from dicebook.workbook.roles import Role
from dicebook.workbook.sheets.part_sheet import BuiltPart

_LONGEST = 330
_CELL_OR_NUMBER = re.compile(r"\$?[A-Z]{0,3}\$?\d+")
_SPARE_ROW = re.compile(r'^=IF\(\w+=(0|""),"",')


def key_formulas(parts: list[BuiltPart], most: int = 14) -> list[KeyFormula]:
    """One formula of each shape, with the most telling ones kept if there are too many."""
    shapes: dict[str, tuple[int, KeyFormula]] = {}
    for built in parts:
        for rank, what, at, formula in _candidates(built):
            if len(formula) <= _LONGEST:
                where = f"{at.sheet}, " * (len(parts) > 1) + at.address
                found = KeyFormula(what, where, formula)
                shape = _CELL_OR_NUMBER.sub("", _SPARE_ROW.sub("", formula))
                shapes.setdefault(shape, (rank, found))
    kept = sorted(shapes.values(), key=lambda pair: pair[0])[:most]
    return [found for rank, found in shapes.values() if (rank, found) in kept]


def _candidates(built: BuiltPart) -> Iterator[tuple[int, str, Cell, str]]:
    sheet, table = built.sheet, built.map.play
    is_dealt = any(column.role.kind == "pick" for column in table.columns)
    filled = {each.column: each for each in sheet.filled}
    for column in (column for each in built.map.tables for column in each.columns):
        if (rank := _rank(column, is_dealt)) and column.index in filled:
            each = filled[column.index]
            heading, _ = sheet.cells[table.first_row - 2, column.index]
            what = f"{heading}, roll 2" if column.roll == 2 else str(heading)
            formula = each._replace(rows=each.rows[:1]).formulas()[0]
            yield rank, what, Cell(sheet.name, table.first_row, column.index), formula
    for at in built.figures.values():
        content, _ = sheet.cells[at.row, at.column]
        label, _ = sheet.cells[at.row, at.column - 1]
        if isinstance(content, Formula):
            yield 3, str(label), at, "=" + content.text


def _rank(column: ColumnMap, is_dealt: bool) -> int:
    """1 for the most telling columns, and 0 for those to leave out."""
    kind = column.role.kind
    if column.role == Role("die", 0) and column.draws in (1, 2):
        return 1 if column.player == 0 and column.draws == 1 else 2
    if column.roll not in (TURN, 1):
        return 0
    if kind in ("pick", "place", "die") and is_dealt and column.role.die < 2:
        return 1
    if kind in ("decision", "choice", "score") or column.role == Role("fate", 0):
        return 1
    return {"round": 2, "value": 2, "tally": 2, "after": 2, "last": 2, "total": 4, "figure": 4}.get(
        kind, 0
    )
