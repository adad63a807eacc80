"""Compare what cells show with what the rules give, allowing for binary rounding.

`same` compares one value, so that 0.30000000000000004 passes for 3/10. `differences` compares two
whole grids of values, and finds the places where they are not the same.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_TOLERANCE = 1e-9  # binary rounding stays far below this, and a wrong formula far above

Grid = NDArray[np.object_]


def same(expected: Any, actual: Any) -> bool:
    """Whether a cell shows the expected text, or the expected number to within rounding."""
    if isinstance(actual, bool):  # TRUE is not 1, though Python takes it to be
        return False
    if expected is None or isinstance(expected, str) or not isinstance(actual, int | float):
        return bool(expected == actual)
    return math.isclose(expected, actual, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)


def grid(rows: Sequence[Sequence[Any]]) -> Grid:
    """Make a two-dimensional array of Python objects, even of no rows."""
    values = np.empty((len(rows), len(rows[0]) if rows else 0), object)
    values[:] = rows
    return values


def differences(expected: Grid, actual: Grid) -> Iterator[tuple[int, int]]:
    """Yield each row and column, in reading order, where two grids are not the `same`."""
    # Comparing whole arrays is quick, and clears nearly every place. But it takes True for 1.
    doubtful = expected != actual
    if bool in set(map(type, actual.flat)):
        doubtful[:] = True
    for row, column in zip(*doubtful.nonzero(), strict=True):
        if not same(expected[row, column], actual[row, column]):
            yield int(row), int(column)
