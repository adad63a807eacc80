"""One recalculation of a whole workbook as the rules have it, and the cells that differ."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

from dicebook.crosscheck.faults import Fault, causes_first, differences, fault_at, grid, same
from dicebook.crosscheck.map_check import scored_table, tables_of
from dicebook.crosscheck.played import Played, tell_dice
from dicebook.crosscheck.saved import Inputs, Saved
from dicebook.evaluator import Cell
from dicebook.game.expression import show
from dicebook.workbook.layout import (
    AnyFact,
    ChangedFact,
    FigureFact,
    ShareFact,
    SwitchFact,
    UnfinishedFact,
    VerdictFact,
)

_SCORES_TOLD = 4


@dataclass(frozen=True, eq=False)
class Trial:
    saved: Saved
    inputs: Inputs
    parts: Sequence[Played]

    @cached_property
    def figures(self) -> dict[str, Any]:
        return {f.name: played.figure(f) for played in self.parts for f in played.part.figures}

    @cached_property
    def facts(self) -> dict[Cell, Any]:
        """What each formula outside the tables should show."""
        facts, tally = self.saved.layout.facts, cache(self._tally)
        values = {Cell(*f.at): self._fact(f, tally) for f in facts if not isinstance(f, SwitchFact)}
        for fact in facts:
            if isinstance(fact, SwitchFact):
                then = fact.then
                typed = (
                    then if isinstance(then, str) else self.saved.book.constants.get(Cell(*then))
                )
                values[Cell(*fact.at)] = fact.otherwise if values[Cell(*fact.on)] else typed
        return values

    def _fact(self, fact: AnyFact, tally: Callable[[int, int], Counter[Any]]) -> Any:
        match fact:
            case FigureFact():
                return self.figures[fact.name]
            case UnfinishedFact():
                return sum(self.parts[part].unfinished for part in fact.parts)
            case VerdictFact():
                return fact.words[self.parts[fact.part].winner]
            case ShareFact():
                counts = tally(fact.part, fact.column).items()
                inside = sum(count for value, count in counts if fact.low <= value <= fact.high)
                return Fraction(inside, scored_table(self.parts[fact.part].map).rows)
        assert isinstance(fact, ChangedFact)
        return len(set(self.saved.changed(self.inputs)).intersection(fact.inputs))

    def _tally(self, part: int, index: int) -> Counter[Any]:
        played = self.parts[part]
        column = next(each for each in scored_table(played.map).columns if each.index == index)
        values = (row.value(column) for row in played.scored)
        return Counter(float(value) for value in values if not isinstance(value, str))

    def values(self) -> list[Any]:
        """What each of `mapped_cells` should show."""
        values: list[Any] = []
        for played in self.parts:
            for table in tables_of(played.map):
                values += played.values_in(table)
        return values + [self.facts[Cell(*fact.at)] for fact in self.saved.layout.facts]

    def compare(
        self,
        cells: Sequence[Cell],
        expected: Sequence[Any],
        actual: Sequence[Any],
        precedents: Callable[[Cell], Iterable[Cell]],
    ) -> list[Fault]:
        places = [at for _, at in differences(grid([expected]), grid([actual]))]
        # Play runs down the rows, so the highest wrong cell of a table is nearest to the cause.
        sheets = {played.map.sheet: at for at, played in enumerate(self.parts)}
        places.sort(key=lambda at: (sheets.get(cells[at].sheet, len(sheets)), cells[at]))
        wrong = {cells[at]: (expected[at], actual[at]) for at in places}
        return [
            fault_at(self.saved.book, cell, *wrong[cell], dice=self.tell(cell))
            for cell in causes_first(wrong, precedents)
        ]

    def unlike_the_report(self) -> list[Fault]:
        """Figures that recorded dice no longer give, though the inputs are as built."""
        layout, cause = self.saved.layout, "differs from the report, so a recorded die was changed"
        cells = {f.name: Cell(*f.at) for f in layout.facts[::-1] if isinstance(f, FigureFact)}
        return [
            fault_at(self.saved.book, cells[name], quoted, self.figures[name], cause=cause)
            for name, quoted in layout.run.items()
            if not self.saved.changed(self.inputs) and not same(self.figures[name], quoted)
        ]

    def tell(self, cell: Cell) -> str:
        """The dice behind a cell, in words; outside a table of rolls, the scores that they gave."""
        for played in self.parts:
            table = played.map.play
            columns = [column for column in table.columns if column.index == cell.column]
            if cell.sheet == played.map.sheet and columns and cell.row >= table.first_row:
                row = played.rows_in(table)[min(cell.row - table.first_row, table.rows - 1)]
                return with_inputs(
                    self.saved, self.inputs, tell_dice(played, row, columns[0].player)
                )
        parts = [played for played in self.parts if played.map.sheet == cell.sheet] or self.parts
        return with_inputs(self.saved, self.inputs, "; ".join(map(_tell_scores, parts)))


def mapped_cells(saved: Saved) -> list[Cell]:
    """Every cell that the map describes: down each table's columns, then the facts."""
    cells = [
        Cell(part_map.sheet, row, column.index)
        for part_map in saved.layout.parts
        for table in tables_of(part_map)
        for column in table.columns
        for row in range(table.first_row, table.first_row + table.rows)
    ]
    return cells + [Cell(*fact.at) for fact in saved.layout.facts]


def with_inputs(saved: Saved, inputs: Mapping[str, Any], dice: str) -> str:
    changed = [f"{name} = {show(v)}" for name, v in inputs.items() if v != saved.inputs[name]]
    return ", ".join(filter(None, [dice, f"with {', '.join(changed)}" if changed else ""]))


def _tell_scores(played: Played) -> str:
    def shortened(player: int) -> str:
        scores = list(map(show, played.results("score", player)))
        if len(scores) > 2 * _SCORES_TOLD:
            scores[_SCORES_TOLD:-_SCORES_TOLD] = ["..."]
        return ", ".join(scores) or "nothing"

    scores = " against ".join(map(shortened, range(len(played.part.players))))
    return f"'{played.map.sheet}' scores {scores}"
