"""Record which of a student's work a mark or a comment was typed for, as a short text.

That text is a *fingerprint*. When a student's fingerprint changes, what the instructor typed before
no longer counts. Every `work` of a `HandedIn`, a `ReviewRow` or an `EarlierEntry` is one of these:

    "9f86d081..."                   a digest of the student's files
    "nothing"                       the student handed in no files
    "a workbook that earns 80"      all that a review without digests shows (`outline_of_work`)
    "another assignment"            fits no work, so what was typed never counts again
    ""                              not known, so what was typed fits any work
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
