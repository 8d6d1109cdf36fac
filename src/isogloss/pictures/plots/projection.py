"""Vectors as points on a plane."""

import numpy as np
from threadpoolctl import threadpool_limits

from isogloss.core.arrays import Floats

_PERPLEXITY, _WORTH_THREADS = 30, 2000


def projected(vectors: Floats, projection: str, seed: int) -> Floats:
    centred = vectors - vectors.mean(axis=0)
    axes = np.linalg.svd(centred, full_matrices=False)[2][:2]
    plane = np.pad(centred @ axes.T, ((0, 0), (0, 2 - len(axes))))
    # Three points lie in a plane as they are.
    if projection == "pca" or len(vectors) <= 3 or not plane.any():
        return plane
    from sklearn.manifold import TSNE

    perplexity = min(_PERPLEXITY, len(vectors) / 4)
    start = plane / plane[:, 0].std() * 1e-4
    # On a busy machine, threads that wait for each other make a small plot ten times as slow.
    with threadpool_limits(1 if len(vectors) < _WORTH_THREADS else None):
        return TSNE(perplexity=perplexity, init=start, random_state=seed).fit_transform(vectors)
