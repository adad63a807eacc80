"""Games of kinds that no template has, against brute force."""

from dataclasses import replace
from fractions import Fraction
from math import comb

import numpy as np
import pytest
from pytest import approx

from dicebook.exact import expectations, solve_part, solve_sweep
from dicebook.exact.solve import solve
from dicebook.exact.sums import sum_of, usual_sum
from dicebook.game import load_game
from dicebook.simulation import limits
from dicebook.simulation.games import Games
from dicebook.simulation.rollers import Roller
from dicebook.simulation.seat import Seat
from tests.exact.oracles import BruteForce, game_of, pig_turns, small_game

PARTS = {
    f"{name}-{part.name}": part
    for name, rounds in [
        ("threes", 1),
        ("coins", 2),
        ("bank-at-risk", 2),
        ("setback", None),
        ("best-sum", 1),
    ]
    for part in small_game(name, rounds).parts
}
PARTS["three-racers"] = game_of("""
    dice.die = { faces = [0, 1, 3] }
    turn.score = "die"
    strategies = { any = [], last = [{ when = "banked == 3 and die == 0", roll = true }] }
    parts = [{ players = ["any", "last", "any"], goal = 4 }]
""").parts[0]


@pytest.mark.slow(every=3)
@pytest.mark.parametrize("part", PARTS.values(), ids=PARTS)
def test_figures_and_odds_match_brute_force(part):
    answer, brute = solve_part(part), BruteForce(part)
    found = {name: figure.expected.value for name, figure in answer.figures.items()}
    assert answer.simulated is None
    assert found == approx(dict(brute.figures), abs=1e-7)
    if part.is_match:
        assert [chance.value for chance in answer.odds.wins] == approx(brute.wins, abs=1e-8)
        assert answer.odds.tie.value == approx(1 - sum(brute.wins), abs=1e-8)


@pytest.mark.parametrize(
    "when",
    [
        "banked + die < opponent + 2",
        "max(banked, opponent) - banked > die",
        "2 * banked < opponent + die",
        "(banked - opponent) % 3 == die",
        "(banked if die == 1 else opponent + 1) > opponent",
        "banked / (opponent + 1) < die / 3",
        "round > 2 and die < 3",
    ],
)
def test_standings_are_merged_only_where_they_play_alike(when):
    (part,) = game_of(f"""
        settings.rerolls = 1
        dice.die = 3
        turn.score = "die"
        strategies.watch = [{{ when = "{when}", roll = true }}]
        parts = [{{ players = ["watch", "watch"], rounds = 4 }}]
    """).parts
    brute = BruteForce(part)
    assert {name: figure.value for name, figure in expectations(part).items()} == approx(
        brute.figures
    )
    assert [chance.value for chance in solve_part(part).odds.wins] == approx(brute.wins)


def test_a_turn_without_a_limit_is_truncated_and_says_by_how_much():
    # With n dice left, a roll scores only if none dies, and then each die averages 8/3.
    means = [0]
    for n in (1, 2, 3):
        chances = [comb(n, left) * Fraction(3**left, 4**n) for left in range(n + 1)]
        later = sum(chance * mean for chance, mean in zip(chances, means, strict=False))
        means.append((chances[n] * n * Fraction(8, 3) + later) / (1 - chances[n]))
    average = expectations(small_game("drop-dead").parts[0])["Part1_Average"]
    assert average.fraction is None
    assert 0 < average.tolerance < 1e-9
    assert abs(average.value - means[3]) < average.tolerance


def test_counting_rolls_does_not_push_a_long_turn_past_the_limit():
    (part,) = game_of("""
        dice.dice = { sides = 6, count = 5 }
        turn.variables.total = "total + (0 if count(dice, 2, 5) else sum(dice))"
        turn.ends = [{ when = "count(dice, 2, 5) == size(dice)", score = "total" }]
        strategies.play = [{ drop = "face in (2, 5)" }]
        figures.Rolls.average = "rolls"
    """).parts
    longest_of_five = sum(1 - (1 - (2 / 3) ** rolls) ** 5 for rolls in range(200))
    assert expectations(part)["Part1_Rolls"].value == approx(longest_of_five, rel=1e-9)


def test_a_loop_that_is_seldom_left_is_still_solved_exactly():
    (part,) = game_of("""
        dice.die = 500
        turn.ends = [{ when = "die <= 2", score = "die" }]
        strategies.on = [{ roll = true }]
    """).parts
    assert expectations(part)["Part1_Average"].fraction == Fraction(3, 2)


def test_a_long_game_agrees_with_brute_force():
    part = load_game("difference", {"rerolls": 1, "sides": 2, "ahead": 0}, rounds=22).parts[2]
    found = {name: figure.value for name, figure in expectations(part).items()}
    assert found == approx(BruteForce(part).figures)


def test_a_fault_in_a_standing_that_cannot_arise_is_no_fault():
    (part,) = game_of("""
        dice.coin = { faces = [0, 1] }
        turn.score = "coin + 0 * (1 // (banked - 40))"
        parts = [{ rounds = 30 }]
    """).parts
    assert expectations(part)["Part1_Total"].value == approx(15)


def test_a_sweep_of_a_race_with_setbacks_matches_each_value_alone():
    (sweep,) = small_game("setback").sweeps
    alone = [BruteForce(sweep.part.with_inputs({"k": k})).figures["Part1_Turns"] for k in (1, 2)]
    answer = solve_sweep(sweep)
    assert [mean.value for mean in answer.exact[:2]] == approx(alone)
    assert all(sum(chances.values()) == approx(1) for chances in answer.scoring_turns)


def test_usual_ranges_hold_95_in_100_runs():
    part = load_game("difference").parts[2]
    table = Games(part, [Roller(Seat(part, player)) for player in (0, 1)], 4000, {})
    table.play(np.random.default_rng(1))
    answer = solve_part(part)
    for figure in part.figures:
        (low, high), runs = answer.figures[figure.name].usual, table.value(figure)
        assert np.mean((low <= runs) & (runs <= high)) > 0.94
        assert np.mean((low < runs) & (runs < high)) < 0.96


def test_sums_of_many_draws():
    binomial = {k: comb(1000, k) / 2**1000 for k in range(1001)}
    found = sum_of({-1: 0.5, Fraction(1, 2): 0.5}, 1000)
    assert all(
        p == approx(binomial[(total + 1000) * 2 // 3], abs=1e-14) for total, p in found.items()
    )
    assert sum(found.values()) == approx(1)
    awkward = {Fraction(1, 1009): 0.25, Fraction(1, 1013): 0.25, 1000: 0.5}
    assert usual_sum(awkward, 100) == approx((40_000, 60_000), abs=1)


@pytest.fixture
def few_states(monkeypatch):
    solve.cache_clear()
    monkeypatch.setattr(limits, "STATES", 200)
    yield
    solve.cache_clear()


def test_too_many_standings_fall_back_on_labelled_simulation(few_states):
    part = load_game("difference").parts[2]
    answer = solve_part(part)
    assert "more than 200 states" in answer.simulated
    assert answer.figures["Part3_P1_Total"].expected.fraction == Fraction(2200, 9)
    total, wins = answer.figures["Part3_P2_Total"].expected, answer.odds.wins[0]
    assert total.simulated and wins.simulated
    assert abs(total.value - 220.7113) < 2 * total.tolerance < 2
    assert abs(wins.value - 0.7554) < 2 * wins.tolerance < 0.05


def test_a_sweep_is_simulated_from_the_first_value_that_is_too_large(few_states):
    pig = load_game("pig")
    sweep = replace(pig.sweeps[1], swept=pig.inputs[0], values=(10, 900, 1000))  # the goal
    small, *large = solve_sweep(sweep).exact
    assert (small.value, small.simulated) == (approx(pig_turns(20, 10)), False)
    assert all(mean.simulated for mean in large)
    assert abs(large[1].value - pig_turns(20, 1000)) < 2 * large[1].tolerance < 2


def test_too_many_dice_fall_back_on_the_same_simulation_every_time():
    (part,) = game_of("""
        dice.pool = { sides = 100, count = 6 }
        turn.score = "sum(pool) + 0 * commonest(pool)"
        parts = [{ rounds = 2, games = 10 }]
    """).parts
    answer = solve_part(part)
    average = answer.figures["Part1_Average"]
    assert "a turn can go more than" in answer.simulated
    assert abs(average.expected.value - 606) < 2 * average.expected.tolerance
    assert average.usual == approx((544, 668), abs=6)
    assert answer == solve_part(part)
