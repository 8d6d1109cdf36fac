"""Guesses the vector of an unknown word from the known words that are spelt most like it.

All languages are searched, since names and loan words cross them.
"""

import functools
from collections.abc import Sequence
from itertools import compress

import numpy as np

from isogloss.core.arrays import Floats, filled_rows, owners_of, starts_of, unit_rows
from isogloss.vectors.neighbours import row_blocks
from isogloss.vectors.spellings import (
    LEAST_SIMILARITY,
    SIMILARITY_EXPONENT,
    WORDS_PER_LANGUAGE,
    Spellings,
)

_LEAST_SHARE_OF_BEST = 0.5
"""A word counts if it is at least half as similar as the most similar one. This is set by hand and
not stored, so it shapes the guesses of every saved model."""
_RARE_WORDS = 1000
"""A guess is as long as the median vector of so many of each language's rarest words."""


class Guesser:
    def __init__(self, sides: Sequence[tuple[Sequence[str], Floats]]) -> None:
        """`sides` are each language's keys, commonest first, and vectors."""
        self._keys = [keys[:WORDS_PER_LANGUAGE] for keys, _ in sides]
        self._vectors = [vectors for _, vectors in sides]
        self._starts = starts_of(list(map(len, self._keys)))
        self.record: set[str] | None = None
        """If set, collects the keys that get a guess."""

    @functools.cached_property
    def _spellings(self) -> Spellings:
        return Spellings([key for keys in self._keys for key in keys])

    @functools.cached_property
    def _guess_length(self) -> float:
        rare = np.concatenate([vectors[-_RARE_WORDS:] for vectors in self._vectors])
        return float(np.median(np.linalg.norm(rare, axis=1)))

    def likeliest_side(self, key: str) -> int:
        """Return the number of the language that has the most similar word."""
        word = self._spellings.similarities([key]).argmax()
        return int(np.searchsorted(self._starts, word, "right")) - 1

    def likenesses(self, keys: Sequence[str]) -> Floats:
        """Give each key's similarity to the known word that is spelt most like it."""
        best = np.zeros(len(keys), np.float32)
        for block in row_blocks(len(keys), self._starts[-1]):
            best[block] = self._spellings.similarities(keys[block]).max(axis=1).toarray().ravel()
        return best

    def guess(self, keys: Sequence[str]) -> Floats:
        """Guess a vector for each key; zeros where no known word is like it."""
        guessed = np.zeros((len(keys), self._vectors[0].shape[1]), np.float32)
        for block in row_blocks(len(keys), self._starts[-1]):
            weights = self._spellings.similarities(keys[block])
            best = weights.max(axis=1).toarray().ravel()[owners_of(weights.indptr)]
            is_near = (weights.data >= _LEAST_SHARE_OF_BEST * best) & (best >= LEAST_SIMILARITY)
            weights.data = is_near * weights.data**SIMILARITY_EXPONENT
            weights.eliminate_zeros()
            for start, known, vectors in zip(self._starts, self._keys, self._vectors, strict=False):
                of_language = weights[:, start : start + len(known)]
                used = np.unique(of_language.indices)
                guessed[block] += of_language[:, used] @ unit_rows(vectors[used])
            guessed[block] = unit_rows(guessed[block]) * self._guess_length
        if self.record is not None:
            self.record.update(compress(keys, filled_rows(guessed)))
        return guessed
