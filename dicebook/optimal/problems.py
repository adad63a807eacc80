"""Find the best play for each part of a game, by the method that suits its kind.

A "problem" is a question such as "how few turns can reach 100?", about a player who may make any of
the rules' choices. Parts that differ only in their strategies usually pose the same one.

| Problem                                       | Method                                   |
|-----------------------------------------------|------------------------------------------|
| The best mean of a turn                       | Backward induction over its rolls        |
| The best total, if the bank or round matters  | Backward induction over the rounds       |
| The fewest turns to a goal; a two-player race | Policy iteration over all standings      |
| The best reply in a match of some rounds      | Backward induction on the lead or totals |
| The best reply to two or more others          | Backward induction on every total        |

A problem may have no answer, and its result then says why. The reasons are:

- No method covers the kind of game: see `_check_can_be_solved`. `many_players` refuses a few more.
- The search is too large, does not settle, or comes to an expression that has no value.
- One of the parts' own strategies beats the answer, by moves that are not among the choices.
"""

from collections import defaultdict
from collections.abc import Hashable, Set
from dataclasses import replace

from dicebook.errors import InputError
from dicebook.exact.distribution import is_exact, mean
from dicebook.exact.figures import as_expectation
from dicebook.exact.solve import solve
from dicebook.game.model import Game, Part, Words
from dicebook.game.turn_model import Rules
from dicebook.optimal.choice_rules import choice_expressions, free_batch, has_choice
from dicebook.optimal.many_players import best_reply_to_all
from dicebook.optimal.match import best_match_reply
from dicebook.optimal.race_results import solo_race, two_player_race
from dicebook.optimal.search_limits import NoBestPlay
from dicebook.optimal.solo import best_mean_of_turn
from dicebook.optimal.solo_rounds import best_total
from dicebook.progress import Progress, silent
from dicebook.results.answers import Expectation, same
from dicebook.results.best_play import BestPlay, Policy
from dicebook.simulation.limits import TURN, TooLarge


def best_play(game: Game, progress: Progress = silent) -> tuple[BestPlay, ...]:
    """One result for each different problem in which a player has a real choice."""
    parts_by_problem: dict[Hashable, list[Part]] = defaultdict(list)
    for part in game.parts:
        if has_choice(part.rules):
            parts_by_problem[_problem_key(part)].append(part)
    found = []
    for done, parts in enumerate(parts_by_problem.values()):
        progress("Finding the best play", done / len(parts_by_problem))
        if best := _solved_or_explained(parts, game.words):
            found.append(best)
    progress("Finding the best play", 1.0)
    return tuple(found)


def _problem_key(part: Part) -> Hashable:
    """What parts must share to pose the same problem."""
    if part.goal and len(part.players) <= 2:  # every player plays their best
        return part.rules, part.goal, len(part.players)
    if part.is_match:  # a best reply depends on the others' strategies
        return part.rules, part.rounds, part.goal, part.players
    if _turns_differ(part):
        return part.rules, part.rounds
    return part.rules, 1  # the best turn is the same for any number of rounds


def _turns_differ(part: Part) -> bool:
    """Whether the best turn can change from round to round in a solo game."""
    return part.rounds != 1 and bool(_names_read(part.rules) & {"round", "banked"})


def _names_read(rules: Rules) -> Set[str]:
    """The names that the rules and the choices read, whatever the strategies do."""
    return free_batch(rules).names


def _solved_or_explained(parts: list[Part], words: Words) -> BestPlay | None:
    """A problem with its answer, or with why it has none. None if there is nothing to choose."""
    problem = _without_answer(parts, words)
    rules = parts[0].rules
    try:
        _check_can_be_solved(parts[0])
        best = _solve(parts, words, problem)
        if best is None:
            return None
        _check_is_unbeaten(best, lowest_wins=rules.lowest_wins)
    except NoBestPlay as reason:
        return _unsolved(problem, str(reason))
    except TooLarge as reason:
        if reason.what == TURN:
            fix = "Fewer dice, sides or re-rolls would make it smaller."
        else:
            fix = "Fewer rounds or a lower goal would make it smaller."
        return _unsolved(problem, str(reason), fix)
    except InputError as error:
        # Trying every choice ("free play") reaches states that the file's strategies never do.
        # A division by zero there, say, is no fault of the file.
        return _unsolved(problem, f"free play can come to a point where {error.cause}")
    # If the file lists no choices, they are guessed from the moves that its strategies make.
    return replace(best, is_guessed=rules.choices_guessed and len(rules.choices) > 1)


def _unsolved(problem: BestPlay, reason: str, fix: str = "") -> BestPlay:
    why = f"The best play was not worked out, because {reason}. {fix}"
    return replace(problem, unsolved=why.rstrip())


def _without_answer(parts: list[Part], words: Words) -> BestPlay:
    """The problem that some parts pose, with no answer yet."""
    part = parts[0]
    names = tuple(part.name for part in parts)
    if len(part.players) == 2 and part.goal:
        return BestPlay("race", names, "First player's chance when both play their best")
    if part.is_match:
        return BestPlay("match", names, "Best chance of winning the match")
    if part.goal:
        return BestPlay("turns", names, f"Fewest {words.rounds} to the goal, on average")
    if _turns_differ(part):
        return BestPlay("mean", names, f"Best average total over {part.rounds} {words.rounds}")
    return BestPlay("mean", names, f"Best average per {words.round}")


def _check_can_be_solved(part: Part) -> None:
    """Raise NoBestPlay for a kind of game that no method here covers."""
    rules = part.rules
    if hidden := rules.hidden_behind([*rules.expressions, *choice_expressions(rules)]):
        raise NoBestPlay(f"the player would have to guess at '{hidden[0].name}', which is hidden")
    # With no turn.choices, the strategies' moves are taken as always allowed. That is unsafe for a
    # move that sets a variable, which the player could then set at will.
    if rules.choices_guessed and any(move.sets for move in rules.moves):
        raise NoBestPlay(
            "some moves set a variable, and the file does not say when a player may make them. "
            "List the legal moves in turn.choices"
        )
    if part.goal and len(part.players) <= 2:
        if "round" in _names_read(rules):
            raise NoBestPlay("the game is a race whose rules change from round to round")
        if part.is_match and rules.round_start:  # `opponent` is the total as the round began
            raise NoBestPlay("the game is a race in which player 2 does not see the latest turn")


def _solve(parts: list[Part], words: Words, problem: BestPlay) -> BestPlay | None:
    """The problem with its answer filled in; None if there turns out to be nothing to choose."""
    part = parts[0]
    players = range(len(part.players))
    if len(players) > 2:
        return replace(problem, replies=tuple(best_reply_to_all(part, p) for p in players))
    if part.is_match and part.goal:
        return two_player_race(parts, part.goal(part.rules.inputs), words, problem)
    if part.is_match:
        return replace(problem, replies=tuple(best_match_reply(part, p, words) for p in players))
    solo = _best_solo(part, words)
    if solo is None:
        return None
    value, policy = solo
    compared = {}
    for solo_part in parts:
        if earned := _earned_by_strategy(solo_part):
            compared[solo_part.players[0].label] = earned
    return replace(problem, value=value, policy=policy, compared=tuple(compared.items()))


def _best_solo(part: Part, words: Words) -> tuple[Expectation, Policy] | None:
    if part.goal:
        return solo_race(part, part.goal(part.rules.inputs), words)
    if _turns_differ(part):
        return best_total(part.rules, part.rounds or 1, words)
    return best_mean_of_turn(part.rules)


def _earned_by_strategy(part: Part) -> Expectation | None:
    """What a solo part's own strategy gets, on average, by the measure of its problem.

    That is the turns to a goal; or the total, if turns differ; or else the score of one round.
    """
    solution = solve(part)
    if isinstance(solution, TooLarge):
        return None
    rounds = part.rounds or 1
    turn_scores = solution.turns[0].scores
    # Only a part with a goal or several games has `results`: the distribution of a whole game. Its
    # `turn_scores` cover just the first round. If those are fractions then every round plays alike,
    # so they give the total exactly. Any other part's `turn_scores` cover all its rounds.
    first_round_gives_exact_total = not part.goal and is_exact(turn_scores)
    if solution.results and not first_round_gives_exact_total:
        game_mean = mean(solution.results)
    else:
        game_mean = rounds * mean(turn_scores)
    if part.goal or _turns_differ(part):
        return as_expectation(game_mean)
    return as_expectation(game_mean / rounds)


def _check_is_unbeaten(best: BestPlay, *, lowest_wins: bool) -> None:
    """Raise NoBestPlay if one of the file's strategies does better, by moves not in its choices."""
    lower_is_better = best.kind == "turns" or lowest_wins
    does_better = []
    for label, earned in best.compared:
        if best.value and _beats(earned, best.value, lower_is_better=lower_is_better):
            does_better.append(f"'{label}'")
    for reply in best.replies:  # a player's chance to win: `before` by strategy, `wins` at best
        if reply.before and _beats(reply.before, reply.wins, lower_is_better=False):
            does_better.append(reply.name)
    if does_better:
        # The strategy either makes a move that is not listed, or starts with fewer dice than the
        # `fewest` key of its pool allows. The message gives the fix for both.
        raise NoBestPlay(
            f"{does_better[0]} does better than any play that the file allows. "
            "List all of its moves in turn.choices. If it starts a turn with only some of the "
            "dice, allow that with the key 'fewest' under [dice]"
        )


def _beats(one: Expectation, other: Expectation, *, lower_is_better: bool) -> bool:
    if same(one, other):
        return False
    return one.value < other.value if lower_is_better else one.value > other.value
