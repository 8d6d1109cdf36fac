"""Hidden Markov alignment of whole shards, with jumps that depend on distance and word class."""

from typing import NamedTuple

import numpy as np

from isogloss.aligners.trellis import forward_backward, viterbi
from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel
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


@kernel
def expect_paths(
    grids: Grids, cells: Floats, null: Floats, classes: Ints, jumps: Jumps
) -> Posteriors:
    """Find expected counts, from the float32 emissions of each cell and of null for each token.

    `classes` holds each source token's row of the jump table.
    """
    linked, unlinked = np.zeros(len(cells), np.float32), np.zeros(len(null), np.float32)
    jump_counts, log_weights = np.zeros(jumps.weights.shape), np.zeros(len(grids.cell_starts) - 1)
    reach = jumps.weights.shape[1] // 2
    for pair in range(len(grids.cell_starts) - 1):
        if grids.cell_starts[pair] == grids.cell_starts[pair + 1]:
            continue
        emissions, pair_null, transitions = _pair_model(grids, pair, cells, null, classes, jumps)
        posteriors, null_posteriors, transition_counts, log_weights[pair] = forward_backward(
            emissions, pair_null, transitions, reach
        )
        steps, n = posteriors.shape
        step, stride = (1, steps) if grids.transposed else (n, 1)
        grid = linked[grids.cell_starts[pair] :]
        for j in range(steps):
            unlinked[grids.target_starts[pair] + j] = null_posteriors[j]
            for i in range(n):
                grid[np.uint64(j * step + i * stride)] = posteriors[j, i]
        for i in range(n + 1):
            row, origin = (classes[grids.source_starts[pair] + i], i) if i < n else (START, -1)
            row_counts = jump_counts[row]
            for k in range(n):
                row_counts[_column(k - origin, reach)] += transition_counts[i, k]
            jump_counts[END, _column(n - origin, reach)] += transition_counts[i, n]
    return Posteriors(linked, unlinked, jump_counts, log_weights)


@kernel
def best_paths(grids: Grids, cells: Floats, null: Floats, classes: Ints, jumps: Jumps) -> Ints:
    """Find each target token's source position on its pair's likeliest path, or -1 for null."""
    picks = np.full(len(null), -1, np.int32)
    for pair in range(len(grids.cell_starts) - 1):
        if grids.cell_starts[pair] < grids.cell_starts[pair + 1]:
            for j, i in enumerate(viterbi(*_pair_model(grids, pair, cells, null, classes, jumps))):
                picks[grids.target_starts[pair] + j] = i
    return picks


@kernel
def _column(distance: int, reach: int) -> np.uint64:
    return np.uint64(reach + min(max(distance, -reach), reach))


@kernel
def _pair_model(
    grids: Grids, pair: int, cells: Floats, null: Floats, classes: Ints, jumps: Jumps
) -> tuple[Floats, Floats, Floats]:
    """Give one pair's arguments of `forward_backward` and `viterbi`."""
    steps = grids.target_starts[pair + 1] - grids.target_starts[pair]
    n = grids.source_starts[pair + 1] - grids.source_starts[pair]
    step, stride = (1, steps) if grids.transposed else (n, 1)
    grid = cells[grids.cell_starts[pair] :]
    emissions, pair_null = np.empty((steps, n), np.float32), np.empty(steps, np.float32)
    for j in range(steps):
        pair_null[j] = null[grids.target_starts[pair] + j] * jumps.null_probability
        for i in range(n):
            emissions[j, i] = grid[np.uint64(j * step + i * stride)]
    return emissions, pair_null, _transitions(classes[grids.source_starts[pair] :][:n], jumps)


@kernel
def _transitions(classes: Ints, jumps: Jumps) -> Floats:
    """Spell out a jump table as the transition matrix of one source sentence."""
    n, reach = len(classes), jumps.weights.shape[1] // 2
    transitions = np.empty((n + 1, n + 1), np.float32)
    linking = 1 - jumps.null_probability
    uniform = np.float32(linking * jumps.uniform_share / n)
    for i in range(n + 1):
        row, origin = (classes[i], i) if i < n else (START, -1)
        weights = jumps.weights[row]
        behind, ahead = max(origin - reach + 1, 0), min(origin + reach, n)
        far_behind, far_ahead = weights[0] / max(behind, 1), weights[-1] / max(n - ahead, 1)
        total = far_behind * behind + far_ahead * (n - ahead)
        for k in range(n):
            transitions[i, k] = far_behind if k < behind else far_ahead
        for k in range(behind, ahead):
            transitions[i, k] = weight = weights[np.uint64(reach + k - origin)]
            total += weight
        scale = np.float32(linking * (1 - jumps.uniform_share) / total)
        for k in range(n):
            transitions[i, k] = transitions[i, k] * scale + uniform
        transitions[i, n] = (
            jumps.weights[END, _column(n - origin, reach)] if jumps.models_end else 1
        )
    return transitions
