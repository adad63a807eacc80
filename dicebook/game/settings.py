"""A game's settings and inputs: the two kinds of value that a user can adjust.

A setting, such as the number of sides, is fixed when the workbook is built. So in the game's
expressions, its value has already replaced its name. An input, such as the total at which a player
stops, is a cell that can be edited within a range. So it stays a name.
"""

from dataclasses import dataclass

from dicebook.game.expression import Number, Value, show

UNLIMITED = "unlimited"
"""The value of the `rerolls` setting that puts no limit on them."""
STANDINGS = {
    "current": "Players see totals that include the turns already taken in this round.",
    "round-start": "Players see the totals as they stood when the round began.",
}
"""What each value of the `standings` setting means."""
_REROLLS: dict[Value, str] = {
    UNLIMITED: "There is no limit on re-rolls: the strategy applies again after each one.",
    0: "A turn has no re-rolls: the first roll stands.",
    1: "A turn has at most one re-roll, and its result stands.",
}


@dataclass(frozen=True)
class _Adjustable:
    """What a setting and an input have in common."""

    name: str
    label: str

    @property
    def is_unlabelled(self) -> bool:
        """Whether its label is only its name."""
        return self.label.lower() == self.name.lower()


@dataclass(frozen=True)
class Setting(_Adjustable):
    """A value that is fixed when the workbook is built, such as the number of sides."""

    value: Value
    readings: tuple[Value, ...]
    """The values that ambiguous rules could mean, such as 1 or unlimited re-rolls. Often none.

    Reports compare them, and marking accepts each.
    """

    @property
    def in_words(self) -> str:
        """The value in force, for a reader who has not seen the game file."""
        return "as the round began" if self.value == "round-start" else show(self.value)

    @property
    def meaning(self) -> str:
        """The value in force, as a sentence."""
        if self.name == "standings":
            return STANDINGS[str(self.value)]
        if self.name == "rerolls":
            return _REROLLS.get(self.value, f"A turn has at most {self.value} re-rolls.")
        return f"{self.label}: {show(self.value)}."


@dataclass(frozen=True)
class Input(_Adjustable):
    """A number in a cell that can be edited, with the range that is allowed."""

    value: Number
    low: Number | None
    high: Number | None
    whole: bool

    @property
    def called(self) -> str:
        """What a sentence calls it: k, if its label is like "Limit (k)"; or else the label."""
        is_in_label = f"({self.name})" in self.label or self.is_unlabelled
        return self.name if is_in_label else f"'{self.label}'"

    def allows(self, number: Number) -> bool:
        return in_range(number, self.low, self.high, whole=self.whole)


def in_range(number: Number, low: Number | None, high: Number | None, *, whole: bool) -> bool:
    """Whether a number is allowed. A bound of None is no bound."""
    if whole and number.denominator != 1:
        return False
    return (low is None or number >= low) and (high is None or number <= high)


def describe_range(low: Number | None, high: Number | None, *, whole: bool) -> str:
    """Put a range into words, such as "a whole number from 2 to 12"."""
    noun = "a whole number" if whole else "a number"
    if low is not None and high is not None:
        return f"{noun} from {show(low)} to {show(high)}"
    if low is not None:
        return f"{noun} from {show(low)} up"
    if high is not None:
        return f"{noun} up to {show(high)}"
    return noun
