"""Work out which cells OFFSET, INDEX or a colon picks, in every recalculation at once.

The result is a `Window`: a range whose four edges are arrays, with a number for each recalculation.
If D1 is 4 in one recalculation and 2 in the next, A1:INDEX(A:A,D1) has the bottoms 4 and 2. Its
`errors` has an error such as #REF! where there is no range, and a plain number elsewhere.

`picked` compiles a formula into calls of these functions. The last argument of each is a Frame,
which says which cell and recalculations the window is for.
"""

from collections.abc import Callable

import numpy as np

from dicebook.cells import LAST_COLUMN, LAST_ROW
from dicebook.evaluator.arrays.boxing import REF, VALUE, ZERO, Array, is_error, pass_errors
from dicebook.evaluator.arrays.coercion import numbers_or, to_number
from dicebook.evaluator.arrays.frame import Expression, Frame
from dicebook.evaluator.arrays.windows import Window
from dicebook.evaluator.functions.lookup import row_and_column
from dicebook.evaluator.problems import FormulaError
from dicebook.evaluator.syntax.tree import Reference

WindowExpression = Callable[[Frame], Window]


def within_reach(
    evaluate: WindowExpression, reach: Reference, refusal: str, frame: Frame
) -> Window:
    """A window that is safe to read, or else a FormulaError that says `refusal`.

    `reach` is the range that the formula was foreseen to pick from. Cells beyond it may not have
    been calculated yet.
    """
    window = evaluate(frame)
    area = frame.locate(reach)
    is_beyond = (
        (window.top < area.top)
        | (window.left < area.left)
        | (window.bottom > area.bottom)
        | (window.right > area.right)
    )
    has_error = is_error(window.errors)
    if frame.matters(is_beyond & ~has_error):  # not so in a branch of IF that is not taken
        raise FormulaError("unsupported", refusal)
    is_unused = is_beyond | has_error
    if not is_unused.any():
        return window
    # Where the result will not be used, read the first cell of the reach.
    return window._replace(
        top=np.where(is_unused, area.top, window.top),
        left=np.where(is_unused, area.left, window.left),
        bottom=np.where(is_unused, area.top, window.bottom),
        right=np.where(is_unused, area.left, window.right),
    )


def intersection(evaluate: WindowExpression, frame: Frame) -> Window:
    """Excel's implicit intersection: the window A1:A9 means A5 in row 5, and #VALUE! in row 10."""
    window = evaluate(frame)
    row = np.where(window.height == 1, window.top, frame.row)
    column = np.where(window.width == 1, window.left, frame.column)
    misses_rows = (row < window.top) | (row > window.bottom)
    misses_columns = (column < window.left) | (column > window.right)
    errors = pass_errors(np.where(misses_rows | misses_columns, VALUE, ZERO), window.errors)
    return Window(window.sheet, row, column, row, column, errors)


def plain_window(reference: Reference, frame: Frame) -> Window:
    """An ordinary reference as a window, which is the same in every recalculation."""
    sheet, *edges = frame.locate(reference)
    top, left, bottom, right = np.array(edges, float)[:, None]
    return Window(sheet, top, left, bottom, right, ZERO)


def offset_window(base: WindowExpression, numbers: list[Expression | None], frame: Frame) -> Window:
    """OFFSET's window. `numbers` are down, across, height and width, with None for one left out."""
    window = base(frame)
    defaults = ZERO, ZERO, window.height, window.width
    given = [
        default if number is None else to_number(frame.vocabulary, number(frame))
        for number, default in zip(numbers, defaults, strict=True)
    ]
    # A harmless 1 stands in for an error, which is passed on below.
    down, across, height, width = (numbers_or(number, 1.0) for number in given)
    top, bottom = _offset_edges(window.top, down, height)
    left, right = _offset_edges(window.left, across, width)
    is_off_sheet = (top < 1) | (left < 1) | (bottom > LAST_ROW) | (right > LAST_COLUMN)
    errors = np.where(is_off_sheet | (height == 0) | (width == 0), REF, ZERO)
    errors = pass_errors(errors, window.errors, *given)
    return Window(window.sheet, top, left, bottom, right, errors)


def _offset_edges(start: Array, shift: Array, size: Array) -> tuple[Array, Array]:
    """The first and last row, or column, that OFFSET gives. A negative size reaches backwards."""
    count = np.where(size == 0, 0.0, np.floor(abs(size)).clip(min=1))
    first = start + np.trunc(shift) - np.where(size < 0, count - 1, 0.0)
    return first, first + count - 1


def index_window(base: WindowExpression, numbers: list[Expression], frame: Frame) -> Window:
    """INDEX's window. A row or column of 0 keeps all the rows or columns."""
    window = base(frame)
    given = [to_number(frame.vocabulary, number(frame)) for number in numbers]
    whole_numbers = [np.floor(numbers_or(number, 1.0)) for number in given]
    row, column = row_and_column(int(window.height.max()), int(window.width.max()), whole_numbers)
    top = window.top + (row - 1).clip(min=0)
    left = window.left + (column - 1).clip(min=0)
    bottom = np.where(row == 0, window.bottom, top)
    right = np.where(column == 0, window.right, left)
    errors = np.where((row > window.height) | (column > window.width), REF, ZERO)
    errors = np.where((row < 0) | (column < 0), VALUE, errors)
    errors = pass_errors(errors, window.errors, *given)
    return Window(window.sheet, top, left, bottom, right, errors)


def joined_window(start: WindowExpression, end: WindowExpression, frame: Frame) -> Window:
    """The smallest range that holds both ends of a colon."""
    first, last = start(frame), end(frame)
    errors = pass_errors(ZERO if first.sheet == last.sheet else VALUE, first.errors, last.errors)
    top, left = np.minimum(first.top, last.top), np.minimum(first.left, last.left)
    bottom, right = np.maximum(first.bottom, last.bottom), np.maximum(first.right, last.right)
    return Window(first.sheet, top, left, bottom, right, errors)
