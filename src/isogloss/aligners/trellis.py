"""Forward-backward and Viterbi for one sentence pair under a hidden Markov alignment model.

Each of `steps` tokens in turn picks one of the positions 1 to n, or null. Picking null leaves the
last position as it was (Och and Ney 2003), and before any pick that is 0.

Positions are walked in tiles of LANES. Seen from one position, all those more than `band` before
its tile must have the same transition, as must all those more than `band` after it. So the time for
a token grows little faster than n. `band` is a multiple of LANES.
"""

import math
from typing import NamedTuple

import numpy as np

from isogloss.aligners.lanes import LANES, filled, if_above, load, store, total
from isogloss.aligners.products import DEPTH, block_product, dot, row_product
from isogloss.core.arrays import Floats, Ints, tiled_zeros
from isogloss.core.jit import float32, inlined_kernel, kernel, leaf_kernel

IS_POSITION, ENDS, FAR_BEHIND, FAR_AHEAD, _BETA = _ROWS = range(5)

# Both are relative to their step's total. They keep products clear of slow denormal floats.
_LEAST_EMISSION = float32(1e-12)
_LEAST_STATE = float32(1e-15)


class Trellis(NamedTuple):
    """Serves one pair after another, so past a pair's part it holds any finite numbers.

    The first five fields are the model, whose weights need not be normalised.
    """

    arrivals: Floats
    """`[j, i]`: token j given position i."""
    stays: Floats
    """`[j]`: token j given null, times the probability of picking null."""
    transitions: Floats
    """`[i, k]`: picking k when i was the last position."""
    transposed: Floats
    rows: Floats
    """IS_POSITION is 1 at 1 to n, and 0 in the rest of their tiles. ENDS weighs the last pick."""
    states: Floats
    """`[j]`: the distribution of the last position before token j."""
    linked: Floats
    """`[j, i]`: token j picking position i."""


def empty_trellis(steps: int, n: int) -> Trellis:
    """Make room for any pair of up to this size."""
    heights = steps, n + DEPTH, n + DEPTH, len(_ROWS), steps + 1, steps
    arrivals, *matrices = (tiled_zeros(height, n + 1) for height in heights)
    return Trellis(arrivals, np.zeros(steps, np.float32), *matrices)


@leaf_kernel
def near_tile(tile: int, band: int, n: int) -> tuple[int, int]:
    """Give the start and stop of the positions within `band` of a tile."""
    start, stop = tile - band, tile + LANES + band
    return start if start > 0 else 0, stop if stop <= n else n + 1


@inlined_kernel
def forward(trellis: Trellis, steps: int, n: int, band: int) -> float:
    """Fill `states` and `linked`, and give the log of the total weight before the end.

    `arrivals` and `stays` are scaled so that each step totals 1.
    """
    arrivals, stays, transitions, transposed, rows, states, linked = trellis
    for tile in range(0, n + 1, LANES):
        store(states, 0, tile, filled(0.0))
    states[0, 0], log_weight, unlogged = 1, 0.0, 1.0
    for j in range(steps):
        size = stays[j] + dot(arrivals, j, rows, IS_POSITION, 0, n + 1)
        shrink, picked = float32(1) / size, filled(0.0)
        for tile in range(0, n + 1, LANES):
            start, stop = near_tile(tile, band, n)
            reached = row_product(states, j, transitions, start, stop, tile)
            if start > 0:
                reached += dot(states, j, transposed, tile, 0, start)
            if stop <= n:
                reached += dot(states, j, transposed, tile + 1, stop, n + 1)
            arrival = if_above(load(arrivals, j, tile) * shrink, _LEAST_EMISSION, _LEAST_EMISSION)
            arrival = arrival * load(rows, IS_POSITION, tile)
            store(arrivals, j, tile, arrival)
            store(linked, j, tile, reached * arrival)
            picked += reached * arrival
        stay = stays[j] * shrink
        stay = stay if stay > _LEAST_EMISSION else _LEAST_EMISSION
        weight = stay + total(picked)
        scale = float32(1) / weight
        stays[j] = stay = stay * scale
        for tile in range(0, n + 1, LANES):
            picks = load(linked, j, tile) * scale
            store(linked, j, tile, picks)
            store(arrivals, j, tile, load(arrivals, j, tile) * scale)
            state = picks + load(states, j, tile) * stay
            store(states, j + 1, tile, if_above(state, _LEAST_STATE, 0.0))
        # A logarithm for each token would be a large part of a short pair's time.
        unlogged = unlogged * size * weight
        if not 1e-200 < unlogged < 1e200:
            log_weight, unlogged = log_weight + math.log(unlogged), 1.0
    return log_weight + math.log(unlogged)


@inlined_kernel
def backward(trellis: Trellis, steps: int, n: int, band: int) -> float:
    """Turn `linked` and `stays` into posteriors, and give the log of the end's weight.

    `arrivals` are multiplied by the weight of what follows. The rows ENDS, FAR_BEHIND and FAR_AHEAD
    get the expected moves from each position to the end, and to either side of the band.
    """
    arrivals, stays, _, transposed, rows, states, linked = trellis
    end_weight = dot(states, steps, rows, ENDS, 0, n + 1)
    for tile in range(0, n + 1, LANES):
        # The weight of all that follows a token, by last position.
        beta = load(rows, ENDS, tile) * (float32(1) / end_weight)
        store(rows, _BETA, tile, beta)
        store(rows, ENDS, tile, load(states, steps, tile) * beta)
        store(rows, FAR_BEHIND, tile, filled(0.0))
        store(rows, FAR_AHEAD, tile, filled(0.0))
    for j in range(steps - 1, -1, -1):
        stay, stayed = stays[j], filled(0.0)
        for tile in range(0, n + 1, LANES):
            beta = load(rows, _BETA, tile)
            store(linked, j, tile, if_above(load(linked, j, tile) * beta, _LEAST_STATE, 0.0))
            store(arrivals, j, tile, if_above(load(arrivals, j, tile) * beta, _LEAST_STATE, 0.0))
            stayed += load(states, j, tile) * beta
        stays[j] = stay * total(stayed)
        for tile in range(0, n + 1, LANES):
            start, stop = near_tile(tile, band, n)
            beta = row_product(arrivals, j, transposed, start, stop, tile)
            state = load(states, j, tile)
            if start > 0:
                far = load(transposed, 1, tile) * dot(arrivals, j, rows, IS_POSITION, 0, start)
                store(rows, FAR_BEHIND, tile, load(rows, FAR_BEHIND, tile) + state * far)
                beta += far
            if stop <= n:
                far = load(transposed, n, tile) * dot(arrivals, j, rows, IS_POSITION, stop, n + 1)
                store(rows, FAR_AHEAD, tile, load(rows, FAR_AHEAD, tile) + state * far)
                beta += far
            beta += load(rows, _BETA, tile) * stay
            store(rows, _BETA, tile, if_above(beta, _LEAST_STATE, 0.0))
    return math.log(end_weight)


@inlined_kernel
def expect_moves(trellis: Trellis, steps: int, n: int, band: int) -> None:
    """After the backward pass, turn the `transitions` within the band into expected counts."""
    arrivals, states, transitions = trellis.arrivals, trellis.states, trellis.transitions
    for i in range(0, n + 1, DEPTH):
        start, stop = near_tile(i - i % LANES, band, n)
        for tile in range(start, stop, LANES):
            origin = i
            for sums in block_product(states, i, arrivals, steps, tile):
                store(transitions, origin, tile, load(transitions, origin, tile) * sums)
                origin += 1


@kernel
def viterbi(trellis: Trellis, steps: int, n: int) -> Ints:
    """Find each token's position on the heaviest path, or 0 for null. Any end is as good."""
    arrivals, stays, transitions = trellis.arrivals, trellis.stays, trellis.transitions
    # Double precision, so that no path's weight underflows beside the best one's.
    best, picked = np.zeros((steps + 1, n + 1)), np.zeros((steps, n + 1))
    best[0, 0] = 1
    # The best origin weighs 1, so one lighter than this wins no transition.
    used = transitions[: n + 1, 1 : n + 1]
    least = used.min() / used.max()
    for j in range(steps):
        reached = picked[j]
        for i in range(n + 1):
            weight = best[j, i]
            if weight < least:
                continue
            for k in range(n + 1):
                reached[k] = max(reached[k], weight * transitions[i, k])
        reached[0] = 0
        for k in range(n + 1):
            reached[k] *= arrivals[j, k]
        top = 1e-300
        for k in range(n + 1):
            top = max(top, reached[k], best[j, k] * stays[j])
        for k in range(n + 1):
            stayed = best[j, k] * stays[j]
            best[j + 1, k] = max(reached[k], stayed) / top
            reached[k] = reached[k] > stayed

    picks, last = np.zeros(steps, np.int32), int(np.argmax(best[steps]))
    for j in range(steps - 1, -1, -1):
        if picked[j, last]:
            picks[j], last = last, _best_origin(best[j], transitions, last)
    return picks


@kernel
def _best_origin(weights: Floats, transitions: Floats, target: int) -> int:
    origin = 0
    for i in range(1, len(weights)):
        if weights[i] * transitions[i, target] > weights[origin] * transitions[origin, target]:
            origin = i
    return origin
