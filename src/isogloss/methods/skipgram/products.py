"""The register-tiled matrix product of a block, on the operands that `operands` makes.

While it computes, memory is idle. So it also prefetches `table[coming]` for the next block.
"""

from typing import NamedTuple

from isogloss.core.arrays import FLOATS_IN_A_LINE
from isogloss.core.simd import Emitter, Matrix, Value, subroutine
from isogloss.methods.skipgram.operands import add_products, as_floats, lanes_for


class Tiles(NamedTuple):
    """Tile sizes, largest first; the smaller ones cover what is left at the edges."""

    rows: tuple[int, ...]
    vectors: tuple[int, ...]


# A tile's accumulators and operands must fit the registers: 32 on AVX-512 and NEON, 16 on AVX2.
TILES = {
    16: Tiles(rows=(6, 2), vectors=(4, 2, 1)),
    8: Tiles(rows=(6, 2), vectors=(2, 1)),
    4: Tiles(rows=(4, 2), vectors=(4, 1)),
}
_LINES_FOR_A_TILE = 10


class _Lookahead:
    """Prefetches a few cache lines of the coming rows at a time."""

    def __init__(self, emit: Emitter, table: Matrix, rows: Matrix) -> None:
        self._emit, self._table, self._rows = emit, table, rows
        self._place, self._column = emit.counter(), emit.counter()

    def fetch(self) -> None:
        emit, builder = self._emit, self._emit.builder
        place, column = builder.load(self._place), builder.load(self._column)
        with builder.if_then(builder.icmp_signed("<", place, self._rows.shape[0])):
            row = self._rows.item(place)
            for line in range(_LINES_FOR_A_TILE):
                emit.prefetch(self._table.address(row, emit.plus(column, line * FLOATS_IN_A_LINE)))
            column = emit.plus(column, _LINES_FOR_A_TILE * FLOATS_IN_A_LINE)
            ends = builder.icmp_signed(">=", column, self._table.shape[1])
            builder.store(builder.select(ends, emit.index(0), column), self._column)
            builder.store(builder.select(ends, emit.plus(place, 1), place), self._place)


@subroutine
def multiply(
    emit: Emitter,
    left: Matrix,
    right: Matrix,
    terms: Value,
    scale: Value,
    out: Matrix,
    table: Matrix,
    coming: Matrix,
) -> None:
    """out = scale × left @ right, over so many terms. It writes whole vectors, and rows in twos."""
    builder, tiles, lookahead = emit.builder, TILES[emit.width], _Lookahead(emit, table, coming)
    depth = lanes_for(emit, right, terms)
    for edge, breadth in emit.tiles(out.shape[1], tiles.vectors, emit.width):
        columns = [emit.plus(edge, offset * emit.width) for offset in range(breadth)]
        for top, height in emit.tiles(out.shape[0], tiles.rows):
            lookahead.fetch()
            rows = [emit.plus(top, offset) for offset in range(height)]
            sums = [[emit.accumulator() for _ in columns] for _ in rows]
            with emit.loop(0, depth) as term:
                pieces = [emit.load(right.address(term, column)) for column in columns]
                for row, row_sums in zip(rows, sums, strict=True):
                    weight = emit.splat(left.item(row, term))
                    for variable, piece in zip(row_sums, pieces, strict=True):
                        total = add_products(emit, right, builder.load(variable), weight, piece)
                        builder.store(total, variable)
            for row, row_sums in zip(rows, sums, strict=True):
                for column, variable in zip(columns, row_sums, strict=True):
                    total = as_floats(emit, right, builder.load(variable))
                    emit.store(builder.fmul(total, emit.splat(scale)), out.address(row, column))
