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
from itertools import product
from typing import Any, NamedTuple

from xlsxwriter.utility import xl_col_to_name
from xlsxwriter.worksheet import Worksheet

from dicebook.cells import CellRange
from dicebook.workbook.plan import CellValue

Result = CellValue | Enum
"""A formula's value. An error, such as #N/A, is an Enum whose value is that text."""


def corners(area: CellRange) -> tuple[int, int, int, int]:
    """Give a range's first row and column, and its last, as XlsxWriter counts them: from 0."""
    return area.top - 1, area.left - 1, area.bottom - 1, area.right - 1


class _Formulas(NamedTuple):
    """Some formulas down a column, with their results. Rows count from 0."""

    top: int
    xml: dict[int, str]
    """By row, the finished element of each cell that has yet to be saved."""
    results: Sequence[Result]


class FormulaSheet(Worksheet):  # type: ignore[misc]
    """A worksheet whose table of cells has one shared entry for all the formulas down a column."""

    def write_formulas(
        self, top: int, column: int, formulas: list[str], results: Sequence[Result], style: Any
    ) -> None:
        """Write formulas with their results down a column. Rows and columns count from 0."""
        rows = range(top, top + len(formulas))
        self._check_dimensions(rows[0], column)  # this also extends the sheet's used range
        self._check_dimensions(rows[-1], column)
        letters, style_index = xl_col_to_name(column), style._get_xf_index()
        stored_forms = map(_stored_form, results)
        xml = {
            row: f'<c r="{letters}{row + 1}" s="{style_index}"{type_attribute}>'
            f"<f>{text.removeprefix('=')}</f><v>{stored}</v></c>"
            for row, text, (type_attribute, stored) in zip(
                rows, _escaped(formulas), stored_forms, strict=True
            )
        }
        entry = _Formulas(top, xml, results)
        for row in rows:
            self.table[row][column] = entry

    def _write_cell(self, row: int, column: int, cell: Any) -> None:
        """Write one cell's XML, when XlsxWriter saves the sheet."""
        if isinstance(cell, _Formulas):
            self.fh.write(cell.xml.pop(row))
        else:
            super()._write_cell(row, column, cell)

    def _get_range_data(self, top: int, left: int, bottom: int, right: int) -> list[Any]:
        """Give the values of a row or column, which XlsxWriter copies into a chart of them."""
        values: list[Any] = super()._get_range_data(top, left, bottom, right)
        cells = product(range(top, bottom + 1), range(left, right + 1))
        for place, (row, column) in enumerate(cells):
            entry = self.table.get(row, {}).get(column)
            if isinstance(entry, _Formulas):
                result = entry.results[row - entry.top]
                has_no_value = result is None or isinstance(result, Enum)
                values[place] = 0 if has_no_value else result
        return values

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
