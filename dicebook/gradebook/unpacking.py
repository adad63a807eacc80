"""Tell what a handed-in file is from its content, and unpack zips in memory, within limits.

Names cannot be trusted: a workbook may be called "dice" or "dice.pdf". And a workbook, a Word
document and an archive are all zips, which only the names of their members tell apart.

A file that is damaged or past a limit raises no error. It comes back as "unreadable", with the
reason, so that the rest of the class goes on.
"""

import hashlib
import io
import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import IO, Literal, NamedTuple
from zipfile import BadZipFile, ZipFile, ZipInfo

from dicebook.errors import InputError, Note
from dicebook.evaluator import read_book

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xltx")
# These cannot be marked, but whoever handed one in should hear why.
_OTHER_SHEET_SUFFIXES = (".xls", ".xlsb", ".ods", ".fods", ".numbers", ".gsheet", ".csv", ".tsv")
_REPORT_SUFFIXES = (".doc", ".docx", ".odt", ".pages", ".gdoc")
_REPORT_STARTS = (b"%PDF", b"{\\rtf")
_ZIP_START = b"PK"
# A zip with one of these is a document of Microsoft Office, of OpenDocument, or of Apple's iWork.
_DOCUMENT_MEMBERS = {"[content_types].xml", "content.xml", "index/document.iwa"}
_SKIPPED_PREFIXES = {
    ("~$", ".~lock."): "a lock file",
    ("__MACOSX", "._", ".DS_Store"): "added by a Mac",
    ("Thumbs.db", "desktop.ini"): "added by Windows",
    (".",): "hidden",
}

_MB = 1_000_000
# The limits on bytes count only the files that are read whole: zips, and what may be a spreadsheet.
# For a file or a zip on the disk, such as the class's download:
_OUTER_FILES = 20_000
_OUTER_BYTES = 1_000 * _MB
# For a zip inside that one, such as a student's own, together with any zips inside it:
_INNER_FILES = 500
_INNER_BYTES = 100 * _MB
_LARGEST_IN_ZIP = 100 * _MB  # for any one file in a zip
_DEEPEST = 3  # zips in each other: the download, a student's own, and one in that
# Of a file that is not marked, such as a film, only this much is read, to tell if it has changed.
_SAMPLE_BYTES = _MB
_HAND_IN_ALONE = "hand in the workbook by itself."

FileKind = Literal["workbook", "unreadable", "report", "other", "skipped"]


@dataclass(frozen=True)
class HandedFile:
    """A file that has been read and identified."""

    path: Path
    """For a file in a zip, the zip counts as a folder."""
    kind: FileKind
    modified: float = 0
    data: bytes = field(default=b"", repr=False)
    """Kept only for a workbook."""
    problem: Note | None = None
    """Why it is unreadable, or skipped."""
    digest: str = ""
    """It changes with the content, and not with the name."""

    @property
    def is_spreadsheet(self) -> bool:
        """Whether it is a workbook, or may have been meant as one."""
        return self.kind in ("workbook", "unreadable")


class ListedFile(NamedTuple):
    """A file in a folder or in a zip, which has not been read yet."""

    path: Path
    size: int
    modified: float
    open: Callable[[], IO[bytes]]
    is_named: bool = False
    """Whether the user asked for it by name, and so it is taken for a spreadsheet."""

    @property
    def is_named_like_work(self) -> bool:
        """Whether its name says that it is a spreadsheet or a zip."""
        suffix = self.path.suffix.lower()
        return self.is_named or suffix in (*WORKBOOK_SUFFIXES, *_OTHER_SHEET_SUFFIXES, ".zip")


class _Content(NamedTuple):
    data: bytes
    may_hold_work: bool
    """Whether the file may be a spreadsheet or a zip. If not, `data` is only its start."""


@dataclass
class _Allowance:
    """How many more files may be listed in a zip, and how many more bytes read."""

    files: int = _OUTER_FILES
    size: int = _OUTER_BYTES

    def spend_bytes(self, listed: ListedFile, is_in_a_zip: bool) -> None:
        most = min(self.size, _LARGEST_IN_ZIP) if is_in_a_zip else self.size
        if listed.size > most:
            cause = (
                f"the file has {listed.size / _MB:,.0f} MB, and {most / _MB:,.0f} MB are allowed"
            )
            raise InputError(str(listed.path), cause, "hand in a smaller one.", "too-large")
        self.size -= listed.size

    def spend_files(self, count: int, zip_path: Path) -> None:
        if count > self.files:
            cause = f"the zip has over {self.files:,} files"
            raise InputError(str(zip_path), cause, _HAND_IN_ALONE, "too-large")
        self.files -= count


def reason_to_skip(names: Sequence[str]) -> Note | None:
    """Why nobody meant to hand in a file with these names in its path; or None if they did."""
    for prefixes, reason in _SKIPPED_PREFIXES.items():
        if any(name.startswith(prefixes) for name in names):
            return Note(reason, code="skipped")
    return None


def unpacked(listed: ListedFile) -> Iterator[HandedFile]:
    """Read a file, or the files in it if it is an archive."""
    return _unpacked(listed, _Allowance(), depth=0)


def _unpacked(listed: ListedFile, allowance: _Allowance, depth: int) -> Iterator[HandedFile]:
    """Read a file that lies inside `depth` zips, and yield it, or its contents if an archive."""
    # The file counts as unreadable until it is identified. Its size is the digest until it is read.
    file = HandedFile(listed.path, "unreadable", listed.modified, digest=str(listed.size))
    try:
        data, may_hold_work = _read(listed, allowance, is_in_a_zip=depth > 0)
        file = replace(file, digest=f"{listed.size} {hashlib.sha256(data).hexdigest()}")
        zipped = _as_zip(data) if may_hold_work else None
        members = _member_names(zipped) if zipped else set()
        if zipped and _is_archive(listed, members):
            yield from _unpack_archive(listed.path, zipped, allowance, depth + 1)
        elif may_hold_work and _is_meant_as_a_workbook(listed, data, members):
            if not members:
                _refuse_as_a_workbook(listed, data)
            yield replace(file, kind="workbook", data=data)
        else:
            yield replace(file, kind="report" if _is_report(listed, data, members) else "other")
    except InputError as error:
        yield replace(file, problem=error.reason)
    except Exception as error:  # each way to pack a file has errors of its own
        yield replace(file, problem=_cannot_be_read(error))


def _read(listed: ListedFile, allowance: _Allowance, is_in_a_zip: bool) -> _Content:
    with listed.open() as stream:
        data = stream.read(_SAMPLE_BYTES)
        may_hold_work = listed.is_named_like_work or data.startswith(_ZIP_START)
        if may_hold_work:
            allowance.spend_bytes(listed, is_in_a_zip)
            data += stream.read(listed.size)
    return _Content(data, may_hold_work)


def _cannot_be_read(error: Exception) -> Note:
    cause = "is protected by a password" if "password" in str(error) else "cannot be read"
    return Note(f"the file {cause}", "save or download it again.", code="unreadable")


def _refuse_as_a_workbook(listed: ListedFile, data: bytes) -> None:
    """Raise InputError for a file that has no zip members, and so cannot be an .xlsx.

    The workbook reader is sure to refuse it, and its error says what the file is instead.
    """
    read_book(data, str(listed.path))


def _as_zip(data: bytes) -> ZipFile | None:
    try:
        return ZipFile(io.BytesIO(data), metadata_encoding="utf-8")  # as a Mac names files
    except UnicodeDecodeError:
        return ZipFile(io.BytesIO(data))
    except BadZipFile:
        return None


def _member_names(zipped: ZipFile) -> set[str]:
    return {name.lower().replace("\\", "/") for name in zipped.namelist()}


def _is_archive(listed: ListedFile, members: set[str]) -> bool:
    """Whether a zip holds files of its own, rather than the parts of one document."""
    if not members or members & _DOCUMENT_MEMBERS:
        return False
    return listed.path.suffix.lower() not in _OTHER_SHEET_SUFFIXES


def _is_meant_as_a_workbook(listed: ListedFile, data: bytes, members: set[str]) -> bool:
    """Whether a file that starts like a zip, or is named like work, should go to the marker."""
    has_sheets = any(name.startswith("xl/") for name in members)
    if has_sheets or listed.is_named_like_work:
        return True
    is_a_damaged_zip = not members
    return is_a_damaged_zip and not _is_report(listed, data, members)


def _is_report(listed: ListedFile, data: bytes, members: set[str]) -> bool:
    """Whether a file is a PDF or a word processor's."""
    return (
        data.startswith(_REPORT_STARTS)
        or listed.path.suffix.lower() in _REPORT_SUFFIXES
        or "word/document.xml" in members
    )


def _unpack_archive(
    path: Path, archive: ZipFile, outer_allowance: _Allowance, depth: int
) -> Iterator[HandedFile]:
    """Read the files in an archive, which lie inside `depth` zips."""
    if depth > _DEEPEST:
        cause = f"this zip is inside {_DEEPEST} others"
        raise InputError(str(path), cause, _HAND_IN_ALONE, "too-large")
    if depth == 1:  # a zip on the disk
        allowance = _Allowance()
    elif depth == 2:  # limits of its own, so that one student's zip cannot use up the class's
        allowance = _Allowance(_INNER_FILES, _INNER_BYTES)
    else:  # a deeper zip shares the limits of the one that holds it
        allowance = outer_allowance
    members = [member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))]
    allowance.spend_files(len(members), path)
    for member in members:
        # Without "..", drives or a leading slash, no name can lead out of the zip.
        names = [name for name in re.split(r"[\\/:]", member.filename) if name.strip(". ")]
        inner_path = path.joinpath(*names) if names else path / "unnamed"
        if reason := reason_to_skip(names):
            yield HandedFile(inner_path, "skipped", problem=reason)
        else:
            open_member = partial(archive.open, member)
            listed = ListedFile(inner_path, member.file_size, _modified(member), open_member)
            yield from _unpacked(listed, allowance, depth)


def _modified(member: ZipInfo) -> float:
    """A member's time in seconds. A zip keeps local time, and does not say if it is summer time."""
    weekday, day_of_year, summer_time_unknown = 0, 0, -1  # mktime ignores the first two
    return time.mktime((*member.date_time, weekday, day_of_year, summer_time_unknown))
