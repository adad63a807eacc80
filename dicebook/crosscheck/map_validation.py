"""Refuse a workbook whose map does not fit its game.

The *map* is JSON on a hidden sheet, and says what each cell shows. A user can edit it, so
`check_map` makes sure that each number and name in it refers to something. Later checks can then
use them unguarded.

A part of the game is laid out in one of two ways. Either its `play` table has a row for each round,
and `room` lists how many rolls each player has columns for. Or `play` is a log, with a row for each
roll, and a `results` table beside it has the rounds or games. `scored` is whichever has the scores.
"""

import re

from dicebook.cells import LAST_COLUMN, LAST_ROW, Cell
from dicebook.errors import InputError
from dicebook.evaluator import MOST_CELLS
from dicebook.game import Game, Part, limits
from dicebook.workbook import roles
from dicebook.workbook.map import (
    LAST_ROLL,
    MAP_SHEET,
    AnySummaryCell,
    ChangedCell,
    ColumnMap,
    CopyCell,
    FigureCell,
    PartMap,
    ShareCell,
    SwitchCell,
    UnfinishedCell,
    VerdictCell,
    WorkbookMap,
)
from dicebook.workbook.roles import Role

_FRACTION = re.compile(r"-?\d{1,40}(/[1-9]\d{0,40})?")  # such as 3 or -7/2


def check_map(book_map: WorkbookMap, game: Game, file: str) -> None:
    """Raise InputError if a map does not fit its game."""
    if flaw := _first_flaw(book_map, game):
        cause = f"the hidden sheet '{MAP_SHEET}' has been changed: {flaw} does not fit the game"
        raise InputError(file, cause, "build the workbook again.", "workbook-changed")


def _first_flaw(book_map: WorkbookMap, game: Game) -> str | None:
    """Name the first piece of a map that is unsound. Each test relies on those before it."""
    if len(book_map.parts) != len(game.parts):
        return "its list of parts"
    for part, part_map in zip(game.parts, book_map.parts, strict=True):
        if not _has_right_rows(part, part_map) or not _has_right_columns(part, part_map):
            return f"its map of '{part.title}'"
    if _count_cells(book_map) > MOST_CELLS:
        return "the size of its tables"
    if book_map.inputs.keys() != {input_.name for input_ in game.inputs}:
        return "its list of inputs"
    if not all(map(_is_on_the_grid, cells_outside_tables(book_map))):
        return "a cell's address"
    figures = {cell.name for cell in book_map.of_kind(FigureCell)}
    has_every_figure = figures == {figure.name for figure in game.figures}
    if not has_every_figure or not figures.issuperset(book_map.run):
        return "its list of figures"
    if not all(_is_sound_summary(summary, book_map, game) for summary in book_map.summary_cells):
        return "its map of the summary"
    if not _has_sound_exact_answers(book_map, game):
        return "its map of the exact answers"
    return None


def _has_right_rows(part: Part, part_map: PartMap) -> bool:
    """Whether the tables fit on a sheet below their headings, with a row for each round or game."""
    for table in part_map.tables:
        if table.rows < 1 or not 1 < table.first_row <= LAST_ROW - table.rows:
            return False
    if part_map.results:  # a log, which has no limit on one turn's rolls, and a table beside it
        rows = part.games if part.is_series else part.rounds
        return not part_map.room and part_map.results.rows == rows
    has_room = all(1 <= rolls <= limits.ROLLS for rolls in part_map.room)
    has_row_for_each_round = not part.is_series and part_map.play.rows == part.rounds
    return has_room and has_row_for_each_round and len(part_map.room) == len(part.players)


def _has_right_columns(part: Part, part_map: PartMap) -> bool:
    columns = [column for table in part_map.tables for column in table.columns]
    known = _possible_roles(part)
    are_sound = all(column.role in known and _is_sound_column(column, part) for column in columns)
    are_apart = len({column.index for column in columns}) == len(columns)
    has_a_draw = any(column.draw_roll for column in part_map.play.columns)
    scored = part_map.scored
    has_scores = all(scored.column(roles.SCORE, player) for player in range(len(part.players)))
    has_lengths = not part.is_series or scored.column(roles.TURNS) is not None
    return are_sound and are_apart and has_a_draw and has_scores and has_lengths


def _is_sound_column(column: ColumnMap, part: Part) -> bool:
    # `draw_roll` is 0 unless the column has a RANDBETWEEN, which gives a die or picks a card.
    may_draw = column.role.kind in ("die", "pick")
    return (
        1 <= column.index <= LAST_COLUMN
        and 0 <= column.player < len(part.players)
        and column.roll >= LAST_ROLL  # which is -1, and the lowest that has a meaning
        and (column.draw_roll == 0 or (column.draw_roll > 0 and may_draw))
    )


def _possible_roles(part: Part) -> set[Role]:
    """List all that a column of this part could show, such as its second die or its score."""
    rules = part.rules
    possible = {Role(kind) for kind in roles.PLAIN_KINDS}
    possible |= {
        Role(kind, die) for kind in roles.DIE_KINDS for die in range(len(rules.single_dice))
    }
    possible |= {roles.figure(figure.name) for figure in part.figures}
    for quantity in rules.quantities:
        possible |= {roles.value(quantity.name), roles.after(quantity.name)}
        possible |= {roles.tally(quantity.name, value) for value in quantity.tallied}
    for dice in rules.dice:
        if dice.is_deck:
            possible |= {roles.last(dice.name, face) for face in dice.faces}
    return possible


def _count_cells(book_map: WorkbookMap) -> int:
    """Count the cells that a map describes, without listing them.

    Sizes are taken as positive, so that an edited, negative one cannot hide a huge one.
    """
    count = sum(abs(workings.rows) for workings in book_map.workings)
    for part_map in book_map.parts:
        count += sum(table.rows * len(table.columns) for table in part_map.tables)
    for ranges in book_map.charts.values():
        count += sum(abs(area.height * area.width) for area in ranges)
    return count


def cells_outside_tables(book_map: WorkbookMap) -> list[Cell]:
    """List the inputs, the summary, the labels and constants, and the formulas with no dice."""
    cells = [*book_map.inputs.values(), *book_map.summary_places]
    return [*cells, *book_map.typed_cells, *book_map.working_cells]


def _is_on_the_grid(cell: Cell) -> bool:
    return 1 <= cell.row <= LAST_ROW and 1 <= cell.column <= LAST_COLUMN


def _is_sound_summary(summary: AnySummaryCell, book_map: WorkbookMap, game: Game) -> bool:
    """Whether the parts, columns, inputs or cells that a summary cell refers to exist."""
    parts = range(len(game.parts))
    match summary:
        case UnfinishedCell():
            return all(part in parts for part in summary.parts)
        case VerdictCell(part=part):  # has words for each player's win, and for a tie
            return part in parts and len(summary.words) == len(game.parts[part].players) + 1
        case ShareCell(part=part, column=column):
            return part in parts and book_map.parts[part].scored.column_at(column) is not None
        case CopyCell(part=part, column=column):
            return part in parts and book_map.parts[part].play.column_at(column) is not None
        case ChangedCell():
            return book_map.inputs.keys() >= set(summary.inputs)
        case SwitchCell():
            counts = [*book_map.of_kind(ChangedCell), *book_map.of_kind(UnfinishedCell)]
            return any(count.at == summary.on for count in counts)
    return True


def _has_sound_exact_answers(book_map: WorkbookMap, game: Game) -> bool:
    """Whether the exact answers name only the game's own players, figures and inputs.

    An answer's subject is its part's number, with a player's number or a figure's name.
    """
    subjects: set[tuple[int, str | int]] = set()
    for number, part in enumerate(game.parts):
        subjects |= {(number, player) for player in range(len(part.players))}
        subjects |= {(number, figure.name) for figure in part.figures}

    subjects_used = {(cell.part, cell.of) for cell in book_map.exact}
    figures_used: set[str] = set()
    inputs_used: set[str] = set()
    numbers: list[str] = []
    for table in book_map.what_ifs:
        subjects_used |= {(cell.part, cell.of) for cell in table.columns}
        inputs_used.add(table.input)
        numbers += table.values
    for odds in book_map.odds:
        subjects_used.add((odds.part, odds.player))
        figures_used.update(odds.figures)
        numbers += [score for _, score in odds.chances]
        for change in odds.changes:
            inputs_used.update(change)
            numbers += change.values()
    return (
        subjects_used <= subjects
        and figures_used <= {figure.name for figure in game.figures}
        and inputs_used <= book_map.inputs.keys()
        and all(map(_FRACTION.fullmatch, numbers))
    )
