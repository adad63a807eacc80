"""Read [dice]: dice, pools of dice, decks of cards, and pieces that are never rolled.

Each key of the section names one of them:

    a = 6                                                     # one die
    hand = { sides = 6, count = 5 }                           # a pool
    coin = { faces = ["heads", "tails"], weights = [2, 1] }   # a loaded coin
    card = { sides = 13, copies = 4, replace = false }        # a deck
    tiles = { pieces = [1, 2, 3] }                            # pieces

A pool's `count` and a die's `weights` may follow inputs, and are then "live".

An `Entry` is a value in the file that knows its place, for errors. A missing one is false.
"""

import re
from collections import Counter
from fractions import Fraction
from itertools import product
from math import ceil, floor, lcm, prod

from dicebook.game import language, limits
from dicebook.game.expression import Call, Constant, Face, Kind, Name, Node, show
from dicebook.game.functions import Expression
from dicebook.game.reading.entry import Entry
from dicebook.game.reading.parser import parse
from dicebook.game.reading.settings import Settings, check_name, default_label
from dicebook.game.reading.syntax import KEYWORDS
from dicebook.game.turn_model import Dice

_LARGEST_FACE = 10**9
_MOST_MIXES = 50_000  # of the inputs behind a count, which are all tried to find its most
_TRUTH_VALUES = ("true", "false")
# Captures each name that no bracket follows. Words in quotes are matched only to skip them.
_NAME_IN_EXPRESSION = re.compile(r"'[^']*'|\b([A-Za-z]\w*)\b(?!\()")
# A letter of any alphabet, and then letters, spaces and hyphens.
_PLAIN_WORD = re.compile(r"[^\W\d_]([^\W\d_]|[ -])*")


def read_dice(section: Entry, settings: Settings) -> tuple[Dice, ...]:
    by_name: dict[str, Dice] = {}
    for name, written in section.items():
        check_name(name, written, [*settings.names, *by_name])
        entry = written.long_form("sides")  # a = 6 is short for a = { sides = 6 }
        entry.check_keys(language.DIE_KEYS)
        if entry["pieces"]:
            by_name[name] = _read_pieces(name, entry)
        else:
            by_name[name] = _read_rolled_dice(name, entry, settings)
    all_dice = tuple(by_name.values())
    has_only_pieces = all(dice.is_laid_out for dice in all_dice)
    if has_only_pieces:
        fix = "add [dice] with a line like a = { sides = 6 }."
        raise section.error("the game has no dice", fix)
    count = sum(dice.count for dice in all_dice)
    if count > limits.DICE:
        raise section.error(f"the game has {count} dice", f"use at most {limits.DICE}.")
    return all_dice


def _read_rolled_dice(name: str, entry: Entry, settings: Settings) -> Dice:
    faces = listed = _read_sides_or_faces(entry, settings)
    is_deck = not entry["replace"].or_default(True).boolean()
    weights: tuple[int, ...] = ()
    live_weights: tuple[Expression, ...] = ()
    if entry["weights"]:
        if is_deck or entry["copies"]:
            clash = "replace = false" if is_deck else "copies"
            fix = "say how many there are of each face: copies = [5, 3]."
            raise entry["weights"].error(f"weights cannot go with {clash}", fix)
        live_weights = _read_live_weights(entry["weights"], faces, settings)
        if not live_weights:
            weights = _read_weights(entry["weights"], faces, settings)
    if entry["copies"]:
        faces = _with_copies(entry["copies"], faces, settings)
    count, live_count = _read_count(entry["count"].or_default(1), settings)
    if is_deck:
        if count > len(faces):
            cause = f"{count} cards cannot be drawn from a deck of {len(faces)}"
            fix = "draw fewer, add cards, or leave out replace = false."
            raise entry["count"].error(cause, fix)
        faces = tuple(Counter(faces).elements())  # group equal cards: 1, 2, 1 becomes 1, 1, 2
    dice = Dice(
        name=name,
        label=entry["label"].or_default("Die" if name == "dice" else default_label(name)).label(),
        faces=faces,
        count=count,
        is_pool=bool(entry["count"]),
        fewest=settings.fixed_number(entry["fewest"].or_default(count)).whole(1, count),
        is_hidden=entry["hidden"].or_default(False).boolean(),
        weights=weights,
        is_deck=is_deck,
        words=frozenset(face for face in listed if isinstance(face, str)),
        live_count=live_count,
        live_weights=live_weights,
    )
    return dice.with_inputs(settings.input_values)


def _read_count(entry: Entry, settings: Settings) -> tuple[int, Expression | None]:
    """Give the most dice that a pool can have, and their number if it follows the inputs."""
    count = parse(entry, settings.vocabulary, Kind.NUMBER) if entry.is_word else None
    if count is None or not count.names:
        return settings.fixed_number(entry).whole(1, limits.DICE), None
    _check_is_whole(count, settings)
    to_blame = settings.changed.get(count.text, entry)
    to_blame.holding(count(settings.input_values)).whole(1, limits.DICE)
    ranges = {}
    for name in sorted(count.names):
        input_ = settings.inputs[name]
        if input_.high is None:
            cause = f"the sheet needs a column for each die, and the input '{name}' has no max"
            example = f"{name} = {{ value = {input_.value}, min = 1, max = {2 * input_.value} }}"
            raise entry.error(cause, f"give it one, as in {example}.")
        low = min(input_.value, 0) if input_.low is None else input_.low
        ranges[name] = range(ceil(low), floor(input_.high) + 1)
    too_many = f"lower the max of {' or '.join(ranges)}, for at most {limits.DICE} dice."
    if prod(map(len, ranges.values())) > _MOST_MIXES:
        raise entry.error("this can come to too many numbers of dice", too_many)
    most = max(count(dict(zip(ranges, mix, strict=True))) for mix in product(*ranges.values()))
    if most > limits.DICE:
        raise entry.error(f"this can come to {most:,} dice", too_many)
    return most, count


def _read_live_weights(
    entry: Entry, faces: tuple[Face, ...], settings: Settings
) -> tuple[Expression, ...]:
    """Read weights of which some follow the inputs. Empty if none does."""
    items = _item_for_each_face(entry, faces, settings)
    weights = tuple(parse(item, settings.vocabulary, Kind.NUMBER) for item in items)
    if not any(weight.names for weight in weights):
        return ()
    for weight in weights:
        _check_is_whole(weight, settings)
    if len(set(faces)) < len(faces):
        raise entry.error("a face is listed twice", "list it once, with the sum of its weights.")
    return weights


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


def _read_sides_or_faces(entry: Entry, settings: Settings) -> tuple[Face, ...]:
    if bool(entry["sides"]) == bool(entry["faces"]):
        raise entry.error("a die needs sides or faces", "give one, as in sides = 6, and not both.")
    if entry["sides"]:
        sides = settings.fixed_number(entry["sides"]).whole(2, limits.SIDES)
        return tuple(range(1, sides + 1))
    faces = read_faces(entry["faces"].as_list(limits.SIDES))
    if len(faces) < 2:
        fix = "list them, as in faces = [0, 0, 1]."
        raise entry["faces"].error("a die needs two faces or more", fix)
    return faces


def _read_pieces(name: str, entry: Entry) -> Dice:
    for key, item in entry.items():
        if key not in ("pieces", "label"):
            raise item.error(f"pieces are never rolled, so they have no '{key}'", "leave it out.")
    faces = read_faces(entry["pieces"].as_list(limits.PIECES))
    if not faces:
        raise entry["pieces"].error("there are no pieces", "list them, as in pieces = [1, 2, 3].")
    label = entry["label"].or_default(default_label(name)).label()
    count = len(faces)
    words = frozenset(face for face in faces if isinstance(face, str))
    return Dice(name, label, faces, count, True, fewest=count, is_laid_out=True, words=words)


def _read_weights(entry: Entry, faces: tuple[Face, ...], settings: Settings) -> tuple[int, ...]:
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


def _with_copies(entry: Entry, faces: tuple[Face, ...], settings: Settings) -> tuple[Face, ...]:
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


def read_faces(items: list[Entry], what: str = "face") -> tuple[Face, ...]:
    """Read faces that are all whole numbers, or all words. `what` names them in messages."""
    for item in items:
        if item.is_word != items[0].is_word:
            fix = (
                "make them all words, such as 'two', and look up their numbers in one of [tables]."
            )
            raise item.error(f"the {what}s mix numbers and words", fix)
    if not any(item.is_word for item in items):
        return tuple(item.whole(-_LARGEST_FACE, _LARGEST_FACE) for item in items)
    # Words that differ only in case are one face, spelt as it first was.
    spellings: dict[str, str] = {}
    words = [_read_word(item, what) for item in items]
    return tuple(spellings.setdefault(word.lower(), word) for word in words)


def is_plain_word(word: str) -> bool:
    """Whether COUNTIF takes a word as it is, and not as a number, date, comparison or pattern."""
    return bool(_PLAIN_WORD.fullmatch(word)) and word.lower() not in _TRUTH_VALUES


def _read_word(entry: Entry, what: str) -> str:
    word = entry.label()
    if word.lower() in _TRUTH_VALUES:
        cause = f"'{word}' cannot be a {what}: a spreadsheet counts it as a truth value, not a word"
        raise entry.error(cause, 'use other words, such as "right" and "wrong".')
    if not is_plain_word(word):
        fix = f"use letters, spaces and hyphens, or make every {what} a number without quotes."
        raise entry.error(f"'{word}' cannot be a {what}", fix)
    return word
