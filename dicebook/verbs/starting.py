"""dicebook new."""

import os
from pathlib import Path

from dicebook.errors import InputError
from dicebook.game import load_game
from dicebook.game.templates import blank_game
from dicebook.verbs.delivery import deliver


def new(path: Path, start_from: str | os.PathLike[str] | None) -> Path:
    text = load_game(start_from or blank_game()).source.text
    if not path.name or path.name == "..":
        raise InputError(str(path), "this is a folder", "give a file name, such as my-game.toml.")
    path = path if path.suffix else path.with_suffix(".toml")
    if os.path.lexists(path):
        raise InputError(str(path), "this file already exists", "choose another name.")
    with deliver(path.parent, [path.name]) as (draft,):
        draft.write_text(text, encoding="utf-8")
    return path
