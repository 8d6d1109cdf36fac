"""CBOW on the skip-gram kernel's parts: the weighted mean of a window predicts its centre."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import float32, int64, kernel
from isogloss.methods.skipgram.blocks import (
    BAND_TOKENS,
    BlockSpan,
    Positives,
    Side,
    WordList,
    add_window,
    clear,
    enlist,
    span_of,
    word_list,
)
from isogloss.methods.skipgram.layout import zero_weights
from isogloss.methods.skipgram.noise import Batch
from isogloss.methods.skipgram.products import DOT_COLUMNS, dot_products, weighted_sums
from isogloss.methods.skipgram.rows import aligned_zeros, gather, scatter
from isogloss.methods.skipgram.update import (
    MAX_STEP,
    STEPS,
    TALLY_SIZE,
    Step,
    Tables,
    to_gradient,
)


class BlockRows(NamedTuple):
    """Room for some words of a block, with their vectors and their gradient steps."""

    words: WordList
    vectors: Floats
    steps: Floats


def _block_rows(size: int, tables: Tables) -> BlockRows:
    table_rows, columns = tables.outputs.shape
    vectors, steps = aligned_zeros(size, columns), aligned_zeros(size, columns)
    return BlockRows(word_list(size, table_rows), vectors, steps)


@kernel
def _first_rows(block: BlockRows, count: int) -> tuple[Ints, Floats, Floats]:
    return block.words.rows[:count], block.vectors[:count], block.steps[:count]


def cbow_update(batches: Sequence[Batch], tables: Tables, step: Step) -> Floats:
    """Train CBOW in place, on texts that have no second sentence, and return the tally.

    A token has one target, not a window of them, so a negative can take its own step.
    """
    shared = batches[0].negatives.split
    tally, most = np.zeros(TALLY_SIZE), BAND_TOKENS + 2 * step.window + shared + DOT_COLUMNS
    contexts, means, targets = (_block_rows(most, tables) for _ in range(3))
    matrices = np.zeros((3, BAND_TOKENS * most), np.float32)
    for positives, negatives in batches:
        buffers = contexts, means, targets
        _train_blocks(positives, negatives.contexts, tables, step, buffers, matrices, tally)
    return tally


@kernel
def _train_blocks(
    positives: Positives,
    negatives: Ints,
    tables: Tables,
    step: Step,
    buffers: tuple[BlockRows, BlockRows, BlockRows],
    matrices: Floats,
    tally: Floats,
) -> None:
    side, lanes, limit, block = positives.sides[0], step.lanes, float32(MAX_STEP), 0
    totals, shared = np.empty(BAND_TOKENS, np.float32), negatives.shape[1]
    for text, bands in enumerate(positives.bands):
        for band in range(bands):
            span = span_of(side.starts, text, band, bands)
            size = span.stop - span.start
            windows, context_count = _mean_windows(
                side, span, step.window, buffers[0], matrices[0], totals
            )
            contexts, inputs, input_steps = _first_rows(buffers[0], context_count)
            _, means, mean_steps = _first_rows(buffers[1], size)
            targets, outputs, output_steps = _first_rows(buffers[2], size + shared)
            weights = zero_weights(matrices[1], size, len(targets))
            for row in range(size):
                targets[row], weights[row, row] = side.rows[span.start + row], 1
                weights[row, size : len(targets)] = -step.negative / shared
            for offset, negative in enumerate(negatives[block]):
                targets[size + offset] = negative
            block += 1

            gather(lanes, tables.inputs, contexts, inputs)
            weighted_sums(lanes, windows, inputs, means, tables.outputs, targets)
            gather(lanes, tables.outputs, targets, outputs)
            scores = matrices[2, : weights.size].reshape(weights.shape)
            dot_products(lanes, means, outputs, scores, tables.outputs, targets)
            to_gradient(scores.ravel(), weights.ravel(), float32(step.rate), tally)
            weighted_sums(lanes, scores, outputs, mean_steps, tables.outputs, targets)
            weighted_sums(lanes, scores.T, means, output_steps, tables.outputs, targets)
            # As in word2vec, each context word takes the mean's whole step, not its share of it.
            for row in range(size):
                _scale(windows[row], totals[row])
            weighted_sums(lanes, windows.T, mean_steps, input_steps, tables.inputs, contexts)
            scatter(lanes, tables.inputs, contexts, input_steps, limit, tally[STEPS:])
            scatter(lanes, tables.outputs, targets, output_steps, limit, tally[STEPS:])


@kernel
def _mean_windows(
    side: Side, span: BlockSpan, window: int, contexts: BlockRows, space: Floats, totals: Floats
) -> tuple[Floats, int]:
    """List the band's context words, and give each token weights on them that add up to 1."""
    near = max(span.start - window, span.sentence_start)
    count = enlist(
        contexts.words, int64(0), side.rows, near, min(span.stop + window, span.sentence_stop)
    )
    windows = zero_weights(space, span.stop - span.start, count)
    for row in range(len(windows)):
        place = float(span.start + row - span.sentence_start)
        totals[row] = add_window(
            windows, row, contexts.words.places, side.rows, span, place, 1.0, window, True
        )
        _scale(windows[row], float32(1 / totals[row]))
    clear(contexts.words, count)
    return windows, count


@kernel
def _scale(values: Floats, factor: float) -> None:
    for place in range(len(values)):
        values[place] *= factor
