"""Decide whose a file is from the names in its path, if no platform wrote its owner on it.

The outermost name that fits one student decides, since the student chose the names inside it. So
"Alpha Red/Gamma Blue.xlsx" is Alpha's.

But a folder may fit a student by chance. If someone's ID is 101, "STAT 101" fits them. A folder
whose contents name other students is therefore taken for the class's folder, and is nobody's. Once
101 is seen to be the course's number, it is not trusted in "STAT 101 dice.xlsx" either.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from dicebook.gradebook.names import words_of
from dicebook.gradebook.register import SHORTEST_ID, Register, without_copy_number
from dicebook.gradebook.roster import Student
from dicebook.gradebook.unpacking import HandedFile

EXTENSION = re.compile(r"\.[a-z]\w{1,6}( \(\d+\))?$", re.IGNORECASE)
"""The end of a file's name, as in ".xlsx" or ".xlsx (2)"."""
_COURSE_NUMBER_DIGITS = 4  # at most

Names = tuple[str, ...]
"""A path, split at its slashes. A zip counts as a folder."""


class _Clue(NamedTuple):
    """What the name of one file or folder says of its owner."""

    student: Student | None
    """The student whom it fits, if there is just one."""
    mentioned: set[Student]
    """All who have at least one of their names in it."""
    is_sure: bool = False
    """Whether it could hardly mean anything but that student."""
    may_be_a_course: bool = False
    """Whether it fits only by a short number among other words, as "STAT 101" does."""


class NamedPaths:
    """The paths of a whole download, which together show which folders are the class's."""

    def __init__(self, files: Mapping[str, HandedFile], register: Register) -> None:
        every_name = {name for path in files for name in path.split("/")}
        self._clues = {name: _read_clue(name, register) for name in every_name}
        spreadsheets = [_split(path) for path, file in files.items() if file.is_spreadsheet]
        self._class_folders = {
            folder
            for folder, contents in _by_folder(spreadsheets).items()
            if self._is_class_folder(folder, contents, len(spreadsheets))
        }
        self._students_with_course_ids = self._find_students_with_course_ids()

    def owner(self, path: str) -> Student | None:
        """The student whose file this is, or None if that is not clear."""
        names = _split(path)
        for depth, name in enumerate(names, start=1):
            clue = self._clues[name]
            if clue.student is None or names[:depth] in self._class_folders:
                continue
            if not clue.may_be_a_course:
                return clue.student
            if clue.student in self._students_with_course_ids:
                continue
            # A number that may be the course's is too weak to overrule a name further in.
            named_inside = {self._clues[inner].student for inner in names[depth:]}
            is_contradicted = bool(named_inside - {None, clue.student})
            return None if is_contradicted else clue.student
        return None

    def _is_class_folder(self, folder: Names, contents: list[Names], total: int) -> bool:
        """Whether a folder that seems to name a student really holds the class's files.

        `contents` are the paths of the spreadsheets in it, out of a `total` in the download.
        The surer the folder's own name is, the more it takes to overrule it.
        """
        own = self._clues[folder[-1]]
        if own.student is None:
            return False
        inside = [self._clues[name] for path in contents for name in path]
        surely_named = {clue.student for clue in inside if clue.is_sure}
        others_surely_named = surely_named - {own.student}
        if own.is_sure:
            # "Alpha Red/" may hold one partner's file and still be Alpha's. It is the class's if it
            # holds two other students' files, or is the whole download and holds two students'.
            holds_everything = len(contents) == total
            return len(others_surely_named) > 1 or (holds_everything and len(surely_named) > 1)

        # An unsure name, such as "May/" or "STAT 101/", gives way to any other student's inside it.
        mentions_only_others = any(
            clue.mentioned and own.student not in clue.mentioned for clue in inside
        )
        if others_surely_named or mentions_only_others:
            return True
        # "STAT 101/" is the class's even without that, if it is too full to be one student's.
        others_named = {clue.student for clue in inside} - {None, own.student}
        holds_most = len(contents) > total / 2
        return own.may_be_a_course and (holds_most or len(others_named) > 1)

    def _find_students_with_course_ids(self) -> set[Student | None]:
        """The students whose ID is seen to be the number of the course or a section too.

        Such a number stands on a class's folder, or beside another student's name: "STAT101_Blue".
        """
        beside_a_name = [clue for clue in self._clues.values() if clue.mentioned]
        on_class_folders = [self._clues[folder[-1]] for folder in self._class_folders]
        return {clue.student for clue in beside_a_name + on_class_folders if clue.may_be_a_course}


def _split(path: str) -> Names:
    return tuple(path.split("/"))


def _by_folder(paths: list[Names]) -> dict[Names, list[Names]]:
    """For each folder at any depth, the rest of each path that goes through it."""
    contents = defaultdict(list)
    for path in paths:
        for depth in range(1, len(path)):
            contents[path[:depth]].append(path[depth:])
    return contents


def _read_clue(name: str, register: Register) -> _Clue:
    """Find whom the name of one file or folder fits, and how surely."""
    title = EXTENSION.sub("", name)
    students = register.meant_by(title)
    mentioned = register.with_any_name_in(title)
    if len(students) != 1:
        return _Clue(None, mentioned)
    (student,) = students

    is_just_their_id = student in register.with_id(without_copy_number(title))
    if is_just_their_id:
        return _Clue(student, mentioned, is_sure=len(title) >= SHORTEST_ID)

    words = words_of(title)
    has_part_of_their_name = student in mentioned - register.with_full_name_in(title)
    if len(words) == 1 and has_part_of_their_name:  # "May" could be the month
        return _Clue(student, mentioned, is_sure=False)

    short_numbers = [
        word for word in words if word.isdecimal() and len(word) <= _COURSE_NUMBER_DIGITS
    ]
    fits_a_short_number = any(student in register.with_id(number) for number in short_numbers)
    if fits_a_short_number and student not in mentioned:
        return _Clue(student, mentioned, may_be_a_course=True)
    return _Clue(student, mentioned, is_sure=True)
