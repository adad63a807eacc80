"""Find the members of each group, when Moodle's download has a folder for each group.

The folder "Team A_17_assignsubmission_file" names only the group. The roster, if it is Moodle's
grading worksheet, has "Team A" in each member's row. Its headings are translated, so the column of
groups is taken to be the one whose cells name the most folders.
"""

import html
import re
import unicodedata
from collections.abc import Callable, Sequence

from dicebook.gradebook.roster import Roster, Student
from dicebook.gradebook.stamps import Stamp

_DROPPED_BY_MOODLE = re.compile(r"""[&<>"`|':\\/*?]""")

Groups = dict[str, list[Student]]
"""The members of each group, by its name as Moodle writes it on a folder."""


def members_by_folder(
    roster: Roster, folders: Sequence[Stamp], is_a_students: Callable[[Stamp], bool]
) -> Groups:
    """Find whose each folder is. Empty if the folders are students' own, and not groups'.

    A folder is given as its `Stamp`, whose `who` is the "Team A". `is_a_students` says whether a
    folder has one student's name and ID.
    """
    if roster.worksheet is None:
        return {}
    names = [as_moodle_folder(folder.who) for folder in folders]

    def folders_named(groups: Groups) -> int:
        return sum(name in groups for name in names)

    groupings = [_grouped_by(roster, column) for column in roster.worksheet.optional_columns]
    groups = max(groupings, key=folders_named, default={})
    named_for_groups = folders_named(groups)
    named_for_students = sum(map(is_a_students, folders))
    if named_for_groups == 0 or named_for_groups < named_for_students:
        return {}
    # Two folders of one name cannot be told apart, so both are nobody's.
    return {name: groups.get(name, []) if names.count(name) == 1 else [] for name in names}


def _grouped_by(roster: Roster, column: int) -> Groups:
    """Group the students by one column of the worksheet.

    "A/B" and "AB" both become the folder "AB", which is then given no members.
    """
    by_cell: dict[str, list[Student]] = {}
    for student in roster.students:
        cell = roster.table.cell(student.rows[0], column)
        by_cell.setdefault(cell, []).append(student)
    by_folder: Groups = {}
    for cell, students in by_cell.items():
        name = as_moodle_folder(cell)
        by_folder[name] = [] if name in by_folder else students
    return by_folder


def as_moodle_folder(group: str) -> str:
    """A group's name as Moodle writes it on a folder."""
    name = _DROPPED_BY_MOODLE.sub("", html.unescape(group).replace("_", " "))
    return " ".join(unicodedata.normalize("NFC", name).split())
