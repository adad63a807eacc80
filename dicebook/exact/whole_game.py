"""Solve a part by following the distribution of all the players' totals, turn by turn.

It starts with all the chance on the opening standing, and steps through the game's Markov chain:
for the part's rounds or, in a race, until less than 1e-13 of the chance is still playing. What is
left out is counted as `lost`, and becomes the tolerance of the answers.

The chain numbers the standings that it has met, and the endings (standings at the goal). The
matrices `chain.states.rows` and `chain.endings.rows` have a column for each number. Their rows from
TOTALS on hold the players' totals.
"""

from typing import NamedTuple

import numpy as np

from dicebook.exact.distribution import distribution_of
from dicebook.exact.random_round import random_round
from dicebook.exact.solution import FigureDistribution, PartSolution, TurnDistribution
from dicebook.exact.standing_chain import TOTALS, StandingChain
from dicebook.game import limits
from dicebook.game.model import Part
from dicebook.simulation.encoding import Column, Matrix
from dicebook.simulation.endless_play import StalledRaceCheck, endless_race, trapped_race
from dicebook.simulation.limits import GAME, TooLarge, check_steps
from dicebook.simulation.scopes import game_scope
from dicebook.simulation.turn_chain import TRUNCATION

NEGLIGIBLE = 1e-19
"""A standing with less chance than this is not followed."""
_UNFINISHED = 1e-9
"""A race is refused if it is more likely than this to outlast the limit on rounds."""
_MOST_WORK = 600_000_000  # transitions followed
_RACE_STEPS_LEFT = 20  # a race's length is unknown, so its work is foreseen for this many steps
_WORK_OF_A_PATH = 30  # working out one way for a step to go costs as much as so many transitions
_TRAP_CHECK = 200  # the step after which to look for a race that can never end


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
        # Its figures are of turns, not games, so they come from a round taken at random.
        # `paths` counts the ways for such a round to go that had to be worked out.
        figures, turns, paths = random_round(chain, lost)
        work = game.work + _WORK_OF_A_PATH * paths
        return PartSolution(figures, turns, results=None, wins=wins, lost=lost, steps=work)
    figures = {
        figure.name: FigureDistribution.of_games(part, figure, scopes[figure.player], chances, lost)
        for figure in part.figures
    }
    first_players_totals = totals[0]
    results = distribution_of(rounds if part.goal else first_players_totals, chances)
    return PartSolution(figures, _first_turns(chain), results, wins, lost, game.work)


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
                # Raises if hardly any game is ending, and the totals are sinking from the goal.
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
