"""Choose a font for each piece of a PDF's text, and escape the text for ReportLab's markup.

Roboto is kept in this package, because the one on PyPI has no wheel. Beside it is DejaVu Sans, cut
down to its alphabets and its signs: those of mathematics, arrows, dice and suits.
"""

import hashlib
import html
import io
import struct
import unicodedata
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import NamedTuple

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont

from dicebook.errors import InputError, Note

REGULAR, BOLD = "Roboto", "RobotoBold"
_SIGNS = "Signs"
_MISSING_SHOWN = 10
_FILES = {
    BOLD: "roboto/Roboto-Bold.ttf",
    REGULAR: "roboto/Roboto-Regular.ttf",
    _SIGNS: "dejavu/DejaVuSans-signs.ttf",
}


@cache
def _register(name: str, data: bytes) -> frozenset[int]:
    """Make a font known to ReportLab, and give the characters that it has."""
    font = TTFont(name, io.BytesIO(data))
    pdfmetrics.registerFont(font)
    pdfmetrics.registerFontFamily(name, normal=name, bold=name)
    return frozenset(code for code, glyph in font.face.charToGlyph.items() if glyph)


class Stretch(NamedTuple):
    """Some text, and one font that has all of its characters."""

    text: str
    font: str


class Fonts:
    """Roboto covers Latin, Greek and Cyrillic. A user's font, and then DejaVu, fill in the rest."""

    def __init__(self) -> None:
        folder = files("dicebook.documents")
        self._characters = {
            name: _register(name, (folder / file).read_bytes()) for name, file in _FILES.items()
        }
        self._in_order = [REGULAR, _SIGNS]
        self._missing: dict[str, None] = {}  # a set that keeps its order

    def add(self, font: bytes, place: str) -> None:
        """Use the caller's font for the characters that Roboto lacks."""
        name = "User" + hashlib.sha256(font).hexdigest()[:8]
        try:
            self._characters[name] = _register(name, font)
        except (TTFError, struct.error, LookupError, AssertionError) as error:
            cause = f"cannot use this font ({error})"
            fix = "give a TrueType (.ttf) file."
            raise InputError(place, cause, fix, "unreadable", field="font") from error
        self._in_order = [REGULAR, name, _SIGNS]

    def _lacking(self, font: str, text: str) -> list[str]:
        has = self._characters[font]
        return [letter for letter in text if ord(letter) not in has and not letter.isspace()]

    def _font_for(self, text: str) -> str:
        """Choose the first font that has all of a text, or else the one that lacks least."""
        return min(self._in_order, key=lambda font: len(self._lacking(font, text)))

    def _stretches(self, text: str) -> list[Stretch]:
        """Split text where its font changes."""
        text = unicodedata.normalize("NFC", text)
        if not self._lacking(REGULAR, text):
            return [Stretch(text, REGULAR)]
        by_font = groupby(text, self._font_for)
        return [self.in_one_font("".join(letters)) for _, letters in by_font]

    def markup(self, text: str) -> str:
        """Escape text for a paragraph, in which < and & would otherwise be markup."""
        marked = []
        for stretch, font in self._stretches(text):
            if font == REGULAR:
                marked.append(html.escape(stretch, quote=False))
            else:
                marked.append(f'<font name="{font}">{html.escape(stretch, quote=False)}</font>')
        return "".join(marked).replace("\n", "<br/>")

    def in_one_font(self, text: str) -> Stretch:
        """Return printable text and a single font for all of it, as a chart or a footer needs.

        Each character that the font lacks becomes ?, and is remembered for the warning.
        """
        text = unicodedata.normalize("NFC", text)
        font = self._font_for(text)
        missing = self._lacking(font, text)
        self._missing |= dict.fromkeys(missing)
        return Stretch(text.translate(dict.fromkeys(map(ord, missing), "?")), font)

    def width(self, text: str, size: float) -> float:
        """Measure a text as it would be set in a paragraph."""
        stretches = self._stretches(text)
        return sum(pdfmetrics.stringWidth(stretch, font, size) for stretch, font in stretches)

    @property
    def warnings(self) -> list[str]:
        """A warning that names the characters printed as ? so far, if there are any."""
        if not self._missing:
            return []
        shown = " ".join(list(self._missing)[:_MISSING_SHOWN])
        fix = "Give --font with a .ttf file that has them."
        return [Note(f"The PDF prints '?' for {shown}.", fix, code="missing-letters", field="font")]
