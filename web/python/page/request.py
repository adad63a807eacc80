"""What the page sends with a job, and the files that it gets back."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

import dicebook
from dicebook.game import Game, load_game

ROUNDS = "rounds"
"""The name of the field for the rounds. No setting can have it, since every game reserves it."""
_LONGEST_NAME = 60

Json = dict[str, Any]


@dataclass(frozen=True)
class Download:
    """A file for the visitor to save."""

    name: str
    data: bytes

    @classmethod
    def of(cls, path: Path) -> "Download":
        return cls(path.name, path.read_bytes())


class Request(msgspec.Struct, rename="camel"):
    """A game, and the options of one job."""

    name: str = ""
    """A template, dice notation or, with `text`, the name of a game file."""
    text: str | None = None
    typed: dict[str, str] = {}
    """What was typed under Settings, by name."""
    typed_over: dict[str, str] = {}
    """The game file's own value, at the time, for each of those that was typed in this browser."""
    options: Json = {}
    marks: dict[str, bytes] = {}
    """Workbooks that were marked before Python was last started. See `marking.py`."""
    given_up: dict[str, str] = {}
    """Workbooks whose marking the page had to end, each with the cause: "time" or "memory"."""

    def game(self) -> str | Path:
        """The game as dicebook takes it. Its text, if it has one, is saved as a file."""
        if self.text is None:
            return self.name
        path = Path(re.sub(r"[^\w +-]", "_", self.name)[:_LONGEST_NAME] + ".toml")
        path.write_text(self.text, encoding="utf-8")
        return path

    def in_force(self, own: dicebook.Description) -> dict[str, str]:
        """The typed values that still hold. `own` describes the game as its file has it.

        The later edit wins: a typed value lapses when the file changes that value, or drops it.
        """
        values = own_values(own)
        holding = {}
        for name, text in self.typed.items():
            if name in values and self.typed_over.get(name, values[name]) == values[name]:
                holding[name] = text
        return holding

    def game_arguments(self) -> Json:
        """The `game`, `settings` and `rounds` that all of dicebook's verbs take."""
        game = self.game()
        settings = self.in_force(dicebook.describe(game)) if self.typed else {}
        rounds = whole(settings.pop(ROUNDS)) if ROUNDS in settings else None
        return {"game": game, "settings": settings, "rounds": rounds}


def loaded(arguments: Json) -> Game:
    """Read the game that some `game_arguments` stand for."""
    return load_game(arguments["game"], arguments["settings"], arguments["rounds"])


def whole(text: str) -> Any:
    """Read a typed whole number. Any other text stays as it is, for dicebook to refuse."""
    return int(text) if text.strip().isdecimal() else text


def own_values(game: dicebook.Description) -> dict[str, str]:
    """The value of each setting and input, and of the rounds if the game has any."""
    values = {choice.name: choice.value for choice in game.choices}
    if game.rounds:
        values[ROUNDS] = str(game.rounds)
    return values
