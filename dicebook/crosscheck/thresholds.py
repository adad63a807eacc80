"""Where a roll or a standing lies against the comparisons that a turn makes."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from dicebook.game.expression import Call, Kind, Name, Node, Scope, walk
from dicebook.game.functions import Expression, compile_node
from dicebook.game.model import STANDING_NAMES
from dicebook.play.reads import steady_pieces
from dicebook.play.turn import Roll, Turn

_SIGNS = ("==", "!=", "<", "<=", ">", ">=")
_PER_DIE = frozenset({"face", "rank", "copy"})

Sides = dict[Hashable, list[int | None]]
_Gap = Callable[[Scope], Any]


class Thresholds:
    def __init__(self, turn: Turn) -> None:
        of_rolls = [q for q in turn.quantities if q.per_roll]
        expressions = [*turn.rules.expressions, *turn.strategy.expressions]
        expressions += [each for q in of_rolls for each in (q.expression, q.start) if each]
        fixed = set(turn.rules.inputs)
        for quantity in turn.quantities:
            if not quantity.per_roll and quantity.expression.names <= fixed:
                fixed.add(quantity.name)
        steady = STANDING_NAMES | fixed | {q.name for q in turn.quantities if not q.per_roll}
        pieces = {piece: None for each in expressions for piece in steady_pieces(each, steady)}
        self._pieces = [piece for piece in pieces if not piece.names <= fixed]
        self._counts = "roll" in turn.names
        self._of_rolls, self._of_standing = _gaps(expressions), _gaps(self._pieces)

    @property
    def standing_matters(self) -> bool:
        return bool(self._pieces)

    def situation(self, steady: Scope) -> Hashable:
        """Turns in the same situation play alike, whatever their standings."""
        return *[piece(steady) for piece in self._pieces], *_sides(self._of_standing, steady)

    def sides(self, roll: Roll, known: Sides) -> list[int | None]:
        """`known` keeps the answers for one situation, where the same dice come on many rolls."""
        key = roll.faces, roll.throw.fates, roll.throw.variables, self._counts and roll.throw.rolls
        if key not in known:
            known[key] = _sides(self._of_rolls, roll.scope)
        return known[key]


def _gaps(expressions: Iterable[Expression]) -> list[_Gap]:
    """For each comparison of numbers, its left side less its right."""
    nodes = (node for expression in expressions for node in walk(expression.tree))
    pairs = {node.arguments: None for node in nodes if isinstance(node, Call) and _compares(node)}
    return [compile_node(Call("-", pair, Kind.NUMBER)) for pair in pairs]


def _compares(call: Call) -> bool:
    is_numeric = call.function in _SIGNS and call.arguments[0].kind is Kind.NUMBER
    return is_numeric and not any(map(_is_per_die, walk(call)))


def _is_per_die(node: Node) -> bool:
    return isinstance(node, Name) and node.name in _PER_DIE


def _sides(gaps: list[_Gap], scope: Scope) -> list[int | None]:
    """0 on a threshold, 1 or -1 next to it, and 2 or -2 further off."""
    sides: list[int | None] = []
    for gap in gaps:
        try:
            size = gap(scope)
        except ArithmeticError:  # the comparison is behind a guard
            sides.append(None)
        else:
            sides.append((size > 0) + (size > 1) - (size < 0) - (size < -1))
    return sides
