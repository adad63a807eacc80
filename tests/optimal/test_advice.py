"""The best play as it is printed: read line by line, and played in the reference simulator."""

import re
import statistics
from dataclasses import replace
from fractions import Fraction
from functools import partial
from random import Random

import pytest

import dicebook
from dicebook.game.expression import show
from dicebook.optimal import advice, best_play, race_solver
from dicebook.optimal.decision_list import DecisionLine
from dicebook.results.best_play import Advice
from dicebook.rules.dealer import Dealer
from dicebook.rules.turn import Standing, Turn
from tests.exact.oracles import game_of
from tests.games import game_file
from tests.random_games import random_game

TURNS = 400
LOWEST = """
objective = "lowest"
dice.die = 6
turn = { score = "die", choices = [{ stop = true }, { roll = true }] }
"""


def in_view(turn, roll):
    """What a reader can see after a roll, by the labels that advice uses."""
    rules = turn.rules
    seen = {thing.label: roll.scope.get(thing.name) for thing in (*rules.quantities, *rules.dice)}
    seen |= {"Roll": roll.scope["roll"]}
    for tally in (quantity for quantity in rules.quantities if quantity.gains):
        held = roll.scope[tally.name]
        seen[f"Number of different values in {tally.label}"] = len(set(held))
        for value in tally.tallied:
            seen[f"Whether {tally.label} has {value}"] = "yes" if value in held else "no"
            seen[f"Count of {value} in {tally.label}"] = held.count(value)
    for name, gone in turn.next_throw(roll, roll.throw.fates).gone:
        (deck,) = (dice for dice in rules.dice if dice.name == name)
        for face, copies in deck.ways_to.items():
            seen[f"Number of {face} left ({deck.label})"] = copies - gone.count(face)
    for pool in (dice for dice in rules.dice if dice.is_pool):
        which = f" ({pool.label})" if len(rules.dice) > 1 else ""
        hand, aside = (roll.scope[f"{view}({pool.name})"] for view in ("in_play", "set_aside"))
        seen[f"Number of dice in play{which}"] = len(hand)
        for label, faces in ((f"Hand{which}", hand), (f"Set aside{which}", aside)):
            seen[label] = "-".join(map(show, sorted(faces))) or "nothing"
    return seen


def as_printed(number):
    return float(show(Fraction(number)))


def holds(condition, turn, roll):
    """Whether one test of a line, such as "Die is 4 or more", is true after a roll."""
    label, words = condition.rsplit(" is ", 1)
    value = (
        turn.rules.score(roll.scope)
        if label == "What stopping scores"
        else in_view(turn, roll)[label]
    )
    if match := re.fullmatch(r"(\S+) or more", words):
        return as_printed(value) >= float(match[1])
    if match := re.fullmatch(r"(\S+) or less", words):
        return as_printed(value) <= float(match[1])
    if match := re.fullmatch(r"(\S+) to (\S+)", words):
        return float(match[1]) <= as_printed(value) <= float(match[2])
    return show(value) in re.split(", | or ", words)


def first_that_fits(lines, turn, roll):
    for line in lines[:-1]:
        if all(holds(condition, turn, roll) for condition in line.situation.split(" and ")):
            return line
    return lines[-1]


def play(rules, lines, rng):
    """One turn's score. Among moves that tie, any is taken."""
    turn = Turn(rules, replace(rules.strategies[0], first=()), {q.name for q in rules.quantities})
    throw = turn.start(Standing())
    for _ in range(10_000):
        roll = turn.land(
            throw, Standing(), partial(Dealer(rules, throw.gone).roll, randint=rng.randint)
        )
        if decision := turn.forced(roll):
            return decision.score
        allowed = [c for c in rules.choices if c.move and (not c.when or c.when(roll.scope))]
        moves = {c.move.name: c for c in allowed}
        name = rng.choice(first_that_fits(lines, turn, roll).moves)
        if name == rules.stop_label:
            return turn.stop(roll).score
        decision = turn.follow(moves[name], roll)
        if not decision.throw:
            return decision.score
        throw = decision.throw
    raise AssertionError("the advice does not end the turn")


def test_on_random_games_the_advice_earns_the_best_value_and_no_strategy_does_better():
    played = 0
    for seed in range(60):
        game = random_game(seed)
        part = replace(game.parts[0], rounds=1, goal=None, games=1, figures=())
        part = replace(part, players=part.players[:1])
        # A strategy may start with fewer dice than free play is allowed to.
        picks_dice = any(move.picks_any for move in part.rules.moves)  # which `play` cannot do
        if part.players[0].first or picks_dice:
            continue
        for best in best_play(replace(game, parts=(part,))):
            assert "does better" not in (best.unsolved or ""), seed
            if best.policy.advice:
                rng, lines = Random(seed), best.policy.advice
                scores = [float(play(part.rules, lines, rng)) for _ in range(TURNS)]
                margin = 4.5 * statistics.stdev(scores) / TURNS**0.5 + 1e-9
                assert statistics.fmean(scores) == pytest.approx(best.value.value, abs=margin), seed
                played += 1
    assert played >= 10


def test_where_rolling_on_for_ever_costs_nothing_the_advice_still_stops():
    (best,) = best_play(game_of(LOWEST))
    stop = Advice("Otherwise", ("stop",))
    assert best.policy.advice == (Advice("Die is 2 or more", ("roll again",)), stop)
    (best,) = best_play(
        game_of("""
            objective = "lowest"
            dice.dice = { faces = [1, 0, 4], count = 3 }
            turn = { score = "sum(dice)", choices = [{ stop = true }, { keep = "any" }] }
        """)
    )
    assert (best.value.value, best.policy.advice[-1]) == (0, stop)


@pytest.mark.parametrize("moves", [("stop",), ("roll again",), ("stop", "roll again")])
def test_advice_that_would_not_earn_the_value_is_not_shown(monkeypatch, tmp_path, moves):
    monkeypatch.setattr(advice, "summarise", lambda *_: [DecisionLine({}, moves)])
    (best,) = dicebook.solve(game_file(tmp_path, LOWEST)).optimal
    assert best.advice[-1].startswith("The play is not listed")


def test_a_game_with_no_choices_has_no_best_play():
    text = """
        dice.hand = { sides = 6, count = 3, fewest = 1 }
        turn = { ends = [{ when = "6 in hand", score = 1 }], choices = [] }
        strategies.go = [{ roll = true }]
    """
    assert best_play(game_of(text)) == ()


def test_choices_that_leave_out_a_strategys_move_give_no_best_play():
    (best,) = best_play(
        game_of("""
            settings.rerolls = 1
            dice = { a = 6, b = 6 }
            turn = { score = "a + b", choices = [{ stop = true }, { roll = ["a"] }] }
            strategies.both = [{ when = "a + b < 7", roll = true }]
        """)
    )
    assert best.value is None and "'Both' does better" in best.unsolved


def test_guessed_moves_are_said_to_be_and_named_by_what_they_do(tmp_path):
    text = """
        dice.dice = { sides = 6, count = 3 }
        settings.rerolls = 1
        turn.score = "sum(dice)"
        strategies.high = [{ keep = "face >= 4" }]
        strategies.top = [{ keep = "rank == 1" }]
        parts = [{ players = ["high"] }]
    """
    (best,) = dicebook.solve(game_file(tmp_path, text)).optimal
    assert best.guessed and "guessed" in best.values[0].label
    assert any(": keep dice with face >= 4," in line for line in best.advice)
    assert "(2)" not in " ".join(best.advice)


def test_a_race_whose_chances_do_not_settle_says_so(monkeypatch):
    monkeypatch.setattr(race_solver, "_MOST_UPDATES", 3)
    *_, duel = dicebook.solve("pig", settings={"goal": 12, "k": 3, "rival": 4}).optimal
    assert duel.values == [] and "not worked out" in duel.advice[0]


def test_a_policy_that_depends_on_the_totals_is_in_the_result():
    solo, duel = dicebook.solve("pig", settings={"goal": 10}).optimal
    assert solo.tables[0].rows[3] == ("3", "7")
    assert duel.tables[0].header[:2] == ("Own total", "Opponent 0")


MONTY_HALL = """
settings.rerolls = 1
dice = { car = { sides = 3, hidden = true }, pick = 3, coin = 2 }
turn = { values.is_right = "car == pick", score = "is_right if roll == 1 else not is_right" }
"""


def test_the_best_play_does_not_look_at_a_hidden_die(tmp_path):
    game = game_file(tmp_path, MONTY_HALL + 'strategies.switch = [{ roll = ["coin"] }]')
    solution = dicebook.solve(game)
    assert solution.figures["Part1_Average"].fraction == Fraction(2, 3)
    assert solution.optimal[0].values == [] and "hidden" in solution.optimal[0].advice[0]


@pytest.mark.parametrize("when", ["car != pick", "not is_right"])
def test_a_strategy_may_not_look_at_a_hidden_die(when):
    with pytest.raises(dicebook.InputError, match="'car', which is hidden"):
        game_of(MONTY_HALL + f'strategies.peek = [{{ when = "{when}", roll = ["coin"] }}]')
