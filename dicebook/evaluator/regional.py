"""Read text as a number, and recognise text whose meaning depends on the region or the language.

A file stores the text in a formula as it was typed, and does not say where it will be opened. So
">3,5" means above 3.5 in Germany, and in Britain compares with the text "3,5".

English spelling, with a decimal point, is taken at its word: "3.5", "1,234.5", "$5" and "TRUE".
Any other spelling of a number, and any date or time, is "regional". So is "1,234", which is a
number with a decimal comma too.
"""

import math
import re
from collections.abc import Hashable
from functools import lru_cache

from dicebook.evaluator.date_spellings import DATE_OR_TIME, parts_of_date
from dicebook.evaluator.problems import FormulaError

_DIGIT = re.compile(r"\d")
_EXPONENT = r"(?:[eE][-+]?\d+)?"
_DIGITS = rf"(?:(?:[1-9]\d{{0,2}}(?:,\d{{3}})+|\d+)(?:\.\d*)?|\.\d+){_EXPONENT}"  # 1,234.5e6
_ENGLISH_NUMBER = re.compile(rf" *([-+]?)(\$?)({_DIGITS}) *(%?) *", re.ASCII)

_SPACES = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
_APOSTROPHES = "'\N{RIGHT SINGLE QUOTATION MARK}"
_CURRENCY = re.compile(
    r"(?:R|US|[AC])?\$|[¢£¥฿\u20a0-\u20c0]"  # that range is Unicode's currency signs, such as €
    r"|(?<![^\W\d])(?:kr|zł|kč|ft|lei|руб|chf|eur|usd|gbp)(?![^\W\d])\.?",
    re.IGNORECASE,
)

# TRUE and FALSE in other languages.
_TRUTH_WORDS = """
    WAHR FALSCH  VRAI FAUX  VERDADERO VERDADEIRO VERO FALSO  WAAR ONWAAR  CERT FALS
    SANT FALSKT  SAND FALSK  SANN USANN  TOSI EPÄTOSI  PRAWDA FAŁSZ  PRAVDA NEPRAVDA
    IGAZ HAMIS  DOĞRU YANLIŞ  ИСТИНА ЛОЖЬ  ІСТИНА ХИБНІСТЬ
"""
_TRUTH_VALUES = frozenset(_TRUTH_WORDS.split())
_ERROR_NAME = re.compile(r"#[¡¿]?[^\W\d][\w/]*[!?]?")  # #NV, #WERT! or #¡VALOR!


def _digits_pattern(decimal_mark: str, separators: str) -> re.Pattern[str]:
    """The pattern of a number without its sign. India has groups of two, as in 1,23,456."""
    group, mark = f"[{separators}{_SPACES}{_APOSTROPHES}]", re.escape(decimal_mark)
    whole = rf"[1-9]\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}}|\d+"
    return re.compile(rf"(?:(?:{whole})(?:{mark}\d*)?|{mark}\d+){_EXPONENT}")


_DIGITS_BY_DECIMAL_MARK = {
    ",": _digits_pattern(",", separators="."),
    ".": _digits_pattern(".", separators=","),
}


def parse_number(text: str) -> float | None:
    """The number that some text spells in English, such as "-$1,200" or "5%", if it spells one."""
    match = _ENGLISH_NUMBER.fullmatch(text)
    if match is None:
        return None
    sign, dollar, digits, percent = match.groups()
    comma_may_mark_decimals = digits.count(",") == 1 and "." not in digits and not dollar
    if comma_may_mark_decimals:
        return None
    number = float(sign + digits.replace(",", ""))
    if percent:
        number /= 100
    return number if math.isfinite(number) else None


def is_regional(text: str) -> bool:
    """Whether text is a number, a date or a time that `parse_number` does not read."""
    return bool(meanings(text)) and parse_number(text) is None


@lru_cache(maxsize=4_096)
def meanings(text: str) -> frozenset[Hashable]:
    """What text stands for in one region or another: some numbers, or a date's or a time's parts.

    Two texts that share a meaning may be equal, as are "1,1" and "1,10", or "1-2" and "01/02".
    """
    if not _DIGIT.search(text):
        return frozenset()
    if is_date_or_time(text):
        return frozenset([parts_of_date(text)])
    return possible_numbers(text)


def is_date_or_time(text: str) -> bool:
    return DATE_OR_TIME.fullmatch(text.strip(_SPACES)) is not None


def possible_numbers(text: str) -> frozenset[float]:
    """The numbers that text spells in one region or another: 1.234 and 1234, for "1,234"."""
    digits = _CURRENCY.sub("", text, count=1).strip(_SPACES)
    is_in_brackets = digits.startswith("(") and digits.endswith(")")  # an accountant's minus
    if is_in_brackets:
        digits = "-" + digits[1:-1]
    sign = -1 if digits.startswith("-") else 1
    if digits.startswith(("-", "+")):
        digits = digits[1:]
    divisor = 100 if "%" in digits else 1
    digits = digits.removesuffix("%").removeprefix("%").strip(_SPACES)  # Turkey writes %50

    numbers = set()
    for mark, pattern in _DIGITS_BY_DECIMAL_MARK.items():
        if pattern.fullmatch(digits):
            ungrouped = re.sub(rf"[^-+\deE{mark}]", "", digits)
            number = sign * float(ungrouped.replace(mark, ".")) / divisor
            numbers.add(float(f"{number:.15g}"))  # as many digits as criteria compare
    return frozenset(filter(math.isfinite, numbers))


def is_foreign_truth_value(text: str) -> bool:
    """Whether text is what Excel calls TRUE or FALSE in another language."""
    return text.upper() in _TRUTH_VALUES


def looks_like_error(text: str) -> bool:
    """Whether text could be the name of an error in some language, as #WERT! is."""
    return _ERROR_NAME.fullmatch(text) is not None


def regional_number(text: str, symbol: str = "") -> FormulaError:
    """The refusal of a regional number, date or time. `symbol` is a criterion's, such as ">"."""
    joined = f'"{symbol}"&' if symbol else ""
    if is_date_or_time(text):
        advice = f"write it like {joined}DATE(2024,1,2), {joined}TIME(12,30,0) or {joined}1/2"
    elif symbol:
        advice = f"put the number in a cell, such as A1, and write {joined}A1"
    else:
        advice = 'write a number without quotes, and a pair of numbers like "3;4"'
    detail = f'what number "{text:.30}" stands for depends on regional settings; {advice}'
    return FormulaError("unsupported", detail)


def foreign_truth_value(text: str) -> FormulaError:
    detail = f'whether "{text}" is a truth value depends on the language; write it without quotes'
    return FormulaError("unsupported", detail)


def foreign_error(text: str) -> FormulaError:
    detail = f'whether "{text:.30}" is an error depends on the language; test with ISERROR or ISNA'
    return FormulaError("unsupported", detail)
