"""Read [settings], [inputs] and [phrases], with any changes from --set, into a `Settings`.

    [settings]  sides = 6             fixed when the workbook is built, so it can shape the dice
    [inputs]    goal = 100            a number in a cell that a user can edit
    [phrases]   top = "2 * sides"     worked out from those, only to stand in a text as {top}

A setting's `readings` are its values under each way to understand an ambiguous rule.
Two settings have a meaning in every game that lists them: `rerolls` and `standings`.

An `Entry` is a value from the file, with its place for errors. It is false if its key was left out.
`holding` gives another value at that place. `long_form("value")` reads 6 as { value = 6 }.
"""

import math
from collections.abc import Mapping
from dataclasses import replace

from dicebook.errors import suggest
from dicebook.game import language, limits
from dicebook.game.expression import Kind, Number, Value, show
from dicebook.game.reading.entry import Entry, option
from dicebook.game.reading.naming import check_name, default_label
from dicebook.game.reading.parser import parse
from dicebook.game.reading.settings_in_force import Settings
from dicebook.game.settings import STANDINGS, UNLIMITED, Input, Setting, describe_range, in_range

_MOST_READINGS = 10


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
    # A name that only a phrase reads has no effect on play, so it is noted as used in text.
    for_phrases = replace(settings, used_in_rules=settings.used_in_text)
    phrases = {}
    for name, entry in document["phrases"].items():
        check_name(name, entry, settings.names)
        phrases[name] = _read_phrase(entry, for_phrases)
    return replace(settings, phrases=phrases)


def _read_changes(
    document: Entry, changes: Mapping[str, str], overrides: Entry | None
) -> dict[str, Entry]:
    """The value that replaces the file's own, for each name that has one."""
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
    entry.check_keys(language.SETTING_KEYS)
    label = entry["label"].or_default(default_label(name)).label(limits.TITLE_CHARACTERS)
    listed = entry["readings"].as_list(_MOST_READINGS)
    readings = tuple(_setting_value(name, reading, entry) for reading in listed)
    value = _setting_value(name, entry["value"], entry)
    if change is not None:
        # A setting whose readings are words can be changed to no other word. `rerolls` and
        # `standings` have checks of their own.
        words = [word for word in (value, *readings) if isinstance(word, str)]
        if readings and words and name not in language.SPECIAL_SETTINGS:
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
    entry.check_keys(language.INPUT_KEYS)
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
        return show(parse(entry, settings.known_names)(inputs))
    entry.check_keys(language.PHRASE_KEYS)
    low = parse(entry["from"], settings.known_names, Kind.NUMBER)(inputs)
    high = parse(entry["to"], settings.known_names, Kind.NUMBER)(inputs)
    first, last = math.ceil(low), math.floor(high)
    if last < first:
        return f"{show(low)} to {show(high)} (that is, never)"
    if last == first:
        return str(first)
    if last == first + 1:
        return f"{first} or {last}"
    return f"{first} to {last}"
