"""Name a move for a table of advice, such as "hold" or "keep 5, 6, and roll the rest".

A move that picks dice has several names. Keeping 5, 6 from 2, 5, 6 is also "keep every die of 5 or
more", so the table can use a name that serves many hands.

`Choices` is the result of the search of a turn. It numbers the throws (the table just before a
roll) and the situations (just after), and holds each as a column of integers.
"""

from collections import Counter
from collections.abc import Iterator

from dicebook.game.expression import Face
from dicebook.game.turn_model import PICKS, Move, Rules
from dicebook.optimal.choices import STOP, Choices
from dicebook.simulation.dice_outcomes import sides_of
from dicebook.simulation.encoding import decode
from dicebook.simulation.throws import is_fixed, side_shown

_MOST_BOUNDS = 20  # to try for "every die of n or more", where the faces lie far apart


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
    then = _what_follows(rules, move, ends_turn=target < 0, picked_any=bool(faces))
    if not faces:
        return [then]
    verb = PICKS[move.picks_any]
    hand = _hand(choices, situation, move)
    return [f"{verb} {which}, and {then}" for which in _descriptions_of_pick(hand, faces)]


def _what_follows(rules: Rules, move: Move, *, ends_turn: bool, picked_any: bool) -> str:
    """What the player does after picking dice, such as "roll the rest"."""
    if ends_turn:
        then = rules.stop_label
    elif any(dice.is_laid_out and dice.name in move.pools for dice in rules.dice):
        then = "roll"  # the pick is of pieces that are never rolled, like Shut the Box's tiles
    elif picked_any:
        then = "roll the rest"
    else:
        then = "roll them all again"
    # Add the move's own name if the dice picked do not identify it, or are not all that it does.
    alike = [rule for rule in rules.choices if rule.move and rule.move.picks_any == move.picks_any]
    if len(alike) > 1 or move.tests_each_die:
        then += f" ({move.name})"
    return then


def _hand(choices: Choices, situation: int, move: Move) -> list[Face]:
    """The faces that a move can pick from."""
    statuses = choices.situations.rows[choices.batch.layout.dice, situation]
    sides = side_shown(statuses).tolist()  # for each die, an index into its different faces
    out_of_play = is_fixed(statuses).tolist()
    return [
        sides_of(dice)[sides[die]]
        for die, dice in enumerate(choices.batch.rules.single_dice)
        if dice.name in move.pools and not out_of_play[die]
    ]


def _descriptions_of_pick(hand: list[Face], picked: list[Face]) -> Iterator[str]:
    """Each way to say which dice of a hand are picked. Those that fit many hands come first."""
    copies = Counter(hand)
    is_one_face = len(set(picked)) == 1
    if is_one_face and len(picked) == max(copies.values()):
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
