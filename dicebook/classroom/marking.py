"""Mark one workbook."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from dicebook.classroom import wording
from dicebook.classroom.absences import check_length, explain_absence, stoppage
from dicebook.classroom.figures import FigureCheck
from dicebook.classroom.hand_in import HandIn
from dicebook.classroom.likeness import BEYOND_CHANCE, Tally
from dicebook.classroom.lines import Line
from dicebook.classroom.marks import (
    Finding,
    MarkedBook,
    MarkedPart,
    Unclear,
    Verdict,
    doubt,
    fault,
    note,
    weights,
)
from dicebook.classroom.play import Play
from dicebook.classroom.readings import Task, tasks_of
from dicebook.classroom.sharing import shared_dice
from dicebook.classroom.turns import SheetPart
from dicebook.errors import InputError
from dicebook.evaluator import Book, read_book
from dicebook.game import Game
from dicebook.game.model import Words

_SEED = 0  # the same file always gets the same mark and the same words
_KINDS = ("fault", "doubt", "note")


def mark_workbook(path: str | os.PathLike[str], game: Game) -> MarkedBook:
    """A verdict on each part of the game. A file that cannot be read is marked as unusable."""
    path, shares = Path(path), weights(game)
    try:
        book = read_book(path)
    except InputError as error:
        return MarkedBook(path, (), sum(shares), f"{error.cause}; {error.fix}")
    tasks = tasks_of(game.source)
    works = _work_through(book, [task for task in tasks if not task.obstacle], game.words)
    parts = [
        _marked(works.get(task) or _beyond_marking(task), weight, book)
        for task, weight in zip(tasks, shares, strict=True)
    ]
    return MarkedBook(path, tuple(parts), sum(shares))


@dataclass
class _Work:
    """What has been found of one part."""

    task: Task
    findings: list[Finding] = field(default_factory=list)
    checked: dict[str, str] = field(default_factory=dict)
    play: Play | None = None
    is_missing: bool = False


def _beyond_marking(task: Task) -> _Work:
    return _Work(task, [doubt(f"This part has not been checked: {task.obstacle}.")])


def _work_through(book: Book, tasks: list[Task], words: Words) -> dict[Task, _Work]:
    if not tasks:
        return {}
    rng = np.random.default_rng(_SEED)
    hand_in = HandIn(book, tasks, rng)
    works = {task: _check_part(hand_in, task, words, rng) for task in tasks}
    played = {work.play: work for work in works.values() if work.play}
    for play, player, finding in shared_dice(list(played)):
        played[play].findings.insert(0, finding)
        if player in play.departures:
            play.departures[player].is_explained = True
    for play, work in played.items():
        work.findings[:0] = _departures(hand_in, play, words)
    return works


def _check_part(hand_in: HandIn, task: Task, words: Words, rng: np.random.Generator) -> _Work:
    lines = [line for line in hand_in.cast[task] if line]
    if len(lines) < len(task.part.players):
        return _incomplete(hand_in, task, words)
    if not all(line.backing for line in lines) and (finding := stoppage(hand_in, task)):
        return _Work(task, [finding])
    work = _Work(task, list(_misleading_titles(hand_in, task, lines)))
    for player, line in enumerate(lines):
        whose = f" (player {player + 1})" if task.part.is_match else ""
        work.checked[f"Each {words.round}'s {words.score}{whose}"] = wording.span(line.places)
    lengths = [check_length(hand_in, task, line, words) for line in lines]
    work.findings += filter(None, lengths)
    if any(finding.kind == "doubt" for finding in work.findings):
        return work
    if len(set(map(len, lines))) == 1:
        try:
            work.play = _best_play(SheetPart(hand_in.survey, task.part, lines), task, rng)
        except Unclear as reason:
            work.findings.append(_unfollowed(task, lines, str(reason)))
    is_right = work.play is not None and not work.play.departures
    if any(finding and finding.cells for finding in lengths):
        return work  # the figures rightly count the cells that no die affects
    figures = FigureCheck(hand_in, task.part, lines, work.play if is_right else None)
    work.findings += figures.findings()
    work.checked |= figures.places()
    return work


def _misleading_titles(hand_in: HandIn, task: Task, lines: list[Line]) -> Iterator[Finding]:
    for line in lines:
        if not hand_in.labels.may_belong(line.places[0], task.part):
            cause = "are marked as this part, although the title near them names another"
            yield note(f"The scores in {wording.span(line.places)} {cause}.")


def _incomplete(hand_in: HandIn, task: Task, words: Words) -> _Work:
    if finding := explain_absence(hand_in, task, words):
        return _Work(task, [finding])
    wanted = f"{task.rounds} {words.rounds} with live dice"
    if not any(hand_in.cast[task]):
        return _Work(task, [note(f"The workbook has no {wanted} for this part.")], is_missing=True)
    absent = [player for player, line in enumerate(hand_in.cast[task], 1) if not line]
    return _Work(
        task, [fault(f"Player {player} needs {wanted} of their own.") for player in absent]
    )


def _best_play(sheet: SheetPart, task: Task, rng: np.random.Generator) -> Play:
    """Under the first reading that the sheet follows, or else the one that it comes nearest to."""
    plays = []
    for reading in task.readings:
        plays.append(Play(sheet, reading, rng))
        plays[-1].check()
        if not plays[-1].departures:
            break
    return min(plays, key=lambda play: play.misfit)


def _unfollowed(task: Task, lines: list[Line], reason: str) -> Finding:
    """Turns that cannot be followed one by one can still be wrong in the long run."""
    for player, line in enumerate(lines):
        # One turn alone, because turns that share their dice are not so many trials.
        is_off = Tally(line.scores[-1]).distance(task.chances(player)) > BEYOND_CHANCE
        if is_off and not task.watches_totals(player):
            cause = "do not come up as often as the rules and the strategy make them"
            return fault(f"The scores in {wording.span(line.places)} {cause}.", line.places[-1])
    return doubt(f"dicebook cannot follow the turns: {reason}.")


def _departures(hand_in: HandIn, play: Play, words: Words) -> list[Finding]:
    if not play.departures:
        return play.remarks()
    findings = []
    for player, departure in play.departures.items():
        if departure.is_explained:
            continue
        finding, line = departure.explain(words.rounds), play.sheet.lines[player]
        if not line.backing and hand_in.survey.readers[line.turns[0][0]]:
            unsure = (
                f"No total gathers {wording.span(line.places)}, so the scores may lie elsewhere."
            )
            finding = replace(finding, kind="doubt", text=f"{finding.text} {unsure}")
        findings.append(finding)
    return findings


def _marked(work: _Work, weight: float, book: Book) -> MarkedPart:
    findings = sorted(dict.fromkeys(work.findings), key=lambda each: _KINDS.index(each.kind))
    kinds = {finding.kind for finding in findings}
    verdict = Verdict.MISSING if work.is_missing else Verdict.RIGHT
    if kinds - {"note"}:
        verdict = Verdict.WRONG if "fault" in kinds else Verdict.NEEDS_A_PERSON
    cells = [cell for finding in findings for cell in finding.cells]
    return MarkedPart(
        name=work.task.part.name,
        title=work.task.part.title,
        weight=weight,
        verdict=verdict,
        findings=tuple(findings),
        reading=work.play.settings() if work.play and not work.play.departures else {},
        checked=work.checked,
        formulas={cell: book.formulas[cell] for cell in cells if cell in book.formulas},
    )
