"""Training in rounds: shards learn apart from the same tables, and their changes are merged."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel
from isogloss.methods.skipgram.blocks import Batch
from isogloss.methods.skipgram.rows import aligned_zeros
from isogloss.methods.skipgram.update import Tables

SHARDS_PER_ROUND = 8


class Changes(NamedTuple):
    """What one shard would add to some rows of one table."""

    rows: Ints
    deltas: Floats


def train_apart(
    batches: Sequence[Batch], tables: Tables, train: Callable[[Sequence[Batch], Tables], Floats]
) -> tuple[list[Changes], Floats]:
    """Train on copies of just the rows that the batches use; `tables` stay as they are."""
    is_word, is_negative = np.zeros((2, len(tables.inputs)), bool)
    for side in (side for batch in batches for side in batch.sides):
        is_word[side.rows] = is_negative[side.negatives] = True
    words = np.flatnonzero(is_word)
    # Words come first, so that both tables share one numbering.
    used = words, np.concatenate([words, np.flatnonzero(is_negative & ~is_word)])
    local_row = np.empty(len(is_word), np.int64)
    local_row[used[1]] = np.arange(len(used[1]))

    def renumbered(batch: Batch) -> Batch:
        first, second = (
            side._replace(rows=local_row[side.rows], negatives=local_row[side.negatives])
            for side in batch.sides
        )
        return batch._replace(sides=(first, second))

    copies = Tables(*map(_copy_rows, tables, used))
    tally = train(list(map(renumbered, batches)), copies)
    for table, rows, copy in zip(tables, used, copies, strict=True):
        _subtract_rows(copy, table, rows)
    return list(map(Changes, used, copies)), tally


def _copy_rows(table: Floats, rows: Ints) -> Floats:
    return table.take(rows, axis=0, out=aligned_zeros(len(rows), table.shape[1]), mode="clip")


@kernel
def _subtract_rows(copy: Floats, table: Floats, rows: Ints) -> None:
    for place, row in enumerate(rows):
        for column in range(table.shape[1]):
            copy[place, column] -= table[row, column]


def damping(parts: Floats, whole: Floats) -> Floats:
    """What to scale each row's summed change by, from the squared lengths of its parts and sum.

    Shards that agree have all repeated one correction, which is wanted once: they are averaged.
    Changes at right angles are news from different sentences: they are summed.
    """
    return np.minimum(parts / np.maximum(whole, np.float32(1e-30)), 1)


class Merger:
    """Collects a round's changes to one table, in the order given."""

    def __init__(self, table: Floats) -> None:
        self._table = table
        self._sums = np.zeros_like(table)
        self._squares = np.zeros(len(table), np.float32)

    def add(self, changes: Changes) -> None:
        _collect(self._sums, self._squares, changes.rows, changes.deltas)

    def apply(self) -> None:
        rows = np.flatnonzero(self._squares)
        scales = damping(self._squares[rows], _squared_lengths(self._sums, rows))
        _release(self._table, self._sums, rows, scales)
        self._squares[rows] = 0


@kernel
def _collect(sums: Floats, squares: Floats, rows: Ints, deltas: Floats) -> None:
    for place, row in enumerate(rows):
        square = np.float32(0)
        for column in range(sums.shape[1]):
            sums[row, column] += deltas[place, column]
            square += deltas[place, column] ** 2
        squares[row] += square


@kernel
def _squared_lengths(sums: Floats, rows: Ints) -> Floats:
    squares = np.empty(len(rows), np.float32)
    for place, row in enumerate(rows):
        square = np.float32(0)
        for column in range(sums.shape[1]):
            square += sums[row, column] ** 2
        squares[place] = square
    return squares


@kernel
def _release(table: Floats, sums: Floats, rows: Ints, scales: Floats) -> None:
    for place, row in enumerate(rows):
        scale = scales[place]
        for column in range(sums.shape[1]):
            table[row, column] += scale * sums[row, column]
            sums[row, column] = 0
