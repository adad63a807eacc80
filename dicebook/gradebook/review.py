"""Read back what the instructor typed in review.xlsx.

The review has a row for each student, in which the instructor may type an override, a report mark
and a comment, which together are an *entry*. They may also sort the rows, correct a name, type over
the mark itself, and add rows and columns of their own.

A hidden sheet keeps each row as dicebook wrote it (review_as_written.py). That shows whether a mark
was typed over, and which work an entry was typed for: it has a digest of the student's files. A
review in format 1 has no digests, so there the work is known only by its mark (`outline_of_work`).
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

from dicebook.cells import Cell, column_letters
from dicebook.errors import InputError
from dicebook.evaluator import Book, ErrorValue, read_book, shown_as_percentages
from dicebook.gradebook.fingerprints import Fingerprint, is_digest
from dicebook.gradebook.names import folded
from dicebook.gradebook.review_as_written import AsWritten, HiddenSheet
from dicebook.gradebook.table_reading import table_on
from dicebook.gradebook.tables import StudentTable, id_key, number_in
from dicebook.number_words import value_text
from dicebook.results.grades import HIGHEST_MARK, OUT_OF, Review, ReviewRow
from dicebook.results.review_format import AS_WRITTEN, CLASS_SHEET, EARLIER, REVIEW_HEADINGS

_ROWS_SEARCHED_FOR_HEADINGS = 10
_NEEDED_HEADINGS = ("ID", "Override", "Comment")
_FORMAT_1_HEADINGS = (
    *("ID", "Name", "Status", "Mark", "Override", "Report mark", "Comment", "Look into"),
    *("Late", "PDF", "Workbook mark", "By part", "Mistakes", "File"),
)


@dataclass(frozen=True)
class SavedReview:
    """What a review.xlsx holds. With the defaults, it stands for there being none."""

    file: str = ""
    game: str | None = None
    """The name of the game that was graded; None if the file does not say."""
    rows: dict[int, ReviewRow] = field(default_factory=dict)
    """Every student's row, by its number in the sheet."""
    has_versions: bool = False
    """Whether the class was graded with a version for each student."""
    workbook_marks: dict[Fingerprint, float] = field(default_factory=dict)
    """What each hand-in earned, by the digest of its files. Empty in format 1."""


def read_review(data: bytes, file: str) -> SavedReview:
    return _ReviewReader(data, file).read()


def outline_of_work(workbook_mark: float | None, has_files: bool) -> Fingerprint:
    """Describe a student's work as far as a review's visible row can. It stands in for a digest."""
    if workbook_mark is not None:
        return f"a workbook that earns {value_text(workbook_mark)}"
    return "files with no mark" if has_files else "no files"


class _ReviewReader:
    """Reads the visible sheet. Rows count from 0 here, and columns go by their headings.

    The book's `stored` has the result that was saved with each formula, if the app saved one.
    """

    def __init__(self, data: bytes, file: str) -> None:
        self._data = data
        self._book = read_book(data, file)
        self._sheet, self._table = _find_class_table(self._book, file)
        self._columns = {heading: self._table.column(heading) for heading in REVIEW_HEADINGS}
        ids_and_names = {
            (id_key(self._text(row, "ID")), self._text(row, "Name")) for row in self._table.body
        }
        self._hidden = HiddenSheet(table_on(self._book, AS_WRITTEN, file), ids_and_names)
        self._added_columns = self._find_added_columns()

    def read(self) -> SavedReview:
        rows = self._read_students_rows()
        return SavedReview(
            file=self._table.place,
            game=self._hidden.game,
            rows={row + 1: found for row, found in rows.items()},
            has_versions=self._hidden.has_versions,
            workbook_marks=self._read_workbook_marks(rows),
        )

    def _read_students_rows(self) -> dict[int, ReviewRow]:
        """Read each student's row, and refuse one whose entry could be for somebody else."""
        rows = {}
        typed_by_id: dict[str, Review] = {}
        for row in self._table.body:
            found = self._read_row(row)
            if not found.id and not found.review.has_entry and not found.review.earlier:
                continue  # blank, or the instructor's own sums, which stay in review-previous.xlsx
            has_anything_typed = found.review != Review()
            if has_anything_typed:  # a copy of a row is harmless, but two that differ are not
                first_for_this_id = typed_by_id.setdefault(id_key(found.id), found.review)
                if not found.id or found.review != first_for_this_id:
                    cause = "this row's ID is missing, or is in another row too"
                    fix = "put the student's ID back, or delete the row."
                    raise self._table.error(row, cause, fix)
            rows[row] = found
        return rows

    def _read_workbook_marks(self, rows: dict[int, ReviewRow]) -> dict[Fingerprint, float]:
        marks = {}
        for row, found in rows.items():
            mark = number_in(self._text(row, "Workbook mark"))
            if mark is not None and is_digest(found.work):
                marks[found.work] = mark
        return marks

    def _read_row(self, row: int) -> ReviewRow:
        id_ = self._text(row, "ID")
        name = self._text(row, "Name")
        written = self._hidden.find(id_, name)
        review = Review(
            override=self._read_override(row, written),
            report=self._read_mark(row, "Report mark"),
            comment=self._read_comment(row),
            others=self._read_added_cells(row),
        )
        if written is None or not written.work:  # no digest is known
            first_file = self._text(row, "File").partition("\n")[0]
            return ReviewRow(id_, name, review, self._outline_of_work(row), first_file)
        # Clearing the cell that shows the earlier entries is how the instructor dismisses them.
        is_cleared = self._has_column(EARLIER) and not self._text(row, EARLIER)
        if not is_cleared:
            review = replace(review, earlier=written.earlier)
        return ReviewRow(id_, name or written.name, review, written.work, written.file)

    def _outline_of_work(self, row: int) -> Fingerprint:
        """The work as the row shows it, or "" if it does not."""
        has_columns = self._has_column("Workbook mark") and self._has_column("File")
        if not has_columns or self._text(row, "Status") in ("", "not on the roster"):
            return ""
        mark = number_in(self._text(row, "Workbook mark"))
        return outline_of_work(mark, has_files=bool(self._text(row, "File")))

    # Marks and comments

    def _read_override(self, row: int, written: AsWritten | None) -> float | None:
        """The mark that the instructor has set, by typing under Override or over Mark.

        Say that dicebook wrote the Mark 40:

            Mark    Override    Result
            40      55          55
            60      (empty)     60
            60      40          60, since that override is left from the last run
            60      55          an error, since both are new
        """
        override = self._read_mark(row, "Override")
        shown = self._text(row, "Mark")
        if not shown or not self._text(row, "ID"):
            return override
        if written is None:  # the hidden sheet is lost, or the row was added
            self._check_mark_is_explained(row, override)
            return override
        is_as_written = written.mark is not None and number_in(shown) == written.mark
        if is_as_written:
            return override
        typed = self._read_mark(row, "Mark")
        if typed is None or override is None:
            return typed
        is_override_new = override != written.mark
        if is_override_new and override != typed:
            cause = (
                f"Mark was changed to {value_text(typed)}, and Override to {value_text(override)}"
            )
            raise self._error(row, "Mark", cause, "clear the one that you do not mean.")
        return typed

    def _check_mark_is_explained(self, row: int, override: float | None) -> None:
        """Refuse a Mark that does not follow from the rest of its row, and so may be typed.

        It is for a row with no record on the hidden sheet. With a Workbook mark of 70, a Report
        mark of 10 and no Override, a Mark of 70 or 80 could be dicebook's own, but 75 could not.
        """
        workbook_mark = number_in(self._text(row, "Workbook mark")) or 0
        with_report = round(workbook_mark + (self._read_mark(row, "Report mark") or 0), 2)
        shown = self._text(row, "Mark")
        if number_in(shown) in (override, workbook_mark, with_report):
            return
        # The instructor may have added a row such as "Average", which is no student's.
        is_a_formula = self._cell(row, "Mark") in self._book.formulas
        is_added_with_no_name = bool(self._hidden.students) and not self._text(row, "Name")
        if not is_a_formula and not is_added_with_no_name:
            cause = f"it is not known whether you typed {shown:.40} under Mark"
            raise self._error(row, "Mark", cause, "clear it, and type any mark under Override.")

    def _read_mark(self, row: int, heading: str) -> float | None:
        """A mark out of 100, or None if the cell is empty. 85% is 85, and a bonus may pass 100."""
        cell = self._cell(row, heading)
        text = self._text(row, heading)
        is_uncalculated = cell in self._book.formulas and cell not in self._book.stored
        if cell is None or (not text and not is_uncalculated):
            return None
        mark = number_in(text.removesuffix("%"))
        if mark and not text.endswith("%") and self._is_percentage(cell, mark):
            mark = round(100 * mark, 6)
        if mark is None or not 0 <= mark <= HIGHEST_MARK:
            cause = f"'{text or self._book.formulas[cell]:.40}' under {heading} is not a mark"
            fix = f"type a number from 0 to {OUT_OF}, and put any words under Comment."
            raise self._error(row, heading, cause, fix)
        return mark

    def _is_percentage(self, cell: Cell, number: float) -> bool:
        """Whether a cell shows 0.85 as 85%. The formats are read only for a number that small."""
        return number <= HIGHEST_MARK / 100 and cell in self._percentages

    @cached_property
    def _percentages(self) -> set[Cell]:
        return shown_as_percentages(self._data, self._sheet)

    def _read_comment(self, row: int) -> str:
        """The comment as typed, even where a spreadsheet took "- see me" for a formula."""
        cell, book = self._cell(row, "Comment"), self._book
        has_result = cell in book.stored and not isinstance(book.stored[cell], ErrorValue)
        if cell in book.formulas and not has_result:
            return book.formulas[cell].removeprefix("=")
        return self._text(row, "Comment")

    # The instructor's own columns

    def _find_added_columns(self) -> dict[int, str]:
        """Each column that the instructor added, with a heading that is unlike any other."""
        has_digests = any(student.work for student in self._hidden.students)
        is_format_1 = not has_digests and not self._has_column(EARLIER)
        ours = self._table.columns(*(_FORMAT_1_HEADINGS if is_format_1 else REVIEW_HEADINGS))
        taken = set(map(folded, REVIEW_HEADINGS))
        added = {}
        for column, heading in enumerate(self._table.headings):
            if column in ours:
                continue
            if not heading or folded(heading) in taken:
                heading = f"{heading or 'Column'} {column_letters(column + 1)}"
            taken.add(folded(heading))
            added[column] = heading
        return added

    def _read_added_cells(self, row: int) -> dict[str, float | str]:
        values: dict[str, float | str] = {}
        for column, heading in self._added_columns.items():
            if text := self._table.cell(row, column):
                cell = Cell(self._sheet, row + 1, column + 1)
                value = self._book.constants.get(cell, self._book.stored.get(cell))
                values[heading] = value if isinstance(value, int | float) else text
        return values

    # Cells by their headings

    def _has_column(self, heading: str) -> bool:
        return self._columns[heading] is not None

    def _text(self, row: int, heading: str) -> str:
        return self._table.cell(row, self._columns[heading])

    def _cell(self, row: int, heading: str) -> Cell | None:
        column = self._columns[heading]
        return None if column is None else Cell(self._sheet, row + 1, column + 1)

    def _error(self, row: int, heading: str, cause: str, fix: str) -> InputError:
        cell = self._cell(row, heading)
        assert cell
        return InputError(f"{self._table.place}, cell {cell.address}", cause, fix, "review-cell")


def _find_class_table(book: Book, file: str) -> tuple[str, StudentTable]:
    """Find the sheet with the students. Ours comes before any copy that the instructor made."""
    for sheet in sorted(book.sheets, key=lambda sheet: sheet != CLASS_SHEET):
        table = table_on(book, sheet, file)
        for row in range(min(len(table.rows), _ROWS_SEARCHED_FOR_HEADINGS)):
            table.heading_row = row
            if all(table.column(heading) is not None for heading in _NEEDED_HEADINGS):
                return sheet, table
    cause = "no sheet has the headings ID, Override and Comment"
    fix = "put them back, or move the file away to start afresh."
    raise InputError(file, cause, fix, "not-a-review")
