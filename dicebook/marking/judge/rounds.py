"""Check the parts that have cells of their own for each round."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from dicebook.game.model import Words
from dicebook.marking import quoting
from dicebook.marking.findings import PLAY, Finding, Unclear, doubt, fault
from dicebook.marking.infer.sheet_turns import SheetPart
from dicebook.marking.judge.explain_mistakes import TURN
from dicebook.marking.judge.figures import FigureCheck
from dicebook.marking.judge.missing_scores import (
    check_length,
    explain_missing_scores,
    uncalculated_scores,
)
from dicebook.marking.judge.mistakes import wrong_play
from dicebook.marking.judge.part_findings import PartFindings
from dicebook.marking.judge.round_figures import wanted_figures
from dicebook.marking.judge.shared_dice import shared_dice
from dicebook.marking.judge.turns import TurnCheck
from dicebook.marking.judge.wanted_figures import WantedFigure
from dicebook.marking.locate.hand_in import HandIn
from dicebook.marking.locate.score_cells import ScoreCells
from dicebook.marking.readings import PartToMark
from dicebook.marking.score_shares import BEYOND_CHANCE, ScoreShares


def check_rounds(
    hand_in: HandIn, tasks: list[PartToMark], words: Words, rng: np.random.Generator
) -> dict[PartToMark, PartFindings]:
    """Any other part that these may have borrowed dice from is judged with them."""
    works = {task: _check_part(hand_in, task, words, rng) for task in hand_in.with_lenders(tasks)}
    played = {work.play: work for work in works.values() if work.play}
    for play, player, finding in shared_dice(list(played)):
        played[play].findings.insert(0, finding)
        if player in play.departures:
            play.departures[player].has_borrowed_dice = True
    for play, work in played.items():
        work.findings[:0] = _departures(hand_in, play, words)
        work.reading = None if play.departures else play.settings()
    return works


def _check_part(
    hand_in: HandIn, task: PartToMark, words: Words, rng: np.random.Generator
) -> PartFindings:
    lines = [line for line in hand_in.assigned[task] if line]
    if len(lines) < len(task.part.players):
        return _incomplete(hand_in, task, words)
    if not all(line.backing for line in lines) and (finding := uncalculated_scores(hand_in, task)):
        return PartFindings(task, [finding])
    work = PartFindings.of_scores(hand_in.labels, task, [line.places for line in lines], words)
    lengths = [check_length(hand_in, task, line, words) for line in lines]
    work.findings += filter(None, lengths)
    if any(finding.kind == "doubt" for finding in work.findings):
        return work
    work.judged = {"rounds": True}
    if len(set(map(len, lines))) == 1:
        try:
            work.play = _nearest_reading(SheetPart(hand_in.live, task.part, lines), task, rng)
            work.judged = dict.fromkeys(PLAY, True)
        except Unclear as reason:
            work.findings.append(_unfollowed(task, lines, str(reason)))
    is_right = work.play is not None and not work.play.departures
    if any(finding and finding.cells for finding in lengths):
        return work  # the figures rightly count the cells that no die affects
    _check_figures(
        hand_in, work, wanted_figures(hand_in, task.part, lines, work.play if is_right else None)
    )
    return work


def _check_figures(hand_in: HandIn, work: PartFindings, wanted: Iterable[WantedFigure]) -> None:
    figures = FigureCheck(hand_in, work.task.part, wanted)
    work.findings += figures.findings() + figures.notes()
    work.checked |= figures.places()
    work.judged.update(figures.met().items())


def _incomplete(hand_in: HandIn, task: PartToMark, words: Words) -> PartFindings:
    if finding := explain_missing_scores(hand_in, task, words):
        return PartFindings(task, [finding])
    wanted = f"{task.rounds} {words.rounds} with live dice"
    if not any(hand_in.assigned[task]):
        return PartFindings.missing(task, wanted)
    lines, part = hand_in.assigned[task], task.part
    work = PartFindings(task, judged=dict.fromkeys([*PLAY, *part.figures], False))
    for player in (player for player, line in enumerate(lines, 1) if not line):
        text = f"Player {player} needs {wanted} of their own."
        work.findings.append(fault(text, mistake="A player is missing"))
    present = list(filter(None, lines[: lines.index(None)]))
    own = [f for f in part.figures if f.player < len(present) and "other" not in f.expression.names]
    _check_figures(
        hand_in, work, wanted_figures(hand_in, replace(part, figures=tuple(own)), present, None)
    )
    return work


def _nearest_reading(sheet: SheetPart, task: PartToMark, rng: np.random.Generator) -> TurnCheck:
    """Under the first reading that the sheet follows, or else the one that it comes nearest to."""
    plays = []
    for reading in task.readings:
        plays.append(TurnCheck(sheet, reading, rng))
        plays[-1].check()
        if not plays[-1].departures:
            break
    return min(plays, key=lambda play: play.share_wrong)


def _unfollowed(task: PartToMark, lines: list[ScoreCells], reason: str) -> Finding:
    """Turns that cannot be followed one by one can still be wrong in the long run."""
    for player, line in enumerate(lines):
        # One turn alone, because turns that share their dice are not so many trials.
        is_off = ScoreShares(line.scores[-1]).distance(task.chances(player)) > BEYOND_CHANCE
        if is_off and not task.watches_totals(player):
            cause = "do not come up as often as the rules and the strategy make them"
            return wrong_play(f"The scores in {quoting.span(line.places)} {cause}.", costs="rules")
    return doubt(f"dicebook cannot follow the turns: {reason}.", costs=TURN)


def _departures(hand_in: HandIn, play: TurnCheck, words: Words) -> list[Finding]:
    if not play.departures:
        return play.remarks()
    findings = []
    for player, departure in play.departures.items():
        found, line = departure.explain(play.reading, words.rounds), play.sheet.lines[player]
        if found and not line.backing and hand_in.live.readers[line.turns[0][0]]:
            unsure = (
                f"No total gathers {quoting.span(line.places)}, so the scores may lie elsewhere."
            )
            found = [doubt(f"{found[0].text} {unsure}", *found[0].cells, costs=TURN)]
        findings += found
    return findings
