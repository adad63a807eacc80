"""Functions of text. Each is plain Python, called once for each distinct set of arguments."""

import re
from collections.abc import Callable

from dicebook.evaluator.arrays.areas import Area
from dicebook.evaluator.arrays.boxing import Array
from dicebook.evaluator.arrays.coercion import on_values, to_number
from dicebook.evaluator.arrays.frame import Frame
from dicebook.evaluator.functions.number_format import format_value
from dicebook.evaluator.functions.registry import function
from dicebook.evaluator.values import LONGEST_TEXT, ErrorValue, Value, as_text, text_as_number


@function("CONCATENATE", "value", repeated="value")
def concatenate(frame: Frame, *parts: Array) -> Array:
    return on_values(frame.words, lambda *values: _fit("".join(map(as_text, values))), *parts)


@function("CONCAT", "range", repeated="range")
def concat(frame: Frame, *areas: Area) -> Array:
    return concatenate(frame, *[cell for area in areas for cell in area.cells])


@function("TEXT", "value value")
def text(frame: Frame, values: Array, formats: Array) -> Array:
    return on_values(frame.words, lambda v, code: format_value(v, as_text(code)), values, formats)


@function("VALUE", "value")
def value(frame: Frame, values: Array) -> Array:
    return on_values(frame.words, lambda v: 0 if v is None else text_as_number(as_text(v)), values)


@function("EXACT", "value value")
def exact(frame: Frame, left: Array, right: Array) -> Array:
    return on_values(frame.words, lambda a, b: as_text(a) == as_text(b), left, right)


def _of_text(
    name: str, calculate: Callable[..., Value], counts: int = 0, optional: int = 0
) -> None:
    """Register a function of one text and then some counts, which cannot be negative."""

    def checked(subject: Value, *numbers: float) -> Value:
        if any(number < 0 for number in numbers):
            return ErrorValue.VALUE
        return calculate(as_text(subject), *[int(min(n, LONGEST_TEXT + 1)) for n in numbers])

    @function(name, "value " * (1 + counts), "value " * optional)
    def run(frame: Frame, subject: Array, *numbers: Array) -> Array:
        return on_values(
            frame.words, checked, subject, *[to_number(frame.words, n) for n in numbers]
        )


def _fit(result: str) -> Value:
    return result if len(result) <= LONGEST_TEXT else ErrorValue.VALUE


def _repeat(subject: str, count: int) -> Value:
    return subject * count if len(subject) * count <= LONGEST_TEXT else ErrorValue.VALUE


def _middle(subject: str, start: int, count: int) -> Value:
    return subject[start - 1 : start - 1 + count] if start else ErrorValue.VALUE


_of_text("LEN", len)
_of_text("UPPER", str.upper)
_of_text("LOWER", str.lower)
_of_text("TRIM", lambda subject: re.sub(" +", " ", subject).strip(" "))
_of_text("LEFT", lambda subject, count=1: subject[:count], optional=1)
_of_text("RIGHT", lambda subject, count=1: subject[max(len(subject) - count, 0) :], optional=1)
_of_text("MID", _middle, counts=2)
_of_text("REPT", _repeat, counts=1)
