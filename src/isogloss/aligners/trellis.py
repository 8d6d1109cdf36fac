"""Forward-backward and Viterbi for one sentence pair under a hidden Markov alignment model.

Each of m tokens in turn picks one of n positions, or null. The arguments are float32 weights,
which need not be normalised:

- `emissions[j, i]`, of shape (m, n): token j given position i;
- `null[j]`: token j given null, times the probability of picking null;
- `transitions[i, k]`, of shape (n + 1, n + 1): picking k when i was the last position picked.
  Row n is the start, before any pick; column n is the end of the sentence.

Picking null leaves the last position as it was (Och and Ney 2003).
"""

import math
from typing import NamedTuple

import numpy as np

from isogloss.aligners.banded import step_back, step_on
from isogloss.aligners.row_sums import DEPTH, LANES, rounded_up, weigh_rows
from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel

# Both are relative to their step's total. They keep products clear of slow denormal floats.
_LEAST_EMISSION = np.float32(1e-12)
_LEAST_STATE = np.float32(1e-15)
_LONGEST_DENSE = 200
"""Beyond this many positions the matrix outgrows the CPU's cache, and the band is the quicker."""


class _Trellis(NamedTuple):
    """The first two are padded with zeros for `weigh_rows`."""

    states: Floats
    """Row j is the distribution of the last position picked before token j."""
    arrivals: Floats
    """The scaled emissions. The backward pass multiplies them by the weight of what follows."""
    linked: Floats
    unlinked: Floats


@kernel
def forward_backward(
    emissions: Floats, null: Floats, transitions: Floats, reach: int
) -> tuple[Floats, Floats, Floats, float]:
    """Find posteriors shaped like the three arguments, and the log of the total weight.

    Those of `transitions` are expected counts. A `reach` other than 0 promises the shape that
    `banded` describes, and allows the counts of far jumps to be pooled.
    """
    n = emissions.shape[1]
    band = reach if n > max(_LONGEST_DENSE, 3 * reach) else 0
    shape = 0 if band else rounded_up(n + 1, DEPTH), rounded_up(n + 1, LANES)
    padded, transposed = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    for i in range(0 if band else n + 1):
        for k in range(n):
            padded[i, k] = transposed[k, i] = transitions[i, k]
    trellis, log_weight = _forward(emissions, null, transitions, padded, band)
    counts, end_weight = _backward(trellis, transitions, transposed, band)
    return trellis.linked, trellis.unlinked, counts, log_weight + math.log(end_weight)


@kernel
def _forward(
    emissions: Floats, null: Floats, transitions: Floats, padded: Floats, band: int
) -> tuple[_Trellis, float]:
    """Run the forward pass, scaling each step to a total of 1. Also give the log of the scales."""
    (steps, n), width = emissions.shape, padded.shape[1]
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
        if band:
            step_on(states[j], transitions, band, reached)
        else:
            weigh_rows(states[j], padded, reached)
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
    return _Trellis(states, arrivals, linked, unlinked), log_weight


@kernel
def _backward(
    trellis: _Trellis, transitions: Floats, transposed: Floats, band: int
) -> tuple[Floats, np.float32]:
    """Turn `linked` and `unlinked` into posteriors. Give transition counts and the end's weight."""
    states, arrivals, linked, unlinked = trellis
    (steps, n), width = linked.shape, states.shape[1]
    counts, reached = np.zeros((n + 1, n + 1), np.float32), np.empty(width, np.float32)
    # The weight of all that follows token j, by last position.
    beta, end_weight = np.zeros(width, np.float32), np.float32(0)
    for i in range(n + 1):
        end_weight += states[steps, i] * transitions[i, n]
    for i in range(n + 1):
        beta[i] = transitions[i, n] / end_weight
    for i in range(n + 1):
        counts[i, n] = states[steps, i] * beta[i]
    for j in range(steps - 1, -1, -1):
        stay, stayed = unlinked[j], np.float32(0)
        for i in range(n):
            linked[j, i] = _flushed(linked[j, i] * beta[i])
        for i in range(width):
            arrivals[j, i] = _flushed(arrivals[j, i] * beta[i])
            stayed += states[j, i] * beta[i]
        unlinked[j] = stayed * stay
        if band:
            step_back(arrivals[j], transitions, band, reached, states[j], counts)
        else:
            weigh_rows(arrivals[j], transposed, reached)
        for i in range(width):
            beta[i] = _flushed(reached[i] + beta[i] * stay)
    for i in range(n + 1):
        if not band:
            weigh_rows(states[:, i], arrivals, reached)
        for k in range(n):
            counts[i, k] = (counts[i, k] if band else reached[k]) * transitions[i, k]
    return counts, end_weight


@kernel
def _flushed(value: float) -> float:
    return value if value > _LEAST_STATE else np.float32(0)  # type: ignore[return-value]


@kernel
def viterbi(emissions: Floats, null: Floats, transitions: Floats) -> Ints:
    """Find each token's position on the heaviest path, or -1 for null."""
    steps, n = emissions.shape
    # Double precision, so that no path's weight underflows beside the best one's.
    best, picked = np.zeros((steps + 1, n + 1)), np.zeros((steps, n + 1))
    best[0, n] = 1
    # The best origin weighs 1, so one lighter than this wins no transition.
    least = transitions[:, :n].min() / transitions[:, :n].max()
    for j in range(steps):
        reached = picked[j]
        for i in range(n + 1):
            weight = best[j, i]
            if weight < least:
                continue
            for k in range(n):
                reached[k] = max(reached[k], weight * transitions[i, k])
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
    last = _best_origin(best[steps], transitions, n)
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
