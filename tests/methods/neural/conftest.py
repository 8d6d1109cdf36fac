import numpy as np
import pytest


@pytest.fixture
def assert_gradient():
    """Compares a Gradient with central differences of `loss()` in each entry of `weights`."""

    def check(gradient, weights, loss, step=1e-6):
        claimed, measured = np.zeros_like(weights), np.zeros_like(weights)
        np.add.at(claimed, gradient.rows, gradient.values)
        for entry in np.ndindex(weights.shape):
            original = weights[entry]
            weights[entry] = original + step
            above = loss()
            weights[entry] = original - step
            measured[entry] = (above - loss()) / (2 * step)
            weights[entry] = original
        assert np.abs(measured).max() > 0.01
        np.testing.assert_allclose(claimed, measured, rtol=1e-4, atol=1e-6)

    return check
