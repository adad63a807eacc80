"""Say where a sheet parts from the rules, in a turn that it gets wrong.

The turn is followed roll by roll. After each, the dice so far are held and all the others are
rolled afresh. If the result stays the same, the sheet has stopped. If not, it has rolled again.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from dicebook.cells import Cell
from dicebook.evaluator import Value
from dicebook.game.expression import Number
from dicebook.marking.findings import Criterion, addresses, quoted
from dicebook.marking.step5_point.one_turn import TurnOnSheet
from dicebook.marking.step5_point.replay import Referee, Replayed, ReplayedRoll, Rolled, draws_of
from dicebook.marking.step5_point.wrong_cell import wrong_cells
from dicebook.results.wording import listed
from dicebook.rules.turn import Fate, Roll

_EXAMPLES = 6
_FRESH_ROLLS = 120
_MOST_DICE_TO_PICK_FROM = 3
_FOLLOWS_A_MOVE = 0.6  # agreement; less means that the sheet makes no move that can be named
_FOLLOWS_THE_DICE = 0.3  # on the first roll; less means that the draws may not be the dice
_NEARLY_ALWAYS = 0.95
_ROLLS_QUOTED = 4


class Departure(NamedTuple):
    text: str
    costs: Criterion
    cells: tuple[Cell, ...]
    """The cells to fix, if they are certain."""


class _Slip(NamedTuple):
    steps: list[ReplayedRoll]
    """As far as the sheet goes rightly."""
    does: str
    should: str
    costs: Criterion


def departures(turn: TurnOnSheet, referee: Referee) -> list[Departure]:
    """Give an example of the earliest slip against the rules, and of that against the strategy."""
    rolled = turn.rolled(turn.shares, turn.trials)
    replayed = referee.replay(rolled)
    if not _dice_are_known(turn, referee, rolled):
        return []
    # One trial for each course that the rules take, with the shortest first.
    examples: dict[tuple[str, ...], int] = {}
    for trial, played in enumerate(replayed):
        if played and not played.agrees:
            examples.setdefault(_course(played), trial)
    slips = {}
    for course in sorted(examples, key=len)[:_EXAMPLES]:
        played = replayed[examples[course]]
        assert played
        if slip := _follow(turn, referee, examples[course], played.steps):
            slips[course] = slip

    found: dict[Criterion, Departure] = {}
    earliest = min((len(slip.steps) for slip in slips.values()), default=0)
    for course, slip in slips.items():
        if len(slip.steps) == earliest and slip.costs not in found:
            is_alike = [bool(it and not it.agrees and _course(it) == course) for it in replayed]
            cells, is_of_the_score = wrong_cells(turn, referee, replayed, np.array(is_alike))
            costs = "rules" if is_of_the_score else slip.costs
            text = _example(turn, referee, examples[course], slip, cells)
            found.setdefault(costs, Departure(text, costs, cells))
    return list(found.values())


def _course(played: Replayed) -> tuple[str, ...]:
    return tuple(step.decision.label for step in played.steps)


def _dice_are_known(turn: TurnOnSheet, referee: Referee, rolled: Rolled) -> bool:
    """Whether the first roll can be quoted: cells show its dice, and it is known which is which."""
    choice, rules = referee.first_choice, referee.rules
    if choice is None:
        return False
    are_alike = len({dice.faces for dice in rules.dice}) == 1
    order_is_no_matter = len(rules.dice) == 1 or (are_alike and len(rules.single_dice) == 2)
    if choice.agreement < _FOLLOWS_A_MOVE and not order_is_no_matter:
        return False
    shown = turn.run.values(turn.cells).tolist()
    kinds = [dice for dice in rules.single_dice if not dice.is_laid_out]
    return all(rolled.faces(*pair) in shown for pair in zip(kinds, choice.draws, strict=False))


def _follow(
    turn: TurnOnSheet, referee: Referee, trial: int, steps: list[ReplayedRoll]
) -> _Slip | None:
    """Follow one trial until the sheet does something else. None if that cannot be made out."""
    for depth, step in enumerate(steps, 1):
        so_far, decision = steps[:depth], step.decision
        held = list(draws_of(so_far))
        shares = turn.rng.random((len(turn.draws), _FRESH_ROLLS))
        shares[held] = turn.shares[held, trial, np.newaxis]
        rolled = turn.rolled(shares, np.full(_FRESH_ROLLS, turn.trials[trial]))
        if len(np.unique(rolled.results)) == 1:
            return _when_it_stops(turn, referee, rolled, so_far, trial)
        if decision.score is not None:
            assert referee.first_choice
            # Where a cell has several draws, the others may be part of the same die.
            cells = {turn.draws[draw].cell for draw in held}
            is_whole = sum(draw.cell in cells for draw in turn.draws) == len(held) or depth == 1
            if referee.first_choice.agreement < _FOLLOWS_THE_DICE or not is_whole:
                return None
            is_a_choice = referee.turn.forced(step.roll) is None
            should = _should_score(referee, decision.score, decision.label)
            return _Slip(so_far, "rolls again", should, "strategy" if is_a_choice else "rules")

        assert decision.throw
        right = decision.throw.fates
        fates = _move_made(referee, rolled, so_far)
        if fates is None:
            return None
        if _dice_rolled(step.roll, fates) != _dice_rolled(step.roll, right):
            does = f"re-rolls {_dice_rolled(step.roll, fates)}"
            return _Slip(so_far, does, f"re-roll {_dice_rolled(step.roll, right)}", "strategy")
    return None


def _when_it_stops(
    turn: TurnOnSheet, referee: Referee, rolled: Rolled, steps: list[ReplayedRoll], trial: int
) -> _Slip | None:
    """Compare the result of a sheet that has stopped with what the rules do at that point."""
    roll, decision, _ = steps[-1]
    result = rolled.results[0]
    does = f"scores {quoted(float(result))}"
    if not np.isfinite(result):
        shown: Value = turn.run.values([turn.result_cell])[0, trial]
        does = "has no score" if np.isnan(result) else f"shows {quoted(shown)}"
    score = referee.stop_at_cap(steps) if decision.throw else decision.score
    if score is None:
        assert decision.throw
        should = f"re-roll {_dice_rolled(roll, decision.throw.fates)}"
        # With any other score than that for stopping, the sheet has a wrong idea of how turns end.
        is_a_stop = referee.rules.score and rolled.scores(0, referee.turn.stop(roll).score)
        return _Slip(steps, f"stops and {does}", should, "strategy" if is_a_stop else "rules")
    if rolled.scores(0, score):
        return None
    label = referee.rules.stop_label if decision.throw else decision.label
    return _Slip(steps, does, _should_score(referee, score, label), "rules")


def _move_made(
    referee: Referee, rolled: Rolled, steps: list[ReplayedRoll]
) -> tuple[Fate, ...] | None:
    """Find which dice the sheet takes up after some rolls. The right move wins a tie."""
    roll, decision, _ = steps[-1]
    assert decision.throw
    moves = {decision.throw.fates: decision.throw}
    if len(roll.faces) == 1:
        return decision.throw.fates
    if len(roll.faces) <= _MOST_DICE_TO_PICK_FROM and None not in roll.faces:
        for fates in product((Fate.ROLL, Fate.KEEP), repeat=len(roll.faces)):
            if Fate.ROLL in fates:
                moves.setdefault(fates, referee.turn.next_throw(roll, fates))
    agreement = {}
    for fates, throw in moves.items():
        throws = dict.fromkeys(range(_FRESH_ROLLS), throw)
        if choice := referee.choose_draws(rolled, throws, draws_of(steps)):
            agreement[fates] = choice.agreement
    best = max(agreement, key=agreement.__getitem__, default=None)
    needed = _FOLLOWS_A_MOVE if best == decision.throw.fates else _NEARLY_ALWAYS
    return best if best and agreement[best] >= needed else None


def _should_score(referee: Referee, score: Number, label: str) -> str:
    if label != referee.rules.stop_label:
        return f"score {quoted(float(score))} ({label})"
    verb = "stop and score" if referee.turn.strategy.moves else "score"
    return f"{verb} {quoted(float(score))}"


def _dice_rolled(roll: Roll, fates: Sequence[Fate]) -> str:
    """Say which dice a move takes up, such as "both dice" or "only the 3"."""
    rolled = [face for face, fate in zip(roll.faces, fates, strict=True) if fate is Fate.ROLL]
    if Fate.KEEP not in fates or None in rolled or len(fates) > _MOST_DICE_TO_PICK_FROM * 2:
        return {1: "the die", 2: "both dice"}.get(len(rolled), f"{len(rolled)} dice")
    return "only " + listed([f"the {face}" for face in rolled])


def _example(
    turn: TurnOnSheet, referee: Referee, trial: int, slip: _Slip, cells: tuple[Cell, ...]
) -> str:
    """Write an example, such as "with 3 and 4 (B7, C7), the sheet re-rolls only the 3"."""
    home = turn.result_cell
    rolls = []
    for roll, _, draws in slip.steps:
        pairs = zip(roll.faces, roll.throw.fates, strict=True)
        faces = listed([face for face, fate in pairs if fate is Fate.ROLL])
        rolls.append(f"{faces} ({addresses((turn.draws[at].cell for at in draws), home)})")
    if len(rolls) > _ROLLS_QUOTED:
        rolls[1:-2] = [f"{len(rolls) - 3} more rolls"]
    scope, names = slip.steps[0].roll.scope, referee.turn.names
    totals = ""
    if names & {"banked", "opponent"}:
        against = f" against {quoted(float(scope['opponent']))}" if "opponent" in names else ""
        totals = f"a total of {quoted(float(scope['banked']))}{against}, and a roll of "
    text = f"For example, with {totals}{', then '.join(rolls)}, the sheet {slip.does} in {home}."
    text += f" It should {slip.should}."
    if cells:
        text += f" It first goes wrong in {addresses(cells, home)}."
    return text
