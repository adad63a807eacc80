"""Find the statistics through which the rules read a pool, such as its sum.

Twenty dice have 53,130 hands, but only 101 sums. If the rules read nothing but `sum(dice)`, one
example hand can stand for all that have the same sum. `example_hands` finds those.

A pool qualifies if the rules read only its `sum`, `max`, `min`, `size`, `highest`, `lowest`,
`most_alike`, `distinct`, or a `count` or `at_least` of a fixed value. If a move picks dice from it,
they must be picked by face alone, and only sums and counts may be read. A hand of cards qualifies
if its deck is drawn from once.

A "side" is a face's place, from 0, among the die's different faces in rising order. A "hand"
is the sides that a pool shows, whichever die shows which.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from dicebook.game.evaluation import Expression, compile_node
from dicebook.game.expression import Call, Name, Node, Number, walk
from dicebook.game.functions import FUNCTIONS
from dicebook.game.turn_model import Dice, Move, Rules
from dicebook.rules.standing_classes import pieces_within
from dicebook.simulation.encoding import Column, Matrix

Hands = tuple[Matrix, Column]
"""`sides[die, hand]`, and the chance of each hand, or of all those that it stands for."""
LEAST_CHANCE = 1e-250
"""Rarer hands count as this likely, or a float would lose them altogether."""


class Statistic(NamedTuple):
    """A number that can be worked out one face at a time. Most are a sum over some of the dice.

    `max(dice)` is the sum over the highest die alone, and `count(dice, 6)` is a sum in which a 6
    is worth 1 and any other face 0.
    """

    kind: Literal["sum", "most_alike", "distinct"] = "sum"
    worth: tuple[int, ...] = ()
    """In a sum, what a die adds for each side."""
    ranks: tuple[int, ...] | None = None
    """In a sum, the dice that count: 1 is the highest and -1 the lowest. None for all."""

    @property
    def adds_every_die(self) -> bool:
        return self.kind == "sum" and self.ranks is None


class _ReadsTheHand(Exception):
    """An expression needs more of the pool than any statistic holds."""


def statistics_read(
    dice: Dice, rules: Rules, used: Iterable[Expression], inputs: Mapping[str, Number]
) -> frozenset[Statistic] | None:
    """The statistics through which some expressions read a pool; None if it does not qualify."""
    if not dice.is_pool or dice.is_laid_out or dice in rules.decks_drawn_again:
        return None
    statistics: set[Statistic] = set()
    try:
        for expression in used:
            statistics.update(_statistics_in(expression.tree, dice, inputs))
    except _ReadsTheHand:
        return None
    if picking := [move for move in rules.moves if dice.name in move.pools]:
        return _split_by_fate(statistics, dice, picking, inputs)
    return frozenset(statistics)


def _split_by_fate(
    statistics: set[Statistic], dice: Dice, moves: Sequence[Move], inputs: Mapping[str, Number]
) -> frozenset[Statistic] | None:
    """Split some statistics, and the number of dice, among the faces that moves treat alike.

    If sixes are dropped, the sum becomes four statistics: how many sixes there are and their sum,
    and the same of the other dice. Hands that agree on these still agree after the move.
    """
    tests = [test for move in moves for test in (move.drop, move.aside, move.keep) if test]
    is_by_face = not any(test.names & {"rank", "copy"} for test in tests)
    may_pick_any_dice = any(move.picks_any for move in moves)
    are_plain_sums = all(statistic.adds_every_die for statistic in statistics)
    if may_pick_any_dice or not is_by_face or not are_plain_sums:
        return None
    # A face's "fate" is what each piece of a test, such as `face == 6`, gives for it.
    pieces = pieces_within({"face", *inputs}, tests)
    faces = sorted(dice.ways_to)
    fates = [tuple(piece({**inputs, "face": face}) for piece in pieces) for face in faces]
    split = set()
    counts_dice = (1,) * len(faces)
    for worth in [counts_dice, *(statistic.worth for statistic in statistics)]:
        for fate in set(fates):
            pairs = zip(worth, fates, strict=True)
            split.add(Statistic("sum", tuple(adds if own == fate else 0 for adds, own in pairs)))
    return frozenset(split)


def _statistics_in(node: Node, dice: Dice, inputs: Mapping[str, Number]) -> Iterator[Statistic]:
    """Yield the statistics that an expression reads of a pool, or raise _ReadsTheHand."""
    # The calls below do not descend into the pool's name, so here it is read in some other way.
    if isinstance(node, Name) and node.name in dice.names:
        raise _ReadsTheHand
    if not isinstance(node, Call):
        return
    faces = sorted(dice.ways_to)
    numbers = tuple(face for face in faces if isinstance(face, int))
    if ranks := _ranks_added(node, dice):
        yield Statistic("sum", numbers, ranks)
        return
    others = [argument for argument in node.arguments if not _is_pool(argument, dice)]
    reads_the_pool = len(others) < len(node.arguments)
    if reads_the_pool:
        match node.function:
            case "sum":
                yield Statistic("sum", numbers)
            case "max":
                yield Statistic("sum", numbers, ranks=(1,))
            case "min":
                yield Statistic("sum", numbers, ranks=(-1,))
            case "count" | "at_least" if _is_fixed(others[0], inputs):
                counts = FUNCTIONS[node.function].meaning  # of a single die, it gives 1 or 0
                value = compile_node(others[0])(inputs)
                yield Statistic("sum", tuple(counts([face], value) for face in faces))
            case "most_alike" | "distinct" as kind:
                yield Statistic(kind)
            case "size":
                pass  # every hand has the same size
            case _:
                raise _ReadsTheHand
    for other in others:
        yield from _statistics_in(other, dice, inputs)


def _is_pool(node: Node, dice: Dice) -> bool:
    return isinstance(node, Name) and node.name in dice.names


def _is_fixed(node: Node, inputs: Mapping[str, Number]) -> bool:
    """Whether an expression reads nothing but inputs."""
    return all(inner.name in inputs for inner in walk(node) if isinstance(inner, Name))


def _ranks_added(node: Node, dice: Dice) -> tuple[int, ...]:
    """The ranks in a sum such as `highest(dice, 1) + lowest(dice, 2)`; empty for anything else.

    That one gives (1, -2). `sum_highest` and `sum_lowest` need no case of their own: the parser
    has already turned `sum_highest(dice, 2)` into `highest(dice, 1) + highest(dice, 2)`.
    """
    if not isinstance(node, Call):
        return ()
    if node.function in ("highest", "lowest") and _is_pool(node.arguments[0], dice):
        rank = compile_node(node.arguments[1])({})
        return (rank,) if node.function == "highest" else (-rank,)
    if node.function not in ("+", "sum"):
        return ()
    terms = [_ranks_added(argument, dice) for argument in node.arguments]
    return sum(terms, ()) if all(terms) else ()
