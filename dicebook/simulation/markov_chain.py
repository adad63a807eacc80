"""An absorbing Markov chain whose states are worked out only when play reaches them.

States are rows of integers, numbered as they are met. The absorbing states, where play is over,
are called endings and are numbered apart. A distribution over states is two arrays: the numbers
of the states, and the chance of each. A `Matrix` of rows is stored as `[field, row]`.

In a turn of Pig, a state is the total so far and an ending is the score. `step` moves a
distribution on by one roll, and adds it to the `visits` of its states. `absorbed` then gives the
chance of each score: the visits to each state, times the chance of ending from there.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from dicebook.simulation import limits
from dicebook.simulation.encoding import Column, Matrix
from dicebook.simulation.matrices import GrowingArray, RowIndex, distinct, ranges

StateNumbers = Column
"""Some states, each given by its number."""
StateRows = Matrix
"""Some states, each given in full as a row of integers."""


class Transitions:
    """A sparse transition matrix: for each source, the targets that it leads to and their chances.

    The transitions of one source lie together, as in the compressed sparse row format.
    """

    def __init__(self) -> None:
        self._first = GrowingArray(np.intp)  # by source, where in `_targets` its transitions begin
        self._counts = GrowingArray(np.intp)  # by source, how many it has
        self._targets = GrowingArray(np.intp)
        self._chances = GrowingArray(float)
        self._last_gathered: _Gathered | None = None

    def __len__(self) -> int:
        return len(self._targets)

    @property
    def counts(self) -> Column:
        """How many transitions each source has."""
        return self._counts.all

    def make_room(self, sources: int) -> None:
        """Allow for this many sources. The new ones have no transitions yet."""
        self._first.grow_to(sources)
        self._counts.grow_to(sources)

    def add(self, source: Column, target: Column, chance: Column) -> None:
        """Add all the transitions of some new sources. Those between the same pair become one."""
        if not len(source):
            return
        # Group the transitions that have the same source and target, and keep one of each group.
        kept, group = distinct(np.stack([source, target]))
        source = source[kept]  # now in rising order
        starts = np.flatnonzero(np.diff(source, prepend=-1))  # each source's first transition
        self.make_room(int(source[-1]) + 1)
        self._first.all[source[starts]] = len(self) + starts
        self._counts.all[source[starts]] = np.diff(starts, append=len(source))
        self._targets.extend(target[kept])
        self._chances.extend(np.bincount(group, chance))

    def of(self, sources: Column) -> tuple[Column, Column, Column]:
        """Each transition of these sources: its source's place among them, target and chance."""
        counts = self.counts[sources]
        wanted = ranges(self._first.all[sources], counts)
        places = np.arange(len(sources)).repeat(counts)
        return places, self._targets.all[wanted], self._chances.all[wanted]

    def carry(self, sources: Column, chances: Column) -> tuple[Column, Column]:
        """Multiply a distribution by the matrix: the targets reached, and the chance of each."""
        gathered = self._gather(sources)
        flows = chances.repeat(gathered.counts) * gathered.chances
        carried = np.bincount(gathered.offsets, flows)
        reached = carried.nonzero()[0]
        return reached + gathered.lowest_target, carried[reached].astype(float, copy=False)

    def _gather(self, sources: Column) -> "_Gathered":
        """Collect the transitions of some sources.

        The last answer is kept, since a turn with a loop is soon in the same states at each roll.
        """
        key = (len(self), sources.tobytes())
        if self._last_gathered is None or self._last_gathered.key != key:
            counts = self.counts[sources]
            wanted = ranges(self._first.all[sources], counts)
            targets = self._targets.all[wanted]
            lowest = int(targets.min()) if len(targets) else 0
            chances = self._chances.all[wanted]
            self._last_gathered = _Gathered(key, counts, lowest, targets - lowest, chances)
        return self._last_gathered


class _Gathered(NamedTuple):
    """The transitions of some sources, with each target as an offset from the lowest.

    The offsets keep `np.bincount` from making an entry for every state below those reached.
    """

    key: tuple[int, bytes]
    """The size of the matrix and the sources, when these were collected."""
    counts: Column
    lowest_target: int
    offsets: Column
    chances: Column


class Exits(NamedTuple):
    """Every way to leave some states."""

    source: Column
    """For each way, the place of its state among those asked about."""
    chance: Column
    goes_on: Column
    """Whether it leads to another state, and not to an ending."""
    states: StateRows
    """A row for each way that goes on."""
    endings: Matrix
    """A row for each of the others."""


class MarkovChain(ABC):
    """A chain of a turn or of a game. A subclass says, in `exits`, where its states lead."""

    def __init__(self, what: str, state_fields: int, ending_fields: int) -> None:
        self.what = what
        """`limits.TURN` or `limits.GAME`, for the message when the chain grows too large."""
        self.states = RowIndex(state_fields)
        self.endings = RowIndex(ending_fields)
        self.to_states = Transitions()
        self.to_endings = Transitions()
        self._explored = GrowingArray(bool)
        self._visits = GrowingArray(float)

    @abstractmethod
    def exits(self, states: StateRows) -> Iterable[Exits]:
        """Every way to leave these states, in batches small enough to fit in memory."""

    @property
    def explored(self) -> Column:
        """For each state, whether its transitions are known."""
        return self._explored.all

    @property
    def visits(self) -> Column:
        """For each state, the expected number of times that play has left it so far."""
        return self._visits.all

    @property
    def every_state(self) -> StateNumbers:
        return np.arange(len(self.states))

    def add(self, states: StateRows) -> StateNumbers:
        """Add the states that are new, and return the number of every one."""
        numbers = self.states.add(states)
        size = len(self.states)
        limits.check_states(size, self.what)
        self._explored.grow_to(size)
        self._visits.grow_to(size)
        self.to_states.make_room(size)
        self.to_endings.make_room(size)
        return numbers

    def explore(self, states: StateNumbers) -> None:
        """Work out where these states lead, if that is not yet known."""
        new = states[~self.explored[states]]
        if not len(new):
            return
        for exits in self.exits(self.states.rows[:, new]):
            source = new[exits.source]
            goes_on, ends = exits.goes_on, ~exits.goes_on
            self.to_states.add(source[goes_on], self.add(exits.states), exits.chance[goes_on])
            self.to_endings.add(source[ends], self.endings.add(exits.endings), exits.chance[ends])
            self.explored[source] = True
            limits.check_steps(len(self.to_states) + len(self.to_endings), self.what)

    def step(self, states: StateNumbers, chances: Column) -> tuple[StateNumbers, Column]:
        """The distribution one step later, without the play that has ended."""
        self.explore(states)
        self.visits[states] += chances
        return self.to_states.carry(states, chances)

    def absorbed(self) -> tuple[Column, Column]:
        """The endings that play has come to so far, and the chance of each."""
        return self.to_endings.carry(self.every_state, self.visits)

    def trapped(self) -> StateNumbers:
        """The states from which no ending can be reached. An unexplored state may yet end."""
        source, target, _ = self.to_states.of(self.every_state)
        can_end = (self.to_endings.counts > 0) | ~self.explored
        while can_end[target].any():  # spread backwards from the states that can end
            leads_to_an_end = can_end[target]
            can_end[source[leads_to_an_end]] = True
            in_doubt = ~can_end[source]
            source, target = source[in_doubt], target[in_doubt]
        return np.flatnonzero(~can_end)

    def finish(self, states: StateNumbers, chances: Column) -> None:
        """Add every visit still to come from this distribution, in a fully explored chain.

        With the transition matrix Q, those visits solve the linear equations (I - Qᵀ) v = chances.
        """
        size = len(self.states)
        source, target, chance = self.to_states.of(self.every_state)
        equations = np.eye(size)
        equations[target, source] -= chance
        self.visits[:] += np.linalg.solve(equations, np.bincount(states, chances, size))
