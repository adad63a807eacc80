"""Functions of text: CONCAT, LEFT, FIND, SUBSTITUTE, TEXT, ADDRESS and the like.

Each is plain Python on single values. `on_values` maps it over the arrays of many recalculations,
with one call for each distinct set of arguments, and passes errors on. A result longer than a
cell can hold is #VALUE!.

`@function` lists the kinds of the required parameters, and then of the optional ones. A "value"
comes as an array, a "range" as an `Area`, and an "omissible" as None if it was left empty.
"""

import re
from collections.abc import Callable
from itertools import cycle

from dicebook.cells import LAST_COLUMN, LAST_ROW, column_letters, quoted
from dicebook.evaluator.arrays.areas import Area
from dicebook.evaluator.arrays.boxing import ONE, Array, pass_errors
from dicebook.evaluator.arrays.coercion import on_values, to_logical, to_number
from dicebook.evaluator.arrays.frame import Frame
from dicebook.evaluator.functions.number_format import format_value
from dicebook.evaluator.functions.registry import function, or_default, value_parameters
from dicebook.evaluator.functions.wildcards import wildcard_matcher
from dicebook.evaluator.problems import FormulaError
from dicebook.evaluator.values import LONGEST_TEXT, ErrorValue, Value, as_text, text_as_number

# A sheet's name that ADDRESS leaves unquoted: one word that does not look like A1 or R1C1.
_PLAIN_SHEET = re.compile(r"((?![A-Z]{1,3}\d+$|R\d*C?\d*$|C\d*$)[^\W\d][\w.]*)?", re.IGNORECASE)


def _if_it_fits(result: str) -> Value:
    return result if len(result) <= LONGEST_TEXT else ErrorValue.VALUE


@function("CONCATENATE", "value", repeated="value")
def concatenate(frame: Frame, *parts: Array) -> Array:
    def join(*values: Value) -> Value:
        return _if_it_fits("".join(map(as_text, values)))

    return on_values(frame.vocabulary, join, *parts)


@function("CONCAT", "range", repeated="range")
def concat(frame: Frame, *areas: Area) -> Array:
    return concatenate(frame, *[cell for area in areas for cell in area.cells])


@function("TEXTJOIN", "range value range", repeated="range")
def textjoin(frame: Frame, separators: Area, ignore_empty: Array, *areas: Area) -> Array:
    """Several separators are used in turn."""
    skips_empty, errors = to_logical(frame.vocabulary, ignore_empty)
    separator_count = len(separators.cells)
    # The area of a range such as A:A leaves out its trailing blanks, so they cannot be joined.
    if not skips_empty.all() and any(area.omitted_blanks for area in areas):
        raise FormulaError("unsupported", "TEXTJOIN is asked to join the blank end of a column")

    def join(skips: Value, *values: Value) -> Value:
        between = cycle(map(as_text, values[:separator_count]))
        texts = [as_text(value) for value in values[separator_count:]]
        if skips:
            texts = [text for text in texts if text]
        rest = [next(between) + text for text in texts[1:]]
        return _if_it_fits("".join(texts[:1] + rest))

    cells = [cell for area in (separators, *areas) for cell in area.cells]
    return pass_errors(on_values(frame.vocabulary, join, skips_empty, *cells), errors)


@function("SUBSTITUTE", "value value value", "value")
def substitute(
    frame: Frame, subject: Array, old: Array, new: Array, nth: Array | None = None
) -> Array:
    if nth is None:
        return on_values(frame.vocabulary, _replace_all, subject, old, new)
    nth = to_number(frame.vocabulary, nth)
    return on_values(frame.vocabulary, _replace_nth, subject, old, new, nth)


def _replace_all(subject: Value, old: Value, new: Value) -> Value:
    subject, old, new = as_text(subject), as_text(old), as_text(new)
    if not old:
        return _if_it_fits(subject)
    if len(new) * subject.count(old) > LONGEST_TEXT:  # known before a huge text is built
        return ErrorValue.VALUE
    return _if_it_fits(subject.replace(old, new))


def _replace_nth(subject: Value, old: Value, new: Value, nth: float) -> Value:
    if nth < 1:
        return ErrorValue.VALUE
    subject, old, new = as_text(subject), as_text(old), as_text(new)
    pieces = subject.split(old) if old else [subject]
    if nth >= len(pieces):
        return subject
    before, after = pieces[: int(nth)], pieces[int(nth) :]
    return _if_it_fits(old.join(before) + new + old.join(after))


def _register_finder(name: str, find: Callable[[str, str, int], int]) -> None:
    """Register FIND or SEARCH. `find` is like `str.find`: it counts from 0, and fails with -1."""

    def place(wanted: Value, subject: Value, start: float) -> Value:
        within = as_text(subject)
        if not 1 <= int(start) <= max(len(within), 1):
            return ErrorValue.VALUE
        found = find(within, as_text(wanted), int(start) - 1)
        return ErrorValue.VALUE if found < 0 else found + 1

    @function(name, "value value", "value")
    def run(frame: Frame, wanted: Array, subject: Array, start: Array = ONE) -> Array:
        start = to_number(frame.vocabulary, start)
        return on_values(frame.vocabulary, place, wanted, subject, start)


def _search(within: str, pattern: str, start: int) -> int:
    """Find a pattern with wildcards, in any case."""
    pattern = re.sub(r"(~[*?~])|~", r"\1", pattern)  # here, a ~ that escapes nothing is dropped
    begins_with_pattern = wildcard_matcher(f"{pattern}*")
    within = within.lower()
    for place in range(start, len(within) + 1):
        if begins_with_pattern(within[place:]):
            return place
    return -1


_register_finder("FIND", str.find)
_register_finder("SEARCH", _search)


@function("ADDRESS", "value value", "omissible omissible omissible")
def address(
    frame: Frame,
    row: Array,
    column: Array,
    fixing: Array | None = None,
    a1_style: Array | None = None,
    sheet: Array | None = None,
) -> Array:
    vocabulary = frame.vocabulary
    numbers = [to_number(vocabulary, number) for number in (row, column, or_default(fixing, ONE))]
    is_a1, errors = to_logical(vocabulary, or_default(a1_style, ONE))
    if sheet is None:
        return pass_errors(on_values(vocabulary, _address, *numbers, is_a1), errors)
    return pass_errors(on_values(vocabulary, _address_on_sheet, *numbers, is_a1, sheet), errors)


def _address(row: float, column: float, fixing: float, is_a1: bool) -> str | ErrorValue:
    """`fixing` is 1 for $A$1, 2 for A$1, 3 for $A1 and 4 for A1."""
    row, column, fixing = int(row), int(column), int(fixing)
    if not (1 <= row <= LAST_ROW and 1 <= column <= LAST_COLUMN and 1 <= fixing <= 4):
        return ErrorValue.VALUE
    fixes_row, fixes_column = fixing in (1, 2), fixing in (1, 3)
    if is_a1:
        column_part = f"${column_letters(column)}" if fixes_column else column_letters(column)
        row_part = f"${row}" if fixes_row else str(row)
        return column_part + row_part
    row_part = f"R{row}" if fixes_row else f"R[{row}]"
    column_part = f"C{column}" if fixes_column else f"C[{column}]"
    return row_part + column_part


def _address_on_sheet(row: float, column: float, fixing: float, is_a1: bool, sheet: Value) -> Value:
    cell = _address(row, column, fixing, is_a1)
    if isinstance(cell, ErrorValue):
        return cell
    name = as_text(sheet)
    return f"{name}!{cell}" if _PLAIN_SHEET.fullmatch(name) else f"{quoted(name)}!{cell}"


@function("TEXT", "value value")
def text(frame: Frame, values: Array, formats: Array) -> Array:
    def write(value: Value, number_format: Value) -> Value:
        return format_value(value, as_text(number_format))

    return on_values(frame.vocabulary, write, values, formats)


@function("VALUE", "value")
def value_(frame: Frame, values: Array) -> Array:
    def read(value: Value) -> Value:
        return 0 if value is None else text_as_number(as_text(value))

    return on_values(frame.vocabulary, read, values)


@function("EXACT", "value value")
def exact(frame: Frame, left: Array, right: Array) -> Array:
    return on_values(frame.vocabulary, lambda a, b: as_text(a) == as_text(b), left, right)


def _register_text_function(
    name: str, calculate: Callable[..., Value], counts: int = 0, optional: int = 0
) -> None:
    """Register a function of one text and then some counts, like the 2 of LEFT("dice",2).

    It needs `counts` of them, and may take `optional` more. A negative count is #VALUE!.
    """

    def checked(subject: Value, *numbers: float) -> Value:
        if any(number < 0 for number in numbers):
            return ErrorValue.VALUE
        whole_numbers = [int(min(number, LONGEST_TEXT + 1)) for number in numbers]
        return calculate(as_text(subject), *whole_numbers)

    @function(name, required=value_parameters(1 + counts), optional=value_parameters(optional))
    def run(frame: Frame, subject: Array, *given: Array) -> Array:
        numbers = [to_number(frame.vocabulary, count) for count in given]
        return on_values(frame.vocabulary, checked, subject, *numbers)


def _trim(subject: str) -> Value:
    return re.sub(" +", " ", subject).strip(" ")


def _left(subject: str, count: int = 1) -> Value:
    return subject[:count]


def _right(subject: str, count: int = 1) -> Value:
    return subject[max(len(subject) - count, 0) :]


def _middle(subject: str, start: int, count: int) -> Value:
    if start == 0:
        return ErrorValue.VALUE
    return subject[start - 1 : start - 1 + count]


def _repeat(subject: str, count: int) -> Value:
    return subject * count if len(subject) * count <= LONGEST_TEXT else ErrorValue.VALUE


_register_text_function("LEN", len)
_register_text_function("UPPER", str.upper)
_register_text_function("LOWER", str.lower)
_register_text_function("TRIM", _trim)
_register_text_function("LEFT", _left, optional=1)
_register_text_function("RIGHT", _right, optional=1)
_register_text_function("MID", _middle, counts=2)
_register_text_function("REPT", _repeat, counts=1)
