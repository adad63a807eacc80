"""Read a game file, or dice notation, into the `Game` that the rest of dicebook works on.

`load_game` gives a `Game` (model.py), whose parts each hold the `Rules` of a turn (turn_model.py).
Conditions and scores are trees (expression.py) that can be evaluated (evaluation.py) with the
operators and functions in functions.py. The values that can be adjusted are in settings.py. The
text of a file becomes all this in reading/.

`load_game` finds a game's text, from a file, dice notation or one of the built-in `templates`, and
`read_game` parses it. Two functions parse the same text again, with changes: `readings` gives the
game under each interpretation of its ambiguous rules, and `usual_mistakes` gives its parts as
students often get them wrong.
"""

from dicebook.game.files import load_game, templates
from dicebook.game.model import Figure, Game, Part, Source
from dicebook.game.reading.game import read_game, readings
from dicebook.game.reading.mistakes import usual_mistakes
from dicebook.game.turn_model import Rules, Strategy

__all__ = [
    "Figure",
    "Game",
    "Part",
    "Rules",
    "Source",
    "Strategy",
    "load_game",
    "read_game",
    "readings",
    "templates",
    "usual_mistakes",
]
