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
    """Save each template's answers, the list of templates, and the editor's help."""
    folder.mkdir()
    listed = []
    unseen = Bar(lambda message: None)
    for name in dicebook.list_games():
        request = Request(name)
        done = {
            "games.describe": games.describe(request, unseen),
            "answers.figures": answers.figures(request, unseen),
            "answers.best_play": answers.best_play(request, unseen),
        }
        _save(folder / f"{name}.json", done)
        about = dicebook.describe(name)
        listed.append({"name": name, "title": about.title, "teaches": about.teaches})
    _save(folder / "index.json", listed)
    words = {
        "sections": language.SECTIONS,
        "keysByPlace": language.KEYS_BY_PLACE | {"settings": language.SPECIAL_SETTINGS},
        "proseKeys": language.PROSE_KEYS,
        "functions": language.FUNCTION_HELP,
        "names": language.RESERVED_NAMES,
    }
    _save(folder.parent / "language.json", words)


def _save(path: Path, value: object) -> None:
    path.write_bytes(msgspec.json.encode(value, enc_hook=str))


if __name__ == "__main__":
    write_gallery(Path(sys.argv[1]))
