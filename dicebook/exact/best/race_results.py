"""What is reported about a race: the best play, the best replies, and every pairing."""

from contextlib import suppress
from dataclasses import replace

from dicebook.errors import InputError
from dicebook.exact.answers import answer
from dicebook.exact.best.board import TOLERANCE, Worth, plan_of, widening
from dicebook.exact.best.race import Leg, Track, best_duel, best_reply, duel, fewest_turns
from dicebook.exact.best.stopping import round_steps, stopping_grid, stopping_scores, thresholds
from dicebook.exact.turn_table import TurnTable
from dicebook.game.expression import Number, show
from dicebook.game.model import Part, Strategy, Words
from dicebook.play.codes import Column
from dicebook.play.limits import TooLarge
from dicebook.play.seat import Seat
from dicebook.results import Answer, BestPlay, HeadToHead, Policy, Reply

BEST = "Best possible play"
_FIRST_SETBACKS = 8
_MOST_STRATEGIES = 8


def solo_race(part: Part, goal: Number, words: Words) -> tuple[Answer, Policy]:
    def solve(setbacks: int) -> tuple[float, bool, tuple[float, Track, Worth]]:
        track = Track(part.rules, goal, 1, setbacks)
        turns, worth = fewest_turns(track)
        return turns, track.is_cut, (turns, track, worth)

    turns, track, worth = widening(solve, _FIRST_SETBACKS)
    return answer(turns, TOLERANCE * max(1, turns)), _policy(track, worth, words)


def two_player_race(parts: list[Part], goal: Number, words: Words, problem: BestPlay) -> BestPlay:
    def solve(setbacks: int) -> tuple[float, bool, tuple[Track, Column, Leg]]:
        track = Track(parts[0].rules, goal, 2, setbacks)
        chances, best = best_duel(track)
        return chances[track.opening], track.is_cut, (track, chances, best)

    track, chances, best = widening(solve, _FIRST_SETBACKS)
    seated = dict.fromkeys(strategy for part in parts for strategy in part.players)
    others = [each for each in parts[0].rules.strategies if each not in seated]
    entered = {*seated, *others[: max(0, _MOST_STRATEGIES - len(seated))]}
    legs = {s: _leg(track, parts[0], s) for s in parts[0].rules.strategies if s in entered}
    known = {strategy: leg for strategy, leg in legs.items() if leg}
    table = _head_to_head(track, [*(each.label for each in known), BEST], [*known.values(), best])
    replies = []
    for rival in (each for each in seated if each in known):
        ours, theirs = best_reply(track, known[rival], best)
        policy = _policy(track, track.worth(1 - theirs, 1.0), words)
        for player, wins in enumerate([ours[track.opening], 1 - theirs[track.opening]]):
            before = _seated_chance(parts, list(known), table, rival, player)
            replies.append(Reply(rival.label, player, answer(wins, TOLERANCE), before, policy))
    return replace(
        problem,
        value=answer(chances[track.opening], TOLERANCE),
        policy=_policy(track, track.worth(1 - chances, 1.0), words),
        replies=tuple(replies),
        head_to_head=table,
    )


def _leg(track: Track, part: Part, strategy: Strategy) -> Leg | None:
    """None for a strategy that cannot be laid on the track, such as one that reads the round."""
    seat = Seat(replace(part, players=(strategy,)), 0)
    with suppress(InputError, TooLarge):
        return None if "round" in seat.reads else track.leg(plan_of(TurnTable(seat), track.board))
    return None


def _head_to_head(track: Track, labels: list[str], legs: list[Leg]) -> HeadToHead:
    wins = [[0.0] * len(legs) for _ in legs]
    for a, first in enumerate(legs):
        for b, second in enumerate(legs[: a + 1]):
            wins[a][b], wins[b][a] = (float(c[track.opening]) for c in duel(track, first, second))
    return HeadToHead(tuple(labels), tuple(map(tuple, wins)), TOLERANCE)


def _seated_chance(
    parts: list[Part], known: list[Strategy], table: HeadToHead, rival: Strategy, player: int
) -> Answer | None:
    for part in parts:
        if part.players[1 - player] == rival and part.players[player] in known:
            first, second = map(known.index, part.players)
            return answer(abs(player - table.first_wins[first][second]), TOLERANCE)
    return None


def _policy(track: Track, worth: Worth, words: Words) -> Policy:
    is_match, board = track.players == 2, track.board
    if found := thresholds(track.turn, worth, is_match=is_match):
        return Policy(thresholds=found)
    scores = stopping_scores(track.turn, worth).reshape(len(board.own_range), -1)
    totals = round_steps(track.goal - 1, board.unit)
    names = (
        {f"Opponent {show(at * board.unit)}": at for at in totals[::2]}
        if is_match
        else {"Stop on": 0}
    )
    columns = {
        name: dict(zip(board.own_range, scores[:, board.other_range.index(at)], strict=True))
        for name, at in names.items()
    }
    rows = [(show(at * board.unit), at) for at in totals]
    return Policy(grid=stopping_grid("Banked", rows, columns, words, lowest_wins=False))
