"""Match text against Excel's wildcards, for COUNTIF, the lookups and SEARCH."""

import re
from collections.abc import Callable
from functools import lru_cache


def has_wildcards(text: str) -> bool:
    return "*" in text or "?" in text or "~" in text


@lru_cache(maxsize=1024)
def wildcard_matcher(pattern: str) -> Callable[[str], bool]:
    """A test of lower-case text. `*` is any run of characters, `?` is one, and `~` escapes."""
    pieces = [""]  # regular expressions for what lies between the stars
    for token in re.findall(r"~[*?~]|.", pattern.lower(), re.DOTALL):
        if token == "*":
            pieces.append("")
        elif token == "?":
            pieces[-1] += "."
        else:
            pieces[-1] += re.escape(token[-1])
    # Each middle piece keeps its first match, or a pattern of many stars could take for ever.
    middle = "".join(f"(?>.*?{piece})" for piece in pieces[1:-1])
    last = f".*{pieces[-1]}" if len(pieces) > 1 else ""
    expression = re.compile(pieces[0] + middle + last, re.DOTALL)
    return lambda text: expression.fullmatch(text) is not None
