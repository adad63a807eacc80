"""Hold a game's settings, inputs and phrases, and put their values into expressions and texts.

A setting is fixed when the workbook is built, an input is a cell that a user can edit, and a phrase
is text that is worked out from those. With the setting sides = 6 and the input goal = 100:

    meaning("sides")                    the constant 6
    meaning("goal")                     the name `goal`, whose value may yet change
    fixed_number, of "sides + 1"        7
    prose, of "First to {goal} wins"    "First to 100 wins"

An `Entry` is a value of the file with its place, for errors. `holding` gives another value there.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches

from dicebook.errors import suggest
from dicebook.game import limits
from dicebook.game.expression import Constant, Kind, Name, Node, Number, Value, show
from dicebook.game.reading.entry import Entry
from dicebook.game.reading.known_names import KnownNames
from dicebook.game.reading.parser import constant, parse
from dicebook.game.settings import Input, Setting

# A word in braces that is this like a known name, by difflib's ratio, is taken for a misspelling.
_MISSPELLING_RATIO = 0.75


@dataclass(frozen=True)
class Settings:
    """The settings, inputs and phrases in force, each by its name."""

    fixed: Mapping[str, Setting]
    """Those under [settings], which are fixed when the workbook is built."""
    changed: Mapping[str, Entry]
    """The values from --set or a part's `set`, so that an error can be reported there."""
    inputs: Mapping[str, Input] = field(default_factory=dict)
    phrases: Mapping[str, str] = field(default_factory=dict)
    used_in_rules: set[str] = field(default_factory=set)
    """The names that the rules have looked up so far, so that an unused one can be reported."""
    used_in_text: set[str] = field(default_factory=set)
    """The names that a text or a phrase has looked up."""

    @property
    def names(self) -> list[str]:
        """The names that an expression can use."""
        return [*self.fixed, *self.inputs]

    @property
    def known_names(self) -> KnownNames:
        return KnownNames(self.meaning, self.names)

    @property
    def input_values(self) -> dict[str, Number]:
        return {name: input_.value for name, input_ in self.inputs.items()}

    def meaning(self, name: str) -> Node | None:
        """What a name becomes in an expression: a setting is its value; an input stays a name."""
        self.used_in_rules.add(name)
        if name in self.fixed:
            return constant(self.fixed[name].value)
        if name in self.inputs:
            return Name(name, Kind.NUMBER)
        return None

    def value_of(self, name: str, default: Value) -> Value:
        """The value of a setting, or the default if the file does not list it."""
        if name not in self.fixed:
            return default
        self.used_in_rules.add(name)
        return self.fixed[name].value

    def fixed_number(self, entry: Entry) -> Entry:
        """Work out an entry that may be an expression of settings, such as "sides + 1"."""
        if not isinstance(entry.value, str):
            return entry
        tree = parse(entry, self.known_names, Kind.NUMBER).tree
        if not isinstance(tree, Constant):
            cause = "this shapes the workbook, so it must be a fixed number"
            raise entry.error(cause, "use a number, or a setting, which compare can --vary.")
        # With count = "n" and --set n=0, an error about the number should point at the --set.
        to_blame = self.changed.get(entry.value, entry)
        return to_blame.holding(tree.value)

    def prose(self, entry: Entry) -> str:
        """Read paragraphs, one to a line however the file wrapped them, and fill in each {name}."""
        paragraphs = re.split(r"\n\s*\n", entry.or_default("").prose())
        lines = [" ".join(paragraph.split()) for paragraph in paragraphs]
        return self._fill("\n".join(lines), entry)

    def title(self, entry: Entry) -> str:
        """Read one line, and fill in each {name}."""
        return self._fill(entry.label(limits.TITLE_CHARACTERS), entry)

    def _fill(self, text: str, entry: Entry) -> str:
        """Put each value in the place of its {name}, and leave other braces alone."""
        named: dict[str, Setting | Input] = {**self.fixed, **self.inputs}
        known = {name: show(item.value) for name, item in named.items()} | dict(self.phrases)

        def replacement(braces: re.Match[str]) -> str:
            name = braces[1]
            if name in known:
                self.used_in_text.add(name)
                return known[name]
            if get_close_matches(name, known, cutoff=_MISSPELLING_RATIO):
                raise entry.error(f"unknown name '{braces[0]}'", suggest(name, known))
            return braces[0]

        return re.sub(r"\{(\w+)\}", replacement, text)
