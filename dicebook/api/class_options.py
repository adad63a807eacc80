"""Read the files about a class that the caller names, before any work is done."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from dicebook.api import options, varying
from dicebook.api.handout import VERSIONS
from dicebook.errors import InputError
from dicebook.game import Game
from dicebook.game.model import Version
from dicebook.game.reading.entry import Entry
from dicebook.game.reading.settings import option
from dicebook.gradebook.review import SavedReview, read_review
from dicebook.gradebook.review_join import GivenEntry
from dicebook.gradebook.roster import Roster, Student
from dicebook.gradebook.versions import Deal, deal_versions, read_versions
from dicebook.results.grades import HIGHEST_MARK, OUT_OF
from dicebook.results.wording import described

_TABLE = "a .csv or an .xlsx"
_MOST_VERSIONS = 10_000


def roster(path: Path) -> Roster:
    return Roster(options.file_bytes(path, kind=_TABLE), str(path))


def versions(path: Path, game: Game) -> dict[str, Version]:
    return read_versions(options.file_bytes(path, kind=_TABLE), str(path), game)


def by_student(listed: Mapping[str, Version], students: Roster) -> dict[Student, Version]:
    """The versions of those who are on the roster."""
    return {student: each for id_, each in listed.items() if (student := students.with_id(id_))}


def review(path: Path) -> tuple[bytes | None, SavedReview]:
    """The review's bytes, if there is one, and what it holds."""
    if not path.is_file():
        return None, SavedReview()
    data = options.file_bytes(path)
    return data, read_review(data, str(path))


def entries(given: Mapping[str, Mapping[str, Any]]) -> dict[str, GivenEntry]:
    """Check the overrides, report marks and comments that the caller gives."""
    checked = {}
    for id_, fields in given.items():
        typed: dict[str, Any] = {}
        for key, value in fields.items():
            entry = option(f"Student {id_}'s {key}", value)
            entry.holding(key).one_of(("override", "report", "comment", "name", "work"), "key")
            typed[key] = _mark(entry) if key in ("override", "report") else str(value or "")
        name, work = typed.pop("name", ""), typed.pop("work", "")
        checked[id_] = GivenEntry(typed, name, work)
    return checked


def _mark(entry: Entry) -> float | None:
    if entry.value is not None and not 0 <= entry.number() <= HIGHEST_MARK:
        raise entry.error(f"{entry.value} is not a mark", f"give a number from 0 to {OUT_OF}.")
    return None if entry.value is None else float(entry.number())


def dealt(
    game: Game,
    roster_file: Path | None,
    vary: Mapping[str, Iterable[float | str]],
    seed: int,
    out: Path,
    force: bool,
) -> Deal:
    """Deal each student a version. Those who were given one in this folder before keep it."""
    if not (roster_file or vary):
        return Deal({}, {})
    if not (roster_file and vary):
        fix = "give both, as in --roster roster.csv --vary low=1,2,3."
        raise InputError("--roster and --vary", "each needs the other", fix)
    values = varying.values(vary, game.source.changes, _MOST_VERSIONS)
    for name, each in values.items():
        for value in each:
            varying.changed(game, ((name, value),), "--vary")
    students, path = roster(roster_file), out / VERSIONS
    listed = versions(path, game) if path.is_file() else {}
    now = deal_versions(students.students, values, by_student(listed, students), seed)
    absent = {}
    for id_, version in listed.items():
        student = students.with_id(id_)
        if student is None and dict(version).keys() == values.keys():
            absent[id_] = version
        elif not force and (student is None or now[student] != version):
            cause = f"{id_} was given {described(version)}, which these --vary do not offer"
            fix = "give the same values as then, use another --out, or add --force to deal afresh."
            raise InputError(str(path), cause, fix)
    return Deal(now, absent)
