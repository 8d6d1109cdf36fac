"""A vector of float32 lanes as a value in kernels, since LLVM leaves short loops mostly scalar.

Vectors add and multiply lane by lane, with each other or with a number. They are read from and
written to the rows of C-ordered matrices, with no check of the bounds.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from isogloss.core.arrays import FLOATS_IN_A_LINE

LANES = FLOATS_IN_A_LINE
"""LLVM splits a vector of this many floats into as many registers as the host needs."""

Vector = Any

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)


class _VectorType(types.Type):  # type: ignore[misc]
    pass


_VECTOR = _VectorType("float_lanes")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        super().__init__(manager, kind, _FLOATS)


def _operation(result: types.Type) -> Callable[[Callable[..., Any]], Any]:
    """Make `write(builder, *arguments)` callable from kernels, without its first argument.

    It gets numbers with a fraction as vectors, and a matrix, row and column as one address.
    """

    def declare(write: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> Any:
            arguments = cgutils.unpack_tuple(builder, values[0])
            return write(builder, *_operands(context, builder, signature.args[0], arguments))

        @intrinsic
        def typed(_: Any, *kinds: Any) -> Any:
            return result(types.StarArgTuple.from_types(kinds)), generate

        return typed

    return declare


def _operands(context: Any, builder: ir.IRBuilder, kinds: Any, values: Any) -> list[Any]:
    operands = [
        _repeated(builder, context.cast(builder, value, kind, types.float32))
        if isinstance(kind, types.Float)
        else value
        for kind, value in zip(kinds, values, strict=True)
    ]
    if isinstance(kinds[0], types.Array):
        matrix = context.make_array(kinds[0])(context, builder, values[0])
        operands[:3] = [cgutils.get_item_pointer(context, builder, kinds[0], matrix, values[1:3])]
    return operands


def _repeated(builder: ir.IRBuilder, number: Any) -> Vector:
    empty = ir.VectorType(number.type, LANES)(None)
    first = builder.insert_element(empty, number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, empty, _INTEGERS(None))


def _declare_operator(symbol: Callable[..., Any], instruction: str) -> None:
    @type_callable(symbol)
    def typed(_: Any) -> Any:
        return lambda left, right: _VECTOR if left is _VECTOR else None

    @lower_builtin(symbol, _VectorType, types.Any)
    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> Vector:
        return getattr(builder, instruction)(*_operands(context, builder, signature.args, values))


_declare_operator(operator.add, "fadd")
_declare_operator(operator.iadd, "fadd")
_declare_operator(operator.mul, "fmul")


@_operation(_VECTOR)
def filled(builder: ir.IRBuilder, number: Vector) -> Vector:
    """Put a number into every lane."""
    return number


@_operation(_VECTOR)
def load(builder: ir.IRBuilder, address: Any) -> Vector:
    """`load(matrix, row, column)` reads the vector that starts there."""
    return builder.load(builder.bitcast(address, _FLOATS.as_pointer()), align=4)


@_operation(_VECTOR)
def load_one(builder: ir.IRBuilder, address: Any) -> Vector:
    """`load_one(matrix, row, column)` puts the number that stands there into every lane."""
    return _repeated(builder, builder.load(address))


@_operation(types.void)
def store(builder: ir.IRBuilder, address: Any, vector: Vector) -> None:
    """`store(matrix, row, column, vector)` writes a vector."""
    builder.store(vector, builder.bitcast(address, _FLOATS.as_pointer()), align=4)


@_operation(_VECTOR)
def if_above(builder: ir.IRBuilder, vector: Vector, least: Vector, other: Vector) -> Vector:
    """Keep the lanes that are above `least`, and take the rest from `other`."""
    return builder.select(builder.fcmp_ordered(">", vector, least), vector, other)


@_operation(_VECTOR)
def spliced(builder: ir.IRBuilder, head: Vector, count: Any, tail: Vector) -> Vector:
    """Take the first `count` lanes from `head`, and the rest from `tail`."""
    counts = _repeated(builder, builder.trunc(count, _INTEGERS.element))
    is_head = builder.icmp_signed("<", _INTEGERS(list(range(LANES))), counts)
    return builder.select(is_head, head, tail)


@_operation(types.float32)
def total(builder: ir.IRBuilder, vector: Vector) -> Any:
    """Add up the lanes."""
    while (half := vector.type.count // 2) > 0:
        picks = (list(range(start, start + half)) for start in (0, half))
        masks = map(ir.VectorType(_INTEGERS.element, half), picks)
        vector = builder.fadd(*(builder.shuffle_vector(vector, vector, mask) for mask in masks))
    return builder.extract_element(vector, _INTEGERS.element(0))
