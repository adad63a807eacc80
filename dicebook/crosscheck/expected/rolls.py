"""What the columns of one roll should show.

The reference simulator gives a `Step`: one roll with its decision. This turns it into a value for
each role that a column can have, such as {"die:0": 4, "value:total": 9, "decision": "roll"}.

Dice are numbered from 0 across the whole table, and a pool's `span` is the numbers of its dice. A
`scope` gives names their values. A die's *fate* is what a move does with it: "roll", "keep",
"aside" or "out". The *choice* is what the strategy says, and the *decision* is what then happens:
"keep the sixes" is a decision to stop if every die shows 6.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from dicebook.game import Part
from dicebook.game.expression import Value
from dicebook.game.turn_model import Dice
from dicebook.rules.dealer import cards_left
from dicebook.rules.explorer import Step
from dicebook.rules.reference import PlayedTurn
from dicebook.rules.turn import Decision, Fate, Roll, Standing, Turn
from dicebook.workbook import roles
from dicebook.workbook.map import PartMap
from dicebook.workbook.roles import Role

Shown = dict[Role, Value]
"""What some columns show, by their roles. A column whose role is missing is blank."""


@dataclass(frozen=True, eq=False, slots=True)
class TakenTurn:
    """A whole turn. Its steps may be shared with turns that play alike from another standing."""

    player: int
    standing: Standing
    scope: dict[str, Any]
    """The names that hold for the whole turn."""
    steps: Sequence[Step]
    shown: Sequence[Shown]
    """One for each step."""

    def ending(self) -> PlayedTurn:
        """Give the turn as figures see it: its last roll, with this standing."""
        last = self.steps[-1]
        roll = Roll(last.roll.throw, last.roll.faces, last.roll.scope | self.scope)
        assert last.decision.score is not None
        return PlayedTurn(self.standing, [(roll, last.decision)], last.decision.score)


class PlayerColumns:
    """One player's rules, the room that the sheet gives a turn, and what each roll shows there."""

    def __init__(self, part: Part, part_map: PartMap, player: int) -> None:
        self.part, self.player = part, player
        self.turn = Turn.of(part, player)
        self.dice = part.rules.single_dice
        self.is_by_roll = part_map.is_by_roll
        self.room = part_map.room[player] if part_map.room else part_map.play.rows + 1
        """The roll at which a turn is cut off. In a log it is past the last row, so never seen."""
        self._kinds = {column.role.kind for column in part_map.play.columns}
        self.counts_rolls = not self.is_by_roll or roles.ROLL.kind in self._kinds
        """Whether the sheet can tell a turn's second roll from its third."""
        self._die_roles = [Role("die", die) for die in range(len(self.dice))]
        per_roll = [quantity for quantity in self.turn.quantities if quantity.per_roll]
        self._tallies = [quantity for quantity in per_roll if quantity.gains]
        """The variables that gain a value at each roll. A column counts each possible value."""
        not_tallies = [quantity for quantity in per_roll if quantity not in self._tallies]
        self._value_roles = [roles.value(quantity.name) for quantity in not_tallies]
        self._shown_by_step: dict[Step, Shown] = {}

    def taken(self, standing: Standing, scope: dict[str, Any], steps: Sequence[Step]) -> TakenTurn:
        """Make a turn of some steps, with what each of them shows."""
        for step in steps:
            if step not in self._shown_by_step:
                self._shown_by_step[step] = self._shown(step)
        shown = [self._shown_by_step[step] for step in steps]
        return TakenTurn(self.player, standing, scope, steps, shown)

    def _shown(self, step: Step) -> Shown:
        """Work out a roll's columns. The rarer kinds are left out unless the sheet has them."""
        roll, decision = step.roll, step.decision
        faces = zip(self._die_roles, roll.faces, strict=True)
        shown: Shown = {role: face for role, face in faces if face is not None}
        shown |= {role: roll.scope[role.name] for role in self._value_roles}
        shown[roles.DECISION] = decision.label
        for tally in self._tallies:
            counts = Counter(roll.scope[tally.name])
            shown |= {roles.tally(tally.name, value): counts[value] for value in tally.tallied}
        if "after" in self._kinds:  # each value again, once the move has set its variables
            scope = decision.final_scope(roll)
            shown |= {roles.after(role.name): scope[role.name] for role in self._value_roles}
        draws_cards = "pick" in self._kinds
        if draws_cards:
            for dice in self.part.rules.dice:
                if dice.is_deck:
                    shown |= self._dealing(step, dice)
        if not self._kinds.isdisjoint(("in_play", "set_aside", "rank", "copy")):
            for span in self.part.rules.spans.values():
                shown |= _pool_columns(roll, range(span.start, span.stop))
        if "choice" in self._kinds:
            shown |= self._choice(roll, decision)
        return shown

    def _dealing(self, step: Step, deck: Dice) -> Shown:
        """Give the columns by which a sheet draws cards, from a deck that lies in order of face.

        If the cards left are A, A, B, C, then the "last" places of A, B and C are 2, 3 and 4. A
        card's "pick" counts among those not yet drawn, and its "place" among all four. So the
        picks 2 and then 2 are the places 2 and 3.
        """
        left = Counter(cards_left(deck, step.roll.throw.gone))
        faces = list(deck.ways_to)  # each different face, in the deck's order
        last_places = accumulate(left[face] for face in faces)
        shown: Shown = {
            roles.last(deck.name, face): place
            for face, place in zip(faces, last_places, strict=True)
        }
        places = list(range(1, left.total() + 1))
        span = self.part.rules.spans[deck.name]
        for card in range(span.start, span.stop):
            pick = step.numbers[card]  # what its RANDBETWEEN gave, or 0 if it is not drawn
            if pick:
                shown[Role("pick", card)] = pick
                shown[Role("place", card)] = places.pop(pick - 1)
        return shown

    def _choice(self, roll: Roll, decision: Decision) -> Shown:
        """Give what the strategy says and, if that is a move, each die's fate."""
        move = decision.rule.move if decision.rule else None
        if move is None:
            return {roles.CHOICE: decision.label}
        # If no roll follows, there is no next throw to read the fates from.
        fates = decision.throw.fates if decision.throw else self.turn.fates(move, roll)
        shown: Shown = {Role("fate", die): fate.value for die, fate in enumerate(fates)}
        return shown | {roles.CHOICE: move.label}


def _pool_columns(roll: Roll, pool: range) -> Shown:
    """Give which of a pool's dice are set aside, and the copy and the rank of the others.

    The faces 5, 2, 5 are the copies 1, 1, 2 of their face, and rank 1, 3, 2 from the highest.
    """
    shown: Shown = {}
    in_play: dict[int, Any] = {}
    for die in pool:
        face = roll.faces[die]
        if face is None:
            continue
        if roll.throw.fates[die] is Fate.ASIDE:
            shown[Role("set_aside", die)] = face
        else:
            in_play[die] = face
    faces = list(in_play.values())
    for place, (die, face) in enumerate(in_play.items(), start=1):
        copy = faces[:place].count(face)
        shown[Role("in_play", die)] = face
        shown[Role("copy", die)] = copy
        shown[Role("rank", die)] = copy + sum(other > face for other in faces)
    return shown
