"""Play a few turns at random, for the assignment to show as examples."""

import random
from itertools import groupby
from typing import NamedTuple

from dicebook.game import Game, Part
from dicebook.game.expression import Face, show
from dicebook.game.turn_model import Rules
from dicebook.results.tables import Table
from dicebook.results.wording import capital, listed
from dicebook.rules.dealer import Dealer
from dicebook.rules.reference import PlayedTurn, play_turn
from dicebook.rules.turn import Roll, Standing, Turn

_TURNS_TO_CHOOSE_FROM = 200
_MOST_TURNS_IN_WORDS = 5
_ROLLS_IN_THE_TABLE = (3, 1)  # a long turn and a short one, or the nearest to those


class _Showing(NamedTuple):
    """A die on the table."""

    label: str
    face: Face


class ExampleTurns:
    """Some turns of each part's first player, shortest first."""

    def __init__(self, game: Game, seed: int) -> None:
        self._game = game
        rng = random.Random(seed)
        self._turns = [_some_turns(part, rng) for part in game.parts]

    def in_words(self) -> list[str]:
        """Tell a few short turns that between them show every decision."""
        game = self._game
        examples = []
        decisions_shown: set[str] = set()
        for part, turns in zip(game.parts, self._turns, strict=True):
            opening = f"{part.sheet}. " if len(game.parts) > 1 else ""
            for turn in turns:
                decisions = {decision.label for _, decision in turn.steps}
                if decisions - decisions_shown:
                    examples.append(opening + _tell(game, part.rules, turn))
                    decisions_shown |= decisions
        return examples[:_MOST_TURNS_IN_WORDS]

    def roll_by_roll(self) -> Table | None:
        """Lay two turns out with a row for each roll, if some part has no limit on its rolls."""
        for part, turns in zip(self._game.parts, self._turns, strict=True):
            is_unlimited = part.rules.most_rolls is None
            some_turn_rolls_again = len(turns[-1].steps) > 1
            if is_unlimited and some_turn_rolls_again:
                return self._table_of(part.rules, turns)
        return None

    def _table_of(self, rules: Rules, turns: list[PlayedTurn]) -> Table:
        rows = []
        unused = list(turns)
        for number, rolls in enumerate(_ROLLS_IN_THE_TABLE, start=1):
            turn = min(unused, key=lambda turn: abs(len(turn.steps) - rolls))
            unused.remove(turn)
            for count, (roll, decision) in enumerate(turn.steps, start=1):
                score = show(turn.score) if count == len(turn.steps) else ""
                rows.append([str(number), str(count), _faces(rules, roll), decision.label, score])
        words = self._game.words
        headings = [capital(words.round), "Roll", "Dice", "What happens", capital(words.score)]
        return Table(headings, list(rows), text_columns=4)


def _some_turns(part: Part, rng: random.Random) -> list[PlayedTurn]:
    turn = Turn.of(part, player=0)
    played = [_any_turn(turn, rng) for _ in range(_TURNS_TO_CHOOSE_FROM)]
    return sorted(played, key=lambda turn: len(turn.steps))


def _any_turn(turn: Turn, rng: random.Random) -> PlayedTurn:
    dealer = Dealer(turn.rules)
    return play_turn(turn, Standing(), lambda _, die: dealer.roll(die, rng.randint))


def _tell(game: Game, rules: Rules, turn: PlayedTurn) -> str:
    """Put a turn in words: "You roll A = 3 and B = 4: re-roll B, keeping 3. Then ..."."""
    steps = []
    for roll, decision in turn.steps:
        held = []
        if decision.throw:  # the table before the next roll, where a die to be rolled is None
            held = [face for face in decision.throw.faces if face is not None]
        holding = f", keeping {listed(held)}" if held else ""
        steps.append(f"{_faces(rules, roll)}: {decision.label}{holding}.")
    return f"You roll {' Then '.join(steps)} {capital(game.words.score)}: {show(turn.score)}."


def _faces(rules: Rules, roll: Roll) -> str:
    """List a roll's faces: "3, 4 and 6", or "A = 3 and B = 4" if the dice are of several kinds."""
    dice = zip(rules.single_dice, roll.faces, strict=True)
    showing = [_Showing(die.label, face) for die, face in dice if face is not None]
    if not showing:
        return "no dice"
    if len(rules.dice) == 1:
        return listed([die.face for die in showing])
    kinds = []
    for label, of_a_kind in groupby(showing, key=lambda die: die.label):
        kinds.append(f"{label} = {', '.join(str(die.face) for die in of_a_kind)}")
    return listed(kinds)
