"""List every way that a turn can go, by chance and by choice: a Markov decision process.

In Pig, with 10 points so far in the turn:

    throw           landing        situation       option     target
    about to roll   a 4 (1/6) ---> 14 points ----> roll ----> the throw with 14 points
    with 10 points                           `---> hold ----> the ending that scores 14
                    a 1 (1/6) ------------------------------> the ending that scores 0

- A "situation" is the table just after a roll, as far as it can matter to the player's choice.
- A "landing" goes by chance from a throw to a situation, or to an ending if the rules force one.
- An "option" goes by choice from a situation to a throw or an ending.
- An "ending" is a score, and the context in which it was made.
- A "context" is a standing from which the turn begins. Several are listed side by side.

Throws, situations and endings are each numbered from 0. The "target" of a landing or an option is
the number of what it leads to. To tell endings apart, ending n is written `~n`, which is negative.

Many throws are handled at once, in the integer matrix that `simulation/throws.py` describes. A
`Batch` applies the rules to it, and `Rolls` holds the tables that result. A die's "status" there
says whether it is to be rolled, kept, set aside or out.

The player may make any of `turn.choices`, and start with any allowed number of dice. A move that
needs more cards than are left is not allowed.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from dicebook.optimal.allowed_moves import AllowedMoves
from dicebook.optimal.choice_rules import (
    dice_matter,
    pools_read_only_in_play,
    reads_previous_values,
)
from dicebook.optimal.free_picks import MovesMade
from dicebook.optimal.search_limits import NoBestPlay
from dicebook.simulation.batch import NO_END, Batch
from dicebook.simulation.encoding import Column, Matrix, as_floats
from dicebook.simulation.every_roll import land_in_every_way
from dicebook.simulation.expressions import EVERY_ROW, Columns
from dicebook.simulation.limits import TURN, TooLarge, check_steps
from dicebook.simulation.matrices import GrowingArray, RowIndex, distinct, pick, stack
from dicebook.simulation.throws import CONTEXT, OUT, ROLL, ROLLS, Rolls, is_fixed

STOP = -1
"""In place of the number of one of the rules' choices."""
_MOST_THROWS = 100_000


def is_ending(target: Column) -> Column:
    """Whether each target is an ending, whose number is then `~target`."""
    return target < 0


class Landings(NamedTuple):
    """Where throws lead by chance. Each array has an entry for each landing."""

    throw: Column
    target: Column
    """A situation or an ending."""
    chance: Column


class Options(NamedTuple):
    """What the player may do in some situations. Each array has an entry for each option."""

    situation: Column
    target: Column
    """A throw or an ending."""
    choice: Column
    """The number of one of the rules' choices, or STOP."""
    picked: Column
    """For a move such as `keep = "any"`, the encoded faces of the dice picked."""

    def only(self, wanted: Column) -> "Options":
        """The options for which `wanted` is true."""
        return Options(*(field[wanted] for field in self))


class Horizon(NamedTuple):
    """Where to stop exploring a turn that could go on without limit."""

    rolls: int
    """After this many rolls, a move is left out if it leads to a throw not yet seen."""
    stop_score: Column | None = None
    """For each context, a score on which the player must stop, such as one that wins the game."""


class Choices:
    """Every throw, landing, situation and option of a turn, in each of `size` contexts."""

    def __init__(self, batch: Batch, contexts: Columns, size: int, horizon: Horizon) -> None:
        self.batch = batch
        self.contexts = contexts
        self._horizon = horizon
        self._allowed = AllowedMoves(batch)
        self.dice_matter = dice_matter(batch.rules)
        self._reads_previous_values = reads_previous_values(batch)
        """Whether a situation must include the throw before it."""

        self.throws = RowIndex(batch.layout.fields)
        self.situations = RowIndex(
            2 * batch.layout.fields if self._reads_previous_values else batch.layout.fields
        )
        self.endings = RowIndex(2)
        """A context and a score."""
        self._landings = GrowingArray(fields=2)  # throw and target
        self._landing_chances = GrowingArray(float)
        self._options = GrowingArray(fields=len(Options._fields))
        self.example_throws = GrowingArray()
        """For each situation, one throw that leads to it."""
        self.example_sides = GrowingArray(fields=len(batch.rules.single_dice))
        """For each situation, the sides on which that throw's dice land."""
        self.depths = GrowingArray()
        """For each throw, the earliest roll that it can be."""
        self.is_cut = False
        """Whether the horizon left out any move."""
        self.rolls_listed = 0
        """How many rolls have been worked through, which counts against the limit on steps."""

        self.starts = self._add_first_throws(size)
        """`starts[context]`: the throws that the player may begin with."""
        self._explore()

    @property
    def landings(self) -> Landings:
        throw, target = self._landings.all
        return Landings(throw, target, self._landing_chances.all)

    @property
    def options(self) -> Options:
        return Options(*self._options.all)

    def _add_first_throws(self, size: int) -> Matrix:
        """Add a first throw for each context and each allowed number of dice in each pool."""
        pools = self.batch.rules.dice
        allowed_counts = []
        for dice in pools:
            most = dice.count_with(self.batch.rules.inputs)
            allowed_counts.append(range(min(dice.fewest, most), most + 1))
        starts = []
        for mix in product(*allowed_counts):
            counts = {dice.name: np.array([count]) for dice, count in zip(pools, mix, strict=True)}
            starts.append(self.throws.add(self.batch.start(self.contexts, size, counts)))
        return np.stack(starts, axis=1)

    def _explore(self) -> None:
        """Search breadth first, until no new throw comes up."""
        depth = 0
        while len(self.depths) < len(self.throws):  # a throw gets its depth when it is explored
            if len(self.throws) > _MOST_THROWS:
                raise TooLarge(TURN, f"has more than {_MOST_THROWS:,} states when play is free")
            depth += 1
            new = np.arange(len(self.depths), len(self.throws))
            self.depths.extend(np.full(len(new), depth))
            throws = self.throws.rows[:, new]
            # Advice may name a hand, so hands that score alike must not be merged.
            lots = land_in_every_way(
                self.batch, throws, self.contexts, self.rolls_listed, every_hand=True
            )
            at_horizon = depth >= self._horizon.rolls
            for source, chance, rolls in lots:
                self.rolls_listed += rolls.size
                self._add_landings(new[source], chance, rolls, at_horizon=at_horizon)

    def _add_landings(
        self, throw: Column, chance: Column, rolls: Rolls, *, at_horizon: bool
    ) -> None:
        """Note where some rolls lead, given the throw and the chance of each.

        Once the search is `at_horizon`, no new throw may be added.
        """
        end, scores = self.batch.ends(rolls)  # an "end" forces a stop, as a 1 does in Pig
        no_end = end == NO_END
        may_choose = no_end & self.batch.may_go_on(rolls)
        is_out_of_rolls = no_end & ~may_choose
        scores = np.where(no_end, self._allowed.stop_scores(rolls, is_out_of_rolls), scores)
        target = np.empty(rolls.size, dtype=np.intp)
        target[~may_choose] = self._add_endings(rolls, scores, ~may_choose)

        first_new = len(self.situations)
        target[may_choose] = self.situations.add(self._situations(rolls)[:, may_choose])
        examples = _one_roll_into_each_new_situation(target, first_new)
        if len(examples):
            self.example_throws.extend(throw[examples])
            self.example_sides.extend(rolls.sides[:, examples])
            self._add_options(target[examples], rolls.only(examples), at_horizon=at_horizon)
        self._note_landings(throw, target, chance)

    def _note_landings(self, throw: Column, target: Column, chance: Column) -> None:
        """Note one landing for the rolls with the same throw and target, summing their chances."""
        landings = np.stack([throw, target])
        examples, groups = distinct(landings)
        self._landings.extend(landings[:, examples])
        self._landing_chances.extend(np.bincount(groups, chance))

    def _situations(self, rolls: Rolls) -> Matrix:
        """The situation after each roll, laid out as the throw in which every die is kept."""
        statuses = self.batch.all_kept(rolls)
        if not self.dice_matter:
            statuses = np.zeros_like(statuses)  # so that rolls differing only in their dice merge
        situations = self.batch.next_throws(rolls, statuses)
        situations[ROLLS] = rolls.scope["roll"]  # `next_throws` caps the count, often at 0
        return np.vstack([situations, rolls.throws]) if self._reads_previous_values else situations

    def _add_endings(self, rolls: Rolls, scores: Column, is_over: Column) -> Column:
        """The target of each of the rolls that end the turn."""
        return ~self.endings.add(np.stack([rolls.throws[CONTEXT, is_over], scores[is_over]]))

    def _add_options(self, situation: Column, rolls: Rolls, *, at_horizon: bool) -> None:
        """Note every option in some new situations, given a roll of each."""
        rules = self.batch.rules
        may_stop = self._allowed.may_stop(rolls)
        may_move = self._may_move(rolls, may_stop)
        has_move, stops_by_move = self._add_moves(situation, rolls, may_move, at_horizon=at_horizon)
        must_move = rules.score is None and not at_horizon
        if must_move and not has_move.all():
            reason = "turn.choices leaves no move after some rolls, and stopping has no score"
            raise NoBestPlay(reason)
        stops = may_stop | stops_by_move | ~has_move
        endings = self._add_endings(rolls, self._allowed.stop_scores(rolls, stops), stops)
        self._note_options(situation[stops], endings, STOP, picked=0)

    def _may_move(self, rolls: Rolls, may_stop: Column) -> Column:
        """Whether to list moves after each roll: not if stopping gets the horizon's score."""
        if self._horizon.stop_score is None:
            return np.ones(rolls.size, dtype=bool)
        enough = self._horizon.stop_score[rolls.throws[CONTEXT]]
        falls_short = as_floats(self._allowed.stop_scores(rolls, may_stop)) < enough
        return np.asarray(~may_stop | falls_short)

    def _add_moves(
        self, situation: Column, rolls: Rolls, may_move: Column, *, at_horizon: bool
    ) -> tuple[Column, Column]:
        """Note an option for each move. Say which rolls got one, and which can stop by a move.

        A move that rolls no die and sets no variable, such as keeping every die, is just a stop.
        It is left for the caller to note, so that stopping is listed only once.
        """
        has_move = np.zeros(rolls.size, dtype=bool)
        stops_by_move = np.zeros(rolls.size, dtype=bool)
        for number, choice in enumerate(self.batch.rules.choices):
            for made in self._allowed.ways_to_move(choice, rolls, may_move):
                target, is_allowed = self._targets(made, at_horizon=at_horizon)
                if not made.move.sets:
                    is_a_stop = is_allowed & is_ending(target)
                    stops_by_move[made.source[is_a_stop]] = True
                    is_allowed = is_allowed & ~is_a_stop
                source = made.source[is_allowed]
                picked = pick(made.picked, is_allowed)
                self._note_options(situation[source], target[is_allowed], number, picked)
                has_move[source] = True
        return has_move, stops_by_move

    def _note_options(
        self, situation: Column, target: Column, choice: int, picked: Column | int
    ) -> None:
        self._options.extend(stack([situation, target, choice, picked], len(situation)))
        check_steps(len(self._options), TURN)

    def _targets(self, made: MovesMade, *, at_horizon: bool) -> tuple[Column, Column]:
        """Where each move leads, and whether it is allowed. If not, its target means nothing.

        A move that rolls some dice leads to a throw. It is not allowed if a deck lacks the cards,
        or if the search is at the horizon and the throw would be a new one.

        A move that rolls none, such as keeping every die, leads to an ending. It is not allowed if
        the game has no score for stopping.
        """
        batch = self.batch
        goes_on = np.asarray((made.statuses == ROLL).any(axis=0))
        stops = ~goes_on if batch.rules.score else np.zeros_like(goes_on)
        new_values = batch.new_values(made.move, made.rolls, EVERY_ROW)
        rolls = batch.with_values(made.rolls, new_values, stops)
        target = np.zeros(rolls.size, dtype=np.intp)
        target[stops] = self._add_endings(rolls, self._allowed.stop_scores(rolls, stops), stops)

        throws = batch.next_throws(rolls, _without_unread_dice(batch, made.statuses))
        for deck in batch.rules.decks_drawn_again:
            goes_on &= ~batch.layout.lack_cards(deck, throws)
        if at_horizon:
            target[goes_on] = self.throws.find(throws[:, goes_on])
        else:
            target[goes_on] = self.throws.add(throws[:, goes_on])
        beyond_horizon = goes_on & (target < 0)  # `find` gives -1 for a throw not yet seen
        self.is_cut |= bool(beyond_horizon.any())
        return target, stops | (goes_on & ~beyond_horizon)


def _one_roll_into_each_new_situation(target: Column, first_new: int) -> Column:
    """Choose an example roll of each new situation. Any one is enough to list its options."""
    # Situations are numbered as they are met, and endings are negative, so only a situation just
    # added has a target this high.
    rolls_into_new = np.flatnonzero(target >= first_new)
    one_of_each, _ = distinct(target[None, rolls_into_new])
    return np.asarray(rolls_into_new[one_of_each])


def _without_unread_dice(batch: Batch, statuses: Matrix) -> Matrix:
    """The statuses, with OUT for set-aside dice that nothing reads, so that more throws merge."""
    merged = statuses.copy()
    for dice in pools_read_only_in_play(batch):
        pool = batch.rules.spans[dice.name]
        is_aside_or_out = is_fixed(statuses[pool])
        merged[pool] = np.where(is_aside_or_out, OUT, statuses[pool])
    return merged
