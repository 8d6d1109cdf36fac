"""A map of many words: t-SNE of the commonest, and every other word beside those nearest to it."""

from collections.abc import Sequence

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.pictures.plots.plane import to_plane
from isogloss.vectors.neighbours import CosineSearch

MAP_SIZE = 10_000

_ANCHORS = 3000
"""So many words, shared among the languages, are placed by t-SNE."""
# A word lies at the mean of its nearest anchors, weighted by exp(_SHARPNESS * cosine).
_NEAREST_ANCHORS = 3
_SHARPNESS = 20
_ANCHOR_RADIUS = 0.05
"""Anchors farther than this from the best one do not count, lest a word land between regions."""
_JITTER = 0.006
"""Keeps the words of one anchor apart."""


def lay_out_map(sides: Sequence[Floats]) -> list[Ints]:
    """Give each language's unit vectors, commonest first, their points from 0 to MAP_SIZE."""
    anchors = np.concatenate([side[: _ANCHORS // len(sides)] for side in sides])
    plane = to_plane(anchors, "tsne", seed=1)
    plane = (plane - plane.min(axis=0)) / np.maximum(np.ptp(plane, axis=0), 1e-9)
    search, random, maps = CosineSearch(anchors, anchors), np.random.default_rng(1), []
    for side in sides:
        nearest, cosines = search.nearest(side, _NEAREST_ANCHORS)
        distances = np.linalg.norm(plane[nearest] - plane[nearest[:, :1]], axis=2)
        weights = np.exp(_SHARPNESS * (cosines - cosines[:, :1])) * (distances < _ANCHOR_RADIUS)
        points = np.einsum("wn,wnd->wd", weights, plane[nearest]) / weights.sum(1, keepdims=True)
        points += _JITTER * random.standard_normal(points.shape) * (1 - cosines[:, :1])
        maps.append(np.rint(MAP_SIZE * points.clip(0, 1)).astype(int))
    return maps
