"""Describe a formula that is filled down a column: where its copies are, and what they read.

Other packages get these from `Calculator.copies`, and so need not know how formulas are compiled.
"""

from collections.abc import Hashable
from typing import NamedTuple

from dicebook.cells import CellRange
from dicebook.evaluator.arrays.strips import Strip
from dicebook.evaluator.engine.compiled import CompiledFormula


class Read(NamedTuple):
    """What one reference reads, in a formula that is filled down."""

    by_first: CellRange
    """The cells that the top copy reads: A2:B2, for =SUM(A2:B2) filled down to row 9."""
    by_all: CellRange
    """The cells that all the copies read between them: A2:B9."""
    slides: bool
    """Whether both ends move down with the formula, as in A2:B2 but not in A$2:B2."""
    stays: bool
    """Whether every copy reads the same cells, as with A$2:B$9."""

    @property
    def is_single(self) -> bool:
        """Whether each copy reads one cell."""
        return self.by_first.height == self.by_first.width == 1 and (self.slides or self.stays)


class Copies:
    """A formula and its copies directly below it, such as =A2+1 in B2 filled down to B9."""

    def __init__(self, strip: Strip, formula: CompiledFormula) -> None:
        self._strip = strip
        """Where the copies are: their sheet and column, and their top and bottom rows."""
        self._formula = formula
        self.place = CellRange(strip.sheet, strip.top, strip.column, strip.bottom, strip.column)
        """The cells that hold the copies."""
        self.formula: Hashable = formula
        """A key to group by. It is equal wherever the same formula was copied to on one sheet."""
        self.draw_count = len(formula.draws)
        """How many calls of RAND and the like each copy has."""

    def within(self, rows: range) -> "Copies | None":
        """Those of the copies that lie in some rows, or None if none do."""
        top, bottom = max(self.place.top, rows[0]), min(self.place.bottom, rows[-1])
        if top > bottom:
            return None
        return Copies(self._strip._replace(top=top, bottom=bottom), self._formula)

    def reads(self) -> list[Read]:
        """What each reference in the formula reads."""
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
