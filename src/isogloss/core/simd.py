"""Explicit float vectors for Numba, written as LLVM IR.

A routine's first argument is `lanes`, a tuple as long as the vector is wide. The width is then
part of the caller's signature, so Numba compiles and caches each width apart.
"""

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils, config
from numba.extending import intrinsic

WIDTHS = (16, 8, 4)
"""Floats in a register of AVX-512, AVX2, and NEON or SSE."""

Lanes = tuple[int, ...]
Value = Any
"""An LLVM value."""

_FLOAT = ir.FloatType()
_INDEX = ir.IntType(64)
_INT32 = ir.IntType(32)


def lanes_of(width: int) -> Lanes:
    return tuple(range(width))


def host_has(feature: str) -> bool:
    """Whether the CPU that Numba compiles for has an LLVM feature."""
    features = config.CPU_FEATURES
    if features is None:
        features = binding.get_host_cpu_features().flatten()
    return f"+{feature}" in features.split(",")


def host_width() -> int:
    return 16 if host_has("avx512f") else 8 if host_has("avx2") else 4


class Emitter:
    """Writes loops and vector arithmetic into a function."""

    def __init__(self, builder: ir.IRBuilder, width: int) -> None:
        self.builder, self.width = builder, width
        self.vector = ir.VectorType(_FLOAT, width)

    def index(self, value: int | Value) -> Value:
        return _INDEX(value) if isinstance(value, int) else value

    def plus(self, index: Value, offset: int) -> Value:
        return self.builder.add(index, _INDEX(offset))

    def at_most(self, index: Value, limit: Value) -> Value:
        return self.builder.select(self.builder.icmp_signed("<", index, limit), index, limit)

    def number(self, value: float) -> Value:
        return _FLOAT(value)

    def rounded_up(self, count: Value, power_of_two: int) -> Value:
        return self.builder.and_(self.plus(count, power_of_two - 1), _INDEX(-power_of_two))

    def clamp(self, vector: Value, bound: float) -> Value:
        """Bring every float between -bound and bound."""
        for test, limit in (("<", self.vector(bound)), (">", self.vector(-bound))):
            inside = self.builder.fcmp_ordered(test, vector, limit)
            vector = self.builder.select(inside, vector, limit)
        return vector

    @contextmanager
    def loop(self, start: int | Value, stop: int | Value, step: int = 1) -> Iterator[Value]:
        bounds = map(self.index, (start, stop, step))
        with cgutils.for_range_slice(self.builder, *bounds) as (index, _):
            yield index
            last = self.builder.block
        # Unrolling would only make compiling slow. LLVM wants a loop's options to name themselves.
        module = self.builder.module
        options = module.add_metadata([str(len(module.metadata))])
        options.operands = options, module.add_metadata(["llvm.loop.unroll.disable"])
        last.terminator.set_metadata("llvm.loop", options)

    def tiles(
        self, count: Value, sizes: Sequence[int], unit: int = 1
    ) -> Iterator[tuple[Value, int]]:
        """Cover `count` with as many tiles of each size as fit; yield each index and size.

        The smallest tile, whose size is a power of two, may reach past the end.
        """
        start, count = _INDEX(0), self.rounded_up(count, sizes[-1] * unit)
        for size in sizes:
            left = self.builder.srem(self.builder.sub(count, start), _INDEX(size * unit))
            stop = self.builder.sub(count, left)
            with self.loop(start, stop, size * unit) as index:
                yield index, size
            start = stop

    def load(self, address: Value) -> Value:
        return self.builder.load(self._as(self.vector, address), align=4)

    def store(self, value: Value, address: Value) -> None:
        self.builder.store(value, self._as(value.type, address), align=4)

    def prefetch(self, address: Value) -> None:
        byte = self._as(ir.IntType(8), address)
        read, second_level, data = _INT32(0), _INT32(2), _INT32(1)
        self.call("llvm.prefetch.p0", ir.VoidType(), byte, read, second_level, data)

    def splat(self, scalar: Value) -> Value:
        empty = ir.VectorType(scalar.type, self.width)(None)
        single = self.builder.insert_element(empty, scalar, _INT32(0))
        return self.shuffle(single, single, [0] * self.width)

    def shuffle(self, left: Value, right: Value, picks: Sequence[int]) -> Value:
        mask = ir.VectorType(_INT32, len(picks))(list(picks))
        return self.builder.shuffle_vector(left, right, mask)

    def multiply_add(self, left: Value, right: Value, addend: Value) -> Value:
        return self.call(f"llvm.fmuladd.v{self.width}f32", self.vector, left, right, addend)

    def square_root(self, scalar: Value) -> Value:
        return self.call("llvm.sqrt.f32", _FLOAT, scalar)

    def counter(self) -> Value:
        return cgutils.alloca_once_value(self.builder, _INDEX(0))

    def accumulator(self) -> Value:
        """Make a vector variable of zeros, which LLVM keeps in a register."""
        variable = cgutils.alloca_once(self.builder, self.vector)
        self.builder.store(self.vector(None), variable)
        return variable

    def accumulate(self, variable: Value, left: Value, right: Value) -> None:
        self.builder.store(self.multiply_add(left, right, self.builder.load(variable)), variable)

    def total(self, *variables: Value) -> Value:
        value = functools.reduce(self.builder.fadd, map(self.builder.load, variables))
        while (size := value.type.count) > 1:
            halves = range(size // 2), range(size // 2, size)
            value = self.builder.fadd(*(self.shuffle(value, value, half) for half in halves))
        return self.builder.extract_element(value, _INT32(0))

    def _as(self, pointee: ir.Type, address: Value) -> Value:
        return self.builder.bitcast(address, pointee.as_pointer())

    def call(self, name: str, result: ir.Type, *arguments: Value) -> Value:
        signature = ir.FunctionType(result, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self.builder.module, signature, name)
        return self.builder.call(function, arguments)


@dataclass(frozen=True)
class Matrix:
    """An array argument, addressed and sliced without bounds checks."""

    emit: Emitter
    dtype: str
    data: Value
    shape: Sequence[Value]
    strides: Sequence[Value]

    def __getitem__(self, key: slice | tuple[slice, ...]) -> "Matrix":
        starts, shape = [], []
        cuts = key if isinstance(key, tuple) else (key,)
        for cut, size in zip_longest(cuts, self.shape, fillvalue=slice(None)):
            start, stop = map(
                self.emit.index, (cut.start or 0, size if cut.stop is None else cut.stop)
            )
            starts.append(start)
            shape.append(self.emit.builder.sub(stop, start))
        return replace(self, data=self.address(*starts), shape=shape)

    def transposed(self) -> "Matrix":
        return replace(self, shape=self.shape[::-1], strides=self.strides[::-1])

    def address(self, *indices: int | Value) -> Value:
        builder = self.emit.builder
        address = builder.bitcast(self.data, ir.IntType(8).as_pointer())
        for index, stride in zip(indices, self.strides, strict=True):
            address = builder.gep(address, [builder.mul(self.emit.index(index), stride)])
        return builder.bitcast(address, self.data.type)

    def item(self, *indices: int | Value) -> Value:
        return self.emit.builder.load(self.address(*indices))

    def add(self, index: int, value: Value) -> None:
        """Add a float to one item of a flat array of doubles."""
        builder, total = self.emit.builder, self.item(index)
        builder.store(builder.fadd(total, builder.fpext(value, total.type)), self.address(index))


def _argument(context: Any, emit: Emitter, kind: Any, value: Value) -> Any:
    """Present an array as a `Matrix`, also where it is a field of a named tuple."""
    if isinstance(kind, types.BaseNamedTuple):
        fields = zip(kind, cgutils.unpack_tuple(emit.builder, value), strict=True)
        return kind.instance_class(*(_argument(context, emit, *field) for field in fields))
    if not isinstance(kind, types.Array):
        return value
    array = context.make_array(kind)(context, emit.builder, value)
    shape, strides = (cgutils.unpack_tuple(emit.builder, x) for x in (array.shape, array.strides))
    # A stride known at compile time becomes part of the instruction.
    if kind.layout in "CF":
        strides[-1 if kind.layout == "C" else 0] = _INDEX(kind.dtype.bitwidth // 8)
    return Matrix(emit, kind.dtype.name, array.data, shape, strides)


def routine(write: Callable[..., None]) -> Any:
    """Make `write(emit, *arguments)` callable from kernels as `write(lanes, *arguments)`."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> None:
        lanes, *kinds = signature.args[0]
        emit = Emitter(builder, len(lanes))
        arguments = zip(kinds, cgutils.unpack_tuple(builder, values[0])[1:], strict=True)
        write(emit, *(_argument(context, emit, *argument) for argument in arguments))

    @intrinsic
    def typed(_: Any, *arguments: Any) -> Any:
        return types.void(types.StarArgTuple.from_types(arguments)), generate

    return typed


def subroutine(write: Callable[..., None]) -> Callable[..., None]:
    """Have a routine's calls of `write(emit, *arguments)` share one function, compiled once."""

    def define(function: ir.Function, width: int, arguments: Sequence[Any]) -> None:
        function.linkage = "internal"
        function.attributes.add("noinline")
        emit = Emitter(ir.IRBuilder(function.append_basic_block()), width)
        parameters = iter(function.args)

        def received(argument: Any) -> Any:
            if not isinstance(argument, Matrix):
                return next(parameters)
            shape, strides = ([next(parameters) for _ in argument.shape] for _ in range(2))
            return Matrix(emit, argument.dtype, next(parameters), shape, strides)

        write(emit, *map(received, arguments))
        emit.builder.ret_void()

    @functools.wraps(write)
    def call(emit: Emitter, *arguments: Any) -> None:
        name, values = f"{write.__module__}.{write.__name__}.{emit.width}", []
        for argument in arguments:
            if isinstance(argument, Matrix):
                name += f".{argument.dtype}"
                values += [*argument.shape, *argument.strides, argument.data]
            else:
                values.append(argument)
        function = emit.call(name, ir.VoidType(), *values).callee
        if function.is_declaration:
            define(function, emit.width, arguments)

    return call
