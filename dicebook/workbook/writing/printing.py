"""Set a sheet up for printing, in type that can be read and with no chart cut in two.

A sheet is shrunk to one page's width, upright if that is readable and otherwise on its side. If it
would still be too small, it runs across several pages. Lengths are in points.
"""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from dicebook.cells import CellRange
from dicebook.workbook.plan.charts import CHART_ROWS
from dicebook.workbook.plan.sheet import GAP, LINE_HEIGHT, USUAL_WIDTH, Sheet
from dicebook.workbook.writing.worksheet import corners


class _Paper(NamedTuple):
    excel_code: int
    short_side: int
    long_side: int


_PAPERS = {"letter": _Paper(1, 612, 792), "a4": _Paper(9, 595, 842)}
_MARGINS = {"left": 0.35, "right": 0.35, "top": 0.5, "bottom": 0.65}  # in inches
_INCH = 72
_POINTS_A_DIGIT, _COLUMN_PADDING = 5.6, 4  # as LibreOffice prints them, which is wider than Excel
_SLACK = 0.97  # the share of a page that is counted on, since apps measure a little differently
_LEAST_SCALE = 0.65  # cells are in 11 points, which is then over 7
_LEAST_SCALE_OF_CHARTS = 0.7  # charts are in 10 points
_SCALE_STEP = 0.04
_FULL_ENOUGH = 0.6  # a page may end early for a better break, if this much of it is filled


class _Page(NamedTuple):
    """The room within the margins."""

    width: float
    height: float


def set_up_printing(worksheet: Any, sheet: Sheet, paper: str) -> None:
    """Give an XlsxWriter worksheet its paper, footer, scale, print area and page breaks."""
    code, short_side, long_side = _PAPERS[paper]
    worksheet.set_paper(code)
    worksheet.set_margins(**_MARGINS)
    worksheet.set_footer("&L&A&RPage &P of &N")  # the sheet's name, and the page's number
    if sheet.header_rows:  # `repeat_rows` counts from 0, and the plan from 1
        worksheet.repeat_rows(sheet.header_rows[0] - 1, sheet.header_rows[-1] - 1)

    area = sheet.print_area or _used_area(sheet)
    page = _within_margins(short_side, long_side)
    if _is_too_wide(sheet, area, page):
        worksheet.set_landscape()
        page = _within_margins(long_side, short_side)
    if sheet.last_needed_column and _is_too_wide(sheet, area, page):
        area = area._replace(right=sheet.last_needed_column)
    _set_scale_and_breaks(worksheet, sheet, area, page)


def _set_scale_and_breaks(worksheet: Any, sheet: Sheet, area: CellRange, page: _Page) -> None:
    scale_to_fit = min(1, page.width / _width(sheet, area))
    scale = _readable_scale(sheet, area, page, scale_to_fit)
    if scale == scale_to_fit:
        worksheet.fit_to_pages(1, 0)  # one page wide, and as many tall as it takes
    else:
        worksheet.set_print_scale(round(100 * scale))

    tops = _page_tops(sheet, area, page.height / scale)
    area = _without_spare_pages(sheet, area, tops)
    if sheet.print_area:
        worksheet.print_area(*corners(area))
    # XlsxWriter breaks after each row or column that it is given.
    worksheet.set_h_pagebreaks([top - 1 for top in tops if top <= area.bottom])
    runs_across_pages = scale_to_fit < _least_scale(sheet)
    if runs_across_pages:
        lefts = _page_lefts(sheet, area, page.width / scale)
        worksheet.set_v_pagebreaks([left - 1 for left in lefts])


def _least_scale(sheet: Sheet) -> float:
    return _LEAST_SCALE_OF_CHARTS if sheet.charts else _LEAST_SCALE


def _is_too_wide(sheet: Sheet, area: CellRange, page: _Page) -> bool:
    """Whether an area is wider than the page, even in the smallest type that can be read."""
    return page.width < _least_scale(sheet) * _width(sheet, area)


def _readable_scale(sheet: Sheet, area: CellRange, page: _Page, scale_to_fit: float) -> float:
    """Shrink a sheet to the page's width, and then to its limit on pages, while it can be read."""

    def has_too_many_pages(scale: float) -> bool:
        pages = 1 + len(_page_tops(sheet, area, page.height / scale))
        return pages > sheet.pages

    least = _least_scale(sheet)
    scale = max(scale_to_fit, least)
    while sheet.pages and scale > least and has_too_many_pages(scale):
        scale = max(scale - _SCALE_STEP, least)
    return scale


def _without_spare_pages(sheet: Sheet, area: CellRange, tops: list[int]) -> CellRange:
    """Leave out the pages of a log that start below the rows which nearly every run fills."""
    if not sheet.last_usual_row:
        return area
    for top in tops:
        if top > sheet.last_usual_row:
            return area._replace(bottom=top - 1)
    return area


def _within_margins(width: float, height: float) -> _Page:
    width -= _INCH * (_MARGINS["left"] + _MARGINS["right"])
    height -= _INCH * (_MARGINS["top"] + _MARGINS["bottom"])
    return _Page(_SLACK * width, _SLACK * height)


def _used_area(sheet: Sheet) -> CellRange:
    bottom = max((row for row, _ in sheet.cells), default=1)
    right = max([*sheet.widths, *(column for _, column in sheet.cells)], default=1)
    return CellRange(sheet.name, 1, 1, bottom, right)


def _width(sheet: Sheet, area: CellRange) -> float:
    return sum(_column_width(sheet, column) for column in area.columns)


def _column_width(sheet: Sheet, column: int) -> float:
    if column in sheet.collapsed:
        return 0
    return sheet.widths.get(column, USUAL_WIDTH) * _POINTS_A_DIGIT + _COLUMN_PADDING


def _page_tops(sheet: Sheet, area: CellRange, room: float) -> list[int]:
    """List the rows that start a new page: at a section if possible, and never within a chart."""

    def height(row: int) -> float:
        return sheet.heights.get(row, LINE_HEIGHT)

    sections = {row for (row, _), (_, style) in sheet.cells.items() if style == "section"}
    kept_whole = {
        row for merged in sheet.merges for row in range(merged.top + 1, merged.bottom + 1)
    }
    for top, _ in sheet.charts:
        # A chart within a section stays with that section's title.
        start = max((row for row in sections if row <= top), default=top)
        kept_whole.update(range(start + 1, sheet.row_below(top, CHART_ROWS * LINE_HEIGHT)))
    room -= sum(map(height, sheet.header_rows or ()))
    return _page_starts(range(area.top, area.bottom + 1), height, room, sections, kept_whole)


def _page_lefts(sheet: Sheet, area: CellRange, room: float) -> list[int]:
    """List the columns that start a new page: at a chart or after a gap, if possible."""
    after_gaps = {column + 1 for column, width in sheet.widths.items() if width == GAP}
    charts = {column for _, column in sheet.charts}
    kept_whole = set(range(min(charts, default=area.right) + 1, area.right + 1))
    for merged in sheet.merges:
        _, style = sheet.cells.get((merged.top, merged.left), (None, ""))
        if style == "label":  # it stays on the same page as its value
            value_column = merged.right + 1
            kept_whole.update(range(merged.left + 1, value_column + 1))

    def width(column: int) -> float:
        return _column_width(sheet, column)

    return _page_starts(area.columns, width, room, after_gaps | charts, kept_whole)


def _page_starts(
    lines: range,
    size: Callable[[int], float],
    room: float,
    preferred: Collection[int],
    avoided: Collection[int],
) -> list[int]:
    """Break rows or columns into pages. Give the first line of each page but the first."""
    starts = [lines[0]]
    used, line = 0.0, lines[0]  # `used` is how much of the page is filled
    while line in lines:
        used += size(line)
        is_first_on_page = line == starts[-1]  # it stays there, even if it is too large
        if used > room and not is_first_on_page:
            line = _best_break(range(line, starts[-1], -1), preferred, avoided)
            starts.append(line)
            used = size(line)
        line += 1
    return starts[1:]


def _best_break(latest_first: range, preferred: Collection[int], avoided: Collection[int]) -> int:
    """Choose the line that starts the next page: the latest, unless a nearby one is better."""
    near_the_end = latest_first[: round(len(latest_first) * (1 - _FULL_ENOUGH))]
    for line in near_the_end:
        if line in preferred:
            return line
    for line in latest_first:
        if line not in avoided:
            return line
    return latest_first[0]
