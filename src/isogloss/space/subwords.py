"""Guesses the vector of an unknown word from the known words that are spelt most like it.

All languages are searched, since names and loan words cross them.
"""

import functools
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, Ints, filled_rows, owners_of, starts_of, unit_rows
from isogloss.space.neighbours import row_blocks

SHORTEST, LONGEST = 3, 5
"""Of n-grams, counting the marks at a word's ends. One with a Han character may be shorter."""
SHARPNESS = 4
LEAST_SIMILARITY = 0.15
WORDS_PER_LANGUAGE = 200_000

_LEAST_SHARE_OF_BEST = 0.5
_LONGEST_WORD = 100
_HAN_RANGES = (0x3400, 0xA000, 0x20000, 0x32400)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def ngrams(keys: Sequence[str]) -> tuple[Ints, Ints]:
    """For each n-gram of the keys, the number of its key and a 64-bit hash."""
    marked = [f"\2{key[:_LONGEST_WORD]}\3" for key in keys]
    points = np.frombuffer("".join(marked).encode("utf-32-le", "surrogatepass"), "<u4")
    owners = owners_of(starts_of(np.fromiter(map(len, marked), np.int64)))
    is_han = np.searchsorted(_HAN_RANGES, points, "right") % 2 == 1
    hashes, has_han = np.zeros(len(points), np.uint64), np.zeros(len(points), bool)
    found = []
    for size in range(1, LONGEST + 1):
        last, count = slice(size - 1, None), len(points[size - 1 :])
        hashes = hashes[:count] * _MULTIPLIER + points[last]
        has_han = has_han[:count] | is_han[last]
        kept = (owners[:count] == owners[last]) & (has_han | (size >= SHORTEST))
        found.append((owners[:count][kept], hashes[kept]))
    numbers, hashed = map(np.concatenate, zip(*found, strict=True))
    return numbers, hashed


class _Fit(NamedTuple):
    hashes: Ints
    rarities: Floats
    """By n-gram, and last for one that no known word has."""
    words: csr_array
    """By n-gram and known word; each word's column has length 1."""
    length: float
    """That of a typical rare word's vector."""


class Guesser:
    def __init__(self, sides: Sequence[tuple[Sequence[str], Floats]]) -> None:
        """`sides` are each language's keys, commonest first, and vectors."""
        self._keys = [keys[:WORDS_PER_LANGUAGE] for keys, _ in sides]
        self._vectors = [vectors for _, vectors in sides]
        self._starts = starts_of(list(map(len, self._keys)))
        self.record: set[str] | None = None
        """If set, collects the keys that get a guess."""

    @functools.cached_property
    def _fit(self) -> _Fit:
        owners, hashes = ngrams([key for keys in self._keys for key in keys])
        distinct, columns, holders = np.unique(hashes, return_inverse=True, return_counts=True)
        rarities = 1 + np.log((self._starts[-1] + 1) / (np.append(holders, 0) + 1))
        words = _profiles(owners, columns, rarities, self._starts[-1]).T.tocsr()
        rare = np.concatenate([vectors[-1000:] for vectors in self._vectors])
        return _Fit(distinct, rarities, words, float(np.median(np.linalg.norm(rare, axis=1))))

    def _similarities(self, keys: Sequence[str]) -> csr_array:
        fit, (owners, hashes) = self._fit, ngrams(keys)
        columns = np.searchsorted(fit.hashes, hashes)
        columns[np.append(fit.hashes, np.uint64(0))[columns] != hashes] = len(fit.hashes)
        return _profiles(owners, columns, fit.rarities, len(keys)) @ fit.words

    def likeliest_side(self, key: str) -> int:
        """That of the most similar word."""
        word = self._similarities([key]).argmax()
        return int(np.searchsorted(self._starts, word, "right")) - 1

    def guess(self, keys: Sequence[str]) -> Floats:
        """A row for each key; zeros where no known word is like it."""
        guessed = np.zeros((len(keys), self._vectors[0].shape[1]), np.float32)
        for block in row_blocks(len(keys), self._starts[-1]):
            weights = self._similarities(keys[block])
            best = weights.max(axis=1).toarray().ravel()[owners_of(weights.indptr)]
            is_near = (weights.data >= _LEAST_SHARE_OF_BEST * best) & (best >= LEAST_SIMILARITY)
            weights.data = is_near * weights.data**SHARPNESS
            weights.eliminate_zeros()
            for start, known, vectors in zip(self._starts, self._keys, self._vectors, strict=False):
                own = weights[:, start : start + len(known)]
                used = np.unique(own.indices)
                guessed[block] += own[:, used] @ unit_rows(vectors[used])
            guessed[block] = unit_rows(guessed[block]) * self._fit.length
        if self.record is not None:
            self.record.update(compress(keys, filled_rows(guessed)))
        return guessed


def _profiles(owners: Ints, columns: Ints, rarities: Floats, words: int) -> csr_array:
    """Unit rows of n-gram weights. Unknown n-grams add to a row's length and to nothing else."""
    weights, known = rarities[columns], columns < len(rarities) - 1
    weights = (weights / np.sqrt(np.bincount(owners, weights**2))[owners]).astype(np.float32)
    cells = weights[known], (owners[known], columns[known])
    return csr_array(cells, shape=(words, len(rarities) - 1))
