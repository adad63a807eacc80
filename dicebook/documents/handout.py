"""The assignment sheet for students, as a PDF and as a web page.

Each *part* of the game is one task, with *figures* to report, such as the average score. A *series*
is a part with a goal or with several games, and a *match* has several players. A *reading* is one
way to settle what the rules leave open: one value of a setting, which its `meaning` puts in words.
"""

from dataclasses import asdict, dataclass, replace

from dicebook.documents.document import Document
from dicebook.documents.functions import function_rows
from dicebook.documents.pages import Pages, PageStyle
from dicebook.documents.rules import add_rules
from dicebook.documents.web_page import WebPage
from dicebook.game.model import Game, Part
from dicebook.results.tables import Table
from dicebook.results.wording.labels import describe_strategies, own_values
from dicebook.results.wording.phrases import capital, counted, listed

_TO_HAND_IN = (
    "One .xlsx workbook, made in Excel or downloaded from Google Sheets. Every die, score and "
    "figure must be a formula, so that F9 (any edit, in Sheets) gives a new run.",
    "One PDF report that gives each part's figures for one run, and says what you make of them.",
)
_KEEPING_A_RUN = (
    "Dice that are typed in, or pasted as values, cost marks. To keep a run for your report, copy "
    "its figures into the report or take a screenshot, and leave the formulas as they are. The "
    "workbook will show other figures when it is next opened, and that is fine."
)
_HOW_MARKED = (
    "Your workbook is rolled many times, so its formulas are marked and your luck is not. Any "
    "layout will do. 'Enough play' means as much as the part asks you to simulate, and the figures "
    "share their marks equally."
)
_WITH_NO_LIMIT = (
    "A turn can take any number of rolls, so one way is to give each roll a row, and start a new "
    "{round} only when the row above has ended one. Fill down more rows than you expect to need, "
    "and count only as many {rounds} as the part asks for."
)


@dataclass(frozen=True)
class Terms:
    """What the instructor sets apart from the game."""

    due: str = ""
    strict: bool = False
    """Whether only the assigned reading of the rules will earn full marks."""


@dataclass(frozen=True)
class Assignment:
    """What the sheet says: the rules, what to simulate and report, and what to hand in."""

    game: Game
    worked_turns: list[str]
    example_log: Table | None
    """A few turns with a row for each roll, if a turn has no limit on its rolls."""
    marks: Table
    functions: set[str]
    """The spreadsheet functions that the model answer uses."""
    terms: Terms
    student: str = ""
    """The student's name, if each has a sheet with numbers of their own."""

    def pages(self, style: PageStyle) -> Pages:
        """Compose the sheet for a PDF."""
        pages = Pages(self._title, self._subtitle, style)
        self._write(pages)
        return pages

    def web_page(self, author: str) -> bytes:
        """Return the same text as HTML."""
        page = WebPage(self._title, self._subtitle, author)
        self._write(page)
        return page.finish()

    @property
    def _title(self) -> str:
        return f"Assignment: {self.game.title}"

    @property
    def _subtitle(self) -> str:
        lines = []
        if self.student:
            lines.append(
                f"For {self.student}. Use the numbers here: other students may have others."
            )
        if self.terms.due:
            lines.append(f"Due: {self.terms.due}")
        return "\n".join(lines)

    def _write(self, document: Document) -> None:
        game = self.game
        add_rules(document, game)
        document.text("Example turns", "minor")
        document.bullets(self.worked_turns)
        for part in game.parts:
            with document.together():
                if part is game.parts[0]:  # the heading stays on one page with the first part
                    document.heading("What to do")
                _add_part(document, game, part)
        if self.example_log:
            with document.together():
                document.heading("Laying out a turn")
                document.text(_WITH_NO_LIMIT.format_map(asdict(game.words)))
                document.table(self.example_log, widths=[0.6, 0.5, 2.2, 2, 0.7])
        with document.together():
            document.heading("What to hand in")
            document.bullets(_TO_HAND_IN)
            document.text(_KEEPING_A_RUN)
        with document.together():
            document.heading("How it is marked")
            document.text(_HOW_MARKED)
            document.table(self.marks, widths=[2, 1, 1, 1, 1, 1, 0.8])
        _add_accepted_readings(document, game, self.terms.strict)
        with document.together():
            document.heading("Functions that you can use")
            rows = function_rows(game, self.functions)
            table = Table(["Function", "Example", "What it does"], rows, text_columns=3)
            document.table(table, widths=[1, 1.8, 2.8])


def _add_accepted_readings(document: Document, game: Game, strict: bool) -> None:
    others = [
        replace(setting, value=value).meaning
        for setting in game.readings_used
        for value in setting.readings
        if value != setting.value
    ]
    if others and strict:
        document.text("Only the reading of the rules that is given above earns full marks.")
    elif others:
        with document.together():
            document.text("These other readings of the rules also earn full marks:")
            document.bullets(others)


def _add_part(document: Document, game: Game, part: Part) -> None:
    document.text(part.title, "minor")
    document.text(own_values(game, part))
    document.text(f"{_what_to_simulate(game, part)} Play like this:")
    document.bullets(describe_strategies(part))
    document.text("Report:")
    document.bullets(_what_to_report(part))


def _what_to_simulate(game: Game, part: Part) -> str:
    rounds = counted(part.rounds or 0, game.words.round, game.words.rounds)
    games = f"{part.games:,} games" if part.games > 1 else "one game"
    if part.goal:
        play = f"{games} to {part.goal(part.rules.inputs)}"
    elif part.is_series:
        play = f"{games} of {rounds}"
    else:
        play = rounds
    new_dice = "" if part is game.parts[0] else ", on new dice"
    order = f" {capital(part.called(0))} goes first." if part.is_match else ""
    return f"Simulate {play}{new_dice}.{order}"


def _what_to_report(part: Part) -> list[str]:
    """Return each figure's label once. A match adds for whom, and ends with a question."""
    players_by_label: dict[str, list[str]] = {}
    for figure in part.figures:
        players_by_label.setdefault(figure.label, []).append(part.called(figure.player))
    if not part.is_match:
        return list(players_by_label)
    items = []
    for label, players in players_by_label.items():
        whom = "each player" if len(players) == len(part.players) else listed(players)
        items.append(f"{label}, for {whom}")
    if part.players_alike:
        return [*items, "Whether any player has an advantage"]
    if len(part.players) > 2:
        return [*items, "Which player did best, and why"]
    return [*items, "Which strategy was more effective"]
