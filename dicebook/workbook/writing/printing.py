"""How a sheet goes on to paper."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from dicebook.cells import CellRange
from dicebook.workbook.plan import Sheet
from dicebook.workbook.writing.worksheet import corners

_PAPER = {"letter": 1, "a4": 9}
_WIDEST_UPRIGHT = 125  # characters
_POINTS_A_CHARACTER = 5.25
# A page's width and height within its margins, in points: the wider of the papers, and the lower.
_UPRIGHT, _SIDEWAYS = (540, 698), (770, 501)


def set_up_printing(page: Any, sheet: Sheet, paper: str) -> None:
    page.set_paper(_PAPER[paper])
    page.set_margins(0.5, 0.5, 0.6, 0.7)
    page.set_footer("&L&A&RPage &P of &N")
    page.fit_to_pages(1, sheet.pages)
    if sheet.header_rows:
        page.repeat_rows(sheet.header_rows[0] - 1, sheet.header_rows[-1] - 1)
    if area := sheet.print_area:
        page.print_area(*corners(area))
        width = sheet.width(area.left, area.right)
        if is_sideways := width > _WIDEST_UPRIGHT:
            page.set_landscape()
        across, down = _SIDEWAYS if is_sideways else _UPRIGHT
        shrinking = max(1, width * _POINTS_A_CHARACTER / across)
        page.set_h_pagebreaks([row - 1 for row in _page_tops(sheet, area, down * shrinking)])


def _page_tops(sheet: Sheet, area: CellRange, height: float) -> Iterator[int]:
    """A section that would not end on its page starts a new one, so that no chart is cut in two."""
    starts = sorted({row for (row, _), (_, style) in sheet.cells.items() if style == "section"})
    top = area.top
    for start, end in pairwise([*starts[1:], area.bottom + 1]):
        if sheet.depth(end) - sheet.depth(top) > height:
            yield (top := start)
