"""The vectors that sentences are summed from: one for each word, and one for each n-gram."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Array, Floats, Ints, unit_rows
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.store.parts import Arrays
from isogloss.vectors.spellings import ngrams, scrambled
from isogloss.vectors.text_encoder import TextEncoder

SENTENCES = "sentences"
SIGNATURE_LENGTH = 0.45
UNKNOWN_WEIGHT = 1.3
"""An unknown word is a rare one, and its n-grams sum to less than a rare word's vector."""


@dataclass(frozen=True)
class Spelt:
    """Words as their character n-grams."""

    count: int
    owners: Ints
    hashes: Ints

    @classmethod
    def of(cls, keys: Sequence[str]) -> "Spelt":
        return cls(len(keys), *ngrams(keys))

    def weights(self, known: Ints) -> csr_array:
        """By word and `known` hash. Those are in order."""
        distinct, places = np.unique(self.hashes, return_inverse=True)
        columns = np.searchsorted(known, distinct)[places]
        is_known = np.append(known, np.uint64(0))[columns] == self.hashes
        weights = np.bincount(self.owners)[self.owners[is_known]].astype(np.float32) ** -0.5
        cells = self.owners[is_known].astype(np.int32), columns[is_known].astype(np.int32)
        return csr_array((weights, cells), shape=(self.count, len(known)))

    def signatures(self, dim: int) -> Floats:
        """Directions drawn from the spelling, by which a name finds itself in any language."""
        places, sign_bits = np.divmod(scrambled(self.hashes), 2)
        sums = np.zeros((self.count, dim), np.float32)
        np.add.at(sums.ravel(), self.owners * dim + places % dim, 1 - 2 * np.float32(sign_bits))
        return SIGNATURE_LENGTH * unit_rows(sums)


@dataclass(frozen=True)
class SentenceVectors:
    words: Mapping[str, Floats]
    """By language, a row for each of the model's words. It includes the word's n-grams."""
    hashes: Ints
    ngrams: Floats

    @functools.cached_property
    def _ngrams(self) -> Floats:
        return self.ngrams.astype(np.float32)

    def guess(self, keys: Sequence[str]) -> Floats:
        spelt = Spelt.of(keys)
        sums = spelt.weights(self.hashes) @ self._ngrams
        return UNKNOWN_WEIGHT * (sums + spelt.signatures(self.ngrams.shape[1]))

    def encoder(self, vocabulary: Vocabulary) -> TextEncoder:
        words = self.words[vocabulary.pipeline.lang]
        return TextEncoder(vocabulary, words, self.guess, unit_length=True, damps_repeats=True)

    def as_part(self) -> Arrays:
        tables = {f"words_{lang}": own for lang, own in self.words.items()} | {
            "ngrams": self.ngrams
        }
        halved = {name: table.astype(np.float16, copy=False) for name, table in tables.items()}
        return Arrays(halved, hashes=self.hashes)

    @classmethod
    def of_part(
        cls, part: Mapping[str, Array], sizes: Mapping[str, int], dim: int
    ) -> "SentenceVectors":
        words = {lang: part[f"words_{lang}"] for lang in sizes}
        shapes = [(words[lang].shape, size) for lang, size in sizes.items()]
        shapes.append((part["ngrams"].shape, len(part["hashes"])))
        if any(shape != (size, dim) for shape, size in shapes):
            raise ValueError("they do not fit the model's words")
        return cls(words, part["hashes"], part["ngrams"])
