"""Present the cells that meet some criteria as a range, for SUM, AVERAGE or MAX to sum up.

For SUMIF(A1:A3,">2",B1:B3), with 1, 5, 3 in A and 10, 20, 30 in B, that range is blank, 20, 30.

It is seldom built. An aggregate asks only for a `fold`: it "measures" each cell, such as by 1 for a
number, and combines the measures, such as by adding them. That is done in one of two ways:

- By groups, if every range is fixed with `$` and so is likely to be read by many formulas. Those
  share one pass over the ranges (see `subtotals`), and each then tests only the groups.
- Otherwise, cell by cell.

A lane is one recalculation of one cell that holds the formula, and the `Frame` has the lanes being
calculated. An `Area`'s `cells` have the shape (cells, lanes), and leave out the trailing blanks of
a range like A:A. A lanes axis of length 1 serves every lane.
"""

from collections.abc import Sequence
from functools import cached_property, reduce
from typing import Any

import numpy as np

from dicebook.evaluator.arrays.areas import Area, Measure
from dicebook.evaluator.arrays.boxing import BLANK, ONE, Array, Mask, is_number, select
from dicebook.evaluator.arrays.frame import Frame
from dicebook.evaluator.functions.criteria import Threshold, matches, rows_never_met
from dicebook.evaluator.functions.subtotals import Fold, Subtotals, subtotals

# Memory is counted in values of 8 bytes, and a mask takes 1 byte a cell. This allows for two masks.
_MASK_CELLS_A_VALUE = 4


class MatchingCells(Area):
    """The cells of `values` beside which every range meets its criterion. The rest are blank.

    `pairs` is a range, its criterion, another range, and so on. With no `values`, each cell is 1.
    A criterion is an array of each lane's value, or a `Threshold` for one written like ">"&A1.

    SUM or the like takes this for any other Area, and calls `fold` and then `errors`. Only the base
    class's `errors` reads `grid`, to find which error comes first.
    """

    def __init__(self, frame: Frame, values: Area | None, pairs: Sequence[Any]) -> None:
        self._frame = frame
        self._values = values
        self._ranges: Sequence[Area] = pairs[::2]
        self._criteria: Sequence[Array | Threshold] = pairs[1::2]
        self._was_grouped = False

    @cached_property
    def grid(self) -> Array:  # type: ignore[override]
        """The cells as one row of a grid, in shape (1, cells, lanes)."""
        values = self._values.cells if self._values else ONE
        return select(self._meet_criteria(self._ranges), values, BLANK)[None]

    def fold(self, combine: np.ufunc, measure: Measure, start: float) -> Array:
        """Combine the measures of the matching cells, by groups if they can be grouped."""
        fold = Fold(combine, measure, start)
        groups = self._subtotals(fold)
        if groups is None:
            return self._fold_cells(fold)
        self._was_grouped = True
        return self._fold_groups(fold, groups)

    def errors(self) -> Array | None:
        """Each lane's first error among the matching cells, or None if no lane has one."""
        # Values with an error among them are never grouped.
        if self._was_grouped or not self._values or self._values.errors() is None:
            return None
        return super().errors()

    def count(self) -> Array:
        """How many cells meet the criteria, with the trailing blanks of a range such as A:A."""
        count = self.fold(np.add, is_number, 0.0)
        if blanks := self._ranges[0].omitted_blanks:
            blanks_match = self._meet_criteria([Area.of(BLANK)] * len(self._ranges))[0]
            count = count + np.where(blanks_match, blanks, 0)
        return count

    def _subtotals(self, fold: Fold) -> Subtotals | None:
        """The ranges' cells in groups. None unless every range is fixed, and grouping pays."""
        ranges = [area.fixed_range for area in self._ranges if area.fixed_range]
        if len(ranges) < len(self._ranges):
            return None
        if self._values is None:
            return subtotals(self._frame.store, fold, None, ranges)
        if self._values.fixed_range is None:
            return None
        return subtotals(self._frame.store, fold, self._values.fixed_range, ranges)

    def _fold_groups(self, fold: Fold, groups: Subtotals) -> Array:
        """Combine the subtotals of the groups that meet the criteria."""
        combine, _, start = fold
        # In place of each range, test a column with a cell for each group: what the range holds.
        is_met = self._meet_criteria([Area.of(key[:, None, None]) for key in groups.keys])
        table = groups.table  # in shape (groups, recalculations)
        is_same_in_all_lanes = is_met.shape[1] == 1
        if is_same_in_all_lanes:
            result = combine.reduce(table[is_met[:, 0]], axis=0, initial=start)
            return self._frame.spread_row(result)
        # A frame lists its `lanes` if it calculates only some of them.
        if self._frame.lanes is not None and table.shape[1] > 1:
            table = table.take(self._frame.lanes, axis=1)
        return np.asarray(combine.reduce(np.where(is_met, table, start), axis=0, initial=start))

    def _fold_cells(self, fold: Fold) -> Array:
        """Combine the measures of the cells that meet the criteria, one by one."""
        combine, measure, start = fold
        is_met = self._met_below_skipped
        if self._values is None:
            # Adding bytes into 32 bits is several times quicker than adding booleans.
            return np.asarray(is_met.view(np.uint8).sum(axis=0, dtype=np.uint32), float)
        measures = self._values.measured(measure)[-len(is_met) :]  # less those skipped at the top
        if combine is np.add and measures.shape == is_met.shape:
            # A sum of products down each lane, with no array in between.
            return np.asarray(np.einsum("ij,ij->j", measures, is_met, dtype=float))
        return np.asarray(combine.reduce(np.where(is_met, measures, start), axis=0))

    @cached_property
    def _met_below_skipped(self) -> Mask:
        """Which cells meet the criteria, less any at the top that are known to fail.

        That is known of a range that grows as it is filled down, as in COUNTIF(B$1:B9,">"&A10).
        """
        skipped = max(map(rows_never_met, self._ranges, self._criteria))
        first = self._ranges[0]
        # The height of a range like A:A would wildly overstate the memory that is needed.
        height = 0 if first.omitted_blanks else first.height - skipped
        self._frame.store.reserve(height * self._frame.size // _MASK_CELLS_A_VALUE)
        return self._meet_criteria(self._ranges, skipped)

    def _meet_criteria(self, ranges: Sequence[Area], skipped: int = 0) -> Mask:
        """Where each of some ranges meets its criterion, in shape (cells, lanes)."""
        masks = (
            matches(self._frame.vocabulary, area, criterion, skipped)
            for area, criterion in zip(ranges, self._criteria, strict=True)
        )
        return reduce(np.logical_and, masks)
