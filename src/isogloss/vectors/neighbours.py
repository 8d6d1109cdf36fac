"""Exact nearest neighbours by cosine or CSLS, in blocks of bounded size."""

from collections.abc import Iterator

import numpy as np

from isogloss.core.arrays import Floats, Ints

CSLS_NEIGHBOURS = 10

_BLOCK_SCORES = 1 << 23
_PROBES = 512


def row_blocks(rows: int, columns: int) -> Iterator[slice]:
    step = max(_BLOCK_SCORES // max(columns, 1), 1)
    return (slice(start, start + step) for start in range(0, rows, step))


def best_columns(scores: Floats, k: int) -> tuple[Ints, Floats]:
    """Each row's `k` highest scores and their columns, best first."""
    k = min(k, scores.shape[1])
    columns = np.sort(np.argpartition(scores, -k, axis=1)[:, -k:], axis=1)
    order = np.argsort(-np.take_along_axis(scores, columns, axis=1), axis=1, kind="stable")
    columns = np.take_along_axis(columns, order, axis=1)
    return columns, np.take_along_axis(scores, columns, axis=1)


def _mean_of_best(scores: Floats) -> Floats:
    k = min(CSLS_NEIGHBOURS, scores.shape[1])
    return np.partition(scores, -k, axis=1)[:, -k:].mean(axis=1)


def _crowding(words: Floats, others: Floats) -> Floats:
    """Each word's mean cosine to its nearest `others`."""
    crowding = np.empty(len(words), np.float32)
    for block in row_blocks(len(words), len(others)):
        crowding[block] = _mean_of_best(words[block] @ others.T)
    return crowding


class CosineSearch:
    """Finds the target rows nearest to queries of the source language. All have unit length."""

    def __init__(self, source: Floats, target: Floats) -> None:
        self._source, self._target = source, target

    def nearest(self, queries: Floats, k: int) -> tuple[Ints, Floats]:
        blocks = row_blocks(len(queries), len(self._target))
        found = [self._best(queries[block] @ self._target.T, k) for block in blocks]
        columns, scores = zip(*found, strict=True)
        return np.concatenate(columns), np.concatenate(scores)

    def _best(self, cosines: Floats, k: int) -> tuple[Ints, Floats]:
        return best_columns(cosines, k)


class CslsSearch(CosineSearch):
    """CSLS (Conneau et al. 2018): twice the cosine, less how crowded each word's surroundings are.

    Every target's crowding would cost a product of both vocabularies. Crowding among a few
    source words is a lower bound, and rules most targets out without that work.
    """

    def __init__(self, source: Floats, target: Floats) -> None:
        super().__init__(source, target)
        self._crowding = _crowding(target, source[:_PROBES])
        self._is_exact = np.full(len(target), len(source) <= _PROBES)

    def _best(self, cosines: Floats, k: int) -> tuple[Ints, Floats]:
        own = 2 * cosines - _mean_of_best(cosines)[:, None]
        leaders, _ = best_columns(own - self._crowding, k)
        self._make_exact(np.unique(leaders))
        bounds = own - self._crowding
        to_beat = np.take_along_axis(bounds, leaders, axis=1).min(axis=1, keepdims=True)
        self._make_exact(np.flatnonzero((bounds >= to_beat).any(axis=0)))
        return best_columns(own - self._crowding, k)

    def _make_exact(self, targets: Ints) -> None:
        targets = targets[~self._is_exact[targets]]
        self._crowding[targets] = _crowding(self._target[targets], self._source)
        self._is_exact[targets] = True


SEARCHES = {"cosine": CosineSearch, "csls": CslsSearch}
