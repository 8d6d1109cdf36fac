"""The vectors that sentences are summed from: one for each word, and one for each n-gram.

Their first columns are trained. A small corpus's have more, in which like spellings overlap.
"""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from anyascii import anyascii
from scipy.sparse import coo_array, csr_array

from isogloss.core.arrays import Array, Floats, Ints, unit_rows
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.store.parts import Arrays
from isogloss.vectors.spellings import hash_ngrams, mix_hashes
from isogloss.vectors.text_encoder import TextEncoder

SENTENCES = "sentences"

# An unknown word's trained columns = _UNKNOWN_WEIGHT × the sum of its n-grams, to which its
# signature is added if there are no other columns.
# These constants are set by hand and are not stored. Models were trained with them and indexes hold
# vectors that were made with them, so a change needs a new format.
_SIGNATURE_LENGTH = 0.45
_UNKNOWN_WEIGHT = 1.3
"""An unknown word is a rare one, and its n-grams sum to less than a rare word's vector."""
_LENGTH_EXPONENT = 0.7
"""With little text, a few words get so long that they would drown the rest of a sentence."""


@dataclass(frozen=True)
class WordNgrams:
    """Some words as their character n-grams."""

    count: int
    """Of the words."""
    owners: Ints
    """The word of each n-gram."""
    hashes: Ints

    @classmethod
    def of(cls, keys: Sequence[str]) -> Self:
        return cls(len(keys), *hash_ngrams(keys))

    @classmethod
    def in_ascii(cls, keys: Sequence[str]) -> Self:
        """Drop the accents and transliterate other scripts first."""
        return cls.of([anyascii(key).lower() for key in keys])

    def places(self, known: Ints) -> Ints:
        """Find each n-gram among the sorted `known` hashes, or else give it their number."""
        distinct, inverse = np.unique(self.hashes, return_inverse=True)
        places = np.searchsorted(known, distinct)[inverse]
        if len(known):
            places[known.take(places, mode="clip") != self.hashes] = len(known)
        return places

    def shares(self) -> Floats:
        """Give each of a word's n n-grams the weight 1/√n."""
        return np.bincount(self.owners)[self.owners].astype(np.float32) ** -0.5

    def weights(self, known: Ints) -> csr_array:
        """Arrange the `shares` by word and sorted `known` hash."""
        columns = self.places(known)
        is_known = columns < len(known)
        cells = self.owners[is_known].astype(np.int32), columns[is_known].astype(np.int32)
        return csr_array((self.shares()[is_known], cells), shape=(self.count, len(known)))

    def sums(self, known: Ints, vectors: Floats) -> Floats:
        """Add up the `vectors` of each word's `known` n-grams, weighted by their `shares`."""
        rows = self.places(known)
        is_known = rows < len(known)
        used, columns = np.unique(rows[is_known], return_inverse=True)
        cells = self.shares()[is_known], (self.owners[is_known], columns)
        return coo_array(cells, (self.count, len(used))) @ vectors[used].astype(np.float32)

    def hashed(self, dim: int, weights: Floats | int = 1) -> Floats:
        """Add each n-gram's weight to the column, and with the sign, that its hash picks."""
        places, sign_bits = np.divmod(mix_hashes(self.hashes), 2)
        sums = np.zeros((self.count, dim), np.float32)
        values = weights * (1 - 2 * np.float32(sign_bits))
        np.add.at(sums.ravel(), self.owners * dim + places % dim, values)
        return sums

    def signatures(self, dim: int) -> Floats:
        """Hash each spelling to a direction, by which a name finds itself in any language."""
        sums = self.hashed(dim)
        return np.multiply(unit_rows(sums, out=sums), _SIGNATURE_LENGTH, out=sums)


@dataclass(frozen=True)
class SpellingOverlap:
    """Columns in which the n-grams of names, numbers and loans meet, seen in training or not."""

    columns: int
    hashes: Ints
    """Those of the corpus's n-grams in ASCII, in order."""
    weights: Mapping[str, Floats]
    """By language, a weight for each of those, and last the weight of any other."""

    def appended(self, trained: Floats, lang: str, keys: Sequence[str]) -> Floats:
        """Put these columns after the trained ones of some words, whose lengths are evened out."""
        trained = unit_rows(trained) * np.linalg.norm(trained, axis=1)[:, None] ** _LENGTH_EXPONENT
        words = WordNgrams.in_ascii(keys)
        weights = words.shares() * self.weights[lang][words.places(self.hashes)]
        return np.hstack([trained, words.hashed(self.columns, weights)])


@dataclass(frozen=True)
class SentenceVectors:
    words: Mapping[str, Floats]
    """By language, a row for each of the model's words. It includes the word's n-grams."""
    hashes: Ints
    """Those of the n-grams that have a vector, in order."""
    ngrams: Floats
    overlap: SpellingOverlap | None = None

    def guess(self, lang: str, keys: Sequence[str]) -> Floats:
        """Make the vectors of unknown words from their spelling."""
        words = WordNgrams.of(keys)
        sums = words.sums(self.hashes, self.ngrams)
        if self.overlap:
            return self.overlap.appended(_UNKNOWN_WEIGHT * sums, lang, keys)
        return _UNKNOWN_WEIGHT * (sums + words.signatures(self.ngrams.shape[1]))

    def encoder(self, vocabulary: Vocabulary) -> TextEncoder:
        lang = vocabulary.pipeline.lang
        return TextEncoder(
            vocabulary,
            self.words[lang],
            functools.partial(self.guess, lang),
            unit_length=True,
            damps_repeats=True,
            has_small_corpus=bool(self.overlap),
        )

    def as_part(self) -> Arrays:
        tables = {f"words_{lang}": table for lang, table in self.words.items()}
        tables["ngrams"] = self.ngrams
        halved = {name: table.astype(np.float16, copy=False) for name, table in tables.items()}
        part = Arrays(halved, hashes=self.hashes)
        if self.overlap:
            part["overlap_hashes"] = self.overlap.hashes
            part |= {f"overlap_{lang}": row for lang, row in self.overlap.weights.items()}
        return part

    @classmethod
    def of_part(cls, part: Mapping[str, Array], word_counts: Mapping[str, int], dim: int) -> Self:
        words = {lang: part[f"words_{lang}"] for lang in word_counts}
        overlap, width = None, dim
        if "overlap_hashes" in part:
            width = max(table.shape[1] for table in words.values())
            weights = {lang: part[f"overlap_{lang}"] for lang in words}
            overlap = SpellingOverlap(width - dim, part["overlap_hashes"], weights)
            if width <= dim or {row.shape for row in weights.values()} != {
                (len(overlap.hashes) + 1,)
            }:
                raise ValueError("the weights of spellings do not fit them")
        words_fit = all(words[lang].shape == (count, width) for lang, count in word_counts.items())
        if not words_fit or part["ngrams"].shape != (len(part["hashes"]), dim):
            raise ValueError("they do not fit the model's words")
        return cls(words, part["hashes"], part["ngrams"], overlap)
