"""Read the cells of a sheet in one pass over its XML.

openpyxl needs one pass for formulas and another for their results, and it cannot tell a stored
"" from no result. Dimensions and merged ranges are never read, so their size does not matter.
"""

import math
from datetime import datetime, time, timedelta

from dicebook.evaluator.book import MOST_CELLS, Book
from dicebook.evaluator.cells import LAST_COLUMN, LAST_ROW, Cell, Rectangle, column_number
from dicebook.evaluator.problems import FormulaError
from dicebook.evaluator.reading.archive import (
    MAKE_SMALLER,
    MOST_BYTES,
    Archive,
    Attributes,
    local_name,
)
from dicebook.evaluator.reading.strings import unescape
from dicebook.evaluator.syntax.pattern import Pattern
from dicebook.evaluator.values import ErrorValue, Value

_ERRORS = {error.value: error for error in ErrorValue}
_DAY_ZERO = datetime(1899, 12, 30)


class SheetReader:
    """Adds sheets to a book."""

    def __init__(self, archive: Archive, book: Book, strings: list[str]) -> None:
        self._archive, self._book, self._strings = archive, book, dict(enumerate(strings))
        self._expanded = 0  # characters of shared formulas
        self._sheet, self._row, self._column = "", 0, 0
        self._shared: dict[str, Pattern] = {}
        self._spills: list[tuple[Rectangle, str]] = []
        self._heard: list[str] = []
        # What is known so far of the cell being read.
        self._type = "n"
        self._value: str | None = None
        self._formula: str | None = None
        self._formula_attributes: Attributes = {}
        self._runs: list[str] = []

    def read(self, sheet: str, part: str) -> None:
        self._sheet, self._row, self._column = sheet, 0, 0
        self._shared, self._spills = {}, []
        self._archive.parse(part, self._start, self._end, self._heard.append)
        for area, formula in self._spills:
            self._fill_spill(area, formula)

    def _start(self, tag: str, attributes: Attributes) -> None:
        self._heard.clear()
        if tag == "c":
            if address := attributes.get("r"):
                self._row, self._column = self._locate(address)
            else:
                self._column += 1
            self._type = attributes.get("t", "n")
            self._value = self._formula = None
        elif tag == "f":
            self._formula_attributes = attributes
        elif tag == "row":
            self._row, _ = self._locate(f"A{attributes.get('r', self._row + 1)}")
            self._column = 0
        elif tag == "is":
            self._runs = []
        elif ":" in tag:
            self._start(local_name(tag), attributes)

    def _end(self, tag: str) -> None:
        if tag == "v":
            self._value = "".join(self._heard)
        elif tag == "f":
            self._formula = "".join(self._heard)
        elif tag == "c":
            self._add_cell()
        elif tag == "t":
            self._runs.append("".join(self._heard))
        elif tag == "rPh":  # how to pronounce the text, which is no part of it
            del self._runs[-1:]
        elif tag == "is":
            self._value = "".join(self._runs)
        elif ":" in tag:
            self._end(local_name(tag))

    def _locate(self, address: str) -> tuple[int, int]:
        letters = address.rstrip("0123456789")
        if len(letters) <= 3 and len(letters) < len(address) <= 10 and letters.isalpha():
            row, column = int(address[len(letters) :]), column_number(letters)
            if 1 <= row <= LAST_ROW and 1 <= column <= LAST_COLUMN:
                return row, column
        raise self._archive.damage(f"sheet '{self._sheet}' has a cell at {address[:20]!r}")

    def _add_cell(self) -> None:
        if self._formula is None and self._value is None:
            return
        cell = Cell(self._sheet, self._row, self._column)
        values = self._book.constants
        if self._formula or (self._formula is not None and "t" in self._formula_attributes):
            formula = "=" + unescape(self._formula).removeprefix("=")
            if self._formula_attributes:
                formula = self._special_formula(cell, formula)
            self._book.formulas[cell] = formula
            values = self._book.stored
        if self._value is None:
            return
        if self._type in ("str", "inlineStr"):
            values[cell] = unescape(self._value)
        elif self._value:
            try:
                values[cell] = self._decode(self._value.strip())
            except (ValueError, KeyError) as error:
                raise self._archive.damage(f"{cell} holds {self._value[:20]!r}") from error

    def _decode(self, text: str) -> Value:
        if self._type == "s":
            return self._strings[int(text)]
        if self._type == "b":
            return text in ("1", "true")
        if self._type == "e":
            return _ERRORS.get(text, ErrorValue.UNKNOWN)
        number = _serial_number(text) if self._type == "d" else float(text)
        if not math.isfinite(number):
            return ErrorValue.NUM
        return int(number) if number.is_integer() and abs(number) < 2**53 else number

    def _special_formula(self, cell: Cell, formula: str) -> str:
        kind = self._formula_attributes.get("t")
        if kind == "shared":
            return self._shared_formula(cell, formula)
        if kind in ("array", "dataTable"):
            ends = self._formula_attributes.get("ref", cell.address).replace("$", "").split(":")
            area = Rectangle(cell.sheet, *self._locate(ends[0]), *self._locate(ends[-1]))
            if kind == "array" and area.height == area.width == 1:
                self._book.arrays.add(cell)
            else:
                self._spills.append((area, formula))
        return formula

    def _shared_formula(self, cell: Cell, formula: str) -> str:
        """Only the first cell of a shared formula spells it out."""
        number = self._formula_attributes.get("si", "")
        if formula != "=":
            try:
                self._shared[number] = Pattern(formula, cell.row, cell.column)
            except FormulaError as error:
                raise self._archive.damage(f"{cell}: {error}") from error
            return formula
        if number not in self._shared:
            raise self._archive.damage(f"{cell} shares a formula that is missing")
        formula = self._shared[number].at(cell.row, cell.column)
        self._expanded += len(formula)
        if self._expanded > MOST_BYTES:
            cause = f"the workbook's formulas come to more than {MOST_BYTES / 1e6:,.0f} MB"
            raise self._archive.refusal(cause, MAKE_SMALLER)
        return formula

    def _fill_spill(self, area: Rectangle, formula: str) -> None:
        """The later cells of an array formula are saved as if they were constants."""
        book = self._book
        if len(book.spills) + area.height * area.width > MOST_CELLS:
            raise self._archive.too_many_cells()
        for cell in area.cells():
            book.spills.add(cell)
            book.formulas[cell] = formula
            if cell in book.constants:
                book.stored[cell] = book.constants.pop(cell)


def _serial_number(text: str) -> float:
    """A date or a time of day, in ISO form, as the number that formulas see."""
    if "-" in text:
        moment = datetime.fromisoformat(text)
    else:
        moment = datetime.combine(_DAY_ZERO, time.fromisoformat(text))
    return (moment.replace(tzinfo=None) - _DAY_ZERO) / timedelta(days=1)
