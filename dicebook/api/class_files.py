"""Read the instructor's files about a class, refusing any that cannot be used.

roster      the list of students
download    a zip or a folder of their hand-ins
versions    versions.csv, in which `handout` lists each student's own values for the game
review      review.xlsx, which `grade` writes, and in which the instructor types marks and comments
"""

from collections.abc import Iterable, Mapping
from pathlib import Path

from dicebook.api import options
from dicebook.api.own_files import OwnFiles
from dicebook.errors import InputError
from dicebook.game import Game
from dicebook.game.model import Version
from dicebook.gradebook.class_now import ClassNow
from dicebook.gradebook.hand_ins import find_hand_ins
from dicebook.gradebook.owners import Owners
from dicebook.gradebook.review import SavedReview, read_review
from dicebook.gradebook.roster import Roster, Student
from dicebook.gradebook.unpacking import HandedFile
from dicebook.gradebook.versions import read_versions

VERSIONS = "versions.csv"
STUDENTS_FOLDERS = "versions"  # holds a folder for each student, such as "versions/7 Ann Lee"
_TABLE = "a .csv or an .xlsx"


def roster(path: Path) -> Roster:
    return Roster(options.file_bytes(path, kind=_TABLE), str(path))


def hand_ins(download: Path, but: Iterable[Path] = ()) -> dict[str, HandedFile]:
    """Read the files of a download, by their paths in it, except those in `but`."""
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
        while name in named:  # a zip may hold two files of one name
            name += " (again)"
        named[name] = file
    return named


def versions(path: Path, game: Game) -> dict[str, Version]:
    """Each student's version, by their ID."""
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
    """The review's bytes and what it holds; or None and an empty review, if there is none."""
    if not path.is_file():
        return None, SavedReview()
    data = options.file_bytes(path)
    return data, read_review(data, str(path))


def reviews_of_class(
    reviews: Mapping[str, bytes], game: str, download: Path, roster_file: Path
) -> list[str]:
    """Find which of some saved reviews are for this game and class, and return their names.

    `reviews` has each one's bytes, by its name. The one written for most of these very hand-ins
    comes first, and ties stay in the order given.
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
