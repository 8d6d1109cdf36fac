"""A query's score for each of a few passages, word by word."""

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.corpus.keyed import KeyedText
from isogloss.search.blocks import saturated
from isogloss.vectors.matches import Words

WEIGHTS = 0.14, 0.19, 0.47, 0.2
"""Of the four measures in `passage_scores`."""


def passage_scores(
    strengths: Floats,
    worths: Floats,
    words: Words,
    text: KeyedText,
    passages: Ints,
    vector: Floats,
) -> Floats:
    """From the matches of the query's words with the text's `words`, and from its `vector`.

    `worths` are those of the query's words, and `passages` say at which sentence each begins.
    """
    counts, starts = text.counts(), passages[:-1]
    in_sentences = np.maximum.reduceat(strengths.T[counts.indices], counts.indptr[:-1])
    lengths, total = np.diff(text.sentences.starts[passages]), worths.sum()
    bm25 = saturated(np.maximum.reduceat(in_sentences, starts), lengths[:, None]) @ worths / total
    in_best_sentence = np.maximum.reduceat(in_sentences @ worths, starts) / total
    matched, whole = (
        np.add.reduceat(counts.sign() @ own, starts)
        for own in (words.rarities * strengths.max(axis=0), words.rarities)
    )
    # A heading must not win by being too short to hold anything else.
    of_passage = matched / np.maximum(whole, total)
    best_cosine = np.maximum.reduceat(words.sums(counts) @ vector, starts)
    return np.column_stack([bm25, in_best_sentence, of_passage, best_cosine]) @ WEIGHTS
