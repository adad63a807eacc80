"""Compare the rows of a saved review with a class as it is now: its roster and its hand-ins."""

from collections.abc import Mapping
from contextlib import suppress

from dicebook.gradebook.attempts import HandedIn, is_digest
from dicebook.gradebook.names import is_respelt, name_key
from dicebook.gradebook.review import SavedReview
from dicebook.gradebook.roster import Roster, Student
from dicebook.results.grades import ReviewRow


class ClassNow:
    """The students on the roster, and what each has handed in."""

    def __init__(self, roster: Roster, handed_in: Mapping[Student, HandedIn]) -> None:
        self._roster = roster
        self._handed_in = handed_in
        self._by_name = _students_by_name(roster)

    def fits(self, saved: SavedReview) -> bool:
        """Whether a review is this class's.

        It is another's if fewer than half of its students are the same or, where they are known
        only by IDs, if all their work differs.
        """
        rows = list(saved.rows.values())
        return self._has_the_same_students(rows) and not self._nameless_work_has_changed(rows)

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
        size = min(len(rows), len(students))
        same = sum(self._is_on_the_roster(row) for row in rows)
        if size == 1 and same == 0:  # its one name may have been corrected
            return any(is_respelt(row.name, student.name) for row in rows for student in students)
        return same >= size / 2

    def _is_on_the_roster(self, row: ReviewRow) -> bool:
        """Whether the roster has a row's name; or its ID, where there are no names to compare."""
        if self.with_name(row.name):
            return True
        student = self._roster.with_id(row.id)
        return student is not None and not both_have_names(row, student)

    def _nameless_work_has_changed(self, rows: list[ReviewRow]) -> bool:
        """Whether the students who are known only by their IDs have all handed in other work.

        Two classes may both be numbered 1, 2, 3, and then only their work tells them apart.
        """
        nameless = []
        for row in rows:
            student = self._roster.with_id(row.id)
            if student and not both_have_names(row, student):
                nameless.append(row)
        had_ids_and_names = not all(map(lacks_id_or_name, rows))
        has_ids_and_names = any(
            student.has_name and student.has_id for student in self._roster.students
        )
        # One student's changed work may be only a second attempt. But if the roster has also gained
        # or lost a column, that one is enough to suspect another class.
        has_same_columns = had_ids_and_names == has_ids_and_names
        return self.has_all_changed(nameless, at_least=2 if has_same_columns else 1)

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
