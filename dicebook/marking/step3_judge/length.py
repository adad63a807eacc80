"""Check that a sheet has the right number of results, and the room and the dice to play them.

No sheet has room for a turn that can go on for ever. So running out of room is let pass if it is
very rare, is left to a person if it is rare, and is a fault if it is not.
"""

from dataclasses import replace

import numpy as np

from dicebook.marking.chances import chances_of_more_rolls
from dicebook.marking.findings import Finding, OtherValue, doubt, fault, note, percent, span
from dicebook.marking.step2_find.attempt import Attempt
from dicebook.marking.step2_find.lines import ERROR, counts_of
from dicebook.marking.step3_judge import Fit, closest_reading
from dicebook.marking.step3_judge.play import Play
from dicebook.results.wording import counted

VERY_RARE = 0.001  # of the results
_RARE = 0.02
_MOST_CUT_OFF = 0.3  # of turns; allowing for more would excuse almost any play


def check_count(play: Play) -> Finding | None:
    """Count the results of each line."""
    task = play.attempt.task
    mistake = f"The number of {task.units} is wrong"
    for player, results in play.results.items():
        counts = counts_of(results)
        cells = play.attempt.lines[player].cells
        if counts.min() == counts.max() != task.length:
            count = int(counts[0])
            text = f"{span(cells)} holds {task.in_units(count)}, but should hold {task.length}."
            right_with = () if task.part.is_series else (OtherValue(None, str(count)),)
            return Finding("fault", text, (), mistake, ("rounds",), right_with)
        if counts.max() > task.length:
            text = (
                f"{span(cells)} holds from {counts.min()} to {task.in_units(int(counts.max()))}, "
                f"as the dice fall. The assignment asks for exactly {task.length}."
            )
            return fault(text, mistake=mistake, costs=("rounds",))
        if share := 1 - counts.mean() / task.length:
            cause = f"{percent(share)} of the {task.units} in {span(cells)} have no result"
            return _out_of_room(share, f"{cause}, as happens when a sheet runs out of room")
    return None


def without_the_unfinished(play: Play) -> Play:
    """Allow for the results that are missing, which are not a fair sample: they took longest."""
    task = play.attempt.task
    shares = [np.isnan(results[: task.length]).mean() for results in play.results.values()]
    # A game that runs out of room may show any result, and its totals may start again unwon.
    return replace(play, slack=float(max(shares, default=0)) + VERY_RARE * task.part.is_series)


def cut_off(play: Play, fit: Fit, line: int) -> Finding | None:
    """See whether wrong results would be right but for turns or games that run out of room."""
    attempt, task, gap = play.attempt, play.attempt.task, fit.gaps[line]
    room = attempt.rolls_of_room(line)
    more_rolls = chances_of_more_rolls(fit.reading.part, line)
    if task.part.goal and gap.totals_of is None and gap.value in (0, ERROR):
        share = gap.seen
        cause = f"{percent(share)} of the games in {attempt.where} do not finish"
    elif room is not None and task.least_cap is None and 1 < room < len(more_rolls):
        share = more_rolls[room]
        cause = f"Each {task.unit} in {attempt.where} has room for {counted(room, 'roll')}"
        cause += f", and {percent(share)} of them need more"
    else:
        return None
    is_all_that_is_wrong = closest_reading(replace(play, slack=play.slack + share)).is_close
    return _out_of_room(share, cause) if share <= _MOST_CUT_OFF and is_all_that_is_wrong else None


def log_runs_out(play: Play, fit: Fit) -> tuple[Finding, Play] | None:
    """See whether the last results of a log come up empty, and give the play before they do."""
    attempt, task = play.attempt, play.attempt.task
    for line, results in play.results.items():
        count = min(len(results), task.length)
        if count < 2 or attempt.cells_of_turn(line, 0) is not None:
            continue
        part = fit.part_for(line)
        first = replace(play, places=range(1)).gap_of_results(part, line)
        last = replace(play, places=range(count - 1, count)).gap_of_results(part, line)
        excess = last.seen - last.expected
        is_empty = not last.is_by_chance and last.value in (0, ERROR) and excess > 0
        is_so_throughout = not first.is_by_chance and abs(first.seen - first.expected) > excess / 3
        if not is_empty or is_so_throughout:
            continue
        shares = (results[:count] == last.value).mean(axis=1) - last.expected
        with_room = int(np.argmax(shares > excess / 10))
        shown = "an error" if last.value == ERROR else "0"
        cause = (
            f"In {span(attempt.lines[line].cells)}, {task.unit} {count} shows {shown} in "
            f"{percent(last.seen)} of recalculations, as it would if there were too few rolls"
        )
        share = 1 if excess > 0.5 else float(shares[with_room:].sum() / count)
        return _out_of_room(share, cause), replace(play, places=range(max(with_room // 2, 1)))
    return None


def check_rows_of_log(attempt: Attempt, fit: Fit) -> Finding | None:
    """Find a range that stops short of the end of a log, where the rounds can go on past it."""
    live, task = attempt.live, attempt.task
    if task.part.is_series or len(attempt.lines) != 1 or attempt.is_in_data_table:
        return None
    cell = attempt.cells[-1]
    for area in live.ranges_read_by(cell):
        goes_on = live.is_live(area.first.below(area.height))
        if area.height > task.length and goes_on and cell.row < area.bottom:
            chance = _chance_of_more_rolls_in_all(fit, task.length, area.height)
            if chance > VERY_RARE:
                text = (
                    f"{cell} reads the rolls only as far as row {area.bottom}. They go on below "
                    f"that, and {percent(chance)} of recalculations need more."
                )
                return fault(text, cell, mistake="A range stops short", costs=("rounds",))
    return None


def _chance_of_more_rolls_in_all(fit: Fit, rounds: int, rolls: int) -> float:
    in_a_turn = -np.diff([1, *chances_of_more_rolls(fit.part_for(0), 0), 0])
    in_all = np.ones(1)
    for _ in range(rounds):
        in_all = np.convolve(in_all, in_a_turn)[: rolls + 1]
    return 1 - float(in_all.sum())


def check_draws(attempt: Attempt) -> Finding | None:
    """Doubt results that come from one draw, as from a table of the answer, where play needs more.

    One draw will do if it is one of the dice, and the others are left out as making no difference.
    """
    task, live = attempt.task, attempt.live
    rules = task.part.rules
    needs_one_draw = len(rules.single_dice) == 1 and not task.can_roll_again and not task.part.goal
    draws = live.draw_count(attempt.dice)
    if needs_one_draw or attempt.is_in_data_table or draws >= 1.5 * task.length * task.line_count:
        return None
    first = live.copies[min(attempt.dice)].place.first
    shown = live.glance.values([first])
    is_a_die = any(len(set(shown[0])) == len(dice.ways_to) > 2 for dice in rules.dice)
    if is_a_die and not task.can_roll_again:
        return None
    text = (
        f"The results in {attempt.where} rest on only {counted(draws, 'random number')}, which is "
        "too few to roll every die. They may be looked up in a table of the answer."
    )
    return doubt(text, first, costs=("dice", "rules", "strategy"))


def _out_of_room(share: float, cause: str) -> Finding:
    if share < VERY_RARE:
        return note(f"{cause}. That is too rare to matter.")
    text = f"{cause}. Give it room for more rolls."
    if share <= _RARE:
        return doubt(text, costs=("rounds",))
    return fault(text, mistake="The sheet runs out of room", costs=("rounds",))
