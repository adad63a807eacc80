"""Read and check a game file."""

from dicebook.game.load import find_game, load_game, read_game, readings
from dicebook.game.model import Figure, Game, Part, Rules, Source, Strategy
from dicebook.game.templates import templates

__all__ = [
    "Figure",
    "Game",
    "Part",
    "Rules",
    "Source",
    "Strategy",
    "find_game",
    "load_game",
    "read_game",
    "readings",
    "templates",
]
