"""Declare a function and how its arguments are handed to it.

Every function takes the Frame first. Each parameter after that is one of:

    value   an Array
    range   an Area; a single value comes as an Area of one cell
    array   an Area too, and inside this argument operators work on whole ranges
    lazy    Code, which the function runs only if it needs the result
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from dicebook.evaluator.arrays.boxing import Array

MOST_ARGUMENTS = 255

Implementation = TypeVar("Implementation", bound=Callable[..., Array])


class Function(NamedTuple):
    run: Callable[..., Array]
    required: list[str]
    optional: list[str]
    repeated: list[str]

    def parameters(self, count: int) -> list[str] | None:
        """The parameters for so many arguments, or None if it does not take that many."""
        extra = count - len(self.required)
        if extra < 0 or count > MOST_ARGUMENTS:
            return None
        if self.repeated and extra % len(self.repeated) == 0:
            return self.required + self.repeated * (extra // len(self.repeated))
        return self.required + self.optional[:extra] if extra <= len(self.optional) else None


FUNCTIONS: dict[str, Function] = {}


def function(
    names: str, required: str = "", optional: str = "", repeated: str = ""
) -> Callable[[Implementation], Implementation]:
    """Register a function under one or more names."""

    def register(run: Implementation) -> Implementation:
        for name in names.split():
            FUNCTIONS[name] = Function(run, required.split(), optional.split(), repeated.split())
        return run

    return register
