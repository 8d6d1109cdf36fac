"""An iteration of EM over a translation table. Counts are in whole units, so any order adds up."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from isogloss.aligners.translation_table import ShardTable, TranslationTable
from isogloss.aligners.word_pairs import WordPairs
from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel
from isogloss.core.summation import UNITS, Summation, in_units
from isogloss.corpus.encoded import Bitext

_CONVERTED_AT_ONCE = 1 << 16


class ShardCounts(NamedTuple):
    shard: Bitext
    slots: Ints
    counts: ShardTable
    others: Sequence[Floats]
    """The counts of the model's other tables."""


class TableCounts:
    def __init__(self, words: WordPairs, other_shapes: Sequence[tuple[int, ...]]) -> None:
        # Two floats have the room of one count, so the probabilities can take its place.
        self._memory = np.zeros((2 * (len(words.seconds) + 1), 2), np.float32)
        shapes = len(words.starts) - 1, words.second_words, *other_shapes
        self._small = [np.zeros(shape, np.int64) for shape in shapes]

    @property
    def _pairs(self) -> Ints:
        return self._memory.view(np.int64).reshape(-1, 2)

    def add(self, found: ShardCounts) -> None:
        first_null, second_null, *others = self._small
        _add_units(self._pairs, found.slots, found.counts.pairs)
        np.add.at(first_null, found.shard.first.tokens, in_units(found.counts.first_null))
        np.add.at(second_null, found.shard.second.tokens, in_units(found.counts.second_null))
        for total, counts in zip(others, found.others, strict=True):
            total += in_units(counts)

    def merge(self, other: "TableCounts") -> None:
        np.add(self._pairs, other._pairs, out=self._pairs)
        for total, counts in zip(self._small, other._small, strict=True):
            total += counts

    def finished(self, words: WordPairs) -> tuple[TranslationTable, list[Floats]]:
        """Convert the table's counts and the others to floats, in place. Call it only once."""
        size = len(self._pairs)
        for start in range(0, size, _CONVERTED_AT_ONCE):
            block = self._pairs[start : start + _CONVERTED_AT_ONCE] / UNITS
            self._memory[start : start + len(block)] = block
        self._memory.resize((size, 2), refcheck=False)
        first_null, second_null, *others = (units / UNITS for units in self._small)
        nulls = first_null.astype(np.float32), second_null.astype(np.float32)
        return TranslationTable(words, self._memory, *nulls), others


class TableIteration(Summation[TableCounts]):
    """An iteration whose terms are ShardCounts."""

    @property
    @abstractmethod
    def words(self) -> WordPairs: ...

    def total(self, terms: Iterator[ShardCounts], count: int) -> TableCounts:
        first = next(terms)
        counts = TableCounts(self.words, list(map(np.shape, first.others)))
        for found in chain([first], terms):
            counts.add(found)
        return counts

    def merged(self, first: TableCounts, second: TableCounts) -> TableCounts:
        first.merge(second)
        return first


@kernel
def _add_units(counts: Ints, slots: Ints, shard_counts: Floats) -> None:
    for entry, slot in enumerate(slots):
        counts[slot, 0] += np.int64(shard_counts[entry, 0] * UNITS + 0.5)
        counts[slot, 1] += np.int64(shard_counts[entry, 1] * UNITS + 0.5)
