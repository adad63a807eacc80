"""The words of a table of advice: what a player can see in a situation, and what to call a move.

A "situation" is the table just after a roll, when the player must choose. What can be seen is a
list of features, such as "Turn total" or "Hand", each with its value in every situation.

A move that picks dice has several names, such as "keep every die of 5 or more" and "keep 5, 6", so
that the table can use one that serves many situations.

`Choices` is the result of the search for every situation and move. It numbers the situations, and
keeps an example roll of each. Its `Batch` plays the rules on arrays, and tracks only the names that
the rules and the choices read, which are `batch.names`. Such arrays hold every value, even a word
or a hand, encoded as an integer. A roll's `scope` has the array for each name.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dicebook.game.expression import Face, Name, set_aside
from dicebook.game.functions import can_fail
from dicebook.game.turn_model import PICKS, STANDING_NAMES, Move
from dicebook.optimal.choice_rules import choice_expressions, pools_read_only_in_play
from dicebook.optimal.choices import STOP, Choices
from dicebook.optimal.decision_list import Feature
from dicebook.simulation.batch import Batch
from dicebook.simulation.dice_outcomes import sides_of
from dicebook.simulation.encoding import Column, column_of, decode
from dicebook.simulation.expressions import evaluate
from dicebook.simulation.pool_functions import ABSENT, as_column
from dicebook.simulation.throws import Rolls, is_fixed, side_shown

_MOST_BOUNDS = 20  # to try for "every die of n or more", where the faces lie far apart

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
    quantities = []
    for quantity in rules.quantities:
        is_worked_out = quantity.per_roll and quantity.name in scope
        # Where no dice are shown, a value made from them is only that of one example roll.
        fits_whole_situation = bool(dice) or quantity.is_variable
        is_hidden = bool(rules.hidden_behind([quantity.expression]))
        if is_worked_out and fits_whole_situation and not quantity.is_tally and not is_hidden:
            quantities.append(quantity)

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


def _tallies(batch: Batch, rolls: Rolls) -> _Seen:
    """What each tally holds. The search counts a value only up to a cap, `most_counted`."""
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


def opening_move(choices: Choices, throw: int) -> str:
    """How to start the turn with one throw, such as "roll 5 dice"."""
    batch = choices.batch
    counts = batch.layout.rolled(choices.throws.rows[:, [throw]])[:, 0].tolist()
    chosen = [
        (dice, count)
        for dice, count in zip(batch.rules.dice, counts, strict=True)
        if dice.fewest < dice.count
    ]
    phrases = []
    for dice, count in chosen:
        phrase = "1 die" if count == 1 else f"{count} dice"
        phrases.append(f"{phrase} ({dice.label})" if len(chosen) > 1 else phrase)
    return "roll " + " and ".join(phrases)


def move_names(
    choices: Choices, situation: int, target: int, choice: int, picked: int
) -> list[str]:
    """Each way to say what one move does in a situation.

    `target` is the number of the throw that follows, and is negative if the turn ends. `choice`
    indexes the rules' choices, or is STOP. `picked` is the encoded faces of any dice picked.
    """
    rules = choices.batch.rules
    move = None if choice == STOP else rules.choices[choice].move
    if move is None:
        return [rules.stop_label]
    if not move.picks_any:  # else "keep", "aside" or "drop": what is done with the dice picked
        return [move.name]

    faces = list(decode(picked))
    ends_turn = target < 0
    if ends_turn:
        then = rules.stop_label
    elif any(dice.is_laid_out and dice.name in move.pools for dice in rules.dice):
        then = "roll"  # the pick is of pieces that are never rolled, like Shut the Box's tiles
    elif faces:
        then = "roll the rest"
    else:
        then = "roll them all again"
    # Add the move's own name if the dice picked do not identify it, or are not all that it does.
    alike = [rule for rule in rules.choices if rule.move and rule.move.picks_any == move.picks_any]
    if len(alike) > 1 or move.tests_each_die:
        then += f" ({move.name})"
    if not faces:
        return [then]
    verb = PICKS[move.picks_any]
    hand = _hand(choices, situation, move)
    return [f"{verb} {which}, and {then}" for which in _descriptions_of_pick(hand, faces)]


def _hand(choices: Choices, situation: int, move: Move) -> list[Face]:
    """The faces that a move can pick from."""
    statuses = choices.situations.rows[choices.batch.layout.dice, situation]
    sides = side_shown(statuses).tolist()  # for each die, an index into its different faces
    out_of_play = is_fixed(statuses).tolist()
    return [
        sides_of(dice)[sides[die]]
        for die, dice in enumerate(choices.batch.rules.each_die)
        if dice.name in move.pools and not out_of_play[die]
    ]


def _descriptions_of_pick(hand: list[Face], picked: list[Face]) -> Iterator[str]:
    """Each way to say which dice of a hand are picked. Those that fit many hands come first."""
    copies = Counter(hand)
    if len(set(picked)) == 1 and len(picked) == max(copies.values()):
        yield "every die of one commonest face"
    if Counter(picked) == Counter(set(hand)):
        yield "one die of each face"
    taken = [face for face in picked if isinstance(face, int)]
    left = [face for face in copies - Counter(picked) if isinstance(face, int)]
    if left:
        # Any bound between the dice taken and those left will do: taking the 6 from 3, 6 is
        # "4 or more", "5 or more" and "6 or more".
        lowest_taken = min([*taken, max(left) + _MOST_BOUNDS])
        highest_taken = max([*taken, min(left) - _MOST_BOUNDS])
        for low in range(max(left) + 1, lowest_taken + 1):
            yield f"every die of {low} or more"
        for high in reversed(range(highest_taken, min(left))):
            yield f"every die of {high} or less"
        if taken == [max(taken + left)]:
            yield "the highest die"
        if taken == [min(taken + left)]:
            yield "the lowest die"
    yield ", ".join(map(str, picked))
