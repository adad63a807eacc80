"""review.xlsx, in which the instructor can override marks and add comments.

Its first sheet has a row for each student, with those who need attention at the top. The second
says how to use it. A hidden third sheet keeps what dicebook wrote, so that the next `grade` can
tell what the instructor has typed, and for which version of a student's work.

An "entry" is an override, a report mark and a comment. If the student's files change, it stops
counting and moves to the column headed `EARLIER`.
"""

from collections.abc import Mapping, Sequence

from dicebook.cells import CellRange
from dicebook.game.model import Game
from dicebook.number_words import value_text
from dicebook.results.grades import HIGHEST_MARK, OUT_OF, GradedStudent, Review, ReviewRow
from dicebook.results.review_format import (
    AS_WRITTEN,
    CLASS_SHEET,
    EARLIER,
    REVIEW_FORMAT,
    REVIEW_HEADINGS,
    WITH_VERSIONS,
)
from dicebook.workbook.plan.contents import Content
from dicebook.workbook.plan.sheet import Sheet
from dicebook.workbook.plan.workbook import WorkbookPlan

_WIDTHS = {
    "ID": 9,
    "Name": 20,
    "Status": 17,
    "Mark": 7,
    "Override": 9,
    "Report mark": 8,
    "Comment": 26,
    "Look into": 42,
    EARLIER: 30,
    "Late": 6,
    "Report file": 7,
    "Workbook mark": 10,
    "By part": 30,
    "Mistakes": 60,
    "File": 60,
}
_TYPED_MARKS = ("Override", "Report mark")
_MARK_VALIDATION: dict[str, object] = {
    "validate": "decimal",
    "criteria": "between",
    "minimum": 0,
    "maximum": HIGHEST_MARK,
    "error_message": f"Type a mark out of {OUT_OF}, and put any words under Comment.",
}
_STYLES = {
    "Mark": "figure",
    "Workbook mark": "cell",
    "Late": "cell",
    "Report file": "cell",
    "Override": "input",
    "Report mark": "input",
    "Comment": "input wrapped",
}
_STATUS_ORDER = ("needs a person", "no workbook", "graded", "nothing handed in")
_HELP = {
    "What to do": "Type in the yellow cells, save, close this file, and run the same grade command "
    "again. The marks, the gradebook and the feedback follow only then.",
    "Override": f"A mark out of {OUT_OF}, which replaces the whole mark. The gradebook scales it. "
    "Clear it to go back to dicebook's mark.",
    "Report mark": "Added to the workbook's mark. {report}",
    "Comment": "The student sees it on their feedback page.",
    "Look into": "Why there is no mark, and any sign of copying. A sign changes no mark, and "
    "students do not see it.",
    EARLIER: "What you typed before the student's files changed. It no longer counts, and the "
    "student does not see it. Type a new mark, or clear this cell to give dicebook's.",
    "Your own columns": "Add any to the right. Their values are kept, student by student.",
    "Your own sheets": "Each time that you edit this file, it is also kept just as you left it: "
    "as review-previous.xlsx, then review-previous-2.xlsx, and so on.",
}


def plan_review(
    game: Game, students: Sequence[GradedStudent], gone: Sequence[ReviewRow], *, has_versions: bool
) -> WorkbookPlan:
    """Plan the workbook. `gone` has what was typed for students who have left the roster."""
    rows = [_student_row(game, student) for student in sorted(students, key=_urgency)]
    for former in gone:
        identity = {"ID": former.id, "Name": former.name, "Status": "not on the roster"}
        rows.append(_typed_by_instructor(former.review) | identity)
    hidden = _as_written_sheet(game, students, gone, has_versions)
    return WorkbookPlan(game, [_class_sheet(rows), _help_sheet(game), hidden])


def _urgency(student: GradedStudent) -> tuple[bool, bool, int]:
    """Sort first those who need a person, and next those with a sign of copying."""
    is_settled = student.status != "needs a person"
    return is_settled, not student.flags, _STATUS_ORDER.index(student.status)


def _student_row(game: Game, student: GradedStudent) -> dict[str, Content]:
    """Give a student's cells, by their headings."""
    sheets = {part.name: part.sheet for part in game.parts}
    by_part = [f"{value_text(part.mark)} of {value_text(part.out_of)}" for part in student.parts]
    mistakes = [
        f"{sheets[part.name]}: {mistake}" for part in student.parts for mistake in part.mistakes
    ]
    return _typed_by_instructor(student.review) | {
        "ID": student.id,
        "Name": student.name,
        "Status": student.status,
        "Mark": student.mark,
        "Look into": "\n".join(_concerns(student)),
        "Workbook mark": student.workbook_mark,
        "By part": ", ".join(by_part),
        "Mistakes": "\n".join(mistakes),
        "Late": "late" if student.late else None,
        "Report file": "yes" if student.has_report else "no",
        "File": "\n".join(_files(student, sheets)),
    }


def _concerns(student: GradedStudent) -> list[str]:
    concerns = []
    why_unmarked = student.why
    if why_unmarked and student.status != "nothing handed in":
        concerns.append(why_unmarked)
    if student.review.is_outdated:
        concerns.append(f"Type a new mark, or clear {EARLIER} to give dicebook's.")
    if student.group:
        concerns.append(f"This is the work of “{student.group}”, whose members share a page.")
    return concerns + [flag["text"] for flag in student.flags]


def _files(student: GradedStudent, sheets: Mapping[str, str]) -> Sequence[str]:
    """List the workbooks handed in or, if there is none, whatever else was."""
    if not student.file:
        return student.other_files
    by_part = [f"{sheets[part]}: {file}" for part, file in student.files_by_part.items()]
    counting = by_part or [student.file]
    return [*counting, *(f"Does not count: {name}" for name in student.other_workbooks)]


def _typed_by_instructor(review: Review) -> dict[str, Content]:
    return {
        **review.others,  # the columns that the instructor added
        "Override": review.override,
        "Report mark": review.report,
        "Comment": review.comment,
        EARLIER: "\n".join(entry.in_full for entry in review.earlier),
    }


def _class_sheet(rows: list[dict[str, Content]]) -> Sheet:
    """Lay the rows out, with the instructor's own columns after dicebook's."""
    all_headings = [*REVIEW_HEADINGS, *(heading for row in rows for heading in row)]
    headings = list(dict.fromkeys(all_headings))
    widths: dict[int, float] = {
        column: _WIDTHS[heading] for column, heading in enumerate(REVIEW_HEADINGS, start=1)
    }
    sheet = Sheet(CLASS_SHEET, widths=widths, header_rows=range(1, 2), frozen_columns=2)
    sheet.put_row(1, 1, headings, "heading")
    sheet.fit_row(1)
    for row, contents in enumerate(rows, start=2):
        for column, heading in enumerate(headings, start=1):
            content = contents.get(heading)
            if content == "":
                content = None
            sheet.put(row, column, content, f"{_style(heading, content)} middle")
            if heading in _TYPED_MARKS:
                sheet.validations[row, column] = _MARK_VALIDATION
        sheet.fit_row(row)
    sheet.print_area = CellRange(sheet.name, 1, 1, len(rows) + 1, len(headings))
    return sheet


def _style(heading: str, content: Content) -> str:
    """Choose a cell's style. Those that the instructor may edit are yellow."""
    is_own_column = heading not in REVIEW_HEADINGS
    if is_own_column or (heading == EARLIER and content):
        return "input wrapped"
    return _STYLES.get(heading, "label")


def _help_sheet(game: Game) -> Sheet:
    report = "No marks are kept for it, so they are extra. To keep some, see [marks] in the manual."
    if out_of := game.marks.report:
        report = f"It is out of {out_of}, and a student has no mark until it is typed."
    sheet = Sheet("How to use", widths={1: 20, 2: 90})
    sheet.title(f"Reviewing the marks: {game.title}")
    for row, (heading, text) in enumerate(_HELP.items(), start=3):
        sheet.put(row, 1, heading, "label step")
        sheet.put(row, 2, text.format(report=report), "label")
        sheet.fit_row(row)
    return sheet


def _as_written_sheet(
    game: Game, students: Sequence[GradedStudent], gone: Sequence[ReviewRow], has_versions: bool
) -> Sheet:
    """Write the hidden sheet, a stored format: the game and format, then each student's lines."""
    lines: list[list[Content]] = [[game.name, REVIEW_FORMAT]]
    if has_versions:
        lines[0].append(WITH_VERSIONS)
    for student in students:
        row = ReviewRow(student.id, student.name, student.review, student.work, student.file or "")
        lines += _as_written(row, student.mark)
    for row in gone:
        lines += _as_written(row, mark=None)
    sheet = Sheet(AS_WRITTEN, hidden=True)
    for number, line in enumerate(lines, start=1):
        sheet.put_row(number, 1, line, "plain")
    return sheet


def _as_written(row: ReviewRow, mark: float | None) -> list[list[Content]]:
    """Give a student's line, and one more for each entry that was typed for earlier work.

    `work` is a digest of the student's files. An earlier entry's line has no ID, mark or name.
    """
    lines: list[list[Content]] = [[row.id, mark, row.name, row.work, row.file]]
    for entry in row.review.earlier:
        typed = [entry.override, entry.report, entry.comment]
        lines.append([None, None, None, entry.work, entry.file, *typed])
    return lines
