"""Decide which columns a roll needs, and give them their headings.

A game gets only the columns that it uses. From left to right, a roll may have:

    dealing        how each card is drawn from its deck
    landed         the dice, and the values and variables that follow from them
    choosing       what the strategy says, and what that does with each die
    decision       the label of the ending, the stop or the move
    after a move   the variables that the move has set

A *quantity* is one of the game file's values or variables. A die's *fate* is what a move does with
it. "Re-roll both" needs no columns for fates, since its label says it all. "Keep the sixes" does.

A heading's `words` are the texts that its cells can hold, which set the column's width.

A die can have these kinds of column:

    pick         for a card, its random number: which of the cards still in the deck
    place        where that card lay in the deck as the roll began
    die          its face
    in_play      its face, unless an earlier roll set it aside
    set_aside    its face, only if an earlier roll set it aside
    rank         1 for the highest die in play, 2 for the next: 4 6 4 has the ranks 2 1 3
    copy         1 for the first die in play with its face, 2 for the next: 4 6 4 has 1 1 2
    fate         one of FATES
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from dicebook.game.expression import Kind, in_play, set_aside, words_in
from dicebook.game.model import Game
from dicebook.game.reading.dice import is_plain_word
from dicebook.game.turn_model import Dice, Move, Quantity, Rules, Strategy
from dicebook.workbook import roles
from dicebook.workbook.formulas.inexact import InexactNames
from dicebook.workbook.roles import DieKind, Role
from dicebook.workbook.sheets.table import ColumnHeading

FATES = ("roll", "keep", "aside", "out")
"""A move can roll a die, keep it for one roll, set it aside, or take it off the table."""
_LARGEST_POOL_SHOWN_IN_FULL = 12
_DICE_SHOWN_OF_LARGER_POOL = 6  # the columns of the rest are folded away


@dataclass(frozen=True)
class RollColumns:
    """The columns of a roll, for the strategies that share them."""

    game: Game
    rules: Rules
    strategies: Sequence[Strategy]
    names: frozenset[str]
    """The names that these strategies, the rules and the figures use."""

    # What the strategies can do

    @cached_property
    def all_moves(self) -> list[Move]:
        """The strategies' moves, one for each label, whether they roll or only set variables."""
        moves = (move for strategy in self.strategies for move in strategy.moves)
        return list({move.label: move for move in moves}.values())

    @cached_property
    def moves_that_roll(self) -> list[Move]:
        """The moves that can roll again. The others only set variables and stop."""
        return [move for move in self.all_moves if move.roll]

    @cached_property
    def has_fates(self) -> bool:
        """Whether each die needs a column for its fate, since the decision alone does not say."""
        if not self.moves_that_roll:
            return False
        return self._chooses_first_dice or any(
            move.dice_expressions for move in self.moves_that_roll
        )

    @property
    def shows_choice(self) -> bool:
        """Whether a move can turn out to be a stop, so that choice and decision can differ."""
        # A move is a stop if it only sets variables, or if its fates leave no die to roll.
        some_move_only_sets = self.moves_that_roll != self.all_moves
        return self.has_fates or some_move_only_sets

    @cached_property
    def has_gaps(self) -> bool:
        """Whether a die can be off the table: dropped, or beyond the `count` that a move rolls."""
        return self._chooses_first_dice or any(
            move.drop or move.count for move in self.moves_that_roll
        )

    @property
    def _chooses_first_dice(self) -> bool:
        """Whether a strategy says how many dice to start with, as in Hog."""
        return any(strategy.first for strategy in self.strategies)

    @cached_property
    def sets_aside(self) -> bool:
        return any(move.aside for move in self.moves_that_roll)

    @cached_property
    def stops_after_setting(self) -> bool:
        """Whether a turn can be scored just after a move has set a variable."""
        return any(move.sets and move.can_stop for move in self.all_moves)

    @cached_property
    def decks_drawn_again(self) -> list[Dice]:
        """The decks that a later roll can draw from, so that the cards left must be tracked."""
        decks = [dice for dice in self.rules.dice if dice.is_deck]
        return [deck for deck in decks if any(move.can_roll(deck) for move in self.moves_that_roll)]

    # What the formulas must keep track of

    @cached_property
    def quantities(self) -> list[Quantity]:
        """The values and variables that are used."""
        return [quantity for quantity in self.rules.quantities if quantity.name in self.names]

    @cached_property
    def variables(self) -> list[Quantity]:
        """The quantities that are carried from roll to roll. Only those have a `start`."""
        return [quantity for quantity in self.quantities if quantity.start]

    @cached_property
    def changed_by_moves(self) -> list[Quantity]:
        """The variables that moves set and, if a score can follow, the values that those change."""
        names = {name for move in self.all_moves for name, _ in move.sets}
        if self.stops_after_setting:
            names |= {value.name for value in self.rules.values_after(names)}
        return [quantity for quantity in self.quantities if quantity.name in names]

    @cached_property
    def inexact(self) -> InexactNames:
        """The names whose cells may carry binary rounding error, as thirds and tenths do."""
        return InexactNames.of(self.game, self.rules)

    @property
    def counts_rolls(self) -> bool:
        """Whether some formula needs the roll's number, if only to tell the first from the rest."""
        carries_over = self.has_fates or self.variables or self.decks_drawn_again
        limits_rolls = self.rules.most_rolls is not None
        return bool("roll" in self.names or limits_rolls or carries_over)

    @property
    def can_count_rerolls(self) -> bool:
        """Whether COUNTIF along a row finds the decisions to roll again, and no other cell.

        It would miscount if a face, a value or a column of choices could show a move's label, or
        if it took a label such as "<3" or "*" for a comparison or a pattern.
        """
        words = {word for quantity in self.quantities for word in self._words_of_quantity(quantity)}
        words |= {str(face) for dice in self.rules.dice for face in dice.faces}
        taken = {word.lower() for word in words}
        labels = [move.label for move in self.moves_that_roll]
        are_countable = all(is_plain_word(label) and label.lower() not in taken for label in labels)
        return are_countable and not self.shows_choice

    def _words_of_quantity(self, quantity: Quantity) -> list[str]:
        """List the words that a value or variable might hold."""
        sources = [quantity.expression]
        if quantity.start:
            sources.append(quantity.start)
        for move in self.all_moves:
            sources += [value for name, value in move.sets if name == quantity.name]
        return [word for source in sources for word in words_in(source.tree)]

    # The headings

    def before_rolling(self) -> list[ColumnHeading]:
        """List the columns of what is known before a turn's first roll."""
        totals = [
            ColumnHeading(roles.BANKED, "Own total"),
            ColumnHeading(roles.OPPONENT, "Opponent's total"),
        ]
        headings = [heading for heading in totals if heading.role.kind in self.names]
        for quantity in self.quantities:
            if not quantity.per_roll:
                headings += self.headings_of(quantity)
        return headings

    def dealing(self) -> list[ColumnHeading]:
        """List the columns that draw cards.

        A deck is a row of cards, which closes up after each roll. What is left of it is known by
        the place of the last card with each face: A A B C has 2 for A, 3 for B and 4 for C.
        """
        headings = []
        for deck in self.decks_drawn_again:
            which = f" ({deck.label})" if len(self.decks_drawn_again) > 1 else ""
            for face in deck.ways_to:  # each distinct face
                role = roles.last(deck.name, face)
                headings.append(ColumnHeading(role, f"Place of last {face}{which}"))
        headings += self.dice_headings("pick", "{} pick")
        return headings + self.dice_headings("place", "{} place")

    def headings(self, *, may_move: bool) -> list[ColumnHeading]:
        """List a roll's columns after the dealing. The last roll allowed has `may_move` false."""
        headings = self.landed()
        if may_move:
            headings += self._choosing()
        headings.append(self.decision())
        if may_move or self.stops_after_setting:
            headings += self.after_move()
        return headings

    def landed(self) -> list[ColumnHeading]:
        """List the columns of the dice, and of the quantities that change with them."""
        headings = self.dice_headings()
        headings += self.dice_headings("in_play", "{} in play")
        headings += self.dice_headings("set_aside", "{} set aside")
        for quantity in self.quantities:
            if quantity.per_roll:
                headings += self.headings_of(quantity)
        return headings

    def _choosing(self) -> list[ColumnHeading]:
        if not self.shows_choice:
            return []
        words = (*self.decision().words, *(move.label for move in self.all_moves))
        choice = ColumnHeading(roles.CHOICE, "Strategy says", words)
        if not self.has_fates:
            return [choice]
        return [
            *self.dice_headings("rank", "{} rank"),
            *self.dice_headings("copy", "{} copy"),
            choice,
            *self.dice_headings("fate", "{} next"),
        ]

    def decision(self) -> ColumnHeading:
        """Give the heading of what follows a roll: an ending, the stop or a move that rolls."""
        labels = (*self.outcome().words, *(move.label for move in self.moves_that_roll))
        return ColumnHeading(roles.DECISION, "Decision", labels)

    def outcome(self) -> ColumnHeading:
        """Give the heading of the decision on a turn's last roll."""
        labels = (self.rules.stop_label, *(end.label for end in self.rules.ends))
        return ColumnHeading(roles.DECISION, "Outcome", labels)

    def after_move(self) -> list[ColumnHeading]:
        headings = []
        for quantity in self.changed_by_moves:
            headings += self.headings_of(quantity, after=True)
        return headings

    def headings_of(self, quantity: Quantity, *, after: bool = False) -> list[ColumnHeading]:
        """List a quantity's columns as the dice land, or `after` the move. A tally has several."""
        name, label = quantity.name, quantity.label
        if quantity.is_tally:  # a count of each value that it might gain
            return [
                ColumnHeading(roles.tally(name, counted), f"{label}: {counted}")
                for counted in quantity.tallied
            ]
        is_word = quantity.expression.tree.kind is Kind.WORD
        # A heading with no words is taken for numbers, so "word" stands in for any not listed.
        words = ("word", *self._words_of_quantity(quantity)) if is_word else ()
        if after and quantity in self.changed_by_moves:
            return [ColumnHeading(roles.after(name), f"{label} after", words)]
        return [ColumnHeading(roles.value(name), label, words)]

    def dice_headings(self, kind: DieKind = "die", pattern: str = "{}") -> list[ColumnHeading]:
        """List a column of one kind for each die that needs it. Its label fills the `pattern`."""
        headings = []
        for position, dice in enumerate(self.rules.single_dice):
            if not self._needs(kind, dice):
                continue
            label = dice.label
            number_in_pool = position - self.rules.spans[dice.name].start + 1
            if dice.count > 1:
                label += f" {number_in_pool}"
            if len(label) == 1:
                label = f"Die {label}"
            if dice.is_hidden and kind == "die":
                label += " (hidden)"
            is_large_pool = dice.count > _LARGEST_POOL_SHOWN_IN_FULL
            is_folded = is_large_pool and number_in_pool > _DICE_SHOWN_OF_LARGER_POOL
            text, words = pattern.format(label), _words_of_die(kind, dice)
            headings.append(ColumnHeading(Role(kind, position), text, words, is_folded))
        return headings

    def _needs(self, kind: DieKind, dice: Dice) -> bool:
        """Whether some formula reads this kind of column for these dice."""
        match kind:
            case "pick":
                return dice.is_deck
            case "place":
                return dice.is_deck and dice.count > 1
            case "in_play":
                is_used = not self.names.isdisjoint({in_play(dice.name), "rank", "copy"})
                return dice.is_pool and self.sets_aside and is_used
            case "set_aside":
                return set_aside(dice.name) in self.names
            case "rank":
                return dice.is_pool and "rank" in self.names and isinstance(dice.faces[0], int)
            case "copy":
                return dice.is_pool and "copy" in self.names
        return True


def _words_of_die(kind: DieKind, dice: Dice) -> tuple[str, ...]:
    """List the words that one of a die's columns can show."""
    if kind == "fate":
        return FATES
    if kind in ("die", "in_play", "set_aside"):
        return tuple(face for face in dice.faces if isinstance(face, str))
    return ()
