"""How much each word counts in the vector of a text."""

import numpy as np

from isogloss.core.arrays import Array, Floats
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.vectors.embedding import Embedding

# None of these is stored. An index holds vectors that were made with them, and weighs its queries
# by them, so a change needs a new format.
_SIF_SMOOTHING = 1e-3
"""The a of a / (a + p), by Arora, Liang and Ma 2017."""
_ZIPF_OFFSET = 2.7
"""A word's share is about proportional to 1 / (its rank + this)."""

# Without documents, an IDF is estimated for so many documents of so many words.
_TYPICAL_DOCUMENTS = 10_000
_TYPICAL_LENGTH = 100


def shares_of(words: Vocabulary) -> Floats:
    """Return each word's share of the corpus. For words without counts, go by their order."""
    counts = words.counts if words.counts.all() else 1 / (np.arange(len(words)) + _ZIPF_OFFSET)
    return counts / counts.sum()


def word_weights(embedding: Embedding, weighting: str) -> Floats:
    """Weigh words by the model alone, for a language of which there are no documents."""
    if weighting == "none":
        return np.ones(len(embedding), np.float32)
    shares = shares_of(embedding.vocabulary)
    if weighting == "sif":
        return (_SIF_SMOOTHING / (_SIF_SMOOTHING + shares)).astype(np.float32)
    # The chance that a text of typical length holds the word stands for its document frequency.
    frequencies = -_TYPICAL_DOCUMENTS * np.expm1(-_TYPICAL_LENGTH * shares)
    return inverse_document_frequencies(frequencies, _TYPICAL_DOCUMENTS)


def inverse_document_frequencies(frequencies: Array, documents: int) -> Floats:
    return np.log((documents + 1) / (frequencies + 0.5)).astype(np.float32)
