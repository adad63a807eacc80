"""Write a planned workbook as .xlsx bytes.

Every formula is saved with its value from one recalculation, so the file shows a whole run even
in a viewer that calculates nothing. The *recorded* copy has that run's numbers in place of its
draws. XlsxWriter counts rows and columns from 0, where a plan counts from 1.
"""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import xlsxwriter

from dicebook.cells import Cell, CellRange
from dicebook.workbook.plan.contents import (
    DRAW,
    CellValue,
    Content,
    FilledColumn,
    Formula,
    as_saved,
)
from dicebook.workbook.plan.sheet import USUAL_WIDTH, Sheet
from dicebook.workbook.plan.workbook import WorkbookPlan
from dicebook.workbook.writing.charts import make_chart
from dicebook.workbook.writing.map_sheet import map_sheet
from dicebook.workbook.writing.printing import set_up_printing
from dicebook.workbook.writing.styles import properties
from dicebook.workbook.writing.worksheet import FormulaSheet, corners

_SHADES = {"type": "2_color_scale", "min_color": "#FFFFFF", "max_color": "#6C97CC"}
_NOT_ZERO = {"type": "cell", "criteria": "!=", "value": 0}
_ALL_CELLS = "A1:XFD1048576"
_MOVE_BUT_KEEP_SIZE = 2  # XlsxWriter's code for a chart that moves with the cells under it
_ON_SCREEN_AND_PAPER = 2  # XlsxWriter's code for where to hide the gridlines
_WINDOW_PIXELS = 1920, 1080
_CREATED = datetime(2026, 1, 1)  # a fixed date, so that the same seed gives the same bytes


@dataclass(frozen=True)
class StoredValues:
    """One recalculation: what each draw gave, and every formula's value."""

    draws: Mapping[Cell, int]
    values: Mapping[Cell, CellValue]


@dataclass(frozen=True)
class FileDetails:
    """What a file says about itself, and the paper that it prints on."""

    seed: int | None
    """None for a workbook with no dice."""
    author: str
    paper: str


def write_workbook(
    plan: WorkbookPlan, stored: StoredValues, details: FileDetails, *, recorded: bool = False
) -> bytes:
    """Write the live workbook, or its `recorded` copy."""
    output = io.BytesIO()
    workbook = xlsxwriter.Workbook(output, {"in_memory": True})
    seeded = "" if details.seed is None else f" with seed {details.seed}"
    workbook.set_properties(
        {
            "title": plan.game.title,
            "author": details.author,
            "created": _CREATED,
            "comments": f"Built by dicebook{seeded}.",
        }
    )
    workbook.set_size(*_WINDOW_PIXELS)
    writer = _SheetWriter(workbook, stored, details.paper, recorded)
    for sheet in plan.sheets:
        writer.write(sheet)
    if plan.parts and details.seed is not None:  # a starter, review or comparison has no map
        writer.write(map_sheet(plan, stored.values, details.seed, details.author, recorded))
    for name, area in plan.names.items():
        workbook.define_name(name, f"={area}")
    workbook.close()
    return output.getvalue()


class _SheetWriter:
    """Adds planned sheets to an XlsxWriter workbook."""

    def __init__(self, workbook: Any, stored: StoredValues, paper: str, recorded: bool) -> None:
        self._workbook, self._stored = workbook, stored
        self._paper, self._recorded = paper, recorded
        self._formats: dict[str, Any] = {}

    def write(self, sheet: Sheet) -> None:
        worksheet = self._workbook.add_worksheet(sheet.name, FormulaSheet)
        for area in sheet.merges:
            _, style = sheet.cells[area.top, area.left]
            worksheet.merge_range(*corners(area), "", self._format(style))
        for (row, column), (content, style) in sheet.cells.items():
            self._write_cell(worksheet, Cell(sheet.name, row, column), content, style)
        for filled in sheet.filled:
            self._write_column(worksheet, sheet.name, filled)
        for (row, column), chart in sheet.charts.items():
            options = {"description": chart.title, "object_position": _MOVE_BUT_KEEP_SIZE}
            worksheet.insert_chart(row - 1, column - 1, make_chart(self._workbook, chart), options)
        self._write_rules(worksheet, sheet)
        _set_view(worksheet, sheet)
        set_up_printing(worksheet, sheet, self._paper)

    def _format(self, style: str) -> Any:
        if style not in self._formats:
            self._formats[style] = self._workbook.add_format(properties(style))
        return self._formats[style]

    def _write_cell(self, worksheet: Any, cell: Cell, content: Content, style: str) -> None:
        """Write a cell by its type, since `write` would take some text for a formula or a link."""
        row, column, cell_format = cell.row - 1, cell.column - 1, self._format(style)
        result = self._stored.values.get(cell)
        # Some cells differ between the two copies, and some formulas are saved only as a result.
        saved = as_saved(content, result, self._recorded)
        if isinstance(saved, Formula):
            worksheet.write_formulas(row, column, ["=" + saved.text], [result], cell_format)
        elif saved is None:
            worksheet.write_blank(row, column, None, cell_format)
        elif isinstance(saved, str):
            worksheet.write_string(row, column, saved, cell_format)
        else:
            worksheet.write_number(row, column, saved, cell_format)

    def _write_column(self, worksheet: Any, sheet: str, filled: FilledColumn) -> None:
        """Write a formula filled down. `filled.draw` is the range of any RANDBETWEEN in it."""
        top, column, cell_format = filled.rows[0] - 1, filled.column - 1, self._format(filled.style)
        cells = filled.cells(sheet)
        draws = None
        if self._recorded and filled.draw:
            draws = [self._stored.draws[cell] for cell in cells]
            # A formula that is only a RANDBETWEEN, with fixed limits, is recorded as a number.
            is_only_a_draw = filled.formula == DRAW  # the placeholder for that call
            if is_only_a_draw and not filled.draw.varies:
                worksheet.write_column(top, column, draws, cell_format)
                return
        values = [self._stored.values[cell] for cell in cells]
        worksheet.write_formulas(top, column, filled.formulas(draws), values, cell_format)

    def _write_rules(self, worksheet: Any, sheet: Sheet) -> None:
        """Write the data validations and the conditional formats."""
        for (row, column), rule in sheet.validations.items():
            worksheet.data_validation(row - 1, column - 1, row - 1, column - 1, rule)
        for cell in sheet.alarms:  # cells that are highlighted whenever they are not 0
            alarm = _NOT_ZERO | {"format": self._format("alarm")}
            worksheet.conditional_format(*corners(CellRange.of(cell)), alarm)
        for area, (low, high) in sheet.shaded.items():
            ends = {"min_type": "num", "min_value": low, "max_type": "num", "max_value": high}
            worksheet.conditional_format(*corners(area), _SHADES | ends)


def _set_view(worksheet: Any, sheet: Sheet) -> None:
    """Size the columns and rows, and fold, freeze or hide what the plan asks for."""
    worksheet.hide_gridlines(_ON_SCREEN_AND_PAPER)
    last_column = max(sheet.widths, default=0) + 1  # one extra, in case the last is folded away
    for column in range(1, last_column + 1):
        options = {}
        if column in sheet.collapsed:
            options = {"level": 1, "hidden": True}
        elif column - 1 in sheet.collapsed:  # the column after a fold carries its + button
            options = {"collapsed": True}
        width = sheet.widths.get(column, USUAL_WIDTH)
        worksheet.set_column(column - 1, column - 1, width, None, options)
    for row, height in sheet.heights.items():
        worksheet.set_row(row - 1, height)
    if sheet.header_rows:
        worksheet.freeze_panes(sheet.header_rows[-1], sheet.frozen_columns)
    worksheet.ignore_errors({"number_stored_as_text": _ALL_CELLS})
    if sheet.hidden:
        worksheet.hide()
