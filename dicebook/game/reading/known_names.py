"""Tell the parser which names an expression may use, and word the error for any other.

The names differ from place to place in a game file. A pool's `count` may use only settings and
inputs, while a turn's `score` may use the dice as well.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from dicebook.errors import InputError, suggest
from dicebook.game.expression import Node
from dicebook.game.reading.entry import Entry
from dicebook.game.reading.spelling import WordsOfName
from dicebook.game.turn_model import CHOSEN


@dataclass(frozen=True)
class KnownNames:
    """The names that an expression may use."""

    meaning: Callable[[str], Node | None]
    """Gives the tree that a name stands for, or None if the name is unknown."""
    names: Iterable[str]
    """The names to suggest in place of an unknown one."""
    words: WordsOfName = lambda name: None
    """Gives the words that a name can hold, such as a coin's faces, where they are known."""

    def error_for_unknown(self, name: str, entry: Entry) -> InputError:
        """The error for an unknown name in an entry of the file, with the likeliest fix."""
        if name == CHOSEN:
            cause = f"'{CHOSEN}' is the dice picked in a free choice, and there is none here"
            fix = f'use it in turn.choices, as in {{ aside = "any", when = "size({name}) >= 1" }}.'
            return entry.error(cause, fix)
        cause = f"unknown name '{name}'"
        is_a_word = any(name in (self.words(known) or ()) for known in self.names)
        if is_a_word:  # as in coin == heads
            return entry.error(cause, f"a word needs quotes: '{name}'.")
        fix = suggest(name, self.names)
        # In start = "none", the author may have meant the word and written only TOML's quotes.
        # Variables get values at paths such as turn.variables.mood.start and rules[1].set.mood.
        last_two_keys = entry.place.path[-2:]
        is_a_variables_value = "start" in last_two_keys or "set" in last_two_keys
        if is_a_variables_value and entry.value == name:
            fix += f""" For a word, use two kinds of quotes: "'{name}'"."""
        return entry.error(cause, fix)
