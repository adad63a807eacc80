"""The callback through which a slow job reports its progress, such as to a progress bar."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with the name of a step and the share of it that is done, from 0 to 1."""


def silent(step: str, done: float) -> None:
    """Show no progress."""
