"""Finds a shard's linked words and linked phrases, from which dictionary entries are counted."""

from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints, owners_of
from isogloss.lexicon.gathering.phrases import (
    PACKABLE_WORDS,
    KnownPhrases,
    LinkedShard,
    PhraseRuns,
    Projection,
    Roles,
    members_of,
)


class PhraseFinder:
    """Numbers one language's terms: its `words`, then the phrases with the sorted `keys`."""

    def __init__(self, words: int, keys: Ints, lemmas: Ints | None = None) -> None:
        """`lemmas` has, for every word of the text, the number of its learnt lemma or -1."""
        self.words, self.keys, self.lemmas = words, keys, lemmas
        self.term_count = words + len(keys)
        numbers = np.arange(min(words, PACKABLE_WORDS) + 1)
        anywhere = numbers < numbers[-1]
        self.any_run = Roles(anywhere, anywhere, anywhere)
        self.phrases = KnownPhrases(keys)

    def words_of(self, tokens: Ints) -> Ints:
        """Return each token's number as a term, or -1. A rare form counts as its lemma."""
        rare = -1 if self.lemmas is None else self.lemmas[tokens]
        return np.where(tokens < self.words, tokens, rare)

    def terms_of(self, runs: PhraseRuns) -> Ints:
        """Return each run's number as a term, or -1."""
        terms = np.where(runs.sizes == 1, members_of(runs.keys)[:, 0], -1)
        which, places = self.phrases.table.find(runs.keys)
        terms[which] = self.words + places
        return terms


class TermLinks(NamedTuple):
    cells: Ints
    """The first term's number times the count of second terms, plus the second's number."""
    probabilities: Floats
    pairs: Ints
    """The sentence pair of each link."""


def find_term_links(
    shard: LinkedShard, finders: tuple[PhraseFinder, PhraseFinder]
) -> tuple[TermLinks, list[Ints]]:
    """Find the shard's links between terms, and for each side how often every term occurs."""
    projection, links = Projection(shard), shard.links
    words = [
        finder.words_of(side.tokens) for finder, side in zip(finders, shard.sides, strict=True)
    ]
    first, second = map(np.take, words, projection.ends)
    known = (first >= 0) & (second >= 0)
    found = [
        (first[known], second[known], links.probabilities[known], owners_of(links.starts)[known])
    ]
    term_counts: list[Ints] = []
    for side, (finder, sentences) in enumerate(zip(finders, shard.sides, strict=True)):
        runs, places = finder.phrases.find(sentences)
        terms = np.append(words[side], finder.words + places)
        term_counts.append(np.bincount(terms + 1, minlength=finder.term_count + 1)[1:])

        linked, projected = projection.project(side, runs, finders[1 - side].any_run)
        translations = finders[1 - side].terms_of(projected)
        # A phrase that is linked with a phrase is found from both sides, and must count once.
        kept = (translations >= 0) & ((projected.sizes == 1) | (side == 0))
        both = finder.words + places[linked[kept]], translations[kept]
        pairs = np.searchsorted(sentences.starts, runs.starts[linked[kept]], "right") - 1
        found.append((both[side], both[1 - side], np.ones(len(pairs), np.float32), pairs))
    first, second, probabilities, pairs = map(np.concatenate, zip(*found, strict=True))
    cells = first.astype(np.int64) * finders[1].term_count + second
    return TermLinks(cells, probabilities, pairs), term_counts
