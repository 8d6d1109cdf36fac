import numba
import numpy as np
import pytest

from isogloss.core import simd
from isogloss.methods.skipgram.products import dot_products, weighted_sums
from isogloss.methods.skipgram.rows import aligned_zeros

pytestmark = pytest.mark.slow


@numba.njit
def products(lanes, left, right, scores, left_sums, right_sums, coming):
    dot_products(lanes, left, right, scores, left, coming)
    weighted_sums(lanes, scores, right, left_sums, left, coming)
    weighted_sums(lanes, scores.T, left, right_sums, left, coming)


@pytest.mark.parametrize("width", simd.WIDTHS)
def test_products_match_numpy_at_every_edge_of_a_tile(width):
    random = np.random.default_rng(width)
    for rows in range(1, 16):
        for vectors in range(1, 10):
            columns, dim = int(random.integers(1, 20)), vectors * width
            left, right = (random.normal(size=(n, dim)).astype("f") for n in (rows, columns))
            shapes = (rows, -(-columns // 4) * 4), left.shape, right.shape
            guarded = [np.full((height + 1, breadth), 7, "f") for height, breadth in shapes]
            scores, left_sums, right_sums = (matrix[:-1] for matrix in guarded)

            products(
                simd.lanes_of(width), left, right, scores, left_sums, right_sums, np.zeros(1, int)
            )

            expected = left.astype(float) @ right.T
            np.testing.assert_allclose(scores[:, :columns], expected, atol=1e-3)
            np.testing.assert_allclose(left_sums, expected @ right, atol=1e-3)
            np.testing.assert_allclose(right_sums, expected.T @ left, atol=1e-3)
            assert all((matrix[-1] == 7).all() for matrix in guarded)


@pytest.mark.parametrize(
    ("features", "width"),
    [("+avx2,+avx512f,+fma", 16), ("+avx2,-avx512f,+fma", 8), ("+neon", 4), ("", 4)],
)
def test_width_follows_the_cpu(monkeypatch, features, width):
    monkeypatch.setattr(simd.config, "CPU_FEATURES", features)
    assert simd.host_width() == width


def test_tables_start_on_a_cache_line():
    assert {aligned_zeros(rows, 16).ctypes.data % 64 for rows in range(1, 30)} == {0}


@pytest.mark.parametrize(
    ("features", "gains"), [("+avx512bf16,+sse4a", True), ("+avx512bf16", False), ("+sse4a", False)]
)
def test_bfloat16_is_used_only_where_it_is_faster(monkeypatch, features, gains):
    monkeypatch.setattr(simd.config, "CPU_FEATURES", features)
    assert simd.host_gains_by_bfloat16() == gains
