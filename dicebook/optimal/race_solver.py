"""Find the best play in a race to a goal, alone or against one opponent, by policy iteration.

A "standing" is the mover's total and then the opponent's. Scoring nothing at (30, 50) hands the
other player (50, 30), and `race.after_no_score` maps each standing in that way.

A "policy" is a way to play the turn from every standing, such as "hold at 20" in Pig. It is held as
a `RaceTurn`: its chances to score nothing (`stays`), reach the goal (`finishes`) or move on.
`onward(values)` sums, over the ways to move on, the chance times the value of the next standing.

A race has no last round to work back from, and a turn that scores nothing comes back to the same
standing. So start from a guess at the value of every standing, and repeat two steps until no turn
gains 1e-11:

1. Improve: find the best turn from each standing, given those values. `race.worth` turns them into
   what `race.best_turn` needs: the value of ending the turn with each score.
2. Evaluate: find the values of playing those turns for ever, by iterating their equations.

Alone, a value is minus the mean number of turns still needed, so that higher is better. With two
players it is the chance of winning for whoever is to move. Arrays have an entry for each standing.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dicebook.optimal.race import Race, RaceTurn
from dicebook.optimal.search_limits import NoBestPlay
from dicebook.optimal.totals_grid import Worth
from dicebook.simulation.encoding import Column, Matrix

_SETTLED = 1e-12  # the relative change at which evaluating a policy stops
_NO_GAIN = 10 * _SETTLED
_MOST_POLICIES = 60
_MOST_UPDATES = 2_000
_LEAST_PROGRESS = 1e-9
"""Keeps the equations finite under a policy that never scores."""
_GUESS_STEEPNESS = 3
"""The first guess at the chance of winning is a logistic curve of the lead, with this slope."""


class _Improved(NamedTuple):
    """One round of policy iteration, from some old values."""

    for_one_turn: Column
    """The value of playing the new policy for one turn, and getting the old values after."""
    for_ever: Column
    """The value of playing it to the end."""
    turn: RaceTurn


# Alone


def fewest_turns(race: Race) -> tuple[float, Worth]:
    """The least mean number of turns, and the worth of a turn's scores under that play."""

    def improve(values: Column) -> _Improved:
        after_turn, turn = race.best_turn(race.worth(values, at_goal=0.0))
        for_ever, _ = _solo_values(turn, guess=values)
        return _Improved(after_turn - 1, for_ever, turn)  # the 1 is the turn just taken

    first_guess = (race.grid.own - race.goal).astype(float)  # a turn for each unit still to score
    values = _policy_iteration(improve, first_guess).for_ever
    return -float(values[race.opening]), race.worth(values, at_goal=0.0)


def turns_needed(race: Race, turn: RaceTurn) -> float:
    """The mean number of turns that one policy takes."""
    values, has_settled = _solo_values(turn, guess=np.zeros(race.grid.size))
    if not has_settled:
        raise NoBestPlay(f"the length of the race still changes after {_MOST_UPDATES:,} rounds")
    return -float(values[race.opening])


def _solo_values(turn: RaceTurn, guess: Column) -> tuple[Column, bool]:
    """Solve value = -1 + stays * value + onward(values), and say whether it has settled."""
    leaves = np.maximum(1 - turn.stays, _LEAST_PROGRESS)
    return _fixed_point(lambda values: (turn.onward(values) - 1) / leaves, guess)


# Two players


def win_chances(
    race: Race, first: RaceTurn, second: RaceTurn, guess: Column | None = None
) -> tuple[Column, Column]:
    """For two policies, each one's chance of winning from each standing when it is their turn.

    With a `guess` this is a step in policy iteration, whose own test says when it has settled.
    """

    def mover_wins(
        own: RaceTurn, other: RaceTurn, own_scores_and_wins: Column, other_scores_and_wins: Column
    ) -> Column:
        """The mover's chance, given each player's chance of scoring now and going on to win.

        The mover wins by scoring now, or by not scoring while the other scores and still loses.
        Rounds in which neither scores only repeat the standing, so they are a geometric series.
        """
        other_stays = other.stays[race.after_no_score]
        other_scores_and_loses = 1 - other_stays - other_scores_and_wins[race.after_no_score]
        wins_from_this_round = own_scores_and_wins + own.stays * other_scores_and_loses
        someone_scores = np.maximum(1 - own.stays * other_stays, _LEAST_PROGRESS)
        return np.asarray(wins_from_this_round / someone_scores)

    def update(chances: Matrix) -> Matrix:
        first_wins, second_wins = chances
        first_scores_and_wins = first.finishes + first.onward(1 - second_wins)
        if first is second:  # half the work gives both
            wins = mover_wins(first, first, first_scores_and_wins, first_scores_and_wins)
            return np.stack([wins, wins])
        second_scores_and_wins = second.finishes + second.onward(1 - first_wins)
        first_wins = mover_wins(first, second, first_scores_and_wins, second_scores_and_wins)
        second_wins = mover_wins(second, first, second_scores_and_wins, first_scores_and_wins)
        return np.stack([first_wins, second_wins])

    start = np.full(race.grid.size, 0.5) if guess is None else guess
    (first_wins, second_wins), has_settled = _fixed_point(update, np.stack([start, start]))
    if guess is None and not has_settled:
        raise NoBestPlay(f"the chances in the race still change after {_MOST_UPDATES:,} rounds")
    return first_wins, second_wins


def best_for_both(race: Race) -> tuple[Column, RaceTurn]:
    """Both players at their best: the mover's chance from each standing, and how they play."""

    def improve(chances: Column) -> _Improved:
        for_one_turn, turn = race.best_turn(race.worth_against(chances))
        for_ever, _ = win_chances(race, turn, turn, guess=for_one_turn)
        return _Improved(for_one_turn, for_ever, turn)

    lead = (race.grid.own - race.grid.other) / len(race.grid.own_range)
    best = _policy_iteration(improve, 1 / (1 + np.exp(-_GUESS_STEEPNESS * lead)))
    return best.for_ever, best.turn


def best_reply(race: Race, rival: RaceTurn, guess: RaceTurn) -> tuple[Column, Column]:
    """The chances of the best reply to a rival's policy, and the rival's, each when to move.

    The search starts from the policy `guess`.
    """

    def rival_chances(ours: Column) -> Column:
        stays_and_wins = rival.stays * (1 - ours[race.after_no_score])
        return np.asarray(rival.finishes + rival.onward(1 - ours) + stays_and_wins)

    def improve(ours: Column) -> _Improved:
        for_one_turn, turn = race.best_turn(race.worth_against(rival_chances(ours)))
        for_ever, _ = win_chances(race, turn, rival, guess=for_one_turn)
        return _Improved(for_one_turn, for_ever, turn)

    first_guess, _ = win_chances(race, guess, rival)
    ours = _policy_iteration(improve, first_guess).for_ever
    return ours, rival_chances(ours)


# Iteration


def _policy_iteration(improve: Callable[[Column], _Improved], values: Column) -> _Improved:
    """Adopt the best policy for the values, then its values, until no turn can be bettered."""
    for _ in range(_MOST_POLICIES):
        improved = improve(values)
        if _is_close(improved.for_one_turn, values, _NO_GAIN):
            return improved
        values = improved.for_ever
    raise NoBestPlay(f"the game has no best play that {_MOST_POLICIES} improvements could find")


def _fixed_point(update: Callable[[Matrix], Matrix], values: Matrix) -> tuple[Matrix, bool]:
    """Update some values again and again, and say whether they have stopped changing."""
    for _ in range(_MOST_UPDATES):
        before = values
        values = update(before)
        if _is_close(values, before, _SETTLED):
            return values, True
    return values, False


def _is_close(first: Matrix, second: Matrix, relative_gap: float) -> bool:
    return bool(np.abs(first - second).max() <= relative_gap * max(1, np.abs(first).max()))
