"""The Tables sheet, with what the formulas look up: faces, weights, decks and the game's tables.

Play follows an entry that is typed over, but the exact answers cannot. So each table keeps a copy
of its entries "as built", and one cell counts those that differ. A weighted die looks like this:

    Face  Weight  From  To  Chance  Face as built  Weight as built
    sun   3       1     3   75%     sun            3                  a draw of 1, 2 or 3 gives sun
    rain  1       4     4   25%     rain           1
"""

from collections.abc import Sequence
from typing import NoReturn

from dicebook.cells import CellRange
from dicebook.game.evaluation import Expression
from dicebook.game.expression import LookupTable, Value
from dicebook.game.reading.naming import default_label
from dicebook.workbook.formulas.draws import FaceTable
from dicebook.workbook.formulas.inexact import InexactNames
from dicebook.workbook.formulas.translator import Translator, input_name, table_name
from dicebook.workbook.plan.contents import Formula, typed
from dicebook.workbook.plan.sheet import Sheet
from dicebook.workbook.plan.workbook import WorkbookPlan

NAME = "Tables"
_COLUMNS = 7
_ABOUT = (
    "The formulas look these up. If you type over one, play follows it, but the exact answers do "
    "not. For those, change the game file and build the workbook again."
)
_OF_FACES = "A roll draws a side at random, and looks up its face in {}."
_OF_WEIGHTS = (
    "A roll draws a whole number from 1 to the sum of the weights. Each face has as many of those "
    "numbers as its weight: the ones between From and To."
)
_OF_LIVE_WEIGHTS = " The weights follow the inputs. If one is below 0, every roll shows #N/A."
_OF_A_DECK = (
    "The cards lie in a row, at places 1, 2, 3 and so on. Each kind has as many places as it has "
    "copies: the ones between From and To."
)
_OF_A_TABLE = "VLOOKUP finds a key in the first column of {}, and gives the entry beside it."


def add_tables_sheet(plan: WorkbookPlan) -> None:
    """Put the sheet first in a plan, unless the game has nothing to look up."""
    face_tables = {}
    for part in plan.game.parts:
        for dice in part.rules.dice:
            if table := FaceTable.of(plan.game, dice):
                face_tables[table.suffix] = table
    lookup_tables = plan.game.parts[0].rules.tables  # every part has the same ones
    if not face_tables and not lookup_tables:
        return
    writer = _TablesSheet(plan)
    for table in face_tables.values():
        if table.dice.is_plain:  # neither weighted nor a deck
            writer.put_faces(table)
        else:
            writer.put_weights_or_copies(table)
    for lookup in lookup_tables:
        writer.put_lookup(lookup)
    writer.finish()


def _no_pool(name: str) -> NoReturn:
    raise AssertionError(f"a weight reads only inputs, and not {name}")


class _TablesSheet:
    """Writes the tables one below another, and defines the names of their columns."""

    def __init__(self, plan: WorkbookPlan) -> None:
        self._plan = plan
        self._sheet = Sheet(NAME, widths=dict.fromkeys(range(1, _COLUMNS + 1), 14))
        self._sheet.title("Dice, decks and tables")
        self._next_row = self._sheet.paragraph(2, 1, _COLUMNS, _ABOUT, "note") + 1
        self._counts_of_changes: list[str] = []

    def put_faces(self, table: FaceTable) -> None:
        """Write a fair die whose faces are not simply 1, 2, 3 and so on."""
        dice, name = table.dice, table.name("Faces")
        pairs = list(enumerate(dice.faces, start=1))
        about = _OF_FACES.format(name)
        rows = self._put_pairs(self._title(table), about, ["Side", "Face"], pairs, looked_up=[2])
        self._plan.define(name, self._sheet.column_range(2, rows), f"the faces of '{dice.name}'")

    def put_weights_or_copies(self, table: FaceTable) -> None:
        """Write a weighted die or a deck, with the numbers drawn that give each face."""
        sheet, dice = self._sheet, table.dice
        # The defined names of the columns, from the left. "Ways" is the weights or the copies.
        names = [table.name("Faces"), table.name("Ways"), table.name("From")]
        if dice.is_deck:
            about, headings = _OF_A_DECK, ["Card", "Copies", "From", "To", "Share"]
            names.append(table.name("To"))
        else:
            about, headings = _OF_WEIGHTS, ["Face", "Weight", "From", "To", "Chance"]
        pairs: list[tuple[Value, Value | Formula]] = list(dice.ways_to.items())
        first_from: float | Formula = 1
        if dice.live_weights:
            about += _OF_LIVE_WEIGHTS
            pairs = list(zip(dice.faces, map(self._weight_formula, dice.live_weights), strict=True))
            # An #N/A here spreads to every roll, so a weight below 0 cannot go unseen.
            first_from = Formula(f"IF(MIN({table.name('Ways')})<0,NA(),1)")
        rows = self._put_pairs(self._title(table), about, headings, pairs)
        for row in rows:  # B has the weight or copies, C is "From" and D is "To"
            sheet.put(row, 3, first_from if row == rows[0] else Formula(f"D{row - 1}+1"), "cell")
            sheet.put(row, 4, Formula(f"C{row}+B{row}-1"), "cell")
            sheet.put(row, 5, Formula(f"B{row}/SUM({table.name('Ways')})"), "cell chance")
        meaning = f"a column of the table of '{dice.name}'"
        for column, name in enumerate(names, start=1):
            self._plan.define(name, sheet.column_range(column, rows), meaning)
        if dice.live_weights:  # the Odds sheet reads these
            self._plan.define(table.name("Chances"), sheet.column_range(5, rows), meaning)

    def _weight_formula(self, weight: Expression) -> Formula:
        game = self._plan.game
        inexact = InexactNames.of(game, game.parts[0].rules)
        return Formula(Translator(input_name, _no_pool, inexact)(weight.tree))

    def put_lookup(self, table: LookupTable) -> None:
        """Write one of the game file's own tables."""
        name = table_name(table.name)
        about = _OF_A_TABLE.format(name)
        rows = self._put_pairs(default_label(table.name), about, ["Key", "Entry"], table.entries)
        area = CellRange(NAME, rows[0], 1, rows[-1], 2)
        self._plan.define(name, area, f"the table '{table.name}'")

    def finish(self) -> None:
        """Write the count of entries typed over, and add the sheet to the plan."""
        sheet, count = self._sheet, Formula("+".join(self._counts_of_changes))
        sheet.put(self._next_row, 1, "Typed over", "label")
        changed = sheet.put(self._next_row, 2, count, "figure")
        sheet.alarms.append(changed)  # it turns red unless it is 0
        self._plan.tables_changed = changed
        self._plan.sheets.insert(0, sheet)

    def _put_pairs(
        self,
        title: str,
        about: str,
        headings: list[str],
        pairs: Sequence[tuple[Value, Value | Formula]],
        looked_up: Sequence[int] = (1, 2),
    ) -> range:
        """Begin a table, and give its rows.

        Each pair fills columns 1 and 2. Those that formulas look up get a copy as built, after the
        last of the headings. The caller fills any columns between.
        """
        sheet = self._sheet
        sheet.put(self._next_row, 1, title, "section")
        headings_row = sheet.paragraph(self._next_row + 1, 1, _COLUMNS, about, "note")
        copies = [f"{headings[column - 1]} as built" for column in looked_up]
        sheet.put_row(headings_row, 1, [*headings, *copies], "heading")
        rows = range(headings_row + 1, headings_row + 1 + len(pairs))
        for row, (key, entry) in zip(rows, pairs, strict=True):
            self._put_value(row, 1, key, "cell")
            self._put_value(row, 2, entry, "cell")
        for copy_column, column in enumerate(looked_up, start=len(headings) + 1):
            for row, pair in zip(rows, pairs, strict=True):
                self._put_value(row, copy_column, pair[column - 1], "given")
            now, as_built = sheet.column_range(column, rows), sheet.column_range(copy_column, rows)
            # The -- turns each TRUE into 1, for SUMPRODUCT to add up.
            self._counts_of_changes.append(f"SUMPRODUCT(--({now.absolute}<>{as_built.absolute}))")
        self._next_row = rows.stop + 1
        return rows

    def _put_value(self, row: int, column: int, value: Value | Formula, style: str) -> None:
        self._sheet.put(row, column, value if isinstance(value, Formula) else typed(value), style)
        if isinstance(value, str):
            self._sheet.widen(column, len(value) + 2)

    def _title(self, table: FaceTable) -> str:
        """Name a table for its dice, and for its part if that part's settings changed the dice."""
        dice = table.dice
        title = f"The deck for {dice.label}" if dice.is_deck else f"Faces of {dice.label}"
        # A part's settings can give a die other faces or weights, and so a second table. The first
        # table's defined names end in the die's name, as in Faces_die; the other's in die_in_Part2.
        is_first_version = table.suffix == dice.name
        if is_first_version:
            return title
        part = next(part for part in self._plan.game.parts if dice in part.rules.dice)
        return f"{title}, in {part.sheet}"
