"""Write the Inputs sheet: the cells that a user may edit, what they change, and the settings.

    Input            Value  As built  Changed  Allowed  Name in formulas
    Re-roll below    3      2         1        0 to 6   Input_k

    In the long run  Now    As built  Change
    Average score    2.17   2.44      -0.27

    Setting          Value
    Sides            6

An *input* has a yellow cell that can be edited, and every formula follows it. A *setting* shapes
the sheets themselves, so it is only listed.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from dicebook.cells import Cell, CellRange
from dicebook.game.expression import Number, show
from dicebook.game.model import Game, Part
from dicebook.game.settings import Input, Setting, describe_range
from dicebook.results.answers import Expectation
from dicebook.workbook.formulas.building_blocks import BLANK, all_of
from dicebook.workbook.formulas.translator import input_name
from dicebook.workbook.map import ChangedCell
from dicebook.workbook.plan.contents import Formula
from dicebook.workbook.plan.sheet import Sheet
from dicebook.workbook.plan.workbook import WorkbookPlan

NAME = "Inputs"
_NO_LIMIT = 10**14  # a validation rule needs both its ends
_LABEL, _VALUE, _AS_BUILT, _CHANGED, _ALLOWED, _DEFINED_NAME = range(1, 7)  # the columns
_WIDTHS = {_LABEL: 56, _VALUE: 12, _AS_BUILT: 12, _CHANGED: 12, _ALLOWED: 16, _DEFINED_NAME: 22}


class Effect(NamedTuple):
    """A row of the Summary that shows whether a change of inputs helped."""

    label: str
    part: Part
    now: Cell
    """The long-run answer for the inputs as they stand."""
    as_built: Expectation
    style: str
    """The number format: "percent" or "decimal"."""


class _ListedSetting(NamedTuple):
    label: str
    setting: Setting
    can_be_set: bool
    """Whether --set would change it. A part's own value stays as it is."""


class InputsSheet:
    """Writes the inputs at once, since other sheets read them. `finish` adds the settings.

    `ranges` narrows some inputs to the values that the parts' sheets have room for.
    """

    def __init__(self, plan: WorkbookPlan, ranges: Mapping[str, tuple[Number, Number]]) -> None:
        self.plan = plan
        self.sheet = Sheet(NAME, widths=dict(_WIDTHS))
        self.sheet.title("Inputs and settings")
        self._next_row = 3
        self._changed: dict[str, Cell] = {}
        """For each input, the cell that shows 1 once it has been changed."""
        if plan.game.inputs:
            self._put_inputs(ranges)

    def unchanged(self, names: Collection[str]) -> str:
        """Give a formula that tests that none of these inputs has been changed."""
        flags = [cell.reference for name, cell in self._changed.items() if name in names]
        return f"{'+'.join(flags)}=0" if flags else "TRUE"

    def is_as_built(self, part: Part) -> str:
        """Give a formula that tests that no input of a part, and no table, has been changed."""
        tests = [self.unchanged(part.inputs_used)] if part.inputs_used else []
        if self.plan.tables_changed:
            tests.append(f"{self.plan.tables_changed.reference}=0")
        return all_of(tests)

    def _put_inputs(self, ranges: Mapping[str, tuple[Number, Number]]) -> None:
        note = "Change a yellow cell, and every formula follows. Sentences that describe a "
        note += "strategy keep the numbers that the workbook was built with."
        row = self.sheet.paragraph(2, 1, len(_WIDTHS), note, "note") + 1
        headings = ["Input", "Value", "As built", "Changed", "Allowed", "Name in formulas"]
        self.sheet.put_row(row, 1, headings, "heading")
        for input_ in self.plan.game.inputs:
            row += 1
            low, high = ranges.get(input_.name, (input_.low, input_.high))
            self._put_input(row, input_, low, high)
        self._next_row = row + 2

    def _put_input(self, row: int, input_: Input, low: Number | None, high: Number | None) -> None:
        plan, sheet, name = self.plan, self.sheet, input_.name
        sheet.put(row, _LABEL, input_.label, "label")
        value = sheet.put(row, _VALUE, float(input_.value), "input")
        as_built = sheet.put(row, _AS_BUILT, float(input_.value), "cell")
        differs = Formula(f"IF({value.address}={as_built.address},0,1)")
        changed = sheet.put(row, _CHANGED, differs, "cell")
        sheet.put_row(row, _ALLOWED, [_allowed(low, high), input_name(name)], "cell")
        sheet.widen(_DEFINED_NAME, len(input_name(name)) + 2)
        sheet.fit_row(row)
        sheet.validations[row, value.column] = _validation(input_, low, high)

        self._changed[name] = changed
        plan.inputs[name] = value
        plan.define(input_name(name), CellRange.of(value), f"the input '{name}'")
        plan.summary_cells.append(ChangedCell(changed, [name]))  # for the map, so it is checked

    def put_effects(self, effects: Sequence[Effect]) -> None:
        """Repeat some of the Summary's rows here, where the inputs are changed."""
        if not (effects and self.plan.game.inputs):
            return
        sheet, top = self.sheet, self._next_row
        sheet.put_row(top, 1, ["In the long run", "Now", "As built", "Change"], "heading")
        for row, effect in enumerate(effects, start=top + 1):
            self._put_effect(row, effect)
        self._next_row += len(effects) + 2

    def _put_effect(self, row: int, effect: Effect) -> None:
        sheet, style = self.sheet, effect.style
        sheet.put(row, _LABEL, effect.label, "label")
        now = sheet.put(row, _VALUE, Formula(effect.now.reference), f"figure {style}").address
        was = sheet.put(row, _AS_BUILT, effect.as_built.value, f"given {style}").address
        change = f"IF(ISNUMBER({now}),ROUND({now}-{was},6),{BLANK})"
        if effect.as_built.simulated:
            # A simulated mean differs a little from the Odds sheet's, with no input changed.
            change = f"IF({self.unchanged(effect.part.inputs_used)},0,{change})"
        change_style = "cell change-of-share" if style == "percent" else "cell change"
        sheet.put(row, _CHANGED, Formula(change), change_style)
        sheet.fit_row(row)

    def finish(self, *, for_students: bool = False) -> list[Sheet]:
        """Add the settings, and give the sheet; or no sheet, if it would be empty."""
        game = self.plan.game
        if game.settings:
            self._put_settings(for_students)
        return [self.sheet] if game.inputs or game.settings else []

    def _put_settings(self, for_students: bool) -> None:
        sheet, row = self.sheet, self._next_row
        remarks = _VALUE + 1  # the column
        sheet.put_row(row, _LABEL, ["Setting", "Value"], "heading")
        if not for_students:
            how_to_change = "  These shape the sheets. To change one, build again with:"
            sheet.put(row, remarks, how_to_change, "remark")
        for label, setting, can_be_set in _listed_settings(self.plan.game):
            row += 1
            sheet.put(row, _LABEL, label, "label")
            sheet.put(row, _VALUE, setting.in_words, "label centred")
            sheet.fit_row(row)  # before the remark, which runs on into the cells beside it
            if can_be_set and not for_students:
                sheet.put(row, remarks, f"  --set {setting.name}=...", "remark")


def _listed_settings(game: Game) -> list[_ListedSetting]:
    """List each setting once, or for every part if some part has a value of its own."""
    by_part = {setting.name for setting in game.settings_apart(game.parts[0])}
    listed = [
        _ListedSetting(setting.label, setting, can_be_set=True)
        for setting in game.settings
        if setting.name not in by_part
    ]
    for part in game.parts:
        for setting in game.settings_apart(part):
            can_be_set = setting.name not in part.own_settings
            listed.append(_ListedSetting(f"{part.sheet}: {setting.label}", setting, can_be_set))
    return listed


def _allowed(low: Number | None, high: Number | None) -> str:
    if low is None:
        return "any" if high is None else f"up to {show(high)}"
    return f"{show(low)} or more" if high is None else f"{show(low)} to {show(high)}"


def _validation(input_: Input, low: Number | None, high: Number | None) -> dict[str, object]:
    """Make the rule that refuses a value outside an input's range."""
    message = f"Enter {describe_range(low, high, whole=input_.whole)}."
    is_narrowed_to_fit = (low, high) != (input_.low, input_.high)
    if is_narrowed_to_fit:
        short_name = input_.name[:40]  # Excel allows the message 255 characters
        message += " The sheets may have no room for other values. To try one, build the workbook"
        message += f" again with --set {short_name}=..."
    return {
        "validate": "integer" if input_.whole else "decimal",
        "criteria": "between",
        "minimum": show(-_NO_LIMIT if low is None else low),
        "maximum": show(_NO_LIMIT if high is None else high),
        "ignore_blank": False,
        "error_message": message,
    }
