"""Finds the words that are spelt like a given one, by their character n-grams."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, Ints, owners_of, starts_of

# These are set by hand and are not stored, so they shape the guesses of every saved model.
LEAST_SIMILARITY = 0.15
"""Words that are less alike tell nothing of each other."""
SIMILARITY_EXPONENT = 4
"""A word that is spelt alike weighs its similarity to this power."""
WORDS_PER_LANGUAGE = 200_000
"""Only so many of the commonest words are compared."""

# A model stores the hashes of its n-grams, so a change to any of these needs a new format.
_SHORTEST_NGRAM = 3
"""It counts the marks at a word's ends. An n-gram with a Han character may be shorter."""
_LONGEST_NGRAM = 5
_LONGEST_WORD = 100
_HAN_EDGES = (0x3400, 0xA000, 0x20000, 0x32400)
"""The starts and ends of two ranges of code points."""
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
"""2⁶⁴ divided by the golden ratio."""


def hash_ngrams(keys: Sequence[str]) -> tuple[Ints, Ints]:
    """Return, for each n-gram of the keys, the number of its key and a 64-bit hash."""
    marked = [f"\2{key[:_LONGEST_WORD]}\3" for key in keys]
    points = np.frombuffer("".join(marked).encode("utf-32-le", "surrogatepass"), "<u4")
    owners = owners_of(starts_of(np.fromiter(map(len, marked), np.int64)))
    is_han = np.searchsorted(_HAN_EDGES, points, "right") % 2 == 1
    hashes, has_han = np.zeros(len(points), np.uint64), np.zeros(len(points), bool)
    found = []
    for size in range(1, _LONGEST_NGRAM + 1):
        last, count = slice(size - 1, None), len(points[size - 1 :])
        hashes = hashes[:count] * _MULTIPLIER + points[last]
        has_han = has_han[:count] | is_han[last]
        kept = (owners[:count] == owners[last]) & (has_han | (size >= _SHORTEST_NGRAM))
        found.append((owners[:count][kept], hashes[kept]))
    all_owners, all_hashes = map(np.concatenate, zip(*found, strict=True))
    return all_owners, all_hashes


def mix_hashes(hashes: Ints) -> Ints:
    """Reduce hashes to 32 bits that each depend on the whole n-gram."""
    return (hashes * _MULTIPLIER >> np.uint64(32)).astype(np.int64)


class Spellings:
    """An inverted index of some words by their n-grams, with TF-IDF weights."""

    def __init__(self, keys: Sequence[str], most_words: int | None = None) -> None:
        """An n-gram of more than `most_words` matches none, which bounds the work for a key."""
        owners, hashes = hash_ngrams(keys)
        order = np.argsort(hashes)
        owners, hashes = owners[order], hashes[order]
        starts = np.append(np.flatnonzero(np.diff(hashes, prepend=~hashes[:1])), len(hashes))
        # The last of the hashes and of the IDFs is for an n-gram that none of the keys has.
        self._hashes, frequencies = np.append(hashes[starts[:-1]], np.uint64(0)), np.diff(starts)
        self._idf = 1 + np.log((len(keys) + 1) / (np.append(frequencies, 0) + 1))
        weights = _normalise(owners, np.repeat(self._idf[:-1], frequencies))
        self._postings = csr_array((weights, owners, starts), shape=(len(frequencies), len(keys)))
        if most_words:
            self._postings.data *= np.repeat(frequencies <= most_words, frequencies)
            self._postings.eliminate_zeros()

    def similarities(self, keys: Sequence[str]) -> csr_array:
        """Compute the cosine of their weighted n-grams, by given key and indexed key."""
        (owners, hashes), unknown = hash_ngrams(keys), len(self._hashes) - 1
        columns = np.searchsorted(self._hashes[:-1], hashes)
        columns[self._hashes[columns] != hashes] = unknown
        # Unknown n-grams add to a key's length and to nothing else.
        weights, known = _normalise(owners, self._idf[columns]), columns < unknown
        cells = weights[known], (owners[known], columns[known])
        return csr_array(cells, shape=(len(keys), unknown)) @ self._postings


def _normalise(owners: Ints, weights: Floats) -> Floats:
    """Scale the weights of each key's n-grams to unit length."""
    return (weights / np.sqrt(np.bincount(owners, weights**2))[owners]).astype(np.float32)
