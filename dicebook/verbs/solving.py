"""dicebook solve and dicebook simulate."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from dicebook import exact
from dicebook.game.model import Game, Part
from dicebook.outcomes import Expectation, Mean, Optimum, Simulation, Solution, SweepRow
from dicebook.play.mass import simulate_part
from dicebook.progress import Progress
from dicebook.results import BestPlay, Estimate, SweepAnswer
from dicebook.verbs import study
from dicebook.verbs.tables import open_table
from dicebook.wording import best_play_summary, label_of, leaders, sweep_finding


def solve(game: Game, csv: Path | None, progress: Progress) -> Solution:
    answers = study.solve_parts(game, progress)
    sweeps = [exact.solve_sweep(sweep, progress) for sweep in game.sweeps]
    odds = {
        name: study.expectation(label, chance)
        for part, answer in zip(game.parts, answers, strict=True)
        if answer.odds
        for (name, label), chance in zip(
            _results(part), [*answer.odds.wins, answer.odds.tie], strict=True
        )
    }
    solution = Solution(
        settings=study.settings_of(game),
        figures=study.expectations(game, answers),
        odds=odds,
        sweeps=_sweep_rows(game, sweeps),
        optimal=[_optimum(game, best) for best in exact.best_play(game, progress)],
        notes=[*study.notes_on(game, answers), *map(sweep_finding, game.sweeps, sweeps)],
    )
    _save(csv, solution.sweeps, solution.figures, solution.odds)
    return solution


def simulate(game: Game, games: int, seed: int, csv: Path | None, progress: Progress) -> Simulation:
    figures: dict[str, Mean] = {}
    odds: dict[str, Mean] = {}
    for number, part in enumerate(game.parts):
        played = simulate_part(part, games, np.random.default_rng([seed, 0, number]), progress)
        for figure in part.figures:
            figures[figure.name] = _mean(label_of(part, figure), played.figures[figure.name])
        if played.tie:
            shares = zip(_results(part), [*played.wins, played.tie], strict=True)
            odds |= {name: _mean(label, share) for (name, label), share in shares}
    sweeps = study.play_sweeps(game, games, seed, progress)
    notes = [
        *(each.meaning for each in game.readings_used),
        *map(sweep_finding, game.sweeps, sweeps),
    ]
    rows = _sweep_rows(game, sweeps)
    _save(csv, rows, figures, odds)
    return Simulation(seed, games, study.settings_of(game), figures, odds, rows, notes)


def _results(part: Part) -> list[tuple[str, str]]:
    """The name and label of each way that a match can end."""
    wins = [
        (f"{part.player_name(player)}_Wins", f"{part.sheet}: player {player + 1} wins")
        for player in range(len(part.players))
    ]
    return [*wins, (f"{part.name}_Tie", f"{part.sheet}: a tie")]


def _mean(label: str, estimate: Estimate) -> Mean:
    return Mean(label, estimate.mean, estimate.low, estimate.high)


def _sweep_rows(game: Game, answers: list[SweepAnswer]) -> list[SweepRow]:
    rows = []
    for sweep, answer in zip(game.sweeps, answers, strict=True):
        best, what = leaders(sweep, answer), (sweep.name, sweep.figure.name, sweep.input)
        for at, value in enumerate(sweep.values):
            seen = answer.simulated[at] if answer.simulated else None
            mean, low, high = (seen.mean, seen.low, seen.high) if seen else (None, None, None)
            rows.append(SweepRow(*what, value, answer.exact[at].value, mean, low, high, at in best))
    return rows


def _optimum(game: Game, best: BestPlay) -> Optimum:
    values = [study.expectation(best.measure, best.value)] if best.value else []
    for reply in best.replies:
        label = f"Best reply to '{reply.against}', as player {reply.player + 1}"
        values.append(study.expectation(label, reply.wins))
    advice = [f"{each.situation}: {' or '.join(each.moves)}" for each in best.policy.advice]
    advice = ["Follow the first line that fits."] * (len(advice) > 1) + advice
    pairs: dict[str, dict[str, float]] = {}
    if table := best.head_to_head:
        for first, row in zip(table.labels, table.first_wins, strict=True):
            pairs[first] = dict(zip(table.labels, row, strict=True))
    return Optimum(list(best.parts), values, [*best_play_summary(game, best), *advice], pairs)


def _save(
    csv: Path | None, sweeps: Sequence[SweepRow], *groups: Mapping[str, Expectation | Mean]
) -> None:
    """The sweeps, or in a game with none, the figures."""
    if csv:
        records = [asdict(row) for row in sweeps]
        figures = (pair for group in groups for pair in group.items())
        records = records or [{"figure": name, **asdict(each)} for name, each in figures]
        with open_table(csv) as add:
            add([list(records[0]), *(list(record.values()) for record in records)])
