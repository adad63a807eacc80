"""review.xlsx: a row for each student, in which the instructor has the last word."""

from collections.abc import Sequence

from dicebook.cells import CellRange
from dicebook.game.model import Game
from dicebook.results.grades import (
    AS_WRITTEN,
    CLASS_SHEET,
    EARLIER,
    HIGHEST_MARK,
    OUT_OF,
    REVIEW_FORMAT,
    REVIEW_HEADINGS,
    GradedStudent,
    Review,
    ReviewRow,
)
from dicebook.workbook.plan import Content, Sheet, WorkbookPlan

_WIDTHS = (9, 20, 17, 7, 9, 8, 26, 42, 30, 6, 7, 10, 30, 60, 60)
_MARKS = {"Override": "input", "Report mark": "input"}
_TYPED = _MARKS | {"Comment": "input wrapped"}
_A_MARK: dict[str, object] = {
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
} | _TYPED
_ORDER = ("needs a person", "no workbook", "graded", "nothing handed in")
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
    game: Game, students: Sequence[GradedStudent], gone: Sequence[ReviewRow]
) -> WorkbookPlan:
    """`gone` has what was typed for students who are no longer on the roster."""
    rows = [_row(game, student) for student in sorted(students, key=_urgency)]
    rows += (
        _typed(row.review) | {"ID": row.id, "Name": row.name, "Status": "not on the roster"}
        for row in gone
    )
    headings = list(
        dict.fromkeys([*REVIEW_HEADINGS, *(heading for row in rows for heading in row)])
    )
    sheet = Sheet(CLASS_SHEET, widths=dict(enumerate(_WIDTHS, 1)), header_rows=range(1, 2))
    sheet.frozen_columns = 2
    sheet.put_row(1, 1, [*headings], "heading")
    sheet.fit_row(1)
    for at, row in enumerate(rows, 2):
        for column, heading in enumerate(headings, 1):
            content = row.get(heading)
            is_theirs = heading not in REVIEW_HEADINGS or (heading == EARLIER and content)
            style = "input wrapped" if is_theirs else _STYLES.get(heading)
            sheet.put(at, column, None if content == "" else content, f"{style or 'label'} middle")
        sheet.fit_row(at)
        sheet.validations |= {(at, headings.index(each) + 1): _A_MARK for each in _MARKS}
    sheet.print_area = CellRange(sheet.name, 1, 1, len(rows) + 1, len(headings))
    return WorkbookPlan(game, [sheet, _help(game), _as_written(game, students, gone)])


def _as_written(game: Game, students: Sequence[GradedStudent], gone: Sequence[ReviewRow]) -> Sheet:
    marked = [(ReviewRow(s.id, s.name, s.review, s.work, s.file or ""), s.mark) for s in students]
    lines: list[list[Content]] = [[game.name, REVIEW_FORMAT]]
    for row, mark in [*marked, *((row, None) for row in gone)]:
        lines.append([row.id, mark, row.name, row.work, row.file])
        for entry in row.review.earlier:
            typed = entry.override, entry.report, entry.comment
            lines.append([None, None, None, entry.work, entry.file, *typed])
    sheet = Sheet(AS_WRITTEN, hidden=True)
    for number, line in enumerate(lines, 1):
        sheet.put_row(number, 1, line, "plain")
    return sheet


def _urgency(student: GradedStudent) -> tuple[bool, bool, int]:
    is_open = student.status == "needs a person"
    return not is_open, not student.flags, _ORDER.index(student.status)


def _row(game: Game, student: GradedStudent) -> dict[str, Content]:
    sheets = {part.name: part.sheet for part in game.parts}
    concerns = [] if student.status == "nothing handed in" else [student.why]
    if student.review.is_outdated:
        concerns.append(f"Type a new mark, or clear {EARLIER} to give dicebook's.")
    if student.group:
        concerns.append(f"This is the work of “{student.group}”, whose members share a page.")
    concerns += (flag["text"] for flag in student.flags)
    by_part = (f"{part.mark:g} of {part.out_of:g}" for part in student.parts)
    mistakes = (f"{sheets[part.name]}: {each}" for part in student.parts for each in part.mistakes)
    files = [student.file, *(f"Does not count: {name}" for name in student.other_workbooks)]
    return _typed(student.review) | {
        "ID": student.id,
        "Name": student.name,
        "Status": student.status,
        "Mark": student.mark,
        "Look into": "\n".join(filter(None, concerns)),
        "Workbook mark": student.workbook_mark,
        "By part": ", ".join(by_part),
        "Mistakes": "\n".join(mistakes),
        "Late": "late" if student.late else None,
        "Report file": "yes" if student.has_report else "no",
        "File": "\n".join(filter(None, files if student.file else student.other_files)),
    }


def _typed(review: Review) -> dict[str, Content]:
    typed = review.override, review.report, review.comment
    earlier = "\n".join(entry.in_full for entry in review.earlier)
    return {**review.others, **dict(zip(_TYPED, typed, strict=True)), EARLIER: earlier}


def _help(game: Game) -> Sheet:
    report = "No marks are kept for it, so they are extra. To keep some, see [marks] in the manual."
    if kept := game.marks.report:
        report = f"It is out of {kept}, and a student has no mark until it is typed."
    sheet = Sheet("How to use", widths={1: 20, 2: 90})
    sheet.title(f"Reviewing the marks: {game.title}")
    for row, (heading, text) in enumerate(_HELP.items(), 3):
        sheet.put(row, 1, heading, "label step")
        sheet.put(row, 2, text.format(report=report), "label")
        sheet.fit_row(row)
    return sheet
