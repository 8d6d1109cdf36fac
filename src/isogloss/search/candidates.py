"""The passages worth scoring in full: by BM25 over a query's translations, and by vectors."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from isogloss.search.blocks import Found, PassageBlock
from isogloss.search.queries import Query
from isogloss.vectors.weighting import inverse_document_frequencies

# A term in more passages than both of these tells little, and would take most of the time.
_FREQUENT_COUNT = 20_000
_FREQUENT_SHARE = 0.1


class Retriever:
    """The first stage of the search for one query."""

    def __init__(self, blocks: Sequence[PassageBlock], query: Query) -> None:
        terms = list(chain.from_iterable(query.terms))
        hashes = np.array([term_hash for term_hash, _ in terms], np.uint32)
        strengths = np.array([strength for _, strength in terms])
        query_words = np.arange(len(query.terms)).repeat(list(map(len, query.terms)))
        self._blocks = blocks
        self._found = [block.find_words(hashes) for block in blocks]
        total = sum(block.passage_count for block in blocks)

        of_terms = sum(np.bincount(terms, counts, len(hashes)) for terms, _, counts in self._found)
        of_words = np.bincount(query_words, of_terms * strengths**2, len(query.terms))
        of_words = np.minimum(of_words, total)
        self.passage_shares = of_words / (total + 1)
        """About the share of the passages that have each word of the query."""
        # A rare translation of a common word is no better evidence than the word.
        idf = inverse_document_frequencies(np.maximum(of_terms, of_words[query_words]), total)
        is_frequent = of_terms > max(_FREQUENT_COUNT, _FREQUENT_SHARE * total)
        self._term_weights = np.where(is_frequent, 0, strengths * idf)

    def best_by_words(self, depth: int) -> list[int]:
        by_block = [
            block.best_by_words(found.words, self._term_weights[found.terms], depth)
            for block, found in zip(self._blocks, self._found, strict=True)
        ]
        return _merge(self._blocks, by_block, depth)


def best_by_vectors(
    blocks: Sequence[PassageBlock], queries: Sequence[Query], depth: int
) -> list[list[int]]:
    vectors = np.array([query.vector for query in queries])
    by_query = zip(*(block.best_by_vectors(vectors, depth) for block in blocks), strict=True)
    return [_merge(blocks, by_block, depth) for by_block in by_query]


def _merge(blocks: Sequence[PassageBlock], found: Sequence[Found], depth: int) -> list[int]:
    """List the `depth` best of each block's best passages, numbered through the blocks."""
    scored: list[tuple[float, int]] = []
    start = 0
    for block, (rows, scores) in zip(blocks, found, strict=True):
        scored += zip(scores.tolist(), (rows + start).tolist(), strict=True)
        start += block.passage_count
    return [passage for _, passage in sorted(scored)[-depth:]]
