"""Tell when a turn plays alike from two standings.

It does when every piece of its rules that is settled before the first roll has the same value.
For `difference <= low and banked < opponent`, all standings fall into two classes.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from dataclasses import replace

from dicebook.errors import InputError
from dicebook.game.expression import Call, Kind, Name, Node, Number, Scope, walk
from dicebook.game.functions import Expression, can_fail
from dicebook.game.turn_model import STANDING_NAMES, Quantity, Rules


def pieces_within(
    names: Set[str], expressions: Iterable[Expression], *, divisions: bool = False
) -> list[Expression]:
    """The largest pieces of some expressions that use only these names.

    A piece that can fail, as a division can, is split further unless `divisions` is set.
    """

    def pieces(node: Node) -> Iterator[Node]:
        used = {each.name for each in walk(node) if isinstance(each, Name)}
        if used and used <= names and (divisions or not can_fail(node)):
            yield node
        elif isinstance(node, Call):
            for argument in node.arguments:
                yield from pieces(argument)

    return list(dict.fromkeys(replace(e, tree=p) for e in expressions for p in pieces(e.tree)))


def standing_pieces(
    rules: Rules,
    expressions: Iterable[Expression],
    varying: Set[str] = STANDING_NAMES,
    *,
    divisions: bool = False,
) -> list[Expression]:
    """The pieces that hold for a whole turn, and that can differ from one turn to another."""
    settled = {*varying, *rules.inputs, *(q.name for q in rules.quantities if not q.per_roll)}
    pieces = pieces_within(settled, expressions, divisions=divisions)
    return [piece for piece in pieces if varying & rules.names_behind([piece])]


def standing_class(pieces: Iterable[Expression], before_rolling: Scope) -> tuple[Hashable, ...]:
    def value(piece: Expression) -> Hashable:
        try:
            found: Hashable = piece(before_rolling)
        except InputError:  # the rules guard it, so its value does not matter here
            found = None
        return found

    return tuple(map(value, pieces))


def needs_only_lead(expressions: Iterable[Expression], quantities: Iterable[Quantity]) -> bool:
    """Whether nothing changes when the same amount is added to `banked` and to `opponent`."""
    shifts: dict[str, Number | None] = {"banked": 1, "opponent": 1}
    unmoved = list(expressions)
    for quantity in quantities:
        if quantity.start:
            unmoved += [quantity.start, quantity.expression]
        else:
            shifts[quantity.name] = _shift(quantity.expression.tree, shifts)
    return all(_shift(expression.tree, shifts) == 0 for expression in unmoved)


def _shift(node: Node, shifts: Mapping[str, Number | None]) -> Number | None:
    """How far a value moves when both totals rise by 1, or None if that varies."""
    if not isinstance(node, Call):
        return shifts.get(node.name, 0) if isinstance(node, Name) else 0
    moves = [move for each in node.arguments if (move := _shift(each, shifts)) is not None]
    if len(moves) < len(node.arguments):
        return None
    if not any(moves):
        return 0
    match node.function, moves:
        case "+" | "sum", _:
            return sum(moves)
        case "-", [left, right]:
            return left - right
        case "negative", [move]:
            return -move
        case "if", [0, then, otherwise] if then == otherwise:
            return then
        case "max" | "min", _ if len(set(moves)) == 1:
            return moves[0]
    return 0 if node.kind is Kind.TRUTH and len(set(moves)) == 1 else None
