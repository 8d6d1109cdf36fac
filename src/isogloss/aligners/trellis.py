"""Forward-backward and Viterbi for one sentence pair under a hidden Markov alignment model.

Each of m tokens in turn picks one of n positions, or null. The arguments are float32 weights,
which need not be normalised:

- `emissions[j, i]`, of shape (m, n): token j given position i;
- `null[j]`: token j given null, times the probability of picking null;
- `moves[i, k]`, of shape (n + 1, n + 1): picking k when i was the last position picked. Row n is
  the start, before any pick; column n is the end of the sentence.

Picking null leaves the last position as it was (Och and Ney 2003).
"""

import math

import numpy as np

from isogloss.aligners.banded import step_back, step_on
from isogloss.aligners.row_sums import DEPTH, LANES, rounded_up, weigh_rows
from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel

# Relative to their step's total. They keep products clear of denormal floats, which are slow.
_LEAST_EMISSION, _LEAST_STATE = np.float32(1e-12), np.float32(1e-15)
_LONGEST_DENSE = 200
"""Beyond this many positions the moves outgrow the CPU's cache, and the band is the quicker."""


@kernel
def forward_backward(
    emissions: Floats, null: Floats, moves: Floats, reach: int
) -> tuple[Floats, Floats, Floats, float]:
    """Posteriors shaped like the three arguments, and the log of the total weight.

    Those of `moves` are expected counts. A `reach` other than 0 promises the shape that
    `banded` describes, and allows the counts of far moves to be pooled.
    """
    steps, n = emissions.shape
    depth, width = rounded_up(n + 1, DEPTH), rounded_up(n + 1, LANES)
    is_banded = reach > 0 and n > max(_LONGEST_DENSE, 3 * reach)
    shape = (0 if is_banded else depth, width)
    onward, back = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    for i in range(0 if is_banded else n + 1):
        for k in range(n):
            onward[i, k] = back[k, i] = moves[i, k]

    # Forward: `states[j]` is the distribution of the last position picked before token j.
    states = np.zeros((rounded_up(steps + 1, DEPTH), width), np.float32)
    arrivals = np.zeros((len(states), width), np.float32)
    linked, unlinked = np.empty((steps, n), np.float32), np.empty(steps, np.float32)
    reached = np.empty(width, np.float32)
    states[0, n], log_weight = 1, 0.0
    for j in range(steps):
        size = null[j]
        for i in range(n):
            size += emissions[j, i]
        shrink = np.float32(1) / size
        if is_banded:
            step_on(states[j], moves, reach, reached)
        else:
            weigh_rows(states[j], onward, reached)
        stay = total = max(null[j] * shrink, _LEAST_EMISSION)
        for i in range(n):
            arrivals[j, i] = max(emissions[j, i] * shrink, _LEAST_EMISSION)
            total += reached[i] * arrivals[j, i]
        scale = np.float32(1) / total
        unlinked[j] = stay = stay * scale
        for i in range(width):
            arrivals[j, i] *= scale
            reached[i] *= arrivals[j, i]
            states[j + 1, i] = _flushed(reached[i] + states[j, i] * stay)
        for i in range(n):
            linked[j, i] = reached[i]
        log_weight += math.log(np.float64(size) * total)

    # Backward: `rest` is the weight of all that follows token j, by last position.
    counts, rest = np.zeros((n + 1, n + 1), np.float32), np.zeros(width, np.float32)
    total = np.float32(0)
    for i in range(n + 1):
        total += states[steps, i] * moves[i, n]
    for i in range(n + 1):
        rest[i] = moves[i, n] / total
    for i in range(n + 1):
        counts[i, n] = states[steps, i] * rest[i]
    log_weight += math.log(total)
    for j in range(steps - 1, -1, -1):
        stay, stayed = unlinked[j], np.float32(0)
        for i in range(n):
            linked[j, i] = _flushed(linked[j, i] * rest[i])
        for i in range(width):
            arrivals[j, i] = _flushed(arrivals[j, i] * rest[i])
            stayed += states[j, i] * rest[i]
        unlinked[j] = stayed * stay
        if is_banded:
            step_back(arrivals[j], moves, reach, reached, states[j], counts)
        else:
            weigh_rows(arrivals[j], back, reached)
        for i in range(width):
            rest[i] = _flushed(reached[i] + rest[i] * stay)

    for i in range(n + 1):
        if not is_banded:
            weigh_rows(states[:, i], arrivals, reached)
        for k in range(n):
            counts[i, k] = (counts[i, k] if is_banded else reached[k]) * moves[i, k]
    return linked, unlinked, counts, log_weight


@kernel
def _flushed(value: float) -> float:
    return value if value > _LEAST_STATE else np.float32(0)  # type: ignore[return-value]


@kernel
def viterbi(emissions: Floats, null: Floats, moves: Floats) -> Ints:
    """Each token's position on the heaviest path, or -1 for null."""
    steps, n = emissions.shape
    # Double precision, so that no path's weight underflows beside the best one's.
    best, picked = np.zeros((steps + 1, n + 1)), np.zeros((steps, n + 1))
    best[0, n] = 1
    # The best origin weighs 1, so one lighter than this wins no move.
    least = moves[:, :n].min() / moves[:, :n].max()
    for j in range(steps):
        reached = picked[j]
        for i in range(n + 1):
            weight = best[j, i]
            if weight < least:
                continue
            for k in range(n):
                reached[k] = max(reached[k], weight * moves[i, k])
        for k in range(n):
            reached[k] *= emissions[j, k]
        top = 1e-300
        for k in range(n + 1):
            top = max(top, reached[k], best[j, k] * null[j])
        for k in range(n + 1):
            stayed = best[j, k] * null[j]
            best[j + 1, k] = max(reached[k], stayed) / top
            reached[k] = reached[k] > stayed

    picks = np.full(steps, -1, np.int32)
    last = _best_origin(best[steps], moves, n)
    for j in range(steps - 1, -1, -1):
        if picked[j, last]:
            picks[j], last = last, _best_origin(best[j], moves, last)
    return picks


@kernel
def _best_origin(weights: Floats, moves: Floats, target: int) -> int:
    origin = 0
    for i in range(1, len(weights)):
        if weights[i] * moves[i, target] > weights[origin] * moves[origin, target]:
            origin = i
    return origin
