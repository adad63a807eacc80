"""Fold the constants of an expression, so that its formula is short."""

from collections.abc import Mapping

from dicebook.game.evaluation import compile_node
from dicebook.game.expression import Call, Constant, Kind, Name, Node


def simplify(node: Node, known: Mapping[str, Node]) -> Node:
    """Substitute the known names, and fold whatever then becomes constant.

    With `roll` known to be 1, `roll == 1 and die < 3` becomes `die < 3`.
    """
    if isinstance(node, Name) and node.name in known:
        return known[node.name]
    if not isinstance(node, Call):
        return node
    arguments = tuple(simplify(argument, known) for argument in node.arguments)
    if node.function == "if" and isinstance(arguments[0], Constant):
        return arguments[1] if arguments[0].value else arguments[2]
    if node.function in ("and", "or"):
        # One true settles an `or`, and one false an `and`. Any other constant makes no difference.
        decisive = Constant(node.function == "or", Kind.TRUTH)
        if decisive in arguments:
            return decisive
        arguments = tuple(test for test in arguments if not isinstance(test, Constant))
        if not arguments:  # an `and` of truths, or an `or` of falsehoods
            return Constant(not decisive.value, Kind.TRUTH)
        if len(arguments) == 1:
            return arguments[0]
    return _folded(Call(node.function, arguments, node.kind))


def _folded(call: Call) -> Node:
    """Work out a call whose arguments are all constants."""
    if not all(isinstance(argument, Constant) for argument in call.arguments):
        return call
    try:
        return Constant(compile_node(call)({}), call.kind)
    except ArithmeticError:  # such as 1 / 0, in a branch that play may never take
        return call
