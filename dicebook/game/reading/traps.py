"""Find the "traps" in a game file: things that can be played, but were probably not meant.

    next = "total + bonus"          Is that the variable `bonus` before this roll, or after?
    when = "a and b == 6"           `a` is a bare number, with no comparison of its own.
    weights = [0.5, 0.4]            These look like chances, but do not add up to 1.
    [settings] re_rolls = 1         No rule reads it, so it changes nothing.

Each is yielded as an error, and formats.py decides whether to raise it or only to warn.

An `Entry` is a value of the file with its place, for errors. A missing one is false.
"""

import math
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from fractions import Fraction

from dicebook.errors import InputError
from dicebook.game import limits
from dicebook.game.evaluation import Expression
from dicebook.game.expression import Call, Constant, Name, Node, new, previous
from dicebook.game.language import SPECIAL_SETTINGS
from dicebook.game.model import Part
from dicebook.game.reading.entry import Entry
from dicebook.game.reading.parser import constant
from dicebook.game.reading.settings_in_force import Settings
from dicebook.game.turn_model import Quantity, Rules

_ROUNDING_OF_A_CHANCE = 0.005  # how far off one may be, as 0.33 is for a third


def traps_in(document: Entry, parts: Sequence[Part]) -> Iterator[InputError]:
    """Find the traps in the rules of some parts."""
    for part in parts:
        yield from _unclear_reads(part)
        yield from _bare_numbers(part)
        yield from _unlikely_dice(document["dice"], part.rules)


def _unclear_reads(part: Part) -> Iterator[InputError]:
    """Find where a variable reads another that changes, without saying which of its values."""
    by_name = {quantity.name: quantity for quantity in part.rules.quantities}
    for quantity in part.rules.quantities:
        if quantity.is_variable:
            yield from _unclear_reads_in(quantity, quantity, by_name, seen=set())


def _unclear_reads_in(
    searched: Quantity, variable: Quantity, by_name: dict[str, Quantity], seen: set[str]
) -> Iterator[InputError]:
    """Search one expression: the variable's own, or that of a named value which it reads.

    A `Quantity` is a variable or a named value. Its `plain_names` are those that the file wrote
    in it without `previous(...)` or `new(...)`.
    """
    for name in sorted((searched.expression.names & by_name.keys()) - seen):
        other = by_name[name]
        if not other.is_variable:
            seen.add(name)
            yield from _unclear_reads_in(other, variable, by_name, seen)
        elif other.changes_at_each_roll and name in searched.plain_names:
            cause = f"'{variable.name}' reads '{name}', which changes in the same roll"
            fix = (
                f"write {previous(name)} for its value before this roll, "
                f"or {new(name)} for its value after."
            )
            yield searched.expression.place.error(cause, fix)


def _bare_numbers(part: Part) -> Iterator[InputError]:
    """Find the numbers that are used as conditions. A name that is always 0 or 1 is fine."""
    rules = part.rules
    expressions = [*rules.expressions, *(quantity.expression for quantity in rules.quantities)]
    expressions += [figure.expression for figure in part.figures]
    for strategy in rules.strategies:
        expressions += strategy.expressions
    for choice in rules.choices:
        expressions += choice.expressions
    for expression in expressions:
        for number in expression.bare_numbers:
            if number.text.isdigit() or not _is_0_or_1(number.tree, part, seen=frozenset()):
                cause = f"'{number.text}' is a number where a condition is needed"
                fix = 'give each number a comparison of its own, as in "a == 6 and b > 0".'
                yield expression.place.error(cause, fix)


def _is_0_or_1(node: Node, part: Part, seen: frozenset[str]) -> bool:
    """Whether a number can only stand for yes or no. `seen` has the names being asked about."""
    inputs = part.rules.inputs
    match node:
        case Constant(value):
            return value in (0, 1)
        case Call("number") | Call("%", (_, Constant(2))) | Name("won"):
            return True  # "number" turns a condition into 1 or 0
        case Call("if", (_, *results)) | Call("max" | "min" | "*", results):
            return all(_is_0_or_1(result, part, seen) for result in results)
        case Name(name) if name in inputs:
            return inputs[name] in (0, 1)
        case Name(name) if name in seen:
            return True  # a variable that reads itself is judged by its other sources
        case Name(name):
            sources = _sources_of(name, part)
            seen |= {name}
            return bool(sources) and all(_is_0_or_1(source, part, seen) for source in sources)
    return False


def _sources_of(name: str, part: Part) -> list[Node]:
    """List all that a die, a value, a variable or a turn's score can get its number from."""
    rules = part.rules
    for dice in rules.dice:
        if dice.name == name:
            return list(map(constant, dice.faces))
    sources: list[Expression | None] = []
    # In a figure of games, `score` is the total of all the rounds.
    is_one_turns_score = name == "score" and (not part.is_series or part.rounds == 1)
    if is_one_turns_score:
        sources = [rules.score, *(end.score for end in rules.ends)]
    for quantity in rules.quantities:
        if name in (quantity.name, previous(quantity.name)):
            set_to = [dict(move.sets).get(quantity.name) for move in rules.moves]
            sources = [quantity.expression, quantity.start, *set_to]
    return [source.tree for source in sources if source]


def _unlikely_dice(section: Entry, rules: Rules) -> Iterator[InputError]:
    """Find the decks and weights in [dice] that are probably not the ones meant."""
    single_cards = [
        deck
        for deck in rules.dice
        if deck.is_deck and deck.count == 1 and deck not in rules.decks_drawn_again
    ]
    for dice in rules.dice:
        entry = section[dice.name].long_form("sides")  # a = 6 is short for a = { sides = 6 }
        is_like_a_hand_of_cards = entry["copies"] and dice.count > 1
        if is_like_a_hand_of_cards and not entry["replace"]:
            fix = "add replace = false for a deck or a bag, or replace = true if each is put back."
            yield entry.error("this does not say whether a card that is drawn is put back", fix)
        from_like_decks = [card for card in single_cards if card.faces == dice.faces]
        if dice in single_cards and len(from_like_decks) > 1:
            fix = "to draw from one deck, list it once with a count. Or else leave replace out."
            yield entry["replace"].error("each card listed has a whole deck of its own", fix)
        yield from _chances_that_miss_1(entry["weights"])


def _chances_that_miss_1(entry: Entry) -> Iterator[InputError]:
    """Find weights that are all under 1, and so look like chances, but do not add up to 1."""
    weights = [item.unquoted for item in entry.as_list(limits.SIDES)]
    numbers = [weight for weight in weights if isinstance(weight, int | float | Fraction)]
    chances = [number for number in numbers if number < 1]
    are_all_chances = bool(weights) and chances == weights
    total = math.fsum(chances)
    if are_all_chances and abs(total - 1) > _ROUNDING_OF_A_CHANCE * len(weights):
        fix = "make them add up to 1, or give whole numbers, of which only the ratios matter."
        yield entry.error(f"these chances add up to {total:.6g}", fix)


def unread_settings(document: Entry, settings: Settings) -> Iterator[InputError]:
    """Find the settings and inputs that no rule reads.

    A word that only a text uses is fine. A number is not, since the text would then state a rule
    that is not played.
    """
    for section, noun in (("settings", "setting"), ("inputs", "input")):
        for name, entry in document[section].items():
            is_word = name in settings.fixed and isinstance(settings.fixed[name].value, str)
            is_word_in_text = is_word and name in settings.used_in_text
            is_excused = is_word_in_text and not _special_setting_like(name)
            if name not in settings.used_in_rules and not is_excused:
                cause = f"no rule reads the {noun} '{name}', so it changes nothing"
                yield entry.error(cause, _fix_for_unread(name, settings))


def _special_setting_like(name: str) -> str | None:
    """The built-in setting that a name may be a misspelling of: `rerolls` for `re_rolls`."""
    return next(iter(get_close_matches(name.lower(), SPECIAL_SETTINGS)), None)


def _fix_for_unread(name: str, settings: Settings) -> str:
    if special := _special_setting_like(name):
        return f"to say {SPECIAL_SETTINGS[special]}, call it {special}, under [settings]."
    fix = f"write {name} in the rule that it is meant for, or remove it."
    if name in settings.used_in_text:
        fix += " A number that is only for texts goes under [phrases]."
    if "rerolls" not in settings.fixed:
        fix += " A limit on re-rolls is called rerolls, under [settings]."
    return fix
