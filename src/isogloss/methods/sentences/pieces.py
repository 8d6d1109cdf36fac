"""What is trained on: pairs cut into short pieces along their links, in batches of like pieces."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from isogloss.aligners.links import Links
from isogloss.core.arrays import Floats, Ints, owners_of, starts_of, unit_rows
from isogloss.corpus.encoded import Bitext
from isogloss.methods.sentences.products import product
from isogloss.methods.sentences.schedule import Schedule
from isogloss.vectors.neighbours import row_blocks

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


def batches_by_step(
    first: csr_array,
    second: csr_array,
    vectors: Floats,
    schedule: Schedule,
    random: np.random.Generator,
) -> Iterator[list[Ints]]:
    """Deal the rows of both sides' counts into batches, and yield those of each step."""
    whole = np.flatnonzero((np.diff(first.indptr) > 0) & (np.diff(second.indptr) > 0))
    if len(whole) < 2:
        return
    together = round(schedule.batches_in_step)
    for pool in np.array_split(random.permutation(whole), len(whole) // _POOL + 1):
        ordered = pool[_order_by_subject(first[pool], vectors, schedule.clusters)]
        batches = np.array_split(ordered, len(pool) // round(schedule.batch_pieces) + 1)
        for start in range(0, len(batches), together):
            yield batches[start : start + together]


def _order_by_subject(counts: csr_array, vectors: Floats, clusters: float) -> Ints:
    """Put like rows of the counts side by side, so that a batch holds hard negatives."""
    sums = product(counts, vectors)
    centres = unit_rows(sums[: int(len(sums) * clusters) + 1])
    nearest = [
        (sums[rows] @ centres.T).argmax(axis=1) for rows in row_blocks(len(sums), len(centres))
    ]
    return np.argsort(np.concatenate(nearest), kind="stable")
