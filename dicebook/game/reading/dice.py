"""Read [dice]: dice, pools of dice, decks of cards, and pieces that are never rolled.

Each key of the section names one of them:

    a = 6                                                     # one die
    hand = { sides = 6, count = 5 }                           # a pool
    coin = { faces = ["heads", "tails"], weights = [2, 1] }   # a loaded coin
    card = { sides = 13, copies = 4, replace = false }        # a deck
    tiles = { pieces = [1, 2, 3] }                            # pieces

The keys `count`, `weights` and `copies` are read in counts_and_weights.py. A count or a weight is
*live* if it depends on an input, and so can be edited in the workbook.

An `Entry` is a value in the file that knows its place, for errors. A missing one is false.
"""

import re
from collections import Counter

from dicebook.game import language, limits
from dicebook.game.expression import Face
from dicebook.game.reading.counts_and_weights import Weights, read_count, read_weights, with_copies
from dicebook.game.reading.entry import Entry
from dicebook.game.reading.naming import check_name, default_label
from dicebook.game.reading.settings_in_force import Settings
from dicebook.game.turn_model import Dice

_LARGEST_FACE = 10**9
_TRUTH_VALUES = ("true", "false")
# A letter of any alphabet, and then letters, spaces and hyphens.
_PLAIN_WORD = re.compile(r"[^\W\d_]([^\W\d_]|[ -])*")


def read_dice(section: Entry, settings: Settings) -> tuple[Dice, ...]:
    """Read every die, pool, deck and set of pieces, in the order of the file."""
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
    """Read a die, a pool or a deck."""
    faces = _read_sides_or_faces(entry, settings)
    words = _words_among(faces)  # now, since a face may turn out to have 0 copies
    is_deck = not entry["replace"].or_default(True).boolean()
    weights = Weights()
    if entry["weights"]:
        _check_may_have_weights(entry, is_deck)
        weights = read_weights(entry["weights"], faces, settings)
    if entry["copies"]:
        faces = with_copies(entry["copies"], faces, settings)
    count = read_count(entry["count"].or_default(1), settings)
    if is_deck:
        if count.most > len(faces):
            cause = f"{count.most} cards cannot be drawn from a deck of {len(faces)}"
            fix = "draw fewer, add cards, or leave out replace = false."
            raise entry["count"].error(cause, fix)
        faces = tuple(Counter(faces).elements())  # group equal cards: 1, 2, 1 becomes 1, 1, 2
    label = entry["label"].or_default("Die" if name == "dice" else default_label(name)).label()
    fewest_to_start_with = settings.fixed_number(entry["fewest"].or_default(count.most))
    dice = Dice(
        name=name,
        label=label,
        faces=faces,
        count=count.most,
        is_pool=bool(entry["count"]),
        fewest=fewest_to_start_with.whole(1, count.most),
        is_hidden=entry["hidden"].or_default(False).boolean(),
        weights=weights.fixed,
        is_deck=is_deck,
        words=words,
        live_count=count.live,
        live_weights=weights.live,
    )
    return dice.with_inputs(settings.input_values)


def _words_among(faces: tuple[Face, ...]) -> frozenset[str]:
    return frozenset(face for face in faces if isinstance(face, str))


def _check_may_have_weights(entry: Entry, is_deck: bool) -> None:
    if is_deck or entry["copies"]:
        clash = "replace = false" if is_deck else "copies"
        fix = "say how many there are of each face: copies = [5, 3]."
        raise entry["weights"].error(f"weights cannot go with {clash}", fix)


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
    words = _words_among(faces)
    return Dice(
        name, label, faces, count, is_pool=True, fewest=count, is_laid_out=True, words=words
    )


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
