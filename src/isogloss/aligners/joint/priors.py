"""What an encoder's cosines say of each cell, whatever their usual size."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from isogloss.core.arrays import Floats, starts_of
from isogloss.corpus.encoded import Bitext

ODDS_SHARPNESS = 80.0
"""The inverse temperature of the softmax that gives the HMMs their priors."""
CHANNEL_SHARPNESS = 25.0
"""That of the softmax which the network sees. It is softer, so that rivals still show."""


class EncoderPriors(NamedTuple):
    odds: Floats
    channels: tuple[Floats, ...]
    """The roots of the softmax by columns and by rows, and the cosine less its pair's mean."""


def _softmax_roots(cosines: Floats, sharpness: float) -> list[Floats]:
    return [softmax(sharpness * cosines, axis=axis) ** 0.5 for axis in (0, 1)]


def encoder_priors(shard: Bitext, cosines: Floats) -> EncoderPriors:
    lengths = shard.first.lengths()
    cell_spans = pairwise(starts_of(lengths * shard.second.lengths()))
    by_cell = np.zeros((4, len(cosines)), np.float32)
    for rows, (start, stop) in zip(lengths, cell_spans, strict=True):
        if stop > start:
            grid = cosines[start:stop].reshape(rows, -1)
            odds = np.multiply(*_softmax_roots(grid, ODDS_SHARPNESS)) * grid.size**0.5
            channels = *_softmax_roots(grid, CHANNEL_SHARPNESS), 4 * (grid - grid.mean())
            by_cell[:, start:stop] = np.reshape((odds, *channels), (4, -1))
    return EncoderPriors(by_cell[0], tuple(by_cell[1:]))
