"""Play whole turns and games, one die at a time. Workbooks are checked against this simulator.

`play_turn` plays one turn on the dice that it is given, and `take_turns` makes a game of such
turns. `turn_scopes` and `game_scopes` then give what the report's figures can read, such as
{"score": 7, "other": 4, ...}. A `Standing` is the round and the totals as a turn begins.

A `Turn` supplies the steps. `start` gives a *throw*, the table just before the dice land, and
`land` makes it a `Roll`. `decide` then gives a `Decision`, with a score or else the next throw. A
throw's `rolls` is how many came before it.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from dicebook.game import limits
from dicebook.game.expression import Face, Number
from dicebook.game.model import Part
from dicebook.game.turn_model import CUT_OFF
from dicebook.rules.turn import Decision, Roll, Standing, Turn

TurnDice = Callable[[int, int], Face]
"""The face that comes up, given the roll (from 1) and the die's place on the table (from 0)."""


class PlayedTurn(NamedTuple):
    """A whole turn: each roll with its decision, and the score."""

    standing: Standing
    steps: list[tuple[Roll, Decision]]
    score: Number

    @property
    def outcome(self) -> str:
        """The label of the decision that ended the turn."""
        _roll, decision = self.steps[-1]
        return decision.label

    @property
    def final_scope(self) -> dict[str, Any]:
        """The names that a figure sees of this turn."""
        roll, decision = self.steps[-1]
        return decision.final_scope(roll) | {"score": self.score}


def play_turn(
    turn: Turn, standing: Standing, dice: TurnDice, room: int = limits.ROLLS
) -> PlayedTurn:
    """Roll until the turn ends, or has used the `room` rolls that a sheet has space for."""
    throw = turn.start(standing)
    steps: list[tuple[Roll, Decision]] = []
    while True:
        roll = turn.land(throw, standing, partial(dice, len(steps) + 1))
        decision = decide_within(turn, roll, room)
        steps.append((roll, decision))
        if decision.score is not None:  # only a decision that ends the turn has a score
            return PlayedTurn(standing, steps, decision.score)
        assert decision.throw is not None
        throw = decision.throw


def decide_within(turn: Turn, roll: Roll, room: int | None) -> Decision:
    """The decision after a roll. A turn that would outlast `room` rolls is scored as a stop.

    Such a decision is labelled CUT_OFF, and keeps the throw that there was no room for.
    """
    decision = turn.decide(roll)
    is_out_of_room = decision.throw is not None and decision.throw.rolls == room
    if is_out_of_room:
        may_stop = turn.rules.score is not None
        score = turn.stop(roll).score if may_stop else 0
        return decision._replace(label=CUT_OFF, score=score, changes=())
    return decision


def take_turns(
    part: Part, play: Callable[[int, Standing], PlayedTurn]
) -> Iterator[tuple[int, PlayedTurn]]:
    """Yield each turn of a game with its player, until the rounds run out or the goal is reached.

    `play` plays one turn, given the player (from 0) and their standing.
    """
    goal = part.goal(part.rules.inputs) if part.goal else None
    totals: list[Number] = [0] * len(part.players)
    rounds = range(1, part.rounds + 1) if part.rounds else count(1)
    for round_ in rounds:
        at_start = list(totals)
        for player in range(len(totals)):
            # Some games let a player see only the others' totals as the round began.
            seen = at_start if part.rules.round_start else totals
            standing = Standing(round_, totals[player], best_other(part, seen, player))
            played = play(player, standing)
            totals[player] += played.score
            yield player, played
            if goal is not None and totals[player] >= goal:
                return


def best_other(part: Part, scores: Sequence[Number], player: int) -> Number:
    """The best score among the other players."""
    return part.rules.best(score for other, score in enumerate(scores) if other != player)


def turn_scopes(part: Part, game: Sequence[tuple[int, PlayedTurn]]) -> list[list[dict[str, Any]]]:
    """For each round and player, the names that a figure of turns can read, with their values.

    `other` is the best score of the others who played in that round, or 0 if nobody else did. A
    race can end in the middle of a round, and its last list is then short of players.
    """
    players = len(part.players)
    rounds = []
    for first in range(0, len(game), players):
        turns = [turn for _, turn in game[first : first + players]]
        scores = [turn.score for turn in turns]
        scopes = [
            turn.final_scope | {"other": best_other(part, scores, player)}
            for player, turn in enumerate(turns)
        ]
        rounds.append(scopes)
    return rounds


def game_scopes(part: Part, game: Sequence[tuple[int, PlayedTurn]]) -> list[dict[str, Any]]:
    """For each player, the names that a figure of games can read. A tie is nobody's win."""
    totals: list[Number] = [0] * len(part.players)
    for player, turn in game:
        totals[player] += turn.score
    _, last_turn = game[-1]
    rounds = last_turn.standing.round
    scopes = []
    for player, total in enumerate(totals):
        other = best_other(part, totals, player)
        won = total < other if part.rules.lowest_wins else total > other
        names = {"score": total, "other": other, "won": int(won), "turns": rounds}
        scopes.append({**part.rules.inputs, **names})
    return scopes
