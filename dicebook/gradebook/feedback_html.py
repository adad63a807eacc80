"""A page of feedback for one workbook, one student or one group.

This module chooses what the page says of each part, and `feedback_heading` what comes before them.
The template documents/html/feedback.html lays it out.

The marker's `Evidence` on a part has *findings*, each of which may name some cells. A finding is a
"fault", which makes the part wrong, a "doubt", which leaves it to the instructor, or just a "note".
"""

from collections.abc import Sequence
from typing import NamedTuple

from dicebook.cells import Cell, column_letters
from dicebook.documents.html_templates import TEMPLATES
from dicebook.game import Game
from dicebook.gradebook.cells_around import CellsAround
from dicebook.gradebook.feedback_heading import Heading, and_undecided, out_of
from dicebook.gradebook.marked_file import MarkedFile
from dicebook.marking.findings import Evidence, Finding
from dicebook.number_words import value_text
from dicebook.results.marks import Credit, GradedPart, Verdict, worth_of
from dicebook.text import printable

_LONGEST_FORMULA = 300  # characters

# A workbook or a file's name may hold control characters, or bytes that are not text.
_PRINTABLE_TEMPLATES = TEMPLATES.overlay(finalize=lambda value: printable(str(value)))


class _Excerpt(NamedTuple):
    """A few rows and columns of the student's sheet."""

    caption: str
    columns: list[str]
    rows: dict[int, list[tuple[str, bool]]]
    """By the row's number: each cell's text, and whether the finding names that cell."""


class _ShownFinding(NamedTuple):
    kind: str
    text: str
    formulas: dict[Cell, str]
    excerpt: _Excerpt | None


class _ShownCredit(NamedTuple):
    """One line of the mark scheme, such as "Fair dice"."""

    label: str
    verdict: Verdict
    earned: str
    worth: str


class _ShownPart(NamedTuple):
    title: str
    verdict: Verdict
    verdict_in_words: str
    mark: str
    findings: list[_ShownFinding]
    credits: list[_ShownCredit]
    found: list[tuple[str, str]]
    """Pairs of a label and a text: how the workbook reads the rules, and where its scores are."""


def feedback_page(
    game: Game, heading: Heading, parts: Sequence[GradedPart], sources: Sequence[MarkedFile]
) -> bytes:
    """Return the page, which is the same for `check` and `grade` but for its heading.

    `sources` has, for each part, the workbook that it was marked from.
    """
    shown = [_shown_part(game, index, part, sources[index]) for index, part in enumerate(parts)]
    if heading.is_overridden:
        shown = [_without_doubts(part) for part in shown]
    # A right part has only notes, which must not come before what there is to fix.
    with_findings = sorted(
        (part for part in shown if part.findings), key=lambda part: part.verdict == "right"
    )
    page = _PRINTABLE_TEMPLATES.get_template("feedback.html").render(
        title=game.title, heading=heading, parts=shown, parts_with_findings=with_findings
    )
    return page.encode()


def _shown_part(game: Game, index: int, part: GradedPart, marked: MarkedFile) -> _ShownPart:
    """Gather what the page says of the part with this index."""
    evidence, credits = marked.evidence[index], part.credits
    is_partly_right = part.verdict == "wrong" and any(credit.earned for credit in credits)
    earns_all_or_nothing = part.verdict in ("right", "missing")
    labels = {setting.name: setting.label for setting in game.settings}
    reading = [(labels[name], value) for name, value in part.reading.items()]
    return _ShownPart(
        title=game.parts[index].title,
        verdict=part.verdict,
        verdict_in_words="Partly right" if is_partly_right else part.verdict.capitalize(),
        mark=out_of(part.mark, part.out_of) + and_undecided(worth_of(None, credits)),
        findings=[_shown_finding(finding, evidence, marked) for finding in evidence.findings],
        credits=[] if earns_all_or_nothing else [_shown_credit(credit) for credit in credits],
        found=[*reading, *evidence.checked.items()],
    )


def _without_doubts(part: _ShownPart) -> _ShownPart:
    """Leave out what was put to the instructor, who has since decided."""
    return part._replace(findings=[shown for shown in part.findings if shown.kind != "doubt"])


def _shown_credit(credit: Credit) -> _ShownCredit:
    worth = value_text(round(credit.worth, 2))
    if credit.earned is None:
        return _ShownCredit(credit.label, "needs a person", "to decide", worth)
    if credit.earned:
        return _ShownCredit(credit.label, "right", worth, worth)
    return _ShownCredit(credit.label, "wrong", "0", worth)


def _shown_finding(finding: Finding, evidence: Evidence, marked: MarkedFile) -> _ShownFinding:
    formulas = {
        cell: _shortened(evidence.formulas[cell])
        for cell in finding.cells
        if cell in evidence.formulas
    }
    around = marked.around.get(finding.cells)
    excerpt = _excerpt(around, finding) if around else None
    return _ShownFinding(finding.kind, finding.text, formulas, excerpt)


def _excerpt(around: CellsAround, finding: Finding) -> _Excerpt:
    rows = {}
    for row, texts in around.rows.items():
        are_named = [Cell(around.sheet, row, column) in finding.cells for column in around.columns]
        rows[row] = list(zip(texts, are_named, strict=True))
    letters = [column_letters(column) for column in around.columns]
    return _Excerpt(_caption(around, finding), letters, rows)


def _caption(around: CellsAround, finding: Finding) -> str:
    """Say what an excerpt shows, so that it does not seem to contradict its finding."""
    if not around.has_results:
        return f"The formulas on your sheet “{around.sheet}”. Your file was saved with no results."
    caption = f"What was saved on your sheet “{around.sheet}”."
    if "for example" in finding.text.lower():
        caption += " These dice are not the example's, so the result here may happen to be right."
    return caption


def _shortened(formula: str) -> str:
    return formula if len(formula) <= _LONGEST_FORMULA else formula[:_LONGEST_FORMULA] + "…"
