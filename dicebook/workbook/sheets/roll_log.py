"""The log: a table with a row for each roll, in which each row follows from the one above."""

from collections.abc import Callable

from dicebook.game.expression import Call, Kind, Name, walk
from dicebook.game.model import Figure, Part
from dicebook.results.wording import capital
from dicebook.workbook import roles
from dicebook.workbook.formulas import figures
from dicebook.workbook.formulas.roll import LATER_ROLL, RollFormulas
from dicebook.workbook.formulas.roll_columns import RollColumns
from dicebook.workbook.formulas.translator import (
    BLANK,
    COMPARISONS,
    any_of,
    first_that_holds,
    unless_blank,
)
from dicebook.workbook.roles import (
    BANKED,
    FINISHED,
    GAME,
    LEAD,
    OPPONENT,
    PLAYER,
    ROUND,
    SCORE,
    TOTAL,
    TURN_NUMBER,
    Role,
)
from dicebook.workbook.sheets.part_sheet import TABLE_TOP, PartSheet
from dicebook.workbook.sheets.table import Heading, Key, SheetTable

_OF_A_LEAD = ("-", *COMPARISONS)


class RollLog:
    def __init__(self, owner: PartSheet, rows: int) -> None:
        self.part, self.rules, self.seats = owner.part, owner.rules, owner.seats
        self._words = owner.game.words
        self._names = [self.part.names_used(player) for player in self.seats]
        self._columns = RollColumns(
            owner.game, self.rules, self.part.players, frozenset().union(*self._names)
        )
        self.table = SheetTable(owner.sheet, TABLE_TOP, 1, rows)
        self._watchers = [s for s in self.seats if self._names[s] & {"banked", "opponent"}]
        self.counter = GAME if self.part.is_series else TURN_NUMBER if self.part.is_match else ROUND
        """The first column. It is 0 in the spare rows, which SUMIF passes far sooner than text."""
        self._place()
        roll = self.here(roles.ROLL) if Key(roles.ROLL) in self.table.columns else LATER_ROLL
        seat = self.here(PLAYER) if self.part.is_match else None
        self.roll = RollFormulas(self._columns, self.here, self.above, self._of_turn, roll, seat)

    def here(self, role: Role, player: int = 0) -> str:
        return self.table.cell(Key(role, player))

    def above(self, role: Role, player: int = 0) -> str:
        return self.table.above(Key(role, player))

    def column(self, role: Role, player: int = 0) -> str:
        return self.table.area(Key(role, player)).absolute

    def heading(self, role: Role, player: int, what: str) -> Heading:
        return Heading(role, capital(f"{self.part.called(player)} " * self.part.is_match + what))

    def _place(self) -> None:
        add, part, columns = self.table.add, self.part, self._columns
        turn = "Overall turn" if self._words.round.lower() == "turn" else "Turn"
        counters = [
            (GAME, "Game", part.is_series),
            (TURN_NUMBER, turn, self.counter == TURN_NUMBER),
            (ROUND, capital(self._words.round), True),
            (PLAYER, "Player", part.is_match),
            (roles.ROLL, "Roll", part.is_series or columns.counts_rolls),
        ]
        for role, title, is_needed in counters:
            if is_needed:
                add(Heading(role, title), "Roll by roll")
        if "opponent" in columns.names and self.rules.round_start:
            for player in self.seats:
                add(self.heading(roles.START, player, "at round start"), "Before rolling", player)
        # Where one player alone watches one other, the totals need no copies of their own.
        is_plain = not part.is_series and len(self._watchers) == 1 and len(self.seats) <= 2
        for heading in columns.standing():
            if not (is_plain and heading.role in (BANKED, OPPONENT)):
                add(heading, "Before rolling")
        for heading in columns.dealing():
            add(heading, "Drawing")
        for heading in columns.headings(may_move=True):
            add(heading, "The roll")
        score = self._words.score
        add(Heading(SCORE, "Points" if score == "score" else capital(score)), "Result")
        if is_plain and _only_compares_totals(part):
            add(self.heading(LEAD, self._watchers[0], "lead"), "Result", self._watchers[0])
        else:
            for player in self.seats if part.is_series or self._watchers else ():
                add(self.heading(TOTAL, player, "total"), "Result", player)
        if part.is_series:
            add(Heading(FINISHED, "Game over"), "Result")

    def _of_turn(self, role: Role) -> str:
        if Key(role) in self.table.columns:
            return self.here(role)
        (seat,) = self._watchers
        if Key(LEAD, seat) in self.table.columns:
            return self.above(LEAD, seat) if role == BANKED else "0"
        return self.above(TOTAL, seat) if role == BANKED else self._opponent(seat)

    def add_figure(self, figure: Figure) -> None:
        """A column for a figure that reads a turn's last roll. `write` must come after."""
        self.table.add(figures.helper_heading(figure), "For the figures")

    def write(self, other: Callable[[int], str] | None = None) -> None:
        """`other` gives a player's rivals' best score in this row's round."""
        table = self.table
        for key in table.columns:
            if key.role.kind == "figure":
                table.set(key, self._figure(key.role.name, other))
                continue
            formula = self._unless_spare(key.role, self._formula(key))
            table.set(key, formula, self.roll.draw_range(key.role, formula), 1)
        for key, start in self._starts().items():
            if key in table.columns:
                table.start(key, start)

    def _unless_spare(self, role: Role, formula: str) -> str:
        # A row with no decision has no score, so that formula needs no test of its own.
        if role in (self.counter, SCORE):
            return formula
        if ROUND in (self.counter, role):
            return f"IF({self.here(self.counter)}=0,{BLANK},{formula})"
        return unless_blank(self.here(ROUND), formula)

    def _starts(self) -> dict[Key, int]:
        """As if a game 0 or a round 0 had just finished."""
        if self.part.is_series:
            return {Key(role): 0 for role in (GAME, SCORE, FINISHED)}
        roles_at_zero = (TURN_NUMBER, ROUND, SCORE, TOTAL, LEAD)
        zeros = [key for key in self.table.columns if key.role in roles_at_zero]
        return dict.fromkeys(zeros, 0) | {Key(PLAYER): len(self.seats)}

    def _figure(self, name: str, other: Callable[[int], str] | None) -> str:
        figure = next(each for each in self.part.figures if each.name == name)
        cells = {"other": other(figure.player)} if other else {}
        formula = self.roll.at_the_end.with_cells(cells)(figures.helper_tree(figure))
        if self.part.is_match:
            formula = f"IF({self.roll.seat}={figure.player + 1},{formula},{BLANK})"
        return unless_blank(self.here(SCORE), formula)

    def _afresh(self, start: str, otherwise: str) -> str:
        """A series starts each game afresh."""
        new_game = f"{self.above(FINISHED)}<>{BLANK}" if self.part.is_series else "FALSE"
        return first_that_holds([(new_game, start)], otherwise)

    def _formula(self, key: Key) -> str:
        here, above, players = self.here, self.above, len(self.seats)
        same_turn = f"{above(SCORE)}={BLANK}"
        match key.role.kind:
            case "game":
                return self._afresh(_next_of(above(GAME), self.part.games), above(GAME))
            case "turn" | "round" if key.role == self.counter:
                turn, last = above(key.role), (self.part.rounds or 1) * players
                return f"IF({same_turn},{turn},{_next_of(turn, last)})"
            case "round":
                waiting = [f"{above(PLAYER)}<{players}"] if self.part.is_match else []
                cases = [(any_of([same_turn, *waiting]), above(ROUND))]
                return self._afresh("1", first_that_holds(cases, f"{above(ROUND)}+1"))
            case "player":
                player = above(PLAYER)
                cases = [(same_turn, player), (f"{player}={players}", "1")]
                return self._afresh("1", first_that_holds(cases, f"{player}+1"))
            case "roll":
                return f"IF({same_turn},{above(roles.ROLL)}+1,1)"
            case "start":
                cases = [(f"{here(ROUND)}={above(ROUND)}", above(roles.START, key.player))]
                return self._afresh("0", first_that_holds(cases, above(TOTAL, key.player)))
            case "banked":
                return self._afresh("0", self._by_seat(lambda seat: above(TOTAL, seat)))
            case "opponent":
                return self._afresh("0", self._by_seat(self._opponent))
            case "score":
                return self.roll.score(going_on=BLANK)
            case "total":
                waiting = [f"{here(PLAYER)}<>{key.player + 1}"] if self.part.is_match else []
                scored = f"IF({any_of([*waiting, f'{here(SCORE)}={BLANK}'])},0,{here(SCORE)})"
                return f"{self._afresh('0', above(TOTAL, key.player))}+{scored}"
            case "lead":
                gain = f"IF({here(PLAYER)}={key.player + 1},{here(SCORE)},-{here(SCORE)})"
                return f"{above(LEAD, key.player)}+IF({here(SCORE)}={BLANK},0,{gain})"
            case "finished":
                return unless_blank(here(SCORE), f"IF({self._game_over()},{here(GAME)},{BLANK})")
        return self._of_roll(key.role)

    def _of_roll(self, role: Role) -> str:
        """A value is left blank on the turns of a player who has no use for it."""
        users = [s for s in self.seats if not role.quantity or role.quantity in self._names[s]]
        formula = self.roll.formula(role)
        if len(users) == len(self.seats):
            return formula
        return f"IF({any_of(f'{self.roll.seat}={seat + 1}' for seat in users)},{formula},{BLANK})"

    def _by_seat(self, formula: Callable[[int], str]) -> str:
        cases = [(f"{self.roll.seat}={seat + 1}", formula(seat)) for seat in self.seats[:-1]]
        return first_that_holds(cases, formula(self.seats[-1]))

    def _opponent(self, player: int) -> str:
        def seen(seat: int) -> str:
            return (
                self.here(roles.START, seat) if self.rules.round_start else self.above(TOTAL, seat)
            )

        others = figures.rivals(seen, self.part, player) or ["0"]
        return figures.best_of(others, self.rules.lowest_wins)

    def _game_over(self) -> str:
        if self.part.goal is None:
            last = f"{self.here(ROUND)}={self.part.rounds}"
            return f"AND({last},{self.roll.seat}={len(self.seats)})" if self.roll.seat else last
        leader = figures.best_of([self.here(TOTAL, seat) for seat in self.seats], lowest=False)
        reached = Call(">=", (Name("score", Kind.NUMBER), self.part.goal.tree), Kind.TRUTH)
        return self.roll.translate.with_cells({"score": leader})(reached)


def _only_compares_totals(part: Part) -> bool:
    """Whether two players' totals are only ever read together, as in `banked < opponent`."""
    rules, totals = part.rules, {Name("banked", Kind.NUMBER), Name("opponent", Kind.NUMBER)}
    if len(part.players) != 2 or rules.round_start or rules.lowest_wins:
        return False
    expressions = [*rules.expressions, *(figure.expression for figure in part.figures)]
    expressions += [e for strategy in part.players for e in strategy.expressions]
    expressions += [e for each in rules.quantities for e in (each.expression, each.start) if e]
    nodes = [node for expression in expressions for node in walk(expression.tree)]
    signs = (node for node in nodes if isinstance(node, Call) and node.function in _OF_A_LEAD)
    pairs = sum(set(node.arguments) == totals for node in signs)
    return 2 * pairs == sum(node in totals for node in nodes)


def _next_of(counter: str, last: int) -> str:
    return f"IF({counter}<{last},{counter}+1,0)"
