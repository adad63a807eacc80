"""Moodle's grading worksheet, in any language.

Its headings are translated and some of its columns are optional, but their order is fixed:

    identifier, [name], ..., grade, maximum or scale, ..., can be changed,
    [submission's date, ...], grade's date, [comments]
"""

import re
from collections import Counter
from dataclasses import dataclass

from dicebook.gradebook.tables import StudentTable, folded, number_in, words_of

_IDENTIFIER = re.compile(r"(\D+?)\s*(\d+)")  # as in "Participant 311" or "Teilnehmer/in311"
_YEAR_AND_TIME = re.compile(r"\d{4}\D.*\d ?[:.h時时] ?\d\d|\d:\d\d.*\d{4}")
_REMARK = re.compile(r"\s[-–—]\s.*")
_LONGEST_DATE = 60
_NO_DATE = "-"
_STATUS_HEADINGS = ("status", "statut", "estado")
_LATE = {"late", "spat", "retard", "despues"}
_NO = set(
    words_of("no nein non não nee nej nei ei nie ne nem nu hayır нет ні όχι いいえ 否 아니오")
)


@dataclass(frozen=True)
class Worksheet:
    """Where things are in a grading worksheet. Rows and columns count from 0."""

    table: StudentTable
    word: str
    """What stands before each participant's number."""
    numbers: dict[int, str]
    """The participant's number in each of their rows."""
    name: int | None
    """None if the marking is blind."""
    grade: int
    can_be_changed: int
    graded_on: int

    @property
    def maximum(self) -> int:
        return self.grade + 1

    @property
    def comments(self) -> int | None:
        column = self.graded_on + 1
        return column if self.table.cell(self.table.heading_row, column) else None

    @property
    def details(self) -> range:
        """The optional columns before the grade, such as the status and the group."""
        return range((self.name or 0) + 1, self.grade)

    @property
    def scale(self) -> list[str]:
        """The choices, if the assignment is graded on a scale and not in points."""
        choices = self.table.cell(min(self.numbers), self.maximum).splitlines()
        return choices if len(choices) > 1 else []

    def is_late(self, row: int) -> bool:
        """Whether the status goes on as in "Submitted - 2 hours late"."""
        remarks = (_REMARK.search(self.table.cell(row, column)) for column in self.details)
        return any(remark and _LATE.intersection(words_of(remark[0])) for remark in remarks)

    def is_locked(self, row: int) -> bool:
        return folded(self.table.cell(row, self.can_be_changed)) in _NO

    def seems_out_of_date(self, row: int) -> bool:
        """Whether Moodle will take a row for older than its record. It reads only English dates."""
        is_english = "modified" in words_of(self.table.headings[self.graded_on])
        return not is_english and self.table.cell(row, self.graded_on) != _NO_DATE


def find_worksheet(table: StudentTable) -> Worksheet | None:
    """Recognise a grading worksheet by what its columns hold, and set its row of headings."""
    word, numbers = _participants(table)
    above = range(min(numbers, default=0))
    is_a_word = len(word) > 2 and not word.isupper()  # and not a prefix, as in "STU1001"
    if not above or not is_a_word:
        return None
    heading_row = max(above, key=lambda row: sum(map(bool, table.rows[row])))
    width = len(table.rows[heading_row])
    columns = [[table.cell(row, column) for row in numbers] for column in range(width)]
    dates = [column for column, cells in enumerate(columns) if all(map(_is_date, cells))]
    maximums = [
        column
        for column in range(3, max(dates, default=0))
        if _is_maximum(columns[column]) and column - 1 not in dates
    ]
    if not maximums:
        return None
    grade = maximums[-1] - 1
    first_date, *later_dates = (column for column in dates if column > grade)
    is_in_english = folded(table.cell(heading_row, 0)) == "identifier"
    if not is_in_english and not (later_dates and _is_yes_or_no(columns[first_date - 1])):
        return None
    table.heading_row = heading_row
    name = 1 if grade > 2 and _are_names(table.headings[1], columns[1]) else None
    graded_on = later_dates[0] if later_dates else first_date
    return Worksheet(table, word, numbers, name, grade, first_date - 1, graded_on)


def _participants(table: StudentTable) -> tuple[str, dict[int, str]]:
    """The commonest word before a number in the first column, and its rows' numbers."""
    cells = {row: _IDENTIFIER.fullmatch(table.cell(row, 0)) for row in range(len(table.rows))}
    found = {row: match for row, match in cells.items() if match}
    words = Counter(match[1] for match in found.values())
    word = max(words, key=words.__getitem__, default="")
    return word, {row: match[2] for row, match in found.items() if match[1] == word}


def _is_date(text: str) -> bool:
    if len(text) > _LONGEST_DATE or number_in(text) is not None:
        return False
    return text == _NO_DATE or bool(_YEAR_AND_TIME.search(text))


def _is_maximum(cells: list[str]) -> bool:
    """Whether every row has the same number, or the same scale with a choice on each line."""
    return len(set(cells)) == 1 and (number_in(cells[0]) is not None or "\n" in cells[0])


def _is_yes_or_no(cells: list[str]) -> bool:
    return len(set(cells)) <= 2 and all(cell and not re.search(r"\d", cell) for cell in cells)


def _are_names(heading: str, cells: list[str]) -> bool:
    """Whether the second column has names. Under blind marking it has the status."""
    return folded(heading) not in _STATUS_HEADINGS and 2 * len(set(cells)) > len(cells)
