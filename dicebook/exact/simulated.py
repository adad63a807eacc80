"""Estimate a part's answers by simulation, where it is too large to solve exactly.

The seed is fixed, so a game always gets the same answers. Each has a 95% margin, and the part
says why it was simulated. A few turns are played first, to see how many games can be afforded.

A "roller" plays one player's turn in all the games at once. Its `going_on` counts the turns that
needed more than 0, 1, 2... rolls, so their sum is the rolls made.

A "run" is one recalculation of the workbook. That is one game or, in a "series" (a part with a goal
or several games), `part.games` of them. A figure's "usual" range holds 95% of runs.
"""

from collections import Counter
from functools import lru_cache
from math import isnan, nan
from typing import NamedTuple

import numpy as np

from dicebook.exact.independent_turns import OPENING
from dicebook.exact.solve import solve
from dicebook.game.model import Figure, Part, Sweep
from dicebook.number_words import NO_CASES
from dicebook.progress import Progress
from dicebook.results.answers import Chances, Expectation, FigureAnswer, Mean, Odds, PartAnswer
from dicebook.simulation.encoding import Column, as_floats
from dicebook.simulation.estimates import FigureEstimate, simulate_sweep
from dicebook.simulation.figures import counted, in_each_run
from dicebook.simulation.games import Games
from dicebook.simulation.limits import GAME, TooLarge
from dicebook.simulation.rollers import DirectRoller, Roller
from dicebook.simulation.running_mean import RunningMean
from dicebook.simulation.seat import Seat
from dicebook.simulation.table_roller import TableRoller

SEED = 0
# About how many turns to play for a part, and for a whole sweep.
_TURNS_FOR_A_PART = 1_000_000
_TURNS_FOR_A_SWEEP = 3_000_000
_FEWEST_GAMES = 400
_MOST_GAMES = 50_000
_RACE_ROUNDS = 25  # a guess, which only sets the number of games and the progress shown
_RESAMPLED_SERIES = 2_000  # runs of a series, made by drawing from the games that were played

# The "effort" of a turn is its work, in dice looked up in a table.
_USUAL_EFFORT = 100  # where a turn takes more, fewer are played
_TURNS_FOR_EFFORT = 100
_EFFORT_WITHOUT_A_TABLE = 8  # for each die


class Sample(NamedTuple):
    """Some simulated games of a part."""

    games: int
    played: Games
    figures: dict[str, FigureAnswer]
    turn_scores: tuple[Chances, ...]


@lru_cache(maxsize=8)
def sample_figures(part: Part, progress: Progress) -> Sample:
    """Simulate a part, and estimate its figures."""
    count = games_to_play(part, _TURNS_FOR_A_PART)
    # `Roller` keeps a table of the turn's states, which is of use only if those are few enough.
    solution = solve(part)
    only_game_is_too_large = isinstance(solution, TooLarge) and solution.what == GAME
    roller = Roller if only_game_is_too_large else DirectRoller
    rollers = [roller(Seat(part, player)) for player in range(len(part.players))]
    games = Games(part, rollers, count, swept={})
    turn_scores: list[Counter[float]] = [Counter() for _ in part.players]

    def watch(round_: int, player: int, scores: Column) -> None:
        progress(f"Simulating {part.title}", round_ / (part.rounds or round_ + _RACE_ROUNDS))
        if round_ == 1 or not part.is_series:  # a series shows only its first turns
            turn_scores[player].update(counted(as_floats(scores)))

    games.play(np.random.default_rng(SEED), watch)
    figures = {figure.name: _figure(part, figure, games) for figure in part.figures}
    return Sample(count, games, figures, tuple(map(_shares, turn_scores)))


def sample_part(part: Part, reason: TooLarge, progress: Progress) -> PartAnswer:
    """All of a part's answers, from simulated games."""
    sample = sample_figures(part, progress)
    results = sample.played.results
    game_results = None
    if part.is_series:
        codes = results.turns if part.goal else results.totals[0]
        game_results = _shares(counted(as_floats(codes)))
    odds = _odds(sample.played) if part.is_match else None
    return PartAnswer(
        sample.figures, sample.turn_scores, game_results, odds, str(reason), sample.games
    )


def sample_sweep(sweep: Sweep, progress: Progress) -> list[Expectation]:
    """A sweep's figure at each value, from simulated games."""
    games = games_to_play(sweep.part, _TURNS_FOR_A_SWEEP // len(sweep.values))
    estimates = simulate_sweep(sweep, games, np.random.default_rng(SEED), progress)
    return [_as_expectation(estimate) for estimate in estimates]


def middle_range(values: Column) -> tuple[float, float]:
    """The range that holds the middle 95% of a sample's numbers. NaN if it has none."""
    values = values[~np.isnan(values)]
    if not len(values):
        return nan, nan
    low, high = np.quantile(values, [0.025, 0.975], method="inverted_cdf").tolist()
    return low, high


def games_to_play(part: Part, turns: int) -> int:
    """The number of games to play in order to see about this many turns, within limits."""
    turns_in_a_game = (part.rounds or _RACE_ROUNDS) * len(part.players)
    turns = min(turns, int(turns * _USUAL_EFFORT / effort_of_a_turn(part)))
    games = int(float(f"{turns / turns_in_a_game:.2g}"))  # to two significant figures
    return max(_FEWEST_GAMES, min(_MOST_GAMES, games))


@lru_cache(maxsize=16)
def effort_of_a_turn(part: Part) -> float:
    """Estimate the work of simulating one turn. Looking one die up in a table counts as 1."""
    efforts = []
    for player in range(len(part.players)):
        seat = Seat(part, player, figures=())
        roller = DirectRoller(seat)
        roller.play(OPENING, _TURNS_FOR_EFFORT, np.random.default_rng(SEED))
        dice_rolled = roller.going_on.all.sum() / _TURNS_FOR_EFFORT * len(part.rules.single_dice)
        efforts.append(dice_rolled * (1 if TableRoller.suits(seat) else _EFFORT_WITHOUT_A_TABLE))
    return float(np.mean(efforts))


def runs_of(part: Part, figure: Figure, games: Games) -> Column:
    """A figure as runs of the workbook would show it. A series' are resampled from the games."""
    values = games.value(figure)
    if not part.is_series:
        return values
    rng = np.random.default_rng(SEED)
    return in_each_run(figure, rng.choice(values, (part.games, _RESAMPLED_SERIES)))


def _figure(part: Part, figure: Figure, games: Games) -> FigureAnswer:
    """A figure's estimate and its usual range."""
    expected = _as_expectation(FigureEstimate(part, figure).add(games).result())
    return FigureAnswer(expected, middle_range(runs_of(part, figure, games)), usual_simulated=True)


def _odds(games: Games) -> Odds:
    *wins, tie = (
        _as_expectation(RunningMean().add(happened).estimate(share=True))
        for happened in games.wins_and_ties()
    )
    return Odds(tuple(wins), tie)


def _as_expectation(estimate: Mean) -> Expectation:
    if isnan(estimate.value):
        return Expectation(nan, simulated=True, in_words=NO_CASES)
    margin = max(estimate.high - estimate.value, estimate.value - estimate.low)
    return Expectation(estimate.value, tolerance=margin, simulated=True)


def _shares(counts: Counter[float]) -> Chances:
    total = counts.total()
    return {value: counts[value] / total for value in sorted(counts)}
