"""Write the marks as a grading worksheet that Moodle takes back.

Moodle skips some rows of an upload without saying why: a mark over the maximum, a locked grade, or
an earlier grade whose date is not in English. Each of those gets a warning here.

The base class, `Gradebook`, scales the marks to points out of `out_of`, and `_filled_in` gives a
copy of the roster's table with those in it. This class adds the comments, and Moodle's limits.
"""

from collections.abc import Iterator, Sequence

from dicebook.errors import InputError, Note
from dicebook.game import Game
from dicebook.gradebook.gradebook_csv import Gradebook, column_error
from dicebook.gradebook.moodle import Worksheet
from dicebook.number_words import value_text
from dicebook.results.grades import GradedStudent
from dicebook.results.tables import defused
from dicebook.results.wording import listed


class MoodleGradebook(Gradebook):
    """Moodle's grading worksheet. It goes back whole, with the grades and the comments."""

    @property
    def _worksheet(self) -> Worksheet:
        """Where things are in the roster: `grade`, `maximum` and `comments` are column numbers."""
        assert self.roster.worksheet
        return self.roster.worksheet

    def csv(self, graded: Sequence[GradedStudent]) -> bytes:
        table = self._filled_in(graded)
        comment_column = self._worksheet.comments
        # Defusing puts an apostrophe before text that a spreadsheet would run as a formula. Moodle
        # stores each comment that comes back, so an earlier one is left as it is.
        table.rows = [
            [cell if column == comment_column else defused(cell) for column, cell in enumerate(row)]
            for row in table.rows
        ]
        if comment_column is not None:
            for student, result in zip(self.roster.students, graded, strict=True):
                if result.review.comment:
                    table.put(student.rows[0], comment_column, defused(result.review.comment))
        return table.as_saved(table.rows[table.heading_row :])

    def notes(self, graded: Sequence[GradedStudent]) -> Iterator[str]:
        yield from super().notes(graded)
        yield Note(
            "Upload the gradebook before the feedback, or Moodle skips the marks.",
            code="upload-order",
        )

    def warnings(self, graded: Sequence[GradedStudent]) -> Iterator[str]:
        points = self._points_by_row(graded)
        yield from self._skipped(
            [row for row in points if points[row] > self.out_of],
            f"it is over the maximum of {value_text(self.out_of)}",
            "Lower it.",
        )
        yield from self._skipped(
            [row for row in points if self._worksheet.is_locked(row)],
            "it is locked",
            "Unlock it in Moodle.",
        )
        yield from self._skipped(
            [row for row in points if self._worksheet.seems_out_of_date(row)],
            "it was graded before, on a date that Moodle reads only in English",
            "When you upload, tick the box that allows updating newer records.",
        )
        if not self.table.source.is_utf_8 or self.table.delimiter != ",":
            yield Note(
                "The worksheet was saved again in another form than Moodle's, and the gradebook "
                "follows it.",
                "Download the worksheet afresh, and grade with it unopened.",
                code="roster-saved-again",
                field="roster",
            )

    def _skipped(self, rows: list[int], reason: str, fix: str) -> Iterator[Note]:
        """Warn that Moodle will not take the marks in these rows, if there are any."""
        names = [student.name for student in self.roster.students if student.rows[0] in rows]
        if names:
            cause = f"Moodle will skip the mark of {listed(names)}, because {reason}."
            yield Note(cause, fix, code="mark-skipped")

    # What `Gradebook` asks as it is made: where the marks go, and what they are out of

    def _named_column(self, name: str) -> int:
        """Accept --column only if it names the column of grades."""
        grade = self._worksheet.grade
        if self._find_column(name) != grade:
            fix = f"give '{self.table.headings[grade]}'."
            raise column_error(name, "Moodle reads marks from only one column", fix)
        return grade

    def _default_column(self, game: Game) -> int:
        return self._worksheet.grade

    def _points_cell(self) -> tuple[int, int]:
        """The row and column of the maximum grade. A scale, such as Pass or Fail, is refused."""
        worksheet = self._worksheet
        if worksheet.scale:
            cause = f"Moodle takes no numbers on the scale {listed(worksheet.scale, 'or')}"
            fix = (
                "set the assignment's grade type to Point and download the worksheet again, "
                "or mark the files with 'dicebook check' and choose each grade in Moodle."
            )
            raise InputError(self.table.place, cause, fix, "moodle-scale")
        return worksheet.first_row, worksheet.maximum
