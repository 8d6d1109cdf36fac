"""From counts of words to the vector of a text."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Array, Floats, unit_rows
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.neighbours import row_blocks

SIF_SMOOTHING = 1e-3
"""The a of a / (a + p), by Arora, Liang and Ma 2017."""

_ZIPF_OFFSET = 2.7
_TYPICAL_LENGTH = 100
_TYPICAL_SIZE = 10_000
# Keeps directions that a small collection hardly uses from being blown up.
_LEAST_VARIANCE = 0.01


def word_weights(embedding: Embedding, weighting: str) -> Floats:
    """Weights from the model alone, for a language of which there are no documents."""
    if weighting == "none":
        return np.ones(len(embedding), np.float32)
    # Imported words have no counts, only an order.
    counts = (
        embedding.counts
        if embedding.counts.all()
        else 1 / (np.arange(len(embedding)) + _ZIPF_OFFSET)
    )
    shares = counts / counts.sum()
    if weighting == "sif":
        return (SIF_SMOOTHING / (SIF_SMOOTHING + shares)).astype(np.float32)
    # The chance that a text of typical length holds the word stands for its document frequency.
    holders = -_TYPICAL_SIZE * np.expm1(-_TYPICAL_LENGTH * shares)
    return inverse_document_frequencies(holders, _TYPICAL_SIZE)


def inverse_document_frequencies(holders: Array, documents: int) -> Floats:
    return np.log((documents + 1) / (holders + 0.5)).astype(np.float32)


def whitening(vectors: Floats, masses: Floats, strength: float) -> Floats:
    """A matrix that shrinks the directions which most of the weighted words share.

    At strength 1 all directions get equal variance; at 0 nothing changes.
    """
    dim = vectors.shape[1]
    moments = np.zeros((dim, dim))
    for block in row_blocks(*vectors.shape) if strength else ():
        moments += (vectors[block].T * masses[block].astype(np.float32)) @ vectors[block]
    if not moments.any():
        return np.eye(dim, dtype=np.float32)
    variances, axes = np.linalg.eigh(moments)
    scales = (variances / variances.mean() + _LEAST_VARIANCE) ** (-strength / 2)
    return ((axes * scales) @ axes.T).astype(np.float32)


@dataclass(frozen=True)
class TextEncoder:
    vectors: Floats
    weights: Floats
    whitening: Floats

    def __call__(self, counts: csr_array, guessed: Floats) -> Floats:
        """Rows of unit length, or zeros. Guessed words weigh as much as the rarest known one."""
        weighted = counts.copy()
        weighted.data *= self.weights[counts.indices]
        return unit_rows((weighted @ self.vectors + self.weights.max() * guessed) @ self.whitening)
