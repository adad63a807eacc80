"""Hold the values calculated so far."""

from dicebook.evaluator.arrays.blocks import Block, stack
from dicebook.evaluator.arrays.boxing import NOTHING
from dicebook.evaluator.arrays.layout import Layout
from dicebook.evaluator.arrays.words import Words


class Store:
    """For each strip one block or, while it is calculated row by row, a block for each row."""

    def __init__(self, layout: Layout, words: Words, times: int) -> None:
        self.layout, self.words, self.times = layout, words, times
        self.blocks: dict[int, Block | list[Block]] = {}
        self.held = 0
        """How many values the blocks hold."""
        self.peak = 0
        """The most values that were held, or were needed in passing, at one time."""

    def read(self, sheet: str, column: int, top: int, rows: int) -> Block:
        """Some cells of a column."""
        stop = top + rows
        parts: list[Block] = []
        for index in self.layout.down(sheet, column, top, stop - 1):
            _, _, first, last = self.layout.strips[index]
            if first > top:
                parts.append(_blank(first - top))
                top = first
            count = min(stop, last + 1) - top
            held = self.blocks[index]
            if isinstance(held, Block):
                parts.append(held.part(top - first, count))
            else:
                parts += held[top - first : top - first + count]
            top += count
        if top < stop:
            parts.append(_blank(stop - top))
        return stack(parts)

    def put(self, index: int, block: Block) -> None:
        self.drop(index)
        self.blocks[index] = block
        self.held += block.values.size

    def drop(self, index: int) -> None:
        self.need(0)
        held = self.blocks.pop(index, [])
        for block in [held] if isinstance(held, Block) else held:
            self.held -= block.values.size

    def need(self, values: int) -> None:
        """Note that so many more values are in memory for a moment."""
        self.peak = max(self.peak, self.held + values)


def _blank(rows: int) -> Block:
    return Block(rows, 1, NOTHING.repeat(rows))
