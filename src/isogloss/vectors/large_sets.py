"""The nearest of very many vectors. Faiss finds them roughly, among compressed copies."""

import math
from typing import Any

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.vectors.neighbours import row_blocks

EXACT_UP_TO = 20_000
"""Among so few vectors, all are compared."""
_TRAINED_ON, _PER_CELL, _ROUNDS, _ADDED_AT_ONCE = 10_000, 40, 6, 16_384


class Cells:
    """Vectors sorted into cells around centres, at two bits a dimension."""

    def __init__(self, index: Any) -> None:
        self._index = index

    @classmethod
    def of(cls, vectors: Floats, threads: int) -> "Cells":
        faiss, (count, dim) = _faiss(threads), vectors.shape
        dim, cells = dim + dim % 2, round(2 * math.sqrt(count))
        layout = f"IVF{cells},PQ{dim // 2}x4fs"
        index = faiss.index_factory(dim, layout, faiss.METRIC_INNER_PRODUCT)
        index.cp.niter, index.cp.min_points_per_centroid = _ROUNDS, 1
        index.pq.cp.niter, index.pq.cp.min_points_per_centroid = _ROUNDS, 1
        size = min(max(_TRAINED_ON, _PER_CELL * cells), count)
        index.train(_padded(vectors[np.linspace(0, count - 1, size).astype(int)]))
        for start in range(0, count, _ADDED_AT_ONCE):
            index.add(_padded(vectors[start : start + _ADDED_AT_ONCE]))
        return cls(index)

    @classmethod
    def of_bytes(cls, stored: Ints, shape: tuple[int, int]) -> "Cells":
        try:
            index = _faiss(1).deserialize_index(stored)
        except RuntimeError as error:
            raise ValueError("its compressed vectors cannot be read") from error
        if (index.ntotal, index.d) != (shape[0], shape[1] + shape[1] % 2):
            raise ValueError("its compressed vectors do not fit its passages")
        return cls(index)

    def as_bytes(self) -> Ints:
        return _faiss(1).serialize_index(self._index)

    def nearest(self, queries: Floats, k: int, share: float, threads: int) -> tuple[Ints, Floats]:
        """Rows, padded with -1, and rough cosines, from a `share` of the cells."""
        probes = _faiss(threads).SearchParametersIVF(nprobe=math.ceil(share * self._index.nlist))
        found = [
            self._index.search(_padded(queries[block]), k, params=probes)
            for block in row_blocks(len(queries), 16 * queries.shape[1])
        ]
        cosines, rows = map(np.concatenate, zip(*found, strict=True))
        return rows, cosines


def _faiss(threads: int) -> Any:
    import faiss

    faiss.omp_set_num_threads(threads)
    return faiss


def _padded(vectors: Floats) -> Floats:
    return np.pad(vectors.astype(np.float32), [(0, 0), (0, vectors.shape[1] % 2)])
