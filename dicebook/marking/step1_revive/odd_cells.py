"""Find the cells that break the pattern of a filled formula, and tell whether they matter.

A slip in one row of a long sheet, or in the eighth of many re-rolls, can be too rare to show in the
distribution of the results. But the cells around it say what it should hold, so the two can be
tried on the very same dice.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dicebook.cells import Cell
from dicebook.evaluator import Calculator, ChosenDraws, Pattern, excerpt, with_non_random_sources
from dicebook.marking.live_book import Cells, LiveBook, between, is_number, shape_of, usual_step
from dicebook.marking.step1_revive import mended

_FEW_FORMULAS = 3  # a line with more odd formulas than this has a pattern of its own
_FEW_TYPED = 0.25  # of a line's cells
_FEWEST_LIKE_LINES = 3
_NEARBY = 12  # cells
_MIXES = 2_000
_VALUES_TRIED = 4_000_000  # cells times recalculations


class Odd(NamedTuple):
    """A cell, or a whole line, that is unlike the copies on either side of it."""

    cells: Cells
    model: Cell
    """One of those copies."""

    def as_meant(self, live: LiveBook) -> dict[Cell, str]:
        pattern = Pattern(live.book.formulas[self.model], self.model.row, self.model.column)
        return {cell: pattern.at(cell.row, cell.column) for cell in self.cells}


def odd_cells(live: LiveBook) -> Iterator[Odd]:
    """Find the cells that lie among copies of a formula, and hold something else."""
    for line in live.long_lines:
        usual, _ = Counter(map(live.formula_of.get, line)).most_common(1)[0]
        copies = tuple(cell for cell in line if live.formula_of[cell] == usual)
        is_down = line[0].column == line[-1].column
        gaps = (gap for gap in _gaps(copies) if all(_is_in_play(live, it, is_down) for it in gap))
        odd = [cell for gap in gaps for cell in gap]
        for end in (copies[:2], copies[::-1][:2]):
            odd += _beyond(live, end, is_down, is_one_short=len(copies) + 1 in live.lengths)
        typed = sum(cell in live.book.constants for cell in odd)
        if len(odd) - typed <= _FEW_FORMULAS and typed <= _FEW_TYPED * len(line):
            yield from (Odd((cell,), copies[0]) for cell in odd if _could_copy(live, cell, copies))


def _could_copy(live: LiveBook, cell: Cell, copies: Cells) -> bool:
    """Whether a copy here would read live cells, as it would not in the first row of a table."""
    model = copies[len(copies) // 2]
    rows, columns = cell.row - model.row, cell.column - model.column
    moving = set(live.ranges_read_by(model)) - set(live.ranges_read_by(copies[0]))
    sources = filter(live.is_live, (area.first for area in moving))
    moved = (Cell(it.sheet, it.row + rows, it.column + columns) for it in sources)
    return all(it in live.book.formulas or it in live.typed_numbers for it in moved)


def odd_lines(live: LiveBook) -> Iterator[Odd]:
    """Find a line that is nearly a copy of those for the rolls before and after its own."""
    by_last_cell = {line[-1]: line for line in live.long_lines}
    alike: defaultdict[Hashable, list[Cell]] = defaultdict(list)
    for last, line in by_last_cell.items():
        is_down = line[0].column == last.column
        alike[live.formula_of[last], is_down, last.row if is_down else last.column].append(last)
    for lasts in alike.values():
        gaps = [cell for gap in _gaps(tuple(sorted(lasts))) for cell in gap]
        if len(lasts) >= _FEWEST_LIKE_LINES and len(gaps) == 1 and gaps[0] in by_last_cell:
            formulas = live.book.formulas
            if shape_of(formulas[gaps[0]]) == shape_of(formulas[lasts[0]]):
                yield Odd(by_last_cell[gaps[0]], lasts[0])


def _gaps(line: Cells) -> Iterator[list[Cell]]:
    if len(line) < 2 or line[-1].row - line[0].row + line[-1].column - line[0].column < len(line):
        return
    step = usual_step(line)
    for before, after in pairwise(line):
        is_in_step = (after.row - before.row + after.column - before.column) % step == 0
        if is_in_step and (gap := between(before, after, step)):
            yield gap


def _beyond(live: LiveBook, end: Cells, is_down: bool, *, is_one_short: bool) -> Iterator[Cell]:
    """Give the typed dice past the end of a line, or the one formula that it is short of."""
    last = end[0]
    rows, columns = last.row - end[-1].row, last.column - end[-1].column
    for steps in range(1, len(live.formula_of) if rows or columns else 0):
        cell = Cell(last.sheet, last.row + steps * rows, last.column + steps * columns)
        pairs = zip(_beside(cell, is_down), _beside(last, is_down), strict=True)
        if not any(live.formula_of.get(own, 0) == live.formula_of.get(it) for own, it in pairs):
            return
        if cell in live.typed_numbers and live.calculator.copies_holding(last) in live.drawing:
            yield cell
            continue
        if is_one_short and cell in live.book.formulas:
            yield cell
        return


def _beside(cell: Cell, is_down: bool) -> list[Cell]:
    """Give the nearby cells of the same round."""
    offsets = [*range(-_NEARBY, 0), *range(1, _NEARBY + 1)]
    if is_down:
        return [cell._replace(column=cell.column + by) for by in offsets]
    return [cell.below(by) for by in offsets]


def _is_in_play(live: LiveBook, cell: Cell, is_down: bool) -> bool:
    """Whether a cell in a gap is in one of the rounds, and not where a new table begins."""
    if cell not in live.book.constants:
        return cell in live.book.formulas
    before = cell.below(-1) if is_down else cell._replace(column=cell.column - 1)
    pairs = zip(_beside(before, is_down), _beside(cell, is_down), strict=True)
    formula_of = live.formula_of
    go_on = [formula_of.get(own) == formula_of[it] for it, own in pairs if it in formula_of]
    return any(go_on) or (not go_on and is_number(live.book.constants[cell]))


def changes_results(live: LiveBook, odd: Odd, results: Sequence[Cell]) -> bool:
    """Whether the same dice give other results once odd cells are made like those around them."""
    formulas = odd.as_meant(live)
    whole = mended(live.calculator, formulas)
    used = formulas.keys() & live.cells_behind(results)
    cells = live.cells_behind([*results, *(it for cell in used for it in whole.precedents(cell))])
    return _differ(live, cells, formulas, results, max(_VALUES_TRIED // len(cells), 1), {})


def could_change_results(live: LiveBook, odd: Odd) -> bool:
    """Whether an odd formula differs for some mix of the values that it reads, however unlikely."""
    cell = odd.cells[0]
    formulas = {cell: odd.as_meant(live)[cell]}
    sources = live.calculator.precedents(cell)
    if set(sources) != set(mended(live.calculator, formulas).precedents(cell)):
        return False
    rng = np.random.default_rng(0)
    inputs = {}
    for source in filter(live.is_live, sources):
        line = next(line for line in live.filled_lines if source in line)
        shown = np.array(list(dict.fromkeys(live.glance.values(line).flat)), dtype=object)
        inputs[source] = rng.choice(shown, _MIXES)
    return _differ(live, {cell}, formulas, [cell], _MIXES, inputs)


def _differ(
    live: LiveBook,
    cells: set[Cell],
    formulas: dict[Cell, str],
    results: Sequence[Cell],
    times: int,
    inputs: dict[Cell, np.ndarray],
) -> bool:
    """Recalculate some cells with and without other formulas, on the same draws."""
    as_it_is = excerpt(live.calculator, with_non_random_sources(live.calculator, cells))
    as_meant = mended(as_it_is, {cell: formulas[cell] for cell in cells & formulas.keys()})
    draws = sorted((draw.cell, draw.nth) for draw in as_it_is.draws)
    if draws != sorted((draw.cell, draw.nth) for draw in as_meant.draws):
        return False  # then the dice cannot be the same, and only the distribution can tell
    rng = np.random.default_rng(0)
    shares = dict(zip(draws, rng.random((len(draws), times)), strict=True))

    def results_of(calculator: Calculator) -> np.ndarray:
        chosen = ChosenDraws(calculator, {it: shares[it.cell, it.nth] for it in calculator.draws})
        run = calculator.recalculate(times, rng, watch=results, draws=chosen, inputs=inputs)
        # Words matter in the odd cell itself. In the results, one filler is as good as another.
        return run.values(results) if inputs else np.nan_to_num(run.points(results).round(9))

    return not np.array_equal(results_of(as_it_is), results_of(as_meant))
