"""Chooses a language pair's multi-word terms: frequent, cohesive, and translated as a unit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Ints
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.lexicon.gathering.key_table import places_in
from isogloss.lexicon.gathering.phrases import (
    PACKABLE_WORDS,
    WORD_BITS,
    KnownPhrases,
    LinkedShard,
    LinkedShards,
    Projection,
    Roles,
    last_words,
    members_of,
    phrase_keys,
    sizes_of,
)
from isogloss.run import Run
from isogloss.text.commonness import FUNCTION_SHARE, commonness

MIN_OCCURRENCES = 5
MIN_TRANSLATIONS = 3
"""A phrase is linked with one and the same translation at least this often."""
MIN_COHESION = 0.3
"""The normalised pointwise mutual information between a phrase's first word and its last."""
MIN_COHESION_WITH_STOP_WORD = 0.5

_MIN_SHARE_TRANSLATED = 0.1
_NESTED_SHARE = 0.8
"""A phrase is no term if this share of its uses lie within one longer phrase."""


class _WordClasses(NamedTuple):
    roles: Roles
    is_stop: Bools


def find_terms(shards: LinkedShards, vocabularies: Sequence[Vocabulary], run: Run) -> list[Ints]:
    """Find the sorted keys of each side's terms, and of the translations of the other's terms."""
    classes = list(map(_classify_words, vocabularies))
    roles = [side.roles for side in classes]
    found: list[list[Ints]] = [[], []]
    candidates = [_find_candidates(shards, side, classes[side], run) for side in (0, 1)]
    known = [KnownPhrases(keys) for keys, _ in candidates]
    for side, seen in enumerate(zip(*shards.map(_link_candidates, run, known, roles), strict=True)):
        (keys, counts), (pairs, times) = candidates[side], _count_rows(np.concatenate(seen))
        occurrences = counts[places_in(keys, pairs[:, 0])]
        kept = times >= np.maximum(MIN_TRANSLATIONS, _MIN_SHARE_TRANSLATED * occurrences)
        found[side].append(pairs[kept, 0])
        found[1 - side].append(pairs[kept, 1])
    distinct = (np.unique(np.concatenate(keys)) for keys in found)
    # A key of just one word is no phrase.
    return [keys[keys > PACKABLE_WORDS] for keys in distinct]


def _classify_words(vocabulary: Vocabulary) -> _WordClasses:
    keys = vocabulary.keys[:PACKABLE_WORDS]
    shares, is_stop = commonness(vocabulary.pipeline, keys, vocabulary.counts[: len(keys)])
    inner = np.array([any(map(str.isalpha, key)) for key in keys] + [False])
    at_edge = inner & np.append(~is_stop | (shares < FUNCTION_SHARE), False)
    return _WordClasses(Roles(at_edge, inner, at_edge), is_stop)


def _possible_phrases(shard: LinkedShard, side: int, roles: Roles) -> tuple[Ints, Ints]:
    """List the key of every possible phrase in the shard, and count its words."""
    sentences, words = shard.sides[side], len(roles.inner)
    counts = np.bincount(np.minimum(sentences.tokens, words - 1), minlength=words)
    return phrase_keys(sentences, roles), counts


def _find_candidates(
    shards: LinkedShards, side: int, classes: _WordClasses, run: Run
) -> tuple[Ints, Ints]:
    """Find the keys and counts of the frequent and cohesive phrases."""
    seen, word_counts = [], np.zeros(len(classes.roles.inner))
    for keys, counts in shards.map(_possible_phrases, run, side, classes.roles):
        seen.append(keys)
        word_counts += counts
    keys, counts = np.unique(np.concatenate(seen), return_counts=True)
    keys, counts = keys[counts >= MIN_OCCURRENCES], counts[counts >= MIN_OCCURRENCES]

    first, last, total = members_of(keys)[:, 0], last_words(keys), word_counts.sum()
    pmi = np.log(counts * total / (word_counts[first] * word_counts[last]))
    stop_ends = classes.is_stop[first].astype(int) + classes.is_stop[last]
    needed = np.array([MIN_COHESION, MIN_COHESION_WITH_STOP_WORD, np.inf])[stop_ends]
    kept = (pmi >= needed * np.log(total / counts)) & (first != last)
    keys, counts = keys[kept], counts[kept]
    kept = ~_is_nested(keys, counts)
    return keys[kept], counts[kept]


def _is_nested(keys: Ints, counts: Ints) -> Bools:
    """Tell the phrases that are mostly the start or end of a longer one, as `york times` is."""
    nested, sizes = np.zeros(len(keys), bool), sizes_of(keys)
    for cut in (1, 2):
        longer = np.flatnonzero(sizes >= cut + 2)
        kept_bits = ((sizes[longer] - cut) * WORD_BITS).astype(np.uint64)
        heads = keys[longer] % (np.uint64(1) << kept_bits)
        for parts in (heads, keys[longer] >> np.uint64(cut * WORD_BITS)):
            places = places_in(keys, parts)
            nested[places[(places >= 0) & (counts[longer] >= _NESTED_SHARE * counts[places])]] = 1
    return nested


def _link_candidates(
    shard: LinkedShard, known: Sequence[KnownPhrases], roles: Sequence[Roles]
) -> list[Ints]:
    """List, by side, the key of each candidate's occurrence beside that of its translation."""
    projection, pairs = Projection(shard), []
    for side, sentences in enumerate(shard.sides):
        runs, _ = known[side].find(sentences)
        linked, projected = projection.project(side, runs, roles[1 - side])
        pairs.append(np.column_stack([runs.keys[linked], projected.keys]))
    return pairs


def _count_rows(pairs: Ints) -> tuple[Ints, Ints]:
    """Find the distinct pairs and their counts, much faster than `np.unique` along an axis."""
    (firsts, rows), (seconds, columns) = (np.unique(keys, return_inverse=True) for keys in pairs.T)
    cells, counts = np.unique(rows * len(seconds) + columns, return_counts=True)
    return np.column_stack([firsts[cells // len(seconds)], seconds[cells % len(seconds)]]), counts
