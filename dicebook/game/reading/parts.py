"""Read [[parts]]: who plays, for how long, and under what name.

A part is one way to play the game, such as "two players, 100 rounds", and gets its own sheet. It
may have settings of its own, which can shape the dice and the rules. So each reads the turn anew.

An `Entry` is a value from the file, with its place for errors. It is false if its key was left out.
`entry.holding(value)` is another value, which is checked as if it were written at that place.
"""

import re
from dataclasses import replace

from dicebook.game import language, limits
from dicebook.game.evaluation import Expression
from dicebook.game.expression import Kind
from dicebook.game.model import Part, Source, Words
from dicebook.game.reading.entry import Entry, option
from dicebook.game.reading.figures import with_figures
from dicebook.game.reading.naming import NAME
from dicebook.game.reading.parser import parse
from dicebook.game.reading.settings import read_settings
from dicebook.game.reading.settings_in_force import Settings
from dicebook.game.reading.turn import read_rules, read_turn_names
from dicebook.game.turn_model import Rules, Strategy

_DEFAULT_ROUNDS = 100
_DEFAULT_GAMES_TO_A_GOAL = 30
_LARGEST_WEIGHT = 1000
_PLAYER_NAME_CHARACTERS = 20  # a name has to fit in a heading
# Excel refuses a defined name that starts like a cell address, in either of its notations.
_LIKE_AN_ADDRESS = re.compile(r"([A-Z]{1,3}\d+(_|$)|[RC]\d|RC\d|(R|C|RC)$)", re.IGNORECASE)
_TAKEN_IN_THE_WORKBOOK = ("input", "unfinished", "dicebook")


def read_parts(document: Entry, source: Source, shared: Settings, words: Words) -> tuple[Part, ...]:
    """Read every part. A file that lists none has one, with all the defaults.

    `shared` are the whole file's settings.
    """
    entries = document["parts"].as_list(limits.PARTS) or [document["parts"].holding({})]
    for entry in entries:
        entry.check_keys(language.PART_KEYS)
    if source.rounds is not None:
        entries = _with_rounds(entries, source.rounds)
    parts: list[Part] = []
    for number, entry in enumerate(entries, start=1):
        settings = read_settings(document, source.changes, entry["set"])
        # All the parts note the names that they use in the same sets, to show any that none uses.
        settings = replace(
            settings, used_in_rules=shared.used_in_rules, used_in_text=shared.used_in_text
        )
        parts.append(_read_part(document, entry, number, settings, words))
    _check_names_differ(parts)
    return tuple(parts)


def _with_rounds(entries: list[Entry], rounds: int) -> list[Entry]:
    """Apply --rounds to the parts that are played in rounds.

    In a part of several games, such as 30 games of 5 rounds, the number of rounds is a rule of the
    game. So such parts are changed only if no part is a single game.
    """
    given = option(f"--rounds {rounds}", rounds, "rounds")
    given.whole(1, limits.ROUNDS)  # raises if it is out of range
    in_rounds = [entry for entry in entries if not entry["goal"]]
    if not in_rounds:
        cause = "this game is played to a goal, not in rounds"
        raise given.place.error(cause, "leave --rounds out.", "no-rounds")
    single_games = [entry for entry in in_rounds if not entry["games"]]
    to_change = single_games or in_rounds
    return [
        entry.holding(dict(entry.items()) | {"rounds": rounds}) if entry in to_change else entry
        for entry in entries
    ]


def _read_part(
    document: Entry, entry: Entry, number: int, settings: Settings, words: Words
) -> Part:
    goal = _read_goal(entry, settings)
    if goal:
        rounds = None
        games = entry["games"].or_default(_DEFAULT_GAMES_TO_A_GOAL)
    else:
        length = settings.fixed_number(entry["rounds"].or_default(_DEFAULT_ROUNDS))
        rounds = length.whole(1, limits.ROUNDS)
        games = entry["games"].or_default(1)
    turn_names = read_turn_names(document, settings, rounds)
    rules = read_rules(document, turn_names, words)
    if goal and rules.lowest_wins:
        fix = "play for a number of rounds instead."
        raise entry["goal"].error("a race to a goal cannot be won by the lowest score", fix)
    players = _read_players(entry["players"], rules)
    title = settings.title(entry["title"].or_default(f"Part {number}"))
    part = Part(
        name=_read_part_name(entry["name"].or_default(f"Part{number}")),
        title=title,
        sheet=_read_sheet_name(entry["sheet"], title),
        text=settings.prose(entry["text"]),
        weight=entry["weight"].whole(0, _LARGEST_WEIGHT) if entry["weight"] else None,
        rules=rules,
        players=players,
        rounds=rounds,
        goal=goal,
        games=settings.fixed_number(games).whole(1, limits.GAMES),
        figures=(),
        own_settings=tuple(entry["set"].keys()),
        settings=tuple(settings.fixed.values()),
        place=entry.place,
        names=_read_player_names(entry["names"], len(players)),
    )
    return with_figures(part, document["figures"], entry["figures"], turn_names, words)


def _read_goal(entry: Entry, settings: Settings) -> Expression | None:
    """Read the total that wins the game. None if the part is played in rounds instead."""
    if not entry["goal"]:
        return None
    if entry["rounds"]:
        raise entry["goal"].error("the part has both rounds and a goal", "remove one of them.")
    goal = parse(entry["goal"], settings.known_names, Kind.NUMBER)
    # Check the goal's range. With goal = "target" and --set target=0, an error points at --set.
    to_blame = settings.changed.get(goal.text, entry["goal"])
    to_blame.holding(goal(settings.input_values)).whole(1, limits.GOAL)
    return goal


def _read_players(entry: Entry, rules: Rules) -> tuple[Strategy, ...]:
    """Each player's strategy. If the game has only one strategy, the list may be left out."""
    strategies = {strategy.name: strategy for strategy in rules.strategies}
    example = f'"{min(strategies)}"'
    if isinstance(entry.value, int):
        raise entry.expected(f"a strategy for each player, as in [{example}, {example}]")
    players = entry.as_list(limits.PLAYERS)
    if players:
        return tuple(strategies[player.one_of(strategies, "strategy")] for player in players)
    if len(strategies) > 1:
        missing = entry.holding(None)  # so that an empty list gets the same error as none
        raise missing.expected(f"a list such as [{example}]")
    return rules.strategies


def _read_player_names(entry: Entry, players: int) -> tuple[str, ...]:
    if not entry:
        return ()
    names = tuple(item.label(_PLAYER_NAME_CHARACTERS) for item in entry.as_list(limits.PLAYERS))
    if len(names) != players:
        cause = f"the number of names, {len(names)}, is not the number of players, {players}"
        raise entry.error(cause, "give a name for each, in the order of play.")
    different = {name.lower() for name in names}
    if len(different) < len(names) or "tie" in different:
        raise entry.error("two names are the same, or one is 'Tie'", "give each player their own.")
    return names


def _read_part_name(entry: Entry) -> str:
    """The name that starts the part's defined names in the workbook, as in Part1_Total."""
    name = entry.label()
    if not NAME.fullmatch(name):
        raise entry.error(f"'{name}' cannot name a part", "use letters, digits and underscores.")
    if _LIKE_AN_ADDRESS.match(name) or name.lower() in _TAKEN_IN_THE_WORKBOOK:
        cause = f"'{name}' looks like a cell address or is taken in the workbook"
        raise entry.error(cause, "use a longer word, such as Part1.")
    return name


def _read_sheet_name(entry: Entry, title: str) -> str:
    """The name of the part's tab. The default is its title, up to any colon."""
    if entry:
        return entry.label()
    return title.split(":")[0] or title


def _check_names_differ(parts: list[Part]) -> None:
    """Refuse parts that would define one name twice in the workbook, where case is ignored."""
    seen: set[str] = set()
    for part in parts:
        columns = [f"{part.player_name(player)}_Scores" for player in range(len(part.players))]
        for name in [part.name, *columns, *(figure.name for figure in part.figures)]:
            if name.lower() in seen:
                raise part.place.error(f"the name '{name}' is used twice", "rename one of them.")
            seen.add(name.lower())
