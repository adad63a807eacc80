"""Guess at dice that are unfair, or that copy another, and say what they were meant to be.

A bad die spoils every result, and so would hide whether the rules and the strategy are right.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from dicebook.cells import Cell, column_number
from dicebook.evaluator import Calculator, ChosenDraws, excerpt, with_non_random_sources
from dicebook.marking.chances import Floats
from dicebook.marking.findings import Finding, fault, quoted
from dicebook.marking.readings import PartToMark
from dicebook.marking.step1_revive.pasted import numbered_faces
from dicebook.results.wording import listed

_STEPS = 12_000  # through the range of a draw
_UNEVEN = 0.005  # the difference between two faces' chances that those steps cannot make
_SIDES_OFF = 2  # a range with so many faces too many or too few was meant to be the die

# One draw, with the fixed numbers that scale it and the function that rounds it. A space in these
# patterns stands for any spaces or none.
_FIXED = r"(?:\d+\.?\d*|\$[A-Z]+\$\d+|\((?:[-+\d.]|\$[A-Z]+\$\d+)+\))"
_SHIFTED = rf"(?:{_FIXED} \+ )?(?:%s)(?: [-+] {_FIXED})?"
_PRODUCT = rf"(?:{_FIXED} \* )?RAND\(\)(?: \* {_FIXED})?"
_SCALED = _SHIFTED % rf"{_PRODUCT}|\({_PRODUCT}\)"
_ROUNDING = r"(?:_xlfn\.)?(?:INT|TRUNC|ROUND\w*|CEILING[.\w]*|FLOOR[.\w]*)"
_ROUNDED = _SHIFTED % rf"{_ROUNDING}\( (?:{_SCALED}|\({_SCALED}\))(?: , {_FIXED})? \)"
_ANY_DIE = rf"(?<![\w$.])(?:RANDBETWEEN\( {_FIXED} , {_FIXED} \)|{_ROUNDED}|{_SCALED})"
_DIE = re.compile(_ANY_DIE.replace(" ", r"\s*"), re.IGNORECASE)
_REFERENCE = re.compile(r"(?<![\w!$])([A-Z]{1,3})(\d+)(?![\w(])")


class Guess(NamedTuple):
    """What some cells may have been meant to hold."""

    formulas: dict[Cell, str]
    explain: Callable[[Sequence[Cell]], Finding]
    """Makes the fault, from those of the cells that one part uses."""
    is_plain_to_see: bool = False
    """Whether the cells are wrong even if mending them does not put the results right."""


def unfair_dice(calculator: Calculator, tasks: Sequence[PartToMark]) -> Iterator[Guess]:
    """Find the pieces of formulas that are nearly one of the game's dice, but not quite."""
    kinds = (numbered_faces(dice) for task in tasks for dice in task.part.rules.dice)
    dice = sorted(set(filter(None, kinds)), key=lambda faces: (len(faces), faces[0]))
    first_seen: dict[str, Cell] = {}

    @cache
    def rolls_of(die: str) -> Floats:
        return _rolls_of(calculator, first_seen[die], die)

    @cache
    def meant_by(die: str) -> range | None:
        return _die_meant(rolls_of(die), dice)

    def made_fair(cell: Cell, match: re.Match[str]) -> str:
        first_seen.setdefault(match[0], cell)
        faces = meant_by(match[0])
        return _fair(faces) if faces else match[0]

    by_die: defaultdict[str, dict[Cell, str]] = defaultdict(dict)
    for cell, formula in _formulas_that_roll(calculator):
        fair = _DIE.sub(partial(made_fair, cell), formula)
        if fair != formula:
            by_die[next(filter(meant_by, _DIE.findall(formula)))][cell] = fair
    for die, formulas in by_die.items():
        rolls, faces = rolls_of(die), meant_by(die)
        assert faces
        # Another cell may round a fraction, or add 1 to a die that counts from 0.
        is_whole = not (rolls % 1).any()
        is_plain_to_see = is_whole and _is_uneven(rolls - rolls.min() + faces[0], faces)
        yield Guess(formulas, partial(_unfair, rolls, faces), is_plain_to_see)


def copied_dice(calculator: Calculator, tasks: Sequence[PartToMark]) -> Iterator[Guess]:
    """Find the cells that repeat the die before them, always or in one branch of an IF."""
    if all(len(task.part.rules.single_dice) == 1 for task in tasks):
        return  # the cell after a lone die repeats it rightly, as the points so far
    formulas = calculator.book.formulas
    drawing = {draw.cell for draw in calculator.draws}
    sources, meant = {}, {}
    for source in drawing:
        for cell in (source._replace(column=source.column + 1), source.below()):
            before, found, after = formulas.get(cell, "").rpartition(source.address)
            is_branch = before.startswith("=IF(") and before[-1] == "," and after[:1] in ",)"
            repeats = found and cell not in drawing and (is_branch or before + after == "=")
            if repeats and (die := _DIE.search(formulas[source])):
                sources[cell] = source
                meant[cell] = before + die[0] + after

    def explain(cells: Sequence[Cell]) -> Finding:
        cause = f"{cells[0]} repeats the die in {sources[cells[0]].address}"
        text = f"{cause}. Each die needs its own random number."
        mistake = "One random number is used for two dice"
        return fault(text, cells[0], mistake=mistake, costs=("dice",))

    if meant:
        yield Guess(meant, explain)


def _formulas_that_roll(calculator: Calculator) -> Iterator[tuple[Cell, str]]:
    """Give the formulas that draw. One that makes a die of another's RAND has that written in."""
    formulas = calculator.book.formulas
    drawing = {draw.cell: formulas[draw.cell] for draw in calculator.draws}
    yield from drawing.items()

    def written_in(sheet: str, reference: re.Match[str]) -> str:
        source = Cell(sheet, int(reference[2]), column_number(reference[1]))
        return "RAND()" if drawing.get(source) == "=RAND()" else reference[0]

    if "=RAND()" in drawing.values():
        for cell in sorted(formulas.keys() - drawing.keys()):
            formula = _REFERENCE.sub(partial(written_in, cell.sheet), formulas[cell])
            if _DIE.fullmatch(formula, pos=1):
                yield cell, formula


def _rolls_of(whole: Calculator, cell: Cell, die: str) -> Floats:
    """Give what a piece of a cell's formula shows, at even steps through the range of its draw."""
    book = excerpt(whole, with_non_random_sources(whole, [cell])).book
    alone = Calculator(replace(book, formulas=book.formulas | {cell: f"={die}"}))
    draws = ChosenDraws(alone, dict.fromkeys(alone.draws, (np.arange(_STEPS) + 0.5) / _STEPS))
    run = alone.recalculate(_STEPS, np.random.default_rng(0), watch=[cell], draws=draws)
    return np.nan_to_num(run.numbers([cell]).ravel())


def _die_meant(rolls: Floats, dice: Sequence[range]) -> range | None:
    """Give the die that some rolls come near to. None if they are a fair one, or far from any."""

    def distance(faces: range) -> float:
        return float(max(abs(rolls.min() - faces[0]), abs(rolls.max() - faces[-1])))

    faces = min(dice, key=distance, default=None)
    if faces is None or np.ptp(rolls) < 1 or distance(faces) > _SIDES_OFF:
        return None
    return faces if _is_uneven(rolls, faces) else None


def _is_uneven(rolls: Floats, faces: range) -> bool:
    return any(abs(np.mean(rolls == face) - 1 / len(faces)) > _UNEVEN for face in faces)


def _fair(faces: range) -> str:
    return f"RANDBETWEEN({faces[0]},{faces[-1]})"


def _unfair(rolls: Floats, faces: range, cells: Sequence[Cell]) -> Finding:
    shown = set(rolls.tolist())
    extra = sorted(shown.difference(faces))
    slips = []
    if extra:
        slips.append(f"can show {listed(list(map(quoted, extra)))}")
    if absent := [face for face in faces if face not in shown]:
        slips.append(f"never shows {listed(absent, 'or')}")

    if any(value % 1 for value in extra):
        mistake = "A die shows fractions"
        cause = f"it shows fractions, such as {quoted(extra[len(extra) // 3])}"
    elif slips:
        mistake, cause = "A die has the wrong faces", f"it {' and '.join(slips)}"
    else:
        mistake, cause = "A die is not fair", "its faces do not come up equally often"
    fix = f"Use {_fair(faces)}"
    if len(cells) > 1:
        fix += f", here and in every cell like it as far as {cells[-1].address}"
    text = f"{cells[0]} does not roll a fair die: {cause}. {fix}."
    return fault(text, cells[0], mistake=mistake, costs=("dice",))
