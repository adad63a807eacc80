"""The formulas of a roll's dice and cards: whether each is rolled, and what it then shows.

A die learns whether it is rolled from the roll before. Say that its face there is in B5:

    every move rolls it       RANDBETWEEN(1,6)
    "roll the other die"      IF(D5="other",B5,RANDBETWEEN(1,6))     D5 is the decision
    "keep the sixes"          IF(F5="roll",RANDBETWEEN(1,6),B5)      F5 is this die's fate

In the last, the decision alone does not say which dice are rolled. So each die has a column for its
fate: "roll", "keep" (for one roll), "aside" (kept, and out of play) or "out" (off the table).

The draw sits inside the IF. So each die has one cell, and the recorded workbook can put a number in
place of RANDBETWEEN and still follow changed inputs. Until it is saved, DRAW stands in that place.
"""

from dicebook.game.evaluation import Expression
from dicebook.game.expression import Call, Constant, Kind, in_play, kind_of
from dicebook.game.turn_model import Dice
from dicebook.workbook import roles
from dicebook.workbook.formulas.building_blocks import (
    BLANK,
    holds_one_of,
    if_else,
    literal,
    unless_blank,
)
from dicebook.workbook.formulas.decks import DeckFormulas
from dicebook.workbook.formulas.draws import FaceTable, die_face, die_range
from dicebook.workbook.formulas.roll_cells import RollCells
from dicebook.workbook.formulas.roll_columns import FATES
from dicebook.workbook.plan.contents import DRAW, DrawRange
from dicebook.workbook.roles import Role

ROLL, KEEP, ASIDE, OUT = map(literal, FATES)  # each fate, quoted for a formula


class DiceFormulas:
    """The formulas of one roll's dice. `die` and `card` are indexes among all on the table."""

    def __init__(self, cells: RollCells) -> None:
        self.cells, self.columns, self.rules = cells, cells.columns, cells.columns.rules

    # Whether a die is rolled

    def face(self, die: int) -> str:
        """Give what a die shows, whether it is rolled now or was kept."""
        dice, kept = self._dice(die), self._kept_face(die)
        if not dice.is_laid_out:
            return self._if_rolled(die, self.draw(die), kept)
        # A laid-out piece, like a tile of Shut the Box, is never rolled. It starts with a fixed
        # face, and a move may take it off the table.
        face = dice.faces[self._index_in_pool(die)]
        piece = self.cells.translate(Constant(face, kind_of(face)))
        return if_else(self.cells.first_roll_test, piece, kept) if self.columns.has_fates else piece

    def draw(self, die: int) -> str:
        """Give the face of a die that is rolled, or of a card that is drawn."""
        if self._dice(die).is_deck:
            return self._deck(die).face(die)
        return die_face(self._face_table(die))

    def draw_range(self, role: Role, formula: str) -> DrawRange | None:
        """Give the range of the RANDBETWEEN in a column's formula, if it has one."""
        if DRAW not in formula:
            return None
        if role.kind == "pick":
            return self._deck(role.die).range(role.die)
        return die_range(self._dice(role.die), self._face_table(role.die))

    def labels_that_roll(self, die: int) -> list[str]:
        """List the labels of the moves that roll a die, such as "re-roll both".

        This is for games without fates. "Keep the sixes" would be listed, though it may keep it.
        """
        return [
            move.label for move in self.columns.moves_that_roll if move.can_roll(self._dice(die))
        ]

    def labels_that_keep(self, die: int) -> list[str]:
        """List the labels of the moves that go on without rolling a die."""
        return [
            move.label
            for move in self.columns.moves_that_roll
            if not move.can_roll(self._dice(die))
        ]

    def _if_rolled(self, die: int, rolled: str, kept: str) -> str:
        """Give `rolled` if a die is rolled now, `kept` if earlier, and a blank if not yet."""
        if self._never_follows_a_roll:
            return if_else(self._is_in_first_roll(die), rolled, BLANK)
        if self.columns.has_fates:
            return self._if_rolled_by_fate(die, rolled, kept)
        # A strategy that starts with only some dice would have fates, so a first roll has them all.
        # Nor need it be tested for: the decision above it ended a turn, and so keeps no die.
        is_kept = holds_one_of(self.cells.before(roles.DECISION), self.labels_that_keep(die))
        return if_else(is_kept, kept, rolled)

    def _if_rolled_by_fate(self, die: int, rolled: str, kept: str) -> str:
        """Follow a die's fate: IF(IF(A6=1,TRUE,F5="roll"),rolled,kept), if A6 counts the rolls."""
        is_first_roll, in_first_roll = self.cells.first_roll_test, self._is_in_first_roll(die)
        in_later_roll = f"{self._fate_before(die)}={ROLL}"
        is_rolled = if_else(is_first_roll, in_first_roll, in_later_roll)
        may_start_unrolled = in_first_roll != "TRUE"
        if may_start_unrolled:  # it then has no face to keep
            kept = if_else(is_first_roll, BLANK, kept)
        return if_else(is_rolled, rolled, kept)

    def _is_in_first_roll(self, die: int) -> str:
        """Test that a turn starts with a die. A strategy's `first` may take just part of a pool."""
        return self.cells.by_strategy(lambda strategy: self.is_among(die, dict(strategy.first)))

    def is_among(self, die: int, counts: dict[str, Expression]) -> str:
        """Test that a die is used, where `counts` says how many dice of some pools to use.

        Those are the leftmost. So with a count of `n`, the third die's test is Input_n>=3.
        """
        pool = self._dice(die).name
        if pool not in counts:
            return "TRUE"
        number = Constant(self._index_in_pool(die) + 1, Kind.NUMBER)
        return self.cells.translate(Call(">=", (counts[pool].tree, number), Kind.TRUTH))

    def _kept_face(self, die: int) -> str:
        """Give what a die shows if it is not rolled: B5, or IF(F5="out","",B5)."""
        if self._never_follows_a_roll:
            return BLANK
        face = self.cells.before(Role("die", die))
        may_be_out = self.columns.has_fates and self.columns.has_gaps
        return f"IF({self._fate_before(die)}={OUT},{BLANK},{face})" if may_be_out else face

    @property
    def _never_follows_a_roll(self) -> bool:
        return self.cells.is_always_first or not self.columns.moves_that_roll

    def _fate_before(self, die: int) -> str:
        return self.cells.before(Role("fate", die))

    # The dice that are in play, and those set aside

    def face_in_play(self, die: int) -> str:
        """Give a die's face, unless it is set aside: IF(F5="aside","",B6)."""
        return if_else(self.was_aside(die), BLANK, self.cells.here(Role("die", die)))

    def face_set_aside(self, die: int) -> str:
        """Give a die's face, only if it is set aside: IF(F5="aside",B6,"")."""
        return if_else(self.was_aside(die), self.cells.here(Role("die", die)), BLANK)

    def was_aside(self, die: int) -> str:
        """Test that a die was set aside earlier in this turn."""
        if self.cells.is_always_first or not self.columns.sets_aside:
            return "FALSE"
        return self.cells.roll.unless_first(f"{self._fate_before(die)}={ASIDE}")

    def rank_or_copy(self, role: Role) -> str:
        """Give which copy of its face a die is, from the left; or its rank, from the highest.

        The dice 4 6 4 are copies 1 1 2. A rank adds the number of higher dice, to give 2 1 3.
        """
        pool = self.cells.pool_named(in_play(self._dice(role.die).name))
        face = pool.cells[self._index_in_pool(role.die)]
        order = f"COUNTIF({pool.cells[0]}:{face},{face})"
        if role.kind == "rank":
            order = f'COUNTIF({pool},">"&{face})+{order}'
        return unless_blank(face, order) if pool.has_gaps else order

    # Cards. `DeckFormulas` does the arithmetic.

    def card_pick(self, card: int) -> str:
        """Give a card's random number among the cards left, or a blank if it is not drawn now."""
        return self._if_rolled(card, DRAW, BLANK)

    def card_place(self, card: int) -> str:
        """Give where a card lay in its deck, or a blank if it is not drawn now."""
        place = self._deck(card).place(card)
        pick = self.cells.here(Role("pick", card))
        is_always_drawn = not (self.columns.moves_that_roll or self.columns.has_gaps)
        just_copies_pick = place == pick  # and so is blank whenever the pick is
        return place if is_always_drawn or just_copies_pick else unless_blank(pick, place)

    def place_of_last_card(self, role: Role) -> str:
        """Give where the last card with one face lies, in what is left of a deck."""
        deck = self._deck(self.rules.spans[role.subject].start)
        return deck.last(role, self.cells.first_roll_test, self.cells.before)

    def _deck(self, card: int) -> DeckFormulas:
        table = self._face_table(card)
        assert table is not None
        is_drawn_again = table.dice in self.columns.decks_drawn_again
        return DeckFormulas(
            table, self.rules.spans[table.dice.name], is_drawn_again, self.cells.here
        )

    # What kind of die it is

    def _dice(self, die: int) -> Dice:
        """Give the game file's entry for a die: that single die, or the pool that it is in."""
        return self.rules.single_dice[die]

    def _index_in_pool(self, die: int) -> int:
        first: int = self.rules.spans[self._dice(die).name].start
        return die - first

    def _face_table(self, die: int) -> FaceTable | None:
        return FaceTable.of(self.columns.game, self._dice(die))
