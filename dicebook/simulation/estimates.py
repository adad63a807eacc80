"""Estimate a part's figures by simulating many games, each with a 95% confidence interval.

Games are played in "lots": as many at once as memory allows. A figure's "term" is its value in one
turn or game, such as that turn's score.

An additive figure, such as a total or an average, needs only a running mean. Any other, such as a
median or one with a `given`, is worked out from the terms of all the games together. Its interval
comes from how it differs between 40 sections of the games, which allows for rounds that affect
each other.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from math import sqrt
from statistics import stdev

import numpy as np
from numpy.random import Generator

from dicebook.game.model import Figure, Part, Sweep
from dicebook.progress import Progress, silent
from dicebook.results.answers import Mean, PartEstimate
from dicebook.simulation.encoding import Column
from dicebook.simulation.figures import counted, in_the_long_run
from dicebook.simulation.games import Games
from dicebook.simulation.rollers import Roller
from dicebook.simulation.running_mean import RunningMean, rule_of_three
from dicebook.simulation.seat import Seat

_ENTRIES_AT_ONCE = 500_000
"""Games played side by side, times the dice and players in each. It bounds the memory."""
_TERMS_AT_ONCE = 5_000_000  # held in a lot, for the figures that are not additive
_SECTIONS = 40
_STUDENTS_T = 2.02  # standard errors on each side of a 95% interval, from that many sections


def simulate_part(
    part: Part, games: int, rng: Generator, progress: Progress = silent
) -> PartEstimate:
    """Estimate each figure's expectation, and in a match the share of games that each wins."""
    # A roller plays one player's turn in many games at once.
    rollers = [Roller(Seat(part, player)) for player in range(len(part.players))]
    estimates = {figure: FigureEstimate(part, figure) for figure in part.figures}
    shares = [RunningMean() for _ in range(len(rollers) + 1)]  # each player's wins, then ties
    for lot in _lots(part, games, f"Simulating {part.title}", progress):
        played = Games(part, rollers, len(lot), swept={})
        played.play(rng)
        for estimate in estimates.values():
            estimate.add(played)
        for share, happened in zip(shares, played.wins_and_ties(), strict=True):
            share.add(happened)
    figures = {figure.name: estimate.result() for figure, estimate in estimates.items()}
    if not part.is_match:
        return PartEstimate(games, figures)
    *wins, tie = (share.estimate(share=True) for share in shares)
    return PartEstimate(games, figures, tuple(wins), tie)


def simulate_sweep(
    sweep: Sweep, games: int, rng: Generator, progress: Progress = silent
) -> list[Mean]:
    """Estimate a sweep's figure at each value of its input, from `games` games at each."""
    part = replace(sweep.part, figures=(sweep.figure,))
    if sweep.changes_weights or not sweep.figure.is_additive:
        return list(_value_by_value(sweep, part, games, rng, progress))
    values = np.array(sweep.values)
    players = range(len(part.players))
    rollers = [Roller(Seat(part, player, [sweep.figure], sweep.input)) for player in players]
    means = RunningMean(groups=len(values))
    for lot in _lots(part, games * len(values), f"Simulating {sweep.title}", progress):
        groups = lot // games  # the first `games` games have the first value, and so on
        played = Games(part, rollers, len(lot), {sweep.input: values[groups]})
        played.play(rng)
        means.add(played.value(sweep.figure), groups)
    return [means.of_figure(part, sweep.figure, group) for group in range(len(values))]


def _value_by_value(
    sweep: Sweep, part: Part, games: int, rng: Generator, progress: Progress
) -> Iterator[Mean]:
    """Simulate each value by itself, where games with different values cannot share a lot."""
    for done, value in enumerate(sweep.values):
        progress(f"Simulating {sweep.title}", done / len(sweep.values))
        played = simulate_part(part.with_inputs({sweep.input: value}), games, rng)
        yield played.figures[sweep.figure.name]


def _lots(part: Part, games: int, activity: str, progress: Progress) -> Iterator[Column]:
    """The numbers of the games, as many at a time as are played side by side."""
    size = _ENTRIES_AT_ONCE // (len(part.rules.single_dice) + len(part.players))
    figures_that_keep_terms = sum(not figure.is_additive for figure in part.figures)
    if figures_that_keep_terms and not part.is_series:  # a series has only one term a game
        terms_in_a_game = figures_that_keep_terms * part.length
        size = min(size, _TERMS_AT_ONCE // terms_in_a_game)
    for first in range(0, games, size):
        progress(activity, first / games)
        yield np.arange(first, min(first + size, games))
    progress(activity, 1.0)


class FigureEstimate:
    """A figure's long-run value, from lot after lot of games."""

    def __init__(self, part: Part, figure: Figure) -> None:
        self._part, self._figure = part, figure
        self._mean = RunningMean()
        self._sections: list[Counter[float]] = [Counter() for _ in range(_SECTIONS)]

    def add(self, games: Games) -> "FigureEstimate":
        """Take in some finished games. They are dealt out to the sections in turn."""
        if self._figure.is_additive:
            self._mean.add(games.value(self._figure))
            return self
        terms = games.terms(self._figure)
        for first, section in enumerate(self._sections):
            section.update(counted(terms[:, first::_SECTIONS]))
        return self

    def result(self) -> Mean:
        """The estimate from the games so far, with its 95% interval."""
        figure = self._figure
        if figure.is_additive:
            return self._mean.of_figure(self._part, figure)
        terms: Counter[float] = sum(self._sections, Counter())
        value = float(in_the_long_run(figure.gather, terms))
        if not terms or figure.gather in ("min", "max"):  # nothing bounds what was not seen
            return Mean(value, value, value)
        by_section = [in_the_long_run(figure.gather, seen) for seen in self._sections if seen]
        if len(by_section) > 1:
            margin = _STUDENTS_T * stdev(by_section) / sqrt(len(by_section))
        else:  # one section shows no variation, so allow for the whole range of the terms
            margin = max(terms) - min(terms)
        if not margin and figure.gather != "median":
            margin = rule_of_three(value, terms.total())
        if figure.gather == "share":
            return Mean(value, max(value - margin, 0), min(value + margin, 1))
        return Mean(value, value - margin, value + margin)
