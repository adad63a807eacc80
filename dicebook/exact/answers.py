"""A part's long-run answers: exact where the limits allow, and simulated where not.

A "part" is one way to play the game: who plays, for how long, and the "figures" to report, such as
the average score. `solve` gives its distributions, or else a `TooLarge`, whose `what` says whether
one TURN or only the whole game has too many states. A solution's `lost` is the chance left out by
cutting off endless play, and becomes the tolerance of the odds.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import permutations

from dicebook.errors import InputError
from dicebook.exact.figures import as_chances, as_expectation, figure_answer
from dicebook.exact.simulated import sample_figures, sample_part
from dicebook.exact.solution import FigureDistribution, PartSolution
from dicebook.exact.solve import independent_figures, solve
from dicebook.game.model import Part
from dicebook.game.turn_model import Strategy
from dicebook.progress import Progress, silent
from dicebook.results.answers import Expectation, FigureAnswer, Odds, PartAnswer, average
from dicebook.simulation.limits import TURN, TooLarge

_MOST_SEATINGS = 24  # every order of four different strategies
_MOST_SIMULATED_SEATINGS = 6  # or of three


def solve_part(
    part: Part, progress: Progress = silent, *, ranges: bool = True, both_seatings: bool = False
) -> PartAnswer:
    """Every figure's expectation, the distributions of scores, and a match's odds.

    With `ranges`, each figure also gets the range that holds 95% of runs. With `both_seatings`,
    a match is also solved with its players in the other orders.
    """
    progress(f"Solving {part.title}", 0.0)
    solution = solve(part)
    if isinstance(solution, TooLarge):  # it is returned, and not raised
        found = _simulated_answer(part, solution, progress)
    else:
        found = _exact_answer(part, solution, ranges, progress)
    if found.odds:
        odds = replace(
            found.odds,
            players=part.all_called,
            players_alike=part.players_alike,
            seats_matter=part.seats_matter,
        )
        # Two players can simply change places. For more, the odds are averaged over every order.
        if both_seatings and len(part.players) == 2:
            odds = replace(odds, exchanged=_with_seats_exchanged(part, odds, progress))
        elif both_seatings and odds.seats_matter and not odds.players_alike:
            odds = replace(odds, over_seatings=_over_seatings(part, odds, progress))
        found = replace(found, odds=odds)
    progress(f"Solving {part.title}", 1.0)
    return found


def expectations(part: Part) -> dict[str, Expectation]:
    """Each figure's long-run value, by its name."""
    answer = solve_part(part, ranges=False)
    return {name: figure.expected for name, figure in answer.figures.items()}


def long_run_of(part: Part) -> dict[str | int, float]:
    """As floats: each finite figure by its name, and each player's chance to win by their number.

    It has only what can be solved, and so is empty if the part is too large.
    """
    solution = solve(part)
    if isinstance(solution, TooLarge):
        return {}
    found: dict[str | int, float] = {}
    for name, answer in _solved_figures(part, solution.figures, ranges=False).items():
        if math.isfinite(answer.expected.value):
            found[name] = answer.expected.value
    for player, chance in enumerate(solution.wins):
        found[player] = float(chance)
    return found


def _solved_figures(
    part: Part, solved: Mapping[str, FigureDistribution], *, ranges: bool
) -> dict[str, FigureAnswer]:
    return {
        figure.name: figure_answer(part, figure, solved[figure.name], with_range=ranges)
        for figure in part.figures
        if figure.name in solved
    }


def _exact_answer(
    part: Part, solution: PartSolution, ranges: bool, progress: Progress
) -> PartAnswer:
    """Put a solution into results. Any figure that it lacks is simulated."""
    figures = _solved_figures(part, solution.figures, ranges=ranges)
    unsolved = tuple(figure for figure in part.figures if figure.name not in figures)
    sample = None
    if unsolved:
        sample = sample_figures(replace(part, figures=unsolved), progress)
        figures |= sample.figures
    return PartAnswer(
        figures={figure.name: figures[figure.name] for figure in part.figures},
        turn_scores=tuple(as_chances(turn.scores) for turn in solution.turns),
        game_results=as_chances(solution.results) if solution.results else None,
        odds=_odds(part, solution) if part.is_match else None,
        games_simulated=sample.games if sample else 0,
    )


def _simulated_answer(part: Part, reason: TooLarge, progress: Progress) -> PartAnswer:
    """Simulate a part. If only the game is too large, some figures of turns can still be exact."""
    sampled = sample_part(part, reason, progress)
    if reason.what == TURN:
        return sampled
    try:
        solved = independent_figures(part)
    except TooLarge:
        return sampled
    return replace(sampled, figures=sampled.figures | _solved_figures(part, solved, ranges=True))


def _odds(part: Part, solution: PartSolution) -> Odds:
    wins = tuple(as_expectation(chance, solution.lost) for chance in solution.wins)
    if part.goal:  # the first to reach it wins at once, so there are no ties
        return Odds(wins, as_expectation(0))
    tie = abs(1 - sum(solution.wins))  # rounding can leave it just below 0
    return Odds(wins, as_expectation(tie, solution.lost))


def _with_seats_exchanged(part: Part, odds: Odds, progress: Progress) -> Odds | None:
    """The odds of a two-player match when the other strategy goes first."""
    if odds.players_alike:
        return odds
    if not odds.seats_matter:
        return replace(odds, wins=odds.wins[::-1])
    try:
        return _odds_in_order(part, part.players[::-1], progress)
    except InputError:  # the file need not be playable in an order that it does not ask for
        return None


def _over_seatings(
    part: Part, odds: Odds, progress: Progress
) -> tuple[tuple[str, Expectation], ...]:
    """Each strategy's label and its chance to win, averaged over every order of play.

    It is empty if there are too many orders, or the file cannot be played in one of them.
    """
    orders = list(dict.fromkeys(permutations(part.players)))
    most = _MOST_SIMULATED_SEATINGS if odds.tie.simulated else _MOST_SEATINGS
    if len(orders) > most:
        return ()
    wins: dict[Strategy, list[Expectation]] = {strategy: [] for strategy in part.players}
    for order in orders:
        try:
            in_order = odds if order == part.players else _odds_in_order(part, order, progress)
        except InputError:
            return ()
        for strategy, chance in zip(order, in_order.wins, strict=True):
            wins[strategy].append(chance)
    return tuple((strategy.label, average(*chances)) for strategy, chances in wins.items())


def _odds_in_order(part: Part, order: tuple[Strategy, ...], progress: Progress) -> Odds:
    odds = solve_part(replace(part, players=order, figures=()), progress).odds
    assert odds, "a match has odds"
    return odds
