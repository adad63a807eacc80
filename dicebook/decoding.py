"""Decode a user's text file in its likeliest encoding, and encode a table to match it.

`text_file(b"Zo\\xeb").text` is "Zoë".
"""

import re
from dataclasses import dataclass

import chardet

_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_WESTERN = [*_UNICODE, "cp1252"]
_ANY_ALPHABET = [*_WESTERN, "cp1251", "cp932"]
# Three bytes beyond ASCII, close together. Only a file with such a word is tried in other
# alphabets, or chardet would take a lone "Zoë" for Russian.
_WORD_BEYOND_ASCII = re.compile(rb"([\x80-\xff].?){3}")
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
