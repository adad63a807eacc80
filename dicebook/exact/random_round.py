"""Find the figures of turns, such as the average score, in a game whose rounds affect each other.

The game's chain has already been followed to its end, so its `visits` have the mean number of times
that play is at each standing. A "path" is one way that a round can go from one standing. Weighing
each path by the visits to its standing gives the chances for a round taken at random.

That gives a figure's "term", its value in one turn, exactly. Its distribution over a whole game is
not followed. The 95% range comes from 1,000 to 10,000 games, drawn from the exact chances with a
fixed seed.

`chain.states.rows[field, state]` has the standings, and those whose PLAYER to move is 0 begin a
round. `chain.tables` has a table for each player, which numbers the "endings" of their turn: its
score, and what their figures need. `part.length` is the number of rounds.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from dicebook.exact.distribution import distribution_of
from dicebook.exact.solution import FigureDistribution, TurnDistribution
from dicebook.exact.standing_chain import PLAYER, Paths, StandingChain
from dicebook.simulation.encoding import Column, Matrix
from dicebook.simulation.figures import as_terms
from dicebook.simulation.limits import GAME, check_steps
from dicebook.simulation.matrices import GrowingArray, RowIndex, stack
from dicebook.simulation.scopes import best_other
from dicebook.simulation.seat import needs_other

_FEWEST_SAMPLED_GAMES = 1_000
_MOST_SAMPLED_GAMES = 10_000
_MOST_SAMPLED_ROUNDS = 5_000_000


class RandomRound(NamedTuple):
    """The distributions in one of a game's rounds, taken at random."""

    figures: dict[str, FigureDistribution]
    turns: list[TurnDistribution]
    """For each player."""
    paths: int
    """How many paths were followed, as a measure of the cost."""


def random_round(chain: StandingChain, lost: float) -> RandomRound:
    """Solve a round taken at random. `lost` is the chance that the chain left out of a game."""
    part = chain.part
    round_starts = np.flatnonzero((chain.visits > 0) & (chain.states.rows[PLAYER] == 0))
    visits = chain.visits[round_starts]
    paths = _RoundPaths(chain)
    for lot in chain.play_in_lots(chain.states.rows[:, round_starts], range(chain.players)):
        paths.add(lot)
    chances = paths.chance.all * visits[paths.source.all] / part.length
    sampled = _sampled_games(chain, paths, round_starts)
    # Solutions are cached, so they keep whichever is smaller: the paths, or a sample of terms.
    is_sample_smaller = sampled.games * part.length * len(part.figures) < len(chances)

    figures, turns = {}, []
    for player, table in enumerate(chain.tables):
        ending, other = paths.views[player].rows
        endings, view_of_path = table.endings(ending), paths.view_of_path[player].all
        view_chances = np.bincount(view_of_path, chances)
        turns.append(table.summary(distribution_of(endings.scores, view_chances)))
        for figure in table.seat.figures:
            values = np.broadcast_to(table.seat.value(figure, endings, other), len(ending))
            found = FigureDistribution.of(values, view_chances, lost)
            sample_terms: Callable[[], Matrix] = partial(sampled.terms, values, view_of_path)
            if is_sample_smaller:
                sample_terms = sample_terms().copy  # draws now, and gives a copy at each call
            figures[figure.name] = replace(found, sample_terms=sample_terms)
    return RandomRound(figures, turns, len(chances))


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
        """For each player, their different views: the ending's number, and the other score."""
        self.view_of_path = [GrowingArray(np.int32) for _ in chain.tables]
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
            self.view_of_path[player].extend(self.views[player].add(views))


@dataclass
class _SampledGames:
    """Games drawn a round at a time from the exact chances. They are drawn only if asked for.

    The arrays have an entry for each path, listed standing by standing.
    """

    chances: Column
    leads_to: Column
    """The place, among the standings, of the one at which the next round starts."""
    rounds: int

    @property
    def games(self) -> int:
        games = min(_MOST_SAMPLED_GAMES, _MOST_SAMPLED_ROUNDS // self.rounds)
        return max(_FEWEST_SAMPLED_GAMES, games)

    def terms(self, values: Column, view_of_path: Column) -> Matrix:
        """`[round, game]`: a figure's terms, given its encoded value in each view."""
        return as_terms(values).take(view_of_path).take(self._paths_taken)

    @cached_property
    def _paths_taken(self) -> Matrix:
        """`[round, game]`: the path that each round took."""
        rng = np.random.default_rng(0)
        games = self.games
        # A standing's chances add up to 1, so in their running total the paths of standing n cover
        # from n to n + 1. Looking up n plus a random fraction therefore draws one of them.
        bounds = self.chances.cumsum()[:-1]
        standings = np.zeros(games, dtype=np.intp)
        taken = np.empty((self.rounds, games), dtype=np.int32)
        for round_ in range(self.rounds):
            taken[round_] = bounds.searchsorted(standings + rng.random(games))
            standings = self.leads_to.take(taken[round_])
        return taken


def _sampled_games(chain: StandingChain, paths: _RoundPaths, round_starts: Column) -> _SampledGames:
    """Link each path to the standing that it leads to, by that one's index in `round_starts`."""
    # A standing that is not among them comes up only as the game ends, so any index will do.
    place_of_state = np.zeros(len(chain.states), dtype=np.int32)
    place_of_state[round_starts] = np.arange(len(round_starts))
    return _SampledGames(paths.chance.all, place_of_state[paths.next_state.all], chain.part.length)
