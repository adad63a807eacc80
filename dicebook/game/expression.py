"""The tree of a game file's expression, and the values that it can have.

For example, `difference <= 2` becomes

    Call("<=", (Name("difference", NUMBER), Constant(2, NUMBER)), TRUTH)
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction

from dicebook.number_words import ALL_DIGITS, value_text

Number = int | Fraction
Face = int | str
"""What a die shows: a whole number or a word."""
Value = Number | str
Held = Value | tuple[Face, ...]
"""What a name can hold: a value, or the faces of a pool."""
Scope = Mapping[str, Held]
"""What each name holds at one moment."""


class Kind(Enum):
    """The type of an expression, with the words that messages use for it."""

    NUMBER = "a number"
    TRUTH = "a condition"
    WORD = "a word"
    POOL = "a pool of dice"
    WORD_POOL = "a pool of dice with words for faces"
    TABLE = "a table"


@dataclass(frozen=True)
class LookupTable:
    """One of a game's [tables]. Its keys are all numbers or all words, and so are its entries."""

    name: str
    entries: tuple[tuple[Face, Value], ...]

    @property
    def keys(self) -> list[Face]:
        return [key for key, _ in self.entries]

    @property
    def values(self) -> list[Value]:
        return [value for _, value in self.entries]


@dataclass(frozen=True)
class Constant:
    """A value that is known as the file is read: a literal, a setting, or arithmetic on them."""

    value: Value
    kind: Kind


@dataclass(frozen=True)
class TableName:
    """The first argument of `lookup`."""

    table: LookupTable
    kind = Kind.TABLE


@dataclass(frozen=True)
class Name:
    """A value that is not known until play, and is then looked up by `name` in a `Scope`.

    The name may be a plain one, such as a die's. It may also look like a call: "previous(total)"
    is a single key of the scope, spelt by `previous` below, and no `Call`.
    """

    name: str
    kind: Kind


@dataclass(frozen=True)
class Call:
    """An operator or function of `functions.FUNCTIONS`, or `if`, `and`, `or`."""

    function: str
    arguments: tuple["Node", ...]
    kind: Kind


Node = Constant | Name | TableName | Call


def walk(node: Node) -> Iterator[Node]:
    """Yield a node and all the nodes below it, parents first."""
    yield node
    if isinstance(node, Call):
        for argument in node.arguments:
            yield from walk(argument)


def words_in(node: Node) -> list[str]:
    """Every word that an expression holds, or can look up."""
    nodes = list(walk(node))
    values = [inner.value for inner in nodes if isinstance(inner, Constant)]
    for inner in nodes:
        if isinstance(inner, TableName):
            values += inner.table.values
    return [value for value in values if isinstance(value, str)]


def kind_of(value: Value) -> Kind:
    return Kind.WORD if isinstance(value, str) else Kind.NUMBER


# Each of these spells a name that looks like a call: previous("total") is "previous(total)".


def previous(variable: str) -> str:
    """The name of a variable's value before this roll: its key in a `Scope`."""
    return f"previous({variable})"


def new(variable: str) -> str:
    """How a file spells a variable's value after this roll. A tree has the plain name for it."""
    return f"new({variable})"


def in_play(pool: str) -> str:
    """The name of a pool's dice that have not been set aside."""
    return f"in_play({pool})"


def set_aside(pool: str) -> str:
    """The name of a pool's dice that were set aside on earlier rolls."""
    return f"set_aside({pool})"


def gained(tally: str) -> str:
    """The name of what a tally gains at this roll. A tally is a pool that grows at each roll."""
    return f"gained({tally})"


def tidy(number: Number) -> Number:
    """Turn a whole Fraction into an int, which is quicker and prints better."""
    return number.numerator if number.denominator == 1 else number


def show(value: Value) -> str:
    """Write a value for people, with a fraction as a decimal: 7/2 is "3.5"."""
    return value_text(float(value), ALL_DIGITS) if isinstance(value, Fraction) else str(value)
