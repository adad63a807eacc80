"""Apply a function to a range that may differ from one recalculation to the next.

Such a range, which OFFSET or INDEX picks, is called a window. Take SUM(OFFSET(A1,0,0,D1)), where
D1 is 2, 3 and 2 in three recalculations. A1:A3 covers every window, and is read once. SUM is then
called for each size of window: with A1:A2 for the first and third, and A1:A3 for the second.

The formula is calculated one cell at a time, so a "lane" here is one recalculation. Arrays have
a value for each lane along their last axis, or one value for them all. `places` lists some lanes,
by their indices along that axis.

A function is given a range as an `Area`, whose `grid` has the values in shape (rows, columns,
lanes). The `Frame` stands for the cell being calculated: `frame.area` reads a range for it,
`frame.size` counts its lanes, and `frame.part` is a frame for just some of them.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from dicebook.cells import CellRange
from dicebook.evaluator.arrays.areas import Area
from dicebook.evaluator.arrays.boxing import BLANK, Array, boxed, is_error, pass_errors
from dicebook.evaluator.arrays.distinct import places_by_row
from dicebook.evaluator.arrays.frame import Frame
from dicebook.evaluator.problems import size_by_chance
from dicebook.evaluator.syntax.tree import Reference

_COPIES = 4  # of the windows' values, that are in memory while they are cut out


class Window(NamedTuple):
    """A range of a sheet, with edges for each lane."""

    sheet: str
    top: Array
    left: Array
    bottom: Array
    right: Array
    errors: Array
    """An error, such as #REF!, in each lane that has no range, and a number in the others."""

    @property
    def height(self) -> Array:
        return np.asarray(self.bottom - self.top + 1)

    @property
    def width(self) -> Array:
        return np.asarray(self.right - self.left + 1)

    @property
    def is_same_in_all_lanes(self) -> bool:
        edges = self.top, self.left, self.bottom, self.right
        return all(edge.min() == edge.max() for edge in edges)

    @property
    def cover(self) -> CellRange:
        """The smallest range that holds every lane's."""
        top, left = int(self.top.min()), int(self.left.min())
        return CellRange(self.sheet, top, left, int(self.bottom.max()), int(self.right.max()))


def over_windows(name: str, function: Callable[..., Array], frame: Frame, *arguments: Any) -> Array:
    """Call a spreadsheet function, such as SUM, with an Area in place of each Window argument."""
    windows = [argument for argument in arguments if isinstance(argument, Window)]
    with_covers = [
        frame.area(Reference.to(argument.cover)) if isinstance(argument, Window) else argument
        for argument in arguments
    ]
    if all(window.is_same_in_all_lanes for window in windows):
        result = function(frame, *with_covers)
    else:
        result = _call_for_each_size(name, function, frame, arguments, with_covers)

    if name in ("COUNT", "COUNTA") and len(arguments) == 1:
        # These do not pass on a window's #REF!. It is one value, which only COUNTA counts.
        count = 1.0 if name == "COUNTA" else 0.0
        return np.where(is_error(windows[0].errors), count, result)
    return pass_errors(result, *[window.errors for window in windows])


def _call_for_each_size(
    name: str,
    function: Callable[..., Array],
    frame: Frame,
    arguments: Sequence[Any],
    with_covers: Sequence[Any],
) -> Array:
    """Call a function once for each group of lanes whose windows are of one size.

    `with_covers` is the arguments again, with each window replaced by the Area that covers it.
    """
    sizes = []
    for argument in arguments:
        if isinstance(argument, Window):
            sizes.append(np.broadcast_to(argument.height, frame.size))
            sizes.append(np.broadcast_to(argument.width, frame.size))

    result = np.empty(0)  # its shape is known only after the first call
    for places in places_by_row(sizes):  # the numbers of some lanes that agree in every size
        given = []
        for argument, cover in zip(arguments, with_covers, strict=True):
            if isinstance(argument, Window):
                given.append(_cut_out(frame, argument, cover, places))
            else:
                given.append(_in_lanes(argument, places))
        part = boxed(function(frame.part(places), *given))
        if not result.size:
            result = np.empty((*part.shape[:-1], frame.size))
        if part.shape[:-1] != result.shape[:-1]:
            raise size_by_chance(name)
        result[..., places] = part
    return result


def _cut_out(frame: Frame, window: Window, cover: Area, places: Array) -> Area:
    """Cut the window out of its cover, for the lanes in `places`, where it is of one size."""
    height = int(_in_lanes(window.height, places)[0])
    width = int(_in_lanes(window.width, places)[0])
    # Of a huge range such as A:A, hold no more rows and columns than the book uses.
    used = frame.store.layout.clip(CellRange(window.sheet, 1, 1, height, width))
    frame.store.reserve(_COPIES * used.height * used.width * len(places))

    # Indices into the cover's grid, which broadcast to the shape (rows, columns, lanes).
    top = (_in_lanes(window.top, places) - window.top.min()).astype(np.intp)
    left = (_in_lanes(window.left, places) - window.left.min()).astype(np.intp)
    rows = top + np.arange(used.height)[:, None, None]
    columns = left + np.arange(used.width)[:, None]

    # The cover's grid may stop short of its last rows and columns, which are then blank. It has
    # just one lane if all lanes are alike.
    last_row, last_column, last_lane = (size - 1 for size in cover.grid.shape)
    grid = cover.grid[
        rows.clip(max=last_row), columns.clip(max=last_column), places.clip(max=last_lane)
    ]
    is_beyond_grid = (rows > last_row) | (columns > last_column)
    return Area(np.where(is_beyond_grid, BLANK, grid), height, width)


def _in_lanes(argument: Any, places: Array) -> Any:
    """Any argument of a function, cut down to some of its lanes."""
    if isinstance(argument, np.ndarray):
        return argument if argument.shape[-1] == 1 else argument.take(places, axis=-1)
    if isinstance(argument, Area):
        area = Area(_in_lanes(argument.grid, places), argument.height, argument.width)
        area.is_direct = argument.is_direct  # a value, and no range, like the 2 in SUM(A1:A9,2)
        return area
    if isinstance(argument, tuple):  # a named tuple, such as a criterion's threshold
        return type(argument)(*(_in_lanes(field, places) for field in argument))
    return argument
