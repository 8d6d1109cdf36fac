"""Links for whole phrases. A small network weighs each cell by all that stands around it.

It knows no words, only posteriors and habits, so the same weights serve every language.
`python -m benchmarks.group_weights` fits them.
"""

import functools
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.numpy
from scipy.special import expit

from isogloss.aligners.links import Links
from isogloss.core.arrays import Floats, Ints, starts_of
from isogloss.core.jit import kernel

WEIGHTS = Path(__file__).with_suffix(".safetensors")
LEAST_POSTERIOR, ANCHOR, FREE = 0.03, 0.25, 0.9
"""A cell is weighed if it has the first; or if one near it in its row or column has the second,
and its other word has no link that is surer than the third."""
LIKELY, UNLIKELY = 0.42, 0.03
"""The least chances of the links of `groups`, and of `possible`."""
CERTAIN = 0.95
_OWN_PLANES, _POSTERIORS = 4, slice(9, 11)
_MARGIN, _BATCH_PAIRS = 2, 32
_WINDOW = 2 * _MARGIN + 1


class Grid(NamedTuple):
    """What is known of a shard's cells. A pair has a row of them for each first token."""

    first_starts: Ints
    second_starts: Ints
    cell_starts: Ints
    planes: tuple[Floats, ...]
    """By cell: both directions' posteriors, their ratios, and what any encoder adds."""
    first_habits: Floats
    second_habits: Floats


class Weighed(NamedTuple):
    counts: Ints
    """By pair."""
    places: Ints
    features: Floats


class _Sketch(NamedTuple):
    """Of one pair. Each array has a margin of zeros."""

    means: Floats
    """Of both directions' posteriors."""
    first: Floats
    """For each token: its posteriors' sum, their maximum, and its habits."""
    second: Floats


@kernel
def _sketch(grid: Grid, pair: int) -> _Sketch:
    ones = grid.first_habits[grid.first_starts[pair] : grid.first_starts[pair + 1]]
    others = grid.second_habits[grid.second_starts[pair] : grid.second_starts[pair + 1]]
    m, n, traits, cell = len(ones), len(others), 2 + ones.shape[1], grid.cell_starts[pair]
    means = np.zeros((m + 2 * _MARGIN, n + 2 * _MARGIN), np.float32)
    first, second = np.zeros((m + 2, traits), np.float32), np.zeros((n + 2, traits), np.float32)
    first[1:-1, 2:], second[1:-1, 2:] = ones, others
    forward, reverse = grid.planes[0][cell:], grid.planes[1][cell:]
    for i in range(m):
        for j in range(n):
            mean = (forward[i * n + j] + reverse[i * n + j]) * np.float32(0.5)
            if mean > 1e-3:
                means[i + _MARGIN, j + _MARGIN] = mean
                first[i + 1, 0] += mean
                second[j + 1, 0] += mean
                first[i + 1, 1] = max(first[i + 1, 1], mean)
                second[j + 1, 1] = max(second[j + 1, 1], mean)
    return _Sketch(means, first, second)


@kernel
def _chosen(sketch: _Sketch) -> Ints:
    means, first, second = sketch
    m, n = len(first) - 2, len(second) - 2
    chosen = np.zeros((m, n), np.bool_)
    for i in range(m):
        for j in range(n):
            mean = means[i + _MARGIN, j + _MARGIN]
            chosen[i, j] |= mean >= LEAST_POSTERIOR
            if mean >= ANCHOR:
                for other in range(max(i - _MARGIN, 0), min(i + _MARGIN + 1, m)):
                    chosen[other, j] |= first[other + 1, 1] < FREE
                for other in range(max(j - _MARGIN, 0), min(j + _MARGIN + 1, n)):
                    chosen[i, other] |= second[other + 1, 1] < FREE
    return np.argwhere(chosen)


@kernel
def _describe(grid: Grid, pair: int, sketch: _Sketch, places: Ints, rows: Floats) -> None:
    """A row has the ratios of the nine nearest cells, the cell's own planes, its distance from the
    diagonal, the posteriors around it, and the traits of both words and of their neighbours."""
    m, n, traits = len(sketch.first) - 2, len(sketch.second) - 2, sketch.first.shape[1]
    start, ones, others = grid.cell_starts[pair], sketch.first.ravel(), sketch.second.ravel()
    forward, reverse = grid.planes[2][start:], grid.planes[3][start:]
    for number in range(len(places)):
        i, j, row, at = places[number, 0], places[number, 1], rows[number], 0
        for down in range(i - 1, i + 2):
            for across in range(j - 1, j + 2):
                is_within, cell = 0 <= down < m and 0 <= across < n, down * n + across
                row[at] = forward[cell] * reverse[cell] if is_within else 1
                at += 1
        for plane in grid.planes:
            row[at] = plane[start + i * n + j]
            at += 1
        row[at], row[at + 1] = abs((i + 0.5) / m - (j + 0.5) / n), (m - n) / (m + n)
        at += 2
        for down in range(_WINDOW):
            for across in range(_WINDOW):
                row[at] = sketch.means[i + down, j + across]
                at += 1
        for trait in range(3 * traits):
            row[at + trait] = ones[i * traits + trait]
            row[at + 3 * traits + trait] = others[j * traits + trait]


@kernel
def _weighed(grid: Grid, first_pair: int, stop: int) -> Weighed:
    sketches = [_sketch(grid, pair) for pair in range(first_pair, stop)]
    chosen = [_chosen(own) for own in sketches]
    counts, used = np.array([len(own) for own in chosen]), 0
    width = 9 + len(grid.planes) + 2 + _WINDOW**2 + 6 * (2 + grid.first_habits.shape[1])
    places = np.empty((counts.sum(), 2), np.int32)
    features = np.empty((len(places), width), np.float32)
    for at, own in enumerate(chosen):
        places[used : used + len(own)] = own
        _describe(grid, first_pair + at, sketches[at], own, features[used:])
        used += len(own)
    return Weighed(counts, places, features)


def features_of(grid: Grid, pairs: range) -> Weighed:
    found = _weighed(grid, pairs.start, pairs.stop)
    edges = _POSTERIORS.start, _POSTERIORS.stop, _POSTERIORS.stop + 2
    nearby, posteriors, ratios, _ = np.split(found.features, edges, axis=1)
    nearby[:] = np.log(nearby + 0.01) / 6
    posteriors **= 0.5
    ratios[:] = np.log(ratios + 0.1) / 3
    return found


@functools.cache
def _layers(planes: int) -> list[tuple[Floats, Floats]]:
    """A network for each number of planes. The first row of a layer holds its biases.

    In doubles, a chance does not depend on which other pairs are multiplied with its own.
    """
    networks = safetensors.numpy.load_file(WEIGHTS)
    tables = [networks[name] for name in sorted(networks) if name.startswith(f"{planes}.")]
    return [(own[1:].astype(float), own[0].astype(float)) for own in tables]


def _decided(grid: Grid, pairs: range, least: float) -> tuple[Ints, Ints, Floats]:
    counts, places, values = features_of(grid, pairs)
    agreement = values[:, _POSTERIORS].min(axis=1) ** 2
    for number, (weights, biases) in enumerate(_layers(len(grid.planes))):
        values = (np.maximum(values, 0, out=values) if number else values) @ weights
        values += biases
    chances = expit(values[:, 0]).astype(np.float32)
    # The network has not seen every kind of text, so it cannot overrule both directions. An
    # encoder's priors make them certain of nearly everything, and then their word is worth less.
    if len(grid.planes) == _OWN_PLANES:
        np.maximum(chances, agreement / 2, out=chances, where=agreement > CERTAIN)
    kept = chances >= least
    return np.diff(starts_of(kept)[starts_of(counts)]), places[kept], chances[kept]


def grouped_links(grid: Grid, least: float) -> Links:
    pairs = range(len(grid.cell_starts) - 1)
    batches = (pairs[start : start + _BATCH_PAIRS] for start in pairs[::_BATCH_PAIRS])
    counts, places, chances = map(
        np.concatenate, zip(*(_decided(grid, own, least) for own in batches), strict=True)
    )
    return Links(starts_of(counts), places[:, 0].copy(), places[:, 1].copy(), chances)
