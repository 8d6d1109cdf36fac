"""Evening out the directions that a set of vectors uses."""

import numpy as np

from isogloss.core.arrays import Floats
from isogloss.vectors.neighbours import row_blocks

_LEAST_VARIANCE = 0.01
"""Keeps directions that a small set hardly uses from being blown up."""


def second_moments(vectors: Floats, masses: Floats | None = None) -> Floats:
    """Sum the outer product of each vector with itself, times its mass."""
    moments = np.zeros((vectors.shape[1],) * 2)
    for block in row_blocks(*vectors.shape):
        rows = vectors[block]
        moments += (rows.T if masses is None else rows.T * masses[block].astype(np.float32)) @ rows
    return moments


def whitening(moments: Floats, strength: float) -> Floats:
    """Compute a matrix that shrinks the directions which most of the vectors share.

    At strength 1 all directions get equal variance; at 0 nothing changes.
    """
    if not (strength and moments.any()):
        return np.eye(len(moments), dtype=np.float32)
    variances, axes = np.linalg.eigh(moments)
    scales = (variances / variances.mean() + _LEAST_VARIANCE) ** (-strength / 2)
    return ((axes * scales) @ axes.T).astype(np.float32)
