"""Find how much of a turn's history the rules can see, so that states that play alike are merged.

Two things would otherwise give a turn endless states:

- The roll number. If the rules only ask `roll == 1`, every later roll plays alike.
- A tally, which is a variable that collects a value at each roll. If the rules only ask
  `count(seen, die) >= 2`, a count above 3 plays as 3 does. And if a fair die's faces matter in no
  other way, having seen two 1s plays like having seen two 6s.

In this module, `used` is every expression of the turn, and `known` has the value of each input that
is the same in every turn. `tally.gains` names the value collected, and `tally.tallied` lists what
that value can be.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from math import comb, floor
from typing import NamedTuple

from dicebook.game import limits
from dicebook.game.evaluation import Expression, compile_node
from dicebook.game.expression import Call, Constant, Face, Kind, Name, Node, Number, previous, walk
from dicebook.game.functions import COMPARISONS
from dicebook.game.turn_model import Quantity, Rules

EVERY_ROLL = 1_000 * limits.ROLLS
"""A count that no turn reaches. To count this far is to count without limit."""

# The functions of a tally, by what they need to know of it.
_GIVE_A_COUNT = ("count", "at_least", "size", "most_alike")
_NEED_ONE_COPY = ("distinct", "max", "min", "highest_up_to")
_IGNORE_WHICH_VALUE = ("distinct", "size", "most_alike")


def rolls_told_apart(expressions: Iterable[Expression], known: Mapping[str, Number]) -> int:
    """How far rolls must be counted: 1 for `roll == 1`, and EVERY_ROLL for `10 * roll`."""
    return _highest_compared(lambda node: _is_named(node, {"roll"}), expressions, known)


class TallyDetail(NamedTuple):
    """How much of a tally can make a difference to the rest of the turn."""

    tally: Quantity
    most: int
    """Higher counts play as this one does."""
    tells_values_apart: bool
    """False if only the counts matter, and not which value has which."""

    @property
    def states(self) -> int:
        """How many different tallies there can be, at most."""
        values = len(self.tally.tallied)
        if self.tells_values_apart:
            return int((self.most + 1) ** values)
        return comb(self.most + values, values)

    def simplest(self, held: Sequence[Face]) -> tuple[Face, ...]:
        """The one tally that stands for all that play as `held` does.

        If `most` is 2 and the values are not told apart, (4, 6, 6, 6) becomes (1, 1, 2).
        """
        seen = Counter(held)
        counts = [min(seen[value], self.most) for value in self.tally.tallied]
        if not self.tells_values_apart:
            counts.sort(reverse=True)
        simplest = Counter(dict(zip(self.tally.tallied, counts, strict=True)))
        return tuple(simplest.elements())


def tally_detail(
    tally: Quantity, rules: Rules, used: Sequence[Expression], known: Mapping[str, Number]
) -> TallyDetail:
    """How much of a tally the turn's expressions can see."""
    names = {tally.name, previous(tally.name)}
    # The tally's own expression only adds this roll's value to it, and so does not count as a read.
    used = [expression for expression in used if expression is not tally.expression]
    is_read_whole = any(_is_named(expression.tree, names) for expression in used)
    if is_read_whole:  # an expression is just the tally's name, so nothing can be forgotten
        return TallyDetail(tally, EVERY_ROLL, tells_values_apart=True)
    reads = [
        call
        for call in _calls_in(used)
        if any(_is_named(argument, names) for argument in call.arguments)
    ]
    counts = {call for call in reads if call.function in _GIVE_A_COUNT}
    needed = [_copies_needed(call) for call in reads if call not in counts]
    # One more than the highest comparison, so that `== 2` can tell 2 from all that are above it.
    needed.append(_highest_count_compared(counts, rules, used, known) + 1)
    are_alike = _values_are_alike(tally, rules, used, reads)
    return TallyDetail(tally, most=max(needed), tells_values_apart=not are_alike)


def _highest_count_compared(
    counts: set[Call], rules: Rules, used: Sequence[Expression], known: Mapping[str, Number]
) -> int:
    """The highest number that some counts are compared with, directly or through an alias.

    Given the value `repeats = "count(seen, die)"`, the test `repeats >= 2` compares that count.
    """
    aliases = [  # a quantity with a `start` is a variable, and not just another name
        quantity
        for quantity in rules.quantities
        if not quantity.start and quantity.expression.tree in counts
    ]
    count_nodes = {*counts, *(Name(alias.name, Kind.NUMBER) for alias in aliases)}
    others = [
        expression
        for expression in used
        if not any(expression is alias.expression for alias in aliases)
    ]
    return _highest_compared(lambda node: node in count_nodes, others, known)


def _highest_compared(
    is_count: Callable[[Node], bool], expressions: Iterable[Expression], known: Mapping[str, Number]
) -> int:
    """The highest number that a count is compared with; EVERY_ROLL if it has any other use."""
    highest = 0
    for expression in expressions:
        if is_count(expression.tree):
            return EVERY_ROLL
        for call in _calls_in([expression]):
            if any(map(is_count, call.arguments)):
                highest = max(highest, _compared_with(call, known))
    return min(highest, EVERY_ROLL)


def _compared_with(call: Call, known: Mapping[str, Number]) -> int:
    """The fixed number in a comparison; EVERY_ROLL for any other call."""
    if call.function not in COMPARISONS:
        return EVERY_ROLL
    for argument in call.arguments:
        if isinstance(argument, Constant) and not isinstance(argument.value, str):
            return floor(argument.value)
        if isinstance(argument, Name) and argument.name in known:
            return floor(known[argument.name])
    return EVERY_ROLL


def _copies_needed(call: Call) -> int:
    """How many copies of one value can make a difference to a function of a tally."""
    if call.function in ("highest", "lowest"):  # `highest(seen, 3)` can see three copies
        rank = compile_node(call.arguments[1])({})
        return int(rank)
    return 1 if call.function in _NEED_ONE_COPY else EVERY_ROLL


def _values_are_alike(
    tally: Quantity, rules: Rules, used: Sequence[Expression], reads: Sequence[Call]
) -> bool:
    """Whether a tally gains a fair die, rolled every time, whose faces matter in no other way."""
    gained = tally.gains
    die = next((dice for dice in rules.dice if gained and dice.name == gained.name), None)
    if die is None or die.is_deck or len(set(die.ways_to.values())) > 1:
        return False
    if not all(move.can_roll(die) for move in rules.moves if move.roll):
        return False
    # The one use of the die's face that favours no value is `count(tally, die)`.
    by_value = [call for call in reads if call.function not in _IGNORE_WHICH_VALUE]
    if not all(call.function == "count" and call.arguments[1] == gained for call in by_value):
        return False
    # Each of those calls names the die once, so any further use of it reads the face itself.
    uses_of_die = sum(list(walk(expression.tree)).count(gained) for expression in used if gained)
    return uses_of_die == len(by_value)


def _calls_in(expressions: Iterable[Expression]) -> Iterator[Call]:
    for expression in expressions:
        yield from (node for node in walk(expression.tree) if isinstance(node, Call))


def _is_named(node: Node, names: set[str]) -> bool:
    return isinstance(node, Name) and node.name in names
