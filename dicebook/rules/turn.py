"""The rules of a turn as pure steps: start, land the dice, decide.

All the dice lie in one row on the table, and `rules.spans` has the slice of each die or pool. A
"quantity" is one of the game file's values or variables. Only a variable has a `start`, and is
carried from roll to roll. An expression is called with a scope: the value of each name.
"""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from typing import Any, NamedTuple

from dicebook.errors import InputError
from dicebook.game.evaluation import Expression
from dicebook.game.expression import Face, Held, Number, in_play, previous, set_aside
from dicebook.game.model import Part
from dicebook.game.turn_model import Dice, Move, Rule, Rules, Strategy


class Fate(StrEnum):
    """What a decision does with one die."""

    ROLL = "roll"
    KEEP = "keep"
    ASIDE = "aside"
    """Shows its face for the rest of the turn, and cannot be rolled again."""
    OUT = "out"
    """Is off the table, and shows no face."""


class Standing(NamedTuple):
    """What a player knows as their turn begins."""

    round: int = 1
    banked: Number = 0
    opponent: Number = 0


Gone = tuple[tuple[str, tuple[Face, ...]], ...]
"""By deck, the cards that the turn has drawn so far, in rising order."""


class Throw(NamedTuple):
    """The table just before a roll. It holds all that the rest of the turn depends on."""

    fates: tuple[Fate, ...]
    faces: tuple[Face | None, ...]
    """None for a die that is about to be rolled, or is out."""
    variables: tuple[Held, ...]
    rolls: int
    gone: Gone = ()


class Roll(NamedTuple):
    """The table just after a roll."""

    throw: Throw
    faces: tuple[Face | None, ...]
    scope: dict[str, Any]
    """The value of every name that an expression may read."""


class Decision(NamedTuple):
    """A score, which ends the turn, or else the next throw.

    It has both only where a sheet has no room for that throw, and so cuts the turn off.
    """

    label: str
    score: Number | None = None
    throw: Throw | None = None
    rule: Rule | None = None
    """The strategy's rule that applied, if one did."""
    changes: tuple[tuple[str, Held], ...] = ()
    """The variables that its move set and, if that was a stop, the values that follow from them."""

    def final_scope(self, roll: Roll) -> dict[str, Any]:
        """What a figure sees of a turn that ended so."""
        return roll.scope | dict(self.changes) | {"outcome": self.label}


class Turn:
    """One player's turn. `names` says which values and variables to keep track of."""

    def __init__(self, rules: Rules, strategy: Strategy, names: frozenset[str]) -> None:
        self.rules = rules
        self.strategy = strategy
        self.names = names
        self.quantities = [quantity for quantity in rules.quantities if quantity.name in names]
        self.variables = [quantity for quantity in self.quantities if quantity.start]

    @classmethod
    def of(cls, part: Part, player: int) -> "Turn":
        """The turn of one of a part's players."""
        return cls(part.rules, part.players[player], part.names_used(player))

    @property
    def expressions(self) -> list[Expression]:
        """The expressions of the rules, of the strategy, and of quantities that change by roll."""
        expressions = [*self.rules.expressions, *self.strategy.expressions]
        for quantity in self.quantities:
            if quantity.per_roll:
                expressions.append(quantity.expression)
                if quantity.start:
                    expressions.append(quantity.start)
        return expressions

    def before_rolling(self, standing: Standing) -> dict[str, Any]:
        """The part of the scope that is the same for the whole turn."""
        scope: dict[str, Any] = {**self.rules.inputs, **standing._asdict()}
        for quantity in self.quantities:
            if not quantity.per_roll:
                scope[quantity.name] = quantity.expression(scope)
        return scope

    def start(self, standing: Standing) -> Throw:
        """The first throw."""
        scope = self.before_rolling(standing)
        counts = dict(self.strategy.first)  # by pool, how many dice to start with, if not all
        fates: list[Fate] = []
        faces: list[Face | None] = []
        for dice in self.rules.dice:
            fates += _fates_afresh(dice, counts.get(dice.name), scope)
            faces += dice.faces if dice.is_laid_out else [None] * dice.count
        variables = tuple(variable.start(scope) for variable in self.variables if variable.start)
        return Throw(tuple(fates), tuple(faces), variables, 0)

    def land(self, throw: Throw, standing: Standing, roll_die: Callable[[int], Face]) -> Roll:
        """Roll the dice that the throw names; `roll_die` gets each one's position on the table."""
        faces = tuple(
            roll_die(position) if fate is Fate.ROLL else throw.faces[position]
            for position, fate in enumerate(throw.fates)
        )
        scope = self.before_rolling(standing)
        scope["roll"] = throw.rolls + 1
        for dice in self.rules.dice:
            span = self.rules.spans[dice.name]
            scope.update(_dice_names(dice, faces[span], throw.fates[span]))
        for variable, value in zip(self.variables, throw.variables, strict=True):
            scope[previous(variable.name)] = value
        for quantity in self.quantities:
            if quantity.per_roll:
                scope[quantity.name] = quantity.expression(scope)
        return Roll(throw, faces, scope)

    def forced(self, roll: Roll) -> Decision | None:
        """The decision that the rules make, if they leave the player none."""
        for end in self.rules.ends:
            if end.when(roll.scope):
                return Decision(end.label, end.score(roll.scope))
        if roll.scope["roll"] == self.rules.most_rolls:
            return self.stop(roll)
        return None

    def decide(self, roll: Roll) -> Decision:
        """What happens after a roll, by the rules and then the strategy."""
        if forced := self.forced(roll):
            return forced
        for rule in self.strategy.rules:
            if rule.when is None or rule.when(roll.scope):
                return self.follow(rule, roll)
        return self.stop(roll)

    def follow(self, rule: Rule, roll: Roll) -> Decision:
        """Do as a rule says. A move that leaves no die to roll is a stop."""
        move = rule.move
        if not move:
            return self.stop(roll)._replace(rule=rule)
        changes = {name: value(roll.scope) for name, value in move.sets if name in self.names}
        fates = self.fates(move, roll)
        if Fate.ROLL in fates:
            throw = self.next_throw(roll._replace(scope=roll.scope | changes), fates)
            if deck := self.short_deck(throw):
                raise too_few_cards(rule, deck)
            return Decision(move.label, None, throw, rule, tuple(changes.items()))
        # The turn stops, so its score must see the values that follow from the new variables.
        for quantity in self.rules.values_after(changes):
            if quantity.name in self.names:
                changes[quantity.name] = quantity.expression(roll.scope | changes)
        stop = self.stop(roll._replace(scope=roll.scope | changes))
        return stop._replace(rule=rule, changes=tuple(changes.items()))

    def stop(self, roll: Roll) -> Decision:
        """End the turn with the score for stopping."""
        if self.rules.score is None:
            raise cannot_stop(self.strategy, roll.faces)
        return Decision(self.rules.stop_label, self.rules.score(roll.scope))

    def next_throw(self, roll: Roll, fates: tuple[Fate, ...]) -> Throw:
        """The table before the next roll, given what becomes of each die."""
        pairs = zip(roll.faces, fates, strict=True)
        faces = tuple(face if fate in (Fate.KEEP, Fate.ASIDE) else None for face, fate in pairs)
        variables = tuple(roll.scope[variable.name] for variable in self.variables)
        gone = tuple((deck.name, self._gone(deck, roll)) for deck in self.rules.decks_drawn_again)
        return Throw(fates, faces, variables, roll.throw.rolls + 1, gone)

    def _gone(self, deck: Dice, roll: Roll) -> tuple[Face, ...]:
        """The cards that have left a deck, with those of this roll."""
        span = self.rules.spans[deck.name]
        cards = zip(roll.faces[span], roll.throw.fates[span], strict=True)
        drawn = [face for face, fate in cards if fate is Fate.ROLL and face is not None]
        return tuple(sorted([*dict(roll.throw.gone).get(deck.name, ()), *drawn]))

    def short_deck(self, throw: Throw) -> Dice | None:
        """A deck with fewer cards left than a throw draws from it."""
        for deck, (name, gone) in zip(self.rules.decks_drawn_again, throw.gone, strict=True):
            cards_left = deck.ways - len(gone)  # `ways` is the number of cards in the full deck
            cards_wanted = throw.fates[self.rules.spans[name]].count(Fate.ROLL)
            if cards_wanted > cards_left:
                return deck
        return None

    def fates(self, move: Move, roll: Roll) -> tuple[Fate, ...]:
        """What a move does with each die."""
        counts = dict(move.count)
        fates: list[Fate] = []
        for dice in self.rules.dice:
            span = self.rules.spans[dice.name]
            if dice.name in counts:
                fates += _fates_afresh(dice, counts[dice.name], roll.scope)
            else:
                fates += _fates_by_tests(
                    move, dice, roll.faces[span], roll.throw.fates[span], roll.scope
                )
        return tuple(fates)


def cannot_stop(strategy: Strategy, faces: Iterable[Face | None]) -> InputError:
    """The error for a stop in a game that has no score for stopping."""
    shown = ", ".join(str(face) for face in faces if face is not None)
    cause = f"the player stops on {shown}, but the game has no score for stopping"
    fix = "add score under [turn], or a rule that rolls."
    if not strategy.rules:
        fix = "add score under [turn]; or to go on, add [strategies] with go = [{ roll = true }]."
    elif any(move.dice_expressions for move in strategy.moves):
        fix += " A move that leaves no die to roll, as a count of 0 does, is a stop too."
    return strategy.place.error(cause, fix)


def too_few_cards(rule: Rule, deck: Dice) -> InputError:
    """The error for a move that empties a deck."""
    cause = f"this move can draw more cards than the deck '{deck.name}' has left of its {deck.ways}"
    fix = "stop sooner, with a rule, an end or a rerolls setting. Cards go back only between turns."
    return rule.place.error(cause, fix)


def _dice_names(
    dice: Dice, faces: tuple[Face | None, ...], fates: tuple[Fate, ...]
) -> dict[str, Any]:
    """The names by which expressions read a die or a pool."""
    if not dice.is_pool:
        return {dice.name: faces[0]}
    present = [(face, fate) for face, fate in zip(faces, fates, strict=True) if face is not None]
    return {
        dice.name: tuple(face for face, _ in present),
        in_play(dice.name): tuple(face for face, fate in present if fate is not Fate.ASIDE),
        set_aside(dice.name): tuple(face for face, fate in present if fate is Fate.ASIDE),
    }


def _fates_afresh(dice: Dice, count: Expression | None, scope: dict[str, Any]) -> list[Fate]:
    """The fates of a pool that starts again: `count` dice, or all, are rolled and the rest out."""
    if dice.is_laid_out:  # like the tiles of Shut the Box, which are never rolled
        return [Fate.KEEP] * dice.count
    wanted = count(scope) if count else dice.count
    return [Fate.ROLL if number <= wanted else Fate.OUT for number in range(1, dice.count + 1)]


def _fates_by_tests(
    move: Move, dice: Dice, faces: tuple[Any, ...], before: tuple[Fate, ...], scope: dict[str, Any]
) -> Iterator[Fate]:
    """Each die's fate, by the first of the move's tests that it passes. Aside or out is final.

    A test can read a die's `face`, `copy` and `rank`. The faces 5, 2, 5 are the copies 1, 1, 2 of
    their face, and have the ranks 1, 3, 2 from the highest.
    """
    tests = [(move.drop, Fate.OUT), (move.aside, Fate.ASIDE), (move.keep, Fate.KEEP)]
    otherwise = Fate.ROLL if move.can_roll(dice) else Fate.KEEP
    seen: list[Face] = []
    for face, fate in zip(faces, before, strict=True):
        if fate in (Fate.ASIDE, Fate.OUT):
            yield fate
        elif dice.name not in move.pools:  # the move does not test these dice one by one
            yield otherwise
        else:
            seen.append(face)
            copy = seen.count(face)
            rank = copy + sum(other > face for other in scope[in_play(dice.name)])
            die_scope = {**scope, "face": face, "copy": copy, "rank": rank}
            yield next((new for test, new in tests if test and test(die_scope)), otherwise)
