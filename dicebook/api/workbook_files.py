"""Write a rolled workbook's two files, and check the live one. None of this needs ReportLab.

A *rolled* workbook is a `plan` of its cells, with the values of one recalculation `stored`. The
*live* file rolls new dice at each recalculation. Its *recorded twin* has those of that one run as
plain numbers. The check reads the live file back, and compares it with the reference simulator.
"""

from dicebook.api.results import RECORDED
from dicebook.api.rolling import RolledWorkbook
from dicebook.crosscheck import ChosenDice, cross_check, open_book
from dicebook.errors import CheckError
from dicebook.evaluator import read_book
from dicebook.game import Game
from dicebook.progress import Progress
from dicebook.workbook.writing.writer import FileDetails, write_workbook


def file_names(game: Game) -> list[str]:
    """Name the live workbook, the recorded one and the report."""
    return [f"{game.name}.xlsx", f"{game.name}{RECORDED}.xlsx", f"{game.name}.pdf"]


def workbook_of(
    rolled: RolledWorkbook, author: str, paper: str, progress: Progress, *, recorded: bool
) -> bytes:
    """Write the live workbook, or its recorded twin."""
    progress(f"Writing the {'recorded' if recorded else 'live'} workbook", 0)
    details = FileDetails(rolled.seed, author, paper)
    return write_workbook(rolled.plan, rolled.stored, details, recorded=recorded)


def check_saved(live: bytes, rolled: RolledWorkbook, progress: Progress) -> list[str]:
    """Hold the saved workbook to the rules. Say what was checked, or raise CheckError."""
    progress("Reading the saved workbook", 0)
    file, *_ = file_names(rolled.laid_out.solved.game)
    saved = open_book(read_book(live, file), file)
    dice = ChosenDice(saved, rolled.seed, quick=True)
    # `stored_from` saves calculating the stored values again, if the file has these same formulas.
    check = cross_check(saved, dice, progress=progress, stored_from=rolled.formulas)
    if not check.passed:
        raise CheckError(f"The cross-check failed, so nothing was written. {check.faults[0]}")
    return check.covered
