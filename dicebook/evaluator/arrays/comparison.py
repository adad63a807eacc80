"""Compare arrays of values as Excel does.

Numbers sort below text, and text below logical values. Case does not count, nor do digits after
the fifteenth, so 0.1 + 0.2 equals 0.3. A blank equals 0, "" and FALSE.

Nearly every comparison in a dice sheet is with one text, or between small whole numbers. Each of
those has a short cut, and `relate` does the rest.

Values are float64s, in which text and the like are NaNs. Read as integers, their bit patterns are
in order of kind: number < blank < text < logical < error (see `boxing`). A constant such
as TEXT_BITS is where one kind begins, so `highest_bits` tells the highest kind in an array. A
text's NaN holds only a number, which the `Vocabulary` looks up.
"""

import numpy as np

from dicebook.evaluator.arrays.boxing import (
    BLANK_BITS,
    EMPTY_TEXT,
    EMPTY_TEXT_BITS,
    ERROR_BITS,
    FALSE,
    LOGICAL_BITS,
    TEXT_BITS,
    TRUE,
    TRUE_BITS,
    ZERO,
    Array,
    Mask,
    all_numbers,
    bits,
    boxed,
    highest_bits,
    is_blank,
    is_logical,
    is_number,
    is_text,
    kinds,
    pass_errors,
    select,
)
from dicebook.evaluator.arrays.vocabulary import Vocabulary, caseless_numbers

RELATIONS: dict[str, np.ufunc] = {
    "=": np.equal,
    "<>": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}
_EQUALITIES = (np.equal, np.not_equal)
_LEAST_OF_16_DIGITS = 1e15
_LOW_BITS = (1 << 20) - 1  # with these all 0, a float has at most 33 significant bits


def compare(vocabulary: Vocabulary, relation: np.ufunc, left: Array, right: Array) -> Array:
    """Apply a comparison operator, such as `np.less` for <. Errors are passed on."""
    if right.size == 1 and relation in _EQUALITIES:
        pattern = highest_bits(right)  # of one value, so simply its bits
        is_one_text = TEXT_BITS <= pattern < LOGICAL_BITS
        if is_one_text:
            result = _compare_with_text(vocabulary, relation, left, pattern)
            if result is not None:
                return result

    short_left, short_right = _as_short_numbers(left), _as_short_numbers(right)
    if short_left is not None and short_right is not None:
        return np.asarray(relation(short_left, short_right))

    left, right = boxed(left), boxed(right)
    result = relate(vocabulary, relation, _fill_blanks(left, right), _fill_blanks(right, left))
    return pass_errors(result, left, right)


def relate(vocabulary: Vocabulary, relation: np.ufunc, left: Array, right: Array) -> Mask:
    """Compare values as they stand, as a lookup does: a blank or an error equals only itself."""
    if all_numbers(left) and all_numbers(right):
        return np.asarray(relation(fifteen_digits(left), fifteen_digits(right)))
    left_keys, right_keys = _sort_keys(left), _sort_keys(right)
    if is_text(left).any() and is_text(right).any():
        if relation in _EQUALITIES:
            left_texts, right_texts = caseless_numbers(left), caseless_numbers(right)
        else:
            left_texts, right_texts = vocabulary.ranks(left, right)
        # The keys are 0 for text and these are 0 for all else, so adding merges them.
        left_keys, right_keys = left_keys + left_texts, right_keys + right_texts
    left_kinds, right_kinds = kinds(left), kinds(right)
    by_value, by_kind = relation(left_keys, right_keys), relation(left_kinds, right_kinds)
    return select(left_kinds == right_kinds, by_value, by_kind)


def fifteen_digits(numbers: Array) -> Array:
    """Round to the 15 significant digits that Excel keeps. Other values stay as they are."""
    if are_short_numbers(numbers):
        return numbers
    has_fractions = np.count_nonzero(np.floor(numbers) < numbers)
    if not has_fractions and not (abs(numbers) >= _LEAST_OF_16_DIGITS).any():
        return numbers
    exponents = np.floor(np.log10(np.abs(numbers)))  # 2 for 123.4, which is 1.234e2
    scale = 10.0 ** (14 - exponents)  # it puts 15 digits before the point
    rounded = np.rint(numbers * scale) / scale
    return np.where(np.isfinite(rounded), rounded, numbers)


def are_short_numbers(values: Array) -> bool:
    """Whether all are numbers of few binary digits, such as 6 or 3.5, which need no rounding.

    The low bits of such a float are 0. Those of text and the other boxed values never are.
    """
    patterns = bits(values)
    if patterns.size == 1:
        return not patterns.item() & _LOW_BITS
    return not np.bitwise_or.reduce(patterns, axis=None) & _LOW_BITS


def _compare_with_text(
    vocabulary: Vocabulary, relation: np.ufunc, values: Array, text_bits: int
) -> Mask | None:
    """Apply = or <> to some values and one text. None if there are errors among them."""
    highest = highest_bits(values)
    if highest >= ERROR_BITS:
        return None
    are_all_numbers = highest < BLANK_BITS
    if are_all_numbers and values.ndim == 1:  # no number equals a text
        return FALSE if relation is np.equal else TRUE
    if highest == text_bits and values.shape == (1,):  # the one value is that very text
        return TRUE if relation is np.equal else FALSE
    is_same = vocabulary.equals_text(values, text_bits)
    return is_same if relation is np.equal else ~is_same


def _as_short_numbers(values: Array) -> Array | None:
    """The values, with infinity for "", which sorts above every number.

    None unless each value is "" or passes `are_short_numbers`.
    """
    if are_short_numbers(values):
        return values
    if highest_bits(values) != EMPTY_TEXT_BITS or is_blank(values).any():
        return None
    numbers: Array = np.fmin(values, np.inf)  # fmin passes over a NaN, which "" is
    return numbers if are_short_numbers(numbers) else None


def _fill_blanks(values: Array, other: Array) -> Array:
    """Turn each blank into "", FALSE or 0, whichever is of the other side's kind."""
    if all_numbers(values) or not is_blank(values).any():
        return values
    filling = select(is_text(other), EMPTY_TEXT, select(is_logical(other), FALSE, ZERO))
    return select(is_blank(values), filling, values)


def _sort_keys(values: Array) -> Array:
    """Numbers that order the values of one kind, and are 0 for text."""
    patterns = bits(values)
    # The low bits put TRUE above FALSE, which gets 0, and tell the errors apart.
    of_others = np.where(patterns >= TRUE_BITS, patterns & _LOW_BITS, 0)
    return fifteen_digits(np.where(is_number(values), boxed(values), of_others))
