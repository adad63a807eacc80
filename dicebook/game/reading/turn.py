"""Read [turn] and [strategies] into the rules of a turn.

It takes two steps. `read_turn_names` reads all that an expression can name: dice, tables, values
and variables. `read_rules` then reads how a turn ends and scores, and what a player may do.

An `Entry` is a value in the file that knows its place, for errors. A missing one is false.
"""

from dataclasses import replace

from dicebook.game import limits
from dicebook.game.expression import Kind
from dicebook.game.model import Words
from dicebook.game.reading.dice import read_dice
from dicebook.game.reading.entry import Entry
from dicebook.game.reading.move_words import FIRST_ROLL_STANDS, strategy_in_words
from dicebook.game.reading.moves import RuleReader
from dicebook.game.reading.parser import parse
from dicebook.game.reading.settings import Settings, default_label
from dicebook.game.reading.tables import read_tables
from dicebook.game.reading.tally_values import with_tally_values
from dicebook.game.reading.turn_names import TurnNames
from dicebook.game.settings import UNLIMITED
from dicebook.game.turn_model import Dice, End, Rule, Rules, Strategy


def read_turn_names(document: Entry, settings: Settings, rounds: int | None) -> TurnNames:
    all_dice = read_dice(document["dice"], settings)
    tables = read_tables(document["tables"], [*settings.names, *(dice.name for dice in all_dice)])
    document["turn"].check_keys("values", "variables", "ends", "score", "choices")
    return TurnNames(document["turn"], settings, all_dice, tables, rounds)


def read_rules(document: Entry, names: TurnNames, words: Words) -> Rules:
    turn = document["turn"]
    settings = names.settings
    reader = RuleReader(names, words)
    ends = tuple(_read_end(entry, reader) for entry in turn["ends"].as_list(limits.RULES))
    score = None
    if turn["score"] or not ends:  # with no endings, the score is required
        score = parse(turn["score"], names.after_rolling(), Kind.NUMBER)

    strategies = [
        _read_strategy(name, entry, reader) for name, entry in document["strategies"].items()
    ]
    if not strategies:
        strategies = [Strategy("roll", "Roll once", FIRST_ROLL_STANDS, (), (), turn.place)]
    strategies = [_with_live_counts(strategy, names.dice) for strategy in strategies]
    if turn["choices"]:
        entries = turn["choices"].as_list(limits.RULES)
        choices = [reader.read_rule(entry, is_choice=True) for entry in entries]
    else:
        choices = _moves_as_choices(strategies)
        if score:
            stop_at_any_time = Rule(when=None, move=None, place=turn.place)
            choices.insert(0, stop_at_any_time)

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
    entry.check_keys("when", "score", "label")
    vocabulary = reader.names.after_rolling()
    when = parse(entry["when"], vocabulary, Kind.TRUTH)
    score = parse(entry["score"], vocabulary, Kind.NUMBER)
    return End(when, score, reader.claim_label(entry["label"], "turn over", score))


def _read_strategy(name: str, written: Entry, reader: RuleReader) -> Strategy:
    """Read a strategy, which is written as a table, or else as just its list of rules."""
    entry = written
    if isinstance(written.value, list):
        entry = written.holding({"rules": written})  # as a table, at the same place in the file
    entry.check_keys("label", "text", "first", "rules")
    rules = tuple(reader.read_rule(rule) for rule in entry["rules"].as_list(limits.RULES))
    settings = reader.names.settings
    return Strategy(
        name=name,
        label=settings.title(entry["label"].or_default(default_label(name))),
        text=settings.prose(entry["text"]) or strategy_in_words(rules, reader.words),
        rules=rules,
        first=reader.read_counts(entry["first"], reader.names.before_rolling()),
        place=entry.place,
    )


def _with_live_counts(strategy: Strategy, all_dice: tuple[Dice, ...]) -> Strategy:
    """Start each pool with as many dice as the inputs say, unless the strategy has its own idea."""
    counts = {dice.name: dice.live_count for dice in all_dice if dice.live_count}
    return replace(strategy, first=tuple((counts | dict(strategy.first)).items()))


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
