"""One language's words and their vectors."""

import functools
from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from isogloss.core.arrays import Floats, Ints, filled_rows, unit_rows
from isogloss.core.errors import IsoglossError
from isogloss.corpus.vocabulary import Vocabulary, numbered, numbering
from isogloss.vectors.subwords import Guesser


class Embedding:
    """Row n of `vectors` belongs to `words[n]`. Trained words are ordered commonest first."""

    def __init__(
        self, vocabulary: Vocabulary, vectors: Floats, guesser: Guesser | None = None
    ) -> None:
        if vectors.ndim != 2 or len(vectors) != len(vocabulary):
            raise ValueError(f"{len(vocabulary)} words have vectors of shape {vectors.shape}")
        self.vocabulary, self._guesser = vocabulary, guesser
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

    def guess(self, keys: Sequence[str]) -> Floats:
        """Vectors for unknown keys; zeros where there is no guess, or the model makes none."""
        if self._guesser and keys:
            return self._guesser.guess(keys)
        return np.zeros((len(keys), self.vectors.shape[1]), np.float32)

    def lookup(self, keys: Sequence[str]) -> Floats:
        """Each key's vector, known or guessed; zeros if it is neither."""
        rows = np.array([self.vocabulary.ids.get(key, -1) for key in keys], int)
        vectors = self.vectors[rows]
        vectors[rows < 0] = self.guess(list(compress(keys, rows < 0)))
        return vectors

    def vector_of(self, word: str) -> Floats | None:
        """Known or guessed."""
        (vector,) = self.lookup([self.vocabulary.pipeline.fold(word)])
        return vector if word in self or vector.any() else None

    def guess_terms(self, terms: Sequence[str]) -> Floats:
        """For terms that the model lacks: the mean of their words, if it guesses."""
        words = self.vocabulary.pipeline.term_words
        return self._means([words(term) if self._guesser else [] for term in terms])

    def encode(self, texts: Iterable[str], *, pretokenized: bool = False) -> Floats:
        """For each text, the mean vector of its known and guessed words; zeros if it has none."""
        pipeline = self.vocabulary.pipeline
        return self._means([pipeline.keys(text, pretokenized=pretokenized) for text in texts])

    def _means(self, texts: Sequence[Sequence[str]]) -> Floats:
        numbers = numbering()
        rows = [numbered(numbers, keys) for keys in texts]
        vectors = self.lookup(list(numbers))
        has_vector = filled_rows(vectors)
        means = [vectors[own].sum(axis=0) / max(has_vector[own].sum(), 1) for own in rows]
        return np.array(means, np.float32).reshape(len(texts), self.vectors.shape[1])
