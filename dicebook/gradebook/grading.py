"""Give each student of a class a mark, or a reason why there is none.

`mark_class` sends the workbooks to the marker. `graded_student` then puts together one student's
result.

Nothing is guessed. If the marker is in doubt, or the mark depends on which of several workbooks
counts, the student "needs a person", and has no mark until the instructor types one.

A student may hand in several workbooks. All are marked, and `WorkbookChoice` says which count.

A part's marks are split into *credits*, the lines of the mark scheme. Each is earned (True), lost
(False) or left to a person (None).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from dicebook.game import Game, Part
from dicebook.game.model import Version
from dicebook.gradebook.attempts import HandedIn
from dicebook.gradebook.choice import WorkbookChoice
from dicebook.gradebook.marked_file import MarkedFile, ToMark
from dicebook.gradebook.roster import Student
from dicebook.gradebook.rubric import graded_parts
from dicebook.gradebook.stamps import Stamp
from dicebook.marking.findings import Evidence
from dicebook.number_words import value_text
from dicebook.results.grades import (
    OUT_OF,
    Flag,
    GradedStudent,
    Review,
    Status,
)
from dicebook.results.marks import Credit, GradedPart, credits_of, worth_of
from dicebook.results.wording import capital

Marker = Callable[[Sequence[ToMark]], list[MarkedFile]]
"""Marks a batch of workbooks, perhaps several at once, and gives the results in the same order."""


@dataclass
class StudentsWork:
    """One student's files, the game that they were set, and what the marker found."""

    student: Student
    handed_in: HandedIn
    game: Game
    """With the numbers of the student's version."""
    version: Version | None
    """The student's own values: () in a class without versions, None if not in versions.csv."""
    marks: dict[str, MarkedFile] = field(default_factory=dict)
    """What the marker found in each spreadsheet, by its path. `mark_class` fills it in."""

    @property
    def lacks_a_version(self) -> bool:
        """Whether the class has versions and this student has none, so their game is unknown."""
        return self.version is None

    @cached_property
    def choice(self) -> WorkbookChoice:
        return WorkbookChoice(self.handed_in, self.marks, self.game)

    @property
    def sources(self) -> list[MarkedFile]:
        """For each part, the workbook that it is marked from. Empty if none could be marked."""
        return [self.marks[path] for path in self.choice.sources]

    @cached_property
    def parts(self) -> list[GradedPart]:
        """The marks for each part, from whichever workbook has it."""
        parts = []
        for index, path in enumerate(self.choice.sources):
            part = graded_parts(self.game, self.marks[path])[index]
            parts.append(part if part.verdict == "missing" else replace(part, file=path))
        return parts

    @property
    def workbook_mark(self) -> float | None:
        """What the parts have surely earned. None if no workbook could be marked."""
        return worth_of(True, credits_of(self.parts)) if self.parts else None

    @property
    def stamp(self) -> Stamp | None:
        """What a platform added to the name of the workbook that counts, or else of any file."""
        stamps = self.handed_in.stamps
        main = self.choice.main
        if main in stamps:
            return stamps[main]
        return next(iter(stamps.values()), None)


def mark_class(works: Sequence[StudentsWork], mark: Marker, strict: bool) -> None:
    """Mark every spreadsheet, and put the results into each work's `marks`.

    With `strict`, only the assigned reading is right.
    """
    wanted = []
    for work in works:
        if work.lacks_a_version:
            work.marks = dict.fromkeys(work.handed_in.spreadsheets, MarkedFile())
        else:
            wanted += [(work, path) for path in work.handed_in.spreadsheets]
    tasks = [ToMark(work.handed_in.files[path], work.game, strict) for work, path in wanted]
    for (work, path), marked in zip(wanted, mark(tasks), strict=True):
        work.marks[path] = marked


def graded_student(work: StudentsWork, review: Review, flags: list[Flag]) -> GradedStudent:
    """Put together a student's result from the marker's findings and the instructor's entry."""
    status, reasons = _status(work, review)
    if review.is_outdated:  # the instructor's entry was typed for work that has been replaced
        status = "needs a person"
        reasons.append(_work_has_changed(work, review))
    mark = None
    if review.override is not None:
        status = "graded"
        mark = review.override
    elif status == "graded":
        mark = round((work.workbook_mark or 0) + (review.report or 0), 2)

    files, main = work.handed_in.files, work.choice.main
    counting = {main, *(part.file for part in work.parts)}
    others = [path for path in files if path not in counting]
    is_stamped_late = any(stamp.is_late for stamp in work.handed_in.stamps.values())
    return GradedStudent(
        id=work.student.id,
        name=work.student.name,
        status=status,
        mark=mark,
        out_of=OUT_OF,
        file=main,
        flags=flags,
        late=work.student.is_late or is_stamped_late,
        has_report=any(file.kind == "report" for file in files.values()),
        other_workbooks=[path for path in others if files[path].is_spreadsheet],
        other_files=[path for path in others if not files[path].is_spreadsheet],
        workbook_mark=work.workbook_mark,
        why="\n".join(reasons),
        parts=work.parts,
        review=review,
        work=work.handed_in.work,
        group=work.handed_in.group,
    )


def _status(work: StudentsWork, review: Review) -> tuple[Status, list[str]]:
    """A student's status before any override, and the reasons why they have no mark."""
    if not work.handed_in.files:
        return "nothing handed in", ["Nothing was handed in."]
    main = work.choice.main
    if not main:
        return "no workbook", ["None of the files is a workbook."]
    if work.lacks_a_version:
        return "needs a person", ["The list of versions does not have this student."]
    unusable = work.marks[main].unusable
    doubts = [capital(unusable)] if unusable else _doubts_on_parts(work)
    if doubt_on_which_counts := work.choice.doubt:
        doubts.append(doubt_on_which_counts)
    report_marks = work.game.marks.report
    if report_marks and review.report is None and work.parts:
        doubts.append(f"The report needs a mark out of {report_marks}.")
    if doubts:
        return "needs a person", doubts
    return "graded", []


def _undecided(credits: Sequence[Credit]) -> float:
    """The marks that the marker has left to a person."""
    return worth_of(None, credits)


def _doubts_on_parts(work: StudentsWork) -> list[str]:
    """A sentence for each part in which the marker left some marks undecided."""
    doubts = [
        _marks_to_decide(work.game.parts[index], graded, work.sources[index].evidence[index])
        for index, graded in enumerate(work.parts)
        if _undecided(graded.credits) > 0
    ]
    if doubts and work.workbook_mark is not None:
        doubts.append(f"The rest of the workbook earns {value_text(work.workbook_mark)}.")
    return doubts


def _marks_to_decide(part: Part, graded: GradedPart, evidence: Evidence) -> str:
    """Say how many of a part's marks are undecided, what they are for, and why."""
    worth = _undecided(graded.credits)
    text = f"{part.sheet}: {value_text(worth)} of {value_text(graded.out_of)} marks to decide"
    labels = [credit.label for credit in graded.credits if credit.earned is None]
    if len(labels) < len(graded.credits):
        text += f" ({'; '.join(labels)})"
    doubts = [finding for finding in evidence.findings if finding.kind == "doubt"]
    causes = doubts or evidence.findings
    return f"{text}. {causes[0].text}" if causes else f"{text}."


def _work_has_changed(work: StudentsWork, review: Review) -> str:
    text = f"The work has changed since you typed {review.earlier[-1].what}."
    if work.workbook_mark is not None:
        text += f" The workbook now earns {value_text(work.workbook_mark)}."
    return text
