"""Turn the numbers that a sheet's RANDBETWEEN gives into faces, and faces back into numbers.

A plain die shows its n-th face for the number n. A weighted die gives each face as many numbers
as its weight: with weights 1, 3 and 2, the numbers 2 to 4 show the second face. A deck gives the
n-th of the cards that are left.

`Dice.ways_to` has each face with its weight, in order. For that die it is {1: 1, 2: 3, 3: 2}.
`Dice.ways` is the total of the weights, 6.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate

from dicebook.game.expression import Face
from dicebook.game.turn_model import Dice, Rules
from dicebook.rules.turn import Gone


class Dealer:
    """The dice and the decks of one turn. A die is known by its place on the table, from 0.

    `gone` has the cards that the turn has already drawn, as pairs of a deck's name and its cards.
    """

    def __init__(self, rules: Rules, gone: Gone = ()) -> None:
        self._dice = rules.single_dice
        self._decks = {dice.name: cards_left(dice, gone) for dice in rules.dice if dice.is_deck}

    def highest_number(self, die: int) -> int:
        """The n of a die's RANDBETWEEN(1, n). For a card, it is how many the deck has left."""
        dice = self._dice[die]
        return len(self._decks[dice.name]) if dice.is_deck else dice.ways

    def draw(self, die: int, number: int) -> Face:
        """The face that a die shows for this number. A card that is drawn leaves its deck."""
        dice = self._dice[die]
        if dice.is_deck:
            return self._decks[dice.name].pop(number - 1)
        if dice.weights:
            faces = list(dice.ways_to)
            return faces[bisect_left(_last_numbers(dice), number)]
        return dice.faces[number - 1]

    def roll(self, die: int, randint: Callable[[int, int], int]) -> Face:
        """A random face for a die."""
        return self.draw(die, randint(1, self.highest_number(die)))


def cards_left(deck: Dice, gone: Gone) -> list[Face]:
    """The cards of a deck that the turn has not yet drawn."""
    drawn = dict(gone).get(deck.name, ())
    return list((Counter(deck.faces) - Counter(drawn)).elements())


def numbers_worth_trying(dice: Dice, highest: int) -> Sequence[int]:
    """Every number that a die can draw; or, if it is weighted, each face's first and last number.

    A wrong weight shows at one of those. With weights 1, 3 and 2, only the number 3 is left out.
    """
    if not dice.weights:
        return range(1, highest + 1)
    lasts = _last_numbers(dice)
    firsts = [1, *(last + 1 for last in lasts[:-1])]
    return tuple(sorted({*firsts, *lasts}))


def numbers_for(dice: Dice, faces: Sequence[Face], gone: Gone = ()) -> list[int]:
    """Numbers that bring up these faces, one after another."""
    if dice.weights:
        lasts = dict(zip(dice.ways_to, _last_numbers(dice), strict=True))
        return [lasts[face] for face in faces]
    if not dice.is_deck or not faces:
        return [dice.faces.index(face) + 1 for face in faces]
    left = cards_left(dice, gone)
    numbers = []
    for face in faces:
        numbers.append(left.index(face) + 1)
        left.remove(face)
    return numbers


def _last_numbers(dice: Dice) -> list[int]:
    """For each face of a weighted die, the highest number that shows it: 1, 4 and 6 above."""
    return list(accumulate(dice.ways_to.values()))
