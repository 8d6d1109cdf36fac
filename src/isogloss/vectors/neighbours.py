"""Exact nearest neighbours by cosine or CSLS, in blocks of bounded size."""

from collections.abc import Iterator

import numpy as np

from isogloss.core.arrays import Floats, Ints

_CSLS_NEIGHBOURS = 10
"""The paper's value."""
_BLOCK_SCORES = 1 << 23
"""32 MB of float32."""
_PROBES = 512
"""So many source words give the lower bound of each target's density."""


def row_blocks(rows: int, columns: int) -> Iterator[slice]:
    """Cut the rows of a matrix into blocks of bounded size."""
    step = max(_BLOCK_SCORES // max(columns, 1), 1)
    return (slice(start, start + step) for start in range(0, rows, step))


def best_columns(scores: Floats, k: int) -> tuple[Ints, Floats]:
    """Find the columns of each row's `k` highest scores, and those scores, best first."""
    k = min(k, scores.shape[1])
    columns = np.sort(np.argpartition(scores, -k, axis=1)[:, -k:], axis=1)
    order = np.argsort(-np.take_along_axis(scores, columns, axis=1), axis=1, kind="stable")
    columns = np.take_along_axis(columns, order, axis=1)
    return columns, np.take_along_axis(scores, columns, axis=1)


def _mean_of_best(scores: Floats) -> Floats:
    k = min(_CSLS_NEIGHBOURS, scores.shape[1])
    return np.partition(scores, -k, axis=1)[:, -k:].mean(axis=1)


def _density(words: Floats, others: Floats) -> Floats:
    """Compute each word's mean cosine to its nearest `others`."""
    densities = np.empty(len(words), np.float32)
    for block in row_blocks(len(words), len(others)):
        densities[block] = _mean_of_best(words[block] @ others.T)
    return densities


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
    """CSLS (Conneau et al. 2018): twice the cosine, less the density around each word.

    Every target's density would cost a product of both vocabularies. The density among a few
    source words is a lower bound, and rules most targets out without that work.
    """

    def __init__(self, source: Floats, target: Floats) -> None:
        super().__init__(source, target)
        self._densities = _density(target, source[:_PROBES])
        self._is_exact = np.full(len(target), len(source) <= _PROBES)

    def _best(self, cosines: Floats, k: int) -> tuple[Ints, Floats]:
        scores = 2 * cosines - _mean_of_best(cosines)[:, None]
        leaders, _ = best_columns(scores - self._densities, k)
        self._make_exact(np.unique(leaders))
        bounds = scores - self._densities
        to_beat = np.take_along_axis(bounds, leaders, axis=1).min(axis=1, keepdims=True)
        self._make_exact(np.flatnonzero((bounds >= to_beat).any(axis=0)))
        return best_columns(scores - self._densities, k)

    def _make_exact(self, targets: Ints) -> None:
        targets = targets[~self._is_exact[targets]]
        self._densities[targets] = _density(self._target[targets], self._source)
        self._is_exact[targets] = True


SEARCHES = {"cosine": CosineSearch, "csls": CslsSearch}
