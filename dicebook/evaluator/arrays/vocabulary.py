"""Turn Python's values into float64s ("box" them) and back, by giving each text a number.

A text becomes a NaN that holds two numbers, each counted in the order in which the texts were met:

    kind (16 bits) | number of its lower case (24 bits) | number of its spelling (23 bits) | 1

"Stop" and "stop" differ only in the second number. So Excel's comparison, which ignores case, is
a shift and a compare. Both numbers are 0 for "". They say nothing of alphabetical order, so `ranks`
works that out from the texts themselves.

Blanks, logical values and errors are NaNs of other kinds. Read as integers, the patterns are in the
order number < blank < text < logical < error. BLANK_BITS and TEXT_BITS are the lowest of theirs.
"""

import math
import struct
from collections.abc import Callable, Hashable, Iterable
from numbers import Real

import numpy as np

from dicebook.evaluator.arrays.alphabet import alphabetical, check_order_is_known
from dicebook.evaluator.arrays.boxing import (
    BITS_OF_ERROR,
    BLANK_BITS,
    EMPTY_TEXT_BITS,
    FALSE_BITS,
    TEXT_BITS,
    TRUE_BITS,
    Array,
    Mask,
    bits,
    boxed,
    is_text,
)
from dicebook.evaluator.arrays.distinct import DistinctRows
from dicebook.evaluator.problems import FormulaError
from dicebook.evaluator.regional import is_regional, meanings
from dicebook.evaluator.values import ErrorValue, Value, int_if_whole

MOST_BYTES = 2_000_000_000  # of text, in one run
_CASE_SHIFT = 24  # shifting a text's bits by this drops its spelling, and leaves its lower case
_MOST_TEXTS = 1 << (_CASE_SHIFT - 1)  # as many as the 23 bits of a spelling can number
_OVERHEAD = 400  # bytes that a text takes in the three dictionaries

# Packed as one of these and unpacked as the other, a number turns into its bits or back.
_FLOAT = struct.Struct("d")
_INTEGER = struct.Struct("q")
_ALWAYS_KNOWN: dict[int, Value] = {
    BLANK_BITS: None,
    EMPTY_TEXT_BITS: "",
    FALSE_BITS: False,
    TRUE_BITS: True,
    **{pattern: error for error, pattern in BITS_OF_ERROR.items()},
}


class Vocabulary:
    """The texts met so far, and their bit patterns."""

    def __init__(self) -> None:
        self._bits_of_text: dict[str, int] = {"": EMPTY_TEXT_BITS}
        self._value_of_bits = dict(_ALWAYS_KNOWN)
        self._lower_cases: dict[str, int] = {"": 0}  # the number of each
        self._spelt_several_ways: set[int] = set()  # as bit patterns shifted by _CASE_SHIFT
        self._texts_by_meaning: dict[Hashable, tuple[str, ...]] = {}  # 3.5 has "3,50", say
        self._test_results: dict[Hashable, Mask] = {}
        self.has_regional_text = False
        """Whether a text such as "3,5" has been met. Until then, no range is searched for one."""
        self.size = 0
        """About how many bytes the texts take that were added since this was copied."""

    def copy(self) -> "Vocabulary":
        other = Vocabulary()
        other._bits_of_text = self._bits_of_text.copy()
        other._value_of_bits = self._value_of_bits.copy()
        other._lower_cases = self._lower_cases.copy()
        other._spelt_several_ways = self._spelt_several_ways.copy()
        other._texts_by_meaning = self._texts_by_meaning.copy()
        other.has_regional_text = self.has_regional_text
        return other

    def bits_of(self, value: Value) -> int:
        """The bit pattern of any value. A new text is added."""
        if isinstance(value, str):
            return self._bits_of_text.get(value) or self._add(value)
        if value is None:
            return BLANK_BITS
        if isinstance(value, bool | np.bool_):
            return TRUE_BITS if value else FALSE_BITS
        if isinstance(value, ErrorValue):
            return BITS_OF_ERROR[value]
        if not isinstance(value, float | int | Real):
            raise TypeError(f"a cell cannot hold {value!r}")
        if not math.isfinite(value):
            return BITS_OF_ERROR[ErrorValue.NUM]
        pattern: int = _INTEGER.unpack(_FLOAT.pack(value))[0]
        return pattern

    def value_of(self, pattern: int) -> Value:
        """The value that a bit pattern stands for. A whole number comes back as an int."""
        is_number = pattern < BLANK_BITS
        if is_number:
            return int_if_whole(_FLOAT.unpack(_INTEGER.pack(pattern))[0])
        return self._value_of_bits[pattern]

    def box(self, values: Iterable[Value]) -> Array:
        """Python's values as one array of float64."""
        return np.array([self.bits_of(value) for value in values], np.int64).view(np.float64)

    def box_repeats(self, values: list[Value]) -> Array:
        """Python's values as one array of float64. Quicker than `box` where few of them differ."""
        has_logicals = not {bool, np.bool_}.isdisjoint(map(type, values))
        if has_logicals:  # True and 1 would share a key
            return self.box(values)
        patterns = {value: self.bits_of(value) for value in dict.fromkeys(values)}
        return np.fromiter(map(patterns.get, values), np.int64, len(values)).view(np.float64)

    def unbox(self, values: Array) -> Array:
        """An array of Python objects, in the same shape."""
        distinct, places = np.unique(bits(values), return_inverse=True)
        objects = np.array([self.value_of(pattern) for pattern in distinct.tolist()], object)
        return objects[places].reshape(values.shape)

    def texts_that_may_mean(self, wanted: Iterable[Hashable]) -> list[str]:
        """The texts that stand for one of some values in some region, as "3,50" does for 3.5."""
        return [text for meaning in wanted for text in self._texts_by_meaning.get(meaning, ())]

    def apply(self, function: Callable[..., Value], *arguments: Array) -> Array:
        """Map a Python function over arrays, with one call for each distinct set of arguments."""
        columns = np.broadcast_arrays(*map(boxed, arguments))
        shape = columns[0].shape
        distinct = DistinctRows()
        call_of_each = distinct.number([column.ravel() for column in columns])
        calls = list(distinct.numbers)  # the bit patterns of each call's arguments
        results = self.box(function(*map(self.value_of, patterns)) for patterns in calls)
        return results.take(call_of_each).reshape(shape)

    def equals_text(self, values: Array, text_bits: int) -> Mask:
        """Which values equal a text, in whatever case. A blank equals ""."""
        patterns = bits(values)
        if text_bits == EMPTY_TEXT_BITS:
            return np.equal(patterns, EMPTY_TEXT_BITS) | np.equal(patterns, BLANK_BITS)
        if text_bits >> _CASE_SHIFT in self._spelt_several_ways:
            return np.asarray(patterns >> _CASE_SHIFT == text_bits >> _CASE_SHIFT)
        return np.equal(patterns, text_bits)

    def test(self, values: Array, key: Hashable, predicate: Callable[[str], bool]) -> Mask:
        """Which values are text whose lower case passes a test. `key` names it for the cache."""
        # The table has an answer for each lower case, and False at each end for what is not text.
        table = self._test_results.get(key)
        if table is None or len(table) != len(self._lower_cases) + 2:  # texts have been added
            table = np.array([False, *map(predicate, self._lower_cases), False])
            self._test_results[key] = table
        return table.take(_places_in_table(values), mode="clip")

    def ranks(self, *arrays: Array) -> list[Array]:
        """For each array, numbers that put its texts in alphabetical order. Other values get 0."""
        texts = ["", *self._lower_cases, ""]  # each end is for values that are not text
        last = len(texts) - 1
        places = [_places_in_table(values).clip(0, last).astype(np.intp) for values in arrays]
        # Only the texts that occur in these arrays are sorted.
        places_used = np.flatnonzero(np.bincount(np.concatenate(places, axis=None))).tolist()

        compared = [texts[place] for place in places_used if texts[place]]
        if len(compared) > 1:
            for text in compared:
                check_order_is_known(text)

        places_used.sort(key=lambda place: alphabetical(texts[place]))
        rank_of_place = np.zeros(len(texts))
        rank_of_place[places_used] = range(len(places_used))
        rank_of_place[0] = rank_of_place[last] = 0
        return [rank_of_place.take(array_places) for array_places in places]

    def _add(self, text: str) -> int:
        """Number a new text, and give its bit pattern."""
        if len(self._bits_of_text) == _MOST_TEXTS or self.size > MOST_BYTES:
            raise FormulaError("unsupported", "the formulas make too much text")
        is_known_in_other_case = text.lower() in self._lower_cases
        lower_case = self._lower_cases.setdefault(text.lower(), len(self._lower_cases))
        spelling = len(self._bits_of_text)
        pattern = TEXT_BITS | lower_case << _CASE_SHIFT | spelling << 1
        if is_known_in_other_case:
            self._spelt_several_ways.add(pattern >> _CASE_SHIFT)
        self._bits_of_text[text] = pattern
        self._value_of_bits[pattern] = text
        if not is_known_in_other_case:
            self._note_meanings(text)
        self.size += _OVERHEAD + 2 * len(text)  # it is kept as spelt, and in lower case
        return pattern

    def _note_meanings(self, text: str) -> None:
        """File a text under each number or date that it spells in some region."""
        for meaning in meanings(text):
            self._texts_by_meaning[meaning] = (*self._texts_by_meaning.get(meaning, ()), text)
            self.size += _OVERHEAD
        self.has_regional_text = self.has_regional_text or is_regional(text)


def caseless_numbers(values: Array) -> Array:
    """Numbers that are equal for texts that differ only in case. Other values get 0."""
    return np.where(is_text(values), (bits(values) - TEXT_BITS) >> _CASE_SHIFT, 0)


def _places_in_table(values: Array) -> Array:
    """Indices into a table that has an entry for each lower case, and a spare one at each end.

    Values that are not text fall off one end or the other, and so are clipped to a spare entry.
    """
    before_first_text = (TEXT_BITS >> _CASE_SHIFT) - 1  # so that "" has index 1
    return (bits(values) >> _CASE_SHIFT) - before_first_text
