import random
from dataclasses import replace
from statistics import fmean, stdev

import numpy as np
import pytest

from dicebook.errors import InputError
from dicebook.exact import expectations, solve_part, solve_sweep
from dicebook.game import load_game, templates
from dicebook.rules.reference import turn_scopes
from dicebook.simulation import estimates, table_roller
from dicebook.simulation.estimates import simulate_part, simulate_sweep
from dicebook.simulation.running_mean import RunningMean
from tests.exact.oracles import GAMES, game_of, small_game
from tests.rules.whole_games import gather, play_game

SMALL = sorted(path.stem for path in GAMES.glob("*.toml"))


def rng(seed=1):
    return np.random.default_rng(seed)


def agrees(estimate, answer):
    """Within twice the 95% margin, which is about four standard errors."""
    return abs(estimate.value - answer.value) <= estimate.high - estimate.low + 1e-9


def check(part, games):
    found, exact = simulate_part(part, games, rng()), expectations(part)
    assert found.figures.keys() == exact.keys()
    assert all(agrees(found.figures[name], exact[name]) for name in exact), part.name
    if odds := solve_part(part).odds:
        assert all(map(agrees, (*found.wins, found.tie), (*odds.wins, odds.tie))), part.name


@pytest.mark.parametrize("name", templates())
def test_templates_agree_with_the_exact_answers(name):
    for part in load_game(name).parts:
        check(part, 5000 if part.is_series else 500)


@pytest.mark.parametrize("name", SMALL)
@pytest.mark.parametrize(
    "states", [table_roller._MOST_STATES, 20, 0], ids=["table", "full", "none"]
)
def test_other_games_agree_with_and_without_a_table(name, states, monkeypatch):
    monkeypatch.setattr(table_roller, "_MOST_STATES", states)
    for part in small_game(name).parts:
        check(part, 8000)


@pytest.mark.parametrize("name", ["threes", "drop-dead"])
def test_the_reference_simulator_agrees_too(name):
    part, dice = small_game(name).parts[0], random.Random(1)
    single_dice = part.rules.single_dice
    games = [
        turn_scopes(part, list(play_game(part, lambda *at: dice.choice(single_dice[at[-1]].faces))))
        for _ in range(300)
    ]
    for figure in part.figures:
        runs = [float(gather(figure, game)) for game in games]
        gap = abs(fmean(runs) - expectations(part)[figure.name].value)
        assert gap < 4 * stdev(runs) / len(runs) ** 0.5


@pytest.mark.parametrize(("name", "number"), [("pig", 0), ("pig", 2), ("hog", 0)])
def test_sweeps_agree_with_the_exact_answers(name, number, monkeypatch):
    monkeypatch.setattr(estimates, "_ENTRIES_AT_ONCE", 5_000)
    sweep = load_game(name).sweeps[number]
    sweep, steps = replace(sweep, values=sweep.values[2:30:4]), []
    found = simulate_sweep(sweep, 1000, rng(), lambda step, done: steps.append(done))
    assert all(map(agrees, found, solve_sweep(sweep).exact))
    assert len(found) == len(sweep.values)
    assert steps == sorted(steps) and len(steps) > 2 and steps[-1] == 1


def test_the_goal_can_be_swept():
    pig = load_game("pig")
    sweep = replace(pig.sweeps[2], swept=pig.inputs[0], values=(10, 50))
    assert sweep.input == "goal"
    assert all(map(agrees, simulate_sweep(sweep, 4000, rng()), solve_sweep(sweep).exact))


def test_the_seed_settles_the_result():
    part = load_game("pig").parts[1]
    assert simulate_part(part, 200, rng()) == simulate_part(part, 200, rng())
    assert simulate_part(part, 200, rng()) != simulate_part(part, 200, rng(2))


def test_an_interval_is_the_same_however_the_values_arrive():
    values = 1e9 + rng().normal(size=1000)
    estimate = RunningMean().add(values[:10]).add(values[10:]).estimate()
    assert estimate.value == pytest.approx(values.mean(), abs=1e-5)
    assert estimate.high - estimate.value == pytest.approx(
        1.96 * stdev(values) / 1000**0.5, rel=1e-3
    )


def test_an_event_never_seen_still_has_an_interval():
    estimate = RunningMean().add(np.zeros(1000)).estimate(share=True)
    assert (estimate.value, estimate.low) == (0, pytest.approx(0, abs=1e-12))
    assert estimate.high == pytest.approx(0.0038, abs=1e-4)


def test_endless_play_is_an_error_and_not_a_hang(monkeypatch):
    monkeypatch.setattr("dicebook.game.limits.ROUNDS", 100)
    (race,) = game_of("dice.die = 6\nturn.score = 0\nparts = [{ goal = 5 }]").parts
    with pytest.raises(InputError, match="without reaching the goal"):
        simulate_part(race, 10, rng())
    (turn,) = game_of("dice.die = 6\nturn.score = 0\nstrategies.on = [{ roll = true }]").parts
    with pytest.raises(InputError, match="may never end"):
        simulate_part(turn, 10, rng())
