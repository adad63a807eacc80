"""A turn that leaves the rules, and the findings that come of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from dicebook.cells import Cell
from dicebook.errors import InputError
from dicebook.marking import quoting
from dicebook.marking.findings import Finding, Unclear, fault
from dicebook.marking.infer.dice_inference import InferredTurn, infer_dice, try_steps
from dicebook.marking.infer.sheet_turns import SheetTurn
from dicebook.marking.judge.cells_to_fix import wrong_value
from dicebook.marking.judge.explain_mistakes import diagnose
from dicebook.marking.judge.mistakes import TRIALS
from dicebook.marking.judge.roll_scenes import MOSTLY, RollScenes
from dicebook.marking.readings import PartReading
from dicebook.marking.score_shares import BEYOND_CHANCE, ScoreShares
from dicebook.marking.variants import Variant, variants

_OTHERS_NAMED = 5


@dataclass
class Departure:
    """Explaining it is slow, so that waits until it is wanted."""

    inferred: InferredTurn
    findings: list[Finding] = field(default_factory=list)
    others: list[SheetTurn] = field(default_factory=list)
    """More turns that give wrong scores."""
    is_general: bool = False
    """Whether other rounds fail in the same way."""
    has_borrowed_dice: bool = False
    """They are reported instead, and may explain all but a usual mistake."""

    def explain(self, reading: PartReading, rounds: str) -> list[Finding]:
        """One finding for each criterion that the turn misses."""
        found, named = self.findings, None
        if self.inferred.wrong_rolls:
            found = diagnose(self.inferred)
            named = _named(found, self.inferred, reading)
        if self.has_borrowed_dice and not named:
            return []
        place = self.inferred.turn.place
        first, *rest = (_with_cells(each, place) for each in ([named] if named else found))
        if first.kind == "fault" and (self.is_general or len(self.others) > _OTHERS_NAMED):
            first = replace(first, text=f"{first.text} Other {rounds} go wrong too.")
        elif first.kind == "fault" and self.others:
            cells = quoting.addresses((t.place for t in self.others), self.inferred.turn.place)
            first = replace(first, text=f"{first.text} Look at {cells} too.")
        return [first, *rest]


def _with_cells(finding: Finding, score: Cell) -> Finding:
    if finding.cells in ((), (score,)) or finding.costs == ("dice",):
        return finding
    cells = quoting.addresses(finding.cells, score)
    return replace(finding, text=f"{finding.text} It first goes wrong in {cells}.")


def _named(findings: list[Finding], inferred: InferredTurn, reading: PartReading) -> Finding | None:
    """A turn that plays a usual mistake rightly has made that mistake, and no other."""
    for variant in variants(reading, inferred.turn.player) if findings[0].kind == "fault" else ():
        try:
            cells = _played_in(inferred, variant)
        except (Unclear, InputError):  # a mistake may well make play endless
            continue
        if cells is not None:
            finding = next((each for each in findings if variant.costs in each.costs), findings[0])
            text = f"{variant.mistake}. {finding.text}"
            cells = cells or finding.cells
            return fault(text, *cells, mistake=variant.mistake, costs=(variant.costs,))
    return None


def _played_in(wrong: InferredTurn, variant: Variant) -> Sequence[Cell] | None:
    """None unless a turn plays a variant. Then, any cells that show a value which it changes."""
    excerpt = wrong.excerpt.under(variant.tables)
    first = variant.tables.opening(next(iter(excerpt.games)))
    if not first.chance_to_end:
        # The first roll never shows in the score, so only the scores' chances can tell.
        step = wrong.levels[0][0]
        (trials,) = try_steps(wrong.excerpt, [step], [TRIALS])
        distance = ScoreShares(trials.scores).distance(variant.tables.chances(first))
        return () if step.agreement < MOSTLY and distance < BEYOND_CHANCE else None
    inferred = infer_dice(excerpt, least_rolls=1)
    if inferred.wrong_rolls or not all(step.stops for step in inferred.cut_off):
        return None
    right = {each.name: each.expression for each in wrong.excerpt.tables.turn.quantities}
    own = variant.tables.turn.quantities
    if not (changed := [q.name for q in own if right.get(q.name, q.expression) != q.expression]):
        return ()
    step = inferred.levels[0][0]
    return wrong_value(RollScenes(inferred, step, try_steps(excerpt, [step], [1])[0], 0), changed)
