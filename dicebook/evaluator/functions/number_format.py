"""Write a value in a number format, as TEXT does: General, 0, 0.00, #,##0, 0.0% or +0;-0;0.

A format has up to three sections, for positive numbers, negative ones and zero. Each is some
placeholders for digits, 0 or #, with literal text around them. Numbers are rounded half up, from
their first fifteen digits, in decimal arithmetic.
"""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import TypeGuard

from dicebook.evaluator.problems import FormulaError
from dicebook.evaluator.values import Value, as_text, in_scientific_notation, text_as_number

# Literal text: anything in quotes, a character after a backslash, or a sign that needs neither.
_LITERAL = r"""(?:"[^"]*"|\\.|[-+$%() :!^&'~{}<>=£€¥−])*+"""
_SECTION = re.compile(
    rf"""
    (?P<before>{_LITERAL})
    (?P<whole>(?:[#0]+(?:,[#0]+)*)?)
    (?: (?P<point>\.) (?P<decimals>0{{0,30}}[#]{{0,30}}) )?
    (?P<after>{_LITERAL})
    (?: (?P<more>;) | $)
    """,
    re.DOTALL | re.VERBOSE,
)
_LITERAL_PIECE = re.compile(r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|(?P<bare>.)', re.DOTALL)
_BEFORE_EACH_THOUSAND = re.compile(r"(?<=\d)(?=(?:\d{3})+$)")
_QUOTED_OR_ESCAPED = re.compile(r'"[^"]*"|\\.', re.DOTALL)
_PLACEHOLDERS = re.compile(r"[#0.,]+")
_ONE_COMMA_AND_NO_POINT_AFTER = re.compile(r"[#0.]*,[#0]+")  # 0,00 or #.##0,00
_USUAL_THOUSANDS = re.compile(r"#+,##[#0]")

_AS_TEXT = "@"
_MOST_SECTIONS = 3
_MOST_PERCENT_SIGNS = 10
_GENERAL_WIDTH = 11  # characters
_EXACT = Context(prec=1_000, rounding=ROUND_HALF_UP)


def format_value(value: Value, code: str) -> str:
    """The value in a format such as 0.00. Raises FormulaError for dates, fractions or colours."""
    if code == _AS_TEXT:
        return _in_general_format(value) if _is_number(value) else as_text(value)
    is_general = code.lower() == "general"
    sections = [] if is_general else _sections(code)  # a bad format is refused even for a word
    number = _coerced_to_number(value)
    if not _is_number(number):
        return as_text(value)
    return _in_general_format(number) if is_general else _in_section_for_sign(number, *sections)


def _is_number(value: Value) -> TypeGuard[float]:
    return isinstance(value, float | int) and not isinstance(value, bool)


def _in_section_for_sign(
    number: float,
    positive: re.Match[str],
    negative: re.Match[str] | None = None,
    zero: re.Match[str] | None = None,
) -> str:
    """Write a number in the section for its sign. If there is none, use the positive one."""
    if number == 0 and zero:
        return _in_section(zero, 0)
    if number < 0 and negative:
        return _in_section(negative, -number)
    text = _in_section(positive, abs(number))
    rounds_to_zero = text == _in_section(positive, 0)
    return "-" + text if number < 0 and not rounds_to_zero else text


def _coerced_to_number(value: Value) -> Value:
    """Take a blank as 0, and text as its number or #VALUE!. Leave any other value as it is."""
    if value is None:
        return 0
    return text_as_number(value) if isinstance(value, str) else value


def _in_general_format(number: float) -> str:
    """Write a number in a sign and up to 11 characters, by the notation that keeps more digits."""
    sign = "-" if number < 0 else ""
    magnitude = Decimal(f"{abs(number):.15g}")
    exponent = magnitude.adjusted()  # the power of ten of the first digit: 2 for 123.4
    decimals = max(_GENERAL_WIDTH - len("0.") - max(exponent, 0), 0)
    plain = _EXACT.quantize(magnitude, Decimal(1).scaleb(-decimals))
    fits = plain.adjusted() < _GENERAL_WIDTH
    keeps_enough_digits = plain == magnitude or magnitude >= Decimal("0.0001")
    if fits and keeps_enough_digits:
        return f"{sign}{plain.normalize():f}"
    digits = 5 if abs(exponent) > 99 else 6  # 1.2346E+100 and 1.23457E+99
    rounded = Context(prec=digits, rounding=ROUND_HALF_UP).normalize(magnitude)
    return sign + in_scientific_notation(rounded)


def _sections(code: str) -> list[re.Match[str]]:
    """The formats for positive numbers and, if given, for negative ones and for zero."""
    _refuse_decimal_comma(code)
    sections = []
    start = 0
    for _ in range(_MOST_SECTIONS):
        section = _SECTION.match(code, start)
        if section is None:
            break
        sections.append(section)
        if not section["more"]:
            return sections
        start = section.end()
    raise FormulaError("unsupported", f'the TEXT format "{code}" is not supported')


def _refuse_decimal_comma(code: str) -> None:
    """Raise FormulaError for a format such as 0,00, which writes 2.5 as "2,50" or as "003"."""
    for placeholders in _PLACEHOLDERS.findall(_QUOTED_OR_ESCAPED.sub(" ", code)):
        may_mark_decimals = _ONE_COMMA_AND_NO_POINT_AFTER.fullmatch(placeholders)
        if may_mark_decimals and not _USUAL_THOUSANDS.fullmatch(placeholders):
            detail = (
                f'whether the comma in the TEXT format "{code:.30}" marks decimals or thousands '
                "depends on regional settings; use ROUND, or give the cell a number format"
            )
            raise FormulaError("unsupported", detail)


def _in_section(section: re.Match[str], magnitude: float) -> str:
    """Write a number, without its sign, in one section of a format."""
    before, percents_before = _literal_text(section["before"])
    after, percents_after = _literal_text(section["after"])
    if not section["whole"] and not section["point"]:
        return before + after
    percents = min(percents_before + percents_after, _MOST_PERCENT_SIGNS)
    number = Decimal(f"{magnitude:.15g}").scaleb(2 * percents)  # times 100 for each %
    return before + _digits(section, number) + after


def _literal_text(literal: str) -> tuple[str, int]:
    """The text that a format's literal part shows, and how many times it multiplies by 100."""
    pieces = _LITERAL_PIECE.findall(literal)
    text = "".join(quoted + escaped + bare for quoted, escaped, bare in pieces)
    return text, [bare for _, _, bare in pieces].count("%")


def _digits(section: re.Match[str], number: Decimal) -> str:
    """Fill in a section's placeholders. A 0 always shows a digit, and a # only if significant."""
    decimals = section["decimals"] or ""
    rounded = _EXACT.quantize(number, Decimal(1).scaleb(-len(decimals)))
    whole, _, fraction = f"{rounded:f}".partition(".")
    least_whole_digits = len(section["whole"].replace(",", "").lstrip("#"))
    whole = whole.lstrip("0").zfill(least_whole_digits)
    if "," in section["whole"]:
        whole = _BEFORE_EACH_THOUSAND.sub(",", whole)
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    return whole + (section["point"] or "") + fraction
