"""Put a game's sheets together into a plan, unless Excel or Google Sheets could not open them.

In order, a workbook has: Summary, Inputs, Tables, a sheet for each part, Odds, What if and Chart
data. A game that has no use for Inputs, Tables or What if goes without.

A *plan* is the whole workbook in memory, before it is written. A sheet's `filled` lists the
formulas that are filled down its columns, and its `cells` has the rest, each with a style.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dicebook.cells import LAST_COLUMN, LAST_ROW, CellRange
from dicebook.errors import InputError
from dicebook.game.model import Game, Part
from dicebook.results.answers import PartAnswer, WhatIf
from dicebook.results.outcomes import TurnOutcomes
from dicebook.results.room import SheetSize, WorkbookRoom
from dicebook.workbook.map import MAP_SHEET
from dicebook.workbook.plan.contents import Formula
from dicebook.workbook.plan.sheet import Sheet, SheetNames
from dicebook.workbook.plan.workbook import WorkbookPlan
from dicebook.workbook.sheets import (
    chart_data,
    inputs_sheet,
    odds_sheet,
    summary_sheet,
    tables_sheet,
    what_if_sheet,
)
from dicebook.workbook.sheets.inputs_sheet import InputsSheet
from dicebook.workbook.sheets.part_sheet import BuiltPart
from dicebook.workbook.sheets.row_for_each_roll import GameSheet, SeriesSheet
from dicebook.workbook.sheets.row_for_each_round import RoundsSheet

_LONGEST_FORMULA = 8_192  # Excel's limit, in characters
_DEEPEST_NESTING = 64  # Excel's limit, in levels of functions
_MOST_FORMULAS = 1_500_000
"""dicebook's own limit. With the blank cells around them, they stay under Sheets' 10 million."""
_ROWS_AROUND_A_LOG = 100  # ample for its title and headings
_FIXED_SHEETS = (summary_sheet, inputs_sheet, tables_sheet, odds_sheet, what_if_sheet, chart_data)
_TEXT_OR_BRACKET = re.compile(r'"[^"]*"|[()]')


class LongRun(NamedTuple):
    """All that the solver found for a workbook to show."""

    answers: Sequence[PartAnswer]
    """One for each part, for the Summary and its charts."""
    turns: Sequence[TurnOutcomes]
    """The ways that each different turn can go, for the Odds sheet."""
    what_ifs: Sequence[WhatIf]
    most_scores: Sequence[int]
    """For each part, the most different scores that a turn had under the inputs that were tried."""


def build_parts(game: Game, sizes: Sequence[SheetSize]) -> list[BuiltPart]:
    """Lay out each part's sheet. This is quick, so a game that is too large is refused early."""
    names = SheetNames(MAP_SHEET, *(module.NAME for module in _FIXED_SHEETS))
    parts = []
    formulas = 0
    for number, (part, size) in enumerate(zip(game.parts, sizes, strict=True)):
        built = _build_part(game, number, names.claim(part.sheet), size)
        formulas += sum(len(filled.rows) for filled in built.sheet.filled)
        _check_size(part, built.sheet, formulas)
        _check_formulas(part, built.sheet)
        parts.append(built)
    return parts


def _build_part(game: Game, number: int, name: str, size: SheetSize) -> BuiltPart:
    part = game.parts[number]
    if not size.is_by_roll:
        return RoundsSheet(game, number, name, size.capacities).build()
    rows = size.log_rows
    if rows + _ROWS_AROUND_A_LOG > LAST_ROW:
        raise _too_large(part, f"{rows:,} rows, and Excel has {LAST_ROW:,}")
    if part.is_series:
        return SeriesSheet(game, number, name, size).build()
    return GameSheet(game, number, name, size).build()


def start_plan(
    game: Game, parts: Sequence[BuiltPart], room: WorkbookRoom
) -> tuple[WorkbookPlan, InputsSheet]:
    """Begin a plan with the Tables sheet and the parts' sheets, which a starter workbook has too.

    The Inputs sheet comes back beside the plan, because it may yet repeat rows of the Summary.
    Its defined names are in the plan already. The caller adds the sheet, with `inputs.finish()`.
    """
    plan = WorkbookPlan(game)
    inputs = InputsSheet(plan, room.ranges)
    for part, built in zip(game.parts, parts, strict=True):
        _add_part(plan, part, built)
    tables_sheet.add_tables_sheet(plan)
    return plan, inputs


def _add_part(plan: WorkbookPlan, part: Part, built: BuiltPart) -> None:
    """Add a part's sheet and map, and define names such as Part1_Total and Part1_Scores."""
    plan.sheets.append(built.sheet)
    plan.parts.append(built.map)
    plan.summary_cells += built.summary_cells
    for figure_name, cell in built.figures.items():
        plan.names[figure_name] = CellRange.of(cell)
    for player, scores in enumerate(built.scores):
        plan.names[f"{part.player_name(player)}_Scores"] = scores


def plan_workbook(
    game: Game, parts: Sequence[BuiltPart], room: WorkbookRoom, long_run: LongRun, byline: str
) -> WorkbookPlan:
    """Plan the whole workbook. Each sheet is laid out after those whose cells it reads."""
    plan, inputs = start_plan(game, parts, room)
    odds = odds_sheet.OddsSheet(plan)
    plan.sheets.append(odds.write(long_run.turns))

    data = chart_data.ChartData(plan, inputs, odds, long_run.answers, long_run.most_scores)
    charts = []
    for number, built in enumerate(parts):
        charts += data.charts_of(number, built)
    if long_run.what_ifs:
        plan.sheets.append(what_if_sheet.WhatIfSheet(plan, inputs, data).write(long_run.what_ifs))

    summary = summary_sheet.SummarySheet(plan, inputs, odds.figures)
    first_sheet = summary.write(byline, parts, long_run.answers, charts)
    inputs.put_effects(summary.effects)  # long-run rows, repeated where the inputs are edited
    plan.sheets = [first_sheet, *inputs.finish(), *plan.sheets, data.finish()]
    return plan


def _check_size(part: Part, sheet: Sheet, formulas_so_far: int) -> None:
    columns = max(sheet.widths)  # the widths are by column number, so this is the last column
    if columns > LAST_COLUMN:
        raise _too_large(part, f"{columns:,} columns, and Excel has {LAST_COLUMN:,}")
    if formulas_so_far > _MOST_FORMULAS:
        need = f"{formulas_so_far:,} formulas in all, and the limit is {_MOST_FORMULAS:,}"
        raise _too_large(part, need)


def _too_large(part: Part, need: str) -> InputError:
    fix = "play fewer rounds or games, or limit the rolls with a rerolls setting."
    return part.place.error(f"the sheet for '{part.title}' would need {need}", fix)


def _check_formulas(part: Part, sheet: Sheet) -> None:
    """Refuse a formula that is too long or too deep for Excel. XlsxWriter would write it."""
    # A column's last row has the longest row numbers, and so its longest formula.
    texts = [filled.formula_in(filled.rows[-1]) for filled in sheet.filled]
    texts += [content.text for content, _ in sheet.cells.values() if isinstance(content, Formula)]
    fix = "move some of its conditions into turn.values, or use fewer rules."
    for text in texts:
        if len(text) > _LONGEST_FORMULA:
            cause = f"a formula would pass Excel's limit of {_LONGEST_FORMULA:,} characters"
            raise part.place.error(cause, fix)
        if _nesting(text) > _DEEPEST_NESTING:
            raise part.place.error(f"a formula would pass Excel's {_DEEPEST_NESTING} levels", fix)


def _nesting(formula: str) -> int:
    """Find the greatest depth of brackets, outside quoted text."""
    depth = deepest = 0
    for token in _TEXT_OR_BRACKET.findall(formula):
        if token == "(":
            depth += 1
            deepest = max(deepest, depth)
        elif token == ")":
            depth -= 1
    return deepest
