"""The room that a sheet needs, against tails that are known in closed form or simulated."""

import numpy as np
import pytest
from pytest import approx

import dicebook
from dicebook.exact import find_room
from dicebook.exact.trials import Trials
from dicebook.game import load_game
from dicebook.results.room import Room
from dicebook.simulation.games import Games
from dicebook.simulation.rollers import DirectRoller
from dicebook.simulation.seat import Seat
from tests.exact.oracles import game_of

RISK = 1e-6


@pytest.mark.parametrize("rounds", [1, 100, 10_000])
def test_the_fewest_columns_come_from_the_exact_tail(rounds):
    room = find_room(load_game("difference", rounds=rounds).parts[0], RISK)
    # Half of all rolls have a difference of 1 or 2.
    assert room.risk == approx(rounds / 2 ** room.capacities[0])
    assert room.risk < RISK <= 2 * room.risk


def test_each_player_gets_room_for_their_worst_standing():
    room = find_room(load_game("difference").parts[2], RISK)
    assert room.capacities == (28, 48)
    assert room.risk == approx(100 * (1 / 2) ** 28 + 100 * (2 / 3) ** 48)


def test_a_limit_in_the_rules_or_the_strategy_leaves_no_risk():
    assert find_room(load_game("difference", {"rerolls": 1}).parts[2], RISK) == Room((2, 2), 0)
    assert find_room(load_game("de-mere").parts[1], RISK) == Room((24,), 0)
    assert find_room(load_game("difference", {"rerolls": 500}).parts[0], RISK).capacities == (27,)


def test_a_series_of_single_rolls_needs_a_row_for_each():
    (part,) = game_of('dice.a = 6\nturn.score = "a"\nparts = [{ rounds = 3, games = 7 }]').parts
    assert find_room(part, RISK) == Room((21,), 0)


@pytest.mark.parametrize("number", [0, 2, 3])
def test_a_series_gets_a_modest_margin_over_its_usual_length(number):
    part, rng = load_game("pig", {"goal": 30}).parts[number], np.random.default_rng(1)
    rollers = [DirectRoller(Seat(part, player)) for player in range(len(part.players))]
    Games(part, rollers, 100 * part.games, {}).play(rng)
    usual = sum(roller.going_on.all.sum() for roller in rollers) / 100
    room = find_room(part, RISK)
    assert room.risk < RISK
    assert 1.3 * usual < room.capacities[0] < 3 * usual


def test_a_game_too_large_to_solve_gets_a_margin():
    text = """
        dice.pool = { sides = 100, count = 6 }
        dice.coin = 2
        turn.score = "sum(pool) + 0 * commonest(pool)"
        strategies.on = [{ when = "coin == 1", roll = true }]
    """
    assert 27 <= find_room(game_of(text).parts[0], RISK).capacities[0] <= 60
    assert find_room(game_of(f"settings.rerolls = 3\n{text}").parts[0], RISK) == Room((4,), 0)
    race = game_of(text + "parts = [{ goal = 1500, games = 10 }]").parts[0]
    assert 200 < find_room(race, RISK).capacities[0] < 500


NO_MEAN_ABOVE_3 = """
inputs.k = { value = 7, min = 0, max = 14 }
dice.coin = { faces = ["heads", "tails"] }
turn.variables.pot = { start = 1, next = "pot * 2" }
turn.score = "pot if k > 3 else k"
turn.choices = []
strategies.go = [{ when = "coin == 'tails'", roll = true }]
parts = [{ rounds = 5 }]
"""


def test_a_part_with_no_finite_mean_is_still_solved_for_other_inputs():
    trials = Trials(game_of(NO_MEAN_ABOVE_3), [False], RISK)
    room = trials.of(0, {"k": 8}).room
    assert room == trials.as_built[0].room
    assert room.risk == approx(5 / 2 ** room.capacities[0])


@pytest.mark.parametrize("k", [1, 7, 13])
def test_a_mean_that_is_infinite_for_only_some_inputs_does_not_stop_the_build(k, tmp_path):
    figures = 'figures.Rolls.average = "rolls"\nfigures.Prize.average = "score"'
    game = tmp_path / "pot.toml"
    rules = NO_MEAN_ABOVE_3.replace("k > 3 else k", "k > 12 else 1")
    game.write_text(f"format = 1\n{rules}{figures}")
    written = dicebook.build(game, settings={"k": k}, seed=1, out=tmp_path)
    assert written.expected["Part1_Prize"].value == approx(1 if k <= 12 else float("inf"))


def test_a_mean_that_is_infinite_as_built_is_left_out_of_every_trial():
    figures = 'figures.Rolls.average = "rolls"\nfigures.Prize.average = "score"'
    trials = Trials(game_of(NO_MEAN_ABOVE_3 + figures), [False], RISK)
    assert trials.of(0, {"k": 3}).answers == approx({"Part1_Rolls": 2})
