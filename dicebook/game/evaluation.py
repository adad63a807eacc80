"""Evaluate a game's expressions, in exact arithmetic.

`compile_node` turns a tree into nested Python functions, which call those in `FUNCTIONS`. An
`Expression` does that once, and explains any failure to the file's author, as in
"'6 / a' divides by zero when a = 0".
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from dicebook.errors import InputError
from dicebook.game.expression import Constant, Held, Name, Node, Scope, TableName, show, walk
from dicebook.game.functions import FUNCTIONS, WITHOUT_A_ROOT, FractionalPower
from dicebook.game.place import Place


def compile_node(node: Node) -> Callable[[Scope], Any]:
    """Turn a tree into a function from the names' values to the expression's value."""
    match node:
        case Constant(value):
            return lambda scope: value
        case Name(name):
            return operator.itemgetter(name)
        case TableName(table):
            return lambda scope: table
    operands = [compile_node(argument) for argument in node.arguments]
    # These three are not in FUNCTIONS, because they must skip the arguments that they do not need.
    match node.function, operands:
        case "if", [test, then, otherwise]:
            return lambda scope: then(scope) if test(scope) else otherwise(scope)
        case "and", _:
            return lambda scope: all(operand(scope) for operand in operands)
        case "or", _:
            return lambda scope: any(operand(scope) for operand in operands)
    function = FUNCTIONS[node.function].meaning
    if len(operands) == 2:  # the commonest case, and quicker without a list
        left, right = operands
        return lambda scope: function(left(scope), right(scope))
    return lambda scope: function(*[operand(scope) for operand in operands])


class BareNumber(NamedTuple):
    """A number that stands where a comparison may have been meant, as `a` in `a and b == 6`."""

    text: str
    tree: Node


@dataclass(frozen=True)
class Expression:
    """A tree with the text and the place that it came from. Call it to evaluate it."""

    tree: Node
    text: str = field(compare=False)
    place: Place = field(compare=False)
    bare_numbers: tuple[BareNumber, ...] = field(default=(), compare=False)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(node.name for node in walk(self.tree) if isinstance(node, Name))

    @cached_property
    def _compiled(self) -> Callable[[Scope], Any]:
        return compile_node(self.tree)

    def __reduce__(self) -> tuple[type, tuple[Node, str, Place]]:
        """Pickle without the compiled form, whose lambdas cannot go to another process."""
        return Expression, (self.tree, self.text, self.place)

    def __call__(self, scope: Scope) -> Any:
        try:
            return self._compiled(scope)
        except ArithmeticError as error:
            raise self._explain(error, scope) from error

    def _explain(self, error: ArithmeticError, scope: Scope) -> InputError:
        """Word a failure, with the values that led to it."""
        if isinstance(error, ZeroDivisionError):
            problem, fix = "divides by zero", 'guard it, as in "x / y if y != 0 else 0".'
        elif isinstance(error, OverflowError):
            problem, fix = "needs more than 15 digits", "keep the numbers smaller."
        elif isinstance(error, FractionalPower):
            problem, fix = "has a power that is not a whole number", WITHOUT_A_ROOT
        else:
            problem, fix = f"has no value ({error})", "guard it with 'if'."
        cause = f"'{self.text}' {problem}"
        values = [f"{name} = {_shown(scope[name])}" for name in sorted(self.names & scope.keys())]
        if values:
            cause += f" when {', '.join(values)}"
        return self.place.error(cause, fix)


def _shown(held: Held) -> str:
    return str(list(held)) if isinstance(held, tuple) else show(held)
