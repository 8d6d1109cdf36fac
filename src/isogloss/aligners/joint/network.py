"""The fitted networks that decide group links, with the thresholds that were chosen beside them.

`python -m benchmarks.group_weights` fits them. A saved aligner keeps a copy, so a later fit never
changes its links.
"""

import functools
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.numpy
from scipy.special import expit

from isogloss.aligners.products import perceptron
from isogloss.core.arrays import Array, Floats

CURRENT_VERSION = 1
FORMAT_2_VERSION = 1
"""Aligners of format 2 hold no network, so this one must stay in the package."""


class Thresholds(NamedTuple):
    candidate: float
    """A cell with this posterior is a candidate link."""
    anchor: float
    """A cell with this posterior makes candidates of its neighbours in its row and column."""
    free: float
    """Such a neighbour's other word must have no link with this posterior."""
    likely: float
    """The least probability of a link in the direction `groups`."""
    possible: float
    """The least probability of a link in the direction `possible`."""
    certain: float
    """The network cannot remove a link to which both directions give this posterior."""


def weights_path(version: int) -> Path:
    return Path(__file__).with_name(f"groups-{version}.safetensors")


class GroupNetworks:
    """A perceptron for each number of input channels: one without an encoder, and one with.

    `arrays` holds the `thresholds`, and each layer as `CHANNELS.NUMBER`, with its biases in the
    first row.
    """

    def __init__(self, arrays: dict[str, Array]) -> None:
        if arrays["thresholds"].shape != (len(Thresholds._fields),):
            raise ValueError("its network's thresholds are of the wrong shape")
        self.arrays = arrays
        self.thresholds = Thresholds(*arrays["thresholds"].tolist())
        self._layers: dict[int, list[Floats]] = {}
        for name in sorted(arrays.keys() - {"thresholds"}):
            channels = int(name.partition(".")[0])
            self._layers.setdefault(channels, []).append(arrays[name].astype(np.float32))

    def check_shapes(self, channels: int, features: int) -> None:
        layers = self._layers[channels]
        fit = all(len(upper) == lower.shape[-1] + 1 for lower, upper in pairwise(layers))
        if not fit or len(layers[0]) != features + 1 or any(layer.ndim != 2 for layer in layers):
            raise ValueError("its network's layers are of the wrong shape")

    def probabilities(self, channels: int, features: Floats) -> Floats:
        """Give the probability of the link that each column of `features` describes."""
        return expit(perceptron(self._layers[channels], features)[0])


@functools.cache
def packaged_networks(version: int = CURRENT_VERSION) -> GroupNetworks:
    return GroupNetworks(safetensors.numpy.load_file(weights_path(version)))
