"""Translation probabilities of both directions, and their estimation from expected counts."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from isogloss.aligners.word_pairs import Cells, WordPairs
from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel
from isogloss.corpus.encoded import Bitext

FORWARD = 0
"""The direction in which second words are generated from first words."""
REVERSE = 1

# Keeps probabilities clear of denormal floats, which are many times slower.
_FLOOR = 1e-30


class ShardTable(NamedTuple):
    """Probabilities, or counts, for one shard: by entry of its cells, and by token for null."""

    pairs: Floats
    first_null: Floats
    second_null: Floats


@dataclass(frozen=True)
class TranslationTable:
    """Probabilities, or counts. `pairs[slot]` holds t(second | first) and t(first | second).

    The last row of `pairs` stands for every pair that `words` does not list.
    """

    words: WordPairs
    pairs: Floats
    first_null: Floats
    second_null: Floats

    @classmethod
    def filled(cls, words: WordPairs, value: float) -> "TranslationTable":
        sizes = (len(words.seconds) + 1, 2), len(words.starts) - 1, words.second_words
        return cls(words, *(np.full(size, value, np.float32) for size in sizes))

    @classmethod
    def uniform(cls, words: WordPairs) -> "TranslationTable":
        """Make a read-only table whose weights are all 1, and which takes no memory."""
        pairs = np.broadcast_to(np.float32(1), (len(words.seconds) + 1, 2))
        sizes = len(words.starts) - 1, words.second_words
        return cls(words, pairs, *(np.ones(size, np.float32) for size in sizes))

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle a uniform table without spelling it out."""
        if not any(self.pairs.strides):
            return TranslationTable.uniform, (self.words,)
        return TranslationTable, (self.words, self.pairs, self.first_null, self.second_null)

    def for_shard(self, shard: Bitext, cells: Cells) -> ShardTable:
        # `take` is the faster, but would first expand a uniform table.
        whole = self.pairs.flags.c_contiguous
        return ShardTable(
            self.pairs.take(cells.slots, axis=0) if whole else self.pairs[cells.slots],
            self.first_null[shard.first.tokens],
            self.second_null[shard.second.tokens],
        )

    def estimate(
        self,
        prior: float = 0.0,
        partners: tuple[Ints | int, Ints | int] = (0, 0),
        *,
        variational: bool = False,
        floor: float = _FLOOR,
    ) -> None:
        """Turn counts into probabilities in place, none below `floor`.

        `prior` is added to the count of each of a first word's, and a second word's, `partners`.
        With `variational` it is a Dirichlet prior in variational Bayes, and covers null too.
        """
        first, second = (
            np.full(len(null), float(prior)) * count
            for null, count in zip((self.first_null, self.second_null), partners, strict=True)
        )
        dirichlet = float(prior) if variational else 0.0
        _estimate_pairs(self.words, self.pairs, first, second, float(prior), dirichlet, floor)
        _estimate_null(self.first_null, dirichlet, floor)
        _estimate_null(self.second_null, dirichlet, floor)
        self.pairs[-1] = floor

    def pruned(self, threshold: float, *, consume: bool = False) -> "TranslationTable":
        """Leave out the pairs that are below `threshold` in both directions.

        With `consume` the result takes over this table's `pairs`, of which no view may be left.
        """
        pairs = self.pairs if consume else self.pairs.copy()
        starts, seconds = _compact(self.words, pairs, threshold)
        pairs.resize((len(seconds) + 1, 2), refcheck=False)
        words = WordPairs(starts, seconds, self.words.second_words)
        return TranslationTable(words, pairs, self.first_null, self.second_null)

    def likely_pairs(self, minimum: float) -> Iterator[tuple[int, int, float, float]]:
        """Yield (first, second, p(second | first), p(first | second)) if either is `minimum`."""
        starts, seconds, second_words = self.words
        # Smoothing keeps back much of a rare word's probability for pairs that were never seen.
        totals = np.zeros(second_words, np.float32)
        np.add.at(totals, seconds, self.pairs[:-1, REVERSE])
        for first, (start, stop) in enumerate(pairwise(starts)):
            forward, reverse = self.pairs[start:stop].T
            rows = np.column_stack([forward / forward.sum(), reverse / totals[seconds[start:stop]]])
            kept = np.flatnonzero(rows.max(axis=1) >= minimum)
            for row in kept[np.argsort(-rows[kept, FORWARD], kind="stable")]:
                yield first, seconds[start + row], rows.item(row, FORWARD), rows.item(row, REVERSE)

    def widened(self, first_words: int, second_words: int) -> "TranslationTable":
        """Give the same probabilities for vocabularies with new words at their ends."""
        new_first = 0, first_words - len(self.first_null)
        new_second = 0, second_words - len(self.second_null)
        starts = np.pad(self.words.starts, new_first, "edge")
        return TranslationTable(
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
def _estimate_pairs(
    words: WordPairs,
    table: Floats,
    first_totals: Floats,
    second_totals: Floats,
    added: float,
    prior: float,
    floor: float,
) -> None:
    for slot, second in enumerate(words.seconds):
        second_totals[second] += table[slot, REVERSE]
    for second in range(words.second_words):
        second_totals[second] = _weight(second_totals[second], prior)
    for first in range(len(words.starts) - 1):
        slots = range(words.starts[first], words.starts[first + 1])
        total = first_totals[first]
        for slot in slots:
            total += table[slot, FORWARD]
        total = _weight(total, prior)
        for slot in slots:
            forward = _weight(table[slot, FORWARD] + added, prior) / total
            reverse = (
                _weight(table[slot, REVERSE] + added, prior) / second_totals[words.seconds[slot]]
            )
            table[slot, FORWARD], table[slot, REVERSE] = max(forward, floor), max(reverse, floor)


@kernel
def _compact(words: WordPairs, table: Floats, threshold: float) -> tuple[Ints, Ints]:
    size = 0
    for slot in range(len(words.seconds)):
        size += max(table[slot, FORWARD], table[slot, REVERSE]) >= threshold
    starts, seconds = np.zeros(len(words.starts), np.int64), np.empty(size, np.int32)
    size = 0
    for first in range(len(starts) - 1):
        for slot in range(words.starts[first], words.starts[first + 1]):
            if max(table[slot, FORWARD], table[slot, REVERSE]) >= threshold:
                seconds[size] = words.seconds[slot]
                table[size, 0], table[size, 1] = table[slot, 0], table[slot, 1]
                size += 1
        starts[first + 1] = size
    table[size, 0], table[size, 1] = table[-1, 0], table[-1, 1]
    return starts, seconds


@kernel
def _estimate_null(counts: Floats, prior: float, floor: float) -> None:
    total = 0.0
    for count in counts:
        total += count + prior
    scale = 1 / _weight(total, prior)
    for word, count in enumerate(counts):
        counts[word] = max(_weight(count + prior, prior) * scale, floor)
