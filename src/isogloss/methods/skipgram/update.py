"""The kernel: for each block, gather its rows, weigh its contexts, take the gradient, scatter."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import float32, int64, kernel, uint64
from isogloss.core.simd import Lanes
from isogloss.methods.skipgram.blocks import (
    BAND_TOKENS,
    Batch,
    BlockSpan,
    WordList,
    clear,
    enlist,
    enlist_contexts,
    fill_weights,
    span_of,
)
from isogloss.methods.skipgram.products import DOT_COLUMNS, dot_products, weighted_sums
from isogloss.methods.skipgram.rows import aligned_zeros, gather, scatter

MAX_STEP = 0.6
"""A row's step from one block is clipped to this length; frequent words diverge without it."""


class Tables(NamedTuple):
    """word2vec's input and output vectors, padded to a whole number of CPU vectors."""

    inputs: Floats
    outputs: Floats


class Step(NamedTuple):
    lanes: Lanes
    window: int
    negative: int
    rate: float


Update = Callable[[Sequence[Batch], Tables, Step], Floats]
"""Trains on a shard's batches in place, and returns the kernel's tally."""


class BlockRows(NamedTuple):
    words: WordList
    vectors: Floats
    steps: Floats


class Buffers(NamedTuple):
    centres: BlockRows
    contexts: BlockRows
    weights: Floats
    scores: Floats
    masses: Floats
    coming: Ints


MISFIT, WEIGHT, CELLS = range(3)
"""A tally: a lower bound on the weighted loss, the total weight, and the scores computed."""


def block_rows(size: int, tables: Tables) -> BlockRows:
    table_rows, columns = tables.outputs.shape
    words = WordList(np.empty(size, np.int64), np.full(table_rows, -1, np.int32))
    return BlockRows(words, aligned_zeros(size, columns), aligned_zeros(size, columns))


def buffers_for(batch: Batch, tables: Tables) -> Buffers:
    first, second = batch.sides
    longest = int(np.diff(first.starts + second.starts).max(initial=0))
    # Rounding can give each sentence of a band one token over its share.
    centres = BAND_TOKENS + 2
    negatives = first.negatives.shape[1] + second.negatives.shape[1]
    contexts = min(longest, len(tables.outputs)) + negatives + DOT_COLUMNS

    return Buffers(
        block_rows(centres, tables),
        block_rows(contexts, tables),
        weights=np.empty(centres * contexts, np.float32),
        scores=np.empty(centres * contexts, np.float32),
        masses=np.empty((centres, 2), np.float32),
        coming=np.zeros(centres + negatives, np.int64),
    )


def skip_gram(batch: Batch, tables: Tables, step: Step) -> Floats:
    """Train on every block of a batch in place, and return the tally."""
    tally = np.zeros(3)
    _train_blocks(batch, tables, step, buffers_for(batch, tables), tally)
    return tally


@kernel
def _train_blocks(
    batch: Batch, tables: Tables, step: Step, buffers: Buffers, tally: Floats
) -> None:
    lanes, limit, block = step.lanes, float32(MAX_STEP), int64(0)
    for text, bands in enumerate(batch.bands):
        for band in range(bands):
            spans = (
                span_of(batch.sides[0].starts, text, band, bands),
                span_of(batch.sides[1].starts, text, band, bands),
            )
            weights, context_count = lay_out(batch, block, spans, step, buffers)
            centres, inputs, input_steps = in_use(buffers.centres, len(weights))
            contexts, outputs, output_steps = in_use(buffers.contexts, context_count)
            gather(lanes, tables.inputs, centres, inputs)
            gather(lanes, tables.outputs, contexts, outputs)

            block += 1
            negatives, words = _coming_rows(batch, block, text, band + 1, buffers.coming)
            scores = buffers.scores[: weights.size].reshape(weights.shape)
            dot_products(lanes, inputs, outputs, scores, tables.inputs, words)
            to_gradient(scores.ravel(), weights.ravel(), float32(step.rate), tally)
            weighted_sums(lanes, scores, outputs, input_steps, tables.outputs, negatives)
            weighted_sums(lanes, scores.T, inputs, output_steps, tables.outputs, words)
            tally[CELLS] += len(inputs) * len(outputs)

            scatter(lanes, tables.inputs, centres, input_steps, limit)
            scatter(lanes, tables.outputs, contexts, output_steps, limit)


@kernel
def in_use(block: BlockRows, count: int) -> tuple[Ints, Floats, Floats]:
    return block.words.rows[:count], block.vectors[:count], block.steps[:count]


@kernel
def _coming_rows(batch: Batch, block: int, text: int, band: int, rows: Ints) -> tuple[Ints, Ints]:
    """The next block's negatives and words, as a hint for prefetching; neither is ever empty."""
    if band == batch.bands[text]:
        text, band = min(text + 1, len(batch.bands) - 1), 0
    shared = batch.sides[0].negatives.shape[1] + batch.sides[1].negatives.shape[1]
    negatives, words = rows[:shared], rows[shared:]
    negative_count = word_count = 0
    for side in batch.sides:
        for row in side.negatives[min(block, len(side.negatives) - 1)]:
            negatives[negative_count] = row
            negative_count += 1
        span = span_of(side.starts, text, band, max(batch.bands[text], 1))
        for token in range(span.start, span.stop):
            words[word_count] = side.rows[token]
            word_count += 1
    return negatives, words[: max(word_count, 1)]


@kernel
def zero_weights(space: Floats, rows: int, columns: int) -> Floats:
    padded = -(-columns // DOT_COLUMNS) * DOT_COLUMNS
    for cell in range(rows * padded):
        space[cell] = 0
    return space[: rows * padded].reshape(rows, padded)


@kernel
def lay_out(
    batch: Batch, block: int, spans: tuple[BlockSpan, BlockSpan], step: Step, buffers: Buffers
) -> tuple[Floats, int]:
    """List the block's centres and contexts; return its weights P - Q and the context count."""
    centres, contexts, masses = buffers.centres.words, buffers.contexts.words, buffers.masses
    rows = columns = negatives = int64(0)
    for own in range(2):
        side, span = batch.sides[own], spans[own]
        rows = enlist(centres, rows, side.rows, span.start, span.stop)
        columns = enlist_contexts(
            contexts, columns, side, span, batch.sides[1 - own], spans[1 - own], step.window
        )
        negatives += side.negatives.shape[1]

    weights = zero_weights(buffers.weights, rows, columns + negatives)
    for row in range(rows):
        masses[row, 0] = masses[row, 1] = 0
    fill_weights(weights, masses, centres.places, contexts.places, batch, spans, step.window)
    clear(centres, rows)
    clear(contexts, columns)

    for own in range(2):
        drawn = batch.sides[own].negatives[block]
        for offset, negative in enumerate(drawn):
            contexts.rows[columns + offset] = negative
        share = step.negative / max(len(drawn), 1)
        for row in range(rows):
            weight = float32(-masses[row, own] * share)
            for column in range(uint64(columns), uint64(columns + len(drawn))):
                weights[row, column] = weight
        columns += len(drawn)
    return weights, columns


@kernel
def to_gradient(scores: Floats, weights: Floats, rate: float, tally: Floats) -> None:
    """Turn scores into the gradient of negative sampling; a negative has a negative weight."""
    zero = misfit = total = float32(0)
    for cell in range(len(scores)):
        score, weight = scores[cell], weights[cell]
        misfit += max(zero, -weight * score)
        total += abs(weight)
        scores[cell] = rate * (max(zero, weight) - abs(weight) * sigmoid(score))
    tally[MISFIT] += misfit
    tally[WEIGHT] += total


@kernel
def sigmoid(score: float) -> float:
    """Right to 1e-5, by arithmetic that vectorises: exp(x) is exp(x/32) squared five times."""
    one, bound = float32(1), float32(16)
    x = min(max(score, -bound), bound) * float32(-1 / 32)
    power = one + x * (one + x * (float32(1 / 2) + x * (float32(1 / 6) + x * float32(1 / 24))))
    for _ in range(5):
        power *= power
    return one / (one + power)
