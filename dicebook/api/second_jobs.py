"""What `build` gives to a second process. They are here so that it need not load ReportLab."""

from collections.abc import Sequence
from importlib import import_module

from dicebook import evaluator
from dicebook.crosscheck import ChosenDice, choose_dice_ahead, cross_check, open_book
from dicebook.errors import CheckError
from dicebook.game import Game
from dicebook.optimal import best_play
from dicebook.progress import Progress
from dicebook.results.best_play import BestPlay
from dicebook.workbook.map import PartMap


def solve_best_play(game: Game, progress: Progress) -> list[BestPlay]:
    return list(best_play(game, progress))


def load_reader(progress: Progress) -> None:
    import_module("dicebook.evaluator.reading.workbook")


def prepare_check(game: Game, maps: Sequence[PartMap], seed: int, progress: Progress) -> None:
    choose_dice_ahead(game.parts, maps, seed)


def check_saved(data: bytes, file: str, seed: int, progress: Progress) -> list[str]:
    """Say what was checked in the saved workbook, or raise CheckError."""
    progress("Reading the saved workbook", 0)
    saved = open_book(evaluator.read_book(data, file), file)
    check = cross_check(saved, ChosenDice(saved, seed, quick=True), progress=progress)
    if not check.passed:
        raise CheckError(f"The cross-check failed, so nothing was written. {check.faults[0]}")
    return check.covered
