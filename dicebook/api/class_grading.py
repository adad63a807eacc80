"""Mark a class whose files have been read, and make in memory the four files that `grade` writes.

The *review* is review.xlsx, in which the instructor types an *entry* for a student: an overriding
mark, a mark for the report, or a comment. An entry counts only for the work that it was typed for,
which is known by a digest of the student's files.

A *version* is one student's own values for the game's settings and inputs. A *flag* asks the
instructor to look at something, such as a likely copy.
"""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from dicebook.api.delivery import Files
from dicebook.api.student_materials import starter_texts
from dicebook.documents.class_page import class_page
from dicebook.documents.pages import PageStyle, print_to_fit
from dicebook.errors import InputError, Note
from dicebook.game import Game
from dicebook.game.model import Version
from dicebook.gradebook.attempts import HandedIn
from dicebook.gradebook.canvas_gradebook import WHILE_ANONYMOUS
from dicebook.gradebook.copies import copy_flags
from dicebook.gradebook.entry_in_force import GivenEntry, for_work
from dicebook.gradebook.feedback_zip import FeedbackZip
from dicebook.gradebook.gradebook_csv import Gradebook
from dicebook.gradebook.grading import StudentsWork, graded_student, mark_class
from dicebook.gradebook.marked_file import MarkedFile, ToMark
from dicebook.gradebook.owners import Owners
from dicebook.gradebook.review import SavedReview, outline_of_work
from dicebook.gradebook.review_join import JoinedReview
from dicebook.gradebook.roster import Roster, Student
from dicebook.gradebook.stamps import is_anonymous
from dicebook.gradebook.tables import id_key
from dicebook.gradebook.traits import label_key
from dicebook.gradebook.unpacking import HandedFile
from dicebook.gradebook.version_flags import version_flags
from dicebook.gradebook.wrong_options import check_options, doubts_on_options
from dicebook.progress import Progress
from dicebook.results.grades import Flag, GradedStudent, Grading, Review, ReviewRow
from dicebook.results.wording import counted
from dicebook.workbook.sheets.review_sheet import plan_review
from dicebook.workbook.writing.writer import FileDetails, StoredValues, write_workbook

REVIEW = "review.xlsx"
FILE_NAMES = ("gradebook.csv", REVIEW, "feedback.zip", "class.pdf")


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
    """Whether an ambiguous rule may be understood only as it was assigned."""
    options_are_right: bool
    """Whether to go on although most of the class fits other settings."""


def grade_files(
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
    students = _graded_students(works, given, joined, flags)

    progress("Writing the marks", 0)
    gone = _rows_of_those_gone(joined, given)
    plan = plan_review(game, students, gone, has_versions=given.versions is not None)
    feedback = FeedbackZip(list(zip(works, students, strict=True)), roster, owners)
    contents = (  # in the order of FILE_NAMES
        gradebook.csv(students),
        write_workbook(plan, StoredValues({}, {}), FileDetails(None, style.author, style.paper)),
        feedback.data(),
        print_to_fit(partial(class_page, game, students), style),
    )
    skipped = {
        name: str(file.problem) for name, file in given.files.items() if name not in hand_ins
    }
    notes = [
        *roster.notes,
        *joined.notes,
        *gradebook.notes(students),
        *_note_on_undecided(students),
    ]
    warnings = [*gradebook.warnings(students), *feedback.warnings]
    warnings += [*game.warnings, *doubts_on_options(game, works), *style.fonts.warnings]
    grading = Grading(game.name, students, owners.unmatched, skipped, notes, warnings, files=[])
    return grading, dict(zip(FILE_NAMES, contents, strict=True))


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


def _graded_students(
    works: Sequence[StudentsWork],
    given: ClassToGrade,
    joined: JoinedReview,
    flags: Mapping[Student, list[Flag]],
) -> list[GradedStudent]:
    """Put each student's marks together with their flags and the instructor's entries."""
    entries = {given.roster.with_id(id_): entry for id_, entry in given.entries.items()}
    students = []
    for work in works:
        review = _review_of(work, joined.rows.get(work.student), entries.get(work.student))
        students.append(graded_student(work, review, flags[work.student]))
    return students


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


def _note_on_undecided(students: Sequence[GradedStudent]) -> Iterator[str]:
    if waiting := sum(student.status == "needs a person" for student in students):
        yield Note(
            f"{REVIEW} starts with {counted(waiting, 'student')} for you to decide.",
            "Type their marks there, and run this command again.",
            code="students-waiting",
        )
