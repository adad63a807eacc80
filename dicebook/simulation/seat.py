"""Decide what one player does after each of many rolls, and note what their figures need.

A `Seat` is one player of one part. `decide` gives each roll its next "throw", which is the dice and
variables just before another roll, or else its "ending", which is how the turn came out. The rules
that all players share are applied by a `Batch`. Throws and endings are held in integer matrices
indexed `[field, row]`, with one to a row. An ending's fields are:

    context   the number of the standing and inputs that the turn began with
    score     what the turn scored
    notes     each value that some figure needs from the last roll. For the figure
              `share = "outcome == 'double'"`, the note is whether that holds.

An "end" is something else: one of the game's `ends`, such as Pig's `die == 1`, which finish a turn
whatever the player wants. A "scope" holds an array of values for each name that can be read.
`evaluate(expression, scope, mask)` is right only in the rows of the mask, and fails in no other.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dicebook.game.evaluation import Expression
from dicebook.game.expression import Name, walk
from dicebook.game.model import Figure, Part
from dicebook.game.turn_model import STANDING_NAMES
from dicebook.rules.turn import cannot_stop, too_few_cards
from dicebook.simulation.batch import NO_END, Batch
from dicebook.simulation.encoding import Column, Matrix, column_of
from dicebook.simulation.expressions import Columns, evaluate
from dicebook.simulation.matrices import stack
from dicebook.simulation.pool_functions import as_column
from dicebook.simulation.throws import CONTEXT, ROLL, Rolls

SCORE, NOTES = 1, 2
"""The field of an ending that has its score, and the first that has a note."""


class Endings(NamedTuple):
    """How each of many turns ended."""

    table: Matrix
    """Some endings, which many turns may share."""
    rows: Column
    """For each turn, its row of the table."""

    @property
    def scores(self) -> Column:
        return self.field(SCORE)

    def field(self, field: int) -> Column:
        """One field of each turn's ending."""
        return np.asarray(self.table[field].take(self.rows))

    def only(self, turns: Column) -> "Endings":
        """The endings of some of the turns."""
        return Endings(self.table, self.rows[turns])


class Decided(NamedTuple):
    """What follows each of many rolls."""

    goes_on: Column
    throws: Matrix
    """A row for each roll that goes on."""
    endings: Matrix
    """A row for each of the others."""


class _Moves(NamedTuple):
    """What the strategy does after each of many rolls."""

    statuses: Matrix
    """`[die, roll]`: what becomes of each die. ROLL means that it is rolled again.

    After a roll with no move every entry is 0, which is not ROLL, so the turn stops.
    """
    new_values: Columns
    """The variables that some move sets."""
    rule: Column
    """The number of the rule that made the move."""


class Seat:
    """Decides as one player does, and remembers which ends and rules have applied."""

    def __init__(
        self,
        part: Part,
        player: int,
        figures: Sequence[Figure] | None = None,
        swept: str | None = None,
    ) -> None:
        """`figures` are those wanted, if not all the part's. `swept` names an input that varies."""
        self.rules = part.rules
        self.strategy = part.players[player]
        if part.is_series:
            figures = ()  # its figures are of whole games
        elif figures is None:
            figures = part.figures
        self.figures = [figure for figure in figures if figure.player == player]
        notes = [note for figure in self.figures for note in _notes(figure)]
        self.notes = list(dict.fromkeys(notes))
        self.ending_fields = NOTES + len(self.notes)
        self.batch = Batch(part.rules, [*self.strategy.expressions, *self.notes], swept)
        self.reads = self.batch.names & STANDING_NAMES
        """The names of the standing that this player's turn depends on."""
        self._ends_met: set[int] = set()
        self._rules_met: set[int] = set()
        # Each end's label, and then the label for stopping, which NO_END (-1) picks as an index.
        self._labels = column_of([*(end.label for end in self.rules.ends), self.rules.stop_label])

    @property
    def met(self) -> tuple[frozenset[int], frozenset[int]]:
        """The numbers of the ends, and of the strategy's rules, that have applied so far."""
        return frozenset(self._ends_met), frozenset(self._rules_met)

    def start(self, contexts: Columns, size: int) -> Matrix:
        """The first throw in each of `size` contexts."""
        counts = {name: evaluate(count, contexts) for name, count in self.strategy.first}
        return self.batch.start(contexts, size, counts)

    def decide(self, rolls: Rolls) -> Decided:
        """What happens after each roll, by the rules and then the strategy."""
        end, scores = self.batch.ends(rolls)
        no_end = end == NO_END
        times_met = np.bincount(end[~no_end])  # by the number of the end
        self._ends_met.update(np.flatnonzero(times_met).tolist())
        moves = self._follow_strategy(rolls, no_end & self.batch.may_go_on(rolls))
        goes_on = np.asarray((moves.statuses == ROLL).any(axis=0))
        stops = no_end & ~goes_on
        # A move may set variables, and a stop is scored with their new values.
        rolls = self.batch.with_values(rolls, moves.new_values, stops)
        if stops.any():
            np.copyto(scores, self._stop_scores(rolls, stops), where=stops)
        endings = self._endings(rolls, end, scores, ~goes_on)
        if not goes_on.any():
            no_throws = rolls.throws[:, :0]
            return Decided(goes_on, no_throws, endings)
        throws = self.batch.next_throws(rolls, moves.statuses)
        self._check_decks(throws, moves.rule)
        throws, endings = throws.compress(goes_on, axis=1), endings.compress(~goes_on, axis=1)
        return Decided(goes_on, throws, endings)

    def _follow_strategy(self, rolls: Rolls, undecided: Column) -> _Moves:
        """Apply the first rule that holds, after each roll that leaves the player a choice."""
        statuses = np.zeros(rolls.sides.shape, dtype=np.int64)
        new_values: dict[str, Column] = {}
        rule_numbers = np.zeros(rolls.size, np.int8)
        for number, rule in enumerate(self.strategy.rules):
            applies = undecided
            if rule.when:
                applies = undecided & evaluate(rule.when, rolls.scope, undecided)
            if not applies.any():
                continue
            self._rules_met.add(number)
            undecided = undecided & ~applies
            if rule.move:
                after = self.batch.statuses_after(rule.move, rolls, applies)
                np.copyto(statuses, after, where=applies)
                np.copyto(rule_numbers, number, where=applies)
                for name, new in self.batch.new_values(rule.move, rolls, applies).items():
                    old = new_values.get(name, rolls.scope[name])
                    new_values[name] = np.where(applies, new, old)
        return _Moves(statuses, new_values, rule_numbers)

    def _stop_scores(self, rolls: Rolls, stops: Column) -> Column:
        if self.rules.score is None:
            raise cannot_stop(self.strategy, self.batch.shown(rolls, int(stops.argmax())))
        return evaluate(self.rules.score, rolls.scope, stops)

    def _endings(self, rolls: Rolls, end: Column, scores: Column, is_over: Column) -> Matrix:
        """A row for each roll, which means something only where the turn is over."""
        scope = {**rolls.scope, "score": scores, "outcome": self._labels[end]}
        notes = [as_column(evaluate(note, scope, is_over)) for note in self.notes]
        return stack([rolls.throws[CONTEXT], scores, *notes], rolls.size)

    def _check_decks(self, throws: Matrix, rule_numbers: Column) -> None:
        """Raise InputError if a move draws more cards than are left."""
        for deck in self.rules.decks_drawn_again:
            lacking = self.batch.layout.lack_cards(deck, throws)
            if lacking.any():
                raise too_few_cards(self.strategy.rules[rule_numbers[lacking.argmax()]], deck)

    def value(self, figure: Figure, endings: Endings, other: Column | None = None) -> Column:
        """A figure's value for each turn. `other` is the best other score in the same round."""
        noted = {note: endings.field(NOTES + self.notes.index(note)) for note in _notes(figure)}
        if other is None or not needs_other(figure):
            return noted[figure.expression]
        scope = {"other": other}  # here each note is one of the figure's other names
        for note, column in noted.items():
            (name,) = note.names
            scope[name] = column
        return evaluate(figure.expression, scope)


def needs_other(figure: Figure) -> bool:
    """Whether a figure compares the player with the others."""
    return "other" in figure.expression.names


def _notes(figure: Figure) -> list[Expression]:
    """What to note for a figure as the turn ends: usually its own value.

    One that compares players must wait for the round to end, so each name in it is noted instead.
    """
    if not needs_other(figure):
        return [figure.expression]
    return [
        replace(figure.expression, tree=node)
        for node in walk(figure.expression.tree)
        if isinstance(node, Name) and node.name != "other"
    ]
