"""Functions that choose, such as IF and CHOOSE, and functions of TRUE and FALSE.

A formula is calculated for many lanes at once, a lane being one cell in one recalculation. When
they do not all take the same branch, both branches are worked out for every lane, and each lane
then keeps its own. That is safe because errors are values. A branch comes as an Expression, so
one that no lane takes costs nothing.

An Array has a value for each lane, or one for them all. It is either a Mask of bools, or floats
in which texts, logicals and errors are NaNs with special bits. The strings in `@function` give each
parameter's kind: a "value" is an Array, a "range" an Area, and a "lazy" one an Expression to call.
"""

from functools import reduce

import numpy as np

from dicebook.evaluator.arrays.areas import Area
from dicebook.evaluator.arrays.boxing import (
    EMPTY_TEXT,
    FALSE,
    NA,
    TRUE,
    VALUE,
    Array,
    Mask,
    all_numbers,
    bits,
    is_error,
    is_logical,
    is_mask,
    is_number,
    is_text,
    is_true,
    pass_errors,
    select,
)
from dicebook.evaluator.arrays.coercion import to_logical, to_number
from dicebook.evaluator.arrays.comparison import compare
from dicebook.evaluator.arrays.frame import Expression, Frame
from dicebook.evaluator.functions.registry import function


@function("TRUE")
def true(frame: Frame) -> Array:
    return TRUE


@function("FALSE")
def false(frame: Frame) -> Array:
    return FALSE


@function("IF", "value lazy", "lazy")
def if_(frame: Frame, condition: Array, then: Expression, otherwise: Expression = false) -> Array:
    holds, errors = to_logical(frame.vocabulary, condition)
    count = np.count_nonzero(holds)
    if count == holds.size:
        result = then(frame)
    elif count == 0:
        result = otherwise(frame)
    else:
        result = select(holds, _branch(frame, holds, then), _branch(frame, ~holds, otherwise))
    return result if errors is None else pass_errors(result, errors)


def _branch(frame: Frame, is_taken: Mask, branch: Expression) -> Array:
    """Work out a branch, and tell the frame which lanes take it, if the frame keeps track.

    Some functions refuse the whole formula on meeting a value that they do not support. They look
    at `frame.in_branch`, so as to ignore the lanes whose result is thrown away.
    """
    outer = frame.in_branch
    if outer is None:
        return branch(frame)
    frame.in_branch = outer & is_taken
    result = branch(frame)
    frame.in_branch = outer
    return result


def if_else_empty(test: Expression, then: Expression, frame: Frame) -> Array:
    """Calculate IF(test,then,"") as a whole formula, by dropping the lanes that fail the test.

    This narrows `frame` itself. The caller takes the lanes that are no longer in it to be "".
    """
    condition = test(frame)
    has_bool_for_each_lane = is_mask(condition) and condition.size != 1  # so no error to pass on
    if not has_bool_for_each_lane or not frame.may_be_sparse:
        return if_(frame, condition, then, lambda _: EMPTY_TEXT)
    frame.narrow(np.flatnonzero(condition))
    return then(frame) if frame.size else EMPTY_TEXT


def empty_or_else(tested: Expression, otherwise: Expression, frame: Frame) -> Array:
    """Calculate IF(tested="","",otherwise), with no comparison if only numbers are tested."""
    values = tested(frame)
    if all_numbers(values):
        return otherwise(frame)
    is_empty = compare(frame.vocabulary, np.equal, values, EMPTY_TEXT)
    return if_(frame, is_empty, lambda _: EMPTY_TEXT, otherwise)


@function("IFS", "lazy lazy", repeated="lazy lazy")
def ifs(frame: Frame, *arguments: Expression) -> Array:
    """The cases are applied last to first, so that the first to hold wins."""
    result = NA
    cases = list(zip(arguments[::2], arguments[1::2], strict=True))
    for condition, then in reversed(cases):
        result = _replace_where(frame, result, condition(frame), then)
    return result


@function("SWITCH", "value lazy lazy", repeated="lazy")
def switch(frame: Frame, subject: Array, *arguments: Expression) -> Array:
    has_default = len(arguments) % 2 == 1
    result = arguments[-1](frame) if has_default else NA
    cases = list(zip(arguments[::2], arguments[1::2], strict=False))
    for case, then in reversed(cases):
        is_match = compare(frame.vocabulary, np.equal, subject, case(frame))
        result = _replace_where(frame, result, is_match, then)
    return result


@function("CHOOSE", "value lazy", repeated="lazy")
def choose(frame: Frame, index: Array, *choices: Expression) -> Array:
    index = to_number(frame.vocabulary, index)
    whole = np.trunc(index)
    result = VALUE
    for number, choice in enumerate(choices, 1):
        result = _replace_where(frame, result, whole == number, choice)
    return pass_errors(result, index)


@function("IFERROR", "value lazy")
def iferror(frame: Frame, values: Array, fallback: Expression) -> Array:
    return _replace_where(frame, values, is_error(values), fallback)


@function("IFNA", "value lazy")
def ifna(frame: Frame, values: Array, fallback: Expression) -> Array:
    is_na = bits(values) == bits(NA)  # as floats, two NaNs are never equal
    return _replace_where(frame, values, is_na, fallback)


def _replace_where(frame: Frame, values: Array, condition: Array, then: Expression) -> Array:
    return if_(frame, condition, then, lambda _: values)


@function("NOT", "value")
def not_(frame: Frame, values: Array) -> Array:
    holds, errors = to_logical(frame.vocabulary, values)
    return pass_errors(~holds, errors)


@function("AND", "range", repeated="range")
def and_(frame: Frame, *areas: Area) -> Array:
    return _connect(frame, np.logical_and, areas)


@function("OR", "range", repeated="range")
def or_(frame: Frame, *areas: Area) -> Array:
    return _connect(frame, np.logical_or, areas)


@function("XOR", "range", repeated="range")
def xor(frame: Frame, *areas: Area) -> Array:
    return _connect(frame, np.logical_xor, areas)


def _connect(frame: Frame, connective: np.ufunc, areas: tuple[Area, ...]) -> Array:
    """Apply AND, OR or XOR. Text and blanks are passed over, and nothing but those is #VALUE!."""
    # An argument is "direct" if it is a value and not a range. Its grid, which is indexed by row,
    # column and lane, then has one cell. In AND(A1>1,B1>1), both are direct and already bools.
    are_comparisons = all(area.is_direct and is_mask(area.grid) for area in areas)
    if are_comparisons:
        return np.asarray(reduce(connective, [area.grid[0, 0] for area in areas]))

    # The identity changes nothing (TRUE for AND), so it stands in for a cell that is passed over.
    result = np.array([connective.identity], bool)
    has_operand = FALSE
    for area in areas:
        holds, is_operand = _truth_of_cells(frame, area)
        of_area = connective.reduce(np.where(is_operand, holds, connective.identity))
        result = connective(result, of_area)
        has_operand = has_operand | is_operand.any(axis=0)
    if not has_operand.all():
        result = select(has_operand, result, VALUE)
    return pass_errors(result, *[area.errors() for area in areas])


def _truth_of_cells(frame: Frame, area: Area) -> tuple[Mask, Mask]:
    """Which cells are true, and which count at all, in shape (cells, lanes)."""
    cells = area.cells
    if not area.is_direct:
        holds = is_true(cells) | (is_number(cells) & (cells != 0))
        return holds, is_number(cells) | is_logical(cells)
    # Given directly, the texts "TRUE" and "FALSE" count too.
    holds, errors = to_logical(frame.vocabulary, cells)
    if errors is None:
        return holds, TRUE[None]  # the one cell counts in every lane
    is_other_text = is_text(cells) & is_error(errors)
    return holds, ~is_other_text
