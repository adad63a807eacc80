"""A game's rules in a document: its prose, or else sentences made from the game file.

A *reading* is one way to settle what the rules leave open, such as how often a player may re-roll.
"""

from dicebook.documents.document import Document
from dicebook.game.expression import gained, show
from dicebook.game.language import SPECIAL_SETTINGS
from dicebook.game.model import Game, Part
from dicebook.game.settings import Input, Setting
from dicebook.game.turn_model import Dice, Quantity
from dicebook.results.tables import Table
from dicebook.results.wording.phrases import listed

_BUILT_IN_NAMES = {
    "roll": "counts the rolls of this turn, from 1",
    "round": "counts the rounds, from 1",
    "banked": "is the player's total before this turn",
    "opponent": "is the best total among the other players",
}


def add_rules(document: Document, game: Game) -> None:
    """Add the section "The rules", with any tables, values and the reading that is in force."""
    document.heading("The rules")
    if game.rules_text:
        document.text(game.rules_text)
        weighted = [dice for part in game.parts for dice in part.rules.dice if dice.weights]
        for note in dict.fromkeys(f"{dice.label}: {_about_dice(dice)}." for dice in weighted):
            document.text(note, "note")
    else:
        _add_rules_without_prose(document, game)
    for table in game.parts[0].rules.tables:
        entries = "; ".join(f"{key} gives {show(value)}" for key, value in table.entries)
        document.text(f"In the table '{table.name}', {entries}.", "note")
    _add_values(document, game)
    add_reading(document, game)


def add_reading(document: Document, game: Game) -> None:
    """Say how the rules are read here, where they leave something open."""
    if game.readings_used:
        document.text("The rules can be read in more than one way. This reading is used here:")
        document.bullets([setting.meaning for setting in game.readings_used])


def _add_values(document: Document, game: Game) -> None:
    """List the values of the settings and inputs that no text has stated, by their labels."""
    unstated = [named for named in _named_values(game) if named.name not in game.stated]
    document.bullets([_stated(game, named) for named in unstated])


def _stated(game: Game, named: Setting | Input) -> str:
    """State one value: "Sides: 6", or in a sentence if dicebook itself gives it its meaning."""
    if isinstance(named, Setting) and named.name in SPECIAL_SETTINGS and named.is_unlabelled:
        return named.meaning
    return f"{_labelled(game, named)}: {show(named.value)}"


def add_named_values(document: Document, game: Game) -> None:
    """Tabulate the settings and inputs for an instructor, with the names that --set takes."""
    rows = [[named.name, named.label, show(named.value)] for named in _named_values(game)]
    if rows:
        table = Table(["Name", "What it is", "Value used"], rows, text_columns=2)
        document.table(table, [1, 4.5, 1])


def _named_values(game: Game) -> list[Setting | Input]:
    """List every input, and every setting that is no reading and is the same for all parts."""
    apart = {setting.name for setting in game.settings_apart(game.parts[0])}
    settings = [it for it in game.settings if not it.readings and it.name not in apart]
    return [*settings, *game.inputs]


def _labelled(game: Game, named: Setting | Input) -> str:
    """Give a value's label, and its name too if the reader will meet that in an expression."""
    if named.is_unlabelled:
        return named.name
    label_has_name = f"({named.name})" in named.label
    if _is_quoted(game, named.name) and not label_has_name:
        return f"{named.label} ({named.name})"
    return named.label


def _is_quoted(game: Game, name: str) -> bool:
    """Whether the rules or a strategy's text may print an expression that has this name in it."""
    if not game.rules_text:  # the rules are then spelt out from their expressions
        return True
    strategies = [strategy for part in game.parts for strategy in part.players]
    return any(
        expression.text in strategy.text
        for strategy in strategies
        for expression in strategy.expressions
        if name in expression.text and expression.text != name
    )


def _add_rules_without_prose(document: Document, game: Game) -> None:
    """Spell out the rules, once for each set of parts that share them."""
    sheets_by_rules: dict[tuple[str, ...], list[str]] = {}
    for part in game.parts:
        sheets_by_rules.setdefault(tuple(_spell_out(game, part)), []).append(part.sheet)
    for sentences, sheets in sheets_by_rules.items():
        if len(sheets_by_rules) > 1:
            document.text(f"In {listed(sheets)}:")
        document.bullets(sentences)


def _spell_out(game: Game, part: Part) -> list[str]:
    """Return a sentence for each of a part's rules, quoting the game file's expressions."""
    rules = part.rules
    named_dice = [f"{_about_dice(dice)} ('{dice.name}')" for dice in rules.dice]
    said = [f"A turn is played with {listed(named_dice)}."]
    # The quantities are the values, variables and tallies. What a tally gains at a roll is a value
    # too, under the name that `gained` makes up, but the tally's own sentence covers it.
    gains = {gained(quantity.name) for quantity in rules.quantities}
    for quantity in rules.quantities:
        if quantity.name not in gains:
            said.append(_about_quantity(quantity))
    for end in rules.ends:
        said.append(f"If {end.when.text}, the turn ends and scores {end.score.text}.")
    if rules.score:
        may_go_on = any(strategy.moves for strategy in rules.strategies)
        who = f"A player who chooses to {game.words.stop}" if may_go_on else "The turn"
        said.append(f"{who} scores: {rules.score.text}.")
    expressions = list(rules.expressions)
    for strategy in rules.strategies:
        expressions += strategy.expressions
    used = rules.names_behind(expressions)  # directly, or through values and variables
    said += [f"'{name}' {meaning}." for name, meaning in _BUILT_IN_NAMES.items() if name in used]
    if rules.lowest_wins:
        said.append("The lowest total is the best.")
    return said


def _about_quantity(quantity: Quantity) -> str:
    """Define a value, a tally or a variable. Only the last two have a start."""
    name, text = quantity.name, quantity.expression.text
    if quantity.is_tally:
        return f"'{name}' is a tally. It starts empty, and each roll adds: {text}."
    if not quantity.start:
        return f"'{name}' is: {text}."
    if not quantity.changes_at_each_roll:
        return f"'{name}' starts at {quantity.start.text}, and changes only when a move sets it."
    return f"'{name}' starts at {quantity.start.text}, and each roll makes it: {text}."


def _about_dice(dice: Dice) -> str:
    """Return a phrase such as "2 dice with 6 sides"."""
    if dice.is_laid_out:
        return f"the pieces {listed(dice.faces)}, which are never rolled"
    is_numbered = dice.faces == tuple(range(1, len(dice.faces) + 1))
    if dice.is_deck:
        # `faces` lists every card, so a deck with several copies of a face is not "numbered".
        deck = f"1 to {len(dice.faces)}" if is_numbered else _list_cards(dice)
        return (
            f"{_how_many(dice, 'card', 'cards')} from a deck of {deck}, "
            "not put back until the turn ends"
        )
    faces = f"{len(dice.faces)} sides" if is_numbered else f"the faces {listed(dice.faces)}"
    weights = f", weighted {' : '.join(map(str, dice.weights))}" if dice.weights else ""
    return f"{_how_many(dice, 'die', 'dice')} with {faces}{weights}"


def _how_many(dice: Dice, one: str, many: str) -> str:
    hidden = "hidden " if dice.is_hidden else ""
    if dice.live_count:
        return f"'{dice.live_count.text}' {hidden}{many}"
    return f"one {hidden}{one}" if dice.count == 1 else f"{dice.count} {hidden}{many}"


def _list_cards(deck: Dice) -> str:
    cards = [
        f"{face} ({copies} times)" if copies > 1 else str(face)
        for face, copies in deck.ways_to.items()
    ]
    return listed(cards)
