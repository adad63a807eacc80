"""Read and check what the instructor gives about a class: its roster, work, versions and review.

The review is the instructor's own marks and comments. It comes from the file that an earlier run
of `grade` wrote (`review`), or straight from the caller (`entries`).
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from dicebook.api import options
from dicebook.api.own_files import OwnFiles
from dicebook.errors import InputError
from dicebook.game import Game
from dicebook.game.model import Version
from dicebook.game.reading.entry import Entry
from dicebook.game.reading.settings import option
from dicebook.gradebook.class_now import ClassNow
from dicebook.gradebook.hand_ins import find_hand_ins
from dicebook.gradebook.owners import Owners
from dicebook.gradebook.review import SavedReview, read_review
from dicebook.gradebook.review_join import GivenEntry
from dicebook.gradebook.roster import Roster, Student
from dicebook.gradebook.unpacking import HandedFile
from dicebook.gradebook.versions import read_versions
from dicebook.results.grades import HIGHEST_MARK, OUT_OF

VERSIONS = "versions.csv"
STUDENTS_FOLDERS = "versions"  # holds a folder for each student, such as "versions/7 Ann Lee"
_TABLE = "a .csv or an .xlsx"
_ENTRY_KEYS = ("override", "report", "comment", "earlier", "name", "work")


def roster(path: Path) -> Roster:
    return Roster(options.file_bytes(path, kind=_TABLE), str(path))


def hand_ins(download: Path, but: Iterable[Path] = ()) -> dict[str, HandedFile]:
    """Read the files of a download, by their paths in it. A zip may hold two files of one name."""
    found = find_hand_ins([download], but)
    if not found:
        fix = "give the zip that you downloaded, or a folder of hand-ins."
        raise InputError(str(download), "there is no file here", fix, "no-workbook")
    first = found[0]
    if first.path == download and first.problem:  # the download itself could not be unpacked
        raise InputError.about(str(download), first.problem)
    named: dict[str, HandedFile] = {}
    for file in found:
        is_inside = download in file.path.parents
        name = file.path.relative_to(download).as_posix() if is_inside else file.path.name
        while name in named:
            name += " (again)"
        named[name] = file
    return named


def versions(path: Path, game: Game) -> dict[str, Version]:
    return read_versions(options.file_bytes(path, kind=_TABLE), str(path), game)


def by_student(listed: Mapping[str, Version], students: Roster) -> dict[Student, Version]:
    """Key some versions by student instead of by ID, leaving out IDs that the roster lacks."""
    on_the_roster = {}
    for id_, version in listed.items():
        if student := students.with_id(id_):
            on_the_roster[student] = version
    return on_the_roster


def handed_out(folder: Path) -> list[Path]:
    """The starters and assignments that `handout` put in a folder, which are not hand-ins."""
    own = OwnFiles(folder)
    files = folder.glob(f"{STUDENTS_FOLDERS}/*/*")
    return [file for file in files if own.is_untouched(file.relative_to(folder).as_posix())]


def review(path: Path) -> tuple[bytes | None, SavedReview]:
    """The review's bytes, if there is one, and what it holds."""
    if not path.is_file():
        return None, SavedReview()
    data = options.file_bytes(path)
    return data, read_review(data, str(path))


def reviews_of_class(
    reviews: Mapping[str, bytes], game: str, download: Path, roster_file: Path
) -> list[str]:
    """Name those of some reviews that are for this game and class, with the likeliest first.

    That is the one written for most of these very hand-ins. Ties stay in the order given.
    """
    saved = {name: read_review(data, name) for name, data in reviews.items()}
    names = [name for name, review in saved.items() if review.game == game]
    if not names:
        return []
    students = roster(roster_file)
    files = {name: file for name, file in hand_ins(download).items() if file.kind != "skipped"}
    now = ClassNow(students, Owners(files, students).handed_in)
    fitting = [name for name in names if now.fits(saved[name])]
    return sorted(fitting, key=lambda name: -now.count_unchanged(saved[name]))


def entries(given: Mapping[str, Mapping[str, Any]]) -> dict[str, GivenEntry]:
    """Check the overrides, report marks and comments that the caller gives, by student's ID.

    `given` is like {"7": {"override": 85, "comment": "Good"}}. An entry may also have a "name" and
    a "work", which is a digest of the student's files, to say whom and what it was typed for.
    """
    checked = {}
    for id_, fields in given.items():
        typed: dict[str, Any] = {}
        for key, value in fields.items():
            entry = option(f"Student {id_}'s {key}", value)
            entry.holding(key).one_of(_ENTRY_KEYS, "key")  # raises for an unknown key
            if key in ("override", "report"):
                typed[key] = _mark(entry)
            elif key == "earlier":
                if value != []:
                    raise entry.expected("an empty list, which dismisses the earlier entries")
                typed[key] = []
            else:
                typed[key] = str(value or "")
        name = typed.pop("name", "")
        work = typed.pop("work", "")
        checked[id_] = GivenEntry(typed, name, work)
    return checked


def _mark(entry: Entry) -> float | None:
    if entry.value is None:
        return None
    # Marks above OUT_OF are allowed for a bonus, but the advice gives only the usual range.
    if not 0 <= entry.number() <= HIGHEST_MARK:
        raise entry.error(f"{entry.value} is not a mark", f"give a number from 0 to {OUT_OF}.")
    return float(entry.number())
