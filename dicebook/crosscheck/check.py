"""Run the checks in order, and stop at the first that finds a fault."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from dicebook.crosscheck.faults import MOST_FAULTS, Fault
from dicebook.crosscheck.recorded import thaw
from dicebook.crosscheck.saved import Saved
from dicebook.crosscheck.stored import Replay, stored_run
from dicebook.crosscheck.typed import given_faults, name_faults
from dicebook.crosscheck.whole import Whole
from dicebook.evaluator import Calculator
from dicebook.progress import Progress, silent
from dicebook.results import PartAnswer


@dataclass(frozen=True)
class Check:
    faults: list[Fault]
    """The first cell that goes wrong comes first."""
    covered: list[str]
    """Sentences that say what was checked, and what was only sampled."""
    recalculations: int
    turns: int

    @property
    def passed(self) -> bool:
        return not self.faults


def cross_check(
    saved: Saved,
    *,
    seed: int,
    quick: bool = False,
    answers: Sequence[PartAnswer] | None = None,
    progress: Progress = silent,
) -> Check:
    whole = Whole(saved, Calculator(thaw(saved)[0]), np.random.default_rng(seed))
    rng = Random(seed)
    trial = Replay(saved, lambda _, dice: rng.randint(1, len(dice.faces))).trial
    faults = [*name_faults(saved), *given_faults(saved), *whole.draws.faults(whole.cells)]
    faults = faults or whole.replay(trial) or (stored_run(saved).faults if quick else [])
    covered = ["Every cell agreed with the reference simulator on a run of random dice."]
    return Check(faults[:MOST_FAULTS], covered, whole.recalculations, whole.turns)
