"""The formulas for what happens after a roll, and for what that does with each die.

Most games need one column, which shows the label of an ending, a move or the stop:

    Decision    IF(B6=1,"bust",IF(C6<Input_k,"roll","stop"))

"Keep the sixes and roll the rest" needs more, since it turns out to be a stop if all show 6. With
two dice in B6 and C6:

    D6  the choice: what the strategy says  IF(SUM(B6:C6)<Input_k,"sixes","stop")
    E6  the first die's fate                IF(D6="sixes",IF(B6=6,"keep","roll"),"")
    F6  the second die's fate               IF(D6="sixes",IF(C6=6,"keep","roll"),"")
    G6  the decision: what then happens     IF(COUNTIF(E6:F6,"roll")>0,D6,IF(D6="sixes","stop",D6))

Two limits can forbid a further roll. If the rules allow no more, the player stops as usual. If they
do, but the sheet has no more columns, a move that would roll is shown as "cut off".
"""

from dicebook.game.evaluation import Expression
from dicebook.game.turn_model import CUT_OFF, Move, Strategy
from dicebook.workbook import roles
from dicebook.workbook.formulas.building_blocks import (
    BLANK,
    holds_one_of,
    if_else,
    literal,
    nested_ifs,
)
from dicebook.workbook.formulas.roll_cells import RollCells
from dicebook.workbook.formulas.roll_dice import ASIDE, KEEP, OUT, ROLL, DiceFormulas
from dicebook.workbook.roles import Role


class DecisionFormulas:
    """The choice, fates and decision of one roll. `die` is an index among all on the table."""

    def __init__(self, cells: RollCells, dice_formulas: DiceFormulas) -> None:
        self.cells, self.columns, self.rules = cells, cells.columns, cells.columns.rules
        self.dice_formulas = dice_formulas

    def choice(self, *, moves_are_cut_off: bool) -> str:
        """Give the label of the first ending that applies, or else of the first rule that does."""
        rules = self.rules
        stop = literal(rules.stop_label)

        def label(move: Move | None) -> str:
            if move is None:
                return stop
            return literal(CUT_OFF if moves_are_cut_off else move.label)

        def follow(strategy: Strategy) -> str:
            cases = []
            for rule in strategy.rules:
                applies = self.cells.translate(rule.when.tree) if rule.when else "TRUE"
                cases.append((applies, label(rule.move)))
            return nested_ifs(cases, stop)

        endings = [(self.cells.translate(end.when.tree), literal(end.label)) for end in rules.ends]
        # On the last roll that the rules allow, the player must stop, so no strategy is asked.
        if self.cells.is_last_by_rules:  # these columns only ever show that roll
            return nested_ifs(endings, stop)
        if rules.most_rolls:  # where a row can show any roll, the formula must test its number
            endings.append((self.cells.roll.test_is(rules.most_rolls), stop))
        return nested_ifs(endings, self.cells.by_strategy(follow))

    def decision(self) -> str:
        """Give the choice, but "stop" for a move that rolls no die, and "cut off" with no room."""
        columns = self.columns
        has_choice_column = columns.shows_choice and not self.cells.is_last_by_rules
        if not has_choice_column:
            return self.choice(moves_are_cut_off=self.cells.is_last_on_sheet)
        choice = self.cells.here(roles.CHOICE)
        if columns.has_fates:
            last_die = len(self.rules.single_dice) - 1
            fates = f"{self.cells.here(Role('fate', 0))}:{self.cells.here(Role('fate', last_die))}"
            goes_on = f"COUNTIF({fates},{ROLL})>0"
        else:
            goes_on = holds_one_of(choice, (move.label for move in columns.moves_that_roll))
        # A move that does not go on is a stop: it kept every die, or it only sets variables.
        is_move = holds_one_of(choice, (move.label for move in columns.all_moves))
        cases = [
            (goes_on, literal(CUT_OFF) if self.cells.is_last_on_sheet else choice),
            (is_move, literal(self.rules.stop_label)),
        ]
        return nested_ifs(cases, choice)

    def went_on(self) -> str:
        """Test that the decision of the roll before did not end the turn."""
        labels = (move.label for move in self.columns.moves_that_roll)
        return holds_one_of(self.cells.before(roles.DECISION), labels)

    def fate(self, die: int) -> str:
        """Give what the chosen move does with a die, or a blank if the choice is no move."""
        cases = [
            (holds_one_of(self.cells.here(roles.CHOICE), [move.label]), self._fate_under(move, die))
            for move in self.columns.all_moves
        ]
        return nested_ifs(cases, BLANK)

    def _fate_under(self, move: Move, die: int) -> str:
        """Give what one move does with a die. It is one of:

        ROLL    roll it again
        KEEP    leave it as it is for the next roll
        ASIDE   leave it as it is, beyond the reach of later moves' tests
        OUT     take it off the table, so that its cell is blank
        """
        dice = self.rules.single_dice[die]  # the single die, or the pool that this one is in
        counts = dict(move.count)
        if dice.name in counts:
            # "Roll 3 dice" starts the pool afresh. Only this brings back dice out or aside.
            return if_else(self.dice_formulas.is_among(die, counts), ROLL, OUT)
        otherwise = ROLL if move.can_roll(dice) else KEEP
        if not dice.is_pool:
            return otherwise
        # A die that is already out or aside stays so. The move's tests are for the rest.
        cases = []
        if self.columns.has_gaps:  # some die can be out
            cases.append((f"{self.cells.here(Role('die', die))}={BLANK}", OUT))
        cases.append((self.dice_formulas.was_aside(die), ASIDE))
        for test, fate in ((move.drop, OUT), (move.aside, ASIDE), (move.keep, KEEP)):
            if test and dice.name in move.pools:
                cases.append((self._test_of_die(test, die), fate))
        return nested_ifs(cases, otherwise)

    def _test_of_die(self, test: Expression, die: int) -> str:
        """Translate a test such as `face == 6`, for one die.

        A test can also read the die's `rank`, from the highest, and which `copy` of its face it is,
        from the left. Of the dice 4 6 4, `rank == 1` picks the 6, and `copy == 2` the second 4.
        """
        cells = {"face": self.cells.here(Role("die", die))}
        for role in (Role("rank", die), Role("copy", die)):
            if role.kind in test.names:  # otherwise it may have no column
                cells[role.kind] = self.cells.here(role)
        return self.cells.translate.with_cells(cells)(test.tree)
