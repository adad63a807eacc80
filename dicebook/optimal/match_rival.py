"""List the scores that a rival with a fixed strategy can make in a match, from each standing.

The standings come in a `TotalsGrid`, as the other player sees them: the grid's own total is that
player's. In a "grid of leads" it is that player's lead, so 34 against 30 is held as 4 against 0.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dicebook.exact.turn_table import TurnTable
from dicebook.game.model import Part
from dicebook.optimal.choice_graph import padded
from dicebook.optimal.totals_grid import TotalsGrid, TurnChances, strategy_chances
from dicebook.simulation.encoding import Matrix
from dicebook.simulation.seat import Seat


class RivalTurn(NamedTuple):
    """The scores that the rival can make from each standing of a grid, and their chances.

    Both are indexed `[n, standing]`, for the nth possible score. Spare entries have no chance.
    """

    scores: Matrix
    chances: Matrix

    @classmethod
    def of(cls, turn: TurnChances, standings: int) -> "RivalTurn":
        # `places[standing, n]` is the index in `turn` of a standing's nth score. A standing with
        # fewer scores than another is padded with entries that are not real.
        places, is_real = padded(turn.standing, standings)
        return cls(turn.score[places].T, np.where(is_real, turn.chance[places], 0).T)


class Rival:
    """The player in one seat of a part, who keeps to their strategy."""

    def __init__(self, part: Part, seat: int) -> None:
        without_figures = replace(part, figures=())  # only the scores matter here
        self._table = TurnTable(Seat(without_figures, seat))
        self._known_leads = range(0)
        self._turn_at_known_leads: RivalTurn | None = None

    @property
    def needs_only_lead(self) -> bool:
        """Whether the rival plays alike from all totals with the same lead."""
        return self._table.seat.batch.needs_only_lead

    def turn(self, grid: TotalsGrid, round_: int = 1) -> RivalTurn:
        """The rival's turn from every standing of a grid."""
        return RivalTurn.of(strategy_chances(self._table, grid, round_, as_other=True), grid.size)

    def turn_at_leads(self, grid: TotalsGrid, round_: int) -> RivalTurn:
        """As `turn`, for a grid of leads. If the rounds are alike, one wide grid serves many."""
        if "round" in self._table.seat.reads:
            return self.turn(grid, round_)
        leads = grid.own_range
        known, turn = self._known_leads, self._turn_at_known_leads
        if turn is None or leads[0] not in known or leads[-1] not in known:
            margin = 2 * len(leads)  # generous, so that the next rounds' leads fall within it too
            known = range(leads.start - margin, leads.stop + margin)
            turn = self.turn(TotalsGrid(grid.unit, known))
            self._known_leads, self._turn_at_known_leads = known, turn
        wanted = slice(leads.start - known.start, leads.stop - known.start)
        return RivalTurn(turn.scores[:, wanted], turn.chances[:, wanted])
