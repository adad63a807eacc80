"""dicebook build."""

from pathlib import Path

from dicebook.crosscheck import cross_check, open_book
from dicebook.errors import CheckError
from dicebook.evaluator import read_book
from dicebook.game import Game
from dicebook.outcomes import Written
from dicebook.progress import Progress
from dicebook.report.pages import Print
from dicebook.verbs.delivery import deliver
from dicebook.verbs.edition import Edition, WhichRun
from dicebook.verbs.study import find_rooms
from dicebook.wording import options_of
from dicebook.workbook.assemble import size_for


def build(
    game: Game, out: Path, seed: int, games: int, look: Print, force: bool, progress: Progress
) -> Written:
    names = [f"{game.name}.xlsx", f"{game.name}-recorded.xlsx", f"{game.name}.pdf"]
    with deliver(out, names, force=force) as (live, recorded, report):
        rooms = find_rooms(game)
        sizes = list(map(size_for, game.parts, rooms))
        edition = Edition(game, sizes, WhichRun(seed, f"Seed {seed}", {}), games, look, progress)
        live.write_bytes(edition.workbook(recorded=False))
        progress("Reading the saved workbook", 0)
        saved = open_book(read_book(live), names[0])
        check = cross_check(
            saved, seed=seed, quick=True, answers=edition.answers, progress=progress
        )
        if not check.passed:
            raise CheckError(f"The cross-check failed, so nothing was written. {check.faults[0]}")
        recorded.write_bytes(edition.workbook(recorded=True))
        risks = [room.risk for room in rooms]
        report.write_bytes(edition.report(_origin(game, seed, games), check.covered, risks))
    return edition.written([out / name for name in names])


def _origin(game: Game, seed: int, games: int) -> str:
    options = [f"--seed {seed}", *options_of(game)]
    options += [f"--games {games}"] if game.sweeps else []
    return (
        f"Seed {seed}. Building this game with {' '.join(options)} gives this run again. "
        f"{game.name}-recorded.xlsx shows it in any spreadsheet app."
    )
