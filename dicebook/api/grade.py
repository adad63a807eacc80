"""The files of `grade`."""

import io
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from dicebook.api.delivery import Files, deliver, distinct_names, safe_name
from dicebook.api.handout import starter_texts
from dicebook.api.marking_pool import Marks, mark_files
from dicebook.api.own_files import OwnFiles
from dicebook.errors import InputError
from dicebook.game import Game
from dicebook.game.model import Version
from dicebook.gradebook.copies import copy_flags
from dicebook.gradebook.feedback_html import student_page
from dicebook.gradebook.gradebook_csv import Gradebook
from dicebook.gradebook.grading import StudentsWork, graded_student, mark_class, version_flags
from dicebook.gradebook.marked_file import MarkedFile
from dicebook.gradebook.owners import find_owners
from dicebook.gradebook.review import Reviews
from dicebook.gradebook.roster import Roster
from dicebook.gradebook.tables import id_key
from dicebook.gradebook.traits import label_key
from dicebook.gradebook.unpacking import HandedFile
from dicebook.marking.judge.mistakes import WRONG_PLAY
from dicebook.progress import Progress
from dicebook.report.class_page import class_page
from dicebook.report.pages import PageStyle, print_to_fit
from dicebook.results.grades import GradedStudent, Grading, Review
from dicebook.results.wording import counted
from dicebook.workbook.sheets.review_sheet import plan_review
from dicebook.workbook.writing.writer import FileDetails, StoredValues, write_workbook

REVIEW, PREVIOUS_REVIEW = "review.xlsx", "review-previous.xlsx"
GRADE_NAMES = ("gradebook.csv", REVIEW, "feedback.zip", "class.pdf", PREVIOUS_REVIEW)
_EMPTY = "there is no file here; give the zip that you downloaded, or a folder of hand-ins."
_FAR_TOO_MANY = 0.5  # of the workbooks; if more go wrong alike, the game or its rounds likely are
_NEXT_TO_NOTHING = 20


@dataclass(frozen=True)
class ClassToGrade:
    game: Game
    roster: Roster
    gradebook: Gradebook
    files: Mapping[str, HandedFile]
    """By their paths within the download."""
    versions: Mapping[str, Version] | None
    """By `id_key`."""
    games: Mapping[Version, Game]
    reviews: Reviews
    strict: bool


def deliver_grades(folder: Path, make: Callable[[], tuple[Grading, Files]], force: bool) -> Grading:
    """An edited review is kept as it was, for its colours, notes and other sheets."""
    review = folder / REVIEW

    def saved() -> bytes | None:
        return review.read_bytes() if review.is_file() else None

    before = saved()
    kept = {PREVIOUS_REVIEW: before} if before and not OwnFiles(folder).is_untouched(REVIEW) else {}

    def make_and_keep() -> tuple[Grading, Files]:
        grading, files = make()
        if saved() != before:
            raise InputError(str(review), "this was saved during the marking", "run grade again.")
        return grading, files | kept

    names = [name for name in GRADE_NAMES if name != PREVIOUS_REVIEW or kept]
    return deliver(folder, names, make_and_keep, force, read_back=(REVIEW, PREVIOUS_REVIEW))


def within(download: Path, found: Sequence[HandedFile]) -> dict[str, HandedFile]:
    """Each file by its path within the download. A zip may hold two files of one name."""
    if not found or (found[0].path == download and found[0].problem):
        cause, _, fix = (found[0].problem if found else _EMPTY).rpartition("; ")
        raise InputError(str(download), cause, fix)
    named: dict[str, HandedFile] = {}
    for file in found:
        is_inside = download in file.path.parents
        name = file.path.relative_to(download).as_posix() if is_inside else file.path.name
        while name in named:
            name += " (again)"
        named[name] = file
    return named


def grade_files(
    given: ClassToGrade, style: PageStyle, progress: Progress, known: Marks | None = None
) -> tuple[Grading, Files]:
    game, roster, reviews = given.game, given.roster, given.reviews
    meant = {name: file for name, file in given.files.items() if file.kind != "skipped"}
    owned, unmatched = find_owners(meant, roster)
    works = []
    for student, handed_in in owned.items():
        version = () if given.versions is None else given.versions.get(id_key(student.id))
        works.append(
            StudentsWork(student, handed_in, given.games.get(version or (), game), version)
        )
    mark = partial(mark_files, progress=progress, known=known)
    mark_class(works, mark, given.strict)

    progress("Comparing the workbooks", 0)
    marked = {work.student: work.marked or MarkedFile() for work in works}
    flags = copy_flags(marked, game, cache(lambda: set(map(label_key, starter_texts(game)))))
    for student, flag in version_flags(works, given.games, mark, given.strict):
        flags[student].append(flag)
    keys = [id_key(student.id) for student in roster.students]
    students = [
        graded_student(work, reviews.by_id.get(key, Review()), flags[work.student])
        for work, key in zip(works, keys, strict=True)
    ]

    progress("Writing the marks", 0)
    gone = {reviews.who[key]: each for key, each in reviews.by_id.items() if key not in keys}
    plan, details = plan_review(game, students, gone), FileDetails(None, style.author, style.paper)
    contents = (
        given.gradebook.csv(students),
        write_workbook(plan, StoredValues({}, {}), details),
        _feedback_zip(works, students, roster),
        print_to_fit(partial(class_page, game, students), style),
    )
    skipped = {name: file.problem for name, file in given.files.items() if name not in meant}
    notes = [*roster.notes, *_notes(given, students)]
    warnings = [*reviews.warnings, *_warnings(given, students), *style.fonts.warnings]
    grading = Grading(game.name, students, unmatched, skipped, notes, warnings, [])
    return grading, dict(zip(GRADE_NAMES, contents, strict=False))


def _feedback_zip(
    works: Sequence[StudentsWork], students: Sequence[GradedStudent], roster: Roster
) -> bytes:
    plain_names = distinct_names(work.student.with_id for work in works)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for work, student, plain in zip(works, students, plain_names, strict=True):
            prefix = work.handed_in.feedback_prefix(work.student, roster)
            name = f"{plain}.html" if prefix is None else f"{_safe(prefix)}feedback.html"
            page = student_page(student, work.marked or MarkedFile(), work.game)
            archive.writestr(zipfile.ZipInfo(name), page, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _safe(prefix: str) -> str:
    return safe_name(prefix.removesuffix("/")) + "/" * prefix.endswith("/")


def _notes(given: ClassToGrade, students: Sequence[GradedStudent]) -> Iterator[str]:
    book = given.gradebook
    yield f"The gradebook has the marks under '{book.heading}', out of {book.out_of:g}."
    if waiting := sum(each.status == "needs a person" for each in students):
        yield (
            f"{REVIEW} starts with {counted(waiting, 'student')} for you to decide. "
            "Type their marks there, and run this command again."
        )


def _warnings(given: ClassToGrade, students: Sequence[GradedStudent]) -> Iterator[str]:
    marks = [each.workbook_mark for each in students if each.workbook_mark is not None]
    rounds = WRONG_PLAY["rounds"]
    signs = {
        f"earn next to nothing as '{given.game.name}'": sum(m < _NEXT_TO_NOTHING for m in marks),
        "have another number of rounds": sum(
            any(rounds in part.mistakes for part in each.parts) for each in students
        ),
    }
    common = [sign for sign, count in signs.items() if count > max(1, _FAR_TOO_MANY * len(marks))]
    if common:
        yield (
            f"Most workbooks {common[0]}. "
            "Give grade the same --game, --set, --rounds and --versions as the handout had."
        )
