"""The constants of training that follow the size of the corpus."""

from typing import NamedTuple

import numpy as np

# Between these numbers of tokens, each constant moves evenly with the logarithm of the size.
SMALL_TOKENS = 400_000
LARGE_TOKENS = 4_000_000


class Schedule(NamedTuple):
    epochs: float
    piece_tokens: float
    """In the first epoch; each later one doubles it. Long pieces are easy, and teach little."""
    clusters: float
    """So many groups of like pieces are formed for each piece, to give hard negatives."""
    batch_pieces: float
    """Each piece is told from the others of its batch."""
    batches_in_step: float
    """Batches that take one step share the work on their common words and n-grams."""
    scale: float
    """logit = scale × (cosine - margin for the right pair)"""
    margin: float
    ngram_rate: float
    word_rate: float
    first_square: float
    """AdaGrad's sum of squares starts at this, which damps the steps of rare rows."""
    spelt_share: float
    """A word that makes up more of its language's tokens has no n-grams."""
    fewest_words_of_ngram: float
    most_ngrams: float
    ridge_share: float
    overlap_columns: float


SMALL = Schedule(
    epochs=5,
    piece_tokens=2,
    clusters=0,
    batch_pieces=512,
    batches_in_step=1,
    scale=8,
    margin=0,
    ngram_rate=0.7,
    word_rate=0.3,
    first_square=3,
    spelt_share=1e-3,
    fewest_words_of_ngram=2,
    most_ngrams=40_000,
    ridge_share=0.5,
    overlap_columns=512,
)
"""Little text is easily learnt by heart, and leaves many words to be matched by their spelling."""
LARGE = Schedule(
    epochs=1,
    piece_tokens=12,
    clusters=1 / 64,
    batch_pieces=256,
    batches_in_step=8,
    scale=16,
    margin=0.2,
    ngram_rate=0.2,
    word_rate=0.2,
    first_square=0.05,
    spelt_share=1e-4,
    fewest_words_of_ngram=4,
    most_ngrams=100_000,
    ridge_share=0,
    overlap_columns=0,
)


def schedule_for(tokens: int) -> Schedule:
    size, ends = np.log(tokens), np.log([SMALL_TOKENS, LARGE_TOKENS])
    return Schedule(
        *(float(np.interp(size, ends, pair)) for pair in zip(SMALL, LARGE, strict=True))
    )
