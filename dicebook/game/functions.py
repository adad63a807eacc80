"""Define every operator and function of a game file, in exact arithmetic.

`FUNCTIONS` has a row for each, with the Python that works it out and the arguments that it takes.
For example, `FUNCTIONS["highest"].meaning((2, 6, 5), 2)` is 5, the second highest of three dice.
"""

import math
import operator
from collections import Counter
from collections.abc import Callable, Iterator
from enum import Enum, auto
from fractions import Fraction
from typing import Any, NamedTuple

from dicebook.game import limits
from dicebook.game.expression import Call, Face, LookupTable, Node, Number, Value, tidy, walk

Pool = tuple[int, ...]

# Exact numbers can grow without end. These limits stop them before they take long to work out.
_LARGEST_DENOMINATOR = limits.NUMBER**4  # 60 digits, where a number's whole part may have 15
_LARGEST_EXPONENT = 200

WITHOUT_A_ROOT = (
    "arithmetic here is exact, so there are no roots. Square both sides: "
    'for "abs(x) <= 2 * sqrt(v)", write "x ** 2 <= 4 * v".'
)


class FractionalPower(ArithmeticError):
    """An exponent is not a whole number, so the result may not be exact."""


def _bounded(number: Number) -> Number:
    """Pass a result on, or raise OverflowError if it has too many digits."""
    is_in_range = -limits.NUMBER < number < limits.NUMBER
    if not is_in_range or number.denominator > _LARGEST_DENOMINATOR:
        raise OverflowError
    return tidy(number)


def _power(base: Number, exponent: Number) -> Number:
    if exponent.denominator != 1:
        raise FractionalPower
    if base == 0 and exponent <= 0:
        raise ArithmeticError("0 has no power of 0 or less in a spreadsheet")
    if abs(int(exponent)) > _LARGEST_EXPONENT and base not in (-1, 0, 1):
        raise OverflowError
    return _bounded(Fraction(base) ** int(exponent))


def _round(number: Number, digits: int = 0) -> Number:
    """Round with halves going away from zero, as in a spreadsheet and at school."""
    scale = Fraction(10) ** digits
    size = math.floor(abs(number * scale) + Fraction(1, 2)) / scale
    return tidy(size if number >= 0 else -size)


def _same(left: Face, right: Face) -> bool:
    if isinstance(left, str) and isinstance(right, str):
        return left.lower() == right.lower()  # as a spreadsheet compares words
    return left == right


def _numbers(items: tuple[Number | Pool, ...]) -> Iterator[Number]:
    """Flatten numbers and pools into one run of numbers."""
    for item in items:
        if isinstance(item, tuple):
            yield from item
        else:
            yield item


def _nth(faces: list[int], rank: int) -> int:
    """The face at a rank, counted from 1; or 0 if there are too few."""
    return faces[rank - 1] if rank <= len(faces) else 0


def _commonest(pool: Pool) -> int:
    """The face that shows most often, and the higher one in a tie."""
    return max(pool, key=lambda face: (pool.count(face), face), default=0)


def _look_up(table: LookupTable, key: Face, otherwise: Value) -> Value:
    return next((value for known, value in table.entries if _same(known, key)), otherwise)


def _tally_with(tally: tuple[Face, ...], value: Face) -> tuple[Face, ...]:
    """Add a value to a tally. Sorting makes tallies of the same values equal."""
    if isinstance(value, str):
        value = value.lower()
    return tuple(sorted([*tally, value]))


class Takes(Enum):
    """What one argument of a function may be."""

    NUMBER = auto()
    POOL = auto()
    """A pool whose faces are numbers."""
    POOL_OF_ANY_FACES = auto()
    NUMBERS_AND_POOLS = auto()
    """Any number of arguments, each a number or a pool, as in sum(a, b, hand)."""


class OptionalConstant(NamedTuple):
    """An argument like the 2 of highest(pool, 2): a whole number known before play, or left out."""

    low: int
    high: int
    default: int


class GameFunction(NamedTuple):
    """An operator or function: the Python that works it out, and the arguments that it takes."""

    meaning: Callable[..., Any]
    takes: tuple[Takes | OptionalConstant, ...] = ()
    """Empty for an operator, and for a function that the parser reads in a way of its own."""
    can_fail: bool = False
    """Whether some arguments give it no value, as in a division by zero."""


# The lists of arguments that several functions share.
_NUMBER = (Takes.NUMBER,)
_POOL = (Takes.POOL,)
_ANY_POOL = (Takes.POOL_OF_ANY_FACES,)
_MANY = (Takes.NUMBERS_AND_POOLS,)
_POOL_AND_RANK = (Takes.POOL, OptionalConstant(1, limits.DICE, default=1))

FUNCTIONS = {
    "+": GameFunction(lambda a, b: _bounded(a + b)),
    "-": GameFunction(lambda a, b: _bounded(a - b)),
    "*": GameFunction(lambda a, b: _bounded(a * b)),
    "/": GameFunction(lambda a, b: _bounded(Fraction(a, b)), can_fail=True),
    "//": GameFunction(lambda a, b: _bounded(a // b), can_fail=True),
    "%": GameFunction(lambda a, b: tidy(a % b), can_fail=True),
    "**": GameFunction(_power, can_fail=True),
    "negative": GameFunction(operator.neg),
    "==": GameFunction(_same),
    "!=": GameFunction(lambda a, b: not _same(a, b)),
    "<": GameFunction(operator.lt),
    "<=": GameFunction(operator.le),
    ">": GameFunction(operator.gt),
    ">=": GameFunction(operator.ge),
    "not": GameFunction(operator.not_),
    "number": GameFunction(int),  # a condition used as 1 or 0
    "abs": GameFunction(abs, _NUMBER),
    "floor": GameFunction(math.floor, _NUMBER),
    "ceil": GameFunction(math.ceil, _NUMBER),
    "round": GameFunction(_round, (Takes.NUMBER, OptionalConstant(-9, 9, default=0))),
    "sum": GameFunction(lambda *items: _bounded(sum(_numbers(items))), _MANY),
    "max": GameFunction(lambda *items: max(_numbers(items), default=0), _MANY),
    "min": GameFunction(lambda *items: min(_numbers(items), default=0), _MANY),
    "size": GameFunction(len, _ANY_POOL),
    "count": GameFunction(lambda pool, face: sum(_same(die, face) for die in pool)),
    "at_least": GameFunction(lambda pool, low: sum(die >= low for die in pool), _POOL + _NUMBER),
    "highest": GameFunction(lambda pool, rank: _nth(sorted(pool)[::-1], rank), _POOL_AND_RANK),
    "lowest": GameFunction(lambda pool, rank: _nth(sorted(pool), rank), _POOL_AND_RANK),
    "highest_up_to": GameFunction(
        lambda pool, top: max((die for die in pool if die <= top), default=0), _POOL + _NUMBER
    ),
    "most_alike": GameFunction(lambda pool: max(Counter(pool).values(), default=0), _ANY_POOL),
    "commonest": GameFunction(_commonest, _POOL),
    "distinct": GameFunction(lambda pool: len(set(pool)), _ANY_POOL),
    "lookup": GameFunction(_look_up),
    # A tally is a pool that starts empty and gains a value at each roll. The reader builds these
    # two calls for it. A file cannot write them, as their names hold a space.
    "empty tally": GameFunction(tuple),
    "tally with": GameFunction(_tally_with),
}
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def can_fail(node: Node) -> bool:
    """Whether an expression holds a call that may have no value, such as a division."""
    called = {inner.function for inner in walk(node) if isinstance(inner, Call)}
    return any(FUNCTIONS[name].can_fail for name in called & FUNCTIONS.keys())
