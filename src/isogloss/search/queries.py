"""Queries as words, a vector, and the terms that may stand for their words in a document."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.corpus.vocabulary import numbered, numbering
from isogloss.lexicon.evidence import NO_ROW
from isogloss.lexicon.lexicon import Lexicon
from isogloss.search.blocks import hash_term, sound_term
from isogloss.search.matches import CONVINCING_SOUNDS, SOUND_STRENGTH, Matcher, strength_of
from isogloss.search.words import WordDescriber, WordSet
from isogloss.vectors.neighbours import best_columns
from isogloss.vectors.text_encoder import TextEncoder

# A word of the query is sought by at most so many translations, each at least so likely.
_TRANSLATIONS = 6
_LEAST_CHANCE = 0.03

_CACHED_WORDS = 5000
"""What was looked up of so many words is kept."""

Terms = list[tuple[int, float]]
"""The hash and the strength of each term that may stand for a word."""


class Query(NamedTuple):
    words: WordSet
    tokens: Ints
    vector: Floats
    terms: list[Terms]
    """For each word."""
    matcher: Matcher


class _Word(NamedTuple):
    row: tuple[Any, ...]
    """Of a WordSet."""
    terms: Terms


class QueryReader:
    """Prepares the queries of a lexicon's source language for documents of its target language."""

    def __init__(self, encoder: TextEncoder, lexicon: Lexicon) -> None:
        self._describer = WordDescriber(encoder)
        self._lexicon = lexicon
        self._is_monolingual = lexicon.source.embedding is lexicon.target.embedding
        self._matcher = Matcher(encoder.has_small_corpus, self._is_monolingual)
        self._known: dict[str, _Word] = {}

    def read(self, texts: Sequence[list[str]]) -> list[Query]:
        """Make a query of each list of keys, none of which is empty."""
        if len(self._known) > _CACHED_WORDS:
            self._known = {}
        known = self._known
        if new := list(dict.fromkeys(key for text in texts for key in text if key not in known)):
            known.update(zip(new, self._look_up(new), strict=True))
        return [self._assemble(text, known) for text in texts]

    def _assemble(self, text: list[str], known: dict[str, _Word]) -> Query:
        keys = numbering()
        tokens = numbered(keys, text)
        words = WordSet.of_rows([known[key].row for key in keys])
        vector = (np.sqrt(np.bincount(tokens), dtype=np.float32) * words.lengths) @ words.directions
        vector /= math.sqrt(vector @ vector) or 1
        return Query(words, tokens, vector, [known[key].terms for key in keys], self._matcher)

    def _look_up(self, keys: list[str]) -> list[_Word]:
        """A word is sought by its translations and, if it may be a name, as itself and by sound."""
        words, terms = self._describer.describe(keys), self._translate(keys)
        for row, key in enumerate(keys):
            if words.are_rare[row] or words.are_numbers[row] or self._is_monolingual:
                terms[row].append((hash_term(key), 1.0))
            if words.sound_counts[row] >= CONVINCING_SOUNDS - 1:
                terms[row].append((hash_term(sound_term(key)), SOUND_STRENGTH))
        return list(map(_Word, zip(*words, strict=True), terms))

    def _translate(self, keys: list[str]) -> list[Terms]:
        terms: list[Terms] = [[] for _ in keys]
        if not self._is_monolingual:
            target_keys = self._lexicon.target.embedding.keys
            rows, columns, chances = _translations(keys, self._lexicon)
            (likely,) = (chances >= _LEAST_CHANCE).nonzero()
            order = likely[(-chances[likely]).argsort(kind="stable")]
            for row, column, chance in zip(
                rows[order].tolist(), columns[order].tolist(), chances[order].tolist(), strict=True
            ):
                if len(terms[row]) < _TRANSLATIONS:
                    terms[row].append((hash_term(target_keys[column]), chance**0.5))
        return terms


def _translations(keys: list[str], lexicon: Lexicon) -> tuple[Ints, Ints, Floats]:
    """Return, for each translation, the number of its key, the target word and its chance."""
    rows = lexicon.source.embedding.vocabulary.rows_of(keys)
    known, target = np.flatnonzero(rows != NO_ROW), lexicon.target.embedding
    if lexicon.route:
        linked = lexicon.route.linked(rows[known])
        are_words = linked.columns < len(target)
        words, weights = linked.queries[are_words], linked.weights[are_words]
        chances = weights / np.bincount(words, weights)[words]
        return known[words], linked.columns[are_words], chances
    vectors = lexicon.source.vectors(rows[known])
    columns, cosines = best_columns(target.cosines(vectors), _TRANSLATIONS)
    chances = strength_of(cosines) / np.arange(1, cosines.shape[1] + 1)
    return np.repeat(known, columns.shape[1]), columns.ravel(), chances.ravel()
