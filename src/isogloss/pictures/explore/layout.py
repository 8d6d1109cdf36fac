"""A map of many words: t-SNE of the commonest, and every other word beside those nearest to it."""

from collections.abc import Sequence

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.pictures.plots.projection import projected
from isogloss.vectors.neighbours import CosineSearch

ANCHORS, MAP_SIZE = 3000, 10_000

_NEAREST, _SHARPNESS, _SPREAD = 3, 20, 0.006


def map_of(sides: Sequence[Floats]) -> list[Ints]:
    """For each language's unit vectors, commonest first, their points from 0 to MAP_SIZE."""
    each = ANCHORS // len(sides)
    anchors = np.concatenate([side[:each] for side in sides])
    plane = projected(anchors, "tsne", seed=1)
    plane = (plane - plane.min(axis=0)) / np.maximum(np.ptp(plane, axis=0), 1e-9)
    search, random, maps = CosineSearch(anchors, anchors), np.random.default_rng(1), []
    for side in sides:
        nearest, cosines = search.nearest(side, _NEAREST)
        # Only anchors close to the best one count, or a word would land between two regions.
        distances = np.linalg.norm(plane[nearest] - plane[nearest[:, :1]], axis=2)
        weights = np.exp(_SHARPNESS * (cosines - cosines[:, :1])) * (distances < 0.05)
        points = np.einsum("wn,wnd->wd", weights, plane[nearest]) / weights.sum(1, keepdims=True)
        points += _SPREAD * random.standard_normal(points.shape) * (1 - cosines[:, :1])
        maps.append(np.rint(MAP_SIZE * points.clip(0, 1)).astype(int))
    return maps
