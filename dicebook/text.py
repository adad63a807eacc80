"""Decode users' text files, and make users' text safe to print or to use as a file name.

text_file(b"Zo\\xeb").text          "Zoë", in whichever encoding is likeliest
distinct_names(["A/B", "a/b"])     ["A_B", "a_b (2)"]
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from unicodedata import category

import chardet

_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_WESTERN = [*_UNICODE, "cp1252"]
_ANY_ALPHABET = [*_WESTERN, "cp1251", "cp932"]
# Three bytes beyond ASCII, close together. Only a file with such a word is tried in other
# alphabets, or chardet would take a lone "Zoë" for Russian.
_WORD_BEYOND_ASCII = re.compile(rb"([\x80-\xff].?){3}")
# The names of devices, which Windows refuses for a file even with an ending, as in "Con.html".
_KEPT_BY_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
_LONGEST_FILE_NAME = 200  # bytes, of the 255 that disks allow
_CSV_PUNCTUATION = r'([,;\t"\r\n])'  # in brackets, so that `re.split` keeps it


@dataclass(frozen=True)
class TextFile:
    """The bytes of a text file, and their encoding."""

    data: bytes
    encoding: str

    @property
    def text(self) -> str:
        """The text, without a byte-order mark at its start or a DOS end-of-file mark."""
        return self.data.decode(self.encoding, "replace").lstrip("\ufeff").rstrip("\x1a")

    @property
    def is_utf_8(self) -> bool:
        return self.encoding in ("utf-8", "utf-8-sig")

    def encoded_alike(self, table: str) -> bytes:
        """Encode CSV text in this file's encoding. A cell from the file keeps its exact bytes."""
        if self.encoding.startswith("utf"):
            return table.encode(self.encoding)
        # Encoding a cell again could change it: the encoding may be a wrong guess, and Japanese
        # Windows has two codes for some letters. So each cell is looked up among the file's own.
        pieces = re.split(_CSV_PUNCTUATION.encode(), self.data)
        original_bytes = {piece.decode(self.encoding, "replace"): piece for piece in pieces}
        return b"".join(
            original_bytes.get(piece) or piece.encode(self.encoding, "xmlcharrefreplace")
            for piece in re.split(_CSV_PUNCTUATION, table)
        )


def text_file(data: bytes) -> TextFile | None:
    """Find a file's likeliest encoding. Give None if it is not text.

    This is chardet's job, because charset-normalizer takes some valid UTF-8 for Windows-1252.
    """
    likely = _ANY_ALPHABET if _WORD_BEYOND_ASCII.search(data) else _WESTERN
    encoding = chardet.detect(data, include_encodings=likely)["encoding"]
    if encoding is None:
        return None
    return TextFile(data, "utf-8" if encoding == "ascii" else encoding.lower())


def printable(text: str) -> str:
    """Replace control characters, and the stand-ins for bytes of a file name that are not text."""
    return "".join("\ufffd" if category(letter) in ("Cc", "Cs") else letter for letter in text)


def safe_name(text: str) -> str:
    """Make a file name that any disk takes, and that leads into no other folder."""
    name = re.sub(r'[<>:"/\\|?*]', "_", printable(text)).encode()[:_LONGEST_FILE_NAME]
    safe = name.decode(errors="ignore").strip(". ")
    if not safe or _KEPT_BY_WINDOWS.match(safe):
        return f"_{safe}"
    return safe


def distinct_names(texts: Iterable[str]) -> list[str]:
    """Make safe file names that differ by more than their capitals, by numbering any repeats."""
    names: dict[str, str] = {}  # by their lower case
    for stem in map(safe_name, texts):
        name, copies = stem, 1
        while name.lower() in names:
            copies += 1
            name = f"{stem} ({copies})"
        names[name.lower()] = name
    return list(names.values())
