"""Notice when `grade` seems to have been given other options than the class's handout had.

Say that the handout had low = 3, and `grade` is run with low = 2. Most hand-ins then have a fault
that low = 3 would explain, so the run stops before it costs everyone marks. If the signs are less
clear, there is a warning.

An `OtherValue` is such a name and value. Its name is None for the number of rounds.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from dicebook.errors import InputError, Note
from dicebook.game import Game
from dicebook.gradebook.grading import StudentsWork
from dicebook.gradebook.review import SavedReview
from dicebook.gradebook.rubric import workbook_out_of
from dicebook.marking import unmarkable
from dicebook.marking.findings import OtherValue
from dicebook.results.marks import credits_of, worth_of

_FEWEST_FOR_MOST = 3  # one or two students can be wrong alike by themselves
_NEXT_TO_NOTHING = 0.2  # of the workbook's marks
_GO_ON = "If the options are right, add --options-are-right."
_SAME_OPTIONS = "Give grade the same --game, --set, --rounds and --versions as the handout had."


def check_options(works: Sequence[StudentsWork], review: SavedReview) -> None:
    """Raise InputError if one other value explains most hand-ins, unless that was accepted."""
    marked = _marked(works)
    for other, explained in _values_explaining_most(marked).items():
        if not _were_accepted_before(explained, review):
            raise _error_for(other, explained, len(marked))


def doubts_on_options(game: Game, works: Sequence[StudentsWork]) -> Iterator[Note]:
    """Warn if the class seems to have been set another game, or each student a version."""
    marked = _marked(works)
    failing = [work for work in marked if _earns_next_to_nothing(work)]
    if _are_most(len(failing), len(marked)) and not unmarkable(game):
        cause = f"Most workbooks were not recognised as '{game.name}', or earn next to nothing."
        yield Note(cause, _SAME_OPTIONS, code="other-options")
    if _values_explaining_most(marked):  # the instructor has been told, and has gone on
        return
    hand_ins_by_name: Counter[str | None] = Counter()
    for work in marked:
        hand_ins_by_name.update({other.name for other in _other_values(work)})
    for name, count in hand_ins_by_name.most_common(1):
        if _are_most(count, len(marked)):
            cause = f"Most workbooks fit various other values of {name or 'the rounds'}."
            yield Note(cause, _SAME_OPTIONS, code="other-options")


def _marked(works: Sequence[StudentsWork]) -> list[StudentsWork]:
    """The hand-ins that have a workbook that could be read. A group's counts once."""
    return list({work.handed_in: work for work in works if work.parts}.values())


def _are_most(some: int, of: int) -> bool:
    return some >= _FEWEST_FOR_MOST and some > of / 2


def _other_values(work: StudentsWork) -> list[OtherValue]:
    """Each value that would explain some fault in the parts that count."""
    findings = [
        finding
        for part, source in enumerate(work.sources)
        for finding in source.evidence[part].findings
    ]
    return list(dict.fromkeys(other for finding in findings for other in finding.right_with))


def _values_explaining_most(works: Sequence[StudentsWork]) -> dict[OtherValue, list[StudentsWork]]:
    """Each value that explains a fault in most hand-ins, with those. The commonest comes first."""
    counts = Counter(other for work in works for other in _other_values(work))
    return {
        other: [work for work in works if other in _other_values(work)]
        for other, count in counts.most_common()
        if _are_most(count, len(works))
    }


def _earns_next_to_nothing(work: StudentsWork) -> bool:
    """Whether nothing in the work was found right, or it has surely lost nearly every mark."""
    credits = credits_of(work.parts)
    earned, undecided = worth_of(True, credits), worth_of(None, credits)
    return earned == 0 or earned + undecided < _NEXT_TO_NOTHING * workbook_out_of(work.game)


def _were_accepted_before(works: Sequence[StudentsWork], review: SavedReview) -> bool:
    """Whether most rows of the last review are these hand-ins, with these marks.

    That review was written only because the instructor said that the options were right. If an
    option has been forgotten since, the marks differ from it.
    """
    earlier = review.workbook_marks
    same = [work for work in works if earlier.get(work.handed_in.work) == work.workbook_mark]
    return _are_most(len(same), len(earlier))


def _error_for(other: OtherValue, explained: Sequence[StudentsWork], out_of: int) -> InputError:
    name, value = other
    fit = f"{name} = {value}" if name else f"{value} as the number of rounds"
    cause = f"{len(explained)} of {out_of} hand-ins would lose marks because they fit {fit}"
    is_set_by_versions = any(name in dict(work.version or ()) for work in explained)
    if is_set_by_versions:  # a student's version would prevail over --set
        fix = (
            "give the versions.csv that the class was handed, "
            f"or --set {name}={value} in its place if all had the same. {_GO_ON}"
        )
        return InputError(
            "--versions", cause, fix, "class-fits-one-version", field="versions", choices=[value]
        )
    flag, given = ("--set", f"{name}={value}") if name else ("--rounds", value)
    fix = f"give {flag} {given} if that is what you handed out. {_GO_ON}"
    return InputError(
        flag, cause, fix, "class-fits-other-value", field=name or "rounds", choices=[value]
    )
