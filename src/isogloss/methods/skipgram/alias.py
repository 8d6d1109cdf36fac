"""Walker's alias method: draws from a fixed distribution in constant time."""

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel


class AliasTable:
    def __init__(self, weights: Floats) -> None:
        self._chances = weights * (len(weights) / weights.sum())
        self._aliases = np.arange(len(weights), dtype=np.int32)
        light = self._chances < 1
        _fill(self._chances, self._aliases, np.flatnonzero(light), np.flatnonzero(~light))

    def draw(self, shape: tuple[int, int], random: np.random.Generator) -> Ints:
        """Draw a matrix whose rows are stratified samples: each column has a share of the bins."""
        size, columns = len(self._chances), shape[1]
        drawn = np.empty(shape, np.int64)
        _draw(self._chances, self._aliases, random.random(shape), size / max(columns, 1), drawn)
        return drawn


@kernel
def _fill(chances: Floats, aliases: Ints, light: Ints, heavy: Ints) -> None:
    """Top up each light bin from a heavy one, which may become light in turn."""
    donor = 0
    for light_bin in light:
        while donor < len(heavy):
            heavy_bin = aliases[light_bin] = heavy[donor]
            chances[heavy_bin] -= 1 - chances[light_bin]
            if chances[heavy_bin] >= 1:
                break
            light_bin, donor = heavy_bin, donor + 1


@kernel
def _draw(chances: Floats, aliases: Ints, uniform: Floats, stratum: float, drawn: Ints) -> None:
    for row in range(len(drawn)):
        for column in range(drawn.shape[1]):
            place = (column + uniform[row, column]) * stratum
            slot = min(int(place), len(chances) - 1)
            drawn[row, column] = slot if place - slot < chances[slot] else aliases[slot]
