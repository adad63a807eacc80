"""Read the students of a class from its roster: Canvas's, Moodle's, or any list of names or IDs.

The columns of IDs and names are found by their headings, or in Moodle's worksheet by their order.
Failing both, they are guessed from their cells. Each row below the headings is then a student,
unless it is blank, a total, or Canvas's test student.
"""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from dicebook.errors import InputError, Note
from dicebook.gradebook.moodle import Worksheet, find_worksheet
from dicebook.gradebook.names import folded, name_key, words_of
from dicebook.gradebook.table_reading import read_table
from dicebook.gradebook.tables import StudentTable, id_key

Platform = Literal["Canvas", "Moodle"]

# Headings without capitals, spaces or punctuation, the surest first.
_ID_HEADINGS = (
    *("identifier", "id", "studentid", "studentnumber", "studentno", "idnumber", "userid"),
    *("sisuserid", "orgdefinedid", "candidatenumber", "matriculationnumber", "sid", "学籍番号"),
    *("sisloginid", "username", "login", "loginid", "netid", "email", "emailaddress"),
)
_NAME_HEADINGS = (
    *("fullname", "student", "studentname", "name", "names", "students", "displayname"),
    *("фио", "氏名", "名前"),
)
_FIRST_NAME_HEADINGS = ("firstname", "first", "givenname", "forename", "имя")
_LAST_NAME_HEADINGS = ("lastname", "last", "surname", "familyname", "фамилия")
_HEADINGS = {*_ID_HEADINGS, *_NAME_HEADINGS, *_FIRST_NAME_HEADINGS, *_LAST_NAME_HEADINGS}

# The labels of rows that are not students, `folded`: without capitals, spaces or punctuation.
_POINTS_POSSIBLE = "pointspossible"
_COUNT_LABELS = {"total", "totals", "count"}
_SUMMARY_LABELS = {_POINTS_POSSIBLE, *_COUNT_LABELS, "average", "mean"}
_TEST_STUDENT = name_key("Test Student")  # a key ignores the order of a name's words
_ROWS_TO_POINTS_POSSIBLE = 5  # at most, below Canvas's headings


@dataclass(eq=False)
class Student:
    id: str
    """The surest of the aliases; or the name, on a roster that has only names."""
    name: str
    """The ID, on a roster that has only IDs."""
    aliases: list[str]
    """Every ID, login and address that a file could be named by. Empty if the roster has none."""
    rows: list[int] = field(default_factory=list)
    """The roster's rows for this student, from 0. One who is in two sections may have two."""
    is_late: bool = False

    @property
    def has_id(self) -> bool:
        """False on a roster that has only names, where `id` holds the name."""
        return bool(self.aliases)

    @property
    def has_name(self) -> bool:
        """False on a roster that has only IDs, where `name` holds the ID."""
        return self.name not in self.aliases

    @property
    def id_and_name(self) -> str:
        """The ID and the name together, for lists and for files that no platform will read."""
        return self.id if self.name == self.id else f"{self.id} {self.name}"


class _Columns(NamedTuple):
    """The columns that say who a student is. A name may be spread over two."""

    ids: list[int]
    names: list[int]


class Roster:
    """The students of a class, with the table that they came from."""

    def __init__(self, data: bytes, file: str) -> None:
        self.table = read_table(data, file, _HEADINGS)
        """Its `body` is the numbers of the rows below the headings. `columns` finds headings."""
        self.worksheet = find_worksheet(self.table)
        """The layout of the table, if it is Moodle's grading worksheet; otherwise None."""
        self.notes: list[str] = []
        self._columns = self._find_columns()
        self.columns_read = {*self._columns.ids, *self._columns.names}
        self.platform = self._find_platform()
        self.students = self._read_students()
        if not self.students:
            fix = "give a list with a heading such as Name or ID, and a row for each student."
            raise InputError(file, "there is no student in this roster", fix, "no-students")
        self._by_id = {id_key(student.id): student for student in self.students}

    def with_id(self, text: str) -> Student | None:
        """The student with this ID, however a spreadsheet or Moodle has written it."""
        return self._by_id.get(id_key(self._bare_id(text)))

    @property
    def points_row(self) -> int | None:
        """The row in which Canvas gives each assignment's points, if there is one."""
        for row in self.table.body[:_ROWS_TO_POINTS_POSSIBLE]:
            if _POINTS_POSSIBLE in map(folded, self.table.rows[row]):
                return row
        return None

    def _bare_id(self, text: str) -> str:
        """Make "311" of Moodle's "Participant 311", or of a spreadsheet's "311.0"."""
        word = self.worksheet.word if self.worksheet else "Participant"
        match = re.fullmatch(rf"(?:{re.escape(word)}\s*)?(\d+)(?:\.0+)?", text)
        return match[1] if match else text

    def _find_columns(self) -> _Columns:
        if self.worksheet:
            return _worksheet_columns(self.worksheet)
        if self.table.columns(*_HEADINGS):
            return _Columns(self.table.columns(*_ID_HEADINGS), _name_columns(self.table))
        cause = (
            f"{self.table.place} has no heading such as Name or ID, so its columns were guessed."
        )
        self.notes.append(Note(cause, code="columns-guessed", field="roster"))
        columns = _guess_columns(self.table)
        _ensure_headings(self.table, columns)
        return columns

    def _find_platform(self) -> Platform | None:
        if self.worksheet:
            return "Moodle"
        has_sis_column = bool(self.table.columns("SIS Login ID", "SIS User ID"))
        is_like_canvas = has_sis_column or self.points_row is not None
        if is_like_canvas and self.table.column("ID") is not None:
            return "Canvas"
        return None

    def _read_students(self) -> list[Student]:
        students: dict[str, Student] = {}
        for row in self.table.body:
            new = self._student_in(row)
            if new is None:
                continue
            key = id_key(new.id)
            if key not in students:
                students[key] = new
            elif students[key].name != new.name or not new.has_id:
                # Only the same ID with the same name is surely one student, in two sections.
                cause = f"'{new.id}' is in row {students[key].rows[0] + 1} too"
                raise self.table.error(row, cause, "give each student an ID of their own.")
            students[key].rows.append(row)
        return list(students.values())

    def _student_in(self, row: int) -> Student | None:
        table = self.table
        name = " ".join(" ".join(table.cells(row, self._columns.names)).split())
        ids = [self._bare_id(cell) for cell in table.cells(row, self._columns.ids) if cell]
        is_blank = not folded("".join([name, *ids]))
        repeats_the_headings = [cell.strip() for cell in table.rows[row]] == table.headings
        is_test_student = self.platform == "Canvas" and name_key(name) == _TEST_STUDENT
        if is_blank or repeats_the_headings or is_test_student or self._is_summary(name, ids):
            return None
        id_ = ids[0] if ids else name
        return Student(id_, name or id_, aliases=ids, is_late=self._is_late(row))

    def _is_late(self, row: int) -> bool:
        if self.worksheet:
            return self.worksheet.is_late(row)
        return "late" in words_of(self.table.cell(row, self.table.column("Status")))

    def _is_summary(self, name: str, ids: list[str]) -> bool:
        """Whether a row sums up the class, as "Average" or "Count, 24" does.

        A student's login may be "mean", or their name Mean, so the word alone does not settle it.
        """
        labels = [text for text in (name, *ids) if any(map(str.isalpha, text))]
        if not labels or any(folded(label) not in _SUMMARY_LABELS for label in labels):
            return False
        if not self._columns.names:  # a label has a capital, and a login has none
            is_like_a_login = any(label.islower() for label in labels)
            return not is_like_a_login
        # The number beside "Count" is no ID, but the number beside "Mean" is.
        has_name_and_id = name in labels and bool(ids)
        return folded(name) in _COUNT_LABELS or not has_name_and_id


def _worksheet_columns(worksheet: Worksheet) -> _Columns:
    """Moodle's own identifier is in the first column, whatever its heading is."""
    other_ids = [column for column in worksheet.table.columns(*_ID_HEADINGS) if column != 0]
    names = [] if worksheet.name is None else [worksheet.name]
    return _Columns([0, *other_ids], names)


def _name_columns(table: StudentTable) -> list[int]:
    first = table.column(*_FIRST_NAME_HEADINGS)
    last = table.column(*_LAST_NAME_HEADINGS)
    # "Name" is the whole name, or beside "Surname" or "First name", the other half of it.
    if first is None:
        first = table.column(*_NAME_HEADINGS)
    elif last is None:
        last = table.column(*_NAME_HEADINGS)
    return [column for column in (first, last) if column is not None]


def _guess_columns(table: StudentTable) -> _Columns:
    """Take the first column with digits for IDs, and the first two without for names."""
    filled = table.filled_rows
    rows = filled[1:] or filled  # the first may be headings
    ids, names = [], []
    for column in range(table.width):
        cells = [table.cell(row, column) for row in rows]
        mostly_differ = len(set(cells) - {""}) > len(rows) / 2
        if not mostly_differ:  # such as a section or a grade
            continue
        if all(map(_is_like_an_id, cells)):
            ids.append(column)
        elif not any(map(_is_like_an_id, cells)):
            names.append(column)
    return _Columns(ids[:1], names[:2])


def _ensure_headings(table: StudentTable, columns: _Columns) -> None:
    """Take the first row for headings if it has a word above the IDs. Otherwise insert some."""
    table.heading_row = table.filled_rows[0]
    if columns.ids and not _is_like_an_id(table.cell(table.heading_row, columns.ids[0])):
        return
    headings = dict.fromkeys(columns.ids, "ID") | dict.fromkeys(columns.names, "Name")
    table.rows.insert(
        table.heading_row, [headings.get(column, "") for column in range(table.width)]
    )


def _is_like_an_id(text: str) -> bool:
    return bool(re.search(r"[\d@]", text))
