"""Training in rounds: shards learn apart from the same tables, and their changes are merged.

A shard trains on copies of just the rows that it uses, so a rare word is seldom copied or merged.
Each row has one owner, which hands out copies and merges the changes (as in Gill et al. 2019).
"""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints, aligned_zeros
from isogloss.core.team import Peers
from isogloss.methods.skipgram.changes import (
    Changes,
    RowIndex,
    Selection,
    Sums,
    copy_selection,
    merge,
)
from isogloss.methods.skipgram.gradient import TALLY_SIZE
from isogloss.methods.skipgram.noise import Batch, Negatives
from isogloss.methods.skipgram.shard_passes import Learner, TrainingShard
from isogloss.methods.skipgram.update import Tables

_ROWS_MERGED_AT_ONCE = 4096
# A thread's copies get this much room, so that the next shard's usually fit as well.
_ROOM_TO_GROW = 1.2


class _Renumbered(NamedTuple):
    """A shard's batches, with its rows numbered from 0."""

    batches: list[Batch]
    rows: Ints
    """Of the tables: the shard's words, its other negative centres, and its other negatives."""
    words: int
    """How many of the rows are words."""
    inputs: int
    """How many are words or negative centres."""


def _renumber(batches: Sequence[Batch], table_rows: int) -> _Renumbered:
    is_word, is_centre, is_context = np.zeros((3, table_rows), bool)
    for positives, negatives in batches:
        is_word[positives.rows] = True
        is_centre[negatives.centres.rows] = is_context[negatives.contexts.rows] = True
    words, centres = np.flatnonzero(is_word), np.flatnonzero(is_centre & ~is_word)
    # In this order, both tables share one numbering.
    rows = np.concatenate([words, centres, np.flatnonzero(is_context & ~is_centre & ~is_word)])
    new_row = np.empty(table_rows, np.int64)
    new_row[rows] = np.arange(len(rows))

    def renumber(batch: Batch) -> Batch:
        positives, (centres, contexts, draws, odds) = batch
        centres, contexts = (side._replace(rows=new_row[side.rows]) for side in (centres, contexts))
        negatives = Negatives(centres, contexts, draws, odds[rows])
        return Batch(positives._replace(rows=new_row[positives.rows]), negatives)

    return _Renumbered(list(map(renumber, batches)), rows, len(words), len(words) + len(centres))


class RowOwner:
    """A member of the team that trains. Its steps are rounds, and their items are shards."""

    def __init__(
        self, peers: Peers, tables: Sequence[Floats], row_count: int, learner: Learner
    ) -> None:
        self._peers, self._tables, self._learner = peers, tables, learner
        self._shape = row_count, tables[0].shape[1]
        self._made = [Changes(*self._shape) for _ in tables]
        """By the shards that train here, to any rows."""
        self._received = self._made
        """From all shards, to the rows that are owned here."""
        self._replica: _Replica | None = None
        if peers.size > 1:
            self._received = [Changes(*table.shape) for table in tables]
            self._replica = _Replica(peers, self._shape)
        self._round = 0
        self._spare: list[Floats] = []
        self._training, self._merging = threading.Lock(), threading.Lock()

    def step(self, number: int, items: Sequence[TrainingShard]) -> Floats:
        """Train on the shards, send their changes to the owners, and return the tally."""
        self.tables_before(number)
        tally = sum(self._peers.threads.map(self._train, items, number), np.zeros(TALLY_SIZE))
        if self._replica and items:
            shares = [(number, self._changes_for(rank)) for rank in range(self._peers.size)]
            self._peers.call_each("receive", shares)
            self._replica.clear()
            for changes in self._made:
                changes.clear()
        return tally

    def tables_before(self, number: int) -> Sequence[Floats]:
        """Merge the last round's changes, when the first call of a later round comes."""
        with self._merging:
            if number > self._round:
                for table, changes in zip(self._tables, self._received, strict=True):
                    sums = changes.sums()
                    starts = range(0, len(sums.rows), _ROWS_MERGED_AT_ONCE)
                    list(self._peers.threads.map(_merge_block, starts, table, sums))
                    changes.clear()
                self._round = number
        return self._tables

    def select(self, number: int, rows: Sequence[Ints]) -> list[Selection]:
        """Select some rows of each table, as they are at the start of this round."""
        return list(map(Selection, self.tables_before(number), rows))

    def receive(self, number: int, sums: Sequence[Sums]) -> None:
        self.tables_before(number)
        with self._merging:
            for changes, more in zip(self._received, sums, strict=True):
                changes.add(more)

    def _train(self, shard: TrainingShard, number: int) -> Floats:
        batches, rows, words, inputs = _renumber(self._learner.draw_batches(shard), self._shape[0])
        sources = (self._replica or self).select(number, (rows[:inputs], rows))
        memory = self._take_memory(inputs + len(rows))
        copies = Tables(memory[:inputs], memory[inputs : inputs + len(rows)])
        for copy, (matrix, places) in zip(copies, sources, strict=True):
            matrix.take(places, axis=0, out=copy, mode="clip")
        tally = self._learner.update(batches, copies, shard.rate)
        written = words, len(rows) if self._learner.objective.writes_negatives else words
        with self._training:
            for changes, copy, source, count in zip(
                self._made, copies, sources, written, strict=True
            ):
                changes.record(rows[:count], copy, source)
            self._spare.append(memory)
        return tally

    def _take_memory(self, rows: int) -> Floats:
        with self._training:
            if self._spare and len(memory := self._spare.pop()) >= rows:
                return memory
        return aligned_zeros(int(_ROOM_TO_GROW * rows), self._shape[1])

    def _changes_for(self, rank: int) -> list[Sums]:
        """Pick the changes to one owner's rows, in its numbering."""
        size, picked = self._peers.size, []
        for sums in map(Changes.sums, self._made):
            share = sums.only(np.flatnonzero(sums.rows % size == rank))
            picked.append(share._replace(rows=share.rows // size))
        return picked


def _merge_block(start: int, table: Floats, sums: Sums) -> None:
    merge(table, sums.only(slice(start, start + _ROWS_MERGED_AT_ONCE)))


class _Replica:
    """The rows that one worker's shards have used in this round, each fetched once."""

    def __init__(self, peers: Peers, shape: tuple[int, int]) -> None:
        self._peers, self._lock = peers, threading.Lock()
        self._indexes = [RowIndex(shape[0]) for _ in Tables._fields]
        self._tables = [np.empty(shape, np.float32) for _ in Tables._fields]

    def clear(self) -> None:
        for index in self._indexes:
            index.clear()

    def select(self, number: int, rows: Sequence[Ints]) -> list[Selection]:
        with self._lock:
            self._fetch(number, list(map(RowIndex.add, self._indexes, rows)))
        return self._locate(rows)

    def _fetch(self, number: int, rows: Sequence[Ints]) -> None:
        size = self._peers.size
        by_owner = [[wanted[wanted % size == rank] for wanted in rows] for rank in range(size)]
        requests = [(number, [wanted // size for wanted in share]) for share in by_owner]
        for share, reply in zip(by_owner, self._peers.call_each("select", requests), strict=True):
            for source, target in zip(reply, self._locate(share), strict=True):
                copy_selection(source, target)

    def _locate(self, rows: Sequence[Ints]) -> list[Selection]:
        places = (index.of_row[wanted] for index, wanted in zip(self._indexes, rows, strict=True))
        return list(map(Selection, self._tables, places))
