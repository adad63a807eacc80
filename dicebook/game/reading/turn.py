"""Read [turn] and [strategies] into the rules of a turn.

It takes two steps. `read_turn_names` reads all that an expression can name: dice, tables, values
and variables. `read_rules` then reads how a turn ends and scores, and what a player may do.

An `Entry` is a value in the file that knows its place, for errors. A missing one is false.

A strategy is what a player does, and `turn.choices` all that they may do. Both are lists of `Rule`:
a condition, `when`, and a `move`, which is None for a stop. A strategy's `first` says how many dice
of a pool start the turn. Values and variables together are the turn's `quantities`.
"""

from dataclasses import replace

from dicebook.game import language, limits
from dicebook.game.expression import Kind
from dicebook.game.model import Words
from dicebook.game.reading.dice import read_dice
from dicebook.game.reading.entry import Entry
from dicebook.game.reading.move_words import FIRST_ROLL_STANDS, strategy_in_words
from dicebook.game.reading.moves import RuleReader
from dicebook.game.reading.naming import default_label
from dicebook.game.reading.parser import parse
from dicebook.game.reading.settings_in_force import Settings
from dicebook.game.reading.tables import read_tables
from dicebook.game.reading.tally_values import with_tally_values
from dicebook.game.reading.turn_names import TurnNames
from dicebook.game.settings import UNLIMITED
from dicebook.game.turn_model import Dice, End, Rule, Rules, Strategy


def read_turn_names(document: Entry, settings: Settings, rounds: int | None) -> TurnNames:
    all_dice = read_dice(document["dice"], settings)
    tables = read_tables(document["tables"], [*settings.names, *(dice.name for dice in all_dice)])
    document["turn"].check_keys(language.TURN_KEYS)
    return TurnNames(document["turn"], settings, all_dice, tables, rounds)


def read_rules(document: Entry, names: TurnNames, words: Words) -> Rules:
    turn = document["turn"]
    settings = names.settings
    reader = RuleReader(names, words)
    ends = tuple(_read_end(entry, reader) for entry in turn["ends"].as_list(limits.RULES))
    score = None  # what stopping scores, if the player may stop
    if turn["score"] or not ends:  # with no endings, the score is required
        score = parse(turn["score"], names.after_rolling(), Kind.NUMBER)
    strategies = _read_strategies(document, reader)
    choices = _read_choices(turn, strategies, reader, may_stop=score is not None)

    rerolls = settings.value_of("rerolls", UNLIMITED)
    objective = document["objective"].or_default("highest")
    rules = Rules(
        inputs=settings.input_values,
        dice=names.dice,
        quantities=tuple(names.quantities),
        ends=ends,
        score=score,
        choices=tuple(choices),
        choices_guessed=not turn["choices"],
        strategies=tuple(strategies),
        most_rolls=None if rerolls == UNLIMITED else int(rerolls) + 1,
        round_start=settings.value_of("standings", "current") == "round-start",
        lowest_wins=objective.one_of(["highest", "lowest"], "objective") == "lowest",
        stop_label=words.stop,
        tables=names.tables,
    )
    _check_hidden_dice_unseen(rules)
    return with_tally_values(rules, settings.inputs, names.rounds)


def _read_end(entry: Entry, reader: RuleReader) -> End:
    entry.check_keys(language.END_KEYS)
    known_names = reader.turn_names.after_rolling()
    when = parse(entry["when"], known_names, Kind.TRUTH)
    score = parse(entry["score"], known_names, Kind.NUMBER)
    return End(when, score, reader.labels.claim(entry["label"], "turn over", score))


def _read_strategies(document: Entry, reader: RuleReader) -> list[Strategy]:
    """Read what players do. A file with no strategy gets one that never rolls again."""
    written = document["strategies"].items()
    strategies = [_read_strategy(name, entry, reader) for name, entry in written]
    if not strategies:
        place = document["turn"].place
        strategies = [
            Strategy("roll", "Roll once", FIRST_ROLL_STANDS, rules=(), first=(), place=place)
        ]
    return [_with_live_counts(strategy, reader.turn_names.dice) for strategy in strategies]


def _read_strategy(name: str, written: Entry, reader: RuleReader) -> Strategy:
    """Read a strategy, which is written as a table, or else as just its list of rules."""
    entry = written
    if isinstance(written.value, list):
        entry = written.holding({"rules": written})  # as a table, at the same place in the file
    entry.check_keys(language.STRATEGY_KEYS)
    rules = tuple(reader.read_rule(rule) for rule in entry["rules"].as_list(limits.RULES))
    settings = reader.turn_names.settings
    return Strategy(
        name=name,
        label=settings.title(entry["label"].or_default(default_label(name))),
        text=settings.prose(entry["text"]) or strategy_in_words(rules, reader.words),
        rules=rules,
        first=reader.read_counts(entry["first"], reader.turn_names.before_rolling()),
        place=entry.place,
    )


def _with_live_counts(strategy: Strategy, all_dice: tuple[Dice, ...]) -> Strategy:
    """Start a pool whose `count` follows the inputs with that many dice, unless `first` is set."""
    counts = {dice.name: dice.live_count for dice in all_dice if dice.live_count}
    return replace(strategy, first=tuple((counts | dict(strategy.first)).items()))


def _read_choices(
    turn: Entry, strategies: list[Strategy], reader: RuleReader, *, may_stop: bool
) -> list[Rule]:
    """Read all that a player may do, from which the best play is later found."""
    if turn["choices"]:
        entries = turn["choices"].as_list(limits.RULES)
        return [reader.read_rule(entry, is_choice=True) for entry in entries]
    moves = _moves_as_choices(strategies)
    stop_at_any_time = Rule(when=None, move=None, place=turn.place)
    return [stop_at_any_time, *moves] if may_stop else moves


def _moves_as_choices(strategies: list[Strategy]) -> list[Rule]:
    """Guess at the choices of a file that lists none: any strategy's move, at any time.

    Fresh dice are usually a reward that must be earned, so a move that takes them keeps its `when`.
    """
    choices = []
    for strategy in strategies:
        for rule in strategy.rules:
            if rule.move:
                takes_fresh_dice = bool(rule.move.count)
                choices.append(rule if takes_fresh_dice else replace(rule, when=None))
    return list(dict.fromkeys(choices))


def _check_hidden_dice_unseen(rules: Rules) -> None:
    """Refuse a strategy that picks from hidden dice, or reads them even through a value."""
    # A value with shown = true is a fair clue, even if it is worked out from hidden dice. Without
    # its definition, `hidden_behind` cannot trace its name back to those dice.
    secrets = tuple(quantity for quantity in rules.quantities if not quantity.is_shown)
    without_clues = replace(rules, quantities=secrets)
    for strategy in rules.strategies:
        for rule in strategy.rules:
            picked_from = rule.move.pools if rule.move else ()
            seen = [dice for dice in rules.dice if dice.is_hidden and dice.name in picked_from]
            seen += without_clues.hidden_behind(rule.expressions)
            if seen:
                raise rule.place.error(
                    f"this rule looks at '{seen[0].name}', which is hidden",
                    "decide by what the player can see. "
                    "A clue that they are told needs shown = true.",
                )
