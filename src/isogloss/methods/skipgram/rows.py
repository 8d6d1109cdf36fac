"""Moving rows between the big tables and a block."""

import numpy as np

from isogloss.core.arrays import Floats
from isogloss.core.simd import Emitter, Matrix, Value, routine

_CACHE_LINE = 64


def aligned_zeros(rows: int, columns: int) -> Floats:
    """Make a matrix that starts on a cache line, so that no vector straddles two."""
    spare = np.zeros(rows * columns + _CACHE_LINE // 4, np.float32)
    start = -spare.ctypes.data % _CACHE_LINE // 4
    return spare[start : start + rows * columns].reshape(rows, columns)


@routine
def gather(emit: Emitter, table: Matrix, rows: Matrix, out: Matrix) -> None:
    """out = table[rows], for 64-bit `rows`."""
    with emit.loop(0, rows.shape[0]) as place:
        row = rows.item(place)
        with emit.loop(0, table.shape[1], emit.width) as column:
            emit.store(emit.load(table.address(row, column)), out.address(place, column))


@routine
def scatter(
    emit: Emitter, table: Matrix, rows: Matrix, steps: Matrix, limit: Value, lengths: Matrix
) -> None:
    """table[rows] += steps, each first shortened to the float32 length `limit`. Rows may repeat.

    The two doubles of `lengths` gain the steps' number and their total length before that.
    """
    builder = emit.builder
    with emit.loop(0, rows.shape[0]) as place:
        squares = emit.accumulator()
        with emit.loop(0, table.shape[1], emit.width) as column:
            step = emit.load(steps.address(place, column))
            emit.accumulate(squares, step, step)
        length = emit.square_root(emit.total(squares))
        for at, gain in enumerate((length.type(1), length)):
            total = lengths.item(at)
            builder.store(builder.fadd(total, builder.fpext(gain, total.type)), lengths.address(at))
        longer = builder.select(builder.fcmp_unordered(">", length, limit), length, limit)
        scale, row = emit.splat(builder.fdiv(limit, longer)), rows.item(place)
        with emit.loop(0, table.shape[1], emit.width) as column:
            step, target = emit.load(steps.address(place, column)), table.address(row, column)
            emit.store(emit.multiply_add(scale, step, emit.load(target)), target)
