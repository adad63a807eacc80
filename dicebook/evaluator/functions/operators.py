"""The operators that take two operands."""

from collections.abc import Callable

import numpy as np

from dicebook.evaluator.arrays.boxing import DIV0, NUM, Array, is_mask
from dicebook.evaluator.arrays.coercion import on_numbers
from dicebook.evaluator.arrays.comparison import RELATIONS, compare
from dicebook.evaluator.arrays.frame import Frame
from dicebook.evaluator.functions.text import concatenate

Operator = Callable[[Frame, Array, Array], Array]


def divide(top: Array, bottom: Array) -> Array:
    return np.where(bottom == 0, DIV0, top / bottom)


def power(base: Array, exponent: Array) -> Array:
    of_zero = np.where(exponent == 0, NUM, DIV0)
    return np.where((base == 0) & (exponent <= 0), of_zero, base**exponent)


def _arithmetic(quick: np.ufunc, careful: Callable[[Array, Array], Array]) -> Operator:
    def operate(frame: Frame, left: Array, right: Array) -> Array:
        if not (is_mask(left) and is_mask(right)):
            # A box is a NaN, so a finite result shows that the operands were plain numbers.
            result: Array = quick(left, right)
            if np.count_nonzero(np.isfinite(result)) == result.size:
                return result
        return on_numbers(frame.words, careful, left, right)

    return operate


def _comparison(relation: np.ufunc) -> Operator:
    return lambda frame, left, right: compare(frame.words, relation, left, right)


OPERATORS: dict[str, Operator] = {
    "+": _arithmetic(np.add, np.add),
    "-": _arithmetic(np.subtract, np.subtract),
    "*": _arithmetic(np.multiply, np.multiply),
    "/": _arithmetic(np.divide, divide),
    "^": lambda frame, left, right: on_numbers(frame.words, power, left, right),
    "&": concatenate,
    **{symbol: _comparison(relation) for symbol, relation in RELATIONS.items()},
}
