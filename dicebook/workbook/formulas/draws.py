"""The formulas that turn a random number into a die's face, and the tables that they look up.

Every die is one RANDBETWEEN over whole numbers. A weighted die draws from 1 to the sum of its
weights and looks the number up, so no rounding can blur the edge between two faces, and the
recorded workbook can hold a whole number in place of the draw.

A formula here has the placeholder DRAW where its RANDBETWEEN(1,n) will go, and a `DrawRange` gives
the n: the most that it can ever be, and the formula for it. `Dice.ways` is n as built: the sides of
a fair die, the sum of a die's weights, or the cards in a full deck.
"""

from collections.abc import Hashable
from typing import Literal, NamedTuple

from dicebook.game.model import Game
from dicebook.game.turn_model import Dice
from dicebook.workbook.plan.contents import DRAW, DrawRange


class FaceTable(NamedTuple):
    """The table on the Tables sheet that lists the faces of a die, or the cards of a deck."""

    dice: Dice
    suffix: str
    """The end of its columns' defined names, such as "coin" in Faces_coin."""

    @classmethod
    def of(cls, game: Game, dice: Dice) -> "FaceTable | None":
        """Find the table of some dice, or None if their faces need no list."""
        is_numbered = dice.faces == tuple(range(1, len(dice.faces) + 1))
        is_never_rolled = dice.is_laid_out  # like the tiles of Shut the Box
        draw_is_the_face = dice.is_plain and is_numbered  # plain: neither weighted nor a deck
        if is_never_rolled or draw_is_the_face:
            return None
        # A part's own settings can give the same die other weights, and so a table of its own.
        # That is named for the first part to use it: Weights_die, and then Weights_die_in_Part2.
        versions = [
            (part.name, _chances_of(other))
            for part in game.parts
            for other in part.rules.dice
            if other.name == dice.name
        ]
        first_part, _ = versions[0]
        owner = next(part for part, version in versions if version == _chances_of(dice))
        return cls(dice, dice.name if owner == first_part else f"{dice.name}_in_{owner}")

    def name(self, column: Literal["Faces", "Ways", "From", "To", "Chances"]) -> str:
        """Give a column's defined name.

        "Ways" stands for a die's weights or a deck's copies. "From" and "To" bound the numbers
        drawn that give each face: with weights of 1 and 3, they are 1 to 1 and 2 to 4.
        """
        if column != "Ways":
            return f"{column}_{self.suffix}"
        return f"Copies_{self.suffix}" if self.dice.is_deck else f"Weights_{self.suffix}"

    def face(self, number: str) -> str:
        """Give the formula that looks up the face for a number drawn."""
        if self.dice.is_plain:
            return f"INDEX({self.name('Faces')},{number})"
        return f"LOOKUP({number},{self.name('From')},{self.name('Faces')})"


def _chances_of(dice: Dice) -> Hashable:
    return dice.faces, dice.weights, dice.live_weights


def die_range(dice: Dice, table: FaceTable | None) -> DrawRange:
    """Give the range of a die's draw. It follows the weights, if someone types over them."""
    if table and dice.weights:
        return DrawRange(dice.ways, f"SUM({table.name('Ways')})", bool(dice.live_weights))
    return DrawRange(dice.ways, str(dice.ways))


def die_face(table: FaceTable | None) -> str:
    """Give the formula that rolls a die."""
    return table.face(DRAW) if table else DRAW
