"""Generated sentences stay true of odd games."""

from dataclasses import replace

import pytest

import dicebook
from dicebook.documents import sentences
from dicebook.documents.contents import PartRun
from dicebook.exact import solve_part
from dicebook.game import load_game
from dicebook.results.answers import Expectation, Mean, SweepAnswer
from dicebook.results.best_play import BestPlay, Reply
from dicebook.results.wording.best_play import best_play_summary
from dicebook.results.wording.means import accuracy
from dicebook.results.wording.sweeps import best_of_sweep
from tests.documents.reading import text_of
from tests.games import game_file, game_from

RUN = PartRun(
    [[]], [], winner=None, unfinished=0, is_by_roll=False, room=[1], chance_of_cut_off=None
)


def one_roll(score="die", sides=6, part=""):
    return f"dice.die.sides = {sides}\nturn.score = '{score}'\n[[parts]]\n{part}"


@pytest.mark.parametrize(
    ("score", "sides", "said"),
    [
        ("0 if die == 1 else 10", 2, "can only score 0 or 10, and each is equally likely."),
        ("5", 6, "One round always scores 5."),
        ("2 * die", 20, "has 20 possible results between 2 and 40, and each is equally likely."),
        ("0 if die < 3 else 10", 3, "is 0, at 66.7%. It can only be 0 or 10."),
        ("0 if die < 3 else die", 5, "is 0, at 40.0%. It is never 1 or 2."),
        ("die // 2", 20, "is any of 9 values between 1 and 9, at 10.0% each."),
        ("die / 1000", 2, "can only score 0.001 or 0.002, and each is equally likely."),
    ],
)
def test_the_shape_of_a_score(score, sides, said):
    game = game_from(one_roll(score, sides))
    assert sentences.about_scores(game, game.parts[0], solve_part(game.parts[0])).endswith(said)


def test_a_simulation_does_not_say_always_or_never():
    game = game_from(one_roll("5"))
    answer = replace(solve_part(game.parts[0]), simulated="It is too large.")
    assert sentences.about_scores(game, game.parts[0], answer).startswith("In the simulation,")


def test_accuracy_is_never_overstated():
    said = [accuracy(tolerance) for tolerance in (1e-9, 1.3e-8, 0.25)]
    assert said == ["to 9 decimal places", "to 7 decimal places", "to within 0.25"]


@pytest.mark.parametrize(
    ("wins", "said"),
    [
        (4 / 7 + 1e-10, "57.14% of games, which that player's strategy already does."),
        (4 / 7 + 1e-5, "57.144% of games, up from 57.143%."),
        (0.6, "60.00% of games, up from 57.14%."),
    ],
)
def test_a_best_reply_is_never_up_from_itself(wins, said):
    reply = Reply("Other", 0, Expectation(wins, tolerance=1e-9), Expectation(4 / 7))
    best = BestPlay("match", ("Part3",), "", replies=(reply,))
    assert best_play_summary(load_game("difference"), best)[0].endswith(said)


def test_a_strategy_just_short_of_the_best_does_not_look_equal_to_it():
    best = BestPlay("mean", ("Part1",), "Best", Expectation(2.5), (("It", Expectation(2.49999)),))
    assert "'It' gets 2.49999." in best_play_summary(load_game("difference"), best)[1]


@pytest.mark.parametrize(
    ("means", "said"),
    [
        ([3], "Only n = 1 was tried"),
        ([3, 3], "Every value of n that was tried gives the same result"),
        ([1, 3, 3], "The best of those tried is n = 2 or 3 "),
        ([1, *[3] * 8], "The best of those tried is n = any of 8 values between 2 and 9 "),
    ],
)
def test_ties_in_a_sweep(means, said):
    sweep = replace(load_game("hog").sweeps[0], values=tuple(range(1, len(means) + 1)))
    answer = SweepAnswer(list(map(Expectation, means)), [Mean(m, m, m) for m in means])
    assert best_of_sweep(sweep, answer).startswith(said)


@pytest.mark.parametrize("lowest_is_best", [False, True])
@pytest.mark.parametrize(
    ("simulated", "said"),
    [
        ((1, 9, 5), "enough to show"),
        ((1, 9, 8), "apart from 3."),
        ((1, 5, 9), "pointed to 3 instead"),
        ((4, 5, 9), "pointed to 3 instead"),
    ],
)
def test_whether_the_simulation_bears_out_the_best_value(lowest_is_best, simulated, said):
    sweep = replace(load_game("hog").sweeps[0], values=(1, 2, 3), lowest_is_best=lowest_is_best)
    sign = -1 if lowest_is_best else 1
    exact = [Expectation(sign * mean) for mean in (1, 9, 5)]
    means = [Mean(sign * mean, sign * mean - 1, sign * mean + 1) for mean in simulated]
    assert said in best_of_sweep(sweep, SweepAnswer(exact, means))


def test_no_value_is_called_best_for_an_input_that_players_share():
    game = load_game("family-pig")
    (part,) = game.parts
    shared = next(input_ for input_ in game.inputs if input_.name == "k")
    sweep = replace(load_game("hog").sweeps[0], part=part, swept=shared, values=(1, 2, 3))
    said = best_of_sweep(sweep, SweepAnswer(list(map(Expectation, (1, 3, 2))), []))
    assert said.startswith("The highest result is at k = 2 ")
    said = best_of_sweep(sweep, SweepAnswer(list(map(Expectation, (1, 2, 3))), []))
    assert said.endswith("1.0000 when k is 1, and 3.0000 when it is 3.")


@pytest.mark.parametrize(
    ("players", "length", "run", "said"),
    [
        (2, "rounds = 1", {"totals": [[4], [4]]}, "This run was a tie, at 4 each."),
        (3, "rounds = 1", {"totals": [[1], [4], [4]]}, "This run was a tie for first place, at 4"),
        (
            3,
            "rounds = 1",
            {"totals": [[1], [5], [4]], "winner": 1},
            "Player 2 won this run, 5 to 4",
        ),
        (2, "goal = 9", {}, "This run was a tie. "),
        (2, "goal = 9\ngames = 1", {"winner": 0}, "Player 1 won this run. "),
        (2, "goal = 9", {"unfinished": 1}, "This run has no fair winner"),
    ],
)
def test_this_runs_winner(players, length, run, said):
    (part,) = game_from(one_roll(part=f"players = {['roll'] * players}\n{length}")).parts
    assert sentences.verdict(part, solve_part(part).odds, replace(RUN, **run)).startswith(said)


@pytest.mark.parametrize(
    ("turns", "said"),
    [
        ([1], "This run's game took 1 round."),
        ([3, 3], "Each of this run's 2 games took 3 rounds."),
        ([5, 2], "Each of this run's 2 games took between 2 and 5 rounds."),
    ],
)
def test_the_length_of_games(turns, said):
    game = game_from(one_roll(part="goal = 6"))
    assert sentences.about_games(game, game.parts[0], replace(RUN, charted=[turns])) == said


@pytest.mark.parametrize(
    ("is_by_roll", "size", "said"),
    [
        (True, [1200], "1,200 rolls"),
        (False, [9, 9], "9 rolls a turn"),
        (False, [9, 7], "7 to 9 rolls a turn"),
    ],
)
def test_room_follows_the_sheets_layout(is_by_roll, size, said):
    run = replace(RUN, is_by_roll=is_by_roll, room=size, chance_of_cut_off=1e-6)
    assert f"room for {said} in 'Part 1'" in sentences.about_room(game_from(one_roll()), [run])


def test_the_report_on_one_round_of_a_constant_score(tmp_path):
    text = one_roll("5", part="rounds = 1\n[[parts]]\nrounds = 1\nplayers = ['roll', 'roll']")
    whole = text_of(dicebook.build(game_file(tmp_path, text), out=tmp_path, seed=1).files[2])
    assert "a tie, at 5 each" in whole
    assert "Every game is a tie" in whole
    for nonsense in ("5 to 5", "The average so far", "wins 0.00%", "likeliest"):
        assert nonsense not in whole
