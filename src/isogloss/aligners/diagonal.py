"""fast_align's prior: position i of n is picked by j of m as exp(-tension × |i/n - j/m|)."""

import math

import numpy as np

from isogloss.aligners.jumps import Grids
from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel, leaf_kernel

# fast_align's gradient ascent on the tension.
_STEPS = 8
_STEP_SIZE = 20.0
_LOWEST_TENSION = 0.1
_HIGHEST_TENSION = 14.0

_NEGLIGIBLE_POSTERIOR = 1e-12


def weigh_by_diagonal(
    grids: Grids, cells: Floats, null: Floats, null_probability: float, tension: float
) -> tuple[Ints, Floats, float]:
    """Turn the translation probabilities in `cells` and `null` into posteriors, in place.

    Returns each token's likeliest pick (-1 for null) with its posterior, and the expected total
    distance from the diagonal.
    """
    picks, best = np.empty(len(null), np.int32), np.empty(len(null), np.float32)
    rising, falling, weights = np.empty((3, np.diff(grids.source_starts).max(initial=0)))
    distance = _weigh_pairs(
        grids, cells, null, null_probability, tension, rising, falling, weights, picks, best
    )
    return picks, best, distance


@leaf_kernel
def _weigh_pairs(
    grids: Grids,
    cells: Floats,
    null: Floats,
    null_probability: float,
    tension: float,
    rising: Floats,
    falling: Floats,
    weights: Floats,
    picks: Ints,
    best: Floats,
) -> float:
    distance = 0.0
    for pair in range(len(grids.cell_starts) - 1):
        m = grids.target_starts[pair + 1] - grids.target_starts[pair]
        n = grids.source_starts[pair + 1] - grids.source_starts[pair]
        step, stride = (1, m) if grids.transposed else (n, 1)
        for i in range(n):
            rising[i] = math.exp(tension * (i + 1) / n)
            falling[i] = 1 / rising[i]
        for j in range(m):
            token, start = grids.target_starts[pair] + j, grids.cell_starts[pair] + j * step
            power = math.exp(tension * (j + 1) / m)
            inverse, prior_total, total = 1 / power, 0.0, 0.0
            for i in range(n):
                before, after = rising[i] * inverse, falling[i] * power
                prior = before if before < after else after
                weights[i] = prior * cells[np.uint64(start + i * stride)]
                prior_total += prior
                total += weights[i]
            top = unlinked = null[token] * prior_total * null_probability / (1 - null_probability)
            scale, pick = 1 / (total + unlinked), -1
            for i in range(n):
                if weights[i] > top:
                    top, pick = weights[i], i
                posterior = weights[i] * scale
                is_kept = posterior > _NEGLIGIBLE_POSTERIOR
                cells[np.uint64(start + i * stride)] = posterior if is_kept else 0
                # As in fast_align, this one term counts j from 0.
                distance += posterior * abs((i + 1) / n - j / m)
            null[token], picks[token], best[token] = unlinked * scale, pick, top * scale
    return distance


@kernel
def expected_distance(source: int, target: int, tension: float) -> float:
    """Find the prior's mean distance from the diagonal, summed over the `target` tokens."""
    # The positions on either side of the diagonal form geometric series.
    mass, moment = np.zeros(source + 1), np.zeros(source + 1)
    ratio, power = math.exp(-tension / source), 1.0
    for terms in range(source):
        mass[terms + 1] = mass[terms] + power
        moment[terms + 1] = moment[terms] + power * terms / source
        power *= ratio
    total = 0.0
    for j in range(1, target + 1):
        below = j * source // target
        gap = j / target - below / source
        normaliser = distance = 0.0
        for terms, nearest in ((below, gap), (source - below, 1 / source - gap)):
            scale = math.exp(-tension * nearest)
            normaliser += scale * mass[terms]
            distance += scale * (nearest * mass[terms] + moment[terms])
        total += distance / normaliser
    return total


@kernel
def _total_distance(source: Ints, target: Ints, pairs: Ints, tension: float) -> float:
    total = 0.0
    for size in range(len(pairs)):
        total += pairs[size] * expected_distance(source[size], target[size], tension)
    return total


def fit_tension(tension: float, distance: float, source: Ints, target: Ints, pairs: Ints) -> float:
    """Step toward the tension that expects `distance`, given how many pairs have each size."""
    tokens = (target * pairs).sum()
    for _ in range(_STEPS):
        expected = _total_distance(source, target, pairs, tension)
        tension += float(_STEP_SIZE * (expected - distance) / tokens)
        tension = min(max(tension, _LOWEST_TENSION), _HIGHEST_TENSION)
    return tension
