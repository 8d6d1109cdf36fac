"""What the shards of one round have changed in a table, and how their changes are merged.

Changes are counted in whole units, so that their sum is the same in any order and on any worker.
"""

from typing import Any, NamedTuple

import numpy as np

from isogloss.core.arrays import Array, Floats, Ints
from isogloss.core.jit import float32, int64, kernel

OVERSHOOT = 1.3
"""How many times a round may repeat one correction. At 2, training diverges."""

# A row's changes in one round may then add up to 2¹¹ in 32 bits.
_UNITS = float(1 << 20)


class RowIndex:
    """Numbers the rows that a round uses as they come, so that only their memory is touched."""

    def __init__(self, row_count: int) -> None:
        self.of_row, self._rows = np.full(row_count, -1, np.int64), np.empty(row_count, np.int64)
        self.count = 0

    @property
    def rows(self) -> Ints:
        return self._rows[: self.count]

    def add(self, rows: Ints) -> Ints:
        """Give a place to each of these distinct rows that has none, and return those."""
        new = rows[self.of_row[rows] < 0]
        self.of_row[new] = places = self.count + np.arange(len(new))
        self._rows[places] = new
        self.count += len(new)
        return new

    def clear(self) -> None:
        self.of_row[self.rows], self.count = -1, 0


class Selection(NamedTuple):
    """Some rows of a matrix. They are copied out only to go to another worker."""

    matrix: Array
    places: Ints

    def __reduce__(self) -> tuple[Any, ...]:
        return Selection, (self.matrix.take(self.places, axis=0), np.arange(len(self.places)))


class Sums(NamedTuple):
    """For some rows, the sum of their changes, and that of the changes' squared lengths."""

    rows: Ints
    changes: Selection
    squares: Ints

    def only(self, kept: Ints | slice) -> "Sums":
        changes = self.changes._replace(places=self.changes.places[kept])
        return Sums(self.rows[kept], changes, self.squares[kept])


class Changes:
    """Adds up the changes to the rows of one table."""

    def __init__(self, row_count: int, width: int) -> None:
        self._index = RowIndex(row_count)
        self._changes = np.empty((row_count, width), np.int32)
        self._squares = np.empty(row_count, np.int64)

    def clear(self) -> None:
        self._index.clear()

    def record(self, rows: Ints, after: Floats, before: Selection) -> None:
        """Add one shard's changes: `after` minus `before`."""
        _record(self._changes, self._squares, *self._place(rows), after, *before)

    def add(self, sums: Sums) -> None:
        _add(self._changes, self._squares, *self._place(sums.rows), sums)

    def sums(self) -> Sums:
        count = self._index.count
        return Sums(
            self._index.rows, Selection(self._changes, np.arange(count)), self._squares[:count]
        )

    def _place(self, rows: Ints) -> tuple[Ints, int]:
        """Return the rows' places, and the first place that holds nothing yet."""
        first_new = self._index.count
        self._index.add(rows)
        return self._index.of_row[rows], first_new


@kernel
def _record(
    changes: Ints,
    squares: Ints,
    places: Ints,
    first_new: int,
    after: Floats,
    table: Floats,
    before: Ints,
) -> None:
    for number, place in enumerate(places):
        total, new, old, square = changes[place], after[number], table[before[number]], int64(0)
        if place >= first_new:
            total[:], squares[place] = 0, 0
        for column in range(len(total)):
            change = np.int32((new[column] - old[column]) * float32(_UNITS))
            total[column] += change
            square += int64(change) * int64(change)
        squares[place] += square


@kernel
def _add(changes: Ints, squares: Ints, places: Ints, first_new: int, more: Sums) -> None:
    for number, place in enumerate(places):
        total, added = changes[place], more.changes.matrix[more.changes.places[number]]
        if place >= first_new:
            total[:], squares[place] = 0, 0
        for column in range(len(total)):
            total[column] += added[column]
        squares[place] += more.squares[number]


def merge(table: Floats, sums: Sums) -> None:
    """Add to each row the sum of its changes, damped by how much they repeat each other.

    Changes at right angles are news from different sentences, and their squared lengths add up to
    that of their sum. For n equal changes, the sum's is n times as much.
    """
    _merge(table, sums, float(OVERSHOOT))


@kernel
def _merge(table: Floats, sums: Sums, overshoot: float) -> None:
    for number, row in enumerate(sums.rows):
        total, whole = sums.changes.matrix[sums.changes.places[number]], int64(0)
        for column in range(len(total)):
            whole += int64(total[column]) * int64(total[column])
        most = overshoot * sums.squares[number]
        scale = float32((most / whole if whole > most else 1) / _UNITS)
        values = table[row]
        for column in range(len(total)):
            values[column] += scale * float32(total[column])


@kernel
def copy_selection(source: Selection, out: Selection) -> None:
    for number, place in enumerate(source.places):
        old, new = source.matrix[place], out.matrix[out.places[number]]
        for column in range(len(old)):
            new[column] = old[column]
