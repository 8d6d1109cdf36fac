"""Where to look: a band around a chain of sentence pairs that share rare words."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, Ints, ranks_within
from isogloss.core.jit import kernel
from isogloss.pairing.lattice import Band

CELLS_PER_SENTENCE = 45
"""How many coincidences of rare words are looked at. It keeps the time linear."""
_CANDIDATES = 2
SLACK, MARGIN = 3, 3
"""The band spans this many anchors on either side, lest one be wrong, and then these sentences."""


def coincidences(
    first: csr_array, second: csr_array, links: csr_array
) -> tuple[Ints, Ints, Floats]:
    """The best few pairs for each sentence, and their scores, from sentences by units."""
    pairs = links.tocoo()
    cells = first.sum(axis=0)[pairs.row] * second.sum(axis=0)[pairs.col]
    order = np.argsort(cells, kind="stable")
    kept = order[np.cumsum(cells[order]) <= CELLS_PER_SENTENCE * (first.shape[0] + second.shape[0])]
    rarities = np.log1p(min(first.shape[0], second.shape[0]) / np.sqrt(np.maximum(cells[kept], 1)))
    rare = csr_array((pairs.data[kept] * rarities, (pairs.row[kept], pairs.col[kept])), links.shape)
    found = (first @ rare @ second.T).tocoo()
    is_best = ranks_within(found.row, -found.data) < _CANDIDATES
    is_best &= ranks_within(found.col, -found.data) < _CANDIDATES
    return found.row[is_best], found.col[is_best], found.data[is_best]


def heaviest_chain(rows: Ints, columns: Ints, weights: Floats) -> tuple[Ints, Ints]:
    """Of points that rise in both coordinates."""
    order = np.lexsort((-columns, rows))
    chosen = order[_chain(columns[order].astype(np.int64), weights[order].astype(np.float64))]
    return rows[chosen], columns[chosen]


@kernel
def _chain(columns: Ints, weights: Floats) -> Ints:
    # A Fenwick tree over the columns, of the points that end the heaviest chains.
    tree = np.full(columns.max() + 2 if len(columns) else 1, -1)
    totals, previous = np.zeros(len(columns) + 1), np.full(len(columns), -1)
    for point in range(len(columns)):
        at = columns[point]
        while at > 0:
            if totals[tree[at]] > totals[previous[point]]:
                previous[point] = tree[at]
            at -= at & -at
        totals[point], at = totals[previous[point]] + weights[point], columns[point] + 1
        while at < len(tree):
            if totals[point] > totals[tree[at]]:
                tree[at] = point
            at += at & -at
    chosen, last = [0][:0], int(np.argmax(totals))
    while 0 <= last < len(columns):
        chosen.append(last)
        last = previous[last]
    return np.array(chosen[::-1], np.int64)


def band_around(rows: Ints, columns: Ints, documents: tuple[Ints, Ints], reach: int) -> Band:
    """Within `reach` of the chain. `documents` holds where each side's documents begin."""
    lows, highs = (
        np.full(documents[0][-1] + 1, documents[1][-1]),
        np.zeros(documents[0][-1] + 1, int),
    )
    for (top, bottom), (left, right) in zip(*map(pairwise, documents), strict=True):
        own = slice(*np.searchsorted(rows, (top, bottom)))
        down = np.concatenate([[top], rows[own] + 0.5, [bottom]])
        across = np.concatenate([[left], columns[own], [right]])
        nodes = np.arange(top, bottom + 1)
        after = np.searchsorted(down, nodes)
        low = across[np.maximum(after - SLACK, 0)]
        high = across[np.minimum(after + SLACK - 1, len(across) - 1)] + 1
        line = [np.interp(nodes + step, down, across).astype(int) for step in (-1, 1)]
        low, high = np.maximum(low, line[0] - reach), np.minimum(high, line[1] + reach)
        # The margin goes both ways, so that a gap may begin a few sentences early or late.
        low = low[np.maximum(nodes - top - MARGIN, 0)]
        high = high[np.minimum(nodes - top + MARGIN, bottom - top)]
        lows[nodes] = np.minimum(lows[nodes], np.maximum(low, left))
        highs[nodes] = np.maximum(highs[nodes], np.minimum(high, right) + 1)
    return Band.between(lows, highs)
