"""What differs between the formats of a game file.

Format 2 refuses some things that format 1 allowed, because each can give a wrong answer unseen:

- A variable that reads another without saying which of its values. In format 1 it gets the new one.
- A setting or input that nothing reads.
- A number where a comparison was likely meant, as in `a and b == 6`. In format 1 it holds unless 0.
- Dice that are likely not the ones meant, such as a hand of cards that are all put back.

Both formats are read into the same model. So migrating a file in format 1 takes only this: its
plain names stand for `new(name)`, and what would be refused becomes a warning.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from fractions import Fraction

from dicebook.errors import InputError
from dicebook.game import limits
from dicebook.game.expression import Call, Constant, Name, Node, new, previous
from dicebook.game.functions import Expression
from dicebook.game.model import Part
from dicebook.game.reading.entry import Entry
from dicebook.game.reading.parser import constant
from dicebook.game.reading.settings import SPECIAL_SETTINGS, Settings
from dicebook.game.turn_model import Quantity, Rules

_LARGEST_FORMAT_NUMBER = 10**6
_ROUNDED_CHANCE = 0.005  # how far off one may be, as 0.33 is for a third


def read_format(entry: Entry) -> int:
    if not entry:
        raise entry.error("this key is missing", f"start the file with format = {limits.FORMAT}.")
    number = entry.whole(1, _LARGEST_FORMAT_NUMBER)
    if number > limits.FORMAT:
        cause = f"the file is in format {number}, and this dicebook reads up to {limits.FORMAT}"
        raise entry.error(cause, "install a newer dicebook.")
    return number


def refuse_or_warn(document: Entry, traps: Iterable[InputError]) -> tuple[str, ...]:
    """Raise the first of some traps. For a file in format 1, word them as warnings instead."""
    warnings = []
    for trap in traps:
        if read_format(document["format"]) > 1:
            raise trap
        warnings.append(str(trap))
    return tuple(dict.fromkeys(warnings))


def traps_in(document: Entry, parts: Sequence[Part]) -> Iterator[InputError]:
    """Find the traps in the rules of some parts."""
    for part in parts:
        yield from _unclear_reads(part)
        yield from _bare_numbers(part)
        yield from _unlikely_dice(document["dice"], part.rules)


def _bare_numbers(part: Part) -> Iterator[InputError]:
    rules = part.rules
    expressions = [*rules.expressions, *(quantity.expression for quantity in rules.quantities)]
    expressions += [figure.expression for figure in part.figures]
    expressions += [it for strategy in rules.strategies for it in strategy.expressions]
    expressions += [it for choice in rules.choices for it in choice.expressions]
    for expression in expressions:
        for text, number in expression.bare_numbers:
            if text.isdigit() or not _is_0_or_1(number, part, seen=frozenset()):
                cause = f"'{text}' is a number where a condition is needed"
                fix = 'give each number a comparison of its own, as in "a == 6 and b > 0".'
                yield expression.place.error(cause, fix)


def _is_0_or_1(node: Node, part: Part, seen: frozenset[str]) -> bool:
    """Whether a number can only stand for yes or no. `seen` has the names being asked about."""
    rules = part.rules
    match node:
        case Constant(value):
            return value in (0, 1)
        case Call("number") | Call("%", (_, Constant(2))) | Name("won"):
            return True
        case Call("if", (_, *results)) | Call("max" | "min" | "*", results):
            return all(_is_0_or_1(result, part, seen) for result in results)
        case Name(name) if name in rules.inputs:
            return rules.inputs[name] in (0, 1)
        case Name(name) if name not in seen:
            sources = _sources_of(name, part)
            return bool(sources) and all(_is_0_or_1(it, part, seen | {name}) for it in sources)
    return isinstance(node, Name)


def _sources_of(name: str, part: Part) -> list[Node]:
    """List all that a die, a value, a variable or a turn's score can get its number from."""
    rules = part.rules
    if name in rules.spans:
        return list(map(constant, rules.each_die[rules.spans[name].start].faces))
    sources: list[Expression | None] = []
    if name == "score" and (not part.is_series or part.rounds == 1):
        sources = [rules.score, *(end.score for end in rules.ends)]
    for quantity in rules.quantities:
        if name in (quantity.name, previous(quantity.name)):
            set_to = [dict(move.sets).get(quantity.name) for move in rules.moves]
            sources = [quantity.expression, quantity.start, *set_to]
    return [source.tree for source in sources if source]


def _unlikely_dice(section: Entry, rules: Rules) -> Iterator[InputError]:
    drawn_once = [
        deck
        for deck in rules.dice
        if deck.is_deck and deck.count == 1 and deck not in rules.decks_drawn_again
    ]
    for dice in rules.dice:
        entry = section[dice.name].long_form("sides")
        if entry["copies"] and dice.count > 1 and not entry["replace"]:
            fix = "add replace = false for a deck or a bag, or replace = true if each is put back."
            yield entry.error("this does not say whether a card that is drawn is put back", fix)
        if dice in drawn_once and sum(deck.faces == dice.faces for deck in drawn_once) > 1:
            fix = "to draw from one deck, list it once with a count. Or else leave replace out."
            yield entry["replace"].error("each card listed has a whole deck of its own", fix)
        weights = [item.unquoted for item in entry["weights"].as_list(limits.SIDES)]
        chances = [it for it in weights if isinstance(it, int | float | Fraction) and it < 1]
        total = math.fsum(chances)
        if weights and chances == weights and abs(total - 1) > _ROUNDED_CHANCE * len(weights):
            fix = "make them add up to 1, or give whole numbers, of which only the ratios matter."
            yield entry["weights"].error(f"these chances add up to {total:.6g}", fix)


def _unclear_reads(part: Part) -> Iterator[InputError]:
    """Find where a variable reads another that changes, without saying which of its values."""
    by_name = {quantity.name: quantity for quantity in part.rules.quantities}
    for variable in part.rules.quantities:
        if variable.start:
            yield from _unclear_reads_in(variable, variable, by_name, seen=set())


def _unclear_reads_in(
    reader: Quantity, variable: Quantity, by_name: dict[str, Quantity], seen: set[str]
) -> Iterator[InputError]:
    """Search a variable's own expression, or that of a value which it reads."""
    for name in sorted((reader.expression.names & by_name.keys()) - seen):
        read = by_name[name]
        if not read.start:
            seen.add(name)
            yield from _unclear_reads_in(read, variable, by_name, seen)
        elif read.changes_at_each_roll and name in reader.plain_names:
            cause = f"'{variable.name}' reads '{name}', which changes in the same roll"
            fix = (
                f"write {previous(name)} for its value before this roll, "
                f"or {new(name)} for its value after."
            )
            yield reader.expression.place.error(cause, fix)


def unread_choices(document: Entry, settings: Settings) -> Iterator[InputError]:
    """Find the settings and inputs that change nothing in play.

    A number is not excused by standing in a text, which would then state a rule that is not played.
    """
    for section, noun in (("settings", "setting"), ("inputs", "input")):
        for name, entry in document[section].items():
            is_word = name in settings.fixed and isinstance(settings.fixed[name].value, str)
            is_only_for_text = is_word and name in settings.shown and not _special_like(name)
            if name not in settings.read and not is_only_for_text:
                cause = f"no rule reads the {noun} '{name}', so it changes nothing"
                yield entry.error(cause, _fix_for_unread(name, settings))


def _special_like(name: str) -> str | None:
    """Give the setting with a special meaning that a name may have been meant for."""
    return next(iter(get_close_matches(name.lower(), SPECIAL_SETTINGS)), None)


def _fix_for_unread(name: str, settings: Settings) -> str:
    if special := _special_like(name):
        return f"to say {SPECIAL_SETTINGS[special]}, call it {special}, under [settings]."
    fix = f"write {name} in the rule that it is meant for, or remove it."
    if name in settings.shown:
        fix += " A number that is only for texts goes under [phrases]."
    if "rerolls" not in settings.fixed:
        fix += " A limit on re-rolls is called rerolls, under [settings]."
    return fix
