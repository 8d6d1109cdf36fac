"""Weights as they come back from a folder."""

import numpy as np

from isogloss.core.arrays import Array, Floats


def stored_weights(array: Array, *shape: int) -> Floats:
    """Check and copy an array, since kernels trust the shapes that they are given."""
    if array.shape != shape or not np.isfinite(array).all():
        raise ValueError(f"expected finite weights of shape {shape}, found {array.shape}")
    return np.array(array, np.float32)
