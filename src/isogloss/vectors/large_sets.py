"""The nearest of very many vectors. Faiss finds them roughly, among compressed copies."""

import math
from typing import Any, Self

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.vectors.neighbours import row_blocks

EXACT_UP_TO = 20_000
"""Among so few vectors, all are compared."""

# k-means runs on an even sample of max(_LEAST_SAMPLE, _SAMPLE_PER_CELL × cells) vectors.
_LEAST_SAMPLE = 10_000
_SAMPLE_PER_CELL = 40
_KMEANS_ITERATIONS = 6

_ADDED_AT_ONCE = 16_384
"""Bounds the float32 copy that Faiss needs."""


class QuantisedVectors:
    """An inverted file of 2√n cells, with product quantisation at two bits a dimension."""

    def __init__(self, index: Any) -> None:
        self._index = index

    @classmethod
    def build(cls, vectors: Floats, threads: int) -> Self:
        faiss, count, dim = _import_faiss(threads), len(vectors), _even(vectors.shape[1])
        cells = round(2 * math.sqrt(count))
        index = faiss.index_factory(dim, f"IVF{cells},PQ{dim // 2}x4fs", faiss.METRIC_INNER_PRODUCT)
        for clustering in (index.cp, index.pq.cp):
            clustering.niter = _KMEANS_ITERATIONS
            clustering.min_points_per_centroid = 1
        sample_size = min(max(_LEAST_SAMPLE, _SAMPLE_PER_CELL * cells), count)
        index.train(_pad(vectors[np.linspace(0, count - 1, sample_size).astype(int)]))
        for start in range(0, count, _ADDED_AT_ONCE):
            index.add(_pad(vectors[start : start + _ADDED_AT_ONCE]))
        return cls(index)

    @classmethod
    def of_bytes(cls, stored: Ints, count: int, dim: int) -> Self:
        try:
            index = _import_faiss(1).deserialize_index(stored)
        except RuntimeError as error:
            raise ValueError("its compressed vectors cannot be read") from error
        if (index.ntotal, index.d) != (count, _even(dim)):
            raise ValueError("its compressed vectors do not fit its passages")
        return cls(index)

    def as_bytes(self) -> Ints:
        return _import_faiss(1).serialize_index(self._index)

    def nearest(self, queries: Floats, k: int, share: float, threads: int) -> tuple[Ints, Floats]:
        """Search a `share` of the cells. Return rows, padded with -1, and their rough cosines."""
        faiss = _import_faiss(threads)
        probes = faiss.SearchParametersIVF(nprobe=math.ceil(share * self._index.nlist))
        found = [
            self._index.search(_pad(queries[block]), k, params=probes)
            for block in row_blocks(len(queries), 16 * queries.shape[1])
        ]
        cosines, rows = map(np.concatenate, zip(*found, strict=True))
        return rows, cosines


def _import_faiss(threads: int) -> Any:
    import faiss

    faiss.omp_set_num_threads(threads)
    return faiss


def _even(dim: int) -> int:
    """Round a dimension up, since each code stands for two."""
    return dim + dim % 2


def _pad(vectors: Floats) -> Floats:
    return np.pad(vectors.astype(np.float32), [(0, 0), (0, vectors.shape[1] % 2)])
