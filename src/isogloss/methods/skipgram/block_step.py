"""One block's gradient step: S = A·Bᵀ, the gradient G of S, ΔA = G·B and ΔB = Gᵀ·A.

A holds the input vectors of the block's centres, and B the output vectors of its contexts.
"""

from typing import Any, NamedTuple

import numpy as np

from isogloss.core.simd import Emitter, Matrix, Value, routine
from isogloss.methods.skipgram.gradient import to_gradient
from isogloss.methods.skipgram.layout import FIRST_NEW, FIRST_WORD, SIZE
from isogloss.methods.skipgram.operands import (
    FLOATS,
    LARGEST_INT16,
    TABLE_SCALE,
    gather_across,
    gather_along,
    lanes_for,
    transpose,
)
from isogloss.methods.skipgram.products import multiply
from isogloss.methods.skipgram.rows import scatter, workspace

_LEAST_SQUARES = 1e-20
"""Keeps the scale of a gradient of zeros finite."""


class Buffers(NamedTuple):
    """Room for the largest block of a batch. Negatives stay in it while blocks share them.

    Each field is an array in a kernel, and a `Matrix` in a routine.
    """

    a_along: Any
    b_along: Any
    b_transposed: Any
    a_across: Any
    b_across: Any
    g: Any
    """These six hold operands."""
    scores: Any
    steps: Any
    numbers: Any
    """0, 1, 2 and so on, with which to gather all rows of the gradient."""


def buffers_for(rows: int, columns: int, dim: int, operands: str) -> Buffers:
    depth = dim if operands == FLOATS else -(-dim // 2)
    return Buffers(
        a_along=workspace(rows, depth, operands),
        b_along=workspace(columns, depth, operands),
        b_transposed=workspace(depth, columns, operands),
        a_across=workspace(rows, dim, operands),
        b_across=workspace(columns, dim, operands),
        g=workspace(rows, columns, operands),
        scores=workspace(rows, columns),
        steps=workspace(max(rows, columns), dim),
        numbers=np.arange(rows),
    )


class Listed:
    """The parts of a word list, and the table that it points into."""

    def __init__(self, table: Matrix, words: Any) -> None:
        marks = (words.marks.item(mark) for mark in (FIRST_NEW, FIRST_WORD, SIZE))
        self.first_new, self.first_word, self.size = marks
        self.table, self.masses, self.shares = table, words.masses, words.shares
        self.new = words.rows[self.first_new : self.size]
        self.new_negatives = words.rows[self.first_new : self.first_word]
        self.words = words.rows[self.first_word : self.size]


@routine
def take_step(
    emit: Emitter,
    tables: Any,
    layout: Any,
    coming: Any,
    buffers: Buffers,
    rate: Value,
    inputs_first: Value,
    tally: Matrix,
) -> None:
    """Train on the block in `layout`, while the rows of the one in `coming` are prefetched."""
    builder, scale = emit.builder, emit.number(TABLE_SCALE)
    a, next_a = (Listed(tables.inputs, each.centres) for each in (layout, coming))
    b, next_b = (Listed(tables.outputs, each.contexts) for each in (layout, coming))
    top, left, dim = a.first_word, b.first_word, a.table.shape[1]

    gather_along(emit, a.table, a.new, scale, buffers.a_along[a.first_new :])
    gather_along(emit, b.table, b.new, scale, buffers.b_along)
    gathered = buffers.b_along[: b.new.shape[0], : lanes_for(emit, buffers.b_along, dim)]
    transpose(emit, gathered, buffers.b_transposed[:, b.first_new :])

    # S has no corner where negatives meet negatives.
    scores = buffers.scores[: a.size, : b.size]
    of_words, of_negatives = scores[top:], scores[:top, left:]
    for vectors, transposed, out, ahead in (
        (buffers.a_along[top:], buffers.b_transposed, of_words, next_b),
        (buffers.a_along, buffers.b_transposed[:, left:], of_negatives, next_a),
    ):
        unscale = emit.number(TABLE_SCALE**-2)
        multiply(emit, vectors, transposed, dim, unscale, out, ahead.table, ahead.new_negatives)
    squares = builder.fadd(
        to_gradient(emit, of_words, layout.weights[top:], a.masses[:, top:], b.shares, tally),
        to_gradient(emit, of_negatives, layout.weights, a.shares, b.masses[:, left:], tally),
    )
    # Scaled by its norm, G can hardly make a sum of integers overflow.
    norm = emit.square_root(builder.fadd(squares, emit.number(_LEAST_SQUARES)))
    g_scale = builder.fdiv(emit.number(LARGEST_INT16), norm)
    unscale = builder.fdiv(rate, builder.fmul(scale, g_scale))

    def move(moved: Listed, g: Matrix, other: Listed, vectors: Matrix, ahead: Listed) -> None:
        new_vectors = vectors[lanes_for(emit, vectors, other.first_new) :]
        gather_across(emit, other.table, other.new, scale, new_vectors)
        steps = buffers.steps[: moved.words.shape[0], :dim]
        multiply(emit, g, vectors, other.size, unscale, steps, ahead.table, ahead.words)
        scatter(emit, moved.table, moved.words, steps, tally)

    def move_inputs() -> None:
        gather_along(emit, of_words, buffers.numbers[: a.words.shape[0]], g_scale, buffers.g)
        move(a, buffers.g, b, buffers.b_across, next_a)

    def move_outputs() -> None:
        gather_across(emit, scores[:, left:], buffers.numbers[: a.size], g_scale, buffers.g)
        move(b, buffers.g.transposed(), a, buffers.a_across, next_b)

    # As in word2vec, what moves second sees the move of what came first.
    with builder.if_then(inputs_first):
        move_inputs()
    move_outputs()
    with builder.if_then(builder.not_(inputs_first)):
        move_inputs()
