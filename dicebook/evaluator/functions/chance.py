"""RAND and RANDBETWEEN. `nth` tells the draws of one formula apart."""

import numpy as np

from dicebook.evaluator.arrays.boxing import BLANK, NUM, Array, highest
from dicebook.evaluator.arrays.coercion import on_numbers
from dicebook.evaluator.arrays.frame import Frame
from dicebook.evaluator.functions.arithmetic import refuse_logical


def rand(nth: int, frame: Frame) -> Array:
    return frame.fed(nth, "RAND", lambda: frame.dice.rng.random(frame.size))


def randbetween(nth: int, frame: Frame, low: Array, high: Array) -> Array:
    def draw(low: Array, high: Array) -> Array:
        results = frame.fed(nth, "RANDBETWEEN", lambda: _roll(frame, *whole_bounds(low, high)))
        backwards = low > high
        return np.where(backwards, NUM, results) if np.count_nonzero(backwards) else results

    if highest(low) < BLANK and highest(high) < BLANK:
        return draw(low, high)
    return on_numbers(frame.words, draw, refuse_logical(low), refuse_logical(high))


def whole_bounds(low: Array, high: Array) -> tuple[Array, Array]:
    """The least and the greatest result."""
    least = np.ceil(low)
    return least, np.maximum(np.floor(high), least)


def _roll(frame: Frame, least: Array, greatest: Array) -> Array:
    rng, faces = frame.dice.rng, greatest - least + 1
    if faces.size == 1 and faces.item() < 2**16 and frame.size > 2_000:
        # Narrow integers are the quickest in bulk, but the call is slow to start.
        rolled: Array = least + rng.integers(int(faces.item()), size=frame.size, dtype=np.uint16)
        return rolled
    return np.asarray(least + np.floor(rng.random(frame.size) * faces))
