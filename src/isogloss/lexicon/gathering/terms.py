"""Chooses a language pair's multi-word terms: frequent, cohesive, and translated as a unit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Ints
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.lexicon.gathering.phrases import (
    BITS,
    PACKABLE_WORDS,
    LinkedShard,
    LinkedShards,
    Roles,
    last_words,
    members_of,
    phrases_in,
    places_in,
    sizes_of,
    translated,
)
from isogloss.run import Run
from isogloss.text.commonness import FUNCTION_SHARE, commonness

LEAST_OCCURRENCES, LEAST_TRANSLATIONS = 5, 3
LEAST_COHESION, LEAST_COHESION_WITH_STOP_WORD = 0.3, 0.5
"""In normalised mutual information, between a phrase's first word and its last."""

_LEAST_SHARE_TRANSLATED = 0.1
_NESTED_SHARE = 0.8


class _Words(NamedTuple):
    roles: Roles
    is_stop: Bools


def find_terms(shards: LinkedShards, vocabularies: Sequence[Vocabulary], run: Run) -> list[Ints]:
    """For each side, the sorted keys of its own terms and of the other's translations."""
    words = list(map(_classified, vocabularies))
    roles = [own.roles for own in words]
    found: list[list[Ints]] = [[], []]
    for side in (0, 1):
        keys, counts = _candidates(shards, side, words[side], run)
        seen = shards.map(_translations, run, side, keys, roles)
        pairs, times = np.unique(np.concatenate(list(seen)), axis=0, return_counts=True)
        occurrences = counts[places_in(keys, pairs[:, 0])]
        kept = times >= np.maximum(LEAST_TRANSLATIONS, _LEAST_SHARE_TRANSLATED * occurrences)
        found[side].append(pairs[kept, 0])
        found[1 - side].append(pairs[kept, 1])
    distinct = (np.unique(np.concatenate(keys)) for keys in found)
    return [keys[keys > PACKABLE_WORDS] for keys in distinct]


def _classified(vocabulary: Vocabulary) -> _Words:
    keys = vocabulary.keys[:PACKABLE_WORDS]
    shares, is_stop = commonness(vocabulary.pipeline, keys, vocabulary.counts[: len(keys)])
    inner = np.array([any(map(str.isalpha, key)) for key in keys] + [False])
    at_edge = inner & np.append(~is_stop | (shares < FUNCTION_SHARE), False)
    return _Words(Roles(at_edge, inner, at_edge), is_stop)


def _phrase_keys(shard: LinkedShard, side: int, roles: Roles) -> tuple[Ints, Ints]:
    """And how often each word occurs."""
    sentences, words = shard.sides[side], len(roles.inner)
    counts = np.bincount(np.minimum(sentences.tokens, words - 1), minlength=words)
    return phrases_in(sentences, roles).keys, counts


def _candidates(shards: LinkedShards, side: int, words: _Words, run: Run) -> tuple[Ints, Ints]:
    seen, word_counts = [], np.zeros(len(words.roles.inner))
    for keys, counts in shards.map(_phrase_keys, run, side, words.roles):
        seen.append(keys)
        word_counts += counts
    keys, counts = np.unique(np.concatenate(seen), return_counts=True)
    keys, counts = keys[counts >= LEAST_OCCURRENCES], counts[counts >= LEAST_OCCURRENCES]

    first, last, total = members_of(keys)[:, 0], last_words(keys), word_counts.sum()
    information = np.log(counts * total / (word_counts[first] * word_counts[last]))
    stop_ends = words.is_stop[first].astype(int) + words.is_stop[last]
    needed = np.array([LEAST_COHESION, LEAST_COHESION_WITH_STOP_WORD, np.inf])[stop_ends]
    kept = (information >= needed * np.log(total / counts)) & (first != last)
    keys, counts = keys[kept], counts[kept]
    kept = ~_is_nested(keys, counts)
    return keys[kept], counts[kept]


def _is_nested(keys: Ints, counts: Ints) -> Bools:
    """Whether a phrase is mostly the start or the end of one longer phrase, as `york times` is."""
    nested, sizes = np.zeros(len(keys), bool), sizes_of(keys)
    for cut in (1, 2):
        longer = np.flatnonzero(sizes >= cut + 2)
        kept_bits = ((sizes[longer] - cut) * BITS).astype(np.uint64)
        heads = keys[longer] & (np.uint64(1) << kept_bits) - np.uint64(1)
        for parts in (heads, keys[longer] >> np.uint64(cut * BITS)):
            places = places_in(keys, parts)
            nested[places[(places >= 0) & (counts[longer] >= _NESTED_SHARE * counts[places])]] = 1
    return nested


def _translations(shard: LinkedShard, side: int, keys: Ints, roles: Sequence[Roles]) -> Ints:
    """A row of both keys for each translated occurrence."""
    runs = phrases_in(shard.sides[side], roles[side])
    runs = runs.only(places_in(keys, runs.keys) >= 0)
    which, facing = translated(shard, side, runs, roles[1 - side])
    return np.column_stack([runs.keys[which], facing.keys])
