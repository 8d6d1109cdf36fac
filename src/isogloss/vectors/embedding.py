"""One language's words and their vectors."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress

import numpy as np

from isogloss.core.arrays import Floats, Ints, owners_of, starts_of, unit_rows
from isogloss.core.errors import unknown_word
from isogloss.corpus.record_pairs import strings
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.text.pipeline import TokenList
from isogloss.vectors.subwords import Guesser
from isogloss.vectors.text_encoder import TextEncoder


class Embedding:
    """Row n of `vectors` belongs to `words[n]`. Trained words are ordered commonest first."""

    def __init__(
        self, vocabulary: Vocabulary, vectors: Floats, guesser: Guesser | None = None
    ) -> None:
        if vectors.ndim != 2 or len(vectors) != len(vocabulary):
            raise ValueError(f"{len(vocabulary)} words have vectors of shape {vectors.shape}")
        self.vocabulary = vocabulary
        self._guesser = guesser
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

    @property
    def guesses(self) -> bool:
        """Whether unknown words get vectors."""
        return self._guesser is not None

    @functools.cached_property
    def unit_vectors(self) -> Floats:
        return unit_rows(self.vectors)

    @functools.cached_property
    def unit_scales(self) -> Floats:
        """The factor that gives each vector unit length. It saves a copy of all the vectors."""
        lengths = np.sqrt(np.vecdot(self.vectors, self.vectors))
        return 1 / np.where(lengths > 0, lengths, 1)

    def cosines(self, queries: Floats) -> Floats:
        """Compare some unit vectors with every word."""
        products = queries @ self.vectors.T
        return np.multiply(products, self.unit_scales, out=products)

    @property
    def encoder(self) -> TextEncoder:
        """The encoder of plain means. `dataclasses.replace` gives it weights."""
        return TextEncoder(self.vocabulary, self.vectors, self.guess)

    def __len__(self) -> int:
        return len(self.vocabulary)

    def __repr__(self) -> str:
        return f"<Embedding of {len(self):,} {self.lang} words>"

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.vocabulary.find(word) is not None

    def __getitem__(self, word: str) -> Floats:
        return self.vectors[self.index(word)]

    def index(self, word: str) -> int:
        """Return a word's row, or raise NotInModelError."""
        row = self.vocabulary.find(word) if isinstance(word, str) else None
        if row is None:
            raise unknown_word(word, self.lang)
        return row

    def guess(self, keys: Sequence[str]) -> Floats:
        """Guess vectors for unknown keys; zeros where that fails, or the model does not guess."""
        if self._guesser and keys:
            return self._guesser.guess(keys)
        return np.zeros((len(keys), self.vectors.shape[1]), np.float32)

    def vector_of(self, word: str) -> Floats | None:
        """Return a word's known or guessed vector, if it has one."""
        if word in self:
            return self[word]
        (vector,) = self.guess([self.vocabulary.pipeline.fold(word)])
        return vector if vector.any() else None

    def guess_terms(self, terms: Sequence[str]) -> Floats:
        """Guess each term's vector as the mean of its words, if the model guesses."""
        words = self.vocabulary.pipeline.term_words
        return self.encoder(TokenList.of(words(term) if self._guesser else ()) for term in terms)

    def likenesses(self, terms: Sequence[str]) -> Floats:
        """Tell how like a known word each term's least familiar word is spelt, from 0 to 1."""
        least = np.ones(len(terms), np.float32)
        words = list(map(self.vocabulary.pipeline.term_words, terms))
        keys, owners = list(chain.from_iterable(words)), owners_of(starts_of(list(map(len, words))))
        unknown = self.vocabulary.rows_of(keys) < 0
        if self._guesser and unknown.any():
            likenesses = self._guesser.likenesses(list(compress(keys, unknown)))
            np.minimum.at(least, owners[unknown], likenesses)
        return least

    def encode(self, texts: Iterable[str], *, pretokenized: bool = False) -> Floats:
        """Give each text the mean vector of its known and guessed words, or else zeros."""
        return self.encoder(strings(texts, self.lang), pretokenized)
