"""The runs of words that behave as whole noun phrases, and how much like terms they are."""

from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Floats, Ints
from isogloss.lexicon.occurrences.linked_text import BREAK, HYPHEN, Side
from isogloss.text import english
from isogloss.text.commonness import commonness
from isogloss.text.languages import base_language

MOST_WORDS, LEAST_OCCURRENCES, MOST_TOKENS = 4, 2, 10_000_000
FREQUENCY, FREEDOM, NOUN, VERB, SPECIAL, COHESION = 0.5, 0.6, 1.0, 3.0, 0.3, 0.15
"""The weights of termhood's parts."""
BY_SIZE = {1: -2.2, 2: 0.0, 3: -0.3, 4: -1.2}
"""Single words are so much commoner that they would crowd the phrases out."""


class Candidate(NamedTuple):
    words: Ints
    """Of one occurrence."""
    termhood: float


class _Tokens:
    """What is known of each token and of its neighbours."""

    def __init__(self, side: Side) -> None:
        arrays, keys = side.arrays, side.keys
        self.words = words = arrays.words[:MOST_TOKENS].astype(np.int64)
        self.families = arrays.families[words]
        self.gaps = np.append(side.gaps(slice(MOST_TOKENS)), BREAK)
        self.is_english = base_language(side.pipeline.lang) == "en"

        def among(listed: frozenset[str]) -> Bools:
            return np.array([self.is_english and key in listed for key in keys])[words]

        def after(marked: Bools) -> Bools:
            return np.append(False, marked[:-1]) & (self.gaps[:-1] != BREAK)

        def before(marked: Bools) -> Bools:
            return np.append(marked[1:], False) & (self.gaps[1:] != BREAK)

        shortest = 2 if side.pipeline.is_spaced else 1
        is_word = np.array([key[:1].isalpha() and len(key) >= shortest for key in keys])[words]
        is_pointing, is_stop = among(english.POINTING), arrays.is_stop[words]
        self.is_content = is_word & ~is_stop & ~is_pointing
        is_joining = among(frozenset(["of"])) if self.is_english else is_stop & is_word
        is_hyphenated = (self.gaps[:-1] == HYPHEN) | (self.gaps[1:] == HYPHEN)
        self.is_inner = self.is_content | is_joining | (is_hyphenated & is_word)

        counts = np.bincount(words, minlength=len(keys))
        is_determiner = among(english.DETERMINERS)
        self.opens_noun = after(is_determiner | is_pointing | among(english.PREPOSITIONS))
        acts = (before(is_determiner) | after(among(english.BEFORE_VERBS))) & ~self.opens_noun
        self.verbal: Floats = (np.bincount(words, acts, len(keys)) / (counts + 1))[words]
        is_edge = ~self.is_content | (acts & (self.verbal > 0.3))
        self.is_free_before = (self.gaps[:-1] == BREAK) | after(is_edge)
        self.is_free_after = (self.gaps[1:] == BREAK) | before(is_edge)
        self.is_verb = acts
        self.is_modifier = np.array(
            [
                self.is_english and key.endswith(("ed", "ly")) and not key.endswith("eed")
                for key in keys
            ]
        )[words]

        shares = commonness(side.pipeline, keys, counts).shares
        self.own_shares = counts / len(words)
        self.special: Floats = np.log(np.maximum(self.own_shares, 1e-9) / shares).clip(-2, 4)[words]


def candidates(side: Side) -> list[Candidate]:
    """The most term-like first."""
    tokens, found = _Tokens(side), []
    starts = np.flatnonzero(tokens.is_content & (tokens.gaps[:-1] != HYPHEN))
    numbers = np.zeros(len(starts), np.int64)
    for size in range(1, MOST_WORDS + 1):
        lasts = starts + size - 1
        _, numbers = np.unique(
            numbers * len(side.stems) + tokens.families[lasts], return_inverse=True
        )
        is_whole = tokens.is_content[lasts] & (tokens.gaps[lasts + 1] != HYPHEN)
        found += _scored(tokens, starts[is_whole], numbers[is_whole], size)
        goes_on = tokens.gaps[lasts + 1] != BREAK
        goes_on[goes_on] = tokens.is_inner[lasts[goes_on] + 1]
        starts, numbers = starts[goes_on], numbers[goes_on]
    return sorted(found, key=lambda own: -own.termhood)


def _scored(tokens: _Tokens, starts: Ints, numbers: Ints, size: int) -> list[Candidate]:
    _, first, numbers, counts = np.unique(
        numbers, return_index=True, return_inverse=True, return_counts=True
    )
    lasts = starts + size - 1

    def total(values: Floats | Bools) -> Floats:
        return np.bincount(numbers, values, len(counts)).astype(float)

    is_free = tokens.is_free_before[starts] & tokens.is_free_after[lasts] & ~tokens.is_verb[lasts]
    free, as_noun = total(is_free), total(tokens.opens_noun[starts] & ~tokens.is_verb[lasts])
    verbal = (
        np.maximum(
            total(tokens.verbal[starts] * ~tokens.opens_noun[starts]),
            1.5 * total(tokens.verbal[lasts]),
        )
        / counts
    )
    members = starts[first, None] + np.arange(size)
    by_chance = np.log(tokens.own_shares[tokens.words[members[:, [0, -1]]]]).sum(axis=1)
    cohesion = (np.log(counts / len(tokens.words)) - by_chance).clip(max=6) * (size > 1)
    termhood = (
        FREQUENCY * np.log(counts)
        + FREEDOM * np.log(free + 0.3)
        + NOUN * np.log((as_noun + 0.2) / (counts + 1)).clip(max=-1) * tokens.is_english
        - VERB * verbal
        + SPECIAL * (1 + (size == 1)) * tokens.special[members].mean(axis=1)
        + COHESION * cohesion
        + BY_SIZE[size]
    )
    is_kept = (
        (counts >= LEAST_OCCURRENCES)
        & (free >= 0.04 * counts)
        & ~tokens.is_modifier[members[:, -1]]
    )
    return list(map(Candidate, tokens.words[members[is_kept]], termhood[is_kept].tolist()))
