"""The result of `grade`: each student's mark, and what the instructor typed in review.xlsx.

Each field is also a key of `grade --json`.

A student's `work` is a fingerprint of their files. It ties what the instructor typed to the files
that they saw. If the student hands in again, what was typed becomes an *earlier entry*.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypedDict

from dicebook.number_words import value_text
from dicebook.results.marks import GradedPart

OUT_OF = 100
HIGHEST_MARK = 150  # the most that may be typed: enough for a bonus, but not for a stray digit

Status = Literal["graded", "needs a person", "no workbook", "nothing handed in"]
Flag = TypedDict("Flag", {"kind": Literal["copy", "version"], "with": list[str], "text": str})
"""Something for the instructor to look into, with the IDs of the other students concerned."""


@dataclass(frozen=True)
class EarlierEntry:
    """What the instructor typed for work that the student has since replaced."""

    override: float | None
    report: float | None
    comment: str
    work: str
    """The fingerprint of the files that it was typed for."""
    file: str

    @property
    def what(self) -> str:
        """A phrase for what was typed, such as "the override 40 and a comment"."""
        typed = []
        if self.override is not None:
            typed.append(f"the override {value_text(self.override)}")
        if self.report is not None:
            typed.append(f"the report mark {value_text(self.report)}")
        if self.comment:
            typed.append("a comment")
        return " and ".join(typed)

    @property
    def in_full(self) -> str:
        """A reminder for the instructor, which quotes the comment and names the file."""
        comment = f": “{self.comment}”" if self.comment else "."
        file = f"\nFile: {self.file}" if self.file else ""
        return f"You typed {self.what}{comment}{file}"


@dataclass(frozen=True)
class Review:
    """What the instructor typed in a student's row of review.xlsx."""

    override: float | None = None
    """A mark that replaces the student's whole mark."""
    report: float | None = None
    """The mark for the student's written report, which is added to the workbook's."""
    comment: str = ""
    others: dict[str, float | str] = field(default_factory=dict)
    """By heading, the columns that the instructor added."""
    earlier: list[EarlierEntry] = field(default_factory=list)

    @property
    def has_entry(self) -> bool:
        return self.override is not None or self.report is not None or bool(self.comment)

    @property
    def is_outdated(self) -> bool:
        """Whether the work has changed since an entry, and no mark has been typed for it since."""
        return bool(self.earlier) and self.override is None and self.report is None


@dataclass(frozen=True)
class ReviewRow:
    """A row of review.xlsx: what was typed, for whom, and for which of their work."""

    id: str
    name: str
    review: Review
    work: str
    file: str


@dataclass(frozen=True)
class GradedStudent:
    """One student on the roster: what they handed in, and its mark."""

    id: str
    name: str
    status: Status
    mark: float | None
    """None unless the status is "graded"."""
    out_of: float
    file: str | None
    """The workbook that counts. If the parts are in several, the one with the first part."""
    flags: list[Flag]
    late: bool
    has_report: bool
    """Whether a PDF or a word processor's file came."""
    other_workbooks: list[str]
    """The workbooks that were handed in and do not count."""
    other_files: list[str]
    workbook_mark: float | None
    """The marks that the workbook has earned so far, before any override."""
    why: str
    """Why there is no mark, or would be none without the override."""
    parts: list[GradedPart]
    review: Review
    work: str
    """A fingerprint of the student's files, which changes only if their content does."""
    group: str
    """The group's name, if the files are a group's."""

    @property
    def files_by_part(self) -> dict[str, str]:
        """Each part's workbook, by the part's name. Empty unless the parts are in several."""
        files = {part.name: part.file for part in self.parts if part.file}
        return files if len(set(files.values())) > 1 else {}


@dataclass(frozen=True)
class Grading:
    """What `grade` returns."""

    game: str
    students: list[GradedStudent]
    unmatched: list[str]
    """The files that belong to nobody on the roster."""
    skipped: dict[str, str]
    """Each file that nobody meant to hand in, and why it is taken so."""
    notes: list[str]
    warnings: list[str]
    files: list[Path]
