"""Solve a whole game, and give its answers by name, as `solve`, `compare` and `build` return them.

A game has *parts*, each with *figures*: the numbers that it asks for, such as the average score.
A *sweep* is one figure at each value of an input. A *match* is a part with several players.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dicebook import exact
from dicebook.documents.contents import MistakeAnswer, ReadingAnswers
from dicebook.errors import InputError
from dicebook.exact.figures import standard_deviation
from dicebook.game import Game, readings, usual_mistakes
from dicebook.game.expression import Value
from dicebook.game.model import Part, Words
from dicebook.progress import Progress
from dicebook.results.answers import (
    Chances,
    Expectation,
    PartAnswer,
    ScoreDistribution,
    SweepAnswer,
)
from dicebook.results.wording import label_of
from dicebook.simulation.estimates import simulate_sweep

# Joined to the seed, so that the sweeps get other random numbers than the parts, which use 0.
_SWEEPS_STREAM = 1


@dataclass(frozen=True)
class SolvedGame:
    """A game, with an answer for each of its parts and each of its sweeps."""

    game: Game
    answers: list[PartAnswer]
    sweeps: list[SweepAnswer]


def solve_exactly(game: Game, progress: Progress, *, ranges: bool = True) -> SolvedGame:
    """Solve each part and each sweep. `ranges` adds each figure's range in 95% of runs."""
    answers = solve_parts(game, progress, ranges=ranges)
    return SolvedGame(game, answers, [exact.solve_sweep(sweep, progress) for sweep in game.sweeps])


def solve_parts(game: Game, progress: Progress, *, ranges: bool = True) -> list[PartAnswer]:
    return [
        exact.solve_part(part, progress, ranges=ranges, both_seatings=True) for part in game.parts
    ]


def play_sweeps(
    game: Game, solved: list[SweepAnswer], games: Sequence[int], seed: int, progress: Progress
) -> list[SweepAnswer]:
    """Add a simulation to each sweep's exact answers. `games` has the number to play for each."""
    answers = []
    for number, (sweep, answer, count) in enumerate(zip(game.sweeps, solved, games, strict=True)):
        rng = np.random.default_rng([seed, _SWEEPS_STREAM, number])
        simulated = simulate_sweep(sweep, count, rng, progress)
        answers.append(replace(answer, simulated=simulated, games=count))
    return answers


def solve_readings(
    game: Game, answers: list[PartAnswer], progress: Progress, *, in_full: bool
) -> list[ReadingAnswers]:
    """Solve the game under each reading of its rules. The one in force comes first.

    A reading is one way to understand an ambiguous rule, such as one re-roll or any number of them.
    `answers` are those of the reading in force. A part that is alike in two is solved only once.
    `in_full` adds the usual ranges and both orders of play, which the instructor's key shows.
    """
    solved = dict(zip(game.parts, answers, strict=True))
    found = [ReadingAnswers(game, answers)]
    for _, reading in readings(game):
        for part in reading.parts:
            if part not in solved:
                solved[part] = exact.solve_part(
                    part, progress, ranges=in_full, both_seatings=in_full
                )
        if reading.settings != game.settings:
            found.append(ReadingAnswers(reading, [solved[part] for part in reading.parts]))
    return found


def solve_mistakes(game: Game, progress: Progress) -> list[MistakeAnswer]:
    """Solve the game as each of the usual mistakes would play it."""
    found = []
    for mistake in usual_mistakes(game):
        progress("Solving the usual mistakes", 0)
        try:
            found.append(MistakeAnswer(mistake, exact.expectations(mistake.part)))
        except InputError as error:  # a mistake may well make play endless
            found.append(MistakeAnswer(mistake, {}, error.cause))
    return found


def settings_of(game: Game) -> dict[str, float | str]:
    """The values of a game's settings and inputs, with fractions as floats."""
    values: dict[str, Value] = {setting.name: setting.value for setting in game.settings_shared}
    values |= {input_.name: input_.value for input_ in game.inputs}
    return {
        name: value if isinstance(value, str | int) else float(value)
        for name, value in values.items()
    }


def expectations(game: Game, answers: Sequence[PartAnswer]) -> dict[str, Expectation]:
    """Each figure's long-run mean, with its label, by its name."""
    return {
        figure.name: replace(answer.figures[figure.name].expected, label=label_of(part, figure))
        for part, answer in zip(game.parts, answers, strict=True)
        for figure in part.figures
    }


def odds_of(game: Game, answers: Sequence[PartAnswer]) -> dict[str, Expectation]:
    """The chance of each way that each match can end, with its label, by its name."""
    odds = {}
    for part, answer in zip(game.parts, answers, strict=True):
        if answer.odds:
            chances = [*answer.odds.wins, answer.odds.tie]
            for (name, label), chance in zip(match_results(part), chances, strict=True):
                odds[name] = replace(chance, label=label)
    return odds


def match_results(part: Part) -> list[tuple[str, str]]:
    """The name and label of each way that a match can end: each player's win, and then a tie."""
    wins = [
        (f"{part.player_name(player)}_Wins", f"{part.sheet}: {part.called(player)} wins")
        for player in range(len(part.players))
    ]
    return [*wins, (f"{part.name}_Tie", f"{part.sheet}: a tie")]


def distributions(game: Game, answers: Sequence[PartAnswer]) -> dict[str, ScoreDistribution]:
    """The distribution of each part's results, by its name."""
    found = {}
    for part, answer in zip(game.parts, answers, strict=True):
        for name, label, chances in _results_of(part, answer, game.words):
            deviation = standard_deviation(chances)
            found[name] = ScoreDistribution(
                label, list(chances), list(chances.values()), deviation, bool(answer.simulated)
            )
    return found


def _results_of(part: Part, answer: PartAnswer, words: Words) -> Iterator[tuple[str, str, Chances]]:
    """Yield a name, a label and chances: for each player's round, or else for a whole game."""
    if not part.is_series:  # a series has a goal, or several games
        for player, chances in enumerate(answer.turn_scores):
            label = f"{_seat_label(part, player)}: one {words.round}'s {words.score}"
            yield f"{part.player_name(player)}_Scores", label, chances
    elif part.goal:
        label = f"{part.sheet}: {words.rounds} in a game"
        yield f"{part.name}_Turns", label, answer.game_results or {}
    else:
        label = f"{_seat_label(part, 0)}: a game's final total"
        yield f"{part.player_name(0)}_Scores", label, answer.game_results or {}


def _seat_label(part: Part, player: int) -> str:
    return f"{part.sheet}, {part.called(player)}" if part.is_match else part.sheet
