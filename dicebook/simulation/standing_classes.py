"""Group the standings from which a turn plays alike, so that it is worked out once for each group.

A "standing" is the round and the players' totals as a turn begins. Its "context" adds the inputs,
and so has every value that stays fixed during the turn.

Both come as `Columns`: by name, an array with an entry for each standing. A `Batch` holds the
rules. Its `standing_pieces` are the subexpressions that read the standing, and its
`standing_classes` gives their values as `[piece, standing]`. Equal values make one class.
"""

from collections.abc import Callable

from dicebook.simulation.batch import Batch
from dicebook.simulation.encoding import Column
from dicebook.simulation.expressions import Columns
from dicebook.simulation.matrices import RowIndex, distinct, pick


class StandingClasses:
    """Numbers the classes of standings from which a turn plays alike, as they come up.

    If the rules read the standing only in `banked < opponent`, there are two classes: being behind,
    and not. A turn then needs to be worked out twice, and not once for each pair of totals.
    """

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._index = RowIndex(max(len(batch.standing_pieces), 1))

    def __len__(self) -> int:
        return len(self._index)

    def of(self, standings: Columns, on_new: Callable[[Columns, int], None]) -> Column:
        """The class of each standing, or a single one that they all share.

        Before new classes get their numbers, `on_new` is given a context for each, and how many.
        """
        contexts = self._batch.contexts(standings)
        classes = self._batch.standing_classes(contexts)
        examples, groups = distinct(classes)
        numbers = self._index.find(classes[:, examples])
        is_new = numbers < 0  # not found in the index
        if is_new.any():
            new = examples[is_new]
            on_new({name: pick(column, new) for name, column in contexts.items()}, len(new))
            numbers[is_new] = self._index.add(classes[:, new])
        return numbers.take(groups)
