"""Declare the commands, such as `dicebook build`: one function each, whose docstring is its help.

Each passes its options to the function of the same name in the `dicebook` package, its *verb*, and
prints the result. A command that returns a number exits with that status.

`options` declares the flags that commands share. A hidden argument, `more`, catches the extra words
of a flag that takes several, such as the B of `--cell A B`, since Typer gives a flag only one.
"""

import os
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Annotated, TypeVar

import typer
from typer import Argument, Option

import dicebook
from dicebook.api.results import GAME, GAMES, TIMES
from dicebook.cli import options
from dicebook.cli.opening import open_in_apps
from dicebook.version import __version__

OUT = Path("out")
FAULT = 1
"""The exit status when a check finds something wrong."""
_MOST_PROCESSES = 4
_PROCESSES = min(os.cpu_count() or 1, _MOST_PROCESSES)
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
def main_options(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
    debug: Annotated[bool, Option("--debug", help="Show a traceback with an error.")] = False,
) -> None:
    """Turn a dice game into a live Excel workbook, its exact answers and a PDF report."""


def _run(verb: Callable[..., Result], json: bool, *arguments: object, **named: object) -> Result:
    """Call a verb with a progress bar, and print its result."""
    with _terminal().progress_bar() as progress:
        result = verb(*arguments, **named, progress=progress)
    _terminal().print_result(result, json)
    return result


def _terminal() -> ModuleType:
    """Import what draws on the terminal, which --help has no need of."""
    return import_module("dicebook.cli.terminal")


def _exit_status(passed: bool) -> int:
    return 0 if passed else FAULT


@app.command("build", epilog='Example: dicebook build --set rerolls=1 --author "Your Name"')
def build(
    game: options.Game = GAME,
    out: options.Out = OUT,
    seed: options.Seed = None,
    rounds: options.Rounds = None,
    set_: options.Set = None,
    games: options.Games = GAMES,
    layout: options.Layout = "auto",
    author: options.Author = None,
    paper: options.PaperSize = "letter",
    font: options.Font = None,
    force: options.Force = False,
    open_files: options.Open = False,
    json: options.Json = False,
) -> None:
    """Write a live workbook, its recorded twin and the report."""
    given = options.game_keywords(rounds, set_)
    given |= options.output_keywords(out, author or "", paper, font, force)
    written = _run(dicebook.build, json, game, seed=seed, games=games, layout=layout, **given)
    if open_files:
        open_in_apps(written.files)


@app.command("solve", epilog="Example: dicebook solve pig --set goal=50")
def solve(
    game: options.Game = GAME,
    rounds: options.Rounds = None,
    set_: options.Set = None,
    csv: options.Csv = None,
    force: options.Force = False,
    json: options.Json = False,
) -> None:
    """Give the exact answers, and the best play."""
    _run(dicebook.solve, json, game, csv=csv, force=force, **options.game_keywords(rounds, set_))


@app.command("compare", epilog="Example: dicebook compare 3d6 4d6kh3 d20 --out charts")
def compare(
    games: Annotated[
        list[str], Argument(metavar="GAME...", help="Templates, game files, or dice such as 3d6.")
    ],
    vary: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUES...", help="A setting or input to vary: 1,2,4 or 1..4."),
    ] = None,
    rounds: options.Rounds = None,
    set_: options.Set = None,
    csv: options.Csv = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Also write a PDF and a workbook of charts.")
    ] = None,
    author: options.Author = None,
    paper: options.PaperSize = "letter",
    font: options.Font = None,
    force: options.Force = False,
    json: options.Json = False,
) -> None:
    """Set games side by side, or one game over a grid of values."""
    games, pairs = options.games_and_pairs(games, vary)
    given = options.game_keywords(rounds, set_)
    given |= options.output_keywords(out, author or "", paper, font, force)
    _run(dicebook.compare, json, *games, vary=options.varied(pairs), csv=csv, **given)


@app.command("simulate", epilog="Example: dicebook simulate pig --games 2000 --csv sweeps.csv")
def simulate(
    game: options.Game = GAME,
    games: options.Games = GAMES,
    seed: options.Seed = None,
    rounds: options.Rounds = None,
    set_: options.Set = None,
    csv: options.Csv = None,
    force: options.Force = False,
    json: options.Json = False,
) -> None:
    """Play many games, and give means with 95% intervals."""
    given = options.game_keywords(rounds, set_) | {"csv": csv, "force": force}
    _run(dicebook.simulate, json, game, games=games, seed=seed, **given)


@app.command("verify", epilog="Example: dicebook verify out/difference.xlsx")
def verify(book: options.Book, seed: options.Seed = None, json: options.Json = False) -> int:
    """Check a dicebook workbook against its rules."""
    return _exit_status(_run(dicebook.verify, json, book, seed=seed).passed)


@app.command("recalc", epilog="Example: dicebook recalc out/difference.xlsx --cell Part1_Total")
def recalc(
    book: options.Book,
    more: Annotated[list[str] | None, Argument(hidden=True, metavar="")] = None,
    times: Annotated[int, Option(metavar="N", help="How often to recalculate.")] = TIMES,
    cell: Annotated[
        list[str] | None, Option(metavar="REF...", help="Defined names, cells or ranges to watch.")
    ] = None,
    seed: options.Seed = None,
    csv: options.Csv = None,
    force: options.Force = False,
    json: options.Json = False,
) -> int:
    """Press F9 many times on any workbook, and show how some cells vary."""
    cells = [*(cell or []), *(more or [])]  # so that --cell A B works as well as --cell A --cell B
    found = _run(
        dicebook.recalc, json, book, times=times, cells=cells, seed=seed, csv=csv, force=force
    )
    return _exit_status(not any(summary.problem for summary in found.cells.values()))


@app.command("report", epilog="Example: dicebook report out/difference.xlsx --paper a4")
def report(
    book: options.Book,
    out: options.Out = OUT,
    author: options.Author = None,
    paper: options.PaperSize = "letter",
    font: options.Font = None,
    force: options.Force = False,
    open_files: options.Open = False,
    json: options.Json = False,
) -> None:
    """Write the report for the run saved in a dicebook workbook."""
    given = options.output_keywords(out, author, paper, font, force)
    written = _run(dicebook.report, json, book, **given)
    if open_files:
        open_in_apps(written.files)


@app.command("handout", epilog='Example: dicebook handout --set rerolls=1 --due "3 March"')
def handout(
    game: options.Game = GAME,
    due: Annotated[str, Option(metavar="TEXT", help="The date to print.", show_default=False)] = "",
    strict: options.Strict = False,
    out: options.Out = OUT,
    seed: options.Seed = None,
    rounds: options.Rounds = None,
    set_: options.Set = None,
    layout: options.Layout = "auto",
    roster: Annotated[
        Path | None, Option(metavar="FILE", help="The class, for a version each.")
    ] = None,
    vary: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUES...", help="What the versions differ in: 1,2,4 or 1..4."),
    ] = None,
    more: Annotated[list[str] | None, Argument(hidden=True, metavar="")] = None,
    author: options.Author = None,
    paper: options.PaperSize = "letter",
    font: options.Font = None,
    force: options.Force = False,
    open_files: options.Open = False,
    json: options.Json = False,
) -> None:
    """Write the assignment and a starter for students, and the key for you."""
    games, pairs = options.games_and_pairs([game, *(more or [])], vary)
    game = options.one_game(games, GAME)
    given = options.game_keywords(rounds, set_)
    given |= options.output_keywords(out, author or "", paper, font, force)
    given |= {"due": due, "strict": strict, "layout": layout}
    given |= {"roster": roster, "vary": options.varied(pairs)}
    written = _run(dicebook.handout, json, game, seed=seed, **given)
    if open_files:
        # With a roster there are files for every student, so only the key is opened.
        files = written.files[:1] if roster else written.files
        open_in_apps([file for file in files if file.suffix != ".zip"])


@app.command("check", epilog="Example: dicebook check hand-ins --out marked")
def check(
    books: Annotated[
        list[str],
        Argument(metavar="BOOK_OR_FOLDER...", help="Workbooks, or folders or zips of them."),
    ],
    game: options.GameOption = GAME,
    out: options.Out = OUT,
    strict: options.Strict = False,
    rounds: options.Rounds = None,
    set_: options.Set = None,
    force: options.Force = False,
    json: options.Json = False,
) -> int:
    """Mark students' own workbooks, in any layout."""
    given = options.game_keywords(rounds, set_) | {"game": game, "out": out, "force": force}
    marking = _run(dicebook.check, json, *books, strict=strict, processes=_PROCESSES, **given)
    return _exit_status(marking.passed)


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
    strict: options.Strict = False,
    options_are_right: Annotated[
        bool, Option("--options-are-right", help="Go on although most of the class fits others.")
    ] = False,
    game: options.GameOption = GAME,
    out: options.Out = OUT,
    rounds: options.Rounds = None,
    set_: options.Set = None,
    author: options.Author = None,
    paper: options.PaperSize = "letter",
    font: options.Font = None,
    force: options.Force = False,
    json: options.Json = False,
) -> None:
    """Mark a whole class with partial credit, and fill in its gradebook."""
    given = options.game_keywords(rounds, set_)
    given |= options.output_keywords(out, author or "", paper, font, force)
    given |= {"roster": roster, "versions": versions, "column": column, "strict": strict}
    given["options_are_right"] = options_are_right
    _run(dicebook.grade, json, hand_ins, game=game, processes=_PROCESSES, **given)


@app.command("list", epilog="Example: dicebook list")
def list_games(json: options.Json = False) -> None:
    """Show the templates, by what they teach."""
    _terminal().print_gallery(json)


@app.command("new", epilog="Example: dicebook new my-game.toml --from craps")
def new(
    file: Annotated[str, Argument(metavar="FILE", help="The game file to write.")],
    start_from: Annotated[
        str | None, Option("--from", metavar="GAME", help="A template or a file to copy.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Write a commented game file to start from."""
    _terminal().print_result({"files": [dicebook.new(file, start_from=start_from)]}, json)
