"""The kernel: for each block, gather its rows, weigh its contexts, take the gradient, scatter."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Array, Floats, Ints
from isogloss.core.jit import float32, int64, kernel
from isogloss.core.simd import Lanes
from isogloss.methods.skipgram.blocks import BAND_TOKENS, Positives, span_of, word_list
from isogloss.methods.skipgram.layout import BlockLayout, lay_out
from isogloss.methods.skipgram.noise import Batch, Negatives
from isogloss.methods.skipgram.operands import as_weights, for_dots, for_sums
from isogloss.methods.skipgram.products import DOT_COLUMNS, dot_products, weighted_sums
from isogloss.methods.skipgram.rows import aligned_zeros, scatter

MAX_STEP = 0.6
"""A row's step from one block is clipped to this length; frequent words diverge without it."""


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
    in_bfloat16: bool = False


Update = Callable[[Sequence[Batch], Tables, Step], Floats]
"""Trains on a shard's batches in place, and returns the kernel's tally."""


class Buffers(NamedTuple):
    """Room for the largest block of a batch."""

    layout: BlockLayout
    scores: Floats
    steps: Floats
    left: Array
    right: Array
    """These two hold the operands of a product."""
    coming: Ints


TALLY_SIZE = 5
MISFIT, WEIGHT, TERMS, STEPS, LENGTH = range(TALLY_SIZE)
"""A tally: a lower bound on the weighted loss, the total weight, the terms of the products, the
number of steps, and their total length before clipping."""


def buffers_for(batch: Batch, tables: Tables, step: Step) -> Buffers:
    (first, second), negatives = batch.positives.sides, batch.negatives
    table_rows, dim = tables.outputs.shape
    longest = int(np.diff(first.starts + second.starts).max(initial=0))
    # Rounding can give each sentence of a band one token over its share, and pairing adds a row.
    rows = BAND_TOKENS + 3 + negatives.centres.shape[1]
    columns = min(longest, table_rows) + negatives.contexts.shape[1] + DOT_COLUMNS
    most = max(rows, columns)
    weights, scores = (aligned_zeros(rows + len(step.lanes), columns).ravel() for _ in range(2))
    left, right = (
        aligned_zeros(1, max(most * dim, scores.size))[0].view("I" if step.in_bfloat16 else "f")
        for _ in range(2)
    )
    lists = word_list(rows, table_rows), word_list(columns, table_rows)
    layout = BlockLayout(
        *lists, weights, np.empty((rows, 2), np.float32), np.empty(columns, np.float32)
    )
    steps, coming = aligned_zeros(most, dim), np.zeros(rows + columns, np.int64)
    return Buffers(layout, scores, steps, left, right, coming)


def skip_gram(batch: Batch, tables: Tables, step: Step) -> Floats:
    """Train on every block of a batch in place, and return the tally."""
    tally = np.zeros(TALLY_SIZE)
    _train_blocks(*batch, tables, step, buffers_for(batch, tables, step), tally)
    return tally


@kernel
def _train_blocks(
    positives: Positives,
    negatives: Negatives,
    tables: Tables,
    step: Step,
    buffers: Buffers,
    tally: Floats,
) -> None:
    lanes, in_pairs, limit, block = step.lanes, step.in_bfloat16, float32(MAX_STEP), int64(0)
    inputs, outputs, left, right = tables.inputs, tables.outputs, buffers.left, buffers.right
    drawn_centres, drawn_contexts = negatives.centres.shape[1], negatives.contexts.shape[1]
    for text, bands in enumerate(positives.bands):
        for band in range(bands):
            spans = (
                span_of(positives.sides[0].starts, text, band, bands),
                span_of(positives.sides[1].starts, text, band, bands),
            )
            weights, rows, columns = lay_out(
                positives, negatives, block, spans, step.window, step.negative, buffers.layout
            )
            centres = buffers.layout.centres.rows[: rows + drawn_centres]
            contexts = buffers.layout.contexts.rows[: columns + drawn_contexts]
            block += 1
            next_inputs, next_outputs = _coming_rows(
                positives, negatives, block, text, band + 1, buffers.coming
            )

            scores = buffers.scores[: weights.size].reshape(weights.shape)
            # S = A·Bᵀ, but for the corner where negatives meet negatives.
            a = for_dots(lanes, inputs, centres, left, in_pairs)
            b = for_dots(lanes, outputs, contexts, right, in_pairs)
            dot_products(lanes, a[:rows], b, scores, outputs, next_outputs)
            dot_products(lanes, a[rows:], b[:columns], scores[rows:], inputs, next_inputs)
            to_gradient(scores.ravel(), weights.ravel(), float32(step.rate), tally)
            tally[TERMS] += 3 * rows * columns
            tally[TERMS] += 2 * (rows * drawn_contexts + columns * drawn_centres)

            # As in word2vec, what moves second sees the move of what came first. They take turns.
            width, last_inputs = weights.shape[1], next_inputs[::-1]
            for turn in range(block, block + 2):
                if turn % 2:  # ΔA = G·B
                    g = as_weights(lanes, scores[:rows], left, in_pairs)
                    b = for_sums(lanes, outputs, contexts, width, right, in_pairs)
                    weighted_sums(lanes, g, b, buffers.steps[:rows], inputs, last_inputs)
                    scatter(lanes, inputs, centres[:rows], buffers.steps, limit, tally[STEPS:])
                else:  # ΔB = Gᵀ·A
                    g = as_weights(lanes, scores.reshape(1, -1), left, in_pairs).reshape(-1, width)
                    a = for_sums(lanes, inputs, centres, len(scores), right, in_pairs)
                    weighted_sums(lanes, g.T, a, buffers.steps[:columns], inputs, last_inputs)
                    scatter(lanes, outputs, contexts[:columns], buffers.steps, limit, tally[STEPS:])


@kernel
def _coming_rows(
    positives: Positives, negatives: Negatives, block: int, text: int, band: int, rows: Ints
) -> tuple[Ints, Ints]:
    """List the next block's input and output rows, as a hint for prefetching."""
    if band == positives.bands[text]:
        text, band = min(text + 1, len(positives.bands) - 1), 0
    block, count = min(block, len(negatives.centres) - 1), 0
    for row in negatives.centres[block]:
        rows[count] = row
        count += 1
    first_word = count
    for side in positives.sides:
        span = span_of(side.starts, text, band, max(positives.bands[text], 1))
        for token in range(span.start, span.stop):
            rows[count] = side.rows[token]
            count += 1
    last_word = count
    for row in negatives.contexts[block]:
        rows[count] = row
        count += 1
    return rows[:last_word], rows[first_word:count]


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
    """Approximate to 1e-5 by arithmetic that vectorises: exp(x) is exp(x/32) squared 5 times."""
    one, bound = float32(1), float32(16)
    x = min(max(score, -bound), bound) * float32(-1 / 32)
    power = one + x * (one + x * (float32(1 / 2) + x * (float32(1 / 6) + x * float32(1 / 24))))
    for _ in range(5):
        power *= power
    return one / (one + power)
