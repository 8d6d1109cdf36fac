"""Moving rows between the big tables and a block."""

from isogloss.core.arrays import FLOATS_IN_A_LINE, Array, tiled_zeros
from isogloss.core.simd import Emitter, Matrix, subroutine
from isogloss.methods.skipgram.gradient import LENGTH, STEPS

MAX_STEP = 0.6
"""A row's step from one block is clipped to this length; frequent words diverge without it."""

_SEPARATE_SUMS = 4


def workspace(rows: int, columns: int, dtype: str = "float32") -> Array:
    """Make a matrix of 32-bit zeros, with room for a square of vectors past these edges."""
    return tiled_zeros(rows + FLOATS_IN_A_LINE, columns + 1 + FLOATS_IN_A_LINE).view(dtype)


@subroutine
def scatter(emit: Emitter, table: Matrix, rows: Matrix, steps: Matrix, tally: Matrix) -> None:
    """table[rows] += steps, each first shortened to MAX_STEP. Rows may repeat.

    The tally gains the steps' number and their total length before that.
    """
    builder, limit = emit.builder, emit.number(MAX_STEP)
    with emit.loop(0, rows.shape[0]) as place:
        # With one sum, each multiply-add would wait for the one before it.
        sums = [emit.accumulator() for _ in range(_SEPARATE_SUMS)]
        for left, size in emit.tiles(table.shape[1], (_SEPARATE_SUMS, 1), emit.width):
            for at, squares in enumerate(sums[:size]):
                step = emit.load(steps.address(place, emit.plus(left, at * emit.width)))
                emit.accumulate(squares, step, step)
        length = emit.square_root(emit.total(*sums))
        tally.add(STEPS, emit.number(1))
        tally.add(LENGTH, length)
        longer = builder.select(builder.fcmp_unordered(">", length, limit), length, limit)
        scale, row = emit.splat(builder.fdiv(limit, longer)), rows.item(place)
        with emit.loop(0, table.shape[1], emit.width) as column:
            step, target = emit.load(steps.address(place, column)), table.address(row, column)
            emit.store(emit.multiply_add(scale, step, emit.load(target)), target)
