"""A vector-matrix product in explicit SIMD, since LLVM leaves loops this short mostly scalar."""

from functools import reduce

from isogloss.core.arrays import Floats
from isogloss.core.jit import kernel
from isogloss.core.simd import Emitter, Matrix, lanes_of, routine

LANES = 16
"""LLVM splits a vector of this many floats into as many registers as the host needs."""
DEPTH = 4
"""Separate sums, so that no multiply-add waits for the one before it."""


_VECTOR = lanes_of(LANES)


@routine
def _weigh_rows(emit: Emitter, weights: Matrix, matrix: Matrix, out: Matrix) -> None:
    with emit.loop(0, matrix.shape[1], LANES) as column:
        sums = [emit.accumulator() for _ in range(DEPTH)]
        with emit.loop(0, matrix.shape[0], DEPTH) as top:
            for offset, total in enumerate(sums):
                row = emit.plus(top, offset)
                values = emit.load(matrix.address(row, column))
                emit.accumulate(total, emit.splat(weights.item(row)), values)
        emit.store(reduce(emit.builder.fadd, map(emit.builder.load, sums)), out.address(column))


@kernel
def rounded_up(size: int, multiple: int) -> int:
    return (size + multiple - 1) // multiple * multiple


@kernel
def weigh_rows(weights: Floats, matrix: Floats, out: Floats) -> None:
    """`out = weights @ matrix`, for float32 rows in multiples of DEPTH and columns of LANES."""
    _weigh_rows(_VECTOR, weights, matrix, out)
