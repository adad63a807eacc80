"""`handout`: write the assignment and starter workbooks for students, and the instructor's key.

The whole class may get the same game. Or each student gets a *version*: their own values for what
--vary names, such as low=2. A `Deal` says who has which.
"""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from dicebook.api import options
from dicebook.api.answers import settings_of, solve_mistakes, solve_readings
from dicebook.api.class_files import STUDENTS_FOLDERS, VERSIONS
from dicebook.api.dealing import deal_to_class
from dicebook.api.delivery import Files, deliver
from dicebook.api.loading import playable_game, playable_versions
from dicebook.api.notes import notes_on
from dicebook.api.options import File, Paper, Settings, Vary
from dicebook.api.page_style import page_style
from dicebook.api.results import GAME, Written
from dicebook.api.student_materials import (
    ASSIGNMENT,
    HEADINGS_ONLY,
    IN_THE_ZIP,
    STARTER,
    WEB_PAGE,
    ZIP,
    StudentMaterials,
)
from dicebook.documents.contents import VersionAnswers
from dicebook.documents.handout import Terms
from dicebook.documents.key import answer_key
from dicebook.documents.pages import PageStyle, print_to_fit
from dicebook.errors import Note
from dicebook.game import Game
from dicebook.game.model import Version
from dicebook.gradebook.roster import Student
from dicebook.gradebook.versions import Deal, versions_csv
from dicebook.marking import unmarkable
from dicebook.progress import Progress, silent
from dicebook.results.room import Layout
from dicebook.results.wording import described
from dicebook.text import distinct_names
from dicebook.workbook.key_formulas import key_formulas

_KEY = "key.pdf"
_KINDS_OF_FILE = (STARTER, ASSIGNMENT, _KEY, WEB_PAGE, HEADINGS_ONLY, ZIP)
_KEY_FORMULAS = 24  # the most formulas that the key quotes


def handout(
    game: File = GAME,
    *,
    out: File = "out",
    due: str = "",
    strict: bool = False,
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
    that conflicts with an earlier one in `out`. With `strict`, the assignment says that only its
    own reading of the rules earns full marks, as `grade` then rules.
    """
    style = page_style(author, paper, font)
    layout = options.layout(layout)
    loaded = playable_game(game, settings, rounds)
    terms = Terms(options.one_line("--due", due), strict)
    # With no seed, the same roster and values still give the same versions.
    dealing_seed = options.seed(seed or 0)
    roster_file = Path(roster) if roster else None
    deal = deal_to_class(loaded, roster_file, vary or {}, dealing_seed, Path(out), force)
    games = playable_versions(loaded, deal.students.values(), "--vary")
    seed = options.seed(seed)
    make_files = partial(handout_files, loaded, layout, seed, terms, style, progress, deal, games)
    return deliver(Path(out), _file_names(loaded, deal.students), make_files, force)


def handout_files(
    game: Game,
    layout: Layout,
    seed: int,
    terms: Terms,
    style: PageStyle,
    progress: Progress,
    deal: Deal,
    games: Mapping[Version, Game],
) -> tuple[Written, Files]:
    """Write the students' files and the instructor's key.

    `deal` says which student has which version, and `games` has the game under each version. Both
    are empty if the whole class gets the same numbers.
    """
    usual = StudentMaterials(game, layout, progress)
    if deal.students:
        files = {VERSIONS: versions_csv(deal)}
    else:
        files = usual.files_for_class(seed, terms, style)

    folders = _folders(deal.students)
    versions = []
    for done, (version, version_game) in enumerate(games.items()):
        progress(f"Writing the version with {described(version)}", done / len(games))
        own = StudentMaterials(version_game, layout, silent)
        holders = [student for student, dealt in deal.students.items() if dealt == version]
        names_by_folder = {folders[holder]: holder.name for holder in holders}
        files |= own.files_for_students(seed, terms, style, names_by_folder)
        names = [holder.id_and_name for holder in holders]
        versions.append(VersionAnswers(described(version), names, version_game, own.answers))

    limits = unmarkable(game)  # what `grade` will not be able to mark in this game
    files[f"{game.name}-{_KEY}"] = _instructors_key(usual, versions, limits, style, progress)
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


def students_files(
    game: Game, seed: int, terms: Terms, style: PageStyle, progress: Progress
) -> Files:
    """Write only what goes in the students' zip: the assignment and a starter."""
    files = StudentMaterials(game, "auto", progress).files_for_class(seed, terms, style)
    names = [f"{game.name}-{kind}" for kind in IN_THE_ZIP]
    return {name: files[name] for name in names}


def _instructors_key(
    usual: StudentMaterials,
    versions: list[VersionAnswers],
    limits: list[str],
    style: PageStyle,
    progress: Progress,
) -> bytes:
    """Solve the game under each reading of its rules and each usual mistake, and print the key."""
    readings = solve_readings(usual.game, usual.answers, progress, in_full=True)
    mistakes = [solve_mistakes(reading.game, progress) for reading in readings]
    formulas = key_formulas(usual.parts, _KEY_FORMULAS)
    return print_to_fit(partial(answer_key, readings, mistakes, formulas, versions, limits), style)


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


def _who_gets_what(game: Game, has_versions: bool) -> Note:
    whose = "each student their own" if has_versions else "students"
    return Note(
        f"Give {whose} {game.name}-{ZIP}: the assignment, and a starter with headings only. "
        f"Keep {game.name}-{_KEY} and {game.name}-{STARTER} for yourself: they have answers.",
        code="for-students",
    )
