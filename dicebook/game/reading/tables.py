"""Read [tables]: the lookup tables of a game, such as jump = { 4 = 14, 17 = 7 }.

An `Entry` is a value of the file with its place, for errors. Its `items` are a table's keys, each
with an entry of its own, and `is_word` is true of text that does not spell a number.
"""

from collections.abc import Iterable

from dicebook.game import limits
from dicebook.game.expression import Face, LookupTable, Value
from dicebook.game.reading.dice import read_faces
from dicebook.game.reading.entry import Entry
from dicebook.game.reading.naming import check_name

_EXAMPLE = "jump = { 4 = 14, 17 = 7 }"


def read_tables(section: Entry, taken: Iterable[str]) -> tuple[LookupTable, ...]:
    """Read every table. `taken` are the names that the file has already given to other things."""
    tables: dict[str, LookupTable] = {}
    for name, entry in section.items():
        check_name(name, entry, [*taken, *tables])
        tables[name] = _read_table(name, entry)
    return tuple(tables.values())


def _read_table(name: str, table: Entry) -> LookupTable:
    if not isinstance(table.value, dict):
        raise table.expected(f"each key with its entry, as in {_EXAMPLE}")
    items = [item for _, item in table.items()]
    if not 1 <= len(items) <= limits.TABLE_ENTRIES:
        fix = f"give 1 to {limits.TABLE_ENTRIES:,}, as in {_EXAMPLE}."
        raise table.error(f"the table has {len(items):,} entries", fix)
    for item in items:
        if isinstance(item.value, dict | list):
            raise item.expected("one number or word for each key, which is a whole number or word")

    # Dice are looked up by their faces, so a key is anything that a face can be.
    # Each key is wrapped as an Entry in its item's place, so that an error points to that line.
    key_entries = [item.holding(key) for key, item in table.items()]
    keys = read_faces(key_entries, "key")
    has_words = items[0].is_word
    entries: dict[Face, Value] = {}
    for key, item in zip(keys, items, strict=True):
        if key in entries:
            raise item.error(f"the key {key} is given twice", "remove one.")
        if item.is_word != has_words:
            raise item.error("the entries mix words and numbers", "make them all one or the other.")
        entries[key] = item.label() if has_words else item.number()
    return LookupTable(name, tuple(entries.items()))
