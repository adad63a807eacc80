"""Read a whole game file: `game_text` decodes its bytes, and `read_game` makes a `Game` of them.

`read_game` hands each large section to its own module, and reads [words] and [marks] itself.

An `Entry` is a value of the file with its place, for errors. A missing one is false.
"""

import re
from dataclasses import replace
from itertools import product

from dicebook.decoding import text_file
from dicebook.errors import InputError
from dicebook.game import language, limits
from dicebook.game.expression import Value
from dicebook.game.model import Game, MarkScheme, Part, Source, Words
from dicebook.game.reading.entry import Entry, read_document
from dicebook.game.reading.formats import read_format, refuse_or_warn
from dicebook.game.reading.parts import read_parts
from dicebook.game.reading.settings import read_settings
from dicebook.game.reading.settings_in_force import Settings
from dicebook.game.reading.sum_tables import read_sum_tables
from dicebook.game.reading.sweeps import read_sweeps
from dicebook.game.reading.traps import traps_in, unread_settings
from dicebook.game.turn_model import CUT_OFF

# The first bytes of other kinds of file that are given by mistake.
_OTHER_FILE_KINDS = {
    b"PK\x03\x04": "a workbook or another zipped document",
    b"%PDF": "a PDF",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"{\\rtf": "a rich-text document",
}


def game_text(data: bytes, file: str) -> str:
    """Decode a game file, whatever encoding and line ends an editor saved it with."""
    for start, kind in _OTHER_FILE_KINDS.items():
        if data.startswith(start):
            raise _not_a_game_file(file, f"this is {kind}, not a game file")
    if len(data) > limits.FILE_BYTES:
        raise _not_a_game_file(file, f"the file is over {limits.FILE_BYTES:,} bytes")
    saved = text_file(data)
    if saved is None:
        raise _not_a_game_file(file, "the file is not text")
    # Word processors and web pages put no-break spaces where TOML wants plain ones.
    text = re.sub("\r\n?", "\n", saved.text).replace("\xa0", " ")
    if not text.strip():
        raise _not_a_game_file(file, "the file is empty")
    return text


def _not_a_game_file(file: str, cause: str) -> InputError:
    fix = "give a .toml game file saved as plain text; 'dicebook new FILE' writes one."
    return InputError(file, cause, fix, "not-a-game-file")


def read_game(source: Source) -> Game:
    """Read and check every section but [[mistakes]], which `usual_mistakes` reads when needed."""
    document = read_document(source.text, source.file)
    read_format(document["format"])  # raises if it is missing or too new
    document.check_keys(language.TOP_KEYS | language.SECTIONS)
    settings = read_settings(document, source.changes)
    words = _read_words(document["words"])
    parts = read_parts(document, source, settings, words)
    _check_changes_take_effect(settings, parts)
    game = Game(
        source=source,
        title=settings.title(document["title"].or_default(source.name[: limits.TITLE_CHARACTERS])),
        summary=settings.prose(document["summary"]),
        teaches=settings.prose(document["teaches"]),
        rules_text=settings.prose(document["rules"]),
        closing_text=settings.prose(document["closing"]),
        words=words,
        settings=tuple(settings.fixed.values()),
        inputs=tuple(settings.inputs.values()),
        parts=parts,
        sweeps=read_sweeps(document["sweeps"], parts, settings),
        sum_tables=read_sum_tables(document["sums"], parts, settings),
        marks=_read_marks(document["marks"]),
        stated=_names_stated(document, parts),
    )
    # What can be played but was probably not meant is an error, or in format 1 a warning.
    traps = [*traps_in(document, parts), *unread_settings(document, settings)]
    return replace(game, warnings=refuse_or_warn(document, traps))


def _names_stated(document: Entry, parts: tuple[Part, ...]) -> frozenset[str]:
    """Find the names that the rules or a played strategy state in words, as in "Hold at {k}"."""
    played = {strategy.name for part in parts for strategy in part.players}
    texts = [document["rules"]]
    for name, entry in document["strategies"].items():
        if name in played:
            texts.append(entry.long_form("rules")["text"])
    names = {name for text in texts for name in re.findall(r"\{(\w+)\}", str(text.value))}
    for name, phrase in document["phrases"].items():
        # A phrase such as { from = "low", to = "high" } states the names at its two ends.
        if name in names and isinstance(phrase.value, dict):
            names.update(map(str, phrase.value.values()))
    return frozenset(names)


def readings(game: Game) -> list[tuple[dict[str, Value], Game]]:
    """Read the game under every combination of the ways in which its rules can be understood.

    Each comes with the settings that give it, such as {"rerolls": 1, "standings": "current"}. The
    values in force are among those tried, even if the file does not list them as readings.
    """
    values_by_name = {
        setting.name: dict.fromkeys([*setting.readings, setting.value])
        for setting in game.readings_used
    }
    games = []
    for values in product(*values_by_name.values()):
        changes = dict(zip(values_by_name, values, strict=True))
        games.append((changes, read_game(game.source.changed(changes))))
    return games


def _check_changes_take_effect(settings: Settings, parts: tuple[Part, ...]) -> None:
    """Refuse a --set that would do nothing, because every part overrides it."""
    for name, change in settings.changed.items():
        if all(name in part.own_settings for part in parts):
            cause = f"every part sets '{name}' for itself"
            fix = "change it in a copy of the file ('dicebook new --from')."
            raise change.place.error(cause, fix, "set-by-every-part")


def _read_words(table: Entry) -> Words:
    """Read [words]: what the game calls a round, a score, stopping and rolling."""
    table.check_keys(language.WORDS_KEYS)
    words = {key: entry.label() for key, entry in table.items()}
    if "round" in words:
        words.setdefault("rounds", words["round"] + "s")
    if words.get("stop", "").lower() == CUT_OFF:  # a sheet's word for a turn that ran out of room
        raise table["stop"].error(f"'{CUT_OFF}' has another meaning", "choose another word.")
    return Words(**words)


def _read_marks(table: Entry) -> MarkScheme:
    """Read [marks]: how a part's marks are shared out."""
    table.check_keys(language.MARKS_KEYS)
    marks = MarkScheme(**{key: entry.whole(0, 100) for key, entry in table.items()})
    has_only_strategy_marks = marks.dice == marks.rules == marks.rounds == marks.figures == 0
    if has_only_strategy_marks:
        fix = "give some marks to dice, rules, rounds or figures."
        raise table.error("a part with no choice to make would be worth nothing", fix)
    return marks
