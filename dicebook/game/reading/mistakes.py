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
from dicebook.game.reading.formats import refuse_or_warn, traps_in
from dicebook.game.reading.parts import read_parts
from dicebook.game.reading.settings import read_settings

_CHANGEABLE_SECTIONS = ("tables", "dice", "turn", "strategies")


def usual_mistakes(game: Game, *, in_every_part: bool = False) -> list[Mistake]:
    """Read the mistakes that can be made under the settings in force.

    `read_game` skips them, for speed. With `in_every_part`, each is also made in the parts that the
    file does not list for it, as a student might.
    """
    document = read_document(game.source.text, game.source.file)
    changes = game.source.changes
    settings = read_settings(document, changes)
    found: dict[tuple[str, str], Mistake] = {}
    for entry in document["mistakes"].as_list(limits.RULES):
        entry.check_keys(language.MISTAKE_KEYS)
        label = settings.title(entry["label"])
        parts = _mistaken_parts(game, document, entry, in_every_part)
        # A mistake may need certain [settings], as in only = { rerolls = 1 }. They are in force if
        # applying them changes nothing. `fixed` holds the [settings], without the [inputs].
        needed = read_settings(document, changes, entry["only"])
        if needed.fixed != settings.fixed:
            continue
        for part in parts:
            if (label, part.name) in found and not in_every_part:
                raise entry["label"].error("another mistake has this label", "give each its own.")
            found[label, part.name] = Mistake(label, part)
    return list(found.values())


def _mistaken_parts(game: Game, document: Entry, mistake: Entry, in_every_part: bool) -> list[Part]:
    """The parts as played with a mistake: those that it names, and by default the first.

    With `in_every_part`, all the parts come back, but only the named ones must be changed by it.
    """
    right_parts = {part.name: part for part in game.parts}
    named = mistake["part"].or_default(game.parts[0].name).as_list(limits.PARTS)
    names = {item.one_of(right_parts, "part") for item in named}
    parts = _read_parts_with(mistake, document, game)
    listed = [part for part in parts if part.name in names]
    for part in listed:
        is_harmless = _what_decides_scores(part) == _what_decides_scores(right_parts[part.name])
        # A --set may happen to make a mistake harmless, and that is no slip in the file.
        if is_harmless and not game.source.changes:
            fix = "check its part, and the names of what it replaces."
            raise mistake.error(f"this mistake changes nothing in '{part.title}'", fix)
    return list(parts) if in_every_part else listed


def _read_parts_with(mistake: Entry, document: Entry, game: Game) -> tuple[Part, ...]:
    """Read the file's parts again, with a mistake merged in."""
    # A mistake may change dice and strategies, but a new name for either is a misspelling.
    for section, what in (("dice", "die"), ("strategies", "strategy")):
        for name, change in mistake[section].items():
            name_as_entry = change.holding(name)
            name_as_entry.one_of(document[section].keys(), what)  # raises if it is unknown
    changes = mistake.holding({key: mistake[key] for key in _CHANGEABLE_SECTIONS if mistake[key]})
    merged, settings = _merged(document, changes), read_settings(document, game.source.changes)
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


def _merged(written: Entry, change: Entry) -> Entry:
    """Merge two tables key by key; any other value is replaced. Each value keeps its own place."""
    if not (isinstance(written.value, dict) and isinstance(change.value, dict)):
        return change
    changes = {key: _merged(written[key], item) for key, item in change.items()}
    return written.holding(written.value | changes)


def _what_decides_scores(part: Part) -> list[object]:
    return [
        part.rules.dice,
        part.rules.expressions,
        part.rules.definitions(part.names_used_by_anyone),
        [strategy.play for strategy in part.players],
    ]
