"""Functions of the cells that meet criteria: COUNTIF, SUMIF, AVERAGEIF, MAXIFS and their kin.

Each is a plain aggregate of a range in which the cells that fail the criteria are blank. So
SUMIF(A:A,">2",B:B) is SUM of the `MatchingCells` of B:B, and COUNTIF counts such cells.

A range comes as an `Area`. A criterion is an array with a value for each lane, which is one
recalculation of one cell that holds the formula, or with one value for them all. ">"&A1 comes as a
`Threshold`. `pairs` is a range, its criterion, another range, and so on.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from dicebook.evaluator.arrays.areas import Area
from dicebook.evaluator.arrays.boxing import VALUE, Array, bits
from dicebook.evaluator.arrays.frame import Frame
from dicebook.evaluator.functions import aggregates
from dicebook.evaluator.functions.criteria import Threshold
from dicebook.evaluator.functions.criterion_tests import Test, make_test
from dicebook.evaluator.functions.matching_cells import MatchingCells
from dicebook.evaluator.functions.registry import function
from dicebook.evaluator.problems import FormulaError

# COUNTIFS groups the cells of a range that is fixed with `$`, which costs as much as four counts.
_COUNTS_BEFORE_GROUPING = 4


@function("COUNTIFS", "range criterion", repeated="range criterion")
def countifs(frame: Frame, *pairs: Any) -> Array:
    if not _same_shape(pairs[::2]):
        return VALUE
    return MatchingCells(frame, None, pairs).count()


@function("COUNTIF", "range criterion")
def countif(frame: Frame, area: Area, criterion: Array | Threshold) -> Array:
    """Count as COUNTIFS does, unless one plain pass over the range is likely to be quicker."""
    if isinstance(criterion, Threshold) or criterion.size > 1:  # each lane has its own
        return countifs(frame, area, criterion)
    if area.omitted_blanks:  # the blank end of a range such as A:A may meet the criterion too
        return countifs(frame, area, criterion)
    if _note_use(frame, area) > _COUNTS_BEFORE_GROUPING:
        return countifs(frame, area, criterion)
    return area.fold(np.add, _shared_test(frame, criterion), 0.0)


def _shared_test(frame: Frame, criterion: Array) -> Test:
    """The test for a criterion, which is made only once in a run.

    COUNTIF(B$1:B9,6), filled down, carries its count on from the row above, but only if it is given
    the very same test object.
    """
    pattern = bits(criterion).item()  # as an integer, since text is a NaN and equals nothing
    key = "test", pattern
    if key not in frame.store.remembered:
        test = make_test(frame.vocabulary, frame.vocabulary.value_of(pattern))
        frame.store.remember(key, test, size=0, source=None)
    shared: Test = frame.store.remembered[key]
    return shared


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
        return aggregate(frame, MatchingCells(frame, values, pairs))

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
