"""Step 5: find an example of a turn that goes wrong, and the cell to fix.

`one_turn` cuts a turn out of the sheet, so that it can be played on chosen dice. `replay` plays the
rules on the same dice, `departures` says where the two part, and `wrong_cell` finds the cell at
fault. The verdict never rests on any of this. If the dice cannot be followed, there is no example.
A cell is named only if all that it reads is right, and mending it mends the turn.
"""

from contextlib import suppress

import numpy as np

from dicebook.cells import Cell
from dicebook.errors import InputError
from dicebook.game import Part
from dicebook.marking.hand_in import HandIn
from dicebook.marking.live_book import Recalculations
from dicebook.marking.step2_find.attempt import Attempt
from dicebook.marking.step3_judge.play import Play
from dicebook.marking.step5_point.departures import Departure, departures
from dicebook.marking.step5_point.one_turn import TurnOnSheet, standings_of
from dicebook.marking.step5_point.replay import Referee, Rolled


def point(play: Play, part: Part, line: int, place: int | None = None) -> list[Departure]:
    """Explain how a line's turns depart from a reading: in one round, or else in an early one."""
    turn = TurnOnSheet.of(play, part, line, place)
    with suppress(InputError):  # the rules themselves fail on a standing that a wrong sheet reaches
        if turn:
            return departures(turn, Referee(part, line, play.attempt.task.least_cap))
    return []


def plays_like(play: Play, part: Part, line: int) -> bool:
    """Whether a sheet makes of its dice, turn by turn, just what some way to play does."""
    turn = TurnOnSheet.of(play, part, line)
    with suppress(InputError):
        if turn:
            referee = Referee(part, line, play.attempt.task.least_cap)
            turns = referee.replay(turn.rolled(turn.shares, turn.trials))
            return sum(bool(played and not played.agrees) for played in turns) < len(turns) / 50
    return False


def saved_run_is_right(hand_in: HandIn, attempt: Attempt) -> bool:
    """Whether the rules, played on a sheet's pasted dice, give the very results that it shows.

    Fresh dice cannot judge such a sheet if it lost some of its rules in the pasting, as when a
    re-roll was pasted only in the rounds that needed one.
    """
    task, revived = attempt.task, hand_in.revived
    is_in_rows = all(not line.is_log for line in attempt.lines.values())
    has_pasted_dice = any(map(attempt.rests_on, revived.dice))
    if not (has_pasted_dice and attempt.lines and is_in_rows) or task.part.is_series:
        return False
    run = Recalculations([revived.original.recalculate(1, np.random.default_rng(0))])
    play = Play.of(attempt, run)

    def follows(part: Part, player: int) -> bool:
        rows = attempt.lines[player].cells
        columns = _pasted_columns(hand_in, attempt, player)
        shown = [run.values([cell._replace(column=at) for cell in rows])[:, 0] for at in columns]
        standings = standings_of(play, part, player, np.s_[:, 0])
        rolled = Rolled.of_faces(np.array(shown), play.results[player][:, 0], standings)
        turns = Referee(part, player, task.least_cap).replay(rolled, fewest=1)
        return all(turn and turn.agrees for turn in turns)

    with suppress(InputError):
        return any(all(follows(it.part, at) for at in attempt.lines) for it in task.readings)
    return False


def _pasted_columns(hand_in: HandIn, attempt: Attempt, player: int) -> list[int]:
    """Give the columns of pasted dice to the left of a player's results, and in the same table."""
    rows = attempt.lines[player].cells
    book = hand_in.book
    columns = []
    for column in range(rows[0].column - 1, 0, -1):
        cells = [Cell(cell.sheet, cell.row, column) for cell in rows]
        is_empty = not any(cell in book.formulas or cell in book.constants for cell in cells)
        if is_empty or cells[0] in attempt.cells:
            break
        if not hand_in.revived.dice.isdisjoint(cells):
            columns.append(column)
    return columns[::-1]
