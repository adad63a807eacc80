"""Read the cells of a sheet into a book: constants, formulas, and the results stored with them.

This extends the parser behind openpyxl's read-only sheets, which is private, so openpyxl's version
is capped. Its public sheets will not do. They need one pass for formulas and another for results,
turn numbers into dates, and pad each row with empty cells up to its last, however far off that is.

A cell is an element like <c r="B2" t="str"><f>A2&"x"</f><v>1x</v></c>. `r` is its address, `t` the
type of its value, <f> its formula, and <v> its value or the formula's stored result.
"""

import math
from datetime import datetime
from typing import Any
from xml.etree.ElementTree import Element

from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.datetime import to_excel
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, INLINE_STRING, VALUE_TAG, WorkSheetParser

from dicebook.cells import LAST_COLUMN, LAST_ROW, Cell, CellRange
from dicebook.evaluator.book import DATA_TABLE_FORMULA, MOST_CELLS, Book, DataTable
from dicebook.evaluator.problems import FormulaError
from dicebook.evaluator.reading.archive import MAKE_SMALLER, MOST_BYTES, Archive
from dicebook.evaluator.syntax.pattern import Pattern
from dicebook.evaluator.values import ErrorValue, Value, int_if_whole

_ERRORS = {error.value: error for error in ErrorValue}
# Values that other programs write and openpyxl cannot parse. What overflows becomes #NUM!.
_RESPELLINGS = {"true": "1", "false": "0", "NaN": "1e999", "INF": "1e999", "-INF": "1e999"}


def unescaped(text: str) -> str:
    """The text with _x000D_ and its like as the characters that they stand for."""
    if "_x" not in text:
        return text
    # An emoji is escaped as two surrogates, which a trip through UTF-16 joins.
    return str(unescape(text)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def text_in(element: Element) -> str:
    """The characters of a rich text, without its formatting or its phonetic guide."""
    pieces = element.findall("{*}t") + element.findall("{*}r/{*}t")
    return "".join(piece.text or "" for piece in pieces)


class SheetReader(WorkSheetParser):  # type: ignore[misc]
    """Adds sheets to a book, one after another. `strings` are the workbook's shared texts."""

    def __init__(self, archive: Archive, book: Book, strings: list[str], epoch: datetime) -> None:
        # A damaged cell may ask for text number -1. A list would give its last, and a dict fails.
        super().__init__(None, dict(enumerate(strings)), data_only=True, epoch=epoch)
        self._archive = archive
        self._book = book
        self._sheet = ""
        self._shared_formulas: dict[str | None, Pattern] = {}  # by their number, `si`
        self._shared_formula_characters = 0
        # Each range that one array formula or data table fills, with its formula.
        self._spills: list[tuple[CellRange, str]] = []

    def read(self, sheet: str, part: str) -> None:
        """Add the cells of the sheet that one part of the file holds."""
        self._sheet = sheet
        self._shared_formulas = {}
        self._spills = []
        self.row_counter = 0
        with self._archive.parsing(part):
            for row in self._archive.elements(part, "row"):
                self.parse_row(row)
                if _is_set(row, "hidden"):
                    self._book.hidden_rows.setdefault(sheet, []).append(self.row_counter)
        for area, formula in self._spills:
            self._fill_spill(area, formula)

    def parse_cell(self, element: Element) -> None:
        """Add one cell to the book. openpyxl's `parse_row` calls this."""
        try:
            cell, value = self._cell_and_value(element)
            formula = element.find(FORMULA_TAG)
            has_formula = formula is not None and (formula.text or formula.get("t"))
            if formula is not None and has_formula:
                self._book.formulas[cell] = self._formula(cell, formula)
                if element.get("cm"):  # cell metadata, which marks a dynamic array
                    self._book.dynamic.add(cell)
            if value is not None:
                values = self._book.stored if has_formula else self._book.constants
                values[cell] = value
        except (ValueError, KeyError, TypeError, OverflowError, FormulaError) as error:
            place = f"cell {element.get('r', '?'):.20} of sheet '{self._sheet}'"
            raise self._archive.damage(f"{place} cannot be read") from error

    def _cell_and_value(self, element: Element) -> tuple[Cell, Value]:
        """Where a cell is, and what it shows. Text is read here, since openpyxl would lose ""."""
        text = None
        value = element.find(VALUE_TAG)
        if element.get("t") in ("str", "inlineStr"):
            inline = element.find(INLINE_STRING)
            if inline is not None:
                text = text_in(inline)
                element.remove(inline)  # or openpyxl would check its formatting
            elif value is not None:
                text = value.text or ""
        elif value is not None and value.text in _RESPELLINGS:
            value.text = _RESPELLINGS[value.text]

        parsed = super().parse_cell(element)
        cell = self._cell_at(parsed["row"], parsed["column"])
        if text is not None:
            return cell, unescaped(text)
        return cell, self._value(parsed["value"], parsed["data_type"])

    def _value(self, value: Any, data_type: str) -> Value:
        """A value that openpyxl has parsed, as the book holds it."""
        if value is None:
            return None
        if data_type == "e":  # an error
            return _ERRORS.get(value.strip(), ErrorValue.UNKNOWN)
        if data_type == "s":  # a shared text
            return unescaped(value)
        if data_type == "b":  # TRUE or FALSE
            return bool(value)
        is_date = data_type == "d"
        number = float(to_excel(value, self.epoch) if is_date else value)
        return int_if_whole(number) if math.isfinite(number) else ErrorValue.NUM

    def _formula(self, cell: Cell, element: Element) -> str:
        """The text of a cell's formula. An array formula or a data table is noted as one."""
        formula = "=" + unescaped(element.text or "").removeprefix("=")
        kind = element.get("t")
        if kind == "shared":
            return self._shared_formula(cell, formula, element.get("si"))
        if kind == "array":
            area = self._range(element.get("ref", cell.address))
            if area.height == area.width == 1:
                self._book.arrays.add(cell)
            else:
                self._spills.append((area, formula))
        elif kind == "dataTable":
            formula = DATA_TABLE_FORMULA
            area = self._range(element.get("ref", cell.address))
            self._spills.append((area, formula))
            if table := self._data_table(area, element):
                self._book.data_tables[area] = table
        return formula

    def _data_table(self, area: CellRange, element: Element) -> DataTable | None:
        """A what-if table, or None if it has lost an input cell or a margin.

        `r1` and `r2` are its input cells, and `del1` and `del2` say that those were deleted. `dt2D`
        says that it has both. With only one, `dtr` says that the values to try lie along a row.
        """
        has_lost_input = _is_set(element, "del1") or _is_set(element, "del2")
        has_margins = area.top > 1 and area.left > 1
        if has_lost_input or not has_margins or not element.get("r1"):
            return None
        first_input = self._range(element.get("r1", "")).first
        if _is_set(element, "dt2D"):
            second_input = self._range(element.get("r2", "")).first
            return DataTable(area, row_input=first_input, column_input=second_input)
        if _is_set(element, "dtr"):
            return DataTable(area, row_input=first_input, column_input=None)
        return DataTable(area, row_input=None, column_input=first_input)

    def _shared_formula(self, cell: Cell, formula: str, number: str | None) -> str:
        """The text of a formula that only the first of its copies spells out.

        If B2 has =A2+1, then B3 has only the formula's `number`, and gets =A3+1. A Pattern moves
        the references far quicker than openpyxl's Translator does.
        """
        is_spelt_out = formula != "="
        if is_spelt_out:
            self._shared_formulas[number] = Pattern(formula, cell.row, cell.column)
            return formula
        formula = self._shared_formulas[number].at(cell.row, cell.column)
        self._shared_formula_characters += len(formula)
        if self._shared_formula_characters > MOST_BYTES:
            cause = f"the workbook's formulas come to more than {MOST_BYTES / 1e6:,.0f} MB"
            raise self._archive.refusal(cause, MAKE_SMALLER, "too-large")
        return formula

    def _fill_spill(self, area: CellRange, formula: str) -> None:
        """Give an array formula to all its cells. The file has the later ones as constants."""
        book = self._book
        if len(book.spills) + area.height * area.width > MOST_CELLS:
            raise self._archive.too_many_cells()
        for cell in area.cells():
            book.spills[cell] = area
            book.formulas[cell] = formula
            if cell in book.constants:
                book.stored[cell] = book.constants.pop(cell)

    def _range(self, address: str) -> CellRange:
        left, top, right, bottom = range_boundaries(address)
        first, last = self._cell_at(top, left), self._cell_at(bottom, right)
        return CellRange(self._sheet, first.row, first.column, last.row, last.column)

    def _cell_at(self, row: int, column: int) -> Cell:
        if not (1 <= row <= LAST_ROW and 1 <= column <= LAST_COLUMN):
            raise ValueError(f"no sheet has a cell in row {row} and column {column}")
        return Cell(self._sheet, row, column)


def _is_set(element: Element, flag: str) -> bool:
    return element.get(flag) in ("1", "true")
