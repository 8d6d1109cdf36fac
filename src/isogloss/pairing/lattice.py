"""Forward-backward and decoding over all paths of beads through a band of two texts."""

import math
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Floats, Ints, owners_of, starts_of
from isogloss.core.jit import leaf_kernel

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
_LEAST_POSTERIOR = 1e-26
"""It keeps a possible bead's posterior above 0 in float32."""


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

    def nodes_at(self, rows: Ints, columns: Ints) -> Ints:
        return self.starts[rows] + columns - self.low[rows]

    def places(self) -> tuple[Ints, Ints]:
        """Return each node's i and j."""
        rows = owners_of(self.starts)
        return rows, np.arange(len(rows)) + (self.low - self.starts[:-1])[rows]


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
    beads = _decode(band, scores)
    return beads, np.diff(reached[band.nodes_at(*beads.cuts)])


def chances_of(beads: Beads, band: Band, scores: Floats, moves: Floats) -> Floats:
    """Return the posteriors of beads under other scores than those that chose them."""
    posteriors(band, scores, moves)
    _pool_gaps(band, scores)
    return np.minimum(scores[band.nodes_at(*beads.cuts)[:-1], beads.shapes], 1)


def log_likelihood(band: Band, scores: Floats, moves: Floats) -> float:
    return _forward(band, scores, moves)[0][-1]


def posteriors(band: Band, scores: Floats, moves: Floats) -> Floats:
    """Turn the beads' log weights into posteriors, and return the forward weight of each node."""
    reached, shares = _forward(band, scores, moves)
    remaining = np.zeros(len(reached))
    shares[-1], scores[-1] = 1, 0
    _fill_backward(band, scores, np.exp(moves), reached, remaining, shares, np.empty(3))
    return reached


def _forward(band: Band, scores: Floats, moves: Floats) -> tuple[Floats, Floats]:
    """Return the log weight of all paths to each node, and the shares that go on by each kind.

    `moves[a, b]` is the log chance that a bead of kind b follows one of kind a.
    """
    reached, shares = np.full(len(scores), -np.inf), np.zeros((len(scores), 3), np.float32)
    reached[0], shares[0, PAIRED] = 0, 1
    _fill_forward(band, scores, np.exp(moves), reached, shares)
    return reached, shares


@leaf_kernel
def _fill_forward(
    band: Band, scores: Floats, moves: Floats, reached: Floats, shares: Floats
) -> None:
    """Until a node's turn, `shares * exp(reached)` is the weight of arriving by each kind."""
    low, high, starts = band
    for i in range(len(low)):
        for j in range(low[i], high[i]):
            node = starts[i] + j - low[i]
            first_gap, second_gap, paired = shares[node, 0], shares[node, 1], shares[node, PAIRED]
            total = first_gap + second_gap + paired
            reached[node] += math.log(total)
            for kind in range(3):
                after_gap = first_gap * moves[0, kind] + second_gap * moves[1, kind]
                shares[node, kind] = (after_gap + paired * moves[PAIRED, kind]) / total
            for shape in range(scores.shape[1]):
                if scores[node, shape] == -np.inf:
                    continue
                row, kind = i + SHAPES[shape, 0], shape if shape < GAPS else PAIRED
                end = starts[row] + j + SHAPES[shape, 1] - low[row]
                weight = reached[node] + scores[node, shape]
                ratio = math.exp(-abs(weight - reached[end]))
                if weight > reached[end]:
                    for other in range(3):
                        shares[end, other] *= ratio
                    reached[end], ratio = weight, 1.0
                shares[end, kind] += ratio * shares[node, kind]


@leaf_kernel
def _fill_backward(
    band: Band,
    scores: Floats,
    moves: Floats,
    reached: Floats,
    remaining: Floats,
    shares: Floats,
    onward: Floats,
) -> None:
    """After a node's turn, `shares * exp(remaining)` is the weight of all that follows each kind.

    `onward` is room for a number for each kind.
    """
    low, _, starts = band
    i = len(low) - 1
    for node in range(len(scores) - 2, -1, -1):
        i -= node < starts[i]
        j, heaviest = node - starts[i] + low[i], -np.inf
        for shape in range(scores.shape[1]):
            if scores[node, shape] > -np.inf:
                row = i + SHAPES[shape, 0]
                end = starts[row] + j + SHAPES[shape, 1] - low[row]
                weight = scores[node, shape] + remaining[end]
                heaviest = weight if weight > heaviest else heaviest
        scale = math.exp(reached[node] + heaviest - reached[-1])
        onward[0] = onward[1] = onward[PAIRED] = 0
        for shape in range(scores.shape[1]):
            score, scores[node, shape] = scores[node, shape], 0
            if score > -np.inf:
                row, kind = i + SHAPES[shape, 0], shape if shape < GAPS else PAIRED
                end = starts[row] + j + SHAPES[shape, 1] - low[row]
                weight = math.exp(score + remaining[end] - heaviest) * shares[end, kind]
                onward[kind] += weight
                scores[node, shape] = scale * shares[node, kind] * weight + _LEAST_POSTERIOR
        total = onward[0] + onward[1] + onward[PAIRED]
        remaining[node] = heaviest + math.log(total)
        for kind in range(3):
            by_gap = moves[kind, 0] * onward[0] + moves[kind, 1] * onward[1]
            shares[node, kind] = (by_gap + moves[kind, PAIRED] * onward[PAIRED]) / total


def _pool_gaps(band: Band, chances: Floats) -> None:
    """Give each possible gap the chance that its sentence is left out anywhere."""
    for shape, sentences in enumerate(band.places()):
        gaps = chances[:, shape]
        np.copyto(gaps, np.bincount(sentences, gaps)[sentences], where=gaps > 0)


def _decode(band: Band, chances: Floats) -> Beads:
    """Find the path whose posteriors, less a cost for each bead, have the greatest sum."""
    choices = np.zeros(len(chances), np.int8)
    shapes = choices[: _choose_shapes(band, chances, np.zeros(len(chances)), choices)]
    first, second = map(starts_of, SHAPES[shapes].T)
    path_chances = chances[band.nodes_at(first, second)[:-1], shapes]
    return Beads(first, second, np.minimum(path_chances, 1, dtype=float))


@leaf_kernel
def _choose_shapes(band: Band, chances: Floats, gains: Floats, choices: Ints) -> int:
    """Find the best shape at each node. Move the path's to the front, and return their number."""
    low, _, starts = band
    i = len(low) - 1
    for node in range(len(chances) - 2, -1, -1):
        i -= node < starts[i]
        j, gains[node] = node - starts[i] + low[i], -np.inf
        for shape in range(chances.shape[1]):
            if chances[node, shape] > 0:
                row = i + SHAPES[shape, 0]
                end = starts[row] + j + SHAPES[shape, 1] - low[row]
                gain = chances[node, shape] - _BEAD_COST + gains[end]
                if gain > gains[node]:
                    gains[node], choices[node] = gain, shape
    i = j = node = count = 0
    while node < len(chances) - 1:
        choices[count] = shape = choices[node]
        i, j, count = i + SHAPES[shape, 0], j + SHAPES[shape, 1], count + 1
        node = starts[i] + j - low[i]
    return count
