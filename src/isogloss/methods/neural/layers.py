"""Pieces of both networks. A layer's biases are the last column of its weights."""

import numpy as np

from isogloss.core.arrays import Floats


def random_weights(random: np.random.Generator, rows: int, columns: int, spread: float) -> Floats:
    return spread * random.standard_normal((rows, columns), np.float32)


def with_ones(inputs: Floats) -> Floats:
    """Append a column of ones, to meet the biases."""
    extended = np.ones((len(inputs), inputs.shape[1] + 1), inputs.dtype)
    extended[:, :-1] = inputs
    return extended


def sigmoid(values: Floats) -> Floats:
    # NumPy's tanh is vectorised and cannot overflow.
    result = np.tanh(0.5 * values)
    result *= 0.5
    result += 0.5
    return result
