"""The starter workbook, which a student completes.

It is the finished workbook's sheets of play with the formulas taken out, but for one worked row if
that is wanted. A "Start here" sheet has the rules, and a cell and a live hint for each figure.

The finished sheet has a *panel* beside its tables: a range with the figures and their labels. The
last argument of `put` or `put_row`, such as "input" for a yellow cell, names the cells' style.
"""

import math
from dataclasses import replace

from dicebook.cells import CellRange
from dicebook.game.model import Figure, Game, Part
from dicebook.results.answers import FigureAnswer, PartAnswer
from dicebook.results.bins import round_step
from dicebook.results.room import WorkbookRoom
from dicebook.results.wording import who
from dicebook.workbook.assemble import build_parts, start_plan
from dicebook.workbook.formulas.building_blocks import literal, nested_ifs
from dicebook.workbook.map import TableMap
from dicebook.workbook.plan.contents import Formula
from dicebook.workbook.plan.sheet import Sheet, SheetNames
from dicebook.workbook.plan.workbook import WorkbookPlan
from dicebook.workbook.sheets.part_sheet import BuiltPart

_WORKED = "On each part's sheet, click along the worked row until you can explain every formula."
_BLANK = "On each part's sheet, write a formula in each yellow cell, from left to right."
_LATER_STEPS = (
    "Fill that row down, as the note beside the tables says.",
    "Write a formula for each figure in the yellow cells below. The hints are live.",
    "Roll again: F9 in Excel or LibreOffice, or any edit in Google Sheets.",
)
_BELIEVABLE_BELOW, _BELIEVABLE_ABOVE = 0.75, 1.75
"""A figure may lie outside its usual range by these shares of the range, with no warning. They
differ, and the bounds are rounded, so that the answer is not halfway between the bounds."""
_ROUNDING = 0.2  # the least share of the range that the bounds are rounded to


def plan_starter(
    game: Game, room: WorkbookRoom, answers: list[PartAnswer], *, worked: bool
) -> WorkbookPlan:
    """Plan a starter with each table's first row `worked`, or else with its headings only."""
    parts = build_parts(game, room.sizes)
    plan, inputs = start_plan(game, parts, room)
    sheets = [*inputs.finish(for_students=True), *plan.sheets]
    name = SheetNames(*(sheet.name for sheet in sheets)).claim("Start here")
    start_here = Sheet(name, widths={1: 40, 2: 16, 3: 58})
    row = _put_instructions(start_here, game, worked)
    start_here.put_row(row, 1, ["Figure", "Your formula", "Hint"], "heading")
    for part, built, answer in zip(game.parts, parts, answers, strict=True):
        _leave_undone(built, name, worked)
        row = _ask_for_figures(plan, start_here, row + 1, part, built, answer)
    start_here.print_area = CellRange(name, 1, 1, row, 3)
    # A plan with no parts is saved without the hidden map of what each cell shows. A student may
    # change the layout, so `check` must find the cells for itself.
    return replace(plan, sheets=[start_here, *sheets], parts=[])


def _put_instructions(sheet: Sheet, game: Game, worked: bool) -> int:
    """Write the title, the rules and the steps. Give the next row to use."""
    sheet.title(game.title)
    readings = " ".join(setting.meaning for setting in game.readings_used)
    steps = [_WORKED if worked else _BLANK, *_LATER_STEPS]
    sections = {
        "Rules": f"{game.rules_text}\n{readings}".strip(),
        "What to do": "\n".join(f"{number}. {step}" for number, step in enumerate(steps, start=1)),
    }
    row = 2
    for title, prose in sections.items():
        if prose:
            sheet.put_row(row, 1, [title, None, None], "group")
            row = sheet.paragraph(row + 1, 1, 3, prose) + 1
    return row


def _leave_undone(built: BuiltPart, start_here: str, worked: bool) -> None:
    """Take the formulas out of a part's sheet, and put a note in place of its figures."""
    sheet, panel = built.sheet, built.panel
    fills = ", and ".join(_what_to_fill(sheet, table) for table in built.map.tables)
    # Each item of `sheet.filled` is one formula, with the column and the rows that it fills.
    if worked:
        sheet.filled = [filled._replace(rows=filled.rows[:1]) for filled in sheet.filled]
    else:
        for filled in sheet.filled:
            sheet.put(filled.rows[0], filled.column, None, "input")
        sheet.filled = []
    sheet.collapsed.clear()  # no column is folded away
    sheet.alarms.clear()  # and no cell turns red
    if built.banner:  # it names the winner
        del sheet.cells[built.banner.row, built.banner.column]
    for cell in panel.cells():
        del sheet.cells[cell.row, cell.column]
    note = f"Fill {fills}. Then write the figures on the '{start_here}' sheet."
    top = panel.top + 2  # below the frozen rows, which Google Sheets will not draw through a merge
    sheet.put_row(top - 1, panel.left, ["What to do", None], "heading")
    sheet.put(top, panel.left, note, "cue wrapped")
    blank_row_below = panel.bottom + 1  # the note takes that too, for more room
    sheet.merges.append(panel._replace(top=top, bottom=blank_row_below))


def _what_to_fill(sheet: Sheet, table: TableMap) -> str:
    """Say, for instance, "B6:F6 down to row 105"."""
    with_formulas = [filled.column for filled in sheet.filled if table.column_at(filled.column)]
    left = min(with_formulas)
    first = CellRange(sheet.name, table.first_row, left, table.first_row, table.columns[-1].index)
    return f"{first.absolute.replace('$', '')} down to row {table.span[-1]}"


def _ask_for_figures(
    plan: WorkbookPlan, sheet: Sheet, row: int, part: Part, built: BuiltPart, answer: PartAnswer
) -> int:
    """Write a part's title, and a row for each of its figures. Give the last row used."""
    sheet.put_row(row, 1, [part.title, None, None], "group")
    for figure in part.figures:
        row += 1
        sheet.put(row, 1, who(part, figure.player) + figure.label, "label")
        cell = sheet.put(row, 2, None, f"input {built.styles[figure.name]}")
        hint = _hint(cell.address, figure, answer.figures[figure.name], built)
        sheet.put(row, 3, Formula(hint), "label")
        sheet.fit_row(row)
        plan.names[figure.name] = CellRange.of(cell)
    return row


def _hint(cell: str, figure: Figure, answer: FigureAnswer, built: BuiltPart) -> str:
    """Give a formula that says whether a figure is believable, but not what it should be."""
    scores = built.scores[figure.player]
    hints = {
        f"COUNT({scores})<ROWS({scores})": f"Fill in every row of '{built.sheet.name}' first.",
        f"ISBLANK({cell})": "To do: write a formula here.",
        f"NOT(ISNUMBER({cell}))": "This should be a number.",
        _is_far(cell, *answer.usual): "Far from usual. Check your formula.",
    }
    cases = [(test, literal(hint)) for test, hint in hints.items()]
    return nested_ifs(cases, literal("Believable. Check that it changes when you roll."))


def _is_far(cell: str, low: float, high: float) -> str:
    """Give a formula that tests for a figure far outside `low` to `high`, which hold 95% of runs.

    For 200 to 300, that is below 120 or above 480: 125 and 475, rounded outwards to steps of 20.
    """
    if not math.isfinite(high - low):  # as when hardly any run has a turn that meets its `given`
        return "FALSE"
    extent = high - low
    if extent == 0:  # nearly every run gives the same, so go by that number's size
        extent = max(abs(low), 1) / 2
    step = round_step(extent * _ROUNDING)
    least = math.floor((low - _BELIEVABLE_BELOW * extent) / step) * step
    most = math.ceil((high + _BELIEVABLE_ABOVE * extent) / step) * step
    return f"OR({cell}<{least:.15g},{cell}>{most:.15g})"
