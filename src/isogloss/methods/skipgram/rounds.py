"""Training in rounds: shards learn apart from the same tables, and their changes are merged.

A shard trains on copies of just the rows that it uses, so a rare word is seldom copied or merged.
"""

import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.core.executor import ThreadExecutor
from isogloss.methods.skipgram.cbow import cbow_update
from isogloss.methods.skipgram.changes import Changes, Selection, Sums, merge
from isogloss.methods.skipgram.noise import Batch
from isogloss.methods.skipgram.rows import aligned_zeros
from isogloss.methods.skipgram.schedule import ShardPass
from isogloss.methods.skipgram.shard_passes import Learner
from isogloss.methods.skipgram.update import TALLY_SIZE, Tables

_ROWS_MERGED_AT_ONCE = 4096
_ROOM_TO_GROW = 1.2

Lookup = Callable[[Sequence[Ints]], Sequence[Selection]]
"""Finds some rows of each table."""


class Assignment(NamedTuple):
    """A shard's work, numbered by its own rows."""

    batches: list[Batch]
    rows: Ints
    """Of the tables: the shard's words, its other negative centres, and its other negatives."""
    words: int
    inputs: int
    """How many of the rows are words, and how many are words or negative centres."""


def assignment_of(batches: Sequence[Batch], table_rows: int) -> Assignment:
    is_word, is_centre, is_context = np.zeros((3, table_rows), bool)
    for positives, negatives in batches:
        is_centre[negatives.centres] = is_context[negatives.contexts] = True
        for side in positives.sides:
            is_word[side.rows] = True
    words, centres = np.flatnonzero(is_word), np.flatnonzero(is_centre & ~is_word)
    # In this order, both tables share one numbering.
    rows = np.concatenate([words, centres, np.flatnonzero(is_context & ~is_centre & ~is_word)])
    own_row = np.empty(table_rows, np.int64)
    own_row[rows] = np.arange(len(rows))

    def renumbered(batch: Batch) -> Batch:
        positives, negatives = batch
        first, second = (side._replace(rows=own_row[side.rows]) for side in positives.sides)
        drawn = {name: own_row[getattr(negatives, name)] for name in ("contexts", "centres")}
        return Batch(
            positives._replace(sides=(first, second)),
            negatives._replace(odds=negatives.odds[rows], **drawn),
        )

    return Assignment(list(map(renumbered, batches)), rows, len(words), len(words) + len(centres))


class Workshop:
    """One machine's share of each round, in memory that every round uses."""

    def __init__(self, learner: Learner, shape: tuple[int, ...], threads: ThreadExecutor) -> None:
        self.changes = [Changes(*shape) for _ in Tables._fields]
        self._learner, self._shape, self._threads = learner, shape, threads
        self._spare: list[Floats] = []
        self._lock = threading.Lock()

    def train(self, passes: Sequence[ShardPass], lookup: Lookup) -> Floats:
        """Fill `changes`, and return the tally."""
        for changes in self.changes:
            changes.clear()
        return sum(self._threads.map(self._train_apart, passes, lookup), np.zeros(TALLY_SIZE))

    def _train_apart(self, shard_pass: ShardPass, lookup: Lookup) -> Floats:
        batches, rows, words, inputs = assignment_of(
            self._learner.batches(shard_pass), self._shape[0]
        )
        sources = lookup((rows[:inputs], rows))
        memory = self._memory(inputs + len(rows))
        copies = Tables(memory[:inputs], memory[inputs : inputs + len(rows)])
        for copy, (matrix, places) in zip(copies, sources, strict=True):
            matrix.take(places, axis=0, out=copy, mode="clip")
        tally = self._learner.update(batches, copies, shard_pass)
        # CBOW writes its negative contexts, but no update writes any other negative.
        written = words, len(rows) if self._learner.objective.update is cbow_update else words
        with self._lock:
            for changes, copy, source, count in zip(
                self.changes, copies, sources, written, strict=True
            ):
                changes.record(rows[:count], copy, source)
            self._spare.append(memory)
        return tally

    def _memory(self, rows: int) -> Floats:
        with self._lock:
            if self._spare and len(memory := self._spare.pop()) >= rows:
                return memory
        return aligned_zeros(int(_ROOM_TO_GROW * rows), self._shape[1])


class Rounds:
    """On one machine."""

    def __init__(self, tables: Tables, learner: Learner, threads: ThreadExecutor) -> None:
        self._tables, self._threads = tables, threads
        self._workshop = Workshop(learner, tables.inputs.shape, threads)

    def train(self, passes: Sequence[ShardPass]) -> Floats:
        """One round; returns its tally."""
        tally = self._workshop.train(passes, lambda rows: list(map(Selection, self._tables, rows)))
        for table, changes in zip(self._tables, self._workshop.changes, strict=True):
            sums = changes.sums()
            starts = range(0, len(sums.rows), _ROWS_MERGED_AT_ONCE)
            list(self._threads.map(_merge_in_place, starts, table, sums))
        return tally

    def collect(self) -> None:
        """Here the tables are always up to date."""


def _merge_in_place(start: int, table: Floats, sums: Sums) -> None:
    some = sums.only(slice(start, start + _ROWS_MERGED_AT_ONCE))
    merge(table, some, Selection(table, some.rows))
