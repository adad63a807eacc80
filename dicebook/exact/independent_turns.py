"""Solve a player whose turns are all alike, because they ignore the round and the totals.

One turn's Markov chain then gives every figure, in fractions if the chain is small.

Counting rolls is the one difficulty. A turn that loops has few states, but with the roll number
in its state it has endlessly many, and no fractions. So the count is left out of the chain where
possible, and read from the chain's `tail`: the chance of still going after each roll. Rolling
until a 6 has one state, and the tail 1, 5/6, 25/36... A figure of the rolls is solved that way for
up to 20,000 of them, and so is a "waiting game", which scores its number of rolls.

A `Seat` is one player's rules and strategy. An "ending" is one way for the turn to finish: its
score, and what the seat's figures need of the last roll. `seat.value` gives a figure's value at
each ending, and a figure that `needs_other` also reads the best rival's score in the same round.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dicebook.exact.distribution import Chance, Distribution, chances_of, distribution_of, in_floats
from dicebook.exact.in_fractions import turn_in_fractions
from dicebook.exact.solution import FigureDistribution, TurnDistribution
from dicebook.game import limits
from dicebook.game.evaluation import Expression
from dicebook.game.expression import Call, Constant, Kind, Name, Node, Number, walk
from dicebook.game.model import Figure, Part
from dicebook.rules.turn import Standing
from dicebook.simulation.encoding import Column, column_of
from dicebook.simulation.expressions import Columns, evaluate
from dicebook.simulation.limits import GAME, TURN, TooLarge, check_steps
from dicebook.simulation.seat import Endings, Seat, needs_other
from dicebook.simulation.state_merging import EVERY_ROLL, rolls_told_apart
from dicebook.simulation.turn_chain import TRUNCATION, TurnChain

_ROLL = Name("roll", Kind.NUMBER)
_SCORE = Name("score", Kind.NUMBER)
_ROUNDING = 1e-14  # a relative fall in the tail that is no more than the error of floats
_LONGEST_WAIT = 20 * limits.ROLLS
_MOST_FRACTION_PAIRS = 10_000  # of an ending and another score; more are multiplied as floats


def as_columns(standing: Standing) -> Columns:
    """One standing, as values that all rows share."""
    return {name: column_of([value]) for name, value in standing._asdict().items()}


OPENING = as_columns(Standing())


def standing_read(part: Part, player: int) -> frozenset[str]:
    """Those of "round", "banked" and "opponent" that a player's turn reads, and that can change."""
    has_later_rounds = part.rounds != 1
    sees_earlier_player = player > 0 and not part.rules.round_start
    can_change = set()
    if has_later_rounds:
        can_change |= {"round", "banked"}
    if part.is_match and (has_later_rounds or sees_earlier_player):
        can_change.add("opponent")
    return part.names_used(player) & can_change


def scores_of_turn(part: Part, player: int, standing: tuple[int, int, int]) -> dict[Number, float]:
    """The chance of each score in one turn, from this round, bank and opponent's total."""
    turn = OneTurn(part, player, [], as_columns(Standing(*standing)))
    return in_floats(distribution_of(turn.endings.scores, turn.chances))


class OneTurn:
    """Each way that a turn can end, with its chance and with what some figures need of it."""

    def __init__(
        self,
        part: Part,
        player: int,
        figures: Sequence[Figure],
        standing: Columns = OPENING,
        most_rolls: int = limits.ROLLS,
    ) -> None:
        self.seat = Seat(part, player, figures)
        context = self.seat.batch.contexts(standing)  # with the inputs, and what follows from both
        self._chain = chain = TurnChain(self.seat, context, size=1, most_rolls=most_rolls)
        reached, self.chances = chain.absorbed()  # the numbers of the endings that play comes to
        self.endings = Endings(chain.endings.rows, reached)
        self.lost = chain.lost
        """The chance that was left out, if the turn had to be cut off."""
        self.tail = chain.tail
        self.steps = chain.spent
        """How many ways to roll were worked through, as a measure of the cost."""
        self.mean_rolls: Chance | None = None if chain.lost else float(chain.visits.sum())
        if exact := turn_in_fractions(chain):
            self.chances = np.array([exact.endings[n] for n in reached.tolist()], dtype=object)
            self.mean_rolls = exact.mean_rolls

    def figure(self, figure: Figure, best_other: Distribution | None) -> FigureDistribution:
        """A figure's distribution, given that of the best other score in the round."""
        if best_other is None or not needs_other(figure):
            values = self.seat.value(figure, self.endings)
            return FigureDistribution.of(values, self.chances, self.lost)
        # Pair each ending with each other score.
        own, other = self.chances, chances_of(best_other)
        check_steps(len(own) * len(other), GAME)
        only_one_has_fractions = own.dtype != other.dtype
        if only_one_has_fractions or len(own) * len(other) > _MOST_FRACTION_PAIRS:
            own, other = own.astype(float), other.astype(float)
        endings = self.endings.only(np.arange(len(own)).repeat(len(other)))
        values = self.seat.value(figure, endings, np.tile(column_of(best_other), len(own)))
        return FigureDistribution.of(values, np.outer(own, other).ravel(), self.lost)

    def figure_of_rolls(self, figure: Figure) -> FigureDistribution:
        """The distribution of a figure that reads the number of rolls, which no state holds.

        The seat must have been given the figure's `_ingredients`, so that each ending has those.
        """
        if ingredients := _ingredients(figure):
            rolls, ending, chances = self._chain.endings_by_roll()
            endings = Endings(self._chain.endings.rows, ending)
            scope = {needed.name: self.seat.value(needed, endings) for needed in ingredients}
        else:
            (rolls, chances), scope = self.lengths(), {}
        values = evaluate(figure.expression, {**scope, "roll": rolls})
        return FigureDistribution.of(values, chances, lost=self.tail[-1])

    def lengths(self) -> tuple[Column, Column]:
        """Each number of rolls that the turn can take, and its chance."""
        chances = -np.diff(self.tail)
        possible = np.flatnonzero(chances > _ROUNDING * np.array(self.tail[:-1]))
        return possible + 1, chances[possible]


class IndependentPlayer:
    """The scores and the figures of a player whose every turn is alike."""

    def __init__(self, part: Part, player: int) -> None:
        is_waiting_game = _is_waiting_game(part)
        if is_waiting_game:
            part = _with_rolls_for_scores(part)
        self._figures = []
        if not part.is_series:
            self._figures = [figure for figure in part.figures if figure.player == player]
        # A figure such as `10 * roll` counts rolls. The others are "plain", and share one chain.
        counting = [figure for figure in self._figures if _counts_rolls(part, figure)]
        plain = [figure for figure in self._figures if figure not in counting]
        # Most of those that count are worked out afterwards, from when the turn ends.
        self._from_tail = [figure for figure in counting if _can_count_afterwards(part, figure)]
        plain += [needed for figure in self._from_tail for needed in _ingredients(figure)]

        reads_the_tail = is_waiting_game or bool(self._from_tail)
        most_rolls = _LONGEST_WAIT if reads_the_tail else limits.ROLLS
        self._turn = turn = OneTurn(part, player, plain, most_rolls=most_rolls)
        needs_whole_tail = is_waiting_game or not all(map(_is_mean_rolls, self._from_tail))
        if needs_whole_tail and turn.tail[-1] > TRUNCATION:
            raise TooLarge(TURN, f"can last for more than {_LONGEST_WAIT:,} rolls")

        # The rest need a second chain, which does count the rolls.
        counting = [figure for figure in counting if figure not in self._from_tail]
        self._counted_turn = OneTurn(part, player, counting) if counting else turn

        if is_waiting_game:
            scores = distribution_of(*turn.lengths())
        else:
            scores = distribution_of(turn.endings.scores, turn.chances)
        ends_met, rules_met = turn.seat.met  # which ends and which strategy rules ever applied
        self.turns = TurnDistribution(scores, turn.tail, ends_met, rules_met, turn.steps)
        self.lost = turn.lost
        """The chance that truncation left out of one turn."""

    def figures(self, best_other: Distribution | None) -> dict[str, FigureDistribution]:
        """Each figure's distribution, given that of the best other score in a round.

        Without `best_other`, the figures that compare players are left out.
        """
        return {
            figure.name: self._figure(figure, best_other)
            for figure in self._figures
            if best_other is not None or not needs_other(figure)
        }

    def _figure(self, figure: Figure, best_other: Distribution | None) -> FigureDistribution:
        if figure in self._from_tail:
            found = self._turn.figure_of_rolls(figure)
        elif figure in self._turn.seat.figures:
            found = self._turn.figure(figure, best_other)
        else:
            found = self._counted_turn.figure(figure, best_other)
        # The tail is in floats, but the mean number of rolls may be known as a fraction.
        if _is_mean_rolls(figure) and self._turn.mean_rolls:
            return replace(found, mean=self._turn.mean_rolls, lost=0.0)
        return found


def _is_mean_rolls(figure: Figure) -> bool:
    return figure.expression.tree == _ROLL and figure.is_additive


def _can_count_afterwards(part: Part, figure: Figure) -> bool:
    """Whether a figure needs only the number of rolls and the turn's ending, each by itself."""
    if needs_other(figure):
        return False
    return not any(_counts_rolls(part, needed) for needed in _ingredients(figure))


def _ingredients(figure: Figure) -> list[Figure]:
    """A figure for each name but `roll` that this one reads: for `score / roll`, just `score`."""
    nodes = dict.fromkeys(walk(figure.expression.tree))
    return [
        replace(figure, name=node.name, expression=replace(figure.expression, tree=node))
        for node in nodes
        if isinstance(node, Name) and node != _ROLL
    ]


def _is_waiting_game(part: Part) -> bool:
    """Whether a turn always scores its number of rolls, and there is no limit on those."""
    scores = [end.score for end in part.rules.ends]
    if part.rules.score:
        scores.append(part.rules.score)
    return not part.rules.most_rolls and all(score.tree == _ROLL for score in scores)


def _with_rolls_for_scores(part: Part) -> Part:
    """Rewrite a waiting game so that it scores 0, and its figures read `roll` for `score`."""

    def zero(score: Expression) -> Expression:
        return replace(score, tree=Constant(0, Kind.NUMBER))

    def in_rolls(node: Node) -> Node:
        if isinstance(node, Call):
            return replace(node, arguments=tuple(map(in_rolls, node.arguments)))
        return _ROLL if node == _SCORE else node

    ends = tuple(replace(end, score=zero(end.score)) for end in part.rules.ends)
    stop_score = zero(part.rules.score) if part.rules.score else None
    figures = []
    for figure in part.figures:
        expression = replace(figure.expression, tree=in_rolls(figure.expression.tree))
        figures.append(replace(figure, expression=expression))
    rules = replace(part.rules, ends=ends, score=stop_score)
    return replace(part, rules=rules, figures=tuple(figures))


def _counts_rolls(part: Part, figure: Figure) -> bool:
    """Whether a figure tells all numbers of rolls apart, like `10 * roll` but not `roll == 1`."""
    names = part.rules.names_behind([figure.expression])
    behind = [quantity.expression for quantity in part.rules.quantities if quantity.name in names]
    return rolls_told_apart([figure.expression, *behind], part.rules.inputs) == EVERY_ROLL
