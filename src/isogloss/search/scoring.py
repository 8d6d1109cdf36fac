"""A query's score for each of a few passages, word by word."""

import numpy as np

from isogloss.core.arrays import Floats, Ints, owners_of
from isogloss.corpus.keyed import KeyedText
from isogloss.search.blocks import saturated
from isogloss.vectors.matches import Words

WEIGHTS = 0.12, 0.13, 0.41, 0.19, 0.1, 0.05
"""Of the measures in `passage_scores`. They were fitted on Swedish, Spanish, French and WMT."""
NEAR_IN_QUERY, NEAR_IN_PASSAGE, _ORDERED_WORDS = 2, 3, 100


def passage_scores(
    strengths: Floats,
    worths: Floats,
    query: Ints,
    vector: Floats,
    words: Words,
    text: KeyedText,
    passages: Ints,
) -> Floats:
    """From the `strengths` with which the query's words match the text's `words`.

    `worths` are those of the query's words, and `passages` say at which sentence each begins.
    """
    counts, starts = text.counts(), passages[:-1]
    in_sentences = np.maximum.reduceat(strengths.T[counts.indices], counts.indptr[:-1])
    edges, total = text.sentences.starts[passages], worths.sum()
    lengths = np.diff(edges)
    bm25 = saturated(np.maximum.reduceat(in_sentences, starts), lengths[:, None]) @ worths / total
    in_best_sentence = np.maximum.reduceat(in_sentences @ worths, starts) / total
    matched, whole = (
        np.add.reduceat(counts.sign() @ own, starts)
        for own in (words.rarities * strengths.max(axis=0), words.rarities)
    )
    # A heading must not win by being too short to hold anything else.
    of_passage = matched / np.maximum(whole, total)
    best_cosine = np.maximum.reduceat(words.sums(counts) @ vector, starts)
    ordered = query[:_ORDERED_WORDS]
    together = _together(strengths[ordered][:, text.sentences.tokens], edges)
    in_order = worths[ordered] @ together / worths[ordered].sum()
    like_length = np.exp(-2 * np.log((lengths + 2) / (len(query) + 2)) ** 2)
    measures = bm25, in_best_sentence, of_passage, best_cosine, in_order, like_length
    return np.column_stack(measures) @ WEIGHTS


def _around(values: Floats, reach: int, groups: Ints) -> Floats:
    """The highest of the rows that are near each, and in its group."""
    found = np.zeros_like(values)
    for step in range(1, reach + 1):
        is_same = (groups[step:] == groups[:-step])[:, None]
        np.maximum(found[step:], values[:-step] * is_same, out=found[step:])
        np.maximum(found[:-step], values[step:] * is_same, out=found[:-step])
    return found


def _together(strengths: Floats, edges: Ints) -> Floats:
    """By token of the query and passage, its best match near which a neighbour matches too."""
    nearby = np.maximum(strengths, _around(strengths.T, NEAR_IN_PASSAGE, owners_of(edges)).T)
    neighbours = _around(nearby, NEAR_IN_QUERY, np.zeros(len(nearby), int))
    return np.maximum.reduceat(strengths * neighbours, edges[:-1], axis=1)
