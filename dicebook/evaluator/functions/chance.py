"""The functions that draw random numbers: RAND, RANDBETWEEN and RANDARRAY.

A *draw* is one call of them in a formula: =RAND()+RAND() has two, whose `nth` tells them apart. To
replay some dice, a caller may choose what a draw gives. Those results are in `frame.draws.chosen`,
and every other draw is rolled.

Every result is an array with a value for each lane: each recalculation of each cell of the frame.
`frame.size` counts the lanes.

NUM and VALUE are the errors #NUM! and #VALUE!, as special floats that an array can hold.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeGuard

import numpy as np

from dicebook.cells import column_of_cells
from dicebook.evaluator.arrays.blocks import Block
from dicebook.evaluator.arrays.boxing import (
    FALSE,
    NUM,
    ONE,
    TRUE,
    VALUE,
    ZERO,
    Array,
    is_mask,
    pass_errors,
    select,
)
from dicebook.evaluator.arrays.coercion import on_numbers, refuse_logical, to_logical, to_number
from dicebook.evaluator.arrays.frame import Draw, Frame
from dicebook.evaluator.functions.arrays import asked_size
from dicebook.evaluator.functions.registry import or_default

_MOST_FACES = 2**15  # of a die that is rolled as a 16-bit integer
_MANY_ROLLS = 2_000  # with fewer, floats are quicker to draw: `rng.integers` is slow to start
_WORKING_COPIES = 4  # about how many arrays of its size are in memory while an array is drawn


def rand(nth: int, frame: Frame) -> Array:
    return _chosen_or_rolled(frame, nth, "RAND", lambda: frame.draws.rng.random(frame.size))


def randbetween(nth: int, frame: Frame, low: Array, high: Array) -> Array:
    """RANDBETWEEN. Bounds like 1 and 6 take a quick path, and any others are checked by lane."""
    if _is_plain_die(low, high):
        results = _chosen_or_rolled(frame, nth, "RANDBETWEEN", lambda: _roll_die(frame, low, high))
        return _shares_as_faces(frame, results, low, high)

    def draw(low: Array, high: Array) -> Array:
        def roll() -> Array:
            return _face_at(frame.draws.rng.random(frame.size), low, high)

        results = _chosen_or_rolled(frame, nth, "RANDBETWEEN", roll)
        return np.where(low > high, NUM, _shares_as_faces(frame, results, low, high))

    # A bound of TRUE or FALSE is #VALUE!. `on_numbers` converts the rest, and passes errors on.
    return on_numbers(frame.vocabulary, draw, refuse_logical(low), refuse_logical(high))


class DrawFunction(NamedTuple):
    run: Callable[..., Array]
    argument_count: int


DRAWS = {
    "RAND": DrawFunction(rand, argument_count=0),
    "RANDBETWEEN": DrawFunction(randbetween, argument_count=2),
}
"""The functions whose results a caller can choose."""


def whole_bounds(low: Array, high: Array) -> tuple[Array, Array]:
    """The least and the greatest result of RANDBETWEEN."""
    least = np.ceil(low)
    return least, np.maximum(np.floor(high), least)


def _face_at(shares: Array, low: Array, high: Array) -> Array:
    """The whole number that lies a share of the way from low to high."""
    least, greatest = whole_bounds(low, high)
    return np.asarray(least + np.floor(shares * (greatest - least + 1)))


def _is_plain_die(low: Array, high: Array) -> bool:
    """Whether the bounds are two whole numbers, in order, and the same in every lane."""
    if low.size > 1 or high.size > 1:
        return False
    if is_mask(low) or is_mask(high):  # TRUE or FALSE
        return False
    least, greatest = low.item(), high.item()
    are_whole = is_whole_number(least) and is_whole_number(greatest)
    return are_whole and 0 <= greatest - least < _MOST_FACES


def _roll_die(frame: Frame, low: Array, high: Array) -> Array:
    rng, least = frame.draws.rng, low.item()
    faces = int(high.item() - least) + 1
    if frame.size < _MANY_ROLLS:
        return np.asarray(least + np.floor(rng.random(frame.size) * faces))
    from_zero = rng.integers(faces, size=frame.size, dtype=np.uint16)
    return np.asarray(np.add(from_zero, least, dtype=np.float64))


def _chosen_or_rolled(frame: Frame, nth: int, function: str, roll: Callable[[], Array]) -> Array:
    """The results that the caller chose for a draw, and rolled ones where there are none."""
    if not frame.draws.chosen:
        return roll()
    cells = column_of_cells(frame.sheet, range(frame.row, frame.row + frame.rows), frame.column)
    chosen = [frame.draws.chosen.get(Draw(cell, nth, function)) for cell in cells]
    if all(results is None for results in chosen):
        return roll()
    values = _by_lane(frame, chosen)
    if values.dtype == np.int8:  # which can hold no NaN
        return values.astype(np.float64)
    is_missing = np.isnan(values)  # a NaN means "roll this one"
    return np.where(is_missing, roll(), values) if is_missing.any() else values


def _by_lane(frame: Frame, chosen: Sequence[Any]) -> Array:
    """Turn the results chosen for each cell into one for each lane. A cell's None becomes NaNs."""
    # Results given as int8 stay so while the lanes are picked out, which is quicker.
    are_bytes = all(getattr(results, "dtype", None) == np.int8 for results in chosen)
    # `table[cell, recalculation]`. The frame may skip some of those, and `spread` drops them.
    table = np.empty((frame.rows, frame.width), np.int8 if are_bytes else np.float64)
    for row, results in enumerate(chosen):
        table[row] = np.nan if results is None else results
    return frame.spread(Block(frame.rows, frame.width, table.ravel()))


def _shares_as_faces(frame: Frame, results: Array, low: Array, high: Array) -> Array:
    """Read a chosen result between 0 and 1 as a share of the range: 0.9 is a 6, from 1 to 6."""
    if not frame.draws.chosen:
        return results
    is_share = (results > 0) & (results < 1)
    if not is_share.any():
        return results
    return np.where(is_share, _face_at(results, low, high), results)


# Arrays of draws, in shape (rows, columns, lanes). None of these can be chosen.


def randbetween_over_arrays(frame: Frame, low: Array, high: Array) -> Array:
    """A draw for each value of the bounds: RANDBETWEEN({1,1},6) is two dice."""
    draws_in_a_lane = max(low[..., 0].size, high[..., 0].size)
    frame.store.reserve(_WORKING_COPIES * draws_in_a_lane * frame.size)  # checks the memory limit
    return _draw_array(frame, refuse_logical(low), refuse_logical(high), TRUE, if_backwards=NUM)


def randarray(
    frame: Frame,
    height: Array | None = None,
    width: Array | None = None,
    low: Array | None = None,
    high: Array | None = None,
    whole_numbers: Array | None = None,
) -> Array:
    size = asked_size(frame, "RANDARRAY", height, width)
    if not isinstance(size, tuple):  # it is an error, in place of (rows, columns)
        return size
    low = to_number(frame.vocabulary, or_default(low, ZERO))
    high = to_number(frame.vocabulary, or_default(high, ONE))
    is_whole, errors = to_logical(frame.vocabulary, or_default(whole_numbers, FALSE))
    lows = np.broadcast_to(low, (*size, low.size))
    results = _draw_array(frame, lows, high, is_whole, if_backwards=VALUE)
    has_fractional_bound = (low % 1 != 0) | (high % 1 != 0)
    return pass_errors(select(is_whole & has_fractional_bound, VALUE, results), low, high, errors)


def _draw_array(
    frame: Frame, low: Array, high: Array, is_whole: Array, if_backwards: Array
) -> Array:
    """Draws between two arrays of bounds. `if_backwards` is the error for a low above its high."""

    def draw(low: Array, high: Array) -> Array:
        shares = frame.draws.rng.random(np.broadcast_shapes(low.shape, high.shape, (frame.size,)))
        results = np.where(is_whole, _face_at(shares, low, high), low + shares * (high - low))
        return np.where(low > high, if_backwards, results)

    return on_numbers(frame.vocabulary, draw, low, high)


def is_whole_number(value: object) -> TypeGuard[float]:
    return isinstance(value, float) and value.is_integer()
