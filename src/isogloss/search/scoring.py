"""A query's score for each of a few passages, word by word."""

import functools
from pathlib import Path

import numpy as np

from isogloss.core.arrays import Bools, Floats
from isogloss.core.weights import load_weights, weighted_sum
from isogloss.search.blocks import bm25_weights
from isogloss.search.prepared import GAP, PreparedPassages
from isogloss.search.queries import Query

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
"""Its weights add up to 1, and no feature is much above 1."""

# Two matches are together if they are within so many tokens in both the query and the passage.
_NEAR_IN_QUERY = 2
_NEAR_IN_PASSAGE = GAP
_ORDERED_TOKENS = 100
"""Only so many of a query's first tokens count for order, which bounds the memory."""

# A word is marked if it matches so well, and both words are rarer than `the` or `of`.
_MARKED_STRENGTH = 0.55
_MARKED_RARITY = 1.5


class PassageScorer:
    """Compares a query with passages, of which `passage_shares` of all have each of its words."""

    def __init__(self, query: Query, passage_shares: Floats, passages: PreparedPassages) -> None:
        self._query = query
        self._passages = passages
        self._weights = query.words.weights * (1 - passage_shares).astype(np.float32)
        """What a match of each word of the query is worth in this collection."""
        self._starts = passages.sentence_starts[passages.passage_starts]
        """Of the passages among the tokens."""
        self._strengths = query.matcher.match(query.words, passages.words)
        """By word of the query and word of the passages."""
        self._best_strengths = self._strengths.max(axis=0)
        self.has_matches = bool(self._best_strengths.any())

    def scores(self) -> Floats:
        return np.asarray(weighted_sum(load_weights(WEIGHTS_FILE)["passage"], self.measure()))

    def measure(self) -> dict[str, Floats]:
        """Compute the features of each passage."""
        query, weights, total = self._query, self._weights, self._weights.sum()
        words, tokens, token_weights, token_factors, sentence_starts, _ = self._passages
        starts, lengths = self._starts[:-1], self._starts[1:] - self._starts[:-1] - GAP
        by_token = self._strengths.take(tokens, axis=1)
        by_sentence = np.maximum.reduceat(by_token, sentence_starts[:-1], axis=1).T
        matched = np.add.reduceat(token_weights * self._best_strengths[tokens], starts)
        whole = np.add.reduceat(token_weights, starts)
        cosines = token_factors * (words.directions @ query.vector)[tokens]
        return {
            "bm25": bm25_weights(self._best(by_sentence), lengths[:, None]) @ weights / total,
            "query_in_best_sentence": self._best(by_sentence @ weights) / total,
            # A heading must not win by being too short to hold anything else.
            "passage_matched": matched / np.maximum(whole, total),
            "best_sentence_cosine": self._best(np.add.reduceat(cosines, sentence_starts[:-1])),
            "matches_together": self._measure_order(by_token),
            "like_length": np.exp(-2 * np.log((lengths + 2) / (len(query.tokens) + 2)) ** 2),
        }

    def mark(self, passage: int) -> Bools:
        """Tell which tokens of a passage to show as matches."""
        return self._marks[self._starts[passage] : self._starts[passage + 1] - GAP]

    @functools.cached_property
    def _marks(self) -> Bools:
        rarities = self._query.words.rarities
        least = min(_MARKED_RARITY, rarities.max() / 2)
        strengths = self._strengths[rarities >= least].max(axis=0)
        are_marked = (strengths >= _MARKED_STRENGTH) & (self._passages.words.rarities >= least)
        return are_marked[self._passages.tokens]

    def _best(self, by_sentence: Floats) -> Floats:
        """Take the maximum over each passage's sentences."""
        return np.maximum.reduceat(by_sentence, self._passages.passage_starts[:-1])

    def _measure_order(self, by_token: Floats) -> Floats:
        """Average each query token's best match near which one of its neighbours matches too."""
        tokens = self._query.tokens[:_ORDERED_TOKENS]
        flat = by_token.ravel()
        nearby = np.maximum(flat, _best_neighbour(flat, _NEAR_IN_PASSAGE)).reshape(by_token.shape)
        support = _best_neighbour(nearby[tokens], _NEAR_IN_QUERY)
        support *= by_token[tokens]
        weights = self._weights[tokens]
        return weights @ np.maximum.reduceat(support, self._starts[:-1], axis=1) / weights.sum()


def _best_neighbour(values: Floats, reach: int) -> Floats:
    """Give each row the maximum of the other rows that are within reach."""
    best = np.zeros(values.shape, values.dtype)
    for step in range(1, reach + 1):
        np.maximum(best[step:], values[:-step], out=best[step:])
        np.maximum(best[:-step], values[step:], out=best[:-step])
    return best
