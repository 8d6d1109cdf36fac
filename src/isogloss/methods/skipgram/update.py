"""The kernel: lays out each block of a batch, and takes its gradient step."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats
from isogloss.core.jit import float32, leaf_kernel
from isogloss.core.simd import Lanes
from isogloss.methods.skipgram.block_step import Buffers, buffers_for, take_step
from isogloss.methods.skipgram.blocks import Positives, block_tokens, most_contexts
from isogloss.methods.skipgram.gradient import TALLY_SIZE, TERMS
from isogloss.methods.skipgram.layout import SIZE, Layout, empty_layout, restart, weigh_windows
from isogloss.methods.skipgram.noise import Batch, Negatives
from isogloss.methods.skipgram.operands import FLOATS


class Tables(NamedTuple):
    """word2vec's input and output vectors, padded to a whole number of CPU vectors."""

    inputs: Floats
    outputs: Floats


class Step(NamedTuple):
    """The settings of a gradient step."""

    lanes: Lanes
    window: int
    negative: int
    rate: float
    operands: str = FLOATS


Update = Callable[[Sequence[Batch], Tables, Step], Floats]
"""Trains on a shard's batches in place, and returns the kernel's tally."""


def skip_gram(batch: Batch, tables: Tables, step: Step) -> Floats:
    """Train on every block of a batch in place, and return the tally."""
    (positives, negatives), (table_rows, dim) = batch, tables.outputs.shape
    rows = negatives.centres.rows.shape[1] + block_tokens(positives).max(initial=0)
    contexts = min(most_contexts(positives, step.window), table_rows)
    columns = negatives.contexts.rows.shape[1] + contexts
    layout, coming = (empty_layout(rows, columns, table_rows) for _ in range(2))
    buffers, tally = buffers_for(rows, columns, dim, step.operands), np.zeros(TALLY_SIZE)
    settings = step.lanes, step.window, step.negative, float32(step.rate)
    _train_blocks(*settings, positives, negatives, tables, layout, coming, buffers, tally)
    return tally


@leaf_kernel
def _train_blocks(
    lanes: Lanes,
    window: int,
    negative: int,
    rate: float,
    positives: Positives,
    negatives: Negatives,
    tables: Tables,
    layout: Layout,
    coming: Layout,
    buffers: Buffers,
    tally: Floats,
) -> None:
    draws = negatives.draws
    top, left = negatives.centres.rows.shape[1], negatives.contexts.rows.shape[1]
    for block in range(len(draws) + 1):
        # A block is laid out one turn early, so that its rows can be prefetched.
        if block < len(draws):
            is_new, contexts = block == 0 or draws[block] != draws[block - 1], coming.contexts
            restart(coming.centres, negatives.centres, draws[block], negative, is_new)
            restart(contexts, negatives.contexts, draws[block], negative, is_new)
            weigh_windows(positives, positives.rows, block, window, coming)
            for column in range(left, contexts.marks[SIZE]):
                for half in range(2):
                    contexts.masses[half, column] *= negatives.odds[contexts.rows[column]]
            rows, columns = coming.centres.marks[SIZE] - top, contexts.marks[SIZE] - left
            tally[TERMS] += 3 * rows * columns + 2 * (rows * left + columns * top)
        if block:
            take_step(lanes, tables, layout, coming, buffers, rate, block % 2 == 1, tally)
        layout, coming = coming, layout
