"""One student's or one group's files, and which of their workbooks is the latest."""

import hashlib
import re
from dataclasses import dataclass, field

from dicebook.gradebook.stamps import Stamp
from dicebook.gradebook.unpacking import WORKBOOK_NAMES, HandedFile

# As in "dice (2).xlsx", "dice-2.xlsx", "dice_v2.xlsx" and "dice.xlsx (2)".
_VERSION = re.compile(r"(.*?)(?:\.xls.)?[\s_-]*(?:v|version\s*|\()?(\d{0,3})\)?(?:\.xls.)?", re.I)
_SAME_TIME = 600  # seconds; files that are copied or unpacked together get times in any order


@dataclass(eq=False)
class HandedIn:
    files: dict[str, HandedFile] = field(default_factory=dict)
    """By their paths within the download."""
    stamps: dict[str, Stamp] = field(default_factory=dict)
    """For those of them that a platform named."""
    group: str = ""
    """The group's name, if the files are a group's."""

    @property
    def work(self) -> str:
        """A digest of what is in the files, whatever they are called."""
        if not self.files:
            return "nothing"
        digests = sorted({file.digest for file in self.files.values()})
        return hashlib.sha256(" ".join(digests).encode()).hexdigest()

    @property
    def workbooks(self) -> list[str]:
        """The workbooks, or else the spreadsheets of other kinds."""
        sheets = [name for name, file in self.files.items() if file.is_spreadsheet]
        books = [
            name
            for name in sheets
            if self.files[name].kind == "workbook" or name.lower().endswith(WORKBOOK_NAMES)
        ]
        return books or sheets

    @property
    def latest(self) -> list[str]:
        """The latest workbook, or all that could be the latest."""
        names = self._by_upload(self.workbooks)
        numbered, newest = _by_number(names), self._by_clock(names)
        agreed = [name for name in numbered if name in newest]
        return agreed or [name for name in names if name in numbered or name in newest]

    @property
    def companions(self) -> list[str]:
        """Workbooks that may have come with the latest, and not before it.

        Canvas numbers the files of one submission in turn, so "old draft" can follow "final".
        """
        own_names = {
            name: _version(name.rpartition(stamp.prefix)[2])[0]
            for name in self.workbooks
            if (stamp := self.stamps.get(name)) and stamp.platform == "Canvas"
        }
        latest = {own_names.get(name) for name in self.latest}
        return [name for name, own in own_names.items() if own not in latest]

    def _by_upload(self, names: list[str]) -> list[str]:
        orders = {name: stamp.order for name, stamp in self.stamps.items() if name in names}
        known = [order for order in orders.values() if order is not None]
        if len(known) < len(names):
            return names
        return [name for name in names if orders[name] == max(known)]

    def _by_clock(self, names: list[str]) -> list[str]:
        if self.stamps or not names:  # a platform's zip need not keep the times of uploading
            return names
        newest = max(self.files[name].modified for name in names)
        return [name for name in names if newest - self.files[name].modified <= _SAME_TIME]


def is_digest(work: str) -> bool:
    """Whether a description of work is `HandedIn.work` for some files, and not words."""
    return bool(re.fullmatch("[0-9a-f]{64}", work))


def _by_number(names: list[str]) -> list[str]:
    """Leave out each file that has a namesake with a higher number at its end."""
    versions = {name: _version(name) for name in names}
    return [
        name
        for name, (stem, number) in versions.items()
        if not any(other == stem and later > number for other, later in versions.values())
    ]


def _version(name: str) -> tuple[str, int]:
    found = _VERSION.fullmatch(name)
    return (found[1].casefold(), int(found[2] or 0)) if found else (name, 0)
