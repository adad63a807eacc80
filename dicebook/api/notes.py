"""The notes that come with a game's answers: how its rules were read, and what is not exact.

A `Note` is a sentence with a `code`, by which a program can tell what kind of note it is.
"""

from collections.abc import Sequence

from dicebook.api.results import NOTATION
from dicebook.errors import Note
from dicebook.game import Game
from dicebook.game.notation import is_notation
from dicebook.results.answers import PartAnswer, SweepAnswer
from dicebook.results.wording import about_the_means, sweep_finding


def notes_on(game: Game, answers: Sequence[PartAnswer]) -> list[str]:
    """The notes that go with any exact answers."""
    return [*notes_on_readings(game), *notes_on_means(game, answers)]


def notes_on_readings(game: Game) -> list[Note]:
    """Say how any dice notation was read, and how each ambiguous rule was understood."""
    notes = notes_on_notation(game)
    for setting in game.readings_used:
        notes.append(Note(setting.meaning, code="reading", field=setting.name))
    return notes


def notes_on_notation(game: Game) -> list[Note]:
    """Put a game into words, if it was given in dice notation such as 4d6kh3."""
    if not is_notation(game.source.file):
        return []
    return [Note(f"{game.source.file} is read like this. {game.rules_text}", code=NOTATION)]


def notes_on_means(game: Game, answers: Sequence[PartAnswer]) -> list[Note]:
    """Say which means had to be simulated, or are rough, or do not exist."""
    return [Note(caution, code="inexact") for caution in about_the_means(game, answers)]


def notes_on_sweeps(game: Game, answers: Sequence[SweepAnswer]) -> list[Note]:
    """Say, for each sweep over an input, which of the input's values is the best."""
    return [
        Note(sweep_finding(sweep, answer), code="sweep", field=sweep.input)
        for sweep, answer in zip(game.sweeps, answers, strict=True)
    ]
