"""How well each word of one text matches each of another, by meaning or else by sound.

The constants are set by hand. They shape the scores, but nothing that an index stores.
"""

from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats
from isogloss.search.words import WordSet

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


def strength_of(cosines: Floats, unrelated: float = _UNRELATED_COSINE) -> Floats:
    """Map cosines to strengths of a match, from 0 to 1."""
    strengths = np.zeros(cosines.shape, cosines.dtype)
    # Powers are slow, and most words are unrelated.
    related = (cosines.ravel() > unrelated).nonzero()[0]
    scaled = (cosines.take(related) - unrelated) / (_SAME_COSINE - unrelated)
    strengths.put(related, np.minimum(scaled, 1) ** _EXPONENT)
    return strengths


class Matcher(NamedTuple):
    has_small_corpus: bool
    is_monolingual: bool

    def match(self, first: WordSet, second: WordSet) -> Floats:
        """Compute the strength of each match, by first word and second word."""
        unrelated = (
            _UNRELATED_COSINE_OF_SMALL_CORPUS if self.has_small_corpus else _UNRELATED_COSINE
        )
        strengths = strength_of(first.directions @ second.directions.T, unrelated)
        _match_sounds(strengths, first, second)
        # All numbers have similar vectors, so only equal ones match.
        for row in first.are_numbers.nonzero()[0]:
            strengths[row, second.are_numbers] = 0
        (literal,) = (first.are_rare | first.are_numbers | self.is_monolingual).nonzero()
        rows, columns = (first.digests[literal, None] == second.digests).nonzero()
        strengths[literal[rows], columns] = 1
        return strengths


def _match_sounds(strengths: Floats, first: WordSet, second: WordSet) -> None:
    """Raise the strengths of rare words which begin alike and sound alike."""
    from rapidfuzz import distance, process

    (rows,), (columns,) = first.initials.nonzero(), second.initials.nonzero()
    if not (len(rows) and len(columns)):
        return
    sides = first.sounds[rows].tolist(), second.sounds[columns].tolist()
    dice = process.cdist(*sides, scorer=distance.Indel.normalized_similarity, dtype=np.float32)
    begin_alike = first.initials[rows, None] == second.initials[columns]
    alike = ((dice > _LEAST_LIKENESS) & begin_alike).nonzero()
    cells, dice = (rows[alike[0]], columns[alike[1]]), dice[alike]
    shared = dice * (first.sound_counts[cells[0]] + second.sound_counts[cells[1]]) / 2
    likeness = (dice - _LEAST_LIKENESS) / (1 - _LEAST_LIKENESS)
    conviction = np.minimum((shared - 1) / (CONVINCING_SOUNDS - 1), 1)
    strengths[cells] = np.maximum(strengths[cells], SOUND_STRENGTH * likeness * conviction)
