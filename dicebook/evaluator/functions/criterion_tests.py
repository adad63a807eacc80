"""Turn one criterion of COUNTIF, such as 4, ">=4", "<>stop" or "re-roll*", into a test of cells.

A criterion is read as a symbol, which is = unless it gives another, and a target.

Cells come as float64s. A number is itself, and any other value is "boxed": it is a NaN whose bits
say which value it is. The `Vocabulary` turns Python's values into such bit patterns and back. Read
as integers, the patterns rise in the order: numbers, blank, "", other text, logicals, errors. So
`highest_bits(cells) < TEXT_BITS` is a quick proof that no cell is text.

Like Excel, the tests compare numbers only to 15 digits. A test raises FormulaError if its answer
depends on the region (see `regional_criteria`).
"""

import re
from collections.abc import Callable

import numpy as np

from dicebook.evaluator.arrays.alphabet import alphabetical, check_order_is_known
from dicebook.evaluator.arrays.boxing import (
    TEXT_BITS,
    Array,
    Mask,
    bits,
    boxed,
    highest_bits,
    is_blank,
    is_empty_text,
    kinds,
)
from dicebook.evaluator.arrays.comparison import RELATIONS, fifteen_digits
from dicebook.evaluator.arrays.vocabulary import Vocabulary
from dicebook.evaluator.functions.regional_criteria import (
    check_for_text,
    refuse_text_that_may_equal,
)
from dicebook.evaluator.functions.wildcards import has_wildcards, wildcard_matcher
from dicebook.evaluator.regional import parse_number
from dicebook.evaluator.values import ErrorValue, Value

Test = Callable[[Array], Mask]
"""Says which cells meet a criterion."""

_CRITERION = re.compile(r"(<=|>=|<>|<|>|=|)(.*)", re.DOTALL)
_NAMED_VALUES: dict[str, Value] = {"TRUE": True, "FALSE": False}
_NAMED_VALUES |= {str(error): error for error in ErrorValue}


def make_test(vocabulary: Vocabulary, criterion: Value) -> Test:
    """A function that says which cells meet a criterion."""
    if criterion == "":
        return lambda cells: is_blank(cells) | is_empty_text(cells)
    symbol, target = _symbol_and_target(criterion)
    check_region = check_for_text(vocabulary, symbol, target) if isinstance(target, str) else None
    test = _comparison_test(vocabulary, symbol, target)
    if check_region is None:
        return test

    def checked_test(cells: Array) -> Mask:
        check_region(cells)
        return test(cells)

    return checked_test


def _comparison_test(vocabulary: Vocabulary, symbol: str, target: Value) -> Test:
    if symbol == "=":
        return _equality_test(vocabulary, target, text_may_spell_number=True)
    if symbol == "<>":
        is_equal = _equality_test(vocabulary, target, text_may_spell_number=False)
        return lambda cells: ~is_equal(cells)
    return _ordering_test(vocabulary, symbol, target)


def _symbol_and_target(criterion: Value) -> tuple[str, Value]:
    """Read ">=4" as (">=", 4.0), and "stop" as ("=", "stop"). A blank asks for 0."""
    if criterion is None:
        return "=", 0.0
    if not isinstance(criterion, str):
        return "=", criterion
    symbol, rest = _CRITERION.findall(criterion)[0]
    target: Value = parse_number(rest)
    if target is None:
        target = _NAMED_VALUES.get(rest.upper(), rest)
    return symbol or "=", target


def _equality_test(vocabulary: Vocabulary, target: Value, *, text_may_spell_number: bool) -> Test:
    """A test for equality. The text "4" meets "=4", but in Excel it meets "<>4" too."""
    if target == "":  # a bare "=" matches blank cells, but not ""
        return is_blank
    if isinstance(target, str) and has_wildcards(target):
        return _text_test(vocabulary, ("like", target), wildcard_matcher(target))
    if isinstance(target, str):
        text_bits = vocabulary.bits_of(target)
        return lambda cells: vocabulary.equals_text(cells, text_bits)
    if isinstance(target, bool | ErrorValue | None):
        pattern = vocabulary.bits_of(target)
        return lambda cells: np.equal(bits(cells), pattern)
    is_number = _number_test(np.equal, target)
    if not text_may_spell_number:
        return is_number
    spells_it = _text_test(
        vocabulary, ("spells", target), lambda text: parse_number(text) == target
    )

    def is_or_spells_it(cells: Array) -> Mask:
        if vocabulary.has_regional_text:
            refuse_text_that_may_equal(vocabulary, cells, np.array([float(target)]))
        return is_number(cells) | spells_it(cells)

    return is_or_spells_it


def _ordering_test(vocabulary: Vocabulary, symbol: str, target: Value) -> Test:
    """A test such as ">4". Only values of the target's own kind are in any order with it."""
    relation = RELATIONS[symbol]
    if isinstance(target, str):
        check_order_is_known(target)
        target_key = alphabetical(target)

        def holds(text: str) -> bool:
            if target == "":  # a bare ">" matches nothing
                return False
            key = alphabetical(text)
            if key == target_key:
                return symbol.endswith("=")
            return symbol.startswith("<" if key < target_key else ">")

        return _text_test(vocabulary, (symbol, target), holds)
    if isinstance(target, bool | ErrorValue | None):
        # Within one kind, the bit patterns give the order: FALSE is below TRUE.
        boxed_target = vocabulary.box([target])
        kind, pattern = kinds(boxed_target), bits(boxed_target)
        return lambda cells: (kinds(cells) == kind) & relation(bits(cells), pattern)
    return _number_test(relation, target)


def _number_test(relation: np.ufunc, target: float) -> Test:
    rounded = fifteen_digits(np.array([float(target)]))
    # What is not a number is a NaN, which is neither equal to a number nor in any order with it.
    return lambda cells: relation(fifteen_digits(boxed(cells)), rounded)


def _text_test(
    vocabulary: Vocabulary, key: tuple[str, Value], holds: Callable[[str], bool]
) -> Test:
    """A test that only text can pass. Its answer for each text is cached under `key`."""

    def test(cells: Array) -> Mask:
        if highest_bits(cells) < TEXT_BITS:
            return np.zeros(cells.shape, bool)
        return vocabulary.test(cells, key, holds)

    return test
