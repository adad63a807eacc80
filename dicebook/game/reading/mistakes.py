"""Read [[mistakes]]: the game as students often get it wrong.

A mistake gives other values for some keys of the file, such as `dice.a.sides = 5`. These are merged
into the document, and its parts are read again.

An `Entry` is a value of the file with its place, for errors. A missing one is false.
`entry.holding(value)` is another value whose errors are reported at that entry's place.
"""

from dicebook.errors import InputError
from dicebook.game import language, limits
from dicebook.game.model import Game, Mistake, Part
from dicebook.game.reading.entry import Entry, read_document
from dicebook.game.reading.formats import refuse_or_warn
from dicebook.game.reading.parts import read_parts
from dicebook.game.reading.settings import read_settings
from dicebook.game.reading.settings_in_force import Settings
from dicebook.game.reading.traps import traps_in

_CHANGEABLE_SECTIONS = ("tables", "dice", "turn", "strategies")


def usual_mistakes(game: Game, *, in_every_part: bool = False) -> list[Mistake]:
    """Read the mistakes that can be made under the settings in force.

    `read_game` skips them, for speed. With `in_every_part`, each is also made in the parts that the
    file does not list for it, as a student might.
    """
    document = read_document(game.source.text, game.source.file)
    settings = read_settings(document, game.source.changes)
    found: dict[tuple[str, str], Mistake] = {}
    for entry in document["mistakes"].as_list(limits.RULES):
        entry.check_keys(language.MISTAKE_KEYS)
        label = settings.title(entry["label"])
        names = _names_of_its_parts(entry, game)
        every_part = _read_parts_with(entry, document, game)
        its_parts = [part for part in every_part if part.name in names]
        _check_changes_something(entry, its_parts, game)
        if not _can_be_made(entry, document, game, settings):
            continue
        for part in every_part if in_every_part else its_parts:
            # Mistakes for different parts may share a label, and meet once they are in every part.
            if (label, part.name) in found and not in_every_part:
                raise entry["label"].error("another mistake has this label", "give each its own.")
            found[label, part.name] = Mistake(label, part)
    return list(found.values())


def _names_of_its_parts(mistake: Entry, game: Game) -> set[str]:
    """The parts that the file lists for a mistake. By default, that is the first."""
    known = [part.name for part in game.parts]
    listed = mistake["part"].or_default(known[0]).as_list(limits.PARTS)
    return {item.one_of(known, "part") for item in listed}


def _can_be_made(mistake: Entry, document: Entry, game: Game, in_force: Settings) -> bool:
    """Whether the [settings] that a mistake needs, as in only = { rerolls = 1 }, are in force."""
    needed = read_settings(document, game.source.changes, mistake["only"])
    return needed.fixed == in_force.fixed  # `fixed` leaves out the [inputs]


def _check_changes_something(mistake: Entry, mistaken_parts: list[Part], game: Game) -> None:
    """Refuse a mistake that leaves one of its parts playing as it should."""
    right_parts = {part.name: part for part in game.parts}
    for part in mistaken_parts:
        is_harmless = _what_decides_scores(part) == _what_decides_scores(right_parts[part.name])
        # A --set may happen to make a mistake harmless, and that is no slip in the file.
        if is_harmless and not game.source.changes:
            fix = "check its part, and the names of what it replaces."
            raise mistake.error(f"this mistake changes nothing in '{part.title}'", fix)


def _read_parts_with(mistake: Entry, document: Entry, game: Game) -> tuple[Part, ...]:
    """Read the file's parts again, with a mistake merged in."""
    # A mistake may change dice and strategies, but a new name for either is a misspelling.
    for section, what in (("dice", "die"), ("strategies", "strategy")):
        for name, replacement in mistake[section].items():
            name_as_entry = replacement.holding(name)
            name_as_entry.one_of(document[section].keys(), what)  # raises if it is unknown
    sections = mistake.holding({key: mistake[key] for key in _CHANGEABLE_SECTIONS if mistake[key]})
    merged = _merged(document, sections)
    settings = read_settings(document, game.source.changes)
    try:
        parts = read_parts(merged, game.source, settings, game.words)
        refuse_or_warn(document, traps_in(merged, parts))
        return parts
    except InputError as error:
        is_within_the_mistake = ", mistakes" in error.place  # "pig.toml, line 9, mistakes[1].turn"
        if is_within_the_mistake:
            raise
        cause = f"this mistake breaks {error.place}, where {error.cause}"
        raise mistake.error(cause, "change that in the mistake too.") from error


def _merged(written: Entry, replacement: Entry) -> Entry:
    """Merge two tables key by key; any other value is replaced. Each value keeps its own place."""
    if not (isinstance(written.value, dict) and isinstance(replacement.value, dict)):
        return replacement
    replaced = {key: _merged(written[key], item) for key, item in replacement.items()}
    return written.holding(written.value | replaced)


def _what_decides_scores(part: Part) -> list[object]:
    return [
        part.rules.dice,
        part.rules.expressions,
        part.rules.definitions(part.names_used_by_anyone),
        [strategy.play for strategy in part.players],
    ]
