"""Randomised truncated SVD of a sparse matrix (Halko, Martinsson and Tropp 2011)."""

from collections.abc import Callable

import numpy as np
from scipy import linalg
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from isogloss.core.arrays import Floats
from isogloss.core.progress import Stage
from isogloss.core.run import Run

# A sparse product reads the dense rows in random order. Narrow panels keep them in the cache,
# and as shards they need no merging, so sums do not depend on the number of threads.
_PANEL_COLUMNS = 32
_FEWEST_EXTRA_COLUMNS = 10
# In single precision, a singular value below this share of the largest is rounding error.
_NOISE = 1e-3


def truncated_svd(
    matrix: csr_array, rank: int, *, iterations: int, seed: int, run: Run
) -> tuple[Floats, Floats]:
    """The leading singular values, and the right singular vectors as columns.

    The first pass finds a basis of the matrix's range by power iteration; the second decomposes
    the matrix within that basis. Past the matrix's own rank, values and vectors are zero.
    """
    # The basis is kept on the shorter side, where it is smallest.
    tall = matrix if matrix.shape[0] >= matrix.shape[1] else matrix.T
    width = min(rank + max(rank // 5, _FEWEST_EXTRA_COLUMNS), tall.shape[1])
    basis: Floats = np.random.default_rng(seed).standard_normal((tall.shape[1], width), np.float32)
    # LAPACK rounds differently on several threads.
    with run.stage("Factorising", (iterations + 1) * width) as stage, threadpool_limits(1):
        # Random columns are orthogonal enough, unless they nearly fill their space.
        if len(basis) < 4 * width:
            basis = _orthonormal(basis)
        for _ in range(iterations):
            basis = _orthonormal(_by_panels(_gram_product, tall, basis, len(basis), run, stage))
        image = _by_panels(_gram_product, tall, basis, len(basis), run, stage)
        values, vectors = _nystrom(basis, image, rank)
        if tall is not matrix:
            vectors = product(tall, vectors, run) / values
    missing = rank - len(values)
    return np.pad(values, (0, missing)), np.pad(vectors, ((0, 0), (0, missing)))


def product(matrix: csr_array, dense: Floats, run: Run) -> Floats:
    return _by_panels(_product, matrix, dense, matrix.shape[0], run)


def _orthonormal(columns: Floats) -> Floats:
    return linalg.qr(columns, mode="economic", overwrite_a=True, check_finite=False)[0]


def _nystrom(basis: Floats, image: Floats, rank: int) -> tuple[Floats, Floats]:
    """The square root of a Gram matrix G, from a basis Q and GQ alone.

    G is close to GQ (Q'GQ)^-1 Q'G, which is half an iteration better than G projected onto Q.
    """
    squares, rotation = linalg.eigh(_inner_products(basis, image))
    real = squares > squares[-1] * _NOISE**2
    root = image @ (rotation[:, real] / np.sqrt(squares[real])).astype(np.float32)
    squares, rotation = linalg.eigh(_inner_products(root, root))
    values = np.sqrt(squares[::-1][:rank])
    vectors = root @ (rotation[:, ::-1][:, :rank] / values).astype(np.float32)
    return values.astype(np.float32), vectors


def _inner_products(left: Floats, right: Floats, rows: int = 8192) -> Floats:
    """Of the columns, in double precision but without a double copy of either matrix."""
    total = np.zeros((left.shape[1], right.shape[1]))
    for start in range(0, len(left), rows):
        total += left[start : start + rows].T.astype(np.float64) @ right[start : start + rows]
    return total


def _by_panels(
    multiply: Callable[[Floats, csr_array], Floats],
    matrix: csr_array,
    dense: Floats,
    height: int,
    run: Run,
    stage: Stage | None = None,
) -> Floats:
    spans = [slice(at, at + _PANEL_COLUMNS) for at in range(0, dense.shape[1], _PANEL_COLUMNS)]
    panels = (np.ascontiguousarray(dense[:, span]) for span in spans)
    result = np.empty((height, dense.shape[1]), np.float32)
    for span, panel in zip(spans, run.executor.map(multiply, panels, matrix), strict=True):
        result[:, span] = panel
        if stage:
            stage.advance(panel.shape[1])
    return result


def _product(panel: Floats, matrix: csr_array) -> Floats:
    return matrix @ panel


def _gram_product(panel: Floats, matrix: csr_array) -> Floats:
    return matrix.T @ (matrix @ panel)
