"""Statistics of two lists that pair up: CORREL, RSQ, SLOPE, INTERCEPT and COVARIANCE.

Each is a short formula in the same few sums, and is registered at the foot of the file.

A list comes as an `Area`, whose `cells` have the shape (cells, lanes). A lane is one recalculation
of one cell that holds the formula. Errors such as DIV0 are values in those arrays, and
`with_errors` passes those of the arguments on to the result.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dicebook.evaluator.arrays.areas import Area
from dicebook.evaluator.arrays.boxing import DIV0, NA, Array, is_number
from dicebook.evaluator.arrays.frame import Frame
from dicebook.evaluator.functions.aggregates import with_errors
from dicebook.evaluator.functions.registry import function
from dicebook.evaluator.problems import FormulaError

_ARRAYS_FOR_PAIRS = 4  # the memory to allow for the sums, in arrays the size of one list


class _PairedSums(NamedTuple):
    """Sums over the pairs in which both are numbers: `xy` is that of (x - mean x)(y - mean y)."""

    count_of_pairs: Array
    mean_x: Array
    mean_y: Array
    xx: Array
    yy: Array
    xy: Array


def _paired_sums(frame: Frame, ys: Area, xs: Area) -> _PairedSums:
    # A huge range is read only as far as the workbook has rows and columns in use. So a row and a
    # column of the same size can come with different numbers of cells.
    if len(ys.cells) != len(xs.cells):
        raise FormulaError("unsupported", "two very long lists that pair up lie different ways")
    frame.store.reserve(_ARRAYS_FOR_PAIRS * len(ys.cells) * frame.size)
    is_pair = is_number(ys.cells) & is_number(xs.cells)
    count = is_pair.sum(axis=0)
    mean_x = np.where(is_pair, xs.cells, 0).sum(axis=0) / count
    mean_y = np.where(is_pair, ys.cells, 0).sum(axis=0) / count
    x = np.where(is_pair, xs.cells - mean_x, 0)
    y = np.where(is_pair, ys.cells - mean_y, 0)
    xx, yy, xy = (x * x).sum(axis=0), (y * y).sum(axis=0), (x * y).sum(axis=0)
    return _PairedSums(count, mean_x, mean_y, xx, yy, xy)


def _register_paired(names: str, calculate: Callable[[_PairedSums], Array]) -> None:
    """Register a function of two lists. As in SLOPE, the first is of y and the second of x."""

    @function(names, "array array")
    def run(frame: Frame, ys: Area, xs: Area) -> Array:
        if ys.height * ys.width != xs.height * xs.width:
            return NA
        if ys.height * ys.width == 1:
            name = names.split()[0]
            raise FormulaError("unsupported", f"{name} of single values is not supported")
        result = calculate(_paired_sums(frame, ys, xs))
        return with_errors(np.where(np.isfinite(result), result, DIV0), [ys, xs])


_register_paired("CORREL PEARSON", lambda sums: sums.xy / np.sqrt(sums.xx * sums.yy))
_register_paired("RSQ", lambda sums: sums.xy**2 / (sums.xx * sums.yy))
_register_paired("SLOPE", lambda sums: sums.xy / sums.xx)
_register_paired("INTERCEPT", lambda sums: sums.mean_y - sums.mean_x * sums.xy / sums.xx)
_register_paired("COVAR COVARIANCE.P", lambda sums: sums.xy / sums.count_of_pairs)
_register_paired("COVARIANCE.S", lambda sums: sums.xy / (sums.count_of_pairs - 1).clip(0))
