"""The passages worth scoring in full: by BM25 over a query's translations, and by vectors."""

from collections.abc import Iterator, Sequence

import numpy as np

from isogloss.core.arrays import Floats, Ints, ranks_within
from isogloss.lexicon.evidence import NO_ROW
from isogloss.lexicon.lexicon import Lexicon
from isogloss.search.blocks import Block, handles_of, sound_name
from isogloss.text.sounds import sound_of
from isogloss.vectors.matches import BY_SOUND, CONVINCING_SOUNDS, Words, graded
from isogloss.vectors.neighbours import best_columns
from isogloss.vectors.weighting import inverse_document_frequencies

TRANSLATIONS, LEAST_CHANCE = 6, 0.03
_FREQUENT_HOLDERS, _FREQUENT_SHARE = 20_000, 0.1
"""A word in more passages than both tells little, and would take most of the time."""


def _translations(query: Words, lexicon: Lexicon) -> tuple[Ints, Ints, Floats]:
    """The query's word, the translation's row, and its chance."""
    rows = lexicon.source.embedding.vocabulary.rows_of(query.keys)
    known, target = np.flatnonzero(rows != NO_ROW), lexicon.target.embedding
    if lexicon.route:
        linked = lexicon.route.linked(rows[known])
        are_words = linked.columns < len(target)
        owners, weights = linked.queries[are_words], linked.weights[are_words]
        chances = weights / np.bincount(owners, weights)[owners]
        return known[owners], linked.columns[are_words], chances
    if target is lexicon.source.embedding:
        return known[:0], known[:0], np.zeros(0)
    vectors = lexicon.source.vectors(rows[known])
    columns, cosines = best_columns(vectors @ target.unit_vectors.T, TRANSLATIONS)
    by_rank = graded(cosines) / np.arange(1, cosines.shape[1] + 1)
    return np.repeat(known, columns.shape[1]), columns.ravel(), by_rank.ravel()


def _alternatives(query: Words, lexicon: Lexicon) -> Iterator[tuple[int, str, float]]:
    """What may stand for each word of the query in a document, and how surely."""
    owners, columns, chances = _translations(query, lexicon)
    target = lexicon.target.embedding
    kept = (ranks_within(owners, -chances) < TRANSLATIONS) & (chances >= LEAST_CHANCE)
    for owner, column, chance in zip(owners[kept], columns[kept], chances[kept], strict=True):
        yield owner, target.keys[column], chance**0.5
    for owner, (key, is_rare) in enumerate(zip(query.keys, query.are_rare, strict=True)):
        if is_rare or key.isdecimal() or query.lang == target.lang:
            yield owner, key, 1.0
        if is_rare and len(sound_of(key)) >= CONVINCING_SOUNDS - 1:
            yield owner, sound_name(key), BY_SOUND


class Candidates:
    def __init__(
        self, blocks: Sequence[Block], query: Words, vector: Floats, lexicon: Lexicon
    ) -> None:
        rows = list(_alternatives(query, lexicon))
        owners = np.array([owner for owner, _, _ in rows], int)
        sureness = np.array([chance for _, _, chance in rows])
        handles = handles_of(name for _, name, _ in rows)
        self._blocks, self._vector = blocks, vector
        self._found = [block.find(handles) for block in blocks]
        self.total = sum(block.passage_count for block in blocks)
        holders = sum(np.bincount(own, counts, len(rows)) for own, _, counts in self._found)
        # A rare translation of a common word is no better evidence than the word.
        of_word = np.bincount(owners, holders * sureness**2, len(query.keys)).clip(0, self.total)
        self.spread = of_word / (self.total + 1)
        """The share of the passages that hold each word of the query."""
        rarities = inverse_document_frequencies(np.maximum(holders, of_word[owners]), self.total)
        is_frequent = holders > max(_FREQUENT_HOLDERS, _FREQUENT_SHARE * self.total)
        self._weights = sureness * rarities * ~is_frequent

    def best(self, depth: int) -> list[Ints]:
        """Each block's passages among the `depth` best by words, or by vectors."""
        by_words = []
        for block, (alternatives, words, _) in zip(self._blocks, self._found, strict=True):
            weights = self._weights[alternatives]
            by_words.append(block.best_by_words(words[weights > 0], weights[weights > 0], depth))
        by_vectors = [block.nearest(self._vector, depth) for block in self._blocks]
        return list(map(np.union1d, _leading(by_words, depth), _leading(by_vectors, depth)))


def _leading(found: list[tuple[Ints, Floats]], depth: int) -> list[Ints]:
    scores = np.sort(np.concatenate([scores for _, scores in found]))[-depth:]
    return [rows[own >= scores[0]] if len(scores) else rows for rows, own in found]
