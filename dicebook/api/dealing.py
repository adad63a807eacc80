"""Deal the students their versions for `handout`, keeping those that an earlier run gave out.

A version is one combination of the values in --vary: low=1,2 and sides=6,8 make four. The output
folder's versions.csv lists who was given which. Students may already be at work on those, so when
`handout` is run again:

- a student who is listed keeps their version, and a newcomer is dealt one;
- a student who has left the roster keeps their row, in case they come back;
- a change of IDs or of --vary that would take away someone's version is refused.
"""

from collections.abc import Mapping, Set
from itertools import product
from pathlib import Path

from dicebook.api import class_files, options
from dicebook.api.class_files import STUDENTS_FOLDERS, VERSIONS, by_student
from dicebook.api.loading import with_values
from dicebook.errors import InputError
from dicebook.game import Game
from dicebook.game.model import Version
from dicebook.gradebook.names import is_respelt
from dicebook.gradebook.roster import Roster
from dicebook.gradebook.versions import Deal, deal_versions
from dicebook.results.wording import described
from dicebook.text import safe_name

_MOST_VERSIONS = 10_000


def deal_to_class(
    game: Game,
    roster_file: Path | None,
    vary: options.Vary,
    seed: int,
    out: Path,
    force: bool,
) -> Deal:
    """Give each student a version. The deal is empty if there is neither a roster nor `vary`.

    `force` skips two checks against the earlier run in `out`: that the students have the same IDs,
    and that `vary` still offers each version that was given.
    """
    if not roster_file and not vary:
        return Deal({}, {})
    if not roster_file or not vary:
        fix = "give both, as in --roster roster.csv --vary low=1,2,3."
        raise InputError("--roster and --vary", "each needs the other", fix, "usage", field="vary")
    values = options.varied_values(vary, game.source.changes, _MOST_VERSIONS)
    for name, choices in values.items():
        for value in choices:
            with_values(game, ((name, value),), "--vary")  # to refuse even one that nobody gets

    roster = class_files.roster(roster_file)
    earlier = _earlier_versions(game, roster, out)
    deal = Deal(
        students=deal_versions(roster.students, values, by_student(earlier, roster), seed),
        absent=_versions_of_the_absent(earlier, roster, set(values)),
    )
    if not force:
        _check_ids_are_the_same(earlier, roster, out)
        _check_versions_are_kept(earlier, deal, roster, out)
    return deal


def _earlier_versions(game: Game, roster: Roster, out: Path) -> dict[str, Version]:
    """By ID, the versions that an earlier run gave out. Empty if there was no such run.

    On a roster with no IDs, a student's name serves as one. If that name has since been corrected,
    their version is listed under the new spelling too, so that they keep it.
    """
    if not (out / VERSIONS).is_file():
        return {}
    listed = class_files.versions(out / VERSIONS, game)
    absent_names = [name for name in listed if roster.with_id(name) is None]
    listed_students = by_student(listed, roster)
    corrected = dict(listed)
    for student in roster.students:
        if student.has_id or student in listed_students:
            continue
        old_spellings = [name for name in absent_names if is_respelt(name, student.name)]
        if len(old_spellings) == 1:
            corrected[student.id] = listed[old_spellings[0]]
    return corrected


def _versions_of_the_absent(
    earlier: Mapping[str, Version], roster: Roster, varied_names: Set[str]
) -> dict[str, Version]:
    """The versions of students who have left, if they still fit the columns of versions.csv."""
    return {
        id_: version
        for id_, version in earlier.items()
        if roster.with_id(id_) is None and dict(version).keys() == varied_names
    }


def _check_ids_are_the_same(earlier: Mapping[str, Version], roster: Roster, out: Path) -> None:
    """Refuse a roster that is numbered afresh, since versions go by ID.

    versions.csv has no names, but the students' folders do. If there is a folder "7 Ann Lee", and
    Ann Lee now has another ID and no folder, she has been renumbered, unless 7 is another Ann Lee.
    """
    folders = {folder.name for folder in (out / STUDENTS_FOLDERS).glob("*")}
    if not folders:
        return
    newcomers = [
        student for student in roster.students if safe_name(student.id_and_name) not in folders
    ]
    for student, id_ in product(newcomers, earlier):
        holder = roster.with_id(id_)
        is_a_namesake = holder is not None and holder.name == student.name
        if not is_a_namesake and safe_name(f"{id_} {student.name}") in folders:
            cause = f"{student.name} was given a version as {id_}, and now has the ID {student.id}"
            fix = "give each student the ID that they had, or add --force to go by the new IDs."
            raise InputError(str(out / VERSIONS), cause, fix, "ids-changed", field="roster")


def _check_versions_are_kept(
    earlier: Mapping[str, Version], deal: Deal, roster: Roster, out: Path
) -> None:
    """Refuse a deal that changes or drops a version that was given out."""
    for id_, version in earlier.items():
        student = roster.with_id(id_)
        version_now = deal.students[student] if student else deal.absent.get(id_)
        if version_now != version:
            cause = f"{id_} was given {described(version)}, which these values do not offer"
            fix = "give the same values as then, use another --out, or add --force to deal afresh."
            raise InputError(str(out / VERSIONS), cause, fix, "versions-changed", field="vary")
