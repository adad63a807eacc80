"""Give each student of a class a mark, or a reason why there is none."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from dicebook.game import Game
from dicebook.game.model import Version
from dicebook.gradebook.attempts import HandedIn
from dicebook.gradebook.marked_file import MarkedFile, ToMark
from dicebook.gradebook.roster import Student
from dicebook.gradebook.rubric import graded_part
from dicebook.gradebook.stamps import Stamp
from dicebook.gradebook.versions import likeliest_first
from dicebook.marking.findings import PLAY
from dicebook.results.grades import (
    OUT_OF,
    Flag,
    GradedPart,
    GradedStudent,
    Review,
    Status,
    worth_of,
)
from dicebook.results.wording import capital, described, listed

_VERSIONS_TRIED = 4  # of the others, for work that does not follow its own

Marker = Callable[[Sequence[ToMark]], list[MarkedFile]]


@dataclass
class StudentsWork:
    student: Student
    handed_in: HandedIn
    game: Game
    """With the student's own numbers."""
    version: Version | None
    """Empty if the class has no versions, and None if it has and this student was given none."""
    marks: dict[str, MarkedFile] = field(default_factory=dict)
    """By name, those of the workbooks that have been marked."""

    @property
    def counting(self) -> str | None:
        """The latest workbook. Of several that could be, the one that earns most."""
        return max(sorted(self.handed_in.latest), key=self.earned_by, default=None)

    @property
    def marked(self) -> MarkedFile:
        return self.marks.get(self.counting or "", MarkedFile())

    @property
    def stamp(self) -> Stamp | None:
        """What a platform put on the workbook that counts, or else on another file."""
        stamps = self.handed_in.stamps
        return stamps.get(self.counting or "") or next(iter(stamps.values()), None)

    @property
    def workbook_mark(self) -> float | None:
        return self.earned_by(self.counting or "") if self.marked.parts else None

    def parts_in(self, name: str) -> list[GradedPart]:
        marked = self.marks.get(name, MarkedFile())
        parts = zip(self.game.parts, marked.parts, marked.evidence, strict=False)
        return [graded_part(self.game, *part) for part in parts]

    def earned_by(self, name: str) -> float:
        return worth_of(True, (credit for part in self.parts_in(name) for credit in part.credits))


def mark_class(works: Sequence[StudentsWork], mark: Marker, strict: bool) -> None:
    """Mark each workbook that could be the latest. Then mark any that must be compared with it."""

    def mark_all(wanted: list[tuple[StudentsWork, str]]) -> None:
        tasks = [ToMark(work.handed_in.files[name], work.game, strict) for work, name in wanted]
        for (work, name), marked in zip(wanted, mark(tasks), strict=True):
            work.marks[name] = marked

    ready = [work for work in works if work.version is not None]
    mark_all([(work, name) for work in ready for name in work.handed_in.latest])
    mark_all([(work, name) for work in ready for name in _worth_comparing(work)])


def _worth_comparing(work: StudentsWork) -> list[str]:
    """The workbooks other than the latest that could have a claim to the mark."""
    lacks_a_part = len(_parts_found(work.marked)) < len(work.marked.parts)
    others = work.handed_in.workbooks if lacks_a_part else work.handed_in.companions
    return [name for name in others if name not in work.marks]


def version_flags(
    works: Sequence[StudentsWork], games: Mapping[Version, Game], mark: Marker, strict: bool
) -> Iterator[tuple[Student, Flag]]:
    """Work that plays another student's version without a slip, and its own with one."""
    tries = [
        (work, version)
        for work in works
        if work.version and _parts_played(work.marked) < _parts_found(work.marked)
        for others in [games.keys() - {work.version}]
        for version in likeliest_first(others, work.marked.traits.numbers)[:_VERSIONS_TRIED]
    ]
    best: dict[Student, tuple[int, Version]] = {}
    marks = mark(
        [
            ToMark(w.handed_in.files[w.counting or ""], games[version], strict)
            for w, version in tries
        ]
    )
    for (work, version), marked in zip(tries, marks, strict=True):
        own, other = _parts_played(work.marked), _parts_played(marked)
        if own < other and len(other) > best.get(work.student, (0, ()))[0]:
            best[work.student] = len(other), version
    for student, (_, version) in best.items():
        holders = [work.student for work in works if work.version == version]
        names = listed([each.with_id for each in holders] or ["nobody on the roster"])
        text = f"The work fits {described(version)} better than its own numbers. That is the"
        ids = [each.id for each in holders]
        yield student, {"kind": "version", "with": ids, "text": f"{text} version of {names}."}


def _parts_found(marked: MarkedFile) -> set[str]:
    return {part.name for part in marked.parts if part.verdict != "missing"}


def _parts_played(marked: MarkedFile) -> set[str]:
    """Rightly, whatever their figures."""
    pairs = zip(marked.parts, marked.evidence, strict=True)
    return {part.name for part, evidence in pairs if all(evidence.met[each] for each in PLAY)}


def graded_student(work: StudentsWork, review: Review, flags: list[Flag]) -> GradedStudent:
    student, files, counting = work.student, work.handed_in.files, work.counting
    status, why = _status(work, review)
    if review.is_outdated:
        status, why = "needs a person", "\n".join(filter(None, [why, _about_change(work, review)]))
    mark = None
    if review.override is not None:
        status, mark = "graded", review.override
    elif status == "graded":
        mark = round((work.workbook_mark or 0) + (review.report or 0), 2)
    others = [name for name in files if name != counting]
    return GradedStudent(
        id=student.id,
        name=student.name,
        status=status,
        mark=mark,
        out_of=OUT_OF,
        file=counting,
        flags=flags,
        late=student.is_late or any(stamp.is_late for stamp in work.handed_in.stamps.values()),
        has_report=any(file.kind == "report" for file in files.values()),
        other_workbooks=[name for name in others if files[name].is_spreadsheet],
        other_files=[name for name in others if not files[name].is_spreadsheet],
        workbook_mark=work.workbook_mark,
        why=why,
        parts=work.parts_in(counting or ""),
        review=review,
        work=work.handed_in.work,
        group=work.handed_in.group,
    )


def _status(work: StudentsWork, review: Review) -> tuple[Status, str]:
    """A student's status before any override, and why they have no mark, a reason to a line."""
    if not work.handed_in.files:
        return "nothing handed in", "Nothing was handed in."
    if not work.counting:
        return "no workbook", "None of the files is a workbook."
    if work.version is None:
        return "needs a person", "The list of versions does not have this student."
    doubts = [capital(work.marked.unusable)] if work.marked.unusable else _undecided_parts(work)
    doubts += _doubts_on_which_counts(work)
    if work.game.marks.report and review.report is None and work.marked.parts:
        doubts.append(f"The report needs a mark out of {work.game.marks.report}.")
    return ("needs a person" if doubts else "graded"), "\n".join(doubts)


def _undecided_parts(work: StudentsWork) -> list[str]:
    doubts, parts = [], work.parts_in(work.counting or "")
    for part, graded, evidence in zip(work.game.parts, parts, work.marked.evidence, strict=True):
        if worth := worth_of(None, graded.credits):
            findings = sorted(evidence.findings, key=lambda finding: finding.kind != "doubt")
            cause = "".join(f" {finding.text}" for finding in findings[:1])
            labels = [credit.label for credit in graded.credits if credit.earned is None]
            which = f" ({'; '.join(labels)})" if len(labels) < len(graded.credits) else ""
            doubts.append(
                f"{part.sheet}: {worth:g} of {graded.out_of:g} marks to decide{which}.{cause}"
            )
    if doubts:
        doubts.append(f"The rest of the workbook earns {work.workbook_mark:g}.")
    return doubts


def _doubts_on_which_counts(work: StudentsWork) -> list[str]:
    """Whether the mark would depend on a choice among the student's workbooks."""

    def outcome(name: str) -> str:
        if work.marks[name].unusable:
            return "cannot be read"
        credits = [credit for part in work.parts_in(name) for credit in part.credits]
        if undecided := worth_of(None, credits):
            return f"earns {work.earned_by(name):g}, with {undecided:g} to decide"
        return f"earns {work.earned_by(name):g}"

    outcomes = "; ".join(f"{name} {outcome(name)}" for name in work.marks)
    found = _parts_found(work.marked)
    if any(_parts_found(marked) - found for marked in work.marks.values()):
        return [f"The parts are not all in the latest workbook: {outcomes}."]
    earned = work.workbook_mark or 0
    is_outdone = any(work.earned_by(name) > earned for name in work.handed_in.companions)
    if is_outdone or len(set(map(outcome, work.handed_in.latest))) > 1:
        return [f"It is not known which workbook is the latest: {outcomes}."]
    return []


def _about_change(work: StudentsWork, review: Review) -> str:
    now = "" if work.workbook_mark is None else f" The workbook now earns {work.workbook_mark:g}."
    return f"The work has changed since you typed {review.earlier[-1].what}.{now}"
