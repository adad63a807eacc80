"""Write example answers to the difference game, without dicebook's own builder."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from random import Random

import xlsxwriter
from xlsxwriter.utility import quote_sheetname, xl_rowcol_to_cell

from tests.marking.turn_formulas import RANDBETWEEN, TurnPlan, carried

STRATEGIES = {"1": "both", "2": "nearest", "3a": "both", "3b": "chase"}
"""By seat: the two solo games, and the two players of part 3."""


@dataclass(frozen=True)
class Mistake:
    name: str
    seat: str
    in_round: int | None = None
    """Counted from 0. None for every round."""
    at_reroll: int | None = None


@dataclass(frozen=True)
class Example:
    style: Callable = carried
    direction: str = "down"
    """down, across, spaced (a blank row after each ten), blocks (several rows for a round),
    or quarters (four tables, side by side)."""
    arrangement: str = "sheets"
    """sheets, side by side, or stacked."""
    parts: str = "123"
    titles: tuple = ("Part 1", "Part 2", "Part 3")
    caps: dict = field(default_factory=dict)
    cap: int = 1
    die: str = RANDBETWEEN
    filler: str = '""'
    standings: str = "current"
    totals: str = "added"
    """added, or SUM of the rows so far."""
    summary: str = "beside"
    """beside, below, or sheet."""
    average: str = "AVERAGE({scores})"
    input_cell: bool = False
    extras: bool = False
    rounds: int = 100
    mistake: Mistake | None = None

    def but(self, name, seat, **where):
        return replace(self, mistake=Mistake(name, seat, **where))

    def errs(self, name, seat):
        return self.mistake is not None and (self.mistake.name, self.mistake.seat) == (name, seat)

    def write(self, path):
        return write_cells(path, self.cells(), chart=self.extras)

    def cells(self):
        return _Writer(self).cells

    def columns(self):
        """The name of each cell of a turn, such as "go1", by its place in `cells`."""
        return {place: name for (_, name, _), place in _Writer(self).places.items()}

    def seats(self):
        """Whose turn each of those cells is in, such as "3a"."""
        return {place: seat for (seat, _, _), place in _Writer(self).places.items()}


def write_cells(path, cells, chart=False):
    """`cells` is {(sheet, row, column): content}, counted from 0."""
    with xlsxwriter.Workbook(path) as book:
        sheets = {name: book.add_worksheet(name) for name in dict.fromkeys(c[0] for c in cells)}
        for (sheet, row, column), content in cells.items():
            sheets[sheet].write(row, column, content)
        if chart:
            name, sheet = next(iter(sheets.items()))
            lines = book.add_chart({"type": "line"})
            lines.add_series({"values": [name, 3, 1, 20, 1]})
            sheet.insert_chart("Z40", lines)
    return path


class _Writer:
    def __init__(self, example):
        self.example, self.cells, self.places = example, {}, {}
        self.formulas = {}
        top = left = 0
        for part in example.parts:
            title = example.titles[int(part) - 1]
            sheet = title if example.arrangement == "sheets" else "Dice game"
            self.cells[sheet, top, left] = title
            bottom, right = self.lay_out(part, sheet, top + 2, left)
            bottom, right = self.summarise(part, sheet, top, left, bottom, right)
            top = bottom + 3 if example.arrangement == "stacked" else 0
            left = right + 2 if example.arrangement == "side by side" else 0
        if example.input_cell:
            self.cells |= {("Inputs", 0, 0): "Re-roll up to", ("Inputs", 0, 1): 2}
        for (seat, column, round_), formula in self.formulas.items():
            place = self.places[seat, column, round_]
            self.cells[place] = self.spell(formula, seat, round_, place[0])

    def seats(self, part):
        return [seat for seat in STRATEGIES if seat[0] == part]

    def rounds(self, part):
        extra = [by for by in (-1, 1) if self.example.errs(f"{100 + by} rounds", part)]
        return self.example.rounds + sum(extra)

    def columns(self, seat, round_):
        example, mistake = self.example, self.example.mistake
        low = "Inputs!$B$1" if example.input_cell else "2"
        cap = example.caps.get(seat, example.cap)
        plan = TurnPlan(STRATEGIES[seat], cap, example.die, example.filler, low)
        if mistake and mistake.seat == seat and mistake.in_round in (None, round_):
            plan = replace(plan, mistake=mistake.name, at_reroll=mistake.at_reroll)
        columns = example.style(plan)
        if seat == "3b":
            columns = self.standing(plan, round_) | columns
        if seat[0] == "3":
            added = "{total:before}+{score}" if round_ else "{score}"
            columns["total"] = added if example.totals == "added" else "SUM({score:so far})"
        if seat == "3b":
            beats = ">=" if plan.errs("at least for higher") else ">"
            columns["higher"] = f"IF({{3a.score}}{beats}{{score}},1,0)"
        return self.spoilt(plan, columns, round_)

    def standing(self, plan, round_):
        is_current = (self.example.standings == "current") != plan.errs("other standings")
        column = "score" if plan.errs("scores for totals") else "total"
        mine = f"{{{column}:before}}" if round_ else "0"
        theirs = f"{{3a.{column}:before}}" if round_ else "0"
        if plan.errs("own row in total"):
            mine = "{total}"
        return {"mine": mine, "theirs": f"{{3a.{column}}}" if is_current else theirs}

    def spoilt(self, plan, columns, round_):
        """The mistakes that are the same in every style."""
        lenders = {"one draw for both players": "3a", "first dice of part 1": "1"}
        if lender := lenders.get(plan.mistake):
            columns |= {"a0": f"{{{lender}.a0}}", "b0": f"{{{lender}.b0}}"}
        if plan.errs("scores of part 1"):
            columns["score"] = "{1.score}"
        if plan.errs("typed score"):
            columns["score"] = 4
        if plan.errs("pasted dice"):
            for place, (name, formula) in enumerate(columns.items()):
                face = Random(f"{round_} {place}").randint(1, 6)
                columns[name] = (
                    face if formula == plan.die else formula.replace(plan.die, str(face))
                )
        return columns

    def lay_out(self, part, sheet, top, left):
        names = [(seat, name) for seat in self.seats(part) for name in self.columns(seat, 1)]
        used = []
        for round_ in range(self.rounds(part)):
            for place, (seat, name) in enumerate([(part, "round"), *names]):
                row, column = self.offset(round_, place, len(names) + 1)
                used.append(cell := (sheet, top + row, left + column))
                self.places[seat, name, round_] = cell
                if round_ == 0 and self.example.direction != "blocks":
                    across = self.example.direction == "across"
                    self.cells[sheet, cell[1] - (not across), cell[2] - across] = name
            self.cells[self.places[part, "round", round_]] = round_ + 1
            for seat in self.seats(part):
                columns = self.columns(seat, round_)
                self.formulas |= {(seat, name, round_): each for name, each in columns.items()}
        return max(cell[1] for cell in used), max(cell[2] for cell in used)

    def offset(self, round_, place, width):
        quarter = -(-self.example.rounds // 4)
        return {
            "down": (round_ + 1, place),
            "spaced": (round_ + round_ // 10 + 1, place),
            "across": (place, round_ + 1),
            "blocks": (round_ * (width // 3 + 1) + place // 3, place % 3),
            "quarters": (round_ % quarter + 1, round_ // quarter * (width + 1) + place),
        }[self.example.direction]

    def summarise(self, part, sheet, top, left, bottom, right):
        row, column = (bottom + 2, left) if self.example.summary == "below" else (top, right + 2)
        if self.example.summary == "sheet":
            sheet, row, column = "Results", 14 * (int(part) - 1), 0
            self.cells[sheet, row, 0] = self.example.titles[int(part) - 1]
        for seat in self.seats(part):
            for label, formula in self.figures(seat).items():
                row += 1
                self.cells[sheet, row, column] = label
                self.cells[sheet, row, column + 1] = self.spell(formula, seat, None, sheet)
        return max(bottom, row), max(right, column + 1)

    def figures(self, seat):
        example = self.example
        short = "{score:but one}" if example.errs("range misses a row", seat) else "{score:all}"
        zeros = "{d1:all}" if example.errs("unused cells as zeros", seat) else "{score:all}"
        figures = {
            "Total score": 231 if example.errs("typed total", seat) else f"SUM({short})",
            "Average": example.average.replace("{scores}", "{score:all}"),
            "Zeros": f"COUNT0({zeros})",
        }
        if example.errs("average of 99", seat):
            figures["Average"] = "SUM({score:all})/99"
        if example.errs("no count of zeros", seat):
            del figures["Zeros"]
        if seat == "3b":
            figures["Player 1 higher"] = "SUM({higher:all})"
        if example.extras and seat[0] != "3":
            figures |= {
                "Best turn": "MAX({score:all})",
                "Average first difference": "AVERAGE({d0:all})",
                "Upper limit": "AVERAGE({score:all})+1.96*STDEV({score:all})/10",
                "Trying out a die": example.die,
                "Total on the day": 240,
            }
        return figures

    def spell(self, formula, seat, round_, sheet):
        if not isinstance(formula, str):
            return formula

        def reference(match):
            other, column, which = match[1] or seat, match[2], match[3]
            if which in ("all", "but one", "so far"):
                last = round_ + 1 if which == "so far" else self.rounds(other[0]) - (which != "all")
                return self.ranges([self.places[other, column, r] for r in range(last)], sheet)
            at = {None: round_, "before": (round_ or 0) - 1, "first": 0}[which]
            return _address(self.places[other, column, at], sheet, fixed=which == "first")

        text = re.sub(r"\{(?:(\w+)\.)?(\w+)(?::([\w ]+))?\}", reference, formula)
        if counted := re.fullmatch(r"COUNT0\((.*)\)", text):
            text = "+".join(f"COUNTIF({each},0)" for each in counted[1].split(","))
        return "=" + text

    def ranges(self, places, sheet):
        if self.example.direction == "blocks":
            return ",".join(_address(place, sheet) for place in places)
        lines = {}
        for place in places:
            lines.setdefault(place[1 if self.example.direction == "across" else 2], []).append(
                place
            )
        return ",".join(
            f"{_address(line[0], sheet, fixed=True)}:{_address(line[-1], line[-1][0])}"
            for line in lines.values()
        )


def _address(place, home, fixed=False):
    sheet, row, column = place
    prefix = "" if sheet == home else quote_sheetname(sheet) + "!"
    return prefix + xl_rowcol_to_cell(row, column, fixed, fixed)
