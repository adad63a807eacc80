"""Make the hidden sheet that holds a workbook's map, from which `verify` learns what each cell is.

The plan already has the map of the tables and the summary. This adds every label, number and other
formula as it is saved, so that an edit to any of them can be found.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PurePath

from dicebook.cells import Cell, CellRange
from dicebook.workbook.map import (
    FORMAT,
    MAP_FIRST_ROW,
    MAP_SHEET,
    FigureCell,
    TypedCells,
    WorkbookMap,
    Workings,
    map_to_cells,
)
from dicebook.workbook.plan.contents import CellValue, Formula, as_saved
from dicebook.workbook.plan.sheet import Sheet
from dicebook.workbook.plan.workbook import WorkbookPlan


def map_sheet(
    plan: WorkbookPlan, values: Mapping[Cell, CellValue], seed: int, author: str, recorded: bool
) -> Sheet:
    """Make the hidden sheet. `values` has each formula's value in the run that is saved.

    A `recorded` workbook has the dice of that run as plain numbers.
    """
    source = plan.game.source
    book_map = WorkbookMap(
        format=FORMAT,
        source=replace(source, file=PurePath(source.file).name),  # the folder is private
        seed=seed,
        author=author,
        recorded=recorded,
        parts=plan.parts,
        inputs=plan.inputs,
        summary_cells=plan.summary_cells,
        run=_figures(plan, values),
        typed=_typed_cells(plan, values, recorded),
        workings=list(_workings(plan)),
        exact=plan.exact,
        odds=plan.odds,
        what_ifs=plan.what_ifs,
        charts=_charted_ranges(plan),
    )
    sheet = Sheet(MAP_SHEET, hidden=True)
    sheet.put(1, 1, "The game and a map of this workbook, for 'dicebook verify'. Do not edit.")
    for row, chunk in enumerate(map_to_cells(book_map), start=MAP_FIRST_ROW):
        sheet.put(row, 1, chunk)
    return sheet


def _figures(plan: WorkbookPlan, values: Mapping[Cell, CellValue]) -> dict[str, float | str]:
    """Give each figure's value in the saved run, by its name."""
    cells = [cell for cell in plan.summary_cells if isinstance(cell, FigureCell)]
    figures = {cell.name: values[cell.at] for cell in cells}
    return {name: value for name, value in figures.items() if value is not None}


def _charted_ranges(plan: WorkbookPlan) -> dict[str, list[CellRange]]:
    return {
        sheet.name: [area for chart in sheet.charts.values() for area in chart.ranges]
        for sheet in plan.sheets
        if sheet.charts
    }


def _typed_cells(
    plan: WorkbookPlan, values: Mapping[Cell, CellValue], recorded: bool
) -> list[TypedCells]:
    """List the labels and numbers except the inputs, in unbroken blocks down each column."""
    inputs = set(plan.inputs.values())
    blocks: list[TypedCells] = []
    for sheet in plan.sheets:
        for column, row in sorted((column, row) for row, column in sheet.cells):
            cell = Cell(sheet.name, row, column)
            content, _ = sheet.cells[row, column]
            value = as_saved(content, values.get(cell), recorded)
            if isinstance(value, Formula) or value is None or value == "" or cell in inputs:
                continue
            continues_block = bool(blocks) and blocks[-1].top.below(len(blocks[-1].values)) == cell
            if not continues_block:
                blocks.append(TypedCells(cell, []))
            blocks[-1].values.append(value)
    return blocks


def _workings(plan: WorkbookPlan) -> Iterator[Workings]:
    """Yield the formulas that are in no part's sheet and are not summary cells, as on Odds."""
    summary_places = {summary.at for summary in plan.summary_cells}
    sheets_of_play = {part.sheet for part in plan.parts}
    for sheet in plan.sheets:
        if sheet.name in sheets_of_play:
            continue
        for (row, column), (content, _) in sheet.cells.items():
            cell = Cell(sheet.name, row, column)
            # A frozen formula is saved as its value alone, so it is among the typed cells.
            if isinstance(content, Formula) and not content.frozen and cell not in summary_places:
                yield Workings(cell, 1, content.text)
        for filled in sheet.filled:  # each is one formula, filled down a column
            top = Cell(sheet.name, filled.rows[0], filled.column)
            yield Workings(top, len(filled.rows), filled.formula)
