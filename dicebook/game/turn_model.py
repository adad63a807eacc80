"""The rules of one turn, as read from a game file: dice, values, moves and strategies.

`Rules`, at the end of the file, holds one turn's objects of all the other classes. In Pig:

    Dice        one d6
    Quantity    the turn total, which each roll adds to
    End         a 1 ends the turn, and scores 0
    Move        roll the die again
    Rule        make that move while the turn total is under 20
    Strategy    "hold at 20", which has that one rule

A "live" count or weight is an expression of the inputs, so it changes when a user edits them.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from dicebook.game import limits
from dicebook.game.evaluation import Expression
from dicebook.game.expression import (
    Call,
    Face,
    LookupTable,
    Name,
    Number,
    Scope,
    in_play,
    previous,
    set_aside,
)
from dicebook.game.place import Place

STANDING_NAMES = frozenset({"round", "banked", "opponent"})
"""The standing is what a player knows as a turn begins: the round, and the totals so far."""
CHOSEN = "chosen"
"""What a file calls the dice that a player picks freely, as with `aside = "any"`."""
PICKED = "chosen()"
"""The name of those dice in a tree. Its brackets keep it apart from any name of the file's own."""
CUT_OFF = "cut off"
"""The decision shown where a sheet has no room for the next roll."""

Pick = Literal["drop", "aside", "keep"]
"""A way to pick dice out of a roll: they leave play, sit out the turn, or sit out one roll."""
PICKS: dict[Pick, str] = {"drop": "drop", "aside": "set aside", "keep": "keep"}
"""The verb for each pick, in the order in which the picks are tried."""


@dataclass(frozen=True)
class Dice:
    """One die, or a pool of like dice."""

    name: str
    label: str
    faces: tuple[Face, ...]
    count: int
    is_pool: bool
    """Whether the file gives a count, even of 1. Expressions then see a pool, and not one face."""
    fewest: int
    """The fewest of these dice that a player may choose to start with."""
    is_hidden: bool = False
    """Whether the player must decide without seeing it."""
    weights: tuple[int, ...] = ()
    """One for each face, in lowest terms. Empty if the faces are equally likely."""
    is_deck: bool = False
    """Whether each face is a card, which stays out of the deck for the rest of the turn."""
    is_laid_out: bool = False
    """Whether each face is a piece, which starts the turn on the table and is never rolled."""
    words: frozenset[str] = field(default=frozenset(), compare=False)
    """The words among the faces that the file lists, even those of which there are no copies."""
    live_count: Expression | None = None
    """How many are rolled, if that follows the inputs. `count` is then the most that it can be."""
    live_weights: tuple[Expression, ...] = ()
    """The weights, if they follow the inputs. `weights` then has their values, not reduced."""

    @property
    def inputs_in_weights(self) -> frozenset[str]:
        return frozenset().union(*(weight.names for weight in self.live_weights))

    @property
    def possible_faces(self) -> list[Face]:
        """The different faces that can come up, with any values of the inputs."""
        return list(self.faces if self.live_weights else self.ways_to)

    def count_with(self, inputs: Scope) -> int:
        """How many of the pool are used, with these values of the inputs."""
        if not self.live_count:
            return self.count
        count: int = self.live_count(inputs)
        return max(0, min(count, self.count))

    def with_inputs(self, inputs: Scope) -> "Dice":
        """The dice as these inputs weight them. Raises InputError if they then cannot be rolled."""
        if not self.live_weights:
            return self
        weights = tuple(weight(inputs) for weight in self.live_weights)
        if min(weights) >= 0 and 0 < sum(weights) <= limits.WAYS:
            return replace(self, weights=weights)
        values = ", ".join(f"{name} = {inputs[name]}" for name in sorted(self.inputs_in_weights))
        cause = f"with {values}, the weights are {', '.join(map(str, weights))}"
        fix = f"keep each at 0 or more, and their sum from 1 to {limits.WAYS:,}."
        raise self.live_weights[0].place.error(cause, fix)

    @property
    def names(self) -> frozenset[str]:
        """The names by which an expression reads these dice: all, those in play, or those aside."""
        return frozenset({self.name, in_play(self.name), set_aside(self.name)})

    @cached_property
    def ways_to(self) -> dict[Face, int]:
        """The total weight of each face that can come up. Faces 0, 0, 1 give {0: 2, 1: 1}."""
        ways: Counter[Face] = Counter()
        weights = self.weights or [1] * len(self.faces)
        for face, weight in zip(self.faces, weights, strict=True):
            ways[face] += weight
        return {face: count for face, count in ways.items() if count > 0}

    @property
    def ways(self) -> int:
        """The equally likely ways for one die to land, or the cards in a full deck."""
        return sum(self.weights) or len(self.faces)

    @property
    def is_plain(self) -> bool:
        """Whether a roll is any one of the faces, with the same chance each time."""
        return not (self.weights or self.is_deck or self.is_laid_out)


@dataclass(frozen=True)
class Quantity:
    """A named expression of a turn: a value, a variable or a tally.

    A value is worked out afresh at each roll. A variable is carried from roll to roll. A tally is a
    variable that holds a pool: it starts empty, and gains one number or word at each roll.
    """

    name: str
    label: str
    expression: Expression
    start: Expression | None
    """A variable's value before the first roll; None for a value."""
    per_roll: bool
    """False when the standing and the inputs settle it for the whole turn."""
    tallied: tuple[Face, ...] = ()
    """For a tally, every value that it might gain, in order."""
    is_shown: bool = False
    """Whether the player is told it, even if it follows from hidden dice."""
    plain_names: frozenset[str] = field(default=frozenset(), compare=False)
    """The names that the file wrote in it without `new` or `previous`."""

    @property
    def is_variable(self) -> bool:
        """Whether it is carried from roll to roll. A tally is."""
        return self.start is not None

    @property
    def is_tally(self) -> bool:
        return self.gains is not None

    @property
    def changes_at_each_roll(self) -> bool:
        """Whether a roll can change it. A variable with no `next` changes only when it is set."""
        tree = self.expression.tree
        keeps_its_value = tree == Name(previous(self.name), tree.kind)
        return self.per_roll and not keeps_its_value

    @property
    def gains(self) -> Name | None:
        """For a tally, the die or value that it gains at each roll."""
        match self.expression.tree:  # the reader gives each tally this one form of expression
            case Call("tally with", (_, Name() as name)):
                return name
        return None


@dataclass(frozen=True)
class End:
    """A roll that ends the turn, whatever the player wants."""

    when: Expression
    score: Expression
    label: str


@dataclass(frozen=True)
class Move:
    """A way to roll again.

    The dice and pools named in `roll` are rolled, but for any dice that are picked out. The
    conditions `drop`, `aside` and `keep` do the picking: they are asked, in that order, of each die
    in `pools`.
    """

    label: str = field(compare=False)
    """The decision as the sheet shows it."""
    roll: tuple[str, ...]
    """The names of the dice and pools to roll. Empty for a stop that sets a variable."""
    pools: tuple[str, ...] = ()
    """The pools whose dice are picked out one by one. Empty if the move picks none."""
    drop: Expression | None = None
    aside: Expression | None = None
    keep: Expression | None = None
    count: tuple[tuple[str, Expression], ...] = ()
    """The pools that start afresh, each with its number of dice."""
    picks_any: Pick | None = None
    """The pick for which the player may choose any dice. Only `Rules.choices` can have one."""
    sets: tuple[tuple[str, Expression], ...] = ()
    """Variables and their new values, all worked out before any is changed."""
    name: str = field(default="", compare=False)
    """How advice refers to it: the file's own label, or else what the move does."""

    @property
    def tests_each_die(self) -> bool:
        return bool(self.drop or self.aside or self.keep)

    @property
    def dice_expressions(self) -> list[Expression]:
        """The expressions that decide which dice are rolled. Empty if `roll` alone decides."""
        tests = [test for test in (self.drop, self.aside, self.keep) if test]
        return [*tests, *(count for _, count in self.count)]

    @property
    def expressions(self) -> list[Expression]:
        return [*self.dice_expressions, *(value for _, value in self.sets)]

    @property
    def can_stop(self) -> bool:
        """Whether it might leave no die to roll."""
        return bool(self.dice_expressions or self.picks_any or not self.roll)

    def can_roll(self, dice: Dice) -> bool:
        """Whether it might roll any of these dice."""
        is_named = dice.name in self.roll or dice.name in dict(self.count)
        return is_named and not dice.is_laid_out


@dataclass(frozen=True)
class Rule:
    """One line of a strategy, or one of a player's choices: a move or a stop, and when."""

    when: Expression | None
    """None means always."""
    move: Move | None
    """None means stop."""
    place: Place = field(compare=False)

    @property
    def expressions(self) -> list[Expression]:
        expressions = [self.when] if self.when else []
        if self.move:
            expressions += self.move.expressions
        return expressions


@dataclass(frozen=True)
class Strategy:
    """How a player decides after each roll: by the first rule that holds, or else by stopping."""

    name: str
    label: str
    text: str
    rules: tuple[Rule, ...]
    first: tuple[tuple[str, Expression], ...]
    """How many dice of a pool the turn starts with; all, for a pool not named."""
    place: Place = field(compare=False)

    @property
    def play(self) -> Hashable:
        """A key that is equal for strategies that differ only in their names and words."""
        return self.rules, self.first

    @property
    def moves(self) -> list[Move]:
        return [rule.move for rule in self.rules if rule.move]

    @property
    def expressions(self) -> list[Expression]:
        in_rules = [expression for rule in self.rules for expression in rule.expressions]
        return [*in_rules, *(count for _, count in self.first)]


@dataclass(frozen=True)
class Rules:
    """The rules of a turn: its dice, how it ends and scores, and what a player may do."""

    inputs: Mapping[str, Number] = field(hash=False)
    dice: tuple[Dice, ...]
    quantities: tuple[Quantity, ...]
    """Each comes after those that it uses."""
    ends: tuple[End, ...]
    score: Expression | None
    """What stopping scores; None in a game where the player may not stop."""
    choices: tuple[Rule, ...]
    """Everything that a player may do, each where its `when` holds."""
    choices_guessed: bool = field(compare=False)
    """Whether the file lists none, so that they were taken from its strategies."""
    strategies: tuple[Strategy, ...]
    most_rolls: int | None
    """The most rolls in a turn; None if there is no limit."""
    round_start: bool
    """Whether `opponent` is the total as the round began, rather than the current one."""
    lowest_wins: bool
    stop_label: str
    tables: tuple[LookupTable, ...] = field(default=(), compare=False)

    def with_inputs(self, changes: Mapping[str, Number]) -> "Rules":
        """The same rules with other values for some inputs."""
        inputs = {**self.inputs, **changes}
        all_dice = tuple(dice.with_inputs(inputs) for dice in self.dice)
        return replace(self, inputs=inputs, dice=all_dice)

    @property
    def inputs_in_weights(self) -> frozenset[str]:
        return frozenset().union(*(dice.inputs_in_weights for dice in self.dice))

    @cached_property
    def single_dice(self) -> tuple[Dice, ...]:
        """An item for each single die, in the file's order. A pool of three is here three times."""
        return tuple(dice for dice in self.dice for _ in range(dice.count))

    @cached_property
    def spans(self) -> dict[str, slice]:
        """Where each die or pool lies in `single_dice`."""
        starts = {dice: self.single_dice.index(dice) for dice in self.dice}
        return {dice.name: slice(start, start + dice.count) for dice, start in starts.items()}

    @property
    def moves(self) -> list[Move]:
        """The moves of the choices and of every strategy."""
        moves = [choice.move for choice in self.choices if choice.move]
        for strategy in self.strategies:
            moves += strategy.moves
        return moves

    @cached_property
    def decks_drawn_again(self) -> list[Dice]:
        """The decks whose drawn cards must be remembered from one roll to the next."""
        decks = [dice for dice in self.dice if dice.is_deck]
        return [deck for deck in decks if any(move.can_roll(deck) for move in self.moves)]

    @property
    def expressions(self) -> list[Expression]:
        """The expressions that end and score a turn, whatever the strategy."""
        expressions = [expression for end in self.ends for expression in (end.when, end.score)]
        if self.score:
            expressions.append(self.score)
        return expressions

    def names_behind(self, expressions: Iterable[Expression]) -> frozenset[str]:
        """Every name that the expressions use, directly or through values, variables and dice.

        In Pig, the score `total` gives `total`, `previous(total)` and `die`.
        """
        by_name = {quantity.name: quantity for quantity in self.quantities}
        # `previous(name)` is how a tree refers to a variable as it was before this roll.
        by_name |= {previous(quantity.name): quantity for quantity in self.quantities}
        found: set[str] = set()
        waiting = [name for expression in expressions for name in expression.names]
        while waiting:
            name = waiting.pop()
            if name in found:
                continue
            found.add(name)
            if quantity := by_name.get(name):
                waiting += [quantity.name, *quantity.expression.names]
                if quantity.start:
                    waiting += quantity.start.names
        # A die that is read brings in the inputs that weight it.
        weighted = (dice for dice in self.dice if dice.live_weights and dice.names & found)
        return frozenset(found).union(*(dice.inputs_in_weights for dice in weighted))

    def values_after(self, variables: Iterable[str]) -> list[Quantity]:
        """The values that must be worked out again once some variables have been set."""
        changed = set(variables)
        values = []
        for quantity in self.quantities:
            if not quantity.is_variable and changed & quantity.expression.names:
                changed.add(quantity.name)
                values.append(quantity)
        return values

    def hidden_behind(self, expressions: Iterable[Expression]) -> list[Dice]:
        """The hidden dice that the expressions read, directly or through values and variables."""
        names = self.names_behind(expressions)
        return [dice for dice in self.dice if dice.is_hidden and names & dice.names]

    def definitions(self, names: frozenset[str]) -> frozenset[Hashable]:
        """A key that is equal for rules that define the named values and variables alike."""
        return frozenset(
            (quantity.name, quantity.expression, quantity.start)
            for quantity in self.quantities
            if quantity.name in names
        )

    def best(self, scores: Iterable[Number]) -> Number:
        """The winning one of some scores, or 0 if there are none."""
        return min(scores, default=0) if self.lowest_wins else max(scores, default=0)
