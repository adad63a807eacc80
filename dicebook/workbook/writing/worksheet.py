"""XlsxWriter's worksheet, with a quicker and stricter way to write formulas.

The library's own `write_formula` has two drawbacks, and no option turns either off:

- It guesses a result's type from its text. So it stores "" as a number, and a game's label
  "#DIV/0!" as an error, which the cross-check then rightly refuses.
- It scans each formula twice for functions newer than Excel 2007, which the builder never uses.
  That adds over a fifth to the time of building Pig, and doubles it with XlsxWriter 3.2.9.

This is the only place that relies on XlsxWriter's private parts, and is why its version is capped.
`tests/workbook/test_worksheet.py` compares what it writes with what the library does.
"""

import html
from collections.abc import Sequence
from enum import Enum
from functools import lru_cache
from typing import Any

from xlsxwriter.utility import xl_col_to_name
from xlsxwriter.worksheet import CellFormulaTuple, Worksheet

from dicebook.cells import CellRange
from dicebook.workbook.plan.contents import CellValue

Result = CellValue | Enum
"""A formula's value. An error, such as #N/A, is an Enum whose value is that text."""


def corners(area: CellRange) -> tuple[int, int, int, int]:
    """Give a range's first row and column, and its last, as XlsxWriter counts them: from 0."""
    return area.top - 1, area.left - 1, area.bottom - 1, area.right - 1


class FormulaSheet(Worksheet):  # type: ignore[misc]
    """A worksheet whose table of cells holds each formula as the finished XML of its cell."""

    def write_formulas(
        self, top: int, column: int, formulas: list[str], results: Sequence[Result], style: Any
    ) -> None:
        """Write formulas with their results down a column. Rows and columns count from 0."""
        self._check_dimensions(top, column)  # this also extends the sheet's used range
        self._check_dimensions(top + len(formulas) - 1, column)
        letters, style_index = xl_col_to_name(column), style._get_xf_index()
        texts = _escaped(formulas)
        for row, (text, result) in enumerate(zip(texts, results, strict=True), start=top):
            type_attribute, stored = _stored_form(result)
            xml = (
                f'<c r="{letters}{row + 1}" s="{style_index}"{type_attribute}>'
                f"<f>{text.removeprefix('=')}</f><v>{stored}</v></c>"
            )
            # XlsxWriter copies this value into any chart that plots the cell.
            plotted = None if isinstance(result, Enum) else result
            # The tuple's first field holds the whole cell's XML, for `_write_cell` to copy out.
            self.table[row][column] = CellFormulaTuple(xml, style, plotted)

    def _write_cell(self, row: int, column: int, cell: Any) -> None:
        """Write one cell's XML, when XlsxWriter saves the sheet."""
        if isinstance(cell, CellFormulaTuple):
            xml = cell.formula
            self.fh.write(xml)
        else:
            super()._write_cell(row, column, cell)

    def _calculate_spans(self) -> None:
        """Leave out each row's `spans`, which is only a hint."""


def _escaped(texts: list[str]) -> list[str]:
    """Escape many texts in one go. XML allows no NUL, so none of them has one."""
    return html.escape("\0".join(texts), quote=False).split("\0")


@lru_cache(maxsize=1_024, typed=True)  # a column of play has few different results
def _stored_form(result: Result) -> tuple[str, str]:
    """Give the XML attribute for a result's type, and the text of its value."""
    if isinstance(result, str):
        return ' t="str"', html.escape(result, quote=False)
    if isinstance(result, bool):
        return ' t="b"', str(int(result))
    if isinstance(result, Enum):
        return ' t="e"', result.value
    return "", str(result)
