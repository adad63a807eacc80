"""Read what a platform adds to the name of a hand-in: whose it is, and when it came."""

import re
from datetime import datetime
from typing import Literal, NamedTuple

_MOODLE = re.compile(r"(?P<who>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?")
_CANVAS = re.compile(
    r"_(?P<late>(?i:late)_)?(?P<id>\d+)(?=_(?:(?P<upload>\d+)_|(?:link|text)\.html$))"
)
_CANVAS_ANONYMOUS = re.compile(r"(?:^|/)(?:LATE_)?anon_[A-Za-z0-9]{5}_\d+_")
_BRIGHTSPACE = re.compile(r"(?P<id>\d+)-\d+ - (?P<who>.+?) ?- (?P<date>[^-]*\d{4}.*?)(?: - |$)")
_BRIGHTSPACE_DATE = re.compile(r"(\w{3})\w* (\d+), (\d{4}) (\d{1,2})[:_]?(\d\d) ([AP]M)")
_BLACKBOARD = re.compile(r"(?P<who>.+?)_attempt_(?P<date>\d{4}(?:-\d\d){5})")


class Stamp(NamedTuple):
    platform: Literal["Canvas", "Moodle", "Brightspace", "Blackboard"]
    who: str
    """A student's or a group's name. From Blackboard, the assignment's title and then a login."""
    id: str = ""
    """The platform's number for that student or group."""
    prefix: str = ""
    """What a file's name must start with, for the platform to take it back as feedback."""
    is_late: bool = False
    order: int | None = None
    """Higher for a later upload."""


def stamps_on(name: str) -> list[Stamp]:
    """Each way to read the name of a file or folder.

    Only Canvas's names have several: in "team_1_4101_88001_dice.xlsx" the student is 1 or 4101.
    """
    if found := _MOODLE.match(name):
        is_folder = found[0] == name
        prefix = f"{name}/" if is_folder else found[0]
        return [Stamp("Moodle", found["who"], found["id"] or "", prefix)]
    if found := _BRIGHTSPACE.match(name):
        order = _brightspace_order(found["date"])
        return [Stamp("Brightspace", found["who"], found["id"], order=order)]
    if found := _BLACKBOARD.match(name):
        return [Stamp("Blackboard", found["who"], order=int(found["date"].replace("-", "")))]
    return [_canvas_stamp(found) for found in _CANVAS.finditer(name)]


def is_anonymous(path: str) -> bool:
    """Whether Canvas named this file while it was hiding who the students are."""
    return bool(_CANVAS_ANONYMOUS.search(path))


def _canvas_stamp(found: re.Match[str]) -> Stamp:
    name, upload = found.string, found["upload"]
    prefix = name[: found.end("upload" if upload else "id") + 1]
    order = int(upload) if upload else None
    return Stamp("Canvas", name[: found.start()], found["id"], prefix, bool(found["late"]), order)


def _brightspace_order(date: str) -> int | None:
    """A date such as "Mar 9, 2026 930 AM" as a number, or None if it is written another way."""
    if not (found := _BRIGHTSPACE_DATE.fullmatch(date)):
        return None
    try:
        time = datetime.strptime(" ".join(found.groups()), "%b %d %Y %I %M %p")
    except ValueError:
        return None
    return int(f"{time:%Y%m%d%H%M}")
