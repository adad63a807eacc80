"""Share a part's marks out among its criteria: the things that it must get right.

The criteria are fair dice, the rules, the strategy, the number of rounds, and each figure. Each is
earned whole or lost whole. With the usual weights of 15, 20, 25 and 10, and two figures of 10 each,
a part that is worth 45 marks gives 45 * 20 / 90 = 10 for the rules.

`PLAY` names the first four criteria. `game.marks` has the criteria's weights and the marks that are
kept for the report, and `game.weights` has each part's weight.
"""

from typing import NamedTuple

from dicebook.game import Game, Part
from dicebook.gradebook.marked_file import MarkedFile
from dicebook.marking.findings import PLAY, Criterion, Evidence
from dicebook.number_words import figure_text
from dicebook.results.grades import OUT_OF
from dicebook.results.marks import Credit, GradedPart, MarkedPart, worth_of
from dicebook.results.tables import Table
from dicebook.results.wording import counted, who

# These two apply only if the game file gives the figures no weight.
_WEIGHT_OF_A_FIGURE = 10
_MOST_WEIGHT_OF_ALL_FIGURES = 30


class _SchemeLine(NamedTuple):
    label: str
    weight: float


def workbook_out_of(game: Game) -> int:
    """The marks that are not kept for the written report."""
    return OUT_OF - game.marks.report


def graded_parts(game: Game, marked: MarkedFile) -> list[GradedPart]:
    """The marks for each part of a workbook. Empty if it could not be marked."""
    if not marked.parts:
        return []
    parts = zip(game.parts, marked.parts, marked.evidence, strict=True)
    return [_graded_part(game, part, found, evidence) for part, found, evidence in parts]


def marks_table(game: Game) -> Table:
    """Tabulate what each criterion is worth in each part, with the figures taken together."""
    rows = []
    for part in game.parts:
        out_of, scheme = _marks_for(game, part), _mark_scheme(game, part)
        weights = [scheme[criterion].weight for criterion in PLAY]
        weights.append(sum(scheme[figure].weight for figure in part.figures))
        marks = [out_of * weight / sum(weights) if weight else 0 for weight in weights]
        rows.append([part.sheet, *(figure_text(mark, 1) for mark in [*marks, out_of])])
    if game.marks.report:
        rows.append(["Your report", *[""] * (len(PLAY) + 1), str(game.marks.report)])
    headings = ["Fair dice", "The rules", "The strategy", "Enough play", "The figures"]
    return Table([f"Marks out of {OUT_OF}", *headings, "In all"], list(rows))


def _graded_part(game: Game, part: Part, marked: MarkedPart, evidence: Evidence) -> GradedPart:
    """Turn what the marker found in one part into marks."""
    out_of = _marks_for(game, part)
    scheme = _mark_scheme(game, part)
    total_weight = sum(line.weight for line in scheme.values())
    # A credit is a criterion's label, its marks, and whether it was met (None if unsure).
    credits = [
        Credit(line.label, out_of * line.weight / total_weight, evidence.met[criterion])
        for criterion, line in scheme.items()
        if line.weight > 0
    ]
    mistakes = [finding.mistake for finding in evidence.findings if finding.mistake]
    return GradedPart(
        name=part.name,
        verdict=marked.verdict,
        mark=worth_of(earned=True, credits=credits),
        out_of=round(out_of, 2),
        credits=credits,
        reading=marked.reading,
        findings=marked.findings,
        mistakes=list(dict.fromkeys(mistakes)),
    )


def _marks_for(game: Game, part: Part) -> float:
    """A part's share of the workbook's marks."""
    total_weight = sum(game.weights.values())
    if total_weight == 0:
        return 0.0
    return game.weights[part.name] / total_weight * workbook_out_of(game)


def _mark_scheme(game: Game, part: Part) -> dict[Criterion, _SchemeLine]:
    weights = game.marks
    # A strategy with no moves just stops after the first roll, and so earns no marks.
    has_choices = any(strategy.moves for strategy in part.players)
    if part.is_series:
        length = counted(part.games, "game")
    else:
        length = counted(part.rounds or 0, game.words.round, game.words.rounds)
    scheme: dict[Criterion, _SchemeLine] = {
        "dice": _SchemeLine("Fair dice", weights.dice),
        "rules": _SchemeLine("The rules", weights.rules),
        "strategy": _SchemeLine("The strategy", weights.strategy if has_choices else 0),
        "rounds": _SchemeLine(length, weights.rounds),
    }
    of_all_figures = weights.figures
    if of_all_figures is None:
        of_all_figures = min(_WEIGHT_OF_A_FIGURE * len(part.figures), _MOST_WEIGHT_OF_ALL_FIGURES)
    for figure in part.figures:
        label = who(part, figure.player) + figure.label
        scheme[figure] = _SchemeLine(label, of_all_figures / len(part.figures))
    return scheme
