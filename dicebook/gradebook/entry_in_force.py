"""Decide which of the instructor's entries counts for the work that a student has now handed in.

An entry is an override, a report mark and a comment. Say that the instructor types an override of
40, and the student then hands in other work. The 40 becomes an "earlier entry" and no longer
counts. If the old work comes back, so does the 40.

A `work` is a fingerprint of the files that an entry was typed for: a digest, or words such as
"nothing" (see fingerprints.py).
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from dicebook.gradebook.fingerprints import Fingerprint
from dicebook.gradebook.names import is_respelt
from dicebook.results.grades import EarlierEntry, Review, ReviewRow


def for_work(row: ReviewRow, fingerprints: Collection[Fingerprint]) -> Review:
    """Choose the latest entry that was typed for the student's present work. The rest are earlier.

    `fingerprints` has both ways in which a review could record that work: its digest and, for an
    old review that has no digests, words such as "a workbook that earns 80".

    `review.others`, the cells of any columns that the instructor added, are kept whatever the work.
    """
    review = row.review
    entries = list(review.earlier)
    if review.has_entry:
        entries.append(_as_earlier_entry(review, row.work, row.file))
    # If the review did not record which work an entry was typed for, it fits any.
    fitting = [entry for entry in entries if not entry.work or entry.work in fingerprints]
    if not fitting:
        return Review(others=review.others, earlier=entries)
    latest = fitting[-1]
    entries.remove(latest)
    return Review(latest.override, latest.report, latest.comment, review.others, earlier=entries)


def _as_earlier_entry(review: Review, work: Fingerprint, file: str) -> EarlierEntry:
    return EarlierEntry(review.override, review.report, review.comment, work, file)


@dataclass(frozen=True)
class GivenEntry:
    """An entry that a program, such as the web page, gives in place of one typed in the review."""

    typed: Mapping[str, Any]
    """Fields of a `Review`, like {"override": 85}. {"earlier": []} dismisses earlier entries."""
    name: str
    """The student whom it was typed for. If empty, it fits anyone."""
    work: Fingerprint
    """That of the files that it was typed for. If empty, it fits any."""

    def applied(self, review: Review, name: str, work: Fingerprint) -> Review:
        """Add this entry to the review of the student who has this name and work."""
        if self.name and not is_respelt(self.name, name):
            return review
        if self.work in ("", work):
            return replace(review, **self.typed)
        # It is for other work, so it changes that work's earlier entry, or else becomes one.
        earlier = [entry for entry in review.earlier if entry.work != self.work]
        for_that_work = [entry for entry in review.earlier if entry.work == self.work]
        before, file = Review(), ""
        if for_that_work:
            last = for_that_work[-1]
            before, file = Review(last.override, last.report, last.comment), last.file
        given = replace(before, **self.typed)
        if given.has_entry:
            earlier.append(_as_earlier_entry(given, self.work, file))
        return replace(review, earlier=earlier)
