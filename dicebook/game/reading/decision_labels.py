"""Give each different move and ending of a turn a label of its own, such as "re-roll both".

After each roll the sheet shows the decision's label, and its formulas act on that label. So one
label must never stand for two things, even in different capitals.
"""

from dicebook.game.reading.entry import Entry
from dicebook.game.turn_model import CUT_OFF


class DecisionLabels:
    """The labels given so far. Those for a stop, and for a turn that is cut off, are reserved."""

    def __init__(self, stop_label: str) -> None:
        self._meanings: dict[str, object] = {stop_label.lower(): "stop", CUT_OFF: CUT_OFF}
        """What each label stands for, by the label in lower case."""

    def claim(self, entry: Entry, default: str, meaning: object) -> str:
        """Return the label for `meaning`, which is a move or an ending's score.

        `entry` is the file's `label` key, and is false if that was left out. If the file's label is
        taken, that is an error. If the default is, it gets a number: "turn over (2)".
        """
        label = entry.label() if entry else default
        number = 1
        while self._means_something_else(label, meaning):
            if entry:
                cause = f"the label '{label}' already stands for something else"
                raise entry.error(cause, "give each different ending and move its own label.")
            number += 1
            label = f"{default} ({number})"
        self._meanings[label.lower()] = meaning
        return label

    def _means_something_else(self, label: str, meaning: object) -> bool:
        key = label.lower()
        return key in self._meanings and self._meanings[key] != meaning
