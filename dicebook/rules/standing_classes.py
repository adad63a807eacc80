"""Tell when a turn plays alike from two standings, so that it need be worked out only once.

A standing is the round and the totals as a turn begins. The rules read it through "pieces": the
subexpressions that are settled before the first roll. `difference <= low and banked < opponent`
has one piece that reads the standing, `banked < opponent`. Standings for which every piece has
the same value are a standing class, so here there are two classes: behind, and not behind.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from dataclasses import replace

from dicebook.errors import InputError
from dicebook.game.evaluation import Expression
from dicebook.game.expression import Call, Kind, Name, Node, Number, Scope, walk
from dicebook.game.functions import can_fail
from dicebook.game.turn_model import STANDING_NAMES, Quantity, Rules


def pieces_within(
    names: Set[str], expressions: Iterable[Expression], *, divisions: bool = False
) -> list[Expression]:
    """The largest subexpressions that use only these names.

    For the names `banked` and `goal`, `die > goal - banked` has one: `goal - banked`. One that can
    fail, as a division can, is kept whole only if `divisions` is set, and is otherwise split.
    """

    def pieces(node: Node) -> Iterator[Node]:
        used = {inner.name for inner in walk(node) if isinstance(inner, Name)}
        uses_only_these = bool(used) and used <= names
        if uses_only_these and (divisions or not can_fail(node)):
            yield node
        elif isinstance(node, Call):
            for argument in node.arguments:
                yield from pieces(argument)

    found: list[Expression] = []
    for expression in expressions:
        found += [replace(expression, tree=piece) for piece in pieces(expression.tree)]
    return list(dict.fromkeys(found))


def standing_pieces(
    rules: Rules,
    expressions: Iterable[Expression],
    varying: Set[str] = STANDING_NAMES,
    *,
    divisions: bool = False,
) -> list[Expression]:
    """The pieces that hold for a whole turn, and that can differ from one turn to another.

    Those read one of the `varying` names, directly or through a named value.
    """
    per_turn = [quantity.name for quantity in rules.quantities if not quantity.per_roll]
    settled = {*varying, *rules.inputs, *per_turn}
    pieces = pieces_within(settled, expressions, divisions=divisions)
    return [piece for piece in pieces if varying & rules.names_behind([piece])]


def standing_class(pieces: Iterable[Expression], before_rolling: Scope) -> tuple[Hashable, ...]:
    """The value of each piece. Standings with the same values play alike."""

    def value(piece: Expression) -> Hashable:
        try:
            found: Hashable = piece(before_rolling)
        except InputError:  # such as 1 / banked at 0, which an `if` in the rules must skip
            found = None
        return found

    return tuple(map(value, pieces))


def needs_only_lead(expressions: Iterable[Expression], quantities: Iterable[Quantity]) -> bool:
    """Whether the rules read the two totals only through the lead, `banked - opponent`.

    That is so if no expression changes when the same amount is added to both.
    """
    # How far each name's value moves when both totals rise by 1; None if that varies.
    shifts: dict[str, Number | None] = {"banked": 1, "opponent": 1}
    must_not_shift = list(expressions)
    for quantity in quantities:
        if quantity.start:  # a variable, which could carry a shift from one roll to the next
            must_not_shift += [quantity.start, quantity.expression]
        else:
            shifts[quantity.name] = _shift(quantity.expression.tree, shifts)
    return all(_shift(expression.tree, shifts) == 0 for expression in must_not_shift)


def _shift(node: Node, shifts: Mapping[str, Number | None]) -> Number | None:
    """How far a value moves when both totals rise by 1, or None if that varies.

    `banked + 3` moves by 1 and `banked - opponent` by 0, while `banked * die` gives None.
    """
    if isinstance(node, Name):
        return shifts.get(node.name, 0)
    if not isinstance(node, Call):
        return 0
    by_argument = []
    for argument in node.arguments:
        shift = _shift(argument, shifts)
        if shift is None:
            return None
        by_argument.append(shift)
    if not any(by_argument):
        return 0
    shift_together = len(set(by_argument)) == 1
    match node.function, by_argument:
        case "+" | "sum", _:
            return sum(by_argument)
        case "-", [left, right]:
            return left - right
        case "negative", [only]:
            return -only
        case "if", [0, then, otherwise] if then == otherwise:
            return then
        case "max" | "min", _ if shift_together:
            return by_argument[0]
    if node.kind is Kind.TRUTH and shift_together:  # a comparison whose sides keep their gap
        return 0
    return None
