"""Tell whether a saved review.xlsx is this class's, and whose files have changed since.

Each row of a review has a student's ID and name, and as its `work` a fingerprint of the files that
they had then: a digest, or words such as "nothing". Those are compared with the roster and the
hand-ins as they are now.
"""

from collections.abc import Mapping
from contextlib import suppress

from dicebook.gradebook.attempts import HandedIn
from dicebook.gradebook.fingerprints import is_digest
from dicebook.gradebook.names import is_respelt, name_key
from dicebook.gradebook.review import SavedReview
from dicebook.gradebook.roster import Roster, Student
from dicebook.results.grades import ReviewRow

# How many students' files must have changed, with nobody's unchanged, to show another class.
_CHANGES_FOR_ANOTHER_CLASS = 2  # one student's change may be only a second attempt
_CHANGES_IF_COLUMNS_DIFFER = 1  # the roster has also gained or lost its IDs or its names


class ClassNow:
    """The students on the roster, and what each has handed in."""

    def __init__(self, roster: Roster, handed_in: Mapping[Student, HandedIn]) -> None:
        self._roster = roster
        self._handed_in = handed_in
        self._by_name = _students_by_name(roster)

    def fits(self, saved: SavedReview) -> bool:
        """Whether a review is this class's.

        It is another's if fewer than half of its students are the same, or if the students who are
        known only by their IDs all have other files now.
        """
        rows = list(saved.rows.values())
        return self._has_the_same_students(rows) and not self._nameless_have_other_files(rows)

    def count_unchanged(self, saved: SavedReview) -> int:
        """Count the students whose files are the very ones that a review was written for."""
        unchanged = 0
        for row in saved.rows.values():
            student = self._roster.with_id(row.id)
            if student and self.has_same_files(row, student):
                unchanged += 1
        return unchanged

    def with_name(self, name: str) -> set[Student]:
        return self._by_name.get(name_key(name), set())

    def _has_the_same_students(self, rows: list[ReviewRow]) -> bool:
        """Whether half of the class is the same, counting the smaller of review and roster."""
        students = self._roster.students
        class_size = min(len(rows), len(students))
        in_both = sum(self._is_on_the_roster(row) for row in rows)
        if class_size == 1 and in_both == 0:  # its one name may have been corrected
            return any(is_respelt(row.name, student.name) for row in rows for student in students)
        return in_both >= class_size / 2

    def _is_on_the_roster(self, row: ReviewRow) -> bool:
        """Whether the roster has a row's name; or its ID, where there are no names to compare."""
        if self.with_name(row.name):
            return True
        student = self._roster.with_id(row.id)
        return student is not None and not both_have_names(row, student)

    def _nameless_have_other_files(self, rows: list[ReviewRow]) -> bool:
        """Whether the students who are known only by their IDs have all handed in other files.

        Two classes may both be numbered 1, 2, 3, and then only their files tell them apart.
        """
        nameless = []
        for row in rows:
            student = self._roster.with_id(row.id)
            if student and not both_have_names(row, student):
                nameless.append(row)
        if self._has_the_same_columns(rows):
            return self.has_all_changed(nameless, at_least=_CHANGES_FOR_ANOTHER_CLASS)
        return self.has_all_changed(nameless, at_least=_CHANGES_IF_COLUMNS_DIFFER)

    def _has_the_same_columns(self, rows: list[ReviewRow]) -> bool:
        """Whether the roster has both IDs and names if, and only if, the review had both."""
        had_both = not all(map(lacks_id_or_name, rows))
        has_both = any(student.has_name and student.has_id for student in self._roster.students)
        return had_both == has_both

    def has_all_changed(self, rows: list[ReviewRow], at_least: int) -> bool:
        """Whether no student's files are as they were, and `at_least` students' have changed.

        Only students who had files at the last run, and have files now, are compared.
        """
        changed = 0
        for row in rows:
            student = self._roster.with_id(row.id)
            if student and is_digest(row.work) and self._handed_in[student].files:
                if self.has_same_files(row, student):
                    return False
                changed += 1
        return changed >= at_least

    def has_same_files(self, row: ReviewRow, student: Student) -> bool:
        return is_digest(row.work) and row.work == self._handed_in[student].work


def _students_by_name(roster: Roster) -> dict[str, set[Student]]:
    """Index the students by `name_key`.

    Version 1.0.0 read Russian and Japanese rosters as Western text, so its reviews hold garbled
    names. Those spellings are indexed too.
    """
    by_name: dict[str, set[Student]] = {}
    for student in roster.students:
        spellings = [student.name]
        for encoding in ("cp1251", "cp932"):
            with suppress(UnicodeEncodeError):
                spellings.append(student.name.encode(encoding).decode("cp1252", "replace"))
        for spelling in spellings:
            by_name.setdefault(name_key(spelling), set()).add(student)
    return by_name


def lacks_id_or_name(row: ReviewRow) -> bool:
    """Whether a row came from a roster of only IDs or only names, where one fills both cells."""
    return row.id == row.name


def both_have_names(row: ReviewRow, student: Student) -> bool:
    """Whether there are two names to compare. A roster with none puts the ID in their place."""
    name_is_an_id = lacks_id_or_name(row) and student.has_id
    return student.has_name and bool(row.name) and not name_is_an_id
