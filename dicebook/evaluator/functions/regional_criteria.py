"""Refuse a criterion if the cells that meet it differ from one region to another.

The criterion "3,4" is text in Britain and the number 3.4 in Germany. Among cells that hold "3,4"
and "4,3" both find the same ones, so it is calculated. It is refused only once the range holds a
cell on which they disagree, such as the number 3.4 or the text "3,40".

A criterion has a `symbol` and a `target`: in "<>3,4" they are "<>" and "3,4". With no symbol
written, it is "=". A text is *regional* if only some regions read it as a number, date or time.

Cells come as float64s, in which any value but a number is a NaN that the `Vocabulary` can look up.
"""

from collections.abc import Callable

import numpy as np

from dicebook.evaluator import regional
from dicebook.evaluator.arrays.boxing import Array, boxed, is_error, is_logical, is_number
from dicebook.evaluator.arrays.comparison import fifteen_digits
from dicebook.evaluator.arrays.vocabulary import Vocabulary

Check = Callable[[Array], None]
"""Raises FormulaError if regions disagree on whether one of some cells meets a criterion."""

_EARLIEST_DATE = 10_959  # 1 January 1930, the first that a year of two digits can stand for


def check_for_text(vocabulary: Vocabulary, symbol: str, target: str) -> Check | None:
    """The check for a target that English Excel reads as text. None if every region does so."""

    def check_number(cells: Array) -> None:
        if _regions_disagree(vocabulary, symbol, target, boxed(cells)):
            raise regional.regional_number(target, "" if symbol == "=" else symbol)

    def check_truth_value(cells: Array) -> None:
        if is_logical(cells).any():
            raise regional.foreign_truth_value(target)

    def check_error(cells: Array) -> None:
        if is_error(cells).any():
            raise regional.foreign_error(target)

    if regional.is_regional(target):
        if symbol not in ("=", "<>"):  # ">3,5" compares numbers in one region and texts in another
            raise regional.regional_number(target, symbol)
        return check_number
    if regional.is_foreign_truth_value(target):
        return check_truth_value
    if regional.looks_like_error(target):
        return check_error
    return None


def _regions_disagree(vocabulary: Vocabulary, symbol: str, target: str, cells: Array) -> bool:
    """Whether it matters to some cell that a regional target may be a number."""
    if _holds_its_number(target, cells):
        return True
    if symbol == "<>":
        # With "<>", no text equals a number. So a cell with the text "3,4" meets "<>3,4" in
        # Germany, where the target is a number, but not in Britain.
        return _holds_text(vocabulary, cells, target)
    spellings = vocabulary.texts_that_may_mean(regional.meanings(target))
    others = [text for text in spellings if text.lower() != target.lower()]
    return any(_holds_text(vocabulary, cells, text) for text in others)


def _holds_text(vocabulary: Vocabulary, cells: Array, text: str) -> bool:
    return bool(vocabulary.equals_text(cells, vocabulary.bits_of(text)).any())


def _holds_its_number(target: str, cells: Array) -> bool:
    """Whether a cell holds a number that a regional target may stand for."""
    if regional.is_date_or_time(target):  # its number is not worked out, so any might be it
        return bool(is_number(cells).any())
    return bool(np.isin(fifteen_digits(cells), list(regional.possible_numbers(target))).any())


def refuse_text_that_may_equal(vocabulary: Vocabulary, cells: Array, numbers: Array) -> None:
    """Raise FormulaError if a cell holds text such as "3,5", and the criterion asks for 3.5."""
    wanted = np.unique(fifteen_digits(numbers)).tolist()
    for text in vocabulary.texts_that_may_mean(wanted):
        if regional.is_regional(text) and _holds_text(vocabulary, cells, text):
            raise regional.regional_number(text)

    may_want_date_or_time = any(number >= _EARLIEST_DATE or number % 1 for number in wanted)
    if may_want_date_or_time:
        dates = cells[vocabulary.test(cells, "date or time", regional.is_date_or_time)]
        if dates.size:
            raise regional.regional_number(vocabulary.unbox(dates[:1]).item())
