"""Make a user's text safe to print, or to use as a file name.

printable("a\\x07b")               "a\\ufffdb"
distinct_names(["A/B", "a/b"])    ["A_B", "a_b (2)"]
"""

import re
from collections.abc import Iterable
from unicodedata import category

# The names of devices, which Windows refuses for a file even with an ending, as in "Con.html".
_KEPT_BY_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
_LONGEST_FILE_NAME = 200  # bytes, of the 255 that disks allow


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
