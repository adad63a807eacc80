"""`preview`: the first rows of a workbook, rolled once, for the web page to show as a grid.

It is drawn from the workbook's *plan*, and not from a file. A sheet of the plan has single `cells`,
and formulas that are `filled` down a column. A cell's style is a text of words, which `properties`
turns into XlsxWriter's format properties.
"""

from collections.abc import Mapping
from itertools import product

from dicebook.api import options
from dicebook.api.answers import solve_exactly
from dicebook.api.laying_out import lay_out
from dicebook.api.loading import playable_game
from dicebook.api.options import File, Settings
from dicebook.api.results import GAME
from dicebook.api.rolling import RolledWorkbook, roll
from dicebook.cells import Cell, column_letters
from dicebook.evaluator import Value, format_value
from dicebook.progress import Progress, silent
from dicebook.results.preview import Preview, ShownCell, ShownSheet
from dicebook.results.room import Layout
from dicebook.workbook.plan.contents import CellValue, Formula, as_saved
from dicebook.workbook.plan.sheet import USUAL_WIDTH, Sheet
from dicebook.workbook.writing.styles import properties

_ROWS_OF_PLAY = 12
_BLANK = (None, "")  # no content and no style
# Text runs on over the empty cells to its right, unless its style has one of these properties.
_KEEP_TEXT_IN = {"text_wrap", "align"}
_Written = dict[tuple[int, int], tuple[Formula | float | str | None, str]]
"""By row and column, what a cell holds and its style."""


def preview(
    game: File = GAME,
    *,
    seed: int | None = None,
    rounds: int | None = None,
    settings: Settings | None = None,
    layout: Layout = "auto",
    progress: Progress = silent,
) -> Preview:
    """Recalculate the workbook that `build` would write with this seed, and show its first rows.

    The result has the whole summary sheet and the top of each part's sheet, with each cell's text
    and formula. With no `seed`, a fresh one is chosen and returned. Nothing is written.
    """
    loaded = playable_game(game, settings, rounds)
    layout = options.layout(layout)
    seed = options.seed(seed)
    laid_out = lay_out(solve_exactly(loaded, progress), layout, progress)
    return preview_of(roll(laid_out, seed, author="", progress=progress))


def preview_of(rolled: RolledWorkbook) -> Preview:
    """Draw the summary sheet of a rolled workbook, and the top of each part's sheet."""
    plan, values = rolled.plan, rolled.stored.values
    summary = plan.sheets[0]
    sheets = [_shown_sheet(summary, max(row for row, _ in summary.cells), values)]
    by_name = {sheet.name: sheet for sheet in plan.sheets}
    for part in plan.parts:
        last_row = part.play.first_row + _ROWS_OF_PLAY - 1
        sheets.append(_shown_sheet(by_name[part.sheet], last_row, values))
    return Preview(rolled.seed, sheets)


def _shown_sheet(sheet: Sheet, last_row: int, values: Mapping[Cell, CellValue]) -> ShownSheet:
    """Draw the top of a sheet as a grid, in which one cell may span several rows and columns."""
    written = _written_cells(sheet, last_row, values)
    rows = sorted({row for row, _ in written})
    columns = range(1, max(column for _, column in written) + 1)
    grid: dict[int, list[ShownCell]] = {row: [] for row in rows}
    covered: set[tuple[int, int]] = set()
    for place in product(rows, columns):
        if place in covered:
            continue
        down, across = _extent(sheet, place, written, rows, columns)
        covered.update(product(down, across))
        cell = Cell(sheet.name, *place)
        content, style = written.get(place, _BLANK)
        if isinstance(content, Formula):
            text, formula = _text(values[cell], style), f"={content.text}"
        else:
            text, formula = _text(content, style), None
        grid[cell.row].append(ShownCell(cell.address, text, formula, style, len(down), len(across)))
    widths = {column_letters(column): sheet.widths.get(column, USUAL_WIDTH) for column in columns}
    return ShownSheet(sheet.name, widths, grid)


def _written_cells(sheet: Sheet, last_row: int, values: Mapping[Cell, CellValue]) -> _Written:
    """What the live workbook holds down to a row: single cells, and formulas filled down."""
    written: _Written = {}
    for (row, column), (content, style) in sheet.cells.items():
        if row <= last_row:
            value = values.get(Cell(sheet.name, row, column))
            written[row, column] = as_saved(content, value, recorded=False), style
    for filled in sheet.filled:
        rows_shown = range(filled.rows.start, min(filled.rows.stop, last_row + 1))
        top = filled._replace(rows=rows_shown)
        for row, text in zip(top.rows, top.formulas(), strict=True):
            written[row, filled.column] = Formula(text.removeprefix("=")), filled.style
    return written


def _extent(
    sheet: Sheet, place: tuple[int, int], written: _Written, rows: list[int], columns: range
) -> tuple[list[int], range]:
    """The rows and columns that a cell spreads over, by a merge or by text that runs on."""
    top, left = place
    for area in sheet.merges:
        if (area.top, area.left) == place:
            down = [row for row in rows if top <= row <= area.bottom]
            return down, range(left, min(area.right + 1, columns.stop))
    content, style = written.get(place, _BLANK)
    is_text = isinstance(content, str) and content != ""
    runs_on = is_text and _KEEP_TEXT_IN.isdisjoint(properties(style))
    right = left
    while runs_on and right + 1 in columns and _is_free(sheet, written, top, right + 1):
        right += 1
    return [top], range(left, right + 1)


def _is_free(sheet: Sheet, written: _Written, row: int, column: int) -> bool:
    """Whether text from the left can run on into a cell."""
    content, _ = written.get((row, column), _BLANK)
    is_merged = any(area.top <= row <= area.bottom and area.left == column for area in sheet.merges)
    return content is None and not is_merged


def _text(value: Value, style: str) -> str:
    """Write a value as its cell would show it."""
    if value is None:
        return ""
    if not isinstance(value, int | float):
        return str(value)
    return format_value(value, str(properties(style).get("num_format", "General")))
