"""What a column of a table shows. A cell shows "" where there is nothing to show."""

from typing import Literal, NamedTuple, cast, get_args

from dicebook.game.expression import Face

DieKind = Literal[
    "pick",  # for a card that is drawn: which of the cards still in the deck, from 1
    "place",  # the same, among those that were there as the roll began
    "die",  # its face, if it is on the table
    "in_play",  # the same, unless it was set aside
    "set_aside",  # the same, if it was
    "rank",  # for a die in play, as in the game file
    "copy",
    "fate",  # roll, keep, aside or out, if the choice is a move
]
NamedKind = Literal[
    "value",  # a value or variable that the player uses
    "after",  # the same, once the move has set its variables
    "tally",  # how many a tally has of one value
    "last",  # as the roll begins, the place in a deck of its last card with one face
    "figure",  # what this row adds to a figure
]
PlainKind = Literal[
    "decision",  # an ending's, a move's or the stop's label; "cut off" for a move with no room
    "choice",  # the decision, but a move even if it rolls no die
    "game",
    "turn",  # its number among the turns of all players
    "round",
    "player",  # from 1
    "roll",  # its number in the turn
    "rolls",  # how many the turn took
    "banked",
    "opponent",
    "start",  # in a log, the player's total as the round began
    "score",  # of a turn (in a log, on its last roll only), or of a game
    "other",
    "total",  # the player's, with this row's score
    "lead",  # in a log, that total less the other player's
    "finished",  # the game's number, on its last roll only
    "turns",
    "won",
]
DIE_KINDS: tuple[DieKind, ...] = get_args(DieKind)
PLAIN_KINDS: tuple[PlainKind, ...] = get_args(PlainKind)


class Role(NamedTuple):
    kind: DieKind | NamedKind | PlainKind
    die: int = 0
    """Its place on the table, counted from 0."""
    name: str = ""

    @classmethod
    def parse(cls, stored: str) -> "Role":
        """From "score", "fate:3" or "value:total". It may be a role that the game does not have."""
        kind, _, which = stored.partition(":")
        is_of_die = kind in DIE_KINDS
        return cls(cast(DieKind, kind), int(which) if is_of_die else 0, "" if is_of_die else which)

    @property
    def quantity(self) -> str | None:
        """The value or variable that it shows."""
        return self.name.partition("=")[0] if self.kind in ("value", "after", "tally") else None

    def __str__(self) -> str:
        return f"{self.kind}:{self.die if self.kind in DIE_KINDS else self.name}".removesuffix(":")


def value(name: str) -> Role:
    return Role("value", name=name)


def after(name: str) -> Role:
    return Role("after", name=name)


def tally(name: str, face: Face) -> Role:
    return Role("tally", name=f"{name}={face}")


def last(deck: str, face: Face) -> Role:
    return Role("last", name=f"{deck}={face}")


def figure(name: str) -> Role:
    return Role("figure", name=name)


DECISION, CHOICE, GAME, ROUND = Role("decision"), Role("choice"), Role("game"), Role("round")
PLAYER, ROLL, ROLLS, START = Role("player"), Role("roll"), Role("rolls"), Role("start")
BANKED, OPPONENT, SCORE, OTHER = Role("banked"), Role("opponent"), Role("score"), Role("other")
TOTAL, FINISHED, TURNS, WON = Role("total"), Role("finished"), Role("turns"), Role("won")
TURN_NUMBER, LEAD = Role("turn"), Role("lead")

OF_NAME: dict[str, Role] = {r.kind: r for r in (ROUND, BANKED, OPPONENT, SCORE, OTHER, TURNS, WON)}
"""The columns behind the names that every game file may use."""
OF_NAME["outcome"] = DECISION
