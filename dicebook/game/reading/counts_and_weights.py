"""Read how many dice a pool has, and how likely each face is: `count`, `weights` and `copies`.

Each may be a number, or an expression of settings, which are fixed when the workbook is built. A
count or a weight may also read inputs, which are cells that a user can edit. It is then "live", and
is kept as an expression:

    count = 5                       fixed
    count = "n"                     live, if n is an input
    weights = ["p", "100 - p"]      live, if p is an input

An `Entry` is a value of the file with its place, for errors. A missing one is false.
"""

import re
from fractions import Fraction
from itertools import product
from math import ceil, floor, lcm, prod
from typing import NamedTuple

from dicebook.game import limits
from dicebook.game.evaluation import Expression
from dicebook.game.expression import Call, Constant, Face, Kind, Name, Node, show
from dicebook.game.reading.entry import Entry
from dicebook.game.reading.parser import parse
from dicebook.game.reading.settings_in_force import Settings
from dicebook.game.reading.syntax import KEYWORDS
from dicebook.game.settings import Input

_MOST_COMBINATIONS = 50_000  # of the inputs' values, which are all tried to find the largest count
# Captures each name that no bracket follows. Words in quotes are matched only to skip them.
_NAME_IN_EXPRESSION = re.compile(r"'[^']*'|\b([A-Za-z]\w*)\b(?!\()")


class Count(NamedTuple):
    """The number of dice in a pool."""

    most: int
    live: Expression | None = None
    """None if the pool always has `most`."""


class Weights(NamedTuple):
    """A weight for each face, either fixed or live. With neither, the faces are equally likely."""

    fixed: tuple[int, ...] = ()
    live: tuple[Expression, ...] = ()


def read_count(entry: Entry, settings: Settings) -> Count:
    count = parse(entry, settings.known_names, Kind.NUMBER) if entry.is_word else None
    if count is None or not count.names:  # the only names left in a parsed count are inputs
        return Count(settings.fixed_number(entry).whole(1, limits.DICE))
    _check_is_whole(count, settings)
    # With count = "n" and --set n=0, an error about the number should point at the --set.
    to_blame = settings.changed.get(count.text, entry)
    to_blame.holding(count(settings.input_values)).whole(1, limits.DICE)
    return Count(_largest_count(count, entry, settings), live=count)


def _largest_count(count: Expression, entry: Entry, settings: Settings) -> int:
    """Try a live count with every combination of its inputs' values, and return the largest."""
    ranges = {name: _values_of(settings.inputs[name], entry) for name in sorted(count.names)}
    fix = f"lower the max of {' or '.join(ranges)}, for at most {limits.DICE} dice."
    if prod(map(len, ranges.values())) > _MOST_COMBINATIONS:
        raise entry.error("this can come to too many numbers of dice", fix)
    combinations = product(*ranges.values())
    most: int = max(count(dict(zip(ranges, values, strict=True))) for values in combinations)
    if most > limits.DICE:
        raise entry.error(f"this can come to {most:,} dice", fix)
    return most


def _values_of(input_: Input, count: Entry) -> range:
    """The whole numbers to try for an input that a count reads. It must have a max."""
    name = input_.name
    if input_.high is None:
        cause = f"the sheet needs a column for each die, and the input '{name}' has no max"
        example = f"{name} = {{ value = {input_.value}, min = 1, max = {2 * input_.value} }}"
        raise count.error(cause, f"give it one, as in {example}.")
    low = min(input_.value, 0) if input_.low is None else input_.low
    return range(ceil(low), floor(input_.high) + 1)


def read_weights(entry: Entry, faces: tuple[Face, ...], settings: Settings) -> Weights:
    if live := _read_live_weights(entry, faces, settings):
        return Weights(live=live)
    return Weights(fixed=_read_fixed_weights(entry, faces, settings))


def _read_live_weights(
    entry: Entry, faces: tuple[Face, ...], settings: Settings
) -> tuple[Expression, ...]:
    """Read weights of which some follow the inputs. Empty if none does."""
    items = _item_for_each_face(entry, faces, settings)
    weights = tuple(parse(item, settings.known_names, Kind.NUMBER) for item in items)
    if not any(weight.names for weight in weights):
        return ()
    for weight in weights:
        _check_is_whole(weight, settings)
    if len(set(faces)) < len(faces):
        raise entry.error("a face is listed twice", "list it once, with the sum of its weights.")
    return weights


def _read_fixed_weights(
    entry: Entry, faces: tuple[Face, ...], settings: Settings
) -> tuple[int, ...]:
    """The weights as whole numbers in lowest terms: [0.25, 0.25, 0.5] becomes (1, 1, 2)."""
    weights = []
    for item in _item_for_each_face(entry, faces, settings):
        weight = settings.fixed_number(item).number()
        if weight < 0:
            raise item.error(f"the weight {show(weight)} is below 0", "give 0 or more.")
        weights.append(weight)
    total = sum(weights)
    if total == 0:
        raise entry.error("every weight is 0, so no face can come up", "make one above 0.")
    chances = [Fraction(weight, total) for weight in weights]
    ways = lcm(*(chance.denominator for chance in chances))
    if ways > limits.WAYS:
        fix = 'round them to 8 digits, or write fractions in quotes, as in "1/6".'
        raise entry.error("the weights have too many digits for a spreadsheet to draw", fix)
    return tuple(int(chance * ways) for chance in chances)


def with_copies(entry: Entry, faces: tuple[Face, ...], settings: Settings) -> tuple[Face, ...]:
    """Repeat each face as often as `copies` says. One number stands for every face."""
    listed = entry
    if not isinstance(entry.value, list):
        listed = entry.holding([entry for _ in faces])  # as a list, at the same place in the file
    items = _item_for_each_face(listed, faces, settings)
    copies = [settings.fixed_number(item).whole(0, limits.SIDES) for item in items]
    if not 1 <= sum(copies) <= limits.SIDES:
        raise entry.error(f"that makes {sum(copies):,} in all", f"have 1 to {limits.SIDES:,}.")
    return tuple(face for face, times in zip(faces, copies, strict=True) for _ in range(times))


def _item_for_each_face(entry: Entry, faces: tuple[Face, ...], settings: Settings) -> list[Entry]:
    """List some weights or copies, which may be expressions of settings and inputs."""
    items = entry.as_list(limits.SIDES)
    if len(items) != len(faces):
        key = entry.place.path[-1]
        cause = f"there are {len(faces)} faces, but this gives {len(items)} {key}"
        raise entry.error(cause, "list one for each face, in the same order.")
    for item in items:
        _check_reads_no_die(item, settings)
    return items


def _check_reads_no_die(item: Entry, settings: Settings) -> None:
    """Refuse chances that depend on another die, with better advice than "unknown name"."""
    for name in _NAME_IN_EXPRESSION.findall(str(item.value)):
        if name and name not in KEYWORDS and name not in settings.names:
            cause = f"a die's chances can depend only on settings and inputs, and not on '{name}'"
            fix = "to draw from one of two bags, list both, and choose between them in a value."
            raise item.error(cause, fix)


def _check_is_whole(expression: Expression, settings: Settings) -> None:
    """Refuse a count or a weight that some values of the inputs could make a fraction."""

    def is_whole(node: Node) -> bool:
        match node:
            case Constant(value):
                return not isinstance(value, Fraction)
            case Name(name):
                return settings.inputs[name].whole
            case Call("floor" | "ceil" | "//" | "number") | Call("round", (_, Constant(0))):
                return True
            case Call("if", (_, then, otherwise)):
                return is_whole(then) and is_whole(otherwise)
            case Call(function, arguments):
                return function not in ("/", "**") and all(map(is_whole, arguments))
        return False

    if is_whole(expression.tree):
        return
    fix = "give its inputs values with no decimal point, and divide with //."
    if "weights" in expression.place.path:
        fix = 'make the chance a percentage: the input p = 70, and weights = ["p", "100 - p"].'
    cause = f"'{expression.text}' can be a fraction, and a spreadsheet needs a whole number here"
    raise expression.place.error(cause, fix)
