"""Write what stands around the tables on a part's sheet: its title, its figures and its notes.

The title and the strategies stand above the tables of play. On their right is a panel with the
figures, and below that are some notes. A subclass lays out the tables, and then calls `finish`.

A *match* is a part with several players, and a *series* one with a goal or several games. A table
has a fixed size, so play that needs more rolls than it holds *runs out of room*. Each formula in
the panel is also listed in `summary_cells`, which tell `verify` what it should show.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from dicebook.cells import Cell, CellRange
from dicebook.game.model import Figure, Game
from dicebook.game.turn_model import Rules
from dicebook.results.wording import describe_strategies, own_values, who
from dicebook.workbook import roles
from dicebook.workbook.formulas import figures, winners
from dicebook.workbook.formulas.building_blocks import literal
from dicebook.workbook.formulas.inexact import InexactNames
from dicebook.workbook.map import AnySummaryCell, FigureCell, PartMap, UnfinishedCell, VerdictCell
from dicebook.workbook.plan.contents import Formula
from dicebook.workbook.plan.sheet import GAP, LINE_HEIGHT, Sheet, text_height
from dicebook.workbook.sheets.table import Key, SheetTable

TABLE_TOP = 3
_VALUE_WIDTH = 11
_WINNER = "Winner of this roll: "
_TITLE_LETTER = 1.45  # the width of a letter in the title, in digits
_SCREEN_WIDTH = 160  # the width of a laptop's grid, in characters


@dataclass
class BuiltPart:
    """What the rest of the workbook needs to know of a part's sheet."""

    sheet: Sheet
    map: PartMap
    """What each of its columns shows, which is stored in the workbook for `verify`."""
    panel: CellRange
    """The figures with their labels, and last the count of what ran out of room."""
    verdict: Cell | None = None
    """The cell that names the winner of a match."""
    banner: Cell | None = None
    """The cell beside the title that names the winner again, and stays on the screen."""
    figures: dict[str, Cell] = field(default_factory=dict)
    styles: dict[str, str] = field(default_factory=dict)
    """Each figure's number format."""
    scores: list[CellRange] = field(default_factory=list)
    """Each player's scores: one a round, or in a series one a game."""
    charted: list[CellRange] = field(default_factory=list)
    """What the histograms show: each player's scores, or in a series one column of its games."""
    totals: list[CellRange] = field(default_factory=list)
    """Each player's running totals, in a part that is one game."""
    rounds: CellRange | None = None
    """The numbers of the rounds that those totals belong to."""
    summary_cells: list[AnySummaryCell] = field(default_factory=list)

    @property
    def unfinished(self) -> Cell:
        """The cell that counts the turns or games that ran out of room."""
        return Cell(self.sheet.name, self.panel.bottom, self.panel.right)


class PartSheet(ABC):
    """Builds the sheet of the part with a given number."""

    def __init__(self, game: Game, number: int, name: str) -> None:
        self.game, self.number = game, number
        self.part = game.parts[number]
        self.rules = self.part.rules
        self.players = range(len(self.part.players))
        self.inexact = InexactNames.of(game, self.rules)
        """The names whose cells may carry binary rounding error, as thirds do."""
        self.sheet = Sheet(name)

    @abstractmethod
    def build(self) -> BuiltPart:
        """Lay out the whole sheet."""

    @abstractmethod
    def figure_formula(self, figure: Figure, unfinished: Cell) -> str:
        """Give a figure's formula. `unfinished` counts the play that ran out of room."""

    def finish(
        self, part_map: PartMap, unfinished: str, verdict: str, guide: str, last_printed_row: int
    ) -> BuiltPart:
        """Write all that stands around the tables.

        `unfinished` and `verdict` are formulas for the panel. `guide` says how to read the sheet.
        """
        built = BuiltPart(self.sheet, part_map, self._put_panel())
        self._put_figures(built, unfinished, verdict)
        bottom = max(self._put_notes(built.panel, guide), last_printed_row)
        self.sheet.print_area = CellRange(self.sheet.name, 1, 1, bottom, built.panel.right)
        self.sheet.last_needed_column = built.panel.left - 2  # the Summary has the figures too
        return built

    def finish_game(
        self,
        part_map: PartMap,
        rounds: SheetTable,
        unfinished: str,
        guide: str,
        last_printed_row: int,
    ) -> BuiltPart:
        """`finish` a part that is one game, given its table with a row for each round."""
        totals = [rounds.area(Key(roles.TOTAL, player)) for player in self.players]
        verdict = ""
        if self.part.is_match:
            verdict = winners.verdict_formula(
                self.part,
                [Cell(total.sheet, total.bottom, total.left).address for total in totals],
                lowest_wins=self.rules.lowest_wins,
                is_inexact="score" in self.inexact.names,
            )
        built = self.finish(part_map, unfinished, verdict, guide, last_printed_row)
        built.scores = [rounds.area(Key(roles.SCORE, player)) for player in self.players]
        built.charted = built.scores
        built.totals = totals
        built.rounds = rounds.area(Key(roles.ROUND))
        return built

    def _put_panel(self) -> CellRange:
        """Write the panel's headings and labels, and give its range."""
        sheet, part = self.sheet, self.part
        labels = [who(part, figure.player) + figure.label for figure in part.figures]
        if part.is_match:
            labels.append("Winner")
        labels.append(f"{'Games' if part.is_series else 'Turns'} that ran out of room")
        last_table_column = max(sheet.widths)
        left = last_table_column + 2  # after an empty column
        sheet.widths |= {left - 1: GAP, left: max(map(len, labels)) + 2, left + 1: _VALUE_WIDTH}
        sheet.put_row(TABLE_TOP, left, ["To report", None], "group")
        sheet.put_row(TABLE_TOP + 1, left, ["Figure", "Value"], "heading")
        for row, label in enumerate(labels, start=TABLE_TOP + 2):
            sheet.put(row, left, label, "label")
        return CellRange(sheet.name, TABLE_TOP, left, TABLE_TOP + 1 + len(labels), left + 1)

    def _put_figures(self, built: BuiltPart, unfinished: str, verdict: str) -> None:
        """Write the panel's formulas: the figures, any winner, and last what ran out of room."""
        sheet, panel = self.sheet, built.panel
        for row, figure in enumerate(self.part.figures, start=panel.top + 2):
            style = figures.figure_style(figure, self.inexact)
            formula = Formula(self.figure_formula(figure, built.unfinished))
            cell = sheet.put(row, panel.right, formula, f"figure {style}")
            built.styles[figure.name] = style
            built.figures[figure.name] = cell
            built.summary_cells.append(FigureCell(cell, figure.name))
        if self.part.is_match:
            built.verdict = sheet.put(panel.bottom - 1, panel.right, Formula(verdict), "figure")
            words = winners.verdict_words(self.part)
            built.summary_cells.append(VerdictCell(built.verdict, self.number, words))
            self._put_banner(built, built.verdict, words)
        sheet.put(panel.bottom, panel.right, Formula(unfinished), "figure")
        sheet.alarms.append(built.unfinished)  # it turns red unless it is 0
        built.summary_cells.append(UnfinishedCell(built.unfinished, [self.number]))

    def _put_banner(self, built: BuiltPart, verdict: Cell, words: list[str]) -> None:
        """Name the winner in the title's row, since the panel may be far off to the right."""
        formula = Formula(f"{literal(_WINNER)}&{verdict.address}")
        column = self._column_after_title(furthest=built.panel.left)
        built.banner = self.sheet.put(1, column, formula, "section mark middle")
        said = [_WINNER + word for word in words]
        built.summary_cells.append(VerdictCell(built.banner, self.number, said))

    def _column_after_title(self, furthest: int) -> int:
        """Find the first column that the title does not run into, and that is not folded away."""
        title_width = _TITLE_LETTER * len(self.part.title) + GAP
        for column in range(2, furthest):
            is_clear = self.sheet.width(1, column - 1) >= title_width
            if is_clear and column not in self.sheet.collapsed:
                return column
        return furthest

    def _put_notes(self, panel: CellRange, guide: str) -> int:
        """Write the title, the strategies and the notes. Give the last row used."""
        sheet = self.sheet
        sheet.title(self.part.title)
        strategies = "\n".join(describe_strategies(self.part))
        strategies = f"{own_values(self.game, self.part)} {strategies}".strip()
        is_under_title = self._put_under_title(strategies, panel.right)
        readings = self.game.readings_for(self.part)
        if sheet.collapsed:
            guide += " Some columns are folded away: click a + above the columns to see them."
        notes = {
            "Strategies": "" if is_under_title else strategies,
            "How to read this sheet": guide,
            "How cards are drawn": _how_cards_are_drawn(self.rules),
            "Reading used": " ".join(reading.meaning for reading in readings),
        }
        bottom = panel.bottom
        for title, prose in notes.items():
            if prose:
                sheet.put_row(bottom + 2, panel.left, [title, None], "group")
                bottom = sheet.paragraph(bottom + 3, panel.left, panel.right, prose) - 1
        return bottom

    def _put_under_title(self, strategies: str, last_column: int) -> bool:
        """Write the strategies in row 2, and say whether they fitted.

        That row is frozen on the screen, so it may take only two lines.
        """
        sheet, right = self.sheet, 1
        while right < last_column and sheet.width(1, right + 1) <= _SCREEN_WIDTH:
            right += 1
        height = text_height(strategies, sheet.width(1, right))
        fits = height <= 2 * LINE_HEIGHT
        sheet.heights[2] = height if fits else LINE_HEIGHT
        sheet.paragraph(2, 1, right, strategies if fits else "The strategies are on the right.")
        return fits


def _how_cards_are_drawn(rules: Rules) -> str:
    decks = [dice for dice in rules.dice if dice.is_deck]
    if not decks:
        return ""
    note = (
        "The cards lie in a row, as on the Tables sheet. A 'pick' counts along those still there."
    )
    if any(deck.count > 1 for deck in decks):
        note += " Its 'place' adds 1 for each card that this roll has taken from along the way."
    if rules.decks_drawn_again:
        note += " After a roll the row closes up. 'Place of last' says where each kind now ends."
    return note
