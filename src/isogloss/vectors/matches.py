"""How well each word of one text matches each of another, by meaning or else by sound."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Bools, Floats, unit_rows
from isogloss.text.sounds import RARE_SHARE, sound_of
from isogloss.vectors.text_encoder import TextEncoder
from isogloss.vectors.weighting import shares_of

UNRELATED, SAME, CURVE = 0.15, 0.8, 0.7
"""A match grows from 0 to 1 between the first two cosines, to the power of the third."""
BY_SOUND, LEAST_LIKENESS, CONVINCING_SOUNDS = 0.6, 0.6, 4
_COMMON_SHARE, _UNKNOWN_SHARE = 1e-2, 5e-6


class Words(NamedTuple):
    lang: str
    keys: Sequence[str]
    vectors: Floats
    rarities: Floats
    """What a match of each is worth."""
    are_rare: Bools

    @classmethod
    def of(cls, encoder: TextEncoder, keys: Sequence[str]) -> "Words":
        words = encoder.vocabulary
        rows = words.rows_of(keys)
        shares = np.where(rows < 0, 0, shares_of(words)[rows])
        rarities = np.log1p(_COMMON_SHARE / (shares + _UNKNOWN_SHARE)).astype(np.float32)
        vectors = encoder.word_vectors(keys)
        return cls(words.pipeline.lang, keys, vectors, rarities, shares < RARE_SHARE)

    def sums(self, counts: csr_array) -> Floats:
        """The vectors of texts that have these words so often."""
        return unit_rows(counts.sqrt() @ self.vectors)


def graded(cosines: Floats) -> Floats:
    return np.clip((cosines - UNRELATED) / (SAME - UNRELATED), 0, 1) ** CURVE


def matches(first: Words, second: Words) -> Floats:
    """From 0 to 1, by first word and second word."""
    found = graded(unit_rows(first.vectors) @ unit_rows(second.vectors).T)
    rare = [list(compress(side.keys, side.are_rare)) for side in (first, second)]
    if all(rare):
        cells = np.ix_(first.are_rare, second.are_rare)
        found[cells] = np.maximum(found[cells], _by_sound(*rare))
    numbers = ([key.isdecimal() for key in side.keys] for side in (first, second))
    found[np.ix_(*numbers)] = 0
    places = {key: column for column, key in enumerate(second.keys)}
    for row, key in enumerate(first.keys):
        if key in places and (first.are_rare[row] or key.isdecimal() or first.lang == second.lang):
            found[row, places[key]] = 1
    return found


def _by_sound(first: list[str], second: list[str]) -> Floats:
    from rapidfuzz import distance, process

    sounds = [list(map(sound_of, keys)) for keys in (first, second)]
    shared = process.cdist(*sounds, scorer=distance.LCSseq.similarity, dtype=np.float32)
    likeness = 2 * shared / np.add.outer(*(list(map(len, own)) for own in sounds)).clip(1)
    begin_alike = np.equal.outer(*([sound[:1] for sound in own] for own in sounds))
    closeness = np.clip((likeness - LEAST_LIKENESS) / (1 - LEAST_LIKENESS), 0, 1)
    return (
        BY_SOUND * begin_alike * closeness * np.clip((shared - 1) / (CONVINCING_SOUNDS - 1), 0, 1)
    )
