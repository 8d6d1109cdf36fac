"""The operands of a block's products: floats, or pairs of 16-bit integers where those are faster.

The instruction that multiplies pairs also adds each pair's two products, so it does two terms of a
sum at once. A pair fills one 32-bit lane, and the type of an operand's array tells what it holds.
"""

import numpy as np
from llvmlite import ir

from isogloss.core.simd import Emitter, Matrix, Value, host_has, host_width, subroutine

FLOATS = "float32"
PAIRS = "int32"

LARGEST_INT16 = 2**15 - 1
TABLE_SCALE = 2.0**12
"""Vectors are multiplied by this. As integers, their numbers then reach 8 and their scores 128."""
DIMS_FOR_PAIRS = range(64, 1025)
"""A shorter vector's numbers may grow too large, and a longer one's start too small."""

# Adding this to a float rounds it, and leaves the integer in its lowest bits.
_ROUNDER = 1.5 * 2**23
_ROUNDER_BITS = int(np.float32(_ROUNDER).view(np.int32))
_PAIR_PRODUCTS = {
    8: ("avx2", "llvm.x86.avx2.pmadd.wd"),
    16: ("avx512bw", "llvm.x86.avx512.pmaddw.d.512"),
}


def host_operands(dim: int) -> str:
    return PAIRS if _pair_instruction(host_width()) and dim in DIMS_FOR_PAIRS else FLOATS


def _pair_instruction(width: int) -> str | None:
    feature, instruction = _PAIR_PRODUCTS.get(width, (None, None))
    return instruction if feature and host_has(feature) else None


def lanes_for(emit: Emitter, operand: Matrix, terms: Value) -> Value:
    """Count the lanes that so many numbers fill."""
    count = _numbers_in_a_lane(operand)
    return emit.builder.udiv(emit.rounded_up(terms, count), emit.index(count))


def _numbers_in_a_lane(operand: Matrix) -> int:
    return 1 if operand.dtype == FLOATS else 2


@subroutine
def gather_along(emit: Emitter, table: Matrix, rows: Matrix, scale: Value, out: Matrix) -> None:
    """out = scale × table[rows], for sums along its rows: each pair is two neighbours in a row."""
    count, order = _numbers_in_a_lane(out), list(range(2 * emit.width))
    with emit.loop(0, rows.shape[0]) as place:
        row = rows.item(place)
        for left, size in emit.tiles(table.shape[1], range(count, 0, -1), emit.width):
            columns = (emit.plus(left, at * emit.width) for at in range(size))
            vectors = [_scaled(emit, table.address(row, column), scale) for column in columns]
            vectors += [emit.vector(None)] * (count - size)
            emit.store(_pack(emit, vectors, order), out.address(place, lanes_for(emit, out, left)))


@subroutine
def gather_across(emit: Emitter, table: Matrix, rows: Matrix, scale: Value, out: Matrix) -> None:
    """out = scale × table[rows], for sums down its columns: each pair is from two rows.

    An odd last row is paired with zeros.
    """
    builder, count, last = emit.builder, _numbers_in_a_lane(out), emit.plus(rows.shape[0], -1)
    order = [lane + half * emit.width for lane in range(emit.width) for half in range(2)]
    with emit.loop(0, rows.shape[0], count) as top:
        sources = [
            (
                rows.item(emit.at_most(place, last)),
                builder.select(builder.icmp_signed("<=", place, last), scale, emit.number(0)),
            )
            for place in (emit.plus(top, at) for at in range(count))
        ]
        with emit.loop(0, table.shape[1], emit.width) as column:
            vectors = [_scaled(emit, table.address(row, column), by) for row, by in sources]
            emit.store(_pack(emit, vectors, order), out.address(lanes_for(emit, out, top), column))


def transpose(emit: Emitter, matrix: Matrix, out: Matrix) -> None:
    """out = matrix.T, in squares as wide as a vector. Both need room for whole squares."""
    lanes = range(emit.width)
    with (
        emit.loop(0, matrix.shape[0], emit.width) as top,
        emit.loop(0, matrix.shape[1], emit.width) as left,
    ):
        square = [emit.load(matrix.address(emit.plus(top, at), left)) for at in lanes]
        # Each pass exchanges one bit of a number's row with that bit of its column.
        for bit in (1 << power for power in range(emit.width.bit_length() - 1)):
            square = [
                emit.shuffle(
                    square[row & ~bit],
                    square[row | bit],
                    [(lane & ~bit | row & bit) + bool(lane & bit) * emit.width for lane in lanes],
                )
                for row in lanes
            ]
        for at, vector in enumerate(square):
            emit.store(vector, out.address(emit.plus(left, at), top))


def _scaled(emit: Emitter, address: Value, scale: Value) -> Value:
    return emit.builder.fmul(emit.load(address), emit.splat(scale), flags=["contract"])


def _pack(emit: Emitter, vectors: list[Value], order: list[int]) -> Value:
    """Leave one vector as it is, or round two to 16 bits and put their numbers in this order."""
    if len(vectors) == 1:
        return vectors[0]
    builder, integers = emit.builder, ir.VectorType(ir.IntType(32), 2 * emit.width)
    rounder = emit.vector(_ROUNDER)
    left, right = (builder.fadd(vector, rounder, flags=["contract"]) for vector in vectors)
    both = builder.bitcast(emit.shuffle(left, right, range(2 * emit.width)), integers)
    both = builder.sub(both, integers(_ROUNDER_BITS))
    for choose, limit in (("smin", LARGEST_INT16), ("smax", -LARGEST_INT16 - 1)):
        both = emit.call(f"llvm.{choose}.v{integers.count}i32", integers, both, integers(limit))
    halves = builder.trunc(both, _integers(emit, 16))
    return emit.shuffle(halves, halves, order)


def add_products(emit: Emitter, operand: Matrix, total: Value, left: Value, right: Value) -> Value:
    """Add to each lane of `total` the products in that lane of two vectors like `operand`'s."""
    if operand.dtype == FLOATS:
        return emit.multiply_add(left, right, total)
    builder, sums = emit.builder, _integers(emit, 32)
    if instruction := _pair_instruction(emit.width):
        halves = (builder.bitcast(vector, _integers(emit, 16)) for vector in (left, right))
        products = emit.call(instruction, sums, *halves)
    else:
        # A cluster's worker may lack the instruction that its client chose.
        pairs = [builder.bitcast(vector, sums) for vector in (left, right)]
        lows = (builder.ashr(builder.shl(vector, sums(16)), sums(16)) for vector in pairs)
        highs = (builder.ashr(vector, sums(16)) for vector in pairs)
        products = builder.add(builder.mul(*lows), builder.mul(*highs))
    return builder.bitcast(builder.add(builder.bitcast(total, sums), products), emit.vector)


def as_floats(emit: Emitter, operand: Matrix, total: Value) -> Value:
    """Convert what `add_products` has summed."""
    if operand.dtype == FLOATS:
        return total
    return emit.builder.sitofp(emit.builder.bitcast(total, _integers(emit, 32)), emit.vector)


def _integers(emit: Emitter, bits: int) -> ir.VectorType:
    """Give the type of a vector that is filled with integers of so many bits."""
    return ir.VectorType(ir.IntType(bits), emit.width * 32 // bits)
