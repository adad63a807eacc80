"""Evaluate an expression of the rules for many rows at once, as exactly as for one.

A row is one roll or game of many, and a `Column` is an array with an entry for each row. Any value
is held as an integer "code", and equal values have equal codes. A whole number is its own code. A
fraction with few digits is packed into one (`pack`, `unpack`), and anything else is hashed.

Whole numbers and packed fractions are calculated with NumPy. Whatever that cannot do exactly is
handed to the rules' own function, once for each distinct set of arguments. No float is compared.

A row is "live" if its value is wanted. In `6 / die if die != 0 else 0` the division is live only
where the die is not 0, so the other rows raise no error.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np

from dicebook.game import limits
from dicebook.game.evaluation import Expression
from dicebook.game.expression import Call, Constant, Kind, Name, Node, TableName
from dicebook.game.functions import FUNCTIONS
from dicebook.simulation.encoding import Column, column_of, decode, is_whole, pack, unpack
from dicebook.simulation.matrices import distinct, pick, stack
from dicebook.simulation.pool_functions import POOL_FUNCTIONS, as_column, pool_with

Columns = Mapping[str, Column]
"""By name, an array with its value in each row. For a pool it is a matrix, `faces[die, row]`.

A tally can hold hundreds of values, so its matrix is `counts[value, row]`, and `values_of` names
the entry that says which values those are.
"""
EVERY_ROW = np.ones(1, dtype=bool)
"""The mask in which all rows are live. NumPy repeats a single entry for every row."""

_ORDER = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
_OF_ANY_VALUES: dict[str, Callable[..., Column]] = {
    "==": np.equal,
    "!=": np.not_equal,
    "not": np.logical_not,
    "number": lambda truth: truth.astype(np.int64),
}
# Functions of whole numbers whose result is no larger than their arguments, so cannot overflow.
_CANNOT_GROW: dict[str, Callable[..., Column]] = {
    **_ORDER,
    "negative": np.negative,
    "abs": np.abs,
    "floor": np.positive,  # leaves a whole number as it is
    "ceil": np.positive,
    "max": lambda *items: reduce(np.maximum, items),
    "min": lambda *items: reduce(np.minimum, items),
}
# Functions of whole numbers whose result must be checked against the limit on digits.
_CAN_GROW: dict[str, Callable[..., Column]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "sum": lambda *items: reduce(np.add, items),
}
# Functions of a tally that need only its counts.
_OF_COUNTS: dict[str, Callable[[Column], Column]] = {
    "size": lambda counts: counts.sum(axis=0),
    "distinct": lambda counts: (counts > 0).sum(axis=0),
    "most_alike": lambda counts: counts.max(axis=0),
}
_DIVIDING = {"//": np.floor_divide, "%": np.remainder}
# Of the fractions a/b and c/d. `pack` reduces them, and gives None for a division by zero.
_OF_FRACTIONS: dict[str, Callable[..., Column | None]] = {
    "+": lambda a, b, c, d: pack(a * d + c * b, b * d),
    "-": lambda a, b, c, d: pack(a * d - c * b, b * d),
    "*": lambda a, b, c, d: pack(a * c, b * d),
    "/": lambda a, b, c, d: pack(a * d, b * c),
}


class _NoValue(ArithmeticError):
    """An operation has no value in some row, as when it divides by zero."""

    def __init__(self, row: int) -> None:
        super().__init__(row)
        self.row = row


def values_of(tally: str) -> str:
    """The name under which a scope has the tuple of values that a tally counts."""
    return f"values({tally})"


def evaluate(expression: Expression, scope: Columns, live: Column = EVERY_ROW) -> Column:
    """An expression's value in each row. Rows that are not live get any value, and no error."""
    try:
        return _value(expression.tree, scope, live)
    except _NoValue as fault:
        # Evaluating that row alone raises the InputError that names the line and the values.
        expression(
            {name: _value_in_row(_named(name, scope), fault.row) for name in expression.names}
        )
        raise


def _named(name: str, scope: Columns) -> Column:
    """What a name holds, with a tally spelt out as a pool: two 4s and a 6 are the dice 4, 4, 6."""
    if values_of(name) not in scope:
        return scope[name]
    return pool_with(scope[name], _values_counted(name, scope))


def _values_counted(tally: str, scope: Columns) -> Column:
    return column_of(decode(int(scope[values_of(tally)][0])))


def _value_in_row(column: Column, row: int) -> Any:
    """The plain value in one row: a number, a word, or a pool's tuple of faces."""
    (code,) = as_column(pick(column, np.array([row])))
    return decode(int(code))


def _value(node: Node, scope: Columns, live: Column) -> Column:
    match node:
        case Constant(value, kind):
            return np.array([value]) if kind is Kind.TRUTH else column_of([value])
        case Name(name):
            return _named(name, scope)
        case Call(function, (Name(name),)) if function in _OF_COUNTS and values_of(name) in scope:
            return _OF_COUNTS[function](scope[name]).astype(np.int64, copy=False)
        case Call("count", (Name(name), face)) if values_of(name) in scope:
            is_counted = _values_counted(name, scope)[:, None] == _value(face, scope, live)
            return np.asarray((scope[name] * is_counted).sum(axis=0))
        case TableName(table):
            return column_of([table])
        case Call("if", (test, then, otherwise)):
            holds = _value(test, scope, live)
            if_true = _value(then, scope, live & holds)
            if_false = _value(otherwise, scope, live & ~holds)
            return np.where(holds, if_true, if_false)
        case Call("and", (first, *rest)):
            holds = _value(first, scope, live)
            for test in rest:
                holds = holds & _value(test, scope, live & holds)
            return holds
        case Call("or", (first, *rest)):
            holds = _value(first, scope, live)
            for test in rest:
                holds = holds | _value(test, scope, live & ~holds)
            return holds
    arguments = [_value(argument, scope, live) for argument in node.arguments]
    result = apply(node.function, *arguments, live=live)
    return result.astype(bool, copy=False) if node.kind is Kind.TRUTH else result


def apply(function: str, *arguments: Column, live: Column = EVERY_ROW) -> Column:
    """Apply one of the rules' operators or functions to each row."""
    if function in _OF_ANY_VALUES:
        return _OF_ANY_VALUES[function](*arguments)
    # Counts and round numbers come as indices, which have only 32 bits in a browser.
    arguments = tuple(argument.astype(np.int64, copy=False) for argument in arguments)
    # Each of these gives None if NumPy cannot be trusted with the answer.
    if any(map(_is_pool, arguments)):
        result = _of_pools(function, arguments)
    elif function != "/" and all(map(is_whole, arguments)):
        result = _of_whole_numbers(function, arguments)
    else:
        result = _of_fractions(function, arguments)
    if result is None:
        return _one_by_one(function, arguments, live)
    return result


def _is_pool(argument: Column) -> bool:
    return argument.ndim == 2


def _of_pools(function: str, arguments: Sequence[Column]) -> Column | None:
    if function not in POOL_FUNCTIONS:
        return None
    # `count` only tests for equality, which codes of any kind allow.
    numbers = [argument for argument in arguments if not _is_pool(argument)]
    if function != "count" and not all(map(is_whole, numbers)):
        return None
    if function in ("sum", "max", "min") and len(arguments) > 1:  # such as max(dice, 3)
        dice = [die for argument in arguments for die in np.atleast_2d(argument)]
        one_pool = np.stack(np.broadcast_arrays(*dice))
        return POOL_FUNCTIONS[function](one_pool)
    return POOL_FUNCTIONS[function](*arguments)


def _of_whole_numbers(function: str, arguments: Sequence[Column]) -> Column | None:
    if function in _CANNOT_GROW:
        return _CANNOT_GROW[function](*arguments)
    if function in _DIVIDING and arguments[1].all():  # no divisor is 0
        return np.asarray(_DIVIDING[function](*arguments))
    if function == "*" and _largest(arguments[0]) * _largest(arguments[1]) >= limits.NUMBER:
        return None  # the product might overflow, and so look small
    if function in _CAN_GROW:
        result = _CAN_GROW[function](*arguments)
        if _largest(result) < limits.NUMBER:
            return result
    return None


def _largest(column: Column) -> int:
    """The largest absolute value."""
    return int(max(column.max(initial=0), -column.min(initial=0)))


def _of_fractions(function: str, arguments: Sequence[Column]) -> Column | None:
    if len(arguments) != 2:
        return None
    left, right = unpack(arguments[0]), unpack(arguments[1])
    if left is None or right is None:
        return None
    (a, b), (c, d) = left, right  # a/b and c/d, where b and d are above 0
    if function in _ORDER:
        return np.asarray(_ORDER[function](a * d, c * b))
    if function == "max":
        return np.where(a * d > c * b, *arguments)
    if function == "min":
        return np.where(a * d <= c * b, *arguments)
    if function in _OF_FRACTIONS:
        return _OF_FRACTIONS[function](a, b, c, d)
    return None


def _one_by_one(function: str, arguments: Sequence[Column], live: Column) -> Column:
    """Call the rules' own function, once for each distinct set of arguments in the live rows."""
    # `as_column` turns a pool into one code for each row, like any other argument.
    live, *columns = np.broadcast_arrays(live, *map(as_column, arguments))
    rows = np.flatnonzero(live)
    given = stack([column[rows] for column in columns], len(rows))  # `[argument, live row]`
    # One live row for each distinct set of arguments, and the set that each live row has.
    examples, groups = distinct(given)
    values = []
    for row, codes in zip(rows[examples], given[:, examples].T.tolist(), strict=True):
        try:
            values.append(FUNCTIONS[function].meaning(*map(decode, codes)))
        except ArithmeticError as error:
            raise _NoValue(row) from error
    result = np.zeros(len(live), dtype=bool if function in _ORDER else np.int64)
    result[rows] = column_of(values)[groups]
    return result
