"""Flag students whose workbooks seem to be copied, for the instructor to look into.

Right answers look alike, so a flag needs evidence that chance cannot explain. The strongest first:

- the very same file, unless it is a starter that was left as it was;
- the same saved results in a long line of dice;
- the same wrong formula in the same cell, together with labels that nobody else has.

`copy_flags` looks for those, and for a workbook made from dicebook's own model answer. Where each
student was given numbers of their own, `version_flags` finds work that follows another's numbers.
A flag changes no mark.

A workbook's `traits` are what is compared: a hash of the file (`digest`), its typed `labels`, its
`numbers`, and its `dice`, which map the saved results of each line of dice to its first cell.
Its `evidence` has, for each part, the marker's findings and which criteria were `met`.
"""

from collections import Counter, defaultdict
from collections.abc import (
    Callable,
    Collection,
    Hashable,
    Iterable,
    Iterator,
    Mapping,
    Sequence,
    Set,
)
from itertools import chain
from typing import NamedTuple, TypeVar

from dicebook.game import Game, usual_mistakes
from dicebook.game.model import Version
from dicebook.gradebook.grading import Marker, StudentsWork
from dicebook.gradebook.marked_file import MarkedFile, ToMark
from dicebook.gradebook.names import words_of
from dicebook.gradebook.roster import Student
from dicebook.gradebook.traits import DICE_IN_A_LINE
from dicebook.gradebook.versions import likeliest_first
from dicebook.results.grades import Flag
from dicebook.results.wording import described, listed

_MOST_WITH_A_RARE_MISTAKE = 3  # a mistake that more students share is one that is easy to make
_FEWEST_OWN_LABELS = 3  # that the students with that mistake have, and nobody else
_LABELS_QUOTED = 2
_OTHER_VERSIONS_TRIED = 4  # the likeliest, since each try means marking the workbook again
# Anyone might make a label of these words and the game file's.
_PLAIN_WORDS = words_of(
    "die dice diff re reroll final first second new p running sum mean avg count zero zeros "
    "number of result"
)

Key = TypeVar("Key", bound=Hashable)
Workbooks = Mapping[Student, Collection[MarkedFile]]
"""All that each student handed in, whether it counts or not."""


class _Likeness(NamedTuple):
    """Some students, and what their workbooks have in common."""

    students: list[Student]
    evidence: str


class _WrongFormula(NamedTuple):
    mistake: str
    address: str
    formula: str


class _Retrial(NamedTuple):
    """A student's workbook, to be marked again as if they had been given another version."""

    work: StudentsWork
    path: str
    version: Version


def copy_flags(
    workbooks: Workbooks, game: Game, starter_labels: Callable[[], Set[str]]
) -> dict[Student, list[Flag]]:
    """Each student's flags. A pair of students is flagged once, for its strongest evidence.

    `starter_labels` gives the labels in the workbooks that were handed out, which anyone may have.
    """
    flags: dict[Student, list[Flag]] = {student: [] for student in workbooks}
    for student, own in workbooks.items():
        if any(workbook.traits.is_model_answer for workbook in own):
            text = "This is the model answer that dicebook builds, or was made from it."
            flags[student].append({"kind": "copy", "with": [], "text": text})
    likenesses = [
        *_same_file(workbooks),
        *_same_dice(workbooks),
        *_same_rare_mistake(workbooks, game, starter_labels),
    ]
    for students, evidence in likenesses:
        for student in students:
            already_named = {id_ for flag in flags[student] for id_ in flag["with"]}
            others = [other for other in students if other.id not in {student.id, *already_named}]
            if others:
                flags[student].append(_flag(others, evidence))
    return flags


def _flag(others: list[Student], evidence: str) -> Flag:
    text = f"Like the work of {listed([other.id_and_name for other in others])}: {evidence}."
    return {"kind": "copy", "with": [other.id for other in others], "text": text}


def _shared(
    workbooks: Workbooks, features: Callable[[MarkedFile], Iterable[Key]]
) -> dict[Key, list[Student]]:
    """Each feature that is in the workbooks of several students, with those students."""
    holders = defaultdict(list)
    for student, own in workbooks.items():
        for feature in dict.fromkeys(chain.from_iterable(map(features, own))):
            holders[feature].append(student)
    return {feature: students for feature, students in holders.items() if len(students) > 1}


def _same_file(workbooks: Workbooks) -> Iterator[_Likeness]:
    worked_on = {student: list(filter(_shows_work, own)) for student, own in workbooks.items()}
    for students in _shared(worked_on, lambda workbook: [workbook.traits.digest]).values():
        yield _Likeness(students, "it is the very same file")


def _shows_work(workbook: MarkedFile) -> bool:
    """Whether a workbook could be read, and is not just a starter that was left as it was."""
    if not workbook.parts:
        return False
    # A starter's rows are not filled down, so it never has the number of rounds.
    has_all_rounds = any(part.met["rounds"] for part in workbook.evidence)
    return has_all_rounds or not workbook.traits.is_from_dicebook


def _same_dice(workbooks: Workbooks) -> Iterator[_Likeness]:
    for results, students in _shared(workbooks, lambda workbook: workbook.traits.dice).items():
        saved = (workbook.traits.dice for workbook in workbooks[students[0]])
        start = next(dice[results] for dice in saved if results in dice)
        line = f"{DICE_IN_A_LINE} dice in a line, from {start} on"
        yield _Likeness(students, f"{line}, were saved with the same results")


def _same_rare_mistake(
    workbooks: Workbooks, game: Game, starter_labels: Callable[[], Set[str]]
) -> Iterator[_Likeness]:
    """Find a few students who share both an unusual wrong formula and labels of their own."""
    usual = {mistake.label for mistake in usual_mistakes(game)}
    plain_words = {*words_of(game.source.text), *_PLAIN_WORDS}
    shared_labels = _shared(workbooks, lambda workbook: workbook.traits.labels)
    for wrong, students in _shared(workbooks, _wrong_formulas).items():
        if wrong.mistake in usual or len(students) > _MOST_WITH_A_RARE_MISTAKE:
            continue
        own_labels = {
            label
            for label, holders in shared_labels.items()
            if holders == students and not plain_words.issuperset(label.split())
        }
        # The starters are slow to make, so they are asked for only if they could matter.
        theirs = [workbook for student in students for workbook in workbooks[student]]
        used_a_starter = any(workbook.traits.is_from_dicebook for workbook in theirs)
        if used_a_starter and len(own_labels) >= _FEWEST_OWN_LABELS:
            own_labels -= starter_labels()
        if len(own_labels) >= _FEWEST_OWN_LABELS:
            quoted = listed([f"'{label:.60}'" for label in sorted(own_labels)[:_LABELS_QUOTED]])
            yield _Likeness(
                students,
                f"{wrong.address} has the same unusual mistake, "
                f"and nobody else has their labels, such as {quoted}",
            )


def _wrong_formulas(workbook: MarkedFile) -> Iterator[_WrongFormula]:
    """The formula at which each of a workbook's faults starts."""
    for part in workbook.evidence:
        for finding in part.findings:
            if finding.kind == "fault" and finding.cells and finding.cells[0] in part.formulas:
                cell = finding.cells[0]
                yield _WrongFormula(finding.mistake, cell.address, part.formulas[cell])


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
