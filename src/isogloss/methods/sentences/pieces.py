"""What is trained on: pairs cut into short pieces along their links, in batches of like pieces."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from isogloss.aligners.links import Links
from isogloss.core.arrays import Floats, Ints, owners_of, starts_of, unit_rows
from isogloss.corpus.encoded import Bitext
from isogloss.methods.sentences.products import product

BATCH = 512
_POOL = 32_768
"""The pieces that are clustered at a time."""


def cut_pairs(
    bitext: Bitext, links: Links, piece_tokens: int, random: np.random.Generator
) -> tuple[int, list[tuple[Ints, Ints]]]:
    """Cut the pairs up. Give the number of pieces, and each side's piece and word by token."""
    first, second = bitext.first, bitext.second
    lengths, pairs = first.lengths(), owners_of(first.starts)
    sizes = np.maximum(lengths // piece_tokens, 1)
    starts, shifts = starts_of(sizes), random.uniform(-0.4, 0.4, len(sizes))
    places = (np.arange(len(pairs)) - first.starts[pairs]) * sizes[pairs] / lengths[pairs]
    of_first = starts[pairs] + np.clip((places + shifts[pairs]).astype(int), 0, sizes[pairs] - 1)

    # A token without a link goes with the one before it.
    linked, of_second = owners_of(links.starts), np.full(len(second.tokens), -1)
    of_second[second.starts[:-1][lengths > 0]] = starts[:-1][lengths > 0]
    of_second[second.starts[linked] + links.second] = of_first[first.starts[linked] + links.first]
    last_linked = np.maximum.accumulate(np.arange(len(of_second)) * (of_second >= 0))
    return int(starts[-1]), [(of_first, first.tokens), (of_second[last_linked], second.tokens)]


def batches(
    first: csr_array,
    second: csr_array,
    vectors: Floats,
    clusters: float,
    random: np.random.Generator,
) -> Iterator[Ints]:
    """Group the rows of the counts by subject, so that a batch holds hard negatives."""
    whole = np.flatnonzero((np.diff(first.indptr) > 0) & (np.diff(second.indptr) > 0))
    for pool in np.array_split(random.permutation(whole), len(whole) // _POOL + 1):
        sums = unit_rows(product(first[pool], vectors))
        centres = sums[: int(len(pool) * clusters) + 1]
        nearest = (sums @ centres.T).argmax(axis=1) if len(pool) else pool
        yield from np.array_split(pool[np.argsort(nearest, kind="stable")], len(pool) // BATCH + 1)
