"""Find where a turn can go, and whether it must end, if the player takes only some of the options.

A turn goes round this cycle until it comes to an ending:

    throw --- a landing, by chance ---> situation --- an option, by choice ---> throw

In Pig, a throw with 10 points may land in the situation with 14, whose options are roll and hold.

Throws and situations are each numbered from 0. `landings` and `Options` are parallel arrays:
landing i leads from `throw[i]` to `target[i]`, and option i from `situation[i]` to `target[i]`.
A target is the number of a situation or a throw, or is negative for an ending.
"""

import numpy as np

from dicebook.optimal.choices import Choices, Options, is_ending
from dicebook.simulation.encoding import Column


def situations_met(choices: Choices, starts: Column, options: Options) -> Column:
    """For each situation, whether play from the throws in `starts` can come to it."""
    landings = choices.landings
    goes_on = ~is_ending(landings.target)
    throw, situation = landings.throw[goes_on], landings.target[goes_on]
    rerolls = options.only(~is_ending(options.target))
    is_thrown = np.zeros(len(choices.throws), bool)
    is_met = np.zeros(len(choices.situations), bool)
    throws_reached = starts
    while not is_thrown[throws_reached].all():
        is_thrown[throws_reached] = True
        is_met[situation[is_thrown[throw]]] = True
        throws_reached = rerolls.target[is_met[rerolls.situation]]
    return is_met


def can_go_on_for_ever(choices: Choices, options: Options) -> bool:
    """Whether some way to pick among the options keeps a turn from ever ending.

    At first every throw is suspected of being in an endless loop. A throw is cleared if it can
    land on an ending, or in a situation where no option leads to a suspect. The throws that are
    never cleared form such a loop.
    """
    landings = choices.landings
    rerolls = options.only(~is_ending(options.target))
    is_suspect = np.ones(len(choices.throws), bool)
    while True:
        leads_to_suspect = np.zeros(len(choices.situations), bool)
        leads_to_suspect[rerolls.situation[is_suspect[rerolls.target]]] = True
        escapes = ~_at_targets(leads_to_suspect, landings.target, at_ending=False)
        cleared = landings.throw[escapes & is_suspect[landings.throw]]
        if not len(cleared):
            return bool(is_suspect.any())
        is_suspect[cleared] = False


def are_quickest(choices: Choices, options: Options) -> Column:
    """Which options lie on a shortest path to an ending. Any mix of those does end the turn."""
    landings = choices.landings
    # The fewest rolls in which the turn can end, with luck, by the Bellman-Ford method.
    from_throw = np.full(len(choices.throws), np.inf)
    while True:
        after_option = _at_targets(from_throw, options.target, at_ending=0)
        from_situation = np.full(len(choices.situations), np.inf)
        np.minimum.at(from_situation, options.situation, after_option)
        after_landing = _at_targets(from_situation, landings.target, at_ending=0)
        before = from_throw.copy()
        np.minimum.at(from_throw, landings.throw, 1 + after_landing)
        if (from_throw == before).all():
            return np.asarray(after_option == from_situation[options.situation])


def _at_targets(entries: Column, targets: Column, at_ending: float) -> Column:
    """Look up each target in an array by throw or by situation. An ending gets `at_ending`."""
    return np.where(is_ending(targets), at_ending, entries[targets.clip(0)])
