"""Read [settings], [inputs] and [phrases], apply --set to them, and put their values into text.

A setting is fixed when the workbook is built, so it can shape the dice. An input is a number in a
cell that can be edited. A phrase is text that is worked out from those two. Any of the three can
stand in a title or in prose as {name}.

Two settings have a meaning in every game that lists them: `rerolls` and `standings`.

An `Entry` is a value from the file, with its place for errors. It is false if its key was left out.
`holding` gives another value at that place. `long_form("value")` reads 6 as { value = 6 }.
"""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from dicebook.errors import suggest
from dicebook.game import limits
from dicebook.game.expression import Constant, Kind, Name, Node, Number, Value, show
from dicebook.game.place import OptionPlace
from dicebook.game.reading.entry import Entry
from dicebook.game.reading.parser import KnownNames, constant, parse
from dicebook.game.reading.syntax import KEYWORDS
from dicebook.game.settings import STANDINGS, UNLIMITED, Input, Setting, describe_range, in_range

NAME = re.compile("[A-Za-z][A-Za-z0-9_]{0,39}")
SPECIAL_SETTINGS = {
    "rerolls": "how often a player may re-roll",
    "standings": "which totals the players see",
}
_RESERVED_NAMES = {
    "round": "the number of this round",
    "rounds": "the number of rounds",
    "banked": "the player's total",
    "opponent": "the other player's total",
    "roll": "the number of this roll",
    "rolls": "the number of rolls in a turn",
    "score": "what a turn scores",
    "outcome": "how a turn ended",
    "other": "the other player's score",
    "turns": "the length of a game",
    "won": "whether a game was won",
    "face": "what one die of a pool shows",
    "rank": "a die's place in its pool",
    "copy": "which of some like dice one is",
    "any": "a free choice of dice",
    "true": "a condition that holds",
    "false": "a condition that fails",
}
_MOST_READINGS = 10
# A word in braces that is this like a known name, by difflib's ratio, is taken for a misspelling.
_MISSPELLING_RATIO = 0.75


def check_name(name: str, entry: Entry, taken: Iterable[str]) -> None:
    """Refuse a name that is malformed, reserved or already taken, in any mix of cases."""
    if not NAME.fullmatch(name):
        fix = "use up to 40 letters A to Z, digits and underscores; 'label' takes any text."
        raise entry.error(f"'{name:.60}' cannot be a name", fix)
    meaning = "part of an expression" if name in KEYWORDS else _RESERVED_NAMES.get(name.lower())
    if meaning:
        cause = f"'{name}' already has a meaning in game files: {meaning}"
        raise entry.error(cause, "choose another name.")
    if name.lower() in {other.lower() for other in taken}:
        raise entry.error(f"the name '{name}' is used twice", "choose another name.")


def default_label(name: str) -> str:
    """Make a label of a name: turn_total becomes "Turn total"."""
    return name[:1].upper() + name[1:].replace("_", " ")


def option(text: str, value: object, field: str | None = None) -> Entry:
    """Wrap a value that the caller gave, to be checked like one in a file. `text` is its place."""
    return Entry(value, OptionPlace(text, field=field), {})


@dataclass(frozen=True)
class Settings:
    """The settings, inputs and phrases in force, each by its name."""

    fixed: Mapping[str, Setting]
    """Those under [settings], which are fixed when the workbook is built."""
    changed: Mapping[str, Entry]
    """The values from --set or a part's `set`, so that an error can be reported there."""
    inputs: Mapping[str, Input] = field(default_factory=dict)
    phrases: Mapping[str, str] = field(default_factory=dict)
    read: set[str] = field(default_factory=set)
    """The settings and inputs that the rules have asked for so far."""
    shown: set[str] = field(default_factory=set)
    """Those that a text or a phrase has asked for."""

    @property
    def names(self) -> list[str]:
        """The names that an expression can use."""
        return [*self.fixed, *self.inputs]

    @property
    def vocabulary(self) -> KnownNames:
        return KnownNames(self.meaning, self.names)

    @property
    def input_values(self) -> dict[str, Number]:
        return {name: input_.value for name, input_ in self.inputs.items()}

    def meaning(self, name: str) -> Node | None:
        """What a name becomes in an expression: a setting is its value; an input stays a name."""
        self.read.add(name)
        if name in self.fixed:
            return constant(self.fixed[name].value)
        if name in self.inputs:
            return Name(name, Kind.NUMBER)
        return None

    def value_of(self, name: str, default: Value) -> Value:
        """The value of a setting, or the default if the file does not list it."""
        if name not in self.fixed:
            return default
        self.read.add(name)
        return self.fixed[name].value

    def fixed_number(self, entry: Entry) -> Entry:
        """Work out an entry that may be an expression of settings, such as "sides + 1"."""
        if not isinstance(entry.value, str):
            return entry
        tree = parse(entry, self.vocabulary, Kind.NUMBER).tree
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
                self.shown.add(name)
                return known[name]
            if get_close_matches(name, known, cutoff=_MISSPELLING_RATIO):
                raise entry.error(f"unknown name '{braces[0]}'", suggest(name, known))
            return braces[0]

        return re.sub(r"\{(\w+)\}", replacement, text)


def read_settings(
    document: Entry, changes: Mapping[str, str], overrides: Entry | None = None
) -> Settings:
    """Read the file's values, overridden by the `changes` of --set and then by `overrides`.

    `overrides` is a table of settings in the file, such as a part's `set`.
    """
    changed = _read_changes(document, changes, overrides)
    fixed: dict[str, Setting] = {}
    for name, entry in document["settings"].items():
        check_name(name, entry, fixed)
        fixed[name] = _read_setting(name, entry.long_form("value"), changed.get(name))
    settings = Settings(fixed, changed)
    for name, entry in document["inputs"].items():
        check_name(name, entry, settings.names)
        input_ = _read_input(name, entry.long_form("value"), settings)
        settings = replace(settings, inputs={**settings.inputs, name: input_})
    phrases = {}
    for name, entry in document["phrases"].items():
        check_name(name, entry, settings.names)
        phrases[name] = _read_phrase(entry, replace(settings, read=settings.shown))
    return replace(settings, phrases=phrases)


def _read_changes(
    document: Entry, changes: Mapping[str, str], overrides: Entry | None
) -> dict[str, Entry]:
    setting_names = document["settings"].keys()
    known = [*setting_names, *document["inputs"].keys()]
    changed = {}
    for name, text in changes.items():
        changed[name] = option(f"--set {name}={text:.40}", text.strip(), name)
        if name not in known:
            raise changed[name].error(f"this game has no setting '{name}'", suggest(name, known))
    if overrides:
        for key, entry in overrides.items():
            if key in known and key not in setting_names:
                cause = f"'{key}' is an input, whose one cell serves every part"
                raise entry.error(cause, "move it under [settings], or add a setting to it.")
            name = entry.holding(key).one_of(setting_names, "setting")
            changed[name] = entry
    return changed


def _read_setting(name: str, entry: Entry, change: Entry | None) -> Setting:
    entry.check_keys("value", "label", "readings", "min", "max")
    label = entry["label"].or_default(default_label(name)).label(limits.TITLE_CHARACTERS)
    listed = entry["readings"].as_list(_MOST_READINGS)
    readings = tuple(_setting_value(name, reading, entry) for reading in listed)
    value = _setting_value(name, entry["value"], entry)
    if change is not None:
        # A setting whose readings are words can be changed to no other word. `rerolls` and
        # `standings` have checks of their own.
        words = [word for word in (value, *readings) if isinstance(word, str)]
        if readings and words and name not in SPECIAL_SETTINGS:
            change.one_of(words, "value")
        value = _setting_value(name, change, entry)
    return Setting(name, label, value, readings)


def _setting_value(name: str, given: Entry, setting: Entry) -> Value:
    """Check a value that is `given` for a setting, against the setting's own table.

    The default sets the type: value = "red" takes words, 6 whole numbers, and 0.5 any number.
    """
    if name == "standings":
        return given.one_of(STANDINGS, "reading")
    if name == "rerolls":
        if given.value == UNLIMITED:
            return UNLIMITED
        if given.is_word:
            raise given.expected(f"'{UNLIMITED}' or a whole number")
        return given.whole(0, limits.ROLLS - 1)
    if setting["value"].is_word:
        return given.label()
    low = setting["min"].number() if setting["min"] else None
    high = setting["max"].number() if setting["max"] else None
    return _number_within(given, low, high, whole=isinstance(setting["value"].unquoted, int))


def _read_input(name: str, entry: Entry, settings: Settings) -> Input:
    entry.check_keys("value", "label", "min", "max")
    label = entry["label"].or_default(default_label(name)).label(limits.TITLE_CHARACTERS)
    low = settings.fixed_number(entry["min"]).number() if entry["min"] else None
    high = settings.fixed_number(entry["max"]).number() if entry["max"] else None
    whole = isinstance(entry["value"].unquoted, int)  # a default of 2.0 allows fractions
    value = _number_within(settings.changed.get(name, entry["value"]), low, high, whole=whole)
    return Input(name, label, value, low, high, whole)


def _number_within(entry: Entry, low: Number | None, high: Number | None, *, whole: bool) -> Number:
    number = entry.number()
    if not in_range(number, low, high, whole=whole):
        allowed = describe_range(low, high, whole=whole)
        raise entry.error(f"{show(number)} is out of range", f"give {allowed}.")
    return number


def _read_phrase(entry: Entry, settings: Settings) -> str:
    """Work out a phrase: "sides + 1" may give "7", and { from = 1, to = 2 } gives "1 or 2"."""
    inputs = settings.input_values
    if not isinstance(entry.value, dict):
        return show(parse(entry, settings.vocabulary)(inputs))
    entry.check_keys("from", "to")
    low = parse(entry["from"], settings.vocabulary, Kind.NUMBER)(inputs)
    high = parse(entry["to"], settings.vocabulary, Kind.NUMBER)(inputs)
    first, last = math.ceil(low), math.floor(high)
    if last < first:
        return f"{show(low)} to {show(high)} (that is, never)"
    if last == first:
        return str(first)
    if last == first + 1:
        return f"{first} or {last}"
    return f"{first} to {last}"
