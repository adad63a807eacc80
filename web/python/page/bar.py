"""Turn dicebook's steps of progress into one bar for a whole job."""

from collections.abc import Callable

import msgspec

from dicebook.progress import Progress

Tell = Callable[[str], None]
"""Sends the page a message in JSON. web/src/results.ts has the kinds, in `FromWorker`."""

_LEFT_AFTER_A_STEP = 0.7


class Bar:
    """How much of a job is done, from 0 to 1. It never goes back."""

    def __init__(self, tell: Tell) -> None:
        self._tell = tell
        self._done = 0.0

    def say(self, kind: str, **details: object) -> None:
        self._tell(msgspec.json.encode({"kind": kind, **details}).decode())

    def show(self, step: str, done: float) -> None:
        self._done = max(self._done, done)
        self.say("progress", step=str(step), done=self._done)

    def steps_only(self, step: str, done: float) -> None:
        """Name each step of a job whose length cannot be foreseen, and leave the bar as it is."""
        self.show(step, 0)

    def between(self, start: float, end: float) -> Progress:
        """Give the progress for a stage of the job, which fills the bar from `start` to `end`.

        Nobody knows how many steps the stage will take, so each fills a share of what is left.
        The result is called with a step's name and how much of that step is done, from 0 to 1.
        Halfway through the third step, 0.7 ** 2.5 of the stage is left.
        """
        steps: list[str] = []

        def progress(step: str, done: float) -> None:
            if step not in steps:
                steps.append(step)
            left = _LEFT_AFTER_A_STEP ** (steps.index(step) + done)
            self.show(step, end - left * (end - start))

        return progress
