"""One function for each command. Its docstring is its help."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from typer import Argument, Option

from dicebook.api import verbs
from dicebook.api.results import GAMES, RECORDED, Written
from dicebook.cli import options as o
from dicebook.cli.output import finish
from dicebook.cli.progress_bar import progress_bar
from dicebook.version import __version__

OUT = Path("out")
Result = TypeVar("Result")

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,  # Rich would double the time that --help takes
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"dicebook {__version__}")
        raise typer.Exit


@app.callback(epilog="Example: dicebook build --seed 1")
def dicebook(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
    debug: Annotated[bool, Option("--debug", help="Show a traceback with an error.")] = False,
) -> None:
    """Turn a dice game into a live Excel workbook, its exact answers and a PDF report."""


def _run(verb: Callable[..., Result], json: bool, *arguments: object, **options: object) -> Result:
    with progress_bar() as progress:
        result = verb(*arguments, **options, progress=progress)
    finish(result, json)
    return result


def _open(written: Written, is_asked: bool) -> None:
    """Show the files in their apps. They are written, so a failure here is only a warning."""
    for file in written.files if is_asked else ():
        if not file.stem.endswith(RECORDED) and not _launch(file.absolute()):
            print(f"dicebook: warning: no app opened {file}; open it yourself.", file=sys.stderr)


def _launch(file: Path) -> bool:
    if sys.platform == "win32":  # Typer runs `start` as a program, and it is not one
        with suppress(OSError):
            os.startfile(file)
            return True
        return False
    return not typer.launch(str(file))


@app.command("build", epilog='Example: dicebook build --set rerolls=1 --author "Your Name"')
def build(
    game: o.Game = verbs.GAME,
    out: o.Out = OUT,
    seed: o.Seed = None,
    rounds: o.Rounds = None,
    set_: o.Set = None,
    games: o.Games = GAMES,
    layout: o.Layout = "auto",
    author: o.Author = None,
    paper: o.PaperSize = "letter",
    font: o.Font = None,
    force: o.Force = False,
    open_files: o.Open = False,
    json: o.Json = False,
) -> None:
    """Write a live workbook, its recorded twin and the report."""
    given = o.of_game(rounds, set_) | o.of_files(out, author or "", paper, font, force)
    written = _run(verbs.build, json, game, seed=seed, games=games, layout=layout, **given)
    _open(written, open_files)


@app.command("solve", epilog="Example: dicebook solve pig --set goal=50")
def solve(
    game: o.Game = verbs.GAME,
    rounds: o.Rounds = None,
    set_: o.Set = None,
    csv: o.Csv = None,
    force: o.Force = False,
    json: o.Json = False,
) -> None:
    """Give the exact answers, and the best play."""
    _run(verbs.solve, json, game, csv=csv, force=force, **o.of_game(rounds, set_))


@app.command("compare", epilog="Example: dicebook compare 3d6 4d6kh3 d20 --out charts")
def compare(
    games: Annotated[
        list[str], Argument(metavar="GAME...", help="Templates, game files, or dice such as 3d6.")
    ],
    vary: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUES...", help="A setting or input to vary: 1,2,4 or 1..4."),
    ] = None,
    rounds: o.Rounds = None,
    set_: o.Set = None,
    csv: o.Csv = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Also write a PDF and a workbook of charts.")
    ] = None,
    author: o.Author = None,
    paper: o.PaperSize = "letter",
    font: o.Font = None,
    force: o.Force = False,
    json: o.Json = False,
) -> None:
    """Set games side by side, or one game over a grid of values."""
    games, pairs = o.games_and_pairs(games, vary)
    given = o.of_game(rounds, set_) | o.of_files(out, author or "", paper, font, force)
    _run(verbs.compare, json, *games, vary=o.varied(pairs), csv=csv, **given)


@app.command("simulate", epilog="Example: dicebook simulate pig --games 2000 --csv sweeps.csv")
def simulate(
    game: o.Game = verbs.GAME,
    games: o.Games = GAMES,
    seed: o.Seed = None,
    rounds: o.Rounds = None,
    set_: o.Set = None,
    csv: o.Csv = None,
    force: o.Force = False,
    json: o.Json = False,
) -> None:
    """Play many games, and give means with 95% intervals."""
    given = o.of_game(rounds, set_) | {"csv": csv, "force": force}
    _run(verbs.simulate, json, game, games=games, seed=seed, **given)


@app.command("verify", epilog="Example: dicebook verify out/difference.xlsx")
def verify(book: o.Book, seed: o.Seed = None, json: o.Json = False) -> int:
    """Check a dicebook workbook against its rules."""
    return int(not _run(verbs.verify, json, book, seed=seed).passed)


@app.command("recalc", epilog="Example: dicebook recalc out/difference.xlsx --cell Part1_Total")
def recalc(
    book: o.Book,
    more: Annotated[list[str] | None, Argument(hidden=True, metavar="")] = None,
    times: Annotated[int, Option(metavar="N", help="How often to recalculate.")] = verbs.TIMES,
    cell: Annotated[
        list[str] | None, Option(metavar="REF...", help="Defined names, cells or ranges to sum up.")
    ] = None,
    seed: o.Seed = None,
    csv: o.Csv = None,
    force: o.Force = False,
    json: o.Json = False,
) -> int:
    """Press F9 many times on any workbook, and sum up some cells."""
    cells = [*(cell or []), *(more or [])]  # so that --cell A B works as well as --cell A --cell B
    found = _run(
        verbs.recalc, json, book, times=times, cells=cells, seed=seed, csv=csv, force=force
    )
    return int(any(each.problem for each in found.cells.values()))


@app.command("report", epilog="Example: dicebook report out/difference.xlsx --paper a4")
def report(
    book: o.Book,
    out: o.Out = OUT,
    author: o.Author = None,
    paper: o.PaperSize = "letter",
    font: o.Font = None,
    force: o.Force = False,
    open_files: o.Open = False,
    json: o.Json = False,
) -> None:
    """Write the report for the run saved in a dicebook workbook."""
    _open(_run(verbs.report, json, book, **o.of_files(out, author, paper, font, force)), open_files)


@app.command("handout", epilog='Example: dicebook handout --set rerolls=1 --due "3 March"')
def handout(
    game: o.Game = verbs.GAME,
    due: Annotated[str, Option(metavar="TEXT", help="The date to print.", show_default=False)] = "",
    out: o.Out = OUT,
    seed: o.Seed = None,
    rounds: o.Rounds = None,
    set_: o.Set = None,
    layout: o.Layout = "auto",
    roster: Annotated[
        Path | None, Option(metavar="FILE", help="The class, for a version each.")
    ] = None,
    vary: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUES...", help="What the versions differ in: 1,2,4 or 1..4."),
    ] = None,
    more: Annotated[list[str] | None, Argument(hidden=True, metavar="")] = None,
    author: o.Author = None,
    paper: o.PaperSize = "letter",
    font: o.Font = None,
    force: o.Force = False,
    open_files: o.Open = False,
    json: o.Json = False,
) -> None:
    """Write a starter workbook, the assignment sheet and the key."""
    games, pairs = o.games_and_pairs([game, *(more or [])], vary)
    game = o.one_game(games, verbs.GAME)
    given = o.of_game(rounds, set_) | o.of_files(out, author or "", paper, font, force)
    given |= {"due": due, "layout": layout, "roster": roster, "vary": o.varied(pairs)}
    written = _run(verbs.handout, json, game, seed=seed, **given)
    _open(replace(written, files=written.files[:1]) if roster else written, open_files)


@app.command("check", epilog="Example: dicebook check hand-ins --out marked")
def check(
    books: Annotated[
        list[str],
        Argument(metavar="BOOK_OR_FOLDER...", help="Workbooks, or folders or zips of them."),
    ],
    game: o.GameOption = verbs.GAME,
    out: o.Out = OUT,
    rounds: o.Rounds = None,
    set_: o.Set = None,
    force: o.Force = False,
    json: o.Json = False,
) -> int:
    """Mark students' own workbooks, in any layout."""
    from dicebook.api.marking_pool import in_processes

    given = o.of_game(rounds, set_) | {"game": game, "out": out, "force": force}
    with in_processes():
        return int(not _run(verbs.check, json, *books, **given).passed)


@app.command("grade", epilog="Example: dicebook grade submissions.zip --roster roster.csv")
def grade(
    hand_ins: Annotated[
        str, Argument(metavar="HAND_INS", help="A zip from Canvas or Moodle, or a folder.")
    ],
    roster: Annotated[
        Path, Option(metavar="FILE", help="The platform's gradebook, or any list of the class.")
    ],
    versions: Annotated[
        Path | None, Option(metavar="FILE", help="The versions.csv that handout wrote.")
    ] = None,
    column: Annotated[
        str | None, Option(metavar="NAME", help="The roster's column for the marks.")
    ] = None,
    strict: Annotated[bool, Option("--strict", help="Accept only the assigned reading.")] = False,
    game: o.GameOption = verbs.GAME,
    out: o.Out = OUT,
    rounds: o.Rounds = None,
    set_: o.Set = None,
    author: o.Author = None,
    paper: o.PaperSize = "letter",
    font: o.Font = None,
    force: o.Force = False,
    json: o.Json = False,
) -> None:
    """Mark a whole class with partial credit, and fill in its gradebook."""
    from dicebook.api.marking_pool import in_processes

    given = o.of_game(rounds, set_) | o.of_files(out, author or "", paper, font, force)
    given |= {"roster": roster, "versions": versions, "column": column, "strict": strict}
    with in_processes():
        _run(verbs.grade, json, hand_ins, game=game, **given)


@app.command("list", epilog="Example: dicebook list")
def list_games(json: o.Json = False) -> None:
    """Show the templates, by what they teach."""
    from dicebook.game.files import gallery

    topics = {topic: [game.name for game in games] for topic, games in gallery().items()}
    finish({"templates": verbs.list_games(), "topics": topics}, json)


@app.command("new", epilog="Example: dicebook new my-game.toml --from craps")
def new(
    file: Annotated[str, Argument(metavar="FILE", help="The game file to write.")],
    start_from: Annotated[
        str | None, Option("--from", metavar="GAME", help="A template or a file to copy.")
    ] = None,
    json: o.Json = False,
) -> None:
    """Write a commented game file to start from."""
    finish({"files": [verbs.new(file, start_from=start_from)]}, json)
