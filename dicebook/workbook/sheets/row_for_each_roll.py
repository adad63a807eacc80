"""The sheets with a row for each roll. Beside that log stand the rounds, or the games."""

from dicebook.cells import Cell
from dicebook.game.model import Figure, Game
from dicebook.game.turn_model import CUT_OFF
from dicebook.results.room import SheetSize
from dicebook.results.wording import capital
from dicebook.workbook import roles
from dicebook.workbook.formulas import figures
from dicebook.workbook.formulas.translator import BLANK, text, unless_blank
from dicebook.workbook.map import PartMap
from dicebook.workbook.plan import GAP
from dicebook.workbook.roles import FINISHED, GAME, ROUND, SCORE, TOTAL, TURNS, Role
from dicebook.workbook.sheets.part_sheet import TABLE_TOP, BuiltPart, PartSheet
from dicebook.workbook.sheets.roll_log import RollLog
from dicebook.workbook.sheets.table import Heading, Key, SheetTable

_PRINTED_ROLLS = 200  # of a series, whose whole log would fill a hundred pages


class _LogSheet(PartSheet):
    def __init__(self, game: Game, number: int, name: str, size: SheetSize) -> None:
        super().__init__(game, number, name)
        self.size, self.log = size, RollLog(self, size.rolls[0])

    def beside_the_log(self, rows: int) -> SheetTable:
        self.sheet.widths[self.log.table.right + 1] = GAP
        return SheetTable(self.sheet, TABLE_TOP, self.log.table.right + 2, rows)

    def map_with(self, results: SheetTable) -> PartMap:
        decimals = bool(self.inexact.names)
        play = self.log.table.finish(decimals)
        return PartMap(self.sheet.name, [], play, results.finish(decimals), spare=0)

    def guide(self, results: str) -> str:
        return (
            "Each row on the left is one roll. Read it from left to right. If the decision is to "
            f"roll again, the same turn goes on in the next row. The second table has {results}. "
            "The grey row holds starting values. Rows that start with 0 at the end are spare room."
        )


class GameSheet(_LogSheet):
    """One game: each round's scores are added up from the log."""

    def __init__(self, game: Game, number: int, name: str, size: SheetSize) -> None:
        super().__init__(game, number, name, size)
        known = {"score", "other", "round", *self.rules.inputs}
        self._of_rolls = [f for f in self.part.figures if not f.expression.names <= known]
        for figure in self._of_rolls:
            self.log.add_figure(figure)
        self.rounds = self.beside_the_log(self.part.rounds or 1)

    def build(self) -> BuiltPart:
        rounds, log, words = self.rounds, self.log, self.game.words
        group = f"{capital(words.round)} by {words.round}"
        rounds.add(Heading(ROUND, capital(words.round)), group)
        for role, what in ((SCORE, words.score), (TOTAL, "running total")):
            for player in self.seats:
                rounds.add(log.heading(role, player, what), group, player)
        for figure in self.part.figures:
            if not self._direct(figure):
                rounds.add(figures.helper_heading(figure), group, figure.player)
        rounds.number(Key(ROUND))
        for key in list(rounds.columns)[1:]:
            rounds.set(key, self._of_round(key))
        for player in self.seats:
            rounds.start(Key(TOTAL, player), 0)
        log.write(self._other_in_the_log)
        turns = (self.part.rounds or 1) * len(self.seats)
        unfinished = '{0}-COUNTIF({1},">=0")-COUNTIF({1},"<0")'.format(turns, log.column(SCORE))
        results = f"each {words.round}, added up from its rolls"
        if self.part.is_match:
            firsts = ", ".join(str(1 + len(self.seats) * each) for each in range(3))
            results += f": player 1 has turns {firsts} and so on"
        guide = self.guide(results)
        printed = max(rounds.rows[-1], log.table.rows[: self.size.as_built or None][-1])
        return self.finish_game(self.map_with(rounds), rounds, unfinished, guide, printed)

    def _of_round(self, key: Key) -> str:
        rounds, log = self.rounds, self.log
        round_, score = rounds.cell(Key(ROUND)), rounds.cell(Key(SCORE, key.player))
        if key.role == TOTAL:
            return f"{rounds.above(key)}+{score}"
        if Key(key.role) in log.table.columns:
            turn = self._turn_of(key.player, round_)
            return f"SUMIF({log.column(log.counter)},{turn},{log.column(key.role)})"
        others = figures.rivals(lambda seat: rounds.cell(Key(SCORE, seat)), self.part, key.player)
        cells = {"score": score, "round": round_}
        cells["other"] = figures.best_of(others or ["0"], self.rules.lowest_wins)
        figure = next(each for each in self.part.figures if each.name == key.role.name)
        return log.roll.translate.with_cells(cells)(figures.helper_tree(figure))

    def _turn_of(self, player: int, round_: str) -> str:
        """With two players, round 5 has turns 2*5-1 and 2*5."""
        players, still_to_play = len(self.seats), len(self.seats) - 1 - player
        return f"{players}*" * (players > 1) + round_ + f"-{still_to_play}" * (still_to_play > 0)

    def _other_in_the_log(self, player: int) -> str:
        def score(seat: int) -> str:
            numbers, scores = (self.rounds.area(key) for key in (Key(ROUND), Key(SCORE, seat)))
            return f"SUMIF({numbers.absolute},{self.log.here(ROUND)},{scores.absolute})"

        others = figures.rivals(score, self.part, player) or ["0"]
        return figures.best_of(others, self.rules.lowest_wins)

    def _direct(self, figure: Figure) -> tuple[str, str | None] | None:
        found = figures.direct(figure, self.part, self.inexact)
        return found if found and found[0] == "score" else None

    def figure(self, figure: Figure, unfinished: Cell) -> str:
        name, criterion = self._direct(figure) or (None, None)
        cells = self.rounds.area(Key(SCORE if name else roles.figure(figure.name), figure.player))
        return figures.figure_formula(figure, cells.absolute, criterion)


class SeriesSheet(_LogSheet):
    """Several games, or one to a goal: each game's result is picked from its last roll."""

    def __init__(self, game: Game, number: int, name: str, size: SheetSize) -> None:
        super().__init__(game, number, name, size)
        self.games = self.beside_the_log(self.part.games)

    def build(self) -> BuiltPart:
        games, log = self.games, self.log
        log.write()
        self._place_games()
        self._write_games()
        unfinished = f"COUNT({games.area(Key(GAME)).absolute})-COUNT({log.column(FINISHED)})"
        verdict = ""
        if self.part.is_match:
            wins = [f"SUM({games.area(Key(roles.WON, player)).absolute})" for player in self.seats]
            verdict = figures.verdict_formula(self.part, wins, lowest=False, rounded=False)
        guide = self.guide("each game, taken from its last roll")
        printed = max(games.rows[-1], log.table.rows[:_PRINTED_ROLLS][-1])
        built = self.finish(self.map_with(games), unfinished, verdict, guide, printed)
        built.scores = [games.area(Key(SCORE, player)) for player in self.seats]
        built.charted = [games.area(Key(TURNS if self.part.goal else SCORE))]
        return built

    def _place_games(self) -> None:
        add, group = self.games.add, "Game by game"
        add(Heading(GAME, "Game"), group)
        add(Heading(TURNS, capital(self.game.words.rounds)), group)
        for player in self.seats:
            add(self.log.heading(SCORE, player, "final total"), group, player)
        for player in self.seats if self.part.is_match else []:
            add(self.log.heading(roles.WON, player, "won"), group, player)
        for figure in self.part.figures:
            if not self._direct(figure):
                add(figures.helper_heading(figure), group, figure.player)

    def _write_games(self) -> None:
        games, finished = self.games, self.log.column(FINISHED)
        games.number(Key(GAME))
        game, turns = games.cell(Key(GAME)), games.cell(Key(TURNS))

        def at_the_end(role: Role, player: int = 0) -> str:
            return f"SUMIF({finished},{game},{self.log.column(role, player)})"

        games.set(Key(TURNS), f"IF({game}>COUNT({finished}),{BLANK},{at_the_end(ROUND)})")
        for key in games.columns:
            if key.role == SCORE:
                games.set(key, unless_blank(turns, at_the_end(TOTAL, key.player)))
            elif key.role not in (GAME, TURNS):
                games.set(key, unless_blank(turns, self._of_game(key)))

    def _of_game(self, key: Key) -> str:
        games, lowest = self.games, self.rules.lowest_wins
        score = games.cell(Key(SCORE, key.player))
        others = figures.rivals(lambda seat: games.cell(Key(SCORE, seat)), self.part, key.player)
        if key.role == roles.WON:
            rounded = "score" in self.inexact.names
            return f"IF({figures.beats(score, others, lowest=lowest, rounded=rounded)},1,0)"
        cells = {"score": score, "turns": games.cell(Key(TURNS))}
        if others:
            cells["other"] = figures.best_of(others, lowest)
            cells["won"] = games.cell(Key(roles.WON, key.player))
        figure = next(each for each in self.part.figures if key.role.name == each.name)
        return self.log.roll.translate.with_cells(cells)(figures.helper_tree(figure))

    def _direct(self, figure: Figure) -> tuple[Role, str | None] | None:
        found = figures.direct(figure, self.part, self.inexact)
        return (roles.OF_NAME[found[0]], found[1]) if found and found[0] != "other" else None

    def figure(self, figure: Figure, unfinished: Cell) -> str:
        """An average that left out the unfinished games would be biased, so none is given."""
        role, criterion = self._direct(figure) or (roles.figure(figure.name), None)
        cells = self.games.area(Key(role, 0 if role == TURNS else figure.player)).absolute
        formula = figures.figure_formula(figure, cells, criterion)
        return f"IF({unfinished.address}=0,{formula},{text(CUT_OFF)})"
