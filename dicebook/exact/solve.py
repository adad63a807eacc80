"""Choose how to solve a part. Players who do not watch each other are solved one at a time."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np

from dicebook.errors import InputError
from dicebook.exact.distribution import (
    Distribution,
    chances_below,
    chances_of,
    distribution_of,
    highest_of,
    mean,
    mirrored,
    sum_of,
)
from dicebook.exact.independent_turns import IndependentPlayer, standing_read
from dicebook.exact.solution import FigureDistribution, PartSolution, game_figure
from dicebook.exact.whole_game import solve_together
from dicebook.game.expression import Kind, Name
from dicebook.game.model import Part
from dicebook.simulation.encoding import Column, column_of
from dicebook.simulation.expressions import apply
from dicebook.simulation.limits import GAME, TooLarge, check_steps
from dicebook.simulation.seat import needs_other


@lru_cache(maxsize=128)  # enough to keep each player's solutions while all inputs are tried
def solve(part: Part) -> PartSolution | TooLarge:
    """A part's solution, or why it has none. The audit, the room and the answers all ask."""
    try:
        return _solve(part)
    except TooLarge as reason:
        return reason.with_traceback(None)


def solved(part: Part) -> PartSolution:
    if isinstance(solution := solve(part), TooLarge):
        raise solution
    return solution


def independent_figures(part: Part) -> dict[str, FigureDistribution]:
    """The figures of turns that are the same whatever the rest of the game does."""
    players = [] if part.is_series else range(len(part.players))
    alike = [alone(part, each) for each in players if not standing_read(part, each)]
    return {name: found for solo in alike for name, found in _own_figures(solo).items()}


@lru_cache(maxsize=16)
def _own_figures(solo: Part) -> dict[str, FigureDistribution]:
    """Trying another player's inputs asks for these again and again."""
    return IndependentPlayer(solo, 0).figures(None)


def alone(part: Part, player: int) -> Part:
    """One player's turns, with nobody else at the table."""
    own = [] if part.is_series else [each for each in part.figures if each.player == player]
    figures = tuple(replace(figure, player=0) for figure in own)
    strategy = part.players[player]
    # Dropping the inputs that this player ignores lets a sweep over them reuse the solution.
    used = part.names_used(player) | (part.goal.names if part.goal else frozenset())
    inputs = {name: value for name, value in part.rules.inputs.items() if name in used}
    return replace(
        part, players=(strategy,), figures=figures, rules=replace(part.rules, inputs=inputs)
    )


def _solve(part: Part) -> PartSolution:
    reads = [standing_read(part, player) for player in range(len(part.players))]
    apart = part.is_match and not any("opponent" in names for names in reads)
    if part.goal:
        if apart and all(f.expression.names.isdisjoint({"score", "other"}) for f in part.figures):
            # One player may never reach the goal alone, in a race that still ends.
            with suppress(InputError):
                return _race_apart(part)
    elif not any(reads) or (apart and (part.is_series or not any(map(needs_other, part.figures)))):
        return _rounds_apart(part)
    solution = solve_together(part)
    return replace(solution, figures={**solution.figures, **independent_figures(part)})


def _race_apart(part: Part) -> PartSolution:
    """The first to need the fewest turns wins."""
    solos = [solved(alone(part, player)) for player in range(len(part.players))]
    needs = [solo.results or {} for solo in solos]
    rounds = np.arange(1, int(max(map(max, needs))) + 1)
    just = np.array([[each.get(round_, 0.0) for round_ in rounds.tolist()] for each in needs])
    at_least = just[:, ::-1].cumsum(axis=1)[:, ::-1]
    more = at_least - just
    wins = np.array(
        [more[:p].prod(0) * just[p] * at_least[p + 1 :].prod(0) for p in range(len(just))]
    )
    winner, turns = np.arange(len(wins)).repeat(len(rounds)), np.tile(rounds, len(wins))
    lost, figures = sum(solo.lost for solo in solos), {}
    for figure in part.figures:
        names = {"won": (winner == figure.player).astype(np.int64), "turns": turns}
        figures[figure.name] = game_figure(part, figure, names, wins.ravel(), lost)
    steps = sum(solo.steps for solo in solos)
    results, first_turns = distribution_of(turns, wins.ravel()), [solo.turns[0] for solo in solos]
    return PartSolution(figures, first_turns, results, wins.sum(1).tolist(), lost, steps)


def _rounds_apart(part: Part) -> PartSolution:
    players, rounds = range(len(part.players)), part.rounds or 1
    alike = {
        each: IndependentPlayer(part, each) for each in players if not standing_read(part, each)
    }
    solos = {each: solved(alone(part, each)) for each in players if each not in alike}
    turns = [alike[each].scoring if each in alike else solos[each].turns[0] for each in players]
    lost = sum(s.turn.lost * rounds for s in alike.values()) + sum(s.lost for s in solos.values())
    figures = {name: found for solo in solos.values() for name, found in solo.figures.items()}
    for player, each in alike.items():
        figures |= each.figures(_best_other(part, [turn.scores for turn in turns], player))
    if not (part.is_match or part.is_series):
        return PartSolution(figures, turns, None, [], lost)
    finals = [sum_of(turns[p].scores, rounds) if p in alike else _final(part, p) for p in players]
    for figure in part.figures if part.is_series else ():
        names, chances = _finishes(part, finals, figure.player, with_other=needs_other(figure))
        found = game_figure(part, figure, names, chances, lost)
        if figure.player in alike and figure.expression.tree == Name("score", Kind.NUMBER):
            found = replace(found, mean=rounds * mean(turns[figure.player].scores))
        figures[figure.name] = found
    finishes = [_finishes(part, finals, player) for player in players if part.is_match]
    wins = [sum(chances[names["won"] == 1].tolist()) for names, chances in finishes]
    return PartSolution(figures, turns, finals[0] if part.is_series else None, wins, lost)


def _final(part: Part, player: int) -> Distribution:
    """A player's final score, which only a series keeps track of."""
    solo = alone(part, player)
    return solved(solo if solo.is_series else replace(solo, games=2, figures=())).results or {}


def _best_other(part: Part, distributions: Sequence[Distribution], player: int) -> Distribution:
    others = [each for other, each in enumerate(distributions) if other != player]
    if len(others) < 2:
        return others[0] if others else {0: 1}
    if part.rules.lowest_wins:
        return mirrored(highest_of([mirrored(each) for each in others]))
    return highest_of(others)


def _finishes(
    part: Part, finals: Sequence[Distribution], player: int, *, with_other: bool = False
) -> tuple[dict[str, Column], Column]:
    """Each way that a game can end for one player, as the names that a figure sees."""
    own, others = finals[player], _best_other(part, finals, player)
    scores, chances, turns = column_of(own), chances_of(own), column_of([part.rounds])
    if with_other:
        check_steps(len(own) * len(others), GAME)
        score, other = scores.repeat(len(others)), np.tile(column_of(others), len(own))
        won = apply("<" if part.rules.lowest_wins else ">", score, other).astype(np.int64)
        both = np.outer(chances.astype(float), chances_of(others).astype(float)).ravel()
        return {"score": score, "other": other, "won": won, "turns": turns}, both
    if part.rules.lowest_wins:
        beats = np.array(chances_below(mirrored(others), [-score for score in own]))
    else:
        beats = np.array(chances_below(others, list(own)))
    names = {"score": np.tile(scores, 2), "won": np.repeat([1, 0], len(own)), "turns": turns}
    return names, np.concatenate([chances * beats, chances * np.maximum(1 - beats, 0)])
