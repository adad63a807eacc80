"""Answers found the slow and obvious way, to hold the solver against."""

from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations, count, product, zip_longest
from pathlib import Path
from typing import NamedTuple

from dicebook.errors import InputError
from dicebook.game import Source, load_game, read_game
from dicebook.game.turn_model import PICKED
from dicebook.rules.reference import best_other
from dicebook.rules.turn import Fate, Standing, Turn

GAMES = Path(__file__).parent / "games"
NEGLIGIBLE = 1e-13


def small_game(name, rounds=None, **changes):
    return load_game(GAMES / f"{name}.toml", changes, rounds)


def game_of(text, rounds=None, **changes):
    changes = {name: str(value) for name, value in changes.items()}
    return read_game(Source("mine", "mine.toml", f"format = 1\n{text}", changes, rounds))


# The difference game and Pig, written directly. These share nothing with the game files.


def difference_turn(move, rerolls, sides=6):
    """The chance of each score, where move(a, b) names the dice to roll again."""
    faces = range(1, sides + 1)
    scores, table = Counter(), {pair: Fraction(1, sides**2) for pair in product(faces, faces)}
    for left in range(rerolls, -1, -1):
        before, table = table, Counter()
        for (a, b), chance in before.items():
            again = move(a, b) if left and a != b else ""
            if not again:
                scores[abs(a - b)] += chance
                continue
            pairs = list(product(faces if "a" in again else [a], faces if "b" in again else [b]))
            for pair in pairs:
                table[pair] += chance / len(pairs)
    return scores


@cache
def pig_turns(hold, goal, banked=0):
    """The mean number of turns to the goal for a player who holds at a fixed total."""
    if banked >= goal:
        return 0
    totals = Counter({0: 1.0})
    for total in range(hold):
        for die in range(2, 7):
            totals[total + die] += totals[total] / 6
    held = {total: chance for total, chance in totals.items() if total >= hold}
    later = sum(chance * pig_turns(hold, goal, banked + total) for total, chance in held.items())
    return (1 + later) / sum(held.values())


def pig_chances(goal):
    """Two players at their best, by value iteration: the mover's chance to win, and if they roll.

    Both are indexed by [own bank, other's bank, turn total].
    """
    banks = product(range(goal), repeat=2)
    states = [(own, other, total) for own, other in banks for total in range(goal - own)]
    wins, rolling = dict.fromkeys(states, 0.5), {}
    for _ in range(40):
        for own, other, total in reversed(states):
            # A state that is not listed has reached the goal.
            onward = sum(wins.get((own, other, total + die), 1) for die in range(2, 7))
            rolling[own, other, total] = (1 - wins[other, own, 0] + onward) / 6
            holding = 1 - wins[other, own + total, 0] if total else 0
            wins[own, other, total] = max(rolling[own, other, total], holding)
    return wins, rolling


# Any game, by trying every face of every die under the plain rules.


def every_roll(turn, throw, standing):
    """Each way for a throw to land, in every order, with its chance."""
    single_dice = turn.rules.single_dice
    ways = [((), 1.0)]  # the faces of the dice so far, and their chance
    for dice, fate in zip(single_dice, throw.fates, strict=True):
        earlier, ways = ways, []
        for faces, chance in earlier:
            left = Counter(dice.ways_to if fate is Fate.ROLL else [None])
            if dice.is_deck:  # take out the cards of earlier rolls, and then of this one
                left -= Counter(dict(throw.gone).get(dice.name, ()))
                landed = zip(faces, single_dice, strict=False)
                left -= Counter(face for face, pool in landed if pool is dice and face is not None)
            for face, copies in left.items():
                ways.append(((*faces, face), chance * copies / left.total()))
    return [(turn.land(throw, standing, faces.__getitem__), chance) for faces, chance in ways]


def every_ending(turn, standing):
    """The names that a figure sees at each end of a turn, with the chance of that end."""
    throws = {turn.start(standing): 1.0}
    while sum(throws.values()) > NEGLIGIBLE:
        before, throws = throws, Counter()
        for throw, chance in before.items():
            for roll, share in every_roll(turn, throw, standing):
                decision = turn.decide(roll)
                if decision.throw:
                    throws[decision.throw] += chance * share
                else:
                    yield decision.final_scope(roll) | {"score": decision.score}, chance * share


def best_mean(rules):
    """The best mean of a turn that must end, by trying every choice after every roll."""
    every = [expression for choice in rules.choices for expression in choice.expressions]
    names = rules.names_behind([*rules.expressions, *every])
    turn = Turn(rules, replace(rules.strategies[0], first=()), names)

    @cache
    def worth(throw):
        rolls = every_roll(turn, throw, Standing())
        return sum(chance * rules.best(options(roll)) for roll, chance in rolls)

    def options(roll):
        forced = turn.forced(roll)
        if forced:
            return [forced.score]
        decisions = list(free_moves(turn, roll)) or [turn.stop(roll)]
        return [
            worth(decision.throw) if decision.throw else decision.score for decision in decisions
        ]

    return worth(turn.start(Standing()))


def free_moves(turn, roll):
    """Every decision that the choices allow. One that the deck cannot supply is left out."""
    for choice in turn.rules.choices:
        for rule, picked in as_plain_rules(turn, choice, roll):
            seen = roll._replace(scope=roll.scope | {PICKED: picked})
            if rule.when is None or rule.when(seen.scope):
                try:
                    yield turn.follow(rule, seen)
                except InputError as error:
                    if "more cards" not in error.cause:
                        raise


def as_plain_rules(turn, choice, roll):
    """A choice such as `keep = "any"` as one rule for each set of dice, with that set's faces."""
    move = choice.move
    if not move or not move.picks_any:
        yield choice, ()
        return
    hand = [face for name in move.pools for face in roll.scope[f"in_play({name})"]]
    picks = {pick for size in range(len(hand) + 1) for pick in combinations(sorted(hand), size)}
    for picked in picks:
        # `copy` numbers the dice that show the same face, from 1.
        test = {move.picks_any: lambda die, picked=picked: die["copy"] <= picked.count(die["face"])}
        yield replace(choice, move=replace(move, **test)), picked


class TurnTaken(NamedTuple):
    standing: Standing
    score: Fraction


class BruteForce:
    """Each figure's expectation and each player's chance of winning, by playing every game."""

    def __init__(self, part):
        self.part = part
        self.figures = Counter()
        self.wins = [0] * len(part.players)
        self.endings = cache(self._endings)
        self.value = cache(self._value)
        self.goal = part.goal(part.rules.inputs) if part.goal else float("inf")
        self.reads = [part.names_used(player) for player in range(len(part.players))]
        games = {(0,) * len(part.players): 1.0}  # the chance of each set of totals
        for round_ in count(1):
            before, games = games, Counter()
            for totals, chance in before.items():
                if chance > 10 * NEGLIGIBLE:
                    self._play(round_, totals, [], chance, games)
            if round_ == part.rounds or not games:
                break
        for totals, chance in games.items():
            self._finish(round_, totals, chance)

    def _endings(self, player, standing):
        """For each score of a turn: its chance, and the endings that make it."""
        by_score = defaultdict(list)
        for names, chance in every_ending(Turn.of(self.part, player), standing):
            by_score[names["score"]].append((names, chance))
        return {score: (sum(p for _, p in ends), ends) for score, ends in by_score.items()}

    def _play(self, round_, start, taken, chance, games):
        """Play the rest of a round in every way, and add the totals that it ends on to `games`.

        `start` has the totals as the round began, and `taken` the turns played in it so far.
        """
        part = self.part
        player = len(taken)
        scores = [turn.score for turn in taken]
        totals = tuple(map(sum, zip_longest(start, scores, fillvalue=0)))
        if max(totals) >= self.goal:
            return self._finish(round_, totals, chance)
        if player == len(start):
            games[totals] += chance
            return self._count_round(taken, chance)
        seen = start if part.rules.round_start else totals
        names = {
            "round": round_,
            "banked": start[player],
            "opponent": best_other(part, seen, player),
        }
        standing = Standing(**{name: names[name] for name in names.keys() & self.reads[player]})
        for score, (share, _) in self.endings(player, standing).items():
            self._play(round_, start, [*taken, TurnTaken(standing, score)], chance * share, games)
        return None

    def _count_round(self, taken, chance):
        if self.part.is_series:
            return
        for number, figure in enumerate(self.part.figures):
            other = best_other(self.part, [turn.score for turn in taken], figure.player)
            value = self.value(number, *taken[figure.player], other)
            self.figures[figure.name] += (
                chance * value / (self.part.rounds if figure.is_mean else 1)
            )

    def _value(self, number, standing, score, other):
        """A figure's mean over the endings of a turn that make this score."""
        figure = self.part.figures[number]
        share, ends = self.endings(figure.player, standing)[score]
        return sum(p * figure.expression(names | {"other": other}) for names, p in ends) / share

    def _finish(self, round_, totals, chance):
        part = self.part
        for player, score in enumerate(totals):
            other = best_other(part, totals, player)
            won = int(score < other if part.rules.lowest_wins else score > other)
            self.wins[player] += chance * won
            names = {"score": score, "other": other, "won": won, "turns": round_}
            for figure in part.figures:
                if part.is_series and figure.player == player:
                    value = figure.expression({**part.rules.inputs, **names})
                    self.figures[figure.name] += (
                        chance * value * (1 if figure.is_mean else part.games)
                    )
