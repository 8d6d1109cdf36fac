"""From the posteriors of both directions to shared link counts, and to links."""

import numpy as np

from isogloss.aligners.jumps import Grids
from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel

_NEGLIGIBLE = np.float32(1e-6)


@kernel
def agreed_counts(entries: Ints, forward: Floats, reverse: Floats, size: int) -> Floats:
    """For each entry, how often both directions are expected to link it (Liang et al. 2006)."""
    counts = np.zeros(size, np.float32)
    for cell, entry in enumerate(entries):
        if min(forward[cell], reverse[cell]) > _NEGLIGIBLE:
            counts[entry] += forward[cell] * reverse[cell]
    return counts


@kernel
def best_picks(grids: Grids, scores: Floats, threshold: float) -> tuple[Ints, Floats]:
    """Each picking token's best position and its score, or -1 if none passes `threshold`."""
    tokens = grids.picking_starts[-1]
    picks, best = np.full(tokens, -1, np.int32), np.full(tokens, threshold, np.float32)
    for pair in range(len(grids.cell_starts) - 1):
        steps = grids.picking_starts[pair + 1] - grids.picking_starts[pair]
        n = grids.picked_starts[pair + 1] - grids.picked_starts[pair]
        step, stride = (1, steps) if grids.transposed else (n, 1)
        for j in range(steps):
            token, start = grids.picking_starts[pair] + j, grids.cell_starts[pair] + j * step
            for i in range(n):
                score = scores[np.uint64(start + i * stride)]
                if score > best[token]:
                    picks[token], best[token] = i, score
    return picks, best
