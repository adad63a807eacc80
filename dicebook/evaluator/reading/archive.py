"""Open an .xlsx file as a zip archive. Refuse one that is too large, damaged or not a workbook.

The files inside it are called parts, and are XML. A hand-in may come from anyone, so before a part
is parsed its size and its tags are counted, and XML with a document type is refused: that could
declare entities, which can expand without end or read other files.
"""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from defusedxml import DTDForbidden
from defusedxml.ElementTree import fromstring, iterparse
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.xml.constants import REL_NS, SHEET_MAIN_NS

from dicebook.errors import InputError
from dicebook.evaluator.book import MOST_CELLS

MOST_BYTES = 300_000_000  # unpacked
MOST_ELEMENTS = 4 * MOST_CELLS  # a cell, its formula and its value, and one to spare
MOST_SMALL_PART_ELEMENTS = 100_000  # in a part that is no sheet, such as the list of sheets
MOST_OPEN_TAGS = 100_000
CHUNK_BYTES = 1 << 20  # a whole chunk with no tag is damage: a cell holds only 32,767 characters

ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)

SAVE_AS = "open it in a spreadsheet app and save it as an Excel workbook (.xlsx)."
SAVE_AGAIN = "save or download it again."
MAKE_SMALLER = "delete the sheets, rows and columns that are not needed."
_SAVE_UNPROTECTED = "save a copy without one."

_FIRST_READ_BYTES = 256  # about as far as the end of the root element's tag
_ENCRYPTED_FLAG = 0x1  # of an entry in a zip file
_ZIP_SIGNATURE = b"PK"
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # the container of .xls files, and of encrypted .xlsx files
_OLE_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
# Excel's "Strict Open XML" is the same file under other names, which openpyxl does not know.
_STRICT_NAMES = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": SHEET_MAIN_NS.encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": REL_NS.encode(),
}


class Archive:
    """The parts of an .xlsx file. openpyxl is given only what has passed these checks."""

    def __init__(self, data: bytes, file: str) -> None:
        if not data.startswith(_ZIP_SIGNATURE):
            cause, fix = _identify(data)
            raise InputError(file, cause, fix, "not-a-workbook")
        self._file = file
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._small_part_bytes = 0  # read so far; they count towards the limit together
        self._entries = {
            entry.filename.replace("\\", "/").lstrip("/").lower(): entry
            for entry in self._zip.infolist()
        }

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._entries

    def refusal(self, cause: str, fix: str, code: str) -> InputError:
        return InputError(self._file, cause, fix, code)

    def damage(self, detail: str) -> InputError:
        return self.refusal(f"the workbook is damaged ({detail})", SAVE_AGAIN, "unreadable")

    def too_many_cells(self) -> InputError:
        return self.refusal(
            f"the workbook has more than {MOST_CELLS:,} cells", MAKE_SMALLER, "too-large"
        )

    def check_size(self, parts: list[str]) -> None:
        """Refuse parts that have too many bytes or tags, before any time goes on parsing them."""
        size = self._small_part_bytes + sum(self._entry(part).file_size for part in parts)
        if size > MOST_BYTES:
            cause = f"the workbook unpacks to {size / 1e6:,.0f} MB, over the limit of"
            raise self.refusal(f"{cause} {MOST_BYTES / 1e6:,.0f} MB", MAKE_SMALLER, "too-large")
        self._check_tags(parts)

    def _check_tags(self, parts: list[str]) -> None:
        """Count the tags roughly, by searching the bytes, which is far quicker than parsing."""
        cells = elements = 0
        for part in parts:
            depth = 0
            for chunk in self._chunks(part):
                closing_tags = chunk.count(b"</")
                opening_tags = chunk.count(b"<") - closing_tags
                cells += chunk.count(b"<c") + chunk.count(b":c ")  # <c ...> or <x:c ...>
                elements += opening_tags
                self_closing_tags = chunk.count(b"/>")
                depth += opening_tags - closing_tags - self_closing_tags
                if depth > MOST_OPEN_TAGS:
                    raise self.damage(f"{part} is nested too deeply")
                if len(chunk) == CHUNK_BYTES and b"<" not in chunk:
                    raise self.damage(f"{part} holds more text than a cell can")
                if cells > MOST_CELLS or elements > MOST_ELEMENTS:
                    raise self.too_many_cells()

    def read(self, part: str) -> bytes:
        """The XML of a small part. openpyxl calls this, as it takes the Archive for a ZipFile."""
        xml = self._small_part(part)
        _refuse_dtd(xml)
        return xml

    def root_of(self, part: str) -> Element:
        """The parsed XML of a small part, such as the list of sheets."""
        root: Element = fromstring(self._small_part(part), forbid_dtd=True)
        return root

    def linked(self, part: str, kind: str) -> dict[str | None, str]:
        """The parts of one kind that a part links to, by the id of the link."""
        listing = get_rels_path(part)
        links = get_dependents(self, listing) if listing in self else []
        return {link.id: link.target for link in links if link.Type.endswith(kind)}

    def elements(self, part: str, tag: str) -> Iterator[Element]:
        """The rows of a sheet, or the shared texts, one at a time. Each is emptied once used."""
        wanted = f"{{{SHEET_MAIN_NS}}}{tag}"
        with self.parsing(part):
            xml = self._xml(part)
            _refuse_dtd(xml)
            events: Any = ElementTree.iterparse(io.BytesIO(xml))  # quicker than defusedxml's
            for _, element in events:
                if element.tag == wanted:
                    yield element
                    element.clear()
        if SHEET_MAIN_NS not in events.root.tag:
            raise self.damage(f"{part} is no part of a spreadsheet")

    @contextmanager
    def parsing(self, part: str) -> Iterator[None]:
        """Report a failure to parse as damage to a part. openpyxl has no error of its own."""
        try:
            yield
        except DTDForbidden as error:
            raise self.damage("its XML declares a document type") from error
        except (SyntaxError, TypeError, ValueError, LookupError, AttributeError) as error:
            raise self.damage(f"{part} cannot be read") from error

    def _chunks(self, part: str) -> Iterator[bytes]:
        # zipfile stops at the size that an entry declares, so a false size cannot slip by.
        with self._zip.open(self._entry(part)) as stream:
            while chunk := stream.read(CHUNK_BYTES):
                yield chunk

    def _small_part(self, part: str) -> bytes:
        self.check_size([part])
        self._small_part_bytes += self._entry(part).file_size
        xml = self._xml(part)
        opening_tags = xml.count(b"<") - xml.count(b"</")
        if opening_tags > MOST_SMALL_PART_ELEMENTS:
            raise self.damage(f"{part} has more than {MOST_SMALL_PART_ELEMENTS:,} entries")
        return xml

    def _xml(self, part: str) -> bytes:
        xml = self._zip.read(self._entry(part))
        for strict, usual in _STRICT_NAMES.items():
            xml = xml.replace(strict, usual)
        return xml

    def _entry(self, part: str) -> zipfile.ZipInfo:
        if part not in self:
            raise self.damage(f"{part} is missing")
        entry = self._entries[part.lower()]
        if entry.flag_bits & _ENCRYPTED_FLAG:
            raise self.refusal(
                "the file is protected by a password", _SAVE_UNPROTECTED, "unreadable"
            )
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self.damage(f"{part} is packed in a way that workbooks do not use")
        return entry


class _SmallReads(io.BytesIO):
    """Gives a parser little at first, and twice as much each time that it asks for more."""

    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(max(_FIRST_READ_BYTES, self.tell()))


def _refuse_dtd(xml: bytes) -> None:
    """Raise DTDForbidden if some XML declares a document type, and with it perhaps entities.

    A document type can only come before the root element, so reading stops there.
    """
    next(iterparse(_SmallReads(xml), ["start"], forbid_dtd=True))


def _identify(data: bytes) -> tuple[str, str]:
    """What a file that is no zip seems to be, and what to do about it."""
    if not data:
        return "the file is empty", SAVE_AGAIN
    if data.startswith(_OLE_SIGNATURE):
        if _OLE_ENCRYPTED in data:
            return "the workbook is protected by a password", _SAVE_UNPROTECTED
        return "this is an old .xls workbook, or one protected by a password", SAVE_AS
    if data.startswith(b"%PDF"):
        return "this is a PDF, not a workbook", "give the .xlsx file that it was made from."
    is_text = b"\0" not in data[:1_000] or data.startswith(_UTF16_MARKS)
    if is_text:
        cause = "this is a text file, such as a .csv, not a workbook"
        return cause, "save the original spreadsheet as an Excel workbook (.xlsx)."
    return "this is not an .xlsx workbook", SAVE_AS
