"""CBOW on the skip-gram kernel's parts: the weighted mean of a window predicts its centre."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import float32, leaf_kernel
from isogloss.core.simd import Emitter, Lanes, Matrix, Value, routine
from isogloss.methods.skipgram.block_step import Listed
from isogloss.methods.skipgram.blocks import BAND_TOKENS, Positives, most_contexts
from isogloss.methods.skipgram.gradient import TALLY_SIZE, to_gradient
from isogloss.methods.skipgram.layout import (
    SIZE,
    Drawn,
    Layout,
    empty_layout,
    restart,
    weigh_windows,
    word_list,
)
from isogloss.methods.skipgram.noise import Batch, Negatives
from isogloss.methods.skipgram.operands import gather_along, transpose
from isogloss.methods.skipgram.products import multiply
from isogloss.methods.skipgram.rows import scatter, workspace
from isogloss.methods.skipgram.update import Step, Tables


class _Buffers(NamedTuple):
    """Room for a block. It has a row for each token, whose targets are the negatives and itself."""

    targets: Any
    shares: Any
    """Of each context in a token's mean."""
    labels: Any
    ones: Any
    scores: Any
    transposed: Any
    inputs: Any
    outputs: Any
    means: Any
    mean_steps: Any
    steps: Any


def cbow_update(batches: Sequence[Batch], tables: Tables, step: Step) -> Floats:
    """Train CBOW in place, on texts that have no second sentence, and return the tally.

    A token has one target, not a window of them, so a negative can take its own step.
    """
    (table_rows, dim), tally = tables.outputs.shape, np.zeros(TALLY_SIZE)
    no_negatives = Drawn(np.zeros((1, 0), np.int64), np.zeros((1, 2, 0), np.float32))
    for positives, negatives in batches:
        tokens = np.arange(len(positives.rows))
        most = BAND_TOKENS + negatives.contexts.rows.shape[1]
        most = max(most, most_contexts(positives, step.window))
        layout = empty_layout(BAND_TOKENS, most, max(table_rows, len(tokens)))
        shares, labels, ones, scores = (workspace(BAND_TOKENS, most) for _ in range(4))
        vectors = (workspace(most, dim) for _ in range(5))
        targets, transposed = word_list(most, table_rows), workspace(dim, most)
        buffers = _Buffers(targets, shares, labels, ones + 1, scores, transposed, *vectors)
        settings = step.lanes, step.window, step.negative, float32(step.rate)
        texts = positives, tokens, negatives, no_negatives
        _train_blocks(*settings, *texts, tables, layout, buffers, tally)
    return tally


@leaf_kernel
def _train_blocks(
    lanes: Lanes,
    window: int,
    negative: int,
    rate: float,
    positives: Positives,
    tokens: Ints,
    negatives: Negatives,
    no_negatives: Drawn,
    tables: Tables,
    layout: Layout,
    buffers: _Buffers,
    tally: Floats,
) -> None:
    centres, contexts, targets = layout.centres, layout.contexts, buffers.targets
    for block, draw in enumerate(negatives.draws):
        restart(centres, no_negatives, 0, negative, True)
        restart(contexts, no_negatives, 0, negative, True)
        restart(targets, negatives.contexts, draw, negative, True)
        weigh_windows(positives, tokens, block, window, layout)
        for row in range(centres.marks[SIZE]):
            targets.rows[targets.marks[SIZE]] = positives.rows[centres.rows[row]]
            buffers.labels[row, targets.marks[SIZE]] = 1
            targets.marks[SIZE] += 1
            for column in range(contexts.marks[SIZE]):
                buffers.shares[row, column] = layout.weights[row, column] / centres.masses[0, row]
        _take_step(lanes, tables, layout, buffers, rate, tally)
        layout.weights[: centres.marks[SIZE], : contexts.marks[SIZE]] = 0


@routine
def _take_step(
    emit: Emitter, tables: Any, layout: Any, buffers: _Buffers, rate: Value, tally: Matrix
) -> None:
    contexts, targets = (
        Listed(tables.inputs, layout.contexts),
        Listed(tables.outputs, buffers.targets),
    )
    tokens, dim, one = layout.centres.marks.item(SIZE), tables.inputs.shape[1], emit.number(1)
    inputs, outputs = buffers.inputs[: contexts.size, :dim], buffers.outputs[: targets.size, :dim]
    means, mean_steps = buffers.means[:tokens, :dim], buffers.mean_steps[:tokens, :dim]
    scores = buffers.scores[:tokens, : targets.size]

    def product(left: Matrix, right: Matrix, scale: Value, out: Matrix, ahead: Matrix) -> None:
        multiply(emit, left, right, right.shape[0], scale, out, targets.table, ahead)

    nothing = targets.new[targets.size :]
    gather_along(emit, contexts.table, contexts.new, one, inputs)
    product(buffers.shares, inputs, one, means, targets.new)
    gather_along(emit, targets.table, targets.new, one, outputs)
    transpose(emit, outputs, buffers.transposed)
    product(means, buffers.transposed[:dim], one, scores, nothing)
    to_gradient(emit, scores, buffers.labels, buffers.ones, targets.shares, tally)
    product(scores, outputs, one, mean_steps, nothing)
    # As in word2vec, each context word takes the mean's whole step, not its share of it.
    for moved, weights, vectors in (
        (contexts, layout.weights, mean_steps),
        (targets, scores, means),
    ):
        steps = buffers.steps[: moved.size, :dim]
        product(weights.transposed(), vectors, rate, steps, nothing)
        scatter(emit, moved.table, moved.new, steps, tally)
