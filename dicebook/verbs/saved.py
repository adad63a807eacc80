"""dicebook verify and dicebook report: both start from a workbook that dicebook built."""

from pathlib import Path

from dicebook.crosscheck import Saved, cross_check, open_book, stored_run
from dicebook.errors import CheckError
from dicebook.evaluator import read_book
from dicebook.exact import audit
from dicebook.game import read_game
from dicebook.outcomes import Verification, Written
from dicebook.progress import Progress
from dicebook.report.pages import Print
from dicebook.verbs import options
from dicebook.verbs.delivery import deliver
from dicebook.verbs.edition import Edition, WhichRun

_RECORDED = "-recorded"


def _open(path: Path, progress: Progress) -> Saved:
    progress("Reading the workbook", 0)
    return open_book(read_book(path), str(path))


def verify(path: Path, seed: int, progress: Progress) -> Verification:
    check = cross_check(_open(path, progress), seed=seed, progress=progress)
    return Verification(check.passed, seed, [str(fault) for fault in check.faults], check.covered)


def report(
    path: Path,
    out: Path,
    look: Print,
    games: int,
    keep_author: bool,
    force: bool,
    progress: Progress,
) -> Written:
    saved = _open(path, progress)
    layout, run = saved.layout, stored_run(saved)
    if run.faults:
        raise CheckError(f"{path}: the saved values do not follow from its dice. {run.faults[0]}")
    changed = {
        e.name: run.inputs[e.name] for e in saved.game.inputs if run.inputs[e.name] != e.value
    }
    game = read_game(saved.game.source.changed(changed))
    audit(game)
    look = look._replace(author=options.line("author", layout.author)) if keep_author else look
    names = _names(path, out)
    with deliver(out, names, force=force) as (pdf, *recorded):
        sizes = [part.room or [part.play.rows] for part in layout.parts]
        caption = f"The run saved in {options.line('file', path.name[:100])}"
        edition = Edition(
            game, sizes, WhichRun(layout.seed, caption, run.draws), games, look, progress
        )
        for draft in recorded:
            draft.write_bytes(edition.workbook(recorded=True))
        checked = "Every saved die, decision, score and figure was replayed against the rules."
        origin = f"This is the run saved in {path.name}, which was built with seed {layout.seed}."
        pdf.write_bytes(edition.report(origin, [checked], [None] * len(sizes)))
    return edition.written([out / name for name in names])


def _names(path: Path, out: Path) -> list[str]:
    """Never the input itself, and never the report of another workbook that is there."""
    stem = path.stem.removesuffix(_RECORDED)
    live, recorded = out / f"{stem}.xlsx", out / f"{stem}{_RECORDED}.xlsx"
    if live.is_file() and not live.samefile(path):
        stem = f"{path.stem}-saved"
    elif recorded.is_file() and recorded.samefile(path):
        return [f"{stem}.pdf"]
    return [f"{stem}.pdf", f"{stem}{_RECORDED}.xlsx"]
