"""Solve a part by following the distribution of all the players' totals, turn by turn.

It starts with all the chance on the opening standing, and steps through the game's Markov chain:
for the part's rounds or, in a race, until less than 1e-13 of the chance is still playing. What is
left out is counted as `lost`, and becomes the tolerance of the answers.

The chain numbers the standings that it has met, and the endings (standings at the goal). The
matrices `chain.states.rows` and `chain.endings.rows` have a column for each number. Row PLAYER says
who is to move, and the rows from TOTALS on hold the players' totals.

Where rounds affect each other, the distribution of a figure over a whole game is not followed.
Its 95% range comes from 1,000 to 10,000 games drawn from the exact chances with a fixed seed.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from dicebook.errors import InputError
from dicebook.exact.distribution import distribution_of
from dicebook.exact.solution import FigureDistribution, PartSolution, TurnDistribution
from dicebook.exact.standing_chain import PLAYER, TOTALS, Paths, StandingChain
from dicebook.game import limits
from dicebook.game.model import Part
from dicebook.simulation.encoding import Column, Matrix
from dicebook.simulation.figures import as_terms
from dicebook.simulation.games import StalledRaceCheck, endless_race
from dicebook.simulation.limits import GAME, TooLarge, check_steps
from dicebook.simulation.matrices import GrowingArray, RowIndex, stack
from dicebook.simulation.seat import best_other, game_scope, needs_other
from dicebook.simulation.turn_chain import TRUNCATION

NEGLIGIBLE = 1e-19
"""A standing with less chance than this is not followed."""
_UNFINISHED = 1e-9
"""A race is refused if it is more likely than this to outlast the limit on rounds."""
_MOST_WORK = 600_000_000  # transitions followed
_RACE_STEPS_LEFT = 20  # a race's length is unknown, so its work is foreseen for this many steps
_WORK_OF_A_PATH = 30  # making one takes as long as following so many
_TRAP_CHECK = 200  # the step after which to look for a race that can never end
_FEWEST_SAMPLED_GAMES = 1_000
_MOST_SAMPLED_GAMES = 10_000
_MOST_SAMPLED_ROUNDS = 5_000_000


class _Finishes(NamedTuple):
    """Each way that a game can end."""

    totals: Matrix
    """`totals[player, way]`."""
    rounds: Column
    chances: Column


def solve_together(part: Part) -> PartSolution:
    """Solve any part, or raise TooLarge."""
    chain = StandingChain(part)
    game = _GameInProgress(chain)
    totals, rounds, chances = game.play_race() if part.goal else game.play_rounds()

    # Each player's table of turns leaves out a little chance too, at every turn that is played.
    lost_in_a_round = max(table.lost for table in chain.tables) * chain.players
    mean_rounds = float(rounds @ chances)
    lost = game.lost + lost_in_a_round * mean_rounds
    # For each player, "score", "other", "won" and "turns" in each way that the game can end.
    scopes = [game_scope(part.rules, totals, rounds, player) for player in range(chain.players)]
    wins = [float(chances @ scope["won"]) for scope in scopes] if part.is_match else []
    if not part.is_series:
        figures, turns, paths = _over_all_turns(chain, lost)
        return PartSolution(figures, turns, None, wins, lost, game.work + _WORK_OF_A_PATH * paths)
    figures = {
        figure.name: FigureDistribution.of_games(part, figure, scopes[figure.player], chances, lost)
        for figure in part.figures
    }
    first_players_totals = totals[0]
    results = distribution_of(rounds if part.goal else first_players_totals, chances)
    return PartSolution(figures, _first_turns(chain), results, wins, lost, game.work)


def trapped_race(part: Part) -> InputError:
    """The error for a race with a standing from which the goal cannot be reached."""
    cause = "a game can reach a point from which nobody ever gets to the goal"
    return part.place.error(cause, "let the players score from every standing, or use rounds.")


class _GameInProgress:
    """The standings that a game can be at, and their chances, as its turns go by."""

    def __init__(self, chain: StandingChain) -> None:
        self._chain = chain
        self._part = chain.part
        self._steps_a_round = chain.players // chain.turns_in_a_step
        self._states = chain.add(chain.opening())
        """The numbers of the standings that play may now be at. `_chances` has their chances."""
        self._chances: Column = np.ones(1)
        self.lost = 0.0
        self.work = 0
        """How many transitions have been followed."""

    def play_rounds(self) -> _Finishes:
        """Play all the part's rounds."""
        rounds = self._part.rounds or 0
        for steps_left in reversed(range(rounds * self._steps_a_round)):
            self._step(steps_left)
        return _Finishes(self._totals(), np.full(len(self._states), rounds), self._chances)

    def play_race(self) -> _Finishes:
        """Play until the goal has all but surely been reached."""
        endings, rounds, chances = [], [], []
        finishes = 0
        stall = StalledRaceCheck(self._part)
        for step in range(limits.ROUNDS * self._steps_a_round):
            rounds_done, steps_into_round = divmod(step, self._steps_a_round)
            states_before, chances_before = self._states, self._chances
            self._step(_RACE_STEPS_LEFT)
            # The games that reach the goal in this step.
            ending, chance = self._chain.to_endings.carry(states_before, chances_before)
            endings.append(ending)
            chances.append(chance)
            rounds.append(np.full(len(ending), rounds_done + 1))
            finishes += len(ending)
            check_steps(finishes, GAME)  # raises TooLarge if there are too many to hold
            still_playing = self._chances.sum()
            if still_playing < TRUNCATION:
                break
            if step == _TRAP_CHECK and len(self._chain.trapped()):
                raise trapped_race(self._part)
            if steps_into_round == 0:
                stall.check(rounds_done, self._totals(), self._chances)
        if self._chances.sum() > _UNFINISHED:
            raise endless_race(self._part)
        self.lost += float(self._chances.sum())
        totals = self._chain.endings.rows[TOTALS:, np.concatenate(endings)]
        return _Finishes(totals, np.concatenate(rounds), np.concatenate(chances))

    def _totals(self) -> Matrix:
        return self._chain.states.rows[TOTALS:, self._states]

    def _step(self, steps_left: int) -> None:
        """Play one turn, or one round where the chain takes a round as one step.

        Raises TooLarge as soon as it is clear that the steps left are too much work.
        """
        states, chances = self._chain.step(self._states, self._chances)
        work = int(self._chain.to_states.counts[self._states].sum())
        self.work += work
        work_so_far = self.work + _WORK_OF_A_PATH * self._chain.paths_made
        if work_so_far + work * steps_left > _MOST_WORK:
            raise TooLarge(GAME, f"needs more than {_MOST_WORK:,} steps to follow to its end")
        likely = chances >= NEGLIGIBLE
        self.lost += float(chances[~likely].sum())
        self._states, self._chances = states[likely], chances[likely]


def _first_turns(chain: StandingChain) -> list[TurnDistribution]:
    """Each player's turn in the first round."""
    paths = chain.play(chain.opening(), range(chain.players))
    scores = [distribution_of(endings.scores, paths.chance) for endings in paths.endings]
    while len(scores) < chain.players:  # the goal was reached before their turn
        scores.append({0: 1.0})
    return [table.summary(own) for table, own in zip(chain.tables, scores, strict=True)]


def _over_all_turns(
    chain: StandingChain, lost: float
) -> tuple[dict[str, FigureDistribution], list[TurnDistribution], int]:
    """The figures and each player's scores in a round taken at random, and the paths followed.

    A "path" is one way that a round can go. It is weighed by the `visits` to the standing that it
    starts from: the mean number of times that a game is there.
    """
    part = chain.part
    round_starts = np.flatnonzero((chain.visits > 0) & (chain.states.rows[PLAYER] == 0))
    visits = chain.visits[round_starts]
    paths = _RoundPaths(chain)
    for lot in chain.play_in_lots(chain.states.rows[:, round_starts], range(chain.players)):
        paths.add(lot)
    chances = paths.chance.all * visits[paths.source.all] / part.length

    # For sampling, each path must give the index in `round_starts` of the standing that it leads
    # to. One that is not among them comes up only as the game ends, so any index will do.
    place_of_state = np.zeros(len(chain.states), dtype=np.int32)
    place_of_state[round_starts] = np.arange(len(round_starts))
    sampled = _SampledGames(paths.chance.all, place_of_state[paths.next_state.all], part.length)

    # Solutions are cached, so they keep whichever is smaller: the paths, or a sample of terms.
    is_sample_smaller = sampled.games * part.length * len(part.figures) < len(chances)

    figures, turns = {}, []
    for player, table in enumerate(chain.tables):
        ending, other = paths.views[player].rows
        endings, view_of_path = table.endings(ending), paths.view[player].all
        view_chances = np.bincount(view_of_path, chances)
        turns.append(table.summary(distribution_of(endings.scores, view_chances)))
        for figure in table.seat.figures:
            values = np.broadcast_to(table.seat.value(figure, endings, other), len(ending))
            found = FigureDistribution.of(values, view_chances, lost)
            sample_terms: Callable[[], Matrix] = partial(sampled.terms, values, view_of_path)
            if is_sample_smaller:
                sample_terms = sample_terms().copy
            figures[figure.name] = replace(found, sample_terms=sample_terms)
    return figures, turns, len(chances)


class _RoundPaths:
    """Every way that a round can go, with only as much of each as the figures need.

    A player's "view" of a round is how their own turn ended, and the best of the other scores. Many
    paths share a view, so a figure is worked out once for each view.
    """

    def __init__(self, chain: StandingChain) -> None:
        self._chain = chain
        self.source, self.next_state = GrowingArray(np.int32), GrowingArray(np.int32)
        self.chance = GrowingArray(float)
        self.views = [RowIndex(fields=2) for _ in chain.tables]
        self.view = [GrowingArray(np.int32) for _ in chain.tables]
        """For each player, the number of their view of each path."""

    def add(self, paths: Paths) -> None:
        chain, size = self._chain, len(paths.chance)
        check_steps(len(self.chance) + size, GAME)
        self.source.extend(paths.source)
        self.chance.extend(paths.chance)
        self.next_state.extend(chain.add(paths.standings))
        scores = [endings.scores for endings in paths.endings]
        for player, table in enumerate(chain.tables):
            is_compared = any(map(needs_other, table.seat.figures))
            other = best_other(chain.part.rules, scores, player) if is_compared else 0
            views = stack([paths.endings[player].rows, other], size)
            self.view[player].extend(self.views[player].add(views))


@dataclass
class _SampledGames:
    """Games drawn a round at a time from the exact chances. They are drawn only if asked for.

    The arrays have an entry for each way that a round can go, listed standing by standing.
    """

    chances: Column
    leads_to: Column
    """The place, among the standings, of the one at which the next round starts."""
    rounds: int

    @property
    def games(self) -> int:
        games = min(_MOST_SAMPLED_GAMES, _MOST_SAMPLED_ROUNDS // self.rounds)
        return max(_FEWEST_SAMPLED_GAMES, games)

    def terms(self, values: Column, value_of_way: Column) -> Matrix:
        """`[round, game]`: a figure's terms, given its encoded values and which each way has."""
        return as_terms(values).take(value_of_way).take(self._ways)

    @cached_property
    def _ways(self) -> Matrix:
        """`[round, game]`: how each round went."""
        rng = np.random.default_rng(0)
        games = self.games
        # A standing's chances add up to 1, so in their running total the ways of standing n cover
        # from n to n + 1. Looking up n plus a random fraction therefore draws one of those ways.
        bounds = self.chances.cumsum()[:-1]
        standings = np.zeros(games, dtype=np.intp)
        ways = np.empty((self.rounds, games), dtype=np.int32)
        for round_ in range(self.rounds):
            ways[round_] = bounds.searchsorted(standings + rng.random(games))
            standings = self.leads_to.take(ways[round_])
        return ways
