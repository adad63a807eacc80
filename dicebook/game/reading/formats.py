"""Read a game file's `format` number, and treat the file as strictly as that format asks.

Format 2 refuses some "traps" that format 1 allowed, because each can give a wrong answer unseen:

- A variable that reads another without saying which of its values. In format 1 it gets the new one.
- A setting or input that nothing reads.
- A number where a comparison was likely meant, as in `a and b == 6`. In format 1 it holds unless 0.
- Dice that are likely not the ones meant, such as a hand of cards that are all put back.

traps.py finds them. Both formats are read into the same model, so a file in format 1 needs no
converting: its traps just become warnings.
"""

from collections.abc import Iterable

from dicebook.errors import InputError
from dicebook.game import limits
from dicebook.game.reading.entry import Entry

_LARGEST_FORMAT_NUMBER = 10**6


def read_format(entry: Entry) -> int:
    """Read the number, and refuse a format that is newer than this dicebook."""
    if not entry:
        raise entry.error("this key is missing", f"start the file with format = {limits.FORMAT}.")
    number = entry.whole(1, _LARGEST_FORMAT_NUMBER)
    if number > limits.FORMAT:
        cause = f"the file is in format {number}, and this dicebook reads up to {limits.FORMAT}"
        raise entry.error(cause, "install a newer dicebook.")
    return number


def refuse_or_warn(document: Entry, traps: Iterable[InputError]) -> tuple[str, ...]:
    """Raise the first of some traps. For a file in format 1, word them as warnings instead."""
    warnings = []
    for trap in traps:
        if read_format(document["format"]) > 1:
            raise trap
        warnings.append(str(trap))
    return tuple(dict.fromkeys(warnings))
