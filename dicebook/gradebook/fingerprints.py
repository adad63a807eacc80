"""Make a *fingerprint* of a student's files: a short text that changes when their content does.

A mark or a comment that the instructor types is kept with the fingerprint of the files that they
saw, in a field called `work`. If the student then hands in other files, it no longer counts.

A fingerprint is one of these:

    "9f86d081..."                   the usual kind: a SHA-256 digest of the student's files
    "nothing"                       the student handed in no files
    "a workbook that earns 80"      a stand-in, made in review.py, if review.xlsx has no digest
    "another assignment"            matches no files, so what was typed never counts again
    ""                              not known, so what was typed counts for any files
"""

import hashlib
import re
from collections.abc import Collection

from dicebook.gradebook.unpacking import HandedFile

Fingerprint = str

NOTHING_HANDED_IN: Fingerprint = "nothing"
FOR_ANOTHER_ASSIGNMENT: Fingerprint = "another assignment"


def fingerprint_of(files: Collection[HandedFile]) -> Fingerprint:
    """Hash what is in some files, whatever their names and their order."""
    if not files:
        return NOTHING_HANDED_IN
    digests = sorted({file.digest for file in files})
    return hashlib.sha256(" ".join(digests).encode()).hexdigest()


def is_digest(fingerprint: Fingerprint) -> bool:
    """Whether a fingerprint is a hash of files. Only that kind is proof of the very same work."""
    return bool(re.fullmatch("[0-9a-f]{64}", fingerprint))
