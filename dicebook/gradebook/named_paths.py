"""Decide whose a file is from the names in its path, where no platform has stamped it."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from dicebook.gradebook.names import Register
from dicebook.gradebook.roster import Student
from dicebook.gradebook.tables import words_of
from dicebook.gradebook.unpacking import HandedFile

EXTENSION = re.compile(r"\.[a-z]\w{1,6}( \(\d+\))?$", re.I)
_SHORTEST_SURE_ID = 3  # characters; a file called "2" may be a part or an attempt
_LONGEST_COURSE_NUMBER = 4


class Clue(NamedTuple):
    """What the name of one file or folder says of its owner."""

    student: Student | None
    """The only one whom it fits."""
    is_sure: bool
    """Whether it could hardly mean anything else."""
    may_be_a_course: bool
    """Whether it has only a short number of theirs among other words, as "STAT 101" has."""
    mentioned: set[Student]
    """All who have one of their names in it."""


class NamedPaths:
    def __init__(self, files: Mapping[str, HandedFile], register: Register) -> None:
        self._register, self._clue = register, cache(self._read_clue)
        sheets = [path.split("/") for path, file in files.items() if file.is_spreadsheet]
        self._sheet_count = len(sheets)
        self._inside: dict[str, list[list[Clue]]] = {}
        """For each folder, the clues in the rest of the path of each spreadsheet below it."""
        for names in sheets:
            for depth in range(1, len(names)):
                below = list(map(self._clue, names[depth:]))
                self._inside.setdefault("/".join(names[:depth]), []).append(below)
        self._shared = set(filter(self._is_shared, self._inside))
        clues = [self._clue(name) for path in files for name in path.split("/")]
        misleading = [clue for clue in clues if clue.mentioned and not clue.is_sure]
        misleading += (self._clue(folder.rpartition("/")[2]) for folder in self._shared)
        self._course_numbers = {clue.student for clue in misleading if clue.may_be_a_course}
        """The students whose ID is seen to be the number of the course or section too."""

    def owner(self, path: str) -> Student | None:
        """The outermost name that fits one student decides, since the student chose the rest."""
        names = path.split("/")
        for depth, name in enumerate(names, 1):
            clue = self._clue(name)
            if clue.student is None or "/".join(names[:depth]) in self._shared:
                continue
            if clue.may_be_a_course and clue.student in self._course_numbers:
                continue
            inner = {self._clue(name).student for name in names[depth:]} - {None, clue.student}
            return None if inner and clue.may_be_a_course else clue.student
        return None

    def _read_clue(self, name: str) -> Clue:
        title, register = EXTENSION.sub("", name), self._register
        students, mentioned = register.meant_by(title), register.with_a_name_in(title)
        if len(students) != 1:
            return Clue(None, False, False, mentioned)
        (student,) = students
        if student in register.with_id(re.sub(r" ?\(\d+\)$", "", title)):
            return Clue(student, len(title) >= _SHORTEST_SURE_ID, False, mentioned)
        if len(words_of(title)) == 1 and student in mentioned - register.with_name_in(title):
            return Clue(student, False, False, mentioned)  # "May" could be the month
        numbers = [word for word in words_of(title) if word.isdecimal()]
        is_by_short_number = any(
            len(number) <= _LONGEST_COURSE_NUMBER and student in register.with_id(number)
            for number in numbers
        )
        may_be_a_course = is_by_short_number and student not in mentioned
        return Clue(student, not may_be_a_course, may_be_a_course, mentioned)

    def _is_shared(self, folder: str) -> bool:
        """Whether a folder or zip that seems to name a student holds the class's files."""
        own, inside = self._clue(folder.rpartition("/")[2]), self._inside[folder]
        if own.student is None:
            return False
        clues = [clue for below in inside for clue in below]
        surely_named = {clue.student for clue in clues if clue.is_sure}
        if own.is_sure:
            holds_all = len(inside) == self._sheet_count
            return len(surely_named - {own.student}) > 1 or (holds_all and len(surely_named) > 1)
        if surely_named - {own.student}:
            return True
        if any(clue.mentioned and own.student not in clue.mentioned for clue in clues):
            return True
        named = {clue.student for clue in clues} - {None, own.student}
        holds_most = 2 * len(inside) > self._sheet_count
        return own.may_be_a_course and (holds_most or len(named) > 1)
