"""Cut a formula into tokens.

=SUM('Part 1'!B2:B9)*2 is a symbol, a function, a sheet, a range, two symbols and a number.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from dicebook.cells import LAST_COLUMN, LAST_ROW, column_number
from dicebook.evaluator.problems import FormulaError

LONGEST_FORMULA = 8_192  # characters, as in Excel

# `*+` and `++` are possessive: they never give characters back, which rules out slow backtracking.
_COLUMN = r"\$?[A-Za-z]{1,3}"
_ROW = r"\$?[0-9]{1,7}"
_WORD = r"(?:[^\W\d]|\\)[\w.?\\]*+"  # a name, which starts with a letter, _ or a backslash
IN_BRACKETS = r"(?:'.|[^\[\]'])*+"  # a table's column; an apostrophe escapes what follows
_TOKEN = re.compile(
    rf"""
      (?P<space> \s+ )
    | (?P<text> "(?:[^"]|"")*+" )
    | (?P<sheet> (?: '(?:[^']|'')++'                    # 'Part 1'!
                   | (?:\[\d+\])?[\w.]++                # Sheet1! or [1]Sheet1!
                   | \[\d+\] ) ! )
    | (?P<range> (?: {_COLUMN}{_ROW} (?::{_COLUMN}{_ROW})?
                   | {_COLUMN}:{_COLUMN}
                   | {_ROW}:{_ROW} )
                 (?![\w.(\[!]) )                        # but not the start of LOG10(
    | (?P<number> (?:[0-9]+\.?[0-9]*|\.[0-9]+) (?:[eE][-+]?[0-9]+)? )
    | (?P<function> {_WORD}\( )
    | (?P<table> (?:{_WORD})?                           # Rolls[Die] or [[A]:[B]]
                 \[ {IN_BRACKETS} (?:\[{IN_BRACKETS}\]{IN_BRACKETS})*+ \] )
    | (?P<name> {_WORD} )
    | (?P<error> \#(?i:N/A|DIV/0!|NAME\?|[A-Z]+!) )
    | (?P<symbol> <= | >= | <> | [-+*/^&=<>%(),;:{{}}] )
    | (?P<other> . )
    """,
    re.VERBOSE | re.DOTALL,
)
_CORNER = re.compile(r"(?:(\$?)([A-Za-z]+))?(?:(\$?)([0-9]+))?")


class Token(NamedTuple):
    """A piece of a formula. Its kind is the name of the group of `_TOKEN` that matched it."""

    kind: str
    text: str


class Corner(NamedTuple):
    """One end of a range as it is written, such as `$`, `B`, `$` and `2`. Any part may be empty."""

    column_mark: str
    letters: str
    row_mark: str
    digits: str


@lru_cache(maxsize=16)  # a formula is cut up for its pattern, and straight away again to be parsed
def tokenize(formula: str) -> tuple[Token, ...]:
    """The tokens of a formula. Their texts, joined, are the formula again."""
    if len(formula) > LONGEST_FORMULA + len("="):
        raise FormulaError("syntax", f"the formula is longer than {LONGEST_FORMULA:,} characters")
    tokens = []
    for match in _TOKEN.finditer(formula):
        kind, text = match.lastgroup or "other", match.group()
        if kind == "range" and not _is_on_the_grid(text):
            kind = "name"  # such as XYZ1 or A0
        tokens.append(Token(kind, text))
    return tuple(tokens)


@lru_cache(maxsize=1_024)  # the formulas of a row name the same cells again and again
def corners(text: str) -> tuple[Corner, ...]:
    """The one or two ends of a range token."""
    return tuple(Corner(*_CORNER.findall(end)[0]) for end in text.split(":"))


def _is_on_the_grid(text: str) -> bool:
    return all(
        column_number(letters) <= LAST_COLUMN and 1 <= int(digits or 1) <= LAST_ROW
        for _, letters, _, digits in corners(text)
    )
