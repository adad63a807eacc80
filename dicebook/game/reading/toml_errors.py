"""Explain a TOML syntax error to a game's author, by guessing at the slip on its line.

For `weights = [1/6, 5/6]`, tomllib says "Unclosed array". This says "a fraction needs quotes".
"""

import re

from dicebook.errors import InputError
from dicebook.game.place import Place

_CURLY_QUOTES = re.compile(r"(^|[=\[,])\s*[“”‘’„]|[”“]\s*($|[,}\]])")
_BARE_FRACTION = re.compile(r"[=\[,]\s*\d+\s*/\s*\d")
_KEY_WITH_A_SPACE = re.compile(r"\s*[\w.]+ +\w[\w ]*=")


def explain_toml_error(message: str, text: str, file: str) -> InputError:
    """Reword tomllib's message, such as "Invalid value (at line 3, column 9)", with a fix."""
    problem, _, position = message.partition(" (at ")
    at_line = re.search(r"line (\d+)", position)
    last_line = len(text.rstrip().split("\n"))
    place = Place(file, int(at_line[1]) if at_line else last_line)
    line = text.split("\n")[place.line - 1]
    outside_quotes = re.sub(r'"[^"]*"', "", line)

    if _CURLY_QUOTES.search(line):
        return place.error("curly quotes cannot start or end a text", 'use straight quotes (").')
    if line.lstrip().startswith("```"):
        return place.error("the backticks are not part of the file", "delete the lines with ```.")
    is_repeated = any(word in problem for word in ("twice", "overwrite", "Duplicate"))
    if is_repeated:
        return place.error("this key or section is given twice", "remove or rename one.")
    if line.count("{") > line.count("}"):
        return place.error("a { is not closed on its line", "keep each { ... } on one line.")
    if _BARE_FRACTION.search(outside_quotes):
        return place.error("a fraction needs quotes", 'write it like "1/6", or as a decimal.')
    if problem.startswith("Expected '=' after a key") and _KEY_WITH_A_SPACE.match(line):
        return place.error("a name cannot hold a space", "write it like full_house, with a label.")
    if problem == "Invalid value":
        fix = 'put words and expressions in quotes, as in score = "a + b"; true is in lower case.'
    else:
        fix = "check the quotes, commas and brackets here and on the line above."
    return place.error(f"this is not valid TOML ({problem.lower()})", fix)
