"""Translation probabilities of both directions, and their estimation from expected counts."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from isogloss.aligners.word_pairs import Cells, WordPairs, add_counts
from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel
from isogloss.corpus.encoded import Bitext

FORWARD, REVERSE = 0, 1

# Keeps probabilities clear of denormal floats, which are many times slower.
_FLOOR = 1e-30


class ShardLexicon(NamedTuple):
    """Probabilities, or counts, for one shard: by entry of its cells, and by token for null."""

    pairs: Floats
    first_null: Floats
    second_null: Floats


@dataclass(frozen=True)
class Lexicon:
    """Probabilities, or counts. `pairs[slot]` holds t(second | first) and t(first | second)."""

    words: WordPairs
    pairs: Floats
    first_null: Floats
    second_null: Floats

    @classmethod
    def filled(cls, words: WordPairs, value: float) -> "Lexicon":
        sizes = (len(words.seconds), 2), len(words.starts) - 1, words.second_words
        return cls(words, *(np.full(size, value, np.float32) for size in sizes))

    def for_shard(self, shard: Bitext, cells: Cells) -> ShardLexicon:
        return ShardLexicon(
            self.pairs.take(cells.slots, axis=0),
            self.first_null[shard.first.tokens],
            self.second_null[shard.second.tokens],
        )

    def add(self, shard: Bitext, slots: Ints, counts: ShardLexicon) -> None:
        add_counts(self.pairs, slots, counts.pairs)
        np.add.at(self.first_null, shard.first.tokens, counts.first_null)
        np.add.at(self.second_null, shard.second.tokens, counts.second_null)

    def estimate(self, prior: float) -> None:
        """Turn counts into probabilities in place, by variational Bayes with a Dirichlet prior."""
        _estimate_pairs(self.words, self.pairs, prior)
        _estimate_null(self.first_null, prior)
        _estimate_null(self.second_null, prior)


@kernel
def exp_digamma(x: float) -> float:
    """exp(ψ(x)) to five digits: three steps of ψ's recurrence, then its asymptotic series."""
    steps = (3 * x * x + 6 * x + 2) / (x * (x + 1) * (x + 2))
    y = x + 2.5
    return (y + 1 / (24 * y) - 37 / (5760 * y * y * y)) * math.exp(-steps)


@kernel
def _estimate_pairs(words: WordPairs, table: Floats, prior: float) -> None:
    second_scales = np.zeros(words.second_words)
    for slot, second in enumerate(words.seconds):
        second_scales[second] += table[slot, REVERSE] + prior
    for second, total in enumerate(second_scales):
        second_scales[second] = 1 / exp_digamma(max(total, prior))
    for first in range(len(words.starts) - 1):
        slots = range(words.starts[first], words.starts[first + 1])
        total = 0.0
        for slot in slots:
            total += table[slot, FORWARD] + prior
        first_scale = 1 / exp_digamma(max(total, prior))
        for slot in slots:
            table[slot, FORWARD] = _probability(table[slot, FORWARD] + prior, first_scale)
            scale = second_scales[words.seconds[slot]]
            table[slot, REVERSE] = _probability(table[slot, REVERSE] + prior, scale)


@kernel
def _estimate_null(counts: Floats, prior: float) -> None:
    scale = 1 / exp_digamma(counts.astype(np.float64).sum() + prior * len(counts))
    for word, count in enumerate(counts):
        counts[word] = _probability(count + prior, scale)


@kernel
def _probability(count: float, scale: float) -> float:
    return max(exp_digamma(count) * scale, _FLOOR)
