"""`describe`, `list_games` and `new`: tell about a game, list the games, or start a new one."""

import os
from pathlib import Path

from dicebook.api.delivery import drafts_for
from dicebook.api.options import File, Settings
from dicebook.api.results import GAME
from dicebook.errors import InputError
from dicebook.game.expression import show
from dicebook.game.files import BLANK_GAME, gallery, load_game
from dicebook.game.model import Game, Part
from dicebook.results.description import Choice, Description, PartDescription
from dicebook.results.wording import capital, describe_strategies, whose


def describe(
    game: File = GAME, *, rounds: int | None = None, settings: Settings | None = None
) -> Description:
    """Read a game, and say what can be changed in it and what it reports. Nothing is solved.

    `game` is a template's name, a game file or dice notation. `rounds` and `settings` override the
    game file's.
    """
    loaded = load_game(game, settings, rounds)
    return Description(
        name=loaded.name,
        title=loaded.title,
        summary=loaded.summary,
        teaches=loaded.teaches,
        rules=loaded.rules_text.splitlines(),
        choices=_choices(loaded),
        rounds=next((part.rounds for part in loaded.parts if part.rounds), None),
        parts=[_describe_part(part) for part in loaded.parts],
        sweeps={sweep.name: sweep.title for sweep in loaded.sweeps},
        text=loaded.source.text,
    )


def list_games() -> dict[str, str]:
    """List the games that come with dicebook: a line about each, by its name."""
    return {game.name: game.summary for games in gallery().values() for game in games}


def new(file: File, *, start_from: File | None = None) -> Path:
    """Write a game file to edit, and return its path.

    It is a copy of the game `start_from`, or else of a blank game. A `file` with no suffix gets
    .toml. An existing file is never overwritten.
    """
    text = load_game(start_from or BLANK_GAME).source.text
    path = Path(file)
    if not path.name or path.name == "..":
        fix = "give a file name, such as my-game.toml."
        raise InputError(str(path), "this is a folder", fix, "bad-value", field="file")
    if not path.suffix:
        path = path.with_suffix(".toml")
    if os.path.lexists(path):
        cause = "this file already exists"
        raise InputError(str(path), cause, "choose another name.", "file-exists", field="file")
    # The draft is a scratch file, which is moved into place once it is complete.
    with drafts_for(path.parent, [path.name]) as (draft,):
        draft.write_text(text, encoding="utf-8")
    return path


def _choices(game: Game) -> list[Choice]:
    """The inputs and the settings, with the values that they have now."""
    choices = []
    for input_ in game.inputs:
        choices.append(Choice(input_.name, input_.label, show(input_.value), [], is_input=True))
    for setting in game.settings_shared:
        usual = [show(reading) for reading in setting.readings]
        value = show(setting.value)
        choices.append(Choice(setting.name, setting.label, value, usual, is_input=False))
    return choices


def _describe_part(part: Part) -> PartDescription:
    text = [*part.text.splitlines(), *describe_strategies(part)]
    labels = {figure.name: capital(whose(part, figure)) for figure in part.figures}
    shares = [figure.name for figure in part.figures if figure.gather == "share"]
    return PartDescription(part.name, part.title, text, labels, shares)
