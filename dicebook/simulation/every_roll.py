"""List every way in which some throws can land, with the chance of each.

The exact solver and the search for the best play use this where a simulation would roll the dice.

A "throw" is the dice and variables just before a roll, and `throws[field, row]` has one in each
row. An "outcome" gives each die a "side": the place of its face, from 0. A `Batch` applies the
rules: its `lister` lists the outcomes, and its `land` makes `Rolls` of throws and outcomes. For
that it needs the `contexts`: the values that hold for a whole turn, such as the players' totals.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dicebook.simulation.batch import Batch
from dicebook.simulation.dice_outcomes import OutcomeLister, likelihood_ratio
from dicebook.simulation.encoding import Column, Matrix
from dicebook.simulation.expressions import Columns
from dicebook.simulation.limits import TURN, check_steps
from dicebook.simulation.matrices import distinct
from dicebook.simulation.throws import ROLL, Rolls, ThrowLayout

_ENTRIES_AT_ONCE = 400_000  # in the arrays of one lot, to bound their memory


class Lot(NamedTuple):
    """As many rolls as are worked on at once.

    Two throws of one die give twelve rolls. Their sources are six 0s and six 1s, and each has the
    chance 1/6.
    """

    source: Column
    """The row of the throw that each roll came from."""
    chance: Column
    rolls: Rolls


def land_in_every_way(
    batch: Batch, throws: Matrix, contexts: Columns, spent: int, *, every_hand: bool = False
) -> Iterator[Lot]:
    """Land each throw in every way, and yield the rolls a lot at a time.

    Unless `every_hand` is set, one way to land may stand for all that the rules cannot tell
    apart. `spent` is how many rolls were listed before: past a limit, this raises TooLarge.
    """
    lister = OutcomeLister(batch.rules) if every_hand else batch.lister
    # Throws that roll as many dice of each pool have the same outcomes, so they form a group.
    rolled = batch.layout.rolled(throws)
    examples, group_of_throw = distinct(rolled)
    group_sizes = np.bincount(group_of_throw)

    # Count all the rolls before landing any, so that too large a turn is refused early.
    outcomes_of_group = []
    for counts, size in zip(rolled[:, examples].T.tolist(), group_sizes, strict=True):
        sides, chances = lister.outcomes(counts)
        outcomes_of_group.append((sides, chances))
        spent += int(size) * len(chances)
        check_steps(spent, TURN)

    for group, (sides, chances) in enumerate(outcomes_of_group):
        members = np.flatnonzero(group_of_throw == group)
        at_once = _throws_in_a_lot(batch.layout, sides)
        for first in range(0, len(members), at_once):
            rows = members[first : first + at_once]
            yield _land_lot(batch, throws, rows, sides, chances, contexts)


def _throws_in_a_lot(layout: ThrowLayout, sides: Matrix) -> int:
    """How many throws can be landed at once, if each has the outcomes `sides[die, outcome]`."""
    dice, outcomes = sides.shape
    # Besides its dice, a throw counts each value in a tally, and each card gone from a deck.
    counts = sum(fields.stop - fields.start for fields in layout.count_fields.values())
    entries_for_a_throw = int((dice + counts) * outcomes)
    return max(1, _ENTRIES_AT_ONCE // entries_for_a_throw)


def _land_lot(
    batch: Batch, throws: Matrix, rows: Column, sides: Matrix, chances: Column, contexts: Columns
) -> Lot:
    """Pair some `rows` of `throws` with each outcome, allowing for the cards that are gone.

    The outcomes are `sides[die, outcome]`, and their `chances` are for a full deck. Draw one card
    of A, B, C and D, and each has 1/4. For a throw in which A is gone, that outcome is dropped, and
    the others are scaled up to 1/3.
    """
    source = rows.repeat(len(chances))
    drawn = np.tile(sides, len(rows))
    chance = np.tile(chances, len(rows))
    for deck in batch.rules.decks_drawn_again:
        before = throws[:, source]
        gone = before[batch.layout.count_fields[deck.name]]
        # Any one throw shows which cards are drawn: all the throws of a group draw equally many,
        # and sorted statuses put those cards first.
        is_drawn = batch.layout.statuses(deck, before)[:, 0] == ROLL
        hands = drawn[batch.rules.spans[deck.name]][is_drawn]
        chance = chance * likelihood_ratio(deck, gone, hands)
        possible = chance > 0
        source, drawn, chance = source[possible], drawn[:, possible], chance[possible]
    return Lot(source, chance, batch.land(throws[:, source], drawn, contexts))
