"""Hidden Markov alignment of whole shards, with jumps that depend on distance and word class."""

from typing import NamedTuple

import numpy as np

from isogloss.aligners.lanes import LANES, filled, load, spliced, store, total
from isogloss.aligners.trellis import (
    ENDS,
    FAR_AHEAD,
    FAR_BEHIND,
    IS_POSITION,
    Trellis,
    backward,
    empty_trellis,
    expect_moves,
    forward,
    near_tile,
    viterbi,
)
from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import inlined_kernel, kernel, leaf_kernel, uint64
from isogloss.corpus.encoded import Bitext

START = -2
"""The row of a jump table for the first link of a sentence."""
END = -1
"""The row for the step past the last position."""


class Jumps(NamedTuple):
    weights: Floats
    """`[class of the last source word linked, reach + distance]`, and then the START and END rows.

    The outer columns are shared evenly by all positions that far away or further.
    """
    null_probability: float
    uniform_share: float
    models_end: bool


class Grids(NamedTuple):
    """One direction of a shard. Each target token picks one source position, or null."""

    target_starts: Ints
    source_starts: Ints
    cell_starts: Ints
    transposed: bool
    """Whether cells are stored with a row for each source token, as they are going forward."""


def grids_of(shard: Bitext, cell_starts: Ints) -> tuple[Grids, Grids]:
    """Give the forward direction, whose source is the first language, and the reverse."""
    first, second = shard.first.starts, shard.second.starts
    return Grids(second, first, cell_starts, True), Grids(first, second, cell_starts, False)


class Posteriors(NamedTuple):
    cells: Floats
    null: Floats
    jumps: Floats
    log_likelihoods: Floats
    """By pair."""


class _Extent(NamedTuple):
    """Where one pair lies. Token j meets position i in the cell start + j × step + i × stride."""

    token: int
    source: int
    start: int
    steps: int
    n: int
    step: int
    stride: int


def expect_paths(
    grids: Grids, cells: Floats, null: Floats, classes: Ints, jumps: Jumps, *, count: bool = True
) -> Posteriors:
    """Find expected counts, from the float32 emissions of each cell and of null for each token.

    `classes` holds each source token's row of the jump table. Unless `count`, jumps count as 0.
    """
    jumps = _padded(jumps)
    log_likelihoods = np.zeros(len(grids.cell_starts) - 1)
    found = Posteriors(
        np.empty_like(cells), np.zeros_like(null), np.zeros_like(jumps.weights), log_likelihoods
    )
    _expect_pairs(grids, cells, null, classes, jumps, count, _trellis_for(grids), found)
    counts = found.jumps[:, LANES:-LANES].astype(float)
    counts[:, 0] += found.jumps[:, :LANES].sum(axis=1)
    counts[:, -1] += found.jumps[:, -LANES:].sum(axis=1)
    return found._replace(jumps=counts)


def best_paths(grids: Grids, cells: Floats, null: Floats, classes: Ints, jumps: Jumps) -> Ints:
    """Find each target token's source position on its pair's likeliest path, or -1 for null."""
    return _pick_paths(grids, cells, null, classes, _padded(jumps), _trellis_for(grids))


def _trellis_for(grids: Grids) -> Trellis:
    sides = grids.target_starts, grids.source_starts
    return empty_trellis(*(int(np.diff(starts).max(initial=0)) for starts in sides))


def _padded(jumps: Jumps) -> Jumps:
    """Repeat the outer columns for a tile, so that a vector may start at any distance."""
    columns = np.arange(-LANES, jumps.weights.shape[1] + LANES)
    return jumps._replace(weights=jumps.weights.take(columns, axis=1, mode="clip"))


@leaf_kernel
def _expect_pairs(
    grids: Grids,
    cells: Floats,
    null: Floats,
    classes: Ints,
    jumps: Jumps,
    count: bool,
    trellis: Trellis,
    found: Posteriors,
) -> None:
    reach = jumps.weights.shape[1] // 2 - LANES
    band, linked, posteriors = -(-reach // LANES) * LANES, trellis.linked, found.cells
    for pair in range(len(grids.cell_starts) - 1):
        token, source, start, steps, n, step, stride = extent = _extent(grids, pair)
        if steps * n == 0:
            continue
        _fill_emissions(extent, cells, null, jumps.null_probability, trellis)
        _fill_transitions(classes, source, n, jumps, trellis)
        log_weight = forward(trellis, steps, n, band)
        found.log_likelihoods[pair] = log_weight + backward(trellis, steps, n, band)
        for j in range(steps):
            found.null[token + j] = trellis.stays[j]
            for i in range(n):
                posteriors[uint64(start + j * step + i * stride)] = linked[j, i + 1]
        if count:
            expect_moves(trellis, steps, n, band)
            _count_jumps(classes, source, n, band, trellis, found.jumps)


@kernel
def _pick_paths(
    grids: Grids, cells: Floats, null: Floats, classes: Ints, jumps: Jumps, trellis: Trellis
) -> Ints:
    picks = np.full(len(null), -1, np.int32)
    for pair in range(len(grids.cell_starts) - 1):
        token, source, _, steps, n, _, _ = extent = _extent(grids, pair)
        if steps * n:
            _fill_emissions(extent, cells, null, jumps.null_probability, trellis)
            _fill_transitions(classes, source, n, jumps, trellis)
            for j, position in enumerate(viterbi(trellis, steps, n)):
                picks[token + j] = position - 1
    return picks


@leaf_kernel
def _extent(grids: Grids, pair: int) -> _Extent:
    token, source = grids.target_starts[pair], grids.source_starts[pair]
    steps, n = grids.target_starts[pair + 1] - token, grids.source_starts[pair + 1] - source
    step, stride = (1, steps) if grids.transposed else (n, 1)
    return _Extent(token, source, grids.cell_starts[pair], steps, n, step, stride)


@inlined_kernel
def _fill_emissions(
    extent: _Extent, cells: Floats, null: Floats, null_probability: float, trellis: Trellis
) -> None:
    token, _, start, steps, n, step, stride = extent
    for j in range(steps):
        trellis.stays[j] = null[token + j] * null_probability
        for i in range(n):
            trellis.arrivals[j, i + 1] = cells[uint64(start + j * step + i * stride)]


@leaf_kernel
def _column(distance: int, width: int) -> int:
    """Find where a vector of distances starts in a padded jump table."""
    column, last = width // 2 + distance, width - LANES
    return 0 if column < 0 else last if column > last else column


@inlined_kernel
def _fill_transitions(classes: Ints, source: int, n: int, jumps: Jumps, trellis: Trellis) -> None:
    """Spell out a jump table for the sentence whose first token is `source`."""
    weights, transitions, rows = jumps.weights, trellis.transitions, trellis.rows
    (height, width), linking = weights.shape, 1 - jumps.null_probability
    reach, uniform = width // 2 - LANES, linking * jumps.uniform_share / n
    for tile in range(0, n + 1, LANES):
        store(rows, IS_POSITION, tile, spliced(0.0, 1 - tile, spliced(1.0, n + 1 - tile, 0.0)))
    for i in range(n + 1):
        row = classes[source + i - 1] if i else height + START
        behind, ahead = i - reach + 1, i + reach
        behind_share = 1 / (behind - 1) if behind > 1 else 0.0
        ahead_share = 1 / (n + 1 - ahead) if ahead <= n else 0.0
        sums = filled(0.0)
        for tile in range(0, n + 1, LANES):
            shares = spliced(behind_share, behind - tile, spliced(1.0, ahead - tile, ahead_share))
            unscaled = load(weights, row, _column(tile - i, width)) * shares
            store(transitions, i, tile, unscaled)
            sums += unscaled * load(rows, IS_POSITION, tile)
        scale = linking * (1 - jumps.uniform_share) / total(sums)
        for tile in range(0, n + 1, LANES):
            store(transitions, i, tile, load(transitions, i, tile) * scale + uniform)
        rows[ENDS, i] = weights[END, _column(n + 1 - i, width)] if jumps.models_end else 1
    for k in range(n + 1):
        for i in range(n + 1):
            trellis.transposed[k, i] = transitions[i, k]


@inlined_kernel
def _count_jumps(
    classes: Ints, source: int, n: int, band: int, trellis: Trellis, counts: Floats
) -> None:
    """Add one pair's expected moves to a padded table of jumps."""
    moves, rows, (height, width) = trellis.transitions, trellis.rows, counts.shape
    for i in range(n + 1):
        row = classes[source + i - 1] if i else height + START
        start, stop = near_tile(i - i % LANES, band, n)
        for tile in range(start, stop, LANES):
            column = _column(tile - i, width)
            store(counts, row, column, load(counts, row, column) + load(moves, i, tile))
        counts[row, 0] += rows[FAR_BEHIND, i]
        counts[row, -1] += rows[FAR_AHEAD, i]
        counts[END, _column(n + 1 - i, width)] += rows[ENDS, i]
