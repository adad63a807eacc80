"""The verbs. Each raises InputError for unusable input.

The work is imported when it is asked for, so that `dicebook --help` starts at once.
"""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

from dicebook.outcomes import Marking, Recalculation, Simulation, Solution, Verification, Written
from dicebook.progress import Progress, silent

File = str | os.PathLike[str]
Settings = Mapping[str, float | str]
Paper = Literal["letter", "a4"]

GAME = "difference"
GAMES = 10_000
TIMES = 1_000


def build(
    game: File = GAME,
    *,
    out: File = "out",
    seed: int | None = None,
    rounds: int | None = None,
    settings: Settings | None = None,
    games: int = GAMES,
    author: str = "",
    paper: Paper = "letter",
    font: File | None = None,
    force: bool = False,
    progress: Progress = silent,
) -> Written:
    """Write a game's live workbook, its recorded twin and the report, or raise CheckError."""
    from dicebook.verbs import building, options

    look, seed = options.look(author, paper, font), options.seed(seed)
    loaded, games = options.game(game, settings, rounds), options.games(games)
    return building.build(loaded, Path(out), seed, games, look, force, progress)


def solve(
    game: File = GAME,
    *,
    rounds: int | None = None,
    settings: Settings | None = None,
    csv: File | None = None,
    progress: Progress = silent,
) -> Solution:
    """Find a game's exact answers and its best play."""
    from dicebook.verbs import options, solving

    return solving.solve(options.game(game, settings, rounds), options.csv(csv, game), progress)


def simulate(
    game: File = GAME,
    *,
    games: int = GAMES,
    seed: int | None = None,
    rounds: int | None = None,
    settings: Settings | None = None,
    csv: File | None = None,
    progress: Progress = silent,
) -> Simulation:
    """Play many games of each part and of each value in a sweep."""
    from dicebook.verbs import options, solving

    games, seed, table = options.games(games), options.seed(seed), options.csv(csv, game)
    return solving.simulate(options.game(game, settings, rounds), games, seed, table, progress)


def verify(book: File, *, seed: int | None = None, progress: Progress = silent) -> Verification:
    """Check a dicebook workbook against its rules, from the file alone."""
    from dicebook.verbs import options, saved

    return saved.verify(Path(book), options.seed(seed), progress)


def recalc(
    book: File,
    *,
    times: int = TIMES,
    cells: Iterable[str] = (),
    seed: int | None = None,
    csv: File | None = None,
    progress: Progress = silent,
) -> Recalculation:
    """Press F9 on any workbook, many times, and sum up some cells."""
    from dicebook.verbs import options, recalculating

    times, seed, table = options.times(times), options.seed(seed), options.csv(csv, book)
    references = [cells] if isinstance(cells, str) else list(cells)
    return recalculating.recalc(Path(book), references, times, seed, table, progress)


def report(
    book: File,
    *,
    out: File = "out",
    author: str | None = None,
    paper: Paper = "letter",
    font: File | None = None,
    force: bool = False,
    progress: Progress = silent,
) -> Written:
    """Write the report and a recorded workbook for the run saved in a dicebook workbook."""
    from dicebook.verbs import options, saved

    look = options.look(author or "", paper, font)
    return saved.report(Path(book), Path(out), look, GAMES, author is None, force, progress)


def handout(
    game: File = GAME,
    *,
    out: File = "out",
    due: str = "",
    seed: int | None = None,
    rounds: int | None = None,
    settings: Settings | None = None,
    author: str = "",
    paper: Paper = "letter",
    font: File | None = None,
    force: bool = False,
    progress: Progress = silent,
) -> Written:
    """Write a starter workbook, the assignment sheet and the instructor's key."""
    from dicebook.verbs import handing_out, options

    look, seed = options.look(author, paper, font), options.seed(seed)
    loaded, due = options.game(game, settings, rounds), options.line("--due", due)
    return handing_out.handout(loaded, Path(out), seed, due, look, force, progress)


def check(
    *books: File,
    game: File = GAME,
    out: File = "out",
    rounds: int | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Marking:
    """Mark workbooks, or folders of them, in any layout. Write marks.csv and feedback pages."""
    from dicebook.verbs import marking, options

    return marking.check(books, options.game(game, settings, rounds), Path(out), progress)


def list_games() -> dict[str, str]:
    """Each template's name, and a line about it."""
    from dicebook.game import load_game, templates

    return {name: load_game(name).summary for name in templates()}


def new(file: File, *, start_from: File | None = None) -> Path:
    """Write a commented game file to edit. An existing file is never overwritten."""
    from dicebook.verbs import starting

    return starting.new(Path(file), start_from)
