"""The formulas that draw cards from a deck, without replacement.

Think of the deck as a row of cards. A card's *pick* is its random number, among the cards still
there. Its *place* is where it lay as the roll began. Suppose that a roll draws two from A A B C:

    pick     2 and 2    the second counts along A B C, past the gap that the first left
    place    2 and 3
    face     A and B

If a later roll draws from the same deck, the row closes up after each roll, and a column for each
face has the place of its *last* card: above, 2 3 4 becomes 1 1 2. Each roll then follows from the
one before alone, where a list of the cards drawn would have no fixed length.

The Tables sheet lists the full deck. Its column "Ways" has each face's copies, and "To" the place
of that face's last card.
"""

from dataclasses import dataclass

from dicebook.workbook import roles
from dicebook.workbook.formulas.building_blocks import if_else, plus
from dicebook.workbook.formulas.draws import FaceTable
from dicebook.workbook.formulas.roll_cells import CellOf
from dicebook.workbook.plan.contents import DrawRange
from dicebook.workbook.roles import DieKind, Role


@dataclass(frozen=True)
class DeckFormulas:
    """One roll's formulas for one deck. `card` is an index among all the dice on the table."""

    table: FaceTable
    span: slice
    """The indices of this deck's cards."""
    is_drawn_again: bool
    """Whether a later roll of the turn can draw from this deck."""
    here: CellOf
    """Finds a cell of this roll."""

    def range(self, card: int) -> DrawRange:
        """Give the range of a card's pick: from 1 to the number of cards left."""
        earlier = card - self.span.start
        if not self.is_drawn_again:
            cards_left = plus(f"SUM({self.table.name('Ways')})", -earlier)
        else:
            cards_left = self.here(self._last_roles[-1])  # the place at which the whole deck ends
            if earlier:
                cards_left += f"-COUNT({self._cards_before(card, 'pick', self.here)})"
        return DrawRange(self.table.dice.ways - earlier, cards_left)

    def place(self, card: int) -> str:
        """Give a card's place: its pick, plus 1 for each gap that it passes on the way.

        The nth gap from the left has `gap - n` cards before it. A pick passes that gap if it is
        more than those, which is when `gap <= pick + n - 1`.
        """
        pick = self.here(Role("pick", card))
        earlier = card - self.span.start
        terms = [pick]
        for nth in range(1, earlier + 1):
            if earlier == 1 and not self.is_drawn_again:  # exactly one gap, so no need to sort
                gap = self.here(Role("place", card - 1))
            else:
                gap = f"SMALL({self._cards_before(card, 'place', self.here)},{nth})"
            passes = f"IF({gap}<={plus(pick, nth - 1)},1,0)"
            # A card that is kept has no place in this roll, so there may be fewer gaps.
            terms.append(f"IFERROR({passes},0)" if self.is_drawn_again else passes)
        return "+".join(terms)

    def face(self, card: int) -> str:
        """Give the face of the card at the place drawn."""
        place = self.here(Role(self._place_kind, card))
        if not self.is_drawn_again:
            return self.table.face(place)
        # Count the faces whose cards end before this place. The card has the next face.
        lasts = f"{self.here(self._last_roles[0])}:{self.here(self._last_roles[-1])}"
        return f'INDEX({self.table.name("Faces")},1+COUNTIF({lasts},"<"&{place}))'

    def last(self, role: Role, is_first_roll: str, before: CellOf) -> str:
        """Give the place of a face's last card, once the cards of the roll before have gone.

        `is_first_roll` is the text of a test, and `before` finds a cell of the roll before.
        """
        in_full_deck = f"INDEX({self.table.name('To')},{self._last_roles.index(role) + 1})"
        if is_first_roll == "TRUE":
            return in_full_deck
        taken = self._cards_before(self.span.stop, self._place_kind, before)
        closed_up = f'{before(role)}-COUNTIF({taken},"<="&{before(role)})'
        return if_else(is_first_roll, in_full_deck, closed_up)

    @property
    def _place_kind(self) -> DieKind:
        """A single card's pick is its place, so it has no second column."""
        return "place" if self.table.dice.count > 1 else "pick"

    @property
    def _last_roles(self) -> list[Role]:
        """The columns with the place of each face's last card, in the deck's order."""
        return [roles.last(self.table.dice.name, face) for face in self.table.dice.ways_to]

    def _cards_before(self, card: int, kind: DieKind, cell: CellOf) -> str:
        """Give the range with the picks, or the places, of this deck's earlier cards."""
        return f"{cell(Role(kind, self.span.start))}:{cell(Role(kind, card - 1))}"
