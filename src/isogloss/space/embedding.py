"""One language's words and their vectors."""

import functools
from collections.abc import Iterable

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.core.errors import IsoglossError
from isogloss.corpus.vocabulary import Vocabulary


def unit_rows(matrix: Floats) -> Floats:
    """Rows scaled to length 1; a zero row stays zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))[:, None]
    return matrix / np.where(lengths > 0, lengths, 1)


class Embedding:
    """Row n of `vectors` belongs to `words[n]`. Trained words are ordered commonest first."""

    def __init__(self, vocabulary: Vocabulary, vectors: Floats) -> None:
        if vectors.ndim != 2 or len(vectors) != len(vocabulary):
            raise ValueError(f"{len(vocabulary)} words have vectors of shape {vectors.shape}")
        self.vocabulary = vocabulary
        self.vectors: Floats = np.ascontiguousarray(vectors, np.float32)

    @property
    def lang(self) -> str:
        return self.vocabulary.pipeline.lang

    @property
    def words(self) -> list[str]:
        """Each word in its commonest written form."""
        return self.vocabulary.words

    @property
    def keys(self) -> list[str]:
        """Each word folded for matching."""
        return self.vocabulary.keys

    @property
    def counts(self) -> Ints:
        """How often each word was seen in training; 0 for imported words."""
        return self.vocabulary.counts

    @functools.cached_property
    def unit_vectors(self) -> Floats:
        return unit_rows(self.vectors)

    def __len__(self) -> int:
        return len(self.vocabulary)

    def __repr__(self) -> str:
        return f"<Embedding of {len(self):,} {self.lang} words>"

    def __contains__(self, word: str) -> bool:
        return self.vocabulary.find(word) is not None

    def __getitem__(self, word: str) -> Floats:
        return self.vectors[self.index(word)]

    def index(self, word: str) -> int:
        row = self.vocabulary.find(word)
        if row is None:
            raise IsoglossError(f"{word!r} is not among the model's {self.lang} words")
        return row

    def encode(self, texts: Iterable[str], *, pretokenized: bool = False) -> Floats:
        """For each text, the mean vector of its known words; zeros if it has none."""
        ids, pipeline = self.vocabulary.ids, self.vocabulary.pipeline
        means = []
        for text in texts:
            keys = pipeline.keys(text, pretokenized=pretokenized)
            rows = [ids[key] for key in keys if key in ids]
            means.append(self.vectors[rows].sum(axis=0) / max(len(rows), 1))
        return np.array(means, np.float32).reshape(len(means), self.vectors.shape[1])
