"""Read a TOML document into values that know their place, so that every error can name it.

For example, `document["dice"]["a"]["sides"].or_default(6).whole(2, 1000)` gives an int, or raises
"pig.toml, line 7, dice.a.sides: 1 is out of range; give a whole number from 2 to 1,000."
"""

import re
import tomllib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from dicebook.errors import InputError, suggest
from dicebook.game import limits
from dicebook.game.expression import Number, show, tidy
from dicebook.game.place import KeyPath, OptionPlace, Place
from dicebook.game.reading.key_lines import key_lines
from dicebook.game.reading.toml_errors import explain_toml_error

# If one of these is added at the end of a file, TOML takes it for a key of the last [section].
_TOP_LEVEL_KEYS = ("format", "objective", "summary", "teaches", "closing")
# 3, -2.5, .5 or 1/6
_NUMBER = re.compile(r"[-+]?(\d{1,30}(\.\d{0,30}|/[1-9]\d{0,30})?|\.\d{1,30})", re.ASCII)
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0b-\x1f\x7f\ufffe\uffff]")


@dataclass(frozen=True)
class Entry:
    """One value of the file, with its place. Its methods check the value and return it.

    A key that was left out gives an entry whose value is None. Only such an entry is false, so
    `if entry["goal"]` asks whether the key is there.
    """

    value: object
    place: Place
    lines: Mapping[KeyPath, int]
    """The line of every key in the file, from which the entries inside this one get theirs."""

    def __bool__(self) -> bool:
        return self.value is not None

    def error(self, cause: str, fix: str) -> InputError:
        return self.place.error(cause, fix)

    def expected(self, what: str) -> InputError:
        """The error for a value that is missing or of the wrong type."""
        if not self:
            return self.error("this key is missing", f"add it, as {what}.")
        if isinstance(self.value, dict):
            found = "a table"
        elif isinstance(self.value, list):
            found = "a list"
        else:
            found = f"{self.value!r:.60}"
        return self.error(f"{found} does not fit here", f"give {what}.")

    # Other values in the same place

    def holding(self, value: object) -> "Entry":
        """An entry with another value, whose errors are reported at this one's place.

        This lets a key, or a number within an expression, be checked as if it were a value.
        """
        return Entry(value, self.place, self.lines)

    def or_default(self, default: object) -> "Entry":
        """This entry or, if the key was left out, one that holds the default."""
        return self if self else self.holding(default)

    def long_form(self, key: str) -> "Entry":
        """Expand a shorthand into its table: with the key "sides", 6 becomes { sides = 6 }."""
        return self if isinstance(self.value, dict) else self.holding({key: self.value})

    # Tables and lists

    def __getitem__(self, key: str) -> "Entry":
        return self._child(key, self._table().get(key))

    def keys(self) -> list[str]:
        return list(self._table())

    def items(self) -> list[tuple[str, "Entry"]]:
        return [(key, self[key]) for key in self._table()]

    def check_keys(self, allowed: Collection[str]) -> None:
        """Refuse a table that has any other key."""
        for key, child in self.items():
            if key in allowed:
                continue
            is_misplaced = key in _TOP_LEVEL_KEYS and self.place.path != ()
            fix = "move it above the first [section]." if is_misplaced else suggest(key, allowed)
            raise child.error(f"unknown key '{key}'", fix)

    def as_list(self, most: int) -> list["Entry"]:
        """The items of a list. A lone item counts as a list of one, and a missing key as none."""
        if not isinstance(self.value, list):
            return [self] if self else []
        if len(self.value) > most:
            raise self.error(f"the list has {len(self.value):,} items", f"give at most {most:,}.")
        return [self._child(index, item) for index, item in enumerate(self.value)]

    def _table(self) -> dict[str, object]:
        if self.value is None:
            return {}
        if not isinstance(self.value, dict):
            raise self.expected("a table, such as { key = value }")
        return self.value

    def _child(self, step: str | int, value: object) -> "Entry":
        if isinstance(value, Entry):  # merged in from elsewhere in the file, so it keeps its place
            return value
        path = (*self.place.path, step)
        place = Place(self.place.file, self.lines.get(path, self.place.line), path)
        return Entry(value, place, self.lines)

    # Single values

    def prose(self, longest: int = limits.PROSE_CHARACTERS) -> str:
        """Text, which may be empty or have several lines."""
        if not isinstance(self.value, str):
            raise self.expected("text in quotes")
        if len(self.value) > longest:
            cause = f"the text has {len(self.value):,} characters"
            raise self.error(cause, f"shorten it to {longest:,}.")
        if _CONTROL_CHARACTER.search(self.value):
            raise self.error("the text holds a control character", "write \\\\ for a backslash.")
        return self.value.strip()

    def label(self, longest: int = limits.LABEL_CHARACTERS) -> str:
        """Short text that is not empty, put on one line."""
        words = self.prose(longest).split()
        if not words:
            raise self.error("the text is empty", "write a word or two.")
        return " ".join(words)

    def boolean(self) -> bool:
        if not isinstance(self.value, bool):
            raise self.expected("true or false")
        return self.value

    def one_of(self, known: Iterable[str], what: str) -> str:
        """One of the known names. `what` says what they are names of, such as "strategy"."""
        known = list(known)
        if not isinstance(self.value, str):
            raise self.expected(f'a name in quotes, such as "{known[0]}"' if known else "a name")
        word = self.label()
        if word not in known:
            raise self.error(f"unknown {what} '{word}'", suggest(word, known))
        return word

    @property
    def unquoted(self) -> object:
        """The value, with a number that was typed as text read as that number."""
        if not isinstance(self.value, str):
            return self.value
        text = self.value.strip()
        if not _NUMBER.fullmatch(text):
            return self.value
        return int(text) if text.lstrip("+-").isdigit() else Fraction(text)

    @property
    def is_word(self) -> bool:
        """Whether the value is text that does not spell a number."""
        return isinstance(self.unquoted, str)

    def number(self, what: str = "a number") -> Number:
        """An exact number: 0.1 is one tenth, and not the nearest float."""
        value = self.unquoted
        if isinstance(value, bool) or not isinstance(value, int | float | Fraction):
            raise self.expected(what)
        if not -limits.NUMBER < value < limits.NUMBER:
            raise self.error("the number is too large", "give one of at most 15 digits.")
        return tidy(Fraction(str(value)))

    def whole(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`."""
        what = f"a whole number from {low:,} to {high:,}"
        number = self.number(what)
        if not isinstance(number, int):
            raise self.error(f"{show(number)} is not a whole number", f"give {what}.")
        if not low <= number <= high:
            raise self.error(f"{show(number)} is out of range", f"give {what}.")
        return number


def read_document(text: str, file: str) -> Entry:
    """Parse TOML into the entry for the whole file."""
    try:
        return Entry(tomllib.loads(text), Place(file), key_lines(text))
    except tomllib.TOMLDecodeError as error:
        raise explain_toml_error(str(error), text, file) from error
    except (RecursionError, ValueError) as error:
        cause = "a value is nested too deeply or has too many digits"
        raise InputError(file, cause, "simplify it.", "game-file") from error


def option(text: str, value: object, field: str | None = None) -> Entry:
    """Wrap a value that the caller gave, to be checked like one in a file. `text` is its place."""
    return Entry(value, OptionPlace(text, field=field), {})
