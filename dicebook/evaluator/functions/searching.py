"""Search a list of keys for a value, as MATCH, VLOOKUP and XLOOKUP do.

A lane is one recalculation of one cell that holds the formula. Keys come in shape (keys, lanes),
and each lane has its own wanted value. A search gives each lane the place of its key, counted
from 0, or NOT_FOUND.

A value's "kind" is 0 for a number, 1 blank, 2 text, 3 logical and 4 error. `relate` compares values
as a lookup does: by kind first, and within a kind by size or, for text, ignoring case. Each text
is held as a bit pattern, which the vocabulary can turn back into the text.

Every key is compared, even where a spreadsheet app would use a binary search. If the keys are so
far out of order that apps could disagree, the formula is refused.
"""

import numpy as np

from dicebook.evaluator.arrays.boxing import (
    TEXT_BITS,
    Array,
    Mask,
    bits,
    highest_bits,
    is_blank,
    is_text,
    is_true,
    kinds,
)
from dicebook.evaluator.arrays.coercion import numbers_or
from dicebook.evaluator.arrays.comparison import fifteen_digits, relate
from dicebook.evaluator.arrays.vocabulary import Vocabulary
from dicebook.evaluator.functions.wildcards import has_wildcards, wildcard_matcher
from dicebook.evaluator.problems import FormulaError

NOT_FOUND = -1

# XLOOKUP's match modes and search modes
_NEXT_SMALLER, _EXACT, _NEXT_LARGER, _WILDCARDS = -1, 0, 1, 2
_FROM_FIRST, _FROM_LAST, _BINARY_RISING, _BINARY_FALLING = 1, -1, 2, -2

_AFTER_EVERY_KIND = 5  # where XLOOKUP sorts a blank


def find(vocabulary: Vocabulary, wanted: Array, keys: Array, order: Array) -> Array:
    """Search as MATCH does. In each lane the keys are rising (1), falling (-1) or unordered (0)."""
    places = np.array([NOT_FOUND])
    for direction in np.unique(order).tolist():
        if direction == 0:
            found = _first(_equal_or_like(vocabulary, keys, wanted))
        else:
            relation = np.less_equal if direction > 0 else np.greater_equal
            found = _last_passed(vocabulary, keys, wanted, relation)
        places = np.where(order == direction, found, places)
    return np.where(is_blank(wanted), NOT_FOUND, places)


def are_valid_modes(match_mode: float, search_mode: float) -> bool:
    """Whether XLOOKUP takes these two modes together."""
    if match_mode not in (_NEXT_SMALLER, _EXACT, _NEXT_LARGER, _WILDCARDS):
        return False
    if search_mode in (_BINARY_RISING, _BINARY_FALLING):
        return match_mode != _WILDCARDS
    return search_mode in (_FROM_FIRST, _FROM_LAST)


def find_by_modes(
    vocabulary: Vocabulary, wanted: Array, keys: Array, match_mode: float, search_mode: float
) -> Array:
    """Search as XLOOKUP does: for an equal key or, in some modes, for the nearest."""
    if match_mode == _WILDCARDS:
        is_match = _equal_or_like(vocabulary, keys, wanted)
    else:
        is_match = relate(vocabulary, np.equal, keys, wanted)
    has_equal = is_match.any(axis=0)

    takes_first = np.array([search_mode in (_FROM_FIRST, _BINARY_RISING)])
    if search_mode in (_BINARY_RISING, _BINARY_FALLING):
        is_rising = search_mode == _BINARY_RISING
        _check_sorted(vocabulary, keys, np.less_equal if is_rising else np.greater_equal)
        if match_mode == _NEXT_SMALLER:
            # A binary search for 3 in 1, 2, 2, 5 ends after the 2s, so it takes the last of them.
            # A search for 2 takes the first. With falling keys, each is the other way round.
            takes_first = np.where(has_equal, takes_first, ~takes_first)

    if match_mode in (_NEXT_SMALLER, _NEXT_LARGER):
        is_match = np.where(has_equal, is_match, _nearest(vocabulary, keys, wanted, match_mode))
    return np.where(takes_first, _first(is_match), _last(is_match))


def _first(is_match: Mask) -> Array:
    return np.where(is_match.any(axis=0), is_match.argmax(axis=0), NOT_FOUND)


def _last(is_match: Mask) -> Array:
    last = len(is_match) - 1 - is_match[::-1].argmax(axis=0)
    return np.where(is_match.any(axis=0), last, NOT_FOUND)


def _equal_or_like(vocabulary: Vocabulary, keys: Array, wanted: Array) -> Mask:
    """Which keys equal the wanted value, or fit it if it is text with wildcards."""
    is_match = relate(vocabulary, np.equal, keys, wanted)
    wants_only_numbers_or_blanks = highest_bits(wanted) < TEXT_BITS
    if wants_only_numbers_or_blanks:
        return is_match
    for text_bits in np.unique(bits(wanted)[is_text(wanted)]).tolist():
        text = str(vocabulary.value_of(text_bits))
        if has_wildcards(text):
            is_like = vocabulary.test(keys, ("like", text), wildcard_matcher(text))
            is_match = np.where(bits(wanted) == text_bits, is_like, is_match)
    return is_match


def _last_passed(vocabulary: Vocabulary, keys: Array, wanted: Array, relation: np.ufunc) -> Array:
    """The last key that a sorted search goes past: for <=, the last that is <= the wanted value.

    Only keys of the wanted value's kind count, so a search for a number ignores text.
    """
    is_comparable = kinds(keys) == kinds(wanted)
    is_passed = relate(vocabulary, relation, keys, wanted) & is_comparable
    last = _last(is_passed)

    # Keys out of order are harmless only if every way to search them ends at the same one.
    # A search for 3 could stop early at a key that is too far, like the 5 of 1, 5, 2. It could also
    # stop at an equal key when the last key passed is not equal, like the 3 of 1, 3, 2.
    is_equal = relate(vocabulary, np.equal, keys, wanted)
    last_is_equal = np.take_along_axis(is_equal, last.clip(0)[None], axis=0)
    could_stop = (is_comparable & ~is_passed) | (is_equal & ~last_is_equal)
    is_before_last = np.arange(len(keys))[:, None] < last
    if (is_before_last & could_stop).any():
        raise _out_of_order()
    return last


def _nearest(vocabulary: Vocabulary, keys: Array, wanted: Array, sign: float) -> Mask:
    """Which keys are nearest above the value (sign 1) or below it (-1), by kind and then size.

    Among 2, 9 and "a", the nearest above 5 is 9. Text sorts after numbers, so that above 10 is "a".
    """
    key_ranks, wanted_rank = vocabulary.ranks(keys, wanted)
    key_kinds, key_sizes = _kinds_and_sizes(keys, key_ranks)
    wanted_kind, wanted_size = _kinds_and_sizes(wanted, wanted_rank)
    # Positive for a key above the wanted value, and negative for one below it.
    gaps = np.where(key_kinds == wanted_kind, key_sizes - wanted_size, key_kinds - wanted_kind)
    # Start with every key on the wanted side. Keep those of the nearest kind, then nearest size.
    is_nearest: Mask = gaps * sign >= 0
    for distance in (key_kinds * sign, key_sizes * sign):
        is_nearest &= distance == np.where(is_nearest, distance, np.inf).min(axis=0)
    return is_nearest


def _kinds_and_sizes(values: Array, text_ranks: Array) -> tuple[Array, Array]:
    """Two numbers for each value that sort it as XLOOKUP does: its kind, and its size in that kind.

    A number's size is itself, a text's is its alphabetical rank, and TRUE's is 1. Others have 0.
    `text_ranks` must be 0 for all but text, as `Vocabulary.ranks` gives them, since it is added on.
    """
    kind = np.where(is_blank(values), _AFTER_EVERY_KIND, kinds(values)).astype(float)
    size = fifteen_digits(numbers_or(values, 0.0)) + text_ranks
    return kind, np.where(is_true(values), 1.0, size)


def _check_sorted(vocabulary: Vocabulary, keys: Array, relation: np.ufunc) -> None:
    """Refuse keys that are out of order, leaving blanks aside: 5, blank, 1 is not rising."""
    if len(keys) < 2:
        return
    keys = _filled_down(keys)
    earlier, later = keys[:-1], keys[1:]
    are_filled = ~is_blank(earlier) & ~is_blank(later)
    if (are_filled & ~relate(vocabulary, relation, earlier, later)).any():
        raise _out_of_order()


def _filled_down(keys: Array) -> Array:
    """Put in each blank the last key before it, if there is one: 5, blank, 1 becomes 5, 5, 1."""
    blanks = is_blank(keys)
    if not blanks.any():
        return keys
    places = np.arange(len(keys))[:, None]
    last_filled = np.maximum.accumulate(np.where(blanks, 0, places), axis=0)
    return np.take_along_axis(keys, last_filled, axis=0)


def _out_of_order() -> FormulaError:
    detail = "an approximate lookup needs its keys in order, or apps give different answers"
    return FormulaError("unsupported", detail)
