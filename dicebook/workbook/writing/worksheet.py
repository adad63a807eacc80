"""XlsxWriter's worksheet, with a quicker and stricter way to write formulas.

`write_formula` scans each formula twice for functions newer than Excel 2007, which was half of
a build's time, and it stores a result of "" as a number and one of "#N/A" as an error.
This is the only place that relies on XlsxWriter's private parts.
"""

from enum import Enum
from typing import Any

from xlsxwriter.utility import xl_col_to_name
from xlsxwriter.worksheet import CellFormulaTuple, Worksheet

from dicebook.cells import CellRange
from dicebook.workbook.plan import CellValue


def corners(area: CellRange) -> tuple[int, int, int, int]:
    """As XlsxWriter counts them, from 0."""
    return area.top - 1, area.left - 1, area.bottom - 1, area.right - 1


def _escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


class FormulaSheet(Worksheet):  # type: ignore[misc]
    """In the table of cells, a formula's place holds the whole of its cell's XML."""

    def write_formulas(
        self, top: int, column: int, formulas: list[str], values: list[CellValue], style: Any
    ) -> None:
        """Write down a column. Rows and columns count from 0, as everywhere in XlsxWriter."""
        for row in (top, top + len(formulas) - 1):
            self._check_dimensions(row, column)
        letters, table = xl_col_to_name(column), self.table
        look = f'" s="{style._get_xf_index()}"'
        endings = {value: _ending(value) for value in set(values)}
        escaped = _escape("\0".join(formulas)).split("\0")
        for row, (formula, value) in enumerate(zip(escaped, values, strict=True), start=top):
            kind, ending, plotted = endings[value]
            xml = f'<c r="{letters}{row + 1}{look}{kind}><f>{formula[1:]}{ending}'
            table[row][column] = CellFormulaTuple(xml, style, plotted)

    def _calculate_spans(self) -> None:
        """A row's `spans` is only a hint, which the format lets a file leave out."""

    def _write_cell(self, row: int, column: int, cell: Any) -> None:
        if type(cell) is CellFormulaTuple:
            self.fh.write(cell.formula)
        else:
            super()._write_cell(row, column, cell)


def _ending(value: CellValue) -> tuple[str, str, CellValue]:
    """The attribute for a result's kind, the XML after the formula, and what a chart stores."""
    if isinstance(value, Enum):
        return ' t="e"', f"</f><v>{value.value}</v></c>", None
    kind, stored = (' t="str"', _escape(value)) if isinstance(value, str) else ("", value)
    return kind, f"</f><v>{stored}</v></c>", value
