"""Find the mistakes in a game file that only show when the game is played.

The audit solves every part, over at most 200 rounds. Solving raises InputError for endless play,
and for an expression that has no value in a state that play reaches. The audit also refuses a
dead rule: a strategy's rule, or an end of the turn, that never applies.

A rule that is dead with the values in use is excused if it applies in some "variant" of the game:
the file without the user's changes, another of its readings, or the file with an input edited. So
"roll again if the die is below k" is not refused just because k is 1.

In a part that has to be simulated, a rare fault can be missed, and no rule is called dead.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from dicebook.errors import InputError
from dicebook.exact.sampled_lengths import sample_lengths
from dicebook.exact.solve import solve
from dicebook.game import read_game, readings
from dicebook.game.evaluation import Expression
from dicebook.game.expression import Constant, Kind, Number, walk
from dicebook.game.model import Game, Part
from dicebook.game.place import Place
from dicebook.game.settings import Input
from dicebook.game.turn_model import STANDING_NAMES
from dicebook.simulation.limits import TooLarge

_MOST_ROUNDS = 200
"""A longer part is audited over this many rounds; solving it finds any later fault."""
_MOST_VARIANTS = 60


class _Clause(NamedTuple):
    """An end or a rule, in a list of which the first that holds applies."""

    noun: str
    place: Place
    when: Expression | None


def audit(game: Game) -> None:
    """Raise InputError for endless play, a value that cannot be worked out, or a dead rule."""
    dead = _never_applied(game)
    if not dead:
        return
    try:
        as_written = read_game(replace(game.source, changes={}, rounds=None))
    except InputError:  # the file is valid only with the user's changes, so it has no variants
        return
    for variant in islice(_variants(as_written), _MOST_VARIANTS):
        with suppress(InputError):
            applied = _may_apply(variant)
            dead = [clause for clause in dead if clause.place not in applied]
        if not dead:
            return
    fix = "correct its condition, move it above whatever always comes first, or remove it."
    if not any(strategy.moves for part in game.parts for strategy in part.players):
        fix += " If it needs a second roll, add a strategy that rolls again: none does now."
    raise dead[0].place.error(f"this {dead[0].noun} can never apply", fix)


def _never_applied(game: Game) -> list[_Clause]:
    """The ends and rules that no play meets, but for those that a setting may have turned off."""
    applied = _may_apply(game)
    dead = []
    for part in game.parts:
        for clauses in _clause_lists(part):
            for clause in clauses:
                if clause.when and _is_switched(clause.when, game):
                    break  # the setting also decides whether those after it are reached
                if clause.place not in applied:
                    dead.append(clause)
    return dead


def _clause_lists(part: Part) -> Iterator[list[_Clause]]:
    """The ends, and then each player's rules."""
    yield [_Clause("end", end.when.place, end.when) for end in part.rules.ends]
    for strategy in part.players:
        yield [_Clause("rule", rule.place, rule.when) for rule in strategy.rules]


def _may_apply(game: Game) -> set[Place]:
    """Play every part in every way, and return the places of the ends and rules that may apply."""
    places: set[Place] = set()
    for part in game.parts:
        places.update(_may_apply_in(part))
    return places


def _may_apply_in(part: Part) -> Iterator[Place]:
    is_shortened = (part.rounds or 0) > _MOST_ROUNDS
    solution = solve(replace(part, rounds=_MOST_ROUNDS) if is_shortened else part)
    is_sampled = isinstance(solution, TooLarge)
    turns = sample_lengths(part).turns if isinstance(solution, TooLarge) else solution.turns
    for player, (strategy, turn) in enumerate(zip(part.players, turns, strict=True)):
        # What a sample or a shortened game did not meet may still happen.
        reads_standing = bool(part.names_used(player) & STANDING_NAMES)
        is_unsure = is_sampled or (is_shortened and reads_standing)
        for number, end in enumerate(part.rules.ends):
            if is_unsure or number in turn.ends_met:
                yield end.when.place
        for number, rule in enumerate(strategy.rules):
            if is_unsure or number in turn.rules_met:
                yield rule.place


def _is_switched(when: Expression, game: Game) -> bool:
    """Whether a setting decides some of a condition outright, and so can turn it on or off.

    With the setting `bonus`, an example is `bonus == 1 and die == 6`.
    """
    # Settings are worked into the tree as constants, so their names are only in the text.
    words = set(re.findall(r"\w+", when.text))
    has_decided_piece = any(
        isinstance(node, Constant) and node.kind is Kind.TRUTH for node in walk(when.tree)
    )
    return has_decided_piece and any(setting.name in words for setting in game.settings)


def _variants(game: Game) -> Iterator[Game]:
    """The file as written, under its other readings, and with its inputs edited."""
    yield game
    yield from (variant for _, variant in readings(game))
    for edits in _edits(game):
        with suppress(InputError):
            yield read_game(game.source.changed(edits))


def _edits(game: Game) -> Iterator[Mapping[str, Number]]:
    """Other values for the inputs: one at a time, all lowest, all highest, and as swept."""
    tries = {input_.name: _other_values(input_) for input_ in game.inputs}
    # Every input gets its first try before any gets its second, since few variants are played.
    for values in zip(*tries.values(), strict=True):
        for name, value in zip(tries, values, strict=True):
            yield {name: value}
    yield {name: lowest for name, (lowest, *_) in tries.items()}
    yield {name: highest for name, (_, highest, *_) in tries.items()}
    for sweep in game.sweeps:
        for value in sweep.values:
            yield {sweep.input: value}


def _other_values(input_: Input) -> list[Number]:
    """An input's lowest and highest values, and then some near its own."""
    value = input_.value
    # An input with no limit gets one that is well clear of its value.
    low = min(0, value - 1) if input_.low is None else input_.low
    high = 2 * max(value, -value) + 10 if input_.high is None else input_.high
    tries = [low, high, value - 1, value + 1, value // 2, 2 * value]
    return [max(low, min(high, tried)) for tried in tries]
