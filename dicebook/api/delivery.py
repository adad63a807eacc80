"""Write a command's files: all of them or none, and never over a file that somebody edited.

Each file is first written as a draft in a hidden folder, and renamed once all are complete.
"""

import csv
import errno
import os
import secrets
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from dicebook.api.own_files import RECORD, OwnFiles
from dicebook.api.results import Written
from dicebook.errors import InputError
from dicebook.results.comparison import Comparison
from dicebook.results.grades import Grading
from dicebook.results.marks import Marking
from dicebook.results.tables import defused

_SCRATCH = ".dicebook-"

Files = dict[str, bytes]
"""The contents of some files, by the name that each is to have."""
Rows = Iterable[Sequence[object]]
Result = TypeVar("Result", Written, Marking, Grading, Comparison)


def deliver(
    folder: Path,
    names: Sequence[str],
    make_files: Callable[[], tuple[Result, Files]],
    force: bool,
    read_back: Collection[str] = (),
) -> Result:
    """Call `make_files`, write what it makes, and return its result with the paths filled in.

    `names` are known beforehand, so that a file that may not be replaced is refused before the work
    is done. `read_back` names the files whose edits the caller has read, and carries over.
    """
    with _checked_drafts(folder, names, force, read_back) as drafts:
        result, files = make_files()
        for name, draft in drafts.items():
            draft.write_bytes(files[name])
    return replace(result, files=[folder / name for name in names])


@contextmanager
def _checked_drafts(
    folder: Path, names: Sequence[str], force: bool, read_back: Collection[str] = ()
) -> Iterator[dict[str, Path]]:
    """Give a draft for each name, once it is known that any old file of that name may be replaced.

    Without `force`, it may be only if dicebook wrote it and nobody has changed it, or if the caller
    has `read_back` and kept the changes.
    """
    # RECORD is the hidden list of what dicebook has written here, which is replaced with the rest.
    with drafts_for(folder, [*names, RECORD]) as (*paths, record):
        drafts = dict(zip(names, paths, strict=True))
        if not force:
            _check_replaceable(folder, names, read_back)
        yield drafts
        if not force:  # again, since the work may have taken minutes
            _check_replaceable(folder, names, read_back)
        record.write_bytes(OwnFiles(folder).record_with(drafts))


@contextmanager
def open_table(path: Path | None, force: bool) -> Iterator[Callable[[Rows], None]]:
    """Give a function that adds rows to the --csv file, which takes its name once it is complete.

    With no path, the rows go nowhere.
    """
    if path is None:
        yield lambda rows: None
        return
    with (
        _checked_drafts(path.parent, [path.name], force) as drafts,
        drafts[path.name].open("w", encoding="utf-8-sig", newline="") as file,
    ):
        writer = csv.writer(file)

        def add_rows(rows: Rows) -> None:
            for row in rows:  # `defused` stops a spreadsheet from taking a text for a formula
                writer.writerow([defused(cell) if isinstance(cell, str) else cell for cell in row])

        yield add_rows


@contextmanager
def drafts_for(folder: Path, names: Sequence[str]) -> Iterator[list[Path]]:
    """Give a scratch path to write each file to, and move them all into place afterwards."""
    targets = [folder / name for name in names]
    scratch = folder / f"{_SCRATCH}{secrets.token_hex(4)}"
    new_folders: list[Path] = []
    try:
        _check_none_is_a_folder(targets)
        for needed in sorted({scratch, *(target.parent for target in targets)}):
            outermost_first = [*reversed(needed.parents), needed]
            new_folders += [path for path in outermost_first if not path.exists()]
            needed.mkdir(parents=True, exist_ok=True)
        drafts = [scratch / f"{number}{target.suffix}" for number, target in enumerate(targets)]
        yield drafts
        _check_none_is_a_folder(targets)
        _swap(drafts, targets)
    except OSError as error:
        raise _explain(error, folder) from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        for path in reversed(new_folders):
            with suppress(OSError):
                path.rmdir()  # only if it stayed empty


def _check_none_is_a_folder(targets: Sequence[Path]) -> None:
    for target in targets:
        if target.is_dir():
            raise _cannot_write(target, "a folder has this name", "move it, or use another --out.")


def _check_replaceable(folder: Path, names: Sequence[str], read_back: Collection[str]) -> None:
    """Refuse to replace a file that is open in a spreadsheet app, or that somebody edited."""
    own = OwnFiles(folder)
    for name in names:
        target = folder / name
        if not os.path.lexists(target):
            continue
        locks = [f"~${target.name}", f".~lock.{target.name}#"]  # Excel's, and LibreOffice's
        if any(target.with_name(lock).exists() for lock in locks):
            fix = "close it and try again. If it is not open, add --force."
            raise InputError(
                str(target),
                "the file is open in Excel or LibreOffice",
                fix,
                "file-is-open",
                field="force",
            )
        if name not in read_back and not own.is_untouched(name):
            cause = "this file was edited after dicebook wrote it, or is not known to be dicebook's"
            fix = "rename it, write somewhere else, or add --force to replace it."
            raise InputError(str(target), cause, fix, "file-was-edited", field="force")


def _swap(drafts: Sequence[Path], targets: Sequence[Path]) -> None:
    """Give the drafts their names, or if any move fails, undo all that were made.

    The old files are moved out first, so that a locked one is found before any new one is in place.
    """
    new_files_in = list(zip(drafts, targets, strict=True))
    old_files_out = [
        (target, draft.with_suffix(".old")) for draft, target in new_files_in if target.exists()
    ]
    moves = [*old_files_out, *new_files_in]
    try:
        for source, destination in moves:
            source.replace(destination)
    except BaseException:
        for source, destination in reversed(moves):
            was_moved = not source.exists()
            if was_moved:
                destination.replace(source)
        raise


def _explain(error: OSError, folder: Path) -> InputError:
    """Word the system's error, with the user's file or folder as its place and never a draft."""
    named = (error.filename, error.filename2)
    place = next((name for name in named if name and _SCRATCH not in str(name)), folder)
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return _cannot_write(place, "the disk is full", "free some space, or use another --out.")
    if isinstance(error, PermissionError):
        fix = "close it in Excel or the PDF viewer, or use another --out."
        return _cannot_write(place, "it is open in another program, or may not be written", fix)
    if isinstance(error, FileExistsError | NotADirectoryError):
        return _cannot_write(place, "a file is in the place of the folder", "use another --out.")
    return _cannot_write(place, f"cannot write here ({error.strerror})", "use another --out.")


def _cannot_write(place: Path | str, cause: str, fix: str) -> InputError:
    return InputError(str(place), cause, fix, "cannot-write", field="out")
