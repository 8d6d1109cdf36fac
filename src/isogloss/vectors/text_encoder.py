"""The one way from a text to a vector: count its words, and average their vectors."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, filled_rows, owners_of, starts_of, unit_rows
from isogloss.corpus.vocabulary import Vocabulary, numbered, numbering


class Bags(NamedTuple):
    """Texts as counts. They can be made before the words' weights are known."""

    counts: csr_array
    """A row for each text, a column for each of the model's words."""
    guessed: Floats
    """For each text, the sum of its guessed vectors."""
    guess_counts: Floats
    tokens: int = 0
    """Known and unknown."""


@dataclass(frozen=True)
class TextEncoder:
    vocabulary: Vocabulary
    vectors: Floats
    guess: Callable[[Sequence[str]], Floats]
    weights: Floats | None = None
    """By default 1 for each word. A guessed word weighs as much as the heaviest known one."""
    whitening: Floats | None = None
    unit_words: bool = False
    unit_length: bool = False

    def __call__(self, texts: Iterable[str], pretokenized: bool = False) -> Floats:
        """A row for each text; zeros if it has no known or guessed word."""
        return self.means(self.bags(texts, pretokenized))

    def bags(self, texts: Iterable[str], pretokenized: bool = False) -> Bags:
        pipeline, known = self.vocabulary.pipeline, len(self.vocabulary)
        tokens, forms = [pipeline.tokenize(text, pretokenized) for text in texts], numbering()
        form_numbers = numbered(forms, list(chain.from_iterable(tokens)))
        # Folding is slow, so it is done once for each written form.
        keys, unknown = list(map(pipeline.fold, forms)), numbering()
        columns = np.array([self.vocabulary.ids.get(key, -1) for key in keys], np.int32)
        columns[columns < 0] = known + numbered(unknown, list(compress(keys, columns < 0)))
        owners = owners_of(starts_of(list(map(len, tokens)))).astype(np.int32)
        entries = np.ones(len(owners), np.float32), (owners, columns[form_numbers])
        counts = csr_array(entries, shape=(len(tokens), known + len(unknown)))
        sums = self._sums(counts[:, known:], self.guess(list(unknown)))
        return Bags(counts[:, :known], *sums, len(owners))

    def means(self, bags: Bags) -> Floats:
        used = np.unique(bags.counts.indices)
        weighted, guess_weight = bags.counts[:, used], np.float32(1)
        if self.weights is not None:
            weighted.data *= self.weights[used][weighted.indices]
            guess_weight = self.weights.max()
        sums, totals = self._sums(weighted, self.vectors[used])
        totals += guess_weight * bags.guess_counts
        means = (sums + guess_weight * bags.guessed) / np.where(totals > 0, totals, 1)[:, None]
        means = means if self.whitening is None else means @ self.whitening
        return unit_rows(means) if self.unit_length else means

    def _sums(self, weights: csr_array, vectors: Floats) -> tuple[Floats, Floats]:
        """Of each text's vectors, and of the weights of those that are not zero."""
        vectors = unit_rows(vectors) if self.unit_words else vectors
        return weights @ vectors, weights @ filled_rows(vectors).astype(np.float32)
