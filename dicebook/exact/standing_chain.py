"""A whole game as a Markov chain, whose states are the standings between turns.

Standings are held in an integer matrix, `standings[field, standing]`, with the fields named below
and then each player's total. A total may be a fraction packed into an integer, so arithmetic on
totals goes through `apply`. One step is one player's turn, and play ends when the goal is reached.

The base class numbers the standings as play comes to them. To "explore" one is to ask `exits` where
it leads, and with what chances. Its `step` explores any new standings, and then moves their chances
on. `states.rows` is the matrix of all those met so far.

The chain is kept small by forgetting what makes no difference. The round is counted only if some
rule reads it. If nothing but the lead matters, player 1's total is taken from every total, so
that 30 against 34 is the same state as 0 against 4.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dicebook.errors import InputError
from dicebook.exact.turn_table import TurnTable
from dicebook.game.model import Part
from dicebook.simulation.encoding import Column, Matrix, as_floats, is_whole
from dicebook.simulation.expressions import Columns, apply, evaluate
from dicebook.simulation.games import add_scores
from dicebook.simulation.limits import GAME, TooLarge
from dicebook.simulation.markov_chain import Exits, MarkovChain
from dicebook.simulation.matrices import stack
from dicebook.simulation.scopes import best_other, input_columns
from dicebook.simulation.seat import Endings, Seat

# The fields of a standing.
SWEPT = 0  # in a sweep, the value of the input that is varied; all its values share one chain
ROUND = 1
PLAYER = 2  # who is to move
SCORING_TURNS = 3  # in a sweep, the turns so far that added to the bank
TOTALS = 4  # the first player's total, which the others' follow

_STANDINGS_AT_ONCE = 10_000  # so that a game with too many is found out in little memory
_PATHS_AT_ONCE = 300_000
_FIRST_LOT = 20
_LONG_GAME = 20  # rounds, beyond which it pays to explore standings before play reaches them
_AHEAD = 200  # how many standings to explore at a time in that way
_SPARSEST = 4  # it does not pay if play is at fewer than one in this many of the totals in a range


class Paths(NamedTuple):
    """Each way that some turns in a row can go. Each array has an entry for each such path."""

    source: Column
    """Which of the given standings each began at."""
    chance: Column
    standings: Matrix
    """Where each has come to."""
    is_over: Column
    """Whether the goal has been reached, after which nothing changes."""
    endings: list[Endings]
    """How each of the turns ended."""


class StandingChain(MarkovChain):
    """The standings of one part. `swept` names an input of which each standing has a value."""

    def __init__(self, part: Part, swept: str | None = None) -> None:
        self.part = part
        self.players = len(part.players)
        fields = TOTALS + self.players
        super().__init__(GAME, state_fields=fields, ending_fields=fields)
        self._swept = swept
        self._lot_sizes: dict[int, int] = {}  # by the number of turns in a row
        self.paths_made = 0
        """This can be far more than the transitions, since paths with the same end are merged."""
        self.tables = [TurnTable(Seat(part, player, swept=swept)) for player in range(self.players)]
        """For each player, the ways that a turn can end from any standing."""
        # Which of "round", "banked" (one's own total) and "opponent" any player's turn depends on.
        reads = {name for table in self.tables for name in table.seat.reads}
        self._counts_rounds = "round" in reads
        # Under "round-start" a player sees the totals as the round began. A standing does not hold
        # those, so all the turns of such a round are taken in one step.
        in_whole_rounds = part.rules.round_start and "opponent" in reads
        self.turns_in_a_step = self.players if in_whole_rounds else 1
        by_lead = part.is_match and all(table.seat.batch.needs_only_lead for table in self.tables)
        ignores_totals = reads <= {"round"}
        self._keeps_only_leads = not part.is_series and (by_lead or ignores_totals)
        totals_that_vary = self.players - 1 if self._keeps_only_leads else self.players
        only_one_number_varies = totals_that_vary == 1 and not self._counts_rounds
        self._explores_ahead = only_one_number_varies and (part.rounds or 0) > _LONG_GAME

    def opening(self, swept: Sequence[int] = (0,)) -> Matrix:
        """The standing as the game begins, once for each value of the swept input."""
        standings = np.zeros((TOTALS + self.players, len(swept)), dtype=np.int64)
        standings[SWEPT] = swept
        standings[ROUND] = 1
        return standings

    def exits(self, states: Matrix) -> Iterator[Exits]:
        """Every way to leave these standings, in lots: on to another, or to the end of the game."""
        # The chain advances all play one step at a time, so these have the same player to move.
        player = int(states[PLAYER, 0])
        for paths in self.play_in_lots(states, range(player, player + self.turns_in_a_step)):
            goes_on = ~paths.is_over
            onward = paths.standings.compress(goes_on, axis=1)
            final = paths.standings.compress(paths.is_over, axis=1)
            yield Exits(paths.source, paths.chance, goes_on, onward, final)

    def step(self, states: Column, chances: Column) -> tuple[Column, Column]:
        """Carry the chances of some standings, given by their numbers, one step on."""
        if self._explores_ahead and not self.explored[states].all():
            self._explore_ahead(states)
        return super().step(states, chances)

    def play_in_lots(self, standings: Matrix, players: Sequence[int]) -> Iterator[Paths]:
        """`play` from a lot of standings at a time, sized by how many paths the last lot had."""
        first = 0
        while first < standings.shape[1]:
            lot = standings[:, first : first + self._lot_sizes.get(len(players), _FIRST_LOT)]
            paths = self.play(lot, players)
            affordable = _PATHS_AT_ONCE * lot.shape[1] // len(paths.chance)
            self._lot_sizes[len(players)] = max(1, min(affordable, _STANDINGS_AT_ONCE))
            self.paths_made += len(paths.chance)
            yield paths._replace(source=first + paths.source)
            first += lot.shape[1]

    def play(self, standings: Matrix, players: Sequence[int]) -> Paths:
        """Every way for these players to take a turn each, from each of some standings."""
        rules = self.part.rules
        size = standings.shape[1]
        is_over = np.zeros(size, dtype=bool)
        paths = Paths(np.arange(size), np.ones(size), standings, is_over, endings=[])
        for player in players:
            seen = standings[:, paths.source] if rules.round_start else paths.standings
            paths = self._take_turn(paths, player, best_other(rules, seen[TOTALS:], player))
        after = paths.standings
        next_player = (players[-1] + 1) % self.players
        after[PLAYER] = next_player
        if self._counts_rounds and next_player == 0:
            after[ROUND] += 1
        if self._keeps_only_leads:
            after[TOTALS:] = [apply("-", total, after[TOTALS]) for total in after[TOTALS:]]
        return paths

    def _take_turn(self, paths: Paths, player: int, opponent: Column) -> Paths:
        """Extend each path by every way that one player's turn can end."""
        if paths.is_over.all():
            return paths
        before = paths.standings
        size = before.shape[1]
        seen = {"round": before[ROUND], "banked": before[TOTALS + player], "opponent": opponent}
        if paths.is_over.any():
            # A turn may have no meaning once the goal is reached. So a finished path borrows the
            # standing of an unfinished one, and the score that it gets is ignored below.
            an_unfinished_path = paths.is_over.argmin()
            rows = np.where(paths.is_over, an_unfinished_path, np.arange(size))
            seen = {name: column[rows] for name, column in seen.items()}
        # An entry for each longer path. `path` is the index of the one that it extends.
        path, endings, chance = self.tables[player].turns({**seen, **self._inputs(before)}, size)

        after = before.take(path, axis=1)
        is_over = paths.is_over[path]
        scores = np.where(is_over, 0, endings.scores)
        after[TOTALS + player] = add_scores(self.part, after[TOTALS + player], scores)
        if self._swept:
            after[SCORING_TURNS] += as_floats(scores) > 0
        if self.part.goal:
            inputs = {**input_columns(self.part.rules), **self._inputs(after)}
            goal = evaluate(self.part.goal, inputs)
            is_over = is_over | apply(">=", after[TOTALS + player], goal)
        all_endings = [*(earlier.only(path) for earlier in paths.endings), endings]
        return Paths(paths.source[path], paths.chance[path] * chance, after, is_over, all_endings)

    def _inputs(self, standings: Matrix) -> Columns:
        """The swept input's value at each standing."""
        return {self._swept: standings[SWEPT]} if self._swept else {}

    def _explore_ahead(self, states: Column) -> None:
        """Explore a stretch of standings beyond these, where only the last total varies.

        Otherwise a long game would explore a few new standings at every step, which is slow. With
        play at the totals 10, 15 and 25, this explores 10, 15, 20... up to about 1,025.
        """
        standings = self.states.rows[:, states]
        totals = standings[-1]
        if not is_whole(totals):
            return
        spacing = int(np.gcd.reduce(totals - totals[0]))
        low, high = int(totals.min()), int(totals.max())
        if not spacing or (high - low) // spacing > _SPARSEST * len(states):
            return
        if low < 0:
            low -= _AHEAD * spacing
        stretch = np.arange(low, high + _AHEAD * spacing, spacing)
        other_fields = standings[:-1, :1]  # the first standing's, since they do not vary
        ahead = self.add(stack([*other_fields, stretch], len(stretch)))
        try:
            self.explore(ahead)
        except (InputError, TooLarge):
            # Play may never come to these standings, so a fault among them only ends the exploring.
            self._explores_ahead = False
