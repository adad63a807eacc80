"""Statistics of one list of numbers: SMALL, PERCENTILE, MEDIAN, MODE, RANK, STDEV and their kin.

A lane is one recalculation of one cell that holds the formula. Lists come in shape (cells, lanes),
and each lane has its own sample, since a cell may hold a number in one lane and text in another.

Errors such as NUM are values in those arrays. `with_errors` and `pass_errors` replace a result, in
any lane where an argument has an error, with that error.

`@function` lists the kinds of the required parameters, and then of the optional ones. A "range" or
an "array" comes as an `Area`, whose `cells` are such a list. A "value" has an entry for each lane,
or one for them all.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dicebook.evaluator.arrays.areas import Area
from dicebook.evaluator.arrays.boxing import (
    DIV0,
    NA,
    NUM,
    VALUE,
    ZERO,
    Array,
    Mask,
    is_error,
    is_number,
    pass_errors,
)
from dicebook.evaluator.arrays.coercion import numbers_or, on_numbers, to_number
from dicebook.evaluator.arrays.comparison import fifteen_digits
from dicebook.evaluator.arrays.frame import Frame
from dicebook.evaluator.functions.aggregates import coerce_direct, with_errors
from dicebook.evaluator.functions.registry import function
from dicebook.evaluator.problems import FormulaError

# About how many arrays the size of its list MODE makes, which count against the memory limit.
_ARRAYS_FOR_MODE = 8


class _Sample:
    """The numbers among some arguments. Infinity stands for any other value, and so sorts last."""

    def __init__(self, frame: Frame, arguments: Sequence[Area]) -> None:
        # A value given directly, like the "2" in MEDIAN(A1:A9,"2"), is converted to a number.
        self.areas = coerce_direct(frame, arguments)
        parts = [numbers_or(area.cells, np.inf) for area in self.areas]
        lanes = max(part.shape[1] for part in parts)
        self.numbers = np.concatenate([np.broadcast_to(part, (len(part), lanes)) for part in parts])
        self.is_present = self.numbers < np.inf
        self.count = self.is_present.sum(axis=0)

    @cached_property
    def _rising(self) -> Array:
        return np.sort(self.numbers, axis=0)

    def _at(self, place: Array) -> Array:
        """Each lane's number at a place in rising order, counted from 0, or #NUM! if none is."""
        cells, lanes = self._rising.shape
        row = np.clip(place, 0, cells - 1).astype(np.intp)
        found = self._rising.take(row * lanes + np.arange(lanes))  # from the flattened array
        return np.where((place >= 0) & (place < self.count), found, NUM)

    def _interpolated(self, place: Array) -> Array:
        below, above = self._at(np.floor(place)), self._at(np.ceil(place))
        return pass_errors(below + (place - np.floor(place)) * (above - below), below, above)

    def smallest(self, k: Array) -> Array:
        return self._at(np.floor(k) - 1)

    def largest(self, k: Array) -> Array:
        return np.where(k < 1, NUM, self._at(self.count - np.ceil(k)))

    def percentile(self, share: Array) -> Array:
        result = self._interpolated(share * (self.count - 1))
        return np.where((share >= 0) & (share <= 1), result, NUM)

    def exclusive_percentile(self, share: Array) -> Array:
        # Rounded, or binary error could push the place just past the first or last number.
        return self._interpolated(fifteen_digits(share * (self.count + 1)) - 1)

    def quartile(self, k: Array) -> Array:
        return self.percentile(np.floor(k) / 4)

    def exclusive_quartile(self, k: Array) -> Array:
        return self.exclusive_percentile(np.floor(k) / 4)


def _register_order_statistic(names: str, find: Callable[[_Sample, Array], Array]) -> None:
    """Register a function of a range and of one number, such as the k of SMALL."""

    @function(names, "range value")
    def run(frame: Frame, area: Area, k: Array) -> Array:
        sample = _Sample(frame, [area])
        k = to_number(frame.vocabulary, k)
        usable_k = numbers_or(k, 1.0)  # any number will do where k is an error
        result = pass_errors(find(sample, usable_k), k)
        return with_errors(result, sample.areas)


_register_order_statistic("SMALL", _Sample.smallest)
_register_order_statistic("LARGE", _Sample.largest)
_register_order_statistic("PERCENTILE PERCENTILE.INC", _Sample.percentile)
_register_order_statistic("PERCENTILE.EXC", _Sample.exclusive_percentile)
_register_order_statistic("QUARTILE QUARTILE.INC", _Sample.quartile)
_register_order_statistic("QUARTILE.EXC", _Sample.exclusive_quartile)


@function("MEDIAN", "range", repeated="range")
def median(frame: Frame, *areas: Area) -> Array:
    sample = _Sample(frame, areas)
    return with_errors(sample.percentile(np.array([0.5])), sample.areas)


@function("MODE MODE.SNGL", "array", repeated="array")
def mode(frame: Frame, *areas: Area) -> Array:
    """Of the commonest numbers, the one that comes first. #N/A if none is repeated."""
    if len(areas) > 1 and any(_is_lone_non_number(area).any() for area in areas):
        detail = (
            "apps differ on MODE when an argument of its own is empty, text or a truth value; "
            "give the cells as one range, as in MODE(A1:C1)"
        )
        raise FormulaError("unsupported", detail)
    sample = _Sample(frame, areas)
    frame.store.reserve(_ARRAYS_FOR_MODE * sample.numbers.size)
    commonest = _commonest(sample.numbers)
    no_mode = np.where(_is_lone_non_number(areas[0]), VALUE, NA)
    return with_errors(np.where(commonest.is_repeated, commonest.number, no_mode), sample.areas)


class _Commonest(NamedTuple):
    number: Array
    is_repeated: Mask


def _commonest(numbers: Array) -> _Commonest:
    """Find each lane's commonest number. Of several, take the one that comes first."""
    order = np.argsort(numbers, axis=0, kind="stable")
    rising = np.take_along_axis(numbers, order, axis=0)

    # Sorting puts equal numbers in runs. Infinity minus itself is NaN, so each starts its own.
    rows = np.arange(len(rising))[:, None]
    starts_run = np.diff(rising, axis=0, prepend=np.nan) != 0
    run_start = np.maximum.accumulate(np.where(starts_run, rows, 0), axis=0)
    repeats = rows - run_start  # for 2, 5, 5, 5, that is 0, 0, 1, 2
    first_seen = np.take_along_axis(order, run_start, axis=0)

    # One more repeat outweighs any difference in where a number was first seen.
    best = (repeats * len(rising) - first_seen).argmax(axis=0, keepdims=True)
    found = np.take_along_axis(rising, best, axis=0)[0]
    return _Commonest(found, is_repeated=repeats.max(axis=0) > 0)


def _is_lone_non_number(area: Area) -> Mask:
    """The lanes in which an argument is a single value that is neither a number nor an error.

    In a range, MODE skips such a value. On its own, LibreOffice skips it but Excel gives #VALUE!.
    So they agree only if it is the sole argument, when LibreOffice gives #VALUE! too.
    """
    if area.height * area.width > 1:
        return np.zeros(1, bool)
    values = area.whole_grid()[0, 0]
    return ~is_number(values) & ~is_error(values)


@function("RANK RANK.EQ", "value range", "value")
def rank(frame: Frame, number: Array, area: Area, rising: Array = ZERO) -> Array:
    sample = _Sample(frame, [area])

    def place(number: Array, rising: Array) -> Array:
        is_ahead = np.where(rising != 0, sample.numbers < number, sample.numbers > number)
        is_listed = (sample.numbers == number).any(axis=0)
        return np.where(is_listed, (is_ahead & sample.is_present).sum(axis=0) + 1.0, NA)

    return with_errors(on_numbers(frame.vocabulary, place, number, rising), sample.areas)


def _register_spread(names: str, *, ddof: int, exponent: float) -> None:
    """Register a power of the variance. `ddof` is 1 for a sample and 0 for a whole population."""

    @function(names, "range", repeated="range")
    def run(frame: Frame, *areas: Area) -> Array:
        sample = _Sample(frame, areas)
        mean = sample.numbers.sum(axis=0, where=sample.is_present) / sample.count
        squares = ((sample.numbers - mean) ** 2).sum(axis=0, where=sample.is_present)
        result = (squares / (sample.count - ddof)) ** exponent
        return with_errors(np.where(sample.count > ddof, result, DIV0), sample.areas)


_register_spread("VAR VAR.S", ddof=1, exponent=1)
_register_spread("VARP VAR.P", ddof=0, exponent=1)
_register_spread("STDEV STDEV.S", ddof=1, exponent=0.5)
_register_spread("STDEVP STDEV.P", ddof=0, exponent=0.5)
