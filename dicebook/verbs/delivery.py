"""Put files in a folder all together or not at all."""

import errno
import hashlib
import secrets
import shutil
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from dicebook.errors import InputError

_SEAL = b"dicebook "
_SEAL_SIZE = len(_SEAL) + 64
_LARGEST_OUTPUT = 2**28


def sealed(workbook: bytes) -> bytes:
    """Put a digest of a workbook in its zip comment. Any app that saves it breaks the seal."""
    body = workbook[:-2] + struct.pack("<H", _SEAL_SIZE)  # a zip ends with its comment's length
    return body + _SEAL + hashlib.sha256(body).hexdigest().encode()


def _is_untouched(workbook: Path) -> bool:
    if workbook.stat().st_size > _LARGEST_OUTPUT:
        return False
    data = workbook.read_bytes()
    return sealed(data[:-_SEAL_SIZE]) == data


@contextmanager
def deliver(folder: Path, names: Sequence[str], *, force: bool = False) -> Iterator[list[Path]]:
    """Give a scratch path to write each file to, and move them all into place afterwards."""
    targets = [folder / name for name in names]
    scratch = folder / f".dicebook-{secrets.token_hex(4)}"
    made: list[Path] = []
    try:
        _check_free(targets, force)
        for each in sorted({scratch, *(target.parent for target in targets)}):
            made += [path for path in (*reversed(each.parents), each) if not path.exists()]
            each.mkdir(parents=True, exist_ok=True)
        drafts = [scratch / f"{at}{target.suffix}" for at, target in enumerate(targets)]
        yield drafts
        _check_free(targets, force)
        _swap(drafts, targets)
    except OSError as error:
        raise _explain(error, folder) from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        for path in reversed(made):
            with suppress(OSError):
                path.rmdir()  # only if it stayed empty


def _check_free(targets: Sequence[Path], force: bool) -> None:
    for target in targets:
        if target.is_dir():
            raise InputError(
                str(target), "a folder has this name", "move it, or use another --out."
            )
        if force or target.suffix != ".xlsx" or not target.exists():
            continue
        locks = [f"~${target.name}", f".~lock.{target.name}#"]
        if any(target.with_name(lock).exists() for lock in locks):
            fix = "close it and try again. If it is not open, add --force."
            raise InputError(str(target), "the file is open in Excel or LibreOffice", fix)
        if not _is_untouched(target):
            cause = "this workbook has been edited or saved since dicebook wrote it"
            raise InputError(str(target), cause, "rename it, use another --out, or add --force.")


def _swap(drafts: Sequence[Path], targets: Sequence[Path]) -> None:
    """The old files step aside first, so that a locked one is found before a new one lands."""
    old = [(t, d.with_suffix(".old")) for d, t in zip(drafts, targets, strict=True) if t.exists()]
    moves = [*old, *zip(drafts, targets, strict=True)]
    try:
        for source, destination in moves:
            source.replace(destination)
    except BaseException:
        for source, destination in reversed(moves):
            if not source.exists():
                destination.replace(source)
        raise


def _explain(error: OSError, folder: Path) -> InputError:
    named = [
        name for name in (error.filename, error.filename2) if name and ".dicebook-" not in str(name)
    ]
    place = str(named[0] if named else folder)
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return InputError(place, "the disk is full", "free some space, or use another --out.")
    if isinstance(error, PermissionError):
        fix = "close it in Excel or the PDF viewer, or use another --out."
        return InputError(place, "it is open in another program, or may not be written", fix)
    if isinstance(error, FileExistsError | NotADirectoryError):
        return InputError(place, "a file is in the place of the folder", "use another --out.")
    return InputError(place, f"cannot write here ({error.strerror})", "use another --out.")
