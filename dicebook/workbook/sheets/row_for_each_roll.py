"""The sheets that play in a log, with a row for each roll.

A second table stands on the right of the log, and gathers its results with SUMIF: a row for each
round on a `GameSheet`, and a row for each game on a `SeriesSheet`. The figures read that table.

    The log                         The results
    Round  Die  Decision  Points    Round  Score  Running total
    1      2    re-roll             1      5      5
    1      5    stop      5         2      6      11
    2      6    stop      6

A figure that is more than a sum or count of one column gets a *helper column*, which works out
what each row adds to it. Any other is *simple*: `score == 0` is just a COUNTIF of the scores.

A table's column is known by a `Key`: its role, such as SCORE, and its player. `table.cell(key)` is
the cell in the formula's own row, `table.above(key)` the one above it, and `table.area(key)` the
whole column. `log.column(role)` is the address of a whole column of the log.
"""

from dicebook.cells import Cell
from dicebook.game.model import Figure, Game
from dicebook.game.turn_model import CUT_OFF
from dicebook.results.room import SheetSize
from dicebook.results.wording import capital
from dicebook.workbook import roles
from dicebook.workbook.formulas import figures, winners
from dicebook.workbook.formulas.building_blocks import BLANK, literal, plus, unless_blank
from dicebook.workbook.map import PartMap
from dicebook.workbook.plan.sheet import GAP
from dicebook.workbook.roles import FINISHED, GAME, ROUND, SCORE, TOTAL, TURNS, WON, Role
from dicebook.workbook.sheets.part_sheet import TABLE_TOP, BuiltPart, PartSheet
from dicebook.workbook.sheets.roll_log import RollLog
from dicebook.workbook.sheets.table import ColumnHeading, Key, SheetTable

_PRINTED_ROLLS = 100  # of a series, whose whole log would fill a hundred pages


class _LogSheet(PartSheet):
    """What the two kinds of sheet share.

    `PartSheet` writes the figures and notes around the tables, in `finish` or `finish_game`. It
    calls `figure_formula` for each figure, with the cell that counts the play that had no room.
    Its `inexact.names` are those whose cells may carry rounding error, as thirds do.
    """

    def __init__(self, game: Game, number: int, name: str, size: SheetSize) -> None:
        super().__init__(game, number, name)
        self.size = size
        rows = size.log_rows
        self.log = RollLog(self, rows)

    def table_beside_log(self, rows: int) -> SheetTable:
        self.sheet.widths[self.log.table.right + 1] = GAP
        return SheetTable(self.sheet, TABLE_TOP, self.log.table.right + 2, rows)

    def finish_tables(self, results: SheetTable) -> PartMap:
        """Put the log and the table of results on the sheet, and give their map."""
        decimals = bool(self.inexact.names)
        play = self.log.table.finish(decimals)
        # A log has no columns for each roll (`room`), and its spare rows start with 0.
        return PartMap(
            self.sheet.name, room=[], play=play, results=results.finish(decimals), spare=0
        )

    def helper_formula(self, role: Role, cells: dict[str, str]) -> str:
        """Give the formula of a figure's helper column, given the cells of the names it reads."""
        figure = next(figure for figure in self.part.figures if figure.name == role.name)
        to_formula = self.log.formulas.cells.translate.with_cells(cells)
        return to_formula(figures.helper_expression(figure))

    def best_other_score(self, results: SheetTable, player: int) -> str:
        """Give the best of the other players' scores, in a row of the results."""
        return winners.best_rival(self.part, player, lambda rival: results.cell(Key(SCORE, rival)))

    def guide(self, results: str) -> str:
        """Write the note on how to read the sheet. `results` says what the second table has."""
        return (
            "Each row on the left is one roll. Read it from left to right. If the decision is to "
            f"roll again, the same turn goes on in the next row. The second table has {results}. "
            "The grey row holds starting values. Rows that start with 0 at the end are spare room."
        )


class GameSheet(_LogSheet):
    """One game: each round's scores are added up from the log."""

    def __init__(self, game: Game, number: int, name: str, size: SheetSize) -> None:
        super().__init__(game, number, name, size)
        # The table of rounds can supply these names; `other` is the best of the rivals' scores.
        # A figure that reads any more, such as a die, needs a helper column in the log too.
        known_by_round = {"score", "other", "round", *self.rules.inputs}
        for figure in self.part.figures:
            if not figure.expression.names <= known_by_round:
                self.log.add_figure(figure)
        self.rounds = self.table_beside_log(self.part.rounds or 1)

    def build(self) -> BuiltPart:
        rounds, log = self.rounds, self.log
        self._add_round_columns()
        rounds.put_numbers(Key(ROUND))
        for key in rounds.columns:
            if key.role != ROUND:
                rounds.set(key, self._round_formula(key))
        for player in self.players:
            rounds.put_start(Key(TOTAL, player), 0)
        log.set_formulas(self._best_other_score_in_log)

        turns = len(rounds.rows) * len(self.players)
        scores = log.column(SCORE)
        # The two COUNTIFs count the scores that are numbers, which is one for each finished turn.
        unfinished = f'{turns}-COUNTIF({scores},">=0")-COUNTIF({scores},"<0")'
        last_printed_row = self._last_row(log_rows=self.size.rows_needed)
        self.sheet.last_usual_row = min(self._last_row(self.size.usual_rows), last_printed_row)
        part_map = self.finish_tables(rounds)
        return self.finish_game(part_map, rounds, unfinished, self._guide(), last_printed_row)

    def _last_row(self, log_rows: int) -> int:
        """Give the last row of the rounds, or of so many rows of the log. 0 means all of them."""
        in_log = self.log.table.rows[: log_rows or None]
        return max(self.rounds.rows[-1], in_log[-1])

    def figure_formula(self, figure: Figure, unfinished: Cell) -> str:
        if simple := self._as_simple(figure):
            scores = self.rounds.area(Key(SCORE, figure.player))
            return figures.figure_formula(figure, scores, simple.criterion)
        helper = self.rounds.area(Key(roles.figure(figure.name), figure.player))
        return figures.figure_formula(figure, helper)

    def _as_simple(self, figure: Figure) -> figures.SimpleFigure | None:
        """Recognise a figure that needs no helper column. Here it must read the score alone."""
        simple = figures.as_simple(figure, self.part, self.inexact)
        return simple if simple and simple.name == "score" else None

    def _add_round_columns(self) -> None:
        add, words = self.rounds.add, self.game.words
        group = f"{capital(words.round)} by {words.round}"
        add(ColumnHeading(ROUND, capital(words.round)), group)
        for role, what in ((SCORE, words.score), (TOTAL, "running total")):
            for player in self.players:
                add(self.log.player_heading(role, player, what), group, player)
        for figure in self.part.figures:
            if not self._as_simple(figure):
                add(figures.helper_heading(figure), group, figure.player)

    def _round_formula(self, key: Key) -> str:
        """Give the formula of a column in the table of rounds."""
        rounds, log = self.rounds, self.log
        round_, score = rounds.cell(Key(ROUND)), rounds.cell(Key(SCORE, key.player))
        if key.role == TOTAL:
            return f"{rounds.above(key)}+{score}"
        if Key(key.role) in log.table.columns:  # the score, or a helper column that the log has
            return self._from_log(key.role, self._turn_number(key.player, round_))
        other = self.best_other_score(rounds, key.player)
        return self.helper_formula(key.role, {"score": score, "round": round_, "other": other})

    def _from_log(self, role: Role, turn: str) -> str:
        """Fetch a turn's value from a column of the log, which is blank in its other rolls."""
        turn_numbers = self.log.column(self.log.counter)  # the log's first column
        of_turn = f"{turn_numbers},{turn},{self.log.column(role)}"
        conditional = (figure for figure in self.part.figures if figure.is_conditional)
        may_be_blank = any(role == roles.figure(figure.name) for figure in conditional)
        if may_be_blank:  # which SUMIF would make 0
            return f"IFERROR(AVERAGEIF({of_turn}),{BLANK})"
        return f"SUMIF({of_turn})"

    def _turn_number(self, player: int, round_: str) -> str:
        """Number a player's turn as the log does. With two players, round 5 has 2*5-1 and 2*5."""
        players = len(self.players)
        if players == 1:
            return round_
        still_to_play = players - 1 - player
        return plus(f"{players}*{round_}", -still_to_play)

    def _best_other_score_in_log(self, player: int) -> str:
        """Give a row of the log its round's best other score, from the table of rounds."""

        def score(rival: int) -> str:
            numbers = self.rounds.area(Key(ROUND)).absolute
            scores = self.rounds.area(Key(SCORE, rival)).absolute
            return f"SUMIF({numbers},{self.log.here(ROUND)},{scores})"

        return winners.best_rival(self.part, player, score)

    def _guide(self) -> str:
        results = f"each {self.game.words.round}, added up from its rolls"
        if self.part.is_match:
            players = len(self.players)
            results += f": player 1 has turns 1, {1 + players}, {1 + 2 * players} and so on"
        return self.guide(results)


class SeriesSheet(_LogSheet):
    """Several games, or one to a goal: each game's result is picked from its last roll.

    The log's FINISHED column has a game's number on its last roll, and is blank in other rows.
    """

    def __init__(self, game: Game, number: int, name: str, size: SheetSize) -> None:
        super().__init__(game, number, name, size)
        self.games = self.table_beside_log(self.part.games)

    def build(self) -> BuiltPart:
        games, log = self.games, self.log
        log.set_formulas()
        self._add_game_columns()
        games.put_numbers(Key(GAME))
        for key in games.columns:
            if key.role != GAME:
                games.set(key, self._game_formula(key))

        unfinished = f"COUNT({games.area(Key(GAME)).absolute})-COUNT({log.column(FINISHED)})"
        guide = self.guide("each game, taken from its last roll")
        last_printed_row = max(games.rows[-1], log.table.rows[:_PRINTED_ROLLS][-1])
        part_map = self.finish_tables(games)
        built = self.finish(part_map, unfinished, self._verdict(), guide, last_printed_row)
        built.scores = [games.area(Key(SCORE, player)) for player in self.players]
        built.charted = [games.area(Key(TURNS if self.part.goal else SCORE))]
        return built

    def figure_formula(self, figure: Figure, unfinished: Cell) -> str:
        """Give a figure, or "cut off" if a game is unfinished, as leaving it out would bias it."""
        key, criterion = Key(roles.figure(figure.name), figure.player), None
        if simple := self._as_simple(figure):
            role = roles.OF_NAME[simple.name]  # the players share TURNS, but not SCORE or WON
            key = Key(TURNS) if role == TURNS else Key(role, figure.player)
            criterion = simple.criterion
        formula = figures.figure_formula(figure, self.games.area(key), criterion)
        return f"IF({unfinished.address}=0,{formula},{literal(CUT_OFF)})"

    def _as_simple(self, figure: Figure) -> figures.SimpleFigure | None:
        """Recognise a figure that needs no helper column. Only `other` has no column to read."""
        simple = figures.as_simple(figure, self.part, self.inexact)
        return simple if simple and simple.name != "other" else None

    def _add_game_columns(self) -> None:
        add, group = self.games.add, "Game by game"
        add(ColumnHeading(GAME, "Game"), group)
        add(ColumnHeading(TURNS, capital(self.game.words.rounds)), group)
        for player in self.players:
            add(self.log.player_heading(SCORE, player, "final total"), group, player)
        if self.part.is_match:
            for player in self.players:
                add(self.log.player_heading(WON, player, "won"), group, player)
        for figure in self.part.figures:
            if not self._as_simple(figure):
                add(figures.helper_heading(figure), group, figure.player)

    def _game_formula(self, key: Key) -> str:
        """Give a formula that is blank for a game that the log had no room to finish."""
        if key.role == TURNS:
            # Games finish in order, so the finished ones are those numbered up to their count.
            is_unfinished = f"{self.games.cell(Key(GAME))}>COUNT({self.log.column(FINISHED)})"
            return f"IF({is_unfinished},{BLANK},{self._on_last_roll(ROUND)})"
        return unless_blank(self.games.cell(Key(TURNS)), self._result_formula(key))

    def _result_formula(self, key: Key) -> str:
        games = self.games
        if key.role == SCORE:
            return self._on_last_roll(TOTAL, key.player)
        score = games.cell(Key(SCORE, key.player))
        other = self.best_other_score(games, key.player)
        if key.role == WON:
            lowest_wins, is_inexact = self.rules.lowest_wins, "score" in self.inexact.names
            wins = winners.beats(score, other, lowest_wins=lowest_wins, is_inexact=is_inexact)
            return f"IF({wins},1,0)"
        cells = {"score": score, "turns": games.cell(Key(TURNS))}
        if self.part.is_match:
            cells |= {"other": other, "won": games.cell(Key(WON, key.player))}
        return self.helper_formula(key.role, cells)

    def _on_last_roll(self, role: Role, player: int = 0) -> str:
        """Pick a value from the one row of the log that says that this game is over."""
        game = self.games.cell(Key(GAME))
        return f"SUMIF({self.log.column(FINISHED)},{game},{self.log.column(role, player)})"

    def _verdict(self) -> str:
        """Give the formula that names the player who won the most games."""
        if not self.part.is_match:
            return ""
        wins = [f"SUM({self.games.area(Key(WON, player)).absolute})" for player in self.players]
        return winners.verdict_formula(self.part, wins, lowest_wins=False, is_inexact=False)
