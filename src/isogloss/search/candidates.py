"""The passages worth scoring in full: by BM25 over a query's translations, and by vectors."""

from collections.abc import Iterator, Sequence

import numpy as np

from isogloss.core.arrays import Floats, Ints, ranks_within
from isogloss.lexicon.evidence import NO_ROW
from isogloss.lexicon.lexicon import Lexicon
from isogloss.search.blocks import PassageBlock, hash_terms, sound_term
from isogloss.search.matches import CONVINCING_SOUNDS, SOUND_STRENGTH, WordSet, strength_of
from isogloss.text.sounds import sound_of
from isogloss.vectors.neighbours import best_columns
from isogloss.vectors.weighting import inverse_document_frequencies

# A word of the query is sought by at most so many translations, each at least so likely.
_TRANSLATIONS = 6
_LEAST_CHANCE = 0.03

# A term in more passages than both of these tells little, and would take most of the time.
_FREQUENT_COUNT = 20_000
_FREQUENT_SHARE = 0.1


class Retriever:
    """The first stage of the search for one query."""

    def __init__(
        self, blocks: Sequence[PassageBlock], query: WordSet, vector: Floats, lexicon: Lexicon
    ) -> None:
        expansion = list(_expand(query, lexicon))
        query_words = np.array([word for word, _, _ in expansion], int)
        strengths = np.array([strength for _, _, strength in expansion])
        hashes = hash_terms(term for _, term, _ in expansion)
        self._blocks = blocks
        self._vector = vector
        self._found = [block.find_words(hashes) for block in blocks]
        self.passage_count = total = sum(block.passage_count for block in blocks)

        of_terms = sum(np.bincount(terms, counts, len(hashes)) for terms, _, counts in self._found)
        of_words = np.bincount(query_words, of_terms * strengths**2, len(query.keys)).clip(0, total)
        self.passage_shares = of_words / (total + 1)
        """About the share of the passages that have each word of the query."""
        # A rare translation of a common word is no better evidence than the word.
        idf = inverse_document_frequencies(np.maximum(of_terms, of_words[query_words]), total)
        is_frequent = of_terms > max(_FREQUENT_COUNT, _FREQUENT_SHARE * total)
        self._term_weights = np.where(is_frequent, 0, strengths * idf)

    def retrieve(self, depth: int) -> list[Ints]:
        """List each block's passages that are among the `depth` best by words, or by vectors."""
        by_words = []
        for block, found in zip(self._blocks, self._found, strict=True):
            weights = self._term_weights[found.terms]
            used = weights > 0
            by_words.append(block.best_by_words(found.words[used], weights[used], depth))
        by_vectors = [block.best_by_vector(self._vector, depth) for block in self._blocks]
        return list(map(np.union1d, _keep_best(by_words, depth), _keep_best(by_vectors, depth)))


def _keep_best(found: list[tuple[Ints, Floats]], depth: int) -> list[Ints]:
    """Keep those of each block's passages that are among the `depth` best of all blocks."""
    best = np.sort(np.concatenate([scores for _, scores in found]))[-depth:]
    return [passages[scores >= best[0]] if len(best) else passages for passages, scores in found]


def _expand(query: WordSet, lexicon: Lexicon) -> Iterator[tuple[int, str, float]]:
    """Yield a word of the query, a term that may stand for it in a document, and its strength."""
    words, columns, chances = _translate(query, lexicon)
    target = lexicon.target.embedding
    kept = (ranks_within(words, -chances) < _TRANSLATIONS) & (chances >= _LEAST_CHANCE)
    for word, column, chance in zip(words[kept], columns[kept], chances[kept], strict=True):
        yield word, target.keys[column], chance**0.5
    for word, (key, is_rare) in enumerate(zip(query.keys, query.are_rare, strict=True)):
        if is_rare or key.isdecimal() or query.lang == target.lang:
            yield word, key, 1.0
        if is_rare and len(sound_of(key)) >= CONVINCING_SOUNDS - 1:
            yield word, sound_term(key), SOUND_STRENGTH


def _translate(query: WordSet, lexicon: Lexicon) -> tuple[Ints, Ints, Floats]:
    """Return, for each translation, the query's word, the target word and its chance."""
    rows = lexicon.source.embedding.vocabulary.rows_of(query.keys)
    known, target = np.flatnonzero(rows != NO_ROW), lexicon.target.embedding
    if lexicon.route:
        linked = lexicon.route.linked(rows[known])
        are_words = linked.columns < len(target)
        words, weights = linked.queries[are_words], linked.weights[are_words]
        chances = weights / np.bincount(words, weights)[words]
        return known[words], linked.columns[are_words], chances
    if target is lexicon.source.embedding:
        return known[:0], known[:0], np.zeros(0)
    vectors = lexicon.source.vectors(rows[known])
    columns, cosines = best_columns(vectors @ target.unit_vectors.T, _TRANSLATIONS)
    chances = strength_of(cosines) / np.arange(1, cosines.shape[1] + 1)
    return np.repeat(known, columns.shape[1]), columns.ravel(), chances.ravel()
