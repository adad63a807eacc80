"""Decide whose each file is: by a platform's stamp, or else by the names in its path."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from dicebook.gradebook.attempts import HandedIn
from dicebook.gradebook.named_paths import EXTENSION, NamedPaths
from dicebook.gradebook.names import Register, is_respelt
from dicebook.gradebook.roster import Roster, Student
from dicebook.gradebook.stamps import Stamp, stamps_on
from dicebook.gradebook.tables import folded
from dicebook.gradebook.unpacking import HandedFile

_NOT_IN_A_FOLDERS_NAME = re.compile(r"""[&<>"`|':\\/*?]""")


class Owners:
    """Each student's files, and the files that could be nobody's or several students'."""

    def __init__(self, files: Mapping[str, HandedFile], roster: Roster) -> None:
        self._roster, self._register = roster, Register(roster.students)
        stamps = {path: self._stamps_in(path) for path in files}
        every_stamp = {stamp for readings in stamps.values() for stamp in readings}
        self._groups = self._moodle_groups(every_stamp)
        self.numbered_by = set() if self._groups else self._same_numbers(every_stamp)
        """The platforms whose numbers are known to be the roster's IDs."""
        self._paths = NamedPaths(files, self._register)
        self.handed_in = {student: HandedIn() for student in roster.students}
        """The members of a Moodle group share theirs."""
        for members in self._groups.values():
            self.handed_in |= dict.fromkeys(members, HandedIn())
        self.unmatched: list[str] = []
        for path, file in files.items():
            self._give(path, file, stamps[path])

    def _give(self, path: str, file: HandedFile, readings: list[Stamp]) -> None:
        stamp, students = self._by_stamp(readings)
        if stamp is None and (owner := self._paths.owner(path)):
            students = [owner]
        candidates = {self.handed_in[student] for student in students}
        if len(candidates) != 1:
            self.unmatched.append(path)
            return
        handed_in = candidates.pop()
        handed_in.files[path] = file
        if stamp is not None:
            handed_in.stamps[path] = stamp
            if self._names_a_group(stamp, students[0]):
                handed_in.group = stamp.who

    def _stamps_in(self, path: str) -> list[Stamp]:
        """The readings of the outermost stamp, since the student chose the names inside it."""
        *folders, _ = names = path.split("/")
        for name in names:
            readings = stamps_on(name)
            if name in folders and not EXTENSION.search(name):
                # Canvas stamps only files, so "stat_101_2026_fall" is a folder like any other.
                readings = [s for s in readings if s.platform != "Canvas" or self._agrees(s)]
            if readings:
                return readings
        return []

    def _agrees(self, stamp: Stamp) -> bool:
        """Whether a stamp has both the ID and the name of one student."""
        student = self._roster.with_id(stamp.id)
        if student is None or not student.has_name:
            return False
        is_named = student in self._register.with_name_in(stamp.who)
        return is_named or is_respelt(stamp.who, student.name)

    def _same_numbers(self, stamps: Collection[Stamp]) -> set[str]:
        """Find the platforms whose numbers are the roster's IDs, and not the same by chance."""
        roster = self._roster
        listed = [stamp for stamp in stamps if roster.with_id(stamp.id)]
        agreement: Counter[str] = Counter()
        for stamp in {(stamp.who, stamp.id): stamp for stamp in listed}.values():
            agreement[stamp.platform] += 1 if self._agrees(stamp) else -1
        platforms = {platform for platform, lead in agreement.items() if lead > 0}
        has_names = any(student.has_name for student in roster.students)
        for stamp in listed:
            if stamp.platform != "Moodle" and (stamp.platform == roster.platform or not has_names):
                platforms.add(stamp.platform)
        if roster.worksheet:
            blind = folded(roster.worksheet.word)
            if not has_names or any(folded(stamp.who) == blind for stamp in listed):
                platforms.add("Moodle")
        return platforms

    def _moodle_groups(self, stamps: Iterable[Stamp]) -> dict[str, list[Student]]:
        """Each folder's members, if Moodle's folders are named by a column of its worksheet."""
        worksheet = self._roster.worksheet
        if worksheet is None:
            return {}
        folders = {(s.who, s.id): s for s in stamps if s.platform == "Moodle"}.values()
        names = [_as_folder(stamp.who) for stamp in folders]
        columns = [self._students_by_cell(column) for column in worksheet.details]
        groups = max(columns, key=lambda cells: sum(name in cells for name in names), default={})
        fitting = sum(name in groups for name in names)
        if fitting < max(1, sum(map(self._agrees, folders))):
            return {}
        return {name: groups.get(name, []) if names.count(name) == 1 else [] for name in names}

    def _students_by_cell(self, column: int) -> dict[str, list[Student]]:
        """Group the students by a column. Cells that would share a folder's name get nobody."""
        by_cell: dict[str, list[Student]] = {}
        for student in self._roster.students:
            by_cell.setdefault(self._roster.table.cell(student.rows[0], column), []).append(student)
        by_folder: dict[str, list[Student]] = {}
        for cell, students in by_cell.items():
            name = _as_folder(cell)
            by_folder[name] = [] if name in by_folder else students
        return by_folder

    def _by_stamp(self, readings: list[Stamp]) -> tuple[Stamp | None, list[Student]]:
        """The reading that decides, and whom it fits. With None, the path must decide."""
        if not readings:
            return None, []
        first = readings[0]
        if first.platform == "Moodle" and self._groups:
            return first, self._groups[_as_folder(first.who)]
        if first.platform == "Blackboard":
            return first, self._with_login_at_end(first.who)
        for stamp in readings:
            if self._agrees(stamp):
                return stamp, self._listed(stamp)
        if first.platform in self.numbered_by:
            return self._by_number(readings)
        named = self._register.with_whole_name(first.who)
        if first.platform == "Canvas" and not named:  # "hw_103_2026_dice.xlsx" only looks like one
            return None, []
        return first, list(named)

    def _by_number(self, readings: list[Stamp]) -> tuple[Stamp, list[Student]]:
        """Go by the ID alone, as for a group in Canvas or a student whose name has changed."""
        listed = [stamp for stamp in readings if self._listed(stamp)]
        if len(listed) != 1:
            return readings[0], []
        (stamp,) = listed
        is_as_canvas_writes = stamp.platform == "Canvas" and stamp.who == folded(stamp.who)
        if self._register.with_name_in(stamp.who) and not is_as_canvas_writes:
            return stamp, []  # it has one student's name and another's ID
        return stamp, self._listed(stamp)

    def _listed(self, stamp: Stamp) -> list[Student]:
        student = self._roster.with_id(stamp.id)
        return [student] if student else []

    def _with_login_at_end(self, text: str) -> list[Student]:
        words = text.split("_")
        endings = (self._register.with_id("_".join(words[at:])) for at in range(len(words)))
        return list(next(filter(None, endings), self._register.with_name_in(text)))

    def _names_a_group(self, stamp: Stamp, student: Student) -> bool:
        """Whether a stamp is a group's. Canvas's has the group's name, and one member's ID."""
        if stamp.platform == "Moodle":
            return bool(self._groups)
        is_their_own = student in self._register.with_whole_name(stamp.who) or self._agrees(stamp)
        return stamp.platform == "Canvas" and student.has_name and not is_their_own


def _as_folder(group: str) -> str:
    """A group's name as Moodle writes it on a folder."""
    name = _NOT_IN_A_FOLDERS_NAME.sub("", html.unescape(group).replace("_", " "))
    return " ".join(unicodedata.normalize("NFC", name).split())
