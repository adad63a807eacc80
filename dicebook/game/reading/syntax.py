"""Parse the text of an expression into Python's syntax tree. Nothing in it is ever run.

The habits of spreadsheets and word processors are first respelt as Python, so that
"=a ≤ 2 AND b <> 3" is read as "a <= 2 and b != 3".
"""

import ast
import keyword
import re
import warnings

from dicebook.game import limits
from dicebook.game.place import Place

KEYWORDS = frozenset({"and", "or", "not", "if", "else", "in", "True", "False"})
"""Those of Python's that game files use. Any other, such as `def`, can be a name."""
# Python would refuse a die called `def`, so it is parsed as `_def`. No name in a file starts so.
_MARK = "_"
_MARKED = {word: _MARK + word for word in keyword.kwlist if word not in KEYWORDS}
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_IN_PYTHON = {
    "<>": "!=",
    "=": "==",
    "≠": "!=",
    "≤": "<=",
    "≥": ">=",
    "×": "*",
    "−": "-",
    "–": "-",
    "AND": "and",
    "OR": "or",
    **_MARKED,
}
_TO_RESPELL = re.compile(
    r"""
      '[^']*' | "[^"]*" | [<>=!]= | =[<>]     # matched only to keep what is inside them as it is
    | <> | [=≠≤≥×−–\#]
    | (?<=[\w)]\ ) (?:AND|OR) (?=\ )          # between two operands, and so not the function AND()
    """
    + rf"| \b (?:{'|'.join(_MARKED)}) \b",
    re.VERBOSE,
)
# For text that cannot be parsed: a pattern for each usual slip, with its fix. The first applies.
_FIXES = {
    r"=[<>]": "write <= or >=.",
    r"&&|\|\||!(?!=)": "write 'and', 'or' and 'not' as words.",
    r"\bis\b": "write == or != to compare.",
    r";": "separate a function's arguments with commas.",
    r"\bif\b": 'write a choice as "5 if a > b else 0".',
    r"\b\d*d\d+\b": "for 2d6, write sides = 6, count = 2 under [dice].",
    r"%\s*($|[)*/+-])": "write 0.5 for 50%.",
    r"\d[a-zA-Z(]|[\w)] [xX] [\w(]": "write * to multiply.",
}


def read_syntax(text: str, place: Place) -> ast.expr:
    """Parse an expression, or raise an error that guesses at the slip in it."""
    if len(text) > limits.EXPRESSION_CHARACTERS:
        cause = f"the expression is over {limits.EXPRESSION_CHARACTERS:,} characters"
        raise place.error(cause, "name some of it in turn.values.")
    one_line = " ".join(text.translate(_STRAIGHT_QUOTES).split())
    plain = one_line.removeprefix("=").strip()
    if "#" in _TO_RESPELL.findall(plain):  # Python would take the rest for a comment, and drop it
        # The quotes are those around the whole expression, in the game file.
        raise place.error("'#' is inside the quotes", "put the comment after them.")
    python = _TO_RESPELL.sub(lambda token: _IN_PYTHON.get(token[0], token[0]), plain)
    try:
        # Python would print warnings of its own, as for an unknown escape in a string.
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(python, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise place.error(f"cannot read the expression '{text:.80}'", _fix_for(plain)) from error
    if _is_deeper_than(tree, limits.EXPRESSION_DEPTH):
        cause = f"the expression is nested more than {limits.EXPRESSION_DEPTH} deep"
        raise place.error(cause, "name some of it in turn.values.")
    _unmark_names(tree)
    return tree


def _unmark_names(tree: ast.expr) -> None:
    """Change `_def` back to `def`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in _MARKED.values():
            node.id = node.id.removeprefix(_MARK)


def _is_deeper_than(node: ast.AST, depth: int) -> bool:
    if depth < 0:
        return True
    return any(_is_deeper_than(child, depth - 1) for child in ast.iter_child_nodes(node))


def _fix_for(text: str) -> str:
    if text.count("(") != text.count(")"):
        return "its brackets do not pair up."
    for pattern, fix in _FIXES.items():
        if re.search(pattern, text):
            return fix
    return 'write it like "abs(a - b) <= 2 and a != 6".'
