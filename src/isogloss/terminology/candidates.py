"""The runs of words that behave as whole noun phrases, and how much like terms they are."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Floats, Ints
from isogloss.lexicon.occurrences.linked_text import BREAK, HYPHEN, IndexedSide
from isogloss.text import english
from isogloss.text.commonness import commonness

_MOST_TOKENS = 10_000_000
_LEAST_OCCURRENCES = 2
_LEAST_FREE_SHARE = 0.04
"""A term stands free, as no part of a longer noun phrase, in this share of its occurrences."""
_VERB_SHARE = 0.3
"""A word that acts as a verb in more of its uses than this ends a noun phrase where it does."""

# Termhood is a weighted sum of these features.
_FREQUENCY_WEIGHT = 0.5
"""For the log of the phrase's count."""
_FREEDOM_WEIGHT = 0.6
"""For the log of how often it stands free."""
_NOUN_WEIGHT = 1.0
"""For the log of the share of its uses that follow a determiner or a preposition."""
_VERB_WEIGHT = -3.0
"""For the share of its first or last word's uses in which that acts as a verb."""
_KEYNESS_WEIGHT = 0.3
"""For the log of how much commoner its words are here than at large. It is doubled for one word."""
_COHESION_WEIGHT = 0.15
"""For the pointwise mutual information of its first and last words."""
_BIAS_BY_SIZE = {1: -2.2, 2: 0.0, 3: -0.3, 4: -1.2}
"""Single words are so much commoner that they would crowd the phrases out."""


class TermCandidate(NamedTuple):
    words: tuple[int, ...]
    """Those of one occurrence."""
    termhood: float


class _TokenFeatures:
    """What is known of each token and of its neighbours. Parts of speech are known in English."""

    def __init__(self, side: IndexedSide) -> None:
        self._keys = side.keys
        self.is_english = side.lang == "en"
        self.words = side.arrays.words[:_MOST_TOKENS].astype(np.int64)
        self.families = side.arrays.families[self.words]
        self.gaps = np.append(side.gaps(slice(_MOST_TOKENS)), BREAK)

        counts = np.bincount(self.words, minlength=len(side.keys))
        self.word_shares = counts / len(self.words)
        shares_at_large = commonness(side.pipeline, side.keys, counts).shares
        keyness = np.log(np.maximum(self.word_shares, 1e-9) / shares_at_large).clip(-2, 4)
        self.keyness: Floats = keyness[self.words]

        shortest = 2 if side.pipeline.is_spaced else 1
        is_word = self._mark(lambda key: key[:1].isalpha() and len(key) >= shortest)
        is_stop, is_deictic = side.arrays.is_stop[self.words], self._among(english.DEICTIC)
        is_joining = self._among(frozenset({"of"})) if self.is_english else is_stop & is_word
        is_hyphenated = (self.gaps[:-1] == HYPHEN) | (self.gaps[1:] == HYPHEN)
        self.is_content = is_word & ~is_stop & ~is_deictic
        self.may_be_inside = self.is_content | is_joining | (is_hyphenated & is_word)
        self.is_modifier = self._mark(english.is_participle_or_adverb) & self.is_english

        is_determiner = self._among(english.DETERMINERS)
        self.opens_noun = self._after(
            is_determiner | is_deictic | self._among(english.PREPOSITIONS)
        )
        is_in_verb_place = self._before(is_determiner) | self._after(
            self._among(english.BEFORE_VERBS)
        )
        self.is_verb = is_in_verb_place & ~self.opens_noun
        verb_counts = np.bincount(self.words, self.is_verb, len(counts))
        self.verb_share: Floats = (verb_counts / (counts + 1))[self.words]

        is_boundary = ~self.is_content | (self.is_verb & (self.verb_share > _VERB_SHARE))
        self.is_free_before = (self.gaps[:-1] == BREAK) | self._after(is_boundary)
        self.is_free_after = (self.gaps[1:] == BREAK) | self._before(is_boundary)

    def _mark(self, test: Callable[[str], bool]) -> Bools:
        return np.array(list(map(test, self._keys)))[self.words]

    def _among(self, english_words: frozenset[str]) -> Bools:
        return self._mark(english_words.__contains__) & self.is_english

    def _after(self, marked: Bools) -> Bools:
        return np.append(False, marked[:-1]) & (self.gaps[:-1] != BREAK)

    def _before(self, marked: Bools) -> Bools:
        return np.append(marked[1:], False) & (self.gaps[1:] != BREAK)


def find_candidates(side: IndexedSide) -> list[TermCandidate]:
    """List the phrases that may be terms, the most term-like first."""
    tokens, candidates = _TokenFeatures(side), []
    starts = np.flatnonzero(tokens.is_content & (tokens.gaps[:-1] != HYPHEN))
    # The runs grow a word at a time. Those that are forms of one phrase have the same number.
    phrases = np.zeros(len(starts), np.int64)
    for size in _BIAS_BY_SIZE:
        lasts = starts + size - 1
        cells = phrases * len(side.stems) + tokens.families[lasts]
        _, phrases = np.unique(cells, return_inverse=True)
        is_whole = tokens.is_content[lasts] & (tokens.gaps[lasts + 1] != HYPHEN)
        candidates += _score_phrases(tokens, starts[is_whole], phrases[is_whole], size)
        goes_on = tokens.gaps[lasts + 1] != BREAK
        goes_on[goes_on] = tokens.may_be_inside[lasts[goes_on] + 1]
        starts, phrases = starts[goes_on], phrases[goes_on]
    return sorted(candidates, key=lambda candidate: -candidate.termhood)


def _score_phrases(
    tokens: _TokenFeatures, starts: Ints, phrases: Ints, size: int
) -> list[TermCandidate]:
    """Score the phrases of one size, given where each occurrence starts and which phrase it is."""
    _, first_runs, phrases, counts = np.unique(
        phrases, return_index=True, return_inverse=True, return_counts=True
    )
    lasts = starts + size - 1
    members = starts[first_runs, None] + np.arange(size)

    def sum_by_phrase(values: Floats | Bools) -> Floats:
        return np.bincount(phrases, values, len(counts)).astype(float)

    ends_as_noun = ~tokens.is_verb[lasts]
    free = sum_by_phrase(tokens.is_free_before[starts] & tokens.is_free_after[lasts] & ends_as_noun)
    as_noun = sum_by_phrase(tokens.opens_noun[starts] & ends_as_noun)
    verb_first = sum_by_phrase(tokens.verb_share[starts] * ~tokens.opens_noun[starts])
    verb_last = sum_by_phrase(tokens.verb_share[lasts])
    keyness = tokens.keyness[members].mean(axis=1)
    termhood = (
        _FREQUENCY_WEIGHT * np.log(counts)
        + _FREEDOM_WEIGHT * np.log(free + 0.3)
        + _VERB_WEIGHT * np.maximum(verb_first, 1.5 * verb_last) / counts
        + _KEYNESS_WEIGHT * (2 * keyness if size == 1 else keyness)
        + _BIAS_BY_SIZE[size]
    )
    if tokens.is_english:
        termhood += _NOUN_WEIGHT * np.log((as_noun + 0.2) / (counts + 1)).clip(max=-1)
    if size > 1:
        by_chance = np.log(tokens.word_shares[tokens.words[members[:, [0, -1]]]]).sum(axis=1)
        termhood += _COHESION_WEIGHT * (np.log(counts / len(tokens.words)) - by_chance).clip(max=6)
    is_kept = (counts >= _LEAST_OCCURRENCES) & (free >= _LEAST_FREE_SHARE * counts)
    is_kept &= ~tokens.is_modifier[members[:, -1]]
    words = map(tuple, tokens.words[members[is_kept]].tolist())
    return list(map(TermCandidate, words, termhood[is_kept].tolist()))
