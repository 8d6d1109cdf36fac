"""Randomised truncated SVD of a sparse matrix (Halko, Martinsson and Tropp 2011)."""

import numpy as np
from scipy import linalg
from threadpoolctl import threadpool_limits

from isogloss.core.arrays import Floats
from isogloss.methods.inverted.products import BandedMatrix, by_panels
from isogloss.run import Run

_FEWEST_EXTRA_COLUMNS = 32
# In single precision, a singular value below this share of the largest is rounding error.
_NOISE = 1e-3


def truncated_svd(
    matrix: BandedMatrix, rank: int, *, iterations: int, seed: int, run: Run
) -> tuple[Floats, Floats]:
    """Find the leading singular values, and the right singular vectors as columns.

    The first pass finds a basis of the matrix's range by power iteration; the second decomposes
    the matrix within that basis. Past the matrix's own rank, values and vectors are zero.
    """
    # The basis is kept on the shorter side, where it is smallest.
    side, is_wide = min(matrix.shape), matrix.shape[0] < matrix.shape[1]
    gram_times = matrix.row_gram_times if is_wide else matrix.column_gram_times
    width = min(rank + max(rank // 5, _FEWEST_EXTRA_COLUMNS), side)
    basis: Floats = np.random.default_rng(seed).standard_normal((side, width), np.float32)
    # LAPACK rounds differently on several threads.
    with run.stage("Factorising", (iterations + 1) * width) as stage, threadpool_limits(1):
        # Random columns are orthogonal enough, unless they nearly fill their space.
        if side < 4 * width:
            basis = _orthonormal(basis)
        for _ in range(iterations):
            basis = _orthonormal(by_panels(gram_times, basis, run, stage))
        values, vectors = _nystrom(basis, by_panels(gram_times, basis, run, stage), rank)
        if is_wide:
            vectors = by_panels(matrix.transpose_times, vectors / values, run)
    missing = rank - len(values)
    return np.pad(values, (0, missing)), np.pad(vectors, ((0, 0), (0, missing)))


def _orthonormal(columns: Floats) -> Floats:
    return linalg.qr(columns, mode="economic", overwrite_a=True, check_finite=False)[0]


def _nystrom(basis: Floats, image: Floats, rank: int) -> tuple[Floats, Floats]:
    """Factorise the square root of a Gram matrix G, from a basis Q and GQ alone.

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
    """Multiply the columns in double precision, without a double copy of either matrix."""
    total = np.zeros((left.shape[1], right.shape[1]))
    for start in range(0, len(left), rows):
        total += left[start : start + rows].T.astype(np.float64) @ right[start : start + rows]
    return total
