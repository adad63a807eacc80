"""Declare the flags that several commands share, and turn their text into Python arguments."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dicebook.errors import InputError

_PAIR = re.compile(r"(?!d\d+=)[A-Za-z]\w*=")  # NAME=VALUE, but not dice notation such as d6=6

Game = Annotated[
    str, Argument(metavar="[GAME]", help="A template, a game file, or dice such as 3d6.")
]
GameOption = Annotated[str, Option("--game", metavar="NAME", help="A template, or a game file.")]
Book = Annotated[str, Argument(metavar="BOOK", help="An .xlsx workbook.", show_default=False)]
Out = Annotated[Path, Option("--out", metavar="DIR", help="The folder to write to.")]
Seed = Annotated[int | None, Option("--seed", metavar="N", help="Repeat a run. Fresh if left out.")]
Rounds = Annotated[int | None, Option("--rounds", metavar="N", help="Rounds in each part.")]
Set = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="Change a setting or an input. May be repeated."),
]
Games = Annotated[int, Option("--games", metavar="N", help="Games to simulate for each strategy.")]
Layout = Annotated[
    str, Option("--layout", metavar="auto|rounds|rolls", help="A row for each round, or each roll.")
]
Author = Annotated[str | None, Option("--author", metavar="TEXT", help="The name to print.")]
PaperSize = Annotated[str, Option("--paper", metavar="letter|a4", help="The page size.")]
Font = Annotated[
    Path | None,
    Option("--font", metavar="FILE", help="A .ttf font for scripts beyond Latin, Greek, Cyrillic."),
]
Csv = Annotated[Path | None, Option("--csv", metavar="FILE", help="Also write a table.")]
Strict = Annotated[bool, Option("--strict", help="Accept only the assigned reading.")]
Force = Annotated[
    bool, Option("--force", help="Replace a file that is edited, or is not dicebook's.")
]
Open = Annotated[bool, Option("--open", help="Open the files afterwards.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]


def game_keywords(rounds: int | None, pairs: list[str] | None) -> dict[str, object]:
    """Turn --rounds and --set into keyword arguments for a function such as `dicebook.solve`."""
    return {"rounds": rounds, "settings": _by_name("--set", pairs, "rerolls=1")}


def output_keywords(
    out: Path | None, author: str | None, paper: str, font: Path | None, force: bool
) -> dict[str, object]:
    """Gather the keyword arguments for a function that writes a PDF, such as `dicebook.build`."""
    return {"out": out, "author": author, "paper": paper, "font": font, "force": force}


def games_and_pairs(words: list[str], vary: list[str] | None) -> tuple[list[str], list[str]]:
    """Split a command's loose words into the games, and the NAME=VALUES that belong to --vary.

    In `pig --vary A=1,2 B=3,4`, Typer gives only A=1,2 to the option, and leaves B=3,4 with `pig`.
    """
    pairs = [word for word in words if vary and _PAIR.match(word)]
    return [word for word in words if word not in pairs], [*(vary or []), *pairs]


def one_game(games: list[str], usual: str) -> str:
    """The only game among a command's words, or the usual game if they name none."""
    game, *extra = games or [usual]
    if extra:
        raise InputError(
            extra[0], "this word is one too many", "put quotes around text with spaces.", "usage"
        )
    return game


def varied(pairs: list[str] | None) -> dict[str, str]:
    """Split --vary NAME=3,4,6 and --vary NAME=2..6 into names and the texts of their values."""
    return _by_name("--vary", pairs, "low=1,2,3 or --vary low=1..3")


def _by_name(flag: str, pairs: list[str] | None, example: str) -> dict[str, str]:
    """Turn ["goal=50"] into {"goal": "50"}. `flag` and `example` are for the error."""
    found = {}
    for pair in pairs or []:
        name, equals, value = pair.partition("=")
        if not (name.strip() and equals and value.strip()):
            fix = f"write NAME=VALUE with no spaces, as in {flag} {example}."
            raise InputError(f"{flag} {pair}", "this needs a name and a value", fix, "usage")
        found[name.strip()] = value
    return found
