"""Check that a call in an expression names a known function, with the right number of arguments.

`len(hand)` is refused with "use size(pool)", and `abs(a, b)` with "abs() has 2 arguments; give 1".
The parser checks the arguments' types.
"""

from typing import NamedTuple

from dicebook.errors import suggest
from dicebook.game.functions import FUNCTIONS, WITHOUT_A_ROOT, OptionalConstant, Takes
from dicebook.game.reading.entry import Entry

MOST_ARGUMENTS = 50


class _Arity(NamedTuple):
    """How many arguments a function takes."""

    fewest: int
    most: int


# Written like functions, but each read by the parser in a way of its own.
_SPECIAL_FORMS = {
    "if": _Arity(3, 3),
    "and": _Arity(1, MOST_ARGUMENTS),
    "or": _Arity(1, MOST_ARGUMENTS),
    "not": _Arity(1, 1),
    "lookup": _Arity(3, 3),
    "mod": _Arity(2, 2),
    "count": _Arity(2, MOST_ARGUMENTS),
    "sum_highest": _Arity(2, 2),
    "sum_lowest": _Arity(2, 2),
    "previous": _Arity(1, 1),
    "new": _Arity(1, 1),
    "in_play": _Arity(1, 1),
    "set_aside": _Arity(1, 1),
}
# Functions of Python or of spreadsheets that game files lack.
_FIX_FOR_FOREIGN_FUNCTION = {
    "int": "use floor(x).",
    "sqrt": WITHOUT_A_ROOT,
    "mean": "use sum(pool) / size(pool).",
    "average": "use sum(pool) / size(pool).",
    "median": "use highest(pool, k), with k = 3 for five dice.",
    "len": "use size(pool).",
    "countif": "use count(pool, face) or at_least(pool, face).",
    "large": "use highest(pool, k).",
    "small": "use lowest(pool, k).",
    "vlookup": "list the entries under [tables], and use lookup(table, key, otherwise).",
    "randbetween": "list the die under [dice] and use its name.",
}


def _arities() -> dict[str, _Arity]:
    """The arity of everything that a file can call."""
    arities = dict(_SPECIAL_FORMS)
    for name, function in FUNCTIONS.items():
        if function.takes:  # operators and special forms list no arguments
            required = sum(not isinstance(takes, OptionalConstant) for takes in function.takes)
            takes_many = Takes.NUMBERS_AND_POOLS in function.takes
            arities[name] = _Arity(required, MOST_ARGUMENTS if takes_many else len(function.takes))
    return arities


_ARITIES = _arities()


def check_call(name: str, given: int, entry: Entry) -> None:
    """Refuse an unknown function, or the wrong number of arguments, at the entry's place."""
    if name not in _ARITIES:
        fix = _FIX_FOR_FOREIGN_FUNCTION.get(name) or suggest(name, _ARITIES)
        raise entry.error(f"unknown function '{name}'", fix)
    fewest, most = _ARITIES[name]
    if not fewest <= given <= most:
        wanted = str(fewest) if fewest == most else f"{fewest} to {most}"
        if name == "lookup":
            wanted += ": the table, the key, and what a missing key gives"
        if name == "count":
            wanted = "the pool and a face, as in count(dice, 6), or use at_least(dice, 5)"
        noun = "argument" if given == 1 else "arguments"
        raise entry.error(f"{name}() has {given} {noun}", f"give {wanted}.")
