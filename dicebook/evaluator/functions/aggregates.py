"""Functions that add up or count the cells of ranges: SUM, AVERAGE, MAX, COUNT and their kin.

In a range, only numbers count. A value given directly is made into a number if it can be, so
SUM("2") is 2, while SUM(A1) is 0 if A1 holds that text. Every result is an array with a value
for each recalculation of each cell.

Each argument comes as an `Area`, whose `cells` have the shape (cells, recalculations). A value
given directly is an area of one cell. A "measure" says what each cell adds to a result, and
`Area.fold` combines the cells' measures: COUNT adds up the measure `is_number`.

`@function` registers a function, with the kinds of its parameters. A "range" is an Area. So is an
"array", but inside it operators work on whole ranges, as in SUMPRODUCT(A1:A9*2). Text and errors,
such as VALUE, are special NaNs. `frame.doubt` notes that apps may differ on the formula's result.
"""

from collections.abc import Sequence
from functools import cache, reduce

import numpy as np

from dicebook.evaluator.arrays.areas import Area, Measure, first_error
from dicebook.evaluator.arrays.boxing import (
    ONE,
    VALUE,
    Array,
    finite,
    is_blank,
    is_empty_text,
    is_number,
    is_text,
    is_true,
    pass_errors,
    select,
)
from dicebook.evaluator.arrays.coercion import numbers_or, to_number
from dicebook.evaluator.arrays.frame import Frame
from dicebook.evaluator.functions.operators import NEARLY_ZERO, divide, is_rounding_error
from dicebook.evaluator.functions.registry import function

# Only a sum below this is tested for being mere rounding error, which saves a pass over the terms.
# It would take a term of 2^36, about 7e10, for a larger sum to pass that test.
_TINY = 1e-4


@function("SUM", "range", repeated="range")
def sum_(frame: Frame, *arguments: Area) -> Array:
    """A sum that nearly cancels is 0, like 0.3-0.1-0.2. Excel may differ, so a doubt is noted."""
    areas = coerce_direct(frame, arguments)
    total = _fold_numbers(areas, np.add, 0.0)
    if ((abs(total) < _TINY) & (total != 0)).any():
        greatest_term = _fold_numbers(areas, np.maximum, -np.inf)
        cancels = is_rounding_error(total, greatest_term)
        frame.doubt(cancels, NEARLY_ZERO)
        total = np.where(cancels, 0.0, total)
    return with_errors(total, areas)


@function("PRODUCT", "range", repeated="range")
def product(frame: Frame, *arguments: Area) -> Array:
    """The product of no numbers is 0."""
    areas = coerce_direct(frame, arguments)
    result = _fold_numbers(areas, np.multiply, 1.0)
    has_numbers = _add_up(areas, is_number) > 0
    return with_errors(np.where(has_numbers, result, 0.0), areas)


@function("SUMSQ", "range", repeated="range")
def sumsq(frame: Frame, *arguments: Area) -> Array:
    areas = coerce_direct(frame, arguments)
    return with_errors(_add_up(areas, lambda cells: numbers_or(cells, 0.0) ** 2), areas)


@function("AVERAGE", "range", repeated="range")
def average(frame: Frame, *arguments: Area) -> Array:
    areas = coerce_direct(frame, arguments)
    total = _fold_numbers(areas, np.add, 0.0)
    return with_errors(divide(total, _add_up(areas, is_number)), areas)


@function("AVERAGEA", "range", repeated="range")
def averagea(frame: Frame, *arguments: Area) -> Array:
    """TRUE counts as 1, and FALSE and text as 0."""
    areas = coerce_direct(frame, arguments)
    total = _add_up(areas, lambda cells: np.where(is_true(cells), 1.0, numbers_or(cells, 0.0)))
    filled = _add_up(areas, _is_filled)
    return with_errors(divide(total, filled), areas)


@function("MAX", "range", repeated="range")
def max_(frame: Frame, *arguments: Area) -> Array:
    return _extreme(coerce_direct(frame, arguments), np.maximum, -np.inf)


@function("MIN", "range", repeated="range")
def min_(frame: Frame, *arguments: Area) -> Array:
    return _extreme(coerce_direct(frame, arguments), np.minimum, np.inf)


@function("COUNT", "range", repeated="range")
def count(frame: Frame, *arguments: Area) -> Array:
    return _add_up(coerce_direct(frame, arguments), is_number)


@function("COUNTA", "range", repeated="range")
def counta(frame: Frame, *arguments: Area) -> Array:
    """A value given directly always counts, even an argument that was left empty."""
    areas = [Area.of(ONE) if area.is_direct else area for area in arguments]
    return _add_up(areas, _is_filled)


@function("COUNTBLANK", "range")
def countblank(frame: Frame, area: Area) -> Array:
    """The area of a range such as A:A leaves out its trailing blanks, which count too."""
    blanks = _add_up([area], _looks_blank)
    return blanks + area.omitted_blanks


@function("SUMPRODUCT", "array", repeated="array")
def sumproduct(frame: Frame, *areas: Area) -> Array:
    """Text counts as 0 in a range, but is #VALUE! in a single cell."""
    shapes = {(area.height, area.width) for area in areas}
    if len(shapes) > 1:
        return VALUE
    products = reduce(np.multiply, [numbers_or(area.cells, 0.0) for area in areas])
    total = finite(products.sum(axis=0))
    if shapes == {(1, 1)}:
        for area in areas:
            total = select(is_text(area.cells[0]), VALUE, total)
    return pass_errors(total, *[first_error(area.cells) for area in areas])


def coerce_direct(frame: Frame, areas: Sequence[Area]) -> list[Area]:
    """The arguments, with those given directly made into numbers or errors."""
    return [
        Area.of(to_number(frame.vocabulary, area.grid[0, 0])) if area.is_direct else area
        for area in areas
    ]


def with_errors(result: Array, areas: Sequence[Area]) -> Array:
    """The result, or the first error in the areas that it came from. An overflow is #NUM!."""
    return pass_errors(finite(result), *[area.errors() for area in areas])


def _extreme(areas: Sequence[Area], combine: np.ufunc, start: float) -> Array:
    """The greatest or least number, which is 0 if there is none."""
    result = _fold_numbers(areas, combine, start)
    return with_errors(np.where(result == start, 0.0, result), areas)


def _fold_numbers(areas: Sequence[Area], combine: np.ufunc, start: float) -> Array:
    """Combine the numbers in the areas. `start` must be the value that changes nothing."""
    parts = [area.fold(combine, _numbers_only(start), start) for area in areas]
    return reduce(combine, parts)


def _add_up(areas: Sequence[Area], measure: Measure) -> Array:
    """The sum of a measure over all the cells."""
    return reduce(np.add, [area.fold(np.add, measure, 0.0) for area in areas])


# Measures. `Area.fold` can reuse the result of SUM(A$1:A8) for SUM(A$1:A9), but only if it is given
# the very same function object. So these are not made anew for each call.


@cache
def _numbers_only(other: float) -> Measure:
    """The measure that gives a cell's number, or `other` if it holds none."""
    return lambda cells: numbers_or(cells, other)


def _is_filled(cells: Array) -> Array:
    return ~is_blank(cells)


def _looks_blank(cells: Array) -> Array:
    return is_blank(cells) | is_empty_text(cells)
