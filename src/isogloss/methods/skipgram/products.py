"""The two register-tiled matrix products of a block. Rows are a whole number of vectors long.

Operands are floats, or pairs of bfloat16 as `operands` makes them. While the products compute,
memory is idle. So each also prefetches `table[coming]`, at least one row, for the next block.
"""

from typing import NamedTuple

from isogloss.core.simd import Emitter, Matrix, Value, routine


class Tiles(NamedTuple):
    """Tile sizes, largest first; the smaller ones cover what is left at the edges."""

    dot_rows: tuple[int, ...]
    sum_rows: tuple[int, ...]
    sum_vectors: tuple[int, ...]


# A tile's accumulators and operands must fit the registers: 32 on AVX-512 and NEON, 16 on AVX2.
TILES = {
    16: Tiles(dot_rows=(6, 2, 1), sum_rows=(6, 2, 1), sum_vectors=(4, 3, 1)),
    8: Tiles(dot_rows=(3, 1), sum_rows=(6, 2, 1), sum_vectors=(2, 1)),
    4: Tiles(dot_rows=(4, 1), sum_rows=(4, 1), sum_vectors=(4, 1)),
}
DOT_COLUMNS = 4


class _Lookahead:
    """Hands each tile one of the coming rows, and then the last one again."""

    def __init__(self, emit: Emitter, rows: Matrix) -> None:
        self._emit, self._rows, self._done = emit, rows, emit.counter()

    def next_row(self) -> Value:
        emit, done = self._emit, self._emit.builder.load(self._done)
        emit.builder.store(emit.plus(done, 1), self._done)
        return self._rows.item(emit.at_most(done, emit.plus(self._rows.shape[0], -1)))


@routine
def dot_products(
    emit: Emitter, left: Matrix, right: Matrix, out: Matrix, table: Matrix, coming: Matrix
) -> None:
    """out = left @ right.T, where the rows of `out` are padded to a multiple of DOT_COLUMNS."""
    last = emit.plus(right.shape[0], -1)
    accumulate = emit.accumulate_pairs if left.holds_pairs else emit.accumulate
    lines = 2 if left.holds_pairs else 1
    lookahead = _Lookahead(emit, coming)
    for top, height in emit.tiles(left.shape[0], TILES[emit.width].dot_rows):
        rows = [emit.plus(top, offset) for offset in range(height)]
        with emit.loop(0, right.shape[0], DOT_COLUMNS) as corner:
            columns = [emit.at_most(emit.plus(corner, at), last) for at in range(DOT_COLUMNS)]
            sums = [[emit.accumulator() for _ in columns] for _ in rows]
            fetched = lookahead.next_row()
            with emit.loop(0, left.shape[1], emit.width) as depth:
                ahead = emit.builder.mul(depth, emit.index(lines))
                for line in range(lines):
                    emit.prefetch(table.address(fetched, emit.plus(ahead, line * emit.width)))
                lefts = [emit.load(left.address(row, depth)) for row in rows]
                for at, column in enumerate(columns):
                    vector = emit.load(right.address(column, depth))
                    for row_sums, row_vector in zip(sums, lefts, strict=True):
                        accumulate(row_sums[at], row_vector, vector)
            for row, row_sums in zip(rows, sums, strict=True):
                emit.store(emit.four_sums(row_sums), out.address(row, corner))


@routine
def weighted_sums(
    emit: Emitter, weights: Matrix, vectors: Matrix, out: Matrix, table: Matrix, coming: Matrix
) -> None:
    """out = weights @ vectors, where `weights` may be transposed, and padded past both."""
    tiles, lookahead = TILES[emit.width], _Lookahead(emit, coming)
    accumulate = emit.accumulate_pairs if vectors.holds_pairs else emit.accumulate
    stride = emit.plus(emit.builder.sdiv(table.shape[1], vectors.shape[0]), 1)
    for edge, breadth in emit.tiles(out.shape[1], tiles.sum_vectors, unit=emit.width):
        columns = [emit.plus(edge, offset * emit.width) for offset in range(breadth)]
        for top, height in emit.tiles(out.shape[0], tiles.sum_rows):
            rows = [emit.plus(top, offset) for offset in range(height)]
            sums = [[emit.accumulator() for _ in columns] for _ in rows]
            fetched = lookahead.next_row()
            with emit.loop(0, vectors.shape[0]) as term:
                emit.prefetch(table.address(fetched, emit.builder.mul(term, stride)))
                pieces = [emit.load(vectors.address(term, column)) for column in columns]
                for row, row_sums in zip(rows, sums, strict=True):
                    weight = emit.splat(weights.item(row, term))
                    for variable, piece in zip(row_sums, pieces, strict=True):
                        accumulate(variable, weight, piece)
            for row, row_sums in zip(rows, sums, strict=True):
                for column, variable in zip(columns, row_sums, strict=True):
                    emit.store(emit.builder.load(variable), out.address(row, column))
