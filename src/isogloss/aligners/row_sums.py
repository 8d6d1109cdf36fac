"""A vector-matrix product in explicit SIMD, since LLVM leaves loops this short mostly scalar."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from isogloss.core.arrays import Floats
from isogloss.core.jit import kernel

LANES = 16
"""LLVM splits a vector of this many floats into as many registers as the host needs."""
DEPTH = 4
"""Separate sums, so that no multiply-add waits for the one before it."""


@intrinsic
def _weigh_block(_: Any, weights: Any, matrix: Any, rows: Any, column: Any, out: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = ir.VectorType(ir.FloatType(), LANES)
        row_count, start = arguments[2:4]

        def address(argument: int, *indices: Any) -> Any:
            kind = signature.args[argument]
            array = context.make_array(kind)(context, builder, arguments[argument])
            return cgutils.get_item_pointer(context, builder, kind, array, indices)

        def block(argument: int, *indices: Any) -> Any:
            return builder.bitcast(address(argument, *indices), vector.as_pointer())

        zeros, first_lane = vector(None), ir.VectorType(ir.IntType(32), LANES)(None)
        sums = [cgutils.alloca_once_value(builder, zeros) for _ in range(DEPTH)]
        index = row_count.type
        with cgutils.for_range_slice(builder, index(0), row_count, index(DEPTH)) as (top, _):
            for offset, total in enumerate(sums):
                row = builder.add(top, index(offset))
                weight = builder.insert_element(zeros, builder.load(address(0, row)), index(0))
                spread = builder.shuffle_vector(weight, zeros, first_lane)
                values = builder.load(block(1, row, start), align=4)
                term = builder.fmul(spread, values, flags=["contract"])
                builder.store(builder.fadd(builder.load(total), term, flags=["contract"]), total)
        result = builder.load(sums[0])
        for total in sums[1:]:
            result = builder.fadd(result, builder.load(total))
        builder.store(result, block(4, start), align=4)

    if not weights.dtype == matrix.dtype == out.dtype == types.float32:
        return None
    return types.void(weights, matrix, types.intp, types.intp, out), generate


@kernel
def rounded_up(size: int, multiple: int) -> int:
    return (size + multiple - 1) // multiple * multiple


@kernel
def weigh_rows(weights: Floats, matrix: Floats, out: Floats) -> None:
    """`out = weights @ matrix`, for float32 rows in multiples of DEPTH and columns of LANES."""
    for column in range(0, matrix.shape[1], LANES):
        _weigh_block(weights, matrix, matrix.shape[0], column, out)
