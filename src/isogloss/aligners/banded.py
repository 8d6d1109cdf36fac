"""Products with a long sentence's transitions, in time that grows with their reach alone.

From origin i, all positions before `i - reach + 1` have one weight, and so have all from
`i + reach` on. The last row of `transitions` is the start, whose origin is -1.
"""

import numpy as np

from isogloss.core.arrays import Floats
from isogloss.core.jit import kernel


@kernel
def _band(row: int, n: int, reach: int) -> tuple[int, int]:
    origin = row if row < n else -1
    return max(origin - reach + 1, 0), min(origin + reach, n)


@kernel
def step_on(state: Floats, transitions: Floats, reach: int, out: Floats) -> None:
    """`out = state @ transitions`, without the column of the end."""
    n = len(transitions) - 1
    behind, ahead = np.zeros(n + 1, np.float32), np.zeros(n + 1, np.float32)
    out[:] = 0
    for i in range(n + 1):
        weight = state[i]
        if weight > 0:
            start, stop = _band(i, n, reach)
            for k in range(np.uint64(start), np.uint64(stop)):
                out[k] += weight * transitions[i, k]
            behind[start] += weight * transitions[i, max(start - 1, 0)]
            ahead[stop] += weight * transitions[i, stop]
    from_before = from_after = np.float32(0)
    for at in range(n):
        from_before += ahead[at]
        from_after += behind[n - at]
        out[at] += from_before
        out[n - 1 - at] += from_after


@kernel
def step_back(
    arrivals: Floats, transitions: Floats, reach: int, out: Floats, state: Floats, counts: Floats
) -> None:
    """`out = transitions @ arrivals`, and `counts += outer(state, arrivals)`.

    The counts of all far positions on one side go to the nearest of them.
    """
    n = len(transitions) - 1
    before, after = np.zeros(n + 1, np.float32), np.zeros(n + 1, np.float32)
    for at in range(n):
        before[at + 1] = before[at] + arrivals[at]
        after[n - 1 - at] = after[n - at] + arrivals[n - 1 - at]
    out[:] = 0
    for i in range(n + 1):
        start, stop = _band(i, n, reach)
        last_behind, weight = max(start - 1, 0), state[i]
        total = transitions[i, last_behind] * before[start] + transitions[i, stop] * after[stop]
        for k in range(np.uint64(start), np.uint64(stop)):
            total += transitions[i, k] * arrivals[k]
            counts[i, k] += weight * arrivals[k]
        counts[i, last_behind] += weight * before[start]
        counts[i, stop] += weight * after[stop]
        out[i] = total
