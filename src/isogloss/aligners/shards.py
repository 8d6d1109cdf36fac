"""A bitext in the pieces that aligners work on."""

from dataclasses import dataclass

import numpy as np

from isogloss.aligners.settings import MAX_ALIGNED_TOKENS
from isogloss.core.arrays import Bools, Ints, starts_of
from isogloss.corpus.encoded import Bitext, Sentences

_SHARD_CELLS = 1_500_000


@dataclass
class Shards:
    """A bitext in pieces of equal work, with pairs past the length limit emptied."""

    bitext: Bitext

    def __post_init__(self) -> None:
        self._spans = self.bitext.spans(_SHARD_CELLS, lambda m, n: m * n * _fits(m, n) + m + n)

    def __len__(self) -> int:
        return len(self._spans)

    def __getitem__(self, number: int) -> Bitext:
        shard = self.bitext.part(self._spans[number])
        fits = _fits(shard.first.lengths(), shard.second.lengths())
        if fits.all():
            return shard
        return Bitext(
            shard.langs, _emptied_unless(shard.first, fits), _emptied_unless(shard.second, fits)
        )

    def sizes(self) -> Ints:
        """Count the pairs by their two lengths. The last row and column take all past the limit."""
        sizes = np.zeros((MAX_ALIGNED_TOKENS + 2,) * 2, np.int64)
        for lengths in self.bitext.length_blocks():
            np.add.at(sizes, tuple(np.minimum(lengths, MAX_ALIGNED_TOKENS + 1)), 1)
        return sizes


def _fits(first_lengths: Ints, second_lengths: Ints) -> Bools:
    return np.maximum(first_lengths, second_lengths) <= MAX_ALIGNED_TOKENS


def _emptied_unless(side: Sentences, kept: Bools) -> Sentences:
    lengths = side.lengths()
    return Sentences(side.tokens[np.repeat(kept, lengths)], starts_of(lengths * kept))
