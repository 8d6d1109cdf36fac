"""Narrows the search to a band around a chain of sentence pairs that share rare words."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, Ints, ranks_within
from isogloss.core.jit import kernel
from isogloss.pairing.lattice import Band

_CELLS_PER_SENTENCE = 45
"""How many co-occurrences of rare words are looked at. It keeps the time linear."""
_CANDIDATES_PER_SENTENCE = 2
_ANCHOR_SLACK = 3
"""The band spans this many anchors on either side, in case one is wrong."""
_SENTENCE_MARGIN = 3
"""A gap may begin this many sentences earlier or later than the anchors say."""


def candidate_anchors(
    first: csr_array, second: csr_array, links: csr_array
) -> tuple[Ints, Ints, Floats]:
    """Return the rows, columns and scores of the sentence pairs that share most rare links.

    `first` and `second` say which units each sentence has.
    """
    pairs, sizes = links.tocoo(), (first.shape[0], second.shape[0])
    cells = first.sum(axis=0)[pairs.row] * second.sum(axis=0)[pairs.col]
    order = np.argsort(cells, kind="stable")
    kept = order[np.cumsum(cells[order]) <= _CELLS_PER_SENTENCE * sum(sizes)]
    rarities = np.log1p(min(sizes) / np.sqrt(np.maximum(cells[kept], 1)))
    rare = csr_array((pairs.data[kept] * rarities, (pairs.row[kept], pairs.col[kept])), links.shape)
    scores = (first @ rare @ second.T).tocoo()
    is_best = ranks_within(scores.row, -scores.data) < _CANDIDATES_PER_SENTENCE
    is_best &= ranks_within(scores.col, -scores.data) < _CANDIDATES_PER_SENTENCE
    return scores.row[is_best], scores.col[is_best], scores.data[is_best]


def heaviest_chain(rows: Ints, columns: Ints, weights: Floats) -> tuple[Ints, Ints]:
    """Choose the points that rise in both coordinates and have the greatest total weight."""
    order = np.lexsort((-columns, rows))
    chain = _heaviest_rising(columns[order].astype(np.int64), weights[order].astype(np.float64))
    return rows[order[chain]], columns[order[chain]]


@kernel
def _heaviest_rising(columns: Ints, weights: Floats) -> Ints:
    # A Fenwick tree over the columns, of the points that end the heaviest chains.
    tree = np.full(columns.max() + 2 if len(columns) else 1, -1)
    totals, previous = np.zeros(len(columns) + 1), np.full(len(columns), -1)
    for point in range(len(columns)):
        node = columns[point]
        while node > 0:
            if totals[tree[node]] > totals[previous[point]]:
                previous[point] = tree[node]
            node -= node & -node
        totals[point] = totals[previous[point]] + weights[point]
        node = columns[point] + 1
        while node < len(tree):
            if totals[point] > totals[tree[node]]:
                tree[node] = point
            node += node & -node
    chain = []
    last = int(np.argmax(totals))
    while 0 <= last < len(columns):
        chain.append(last)
        last = previous[last]
    return np.array(chain[::-1], np.int64)


def band_around(rows: Ints, columns: Ints, document_starts: tuple[Ints, Ints], reach: int) -> Band:
    """Make the band that follows a chain of anchors, at most `reach` sentences from it."""
    height, width = (starts[-1] for starts in document_starts)
    lows, highs = np.full(height + 1, width), np.zeros(height + 1, int)
    for (top, bottom), (left, right) in zip(*map(pairwise, document_starts), strict=True):
        in_document = slice(*np.searchsorted(rows, (top, bottom)))
        chain_rows = np.concatenate([[top], rows[in_document] + 0.5, [bottom]])
        chain_columns = np.concatenate([[left], columns[in_document], [right]])
        nodes = np.arange(top, bottom + 1)
        next_anchor = np.searchsorted(chain_rows, nodes)
        low = chain_columns.take(next_anchor - _ANCHOR_SLACK, mode="clip")
        high = chain_columns.take(next_anchor + _ANCHOR_SLACK - 1, mode="clip") + 1
        low = np.maximum(low, np.interp(nodes - 1, chain_rows, chain_columns).astype(int) - reach)
        high = np.minimum(high, np.interp(nodes + 1, chain_rows, chain_columns).astype(int) + reach)
        low = low.take(nodes - top - _SENTENCE_MARGIN, mode="clip")
        high = high.take(nodes - top + _SENTENCE_MARGIN, mode="clip")
        lows[nodes] = np.minimum(lows[nodes], np.maximum(low, left))
        highs[nodes] = np.maximum(highs[nodes], np.minimum(high, right) + 1)
    return Band.between(lows, highs)
