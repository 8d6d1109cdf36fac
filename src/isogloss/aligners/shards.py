"""A bitext in the pieces that aligners work on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from isogloss.aligners.settings import MAX_ALIGNED_TOKENS
from isogloss.core.arrays import Bools, Ints, starts_of
from isogloss.core.executor import Executor, LazyList
from isogloss.corpus.encoded import Bitext, Sentences

_SHARD_CELLS = 1_500_000


@dataclass
class Shards:
    """A bitext in pieces of equal work, with pairs past the length limit emptied."""

    bitext: Bitext

    def __post_init__(self) -> None:
        spans = self.bitext.spans(_SHARD_CELLS, lambda m, n: m * n * _fits(m, n) + m + n)
        self.parts = LazyList(self.bitext.part, spans)
        """The shards with their long pairs, which work passes through `without_long_pairs`."""

    def __len__(self) -> int:
        return len(self.parts)

    def __getitem__(self, number: int) -> Bitext:
        return without_long_pairs(self.parts[number])

    def hand_out(self, executor: Executor, numbers: Sequence[int] | None = None) -> Any:
        """Give the executor all the shards, or those with these numbers."""
        parts = self.parts if numbers is None else LazyList(self.parts.__getitem__, numbers)
        return executor.hand_out(parts, without_long_pairs)

    def count_long_pairs(self) -> int:
        return sum(int((~_fits(*lengths)).sum()) for lengths in self.bitext.length_blocks())

    def sizes(self) -> Ints:
        """Count the pairs by their two lengths. The last row and column take all past the limit."""
        sizes = np.zeros((MAX_ALIGNED_TOKENS + 2,) * 2, np.int64)
        for lengths in self.bitext.length_blocks():
            np.add.at(sizes, tuple(np.minimum(lengths, MAX_ALIGNED_TOKENS + 1)), 1)
        return sizes


def without_long_pairs(shard: Bitext) -> Bitext:
    fits = _fits(shard.first.lengths(), shard.second.lengths())
    if fits.all():
        return shard
    first, second = (_emptied_unless(side, fits) for side in (shard.first, shard.second))
    return Bitext(shard.langs, first, second)


def _fits(first_lengths: Ints, second_lengths: Ints) -> Bools:
    return np.maximum(first_lengths, second_lengths) <= MAX_ALIGNED_TOKENS


def _emptied_unless(side: Sentences, kept: Bools) -> Sentences:
    lengths = side.lengths()
    return Sentences(side.tokens[np.repeat(kept, lengths)], starts_of(lengths * kept))
