"""Open the zip file that a workbook is, and refuse one that is something else or too large."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.parsers import expat

from dicebook.errors import InputError
from dicebook.evaluator.book import MOST_CELLS

MOST_BYTES = 300_000_000
MOST_TAGS = 8 * MOST_CELLS
MOST_OPEN_TAGS = 100_000
LONGEST_RUN = 1 << 20  # of bytes without a tag; a cell holds at most 32,767 characters

SAVE_AS = "open it in a spreadsheet app and save it as an Excel workbook (.xlsx)."
SAVE_AGAIN = "save or download it again."
MAKE_SMALLER = "delete the sheets, rows and columns that are not needed."

_ENCODINGS = ("utf-8", "utf-16", "us-ascii", "iso-8859-1", "windows-1252")
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_OLE_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)

Attributes = dict[str, str]


class Archive:
    """The parts of an .xlsx file."""

    def __init__(self, path: Path, parts: zipfile.ZipFile) -> None:
        self._path, self._zip = path, parts
        self._parts = {
            part.filename.replace("\\", "/").lstrip("/").lower(): part for part in parts.infolist()
        }

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._parts

    def refusal(self, cause: str, fix: str) -> InputError:
        return InputError(str(self._path), cause, fix)

    def damage(self, detail: str) -> InputError:
        return self.refusal(f"the workbook is damaged ({detail})", SAVE_AGAIN)

    def check_size(self, parts: list[str]) -> None:
        """Refuse too much work before starting it: counting tags is far quicker than parsing."""
        size = sum(self._entry(part).file_size for part in parts)
        if size > MOST_BYTES:
            cause = f"the workbook unpacks to {size / 1e6:,.0f} MB, over the limit of"
            raise self.refusal(f"{cause} {MOST_BYTES / 1e6:,.0f} MB", MAKE_SMALLER)
        if size < MOST_CELLS * len("<c/>"):
            return
        cells = tags = 0
        for chunk in (chunk for part in parts for chunk in self._chunks(part)):
            cells += chunk.count(b"<c") + chunk.count(b":c ")
            tags += chunk.count(b"<")
            if cells > MOST_CELLS or tags > MOST_TAGS:
                raise self.too_many_cells()

    def too_many_cells(self) -> InputError:
        return self.refusal(f"the workbook has more than {MOST_CELLS:,} cells", MAKE_SMALLER)

    def parse(
        self,
        part: str,
        start: Callable[[str, Attributes], None],
        end: Callable[[str], None] | None = None,
        text: Callable[[str], None] | None = None,
    ) -> None:
        """Stream a part's XML through handlers. Tags keep their prefixes."""
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.XmlDeclHandler = self._check_encoding
        parser.StartDoctypeDeclHandler = self._refuse_doctype
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler = text
        try:
            for chunk in self._chunks(part):
                parser.Parse(chunk, False)
            parser.Parse(b"", True)
        except expat.ExpatError as error:
            raise self.damage(f"{part}: {error}") from error

    def _check_encoding(self, version: str, encoding: str | None, standalone: int) -> None:
        if (encoding or "utf-8").lower() not in _ENCODINGS:
            raise self.damage(f"its XML is in the encoding {encoding}")

    def _refuse_doctype(self, *declaration: object) -> None:
        # Entities, which can expand without end or read other files, need a document type.
        raise self.damage("its XML declares a document type")

    def _entry(self, part: str) -> zipfile.ZipInfo:
        if part not in self:
            raise self.damage(f"{part} is missing")
        entry = self._parts[part.lower()]
        if entry.flag_bits & 1:
            raise self.refusal("the file is protected by a password", "save a copy without one.")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self.damage(f"{part} is packed in a way that workbooks do not use")
        return entry

    def _chunks(self, part: str) -> Iterator[bytes]:
        # zipfile stops at the size that an entry declares, so a false size cannot slip by.
        with self._zip.open(self._entry(part)) as stream:
            depth = 0
            while chunk := stream.read(LONGEST_RUN):
                depth += chunk.count(b"<") - 2 * chunk.count(b"</") - chunk.count(b"/>")
                if depth > MOST_OPEN_TAGS:  # the parser keeps each one in memory
                    raise self.damage(f"{part} is nested too deeply")
                if len(chunk) == LONGEST_RUN and b"<" not in chunk:
                    raise self.damage(f"{part} holds more text than a cell can")
                yield chunk


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    """The file as an archive. Every fault in reading it becomes an InputError."""
    try:
        _check_signature(path)
        with zipfile.ZipFile(path) as parts:
            yield Archive(path, parts)
    except FileNotFoundError as error:
        raise InputError(str(path), "there is no such file", "check the path.") from error
    except _ZIP_FAULTS as error:
        raise InputError(str(path), "the file is cut short or damaged", SAVE_AGAIN) from error
    except OSError as error:
        cause = f"the file cannot be read ({error.strerror or error})"
        fix = "close any app that has it open, and check its permissions."
        raise InputError(str(path), cause, fix) from error


def local_name(tag: str) -> str:
    """A tag or attribute without the prefix that some writers give it."""
    return tag.rpartition(":")[2]


def _check_signature(path: Path) -> None:
    if path.exists() and not path.is_file():
        what = "a folder" if path.is_dir() else "not a regular file"
        raise InputError(str(path), f"this is {what}", "name an .xlsx file.")
    with path.open("rb") as file:
        head = file.read(8)
        if head.startswith(b"PK"):
            return
        head += file.read(16_000_000 if head.startswith(_OLE_SIGNATURE) else 1_000)
    raise InputError(str(path), *_identify(head))


def _identify(head: bytes) -> tuple[str, str]:
    """What a file that is no zip seems to be, and what to do about it."""
    if not head:
        return "the file is empty", SAVE_AGAIN
    if head.startswith(_OLE_SIGNATURE):
        if _OLE_ENCRYPTED in head:
            return "the workbook is protected by a password", "save a copy without one."
        return "this is an old .xls workbook, or one protected by a password", SAVE_AS
    if head.startswith(b"%PDF"):
        return "this is a PDF, not a workbook", "give the .xlsx file that it was made from."
    if b"\0" not in head or head.startswith((b"\xff\xfe", b"\xfe\xff")):
        cause = "this is a text file, such as a .csv, not a workbook"
        return cause, "save the original spreadsheet as an Excel workbook (.xlsx)."
    return "this is not an .xlsx workbook", SAVE_AS
