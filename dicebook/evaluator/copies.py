"""What the formulas of a workbook read, for callers who need not know how they are compiled."""

from collections.abc import Hashable
from typing import NamedTuple

from dicebook.cells import CellRange
from dicebook.evaluator.arrays.strips import Strip
from dicebook.evaluator.engine.compiler import CompiledFormula


class Read(NamedTuple):
    """One reference in a formula that is filled down."""

    by_first: CellRange
    by_all: CellRange
    slides: bool
    """Whether its top and its bottom both move down with the formula."""
    stays: bool
    """Whether every copy reads the same cells."""

    @property
    def is_single(self) -> bool:
        """Whether each copy reads one cell."""
        return self.by_first.height == self.by_first.width == 1 and (self.slides or self.stays)


class Copies:
    """A formula, and the copies of it that are directly below it."""

    def __init__(self, strip: Strip, formula: CompiledFormula) -> None:
        self._strip, self._formula = strip, formula
        self.place = CellRange(strip.sheet, strip.top, strip.column, strip.bottom, strip.column)
        self.formula: Hashable = formula
        """Equal for any two cells of a sheet that could be copies of one another."""

    def within(self, rows: range) -> "Copies | None":
        top, bottom = max(self.place.top, rows[0]), min(self.place.bottom, rows[-1])
        strip = self._strip._replace(top=top, bottom=bottom)
        return Copies(strip, self._formula) if top <= bottom else None

    def reads(self) -> list[Read]:
        sheet, column, top, bottom = self._strip
        return [
            Read(
                by_first=reference.at(sheet, top, column),
                by_all=self._strip.sweep(reference),
                slides=not (reference.top.fixed or reference.bottom.fixed),
                stays=reference.has_fixed_rows or top == bottom,
            )
            for reference in self._formula.references
        ]
