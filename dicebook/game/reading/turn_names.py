"""Read a turn's values and variables, and tell the parser what each name in an expression means.

A value is worked out afresh at each roll. A variable has a `start` and a `next`, and is carried
from roll to roll. A file may define them in any order:

    values.double = "2 * total"
    variables.total = { start = 0, next = "total + die" }

To check the types in `double`, the parser must know what `total` is. So each definition is read at
the moment that its name is first looked up, and is listed once it has been read. Here `total` is
listed before `double`. That is an order in which they can be worked out, and the sheet's columns
follow it.

A name's "meaning" is the node that the parser puts in its place: a `Constant`, or a `Name` with its
type. A `KnownNames` gives the parser those meanings. Some names are spelt like calls:
`previous("total")` is just the name "previous(total)". That is the variable before this roll, and
`new("total")` is the variable after it.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from dicebook.game import language, limits
from dicebook.game.evaluation import Expression
from dicebook.game.expression import (
    Call,
    Constant,
    Kind,
    LookupTable,
    Name,
    Node,
    TableName,
    gained,
    in_play,
    new,
    previous,
    set_aside,
)
from dicebook.game.reading.entry import Entry
from dicebook.game.reading.known_names import KnownNames
from dicebook.game.reading.naming import check_name, default_label
from dicebook.game.reading.parser import constant, parse
from dicebook.game.reading.settings_in_force import Settings
from dicebook.game.reading.spelling import possible_words
from dicebook.game.turn_model import STANDING_NAMES, Dice, Quantity


class _Definition(NamedTuple):
    """A value or a variable, once it is parsed."""

    expression: Expression
    """What it is after a roll."""
    start: Expression | None = None
    """What it is before the first roll. Only a variable has one."""


class TurnNames:
    """All that a turn's expressions can name: settings, dice, tables, values and variables."""

    def __init__(
        self,
        turn: Entry,
        settings: Settings,
        dice: tuple[Dice, ...],
        tables: tuple[LookupTable, ...],
        rounds: int | None,
    ) -> None:
        self.settings = settings
        self.dice = dice
        self.tables = tables
        self.rounds = rounds
        self.quantities: list[Quantity] = []
        """The values and variables, each after those that it uses."""

        # What the names mean: those that hold for a whole turn, and those that change at each roll.
        self._per_turn: dict[str, Node] = {name: Name(name, Kind.NUMBER) for name in STANDING_NAMES}
        self._per_turn |= {table.name: TableName(table) for table in tables}
        if rounds is not None:
            self._per_turn["rounds"] = constant(rounds)
        self._per_roll: dict[str, Node] = {"roll": Name("roll", Kind.NUMBER)}
        self._words: dict[str, frozenset[str] | None] = {}
        """The words that each name can hold, where they are known."""
        for die_or_pool in dice:
            self._add_dice(die_or_pool)

        self._entries: dict[str, Entry] = {}
        """What the file writes for each value and variable."""
        self._starts: dict[str, Expression] = {}
        """The start of each variable that is not a tally."""
        self._being_read: list[str] = []
        """The definitions under way, each waiting for the next."""
        self._plain_names: defaultdict[str, set[str]] = defaultdict(set)
        """For each definition, the names in it that have no `new` or `previous`.

        traps.py reports those that could mean a variable either before this roll or after it.
        """
        self._declare_all(turn)
        self._read_all()

    def before_rolling(self) -> KnownNames:
        """The names that are known as the turn begins."""
        return KnownNames(
            meaning=lambda name: self.settings.meaning(name) or self._per_turn.get(name),
            names=[*self.settings.names, *self._per_turn],
        )

    def after_rolling(
        self, extra: Mapping[str, Node] = {}, extra_words: Mapping[str, frozenset[str]] = {}
    ) -> KnownNames:
        """The names that are known once the dice have landed, and any `extra` for one purpose."""
        return KnownNames(
            meaning=lambda name: extra.get(name) or self._meaning(name),
            # Names such as in_play(dice) are not worth suggesting.
            names=[name for name in [*self._all_names(), *extra] if "(" not in name],
            words=lambda name: extra_words.get(name) or self._words.get(name),
        )

    def _all_names(self) -> list[str]:
        return [*self.settings.names, *self._per_turn, *self._per_roll, *self._entries]

    def _meaning(self, name: str) -> Node | None:
        """Look a name up, reading its definition if that has not been done yet."""
        known = self.settings.meaning(name) or self._per_turn.get(name) or self._per_roll.get(name)
        if known is None and name in self._entries:
            return self._read(name)
        return known

    def _add_dice(self, dice: Dice) -> None:
        words = dice.words
        if dice.is_pool:
            names = [dice.name, in_play(dice.name), set_aside(dice.name)]
            kind = Kind.WORD_POOL if words else Kind.POOL
        else:
            names = [dice.name]
            kind = Kind.WORD if words else Kind.NUMBER
        for name in names:
            self._per_roll[name] = Name(name, kind)
            self._words[name] = words

    # The first pass learns which names there are.

    def _declare_all(self, turn: Entry) -> None:
        # `long_form` expands the shorthand: double = "2 * total" is double = { is = "2 * total" }.
        for name, entry in turn["values"].items():
            self._declare(name, entry.long_form("is"), language.VALUE_KEYS)
        for name, written in turn["variables"].items():
            entry = written.long_form("next")
            self._declare(name, entry, language.VARIABLE_KEYS)
            if not entry["tally"]:
                self._starts[name] = parse(entry["start"].or_default(0), self.before_rolling())
            elif entry["start"] or entry["next"]:
                needless = entry["start"] or entry["next"]
                cause = "a tally starts empty, and grows by itself"
                raise needless.error(cause, "leave this key out.")

    def _declare(self, name: str, entry: Entry, keys: language.Help) -> None:
        check_name(name, entry, self._all_names())
        if len(self._entries) == limits.RULES:
            fix = f"use at most {limits.RULES}."
            raise entry.error("there are too many values and variables", fix)
        entry.check_keys(keys)
        self._entries[name] = entry

    # The second pass reads their expressions.

    def _read_all(self) -> None:
        # A variable with no `next` is changed only by a move's `set`. It does not depend on this
        # roll's dice, so it is read first, to put its column first.
        changed_by_moves = [name for name in self._starts if not self._entries[name]["next"]]
        for name in [*changed_by_moves, *self._entries]:
            self._meaning(name)  # looking a name up reads its definition

    def _read(self, name: str) -> Node:
        """Read one value or variable, and return what its name means from now on."""
        entry = self._entries[name]
        self._check_not_circular(name)
        label = entry["label"].or_default(default_label(name)).label()
        self._being_read.append(name)
        if entry["tally"]:
            definition = self._read_tally(name, label)
        elif name in self._starts:
            definition = _Definition(self._read_next(name), self._starts[name])
        else:
            definition = _Definition(self._read_value(name))
        self._being_read.pop()
        return self._define(name, label, definition)

    def _check_not_circular(self, name: str) -> None:
        if name in self._being_read:
            since_itself = self._being_read[self._being_read.index(name) :]
            circle = " uses ".join([*since_itself, name])
            fix = "make one a variable, and write previous(name) for its value before this roll."
            raise self._entries[name].error(f"the names go in a circle ({circle})", fix)

    def _define(self, name: str, label: str, definition: _Definition) -> Node:
        """List a value or variable that has been read, and return what its name means."""
        expression, start = definition
        is_variable = start is not None
        if not is_variable and isinstance(expression.tree, Constant):
            self._per_turn[name] = expression.tree  # like a setting, it needs no column
            return expression.tree
        # A value changes at each roll if it reads a name that does.
        changing_names = {*self._per_roll, *map(previous, self._entries)}
        per_roll = is_variable or bool(expression.names & changing_names)
        is_shown = self._entries[name]["shown"].or_default(False).boolean()
        plain = frozenset(self._plain_names[name])
        self.quantities.append(
            Quantity(name, label, expression, start, per_roll, is_shown=is_shown, plain_names=plain)
        )
        meanings = self._per_roll if per_roll else self._per_turn
        meanings[name] = Name(name, expression.tree.kind)
        return meanings[name]

    def _read_value(self, name: str) -> Expression:
        expression = parse(self._entries[name]["is"], self._in_definition_of(name))
        self._words[name] = possible_words(expression.tree, self.after_rolling().words)
        return expression

    def _read_next(self, name: str) -> Expression:
        """Read a variable's `next`, in which its own name means its value before this roll."""
        kind = self._starts[name].tree.kind
        known_names = self._in_definition_of(name, {name: Name(previous(name), kind)})
        following = self._entries[name]["next"].or_default(name)  # by default, it is unchanged
        return parse(following, known_names, kind)

    def _read_tally(self, name: str, label: str) -> _Definition:
        """Make the start and the next of a tally: a pool that gains one value at each roll.

        `seen = { tally = "a + b" }` starts empty. Its next is previous(seen) with gained(seen)
        added, where gained(seen) is a new value defined as a + b.
        """
        known_names = self._in_definition_of(name)
        gain = parse(self._entries[name]["tally"], known_names)
        words = possible_words(gain.tree, known_names.words)
        self._words[name] = self._words[previous(name)] = words
        if isinstance(gain.tree, Name):
            newest = gain.tree
        else:  # the sheet needs it in a column, so it becomes a value of its own
            newest = Name(gained(name), gain.tree.kind)
            value = Quantity(newest.name, f"{label} gains", gain, start=None, per_roll=True)
            self.quantities.append(replace(value, plain_names=frozenset(self._plain_names[name])))
        kind = Kind.WORD_POOL if newest.kind is Kind.WORD else Kind.POOL
        # No file can call these two functions, since their names have spaces.
        start = Call("empty tally", (), kind)
        following = Call("tally with", (Name(previous(name), kind), newest), kind)
        return _Definition(replace(gain, tree=following), start=replace(gain, tree=start))

    def _in_definition_of(self, defined: str, extra: Mapping[str, Node] = {}) -> KnownNames:
        """The names that a value or variable can use. Only they may use `previous` and `new`."""
        usual = self.after_rolling(extra)

        def meaning(name: str) -> Node | None:
            if known := usual.meaning(name):
                self._plain_names[defined].add(name)
                return known
            return self._previous_or_new(name)

        return replace(usual, meaning=meaning)

    def _previous_or_new(self, name: str) -> Node | None:
        """What a name means if it is previous(variable) or new(variable), or else None."""
        for variable, entry in self._entries.items():
            is_variable = variable in self._starts or entry["tally"]
            if not is_variable or name not in (previous(variable), new(variable)):
                continue
            if name == new(variable):
                return self._meaning(variable)
            if variable in self._starts:
                return Name(name, self._starts[variable].tree.kind)
            tally = self._meaning(variable)
            assert tally is not None
            return Name(name, tally.kind)
        return None
