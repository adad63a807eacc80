"""The jobs that roll a game's workbook, and make `build`'s two workbooks one at a time.

They take `build`'s own steps, but each stops at the last that it needs. The latest result of each
step is kept, so a report follows on from the workbook, and a new roll from the layout.

The steps are to solve the game, lay out its sheets, *roll* them (recalculate once), write the
*live* workbook, and check that against the rules. Its *recorded twin* has the dice of that roll as
plain numbers.
"""

import csv
import io
from collections.abc import Callable
from typing import Any, TypeVar, cast

from dicebook.api import options
from dicebook.api.answers import solve_exactly
from dicebook.api.laying_out import LaidOutGame, lay_out
from dicebook.api.preview import preview_of
from dicebook.api.rolling import RolledWorkbook
from dicebook.api.rolling import roll as roll_once
from dicebook.api.workbook_files import check_saved, file_names, workbook_of
from dicebook.exact import audit
from dicebook.progress import Progress
from dicebook.results.preview import ShownSheet
from dicebook.results.tables import defused
from page.bar import Bar
from page.request import Download, Json, Request, loaded, whole

Made = TypeVar("Made")

# About when each step ends, in seconds of a usual build. A job's bar ends with its last step.
SOLVED, LAID_OUT, ROLLED, WRITTEN, CHECKED, RECORDED, REPORTED = 1, 2, 4, 5, 9, 10, 14

_latest: dict[str, tuple[object, Any]] = {}
"""By step: what it was last done for, and its result."""


def roll(request: Request, bar: Bar) -> Json:
    """The top of each sheet after one roll, as a grid and as text to paste into a spreadsheet."""
    preview = preview_of(Run(request, bar, ROLLED).rolled())
    return {"sheets": preview.sheets, "copies": [_to_paste(sheet) for sheet in preview.sheets]}


def live(request: Request, bar: Bar) -> Json:
    run = Run(request, bar, CHECKED)
    data, _ = run.live_and_checked()
    return {"file": Download(run.live_name, data), "warnings": []}


def recorded(request: Request, bar: Bar) -> Json:
    run = Run(request, bar, RECORDED)
    run.live_and_checked()  # the twin has the same formulas, and is no better without the check
    progress = run.between(CHECKED, RECORDED)
    data = workbook_of(run.rolled(), run.author, run.paper, progress, recorded=True)
    return {"file": Download(run.recorded_name, data), "warnings": []}


class Run:
    """One game, rolled from one seed."""

    def __init__(self, request: Request, bar: Bar, last_step: int) -> None:
        self._game = loaded(request.game_arguments())
        self._seed = options.seed(whole(request.options["seed"]))
        self._bar, self._last_step = bar, last_step
        self.author = options.one_line("--author", request.options["author"])
        self.paper = options.paper(request.options["paper"])
        self.live_name, self.recorded_name, self.report_name = file_names(self._game)

    def between(self, start: int, end: int) -> Progress:
        return self._bar.between(start / self._last_step, end / self._last_step)

    def rolled(self) -> RolledWorkbook:
        return _once("roll", (self._game.source, self._seed, self.author), self._roll)

    def live_and_checked(self) -> tuple[bytes, list[str]]:
        """The live workbook, and what was checked in it."""
        wanted = (self._game.source, self._seed, self.author, self.paper)
        return _once("check", wanted, self._write_and_check)

    def _lay_out(self) -> LaidOutGame:
        audit(self._game)
        solved = solve_exactly(self._game, self.between(0, SOLVED))
        return lay_out(solved, "auto", self.between(SOLVED, LAID_OUT))

    def _roll(self) -> RolledWorkbook:
        laid_out = _once("lay out", self._game.source, self._lay_out)
        return roll_once(laid_out, self._seed, self.author, self.between(LAID_OUT, ROLLED))

    def _write_and_check(self) -> tuple[bytes, list[str]]:
        rolled = self.rolled()
        progress = self.between(ROLLED, WRITTEN)
        data = workbook_of(rolled, self.author, self.paper, progress, recorded=False)
        return data, check_saved(data, rolled, self.between(WRITTEN, CHECKED))


def _once(step: str, wanted: object, make: Callable[[], Made]) -> Made:
    """Do a step, unless it was last done for the same."""
    if step not in _latest or _latest[step][0] != wanted:
        _latest.pop(step, None)  # first, to free its memory
        _latest[step] = wanted, make()
    return cast(Made, _latest[step][1])


def _to_paste(sheet: ShownSheet) -> str:
    """Write a sheet's cells with tabs between them, each in its own column."""
    text = io.StringIO()
    writer = csv.writer(text, csv.excel_tab)
    for number, cells in sheet.rows.items():
        shown = {cell.address: cell.text for cell in cells}
        writer.writerow([defused(shown.get(f"{column}{number}", "")) for column in sheet.widths])
    return text.getvalue()
