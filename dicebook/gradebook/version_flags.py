"""Flag students whose work follows another student's numbers, for the instructor to look into.

A "version" is the numbers that one student was given, such as sides=8. If a workbook plays a part
wrongly for its own version, it is marked again for the likeliest others. One that is right for
sides=10 may have come from the student who was given that. A flag changes no mark.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from dicebook.game import Game
from dicebook.game.model import Version
from dicebook.gradebook.grading import Marker, StudentsWork
from dicebook.gradebook.marked_file import ToMark
from dicebook.gradebook.roster import Student
from dicebook.gradebook.versions import likeliest_first
from dicebook.results.grades import Flag
from dicebook.results.wording import described, listed

_OTHER_VERSIONS_TRIED = 4  # the likeliest, since each try means marking the workbook again


class _Retrial(NamedTuple):
    """A student's workbook, to be marked again as if they had been given another version."""

    work: StudentsWork
    path: str
    version: Version


def version_flags(
    works: Sequence[StudentsWork], games: Mapping[Version, Game], mark: Marker, strict: bool
) -> Iterator[tuple[Student, Flag]]:
    """Flag work that plays more parts rightly as another student's version than as its own."""
    retrials = [retrial for work in works for retrial in _retrials(work, games.keys())]
    tasks = [
        ToMark(work.handed_in.files[path], games[version], strict)
        for work, path, version in retrials
    ]

    # For each student, the versions that fit better than their own, with how many parts fit.
    better: dict[Student, Counter[Version]] = defaultdict(Counter)
    for (work, path, version), as_that_version in zip(retrials, mark(tasks), strict=True):
        played = as_that_version.parts_played_rightly
        if played > work.marks[path].parts_played_rightly:  # a proper superset
            better[work.student][version] += len(played)
    for student, fits in better.items():
        best = max(fits, key=lambda version: fits[version])
        yield student, _version_flag(best, [work.student for work in works if work.version == best])


def _retrials(work: StudentsWork, versions: Set[Version]) -> Iterator[_Retrial]:
    """Pair each workbook that plays some part wrongly with the likeliest other versions."""
    for path in dict.fromkeys(work.choice.sources):
        marked = work.marks[path]
        played_wrongly = marked.parts_found - marked.parts_played_rightly  # sets of names
        if work.version and played_wrongly:
            others = likeliest_first(versions - {work.version}, marked.traits.numbers)
            for version in others[:_OTHER_VERSIONS_TRIED]:
                yield _Retrial(work, path, version)


def _version_flag(version: Version, holders: list[Student]) -> Flag:
    names = listed([holder.id_and_name for holder in holders] or ["nobody on the roster"])
    text = (
        f"The work fits {described(version)} better than its own numbers. "
        f"That is the version of {names}."
    )
    return {"kind": "version", "with": [holder.id for holder in holders], "text": text}
