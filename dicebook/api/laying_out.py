"""Choose how large each sheet of a game's workbook must be, and write its formulas.

A sheet has room for only so many rolls, and the user can edit an input to make turns longer, as by
stopping at 30 in Pig and not at 20. So each sheet starts at the least size that suits the inputs as
they are. It then grows, up to a largest size, to suit the other values that an input may take.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from dicebook import exact
from dicebook.api.answers import SolvedGame
from dicebook.exact.input_ranges import InputRanges
from dicebook.exact.outcomes import list_turns
from dicebook.exact.sampled_lengths import rolls_in_a_short_game
from dicebook.exact.trials import Trials
from dicebook.exact.what_if import what_ifs
from dicebook.game import Game
from dicebook.progress import Progress
from dicebook.results.answers import PartAnswer, SweepAnswer
from dicebook.results.room import Layout, SheetSize, WorkbookRoom
from dicebook.workbook import layouts
from dicebook.workbook.assemble import LongRun, build_parts
from dicebook.workbook.sheets.part_sheet import BuiltPart

_ROUNDS_SLOW_TO_SOLVE = 1_000
_ROUNDS_QUICK_TO_SOLVE = 50


@dataclass(frozen=True)
class LaidOutGame:
    """All of a workbook that does not depend on the dice."""

    solved: SolvedGame
    room: WorkbookRoom
    parts: list[BuiltPart]
    long_run: LongRun


def lay_out(
    solved: SolvedGame, layout: Layout | Sequence[SheetSize], progress: Progress
) -> LaidOutGame:
    """Size each part's sheet, write their formulas, and gather what the other sheets list."""
    progress("Trying other inputs", 0)
    sizing = Sizing(solved.game, layout, progress)
    parts = build_parts(solved.game, sizing.room.sizes)
    return LaidOutGame(solved, sizing.room, parts, sizing.long_run(solved.answers, solved.sweeps))


class Sizing:
    """Finds how large each sheet must be, by solving the game with other values of its inputs.

    For a new workbook, `layout` says what has a row: "rounds", "rolls" or "auto". For one that
    exists, it is the sizes of its sheets, which are kept.

    `room` is the result: the sizes, and the values of each input that fit in them.
    """

    def __init__(
        self, game: Game, layout: Layout | Sequence[SheetSize], progress: Progress
    ) -> None:
        risk = layouts.RISK / len(game.parts)  # each part's allowed chance of running out of room
        fixed_sizes = None
        if isinstance(layout, str):  # a new workbook
            _refuse_if_plainly_too_large(game, layout, risk)
            least, largest = _sheet_sizes(game, layout, risk)
            build_parts(game, least)  # to refuse a game that is too large before trying its inputs
        else:
            least = largest = fixed_sizes = list(layout)
        # `Trials` solves the game with other inputs. `InputRanges` finds the values that fit.
        self._trials = Trials(game, [size.is_by_roll for size in least], risk)
        self._ranges = InputRanges(self._trials, largest, progress)
        self.room = self._ranges.room(least)
        if fixed_sizes is not None:
            self.room = replace(self.room, sizes=fixed_sizes)

    def long_run(self, answers: Sequence[PartAnswer], sweeps: Sequence[SweepAnswer]) -> LongRun:
        """Gather the exact answers that the Summary, Odds and What if sheets show."""
        game = self._trials.game
        values_that_fit = {input_.name: self._ranges.covered(input_) for input_ in game.inputs}
        turns = list_turns(game, values_that_fit)
        tables = list(what_ifs(self._trials, self._ranges, sweeps))
        most_scores = [self._trials.most_scores(number) for number in range(len(game.parts))]
        return LongRun(answers, turns, tables, most_scores)


class _SheetSizes(NamedTuple):
    """Two sizes for each part's sheet."""

    least: list[SheetSize]
    """Enough for the inputs as they are."""
    largest: list[SheetSize]
    """As far as a sheet may grow to suit other inputs."""


def _sheet_sizes(game: Game, layout: Layout, risk: float) -> _SheetSizes:
    least, largest = [], []
    for number, part in enumerate(game.parts):
        needed = exact.find_room(part, risk)  # enough rolls for all but `risk` of plays
        by_roll = layouts.is_by_roll(game, number, needed, layout)
        if by_roll:  # a sheet with a row for each roll is measured differently
            needed = exact.find_room(part, risk, by_roll=True)
        size = layouts.least_size(part, needed, by_roll)
        if by_roll and not part.is_series:  # print only the rows that nearly every run fills
            size = size._replace(usual_rows=rolls_in_a_short_game(part))
        least.append(size)
        largest.append(layouts.largest_size(part, needed, by_roll))
    return _SheetSizes(least, largest)


def _refuse_if_plainly_too_large(game: Game, layout: Layout, risk: float) -> None:
    """Refuse a game of very many rounds without the slow work of sizing it.

    The sheets are sized for a few rounds, which is quick and needs no more room for a turn. If the
    whole game does not fit even at those sizes, `build_parts` raises the error.
    """
    if all((part.rounds or 0) <= _ROUNDS_SLOW_TO_SOLVE for part in game.parts):
        return
    short_parts = tuple(
        replace(part, rounds=min(part.rounds, _ROUNDS_QUICK_TO_SOLVE)) if part.rounds else part
        for part in game.parts
    )
    sizes = _sheet_sizes(replace(game, parts=short_parts), layout, risk)
    build_parts(game, sizes.least)
