"""What a search needs to know of each word: its vector, its rarity and its sound.

The constants are set by hand. They shape the scores, but nothing that an index stores.
"""

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from isogloss.core.arrays import Array, Bools, Floats, Ints
from isogloss.text.sounds import RARE_SHARE, sound_of
from isogloss.vectors.text_encoder import TextEncoder
from isogloss.vectors.weighting import shares_of

# rarity = log(1 + _COMMON_SHARE / (the word's share of the corpus + _UNKNOWN_SHARE))
_COMMON_SHARE = 1e-2
_UNKNOWN_SHARE = 5e-6
_LEAST_LENGTH = 0.01
"""A word with no vector may still match by its spelling."""


class WordSet(NamedTuple):
    """The distinct words of a query or of some passages, with an element for each in each array."""

    digests: Ints
    """Of their keys, which are much slower to compare."""
    directions: Floats
    """Their vectors at unit length."""
    lengths: Floats
    """Of their vectors."""
    rarities: Floats
    """In the manner of an IDF."""
    weights: Floats
    """What a match of each is worth."""
    are_numbers: Bools
    are_rare: Bools
    """Which may be names, and so match by their spelling or sound."""
    sounds: Array
    """In bytes. Empty for a word that is not rare."""
    sound_counts: Ints
    initials: Ints
    """The code of each sound's first letter, or 0 if it is too short to match."""

    @classmethod
    def of_rows(cls, rows: Sequence[tuple[Any, ...]]) -> "WordSet":
        return cls(*map(np.array, zip(*rows, strict=True)))

    def taken(self, rows: Ints) -> "WordSet":
        return WordSet._make([column.take(rows, axis=0) for column in self])


class WordDescriber:
    """Makes the word sets of one language."""

    def __init__(self, encoder: TextEncoder) -> None:
        self.encoder = encoder
        self._shares = np.append(shares_of(encoder.vocabulary), 0)
        """The last is that of an unknown word."""

    def describe(self, keys: Sequence[str]) -> WordSet:
        shares = self._shares[self.encoder.vocabulary.rows_of(keys)]
        rarities = np.log1p(_COMMON_SHARE / (shares + _UNKNOWN_SHARE)).astype(np.float32)
        vectors = self.encoder.word_vectors(keys)
        lengths = np.sqrt(np.vecdot(vectors, vectors))
        vectors /= np.where(lengths > 0, lengths, 1)[:, None]
        weights = rarities
        if self.encoder.has_small_corpus:
            # Most words are then unknown and so rare, and a vector's length tells which matter.
            weights = np.sqrt(rarities * lengths.clip(_LEAST_LENGTH))
        digests = np.frombuffer(b"".join(map(_digest, keys)), np.int64)
        are_numbers = np.array(list(map(str.isdecimal, keys)), bool)
        are_rare = shares < RARE_SHARE
        sounds = [
            sound_of(key) if is_rare else ""
            for key, is_rare in zip(keys, are_rare.tolist(), strict=True)
        ]
        initials = np.array([ord(sound[0]) if len(sound) > 1 else 0 for sound in sounds], np.uint8)
        return WordSet(
            digests,
            vectors,
            lengths,
            rarities,
            weights,
            are_numbers,
            are_rare,
            np.array(sounds, bytes),
            np.array(list(map(len, sounds))),
            initials,
        )


def _digest(key: str) -> bytes:
    return hashlib.blake2s(key.encode(errors="surrogatepass"), digest_size=8).digest()
