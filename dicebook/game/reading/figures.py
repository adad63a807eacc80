"""Read [figures], the numbers to report, as they apply to one part.

A figure such as `Total = { total = "score" }` is written once for the whole file. A part that it
suits gets it for each player, as Part3_P1_Total and Part3_P2_Total. A figure of games suits a part
with a goal or several games, and a figure of turns suits any other. One that uses `other` or `won`
also needs several players.

A figure's *gather* is how it sums up its expression, such as by a total or a median. An `Entry` is
a value of the file with its place, for errors. It is false only if its key was left out.
"""

import re
from dataclasses import replace
from typing import get_args

from dicebook.game import language, limits
from dicebook.game.evaluation import Expression
from dicebook.game.expression import Call, Kind, Name
from dicebook.game.model import LEFT_OUT, Figure, Gather, Part, Words
from dicebook.game.reading.entry import Entry
from dicebook.game.reading.known_names import KnownNames
from dicebook.game.reading.naming import NAME, default_label
from dicebook.game.reading.parser import constant, parse
from dicebook.game.reading.settings_in_force import Settings
from dicebook.game.reading.turn_names import TurnNames

_GATHERS: tuple[Gather, ...] = get_args(Gather)


def with_figures(
    part: Part, definitions: Entry, parts_own_list: Entry, turn_names: TurnNames, words: Words
) -> Part:
    """Give a part the figures that it lists, or else all that suit it, or else the defaults.

    `definitions` is the file's [figures]. `parts_own_list` is a key of the part, as in
    `figures = ["Total"]`, which picks some of those by name.
    """
    items = parts_own_list.as_list(limits.RULES)
    wanted = [item.one_of(definitions.keys(), "figure") for item in items]
    figures = _read_figures(definitions, wanted, part, turn_names)
    if not figures:
        # The defaults are read as if they stood in the file, in place of its [figures].
        defaults = definitions.holding(_default_section(part, words))
        figures = _read_figures(defaults, [], part, turn_names)
    return replace(part, figures=tuple(sorted(figures, key=lambda figure: figure.player)))


def _default_section(part: Part, words: Words) -> dict[str, object]:
    """The default figures, as a file would write them."""
    if not part.is_series:
        return {
            "Total": {"total": "score", "label": f"Total {words.score}"},
            "Average": {"average": "score", "label": f"Average per {words.round}"},
        }
    section: dict[str, object] = {}
    if part.is_match:
        section["Wins"] = {"share": "won", "of": "games", "label": "Share of games won"}
    elif part.goal:
        section["Turns"] = {"average": "turns", "of": "games", "label": "Average turns a game"}
    if not part.goal:
        section["Average"] = {"average": "score", "of": "games", "label": f"Average {words.score}"}
    return section


def _read_figures(
    definitions: Entry, wanted: list[str], part: Part, turn_names: TurnNames
) -> list[Figure]:
    """Read the wanted figures, which must suit the part. With none wanted, read all that do."""
    figures: list[Figure] = []
    for name in dict.fromkeys(wanted or definitions.keys()):
        entry = definitions[name]
        for_players = _read_figure(name, entry, part, turn_names, must_suit=bool(wanted))
        taken = {(figure.player, figure.label) for figure in figures}
        if any((figure.player, figure.label) in taken for figure in for_players):
            raise entry.error("another figure has the same label", "give each its own.")
        figures += for_players
    return figures


def _read_figure(
    name: str, entry: Entry, part: Part, turn_names: TurnNames, *, must_suit: bool
) -> list[Figure]:
    """Read one figure for each player that it is about.

    A figure that does not suit the part is an error if it `must_suit`, and otherwise gives none.
    """
    entry.check_keys(language.FIGURE_KEYS)
    _check_figure_name(name, entry)
    settings = turn_names.settings
    gather = _read_gather(entry)
    is_of_games = entry["of"].or_default("turns").one_of(["turns", "games"], "kind") == "games"
    known_names = _names_of_a_game(settings) if is_of_games else _names_of_a_turn(turn_names, part)
    figure = _read_measure(entry, gather, known_names)
    label = settings.title(entry["label"].or_default(default_label(_in_words(name))))
    players = list(range(len(part.players)))
    if entry["player"]:
        players = [entry["player"].whole(1, limits.PLAYERS) - 1]  # a file counts them from 1

    fix = _fix_if_unsuited(part, is_of_games, figure.expression, players)
    if fix is None:
        return [
            replace(figure, name=f"{part.player_name(player)}_{name}", label=label, player=player)
            for player in players
        ]
    if must_suit:
        raise entry.error(f"the figure does not suit '{part.title}'", fix)
    return []


def _check_figure_name(name: str, entry: Entry) -> None:
    # Part1_Scores is already the workbook's name for the column of scores.
    if not NAME.fullmatch(name) or name.lower() == "scores":
        fix = "use letters A to Z, digits and underscores, and not 'Scores'."
        raise entry.error(f"'{name:.60}' cannot name a figure", fix)


def _read_measure(entry: Entry, gather: Gather, known_names: KnownNames) -> Figure:
    """Read what a figure measures. The caller fills in its name, label and player."""
    kind = Kind.TRUTH if gather in ("count", "share") else Kind.NUMBER
    expression = parse(entry[gather], known_names, kind)
    figure = Figure(name="", label="", player=0, gather=gather, expression=expression)
    if entry["given"]:
        return _given_that(figure, parse(entry["given"], known_names, Kind.TRUTH))
    return figure


def _in_words(name: str) -> str:
    """Split a name into words: FullHouse becomes "Full house"."""
    return re.sub("(?<=[a-z])[A-Z](?=[a-z])", lambda capital: f" {capital[0].lower()}", name)


def _given_that(figure: Figure, given: Expression) -> Figure:
    """Make a figure count only the turns or games that meet a condition.

    Any other turn adds 0 to a total or a count, and is left out of an average or the like.
    """
    term = figure.expression.tree
    if term.kind is Kind.TRUTH:
        term = Call("number", (term,), Kind.NUMBER)
    otherwise = constant(0 if figure.is_sum else LEFT_OUT)
    tree = Call("if", (given.tree, term, otherwise), Kind.NUMBER)
    text = f"{figure.expression.text}, given {given.text}"
    bare_numbers = figure.expression.bare_numbers + given.bare_numbers  # for traps.py to check
    expression = replace(figure.expression, tree=tree, text=text, bare_numbers=bare_numbers)
    return replace(figure, expression=expression, is_conditional=not figure.is_sum)


def _fix_if_unsuited(
    part: Part, is_of_games: bool, expression: Expression, players: list[int]
) -> str | None:
    """What to do about a figure that does not suit a part. None if it suits."""
    if is_of_games != part.is_series:
        return 'a part with a goal or several games needs of = "games"; others, of = "turns".'
    needs_an_opponent = bool(expression.names & {"other", "won"})
    if needs_an_opponent and not part.is_match:
        return "list it only in a part with several players, since it uses 'other' or 'won'."
    if max(players) >= len(part.players):
        return f"change its player, since the part has no player {max(players) + 1}."
    return None


def _read_gather(entry: Entry) -> Gather:
    given = [gather for gather in _GATHERS if entry[gather]]
    if len(given) != 1:
        fix = 'write it like total = "score".'
        raise entry.error(f"a figure needs just one of these keys: {', '.join(_GATHERS)}", fix)
    return given[0]


def _names_of_a_turn(turn_names: TurnNames, part: Part) -> KnownNames:
    """The names of a turn's last roll, and those that say how the turn came out."""
    extra = {
        "score": Name("score", Kind.NUMBER),
        "other": Name("other", Kind.NUMBER),
        "rolls": Name("roll", Kind.NUMBER),  # the number of the last roll
        "outcome": Name("outcome", Kind.WORD),
    }
    outcomes = frozenset({part.rules.stop_label, *(end.label for end in part.rules.ends)})
    return turn_names.after_rolling(extra, {"outcome": outcomes})


def _names_of_a_game(settings: Settings) -> KnownNames:
    """The settings and inputs, and the names that say how a game came out."""
    extra = {name: Name(name, Kind.NUMBER) for name in ("score", "turns", "won", "other")}
    return KnownNames(
        lambda name: extra.get(name) or settings.meaning(name), [*extra, *settings.names]
    )
