"""Write what the page shows before Python has loaded. `python -m page.gallery FOLDER` runs it."""

import sys
from pathlib import Path

import msgspec

import dicebook
from dicebook.game import language
from page import answers, games
from page.bar import Bar
from page.request import Request


def write_gallery(folder: Path) -> None:
    """Save each template's answers and index.json in a new folder, and language.json next to it."""
    folder.mkdir()
    index = []
    for name in dicebook.list_games():
        _save(folder / f"{name}.json", _results_by_job(Request(name)))
        about = dicebook.describe(name)
        index.append({"name": name, "title": about.title, "teaches": about.teaches})
    _save(folder / "index.json", index)
    _save(folder.parent / "language.json", _editor_help())


def _results_by_job(request: Request) -> dict[str, object]:
    """Do in advance the jobs that the page would ask Python for, on opening a game."""
    silent_bar = Bar(lambda message: None)
    return {
        "games.describe": games.describe(request, silent_bar),
        "answers.figures": answers.figures(request, silent_bar),
        "answers.best_play": answers.best_play(request, silent_bar),
    }


def _editor_help() -> dict[str, object]:
    """The sections, keys, functions and names of a game file, for the page's editor."""
    return {
        "sections": language.SECTIONS,
        "keysByPlace": language.KEYS_BY_PLACE | {"settings": language.SPECIAL_SETTINGS},
        "proseKeys": language.PROSE_KEYS,
        "functions": language.FUNCTION_HELP,
        "names": language.RESERVED_NAMES,
    }


def _save(path: Path, value: object) -> None:
    path.write_bytes(msgspec.json.encode(value, enc_hook=str))


if __name__ == "__main__":
    write_gallery(Path(sys.argv[1]))
