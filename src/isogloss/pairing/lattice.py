"""All ways through a band of two sentence sequences, each way a series of beads."""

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
"""The sentences on each side of a bead. The first two leave a sentence out."""
GAPS, PAIRED = 2, 2
"""A bead's kind is its shape if that is a gap, and otherwise PAIRED."""
_BEAD_COST = 0.2
_RELATED, _CHANGE = 0.95, 1e-4
"""The chances that two texts begin as translations, and that this changes after a bead."""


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
        """Widened until every node lies on some way."""
        low = np.minimum.accumulate(np.maximum(low, 0)[::-1])[::-1].astype(np.int64)
        high = np.maximum.accumulate(high).astype(np.int64)
        high[:-1] = np.maximum(high[:-1], low[1:] + 1)
        return cls(low, high, starts_of(high - low))

    @classmethod
    def near(cls, beads: "Beads", margin: int) -> "Band":
        """Within so many sentences of a way, on either side."""
        rows = np.arange(beads.first[-1] + 1)
        before = np.maximum(np.searchsorted(beads.first, rows - margin) - 1, 0)
        after = np.searchsorted(beads.first, rows + margin, "right") - 1
        return cls.between(
            beads.second[before], np.minimum(beads.second[after] + margin, beads.second[-1]) + 1
        )

    def nodes(self, rows: Ints, columns: Ints) -> Ints:
        """-1 outside the band."""
        is_inside = (self.low[rows] <= columns) & (columns < self.high[rows])
        return np.where(is_inside, self.starts[rows] + columns - self.low[rows], -1)


class Beads(NamedTuple):
    """Bead n holds the sentences `first[n]:first[n + 1]` and `second[n]:second[n + 1]`."""

    first: Ints
    second: Ints
    chances: Floats

    @property
    def is_paired(self) -> Bools:
        return (np.diff(self.first) > 0) & (np.diff(self.second) > 0)

    @property
    def shapes(self) -> Ints:
        sizes = np.column_stack([np.diff(self.first), np.diff(self.second)])
        return (sizes[:, None] == SHAPES).all(axis=2).argmax(axis=1)


@leaf_kernel
def node_at(band: Band, i: int, j: int) -> int:
    """-1 outside the band."""
    if i >= len(band.low) or not band.low[i] <= j < band.high[i]:
        return -1
    return band.starts[i] + j - band.low[i]


@kernel
def _added(one: float, other: float) -> float:
    high, low = max(one, other), min(one, other)
    return high if low < high - 20 or low == -np.inf else high + math.log1p(math.exp(low - high))


@kernel
def forward(band: Band, scores: Floats, moves: Floats) -> tuple[Floats, Floats]:
    """The log weight of all ways to each node: going on by each kind of bead, and in all.

    `moves[a, b]` is the log chance that a bead of kind b follows one of kind a.
    """
    leaving, reached = np.full((band.starts[-1], 3), -np.inf), np.empty(band.starts[-1])
    leaving[0, PAIRED] = 0
    for i in range(len(band.low)):
        for j in range(band.low[i], band.high[i]):
            node = node_at(band, i, j)
            # Until now the row has held the weight of arriving by each kind.
            a, b, c = leaving[node, 0], leaving[node, 1], leaving[node, 2]
            reached[node] = _added(_added(a, b), c)
            for kind in range(3):
                before = _added(a + moves[0, kind], b + moves[1, kind])
                leaving[node, kind] = _added(before, c + moves[2, kind])
            for shape in range(scores.shape[1]):
                if scores[node, shape] > -np.inf:
                    end, kind = (
                        node_at(band, i + SHAPES[shape, 0], j + SHAPES[shape, 1]),
                        min(shape, PAIRED),
                    )
                    leaving[end, kind] = _added(
                        leaving[end, kind], leaving[node, kind] + scores[node, shape]
                    )
    return leaving, reached


@kernel
def posteriors(band: Band, scores: Floats, moves: Floats) -> Floats:
    """Turn the beads' log weights into their chances, and give that of all ways to each node."""
    leaving, reached = forward(band, scores, moves)
    # Going back, each row is replaced by the weight of all that follows a bead of each kind.
    rest, onward, total = leaving, np.empty(3), reached[-1]
    rest[-1] = 0
    scores[-1] = 0
    for i in range(len(band.low) - 1, -1, -1):
        for j in range(band.high[i] - 1 - (i == len(band.low) - 1), band.low[i] - 1, -1):
            node = node_at(band, i, j)
            onward[:] = -np.inf
            for shape in range(scores.shape[1]):
                score, scores[node, shape] = scores[node, shape], 0
                if score > -np.inf:
                    end, kind = (
                        node_at(band, i + SHAPES[shape, 0], j + SHAPES[shape, 1]),
                        min(shape, PAIRED),
                    )
                    weight = score + rest[end, kind]
                    onward[kind] = _added(onward[kind], weight)
                    scores[node, shape] = math.exp(max(leaving[node, kind] + weight - total, -60))
            for kind in range(3):
                after = _added(moves[kind, 0] + onward[0], moves[kind, 1] + onward[1])
                rest[node, kind] = _added(after, moves[kind, 2] + onward[2])
    return reached


@kernel
def _pool_gaps(band: Band, chances: Floats) -> None:
    """Whether a sentence is left out matters, but not where."""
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
def surest_way(band: Band, chances: Floats) -> tuple[Ints, Ints, Floats]:
    """The beads whose chances, less a cost for each, have the greatest sum."""
    _pool_gaps(band, chances)
    gains, choices = np.zeros(band.starts[-1]), np.zeros(band.starts[-1], np.int8)
    for i in range(len(band.low) - 1, -1, -1):
        for j in range(band.high[i] - 1 - (i == len(band.low) - 1), band.low[i] - 1, -1):
            node, best = node_at(band, i, j), -np.inf
            for shape in range(chances.shape[1]):
                end = node_at(band, i + SHAPES[shape, 0], j + SHAPES[shape, 1])
                gain = chances[node, shape] - _BEAD_COST + gains[end]
                if end >= 0 and (chances[node, shape] > 0 or shape < GAPS) and gain > best:
                    best, choices[node] = gain, shape
            gains[node] = best
    first, second, found = [0], [0], [0.0]
    while first[-1] + 1 < len(band.low) or second[-1] + 1 < band.high[-1]:
        node = node_at(band, first[-1], second[-1])
        found.append(min(chances[node, choices[node]], 1.0))
        first.append(first[-1] + SHAPES[choices[node], 0])
        second.append(second[-1] + SHAPES[choices[node], 1])
    return np.array(first), np.array(second), np.array(found[1:])


@kernel
def relatedness(evidence: Floats) -> Floats:
    """The chance that each bead lies in a stretch that is a translation at all.

    `evidence` is each bead's log likelihood ratio against unrelated text. Some way through is
    always the best one, even between two texts that have nothing in common.
    """
    odds = evidence.copy()
    for direction in (1, -1):
        carried = math.log(_RELATED / (1 - _RELATED)) * (direction > 0)
        for bead in np.arange(len(odds))[::direction]:
            odds[bead] += carried
            ratio = math.exp(min(max(carried + evidence[bead], -30.0), 30.0))
            carried = math.log((ratio + _CHANGE) / (1 + ratio * _CHANGE))
    return 1 / (1 + np.exp(-np.maximum(odds, -30.0)))


def best_beads(band: Band, scores: Floats, moves: Floats) -> tuple[Beads, Floats]:
    """With the evidence for each. `scores` is left holding the chances of all beads."""
    reached = posteriors(band, scores, moves)
    beads = Beads(*surest_way(band, scores))
    return beads, np.diff(reached[band.nodes(*beads[:2])])


def chances_of(beads: Beads, band: Band, scores: Floats, moves: Floats) -> Floats:
    """By other scores than those that chose them."""
    posteriors(band, scores, moves)
    _pool_gaps(band, scores)
    return np.minimum(scores[band.nodes(*beads[:2])[:-1], beads.shapes], 1)
