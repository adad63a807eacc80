"""`Batch` against the scalar `Turn`, roll by roll.

The mass simulator and the exact solver both stand on `Batch`, so they would share any fault in it.
"""

from collections import Counter
from math import prod
from random import Random

import numpy as np
import pytest

from dicebook.game import load_game, templates
from dicebook.rules.dealer import Dealer
from dicebook.rules.reference import play_turn
from dicebook.rules.turn import Fate, Standing, Turn
from dicebook.simulation.dice_outcomes import sides_of
from dicebook.simulation.encoding import column_of
from dicebook.simulation.every_roll import land_in_every_way
from dicebook.simulation.matrices import pick
from dicebook.simulation.seat import NOTES, SCORE, Seat
from dicebook.simulation.state_merging import EVERY_ROLL, TallyDetail
from dicebook.simulation.throws import CONTEXT, OUT, ROLL
from tests.exact.oracles import GAMES, every_roll, small_game
from tests.random_games import random_game

TURNS = 200
MOST_WAYS = 1296
CASES = [
    *((load_game, name) for name in templates()),
    *((small_game, file.stem) for file in sorted(GAMES.glob("*.toml"))),
    *((random_game, seed) for seed in range(40)),
]


@pytest.fixture(params=CASES, ids=lambda case: str(case[1]))
def players(request):
    make, name = request.param
    parts = make(name).parts
    seats = [(part, player) for part in parts for player in range(len(part.players))]
    return [(Turn.of(*seat), Seat(*seat)) for seat in seats]


def some_standings(rng):
    """Half of them are close, since rules mostly compare the totals."""
    for _ in range(TURNS):
        banked = rng.randint(0, rng.choice([4, 99]))
        opponent = rng.choice([banked + rng.randint(-2, 2), rng.randint(0, 99)])
        yield Standing(rng.randint(1, 3), banked, opponent)


def contexts_of(seat, standings):
    columns = map(column_of, zip(*standings, strict=True))
    return seat.batch.contexts(dict(zip(Standing._fields, columns, strict=True)))


def play(turn, standing, rng):
    dealer = Dealer(turn.rules)
    return play_turn(turn, standing, lambda _, die: dealer.roll(die, rng.randint))


def scalar_table(turn, throw):
    """What is to become of the dice of each pool, in no order, and then all that is remembered."""
    dice = list(zip(throw.fates, throw.faces, strict=True))
    pools = [Counter(dice[span]) for span in turn.rules.spans.values()]
    held = list(zip(turn.variables, throw.variables, strict=True))
    fields = column_of(value for variable, value in held if not variable.gains).tolist()
    fields += [tally.count(value) for variable, tally in held for value in variable.tallied]
    for deck in turn.rules.decks_drawn_again:
        fields += map(dict(throw.gone).get(deck.name, ()).count, sides_of(deck))
    return pools, fields


def array_table(batch, throw):
    """As `scalar_table` gives it, from a row of the batch's throws."""

    def fate_and_face(dice, status):
        if status == ROLL:
            return Fate.ROLL, None
        if status == OUT:
            return Fate.OUT, None
        side, is_aside = divmod(status, 2)
        return Fate.ASIDE if is_aside else Fate.KEEP, sides_of(dice)[side]

    dice = list(map(fate_and_face, batch.rules.single_dice, throw[batch.layout.dice].tolist()))
    pools = [Counter(dice[span]) for span in batch.rules.spans.values()]
    return pools, throw[batch.layout.dice.stop :].tolist()


def same_dice(batch, throw, roll):
    """The faces that the scalar turn rolled, put on the dice that the batch is about to roll."""
    sides = np.zeros(len(roll.faces), dtype=np.int64)
    for dice in batch.rules.dice:
        span = batch.rules.spans[dice.name]
        pairs = zip(roll.faces[span], roll.throw.fates[span], strict=True)
        rolled = [sides_of(dice).index(face) for face, fate in pairs if fate is Fate.ROLL]
        sides[span][throw[batch.layout.dice][span] == ROLL] = rolled
    return sides


def test_every_roll_of_a_turn_is_the_same(players):
    rng = Random(1)
    for turn, seat in players:
        standings, batch = list(some_standings(rng)), seat.batch
        batch.tallies = [TallyDetail(detail.tally, EVERY_ROLL, True) for detail in batch.tallies]
        played = [play(turn, standing, rng).steps for standing in standings]
        contexts = contexts_of(seat, standings)
        throws, number = seat.start(contexts, TURNS), 0
        while throws.size:
            rolls, decisions = zip(*(played[at][number] for at in throws[CONTEXT]), strict=True)
            pairs = list(zip(throws.T, rolls, strict=True))
            for throw, roll in pairs:
                assert array_table(batch, throw) == scalar_table(turn, roll.throw)

            landed = batch.land(throws, np.array([same_dice(batch, *p) for p in pairs]).T, contexts)
            for name in (quantity.name for quantity in batch.quantities if not quantity.gains):
                values = np.broadcast_to(landed.scope[name], len(rolls))
                assert values.tolist() == column_of(roll.scope[name] for roll in rolls).tolist()

            goes_on, throws, endings = seat.decide(landed)
            assert goes_on.tolist() == [decision.score is None for decision in decisions]
            for ending, at in zip(endings.T.tolist(), np.flatnonzero(~goes_on), strict=True):
                score = decisions[at].score
                scope = decisions[at].final_scope(rolls[at]) | {"score": score}
                notes = [note(scope) for note in seat.notes]
                notes = [tuple(sorted(n)) if isinstance(n, tuple) else n for n in notes]
                assert [ending[SCORE], *ending[NOTES:]] == column_of([score, *notes]).tolist()
            number += 1


def test_a_throw_lands_in_each_way_as_often_as_its_dice_do(players):
    for turn, seat in players:
        rules, contexts = turn.rules, contexts_of(seat, [Standing()])
        if (
            prod(len(dice.ways_to) for dice in rules.single_dice if not dice.is_laid_out)
            > MOST_WAYS
        ):
            continue
        expected, found = Counter(), Counter()
        for roll, chance in every_roll(turn, turn.start(Standing()), Standing()):
            pools = (
                sorted(f for f in roll.faces[s] if f is not None) for s in rules.spans.values()
            )
            expected[tuple(face for pool in pools for face in pool)] += chance
        lots = land_in_every_way(seat.batch, seat.start(contexts, 1), contexts, 0, every_hand=True)
        for _, chances, rolls in lots:
            for row, chance in enumerate(chances.tolist()):
                found[tuple(seat.batch.shown(rolls, row))] += chance
        assert found == pytest.approx(expected)


@pytest.mark.slow(every=4)
def test_standings_that_share_a_context_play_alike(players):
    for turn, seat in players:
        standings = list(some_standings(Random(1)))
        signature = seat.batch.standing_classes(contexts_of(seat, standings))
        contexts = {}
        for at, standing in enumerate(standings):
            key = tuple(pick(field, np.array([at]))[0] for field in signature)
            twins = [contexts.setdefault(key, standing)]
            if seat.batch.needs_only_lead:
                twins.append(Standing(standing.round, 0, standing.opponent - standing.banked))
            turns = [play(turn, twin, Random(at)) for twin in (standing, *twins)]
            assert len({tuple(decision for _, decision in played.steps) for played in turns}) == 1
