"""Choose each part's layout, and how much room to give it.

A short turn gets a row for each round, with its rolls side by side. A long turn, or a series of
games, gets a *log* with a row for each roll. There the turns share the spare rows, where each would
need spare columns of its own: the difference game takes under half the formulas that way.

*Room* is the rolls or rows that a sheet has space for. Play beyond it is cut off. Its
`capacities` count rolls: (800,) for a log of 800 rows, or (12, 9) for two players' turns.
"""

import math

from dicebook.game.model import Game, Part
from dicebook.results.room import Layout, Room, SheetSize
from dicebook.workbook.formulas.roll_columns import RollColumns
from dicebook.workbook.sheets.row_for_each_round import RoundsSheet

RISK = 1e-6
"""The chance of any play running out of room in one recalculation stays below this."""

# A sheet gets more room than its inputs need, so that they can be changed in the workbook.
_GROWTH = 3  # a sheet may grow to this many times its least size
_SERIES_GROWTH = 1.25  # a series is long already, and every spare row slows F9
_SHORT_LOG = 2_500  # up to this many rows, a series may grow as much as any other log
_LONG_LOG = 20_000  # a log gets no spare rows beyond this many

_FEW_ROLLS = 6  # if the rules allow no more rolls than this, every one gets columns
_WIDEST_TURN = 14  # columns for one turn's rolls, which is about a screen
_WIDEST_SHEET = 26  # columns, from A to Z


def is_by_roll(game: Game, number: int, room_by_round: Room, layout: Layout) -> bool:
    """Whether the part with this number gets a log, rather than a row for each round.

    `room_by_round` is what it would need with a row for each round. Left to choose, a part gets a
    log only if such rows would be too wide to read.
    """
    part = game.parts[number]
    if part.is_series:
        return True
    if layout != "auto":
        return layout == "rolls"
    rolls = largest_size(part, room_by_round, by_roll=False).capacities
    if max(rolls) == 1:  # a log would have the same rows
        return False
    if _widest_turn(game, part, rolls) > _WIDEST_TURN:
        return True
    if max(rolls) == 2:  # one re-roll reads best side by side, however many players there are
        return False
    sheet = RoundsSheet(game, number, part.sheet, rolls).build().sheet
    last_column = max(sheet.widths)  # the widths are by column number
    return last_column > _WIDEST_SHEET


def _widest_turn(game: Game, part: Part, rolls: tuple[int, ...]) -> int:
    """Count the most columns that any player's turn takes, given each player's number of rolls."""
    widths = []
    for player, strategy in enumerate(part.players):
        columns = RollColumns(game, part.rules, [strategy], part.names_used(player))
        to_draw_cards = len(columns.dealing())
        columns_a_roll = to_draw_cards + len(columns.headings(may_move=True))
        widths.append(rolls[player] * columns_a_roll)
    return max(widths)


def least_size(part: Part, room: Room, by_roll: bool) -> SheetSize:
    """Give the size that a sheet needs while the inputs keep the values it was built with."""
    if by_roll:
        rows = room.log_rows
        return SheetSize(is_by_roll=True, capacities=(rows,), rows_needed=rows, risk=room.risk)
    allowed = part.rules.most_rolls
    if allowed and allowed <= _FEW_ROLLS:
        return SheetSize(
            is_by_roll=False, capacities=(allowed,) * len(part.players), risk=room.risk
        )
    return SheetSize(is_by_roll=False, capacities=room.capacities, risk=room.risk)


def largest_size(part: Part, room: Room, by_roll: bool) -> SheetSize:
    """Give the size that a sheet may grow to, to make room for other inputs."""
    size = least_size(part, room, by_roll)
    if not part.inputs_in_play:  # no input can change how many rolls are made
        return size
    if by_roll:
        return size._replace(capacities=(_longest_log(part, size.rows_needed),))
    grown = [_GROWTH * rolls for rolls in size.capacities]
    if allowed := part.rules.most_rolls:
        grown = [min(rolls, allowed) for rolls in grown]
    return size._replace(capacities=tuple(grown))


def _longest_log(part: Part, rows_needed: int) -> int:
    """Give the rows that a log may grow to, which are never fewer than it needs.

    One game that needs 1,000 rows may have 3,000. A series that needs 1,000 may have 2,500, and
    one that needs 8,000 may have 10,000.
    """
    rows = min(_GROWTH * rows_needed, _LONG_LOG)
    if part.is_series:
        rows = min(rows, max(_SHORT_LOG, math.ceil(_SERIES_GROWTH * rows_needed)))
    return max(rows, rows_needed)
