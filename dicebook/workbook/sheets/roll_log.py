"""The log: a table with a row for each roll, in which each row follows from the one above.

    Round  Die A  Die B  Decision  Points
    1      2      3      re-roll               no points yet, so the turn goes on
    1      6      1      stop      5
    2      4      4      double    0
    0                                          play is over, and this row is spare

The first column is the *counter*. It counts the rounds; in a match, the turns; in a series, the
games. It is always a number, 0 in the spare rows, so that a score is one SUMIF over numbers. In
LibreOffice, SUMIFS over "" makes F9 about 40% slower.

A strategy such as "roll again if banked < opponent" reads the players' totals. Call its player a
*watcher*. The log keeps as few columns for the totals as it can:

    if there is                              the log has
    no watcher                               none, except that a series needs each player's total
    one watcher, among at most 2 players     each player's total, which is read in the row above
    one, who only compares the two totals    just that player's lead
    any other watcher, or one in a series    each player's total, and "Own total" and "Opponent's
                                             total" for whoever is rolling

A column is known by its role and, where each player has one, by the player. `here` and `above` give
its cell in a formula's own row and in the row above. This module writes the columns that follow the
game from turn to turn, and `RollFormulas` those of the roll itself: dice, values and decision.
"""

from collections.abc import Callable

from dicebook.game.expression import Call, Kind, Name, walk
from dicebook.game.model import Figure, Part
from dicebook.results.wording import capital
from dicebook.workbook.formulas import figures, winners
from dicebook.workbook.formulas.building_blocks import (
    BLANK,
    any_of,
    if_else,
    nested_ifs,
    unless_blank,
)
from dicebook.workbook.formulas.roll import RollFormulas
from dicebook.workbook.formulas.roll_cells import LATER_ROLL, AnyRoll, RollCells
from dicebook.workbook.formulas.roll_columns import RollColumns
from dicebook.workbook.formulas.translator import COMPARISONS
from dicebook.workbook.roles import (
    BANKED,
    FINISHED,
    GAME,
    LEAD,
    OPPONENT,
    PLAYER,
    ROLL,
    ROUND,
    SCORE,
    START,
    TOTAL,
    TURN_NUMBER,
    Role,
)
from dicebook.workbook.sheets.part_sheet import TABLE_TOP, PartSheet
from dicebook.workbook.sheets.table import ColumnHeading, Key, SheetTable


class RollLog:
    """The log on a part's sheet. All the players share its columns, and take its rows in turn."""

    def __init__(self, owner: PartSheet, rows: int) -> None:
        self.part, self.rules, self.players = owner.part, owner.rules, owner.players
        self.table = SheetTable(owner.sheet, TABLE_TOP, 1, rows)
        self.counter = _counter(self.part)
        """The role of the first column."""
        self._words = owner.game.words
        self._names_used = [self.part.names_used(player) for player in self.players]
        all_names = frozenset().union(*self._names_used)
        self._columns = RollColumns(owner.game, self.rules, self.part.players, all_names)
        self._watchers = [p for p in self.players if self._names_used[p] & {"banked", "opponent"}]
        self._add_columns()
        cells = RollCells(
            self._columns,
            here=self.here,
            before=self.above,
            of_turn=self._cell_of_turn,
            roll=AnyRoll(self.here(ROLL)) if Key(ROLL) in self.table.columns else LATER_ROLL,
            player_cell=self.here(PLAYER) if self.part.is_match else None,
        )
        self.formulas = RollFormulas(cells)

    def here(self, role: Role, player: int = 0) -> str:
        return self.table.cell(Key(role, player))

    def above(self, role: Role, player: int = 0) -> str:
        return self.table.above(Key(role, player))

    def column(self, role: Role, player: int = 0) -> str:
        return self.table.area(Key(role, player)).absolute

    def player_heading(self, role: Role, player: int, what: str) -> ColumnHeading:
        """Make a heading such as "Player 2 total", or just "Total" for a lone player."""
        text = f"{self.part.called(player)} {what}" if self.part.is_match else what
        return ColumnHeading(role, capital(text))

    # Which columns there are

    def _add_columns(self) -> None:
        self._add_counters()
        self._add_standing()
        for heading in self._columns.dealing():
            self.table.add(heading, "Drawing")
        for heading in self._columns.headings(may_move=True):
            self.table.add(heading, "The roll")
        self._add_results()

    def _add_counters(self) -> None:
        headings = []
        if self.counter == GAME:
            headings.append(ColumnHeading(GAME, "Game"))
        elif self.counter == TURN_NUMBER:
            is_ambiguous = self._words.round.lower() == "turn"
            headings.append(ColumnHeading(TURN_NUMBER, "Overall turn" if is_ambiguous else "Turn"))
        headings.append(ColumnHeading(ROUND, capital(self._words.round)))
        if self.part.is_match:
            headings.append(ColumnHeading(PLAYER, "Player"))
        if self.part.is_series or self._columns.counts_rolls:
            headings.append(ColumnHeading(ROLL, "Roll"))
        for heading in headings:
            self.table.add(heading, "Roll by roll")

    @property
    def _has_lone_watcher(self) -> bool:
        """Whether `banked` and `opponent` always mean the same two cells of the row above.

        In a series they do not, since the row above a game's first has the last game's totals.
        """
        return not self.part.is_series and len(self._watchers) == 1 and len(self.players) <= 2

    def _add_standing(self) -> None:
        """Add the columns of what a player knows as the turn begins."""
        # Under `round_start`, a player sees the others' totals only as the round began.
        if "opponent" in self._columns.names and self.rules.round_start:
            for player in self.players:
                heading = self.player_heading(START, player, "at round start")
                self.table.add(heading, "Before rolling", player)
        for heading in self._columns.before_rolling():
            if not (self._has_lone_watcher and heading.role in (BANKED, OPPONENT)):
                self.table.add(heading, "Before rolling")

    def _add_results(self) -> None:
        add, score = self.table.add, self._words.score
        add(ColumnHeading(SCORE, "Points" if score == "score" else capital(score)), "Result")
        if self._has_lone_watcher and _only_compares_totals(self.part):
            (watcher,) = self._watchers
            add(self.player_heading(LEAD, watcher, "lead"), "Result", watcher)
        elif self.part.is_series or self._watchers:
            for player in self.players:
                add(self.player_heading(TOTAL, player, "total"), "Result", player)
        if self.part.is_series:
            add(ColumnHeading(FINISHED, "Game over"), "Result")

    def add_figure(self, figure: Figure) -> None:
        """Add a helper column for a figure that reads a turn's last roll."""
        self.table.add(figures.helper_heading(figure), "For the figures")

    # Their formulas

    def set_formulas(self, best_other_score: Callable[[int], str] | None = None) -> None:
        """Fill every column.

        `best_other_score` writes, for a player, the formula of the name `other`: the best score of
        the other players in this row's round. Only the figures read that name.
        """
        table = self.table
        for key in table.columns:
            if key.role.kind == "figure":
                table.set(key, self._figure_formula(key.role.name, best_other_score))
            else:
                formula = self._unless_spare(key.role, self._formula(key))
                draw = self.formulas.dice.draw_range(key.role, formula)
                table.set_with_draw(key, formula, draw, draw_roll=1)
        self._put_starting_values()

    def _put_starting_values(self) -> None:
        """Make it look as if a game 0, or a round 0, had just finished."""
        if self.part.is_series:
            for role in (GAME, SCORE, FINISHED):
                self.table.put_start(Key(role), 0)
            return
        for key in self.table.columns:
            if key.role in (TURN_NUMBER, ROUND, SCORE, TOTAL, LEAD):
                self.table.put_start(key, 0)
        if self.part.is_match:
            self.table.put_start(Key(PLAYER), len(self.players))

    def _unless_spare(self, role: Role, formula: str) -> str:
        """Wrap a formula so that it is blank in a spare row."""
        # The counter shows 0 there. The score is blank already, as a spare row has no decision.
        if role in (self.counter, SCORE):
            return formula
        if role == ROUND or self.counter == ROUND:
            return f"IF({self.here(self.counter)}=0,{BLANK},{formula})"
        return unless_blank(self.here(ROUND), formula)  # the round has tested the counter

    def _formula(self, key: Key) -> str:
        """Give a column's formula for a row that is in play."""
        here, above = self.here, self.above
        match key.role.kind:
            case "game" | "turn" | "round" | "player" | "roll":
                return self._count_formula(key.role)
            case "start":  # a player's total as the round began
                same_round = f"{here(ROUND)}={above(ROUND)}"
                start = if_else(same_round, above(START, key.player), above(TOTAL, key.player))
                return self._if_new_game("0", start)
            case "banked":
                return self._if_new_game("0", self._by_player(lambda player: above(TOTAL, player)))
            case "opponent":
                return self._if_new_game("0", self._by_player(self._opponent))
            case "score":
                return self.formulas.score(if_going_on=BLANK)
            case "total":
                adds_nothing = [f"{here(SCORE)}={BLANK}"]
                if self.part.is_match:
                    adds_nothing.insert(0, f"{here(PLAYER)}<>{key.player + 1}")
                so_far = self._if_new_game("0", above(TOTAL, key.player))
                return f"{so_far}+IF({any_of(adds_nothing)},0,{here(SCORE)})"
            case "lead":
                gain = f"IF({self._is_turn_of(key.player)},{here(SCORE)},-{here(SCORE)})"
                return f"{above(LEAD, key.player)}+IF({here(SCORE)}={BLANK},0,{gain})"
            case "finished":  # the game's number, on its last roll only
                return unless_blank(here(SCORE), f"IF({self._game_over()},{here(GAME)},{BLANK})")
        return self._roll_formula(key.role)

    def _count_formula(self, role: Role) -> str:
        """Give the number of this row's game, turn, round, player or roll."""
        above = self.above(role)
        players = len(self.players)
        same_turn = f"{self.above(SCORE)}={BLANK}"  # only a turn's last roll has a score
        if role == GAME:
            return self._if_new_game(_next_or_zero(above, self.part.games), above)
        if role == self.counter:  # the turn, or the round of a lone player
            turns = (self.part.rounds or 1) * players
            return f"IF({same_turn},{above},{_next_or_zero(above, turns)})"
        if role == ROUND:  # it goes up only once the last player's turn has ended
            same_round = [same_turn]
            if self.part.is_match:
                same_round.append(f"{self.above(PLAYER)}<{players}")
            return self._if_new_game("1", if_else(any_of(same_round), above, f"{above}+1"))
        if role == PLAYER:  # after a turn comes the next player, and after the last, player 1
            cases = [(same_turn, above), (f"{above}={players}", "1")]
            return self._if_new_game("1", nested_ifs(cases, f"{above}+1"))
        return f"IF({same_turn},{above}+1,1)"  # the roll

    def _roll_formula(self, role: Role) -> str:
        """Give a formula of the roll. A value is blank for a player who has no use for it."""
        formula = self.formulas.formula(role)
        # `role.quantity` names the value or variable shown. It is None for a die or a decision.
        users = [player for player in self.players if role.quantity in self._names_used[player]]
        if role.quantity is None or len(users) == len(self.players):
            return formula
        return f"IF({any_of(map(self._is_turn_of, users))},{formula},{BLANK})"

    def _figure_formula(self, name: str, best_other_score: Callable[[int], str] | None) -> str:
        """Give what a row adds to a figure. It is blank but for the last roll of a turn."""
        figure = next(figure for figure in self.part.figures if figure.name == name)
        cells = {"other": best_other_score(figure.player)} if best_other_score else {}
        translate = self.formulas.cells.translate_at_end.with_cells(cells)
        formula = translate(figures.helper_expression(figure))
        if self.part.is_match:
            formula = f"IF({self._is_turn_of(figure.player)},{formula},{BLANK})"
        return unless_blank(self.here(SCORE), formula)

    def _cell_of_turn(self, role: Role) -> str:
        """Find the cell of something about the whole turn, such as the round or `banked`.

        Only a lone watcher's `banked` and `opponent` have no column of their own.
        """
        if Key(role) in self.table.columns:
            return self.here(role)
        (watcher,) = self._watchers
        if Key(LEAD, watcher) in self.table.columns:
            # `banked < opponent` becomes `lead < 0`.
            return self.above(LEAD, watcher) if role == BANKED else "0"
        return self.above(TOTAL, watcher) if role == BANKED else self._opponent(watcher)

    def _if_new_game(self, start: str, otherwise: str) -> str:
        """Give `start` on the first row of each game of a series, and `otherwise` elsewhere."""
        if not self.part.is_series:
            return otherwise
        return if_else(f"{self.above(FINISHED)}<>{BLANK}", start, otherwise)

    def _is_turn_of(self, player: int) -> str:
        return f"{self.here(PLAYER)}={player + 1}"

    def _by_player(self, formula: Callable[[int], str]) -> str:
        """Choose the formula of the player whose turn it is."""
        *others, last = self.players
        cases = [(self._is_turn_of(player), formula(player)) for player in others]
        return nested_ifs(cases, formula(last))

    def _opponent(self, player: int) -> str:
        """Give the best total among the other players, as this one sees it."""

        def total_seen(rival: int) -> str:
            return self.here(START, rival) if self.rules.round_start else self.above(TOTAL, rival)

        return winners.best_rival(self.part, player, total_seen)

    def _game_over(self) -> str:
        """Test that the turn which ends in this row is the last of its game."""
        if self.part.goal is None:
            is_last_round = f"{self.here(ROUND)}={self.part.rounds}"
            if not self.part.is_match:
                return is_last_round
            return f"AND({is_last_round},{self._is_turn_of(self.players[-1])})"
        totals = [self.here(TOTAL, player) for player in self.players]
        highest = winners.best_of(totals, lowest_wins=False)
        # Translate `score >= goal`, with the highest total standing in for `score`.
        has_reached = Call(">=", (Name("score", Kind.NUMBER), self.part.goal.tree), Kind.TRUTH)
        return self.formulas.cells.translate.with_cells({"score": highest})(has_reached)


def _counter(part: Part) -> Role:
    if part.is_series:
        return GAME
    return TURN_NUMBER if part.is_match else ROUND


def _next_or_zero(counter: str, last: int) -> str:
    """Count on by one, or give 0 after the last number, which makes the row spare."""
    return f"IF({counter}<{last},{counter}+1,0)"


def _only_compares_totals(part: Part) -> bool:
    """Whether two players' totals are only ever compared or subtracted, as in `banked < opponent`.

    One column for the lead can then stand for both. It cannot in `banked + 10 < opponent`, where
    the two names are not themselves the operands of one comparison or subtraction.
    """
    rules = part.rules
    if len(part.players) != 2 or rules.round_start or rules.lowest_wins:
        return False
    expressions = [*rules.expressions, *(figure.expression for figure in part.figures)]
    for strategy in part.players:
        expressions += strategy.expressions
    for quantity in rules.quantities:
        expressions += filter(None, (quantity.expression, quantity.start))
    nodes = [node for expression in expressions for node in walk(expression.tree)]
    totals = {Name("banked", Kind.NUMBER), Name("opponent", Kind.NUMBER)}
    uses = [node for node in nodes if node in totals]
    calls = [n for n in nodes if isinstance(n, Call) and n.function in ("-", *COMPARISONS)]
    pairs = [call for call in calls if set(call.arguments) == totals]
    return len(uses) == 2 * len(pairs)  # a pair has two uses, so no use stands outside a pair
