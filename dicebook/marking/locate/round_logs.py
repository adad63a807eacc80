"""Find the logs of rounds, which have a row for each roll and as many rows as a turn needs.

Only the references between columns are looked at. What the columns mean is found by playing them.
"""

import re
from collections.abc import Iterator, Sequence
from statistics import median_low

from dicebook.cells import Cell, CellRange, column_of_cells
from dicebook.evaluator import Calculator, Copies, Read
from dicebook.game import Part
from dicebook.marking.draw_codes import Draws
from dicebook.marking.locate.log_routes import routes_through
from dicebook.marking.locate.logs import Column, Log, Slot, dice_behind, last_cell

_FEWEST_ROWS = 4
_LONGEST_GAP = 3  # rows of a column of dice that may have been typed over
_MOSTLY = 0.8  # the share of a column that must be filled down; blocks of rows reach two thirds
SPARE = 1.1  # rows for each round; a table with no more has a row for each round, or is no use
_OWN_ROW = re.compile(r"\bROW\(", re.IGNORECASE)


def find_round_logs(draws: Draws, calculator: Calculator, parts: Sequence[Part]) -> list[Log]:
    """In reading order."""
    graph = _Columns(calculator, list(_columns_of_dice(calculator)))
    logs = []
    for sheet, dice, members in graph.tables():
        rows = _rows_of(sheet, dice, members)
        if len(rows) < _FEWEST_ROWS or not any(map(graph.reads_above, members)):
            continue
        drawing = [each for each in members if any(map(each.place.overlaps, dice))]
        waits = bool(drawing) and all(map(graph.waits, drawing))
        has_blocks = any(_is_told_its_place(calculator, each) for each in members)
        if has_blocks and not waits:
            continue
        in_cells = [
            [tuple(draws.by_cell.get(cell, ())) for cell in _in_step(each, sheet, rows)]
            for each in dice
        ]
        slots = _slots(in_cells, {len(part.rules.each_die) for part in parts}, waits=waits)
        if any(_may_play(part, len(rows), len(slots), waits=waits) for part in parts):
            log = log_in(calculator, sheet, rows, sorted({each.place.left for each in members}))
            fitting = (part for part in parts if len(part.rules.each_die) == len(slots))
            log.routes = {part.name: routes_through(log.places, part) for part in fitting}
            log.dice, log.slots, log.may_have_blocks = dice, slots, has_blocks
            log.odd_cells = sorted(_odd_cells(log, rows))
            logs.append(log)
    sheets = calculator.book.sheets
    return sorted(logs, key=lambda log: (sheets.index(log.places[0].sheet), log.places[0]))


def log_in(calculator: Calculator, sheet: str, rows: range, columns: list[int]) -> Log:
    cells = [cell for column in columns for cell in column_of_cells(sheet, rows, column)]
    across = [Column(0, column - columns[0]) for column in columns]
    return Log(calculator, cells[: len(rows)], cells, columns=across)


def _odd_cells(log: Log, rows: range) -> Iterator[Cell]:
    """Below the first row, where a column stops being copies of its usual formula."""
    on_sheet = (each for each in log.calculator.copies if each.place.sheet == log.places[0].sheet)
    copies = [within for each in on_sheet if (within := each.within(rows))]
    for sheet, _, column in log.cells[:: len(rows)]:
        own = [each for each in copies if each.place.left == column]
        usual = max(own, key=lambda each: each.place.height).formula
        formulas = {cell.row: each.formula for each in own for cell in each.place.cells()}
        for cell in column_of_cells(sheet, rows[1:], column):
            if formulas.get(cell.row, cell) not in (usual, formulas.get(cell.row - 1)):
                yield cell


def _may_play(part: Part, rows: int, dice: int, *, waits: bool) -> bool:
    """`waits` says that no die of a row is rolled without a look at the rows above."""
    rounds = part.rounds or 0
    if dice != len(part.rules.each_die):
        return waits and not dice and rows > SPARE * rounds * len(part.players)
    rerolls = any(player.moves for player in part.players)
    return waits or (rerolls and rows > SPARE * rounds)


class _Columns:
    """The live formulas that were filled down, and those whose rows each of them moves along."""

    def __init__(self, calculator: Calculator, dice: list[CellRange]) -> None:
        long = (each for each in calculator.copies if each.place.height > 2) if dice else ()
        filled = [e for e in long if last_cell(e.place) in calculator.random_cells]
        by_column: dict[tuple[str, int], list[Copies]] = {}
        for each in filled:
            by_column.setdefault((each.place.sheet, each.place.left), []).append(each)
        self._sources: dict[Copies, list[tuple[Copies, bool]]] = {
            each: [
                (source, _is_upwards(each, read))
                for read in each.reads()
                if not read.stays
                for area in [read.by_all]
                for column in range(area.left, area.right + 1)
                for source in by_column.get((area.sheet, column), ())
                if source.place.overlaps(area)
            ]
            for each in filled
        }
        own = dict.fromkeys(filled, 0)
        for at, die in enumerate(dice):
            for each in by_column.get((die.sheet, die.left), ()):
                own[each] |= each.place.overlaps(die) << at
        read = {each: [source for source, _ in found] for each, found in self._sources.items()}
        self._dice = {
            each: frozenset(die for at, die in enumerate(dice) if bits >> at & 1)
            for each, bits in dice_behind(read, own).items()
        }

    def _behind(self, start: Copies) -> set[Copies]:
        found, waiting = {start}, [start]
        while waiting:
            new = {source for source, _ in self._sources[waiting.pop()]} - found
            found |= new
            waiting += new
        return found

    def reads_above(self, copies: Copies) -> bool:
        return any(is_above for _, is_above in self._sources[copies])

    def waits(self, copies: Copies) -> bool:
        return any(map(self.reads_above, self._behind(copies)))

    def tables(self) -> Iterator[tuple[str, list[CellRange], list[Copies]]]:
        """On each sheet, each largest set of dice that a formula reads, and what is made of it."""
        sets = dict.fromkeys((each.place.sheet, dice) for each, dice in self._dice.items() if dice)
        for sheet, dice in sets:
            if not any(sheet == other and dice < more for other, more in sets):
                members = [each for each, own in self._dice.items() if own and own <= dice]
                yield sheet, sorted(dice), [each for each in members if each.place.sheet == sheet]


def _is_upwards(copies: Copies, read: Read) -> bool:
    """Whether a reference is to rows above, or to a range that grows as it is filled down."""
    is_above = not read.slides or read.by_first.top < copies.place.top
    return is_above and read.by_first.sheet == copies.place.sheet


def _columns_of_dice(calculator: Calculator) -> Iterator[CellRange]:
    """The stretches of columns in which a formula that draws was filled down."""
    book, drawing = calculator.book, {draw.cell for draw in calculator.draws}
    places = [each.place for each in calculator.copies if last_cell(each.place) in drawing]

    def goes_on(above: CellRange, place: CellRange) -> bool:
        gap = range(above.bottom + 1, place.top)
        if (above.sheet, above.left) != (place.sheet, place.left) or len(gap) > _LONGEST_GAP:
            return False
        cells = column_of_cells(place.sheet, gap, place.left)
        return all(
            c in book.formulas or isinstance(book.constants.get(c), int | float) for c in cells
        )

    stretches: list[list[CellRange]] = []
    for place in sorted(places, key=lambda place: (place.sheet, place.left, place.top)):
        if not stretches or not goes_on(stretches[-1][-1], place):
            stretches.append([])
        stretches[-1].append(place)
    for stretch in stretches:
        whole = stretch[0]._replace(bottom=stretch[-1].bottom)
        if sum(place.height for place in stretch if place.height > 2) >= _MOSTLY * whole.height:
            yield whole


def _rows_of(sheet: str, dice: list[CellRange], members: list[Copies]) -> range:
    """From the first dice to where the dice or the other formulas end."""
    places = [each.place for each in members]
    own = [each for each in dice if each.sheet == sheet] or places
    others = [place for place in places if not any(map(place.overlaps, dice))] or places
    bottom = min(max(place.bottom for place in each) for each in (own, others))
    return range(min(place.top for place in own), bottom + 1)


def _in_step(dice: CellRange, sheet: str, rows: range) -> list[Cell]:
    """A cell for each row. Dice on another sheet are taken from their first on."""
    top = rows[0] if dice.sheet == sheet else dice.top
    return column_of_cells(dice.sheet, range(top, top + len(rows)), dice.left)


def _is_told_its_place(calculator: Calculator, copies: Copies) -> bool:
    """Whether a formula reads its row number, or fixed labels, as in blocks of so many rows."""
    book = calculator.book

    def is_fixed(cell: Cell) -> bool:
        is_filled = cell in book.constants or cell in book.formulas
        return is_filled and cell not in calculator.random_cells

    ends = [last_cell(read.by_all) for read in copies.reads() if read.slides]
    return any(map(is_fixed, ends)) or bool(_OWN_ROW.search(book.formulas[last_cell(copies.place)]))


def _slots(in_cells: list[list[Slot]], counts: set[int], *, waits: bool) -> list[list[Slot]]:
    """Each draw is a die, or else each cell is."""
    usual = [median_low([len(cell) for cell in column if cell] or [0]) for column in in_cells]
    if sum(usual) not in counts:
        return in_cells if waits and len(in_cells) in counts else []
    return [
        [cell[nth : nth + 1] for cell in column]
        for column, count in zip(in_cells, usual, strict=True)
        for nth in range(count)
    ]
