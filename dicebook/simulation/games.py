"""Simulate many whole games at once, a turn at a time, with an entry in each array for each game.

In a race to a goal, a game that is over is retired: its result is recorded, and it is dropped
from the arrays of the games still being played.

A *roller* plays one player's turn in every game at once. Its `seat` has that player's figures, and
the names that their turn `reads`. `Columns` are arrays by name, such as "banked", in which a single
entry serves every game. Totals and scores are exact values encoded as integers, so `apply` does
their arithmetic, and `as_floats` decodes them.

A series, which is a part with a goal or with several games, reports figures of whole games, such as
the share won. Any other part reports figures of turns, such as the average score. A figure's value
in one turn is a "term". An "additive" figure keeps only their sum, while a median keeps them all.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from dicebook.game import limits
from dicebook.game.model import Figure, Part
from dicebook.simulation.encoding import Column, Matrix, as_floats
from dicebook.simulation.endless_play import StalledRaceCheck, endless_race
from dicebook.simulation.expressions import Columns, apply, evaluate
from dicebook.simulation.figures import as_terms, in_each_run
from dicebook.simulation.matrices import pick
from dicebook.simulation.rollers import DirectRoller, Roller
from dicebook.simulation.scopes import best_other, game_scope, input_columns
from dicebook.simulation.seat import Endings, needs_other

Watcher = Callable[[int, int, Column], None]
"""Told the round, the player and the scores after each turn."""
_ENTRIES_AHEAD = 300_000  # the most turns to play ahead, times the fields of each
_ANY_STANDING = {"round": np.array([1]), "banked": np.array([0])}


@dataclass(frozen=True)
class GameResults:
    """How each of many games came out."""

    totals: Matrix
    """`totals[player, game]`."""
    turns: Column
    """The rounds that each game took."""
    figure_sums: dict[str, Column]
    """By name, each additive figure of turns, summed over the game."""
    figure_terms: dict[str, list[Column]]
    """By name, each other figure of turns, with its term in every round."""


class Games:
    """`size` games of one part. Each player's turns are played by a roller."""

    def __init__(
        self, part: Part, rollers: Sequence[Roller | DirectRoller], size: int, swept: Columns
    ) -> None:
        """`swept` may give an input a value for each game."""
        self._part = part
        self._rollers = rollers
        self._inputs = {**input_columns(part.rules), **swept}
        # These have an entry for each game that is still being played.
        self._playing = np.arange(size)
        self._swept = swept
        self._goal = evaluate(part.goal, self._inputs) if part.goal else None
        self._totals = [np.zeros(size, dtype=np.int64) for _ in rollers]
        self._totals_at_round_start = list(self._totals)
        """What a player sees of the others' totals, if the rules have `round_start`."""
        self._played_ahead: list[list[Endings]] = [[] for _ in rollers]
        """For each player, the turns already played for rounds still to come."""
        figures = [figure for roller in rollers for figure in roller.seat.figures]
        self.results = GameResults(
            totals=np.stack(self._totals),
            turns=np.zeros(size, dtype=np.int64),
            figure_sums={figure.name: np.zeros(size) for figure in figures if figure.is_additive},
            figure_terms={figure.name: [] for figure in figures if not figure.is_additive},
        )

    def play(self, rng: Generator, watch: Watcher | None = None) -> GameResults:
        """Play every game to its end."""
        if self._goal is None:
            rounds = self._part.rounds or limits.ROUNDS
            for round_ in range(1, rounds + 1):
                self._play_round(round_, rng, watch)
            self._retire(np.ones(len(self._playing), dtype=bool), rounds)
            return self.results
        stall = StalledRaceCheck(self._part)
        for round_ in range(1, limits.ROUNDS + 1):
            self._play_round(round_, rng, watch)
            if not len(self._playing):
                return self.results
            stall.check(round_, self._totals, weights=np.broadcast_to(1.0, len(self._playing)))
        raise endless_race(self._part)

    def value(self, figure: Figure) -> Column:
        """What each finished game gives for a figure. In a series, that is only one term of it."""
        results = self.results
        if self._part.is_series:
            scope = game_scope(self._part.rules, results.totals, results.turns, figure.player)
            values = as_terms(evaluate(figure.expression, {**self._inputs, **scope}))
            return np.broadcast_to(values, len(results.turns))
        if not figure.is_additive:
            return in_each_run(figure, self.terms(figure))
        sums = results.figure_sums[figure.name]
        return sums / results.turns if figure.is_mean else sums.copy()

    def terms(self, figure: Figure) -> Matrix:
        """`[turn, game]`: the terms of a figure that is not additive. A series has one a game."""
        if self._part.is_series:
            return self.value(figure)[np.newaxis]
        return np.stack(self.results.figure_terms[figure.name])

    def wins_and_ties(self) -> list[Column]:
        """For each player and then for a tie, 1 in the finished games that went that way."""
        totals, turns = self.results.totals, self.results.turns
        # `game_scope` has the names that say how a game came out for one player.
        wins = [
            game_scope(self._part.rules, totals, turns, player)["won"]
            for player in range(len(totals))
        ]
        return [*wins, 1 - np.sum(wins, axis=0)]

    def _play_round(self, round_: int, rng: Generator, watch: Watcher | None) -> None:
        self._totals_at_round_start = list(self._totals)
        endings = []
        for player in range(len(self._rollers)):
            ended = self._take_turns(round_, player, rng)
            endings.append(ended)
            scores = ended.scores
            self._totals[player] = add_scores(self._part, self._totals[player], scores)
            if watch:
                watch(round_, player, scores)
            if self._goal is not None:
                self._retire(apply(">=", self._totals[player], self._goal), round_)
                if not len(self._playing):
                    return
        self._add_to_figures(endings)

    def _take_turns(self, round_: int, player: int, rng: Generator) -> Endings:
        """Play one player's turn in every game.

        Turns that are all alike are played many rounds at a time, as larger arrays are quicker.
        """
        roller, size = self._rollers[player], len(self._playing)
        turns_are_alike = not (roller.seat.reads or self._swept)
        is_race = self._goal is not None  # in which the number of games keeps falling
        if is_race or not turns_are_alike:
            return roller.play(self._standings(round_, player), size, rng)
        ahead = self._played_ahead[player]
        if not ahead:
            rounds_left = (self._part.rounds or 1) - round_ + 1
            rounds_that_fit = _ENTRIES_AHEAD // (size * roller.seat.batch.layout.fields)
            rounds = max(1, min(rounds_that_fit, rounds_left))
            ended = roller.play(_ANY_STANDING, size * rounds, rng)
            ahead += map(ended.only, np.arange(size * rounds).reshape(rounds, size))
        return ahead.pop()

    def _standings(self, round_: int, player: int) -> Columns:
        """What a player knows as their turn begins."""
        rules = self._part.rules
        standings = {**self._swept, "round": np.array([round_]), "banked": self._totals[player]}
        if "opponent" in self._rollers[player].seat.reads:
            seen = self._totals_at_round_start if rules.round_start else self._totals
            standings["opponent"] = best_other(rules, seen, player)
        return standings

    def _add_to_figures(self, endings: list[Endings]) -> None:
        """Add one round to the figures of turns, given how each player's turn ended.

        A race has no such figures, so no game has been retired and the arrays are still whole.
        """
        for player, roller in enumerate(self._rollers):
            for figure in roller.seat.figures:
                other = None
                if needs_other(figure):
                    scores = [ended.scores for ended in endings]
                    other = best_other(self._part.rules, scores, player)
                values = roller.seat.value(figure, endings[player], other)
                if figure.is_additive:
                    self.results.figure_sums[figure.name] += as_floats(values)
                else:
                    terms = np.broadcast_to(as_terms(values), len(self._playing))
                    self.results.figure_terms[figure.name].append(terms)

    def _retire(self, is_over: Column, round_: int) -> None:
        """Record the games that are over, and stop playing them."""
        over = np.flatnonzero(is_over)
        if not len(over):
            return
        games = self._playing[over]
        self.results.turns[games] = round_
        for final, total in zip(self.results.totals, self._totals, strict=True):
            final[games] = total[over]

        rest = np.flatnonzero(~is_over)
        self._playing = self._playing.take(rest)
        self._totals = [total.take(rest) for total in self._totals]
        if self._part.rules.round_start:
            self._totals_at_round_start = [
                total.take(rest) for total in self._totals_at_round_start
            ]
        self._swept = {name: pick(column, rest) for name, column in self._swept.items()}
        if self._goal is not None:
            self._goal = pick(self._goal, rest)


def add_scores(part: Part, totals: Column, scores: Column) -> Column:
    """The totals after a turn. Raises InputError if one outgrows a spreadsheet's digits."""
    try:
        return apply("+", totals, scores)
    except ArithmeticError as error:
        cause = "a total needs more than 15 digits"
        raise part.place.error(cause, "keep scores smaller.") from error
