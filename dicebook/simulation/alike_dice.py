"""Find named dice that the rules treat alike, so that they can land as one pool.

If the rules read dice a and b only as `a + b` or `abs(a - b)`, then (2, 5) plays as (5, 2) does,
and the solver need list only one of them: 21 rolls in place of 36. Two dice are alike if
exchanging their names changes no expression and no move.
"""

from collections.abc import Hashable, Mapping, Sequence

from dicebook.game.evaluation import Expression
from dicebook.game.expression import Call, Name, Node
from dicebook.game.functions import can_fail
from dicebook.game.turn_model import Dice, Rules

_ASSOCIATIVE = {"+", "*", "sum", "max", "min", "and", "or"}
_DISTANCE = "distance"  # stands for abs(a - b)
_COMMUTATIVE = _ASSOCIATIVE | {"==", "!=", _DISTANCE}
_MIRRORED = {">": "<", ">=": "<="}


def alike_dice(rules: Rules, used: Sequence[Expression]) -> list[list[Dice]]:
    """All the dice, in groups of alike ones. `used` is every expression of the turn."""
    groups: list[list[Dice]] = []
    for dice in rules.dice:
        for group in groups:
            if _are_alike(group[0], dice, rules, used):
                group.append(dice)
                break
        else:
            groups.append([dice])
    return groups


def _are_alike(one: Dice, other: Dice, rules: Rules, used: Sequence[Expression]) -> bool:
    if one.is_pool or other.is_pool or one.is_deck or other.is_deck:
        return False
    if (one.faces, one.weights) != (other.faces, other.weights):
        return False
    rerolled_apart = ((one.name in move.roll) != (other.name in move.roll) for move in rules.moves)
    if any(rerolled_apart):
        return False
    exchange = {one.name: other.name, other.name: one.name}
    trees = [expression.tree for expression in used if exchange.keys() & expression.names]
    if any(map(can_fail, trees)):
        return False  # a division by zero might show in only one order
    return all(_normal_form(tree, exchange) == _normal_form(tree, {}) for tree in trees)


def _normal_form(node: Node, renamed: Mapping[str, str]) -> Hashable:
    """A key that is equal for expressions that differ only where order does not matter."""
    if isinstance(node, Name):
        return renamed.get(node.name, node.name)
    if not isinstance(node, Call):
        return node
    function, arguments = node.function, _flattened_arguments(node)
    match function, arguments:
        case "abs", [Call("-", pair)]:
            function, arguments = _DISTANCE, list(pair)
        case sign, _ if sign in _MIRRORED:
            function, arguments = _MIRRORED[sign], arguments[::-1]
    forms = [_normal_form(argument, renamed) for argument in arguments]
    if function in _COMMUTATIVE:
        forms.sort(key=repr)
    return function, *forms


def _flattened_arguments(call: Call) -> list[Node]:
    """The arguments of a call, with (a + b) + c as three."""
    if call.function not in _ASSOCIATIVE:
        return list(call.arguments)
    arguments: list[Node] = []
    for argument in call.arguments:
        if isinstance(argument, Call) and argument.function == call.function:
            arguments += _flattened_arguments(argument)
        else:
            arguments.append(argument)
    return arguments
