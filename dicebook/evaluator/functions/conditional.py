"""Functions of the cells that meet criteria."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from dicebook.evaluator.arrays.areas import Area
from dicebook.evaluator.arrays.boxing import NOTHING, VALUE, Array, Mask, bits, select
from dicebook.evaluator.arrays.frame import Frame
from dicebook.evaluator.functions import aggregates
from dicebook.evaluator.functions.criteria import make_test, matches
from dicebook.evaluator.functions.registry import function
from dicebook.evaluator.problems import FormulaError

Aggregate = Callable[[Frame, Area], Array]


@function("COUNTIF", "range value")
def countif(frame: Frame, area: Area, criterion: Array) -> Array:
    if criterion.size > 1 or area.left_out:
        return countifs(frame, area, criterion)
    return area.fold(np.add, make_test(frame.words, frame.words.value(bits(criterion).item())), 0.0)


@function("COUNTIFS", "range value", repeated="range value")
def countifs(frame: Frame, *pairs: Any) -> Array:
    areas, criteria = pairs[::2], pairs[1::2]
    if not _same_shape(areas):
        return VALUE
    count: Array = _meeting(frame, [area.cells for area in areas], criteria).sum(
        axis=0, dtype=float
    )
    if left_out := areas[0].left_out:
        count = count + left_out * _meeting(frame, [NOTHING[None]] * len(areas), criteria)[0]
    return count


def _with_criteria(name: str, aggregate: Aggregate) -> Callable[..., Array]:
    @function(name, "range range value", repeated="range value")
    def run(frame: Frame, values: Area, *pairs: Any) -> Array:
        areas, criteria = pairs[::2], pairs[1::2]
        if not _same_shape([values, *areas]):
            return VALUE
        met = _meeting(frame, [area.cells for area in areas], criteria)
        return aggregate(frame, Area.of(select(met, values.cells, NOTHING)[None]))

    return run


def _with_criterion(name: str, with_criteria: Callable[..., Array]) -> None:
    @function(name, "range value", "range")
    def run(frame: Frame, area: Area, criterion: Array, values: Area | None = None) -> Array:
        if values is not None and not _same_shape([area, values]):
            # Excel would stretch the second range, and read cells that the formula leaves out.
            raise FormulaError("unsupported", f"the two ranges of {name} differ in size")
        return with_criteria(frame, values or area, area, criterion)


def _same_shape(areas: Sequence[Area]) -> bool:
    return len({(area.height, area.width) for area in areas}) == 1


def _meeting(frame: Frame, ranges: Sequence[Array], criteria: Sequence[Array]) -> Mask:
    pairs = zip(ranges, criteria, strict=True)
    return reduce(np.logical_and, [matches(frame.words, cells, wanted) for cells, wanted in pairs])


_with_criterion("SUMIF", _with_criteria("SUMIFS", aggregates.sum_))
_with_criterion("AVERAGEIF", _with_criteria("AVERAGEIFS", aggregates.average))
_with_criteria("MAXIFS", aggregates.max_)
_with_criteria("MINIFS", aggregates.min_)
