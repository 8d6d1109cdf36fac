"""The operands of a block's products: floats, or pairs of bfloat16 where those are faster.

A product sums over one index of each operand, and pairs along that index halve its terms. Each
function fills the start of a flat `space`: of unsigned integers for pairs, and else of floats.
"""

from isogloss.core.arrays import Array, Floats, Ints
from isogloss.core.jit import kernel
from isogloss.core.simd import Emitter, Lanes, Matrix, routine
from isogloss.methods.skipgram.rows import gather


@kernel
def for_dots(lanes: Lanes, table: Floats, rows: Ints, space: Array, in_pairs: bool) -> Array:
    """Gather table[rows] as an operand that is summed along each row."""
    width = len(lanes)
    columns = -(-table.shape[1] // (2 * width)) * width if in_pairs else table.shape[1]
    out = space[: len(rows) * columns].reshape(len(rows), columns)
    if in_pairs:
        _gather_paired_columns(lanes, table, rows, out)
    else:
        gather(lanes, table, rows, out)
    return out


@kernel
def for_sums(
    lanes: Lanes, table: Floats, rows: Ints, terms: int, space: Array, in_pairs: bool
) -> Array:
    """Gather table[rows] for a sum with `terms` weights: an even number, of which spares are 0."""
    height = terms // 2 if in_pairs else len(rows)
    out = space[: height * table.shape[1]].reshape(height, table.shape[1])
    if in_pairs:
        _gather_paired_rows(lanes, table, rows, out)
    else:
        gather(lanes, table, rows, out)
    return out


@kernel
def as_weights(lanes: Lanes, matrix: Floats, space: Array, in_pairs: bool) -> Array:
    """Pair the first half of each row with its second. Both arrays need a vector to spare."""
    if not in_pairs:
        return matrix.view(space.dtype)
    rows, half = len(matrix), matrix.shape[1] // 2
    out = space[: rows * half].reshape(rows, half)
    _pair_halves(lanes, matrix, out)
    return out


@routine
def _gather_paired_columns(emit: Emitter, table: Matrix, rows: Matrix, out: Matrix) -> None:
    with emit.loop(0, rows.shape[0]) as place:
        row = rows.item(place)
        for column, count in emit.tiles(table.shape[1], (2, 1), unit=emit.width):
            low = emit.load(table.address(row, column))
            high = emit.vector(None)
            if count == 2:
                high = emit.load(table.address(row, emit.plus(column, emit.width)))
            half = emit.builder.lshr(column, emit.index(1))
            emit.store(emit.paired(low, high), out.address(place, half))


@routine
def _gather_paired_rows(emit: Emitter, table: Matrix, rows: Matrix, out: Matrix) -> None:
    last = emit.plus(rows.shape[0], -1)
    with emit.loop(0, out.shape[0]) as place:
        places = place, emit.builder.add(place, out.shape[0])
        pair = [rows.item(emit.at_most(index, last)) for index in places]
        with emit.loop(0, table.shape[1], emit.width) as column:
            low, high = (emit.load(table.address(row, column)) for row in pair)
            emit.store(emit.paired(low, high), out.address(place, column))


@routine
def _pair_halves(emit: Emitter, matrix: Matrix, out: Matrix) -> None:
    half = out.shape[1]
    with emit.loop(0, out.shape[0]) as row, emit.loop(0, half, emit.width) as column:
        low = emit.load(matrix.address(row, column))
        high = emit.load(matrix.address(row, emit.builder.add(column, half)))
        emit.store(emit.paired(low, high), out.address(row, column))
