"""Put the best play of one turn as a short table of advice, and prove that the table earns it.

The table is read from the top, and the first line that fits applies:

    Turn total is 20 or more: hold
    Otherwise: roll

It covers the situations that the best play can meet, and is left out if it needs more than 30
lines. Before it is shown, it is followed in every one of those situations: whichever of its tied
moves is taken, the turn must end and earn the value claimed.

A turn goes round this cycle, shown for Pig with 10 points so far:

    throw           landing        situation       option     target
    about to roll   a 4 (1/6) ---> 14 points ----> roll ----> the throw with 14 points
    with 10 points                           `---> hold ----> the ending that scores 14
                    a 1 (1/6) ------------------------------> the ending that scores 0

Each throw, situation and ending has a "node" in the turn's graph. `values[node]` is the mean score
from there under the best play.

`Options` is parallel arrays: option i leads from `situation[i]` to `target[i]`.
"""

import numpy as np

from dicebook.optimal.advice_features import features_of
from dicebook.optimal.advice_moves import move_names, opening_move
from dicebook.optimal.choice_graph import ChoiceGraph
from dicebook.optimal.choices import Choices, Options
from dicebook.optimal.decision_list import DecisionLine, Moves, in_words, moves_in, summarise
from dicebook.optimal.reachability import are_quickest, can_go_on_for_ever, situations_met
from dicebook.optimal.turn_solver import TIE
from dicebook.results.best_play import Advice
from dicebook.simulation.encoding import Column

_MOST_SITUATIONS = 20_000
_MOST_LINES = 30
_MOST_LINES_WITH_TIES = 12  # a table that names every tied move must be shorter to be worth it


def advise(graph: ChoiceGraph, values: Column) -> tuple[Advice, ...]:
    """The advice, given each node's value. It is empty if no small table earns the best value."""
    choices = graph.choices
    options = choices.options
    tie = TIE * max(1.0, float(np.abs(values).max()))  # values this close count as equal
    is_best = _are_best(graph, values, options, tie)
    best_starts = _best_first_throws(graph, values, tie)
    opening = _how_to_start(choices, best_starts)

    is_met = situations_met(choices, best_starts, options.only(is_best))
    meets_a_choice = graph.is_fork(graph.situation_nodes[is_met]).any()
    if not meets_a_choice:
        return tuple(opening)
    if is_met.sum() > _MOST_SITUATIONS:
        return ()
    # Situations with one option stay in, since a reader would apply the table to those as well.
    is_offered = is_met[options.situation]
    offered = options.only(is_offered)
    table, is_advised = _table(choices, offered, is_best[is_offered])
    if not _earns_the_values(graph, values, best_starts, offered.only(is_advised), tie):
        return ()
    return (*opening, *table)


def _are_best(graph: ChoiceGraph, values: Column, options: Options, tie: float) -> Column:
    """Whether each option is a best one, and safe to advise."""
    is_best = _keep_the_value(graph, values, options, tie)
    # Where rolling again costs nothing it ties with stopping, but advice must come to an end.
    if graph.has_loops and can_go_on_for_ever(graph.choices, options.only(is_best)):
        best = np.flatnonzero(is_best)
        slower = best[~are_quickest(graph.choices, options.only(is_best))]
        is_best[slower] = False
    return is_best


def _best_first_throws(graph: ChoiceGraph, values: Column, tie: float) -> Column:
    """The best of the first throws, of which there is one for each number of dice to start with."""
    (starts,) = graph.choices.starts  # the graph is of a single turn
    (best_value,) = values[graph.start_nodes]
    return np.asarray(starts[values[graph.node_of_target(starts)] >= best_value - tie])


def _how_to_start(choices: Choices, best_starts: Column) -> list[Advice]:
    """A line such as "To start: roll 5 dice", or no line if the player has no say in that."""
    if len(choices.starts[0]) == 1:
        return []
    return [
        Advice("To start", tuple(opening_move(choices, throw) for throw in best_starts.tolist()))
    ]


def _keep_the_value(graph: ChoiceGraph, values: Column, options: Options, tie: float) -> Column:
    """Whether each option's target is worth as much as its situation, and so is a best one."""
    after = values[graph.node_of_target(options.target)]
    before = values[graph.situation_nodes[options.situation]]
    return np.asarray(after >= before - tie)


# Writing the table


def _table(choices: Choices, options: Options, is_best: Column) -> tuple[list[Advice], Column]:
    """The lines that advise on some options, and whether the lines allow each of those options."""
    # The lines know a situation by its "place": its index in `situations`.
    situations, place_of_option = np.unique(options.situation, return_inverse=True)
    # An option can have several names, such as "keep the highest die" and "keep 6".
    fields_by_option = np.transpose(options).tolist()
    names = [move_names(choices, *fields) for fields in fields_by_option]

    best_moves = _safe_names(options, names, is_best, place_of_option, len(situations))
    lines = _fewest_lines(choices, situations, best_moves) if all(best_moves) else []
    if not lines:
        return [], np.zeros(len(names), dtype=bool)
    advised = [set(moves_in(place, lines)) for place in range(len(situations))]
    is_advised = [
        not advised[place].isdisjoint(its_names)
        for place, its_names in zip(place_of_option, names, strict=True)
    ]
    return in_words(lines), np.array(is_advised)


def _safe_names(
    options: Options, names: list[list[str]], is_best: Column, place_of_option: Column, size: int
) -> list[Moves]:
    """For each of `size` situations, the names of best options that no worse option there has."""
    is_safe: list[dict[str, bool]] = [{} for _ in range(size)]
    # Tied moves are named in the order of the rules' choices, with stopping first.
    for option in np.argsort(options.choice, kind="stable").tolist():
        in_situation = is_safe[place_of_option[option]]
        for name in names[option]:
            in_situation[name] = in_situation.get(name, True) and is_best[option]
    return [tuple(name for name in safety if safety[name]) for safety in is_safe]


def _fewest_lines(
    choices: Choices, situations: Column, best_moves: list[Moves]
) -> list[DecisionLine]:
    """A table that names every tied move if that is short, or else one that names any one.

    `summarise` takes, for each situation, the answers that a line may give. If roll and hold tie,
    that is [("roll", "hold")] to name them together, or [("roll",), ("hold",)] for either.
    """
    features = features_of(choices, situations)  # what a line can test, such as the turn total
    # Ways to pick dice have several names each, which would read as ties.
    if not any(move.picks_any for move in choices.batch.rules.moves):
        all_together = [[moves] for moves in best_moves]
        if lines := summarise(features, all_together, _MOST_LINES_WITH_TIES):
            return lines
    any_one = [[(move,) for move in moves] for moves in best_moves]
    return summarise(features, any_one, _MOST_LINES)


# Checking the table


def _earns_the_values(
    graph: ChoiceGraph, values: Column, starts: Column, advised: Options, tie: float
) -> bool:
    """Whether every way to pick among the advised options ends the turn, and earns the values.

    If play always ends, the Bellman equation has one solution. So it is enough that each option
    leads to a node that is worth as much as its situation.
    """
    is_met = situations_met(graph.choices, starts, advised)
    followed = advised.only(is_met[advised.situation])
    some_have_no_advice = len(np.unique(followed.situation)) < is_met.sum()
    if some_have_no_advice or can_go_on_for_ever(graph.choices, followed):
        return False
    return bool(_keep_the_value(graph, values, followed, tie).all())
