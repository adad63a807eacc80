"""`handout`: the starter workbooks and the assignment for students, and the instructor's key."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import get_args

from dicebook.api import options
from dicebook.api.answers import (
    notes_on,
    settings_of,
    solve_mistakes,
    solve_parts,
    solve_readings,
)
from dicebook.api.class_files import STUDENTS_FOLDERS, VERSIONS
from dicebook.api.dealing import deal_to_class
from dicebook.api.delivery import Files, deliver
from dicebook.api.example_turns import ExampleTurns
from dicebook.api.laying_out import Sizing
from dicebook.api.loading import playable_game, playable_versions
from dicebook.api.options import File, Paper, Settings, Vary
from dicebook.api.page_style import page_style
from dicebook.api.results import GAME, Written
from dicebook.api.rolling import recalculate_once
from dicebook.documents.contents import VersionAnswers
from dicebook.documents.handout import Assignment
from dicebook.documents.key import answer_key
from dicebook.documents.pages import PageStyle, print_to_fit
from dicebook.errors import InputError, Note
from dicebook.game import Game
from dicebook.game.model import Version
from dicebook.gradebook.roster import Student
from dicebook.gradebook.rubric import marks_table
from dicebook.gradebook.versions import Deal, versions_csv
from dicebook.marking import unmarkable
from dicebook.progress import Progress, silent
from dicebook.results.room import Layout
from dicebook.results.wording import described
from dicebook.text import distinct_names
from dicebook.workbook.assemble import build_parts
from dicebook.workbook.key_formulas import key_formulas
from dicebook.workbook.plan import Formula, WorkbookPlan
from dicebook.workbook.sheets.part_sheet import BuiltPart
from dicebook.workbook.sheets.starter import plan_starter
from dicebook.workbook.writing.writer import FileDetails, write_workbook
from dicebook.zips import zipped

_STARTER, _HEADINGS_ONLY = "starter.xlsx", "starter-headings.xlsx"
_SHEET, _WEB_PAGE, _KEY = "assignment.pdf", "assignment.html", "key.pdf"
_ZIP = "for-students.zip"
_KINDS_OF_FILE = (_STARTER, _SHEET, _KEY, _WEB_PAGE, _HEADINGS_ONLY, _ZIP)
_IN_THE_ZIP = (_SHEET, _WEB_PAGE, _HEADINGS_ONLY)
_KEY_FORMULAS = 24  # the most formulas that the key quotes


def handout(
    game: File = GAME,
    *,
    out: File = "out",
    due: str = "",
    seed: int | None = None,
    rounds: int | None = None,
    settings: Settings | None = None,
    layout: Layout = "auto",
    roster: File | None = None,
    vary: Vary | None = None,
    author: str = "",
    paper: Paper = "letter",
    font: File | None = None,
    force: bool = False,
    progress: Progress = silent,
) -> Written:
    """Write a zip for students, with the assignment and a starter, and the instructor's files.

    They go in the folder `out`. With `roster` and `vary`, which need each other, each student is
    dealt values from `vary` and gets a folder, and versions.csv records who has which. `force`
    replaces files even if they are open, were edited, or are not dicebook's. It also allows a deal
    that conflicts with an earlier one in `out`.
    """
    style = page_style(author, paper, font)
    layout = options.layout(layout)
    loaded = playable_game(game, settings, rounds)
    due = options.one_line("--due", due)
    # With no seed, the same roster and values still give the same versions.
    dealing_seed = options.seed(seed or 0)
    roster_file = Path(roster) if roster else None
    # A version is one student's own values for what `vary` names. The deal says who has which.
    deal = deal_to_class(loaded, roster_file, vary or {}, dealing_seed, Path(out), force)
    games = playable_versions(loaded, deal.students.values(), "--vary")
    seed = options.seed(seed)
    make_files = partial(handout_files, loaded, layout, seed, due, style, progress, deal, games)
    return deliver(Path(out), _file_names(loaded, deal.students), make_files, force)


def handout_files(
    game: Game,
    layout: Layout,
    seed: int,
    due: str,
    style: PageStyle,
    progress: Progress,
    deal: Deal,
    games: Mapping[Version, Game],
) -> tuple[Written, Files]:
    """Write the students' files and the instructor's key.

    `deal` says which student has which version, and `games` has the game under each version. Both
    are empty if the whole class gets the same numbers.
    """
    usual = _Handout(game, layout, progress)
    if deal.students:
        files = {VERSIONS: versions_csv(deal)}
    else:
        # One set for the whole class: in no subfolder, and under no student's name.
        files = usual.files(seed, due, style, names_by_folder={"": ""})

    folders = _folders(deal.students)
    versions = []
    for done, (version, version_game) in enumerate(games.items()):
        progress(f"Writing the version with {described(version)}", done / len(games))
        own = _Handout(version_game, layout, silent)
        holders = [student for student, dealt in deal.students.items() if dealt == version]
        files |= own.files(seed, due, style, {folders[holder]: holder.name for holder in holders})
        names = [holder.id_and_name for holder in holders]
        versions.append(VersionAnswers(described(version), names, version_game, own.answers))

    readings = solve_readings(game, usual.answers, progress, in_full=True)
    mistakes = [solve_mistakes(reading.game, progress) for reading in readings]
    formulas = key_formulas(usual.parts, _KEY_FORMULAS)
    limits = unmarkable(game)  # what `grade` will not be able to mark in this game
    key = partial(answer_key, readings, mistakes, formulas, versions, limits)
    files[f"{game.name}-{_KEY}"] = print_to_fit(key, style)
    notes = notes_on(game, usual.answers)
    notes += [Note(limit, code="unmarkable") for limit in limits]
    notes.append(_who_gets_what(game, bool(deal.students)))
    written = Written(
        seed,
        files=[],  # `deliver` lists them, once they are on disk
        settings=settings_of(game),
        figures={},
        expected={},
        notes=notes,
        warnings=[*game.warnings, *style.fonts.warnings],
    )
    return written, files


def students_files(game: Game, seed: int, due: str, style: PageStyle, progress: Progress) -> Files:
    """Write only what goes in the students' zip: the assignment, twice, and the bare starter."""
    files = _Handout(game, "auto", progress).files(seed, due, style, names_by_folder={"": ""})
    names = [f"{game.name}-{kind}" for kind in _IN_THE_ZIP]
    return {name: files[name] for name in names}


def _file_names(game: Game, dealt: Mapping[Student, Version]) -> list[str]:
    """Name the files. With versions, each student has a folder for all but the key."""
    if not dealt:
        return [f"{game.name}-{kind}" for kind in _KINDS_OF_FILE]
    names = [f"{game.name}-{_KEY}", VERSIONS]
    for folder in _folders(dealt).values():
        names += [f"{folder}{game.name}-{kind}" for kind in _KINDS_OF_FILE if kind != _KEY]
    return names


def _folders(dealt: Mapping[Student, Version]) -> dict[Student, str]:
    names = distinct_names(student.id_and_name for student in dealt)
    return {
        student: f"{STUDENTS_FOLDERS}/{name}/" for student, name in zip(dealt, names, strict=True)
    }


class _Handout:
    """What students are given for one version of a game."""

    def __init__(self, game: Game, layout: Layout, progress: Progress) -> None:
        self.game = game
        self._room = Sizing(game, layout, progress).room
        self.parts = build_parts(game, self._room.sizes)
        self.answers = solve_parts(game, progress)

    def starters(self) -> dict[str, WorkbookPlan]:
        return {
            _STARTER: plan_starter(self.game, self._room, self.answers, worked=True),
            _HEADINGS_ONLY: plan_starter(self.game, self._room, self.answers, worked=False),
        }

    def files(
        self, seed: int, due: str, style: PageStyle, names_by_folder: Mapping[str, str]
    ) -> Files:
        """Write the starters and the assignment into each folder, under its student's name."""
        game = self.game
        details = FileDetails(seed, style.author, style.paper)
        starters = {
            kind: write_workbook(plan, recalculate_once(plan, seed), details)
            for kind, plan in self.starters().items()
        }
        turns, functions = ExampleTurns(game, seed), _functions_used(self.parts)
        assignment = Assignment(game, turns.told(), turns.log(), marks_table(game), functions, due)
        files: Files = {}
        for folder, name in names_by_folder.items():
            own = replace(assignment, student=name)
            pages = {_SHEET: print_to_fit(own.pages, style), _WEB_PAGE: own.web_page(style.author)}
            made = starters | pages
            made[_ZIP] = zipped({f"{game.name}-{kind}": made[kind] for kind in _IN_THE_ZIP})
            for kind, data in made.items():
                files[f"{folder}{game.name}-{kind}"] = data
        return files


def _who_gets_what(game: Game, has_versions: bool) -> Note:
    whose = "each student their own" if has_versions else "students"
    return Note(
        f"Give {whose} {game.name}-{_ZIP}: the assignment, and a starter with headings only. "
        f"Keep {game.name}-{_KEY} and {game.name}-{_STARTER} for yourself: they have answers.",
        code="for-students",
    )


def starter_texts(game: Game) -> set[str]:
    """All the words that a starter could have come with."""
    texts = set()
    for layout in get_args(Layout):
        with suppress(InputError):  # the game is too large for this layout
            for plan in _Handout(game, layout, silent).starters().values():
                texts |= {text for _, text in plan.constants() if isinstance(text, str)}
    return texts


def _functions_used(parts: list[BuiltPart]) -> set[str]:
    """The spreadsheet functions in the model answer's rows of play and in its figures."""
    formulas = []
    for built in parts:
        formulas += [filled.formula for filled in built.sheet.filled]  # those filled down
        for cell in built.figures.values():
            content, _style = built.sheet.cells[cell.row, cell.column]
            if isinstance(content, Formula):
                formulas.append(content.text)
    return {"RANDBETWEEN", *re.findall(r"([A-Z]+)\(", " ".join(formulas))}
