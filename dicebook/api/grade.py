"""`grade`: from a class's hand-ins to its gradebook, review, feedback and summary.

The *review* is review.xlsx, in which the instructor types an *entry* for a student: an overriding
mark, a mark for the report, or a comment. The next run reads it back. An entry counts only for the
work that it was typed for, which is known by a digest of the student's files.

A *version* is one student's own values for the game's settings and inputs. A *flag* asks the
instructor to look at something, such as a likely copy.
"""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from dicebook.api import class_files
from dicebook.api.delivery import Files, deliver
from dicebook.api.handout import starter_texts
from dicebook.api.loading import playable_game, playable_versions
from dicebook.api.options import File, Paper, Settings
from dicebook.api.own_files import RECORD, OwnFiles
from dicebook.api.page_style import page_style
from dicebook.api.results import GAME
from dicebook.documents.class_page import class_page
from dicebook.documents.pages import PageStyle, print_to_fit
from dicebook.errors import InputError, Note
from dicebook.game import Game
from dicebook.game.model import Version
from dicebook.gradebook.attempts import HandedIn
from dicebook.gradebook.canvas_gradebook import WHILE_ANONYMOUS, CanvasGradebook
from dicebook.gradebook.copies import copy_flags, version_flags
from dicebook.gradebook.feedback_zip import FeedbackZip
from dicebook.gradebook.gradebook_csv import Gradebook
from dicebook.gradebook.grading import StudentsWork, graded_student, mark_class
from dicebook.gradebook.marked_file import MarkedFile, ToMark
from dicebook.gradebook.marking_pool import Marks, mark_files
from dicebook.gradebook.moodle_gradebook import MoodleGradebook
from dicebook.gradebook.owners import Owners
from dicebook.gradebook.review import SavedReview, outline_of_work
from dicebook.gradebook.review_join import GivenEntry, JoinedReview, for_work
from dicebook.gradebook.roster import Roster, Student
from dicebook.gradebook.stamps import is_anonymous
from dicebook.gradebook.tables import id_key
from dicebook.gradebook.traits import label_key
from dicebook.gradebook.unpacking import HandedFile
from dicebook.gradebook.wrong_options import check_options, doubts_on_options
from dicebook.progress import Progress, silent
from dicebook.results.grades import Flag, GradedStudent, Grading, Review, ReviewRow
from dicebook.results.wording import counted
from dicebook.workbook.sheets.review_sheet import plan_review
from dicebook.workbook.writing.writer import FileDetails, StoredValues, write_workbook

REVIEW = "review.xlsx"
_NAMES = ("gradebook.csv", REVIEW, "feedback.zip", "class.pdf")
_COPY = "review-previous"


@dataclass(frozen=True)
class ClassToGrade:
    """All that was read before the marking starts."""

    game: Game
    roster: Roster
    gradebook: Gradebook
    files: Mapping[str, HandedFile]
    """By their paths within the download."""
    versions: Mapping[Student, Version] | None
    """None if the whole class has the same game."""
    games: Mapping[Version, Game]
    """The game under each version."""
    review: SavedReview
    """What the instructor typed in review.xlsx after an earlier run."""
    entries: Mapping[str, GivenEntry]
    """The overrides, report marks and comments that the caller gave, by the student's ID."""
    strict: bool
    options_are_right: bool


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
    entries = class_files.entries(reviews or {})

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
    make_files = partial(_grade_files, to_grade, mark, style, progress)
    return _deliver_grades(folder, review_as_read, make_files, force)


def gradebook_for(roster: Roster, column: str | None, game: Game) -> Gradebook:
    """Settle where the marks will go, or refuse, before any marking is done."""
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
    return [*(folder / name for name in (*_NAMES, RECORD)), *folder.glob(f"{_COPY}*.xlsx")]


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

    return deliver(folder, [*_NAMES, *kept], make_and_keep, force, read_back=[REVIEW])


def _name_for_copy(folder: Path) -> str:
    names = (f"{_COPY}.xlsx" if number == 1 else f"{_COPY}-{number}.xlsx" for number in count(1))
    return next(name for name in names if not (folder / name).exists())


def _grade_files(
    given: ClassToGrade,
    mark: Callable[[Sequence[ToMark]], list[MarkedFile]],
    style: PageStyle,
    progress: Progress,
) -> tuple[Grading, Files]:
    """Find each file's owner, mark the work, add the instructor's entries, and write the files."""
    game, roster, gradebook = given.game, given.roster, given.gradebook
    hand_ins = {name: file for name, file in given.files.items() if file.kind != "skipped"}
    _check_not_anonymous(roster, list(hand_ins))
    owners = Owners(hand_ins, roster)
    # The saved review's rows, matched to the students who are on the roster now.
    joined = JoinedReview(given.review, game.name, roster, owners.handed_in)
    works = _works(given, owners)
    mark_class(works, mark, given.strict)  # fills in each work's marks
    if not given.options_are_right:
        check_options(works, given.review)

    progress("Comparing the workbooks", 0)
    flags = _copy_flags(works, game)
    for student, flag in version_flags(works, given.games, mark, given.strict):
        flags[student].append(flag)
    entries = {roster.with_id(id_): entry for id_, entry in given.entries.items()}
    students = []
    for work in works:
        review = _review_of(work, joined.rows.get(work.student), entries.get(work.student))
        students.append(graded_student(work, review, flags[work.student]))

    progress("Writing the marks", 0)
    gone = _rows_of_those_gone(joined, given)
    plan = plan_review(game, students, gone, has_versions=given.versions is not None)
    feedback = FeedbackZip(list(zip(works, students, strict=True)), roster, owners)
    contents = (
        gradebook.csv(students),
        write_workbook(plan, StoredValues({}, {}), FileDetails(None, style.author, style.paper)),
        feedback.data(),
        print_to_fit(partial(class_page, game, students), style),
    )
    skipped = {
        name: str(file.problem) for name, file in given.files.items() if name not in hand_ins
    }
    notes = [*roster.notes, *joined.notes, *gradebook.notes(students), *_who_waits(students)]
    warnings = [*gradebook.warnings(students), *feedback.warnings]
    warnings += [*game.warnings, *doubts_on_options(game, works), *style.fonts.warnings]
    grading = Grading(game.name, students, owners.unmatched, skipped, notes, warnings, [])
    return grading, dict(zip(_NAMES, contents, strict=True))


def _check_not_anonymous(roster: Roster, paths: Sequence[str]) -> None:
    anonymous = [path for path in paths if is_anonymous(path)]
    are_most_anonymous = len(anonymous) > len(paths) / 2
    if roster.platform == "Canvas" and are_most_anonymous:
        cause = "Canvas named the files anonymously, so their marks cannot go back to it"
        raise InputError(anonymous[0], cause, WHILE_ANONYMOUS, "anonymous")


def _works(given: ClassToGrade, owners: Owners) -> list[StudentsWork]:
    """Give each student their files and their version of the game.

    A group's members share one workbook, which is marked by one version. So they are refused if
    they were dealt different ones.
    """
    works = []
    first_members: dict[HandedIn, StudentsWork] = {}
    for student, handed_in in owners.handed_in.items():
        # The version is () in a class without versions, and None for a student who was given none.
        version = () if given.versions is None else given.versions.get(student)
        game = given.games[version] if version else given.game
        work = StudentsWork(student, handed_in, game, version)
        works.append(work)
        first = first_members.setdefault(handed_in, work)  # a group's members share one `HandedIn`
        if first.version != version:
            cause = f"{first.student.name} and {student.name} have other versions, but one workbook"
            fix = "give the members of a group the same row of values."
            raise InputError("--versions", cause, fix, "group-of-two-versions", field="versions")
    return works


def _copy_flags(works: Sequence[StudentsWork], game: Game) -> dict[Student, list[Flag]]:
    """Flag likely copies. A group's first member stands for all, who rightly share one file."""
    first_members: dict[HandedIn, StudentsWork] = {}
    for work in works:
        first_members.setdefault(work.handed_in, work)
    marked = {work.student: work.marks.values() for work in first_members.values()}

    @functools.cache  # the starters are slow to make, and seldom needed
    def starter_labels() -> set[str]:
        return {label_key(text) for text in starter_texts(game)}

    flags = copy_flags(marked, game, starter_labels)
    return {work.student: list(flags[first_members[work.handed_in].student]) for work in works}


def _review_of(work: StudentsWork, row: ReviewRow | None, entry: GivenEntry | None) -> Review:
    """What was typed in the review for this work, and over that, what the caller gives."""
    digest = work.handed_in.work  # of what is in the student's files
    # A review in format 1 has no digests, and knows the work only as "a workbook that earns 85".
    outline = outline_of_work(work.workbook_mark, bool(work.handed_in.files))
    review = for_work(row, (digest, outline)) if row else Review()
    return entry.applied(review, work.student.name, digest) if entry else review


def _rows_of_those_gone(joined: JoinedReview, given: ClassToGrade) -> list[ReviewRow]:
    """Keep what was typed for students who are no longer on the roster."""
    rows = {id_key(row.id): row for row in joined.gone}
    for id_, entry in given.entries.items():
        if given.roster.with_id(id_) is None:
            row = rows.get(id_key(id_), ReviewRow(id_, entry.name, Review(), entry.work, ""))
            rows[id_key(id_)] = replace(row, review=replace(row.review, **entry.typed))
    return [row for row in rows.values() if row.review != Review()]


def _who_waits(students: Sequence[GradedStudent]) -> Iterator[str]:
    if waiting := sum(student.status == "needs a person" for student in students):
        yield Note(
            f"{REVIEW} starts with {counted(waiting, 'student')} for you to decide.",
            "Type their marks there, and run this command again.",
            code="students-waiting",
        )
