"""Flag students whose workbooks seem to be copied, for the instructor to look into.

Right answers look alike, so a flag needs evidence that chance cannot explain. The strongest first:

- the very same file, unless it is a starter that was left as it was;
- the same saved results in a long line of dice;
- the same wrong formula in the same cell, together with labels that nobody else has.

`copy_flags` looks for those, and for a workbook made from dicebook's own model answer.
A flag changes no mark.

A workbook's `traits` are what is compared: a hash of the file (`digest`), its typed `labels`, its
`numbers`, and its `dice`, which map the saved results of each line of dice to its first cell.
Its `evidence` has, for each part, the marker's findings and which criteria were `met`.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Set
from itertools import chain
from typing import NamedTuple, TypeVar

from dicebook.game import Game, usual_mistakes
from dicebook.gradebook.marked_file import MarkedFile
from dicebook.gradebook.names import words_of
from dicebook.gradebook.roster import Student
from dicebook.gradebook.traits import DICE_IN_A_LINE
from dicebook.results.grades import Flag
from dicebook.results.wording import listed

_MOST_WITH_A_RARE_MISTAKE = 3  # a mistake that more students share is one that is easy to make
_FEWEST_OWN_LABELS = 3  # that the students with that mistake have, and nobody else
_LABELS_QUOTED = 2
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
