"""Find the cells of a range that meet a criterion of COUNTIF or its kin, in many lanes at once.

A lane is one recalculation of one cell that holds the formula, and each may have a criterion of
its own. Criteria that differ only in a number, as ">"&A1 does, are compared all at once. Any others
are grouped, and each group gets a test from `criterion_tests`.

Cells come as float64s, in which any value but a number is a NaN that the `Vocabulary` can look up.
Like Excel, this compares numbers only to 15 digits.

A range comes as an `Area`, whose `cells` have the shape (cells, lanes). `area.measured(measure)` is
`measure(area.cells)`, except that a range which grows as it is filled down remembers the result.
A criterion is a `Threshold`, or an array with a value for each lane or one for them all.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dicebook.evaluator.arrays.areas import Area
from dicebook.evaluator.arrays.boxing import (
    EMPTY_TEXT_BITS,
    Array,
    Mask,
    all_numbers,
    bits,
    boxed,
    highest_bits,
    is_text,
)
from dicebook.evaluator.arrays.coercion import on_values
from dicebook.evaluator.arrays.comparison import RELATIONS, fifteen_digits
from dicebook.evaluator.arrays.distinct import places_by_row
from dicebook.evaluator.arrays.frame import Frame
from dicebook.evaluator.arrays.growing import GrowingRange
from dicebook.evaluator.arrays.vocabulary import Vocabulary
from dicebook.evaluator.functions.criterion_tests import make_test
from dicebook.evaluator.functions.regional_criteria import (
    refuse_text_that_may_equal,
)
from dicebook.evaluator.regional import parse_number
from dicebook.evaluator.values import as_text

ORDERINGS = ("<", "<=", ">", ">=")


class Threshold(NamedTuple):
    """A criterion such as ">"&A1, with a number for each lane. It is never spelt out as text."""

    symbol: str
    numbers: Array


def join_criterion(symbol: str, frame: Frame, values: Array) -> Array | Threshold:
    """The criterion that a symbol joined to some values makes, as in ">"&A1."""
    if values.size > 1 and all_numbers(values):
        return Threshold(symbol, values)
    return on_values(frame.vocabulary, lambda value: symbol + as_text(value), values)


def rows_never_met(area: Area, criterion: Array | Threshold) -> int:
    """How many cells at the top of a range are sure to fail the criterion in every lane.

    This is known only for a range that grows as it is filled down, as in COUNTIF(B$1:B9,">"&A10).
    """
    if not isinstance(area, GrowingRange) or not isinstance(criterion, Threshold):
        return 0
    if criterion.symbol not in (">", ">="):
        return 0
    measure = _RoundedNumbers(vocabulary=None)
    return area.rows_short_of(measure, least=fifteen_digits(criterion.numbers))


def matches(
    vocabulary: Vocabulary, area: Area, criteria: Array | Threshold, skipped: int = 0
) -> Mask:
    """Which cells, after some skipped ones, meet their lane's criterion. Shape (cells, lanes)."""
    if isinstance(criteria, Threshold):
        return _meet_threshold(vocabulary, area, criteria, skipped)
    if criteria.size > 1 and all_numbers(criteria):
        return _meet_threshold(vocabulary, area, Threshold("=", criteria), skipped)

    patterns = bits(criteria)
    cells = area.cells[skipped:]
    if patterns.size == 1:  # one criterion for every lane
        test = make_test(vocabulary, vocabulary.value_of(patterns.item()))
        return test(cells)
    result = np.empty((len(cells), patterns.size), bool)
    is_same_in_every_lane = cells.shape[1] == 1
    for lanes in places_by_row([criteria]):  # the lanes that share each distinct criterion
        test = make_test(vocabulary, vocabulary.value_of(patterns.item(lanes[0])))
        result[:, lanes] = test(cells if is_same_in_every_lane else cells[:, lanes])
    return result


def _meet_threshold(vocabulary: Vocabulary, area: Area, threshold: Threshold, skipped: int) -> Mask:
    # The text "4" equals the number 4, but is neither above nor below any number.
    text_may_spell_number = threshold.symbol == "="
    measure = _RoundedNumbers(vocabulary if text_may_spell_number else None)
    if text_may_spell_number and vocabulary.has_regional_text:
        refuse_text_that_may_equal(vocabulary, area.cells, threshold.numbers)
    numbers = area.measured(measure)[skipped:]
    return np.asarray(RELATIONS[threshold.symbol](numbers, fifteen_digits(threshold.numbers)))


@dataclass(frozen=True)
class _RoundedNumbers:
    """Rounds cells to 15 digits. With a vocabulary, text that spells a number becomes one.

    A range remembers its converted cells under the function that converted them. As a dataclass,
    unlike a closure, this is equal from one formula to the next, so those cells are found again.
    """

    vocabulary: Vocabulary | None

    def __call__(self, cells: Array, /) -> Array:
        if self.vocabulary and highest_bits(cells) > EMPTY_TEXT_BITS:  # quicker than `is_text`
            where_text = is_text(cells)
            if where_text.any():
                texts = cells[where_text]
                cells = cells.copy()
                cells[where_text] = self.vocabulary.apply(parse_number, texts)
        return fifteen_digits(boxed(cells))
