"""Candidate pairs by the ratio margin of Artetxe and Schwenk 2019."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.core.mapped import release_pages
from isogloss.core.progress import Stage
from isogloss.run import Run
from isogloss.vectors.large_sets import EXACT_UP_TO, QuantisedVectors
from isogloss.vectors.neighbours import best_columns, row_blocks

NEIGHBOURS = 4
"""The paper's k: a pair's margin is its cosine over the mean cosine of so many neighbours."""
CANDIDATES = 3
"""So many of a text's neighbours are judged."""
LEAST_MARGIN = 0.95
USUAL_COSINE = 0.25
"""That of a text's nearest unrelated texts. It stands in where a pile is too small to have any."""

# An approximate search probes a share of the vectors, and its shortlist is then scored exactly.
_PROBED_SHARE = 0.04
_FEWEST_PROBED = 20_000
_SHORTLIST = 16


class CandidatePairs(NamedTuple):
    firsts: Ints
    seconds: Ints
    margins: Floats
    cosines: Floats


def find_candidates(first: Floats, second: Floats, run: Run) -> CandidatePairs:
    """Pair each text's vector with its nearest in the other pile."""
    with run.stage("Searching", len(first) + len(second)) as stage:
        forward_rows, forward_cosines = _search(first, second, run, stage)
        backward_rows, backward_cosines = _search(second, first, run, stage)
    forward, backward = forward_rows[:, :CANDIDATES], backward_rows[:, :CANDIDATES]
    firsts = np.append(np.repeat(np.arange(len(first)), forward.shape[1]), backward)
    seconds = np.append(forward, np.repeat(np.arange(len(second)), backward.shape[1]))
    cosines = np.append(forward_cosines[:, :CANDIDATES], backward_cosines[:, :CANDIDATES])
    crowding = _mean_cosine(forward_cosines)[firsts] + _mean_cosine(backward_cosines)[seconds]
    margins = 2 * cosines / crowding
    likely = np.flatnonzero(margins >= LEAST_MARGIN)
    _, distinct = np.unique((firsts * len(second) + seconds)[likely], return_index=True)
    kept = likely[distinct]
    return CandidatePairs(firsts[kept], seconds[kept], margins[kept], cosines[kept])


def _mean_cosine(cosines: Floats) -> Floats:
    return np.maximum(cosines - USUAL_COSINE, 0).sum(axis=1) / NEIGHBOURS + USUAL_COSINE


def _search(queries: Floats, others: Floats, run: Run, stage: Stage) -> tuple[Ints, Floats]:
    """Give the rows of each query's nearest neighbours, and their cosines."""
    blocks = []
    for block in _search_blocks(queries, others, run):
        blocks.append(block)
        stage.advance(len(block[0]))
    release_pages()
    rows, cosines = zip(*blocks, strict=True)
    return np.concatenate(rows), np.concatenate(cosines)


def _search_blocks(queries: Floats, others: Floats, run: Run) -> Iterator[tuple[Ints, Floats]]:
    if len(queries) * len(others) <= EXACT_UP_TO**2 * 10 or len(others) <= EXACT_UP_TO:
        table = others.astype(np.float32)
        for block in row_blocks(len(queries), len(others)):
            yield best_columns(queries[block].astype(np.float32) @ table.T, NEIGHBOURS)
        return
    threads = run.executor.local.threads
    quantised = QuantisedVectors.build(others, threads)
    share = max(_PROBED_SHARE, _FEWEST_PROBED / len(others))
    for block in row_blocks(*queries.shape):
        vectors = queries[block].astype(np.float32)
        rows, _ = quantised.nearest(vectors, _SHORTLIST, share, threads)
        parts = ((vectors[part], rows[part]) for part in row_blocks(len(rows), _SHORTLIST * 1000))
        yield from run.executor.local.map(_rescore, parts, others)


def _rescore(shortlist: tuple[Floats, Ints], others: Floats) -> tuple[Ints, Floats]:
    queries, rows = shortlist
    products = others[rows].astype(np.float32) @ queries[:, :, None]
    places, cosines = best_columns(np.where(rows < 0, -1, products[:, :, 0]), NEIGHBOURS)
    return np.take_along_axis(rows.clip(0), places, axis=1), cosines
