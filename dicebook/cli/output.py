"""Print a command's result, as JSON or for people."""

import json
import math
import sys
from dataclasses import asdict, is_dataclass


def finish(result: object, as_json: bool) -> None:
    for warning in getattr(result, "warnings", []):
        print(f"dicebook: warning: {warning}", file=sys.stderr)
    if as_json:
        print(json.dumps(_plain(result), indent=1))
    else:
        from dicebook.cli.screen import show

        show(result)


def _plain(value: object) -> object:
    """What JSON can hold. Paths and fractions become text."""
    match value:
        case _ if is_dataclass(value) and not isinstance(value, type):
            return _plain(asdict(value))
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case float():
            return value if math.isfinite(value) else None
        case int() | str() | None:
            return value
    return str(value)
