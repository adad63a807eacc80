"""Functions of the cells that meet criteria: COUNTIF, SUMIF, AVERAGEIF, MAXIFS and their kin.

Each is a plain aggregate of a range in which the cells that fail the criteria are blank, so
SUMIF(A:A,">2",B:B) is SUM of a `_Matching`. An aggregate sums a range up with `fold`: it "measures"
each cell, such as 1 for a number, and combines the measures, such as by adding them.

A lane is one recalculation of one cell that holds the formula, and the `Frame` has the lanes being
calculated. A range comes as an `Area`, whose `cells` have the shape (cells, lanes) and leave out
the trailing blanks of a range like A:A. A criterion is an array with a value for each lane, or a
`Threshold`: ">"&A1 kept as its sign and its numbers. A lanes axis of length 1 serves every lane.

Ranges whose rows are fixed with `$` are likely to be read by many formulas. Those share one pass
over the ranges, which groups the cells (see `subtotals`), and each then tests only the groups.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, reduce
from typing import Any

import numpy as np

from dicebook.evaluator.arrays.areas import Area, Measure
from dicebook.evaluator.arrays.boxing import BLANK, ONE, VALUE, Array, Mask, bits, is_number, select
from dicebook.evaluator.arrays.frame import Frame
from dicebook.evaluator.functions import aggregates
from dicebook.evaluator.functions.criteria import Threshold, matches, rows_never_met
from dicebook.evaluator.functions.criterion_tests import make_test
from dicebook.evaluator.functions.registry import function
from dicebook.evaluator.functions.subtotals import Fold, Subtotals, subtotals
from dicebook.evaluator.problems import FormulaError

_COUNTS_BEFORE_GROUPING = 4  # four plain counts of a range cost as much as grouping it does
# Memory is counted in values of 8 bytes, and a mask takes 1 byte a cell. This allows for two masks.
_MASK_CELLS_A_VALUE = 4


class _Matching(Area):
    """The cells of `values` beside which every range meets its criterion. The rest are blank.

    `pairs` is a range, its criterion, another range, and so on. With no `values`, each cell is 1.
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
        is_met = self._last_cells_met
        if self._values is None:
            # Adding bytes into 32 bits is several times quicker than adding booleans.
            return np.asarray(is_met.view(np.uint8).sum(axis=0, dtype=np.uint32), float)
        measures = self._values.measured(measure)[-len(is_met) :]  # less those skipped at the top
        if combine is np.add and measures.shape == is_met.shape:
            # A sum of products down each lane, with no array in between.
            return np.asarray(np.einsum("ij,ij->j", measures, is_met, dtype=float))
        return np.asarray(combine.reduce(np.where(is_met, measures, start), axis=0))

    @cached_property
    def _last_cells_met(self) -> Mask:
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


@function("COUNTIFS", "range criterion", repeated="range criterion")
def countifs(frame: Frame, *pairs: Any) -> Array:
    if not _same_shape(pairs[::2]):
        return VALUE
    return _Matching(frame, None, pairs).count()


@function("COUNTIF", "range criterion")
def countif(frame: Frame, area: Area, criterion: Array | Threshold) -> Array:
    """With one criterion for all lanes, the range can count its cells in its own quickest way."""
    if isinstance(criterion, Threshold) or criterion.size > 1 or area.omitted_blanks:
        return countifs(frame, area, criterion)
    if _note_use(frame, area) > _COUNTS_BEFORE_GROUPING:
        return countifs(frame, area, criterion)
    # COUNTIF(B$1:B9,6), filled down, carries its count on from the row above, but only if it is
    # given the very same test object. So the run keeps one test for each criterion.
    pattern = bits(criterion).item()  # as an integer, since text is a NaN and equals nothing
    key = "test", pattern
    if key not in frame.store.remembered:
        test = make_test(frame.vocabulary, frame.vocabulary.value_of(pattern))
        frame.store.remember(key, test, size=0, source=None)
    return area.fold(np.add, frame.store.remembered[key], 0.0)


def _note_use(frame: Frame, area: Area) -> int:
    """Count one more use of a fixed range, and say how many that makes. Other ranges have 0."""
    if area.fixed_range is None:
        return 0
    uses: int = frame.store.remembered.get(area.fixed_range, 0) + 1
    frame.store.remember(area.fixed_range, uses, size=0, source=area.fixed_range)
    return uses


def _register_ifs(name: str, aggregate: Callable[..., Array]) -> Callable[..., Array]:
    """Register a function like SUMIFS: the values first, then pairs of a range and a criterion."""

    @function(name, "range range criterion", repeated="range criterion")
    def run(frame: Frame, values: Area, *pairs: Any) -> Array:
        if not _same_shape([values, *pairs[::2]]):
            return VALUE
        return aggregate(frame, _Matching(frame, values, pairs))

    return run


def _register_if(name: str, run_ifs: Callable[..., Array]) -> None:
    """Register a function like SUMIF: a range, its criterion, and the values if they differ."""

    @function(name, "range criterion", "range")
    def run(frame: Frame, area: Area, criterion: Array, values: Area | None = None) -> Array:
        if values is not None and not _same_shape([area, values]):
            # Excel would stretch the second range, and read cells that the formula leaves out.
            raise FormulaError("unsupported", f"the two ranges of {name} differ in size")
        return run_ifs(frame, values or area, area, criterion)


def _same_shape(areas: Sequence[Area]) -> bool:
    return len({(area.height, area.width) for area in areas}) == 1


_sumifs = _register_ifs("SUMIFS", aggregates.sum_)
_averageifs = _register_ifs("AVERAGEIFS", aggregates.average)
_register_ifs("MAXIFS", aggregates.max_)
_register_ifs("MINIFS", aggregates.min_)
_register_if("SUMIF", _sumifs)
_register_if("AVERAGEIF", _averageifs)
