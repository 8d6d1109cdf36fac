"""The vectors that sentences are summed from: one for each word, and one for each n-gram."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Array, Floats, Ints, unit_rows
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.store.parts import Arrays
from isogloss.vectors.spellings import hash_ngrams, mix_hashes
from isogloss.vectors.text_encoder import TextEncoder

SENTENCES = "sentences"

# An unknown word's vector = _UNKNOWN_WEIGHT × (the sum of its n-grams + its signature).
# Both constants are set by hand and are not stored. Models were trained with them and indexes hold
# vectors that were made with them, so a change needs a new format.
_SIGNATURE_LENGTH = 0.45
_UNKNOWN_WEIGHT = 1.3
"""An unknown word is a rare one, and its n-grams sum to less than a rare word's vector."""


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

    def weights(self, known: Ints) -> csr_array:
        """Give each of a word's n n-grams the weight 1/√n, by word and sorted `known` hash."""
        distinct, places = np.unique(self.hashes, return_inverse=True)
        columns = np.searchsorted(known, distinct)[places]
        is_known = np.append(known, np.uint64(0))[columns] == self.hashes
        weights = np.bincount(self.owners)[self.owners[is_known]].astype(np.float32) ** -0.5
        cells = self.owners[is_known].astype(np.int32), columns[is_known].astype(np.int32)
        return csr_array((weights, cells), shape=(self.count, len(known)))

    def signatures(self, dim: int) -> Floats:
        """Hash each spelling to a direction, by which a name finds itself in any language."""
        places, sign_bits = np.divmod(mix_hashes(self.hashes), 2)
        sums = np.zeros((self.count, dim), np.float32)
        np.add.at(sums.ravel(), self.owners * dim + places % dim, 1 - 2 * np.float32(sign_bits))
        return _SIGNATURE_LENGTH * unit_rows(sums)


@dataclass(frozen=True)
class SentenceVectors:
    words: Mapping[str, Floats]
    """By language, a row for each of the model's words. It includes the word's n-grams."""
    hashes: Ints
    """Those of the n-grams that have a vector, in order."""
    ngrams: Floats

    @functools.cached_property
    def _float32_ngrams(self) -> Floats:
        return self.ngrams.astype(np.float32)

    def guess(self, keys: Sequence[str]) -> Floats:
        """Make the vectors of unknown words from their spelling."""
        words = WordNgrams.of(keys)
        sums = words.weights(self.hashes) @ self._float32_ngrams
        return _UNKNOWN_WEIGHT * (sums + words.signatures(self.ngrams.shape[1]))

    def encoder(self, vocabulary: Vocabulary) -> TextEncoder:
        words = self.words[vocabulary.pipeline.lang]
        return TextEncoder(vocabulary, words, self.guess, unit_length=True, damps_repeats=True)

    def as_part(self) -> Arrays:
        tables = {f"words_{lang}": table for lang, table in self.words.items()}
        tables["ngrams"] = self.ngrams
        halved = {name: table.astype(np.float16, copy=False) for name, table in tables.items()}
        return Arrays(halved, hashes=self.hashes)

    @classmethod
    def of_part(cls, part: Mapping[str, Array], word_counts: Mapping[str, int], dim: int) -> Self:
        words = {lang: part[f"words_{lang}"] for lang in word_counts}
        words_fit = all(words[lang].shape == (count, dim) for lang, count in word_counts.items())
        if not words_fit or part["ngrams"].shape != (len(part["hashes"]), dim):
            raise ValueError("they do not fit the model's words")
        return cls(words, part["hashes"], part["ngrams"])
