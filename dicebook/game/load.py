"""From a template's name or a file to a game."""

import os
from collections.abc import Mapping
from dataclasses import fields
from itertools import product
from pathlib import Path

from dicebook.errors import InputError, suggest
from dicebook.game import limits
from dicebook.game.entry import Entry, read_document
from dicebook.game.expression import Value
from dicebook.game.knobs import read_knobs
from dicebook.game.model import CUT_OFF, Game, Source, Words
from dicebook.game.read_parts import read_parts
from dicebook.game.read_studies import read_sum_tables, read_sweeps
from dicebook.game.templates import templates
from dicebook.game.text_file import read_text

_PROSE_KEYS = ("title", "summary", "rules", "closing", "words")
_GAME_KEYS = ("objective", "settings", "inputs", "dice", "turn", "strategies")
_STUDY_KEYS = ("figures", "parts", "sweeps", "sums")


def find_game(game: str | os.PathLike[str]) -> Path:
    """The file of a template, or the file of that name."""
    known = templates()
    if isinstance(game, str) and game.lower() in known:
        return known[game.lower()]
    path = Path(game)
    for candidate in (path, Path(f"{path}.toml")):
        if os.path.isfile(candidate):  # noqa: PTH113 (Path.is_file raises on an overlong name)
            return candidate
    if path.suffix or len(path.parts) != 1:
        raise InputError(str(game), "there is no such game file", "check the name and the folder.")
    raise InputError(str(game), "there is no such template or file", suggest(str(game), known))


def load_game(
    game: str | os.PathLike[str],
    changes: Mapping[str, object] | None = None,
    rounds: int | None = None,
) -> Game:
    path = find_game(game)
    file = path.name if path in templates().values() else str(path)
    texts = {name: str(value) for name, value in (changes or {}).items()}
    return read_game(Source(path.stem, file, read_text(path), texts, rounds))


def read_game(source: Source) -> Game:
    document = read_document(source.text, source.file)
    _check_format(document["format"])
    document.only("format", *_PROSE_KEYS, *_GAME_KEYS, *_STUDY_KEYS)
    knobs = read_knobs(document, source.changes)
    words = _read_words(document["words"])
    parts = read_parts(document, source, words)
    for name, change in knobs.changed.items():
        if all(name in part.own_settings for part in parts):
            cause = f"every part sets '{name}' for itself"
            raise change.error(cause, "change it in a copy of the file ('dicebook new --from').")
    return Game(
        source=source,
        title=knobs.title(document["title"].otherwise(source.name[: limits.TITLE_CHARACTERS])),
        summary=knobs.prose(document["summary"]),
        rules_text=knobs.prose(document["rules"]),
        closing_text=knobs.prose(document["closing"]),
        words=words,
        settings=tuple(knobs.settings.values()),
        inputs=tuple(knobs.inputs.values()),
        parts=parts,
        sweeps=read_sweeps(document["sweeps"], parts, knobs),
        sum_tables=read_sum_tables(document["sums"], parts, knobs),
    )


def readings(game: Game) -> list[tuple[dict[str, Value], Game]]:
    """The game under each combination of its settings' readings, the one in force among them."""
    open_ones = game.readings_used
    values = [dict.fromkeys([*setting.readings, setting.value]) for setting in open_ones]
    names = [setting.name for setting in open_ones]
    combinations = [dict(zip(names, each, strict=True)) for each in product(*values)]
    return [(each, read_game(game.source.changed(each))) for each in combinations]


def _check_format(entry: Entry) -> None:
    if not entry:
        raise entry.error("this key is missing", f"start the file with format = {limits.FORMAT}.")
    if (number := entry.whole(1, 10**6)) > limits.FORMAT:
        cause = f"the file is in format {number}, and this dicebook reads up to {limits.FORMAT}"
        raise entry.error(cause, "install a newer dicebook.")


def _read_words(table: Entry) -> Words:
    table.only(*(field.name for field in fields(Words)))
    words = {key: entry.label() for key, entry in table.items()}
    if "round" in words:
        words.setdefault("rounds", words["round"] + "s")
    if words.get("stop", "").lower() == CUT_OFF:
        raise table["stop"].error(f"'{CUT_OFF}' has another meaning", "choose another word.")
    return Words(**words)
