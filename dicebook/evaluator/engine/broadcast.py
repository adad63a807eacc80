"""Apply a function of single values to arrays, as SUMPRODUCT and {1,2,3} call for.

An array has the shape (rows, columns, lanes). A single value has only the last axis.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from dicebook.evaluator.arrays.boxing import NA, ZERO, Array, boxed, is_blank, select
from dicebook.evaluator.arrays.frame import LARGEST_ARRAY, Code, Frame
from dicebook.evaluator.problems import FormulaError

MOST_CALLS = 5_000


def over_arrays(run: Callable[..., Array], frame: Frame, *arguments: Any) -> Array:
    """Call a function with each element of the arrays among its arguments."""
    shapes = [argument.shape[:2] for argument in arguments if _is_array(argument)]
    if not shapes:
        return run(frame, *arguments)
    height, width = _common_shape(shapes)
    frame.store.need(4 * height * width * frame.size)
    fitted = [_fit(one, height, width) if _is_array(one) else one for one in arguments]
    if all(isinstance(argument, np.ndarray) for argument in fitted):
        result = run(frame, *fitted)
        return np.broadcast_to(result, (height, width, result.shape[-1]))
    if height * width > MOST_CALLS:
        raise FormulaError("unsupported", f"a function is asked for over {MOST_CALLS:,} results")
    results = [
        boxed(run(frame, *[one[row, column] if _is_array(one) else one for one in fitted]))
        for row, column in np.ndindex(height, width)
    ]
    return np.stack(np.broadcast_arrays(*results)).reshape(height, width, -1)


def choose_over_arrays(
    run: Callable[..., Array], parameters: list[str], frame: Frame, *arguments: Any
) -> Array:
    """The same for IF and its kin, whose every branch is worked out first."""
    lazy = [parameter == "lazy" for parameter in parameters]

    def choose(frame: Frame, *values: Array) -> Array:
        pairs = zip(lazy, values, strict=True)
        result = run(frame, *[_constant(value) if is_lazy else value for is_lazy, value in pairs])
        return select(is_blank(result), ZERO, result)

    pairs = zip(lazy, arguments, strict=True)
    return over_arrays(choose, frame, *[one(frame) if is_lazy else one for is_lazy, one in pairs])


def _constant(values: Array) -> Code:
    return lambda frame: values


def _is_array(argument: object) -> bool:
    return isinstance(argument, np.ndarray) and argument.ndim == 3


def _common_shape(shapes: Sequence[tuple[int, int]]) -> tuple[int, int]:
    height, width = map(max, zip(*shapes, strict=True))
    if height * width > LARGEST_ARRAY:
        raise FormulaError("unsupported", f"an array has more than {LARGEST_ARRAY:,} values")
    return height, width


def _fit(array: Array, height: int, width: int) -> Array:
    """A single row or column repeats. Any other array that falls short is padded with #N/A."""
    rows, columns, lanes = array.shape
    rows, columns = height if rows == 1 else rows, width if columns == 1 else columns
    if (rows, columns) == (height, width):
        return np.broadcast_to(array, (height, width, lanes))
    padded = np.full((height, width, lanes), NA)
    padded[:rows, :columns] = boxed(array)
    return padded
