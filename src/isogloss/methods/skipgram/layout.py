"""A block's matrix of weights: its words' windows, with its negatives beside and below them."""

from typing import NamedTuple

from isogloss.core.arrays import Floats
from isogloss.core.jit import float32, int64, kernel, leaf_kernel, uint64
from isogloss.methods.skipgram.blocks import (
    BlockSpan,
    Positives,
    WordList,
    clear,
    enlist,
    enlist_contexts,
    fill_weights,
)
from isogloss.methods.skipgram.noise import Negatives
from isogloss.methods.skipgram.products import DOT_COLUMNS


class BlockLayout(NamedTuple):
    """Room for a block's rows, its columns, its weights, and their sums each way."""

    centres: WordList
    contexts: WordList
    weights: Floats
    masses: Floats
    pushes: Floats


@kernel
def zero_weights(space: Floats, rows: int, columns: int) -> Floats:
    """Make a matrix of zeros, with padded rows, at the start of the flat array `space`."""
    padded = -(-columns // DOT_COLUMNS) * DOT_COLUMNS
    for cell in range(rows * padded):
        space[cell] = 0
    return space[: rows * padded].reshape(rows, padded)


@kernel
def lay_out(
    positives: Positives,
    negatives: Negatives,
    block: int,
    spans: tuple[BlockSpan, BlockSpan],
    window: int,
    negative: int,
    layout: BlockLayout,
) -> tuple[Floats, int, int]:
    """List the block's words and then its negatives, whose weights are below zero.

    Returns the weights, in an even number of rows, and how many rows and columns are words.
    """
    centres, contexts, masses = layout.centres, layout.contexts, layout.masses
    rows = columns = second_column = int64(0)
    for half in range(2):
        side, span, second_column = positives.sides[half], spans[half], columns
        rows = enlist(centres, rows, side.rows, span.start, span.stop)
        columns = enlist_contexts(
            contexts, columns, side, span, positives.sides[1 - half], spans[1 - half], window
        )
    height, drawn = rows + negatives.centres.shape[1], negatives.contexts.shape[1]
    weights = zero_weights(layout.weights, height + height % 2, columns + drawn)
    for row in range(rows):
        masses[row, 0] = masses[row, 1] = 0
    fill_weights(weights, masses, centres.places, contexts.places, positives, spans, window)
    clear(centres, rows)
    clear(contexts, columns)

    for place in range(drawn):
        contexts.rows[columns + place] = negatives.contexts[block, place]
    for place in range(height - rows):
        centres.rows[rows + place] = negatives.centres[block, place]
    edges = int64(0), second_column, columns
    _push_contexts(weights, layout, negatives, block, negative, rows, edges)
    share, split = float32(-negative / negatives.split), columns + negatives.split
    for row in range(rows):
        first, second = share * masses[row, 0], share * masses[row, 1]
        for column in range(uint64(columns), uint64(columns + drawn)):
            weights[row, column] = first if column < uint64(split) else second
    return weights, rows, columns


@leaf_kernel
def _push_contexts(
    weights: Floats,
    layout: BlockLayout,
    negatives: Negatives,
    block: int,
    negative: int,
    rows: int,
    edges: tuple[int, int, int],
) -> None:
    """Fill the negative centres' rows. Each half's columns lie between two of the `edges`."""
    pushes, columns = layout.pushes, edges[2]
    for column in range(columns):
        pushes[column] = 0
    for row in range(rows):
        for column in range(columns):
            pushes[column] += weights[row, column]
    for column in range(columns):
        pushes[column] *= -negative * negatives.odds[layout.contexts.rows[column]]
    for half in range(negatives.shares.shape[1]):
        for place in range(negatives.shares.shape[2]):
            share, row = negatives.shares[block, half, place], uint64(rows + place)
            for column in range(uint64(edges[half]), uint64(edges[half + 1])):
                weights[row, column] = share * pushes[column]
