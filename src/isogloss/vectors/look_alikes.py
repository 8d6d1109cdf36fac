"""The words of a language that are spelt like a given one, such as its forms and compounds.

A rare word has few links and a noisy vector, but its look-alikes have more of both.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, Ints, owners_of, unit_rows
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.neighbours import row_blocks
from isogloss.vectors.spellings import (
    LEAST_SIMILARITY,
    SIMILARITY_EXPONENT,
    WORDS_PER_LANGUAGE,
    Spellings,
)

_SELF_WEIGHT = 0.2
"""That of the word itself, whose similarity would give it 1. It is set by hand and not stored, so
it shapes the confidences of every saved model."""


class LookAlikes:
    """The vectors of each word's look-alikes, which are computed when first needed."""

    def __init__(self, embedding: Embedding) -> None:
        self._embedding = embedding
        self._spellings = Spellings(embedding.keys[:WORDS_PER_LANGUAGE])
        self._vectors = np.zeros(embedding.vectors.shape, np.float32)
        self._is_computed = np.zeros(len(embedding), bool)

    def vectors(self, rows: Ints) -> Floats:
        """Return the weighted mean of each word's look-alikes, at unit length."""
        lacking = np.unique(rows[~self._is_computed[rows]])
        for block in row_blocks(len(lacking), len(self._embedding)):
            self._vectors[lacking[block]] = self._compute(lacking[block])
        self._is_computed[lacking] = True
        return self._vectors[rows]

    def _compute(self, rows: Ints) -> Floats:
        weights = look_alike_weights(self._spellings, self._embedding.keys, rows)
        weights.data *= self._embedding.unit_scales[weights.indices]
        return unit_rows(weights @ self._embedding.vectors)


def look_alike_weights(spellings: Spellings, keys: Sequence[str], rows: Ints) -> csr_array:
    """Weigh, for the keys in `rows`, every key. `spellings` indexes the first of the keys."""
    weights = spellings.similarities([keys[row] for row in rows.tolist()])
    is_other = weights.indices != rows[owners_of(weights.indptr)]
    weights.data *= is_other & (weights.data >= LEAST_SIMILARITY)
    weights.eliminate_zeros()
    weights.data **= SIMILARITY_EXPONENT
    weights.resize(len(rows), len(keys))
    diagonal = np.full(len(rows), _SELF_WEIGHT, np.float32), rows, np.arange(len(rows) + 1)
    return weights + csr_array(diagonal, weights.shape)
