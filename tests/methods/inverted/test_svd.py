from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array, random_array

from isogloss.core.executor import ThreadExecutor
from isogloss.methods.inverted.products import BandedMatrix, by_panels
from isogloss.methods.inverted.svd import truncated_svd


def with_spectrum(shape, values):
    random = np.random.default_rng(0)
    left, right = (np.linalg.qr(random.normal(size=(side, len(values))))[0] for side in shape)
    return csr_array((left * values @ right.T).astype(np.float32)), right


@pytest.mark.parametrize("shape", [(400, 150), (150, 400)])
def test_values_and_vectors_are_those_that_built_the_matrix(shape, run):
    exact = 100 / np.arange(1, 151)
    matrix, right = with_spectrum(shape, exact)
    values, vectors = truncated_svd(BandedMatrix(matrix, run), 60, iterations=2, seed=1, run=run)
    np.testing.assert_allclose(values[:30], exact[:30], rtol=0.01)
    np.testing.assert_allclose(np.abs(vectors[:, :10].T @ right[:, :10]), np.eye(10), atol=0.01)


@pytest.mark.parametrize("shape", [(40, 6), (6, 40), (40, 40)])
def test_dimensions_past_the_rank_are_zero(shape, run):
    matrix, _ = with_spectrum(shape, [5.0, 3.0, 1.0])
    values, vectors = truncated_svd(BandedMatrix(matrix, run), 20, iterations=2, seed=1, run=run)
    np.testing.assert_allclose(values, [5, 3, 1] + [0] * 17, rtol=1e-4)
    assert vectors.shape == (shape[1], 20)
    assert not vectors[:, 3:].any()


def test_threads_do_not_change_a_bit(run):
    matrix, _ = with_spectrum((300, 200), 1 / np.arange(1, 201))
    one, three = (
        truncated_svd(
            BandedMatrix(matrix, run), 90, iterations=2, seed=1, run=replace(run, executor=executor)
        )[1]
        for executor in (ThreadExecutor(1), ThreadExecutor(3))
    )
    assert one.tobytes() == three.tobytes()


def test_products_over_several_bands_and_panels_match_scipy(run):
    matrix = random_array((9000, 50), density=0.05, format="csr", dtype=np.float32, rng=0)
    banded, random = BandedMatrix(matrix, run), np.random.default_rng(0)
    for multiply, plain in ((banded.times, matrix), (banded.transpose_times, matrix.T)):
        dense = random.random((plain.shape[1], 70), np.float32)
        np.testing.assert_allclose(by_panels(multiply, dense, run), plain @ dense, rtol=1e-4)
