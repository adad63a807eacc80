"""`solve` and `simulate`: a game's long-run answers, by exact mathematics or by playing it.

A *figure* is a number that the game file asks for, such as the average score. A *sweep* is one
figure at each value of an input.
"""

from dataclasses import asdict, replace

import numpy as np

from dicebook import exact, optimal
from dicebook.api import options
from dicebook.api.answers import (
    distributions,
    expectations,
    match_results,
    odds_of,
    play_sweeps,
    settings_of,
    solve_exactly,
)
from dicebook.api.delivery import open_table
from dicebook.api.loading import playable_game
from dicebook.api.notes import notes_on, notes_on_readings, notes_on_sweeps
from dicebook.api.optimum import optimum_of
from dicebook.api.options import File, Settings
from dicebook.api.results import GAME, GAMES, Simulation, Solution, SweepRow
from dicebook.errors import Note
from dicebook.game.model import Game
from dicebook.progress import Progress, silent
from dicebook.results.answers import Expectation, Mean, SweepAnswer
from dicebook.results.wording import best_play_method, label_of, leaders, long_run_verdict
from dicebook.results.wording.means import games_played
from dicebook.results.wording.sweeps import word_for_leader
from dicebook.simulation.estimates import simulate_part

# Joined to the seed, so that the parts get other random numbers than the sweeps, which use 1.
_PARTS_STREAM = 0


def solve(
    game: File = GAME,
    *,
    rounds: int | None = None,
    settings: Settings | None = None,
    csv: File | None = None,
    best_play: bool = True,
    force: bool = False,
    progress: Progress = silent,
) -> Solution:
    """Find a game's exact answers and its best play.

    `best_play=False` skips the search for the best strategy, which takes most of the time. The file
    `csv` gets a row for each value of each sweep or, in a game with no sweep, for each figure.
    `force` replaces that file even if it is open, was edited, or is not dicebook's.
    """
    loaded = playable_game(game, settings, rounds)
    with open_table(options.table_path(csv, game), force) as add_rows:
        solution = _solve_game(loaded, best_play, progress)
        add_rows(_as_table(solution))
    return solution


def simulate(
    game: File = GAME,
    *,
    games: int = GAMES,
    seed: int | None = None,
    rounds: int | None = None,
    settings: Settings | None = None,
    csv: File | None = None,
    force: bool = False,
    progress: Progress = silent,
) -> Simulation:
    """Estimate a game's answers by playing each part, and each value of a sweep, `games` times.

    With no `seed`, a fresh one is chosen and returned. The file `csv` gets a row for each value of
    each sweep or, in a game with no sweep, for each figure. `force` replaces that file even if it
    is open, was edited, or is not dicebook's.
    """
    games = options.games(games)
    seed = options.seed(seed)
    with open_table(options.table_path(csv, game), force) as add_rows:
        simulation = _simulate_game(playable_game(game, settings, rounds), games, seed, progress)
        add_rows(_as_table(simulation))
    return simulation


def _solve_game(game: Game, with_best_play: bool, progress: Progress) -> Solution:
    solved = solve_exactly(game, progress, ranges=False)  # without each figure's 95% range
    answers = solved.answers
    best_plays = optimal.best_play(game, progress) if with_best_play else []
    notes = notes_on(game, answers)
    for part, answer in zip(game.parts, answers, strict=True):
        if answer.odds:
            verdict = long_run_verdict(answer.odds, part)
            notes.append(Note(f"{part.sheet}. {verdict}", code="verdict"))
    notes += notes_on_sweeps(game, solved.sweeps)
    notes += [Note(method, code="best-play-method") for method in best_play_method(best_plays)]
    return Solution(
        settings=settings_of(game),
        figures=expectations(game, answers),
        odds=odds_of(game, answers),
        sweeps=_sweep_rows(game, solved.sweeps),
        optimal=[optimum_of(game, best) for best in best_plays],
        notes=notes,
        distributions=distributions(game, answers),
        warnings=list(game.warnings),
    )


def _simulate_game(game: Game, games: int, seed: int, progress: Progress) -> Simulation:
    figures: dict[str, Mean] = {}
    odds: dict[str, Mean] = {}
    for part_number, part in enumerate(game.parts):
        rng = np.random.default_rng([seed, _PARTS_STREAM, part_number])
        played = simulate_part(part, games, rng, progress)
        for figure in part.figures:
            mean = played.figures[figure.name]
            figures[figure.name] = replace(mean, label=label_of(part, figure))
        if played.tie:  # None unless there are several players
            shares = [*played.wins, played.tie]
            for (name, label), share in zip(match_results(part), shares, strict=True):
                odds[name] = replace(share, label=label)
    # A simulated sweep is shown beside its exact answers.
    solved = [exact.solve_sweep(sweep, progress) for sweep in game.sweeps]
    sweeps = play_sweeps(game, solved, [games] * len(solved), seed, progress)
    notes: list[str] = [*notes_on_readings(game), *notes_on_sweeps(game, sweeps)]
    for part in game.parts:
        how_many = games_played(part, games, game.words)
        notes.append(Note(f"{part.sheet}: each estimate is from {how_many}.", code="simulated"))
    rows = _sweep_rows(game, sweeps)
    return Simulation(
        seed, games, settings_of(game), figures, odds, rows, notes, list(game.warnings)
    )


def _sweep_rows(game: Game, answers: list[SweepAnswer]) -> list[SweepRow]:
    rows = []
    for sweep, answer in zip(game.sweeps, answers, strict=True):
        best = leaders(sweep, answer)
        for index, value in enumerate(sweep.values):
            mean = answer.simulated[index] if answer.simulated else None
            row = SweepRow(
                sweep=sweep.name,
                figure=sweep.figure.name,
                input=sweep.input,
                value=value,
                exact=answer.exact[index].value,
                simulated=mean.value if mean else None,
                low=mean.low if mean else None,
                high=mean.high if mean else None,
                best=index in best,
                word=word_for_leader(sweep),
            )
            rows.append(row)
    return rows


def _as_table(result: Solution | Simulation) -> list[list[object]]:
    """The rows of --csv: the sweeps, or in a game with none, the figures."""
    if result.sweeps:
        records = [asdict(row) for row in result.sweeps]
    else:
        named: list[tuple[str, Expectation | Mean]] = [
            *result.figures.items(),
            *result.odds.items(),
        ]
        records = [{"figure": name, **asdict(answer)} for name, answer in named]
    headings: list[object] = list(records[0])
    return [headings, *(list(record.values()) for record in records)]
