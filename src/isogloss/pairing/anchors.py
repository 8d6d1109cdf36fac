"""Narrows the search to a band around a chain of sentence pairs that share rare words."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, Ints, owners_of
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
    scores = first @ rare @ second.T
    best = _best_of_rows(scores).minimum(_best_of_rows(scores.T.tocsr()).T).tocoo()
    return best.row, best.col, best.data


def _best_of_rows(scores: csr_array) -> csr_array:
    """Keep the few greatest scores of each row. Of equal ones, the first are kept."""
    rows, others = owners_of(scores.indptr), scores.copy()
    for _ in range(_CANDIDATES_PER_SENTENCE):
        greatest = np.zeros(scores.shape[0], scores.dtype)
        np.maximum.at(greatest, rows, others.data)
        places = np.flatnonzero(others.data == greatest[rows])
        others.data[places[np.diff(rows[places], prepend=-1) > 0]] = 0
    return scores - others


def heaviest_chain(rows: Ints, columns: Ints, weights: Floats) -> tuple[Ints, Ints]:
    """Choose the points that rise in both coordinates and have the greatest total weight."""
    order = np.lexsort((-columns, rows))
    # The best chains so far, each heavier than those that end in an earlier column.
    ends, totals, lasts = [-1], [0.0], [-1]
    previous = []
    for point, (column, weight) in enumerate(
        zip(columns[order].tolist(), weights[order].tolist(), strict=True)
    ):
        place = bisect_left(ends, column)
        previous.append(lasts[place - 1])
        total = totals[place - 1] + weight
        if total > totals[bisect_right(ends, column) - 1]:
            beaten = slice(place, bisect_right(totals, total))
            ends[beaten], totals[beaten], lasts[beaten] = [column], [total], [point]
    chain = [lasts[-1]]
    while chain[-1] >= 0:
        chain.append(previous[chain[-1]])
    points = order[chain[-2::-1]]
    return rows[points], columns[points]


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
