"""A query's score for each of a few passages, word by word."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Floats, Ints, owners_of
from isogloss.core.weights import load_weights, weighted_sum
from isogloss.corpus.keyed import KeyedText
from isogloss.search.blocks import bm25_weights
from isogloss.search.matches import WordSet, match_words

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
"""Its weights add up to 1, and no feature is much above 1."""

# Two matches are together if they are within so many tokens in both the query and the passage.
_NEAR_IN_QUERY = 2
_NEAR_IN_PASSAGE = 3
_ORDERED_TOKENS = 100
"""Only so many of a query's first tokens count for order, which bounds the memory."""

# A word is marked if it matches so well, and both words are rarer than `the` or `of`.
_MARKED_STRENGTH = 0.55
_MARKED_RARITY = 1.5


class Query(NamedTuple):
    words: WordSet
    tokens: Ints
    vector: Floats
    word_weights: Floats
    """What a match of each word is worth in this collection."""


class PassageScorer:
    """Compares a query with passages: the sentences of `text` between consecutive `starts`."""

    def __init__(self, query: Query, words: WordSet, text: KeyedText, starts: Ints) -> None:
        self._query = query
        self._words = words
        self._text = text
        self._first_sentences = starts[:-1]
        self._token_starts = text.sentences.starts[starts]
        self.strengths = match_words(query.words, words)
        """By word of the query and word of the passages."""

    def scores(self) -> Floats:
        return np.asarray(weighted_sum(load_weights(WEIGHTS_FILE)["passage"], self.measure()))

    def measure(self) -> dict[str, Floats]:
        """Compute the features of each passage."""
        query, words, counts = self._query, self._words, self._text.counts()
        weights, total = query.word_weights, query.word_weights.sum()
        lengths = np.diff(self._token_starts)
        by_sentence = np.maximum.reduceat(self.strengths.T[counts.indices], counts.indptr[:-1])
        matched, whole = (
            np.add.reduceat(counts.sign() @ worths, self._first_sentences)
            for worths in (words.weights * self.strengths.max(axis=0), words.weights)
        )
        return {
            "bm25": bm25_weights(self._best(by_sentence), lengths[:, None]) @ weights / total,
            "query_in_best_sentence": self._best(by_sentence @ weights) / total,
            # A heading must not win by being too short to hold anything else.
            "passage_matched": matched / np.maximum(whole, total),
            "best_sentence_cosine": self._best(words.text_vectors(counts) @ query.vector),
            "matches_together": self._measure_order(),
            "like_length": np.exp(-2 * np.log((lengths + 2) / (len(query.tokens) + 2)) ** 2),
        }

    def mark(self, passage: int) -> Bools:
        """Tell which tokens of a passage to show as matches."""
        tokens = self._text.sentences.tokens[slice(*self._token_starts[passage : passage + 2])]
        rarities = self._query.words.rarities
        least = min(_MARKED_RARITY, rarities.max() / 2)
        strengths = self.strengths[np.ix_(rarities >= least, tokens)].max(axis=0)
        return (strengths >= _MARKED_STRENGTH) & (self._words.rarities[tokens] >= least)

    def _best(self, by_sentence: Floats) -> Floats:
        """Take the maximum over each passage's sentences."""
        return np.maximum.reduceat(by_sentence, self._first_sentences)

    def _measure_order(self) -> Floats:
        """Average each query token's best match near which one of its neighbours matches too."""
        tokens = self._query.tokens[:_ORDERED_TOKENS]
        strengths = self.strengths[tokens][:, self._text.sentences.tokens]
        beside = _best_neighbour(strengths.T, _NEAR_IN_PASSAGE, owners_of(self._token_starts)).T
        nearby = np.maximum(strengths, beside)
        support = _best_neighbour(nearby, _NEAR_IN_QUERY, np.zeros(len(tokens), int))
        together = np.maximum.reduceat(strengths * support, self._token_starts[:-1], axis=1)
        weights = self._query.word_weights[tokens]
        return weights @ together / weights.sum()


def _best_neighbour(values: Floats, reach: int, groups: Ints) -> Floats:
    """Give each row the maximum of the other rows of its group that are within reach."""
    best = np.zeros_like(values)
    for step in range(1, reach + 1):
        is_same = (groups[step:] == groups[:-step])[:, None]
        np.maximum(best[step:], values[:-step] * is_same, out=best[step:])
        np.maximum(best[:-step], values[step:] * is_same, out=best[:-step])
    return best
