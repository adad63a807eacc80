"""Say what the rules leave a player to choose, and what those choices can depend on.

A "choice" is an entry of `turn.choices`: a move, or None for a stop, and perhaps a condition. Pig
has two, hold and roll. A move's `roll` names the dice that it rolls, and it `picks_any` if the
player may pick whichever dice they like, as with `keep = "any"`.

A "quantity" is a named expression in the game file: a value, worked out afresh, or a variable,
which carries over from roll to roll. A `Batch` plays the rules on arrays. It tracks only the
`names` that are read, and merges the states that those cannot tell apart.
"""

from dicebook.game.evaluation import Expression
from dicebook.game.expression import previous, set_aside
from dicebook.game.turn_model import Dice, Move, Rules
from dicebook.simulation.batch import Batch


def choice_expressions(rules: Rules) -> list[Expression]:
    """The expressions in the rules' choices: their conditions, and those of their moves."""
    return [expression for choice in rules.choices for expression in choice.expressions]


def free_batch(rules: Rules) -> Batch:
    """A Batch for a player who is free to choose: it tracks every name that any choice reads."""
    batch = Batch(rules, choice_expressions(rules))
    # A Batch may merge tallies that have the same counts, such as 4, 4, 6 and 1, 1, 5. Advice on
    # the best play may name the values, so here they must be kept apart.
    batch.tallies = [detail._replace(tells_values_apart=True) for detail in batch.tallies]
    return batch


def has_choice(rules: Rules) -> bool:
    """Whether the player has anything to decide."""
    if not rules.choices and any(strategy.moves for strategy in rules.strategies):
        return False  # with `choices = []`, the strategies' moves are compulsory
    picks_dice = any(choice.move and choice.move.picks_any for choice in rules.choices)
    chooses_after_roll = rules.most_rolls != 1 and (len(rules.choices) > 1 or picks_dice)
    return chooses_after_roll or _chooses_how_many(rules)


def pools_read_only_in_play(batch: Batch) -> list[Dice]:
    """The pools whose dice are never read again once they are set aside."""
    return [
        dice
        for dice in batch.rules.dice
        if dice.is_pool and batch.names.isdisjoint({dice.name, set_aside(dice.name)})
    ]


def _chooses_how_many(rules: Rules) -> bool:
    """Whether the player may choose to start with only some of a pool's dice."""
    return any(dice.fewest < dice.count for dice in rules.dice)


def _names_seen(rules: Rules) -> set[str]:
    """The names that the choices and the score for stopping read, directly or through values.

    A variable is not traced further: Pig reads its turn total, but not the die that was added.
    """
    names = {name for expression in choice_expressions(rules) for name in expression.names}
    if rules.score:
        names |= rules.score.names
    for quantity in reversed(rules.quantities):  # each is listed after those that it reads
        if quantity.name in names and not quantity.is_variable:
            names |= quantity.expression.names
    return names


def dice_matter(rules: Rules) -> bool:
    """Whether a choice can depend on the dice, given the variables. In Pig it cannot."""

    def depends_on_dice(move: Move) -> bool:
        keeps_some = len(move.roll) < len(rules.dice)
        return bool(move.expressions or move.picks_any or keeps_some)

    if any(depends_on_dice(choice.move) for choice in rules.choices if choice.move):
        return True
    dice_names = {name for dice in rules.dice for name in dice.names}
    return _chooses_how_many(rules) or bool(dice_names & _names_seen(rules))


def reads_previous_values(batch: Batch) -> bool:
    """Whether a choice, or the score for stopping, reads a variable as it was before the roll."""
    seen = _names_seen(batch.rules)
    return any(previous(quantity.name) in seen for quantity in batch.quantities)
