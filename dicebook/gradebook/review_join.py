"""Find the student whom each row of review.xlsx is for, so that what was typed in it is kept.

An entry is an override, a report mark and a comment. Between two runs of `grade`, the roster may
change, and an entry must neither be lost nor reach anyone else:

- If a name is respelt, the entry follows it. If an ID has quite another name, the run stops.
- If a student leaves the roster, their row is kept.
- If the review is another class's, the run stops.

A row's `work` is a fingerprint of the files that its entry was typed for: a digest, or words such
as "nothing" (see fingerprints.py).
"""

from collections.abc import Mapping
from dataclasses import replace

from dicebook.errors import InputError, Note
from dicebook.gradebook.attempts import HandedIn
from dicebook.gradebook.class_now import ClassNow, both_have_names, lacks_id_or_name
from dicebook.gradebook.fingerprints import FOR_ANOTHER_ASSIGNMENT, is_digest
from dicebook.gradebook.names import is_respelt
from dicebook.gradebook.review import SavedReview
from dicebook.gradebook.roster import Roster, Student
from dicebook.results.grades import Review, ReviewRow

# If everyone's work has changed, and they are at least this many, it is a new assignment and not
# some students handing in again.
_FEWEST_FOR_A_NEW_ASSIGNMENT = 4


class JoinedReview:
    """The rows in which something was typed, joined to the roster's students by ID and name.

    Raises InputError if the review is another game's or class's, or a row's student is in doubt.
    """

    def __init__(
        self, saved: SavedReview, game: str, roster: Roster, handed_in: Mapping[Student, HandedIn]
    ) -> None:
        self.rows: dict[Student, ReviewRow] = {}
        self.gone: list[ReviewRow] = []
        """The rows of students who are no longer on the roster."""
        self.notes: list[str] = []
        self._roster = roster
        self._class = ClassNow(roster, handed_in)
        with_a_row = {roster.with_id(row.id) for row in saved.rows.values()}
        self._newcomers = set(roster.students) - with_a_row
        """The students whose IDs are in no row of the review."""
        self._join_typed_rows(saved, game)

    def _join_typed_rows(self, saved: SavedReview, game: str) -> None:
        """Fill in `rows`, `gone` and `notes`."""
        nothing_typed = Review()
        typed = {number: row for number, row in saved.rows.items() if row.review != nothing_typed}
        if not typed:  # with nothing to lose, any review may be replaced
            return
        self._check_is_for_this_class(saved, game)
        is_new_assignment = self._class.has_all_changed(
            list(saved.rows.values()), at_least=_FEWEST_FOR_A_NEW_ASSIGNMENT
        )
        for number, row in typed.items():
            # A 0 typed for "nothing" must not count again if the student misses this one too.
            if is_new_assignment and not is_digest(row.work):
                row = replace(row, work=FOR_ANOTHER_ASSIGNMENT)
            self._join(row, f"{saved.file}, row {number}")

    def _check_is_for_this_class(self, saved: SavedReview, game: str) -> None:
        if saved.game not in (None, game):
            cause = f"this holds your marks for '{saved.game}', not for '{game}'"
            fix = "use another --out, or give that game with --game."
            raise InputError(saved.file, cause, fix, "review-of-another-game")
        if not self._class.fits(saved):
            cause = "this holds your marks for another class than the roster's"
            fix = "give each class an --out of its own."
            raise InputError(saved.file, cause, fix, "review-of-another-class")

    def _join(self, row: ReviewRow, place: str) -> None:
        """Add a row to `rows` or to `gone`, or raise InputError at `place` if that is in doubt."""
        student = self._likeliest_student(row)
        if student is None:
            self.gone.append(row)
            kept = f"{row.name or row.id} is not on the roster. What you typed is kept."
            self.notes.append(Note(kept, code="entry-kept"))
            return
        if not self._is_surely_for(row, student):
            who = row.name if lacks_id_or_name(row) else f"{row.id} {row.name}"
            cause = f"you typed this for {who}, but the roster has {student.id_and_name}"
            fix = "give the row its student's ID and name from the roster, or delete it."
            raise InputError(place, cause, fix, "review-row")
        first_row = self.rows.setdefault(student, row)
        if first_row.review != row.review:
            cause = f"this row and another both seem to be for {student.id_and_name}"
            raise InputError(place, cause, "delete one of them.", "review-row")
        if self._names_differ(row, student):
            moved = f"What you typed for {row.name} goes to {student.name}."
            self.notes.append(Note(moved, code="entry-moved"))

    def _likeliest_student(self, row: ReviewRow) -> Student | None:
        """The student with the row's ID, or else the one newcomer with its name."""
        if student := self._roster.with_id(row.id):
            return student
        found = self._class.with_name(row.name) & self._newcomers
        if not found:  # on a roster with no IDs, a corrected name is a new ID too
            found = {
                student
                for student in self._newcomers
                if not student.has_id and is_respelt(row.name, student.name)
            }
        return found.pop() if len(found) == 1 else None

    def _is_surely_for(self, row: ReviewRow, student: Student) -> bool:
        """Whether to join a row to its likeliest student. If not, the run stops.

            IDs                 Names                       Files       Result
            differ              any                         any         stop
            same, or missing    same, or missing            any         join
            same                respelt                     any         join
            missing             respelt                     same        join
            missing             respelt                     not same    stop
            same, or missing    unlike, or a classmate's    any         stop

        "Missing" is from the row, the roster or both. A row that has no likeliest student does not
        come here: `_join` keeps it in `gone`.
        """
        both_have_ids = student.has_id and not lacks_id_or_name(row)
        if both_have_ids and self._roster.with_id(row.id) is not student:
            return False
        if not self._names_differ(row, student):
            return True
        # A like name is not enough by itself: Jun Li may have left, and Jin Liu joined.
        if not both_have_ids and not self._class.has_same_files(row, student):
            return False
        is_anothers_name = bool(self._class.with_name(row.name))
        return is_respelt(row.name, student.name) and not is_anothers_name

    def _names_differ(self, row: ReviewRow, student: Student) -> bool:
        return both_have_names(row, student) and student not in self._class.with_name(row.name)
