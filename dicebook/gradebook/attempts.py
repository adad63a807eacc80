"""Hold one student's or one group's files, and find in what order their workbooks came.

There are three kinds of evidence:

1. The order of upload, if a platform put it in every name. This settles the matter.
2. A number at the end of the same name: "dice (2).xlsx" is later than "dice.xlsx".
3. The times on the files, if they are over ten minutes apart and no platform named the files.

If the second and third disagree, or neither tells two workbooks apart, their order is not known.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from dicebook.gradebook.fingerprints import Fingerprint, fingerprint_of
from dicebook.gradebook.stamps import Stamp, without_stamp
from dicebook.gradebook.unpacking import WORKBOOK_SUFFIXES, HandedFile

# As in "dice (2).xlsx", "dice-2.xlsx", "dice_v2.xlsx" and "dice.xlsx (2)".
_NUMBERED_NAME = re.compile(
    r"""
    (?P<stem>.*?)
    (\.xls.)?                     # the extension, if it comes before the number
    [\s_-]* (v|version\s*|\()?    # what leads up to the number
    (?P<number>\d{0,3}) \)?
    (\.xls.)?                     # the extension, if it comes after
    """,
    re.IGNORECASE | re.VERBOSE,
)
# Files that are copied or unpacked together get times that are close, and in any order.
_SAME_TIME_SECONDS = 600


@dataclass(eq=False)
class HandedIn:
    """All the files of one student or group."""

    files: dict[str, HandedFile] = field(default_factory=dict)
    """By their paths within the download."""
    stamps: dict[str, Stamp] = field(default_factory=dict)
    """By path, what a platform such as Canvas added to a file's name: whose it is, and when."""
    group: str = ""
    """The group's name, if the files are a group's."""

    @property
    def work(self) -> Fingerprint:
        """A digest of what is in the files, whatever they are called. With no files, "nothing"."""
        return fingerprint_of(self.files.values())

    @property
    def spreadsheets(self) -> list[str]:
        """The paths of the workbooks, and of any file that may have been meant as one."""
        return [path for path, file in self.files.items() if file.is_spreadsheet]

    @property
    def workbooks(self) -> list[str]:
        """The paths of the workbooks, even damaged ones; or else of any other spreadsheets."""
        workbooks = [
            path
            for path in self.spreadsheets
            if self.files[path].kind == "workbook" or path.lower().endswith(WORKBOOK_SUFFIXES)
        ]
        return workbooks or self.spreadsheets

    def is_before(self, path: str, other: str) -> bool:
        """Whether one file surely came before another."""
        if path == other:
            return False
        # Each kind of evidence keeps both files if it cannot tell which is the later.
        by_upload = self._latest_by_upload([path, other])
        by_number = _latest_by_number(by_upload)
        by_time = self._latest_by_time(by_upload)
        may_be_latest = set(by_number) & set(by_time)
        return may_be_latest == {other}

    def may_have_come_together(self, path: str, other: str) -> bool:
        """Whether two files may be one submission to Canvas, in spite of their order of upload.

        Canvas numbers the files of one submission in turn, so "old draft" can follow "final". Two
        files are surely two attempts only if they are namesakes.
        """
        stamp = self.stamps.get(path)
        is_from_canvas = stamp is not None and stamp.platform == "Canvas"
        return is_from_canvas and not self.are_namesakes(path, other)

    def are_namesakes(self, path: str, other: str) -> bool:
        """Whether the student gave two files one name, as "dice.xlsx" and "dice (2).xlsx"."""
        return _split_number(self.own_name(path)).stem == _split_number(self.own_name(other)).stem

    def number_of(self, path: str) -> int:
        """The number at the end of a file's name, or 0 if there is none."""
        return _split_number(self.own_name(path)).number

    def own_name(self, path: str) -> str:
        """The name that the student gave a file, without its folder or a platform's stamp."""
        return without_stamp(path.rpartition("/")[2], self.stamps.get(path))

    def _latest_by_upload(self, paths: list[str]) -> list[str]:
        """The files that were uploaded last; or all of them, if any has no order of upload."""
        orders = {}
        for path in paths:
            stamp = self.stamps.get(path)
            if stamp is None or stamp.order is None:
                return paths
            orders[path] = stamp.order
        return [path for path in paths if orders[path] == max(orders.values())]

    def _latest_by_time(self, paths: list[str]) -> list[str]:
        if self.stamps:  # a platform's zip need not keep the times of uploading
            return paths
        newest = max(self.files[path].modified for path in paths)
        return [path for path in paths if newest - self.files[path].modified <= _SAME_TIME_SECONDS]


class _NumberedName(NamedTuple):
    stem: str
    number: int


def _split_number(name: str) -> _NumberedName:
    """Split "Dice (2).xlsx" into "dice" and 2. A name with no number gets 0."""
    match = _NUMBERED_NAME.fullmatch(name)
    if not match:
        return _NumberedName(name, 0)
    return _NumberedName(match["stem"].casefold(), int(match["number"] or 0))


def _latest_by_number(paths: list[str]) -> list[str]:
    """Leave out each file that has a namesake with a higher number at its end."""
    names = {path: _split_number(path) for path in paths}
    highest: dict[str, int] = {}
    for stem, number in names.values():
        highest[stem] = max(number, highest.get(stem, 0))
    return [path for path, name in names.items() if name.number == highest[name.stem]]
