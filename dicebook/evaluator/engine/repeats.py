"""Give a copy of a formula the result of an earlier copy that read the same values.

A log with a row for each roll has thousands of rows, which must be calculated one cell at a time.
But its dice and its small totals come up again and again. This serves a single recalculation, in
which each cell has one value.

A strip is a formula with its copies below it, and a block holds some cells' values.
"""

from typing import NamedTuple

from dicebook.evaluator.arrays.blocks import Block
from dicebook.evaluator.arrays.store import Store
from dicebook.evaluator.arrays.strips import Strip
from dicebook.evaluator.engine.compiled import CompiledFormula

Key = tuple[bytes | None, ...]
"""The bits of each cell that a copy reads. None is any number above 0 that is only tested."""


class _Read(NamedTuple):
    """A cell that moves down with the formula."""

    sheet: str
    column: int
    offset: int
    """Its row, less the formula's own."""
    is_only_tested: bool
    """Whether the formula only compares it with "" or 0."""


class Repeats:
    """The results of one strip so far. Its formula must be one that `follows_from_its_cells`."""

    def __init__(self, formula: CompiledFormula, strip: Strip, store: Store) -> None:
        self.results: dict[Key, Block] = {}
        self._store = store
        self._reads = []
        for cell, uses in formula.references.items():
            if not cell.top.fixed:  # with a `$` on its row, every copy reads the same value
                sheet, column = cell.sheet or strip.sheet, cell.left.at(strip.column)
                is_only_tested = uses == formula.tests[cell]
                self._reads.append(_Read(sheet, column, cell.top.number, is_only_tested))

    def key(self, row: int) -> Key:
        """All that the result of the copy in a row depends on."""
        key = []
        for sheet, column, offset, is_only_tested in self._reads:
            values = self._store.read(sheet, column, row + offset, 1).values
            # A block that is "" may hold no value. Any other text is a NaN, which is not above 0.
            is_like_other_numbers = is_only_tested and values.size and values.item() > 0
            key.append(None if is_like_other_numbers else values.tobytes())
        return tuple(key)
