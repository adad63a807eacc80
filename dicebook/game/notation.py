"""Translate dice notation, such as 4d6kh3, into the text of a game file.

Notation is a sum of terms. A term is a whole number, or a pool of dice:

    3d6  d%         the sum of three dice; one die with 100 sides
    4d6kh3          keep the highest 3; also kl, and dh and dl to drop some
    8d10>=7         how many show 7 or more; also >, <=, < and =
    d6!             explode: a die that shows its highest face is rolled again and added on

A "question" compares a whole sum with a number: (2d6+1)>=7 scores 1 if it passes, or else 0.

This module reads 4d6kh3+1 as a pool called pool1 and the score "sum_highest(pool1, 3) + 1", and
puts that into words. notation_toml.py then writes the file.
"""

import re
from typing import NamedTuple

from dicebook.errors import InputError
from dicebook.game import limits
from dicebook.game.functions import FUNCTIONS
from dicebook.game.model import Source
from dicebook.game.notation_toml import Pool, game_file

_TERM = re.compile(
    r"""
    (?P<sign>[+-])
    (?:
        (?P<count>\d{0,9}) d (?P<sides>\d{1,9}|%) (?P<explodes>!?)
        (?:
            (?P<selector>kh|kl|dh|dl) (?P<selected>\d{0,9})
          | (?P<comparison>>=|<=|>|<|=) (?P<target>\d{1,9})
        )?
      | (?P<constant>\d{1,9})
    )
    (?=[+-]|$)
    """,
    re.ASCII | re.VERBOSE,
)
_TEST_AT_THE_END = r"(?P<comparison>>=|<=|>|<|=)(?P<target>-?\d{1,9})"
_QUESTION = re.compile(rf"\((?P<sum>[^()]+)\){_TEST_AT_THE_END}", re.ASCII)
_QUESTION_WITHOUT_BRACKETS = re.compile(rf"(?P<sum>[^()<>=]+){_TEST_AT_THE_END}", re.ASCII)
# A dot or a slash makes it the name of a file.
_STARTS_LIKE_DICE = re.compile(r"\(?(\d+[+-])*\d*d[\d%][^./\\]*", re.ASCII)
_EXAMPLES = "write it like 3d6, 2d6+1d4-1, 4d6kh3, d6!, 8d10>=7 or (2d6)>=7."
_EXPLODING = "A die that explodes on its highest face is rolled again, and the new roll counts too."
_COMPARISON_IN_WORDS = {
    ">=": "{} or more",
    "<=": "{} or less",
    ">": "over {}",
    "<": "under {}",
    "=": "{}",
}
# What each sign becomes in a file's name. They are replaced in this order, so the longer are first.
_IN_FILE_NAMES = {
    "(": "sum-",
    ")=": "-is-",
    ")": "",
    ">=": "-at-least-",
    "<=": "-at-most-",
    ">": "-over-",
    "<": "-under-",
    "=": "-showing-",
    "!": "-exploding",
    "%": "100",
}


class _Sum(NamedTuple):
    """All the terms of some notation, added up."""

    pools: list[Pool]
    score: str
    """As an expression of a game file."""
    in_words: str


def is_notation(text: str) -> bool:
    """Whether text is meant as dice notation, even if it has a slip in it."""
    return bool(_STARTS_LIKE_DICE.fullmatch(_tidy(text)))


def _tidy(text: str) -> str:
    """Lower the case, and close up the spaces around signs."""
    return re.sub(r"\s*([-+<>=()])\s*", r"\1", text.strip()).lower()


def source_of(notation: str) -> Source:
    """Make a game of one part, in which a round is one roll of the dice."""
    text = _tidy(notation)
    if len(text) > limits.LABEL_CHARACTERS:
        raise _refusal(f"{text:.20}...", "that is too long for dice notation", "use a game file.")
    question = _QUESTION.fullmatch(text)
    signed = f"+{question['sum'] if question else text}"  # so that the first term has a sign too
    left_over = _TERM.sub("", signed)
    if left_over or not is_notation(text):
        fix = _fix_with_brackets(text) or _EXAMPLES
        raise _refusal(notation, "dicebook cannot read this dice notation", fix)

    total = _read_sum(notation, signed)
    if question:
        comparison, target = question["comparison"], int(question["target"])
        score = f"{total.score} {comparison} {target}"
        passes = _COMPARISON_IN_WORDS[comparison].format(target)
        rules = f"Take {total.in_words}. A round scores 1 if that is {passes}, and otherwise 0."
        rules += " So the average is the chance."
    else:
        score = total.score
        rules = f"A round scores {total.in_words}."
    if any(pool.explodes for pool in total.pools):
        rules += f" {_EXPLODING}"
    toml = game_file(title=text, rules=rules, pools=total.pools, score=score)
    return Source(name=_file_name(text), file=text, text=toml)


def _read_sum(notation: str, signed: str) -> _Sum:
    """Read terms that each have a sign, as in +2d6-1. `notation` is what was typed, for errors."""
    pools: list[Pool] = []
    scores, phrases = [], []
    for term in _TERM.finditer(signed):
        if term["constant"]:
            score = phrase = str(int(term["constant"]))
        else:
            pool = _read_pool(notation, f"pool{len(pools) + 1}", term)
            pools.append(pool)
            score, phrase = pool.score, pool.in_words
        scores.append(f"{term['sign']} {score}")
        phrases.append(f"plus {phrase}" if term["sign"] == "+" else f"minus {phrase}")
    dice = sum(pool.size for pool in pools)
    if dice > limits.DICE:
        raise _refusal(notation, f"that is {dice} dice", f"use at most {limits.DICE}.")
    in_words = ", ".join(phrases).removeprefix("plus ")
    return _Sum(pools, " ".join(scores).removeprefix("+ "), in_words)


def _fix_with_brackets(text: str) -> str | None:
    """Suggest (2d6+1)>=7 for 2d6+1>=7. None if the text is not a question without its brackets."""
    found = _QUESTION_WITHOUT_BRACKETS.fullmatch(text)
    if not found or _TERM.sub("", f"+{found['sum']}"):
        return None
    return f"to ask about the sum, write ({found['sum']}){found['comparison']}{found['target']}."


def _refusal(notation: str, cause: str, fix: str) -> InputError:
    return InputError(notation, cause, fix, "dice-notation")


def _file_name(text: str) -> str:
    for sign, words in _IN_FILE_NAMES.items():
        text = text.replace(sign, words)
    return text


def _read_pool(notation: str, name: str, term: re.Match[str]) -> Pool:
    """Read one term of dice, such as 4d6kh3, as the pool called `name`."""
    size = int(term["count"] or 1)
    sides = 100 if term["sides"] == "%" else int(term["sides"])
    if size == 0 or not 2 <= sides <= limits.SIDES:
        fix = f"roll at least one die, with 2 to {limits.SIDES:,} sides."
        raise _refusal(notation, f"{size}d{sides} cannot be rolled", fix)
    kind = "exploding " if term["explodes"] else ""
    dice = f"{size} {kind}{'die' if size == 1 else 'dice'} numbered 1 to {sides}"

    if term["selector"]:
        kept = _number_kept(notation, term, size)
        end = "highest" if term["selector"] in ("kh", "dl") else "lowest"
        roll_score = f"sum_{end}({name}, {kept})"
        if term["selector"] in ("dh", "dl") and kept < size:  # usually far fewer are dropped
            other_end = "lowest" if end == "highest" else "highest"
            roll_score = f"(sum({name}) - sum_{other_end}({name}, {size - kept}))"
        words = f"the sum of the {end} {kept} of {dice}" if kept > 1 else f"the {end} of {dice}"
    elif term["comparison"]:
        comparison, target = term["comparison"], int(term["target"])
        _check_count_can_vary(notation, comparison, target, sides)
        roll_score = _count_of_successes(name, comparison, target)
        words = f"how many of {dice} show {_COMPARISON_IN_WORDS[comparison].format(target)}"
    else:
        roll_score = f"sum({name})"
        words = f"the sum of {dice}" if size > 1 else f"the roll of {dice}"
    return Pool(name, size, sides, bool(term["explodes"]), roll_score, words)


def _number_kept(notation: str, term: re.Match[str], size: int) -> int:
    """How many dice count, in a term that keeps or drops some."""
    selector = term["selector"]
    if term["explodes"]:
        cause = "dice that explode cannot also be kept or dropped"
        raise _refusal(notation, cause, f"leave out the ! or the {selector}.")
    selected = int(term["selected"] or 1)
    kept = selected if selector in ("kh", "kl") else size - selected
    if not 1 <= kept <= size:
        cause = f"{selector}{term['selected']} would keep {max(kept, 0)} of {size} dice"
        raise _refusal(notation, cause, "keep at least one, and no more than are rolled.")
    return kept


def _check_count_can_vary(notation: str, comparison: str, target: int, sides: int) -> None:
    """Refuse a count that no die passes, or none fails. It was surely meant to test the sum."""
    passes = FUNCTIONS["==" if comparison == "=" else comparison].meaning
    passing = sum(passes(face, target) for face in range(1, sides + 1))
    if 0 < passing < sides:
        return
    cause = (
        f"this counts the dice that show {_COMPARISON_IN_WORDS[comparison].format(target)}, "
        f"and a die with {sides} sides {'always' if passing else 'never'} does"
    )
    fix = _fix_with_brackets(_tidy(notation)) or "to ask about a sum, write it like (2d6)>=7."
    raise _refusal(notation, cause, fix)


def _count_of_successes(pool: str, comparison: str, target: int) -> str:
    """The expression for how many dice of a pool pass a comparison."""
    return {
        "=": f"count({pool}, {target})",
        ">=": f"at_least({pool}, {target})",
        ">": f"at_least({pool}, {target + 1})",
        "<": f"(size({pool}) - at_least({pool}, {target}))",
        "<=": f"(size({pool}) - at_least({pool}, {target + 1}))",
    }[comparison]
