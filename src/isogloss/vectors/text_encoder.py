"""The one way from a text to a vector: count its words, and average their vectors."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, filled_rows, unit_rows
from isogloss.corpus.keyed import KeyedText
from isogloss.corpus.vocabulary import Vocabulary

_GUESSED_AT_ONCE = 1000
"""Bounds the working memory."""


class Bags(NamedTuple):
    """Texts as counts. They can be made before the words' weights are known."""

    counts: csr_array
    """A row for each text, a column for each of the model's words."""
    guessed: Floats
    """For each text, the sum of its guessed vectors."""
    guess_counts: Floats
    tokens: int = 0
    """The texts' total length, with their unknown words."""


@dataclass(frozen=True)
class TextEncoder:
    """Turns the texts of one language into weighted means of word vectors."""

    vocabulary: Vocabulary
    vectors: Floats
    guess: Callable[[Sequence[str]], Floats]
    weights: Floats | None = None
    """By default 1 for each word. A guessed word weighs as much as the heaviest known one."""
    whitening: Floats | None = None
    unit_words: bool = False
    unit_length: bool = False
    damps_repeats: bool = False
    """A word counts by the square root of its occurrences in a text."""
    has_small_corpus: bool = False
    """The rows end in columns of spelling overlap, since much of any new text will be unknown."""

    @property
    def dim(self) -> int:
        return self.vectors.shape[1]

    def __call__(self, texts: Iterable[str], pretokenized: bool = False) -> Floats:
        """Encode each text; one with no known or guessed word gets zeros."""
        return self.means(self.bags(texts, pretokenized))

    def of_words(self, text: KeyedText) -> Floats:
        """Encode sentences that are split into words already."""
        return self.means(self._bags(text))

    def word_vectors(self, keys: Sequence[str]) -> Floats:
        """Return the weighted vector of each known or guessed word."""
        rows = self.vocabulary.rows_of(keys)
        vectors = self.vectors[rows].astype(np.float32, copy=False)
        (unknown,) = (rows < 0).nonzero()
        for start in range(0, len(unknown), _GUESSED_AT_ONCE):
            some = unknown[start : start + _GUESSED_AT_ONCE]
            vectors[some] = self.guess([keys[place] for place in some.tolist()])
        if self.weights is not None:
            vectors *= np.where(rows < 0, self.weights.max(), self.weights[rows])[:, None]
        return vectors

    def bags(self, texts: Iterable[str], pretokenized: bool = False) -> Bags:
        """Count the known words of each text, and sum its guessed ones."""
        return self._bags(KeyedText.of(self.vocabulary.pipeline, texts, pretokenized))

    def _bags(self, text: KeyedText) -> Bags:
        counts, rows = text.counts(), self.vocabulary.rows_of(text.keys)
        if self.damps_repeats:
            counts = counts.sqrt()
        sums = self._sums(counts[:, rows < 0], self.guess(list(compress(text.keys, rows < 0))))
        known = counts[:, rows >= 0]
        cells = known.data, rows[rows >= 0][known.indices], known.indptr
        table = csr_array(cells, shape=(counts.shape[0], len(self.vocabulary))).sorted_indices()
        return Bags(table, *sums, len(text.sentences.tokens))

    def means(self, bags: Bags) -> Floats:
        """Weigh, average, whiten and normalise the words of each bag."""
        used = np.unique(bags.counts.indices)
        weighted, guess_weight = bags.counts[:, used], np.float32(1)
        if self.weights is not None:
            weighted.data *= self.weights[used][weighted.indices]
            guess_weight = self.weights.max()
        sums, totals = self._sums(weighted, self.vectors[used].astype(np.float32, copy=False))
        totals += guess_weight * bags.guess_counts
        means = (sums + guess_weight * bags.guessed) / np.where(totals > 0, totals, 1)[:, None]
        means = means if self.whitening is None else means @ self.whitening
        return unit_rows(means) if self.unit_length else means

    def _sums(self, weights: csr_array, vectors: Floats) -> tuple[Floats, Floats]:
        """Sum each text's vectors, and the weights of those that are not zero."""
        vectors = unit_rows(vectors) if self.unit_words else vectors
        return weights @ vectors, weights @ filled_rows(vectors).astype(np.float32)
