"""A word's family: the words of its language that are spelt like it, such as its other forms.

A rare word has few links and a noisy vector, but its family has more of both.
"""

import numpy as np

from isogloss.core.arrays import Floats, Ints, owners_of, unit_rows
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.neighbours import row_blocks
from isogloss.vectors.spellings import LEAST_SIMILARITY, SHARPNESS, WORDS_PER_LANGUAGE, Spellings

OWN_WEIGHT = 0.2
"""That of the word itself, whose similarity would give it 1."""


class Families:
    def __init__(self, embedding: Embedding) -> None:
        self._embedding = embedding
        self._spellings = Spellings(embedding.keys[:WORDS_PER_LANGUAGE])
        self._vectors = np.zeros(embedding.vectors.shape, np.float32)
        self._is_made = np.zeros(len(embedding), bool)

    def vectors(self, rows: Ints) -> Floats:
        """The weighted mean of each word's family, at unit length."""
        lacking = np.unique(rows[~self._is_made[rows]])
        for block in row_blocks(len(lacking), len(self._embedding)):
            self._vectors[lacking[block]] = self._means(lacking[block])
        self._is_made[lacking] = True
        return self._vectors[rows]

    def _means(self, rows: Ints) -> Floats:
        keys, vectors = self._embedding.keys, self._embedding.vectors
        weights = self._spellings.similarities([keys[row] for row in rows.tolist()])
        is_other = weights.indices != rows[owners_of(weights.indptr)]
        weights.data *= is_other & (weights.data >= LEAST_SIMILARITY)
        weights.eliminate_zeros()
        used = np.unique(weights.indices)
        relatives = weights[:, used].power(SHARPNESS) @ unit_rows(vectors[used])
        return unit_rows(relatives + OWN_WEIGHT * unit_rows(vectors[rows]))
