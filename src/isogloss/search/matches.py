"""How well each word of one text matches each of another, by meaning or else by sound.

The constants are set by hand. They shape the scores, but nothing that an index stores.
"""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Bools, Floats, unit_rows
from isogloss.text.sounds import RARE_SHARE, sound_of
from isogloss.vectors.text_encoder import TextEncoder
from isogloss.vectors.weighting import shares_of

# strength = ((cosine - _UNRELATED_COSINE) / (_SAME_COSINE - _UNRELATED_COSINE)) ** _EXPONENT
_UNRELATED_COSINE = 0.15
_SAME_COSINE = 0.8
_EXPONENT = 0.7
_UNRELATED_COSINE_OF_SMALL_CORPUS = 0.05
"""With little text, a translation's cosine is often low, and a faint likeness is worth having."""

SOUND_STRENGTH = 0.6
"""That of two rare words which sound just the same."""
_LEAST_LIKENESS = 0.6
"""Of two words' sounds, as the Dice coefficient of their longest common subsequence."""
CONVINCING_SOUNDS = 4
"""Words that share fewer sounds match less strongly."""

# rarity = log(1 + _COMMON_SHARE / (the word's share of the corpus + _UNKNOWN_SHARE))
_COMMON_SHARE = 1e-2
_UNKNOWN_SHARE = 5e-6
_LEAST_LENGTH = 0.01
"""A word with no vector may still match by its spelling."""


class WordSet(NamedTuple):
    """The distinct words of a query or of some passages."""

    lang: str
    keys: Sequence[str]
    vectors: Floats
    rarities: Floats
    """In the manner of an IDF."""
    weights: Floats
    """What a match of each is worth."""
    are_rare: Bools
    """Which may be names, and so match by their spelling or sound."""
    unrelated_cosine: float

    @classmethod
    def of(cls, encoder: TextEncoder, keys: Sequence[str]) -> "WordSet":
        vocabulary = encoder.vocabulary
        rows = vocabulary.rows_of(keys)
        shares = np.where(rows < 0, 0, shares_of(vocabulary)[rows])
        rarities = np.log1p(_COMMON_SHARE / (shares + _UNKNOWN_SHARE)).astype(np.float32)
        vectors = encoder.word_vectors(keys)
        weights, unrelated = rarities, _UNRELATED_COSINE
        if encoder.has_small_corpus:
            # Most words are then unknown and so rare, and a vector's length tells which matter.
            weights = np.sqrt(rarities * np.linalg.norm(vectors, axis=1).clip(_LEAST_LENGTH))
            unrelated = _UNRELATED_COSINE_OF_SMALL_CORPUS
        lang, are_rare = vocabulary.pipeline.lang, shares < RARE_SHARE
        return cls(lang, keys, vectors, rarities, weights, are_rare, unrelated)

    def text_vectors(self, counts: csr_array) -> Floats:
        """Compute the unit vectors of texts that have these words so often."""
        return unit_rows(counts.sqrt() @ self.vectors)


def strength_of(cosines: Floats, unrelated: float = _UNRELATED_COSINE) -> Floats:
    """Map cosines to strengths of a match, from 0 to 1."""
    scaled = (cosines - unrelated) / (_SAME_COSINE - unrelated)
    return np.clip(scaled, 0, 1) ** _EXPONENT


def match_words(first: WordSet, second: WordSet) -> Floats:
    """Compute the strength of each match, by first word and second word."""
    cosines = unit_rows(first.vectors) @ unit_rows(second.vectors).T
    strengths = strength_of(cosines, first.unrelated_cosine)
    rare_keys = [list(compress(side.keys, side.are_rare)) for side in (first, second)]
    if all(rare_keys):
        cells = np.ix_(first.are_rare, second.are_rare)
        strengths[cells] = np.maximum(strengths[cells], _match_sounds(*rare_keys))
    # All numbers have similar vectors, so only equal ones match.
    are_numbers = ([key.isdecimal() for key in side.keys] for side in (first, second))
    strengths[np.ix_(*are_numbers)] = 0
    columns = {key: column for column, key in enumerate(second.keys)}
    for row, key in enumerate(first.keys):
        if key in columns and (first.are_rare[row] or key.isdecimal() or first.lang == second.lang):
            strengths[row, columns[key]] = 1
    return strengths


def _match_sounds(first: list[str], second: list[str]) -> Floats:
    from rapidfuzz import distance, process

    sides = [list(map(sound_of, keys)) for keys in (first, second)]
    shared = process.cdist(*sides, scorer=distance.LCSseq.similarity, dtype=np.float32)
    lengths = np.add.outer(*(list(map(len, sounds)) for sounds in sides))
    likeness = (2 * shared / lengths.clip(1) - _LEAST_LIKENESS) / (1 - _LEAST_LIKENESS)
    begin_alike = np.equal.outer(*([sound[:1] for sound in sounds] for sounds in sides))
    conviction = (shared - 1) / (CONVINCING_SOUNDS - 1)
    return SOUND_STRENGTH * begin_alike * likeness.clip(0, 1) * conviction.clip(0, 1)
