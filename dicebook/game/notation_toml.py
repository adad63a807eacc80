"""Write the text of a game file for dice notation that notation.py has read.

For 4d6kh3+1, the file has:

    [dice]
    pool1 = { sides = 6, count = 4, label = "Die" }

    [turn]
    score = "sum_highest(pool1, 3) + 1"
"""

from string import ascii_uppercase
from typing import NamedTuple

from dicebook.game import limits


class Pool(NamedTuple):
    """The dice of one term of the notation, such as the 4d6kh3 of 4d6kh3+1."""

    name: str
    size: int
    sides: int
    explodes: bool
    """Whether a die that shows its highest face is rolled again, and added on."""
    roll_score: str
    """What one roll of the pool scores, as an expression."""
    in_words: str

    @property
    def score(self) -> str:
        """What the pool scores in all. One that explodes keeps a running total in a variable."""
        return f"{self.name}_total" if self.explodes else self.roll_score


def game_file(title: str, rules: str, pools: list[Pool], score: str) -> str:
    """Write the file. `rules` is in words, and `score` is an expression."""
    lines = [f"format = {limits.FORMAT}", f'title = "{title}"', f'rules = "{rules}"', "", "[dice]"]
    for index, pool in enumerate(pools):
        label = f"Die {ascii_uppercase[index]}" if len(pools) > 1 else "Die"
        lines.append(
            f'{pool.name} = {{ sides = {pool.sides}, count = {pool.size}, label = "{label}" }}'
        )
    lines += ["", "[turn]", f'score = "{score}"', "choices = []"]
    if exploding := [pool for pool in pools if pool.explodes]:
        lines += _lines_for_exploding(exploding)
    return "\n".join(lines) + "\n"


def _lines_for_exploding(pools: list[Pool]) -> list[str]:
    """A running total for each pool, and a strategy that rolls a new die for each top face."""
    lines = []
    for pool in pools:
        step = f'next = "{pool.score} + {pool.roll_score}"'
        lines.append(f'variables.{pool.score} = {{ start = 0, {step}, label = "Total so far" }}')
    explosions = {pool.name: f"count({pool.name}, {pool.sides})" for pool in pools}
    when = " + ".join(explosions.values()) + " > 0"
    counts = ", ".join(f'{name} = "{count}"' for name, count in explosions.items())
    rule = f'when = "{when}", roll = {list(explosions)}, count = {{ {counts} }}, label = "explode"'
    return [
        *lines,
        "",
        "[strategies.explode]",
        'text = "Each die that shows its highest face is rolled again, and added on."',
        f"rules = [{{ {rule} }}]",
    ]
