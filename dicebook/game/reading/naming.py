"""Check a name that a game file gives to a die, setting or the like, and make its label."""

import re
from collections.abc import Iterable

from dicebook.game import language
from dicebook.game.reading.entry import Entry
from dicebook.game.reading.syntax import KEYWORDS

NAME = re.compile("[A-Za-z][A-Za-z0-9_]{0,39}")


def check_name(name: str, entry: Entry, taken: Iterable[str]) -> None:
    """Refuse a name that is malformed, reserved or already taken, in any mix of cases."""
    if not NAME.fullmatch(name):
        fix = "use up to 40 letters A to Z, digits and underscores; 'label' takes any text."
        raise entry.error(f"'{name:.60}' cannot be a name", fix)
    meaning = language.RESERVED_NAMES.get(name.lower())
    if name in KEYWORDS:
        meaning = "part of an expression"
    if meaning:
        cause = f"'{name}' already has a meaning in game files: {meaning}"
        raise entry.error(cause, "choose another name.")
    if name.lower() in {other.lower() for other in taken}:
        raise entry.error(f"the name '{name}' is used twice", "choose another name.")


def default_label(name: str) -> str:
    """Make a label of a name: turn_total becomes "Turn total"."""
    return name[:1].upper() + name[1:].replace("_", " ")
