"""Pick, from the chosen games, the rows to try on their own and the games for the summary."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from dicebook.crosscheck.expected.rolls import TakenTurn
from dicebook.crosscheck.expected.summary_cells import ExpectedWorkbook
from dicebook.crosscheck.expected.tables import (
    ExpectedRow,
    ExpectedSheet,
    game_row,
    log_of,
    spare_row,
)
from dicebook.crosscheck.saved import Inputs, SavedWorkbook
from dicebook.crosscheck.scenarios.chosen_dice import ChosenDice
from dicebook.crosscheck.scenarios.scripted_games import ScriptedGames
from dicebook.game import Part
from dicebook.workbook import roles
from dicebook.workbook.map import PartMap, TableMap
from dicebook.workbook.roles import Role

Turns = list[TakenTurn]

_PATTERN_CELLS = 30_000  # of each game
_ENDS = 4


class RowCase(NamedTuple):
    inputs: Inputs
    played: ExpectedSheet
    rows: Sequence[ExpectedRow]
    """All the rows of the table in that game."""
    at: int

    @property
    def row(self) -> ExpectedRow:
        return self.rows[self.at]


def play_cases(inputs: Inputs, chosen: ScriptedGames) -> Iterator[RowCase]:
    """Every row of the steered games, and a spread of rows from the others."""
    for played in [*chosen.steered, *chosen.patterned]:
        rows = played.rows_in(played.map.play)
        # The first few rows after a log has ended stand for all the rest.
        used: Sequence[int] = range(min(len(played.rows) + _ENDS // 2, len(rows)))
        if played in chosen.patterned:
            stride = 1 + len(used) * len(played.map.play.columns) // _PATTERN_CELLS
            used = sorted({*used[::stride], *used[:_ENDS], *used[-_ENDS:]})
        yield from (RowCase(inputs, played, rows, at) for at in used)


def result_cases(inputs: Inputs, chosen: ScriptedGames) -> Iterator[RowCase]:
    """Every row of each table of results."""
    for played in [*chosen.steered, *chosen.patterned]:
        rows = played.rows_in(played.map.scored)
        yield from (RowCase(inputs, played, rows, at) for at in range(len(rows)))


def opening_cases(openings: Iterable[tuple[Inputs, ExpectedSheet]]) -> list[RowCase]:
    return [RowCase(inputs, played, played.rows, 0) for inputs, played in openings]


def whole_workbooks(saved: SavedWorkbook, dice: ChosenDice, setting: int) -> list[ExpectedWorkbook]:
    """The parts' patterned games side by side. In the first, every turn is as long as can be."""
    games = [dice.of(part, setting).patterned for part in range(len(saved.parts))]
    return _side_by_side(saved, dice.settings[setting][0], games)


def results_to_end_on(table: TableMap, distinct_rows: Iterable[int]) -> set[int]:
    """The game or round of each row with a different formula, the one before, and the last."""
    numbers = [row - table.first_row + 1 for row in distinct_rows]
    return {*numbers, *(number - 1 for number in numbers), table.rows} - {0}


def summary_workbooks(
    saved: SavedWorkbook, dice: ChosenDice, last_results: Sequence[set[int]]
) -> list[ExpectedWorkbook]:
    """`last_results` has, for each log, the games or rounds that should end on its last row."""
    runs = []
    for setting, (inputs, _) in enumerate(dice.settings):
        games = []
        for part, numbers in enumerate(last_results):
            chosen = dice.of(part, setting)
            # Out of step, so that one part's count cannot pass for another's.
            games.append(chosen.patterned[part:] + chosen.patterned[:part])
            finished = [game for each in chosen.steered + chosen.patterned for game in each.games]
            # Other inputs add something only if they let a game end on a log's first row.
            if finished and (setting == 0 or min(map(_rolls, finished)) == 1):
                sheet = saved.parts[part].with_inputs(inputs), saved.map.parts[part]
                arrange = _rearranged if sheet[0].is_series else _ending_on_the_last_row
                games[-1] += arrange(*sheet, sorted(finished, key=_rolls), numbers)
        runs += _side_by_side(saved, inputs, games)
    return runs


def _side_by_side(
    saved: SavedWorkbook, inputs: Inputs, games: list[list[ExpectedSheet]]
) -> list[ExpectedWorkbook]:
    count = max(map(len, games)) if all(games) else 0
    return [
        ExpectedWorkbook(saved, inputs, [each[at % len(each)] for each in games])
        for at in range(count)
    ]


def _rearranged(
    part: Part, part_map: PartMap, games: list[Turns], last_results: set[int]
) -> Iterator[ExpectedSheet]:
    """Series in which the tables' first and last rows matter, from games in order of length."""
    shortest, kinds = games[0], _one_of_each_kind(part, games)
    ends = [[game, *[shortest] * (part.games - 2), game] for game in kinds.values()]
    # With the wins shared out in turn, the verdict hangs on every game.
    wins = [game for (role, _, won), game in kinds.items() if role == roles.WON and won]
    close = [(wins[at:] + wins[:at]) * part.games for at in range(len(wins))]
    short = [each[: part.games - 1] for each in close]
    for series in (each[: part.games] for each in ends + close + short):
        if sum(map(_rolls, series)) <= part_map.play.rows:
            yield log_of(part, part_map, series)
    for last in sorted(last_results):
        if last * _rolls(shortest) <= part_map.play.rows:
            yield (played := log_of(part, part_map, [shortest] * last))
            yield _pushed_down(played)


def _ending_on_the_last_row(
    part: Part, part_map: PartMap, games: list[Turns], last_rounds: set[int]
) -> Iterator[ExpectedSheet]:
    """Logs that are cut off after a turn that counts, for each player in each of these rounds."""
    seats = len(part.players)
    for turn in (
        seats * (last - 1) + seat for last in sorted(last_rounds) for seat in range(seats)
    ):
        by_score = {game[turn].steps[-1].decision.score or 0: game for game in games}
        for score in {min(by_score), max(by_score)}:
            yield _pushed_down(log_of(part, part_map, [], by_score[score][: turn + 1]))


def _pushed_down(played: ExpectedSheet) -> ExpectedSheet:
    """No dice leave rows blank with play still to come, but a sum should not mind."""
    padding = [spare_row(played.map)] * (played.map.play.rows - len(played.rows))
    return replace(played, rows=padding + played.rows)


def _one_of_each_kind(part: Part, games: list[Turns]) -> dict[tuple[Role, int, bool], Turns]:
    """For each figure and each player's wins, a game that adds to it and one that does not."""
    found: dict[tuple[Role, int, bool], Turns] = {}
    for game in games:
        for player, (shown,) in enumerate(game_row(part, 1, game).shown):
            for role, value in shown.items():
                if role.kind == "figure" or (role == roles.WON and part.is_match):
                    found.setdefault((role, player, bool(value)), game)
    return found


def _rolls(game: Turns) -> int:
    return sum(len(turn.steps) for turn in game)
