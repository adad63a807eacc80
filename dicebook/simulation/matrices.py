"""Finding, numbering and linking the rows of integer matrices."""

from collections.abc import Sequence

import numpy as np

from dicebook.simulation.encoding import Column, Matrix


def stack(columns: Sequence[Column | int], size: int) -> Matrix:
    matrix = np.empty((len(columns), size), dtype=np.int64)
    for field, column in enumerate(columns):
        matrix[field] = column
    return matrix


def pick(column: Column, rows: Column) -> Column:
    """Some rows of a column, which may be a single shared entry."""
    return column if column.shape == (1,) else column[..., rows]


def runs(starts: Column, sizes: Column) -> Column:
    """The ranges that begin at `starts` and have these sizes, one after another."""
    ends = sizes.cumsum()
    return np.asarray(
        (starts - ends + sizes).repeat(sizes) + np.arange(ends[-1] if len(ends) else 0)
    )


def distinct(matrix: Matrix) -> tuple[Column, Column]:
    """One row number for each distinct row, in sorted order, and which of them each row equals."""
    matrix, size = matrix.astype(np.int64, copy=False), matrix.shape[1]
    key, span = np.zeros(size, dtype=np.int64), 1
    if size == 0:
        return key.astype(np.intp), key.astype(np.intp)
    lows, highs = matrix.min(axis=1).tolist(), matrix.max(axis=1).tolist()
    for column, low, high in zip(matrix, lows, highs, strict=True):
        width = high - low + 1
        if width == 1:
            continue
        if width > 1 << 30:
            examples, column = _ranks(column, width)
            low, width = 0, len(examples)
        if span * width > 1 << 62:
            examples, key = _ranks(key, span)
            span = len(examples)
        offsets = np.subtract(column, low, dtype=np.int64)  # ranks have 32 bits in a browser
        key = offsets if span == 1 else np.multiply(key, width, dtype=np.int64) + offsets
        span *= width
    return _ranks(key, span)


def _ranks(key: Column, span: int) -> tuple[Column, Column]:
    if span > 8 * len(key) + 4096:
        return np.unique(key, return_index=True, return_inverse=True)[1:]
    # Keys that lie close together need no sorting.
    slots = np.full(span, -1)
    slots[key] = np.arange(len(key))
    used = np.flatnonzero(slots >= 0)
    examples = slots[used]
    slots[used] = np.arange(len(used))
    return examples, slots.take(key)


class GrowingArray:
    """An array that can be added to along its last axis."""

    def __init__(self, dtype: type = np.int64, fields: tuple[int, ...] = ()) -> None:
        self._room: Column = np.zeros((*fields, 0), dtype)
        self.all = self._room

    def __len__(self) -> int:
        return int(self.all.shape[-1])

    def extend(self, more: Column) -> None:
        old = len(self)
        self.grow_to(old + more.shape[-1])
        self.all[..., old:] = more

    def grow_to(self, size: int) -> None:
        """Add zeros."""
        if size > self._room.shape[-1]:
            self._room = np.zeros((*self.all.shape[:-1], size + size // 2), self.all.dtype)
            self._room[..., : len(self)] = self.all
        self.all = self._room[..., : max(size, len(self))]


class RowIndex:
    """Numbers rows in the order that they are first met."""

    def __init__(self, fields: int) -> None:
        self._numbers: dict[bytes, int] = {}
        self._rows = GrowingArray(fields=(fields,))

    def __len__(self) -> int:
        return len(self._numbers)

    @property
    def rows(self) -> Matrix:
        return self._rows.all

    def find(self, matrix: Matrix) -> Column:
        """The number of each row, or -1."""
        return np.array([self._numbers.get(key, -1) for key in _keys(matrix)], dtype=np.intp)

    def add(self, matrix: Matrix) -> Column:
        """The number of each row, new or not."""
        examples, which = distinct(matrix)
        rows, known, numbers = matrix[:, examples], len(self), self._numbers
        found = np.array([numbers.setdefault(key, len(numbers)) for key in _keys(rows)], np.intp)
        self._rows.extend(rows[:, found >= known])
        return found[which]


def _keys(matrix: Matrix) -> list[bytes]:
    keys: list[bytes] = np.ascontiguousarray(matrix.T).view(f"V{8 * len(matrix)}").ravel().tolist()
    return keys


class Links:
    """For each source, the targets that it leads to and the chance of each."""

    def __init__(self) -> None:
        self.first, self.size = GrowingArray(np.intp), GrowingArray(np.intp)
        self.target, self.chance = GrowingArray(np.intp), GrowingArray(float)
        self._last_key: tuple[int, bytes] | None = None

    def __len__(self) -> int:
        return len(self.target)

    def make_room(self, sources: int) -> None:
        self.first.grow_to(sources)
        self.size.grow_to(sources)

    def add(self, source: Column, target: Column, chance: Column) -> None:
        """Every link of some new sources. Links between the same pair become one."""
        if not len(source):
            return
        examples, which = distinct(np.stack([source, target]))
        source = source[examples]
        starts = np.flatnonzero(np.diff(source, prepend=-1))
        self.make_room(int(source[-1]) + 1)
        self.first.all[source[starts]] = len(self) + starts
        self.size.all[source[starts]] = np.diff(starts, append=len(source))
        self.target.extend(target[examples])
        self.chance.extend(np.bincount(which, chance))

    def of(self, sources: Column) -> tuple[Column, Column, Column]:
        """For each link of these sources: its source's place in the list, target and chance."""
        sizes = self.size.all[sources]
        links = runs(self.first.all[sources], sizes)
        return np.arange(len(sources)).repeat(sizes), self.target.all[links], self.chance.all[links]

    def carry(self, sources: Column, chances: Column) -> tuple[Column, Column]:
        """The targets reached from these sources, and the chance of each."""
        # A turn that can go round for ever is soon in the same states at every roll.
        if (key := (len(self), sources.tobytes())) != self._last_key:
            sizes = self.size.all[sources]
            links = runs(self.first.all[sources], sizes)
            targets = self.target.all[links]
            low = targets.min() if len(targets) else 0
            self._last_key, self._last = key, (sizes, targets - low, low, self.chance.all[links])
        sizes, offsets, low, link_chances = self._last
        carried = np.bincount(offsets, chances.repeat(sizes) * link_chances)
        reached = carried.nonzero()[0]
        return reached + low, carried[reached].astype(float, copy=False)
