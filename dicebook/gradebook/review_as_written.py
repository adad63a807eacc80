"""Read the hidden sheet of review.xlsx, which keeps each student's row as dicebook wrote it.

The instructor may sort the visible rows, type over a mark, or correct a name or an ID. This finds
what a visible row said before that, so that review.py can tell what was typed.
"""

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass, field

from dicebook.errors import InputError
from dicebook.gradebook.fingerprints import Fingerprint
from dicebook.gradebook.tables import StudentTable, id_key, number_in
from dicebook.number_words import value_text
from dicebook.results.grades import EarlierEntry
from dicebook.results.review_format import REVIEW_FORMAT, WITH_VERSIONS

_IdAndName = tuple[str, str]
_GAME_COLUMN, _FORMAT_COLUMN, _VERSIONS_COLUMN = range(3)  # in the first row


@dataclass
class AsWritten:
    """What the hidden sheet says of one student."""

    id: str
    mark: float | None
    """What dicebook put under Mark. If there was an override then, this is that override."""
    name: str
    work: Fingerprint
    """A digest of the files that the student had handed in. Empty in format 1."""
    file: str
    earlier: list[EarlierEntry] = field(default_factory=list)
    """What the instructor had typed for work that the student has since replaced."""


class HiddenSheet:
    """The rows of a review as dicebook wrote them.

    Its first row has the game's name, the format's number, and whether there were versions. Each
    student then has a row, and below it a row with no ID for each of their earlier entries.
    Format 1 has only IDs and marks.
    """

    def __init__(self, table: StudentTable, visible: Set[_IdAndName]) -> None:
        """`visible` has the ID and name in each row of the sheet that the instructor edits."""
        self.game: str | None = None
        self.has_versions = False
        """Whether students were given their own versions of the game."""
        self.students: list[AsWritten] = []
        if table.rows:  # the instructor may have deleted the sheet
            self.game = table.cell(0, _GAME_COLUMN)
            self.has_versions = table.cell(0, _VERSIONS_COLUMN) == WITH_VERSIONS
            self._check_format(table)
            self._read_students(table)
        self._by_id: dict[str, AsWritten] = {}
        for student in self.students:
            self._by_id.setdefault(student.id, student)
        self._with_changed_id = self._find_changed_ids(visible)

    def find(self, id_: str, name: str) -> AsWritten | None:
        """Find what dicebook wrote for the visible row with this ID and name.

        A row is matched by its ID or, if the instructor has corrected that, by its name. None for
        a row that the instructor added.
        """
        if name in self._with_changed_id:
            return self._with_changed_id[name]
        student = self._by_id.get(id_key(id_))
        if student is None:
            return None
        is_their_former_id = student.name in self._with_changed_id
        return None if is_their_former_id else student

    def _find_changed_ids(self, visible: Set[_IdAndName]) -> dict[str, AsWritten]:
        """Find, by name, the students whose ID was changed: their name now has another ID."""
        visible_names = {name for _, name in visible if name}
        students_called = Counter(student.name for student in self.students)
        changed = {}
        for student in self.students:
            is_known_by_name = students_called[student.name] == 1 and student.name in visible_names
            if is_known_by_name and (student.id, student.name) not in visible:
                changed[student.name] = student
        return changed

    def _check_format(self, table: StudentTable) -> None:
        number = number_in(table.cell(0, _FORMAT_COLUMN)) or 1
        if number > REVIEW_FORMAT:
            cause = f"this review is in format {value_text(number)}"
            raise InputError(table.place, cause, "install a newer dicebook.", "newer-format")

    def _read_students(self, table: StudentTable) -> None:
        for row in table.body:
            id_, mark, name, work, file, override, report, comment = table.cells(row, range(8))
            if id_:
                self.students.append(AsWritten(id_key(id_), number_in(mark), name, work, file))
            elif self.students and work:
                entry = EarlierEntry(number_in(override), number_in(report), comment, work, file)
                self.students[-1].earlier.append(entry)
