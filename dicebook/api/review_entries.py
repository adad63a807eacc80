"""Check the `reviews` argument of `grade`: the marks and comments that the caller gives students.

It stands in for typing in review.xlsx, and is like {"7": {"override": 85, "comment": "Good"}}.
Each student's ID has an *entry*, with any of these keys:

    override     a mark that replaces the one that dicebook gives
    report       the mark for the student's report
    comment      a comment for the student
    earlier      only [], which dismisses what was typed for the student's earlier work
    name, work   whom the entry was typed for, and a digest of their files at that time
"""

from collections.abc import Mapping
from typing import Any

from dicebook.game.reading.entry import Entry, option
from dicebook.gradebook.entry_in_force import GivenEntry
from dicebook.results.grades import HIGHEST_MARK, OUT_OF

_ENTRY_KEYS = ("override", "report", "comment", "earlier", "name", "work")


def checked_entries(given: Mapping[str, Mapping[str, Any]]) -> dict[str, GivenEntry]:
    return {id_: _checked_entry(id_, fields) for id_, fields in given.items()}


def _checked_entry(id_: str, fields: Mapping[str, Any]) -> GivenEntry:
    typed: dict[str, Any] = {}
    for key, value in fields.items():
        field = option(f"Student {id_}'s {key}", value)  # its errors name the student and the key
        field.holding(key).one_of(_ENTRY_KEYS, "key")  # raises for an unknown key
        if key in ("override", "report"):
            typed[key] = _mark(field)
        elif key == "earlier":
            if value != []:
                raise field.expected("an empty list, which dismisses the earlier entries")
            typed[key] = []
        else:
            typed[key] = str(value or "")
    name = typed.pop("name", "")
    work = typed.pop("work", "")
    return GivenEntry(typed, name, work)


def _mark(field: Entry) -> float | None:
    if field.value is None:
        return None
    # Marks above OUT_OF are allowed for a bonus, but the advice gives only the usual range.
    if not 0 <= field.number() <= HIGHEST_MARK:
        raise field.error(f"{field.value} is not a mark", f"give a number from 0 to {OUT_OF}.")
    return float(field.number())
