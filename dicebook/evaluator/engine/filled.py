"""Calculate an array formula once, and give each of its cells its own part of the result.

This is for a formula like {=TRANSPOSE(A1:A9)}, which cannot be rewritten as one formula for each
cell. The array is worked out once in a run, when the first of its cells is calculated, and each
cell then takes its own part. Arrays have the shape (rows, columns, recalculations). A Frame says
which cells are being calculated, and its `width` is the number of recalculations.

The frame's cells are `frame.rows` cells of one column, from `frame.row` down. `frame.spread` lays
a `Block` of their values out flat, as a formula must give them. A "dynamic" array is one that Excel
sizes to fit its result. Any other has a set area, to which its result is cut, repeated or padded.
"""

from functools import partial

import numpy as np

from dicebook.cells import CellRange
from dicebook.evaluator.arrays.blocks import Block
from dicebook.evaluator.arrays.boxing import Array, boxed, is_error
from dicebook.evaluator.arrays.frame import Expression, Frame
from dicebook.evaluator.engine.broadcast import fitted
from dicebook.evaluator.engine.compiled import CompiledFormula
from dicebook.evaluator.problems import FormulaError


def fill_from_array(formula: CompiledFormula, area: CellRange, *, is_dynamic: bool) -> None:
    """Change a formula that gives a whole array, so that it gives each cell of an area its part."""
    whole = partial(_fitted_to, area, formula.evaluate, is_dynamic)
    formula.evaluate = partial(_own_part, area, whole)
    formula.is_one_array = True


def only_value(evaluate: Expression, frame: Frame) -> Array:
    """The result of a formula that may spill, but that fills just one cell in the file."""
    array = evaluate(frame)
    height, width, _ = array.shape
    if height * width > 1 and not is_error(array).all():
        raise _wrong_size(array)
    return np.asarray(array[0, 0])


def _own_part(area: CellRange, whole: Expression, frame: Frame) -> Array:
    """The frame's cells of the array that `whole` gives.

    The array, or the problem that stopped it, is kept to the end of the run. Working it out again
    would make new draws, and the cells would no longer agree.
    """
    store = frame.store
    if whole not in store.remembered:
        try:
            array = whole(Frame(store, frame.draws, area.first, rows=1, width=frame.width))
            store.remember(whole, array, array.size, source=None)
        except FormulaError as error:
            store.remember(whole, error.at(area.first), size=0, source=None)
    result = store.remembered[whole]
    if not isinstance(result, np.ndarray):
        raise FormulaError(result.kind, result.detail)
    top = frame.row - area.top
    part = result[top : top + frame.rows, frame.column - area.left]
    return frame.spread(Block(frame.rows, part.shape[1], part.ravel()))


def _fitted_to(area: CellRange, evaluate: Expression, is_dynamic: bool, frame: Frame) -> Array:
    """A formula's result at the size of its area. A dynamic array must have that size already."""
    array = boxed(evaluate(frame))
    if array.ndim == 1:
        array = array[None, None]
    if is_dynamic and array.shape[:2] != (area.height, area.width):
        raise _wrong_size(array)
    return fitted(array, area.height, area.width)


def _wrong_size(array: Array) -> FormulaError:
    height, width, _ = array.shape
    detail = f"a spill of {height:,} by {width:,} is not the size that the file gives it"
    return FormulaError("array formula", detail)
