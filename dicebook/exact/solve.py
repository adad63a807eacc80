"""Solve a part exactly, one player at a time where that can be done.

Following every player's total at once, as `whole_game` does, always works but can be large. So
players who do not watch each other are solved one at a time:

- In a race, each needs a number of turns to reach the goal, and the first to need the fewest wins.
- Over some rounds, each has a distribution of final totals, and those are compared. If the turns
  are independent, a total is the convolution of one turn's scores.

A distribution is a dict from each value to its chance. `standing_read` gives those of "round",
"banked" and "opponent" that a player's turn depends on: with none, their turns are independent.

In a `PartSolution`, `results` is only for a series: the distribution of the rounds that a race
takes, or else of player 1's final total. `lost` is the chance left out by cutting off endless play.
"""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np

from dicebook.errors import InputError
from dicebook.exact.distribution import (
    NOISE,
    Distribution,
    distribution_of,
    is_exact,
    mean,
)
from dicebook.exact.final_totals import best_of_others, chance_to_win, figure_of_games
from dicebook.exact.independent_turns import IndependentPlayer, standing_read
from dicebook.exact.solution import FigureDistribution, PartSolution
from dicebook.exact.sums import sum_of
from dicebook.exact.whole_game import solve_together
from dicebook.game.expression import Kind, Name
from dicebook.game.model import Figure, Part
from dicebook.simulation.limits import TURN, TooLarge
from dicebook.simulation.seat import needs_other


@lru_cache(maxsize=128)  # enough to keep each player's solutions while all inputs are tried
def solve(part: Part) -> PartSolution | TooLarge:
    """A part's solution, or why it has none. The reason is returned so that it is cached too."""
    try:
        return _solve(part)
    except TooLarge as error:
        reason = error.with_traceback(None)  # whose frames would keep large arrays in the cache
    return _without_costly_figures(part, reason)


def _without_costly_figures(part: Part, reason: TooLarge) -> PartSolution | TooLarge:
    """Solve a part that was too large again, with only as many of its figures as can be solved."""
    costly = [figure for figure in part.figures if _adds_states(part, figure, reason)]
    if not costly:
        return reason
    others = tuple(figure for figure in part.figures if figure not in costly)
    solution = solve(replace(part, figures=others))
    if isinstance(solution, TooLarge) or len(costly) == 1:
        return solution
    # Together they are too much, but some may fit one at a time.
    figures = dict(solution.figures)
    for figure in costly:
        figures |= solved(replace(part, figures=(*others, figure))).figures
    return replace(solution, figures=figures)


def _adds_states(part: Part, figure: Figure, reason: TooLarge) -> bool:
    """Whether a figure makes the solver keep track of more than play itself needs."""
    names = figure.expression.names - part.rules.inputs.keys()
    if reason.what == TURN:
        reads_only_the_result = names <= {"score", "outcome", "other"}
        return not part.is_series and not reads_only_the_result
    # Players who could be solved apart must be followed together, for a figure of all their totals.
    needs_totals = "other" in names or (part.goal is not None and "score" in names)
    return needs_totals and _players_ignore_each_other(part)


def with_solved_figures(part: Part) -> Part:
    """The part without any figure that has to be simulated alone, for solving it many times."""
    solution = solve(part)
    if isinstance(solution, TooLarge):
        return part
    return replace(part, figures=tuple(f for f in part.figures if f.name in solution.figures))


def solved(part: Part) -> PartSolution:
    """A part's solution. Raises TooLarge if it has none."""
    solution = solve(part)
    if isinstance(solution, TooLarge):
        raise solution
    return solution


def independent_figures(part: Part) -> dict[str, FigureDistribution]:
    """The figures of turns that are the same whatever the rest of the game does."""
    figures: dict[str, FigureDistribution] = {}
    if part.is_series:
        return figures
    for player in range(len(part.players)):
        if not standing_read(part, player):
            figures |= _figures_of_solo(_alone(part, player))
    return figures


@lru_cache(maxsize=16)  # trying another player's inputs asks for these again and again
def _figures_of_solo(solo: Part) -> dict[str, FigureDistribution]:
    return IndependentPlayer(solo, 0).figures(best_other=None)


def _alone(part: Part, player: int) -> Part:
    """A part of one player's turns, with nobody else at the table."""
    figures = []
    if not part.is_series:
        figures = [replace(figure, player=0) for figure in part.figures if figure.player == player]
    # Dropping the inputs that this player ignores lets a sweep over them reuse the solution.
    used = part.names_used(player)
    if part.goal:
        used |= part.goal.names
    inputs = {name: value for name, value in part.rules.inputs.items() if name in used}
    rules = replace(part.rules, inputs=inputs)
    return replace(part, players=(part.players[player],), figures=tuple(figures), rules=rules)


def _solve(part: Part) -> PartSolution:
    """Solve the players apart if that can be done, and otherwise together."""
    if part.goal and _can_race_apart(part):
        # A player who never reaches the goal is an error alone, but the race may still end. It is
        # then solved together, below.
        with suppress(InputError):
            return _race_apart(part)
    if not part.goal and _can_play_rounds_apart(part):
        return _rounds_apart(part)
    solution = solve_together(part)
    # Where a figure can be solved alone as well, that keeps its fractions.
    return replace(solution, figures={**solution.figures, **independent_figures(part)})


def _players_ignore_each_other(part: Part) -> bool:
    players = range(len(part.players))
    return part.is_match and all("opponent" not in standing_read(part, p) for p in players)


def _can_race_apart(part: Part) -> bool:
    """Racing apart finds who wins and when, but not the final totals."""
    reads_totals = any(figure.expression.names & {"score", "other"} for figure in part.figures)
    return _players_ignore_each_other(part) and not reads_totals


def _can_play_rounds_apart(part: Part) -> bool:
    if not any(standing_read(part, player) for player in range(len(part.players))):
        return True
    # A figure that reads `other` compares two turns of the same round. Solving a player alone
    # mixes all their rounds together, which will not do when the rounds differ.
    compares_turns = not part.is_series and any(map(needs_other, part.figures))
    return _players_ignore_each_other(part) and not compares_turns


def _race_apart(part: Part) -> PartSolution:
    """Solve a race from the number of turns that each player needs alone."""
    players = range(len(part.players))
    solos = [solved(_alone(part, player)) for player in players]
    turns_needed = [solo.results or {} for solo in solos]
    rounds = np.arange(1, int(max(map(max, turns_needed))) + 1)

    # By [player, round]: the chance of needing exactly, at least, and more than that many turns.
    exactly = np.array([[needed.get(n, 0.0) for n in rounds.tolist()] for needed in turns_needed])
    at_least = exactly[:, ::-1].cumsum(axis=1)[:, ::-1]
    more = at_least - exactly
    # A player wins in a round if those before need more turns, and those after at least as many.
    wins = np.zeros_like(exactly)
    for player in players:
        earlier_are_slower = more[:player].prod(axis=0)
        later_are_no_quicker = at_least[player + 1 :].prod(axis=0)
        wins[player] = earlier_are_slower * exactly[player] * later_are_no_quicker

    # A game ends in one way for each winner and round.
    winner = np.array(players).repeat(len(rounds))
    turns = np.tile(rounds, len(players))
    chances = wins.ravel()
    lost = sum(solo.lost for solo in solos)
    figures = {}
    for figure in part.figures:
        scope = {"won": (winner == figure.player).astype(np.int64), "turns": turns}
        figures[figure.name] = FigureDistribution.of_games(part, figure, scope, chances, lost)
    return PartSolution(
        figures=figures,
        turns=[solo.turns[0] for solo in solos],
        results=distribution_of(turns, chances),
        wins=wins.sum(axis=1).tolist(),
        lost=lost,
        steps=sum(solo.steps for solo in solos),
    )


def _rounds_apart(part: Part) -> PartSolution:
    """Solve a game of some rounds, one player at a time."""
    players = range(len(part.players))
    rounds = part.rounds or 1
    # One turn tells all about a player who ignores the standing. One who reads the round or their
    # own bank needs a whole game, though a solo one.
    independent = {p: IndependentPlayer(part, p) for p in players if not standing_read(part, p)}
    solos = {p: solved(_alone(part, p)) for p in players if p not in independent}
    turns = [independent[p].turns if p in independent else solos[p].turns[0] for p in players]
    scores = [turn.scores for turn in turns]
    lost = sum(player.lost * rounds for player in independent.values())
    lost += sum(solo.lost for solo in solos.values())

    figures: dict[str, FigureDistribution] = {}
    for solo in solos.values():
        figures |= solo.figures
    for p, player in independent.items():
        figures |= player.figures(best_of_others(part, scores, p))
    if not (part.is_match or part.is_series):
        return PartSolution(figures, turns, results=None, wins=[], lost=lost)

    totals = [sum_of(scores[p], rounds) if p in independent else _total(part, p) for p in players]
    wins = [chance_to_win(part, totals, p) for p in players] if part.is_match else []
    if not part.is_series:
        return PartSolution(figures, turns, results=None, wins=wins, lost=lost)

    for figure in part.figures:
        found = figure_of_games(part, figure, totals, lost)
        if not all(map(is_exact, totals)):  # the rarest totals were lost in the noise of floats
            found = replace(found, lost=max(found.lost, NOISE))
        is_the_final_total = figure.expression.tree == Name("score", Kind.NUMBER)
        if figure.player in independent and is_the_final_total:
            found = _with_exact_mean(found, scores[figure.player], rounds, lost)
        figures[figure.name] = found
    return PartSolution(figures, turns, results=totals[0], wins=wins, lost=lost)


def _with_exact_mean(
    total: FigureDistribution, scores: Distribution, rounds: int, lost: float
) -> FigureDistribution:
    """Take a total's mean and extremes from one turn's `scores`, which may be in fractions."""
    extremes = None if lost else (rounds * min(scores), rounds * max(scores))
    return replace(total, mean=rounds * mean(scores), extremes=extremes)


def _total(part: Part, player: int) -> Distribution:
    """The distribution of a player's final total, when they play alone."""
    solo = _alone(part, player)
    if not solo.is_series:
        solo = replace(solo, games=2, figures=())  # only a series keeps track of its totals
    return solved(solo).results or {}
