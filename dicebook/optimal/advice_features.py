"""List what a player can see when they must choose, so that a line of advice can test it.

"Turn total is 20 or more: hold" tests the feature "Turn total". Others are "Hand", "Roll" and
"Number of dice in play". Each has a value in every "situation": the table just after a roll.

`Choices` is the result of the search for every situation and move. It numbers the situations, and
keeps an example roll of each. Its `Batch` plays the rules on arrays, and tracks only the names that
the rules and the choices read, which are `batch.names`. Such arrays hold every value, even a word
or a hand, encoded as an integer. A roll's `scope` has the array for each name.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dicebook.game.expression import Name, set_aside
from dicebook.game.functions import can_fail
from dicebook.game.turn_model import STANDING_NAMES, Quantity, Rules
from dicebook.optimal.choice_rules import choice_expressions, pools_read_only_in_play
from dicebook.optimal.choices import Choices
from dicebook.optimal.decision_list import Feature
from dicebook.simulation.batch import Batch
from dicebook.simulation.dice_outcomes import sides_of
from dicebook.simulation.encoding import Column, column_of, decode
from dicebook.simulation.expressions import evaluate
from dicebook.simulation.pool_functions import ABSENT, as_column
from dicebook.simulation.throws import Rolls, is_fixed

_Seen = Iterator[tuple[str, Column]]
"""Things that can be seen: each a label, and its encoded value after each roll."""


def features_of(choices: Choices, situations: Column) -> list[Feature]:
    """What a person can see in these situations, plainest first."""
    rolls = _example_rolls(choices, situations)
    seen = [
        *_values_and_dice(choices, rolls),
        *_tallies(choices.batch, rolls),
        *_decks(choices.batch, rolls),
    ]
    # Where the dice do not matter, one situation stands for many hands, so it has none to show.
    if choices.dice_matter:
        seen += _pools(choices.batch, rolls)
    features = []
    for label, column in seen:
        codes = np.broadcast_to(as_column(column), rolls.size)
        features.append(Feature(label, [decode(code) for code in codes.tolist()]))
    return features


def _example_rolls(choices: Choices, situations: Column) -> Rolls:
    """An example roll of each situation, with every value that is safe to show worked out.

    The search tracked only the values that the choices read. A reader may find another handier,
    such as the sum of the dice, so each example is landed again with those as well.
    """
    batch = choices.batch
    rules = batch.rules
    unsafe = _names_known_only_if_tracked(batch) - batch.names
    described = []
    for quantity in rules.quantities:
        # An expression that is only the quantity's name makes a Batch track that quantity.
        name = replace(quantity.expression, tree=Name(quantity.name, quantity.expression.tree.kind))
        if rules.names_behind([name]).isdisjoint(unsafe):
            described.append(name)
    with_described = Batch(rules, [*choice_expressions(rules), *described])
    throws = choices.throws.rows[:, choices.example_throws.all[situations]]
    sides = choices.example_sides.all[:, situations]
    return with_described.land(throws, sides, with_described.contexts(choices.contexts))


def _names_known_only_if_tracked(batch: Batch) -> set[str]:
    """The names that one example roll cannot supply: they depend on earlier play, or can fail."""
    rules = batch.rules
    tallies = {quantity.name for quantity in rules.quantities if quantity.gains}
    names = {"roll", *STANDING_NAMES}
    for quantity in rules.quantities:
        reads_a_tally = rules.names_behind([quantity.expression]) & tallies
        if quantity.is_variable or reads_a_tally or can_fail(quantity.expression.tree):
            names.add(quantity.name)
    for dice in pools_read_only_in_play(batch):  # the search forgot their set-aside dice
        names |= {dice.name, set_aside(dice.name)}
    return names


def _values_and_dice(choices: Choices, rolls: Rolls) -> _Seen:
    """In order: the values that the rules read, single dice, the roll, other values, the score."""
    batch, scope = choices.batch, rolls.scope
    rules = batch.rules
    dice = [dice for dice in rules.dice if choices.dice_matter and not dice.is_hidden]
    quantities = _quantities_to_show(rules, rolls, shows_dice=bool(dice))
    for quantity in quantities:
        if quantity.name in batch.names:
            yield quantity.label, scope[quantity.name]
    for die in dice:
        if not die.is_pool:
            yield die.label, scope[die.name]
    if batch.rolls_counted:  # 0 if no rule tells one roll of a turn from the next
        yield "Roll", scope["roll"]
    for quantity in quantities:
        if quantity.name not in batch.names:
            yield quantity.label, scope[quantity.name]
    if rules.score and not can_fail(rules.score.tree):
        yield "What stopping scores", evaluate(rules.score, scope)


def _quantities_to_show(rules: Rules, rolls: Rolls, *, shows_dice: bool) -> list[Quantity]:
    """The values and variables that the player can see, and that hold for a whole situation."""
    quantities = []
    for quantity in rules.quantities:
        is_worked_out = quantity.per_roll and quantity.name in rolls.scope
        # Where no dice are shown, a value made from them is only that of one example roll.
        fits_whole_situation = shows_dice or quantity.is_variable
        is_hidden = bool(rules.hidden_behind([quantity.expression]))
        if is_worked_out and fits_whole_situation and not quantity.is_tally and not is_hidden:
            quantities.append(quantity)
    return quantities


def _tallies(batch: Batch, rolls: Rolls) -> _Seen:
    """What each tally holds, such as the faces seen so far.

    The search counts a value only up to a cap, `most_counted`.
    """
    for tally, most_counted, _ in batch.tallies:
        all_counts = rolls.scope[tally.name]
        yield f"Number of different values in {tally.label}", (all_counts > 0).sum(axis=0)
        for value, counts in zip(tally.tallied, all_counts, strict=True):
            if most_counted == 1:
                no_or_yes = column_of(["no", "yes"])
                yield f"Whether {tally.label} has {value}", no_or_yes[counts.clip(0, 1)]
            elif counts.max() < most_counted:  # a count at the cap could mean any higher one
                yield f"Count of {value} in {tally.label}", counts


def _decks(batch: Batch, rolls: Rolls) -> _Seen:
    """How many cards of each kind are left. `ways_to` has the number in a full deck."""
    for deck in batch.rules.decks_drawn_again:
        if not deck.is_hidden:
            cards_gone = batch.layout.gone_after(deck, rolls)
            for face, gone in zip(sides_of(deck), cards_gone, strict=True):
                yield f"Number of {face} left ({deck.label})", deck.ways_to[face] - gone


def _pools(batch: Batch, rolls: Rolls) -> _Seen:
    """Each pool's dice in play and set aside. Arrays are `[die, roll]`; ABSENT leaves a die out."""
    for pool in batch.rules.dice:
        if pool.is_pool and not pool.is_hidden:
            faces = rolls.scope[pool.name]
            statuses = batch.layout.statuses(pool, rolls.throws)
            out_of_play = is_fixed(statuses)  # set aside or dropped
            which = f" ({pool.label})" if len(batch.rules.dice) > 1 else ""
            yield f"Number of dice in play{which}", (~out_of_play).sum(axis=0)
            yield f"Hand{which}", np.where(out_of_play, ABSENT, faces)
            yield f"Set aside{which}", np.where(out_of_play, faces, ABSENT)
