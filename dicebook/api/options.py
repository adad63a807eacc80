"""Check what the caller gave, and read the files that it names, before any work is done.

`option(flag, value, field)` wraps a value so that it is checked like one in a game file. Its
methods, such as `whole(low, high)`, return the value, or raise an InputError that names the flag.
"""

import math
import os
import re
import secrets
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Literal, cast, get_args

from dicebook.errors import InputError
from dicebook.game import limits
from dicebook.game.reading.entry import option
from dicebook.results.room import Layout

File = str | os.PathLike[str]
Settings = Mapping[str, float | str]
Vary = Mapping[str, Iterable[float | str]]
"""The values to try for some settings or inputs, by name: a list, or a text like "1,2,5..8"."""
Paper = Literal["letter", "a4"]

_SEEDS_TO_CHOOSE_FROM = 1_000_000  # few enough digits to type in again
_LARGEST_SEED = limits.NUMBER - 1
_MOST_GAMES = 10_000_000
_MOST_TIMES = 1_000_000_000
_LONGEST_LINE = 200
_LARGEST_FILE = 1_000_000_000
_UNPRINTABLE = ("Cc", "Cs", "Cn")  # Unicode's controls, surrogates and unassigned code points
_NOT_FOR_A_TABLE = (".xlsx", ".toml", ".pdf")


def seed(given: int | None) -> int:
    """The seed that was given, or else a fresh one."""
    if given is None:
        return secrets.randbelow(_SEEDS_TO_CHOOSE_FROM)
    return option("--seed", given, "seed").whole(0, _LARGEST_SEED)


def games(given: int) -> int:
    return option("--games", given, "games").whole(2, _MOST_GAMES)


def times(given: int) -> int:
    return option("--times", given, "times").whole(1, _MOST_TIMES)


def layout(given: str) -> Layout:
    return cast(Layout, option("--layout", given, "layout").one_of(get_args(Layout), "layout"))


def paper(given: str) -> str:
    return option("--paper", given.lower(), "paper").one_of(get_args(Paper), "paper")


def one_line(place: str, text: str) -> str:
    """Put a text on one line, without the characters that no file can hold."""
    letters = " ".join(text.split())
    kept = "".join(letter for letter in letters if unicodedata.category(letter) not in _UNPRINTABLE)
    return option(place, kept, place.removeprefix("--")).prose(_LONGEST_LINE)


def varied_values(vary: Vary, fixed: Collection[str], most_versions: int) -> dict[str, list[str]]:
    """Check --vary, and list each name's distinct values. `fixed` has the names in --set."""
    values = {name: list(dict.fromkeys(_spelt_out(given))) for name, given in vary.items()}
    versions = math.prod(len(choices) for choices in values.values())
    if not 1 <= versions <= most_versions:
        cause = f"these values do not give from 1 to {most_versions:,} versions"
        raise InputError("--vary", cause, "give each name a few values.", "bad-value", field="vary")
    for name in values:
        if name in fixed:
            cause, fix = "this has a --set too", "leave one of them out."
            raise InputError(f"--vary {name}", cause, fix, "bad-value", field=name)
    return values


def _spelt_out(given: Iterable[float | str]) -> list[str]:
    """List some values as text. In one text, commas part them, and 2..4 stands for 2, 3 and 4."""
    if not isinstance(given, str):
        return [str(value) for value in given]
    values: list[str] = []
    for piece in map(str.strip, given.split(",")):
        if ends := re.fullmatch(r"(-?\d{1,4})\.\.(-?\d{1,4})", piece):
            low, high = sorted(map(int, ends.groups()))
            values += map(str, range(low, high + 1))
        elif piece:
            values.append(piece)
    return values


def table_path(file: File | None, source: File) -> Path | None:
    """The path for --csv, which may be neither `source`, the file read, nor a workbook or PDF."""
    if file is None:
        return None
    path = Path(file)
    is_the_input = path.is_file() and Path(source).is_file() and path.samefile(source)
    if is_the_input or path.suffix.lower() in _NOT_FOR_A_TABLE or not path.name:
        cause = "that is not a name for a table"
        raise InputError(f"--csv {file}", cause, "end it in .csv.", "bad-value", field="csv")
    return path


def file_bytes(path: Path, place: str | None = None, kind: str = "an .xlsx") -> bytes:
    """Read a file that the caller named. `kind` says, in an error, what is wanted there."""
    place = place or str(path)
    try:
        if path.exists() and not path.is_file():
            what = "a folder" if path.is_dir() else "not a regular file"
            raise InputError(place, f"this is {what}", f"name {kind} file.", "not-a-file")
        if path.stat().st_size > _LARGEST_FILE:
            fix = f"name {kind} file that is smaller."
            raise InputError(place, "the file is over 1 GB", fix, "too-large")
        return path.read_bytes()
    except FileNotFoundError as error:
        cause = "there is no such file"
        raise InputError(place, cause, "check the path.", "no-such-file") from error
    except OSError as error:
        cause = f"the file cannot be read ({error.strerror or error})"
        fix = "close any app that has it open, and check its permissions."
        raise InputError(place, cause, fix, "unreadable") from error
