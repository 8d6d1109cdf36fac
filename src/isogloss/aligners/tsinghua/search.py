"""Beam search over sets of links, adding one link at a time."""

from typing import NamedTuple

import numpy as np

from isogloss.aligners.tsinghua.features import (
    FEATURES,
    MANY_TO_MANY,
    LinkSet,
    extended,
    feature_changes,
    linked_words,
)
from isogloss.aligners.tsinghua.itg import is_reducible
from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel, leaf_kernel


class Ranking(NamedTuple):
    """The best distinct sets offered so far, in no order. An unused place scores -inf."""

    scores: Floats
    keys: Ints
    features: Floats


@kernel
def search(
    start: LinkSet, first_length: int, weights: Floats, beam_size: int, top_size: int, itg: bool
) -> tuple[LinkSet, Ranking]:
    """The best set found, and the `top_size` best of all the sets that were scored."""
    best, best_score = start, 0.0
    top, ranked = _ranking(top_size), _ranking(beam_size)
    changes = np.zeros((len(start.candidates), FEATURES))
    # Scores count from that of the empty set.
    _offer(top, best_score, np.uint64(0), start.features, np.zeros(FEATURES))
    beam = [(start, 0.0, np.uint64(0))]
    origins = np.empty((beam_size, 2), np.int64)
    while len(beam):
        ranked.scores.fill(-np.inf)
        for parent, (links, parent_score, parent_key) in enumerate(beam):
            feature_changes(links, changes)
            bar = min(top.scores.min(), max(ranked.scores.min(), parent_score))
            for number in range(len(changes)):
                link = links.candidates[number]
                if link.closed:
                    continue
                score = parent_score
                for feature in range(FEATURES):
                    score += weights[feature] * changes[number, feature]
                if score <= bar:
                    continue
                if itg and (
                    changes[number, MANY_TO_MANY]
                    or not is_reducible(
                        linked_words(links.words, link.first, link.second), first_length
                    )
                ):
                    # No further link can mend the set, so its descendants need not try again.
                    link.closed = True
                    continue
                key = parent_key + _key(number)
                _offer(top, score, key, links.features, changes[number])
                if score > parent_score:
                    place = _offer(ranked, score, key, links.features, changes[number])
                    if place >= 0:
                        origins[place, 0], origins[place, 1] = parent, number
                bar = min(top.scores.min(), max(ranked.scores.min(), parent_score))
        parents, beam = beam, beam[:0]
        for place, score in enumerate(ranked.scores):
            if score > -np.inf:
                parent, number = origins[place, 0], origins[place, 1]
                links = extended(parents[parent][0], number, ranked.features[place].copy())
                beam.append((links, score, ranked.keys[place]))
                if score > best_score:
                    best, best_score = links, score
    return best, top


@kernel
def _ranking(size: int) -> Ranking:
    return Ranking(np.full(size, -np.inf), np.zeros(size, np.uint64), np.zeros((size, FEATURES)))


@kernel
def _key(number: int) -> np.uint64:
    """A set's key is the sum of its links', so every order of adding them gives the same one."""
    key = np.uint64(number + 1)
    for _ in range(3):
        key *= np.uint64(0x9E3779B97F4A7C15)
        key ^= key >> np.uint64(29)
    return key


@leaf_kernel
def _offer(ranking: Ranking, score: float, key: np.uint64, features: Floats, change: Floats) -> int:
    """Put a set in place of the worst one if it is better and new; return that place or -1."""
    worst = 0
    for place, held in enumerate(ranking.scores):
        if held > -np.inf and ranking.keys[place] == key:
            return -1
        if held < ranking.scores[worst]:
            worst = place
    if score <= ranking.scores[worst]:
        return -1
    ranking.scores[worst], ranking.keys[worst] = score, key
    for feature in range(FEATURES):
        ranking.features[worst, feature] = features[feature] + change[feature]
    return worst
