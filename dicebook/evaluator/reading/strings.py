"""Read the text of a workbook."""

import re

from dicebook.evaluator.reading.archive import Archive, Attributes, local_name

_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")


def read_shared_strings(archive: Archive, part: str) -> list[str]:
    """The table of texts that cells point into."""
    strings: list[str] = []
    heard: list[str] = []
    runs: list[str] = []

    def start(tag: str, attributes: Attributes) -> None:
        heard.clear()

    def end(tag: str) -> None:
        tag = local_name(tag)
        if tag == "t":
            runs.append("".join(heard))
        elif tag == "rPh":  # how to pronounce the text, which is no part of it
            del runs[-1:]
        elif tag == "si":
            strings.append(unescape("".join(runs)))
            runs.clear()

    archive.parse(part, start, end, heard.append)
    return strings


def unescape(text: str) -> str:
    """Restore the control characters that XML cannot hold."""
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text
