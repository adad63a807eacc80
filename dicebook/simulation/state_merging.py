"""What a turn's expressions need to know, so that states which play alike can be merged."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import floor
from typing import NamedTuple

from dicebook.game import limits
from dicebook.game.expression import Call, Constant, Face, Kind, Name, Node, Number, previous, walk
from dicebook.game.functions import COMPARISONS, Expression, compile_node
from dicebook.game.turn_model import Quantity, Rules

EVERY_ROLL = 1_000 * limits.ROLLS
"""A count of rolls that no turn reaches."""
_COUNTING = ("count", "at_least", "size", "most_alike")
_OF_VALUES_SEEN = ("distinct", "max", "min", "highest_up_to")
_OF_COUNTS_ALONE = ("distinct", "size", "most_alike")


def rolls_told_apart(expressions: Iterable[Expression], known: Mapping[str, Number]) -> int:
    """How far rolls must be counted: `roll == 1` tells only the first from the rest."""
    return _highest_compared(lambda node: _is_named(node, {"roll"}), expressions, known)


def _highest_compared(
    is_count: Callable[[Node], bool], expressions: Iterable[Expression], known: Mapping[str, Number]
) -> int:
    highest = 0
    for expression in expressions:
        for node in walk(expression.tree):
            if isinstance(node, Call) and any(map(is_count, node.arguments)):
                highest = max(highest, _compared_with(node, known))
        if is_count(expression.tree):
            return EVERY_ROLL
    return min(highest, EVERY_ROLL)


class TallyDetail(NamedTuple):
    """How much of a tally can make a difference to the rest of the turn."""

    tally: Quantity
    most: int
    """Higher counts play as this one does."""
    tells_values_apart: bool
    """False if only the counts matter, and not which value has which."""

    def simplest(self, held: Sequence[Face]) -> tuple[Face, ...]:
        """The one tally that stands for all that play as this does."""
        seen = Counter(held)
        counts = [min(seen[value], self.most) for value in self.tally.tallied]
        counts = counts if self.tells_values_apart else sorted(counts, reverse=True)
        return tuple(Counter(dict(zip(self.tally.tallied, counts, strict=True))).elements())


def tally_detail(
    tally: Quantity, rules: Rules, used: Sequence[Expression], known: Mapping[str, Number]
) -> TallyDetail:
    """`used` is every expression of the turn, those of its values and variables too."""
    names, used = {tally.name, previous(tally.name)}, [e for e in used if e is not tally.expression]
    if any(_is_named(each.tree, names) for each in used):
        return TallyDetail(tally, EVERY_ROLL, True)
    calls = (node for each in used for node in walk(each.tree) if isinstance(node, Call))
    reads = [call for call in calls if any(_is_named(each, names) for each in call.arguments)]
    counts = {call for call in reads if call.function in _COUNTING}
    # A value that is only such a count is followed to wherever it is used.
    values = [q for q in rules.quantities if not q.start and q.expression.tree in counts]
    others = [each for each in used if not any(each is q.expression for q in values)]
    is_count = {*counts, *(Name(q.name, Kind.NUMBER) for q in values)}.__contains__
    needs = [_copies_needed(call) for call in reads if call not in counts]
    most = max([_highest_compared(is_count, others, known) + 1, *needs])
    return TallyDetail(tally, most, not _has_like_values(tally, rules, used, reads))


def _is_named(node: Node, names: set[str]) -> bool:
    return isinstance(node, Name) and node.name in names


def _copies_needed(call: Call) -> int:
    if call.function in ("highest", "lowest"):
        return int(compile_node(call.arguments[1])({}))
    return 1 if call.function in _OF_VALUES_SEEN else EVERY_ROLL


def _has_like_values(
    tally: Quantity, rules: Rules, used: Sequence[Expression], reads: Sequence[Call]
) -> bool:
    """Whether it gains a fair die, rolled every time, whose faces matter in no other way."""
    die = next((d for d in rules.dice if tally.gains and d.name == tally.gains.name), None)
    if not die or die.is_deck or len(set(die.ways_to.values())) > 1:
        return False
    others = [call for call in reads if call.function not in _OF_COUNTS_ALONE]
    mentions = sum(node == tally.gains for each in used for node in walk(each.tree))
    return (
        all(call.function == "count" and call.arguments[1] == tally.gains for call in others)
        and mentions == len(others)
        and all(move.can_roll(die) for move in rules.moves if move.roll)
    )


def _compared_with(call: Call, known: Mapping[str, Number]) -> int:
    for argument in call.arguments if call.function in COMPARISONS else ():
        if isinstance(argument, Constant) and not isinstance(argument.value, str):
            return floor(argument.value)
        if isinstance(argument, Name) and argument.name in known:
            return floor(known[argument.name])
    return EVERY_ROLL
