"""Training in rounds: shards learn apart from the same tables, and their changes are merged.

A shard trains on copies of just the rows that it uses, which is all that a remote worker is sent.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints, starts_of
from isogloss.core.executor import Executor
from isogloss.core.jit import float32, kernel
from isogloss.methods.skipgram.noise import Lesson
from isogloss.methods.skipgram.rows import aligned, aligned_zeros
from isogloss.methods.skipgram.update import TALLY_SIZE, Step, Tables, Update

SHARDS_PER_ROUND = 8
OVERSHOOT = 1.3
"""How many times a round may repeat one correction. At 2, training diverges."""

_ROWS_MERGED_AT_ONCE = 4096
_ROOM_TO_GROW = 1.2


def round_size(shards_done: int) -> int:
    """The first rounds are small: at the start, each shard would find directions of its own."""
    return min(1 + shards_done // 4, SHARDS_PER_ROUND)


class Assignment(NamedTuple):
    """A shard's work, numbered by its own rows."""

    lessons: list[Lesson]
    step: Step
    rows: Ints
    """Of the tables: the shard's words, its other negative centres, and its other negatives."""
    words: int
    inputs: int
    """How many of the rows are words, and how many are words or negative centres."""


def assignment_of(lessons: Sequence[Lesson], step: Step, table_rows: int) -> Assignment:
    is_word, is_centre, is_context = np.zeros((3, table_rows), bool)
    for batch, negatives in lessons:
        is_centre[negatives.centres] = is_context[negatives.contexts] = True
        for side in batch.sides:
            is_word[side.rows] = True
    words, centres = np.flatnonzero(is_word), np.flatnonzero(is_centre & ~is_word)
    # In this order, both tables share one numbering.
    rows = np.concatenate([words, centres, np.flatnonzero(is_context & ~is_centre & ~is_word)])
    own_row = np.empty(table_rows, np.int64)
    own_row[rows] = np.arange(len(rows))

    def renumbered(lesson: Lesson) -> Lesson:
        batch, negatives = lesson
        first, second = (side._replace(rows=own_row[side.rows]) for side in batch.sides)
        drawn = {name: own_row[getattr(negatives, name)] for name in ("contexts", "centres")}
        return Lesson(
            batch._replace(sides=(first, second)),
            negatives._replace(odds=negatives.odds[rows], **drawn),
        )

    return Assignment(
        list(map(renumbered, lessons)), step, rows, len(words), len(words) + len(centres)
    )


_Work = tuple[list[Lesson], Tables, Step, int]


class Copies:
    """The shards' copies of one table's rows, end to end in memory that every round uses."""

    def __init__(self, table: Floats) -> None:
        self._table, self._copies = table, table[:0]
        self._places = np.empty((SHARDS_PER_ROUND, len(table)), np.int32)

    def lay_out(self, sizes: Sequence[int]) -> None:
        self._starts = starts_of(sizes)
        self._places[len(sizes) :] = -1
        if (needed := self._starts[-1]) > len(self._copies):
            self._copies = aligned_zeros(int(_ROOM_TO_GROW * needed), self._table.shape[1])

    def of(self, shard: int) -> Floats:
        return self._copies[self._starts[shard] : self._starts[shard + 1]]

    def fill(self, shard: int, rows: Ints, changing: int) -> Floats:
        """Only the first `changing` rows are merged."""
        self._places[shard] = -1
        self._places[shard, rows[:changing]] = self._starts[shard] + np.arange(changing)
        return self._table.take(rows, axis=0, out=self.of(shard), mode="clip")

    def merge(self, start: int) -> None:
        stop = min(start + _ROWS_MERGED_AT_ONCE, len(self._table))
        _merge(self._table, self._copies, self._places, start, stop, float32(OVERSHOOT))


class Rounds:
    def __init__(self, tables: Tables, update: Update, executor: Executor) -> None:
        self._update, self._executor = update, executor
        self._inputs, self._outputs = map(Copies, tables)
        self._bands = [
            (copies, start)
            for start in range(0, len(tables.inputs), _ROWS_MERGED_AT_ONCE)
            for copies in (self._inputs, self._outputs)
        ]

    def train(self, assignments: Sequence[Assignment]) -> Floats:
        """One round, which changes the tables; returns its tally."""
        self._inputs.lay_out([own.inputs for own in assignments])
        self._outputs.lay_out([len(own.rows) for own in assignments])

        def filled(shard: int) -> _Work:
            lessons, step, rows, words, inputs = assignments[shard]
            # CBOW writes its negative contexts, but no update writes a negative centre.
            own = self._inputs.fill(shard, rows[:inputs], words)
            return lessons, Tables(own, self._outputs.fill(shard, rows, len(rows))), step, words

        local, tally = self._executor.local, np.zeros(TALLY_SIZE)
        work = list(local.map(filled, range(len(assignments))))
        results = self._executor.map(_train_apart, work, self._update)
        for (_, copies, *_), (trained, own_tally) in zip(work, results, strict=True):
            for copy, result in zip(copies, trained, strict=True):
                copy[: len(result)] = result
            tally += own_tally
        list(local.map(lambda band: band[0].merge(band[1]), self._bands))
        return tally


def _train_apart(work: _Work, update: Update) -> tuple[Tables, Floats]:
    lessons, copies, step, words = work
    copies = Tables(*map(aligned, copies))
    tally = update(lessons, copies, step)
    return Tables(copies.inputs[:words], copies.outputs), tally


@kernel
def _merge(
    table: Floats, copies: Floats, places: Ints, start: int, stop: int, overshoot: np.float32
) -> None:
    """Add to each row the sum of its changes, damped by how much they repeat each other.

    Changes at right angles are news from different sentences, and their squared lengths add up to
    that of their sum. For n equal changes, the sum's is n times as much.
    """
    total = np.empty(table.shape[1], np.float32)
    for row in range(start, stop):
        parts = whole = float32(0)
        vector, is_used = table[row], False
        for place in places[:, row]:
            if place < 0:
                continue
            if not is_used:
                total[:], is_used = 0, True
            copy = copies[place]
            for column in range(len(total)):
                change = copy[column] - vector[column]
                total[column] += change
                parts += change * change
        if not is_used:
            continue
        for column in range(len(total)):
            whole += total[column] * total[column]
        scale = overshoot * parts / whole if whole > overshoot * parts else float32(1)
        for column in range(len(total)):
            vector[column] += scale * total[column]
