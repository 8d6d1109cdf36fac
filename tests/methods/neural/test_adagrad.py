import numpy as np

from isogloss.methods.neural.adagrad import Adagrad, Gradient


def test_sparse_steps_equal_dense_adagrad():
    random = np.random.default_rng(0)
    weights = random.standard_normal((9, 5), np.float32)
    expected, squares = weights.astype(float), np.full(weights.shape, 1e-8)
    optimiser = Adagrad(weights, 0.1)
    for _ in range(6):
        gradient = Gradient(random.integers(8, size=7), random.standard_normal((7, 5), np.float32))
        dense = np.zeros_like(expected)
        np.add.at(dense, gradient.rows, gradient.values)
        squares += dense**2
        expected -= 0.1 * dense / np.sqrt(squares)
        optimiser.descend(gradient)
    np.testing.assert_allclose(weights, expected, atol=1e-5)
