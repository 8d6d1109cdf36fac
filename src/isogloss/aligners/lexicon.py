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

UNSEEN = 1e-9
"""The probability of a word pair, or of a word given null, that training never saw."""

# Keeps probabilities clear of denormal floats, which are many times slower.
_FLOOR = 1e-30


class ShardLexicon(NamedTuple):
    """Probabilities, or counts, for one shard: by entry of its cells, and by token for null."""

    pairs: Floats
    first_null: Floats
    second_null: Floats


@dataclass(frozen=True)
class Lexicon:
    """Probabilities, or counts. `pairs[slot]` holds t(second | first) and t(first | second).

    The last row of `pairs` stands for every pair that `words` does not list.
    """

    words: WordPairs
    pairs: Floats
    first_null: Floats
    second_null: Floats

    @classmethod
    def filled(cls, words: WordPairs, value: float) -> "Lexicon":
        sizes = (len(words.seconds) + 1, 2), len(words.starts) - 1, words.second_words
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

    def estimate(self, prior: float = 0.0, floor: float = _FLOOR) -> None:
        """Turn counts into probabilities in place, none below `floor`.

        With a Dirichlet `prior` this is variational Bayes; with none, maximum likelihood.
        """
        _estimate_pairs(self.words, self.pairs, prior, floor)
        _estimate_null(self.first_null, prior, floor)
        _estimate_null(self.second_null, prior, floor)
        self.pairs[-1] = max(UNSEEN, floor)

    def pruned(self, threshold: float) -> "Lexicon":
        """Without the pairs that are below `threshold` in both directions."""
        kept = (self.pairs[:, FORWARD] >= threshold) | (self.pairs[:, REVERSE] >= threshold)
        kept[-1] = True
        slots = np.flatnonzero(kept)
        starts, seconds = np.searchsorted(slots, self.words.starts), self.words.seconds[slots[:-1]]
        words = WordPairs(starts, seconds, self.words.second_words)
        return Lexicon(words, self.pairs[slots], self.first_null, self.second_null)

    def widened(self, first_words: int, second_words: int) -> "Lexicon":
        """The same probabilities, for vocabularies with new words at their ends."""
        new_first = 0, first_words - len(self.first_null)
        new_second = 0, second_words - len(self.second_null)
        starts = np.pad(self.words.starts, new_first, "edge")
        return Lexicon(
            WordPairs(starts, self.words.seconds, second_words),
            self.pairs,
            np.pad(self.first_null, new_first, constant_values=self.pairs[-1, REVERSE]),
            np.pad(self.second_null, new_second, constant_values=self.pairs[-1, FORWARD]),
        )


@kernel
def exp_digamma(x: float) -> float:
    """exp(ψ(x)) to five digits: three steps of ψ's recurrence, then its asymptotic series."""
    steps = (3 * x * x + 6 * x + 2) / (x * (x + 1) * (x + 2))
    y = x + 2.5
    return (y + 1 / (24 * y) - 37 / (5760 * y * y * y)) * math.exp(-steps)


@kernel
def _weight(count: float, prior: float) -> float:
    return exp_digamma(max(count, prior)) if prior else max(count, _FLOOR)


@kernel
def _estimate_pairs(words: WordPairs, table: Floats, prior: float, floor: float) -> None:
    second_scales = np.zeros(words.second_words)
    for slot, second in enumerate(words.seconds):
        second_scales[second] += table[slot, REVERSE] + prior
    for second in range(words.second_words):
        second_scales[second] = 1 / _weight(second_scales[second], prior)
    for first in range(len(words.starts) - 1):
        slots = range(words.starts[first], words.starts[first + 1])
        total = 0.0
        for slot in slots:
            total += table[slot, FORWARD] + prior
        first_scale = 1 / _weight(total, prior)
        for slot in slots:
            for direction, scale in enumerate((first_scale, second_scales[words.seconds[slot]])):
                weight = _weight(table[slot, direction] + prior, prior)
                table[slot, direction] = max(weight * scale, floor)


@kernel
def _estimate_null(counts: Floats, prior: float, floor: float) -> None:
    total = 0.0
    for count in counts:
        total += count + prior
    scale = 1 / _weight(total, prior)
    for word, count in enumerate(counts):
        counts[word] = max(_weight(count + prior, prior) * scale, floor)
