"""Choose the turns that the Odds sheet lists, and the values of the inputs that each list covers.

The Odds sheet works out exact chances by formula, from a list of every way that a turn can go.
Players who play alike share a list. A turn that depends on the totals is listed as the game starts,
and a point behind or ahead. `outcome_listing` then finds the rows.

A list "covers" some inputs if it has every row that play needs with them: Pig's list for "hold at
25" also covers 20. It first covers the inputs as built, and then up to 60 changes of them, for as
long as it has room. With other inputs play may leave the list, and the sheet then says `n/a`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, product

from dicebook.errors import InputError
from dicebook.exact.outcome_listing import OutcomeListing
from dicebook.game.evaluation import Expression
from dicebook.game.expression import Kind, Name, Number
from dicebook.game.model import Figure, Game, Part
from dicebook.game.turn_model import STANDING_NAMES
from dicebook.results.outcomes import TurnOutcomes
from dicebook.rules.standing_classes import standing_class, standing_pieces
from dicebook.rules.turn import Standing, Turn
from dicebook.simulation.state_merging import EVERY_ROLL, rolls_told_apart

_MOST_CHANGES = 60
_ROLL = Name("roll", Kind.NUMBER)
"""The tree of the expression `roll`. A figure that is only this counts a turn's rolls."""

_Standing = tuple[int, int, int]
"""The round, the player's total and the opponent's."""
_OPENING, _A_POINT_BEHIND, _A_POINT_AHEAD = (1, 0, 0), (1, 0, 1), (1, 1, 0)


def list_turns(game: Game, values: Mapping[str, Sequence[Number]]) -> list[TurnOutcomes]:
    """List each different turn once, with the seats that play it and the figures that it gives.

    `values` has, for each input, the values that the lists should try to cover.
    """
    turns: dict[object, TurnOutcomes] = {}
    for number, part in enumerate(game.parts):
        for player, strategy in enumerate(part.players):
            # Every name that the turn reads, directly or through a value or a variable.
            names = part.rules.names_behind([*part.rules.expressions, *strategy.expressions])
            names |= part.rules.inputs_in_weights
            for standing in _standings_to_show(part, Turn(part.rules, strategy, names)):
                new = TurnOutcomes(
                    part.rules, strategy, seats=[], standing=standing, figures=[], names=names
                )
                turn = turns.setdefault((part.rules, strategy, standing), new)
                turn.seats.append((number, player))
                # One turn gives a figure exactly only in a single game whose turns all play alike.
                if standing is None and not part.is_series:
                    turn.figures += [
                        figure
                        for figure in part.figures
                        if figure.player == player and _follows_from_one_turn(part, figure)
                    ]
    return [_with_outcomes(turn, values) for turn in turns.values()]


def _standings_to_show(part: Part, turn: Turn) -> list[_Standing | None]:
    """The start of a game, and a point behind or ahead if the turn then goes differently.

    It is just None for a turn that ignores the standing.
    """
    if not turn.names & STANDING_NAMES:
        return [None]
    candidates: list[_Standing] = [_OPENING]
    if part.is_match and "opponent" in turn.names:
        candidates += [_A_POINT_BEHIND, _A_POINT_AHEAD]
    # The subexpressions that read the standing, such as `banked < opponent`. Standings that give
    # them the same values play alike, so only the first is shown.
    pieces = standing_pieces(part.rules, turn.expressions)
    first_of_class: dict[object, _Standing | None] = {}
    for standing in candidates:
        try:
            scope = turn.before_rolling(Standing(*standing))
        except InputError:  # the rules fail at this standing, which play may never reach
            continue
        first_of_class.setdefault(standing_class(pieces, scope), standing)
    return list(first_of_class.values())


def _follows_from_one_turn(part: Part, figure: Figure) -> bool:
    """Whether the Odds sheet can work out a figure's expectation from a finite list."""
    names = part.rules.names_behind([figure.expression])
    reads_other_turns = names & {"other", *STANDING_NAMES}  # `other` is the best rival's score
    if reads_other_turns or figure.gather in ("median", "min", "max"):
        return False
    if figure.expression.tree == _ROLL:  # the sheet has its mean, but no column for it
        return figure.is_additive
    if part.rules.most_rolls:
        return True
    # With no limit on rolls, a figure such as `10 * roll` would need a position for every roll.
    behind = [quantity.expression for quantity in part.rules.quantities if quantity.name in names]
    tells_every_roll_apart = rolls_told_apart([figure.expression, *behind], known={}) == EVERY_ROLL
    return not tells_every_roll_apart


def _figure_expressions(turn: TurnOutcomes) -> list[Expression]:
    """What an outcome's row must work out. The mean number of rolls needs no cell in it."""
    return [figure.expression for figure in turn.figures if figure.expression.tree != _ROLL]


def _with_outcomes(turn: TurnOutcomes, values: Mapping[str, Sequence[Number]]) -> TurnOutcomes:
    """Cover the inputs as built, and then ever larger changes for as long as the table allows."""
    figure_expressions = _figure_expressions(turn)
    turn = replace(turn, names=turn.names | turn.rules.names_behind(figure_expressions))
    listing = OutcomeListing(turn, figure_expressions)
    covers_inputs_as_built = listing.cover({})
    if not covers_inputs_as_built:
        return turn
    used = {name: values[name] for name in values if name in turn.names}
    for changes in islice(_changes(used, turn.rules.inputs), _MOST_CHANGES):
        listing.cover(changes)
    return listing.result()


def _changes(
    values: Mapping[str, Sequence[Number]], built: Mapping[str, Number]
) -> Iterator[dict[str, Number]]:
    """Change one input at a time, smallest first; then mix all their lowest and highest values."""

    def relative_size(change: tuple[str, Number]) -> float:
        name, value = change
        return abs(float(value - built[name]) / (built[name] or 1))

    alone: list[tuple[str, Number]] = []
    for name, its_values in values.items():
        alone += [(name, value) for value in its_values if value != built[name]]
    for name, value in sorted(alone, key=relative_size):
        yield {name: value}
    extremes = [{its_values[0], its_values[-1]} for its_values in values.values()]
    for mix in product(*extremes):
        pairs = zip(values, mix, strict=True)
        changes = {name: value for name, value in pairs if value != built[name]}
        if len(changes) > 1:
            yield changes
