"""What an encoder's cosines say of each cell, whatever their usual size."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from isogloss.core.arrays import Floats, starts_of
from isogloss.corpus.encoded import Bitext

SHARPNESS_OF_ODDS, SHARPNESS_OF_PLANES = 80.0, 25.0


class Priors(NamedTuple):
    odds: Floats
    planes: tuple[Floats, ...]
    """The roots of the softmax by columns and by rows, and the cosine less its pair's mean."""


def _softmax_roots(cosines: Floats, sharpness: float) -> list[Floats]:
    return [softmax(sharpness * cosines, axis=axis) ** 0.5 for axis in (0, 1)]


def contextual(shard: Bitext, cosines: Floats) -> Priors:
    lengths = shard.first.lengths()
    cells = pairwise(starts_of(lengths * shard.second.lengths()))
    found = np.zeros((4, len(cosines)), np.float32)
    for rows, (start, stop) in zip(lengths, cells, strict=True):
        if stop > start:
            own = cosines[start:stop].reshape(rows, -1)
            odds = np.multiply(*_softmax_roots(own, SHARPNESS_OF_ODDS)) * own.size**0.5
            planes = odds, *_softmax_roots(own, SHARPNESS_OF_PLANES), 4 * (own - own.mean())
            found[:, start:stop] = np.reshape(planes, (4, -1))
    return Priors(found[0], tuple(found[1:]))
