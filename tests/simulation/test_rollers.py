"""The table roller against the direct one, and both as a check of the exact solver."""

from collections import Counter
from math import sqrt

import numpy as np
import pytest

from dicebook.exact import expectations
from dicebook.exact.solve import solve
from dicebook.game import load_game, templates
from dicebook.simulation.dice_outcomes import OutcomeLister
from dicebook.simulation.estimates import simulate_part
from dicebook.simulation.games import Games
from dicebook.simulation.rollers import DirectRoller
from dicebook.simulation.seat import SCORE, Seat
from dicebook.simulation.table_roller import TableRoller
from tests.exact.oracles import GAMES, game_of, small_game
from tests.random_games import random_game

TURNS = 4000
MIXED_DICE = """
settings.rerolls = 2
dice.small = { sides = 4, count = 3, fewest = 1 }
dice.loaded = { sides = 3, weights = [1, 3, 2] }
turn.score = "10 * sum(small) + loaded + banked"
strategies.on = { first = { small = 2 }, rules = [{ when = "loaded < 3", keep = "face > 2" }] }
"""
CASES = {
    "mixed dice": game_of(MIXED_DICE),
    **{name: load_game(name) for name in templates()},
    **{file.stem: small_game(file.stem) for file in sorted(GAMES.glob("*.toml"))},
    **{f"random {seed}": random_game(seed) for seed in range(20)},
}


def seats_with_a_table(game):
    seats = [Seat(part, player) for part in game.parts for player in range(len(part.players))]
    return [seat for seat in seats if TableRoller.suits(seat)]


def count_endings(roller, seed):
    """How often each standing led to each score and notes."""
    banked = np.arange(TURNS) % 3
    standings = {"round": np.array([1]), "banked": banked, "opponent": np.array([1])}
    endings = roller.play(standings, TURNS, np.random.default_rng(seed))
    fields = [endings.field(field).tolist() for field in range(SCORE, roller.seat.ending_fields)]
    return Counter(zip(banked.tolist(), *fields, strict=True))


@pytest.mark.parametrize("name", ["pig", "family-pig", "snakes-and-ladders", "all-six"])
def test_with_one_die_a_seed_gives_both_rollers_the_same_games(name):
    def play(part, roller):
        rollers = [roller(Seat(part, player)) for player in range(len(part.players))]
        games = Games(part, rollers, 200, {})
        totals = games.play(np.random.default_rng(1)).totals
        return totals.tolist(), [games.value(figure).tolist() for figure in part.figures]

    for part in load_game(name).parts:
        assert play(part, TableRoller) == play(part, DirectRoller)


@pytest.mark.parametrize("name", [name for name in CASES if seats_with_a_table(CASES[name])])
def test_both_rollers_give_each_ending_as_often(name):
    for seat in seats_with_a_table(CASES[name]):
        by_table = count_endings(TableRoller(seat), seed=1)
        directly = count_endings(DirectRoller(seat), seed=2)
        for ending in by_table | directly:
            standard_error = sqrt(by_table[ending] + directly[ending])
            assert abs(by_table[ending] - directly[ending]) < 4.5 * standard_error, ending


@pytest.fixture
def no_cached_solutions():
    solve.cache_clear()
    yield
    solve.cache_clear()


def test_a_wrong_chance_in_the_solver_is_not_echoed(monkeypatch, no_cached_solutions):
    part = load_game("pig", {"goal": 30}).parts[1]
    (figure,) = (figure.name for figure in part.figures if figure.name.endswith("_Turns"))

    def simulated():
        return simulate_part(part, 4000, np.random.default_rng(1)).figures[figure]

    estimate = simulated()
    assert estimate.low < expectations(part)[figure].value < estimate.high

    right_outcomes = OutcomeLister.outcomes

    def too_many_ones(lister, rolled):
        sides, _ = right_outcomes(lister, rolled)
        return sides, np.array([2, 1, 1, 1, 1, 1]) / 7

    monkeypatch.setattr(OutcomeLister, "outcomes", too_many_ones)
    solve.cache_clear()
    assert simulated() == estimate
    assert expectations(part)[figure].value > 1.5 * estimate.high
