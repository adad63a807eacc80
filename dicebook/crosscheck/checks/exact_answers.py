"""Compare the Odds and What if sheets, and the Summary's exact means, with the solver.

The Odds sheet works out a turn's chances in formulas, so it follows some changes of the inputs. A
What if table has typed answers, in a row for each of some values of one input, and a cell for each
column that picks the row for the present value.

They must agree to 1e-6 under each change of inputs that a sheet was made for, and under pairs of
changes. A cell may say "n/a" only for inputs that its table does not cover. A formula there that
has been edited must also give what the built one did, on 200 more mixes of inputs.

The solver wrote the What if tables, so that comparison finds edits, and not a fault in the solver.
The Odds sheet is independent of it.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from dicebook.cells import Cell
from dicebook.crosscheck.faults import Fault, causes_first, fault_at
from dicebook.crosscheck.sameness import Grid
from dicebook.crosscheck.saved import Inputs
from dicebook.crosscheck.under_test import WorkbookUnderTest
from dicebook.errors import InputError
from dicebook.evaluator import Calculator, excerpt
from dicebook.exact import long_run_of, scores_of_turn
from dicebook.exact.solve import with_solved_figures
from dicebook.game import Part
from dicebook.game.expression import Number, tidy
from dicebook.workbook.map import NOT_KNOWN, ExactCell, OddsMap, WhatIfMap

_TOLERANCE = 1e-6
_ROUNDING = 1e-12  # relative, between two spellings of one formula
_MIXES = 200
_NO_DICE = "none"  # what a fault says of its dice, since an exact answer has none

Changes = dict[str, Number]
"""The inputs that differ from the workbook as built, with their values."""
_Subject = str | int
"""What an answer is of: a figure, by its name, or a player's chance to win, by their number."""
_Wanted = Iterator[tuple[Cell, float | str]]
"""Cells, each with what it should show."""


class ExactCheck:
    """The check of the exact answers. Its quick form only reads the stored values.

    The workbook's map says where the answers are: `odds` has each turn on the Odds sheet,
    `what_ifs` each table, and `exact` each mean on the Summary. An `ExactCell` is a cell (`at`),
    with the part and the subject (`of`) that it answers for. NOT_KNOWN is the text "n/a".
    """

    def __init__(self, workbook: WorkbookUnderTest, *, quick: bool) -> None:
        self._workbook, self._quick = workbook, quick
        self._saved, self._map = workbook.saved, workbook.saved.map
        game = self._saved.game
        self._as_built = {input_.name: input_.value for input_ in game.inputs}
        self._part_of_figure = {
            figure.name: number for number, part in enumerate(game.parts) for figure in part.figures
        }
        self._long_runs: dict[Part, dict[_Subject, float]] = {}
        """The solver's answers so far, for each part under each set of inputs."""
        self.tried: list[Changes] = [{}] if quick else self._changes_to_try()

    def _changes_to_try(self) -> list[Changes]:
        """List no change, the saved inputs, all that the sheets cover, and some pairs.

        A pair joins the first rows of two What if tables, to change two inputs at once.
        """
        candidates: list[Changes] = [{}, self._saved.inputs]
        for odds in self._map.odds:  # its `changes` are those that it was made to cover
            candidates += map(_parsed, odds.changes)
        first_rows: list[Changes] = []
        for table in self._map.what_ifs:
            rows = [_parsed({table.input: value}) for value in table.values]
            candidates += rows
            first_rows += rows[:1]
        candidates += [one | other for one, other in combinations(_distinct(first_rows), 2)]
        return _distinct(
            {name: value for name, value in inputs.items() if value != self._as_built[name]}
            for inputs in candidates
            if all(part.allows(inputs) for part in self._saved.game.parts)
        )

    def faults(self) -> Iterator[Fault]:
        yield from self._edited_formula_faults()
        cells = self._answer_cells()
        for changes, values in zip(self.tried, self._values_shown(cells), strict=True):
            shown = dict(zip(cells, values, strict=True))
            for cell, wanted in self._wanted(changes, shown):
                if not _agrees(wanted, shown[cell]):
                    dice = self._saved.with_changed_inputs(_NO_DICE, self._as_built | changes)
                    yield fault_at(self._saved.book, cell, wanted, shown[cell], dice=dice)

    # What the workbook shows

    def _answer_cells(self) -> list[Cell]:
        cells = [exact.at for exact in self._map.exact]
        for table in self._map.what_ifs:
            cells += [column.at for column in table.columns]
        for odds in self._map.odds:
            cells += [odds.mean, *odds.figures.values(), *(cell for cell, _ in odds.chances)]
        return list(dict.fromkeys(cells))

    def _values_shown(self, cells: list[Cell]) -> Iterable[Sequence[Any]]:
        """Give the cells' values under each of the changes tried."""
        if self._quick or not cells:
            book = self._saved.book
            stored = [book.stored.get(cell, book.constants.get(cell)) for cell in cells]
            return [stored] * len(self.tried)
        return list(self._calculate(self._calculator, cells, self._inputs_tried))

    @property
    def _inputs_tried(self) -> list[Changes]:
        return [self._as_built | changes for changes in self.tried]

    @cached_property
    def _calculator(self) -> Calculator:
        """The workbook without its tables of play, which no exact answer may need."""
        book = self._saved.book
        cells = book.constants.keys() | book.formulas.keys()
        return excerpt(self._workbook.calculator, cells.difference(self._map.table_cells))

    def _calculate(
        self, calculator: Calculator, cells: Sequence[Cell], input_sets: Sequence[Inputs]
    ) -> Grid:
        """Give a row of the cells' values for each set of inputs."""
        fed = {
            cell: np.array([float(inputs[name]) for inputs in input_sets])
            for name, cell in self._map.inputs.items()
        }
        run = calculator.recalculate(len(input_sets), self._workbook.rng, watch=cells, inputs=fed)
        return run.values(cells).T

    # What it should show

    def _wanted(self, changes: Changes, shown: dict[Cell, Any]) -> _Wanted:
        """Give what the cells should show under some changes: the solver's answer, or "n/a".

        Where a cell may say "n/a" and shows a number instead, that number must be right.
        """
        # Each part and subject for which the Odds or the What if sheet has an answer.
        answered: set[tuple[int, _Subject]] = set()
        for odds in self._map.odds:
            is_covered = self._own_changes(odds.part, changes) in map(_parsed, odds.changes)
            if is_covered or shown[odds.mean] != NOT_KNOWN:
                yield from _scores_wanted(self._changed_part(odds.part, changes), odds)
                for name, cell in odds.figures.items():
                    figure = ExactCell(cell, self._part_of_figure[name], name)
                    answered.add((figure.part, figure.of))
                    yield from self._solver_answer(figure, changes)
        for table in self._map.what_ifs:
            for column in table.columns:
                if self._is_listed(table, column.part, changes):
                    answered.add((column.part, column.of))
                    yield from self._solver_answer(column, changes)
                else:
                    yield column.at, NOT_KNOWN
        for exact in self._map.exact:  # on the Summary, which takes its answers from those sheets
            is_as_built = not self._own_changes(exact.part, changes)
            must_answer = is_as_built or (exact.part, exact.of) in answered
            if must_answer or shown[exact.at] != NOT_KNOWN:
                yield from self._solver_answer(exact, changes)

    def _is_listed(self, table: WhatIfMap, part: int, changes: Changes) -> bool:
        """Whether a table has a row for its input's value, and no other input has changed."""
        value = (self._as_built | changes)[table.input]
        others_changed = self._own_changes(part, changes).keys() - {table.input}
        return str(value) in table.values and not others_changed

    def _own_changes(self, part: int, changes: Changes) -> Changes:
        """Keep only the changes that matter to a part."""
        used = self._saved.parts[part].inputs_used
        return {name: value for name, value in changes.items() if name in used}

    def _changed_part(self, part: int, changes: Changes) -> Part:
        as_built = with_solved_figures(self._saved.game.parts[part])
        return as_built.with_inputs(self._own_changes(part, changes))

    def _solver_answer(self, cell: ExactCell, changes: Changes) -> _Wanted:
        """Yield the answer for one cell, unless the solver has none."""
        part = self._changed_part(cell.part, changes)
        if part not in self._long_runs:
            try:
                self._long_runs[part] = long_run_of(part)
            except InputError:  # changed inputs can make play endless
                self._long_runs[part] = {}
        answer = self._long_runs[part].get(cell.of)
        if answer is not None:
            yield cell.at, answer

    # Edited formulas

    def _edited_formula_faults(self) -> list[Fault]:
        """Find the formulas of these sheets that no longer give what they gave as built.

        Changed text alone is no fault, since some apps respell a formula when they save it.
        """
        built = self._map.working_cells  # the formulas that no die affects, as they were written
        saved = self._saved.book.formulas
        edited = [cell for cell, formula in built.items() if saved.get(cell) != formula]
        if not edited:
            return []
        book = self._calculator.book
        constants = {cell: value for cell, value in book.constants.items() if cell not in built}
        as_built = Calculator(replace(book, formulas=book.formulas | built, constants=constants))
        input_sets = self._inputs_tried + self._random_mixes()
        all_expected = self._calculate(as_built, edited, input_sets)
        all_actual = self._calculate(self._calculator, edited, input_sets)
        for inputs, expected, actual in zip(input_sets, all_expected, all_actual, strict=True):
            wrong = {
                cell: (wanted, shown)
                for cell, wanted, shown in zip(edited, expected, actual, strict=True)
                if not _is_identical(wanted, shown)
            }
            if wrong:
                dice = self._saved.with_changed_inputs(_NO_DICE, inputs)
                cells = causes_first(wrong, as_built.precedents)
                return [fault_at(book, cell, *wrong[cell], dice=dice) for cell in cells]
        return []

    def _random_mixes(self) -> list[Changes]:
        """Leave each input as built half the time, or else put it at or next to a value tried."""
        rng = self._workbook.rng
        mixes = [dict(self._as_built) for _ in range(_MIXES)]
        for input_ in self._saved.game.inputs:
            tried = {changes.get(input_.name, input_.value) for changes in self.tried}
            nearby = (value + step for value in tried for step in (-1, 0, 1))
            values = sorted(filter(input_.allows, nearby))
            for mix in mixes:
                if rng.random() < 0.5:
                    mix[input_.name] = values[rng.integers(len(values))]
        return mixes


def _scores_wanted(part: Part, odds: OddsMap) -> _Wanted:
    """Yield the chance of each score of a turn, and its mean."""
    try:
        chances = scores_of_turn(part, odds.player, odds.standing)
    except InputError:  # changed inputs can make a turn endless
        return
    for cell, score in odds.chances:
        yield cell, chances.get(Fraction(score), 0.0)
    yield odds.mean, sum(float(score) * chance for score, chance in chances.items())


def _parsed(stored: dict[str, str]) -> Changes:
    """Read the map's exact numbers, which are text such as "1/3". Whole ones become ints."""
    return {name: tidy(Fraction(value)) for name, value in stored.items()}


def _distinct(all_changes: Iterable[Changes]) -> list[Changes]:
    return list({frozenset(changes.items()): changes for changes in all_changes}.values())


def _agrees(wanted: float | str, shown: Any) -> bool:
    if isinstance(wanted, str) or type(shown) not in (int, float):
        return bool(wanted == shown)
    return math.isclose(wanted, shown, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)


def _is_identical(built: Any, shown: Any) -> bool:
    """Whether two values agree to every digit that matters, however small they are."""
    if type(built) in (int, float) and type(shown) in (int, float):
        return math.isclose(built, shown, rel_tol=_ROUNDING)
    return type(built) is type(shown) and bool(built == shown)
