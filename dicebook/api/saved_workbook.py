"""`verify` checks a workbook that dicebook built, and `report` writes up the run saved in one.

A live workbook rolls new dice at each recalculation. Its *recorded twin* has the dice of one run as
plain numbers, so that it goes on matching the report.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from dicebook.api import options
from dicebook.api.answers import solve_exactly
from dicebook.api.delivery import Files, deliver
from dicebook.api.laying_out import lay_out
from dicebook.api.options import File, Paper
from dicebook.api.page_style import page_style
from dicebook.api.reporting import report_contents, summary_of
from dicebook.api.results import GAMES, RECORDED, Verification, Written
from dicebook.api.rolling import roll
from dicebook.api.workbook_files import workbook_of
from dicebook.crosscheck import ChosenDice, SavedWorkbook, cross_check, open_book, stored_run
from dicebook.documents.pages import PageStyle
from dicebook.documents.run_report import write_report
from dicebook.errors import CheckError
from dicebook.evaluator import read_book
from dicebook.exact import audit
from dicebook.game import Game, read_game
from dicebook.progress import Progress, silent
from dicebook.results.room import SheetSize

_LONGEST_NAME_SHOWN = 100
_REPLAYED = "Every saved die, decision, score and figure was replayed against the rules."


def verify(book: File, *, seed: int | None = None, progress: Progress = silent) -> Verification:
    """Check a dicebook workbook against its rules, from the file alone.

    `seed` chooses the dice that the formulas are tried on. A fault raises no error: it is listed in
    the result. Nothing is written.
    """
    seed = options.seed(seed)
    path = Path(book)
    return verify_book(options.file_bytes(path), str(path), seed, progress)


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
    """Write the report and a recorded workbook for the run saved in a dicebook workbook.

    They go in the folder `out`. With no `author`, the workbook's is kept. `force` replaces files
    even if they are open, were edited, or are not dicebook's. Raises CheckError if the saved values
    do not follow from the saved dice.
    """
    style = page_style(author or "", paper, font)
    path = Path(book)
    data = options.file_bytes(path)
    names = _file_names(path, Path(out))
    keep_author = author is None
    make_files = partial(report_files, data, path, names, style, GAMES, keep_author, progress)
    return deliver(Path(out), names, make_files, force)


def verify_book(data: bytes, file: str, seed: int, progress: Progress) -> Verification:
    saved = _open(data, file, progress)
    check = cross_check(saved, ChosenDice(saved, seed), progress=progress)
    return Verification(check.passed, seed, [str(fault) for fault in check.faults], check.covered)


def report_files(
    data: bytes,
    file: Path,
    names: Sequence[str],
    style: PageStyle,
    games: int,
    keep_author: bool,
    progress: Progress,
) -> tuple[Written, Files]:
    """Replay the run saved in a workbook, lay the workbook out again, and roll it on those dice.

    `names` are those of the report and, if one is wanted, of the recorded workbook. `games` is
    how many to simulate at each value of a sweep. `keep_author` takes the author from the workbook.
    """
    saved = _open(data, str(file), progress)
    draws, faults = stored_run(saved)
    if faults:
        raise CheckError(f"{file}: the saved values do not follow from its dice. {faults[0]}")
    game = _game_as_saved(saved)
    if keep_author:
        style = style._replace(author=options.one_line("author", saved.map.author))

    seed = saved.map.seed
    caption = f"The run saved in {options.one_line('file', file.name[:_LONGEST_NAME_SHOWN])}"
    laid_out = lay_out(solve_exactly(game, progress), _sizes_as_saved(saved), progress)
    rolled = roll(laid_out, seed, style.author, progress, caption=caption, known=draws)

    report_name, *recorded_names = names
    files = {}
    for name in recorded_names:
        files[name] = workbook_of(rolled, style.author, style.paper, progress, recorded=True)
    origin = f"This is the run saved in {file.name}, which was built with seed {seed}."
    contents = report_contents(rolled, games, origin, [_REPLAYED], progress)
    progress("Writing the report", 0)
    files[report_name] = write_report(contents, style)
    return summary_of(contents, seed, games, style.fonts.warnings), files


def _open(data: bytes, file: str, progress: Progress) -> SavedWorkbook:
    progress("Reading the workbook", 0)
    return open_book(read_book(data, file), file)


def _game_as_saved(saved: SavedWorkbook) -> Game:
    """The workbook's game, with any inputs that have since been typed into its cells."""
    typed_inputs = {name: saved.inputs[name] for name in saved.changed(saved.inputs)}
    game = read_game(saved.game.source.changed(typed_inputs))
    audit(game)  # refuses inputs with which it cannot be played
    return game


def _sizes_as_saved(saved: SavedWorkbook) -> list[SheetSize]:
    """The sizes that the saved sheets have, so that each saved die has a cell to go back into."""
    sizes = []
    for part in saved.map.parts:
        # `room` has the rolls in each player's turn. A sheet with a row for each roll has none.
        rolls = part.room or [part.play.rows]
        sizes.append(SheetSize(part.is_by_roll, tuple(rolls)))
    return sizes


def _file_names(book: Path, out: Path) -> list[str]:
    """Name the report and the recorded twin, so that they replace nothing of another workbook's."""
    stem = book.stem.removesuffix(RECORDED)
    live, recorded = out / f"{stem}.xlsx", out / f"{stem}{RECORDED}.xlsx"
    is_anothers_name = live.is_file() and not live.samefile(book)
    if is_anothers_name:  # the usual names belong to the report and twin of that other workbook
        stem = f"{book.stem}-saved"
    elif recorded.is_file() and recorded.samefile(book):
        return [f"{stem}.pdf"]  # the twin would replace the very file that is read
    return [f"{stem}.pdf", f"{stem}{RECORDED}.xlsx"]
