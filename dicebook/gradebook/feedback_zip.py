"""Write feedback.zip: a page for each student, named so that Canvas or Moodle can hand it back.

Canvas and Moodle start the name of each hand-in with a *stamp* that says whose it is. They give an
uploaded file to that student if its name starts with the same stamp:

    redalpha_4101_88001_feedback.html
    Alpha Red_311_assignsubmission_file/feedback.html

Any other page has a plain name, such as "101 Alpha Red.html", for the instructor to send.
"""

from collections.abc import Sequence
from typing import NamedTuple

from dicebook.errors import Note
from dicebook.gradebook.feedback_heading import group_heading, student_heading
from dicebook.gradebook.feedback_html import feedback_page
from dicebook.gradebook.grading import StudentsWork
from dicebook.gradebook.owners import Owners
from dicebook.gradebook.roster import Roster
from dicebook.gradebook.stamps import Stamp
from dicebook.results.grades import GradedStudent
from dicebook.text import distinct_names, safe_name
from dicebook.zips import zipped


class _Member(NamedTuple):
    """A student's work, and their result."""

    work: StudentsWork
    result: GradedStudent


class FeedbackZip:
    """The students' own pages, in the roster's order, and then those of any Moodle groups."""

    def __init__(
        self, graded: Sequence[tuple[StudentsWork, GradedStudent]], roster: Roster, owners: Owners
    ) -> None:
        self._roster = roster
        self._owners = owners
        self._pages: dict[str, bytes] = {}
        self.warnings: list[str] = []
        groups: dict[Stamp, list[_Member]] = {}
        plain_names = distinct_names(work.student.id_and_name for work, _ in graded)
        for (work, result), plain_name in zip(graded, plain_names, strict=True):
            self._add_own_page(work, result, plain_name)
            if stamp := _moodle_group_stamp(work):
                groups.setdefault(stamp, []).append(_Member(work, result))
        for stamp, members in groups.items():
            self._add_group_page(stamp, members)

    def data(self) -> bytes:
        return zipped(self._pages)

    def _add_own_page(self, work: StudentsWork, result: GradedStudent, plain_name: str) -> None:
        prefix = self._prefix_for_upload(work)
        name = _name_for_upload(prefix) if prefix else f"{plain_name}.html"
        heading = student_heading(result, work.game)
        self._pages[name] = feedback_page(work.game, heading, result.parts, work.sources)

    def _prefix_for_upload(self, work: StudentsWork) -> str:
        """How the name of a student's page must start, or "" if no platform is to take it."""
        if _moodle_group_stamp(work):  # the whole group would see this student's own page
            return ""
        if work.stamp:
            return work.stamp.prefix
        # A student who handed in nothing has no stamp, but one can be made from Moodle's worksheet.
        # That is safe only if the download numbers students as the worksheet does, and not groups.
        numbers_agree = "Moodle" in self._owners.numbered_by
        if self._roster.worksheet and numbers_agree:
            student = work.student
            return f"{student.name.replace('_', ' ')}_{student.id}_assignsubmission_file_/"
        return ""

    def _add_group_page(self, stamp: Stamp, members: list[_Member]) -> None:
        shared = members[0].work
        results = [member.result for member in members]
        heading = group_heading(stamp.who, results, shared.game)
        page = feedback_page(shared.game, heading, results[0].parts, shared.sources)
        reason = self._reason_not_to_upload(stamp, members)
        if reason is None:
            self._pages[_name_for_upload(stamp.prefix)] = page
            return
        name = f"groups/{safe_name(stamp.who)}.html"
        self._pages[name] = page
        self.warnings.append(
            Note(
                f"The page for {stamp.who} is not named for uploading, because {reason}.",
                f"Send {name} from feedback.zip to the group yourself.",
                code="page-not-uploadable",
            )
        )

    def _reason_not_to_upload(self, stamp: Stamp, members: list[_Member]) -> str | None:
        """Why Moodle might not give a group's page to that group; or None if it will."""
        if not stamp.id:
            return "Moodle has no number for that group"
        # An older Moodle takes a group's number for a participant's.
        participant = self._roster.with_id(stamp.id)
        if participant and participant not in [member.work.student for member in members]:
            return f"an older Moodle would give it to participant {participant.id_and_name}"
        return None


def _moodle_group_stamp(work: StudentsWork) -> Stamp | None:
    """The stamp of the student's Moodle group, if the work is a group's."""
    stamp = work.stamp
    if stamp and stamp.platform == "Moodle" and work.handed_in.group:
        return stamp
    return None


def _name_for_upload(prefix: str) -> str:
    """Name a page with a platform's prefix, which may be a folder."""
    if prefix.endswith("/"):
        return f"{safe_name(prefix.removesuffix('/'))}/feedback.html"
    return f"{safe_name(prefix)}feedback.html"
