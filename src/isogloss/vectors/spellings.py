"""Finds the words that are spelt like a given one, by their character n-grams."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, Ints, owners_of, starts_of

SHORTEST, LONGEST = 3, 5
"""Of n-grams, counting the marks at a word's ends. One with a Han character may be shorter."""
LEAST_SIMILARITY = 0.15
SHARPNESS = 4
"""A word that is spelt alike weighs its similarity to this power."""
WORDS_PER_LANGUAGE = 200_000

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


def scrambled(hashes: Ints) -> Ints:
    """32 bits that each depend on the whole n-gram."""
    return (hashes * _MULTIPLIER >> np.uint64(32)).astype(np.int64)


class Spellings:
    def __init__(self, keys: Sequence[str]) -> None:
        owners, hashes = ngrams(keys)
        order = np.argsort(hashes)
        owners, hashes = owners[order], hashes[order]
        starts = np.append(np.flatnonzero(np.diff(hashes, prepend=~hashes[:1])), len(hashes))
        self._hashes, holders = hashes[starts[:-1]], np.diff(starts)
        # The last is for an n-gram that none of the keys has.
        self._rarities = 1 + np.log((len(keys) + 1) / (np.append(holders, 0) + 1))
        weights = _unit_weights(owners, np.repeat(self._rarities[:-1], holders))
        self._known = csr_array((weights, owners, starts), shape=(len(holders), len(keys)))

    def similarities(self, keys: Sequence[str]) -> csr_array:
        """By given key and known key, the cosine of their n-grams, weighted by rarity."""
        (owners, hashes), unknown = ngrams(keys), len(self._hashes)
        columns = np.searchsorted(self._hashes, hashes)
        columns[np.append(self._hashes, np.uint64(0))[columns] != hashes] = unknown
        # Unknown n-grams add to a key's length and to nothing else.
        weights, known = _unit_weights(owners, self._rarities[columns]), columns < unknown
        cells = weights[known], (owners[known], columns[known])
        return csr_array(cells, shape=(len(keys), unknown)) @ self._known


def _unit_weights(owners: Ints, weights: Floats) -> Floats:
    return (weights / np.sqrt(np.bincount(owners, weights**2))[owners]).astype(np.float32)
