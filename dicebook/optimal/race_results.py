"""Solve a race to a goal, such as Pig to 100, and gather the results that are reported.

Alone, that is the fewest turns on average. For two players it is the first player's chance when
both play their best, the "best reply" to each strategy that a part uses, and a table of "pairings":
the chance that each strategy beats each other.

Where it can be, the best play is printed as a threshold for each standing: in Pig, the turn total
at which to hold. Following thresholds to the letter can earn a little less than the best, so what
they earn is solved too.

A `Race` numbers its standings, and `race.opening` is the one where the game begins. An array of
chances gives, at each standing, the chance that the player who is to move wins. A `RaceTurn` is one
way to play: how its turn goes from every standing. A `Worth` is a function that gives the value of
ending a turn with some score, and so decides when it is best to stop.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from dicebook.errors import InputError
from dicebook.exact.figures import as_expectation
from dicebook.exact.turn_table import TurnTable
from dicebook.game.expression import Number
from dicebook.game.model import Part, Words
from dicebook.game.turn_model import Strategy
from dicebook.optimal.race import Race, RaceTurn
from dicebook.optimal.race_solver import (
    best_for_both,
    best_reply,
    fewest_turns,
    turns_needed,
    win_chances,
)
from dicebook.optimal.search_limits import TOLERANCE, SearchResult, widen_until_settled
from dicebook.optimal.stopping import (
    chances_by_thresholds,
    stopping_scores,
    thresholds,
)
from dicebook.optimal.stopping_tables import race_table
from dicebook.optimal.totals_grid import Worth, strategy_chances
from dicebook.results.answers import Expectation
from dicebook.results.best_play import BestPlay, HeadToHead, Policy, Reply
from dicebook.simulation.encoding import Column
from dicebook.simulation.limits import TooLarge
from dicebook.simulation.seat import Seat

_BEST = "Best possible play"
_FIRST_SETBACKS = 8
"""Where turns can lose points, totals are held at a floor, this many of the worst losses below 0.
The number is doubled until the answer settles."""
_MOST_STRATEGIES = 8  # in the table of pairings


def solo_race(part: Part, goal: Number, words: Words) -> tuple[Expectation, Policy]:
    """The least mean number of turns to the goal, and how to play for it."""

    def search(setbacks: int) -> SearchResult[tuple[float, Race, Worth]]:
        race = Race(part.rules, goal, players=1, setbacks=setbacks)
        turns, worth = fewest_turns(race)
        return SearchResult(value=turns, is_cut=race.has_floor, result=(turns, race, worth))

    turns, race, worth = widen_until_settled(search, _FIRST_SETBACKS)
    policy = _measured_policy(race, worth, words, partial(turns_needed, race))
    return _with_tolerance(turns), policy


def two_player_race(parts: list[Part], goal: Number, words: Words, problem: BestPlay) -> BestPlay:
    """Fill in the answers of `problem`, for some parts that have the same rules and goal."""

    def search(setbacks: int) -> SearchResult[tuple[Race, Column, RaceTurn]]:
        race = Race(parts[0].rules, goal, players=2, setbacks=setbacks)
        chances, best_turn = best_for_both(race)
        first_wins = chances[race.opening]
        return SearchResult(
            value=first_wins, is_cut=race.has_floor, result=(race, chances, best_turn)
        )

    race, chances, best_turn = widen_until_settled(search, _FIRST_SETBACKS)
    in_use = list(dict.fromkeys(strategy for part in parts for strategy in part.players))
    turns = _strategies_to_compare(race, parts[0], in_use)
    labels = [*(strategy.label for strategy in turns), _BEST]
    pairings = _head_to_head(race, labels, [*turns.values(), best_turn])

    replies = []
    for rival in in_use:
        if rival not in turns:  # its turn could not be solved
            continue
        ours, theirs = best_reply(race, turns[rival], guess=best_turn)
        policy = _policy(race, race.worth_against(theirs), words)
        # One policy serves both seats. Going second, we win whenever the rival, to move, does not.
        going_first, going_second = ours[race.opening], 1 - theirs[race.opening]
        for player, chance in enumerate([going_first, going_second]):
            wins = as_expectation(chance, TOLERANCE)
            before = _chance_with_own_strategy(parts, list(turns), pairings, rival, player)
            name = parts[0].called(player)
            replies.append(Reply(rival.label, player, wins, before, policy, name))

    def against_the_best(turn: RaceTurn) -> float:
        wins, _ = win_chances(race, turn, best_turn)
        return float(wins[race.opening])

    return replace(
        problem,
        value=as_expectation(chances[race.opening], TOLERANCE),
        policy=_measured_policy(race, race.worth_against(chances), words, against_the_best),
        replies=tuple(replies),
        head_to_head=pairings,
    )


def _with_tolerance(value: float) -> Expectation:
    """An answer whose tolerance grows with it, since a number of turns can be large."""
    return as_expectation(value, TOLERANCE * max(1, value))


def _strategies_to_compare(
    race: Race, part: Part, in_use: list[Strategy]
) -> dict[Strategy, RaceTurn]:
    """The turns of the strategies that parts use, and of a few more, in the file's order."""
    unused = [strategy for strategy in part.rules.strategies if strategy not in in_use]
    entered = in_use + unused[: max(0, _MOST_STRATEGIES - len(in_use))]
    turns = {}
    for strategy in part.rules.strategies:
        if strategy in entered:
            turn = _turn_of(race, part, strategy)
            if turn:
                turns[strategy] = turn
    return turns


def _turn_of(race: Race, part: Part, strategy: Strategy) -> RaceTurn | None:
    """A strategy's turn; None if it reads the round, or cannot be solved from every standing."""
    seat = Seat(replace(part, players=(strategy,)), 0)
    if "round" in seat.reads:
        return None
    try:
        return race.race_turn(strategy_chances(TurnTable(seat), race.grid))
    except (InputError, TooLarge):
        return None


def _head_to_head(race: Race, labels: list[str], turns: list[RaceTurn]) -> HeadToHead:
    """The chance that each beats each, moving first. Both orders of a pair are solved at once."""
    first_wins = [[0.0] * len(turns) for _ in turns]
    for a in range(len(turns)):
        for b in range(a + 1):
            a_wins, b_wins = win_chances(race, turns[a], turns[b])
            first_wins[a][b] = float(a_wins[race.opening])
            first_wins[b][a] = float(b_wins[race.opening])
    return HeadToHead(tuple(labels), tuple(map(tuple, first_wins)), TOLERANCE)


def _chance_with_own_strategy(
    parts: list[Part], compared: list[Strategy], pairings: HeadToHead, rival: Strategy, player: int
) -> Expectation | None:
    """A player's chance with the strategy that a part gives them against this rival, if any."""
    for part in parts:
        own, opponent = part.players[player], part.players[1 - player]
        if opponent == rival and own in compared:
            first, second = map(compared.index, part.players)
            chance = pairings.first_wins[first][second]
            return as_expectation(chance if player == 0 else 1 - chance, TOLERANCE)
    return None


def _measured_policy(
    race: Race, worth: Worth, words: Words, measure: Callable[[RaceTurn], float]
) -> Policy:
    """The policy and, if it has thresholds, what they earn when followed to the letter.

    `measure` gives what a way of playing earns: its mean turns, or its chance of winning.
    """
    policy = _policy(race, worth, words)
    if policy.thresholds is None:
        return policy
    earned = measure(race.race_turn(chances_by_thresholds(race.free_turn, worth)))
    return replace(policy, as_printed=_with_tolerance(earned))


def _policy(race: Race, worth: Worth, words: Words) -> Policy:
    """The best play as thresholds if possible, and else as a table."""
    if found := thresholds(race.free_turn, worth, has_opponent=race.has_opponent):
        return Policy(thresholds=found)
    scores = stopping_scores(race.free_turn, worth)
    return Policy(table=race_table(scores, race.grid, words, has_opponent=race.has_opponent))
