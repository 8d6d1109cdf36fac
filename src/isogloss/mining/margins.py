"""Candidate pairs by the ratio margin of Artetxe and Schwenk 2019."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.core.mapped import release_pages
from isogloss.run import Run
from isogloss.vectors.large_sets import EXACT_UP_TO, Cells
from isogloss.vectors.neighbours import best_columns, row_blocks

NEIGHBOURS, CANDIDATES, LEAST_MARGIN = 4, 3, 0.95
USUAL_COSINE = 0.25
"""Of a text's nearest strangers. It stands in where a pile is too small to have as near ones."""
_SHORTLIST, _PROBED_SHARE, _PROBED_VECTORS = 16, 0.04, 20_000


class Candidates(NamedTuple):
    firsts: Ints
    seconds: Ints
    margins: Floats
    cosines: Floats


def _nearest(queries: Floats, others: Floats, run: Run) -> Iterator[tuple[Ints, Floats]]:
    if len(queries) * len(others) <= EXACT_UP_TO**2 * 10 or len(others) <= EXACT_UP_TO:
        table = others.astype(np.float32)
        for block in row_blocks(len(queries), len(others)):
            yield best_columns(queries[block].astype(np.float32) @ table.T, NEIGHBOURS)
        return
    threads = run.executor.local.threads
    cells, share = Cells.of(others, threads), max(_PROBED_SHARE, _PROBED_VECTORS / len(others))
    for block in row_blocks(*queries.shape):
        own = queries[block].astype(np.float32)
        rows, _ = cells.nearest(own, _SHORTLIST, share, threads)
        parts = ((own[part], rows[part]) for part in row_blocks(len(own), _SHORTLIST * 1000))
        yield from run.executor.local.map(_exactly, parts, others)


def _exactly(shortlist: tuple[Floats, Ints], others: Floats) -> tuple[Ints, Floats]:
    queries, rows = shortlist
    products = others[rows].astype(np.float32) @ queries[:, :, None]
    places, cosines = best_columns(np.where(rows < 0, -1, products[:, :, 0]), NEIGHBOURS)
    return np.take_along_axis(rows.clip(0), places, axis=1), cosines


def candidates(first: Floats, second: Floats, run: Run) -> Candidates:
    """Each text's nearest in the other pile, in order."""
    found = []
    with run.stage("Searching", len(first) + len(second)) as stage:
        for queries, others in ((first, second), (second, first)):
            blocks = []
            for block in _nearest(queries, others, run):
                blocks.append(block)
                stage.advance(len(block[0]))
            found.append(list(map(np.concatenate, zip(*blocks, strict=True))))
            release_pages()
    crowding = [
        (np.maximum(own - USUAL_COSINE, 0).sum(axis=1) / NEIGHBOURS + USUAL_COSINE)
        for _, own in found
    ]
    (seconds, forward), (firsts, backward) = (
        [own[:, :CANDIDATES] for own in side] for side in found
    )
    firsts = np.append(np.repeat(np.arange(len(first)), seconds.shape[1]), firsts)
    seconds = np.append(seconds, np.repeat(np.arange(len(second)), backward.shape[1]))
    cosines = np.append(forward, backward)
    margins = 2 * cosines / (crowding[0][firsts] + crowding[1][seconds])
    likely = np.flatnonzero(margins >= LEAST_MARGIN)
    _, distinct = np.unique((firsts * len(second) + seconds)[likely], return_index=True)
    return Candidates(*(own[likely[distinct]] for own in (firsts, seconds, margins, cosines)))
