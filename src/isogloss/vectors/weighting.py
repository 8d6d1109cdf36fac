"""How much each word counts in the vector of a text."""

import numpy as np

from isogloss.core.arrays import Array, Floats
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.vectors.embedding import Embedding

SIF_SMOOTHING = 1e-3
"""The a of a / (a + p), by Arora, Liang and Ma 2017."""

_ZIPF_OFFSET = 2.7
_TYPICAL_LENGTH = 100
_TYPICAL_SIZE = 10_000


def shares_of(words: Vocabulary) -> Floats:
    # Imported words have no counts, only an order.
    counts = words.counts if words.counts.all() else 1 / (np.arange(len(words)) + _ZIPF_OFFSET)
    return counts / counts.sum()


def word_weights(embedding: Embedding, weighting: str) -> Floats:
    """Weights from the model alone, for a language of which there are no documents."""
    if weighting == "none":
        return np.ones(len(embedding), np.float32)
    shares = shares_of(embedding.vocabulary)
    if weighting == "sif":
        return (SIF_SMOOTHING / (SIF_SMOOTHING + shares)).astype(np.float32)
    # The chance that a text of typical length holds the word stands for its document frequency.
    holders = -_TYPICAL_SIZE * np.expm1(-_TYPICAL_LENGTH * shares)
    return inverse_document_frequencies(holders, _TYPICAL_SIZE)


def inverse_document_frequencies(holders: Array, documents: int) -> Floats:
    return np.log((documents + 1) / (holders + 0.5)).astype(np.float32)
