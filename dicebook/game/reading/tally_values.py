"""List every value that a tally might gain, since the sheet needs a column for each.

A tally is a pool that gains one value at each roll, as in `seen = { tally = "a + b" }`. Its
expression is evaluated on sets of values: if `a` and `b` can each be {1, ..., 6}, then `a + b` can
be {2, ..., 12}. A variable's set grows from roll to roll, so rolls are repeated until no set grows.

This is abstract interpretation. It ignores how names depend on each other, so `a - a` comes out as
{-5, ..., 5}. A set may therefore hold values that play never reaches, but it leaves none out.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from itertools import count, product
from math import ceil, floor, prod
from typing import Any

from dicebook.game import limits
from dicebook.game.expression import (
    Call,
    Constant,
    Kind,
    Name,
    Node,
    Number,
    TableName,
    previous,
    show,
)
from dicebook.game.functions import FUNCTIONS
from dicebook.game.settings import Input
from dicebook.game.turn_model import Dice, Quantity, Rules

Possible = set[Any] | None
"""The values that something can have. None if they are not known, or are too many to list."""
# Past these sizes a set is given up, which keeps the work small.
_MOST_VALUES = 1_000
_MOST_COMBINATIONS = 200_000


def with_tally_values(rules: Rules, inputs: Mapping[str, Input], rounds: int | None) -> Rules:
    """The same rules, with the values that each tally might gain listed in its `tallied`."""
    tallies = [quantity.expression for quantity in rules.quantities if quantity.is_tally]
    if not tallies:
        return rules
    set_by_moves = [value for move in rules.moves for _, value in move.sets]
    possible = _PossibleValues(rules, inputs, rounds)
    possible.follow_rolls(rules.names_behind([*tallies, *set_by_moves]))
    quantities = (  # `gains` is the name whose value a tally gains, and None for any other
        _with_values(quantity, possible.of(quantity.gains)) if quantity.gains else quantity
        for quantity in rules.quantities
    )
    return replace(rules, quantities=tuple(quantities))


def _with_values(tally: Quantity, values: Possible) -> Quantity:
    """List a tally's values in it, or refuse them if they cannot each have a column."""
    place, text = tally.expression.place, tally.expression.text
    if not values or len(values) > limits.TALLY_VALUES:
        cause = f"a tally has a column for each value, and '{text}' may have too many"
        fix = f"tally something with at most {limits.TALLY_VALUES} values, such as a sum of dice."
        raise place.error(cause, f"{fix} Any input in it needs a min and a max.")
    fractions = [value for value in values if not isinstance(value, str) and value % 1 != 0]
    if fractions:
        cause = f"a tally holds whole numbers or words, and '{text}' can be {show(min(fractions))}"
        raise place.error(cause, "put it in round() or floor().")
    faces = {value.lower() if isinstance(value, str) else int(value) for value in values}
    return replace(tally, tallied=tuple(sorted(faces)))


class _PossibleValues:
    """The values that each name of a turn can have, and from those, any expression's."""

    def __init__(self, rules: Rules, inputs: Mapping[str, Input], rounds: int | None) -> None:
        self._rules = rules
        self._pools_stay_full = _pools_stay_full(rules)
        self._pools: dict[str, Dice] = {}
        self._of_name: dict[str, Possible] = {
            "roll": _whole_numbers(1, rules.most_rolls),
            "round": _whole_numbers(1, rounds),
        }
        for dice in rules.dice:
            self._of_name[dice.name] = set(dice.possible_faces)
            if dice.is_pool:
                self._pools |= dict.fromkeys(dice.names, dice)  # in_play(pool) and the like too
        for name, input_ in inputs.items():
            if input_.whole:
                self._of_name[name] = _whole_numbers(input_.low, input_.high)

    def follow_rolls(self, wanted: frozenset[str]) -> None:
        """Work out the wanted values and variables roll after roll, until no set grows.

        Both are "quantities". A value is worked out afresh at each roll. A variable has a `start`,
        and is carried on: its expression reads what it was before as `previous(name)`.
        """
        quantities = [
            quantity
            for quantity in self._rules.quantities
            if quantity.name in wanted and not quantity.is_tally
        ]
        for quantity in quantities:
            if not quantity.per_roll:  # it is fixed for the whole turn
                self._of_name[quantity.name] = self.of(quantity.expression.tree)
        before = {
            variable.name: self.of(variable.start.tree) for variable in quantities if variable.start
        }
        # This ends even with no limit on rolls: sets only grow, and a large one becomes None.
        for roll in count(1):
            after = self._roll_once(quantities, before)
            if after == before or roll == self._rules.most_rolls:
                return
            before = after

    def _roll_once(
        self, quantities: list[Quantity], before: dict[str, Possible]
    ) -> dict[str, Possible]:
        """From what each variable can be before a roll, find what it can be before the next."""
        for name, values in before.items():
            self._of_name[previous(name)] = values
        for quantity in quantities:
            self._of_name[quantity.name] = self.of(quantity.expression.tree)
        after = {name: _union(before[name], self._of_name[name]) for name in before}
        for move in self._rules.moves:
            for name, value in move.sets:
                if name in after:
                    after[name] = _union(after[name], self.of(value.tree))
        return after

    def of(self, node: Node) -> Possible:
        """The values that an expression can have."""
        match node:
            case Constant(value):
                return {value}
            case _ if node.kind is Kind.TRUTH:
                return {False, True}
            case Name(name, Kind.NUMBER | Kind.WORD):
                return self._of_name.get(name)
            case Call("if", (_, then, otherwise)):
                return _union(self.of(then), self.of(otherwise))
            case Call("lookup", (TableName(table), key, otherwise)):
                keys = self.of(key)
                is_always_found = keys is not None and keys <= set(table.keys)
                return _union(set(table.values), set() if is_always_found else self.of(otherwise))
            case Call("sum" | "max" | "min" as function, arguments):
                # Each argument is a pool, or else a number, for which `_of_pool` gives None.
                terms = (self._of_pool(function, term) or self.of(term) for term in arguments)
                return reduce(partial(_results, function), terms)
            case Call(function, (first, *rest)) if first.kind in (Kind.POOL, Kind.WORD_POOL):
                return self._of_pool(function, first, *rest)
            case Call(function, arguments):
                return _results(function, *map(self.of, arguments))
        return None

    def _of_pool(self, function: str, pool: Node, argument: Node | None = None) -> Possible:
        """The values of a function of a pool, such as sum(pool) or highest(pool, 2)."""
        if not isinstance(pool, Name) or pool.name not in self._pools:
            return None
        dice = self._pools[pool.name]
        # in_play(pool) and set_aside(pool) may always be short of dice.
        is_full = self._pools_stay_full and pool.name == dice.name
        if function in ("count", "at_least"):
            return _whole_numbers(0, dice.count)
        if function in ("size", "most_alike", "distinct"):
            return _whole_numbers(1 if is_full else 0, dice.count)

        faces = set(dice.possible_faces)
        if not is_full or self._may_find_no_die(function, argument, dice):
            faces.add(0)  # what a missing die counts as
        if function == "sum":
            one_die: Possible = faces
            return reduce(partial(_results, "+"), [one_die] * dice.count)
        return faces  # every other function, such as highest, gives the face of one die

    def _may_find_no_die(self, function: str, rank: Node | None, dice: Dice) -> bool:
        """Whether a function that gives one die's face may find none, even in a full pool."""
        if function == "highest_up_to":
            return True
        ranks = self.of(rank) if rank else None
        return ranks is not None and max(ranks) > dice.count


def _pools_stay_full(rules: Rules) -> bool:
    """Whether every pool has all its dice at every roll.

    A move may `drop` dice, start a pool afresh with a `count` of them, or let the player drop any.
    A strategy's `first` says how many dice start the turn, and a pool's `fewest` how few may.
    """
    may_lose_dice = any(move.drop or move.count or move.picks_any == "drop" for move in rules.moves)
    may_start_short = any(strategy.first for strategy in rules.strategies)
    may_choose_fewer = any(dice.fewest < dice.count for dice in rules.dice)
    return not (may_lose_dice or may_start_short or may_choose_fewer)


def _whole_numbers(low: Number | None, high: Number | None) -> Possible:
    if low is None or high is None or high - low > _MOST_VALUES:
        return None
    return set(range(ceil(low), floor(high) + 1))


def _union(one: Possible, other: Possible) -> Possible:
    if one is None or other is None or len(one | other) > _MOST_VALUES:
        return None
    return one | other


def _results(function: str, *arguments: Possible) -> Possible:
    """What a function gives for every combination of its arguments' values."""
    known = [values for values in arguments if values is not None]
    if len(known) < len(arguments) or prod(map(len, known)) > _MOST_COMBINATIONS:
        return None
    results = set()
    for values in product(*known):
        with suppress(ArithmeticError):  # a game whose play divides by zero is refused elsewhere
            results.add(FUNCTIONS[function].meaning(*values))
    return results if len(results) <= _MOST_VALUES else None
