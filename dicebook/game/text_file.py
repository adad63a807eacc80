"""Read a game file's text, however an editor saved it."""

import codecs
from pathlib import Path

from dicebook.errors import InputError
from dicebook.game import limits

_NOT_TEXT = {
    b"PK\x03\x04": "a workbook or another zipped document",
    b"%PDF": "a PDF",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"{\\rtf": "a rich-text document",
}


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        cause = f"cannot read the game file ({error.strerror})"
        raise InputError(str(path), cause, "check its name and permissions.") from error
    fix = "give a .toml game file saved as plain text; 'dicebook new FILE' writes one."
    for start, kind in _NOT_TEXT.items():
        if data.startswith(start):
            raise InputError(str(path), f"this is {kind}, not a game file", fix)
    if len(data) > limits.FILE_BYTES:
        raise InputError(str(path), f"the file is over {limits.FILE_BYTES:,} bytes", fix)
    text = _decode(data).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise InputError(str(path), "the file is not text", fix)
    if not text.strip():
        raise InputError(str(path), "the file is empty", fix)
    # Word processors and web pages put no-break spaces where TOML wants plain ones.
    return text.replace("\xa0", " ").rstrip("\x1a")


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", "replace")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if b"\0" in data[:2]:
        return data.decode("utf-16-le" if data[0] else "utf-16-be", "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")  # what Notepad calls ANSI
