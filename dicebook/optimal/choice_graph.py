"""Make one graph of a turn's `Choices`, with its nodes in order for backward induction.

There are three kinds of node, numbered in this order:

1. Endings, from 0: the scores on which the turn can end. Their values are given.
2. Throws, from `first_throw`: chance nodes, each worth the mean of where it lands.
3. Forks, from `first_fork`: decision nodes, each worth the best of its options.

In Pig, the throw with 10 points leads to the ending 0 and to the forks with 12 to 16 points. The
fork with 14 points leads to the ending 14 (hold) and to the throw with 14 points (roll).

`Choices` calls the table just after a roll a "situation". One with a single option needs no fork,
and is just the node that it leads to. Situations with the same options share a fork. The choice of
how many dice to start with is a fork too.

`Choices` numbers its throws, situations and endings from 0 each, and writes ending n as `~n`, which
is negative. Such a number is a "target", and is converted to a node here. Turns from several
standings, which it calls "contexts", lie side by side in the same graph.

The nodes are sorted into layers, each of which reads only earlier ones, so that a layer is one
array operation. That is a topological sort, done on arrays because a graph can have millions of
edges, and because it must go on where the turn has a loop.
"""

from typing import NamedTuple

import numpy as np

from dicebook.optimal.choices import Choices, is_ending
from dicebook.simulation.encoding import Column, Matrix
from dicebook.simulation.limits import TURN, check_steps
from dicebook.simulation.markov_chain import Transitions
from dicebook.simulation.matrices import distinct


class Layer(NamedTuple):
    """Throws, or forks, whose values can be worked out together."""

    nodes: Column
    leads_to: Matrix
    """A row for each of `nodes`: the nodes that it leads to, padded by repeating the first."""
    chances: Matrix | None
    """The chance of each entry of `leads_to`, and 0 for padding. None in a layer of forks."""


def padded(owners: Column, size: int) -> tuple[Matrix, Matrix]:
    """Lay out a ragged list as a rectangle, given the owner of each entry, in rising order.

    It returns the places of each owner's entries, padded by repeating the first, and which of them
    are real. The owners 0, 0, 1 give [[0, 1], [2, 2]] and [[True, True], [True, False]].
    """
    counts = np.bincount(owners, minlength=size)
    cells = size * int(counts.max(initial=0))
    check_steps(cells / 2, TURN)  # refuses a huge turn; half is an allowance for the padding
    offsets = np.arange(counts.max(initial=1))
    is_real = offsets < counts[:, None]
    firsts = counts.cumsum() - counts
    return firsts[:, None] + np.where(is_real, offsets, 0), is_real


class ChoiceGraph:
    """The nodes and edges of a turn's `Choices`."""

    def __init__(self, choices: Choices) -> None:
        self.choices = choices
        self.ending_contexts, self.ending_scores = choices.endings.rows
        """For each ending: its context, and its score as an integer that `decode` reads."""
        self.first_throw = len(choices.endings)
        self.first_fork = self.first_throw + len(choices.throws)

        situation_count = len(choices.situations)
        nodes, self.forks = self._find_forks(*self._options_with_starts())
        """`forks[node - first_fork]`: its options' nodes in rising order, so a stop is first."""
        self.situation_nodes = nodes[:situation_count]
        self.start_nodes = nodes[situation_count:]
        """For each context, the node at which the turn begins."""
        self.size = self.first_fork + len(self.forks)

        # A landing goes by chance from a throw to its target: a situation, or a forced ending.
        throw, target, chance = choices.landings
        landing_nodes = np.where(is_ending(target), ~target, nodes[target.clip(0)])
        self.landings = Transitions()
        """From each throw, by `node - first_throw`, to the nodes that it can land on."""
        self.landings.add(throw, landing_nodes, chance)

        self.has_loops = False
        self.layers = self._sort_into_layers()
        self.work = sum(layer.leads_to.size for layer in self.layers) + self.first_throw
        """The sums and comparisons in one pass over the graph."""

    def is_fork(self, nodes: Column) -> Column:
        """Whether the player has a choice at each node."""
        return nodes >= self.first_fork

    def node_of_target(self, target: Column) -> Column:
        """The node that each option leads to, from its target: a throw, or `~n` for ending n."""
        return np.where(is_ending(target), ~target, self.first_throw + target)

    def _options_with_starts(self) -> tuple[Column, Column]:
        """The situation of each option, and the node that it leads to.

        The start of each context counts as one more situation, whose options are its first throws.
        """
        options, first_throws = self.choices.options, self.choices.starts
        context_count, throws_to_each = first_throws.shape
        starts = len(self.choices.situations) + np.arange(context_count).repeat(throws_to_each)
        option_nodes = self.node_of_target(np.append(options.target, first_throws))
        return np.append(options.situation, starts), option_nodes

    def _find_forks(self, situation: Column, option_node: Column) -> tuple[Column, Matrix]:
        """The node of each situation and the options of each fork, given a list of all options."""
        pairs = np.stack([situation, option_node])
        in_order, _ = distinct(pairs)  # sorted by situation and then node, without repeats
        situation, option_node = pairs[:, in_order]
        places, is_real = padded(situation, size=int(situation[-1]) + 1)
        options = option_node[places]  # a row for each situation
        is_fork = is_real.sum(axis=1) > 1
        # Group equal lists of options: one example of each group, and the group of each list.
        examples, fork = distinct(options[is_fork].T)
        nodes = options[:, 0].copy()  # right for the situations that have one option
        nodes[is_fork] = self.first_fork + fork
        return nodes, options[is_fork][examples]

    def _sort_into_layers(self) -> list[Layer]:
        """Again and again, take every node that leads only to nodes already taken."""
        throw, landing, _ = self.landings.of(np.arange(len(self.choices.throws)))
        fork = np.arange(self.first_fork, self.size).repeat(self.forks.shape[1])
        # Every edge. One "waits" while neither of its two nodes has been taken.
        source = np.append(self.first_throw + throw, fork)
        target = np.append(landing, self.forks)
        is_done = np.arange(self.size) < self.first_throw
        layers = []
        while not is_done.all():
            waits = ~is_done[target] & ~is_done[source]
            source, target = source[waits], target[waits]
            is_ready = ~is_done
            is_ready[source] = False
            if is_ready.any():
                nodes = np.flatnonzero(is_ready)
            else:
                self.has_loops = True
                nodes = self._break_loop(source, target)
            is_done[nodes] = True
            layers += self._layers_of(nodes)
        return layers

    def _break_loop(self, source: Column, target: Column) -> Column:
        """The nodes to take early when loops leave none ready, given the edges that still wait.

        Find the throws that come latest in the turn. Take the forks that they wait for or, if
        there are none, the throws themselves. A node taken early reads some values before they have
        been worked out. Either way those are the values of throws, never of forks, so the solver
        need only guess and iterate on throws.
        """
        from_throw = ~self.is_fork(source)
        source, target = source[from_throw], target[from_throw]
        # A throw's depth is the earliest roll of the turn that it can be.
        depths = self.choices.depths.all[source - self.first_throw]
        is_deepest = depths == depths.max()
        source, target = source[is_deepest], target[is_deepest]
        forks = target[self.is_fork(target)]
        return np.unique(forks if len(forks) else source)

    def _layers_of(self, nodes: Column) -> list[Layer]:
        """One layer for the forks among some nodes, and a few for the throws."""
        layers = []
        forks = nodes[self.is_fork(nodes)]
        if len(forks):
            layers.append(Layer(forks, self.forks[forks - self.first_fork], None))
        # Throws go together if their numbers of landings are within a factor of 4: less padding.
        throws = nodes[~self.is_fork(nodes)] - self.first_throw
        powers_of_4 = np.log2(self.landings.counts[throws]).astype(int) // 2
        for power in np.unique(powers_of_4):
            alike = throws[powers_of_4 == power]
            source, target, chance = self.landings.of(alike)
            places, is_real = padded(source, len(alike))
            chances = np.where(is_real, chance[places], 0)
            layers.append(Layer(self.first_throw + alike, target[places], chances))
        return layers
