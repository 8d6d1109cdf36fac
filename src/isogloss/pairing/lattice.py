"""Forward-backward and decoding over all paths of beads through a band of two texts."""

import math
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Floats, Ints, starts_of
from isogloss.core.jit import kernel, leaf_kernel

SHAPES = np.array(
    [
        (1, 0), (0, 1), (1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (2, 2), (1, 4), (4, 1),
        (2, 3), (3, 2), (3, 3), (1, 5), (5, 1), (2, 4), (4, 2), (1, 6), (6, 1),
    ]
)  # fmt: skip
"""The sentences on each side of a bead, with the commonest shapes first."""
COMMON_SHAPES = 8
MAX_SENTENCES = int(SHAPES.max())
GAPS = 2
"""The first so many shapes leave a sentence out."""
PAIRED = GAPS
"""A bead's kind is its shape if that is a gap, and otherwise PAIRED."""
_BEAD_COST = 0.2
"""Decoding subtracts it from each bead's posterior, or small beads would win by their number."""


class Band(NamedTuple):
    """A node (i, j) is a place after i first and j second sentences, for `low[i] <= j < high[i]`.

    Its number is `starts[i] + j - low[i]`. Arrays by node and shape describe the bead that
    begins there.
    """

    low: Ints
    high: Ints
    starts: Ints

    @classmethod
    def between(cls, low: Ints, high: Ints) -> "Band":
        """Make a band of these bounds, widened until every node lies on some path."""
        low = np.minimum.accumulate(np.maximum(low, 0)[::-1])[::-1].astype(np.int64)
        high = np.maximum.accumulate(high).astype(np.int64)
        high[:-1] = np.maximum(high[:-1], low[1:] + 1)
        return cls(low, high, starts_of(high - low))

    @classmethod
    def near(cls, beads: "Beads", margin: int) -> "Band":
        """Make the band that lies within so many sentences of a path."""
        rows = np.arange(beads.first[-1] + 1)
        before = np.maximum(np.searchsorted(beads.first, rows - margin) - 1, 0)
        after = np.searchsorted(beads.first, rows + margin, "right") - 1
        high = np.minimum(beads.second[after] + margin, beads.second[-1]) + 1
        return cls.between(beads.second[before], high)

    def nodes_of(self, beads: "Beads") -> Ints:
        """Return the nodes of a path that lies within the band."""
        return self.starts[beads.first] + beads.second - self.low[beads.first]


class Beads(NamedTuple):
    """Bead n holds the sentences `first[n]:first[n + 1]` and `second[n]:second[n + 1]`."""

    first: Ints
    second: Ints
    chances: Floats

    @property
    def cuts(self) -> tuple[Ints, Ints]:
        return self.first, self.second

    @property
    def is_paired(self) -> Bools:
        return (np.diff(self.first) > 0) & (np.diff(self.second) > 0)

    @property
    def shapes(self) -> Ints:
        sizes = np.column_stack([np.diff(self.first), np.diff(self.second)])
        return (sizes[:, None] == SHAPES).all(axis=2).argmax(axis=1)


def best_beads(band: Band, scores: Floats, moves: Floats) -> tuple[Beads, Floats]:
    """Return the best path, and each bead's log likelihood ratio. `scores` become posteriors."""
    reached = posteriors(band, scores, moves)
    _pool_gaps(band, scores)
    beads = Beads(*_decode(band, scores))
    return beads, np.diff(reached[band.nodes_of(beads)])


def chances_of(beads: Beads, band: Band, scores: Floats, moves: Floats) -> Floats:
    """Return the posteriors of beads under other scores than those that chose them."""
    posteriors(band, scores, moves)
    _pool_gaps(band, scores)
    return np.minimum(scores[band.nodes_of(beads)[:-1], beads.shapes], 1)


def log_likelihood(band: Band, scores: Floats, moves: Floats) -> float:
    return _forward(band, scores, moves)[1][-1]


@leaf_kernel
def node_at(band: Band, i: int, j: int) -> int:
    """Return the node's number, or -1 outside the band."""
    if i >= len(band.low) or not band.low[i] <= j < band.high[i]:
        return -1
    return band.starts[i] + j - band.low[i]


@kernel
def _log_add(one: float, other: float) -> float:
    high, low = max(one, other), min(one, other)
    return high if low < high - 20 or low == -np.inf else high + math.log1p(math.exp(low - high))


@kernel
def _forward(band: Band, scores: Floats, moves: Floats) -> tuple[Floats, Floats]:
    """Return the log weight of all paths to each node: going on by each kind of bead, and in all.

    `moves[a, b]` is the log chance that a bead of kind b follows one of kind a.
    """
    leaving, reached = np.full((band.starts[-1], 3), -np.inf), np.empty(band.starts[-1])
    leaving[0, PAIRED] = 0
    for i in range(len(band.low)):
        for j in range(band.low[i], band.high[i]):
            node = node_at(band, i, j)
            # Until now the row has held the weight of arriving by each kind.
            first_gap, second_gap, paired = leaving[node, 0], leaving[node, 1], leaving[node, 2]
            reached[node] = _log_add(_log_add(first_gap, second_gap), paired)
            for kind in range(3):
                after_gap = _log_add(first_gap + moves[0, kind], second_gap + moves[1, kind])
                leaving[node, kind] = _log_add(after_gap, paired + moves[PAIRED, kind])
            for shape in range(scores.shape[1]):
                if scores[node, shape] > -np.inf:
                    end = node_at(band, i + SHAPES[shape, 0], j + SHAPES[shape, 1])
                    kind = min(shape, PAIRED)
                    weight = leaving[node, kind] + scores[node, shape]
                    leaving[end, kind] = _log_add(leaving[end, kind], weight)
    return leaving, reached


@kernel
def posteriors(band: Band, scores: Floats, moves: Floats) -> Floats:
    """Turn the beads' log weights into posteriors, and return the forward weight of each node."""
    leaving, reached = _forward(band, scores, moves)
    # Going back, each row is replaced by the weight of all that follows a bead of each kind.
    backward, onward, total = leaving, np.empty(3), reached[-1]
    backward[-1] = 0
    scores[-1] = 0
    for i in range(len(band.low) - 1, -1, -1):
        for j in range(band.high[i] - 1, band.low[i] - 1, -1):
            node = node_at(band, i, j)
            if node == len(scores) - 1:
                continue
            onward[:] = -np.inf
            for shape in range(scores.shape[1]):
                score = scores[node, shape]
                scores[node, shape] = 0
                if score > -np.inf:
                    end = node_at(band, i + SHAPES[shape, 0], j + SHAPES[shape, 1])
                    kind = min(shape, PAIRED)
                    weight = score + backward[end, kind]
                    onward[kind] = _log_add(onward[kind], weight)
                    # The floor keeps a possible bead's posterior above 0 in float32.
                    scores[node, shape] = math.exp(max(leaving[node, kind] + weight - total, -60))
            for kind in range(3):
                by_gap = _log_add(moves[kind, 0] + onward[0], moves[kind, 1] + onward[1])
                backward[node, kind] = _log_add(by_gap, moves[kind, PAIRED] + onward[PAIRED])
    return reached


@kernel
def _pool_gaps(band: Band, chances: Floats) -> None:
    """Give each gap the chance that its sentence is left out anywhere."""
    first_out, second_out = np.zeros(len(band.low)), np.zeros(band.high[-1])
    for i in range(len(band.low)):
        for j in range(band.low[i], band.high[i]):
            first_out[i] += chances[node_at(band, i, j), 0]
            second_out[j] += chances[node_at(band, i, j), 1]
    for i in range(len(band.low)):
        for j in range(band.low[i], band.high[i]):
            node = node_at(band, i, j)
            chances[node, 0], chances[node, 1] = first_out[i], second_out[j]


@kernel
def _decode(band: Band, chances: Floats) -> tuple[Ints, Ints, Floats]:
    """Find the path whose posteriors, less a cost for each bead, have the greatest sum."""
    gains, choices = np.zeros(band.starts[-1]), np.zeros(band.starts[-1], np.int8)
    for i in range(len(band.low) - 1, -1, -1):
        for j in range(band.high[i] - 1, band.low[i] - 1, -1):
            node = node_at(band, i, j)
            best = 0.0 if node == len(gains) - 1 else -np.inf
            for shape in range(chances.shape[1]):
                end = node_at(band, i + SHAPES[shape, 0], j + SHAPES[shape, 1])
                gain = chances[node, shape] - _BEAD_COST + gains[end]
                if end >= 0 and (chances[node, shape] > 0 or shape < GAPS) and gain > best:
                    best, choices[node] = gain, shape
            gains[node] = best
    first, second = [0], [0]
    path_chances = []
    node = 0
    while node < len(gains) - 1:
        path_chances.append(min(chances[node, choices[node]], 1.0))
        first.append(first[-1] + SHAPES[choices[node], 0])
        second.append(second[-1] + SHAPES[choices[node], 1])
        node = node_at(band, first[-1], second[-1])
    return np.array(first), np.array(second), np.array(path_chances)
