"""Vectors as points on a plane."""

import numpy as np
from threadpoolctl import threadpool_limits

from isogloss.core.arrays import Floats

_PERPLEXITY = 30
_MIN_POINTS_FOR_THREADS = 2000
"""On a busy machine, threads that wait for each other make a smaller plot ten times as slow."""


def to_plane(vectors: Floats, projection: str, seed: int) -> Floats:
    """Reduce the vectors to two dimensions, by `pca` or `tsne`."""
    centred = vectors - vectors.mean(axis=0)
    axes = np.linalg.svd(centred, full_matrices=False)[2][:2]
    plane = np.pad(centred @ axes.T, ((0, 0), (0, 2 - len(axes))))
    # Three points lie in a plane as they are.
    if projection == "pca" or len(vectors) <= 3 or not plane.any():
        return plane
    from sklearn.manifold import TSNE

    perplexity = min(_PERPLEXITY, len(vectors) / 4)
    start = plane / plane[:, 0].std() * 1e-4
    with threadpool_limits(1 if len(vectors) < _MIN_POINTS_FOR_THREADS else None):
        return TSNE(perplexity=perplexity, init=start, random_state=seed).fit_transform(vectors)
