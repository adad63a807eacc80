"""Word the top of a page of feedback: whose it is, their mark, and which files were marked."""

from collections.abc import Sequence
from typing import NamedTuple

from dicebook.game import Game
from dicebook.number_words import value_text
from dicebook.results.grades import GradedStudent
from dicebook.results.marks import (
    MarkedBook,
    kept_for_report,
)
from dicebook.results.wording import capital, listed


class Heading(NamedTuple):
    """What a page says before it comes to the parts."""

    subject: str
    """The name of the file, the student or the group."""
    mark: str
    after_mark: str = ""
    remarks: Sequence[str] = ()
    comment: str = ""
    is_unusable: bool = False
    is_overridden: bool = False
    """Whether the instructor set the mark, so that the parts' marks and findings did not."""


def book_heading(book: MarkedBook, game: Game) -> Heading:
    if book.unusable:
        mark, reason = "This file was not marked", capital(book.unusable)
        return Heading(book.file.name, mark, remarks=[reason], is_unusable=True)
    remarks = [kept_for_report(game.marks.report)] if game.marks.report else []
    mark = out_of(book.mark, book.out_of)
    return Heading(book.file.name, mark, and_undecided(book.undecided), remarks)


def student_heading(student: GradedStudent, game: Game) -> Heading:
    """Head a student's page. It omits signs of copying, which name other students."""
    mark = "No mark yet" if student.mark is None else out_of(student.mark, student.out_of)
    remarks = _about_the_mark(student, game)
    review = student.review
    return Heading(
        student.name,
        mark,
        remarks=remarks,
        comment=review.comment,
        is_overridden=review.override is not None,
    )


def group_heading(group: str, members: Sequence[GradedStudent], game: Game) -> Heading:
    """Head a group's page. Every member sees it, so it has only what was typed alike for all."""
    first = members[0]
    comments = {member.review.comment for member in members}
    comment = comments.pop() if len(comments) == 1 else ""
    # The override and the report's mark are printed too, so they must also be the same for all.
    marks = {(member.mark, member.review.override, member.review.report) for member in members}
    if len(marks) == 1:
        return student_heading(first, game)._replace(subject=group, comment=comment)
    are_all_overridden = all(member.review.override is not None for member in members)
    remarks = _about_the_files(first, game)
    if first.parts and not are_all_overridden:
        remarks.insert(0, "It may differ from the workbook's marks below.")
    mark = "Your own mark is in the gradebook"
    return Heading(group, mark, remarks=remarks, comment=comment, is_overridden=are_all_overridden)


def out_of(mark: float, most: float) -> str:
    return f"{value_text(mark)} out of {value_text(most)}"


def and_undecided(marks: float) -> str:
    return f", and {value_text(marks)} more for your instructor to decide" if marks else ""


def _about_the_mark(student: GradedStudent, game: Game) -> list[str]:
    review = student.review
    said = []
    if review.override is not None:
        said.append("Your instructor set this mark.")
    elif review.report is not None:
        most = game.marks.report
        report = out_of(review.report, most) if most else value_text(review.report)
        if student.mark is None:
            said.append(f"Your report earned {report}. That counts once your workbook has a mark.")
        else:
            said.append(f"That includes {report} for your report.")
    if not student.parts:
        # `why` has a line for each reason that there is no mark. Only the first is for the student.
        why_unmarked, _, _for_the_instructor = student.why.partition("\n")
        said.append(why_unmarked)
    elif student.status == "needs a person":
        said.append("Your instructor has something to decide first.")
    return [*said, *_about_the_files(student, game)]


def _about_the_files(student: GradedStudent, game: Game) -> list[str]:
    if not student.file:
        return []
    names = _short_names([student.file, *student.files_by_part.values(), *student.other_workbooks])
    said = [
        f"{part.sheet} is from your file {names[student.files_by_part[part.name]]}"
        for part in game.parts
        if part.name in student.files_by_part
    ]
    if not said:
        said.append(f"Your file: {names[student.file]}")
    if student.other_workbooks:
        said.append(f"Not used here: {listed([names[path] for path in student.other_workbooks])}")
    return said


def _short_names(paths: Sequence[str]) -> dict[str, str]:
    """Each file's name without its folders, unless only they tell two files apart."""
    names = {path: path.rpartition("/")[2] for path in paths}
    are_distinct = len(set(names.values())) == len(names)
    return names if are_distinct else {path: path for path in paths}
