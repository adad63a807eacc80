"""`build`: a game's live workbook, its recorded twin and the report.

The live workbook rolls new dice at each recalculation. Its twin has the dice of one run as plain
numbers, and the report describes that run.
"""

from functools import partial
from pathlib import Path

from dicebook.api import options
from dicebook.api.answers import solve_exactly
from dicebook.api.delivery import Files, deliver
from dicebook.api.laying_out import lay_out
from dicebook.api.loading import playable_game
from dicebook.api.options import File, Paper, Settings
from dicebook.api.page_style import page_style
from dicebook.api.reporting import report_contents, summary_of
from dicebook.api.results import GAME, GAMES, RECORDED, Written
from dicebook.api.rolling import RolledWorkbook, roll
from dicebook.api.workbook_files import check_saved, file_names, workbook_of
from dicebook.documents.pages import PageStyle
from dicebook.documents.run_report import write_report
from dicebook.game import Game
from dicebook.progress import Progress, silent
from dicebook.results.room import Layout
from dicebook.results.wording import options_of


def build(
    game: File = GAME,
    *,
    out: File = "out",
    seed: int | None = None,
    rounds: int | None = None,
    settings: Settings | None = None,
    games: int = GAMES,
    layout: Layout = "auto",
    author: str = "",
    paper: Paper = "letter",
    font: File | None = None,
    force: bool = False,
    progress: Progress = silent,
) -> Written:
    """Write a game's live workbook, its recorded twin and the report in the folder `out`.

    `game` is a template's name, a game file or dice notation. `rounds` and `settings` override the
    game file's. With no `seed`, a fresh one is chosen. `games` is how many to simulate at each
    value of a sweep. `force` replaces files even if they are open, were edited, or are not
    dicebook's. If the workbook disagrees with the game's rules, CheckError is raised and nothing is
    written.
    """
    loaded = playable_game(game, settings, rounds)
    layout = options.layout(layout)
    style = page_style(author, paper, font)
    seed = options.seed(seed)
    games = options.games(games)
    make_files = partial(build_files, loaded, layout, seed, games, style, progress)
    return deliver(Path(out), file_names(loaded), make_files, force)


def build_files(
    game: Game, layout: Layout, seed: int, games: int, style: PageStyle, progress: Progress
) -> tuple[Written, Files]:
    """Solve, lay out, roll, write, check and report."""
    solved = solve_exactly(game, progress)
    laid_out = lay_out(solved, layout, progress)
    # One recalculation. Its values are `stored` in both workbooks, beside the formulas.
    rolled = roll(laid_out, seed, style.author, progress)
    live = workbook_of(rolled, style.author, style.paper, progress, recorded=False)
    recorded = workbook_of(rolled, style.author, style.paper, progress, recorded=True)
    checked = check_saved(live, rolled, progress)
    written, report = report_on(rolled, checked, layout, games, style, progress)
    return written, dict(zip(file_names(game), (live, recorded, report), strict=True))


def report_on(
    rolled: RolledWorkbook,
    checked: list[str],
    layout: Layout,
    games: int,
    style: PageStyle,
    progress: Progress,
) -> tuple[Written, bytes]:
    """Simulate the sweeps, find the best play, and write the report. `checked` is quoted in it."""
    origin = _how_to_repeat(rolled.laid_out.solved.game, layout, rolled.seed, games)
    contents = report_contents(rolled, games, origin, checked, progress)
    progress("Writing the report", 0)
    report = write_report(contents, style)
    return summary_of(contents, rolled.seed, games, style.fonts.warnings), report


def _how_to_repeat(game: Game, layout: Layout, seed: int, games: int) -> str:
    flags = [f"--seed {seed}", *options_of(game)]
    if game.sweeps:
        flags.append(f"--games {games}")
    if layout != "auto":
        flags.append(f"--layout {layout}")
    return (
        f"Seed {seed}. Building this game with {' '.join(flags)} gives this run again. "
        f"{game.name}{RECORDED}.xlsx shows it in any spreadsheet app."
    )
