"""Say where a roll, a standing or the inputs lie against the comparisons that a turn makes.

A wrong formula often differs from the right one only at a threshold, as `<` does from `<=`. So each
comparison has five *sides*. For `total < 20`, a total of 20 is on side 0, 19 and 21 are on -1 and
1, and all others are on -2 and 2. The chosen dice try to reach every side.

Comparisons differ in what can move them across: the dice for `total < 20`, the standing for
`banked < opponent`, and only a change of inputs for `goal > 50`. They go to `sides_of_roll`,
`class_of_standing` and `class_of_inputs` respectively.

A *scope* maps names to their values. A *piece* is a largest subexpression that reads only certain
names: `banked < opponent` is the piece of `die < 3 and banked < opponent` that reads the standing.
"""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from dicebook.game import limits
from dicebook.game.evaluation import Expression, compile_node
from dicebook.game.expression import Call, Kind, Name, Node, Number, Scope, walk
from dicebook.game.functions import COMPARISONS
from dicebook.game.turn_model import Strategy
from dicebook.rules.standing_classes import pieces_within, standing_class, standing_pieces
from dicebook.rules.turn import Roll, Turn

_PER_DIE = frozenset({"face", "rank", "copy"})  # the names in a move's test of each die

Sides = list[int | None]
"""A side for each comparison, or None where it cannot be worked out."""
_Gap = Callable[[Scope], Any]
"""Gives the left of a comparison less its right."""


class Thresholds:
    """The comparisons in one player's turn."""

    def __init__(self, turn: Turn) -> None:
        # A quantity is a named value of the game file. These are settled before the first roll.
        before_rolling = [quantity for quantity in turn.quantities if not quantity.per_roll]
        fixed_names = frozenset(turn.rules.inputs)  # grows, as each value may read earlier ones
        self._fixed_values = []
        """The values that follow from the inputs alone."""
        for quantity in before_rolling:
            if quantity.expression.names <= fixed_names:
                fixed_names |= {quantity.name}
                self._fixed_values.append(quantity)
        dice_counts = _dice_counts(turn.strategy)
        self._fixed_dice_counts = [count for count in dice_counts if count.names <= fixed_names]
        """The expressions for how many dice to roll that follow from the inputs alone."""
        self._reads_roll_number = "roll" in turn.names
        self._standing_pieces = standing_pieces(turn.rules, turn.expressions)
        """The pieces that read the standing, and not the dice."""

        expressions = [*turn.expressions, *(quantity.expression for quantity in before_rolling)]
        self._input_gaps = _gaps(pieces_within(fixed_names, expressions))
        self._standing_gaps = _gaps(self._standing_pieces)
        self._roll_gaps = _gaps(turn.expressions)

    @property
    def standing_matters(self) -> bool:
        return bool(self._standing_pieces)

    def class_of_standing(self, scope: Scope) -> Hashable:
        """Give a key that is equal for standings that play alike and are on the same sides."""
        return *standing_class(self._standing_pieces, scope), *_sides(self._standing_gaps, scope)

    def class_of_inputs(self, inputs: Scope) -> Hashable:
        """Give a key for what the inputs alone decide: some sides, and how many dice are rolled."""
        scope = dict(inputs)
        for quantity in self._fixed_values:
            scope[quantity.name] = quantity.expression(scope)
        counts = [max(0, min(count(scope), limits.DICE)) for count in self._fixed_dice_counts]
        return *counts, *_sides(self._input_gaps, scope)

    def sides_of_roll(self, roll: Roll, known: dict[Hashable, Sides]) -> Sides:
        """Give a roll's side of each comparison.

        `known` is a cache. Its keys leave the standing out, so it must serve only one standing.
        """
        throw = roll.throw
        earlier_rolls = throw.rolls if self._reads_roll_number else None
        # What a comparison can read. The fates say which dice were rolled, kept or set aside.
        key = roll.faces, throw.fates, throw.variables, earlier_rolls
        if key not in known:
            known[key] = _sides(self._roll_gaps, roll.scope)
        return known[key]


def _dice_counts(strategy: Strategy) -> list[Expression]:
    """List the expressions for how many dice a turn starts with, or a move takes afresh."""
    counts = [count for _pool, count in strategy.first]
    for move in strategy.moves:
        counts += [count for _pool, count in move.count]
    return counts


def _gaps(expressions: Iterable[Expression]) -> list[_Gap]:
    """Compile the gap of each different comparison of numbers."""
    nodes = (node for expression in expressions for node in walk(expression.tree))
    pairs = (node.arguments for node in nodes if isinstance(node, Call) and _is_threshold(node))
    return [compile_node(Call("-", pair, Kind.NUMBER)) for pair in dict.fromkeys(pairs)]


def _is_threshold(call: Call) -> bool:
    """Whether a call compares numbers, once for a roll and not for each die."""
    is_numeric = call.function in COMPARISONS and call.arguments[0].kind is Kind.NUMBER
    return is_numeric and not any(map(_is_per_die, walk(call)))


def _is_per_die(node: Node) -> bool:
    return isinstance(node, Name) and node.name in _PER_DIE


def _sides(gaps: list[_Gap], scope: Scope) -> Sides:
    sides: Sides = []
    for gap in gaps:
        try:
            sides.append(_side(gap(scope)))
        except ArithmeticError:  # such as a division by zero, which an `if` in the rules skips
            sides.append(None)
    return sides


def _side(gap: Number) -> int:
    if gap == 0:
        return 0
    distance = 2 if gap > 1 or gap < -1 else 1
    return distance if gap > 0 else -distance
