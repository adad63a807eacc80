"""A table of how one player's turn ends from any standing, filled in as standings come up.

Standings from which the turn plays alike form a class. The turn's Markov chain is solved once for
each class, and only the chances of its endings are kept. "Hold at 20" in Pig ignores the standing,
so it has one class. "Roll again if behind" has two.

An "ending" is one way for a turn to finish: its score, and whatever else the figures need of it.
"""

from itertools import zip_longest

import numpy as np

from dicebook.exact.distribution import Distribution
from dicebook.exact.solution import TurnDistribution
from dicebook.simulation.encoding import Column
from dicebook.simulation.expressions import Columns, apply
from dicebook.simulation.limits import GAME, check_steps
from dicebook.simulation.markov_chain import Transitions
from dicebook.simulation.matrices import GrowingArray
from dicebook.simulation.seat import Endings, Seat
from dicebook.simulation.standing_classes import StandingClasses
from dicebook.simulation.throws import CONTEXT
from dicebook.simulation.turn_chain import TurnChain


class TurnTable:
    """For each standing class met so far, the endings of a player's turn and their chances."""

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.lost = 0.0
        """The most chance that truncation left out of any one turn."""
        self._classes = StandingClasses(seat.batch)
        self._endings = GrowingArray(fields=seat.ending_fields)
        self._class_to_endings = Transitions()
        self._tail = [1.0]  # the highest chance of needing more than 0, 1, 2... rolls
        self._spent = 0  # the rolls worked through, in all the chains

    def turns(self, standings: Columns, size: int) -> tuple[Column, Endings, Column]:
        """Each way that a turn can end from each of `size` standings.

        It returns, for each way: the standing's place among those given, the ending, its chance.
        """
        if self.seat.batch.needs_only_lead and "opponent" in self.seat.reads:
            # 30 against 34 then plays as 0 against 4 does, which makes far fewer classes.
            behind = apply("-", standings["opponent"], standings["banked"])
            standings = {**standings, "banked": np.zeros(1, dtype=np.int64), "opponent": behind}
        classes = np.broadcast_to(self._classes.of(standings, on_new=self._add_classes), size)
        ways_to_end = self._class_to_endings.counts[classes].sum()
        check_steps(ways_to_end, GAME)  # raises TooLarge if they are too many to list
        source, ending, chance = self._class_to_endings.of(classes)
        return source, self.endings(ending), chance

    def endings(self, numbers: Column) -> Endings:
        """Some of the endings met so far, by their numbers."""
        return Endings(self._endings.all, numbers)

    def summary(self, scores: Distribution) -> TurnDistribution:
        """The given scores, with the lengths of the turns solved so far and the rules they met."""
        ends_met, rules_met = self.seat.met
        return TurnDistribution(scores, self._tail, ends_met, rules_met, self._spent)

    def _add_classes(self, contexts: Columns, size: int) -> None:
        """Solve the turn for some new classes, given the names' values at one standing of each.

        It is called before `_classes` numbers them, so they will be numbered from its length on.
        """
        chain = TurnChain(self.seat, contexts, size, self._spent)
        reached, chances = chain.absorbed()
        endings = chain.endings.rows[:, reached]  # indexed [field, ending]
        # An ending's CONTEXT field says which of the new classes it belongs to. The chain numbers
        # its classes and endings from 0. Here they follow those already known.
        classes = len(self._classes) + endings[CONTEXT]
        ending_numbers = len(self._endings) + np.arange(len(reached))
        self._class_to_endings.add(classes, ending_numbers, chances)
        self._endings.extend(endings)
        self._spent = chain.spent
        self.lost = max(self.lost, chain.lost)
        self._tail = [max(pair) for pair in zip_longest(self._tail, chain.tail, fillvalue=0.0)]
