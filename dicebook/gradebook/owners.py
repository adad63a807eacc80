"""Decide whose each handed-in file is.

A platform stamps each file's name with a student's name and its own number for them, as in
"Alpha Red_311_assignsubmission_file". The stamp decides:

- by its name and number together, if both are one student's;
- else by its number, if that platform's numbers are known to be the roster's IDs;
- else by its name.

Blackboard's stamps have a login instead, and Moodle's may name a group. A file with no stamp goes
by the names in its path (named_paths.py). A file that fits nobody, or several students, is left
unmatched, as a wrong guess would send one student's feedback to another.

In a Stamp, `who` is the name and `id` is the number. The roster is the class list, and the register
searches it by name or login. The roster may be a "worksheet": the table for entering grades that
Moodle exports for one assignment.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from dicebook.gradebook.attempts import HandedIn
from dicebook.gradebook.moodle_groups import as_moodle_folder, members_by_folder
from dicebook.gradebook.named_paths import EXTENSION, NamedPaths
from dicebook.gradebook.names import folded, is_respelt
from dicebook.gradebook.register import Register
from dicebook.gradebook.roster import Roster, Student
from dicebook.gradebook.stamps import Stamp, stamps_on
from dicebook.gradebook.unpacking import HandedFile


class _Claim(NamedTuple):
    """The students whom a file could belong to, and the stamp that says so, if one does."""

    students: Collection[Student]
    stamp: Stamp | None = None


class Owners:
    """Each student's files, and the files that could be nobody's or several students'."""

    def __init__(self, files: Mapping[str, HandedFile], roster: Roster) -> None:
        self._roster = roster
        self._register = Register(roster.students)
        self._paths = NamedPaths(files, self._register)
        readings = {path: self._readings_of_stamp(path) for path in files}
        stamps = {stamp for of_a_path in readings.values() for stamp in of_a_path}
        self._groups = self._moodle_groups(stamps)
        """Each group's members. Empty unless this is a download of Moodle groups' folders."""
        self.numbered_by = set() if self._groups else self._platforms_with_roster_ids(stamps)
        """The platforms whose numbers are known to be the roster's IDs."""

        self.handed_in = {student: HandedIn() for student in roster.students}
        """Each student's files. The members of a Moodle group share one object."""
        for members in self._groups.values():
            shared = HandedIn()
            self.handed_in |= dict.fromkeys(members, shared)
        self.unmatched: list[str] = []
        """The paths of the files that fit nobody, or several students."""
        for path, file in files.items():
            claim = self._claim_by_stamp(readings[path])
            if claim is None:
                claim = self._claim_by_path(path)
            self._give(path, file, claim)

    def _give(self, path: str, file: HandedFile, claim: _Claim) -> None:
        """Add a file to its owner's. Several students are one owner only if they are a group."""
        candidates = {self.handed_in[student] for student in claim.students}
        if len(candidates) != 1:
            self.unmatched.append(path)
            return
        (handed_in,) = candidates
        handed_in.files[path] = file
        if claim.stamp:
            handed_in.stamps[path] = claim.stamp
            if self._names_a_group(claim.stamp, claim.students):
                handed_in.group = claim.stamp.who

    # What one stamp says

    def _readings_of_stamp(self, path: str) -> list[Stamp]:
        """The ways to read a path's outermost stamp. The student chose any names inside that.

        There may be several: in Canvas's "team_1_4101_88001_dice.xlsx" the ID is 1 or 4101.
        """
        names = path.split("/")
        for name in names:
            readings = stamps_on(name)
            is_folder = name in names[:-1] and not EXTENSION.search(name)
            if is_folder:
                # Canvas stamps only files, so "stat_101_2026_fall" is a folder like any other.
                readings = [
                    stamp
                    for stamp in readings
                    if stamp.platform != "Canvas" or self._has_id_and_name(stamp)
                ]
            if readings:
                return readings
        return []

    def _has_id_and_name(self, stamp: Stamp) -> bool:
        """Whether a stamp has both the ID and the name of one student."""
        student = self._roster.with_id(stamp.id)
        if student is None or not student.has_name:
            return False
        is_named = student in self._register.with_full_name_in(stamp.who)
        return is_named or is_respelt(stamp.who, student.name)

    def _with_id_in(self, stamp: Stamp) -> list[Student]:
        """The student whose ID is the stamp's number, in a list that is empty if nobody's is."""
        student = self._roster.with_id(stamp.id)
        return [student] if student else []

    def _names_a_group(self, stamp: Stamp, owners: Collection[Student]) -> bool:
        """Whether the name in a stamp, whose file went to these owners, is that of a group."""
        if stamp.platform == "Moodle":
            return bool(self._groups)
        if stamp.platform != "Canvas":
            return False
        # Canvas stamps a group's file with the group's name, and one member's ID.
        student = next(iter(owners))
        has_their_name = student in self._register.with_whole_name(stamp.who)
        return student.has_name and not has_their_name and not self._has_id_and_name(stamp)

    # What the download as a whole says

    def _platforms_with_roster_ids(self, stamps: Collection[Stamp]) -> set[str]:
        """Find the platforms whose numbers are the roster's IDs, and not the same by chance."""
        roster = self._roster
        on_roster = [stamp for stamp in stamps if roster.with_id(stamp.id)]

        # Each stamp whose number is on the roster votes: for its platform if the name is that
        # student's too, and otherwise against.
        votes: Counter[str] = Counter()
        for stamp in _one_for_each_person(on_roster):
            votes[stamp.platform] += 1 if self._has_id_and_name(stamp) else -1
        platforms = {platform for platform, lead in votes.items() if lead > 0}

        # The platform that exported the roster needs no vote. A roster without names allows no
        # vote, so its IDs are trusted.
        has_names = any(student.has_name for student in roster.students)
        for stamp in on_roster:
            needs_no_vote = stamp.platform == roster.platform or not has_names
            if needs_no_vote and stamp.platform != "Moodle":
                platforms.add(stamp.platform)

        # Moodle's numbers differ from one assignment to the next, so only its worksheet has them.
        if roster.worksheet:
            # Under blind marking, its stamps say "Participant" in place of a name.
            participant = folded(roster.worksheet.word)  # in the site's language
            is_blind = any(folded(stamp.who) == participant for stamp in on_roster)
            if is_blind or not has_names:
                platforms.add("Moodle")
        return platforms

    def _moodle_groups(self, stamps: Collection[Stamp]) -> dict[str, list[Student]]:
        folders = _one_for_each_person([stamp for stamp in stamps if stamp.platform == "Moodle"])
        return members_by_folder(self._roster, folders, is_a_students=self._has_id_and_name)

    # Whose one file is

    def _claim_by_path(self, path: str) -> _Claim:
        owner = self._paths.owner(path)
        return _Claim([owner] if owner else [])

    def _claim_by_stamp(self, readings: list[Stamp]) -> _Claim | None:
        """Whom a stamp fits, given each way to read it. None if there is no real stamp."""
        if not readings:
            return None
        first = readings[0]  # all the readings are of one platform
        if first.platform == "Moodle" and self._groups:
            return _Claim(self._groups[as_moodle_folder(first.who)], first)
        if first.platform == "Blackboard":
            return _Claim(self._with_login_at_end(first.who), first)
        for stamp in readings:
            if self._has_id_and_name(stamp):
                return _Claim(self._with_id_in(stamp), stamp)
        if first.platform in self.numbered_by:
            return self._claim_by_id(readings)
        named = self._register.with_whole_name(first.who)
        if first.platform == "Canvas" and not named:  # "hw_103_2026_dice.xlsx" only looks like one
            return None
        return _Claim(named, first)

    def _claim_by_id(self, readings: list[Stamp]) -> _Claim:
        """Go by the ID alone, as for a group in Canvas or a student whose name has changed."""
        on_roster = [stamp for stamp in readings if self._with_id_in(stamp)]
        if len(on_roster) != 1:
            return _Claim([])
        (stamp,) = on_roster
        # One student's name with another's ID is trusted only if Canvas itself wrote the name,
        # which it does in lower case and with no spaces: "redalpha".
        has_anothers_name = bool(self._register.with_full_name_in(stamp.who))
        is_as_canvas_writes = stamp.platform == "Canvas" and stamp.who == folded(stamp.who)
        if has_anothers_name and not is_as_canvas_writes:
            return _Claim([])
        return _Claim(self._with_id_in(stamp), stamp)

    def _with_login_at_end(self, text: str) -> set[Student]:
        """Find whose login ends Blackboard's "title_login", or else whose full name is in it.

        A login may hold "_" too, so "Dice_ann_lee" tries "ann_lee" before "lee".
        """
        words = text.split("_")
        for start in range(len(words)):
            if students := self._register.with_id("_".join(words[start:])):
                return students
        return self._register.with_full_name_in(text)


def _one_for_each_person(stamps: list[Stamp]) -> list[Stamp]:
    """Keep one stamp for each student or group on each platform, however many files they have."""
    return list({(stamp.platform, stamp.who, stamp.id): stamp for stamp in stamps}.values())
