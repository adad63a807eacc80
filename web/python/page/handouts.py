"""The jobs that hand out an assignment.

With a roster, each student is *dealt* a *version*: their own values for some of the game's settings
or inputs. `dicebook.handout` lists these in versions.csv, and reads its earlier output so that
nobody's version changes. The browser keeps each class's deal, and gives it back for that purpose.
"""

from pathlib import Path

import dicebook
from dicebook.api import class_files, options
from dicebook.api.handout import students_files
from dicebook.api.loading import playable_game
from dicebook.api.own_files import RECORD, OwnFiles
from dicebook.api.page_style import page_style
from dicebook.documents.handout import Terms
from dicebook.game import Game
from dicebook.gradebook.names import name_key
from dicebook.gradebook.roster import Roster
from dicebook.results.wording import described
from dicebook.text import safe_name
from dicebook.zips import zipped
from page.bar import Bar
from page.fixes import notes_in_words
from page.request import Download, Json, Request, loaded

# With one seed, a link and a zip have the same examples. This one deals as the command does.
_SEED = 0
_OUT = Path("out")


def assignment(request: Request, bar: Bar) -> Json:
    """What a link for students shows. The key is not even made."""
    arguments = request.game_arguments()
    game = playable_game(arguments["game"], arguments["settings"], arguments["rounds"])
    style = page_style(request.options["author"], request.options["paper"], font=None)
    terms = Terms(options.one_line("--due", request.options["due"]), request.options["strict"])
    files = students_files(game, _SEED, terms, style, bar.steps_only)
    sheet, page, starter = (Download(name, data) for name, data in files.items())
    return {"page": page.data.decode(), "sheet": sheet, "starter": starter}


def files(request: Request, bar: Bar) -> Json:
    """The students' zip and the instructor's; and with a roster, who has which version.

    The versions.csv of an earlier deal, if the page gives one, is already in the folder.
    """
    _restore_folder(request.options.pop("dealt_before", []))
    arguments = request.game_arguments()
    for name in request.options.get("vary", {}):  # a student's own value takes its place
        arguments["settings"].pop(name, None)
    written = dicebook.handout(
        **arguments, **request.options, out=_OUT, seed=_SEED, progress=bar.steps_only
    )
    game = loaded(arguments)
    everything = {path.relative_to(_OUT).as_posix(): path.read_bytes() for path in written.files}
    zips = [path for path in written.files if path.suffix == ".zip"]
    notes = [note for note in written.notes if getattr(note, "code", "") == "unmarkable"]
    made: Json = {
        "forInstructor": Download(f"{game.name}-for-instructor.zip", zipped(everything)),
        "warnings": notes_in_words([*notes, *written.warnings]),
    }
    if "roster" not in request.options:
        return made | {"forStudents": Download.of(zips[0]), "dealt": []}
    by_student = zipped({f"{path.parent.name}.zip": path.read_bytes() for path in zips})
    return made | {
        "forStudents": Download(f"{game.name}-a-zip-for-each-student.zip", by_student),
        "versions": Download.of(_OUT / class_files.VERSIONS),
        "dealt": _who_has_which(game, Path(request.options["roster"])),
    }


def _restore_folder(students: list[str]) -> None:
    """Make the folder look as an earlier `handout` left it, for those students.

    Their own folders show if a roster has been numbered afresh, and the record lets versions.csv
    be replaced.
    """
    for student in students:
        folder = _OUT / class_files.STUDENTS_FOLDERS / safe_name(student)
        folder.mkdir(parents=True, exist_ok=True)
    versions = _OUT / class_files.VERSIONS
    if versions.is_file():
        (_OUT / RECORD).write_bytes(OwnFiles(_OUT).record_with({versions.name: versions}))


def find_deal(request: Request, bar: Bar) -> int | None:
    """Which of some classes is the roster's. Each lists its students, and the first wins a tie.

    As for a review, half of the smaller of the two must be the same students.
    """
    roster = class_files.roster(Path(request.options["roster"]))
    names = {name_key(student.name) for student in roster.students}
    shared_by_place = {}
    for place, dealt in enumerate(request.options["classes"]):
        shared = sum(_is_on(roster, names, student) for student in dealt)
        if shared >= min(len(dealt), len(roster.students)) / 2:
            shared_by_place[place] = shared
    return max(shared_by_place, key=lambda place: shared_by_place[place], default=None)


def _is_on(roster: Roster, names: set[str], dealt: Json) -> bool:
    """Whether a roster has a student's name; or their ID, where there are no names to compare."""
    if name_key(dealt["name"]) in names:
        return True
    student = roster.with_id(dealt["id"])
    was_nameless = dealt["name"] == dealt["id"]
    return student is not None and (was_nameless or not student.has_name)


def _who_has_which(game: Game, roster: Path) -> list[Json]:
    listed = class_files.versions(_OUT / class_files.VERSIONS, game)
    dealt = class_files.by_student(listed, class_files.roster(roster))
    return [
        {
            "id": student.id,
            "name": student.name,
            "idAndName": student.id_and_name,
            "inWords": described(version),
            "values": dict(version),
        }
        for student, version in dealt.items()
    ]
