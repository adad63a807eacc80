"""`grade`: mark a whole class, and write its gradebook, review, feedback and summary.

This module reads the instructor's files and saves the results. `class_grading` does the marking.

The *review* is review.xlsx, in which the instructor types marks and comments. The next run reads it
back, so it must never be lost. A *version* is one student's own values for the game's settings and
inputs.
"""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from dicebook.api import class_files
from dicebook.api.class_grading import FILE_NAMES, REVIEW, ClassToGrade, grade_files
from dicebook.api.delivery import Files, deliver
from dicebook.api.loading import playable_game, playable_versions
from dicebook.api.options import File, Paper, Settings
from dicebook.api.own_files import RECORD, OwnFiles
from dicebook.api.page_style import page_style
from dicebook.api.results import GAME
from dicebook.api.review_entries import checked_entries
from dicebook.errors import InputError
from dicebook.game import Game
from dicebook.gradebook.canvas_gradebook import CanvasGradebook
from dicebook.gradebook.gradebook_csv import Gradebook
from dicebook.gradebook.marking_pool import Marks, mark_files
from dicebook.gradebook.moodle_gradebook import MoodleGradebook
from dicebook.gradebook.review import SavedReview
from dicebook.gradebook.roster import Roster
from dicebook.progress import Progress, silent
from dicebook.results.grades import Grading

_REVIEW_COPY = "review-previous"  # an edited review is kept under this name


def grade(
    hand_ins: File,
    *,
    roster: File,
    game: File = GAME,
    out: File = "out",
    versions: File | None = None,
    column: str | None = None,
    strict: bool = False,
    options_are_right: bool = False,
    reviews: Mapping[str, Mapping[str, Any]] | None = None,
    cache: Marks | None = None,
    rounds: int | None = None,
    settings: Settings | None = None,
    author: str = "",
    paper: Paper = "letter",
    font: File | None = None,
    processes: int = 0,
    force: bool = False,
    progress: Progress = silent,
) -> Grading:
    """Mark a class from its download. Write the gradebook, the review, feedback and a summary.

    `hand_ins` is a zip or a folder, and the files go in the folder `out`. `versions` is the
    versions.csv that `handout` wrote, and `column` is the gradebook's column for the marks. `force`
    replaces files even if they are open, were edited, or are not dicebook's. It also allows
    `versions` to be left out for a class that was graded with them.

    If most of the class fits another value of a setting, an input or the rounds, this raises
    InputError, unless `options_are_right`. That need be said only once for a class and its folder.

    `reviews` gives students, by ID, an "override", a "report" mark or a "comment", as if typed in
    review.xlsx. With a "name" and "work" from an earlier result, these count only for that student
    and that work. An empty list for "earlier" dismisses the student's earlier entries.
    Calls that share one `cache`, which starts empty, mark each workbook only once.
    With `processes`, that many mark at once, and each workbook has limited time and memory.
    """
    loaded = playable_game(game, settings, rounds)
    style = page_style(author, paper, font)
    folder = Path(out)
    students = class_files.roster(Path(roster))
    gradebook = gradebook_for(students, column, loaded)
    review_as_read, review = class_files.review(folder / REVIEW)
    if not versions and not force:
        _check_versions_are_not_forgotten(review, loaded)
    entries = checked_entries(reviews or {})

    dealt = None  # each student's version
    not_hand_ins = [Path(roster), *_written_before(folder)]
    if versions:
        dealt = class_files.by_student(class_files.versions(Path(versions), loaded), students)
        not_hand_ins += [Path(versions), *class_files.handed_out(Path(versions).parent)]
    else:
        not_hand_ins += class_files.handed_out(folder)
    games = playable_versions(loaded, (dealt or {}).values(), f"{versions}, version")

    progress("Reading the hand-ins", 0)
    files = class_files.hand_ins(Path(hand_ins), but=not_hand_ins)
    to_grade = ClassToGrade(
        loaded, students, gradebook, files, dealt, games, review, entries, strict, options_are_right
    )
    mark = partial(mark_files, progress=progress, processes=processes, known=cache)
    make_files = partial(grade_files, to_grade, mark, style, progress)
    return _deliver_grades(folder, review_as_read, make_files, force)


def gradebook_for(roster: Roster, column: str | None, game: Game) -> Gradebook:
    """Choose the kind of gradebook that suits a roster. It refuses a `column` it cannot use."""
    if roster.platform == "Moodle":
        return MoodleGradebook(roster, column, game)
    if roster.platform == "Canvas":
        return CanvasGradebook(roster, column, game)
    return Gradebook(roster, column, game)


def _check_versions_are_not_forgotten(review: SavedReview, game: Game) -> None:
    """Refuse to mark again by the usual numbers a class in which each student has their own."""
    if review.has_versions and review.game == game.name:
        cause = "this class was graded with a version for each student"
        fix = (
            "add --versions and its versions.csv, or add --force to grade all by the same numbers."
        )
        raise InputError(review.file, cause, fix, "versions-forgotten", field="versions")


def _written_before(folder: Path) -> list[Path]:
    """What `grade` may have put in a folder, which is not to be taken for hand-ins."""
    return [
        *(folder / name for name in (*FILE_NAMES, RECORD)),
        *folder.glob(f"{_REVIEW_COPY}*.xlsx"),
    ]


def _deliver_grades(
    folder: Path, review: bytes | None, make_files: Callable[[], tuple[Grading, Files]], force: bool
) -> Grading:
    """Write the files. `review` is what was read from the folder's review.xlsx.

    An edited review is kept under a new name, since the fresh one has only the instructor's entries
    and columns, and not their colours, notes and other sheets.
    """
    path = folder / REVIEW
    kept = {}
    if review is not None and not OwnFiles(folder).is_untouched(REVIEW):
        kept = {_name_for_copy(folder): review}

    def make_and_keep() -> tuple[Grading, Files]:
        grading, files = make_files()
        review_now = path.read_bytes() if path.is_file() else None
        if review_now != review:
            raise InputError(
                str(path),
                "this was saved during the marking",
                "run grade again.",
                "saved-meanwhile",
            )
        return grading, files | kept

    return deliver(folder, [*FILE_NAMES, *kept], make_and_keep, force, read_back=[REVIEW])


def _name_for_copy(folder: Path) -> str:
    """The first free name among review-previous.xlsx, review-previous-2.xlsx and so on."""
    names = (
        f"{_REVIEW_COPY}.xlsx" if number == 1 else f"{_REVIEW_COPY}-{number}.xlsx"
        for number in count(1)
    )
    return next(name for name in names if not (folder / name).exists())
