"""Explicit float vectors for Numba, written as LLVM IR.

A routine's first argument is `lanes`, a tuple as long as the vector is wide. The width is then
part of the caller's signature, so Numba compiles and caches each width apart.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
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
_BFLOAT16_DOT = "llvm.x86.avx512bf16.dpbf16ps.512"


def lanes_of(width: int) -> Lanes:
    return tuple(range(width))


def _host_has(feature: str) -> bool:
    """Whether the CPU that Numba compiles for has an LLVM feature."""
    features = config.CPU_FEATURES
    if features is None:
        features = binding.get_host_cpu_features().flatten()
    return f"+{feature}" in features.split(",")


def host_width() -> int:
    return 16 if _host_has("avx512f") else 8 if _host_has("avx2") else 4


def host_gains_by_bfloat16() -> bool:
    """AMD's CPUs multiply bfloat16 twice as fast as floats. Intel's, which lack SSE4a, do not."""
    return _host_has("avx512bf16") and _host_has("sse4a")


class Emitter:
    """Writes loops and vector arithmetic into a function."""

    def __init__(self, builder: ir.IRBuilder, width: int) -> None:
        self.builder, self.width = builder, width
        self.vector = ir.VectorType(_FLOAT, width)
        self._bits = ir.VectorType(_INT32, width)

    def index(self, value: int | Value) -> Value:
        return _INDEX(value) if isinstance(value, int) else value

    def plus(self, index: Value, offset: int) -> Value:
        return self.builder.add(index, _INDEX(offset))

    def at_most(self, index: Value, limit: Value) -> Value:
        return self.builder.select(self.builder.icmp_signed("<", index, limit), index, limit)

    @contextmanager
    def loop(self, start: int | Value, stop: Value, step: int = 1) -> Iterator[Value]:
        bounds = map(self.index, (start, stop, step))
        with cgutils.for_range_slice(self.builder, *bounds) as (index, _):
            yield index

    def tiles(
        self, count: Value, sizes: Sequence[int], unit: int = 1
    ) -> Iterator[tuple[Value, int]]:
        """Cover `count` with as many tiles of each size as fit; yield each index and size."""
        start = _INDEX(0)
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
        self._call("llvm.prefetch.p0", ir.VoidType(), byte, read, second_level, data)

    def splat(self, scalar: Value) -> Value:
        empty = ir.VectorType(scalar.type, self.width)(None)
        single = self.builder.insert_element(empty, scalar, _INT32(0))
        return self.shuffle(single, single, [0] * self.width)

    def shuffle(self, left: Value, right: Value, picks: Sequence[int]) -> Value:
        mask = ir.VectorType(_INT32, len(picks))(list(picks))
        return self.builder.shuffle_vector(left, right, mask)

    def multiply_add(self, left: Value, right: Value, addend: Value) -> Value:
        return self._call(f"llvm.fmuladd.v{self.width}f32", self.vector, left, right, addend)

    def square_root(self, scalar: Value) -> Value:
        return self._call("llvm.sqrt.f32", _FLOAT, scalar)

    def counter(self) -> Value:
        return cgutils.alloca_once_value(self.builder, _INDEX(0))

    def accumulator(self) -> Value:
        """Make a vector variable of zeros, which LLVM keeps in a register."""
        variable = cgutils.alloca_once(self.builder, self.vector)
        self.builder.store(self.vector(None), variable)
        return variable

    def accumulate(self, variable: Value, left: Value, right: Value) -> None:
        self.builder.store(self.multiply_add(left, right, self.builder.load(variable)), variable)

    def paired(self, low: Value, high: Value) -> Value:
        """Round two vectors to bfloat16, and put one number of each into every lane."""
        builder = self.builder
        rounding = self._bits(0x8000)
        low, high = (
            builder.add(builder.bitcast(half, self._bits), rounding) for half in (low, high)
        )
        return builder.or_(builder.lshr(low, self._bits(16)), self._upper_halves(high))

    def accumulate_pairs(self, variable: Value, left: Value, right: Value) -> None:
        """Add the products of both numbers in each lane of two `paired` vectors."""
        builder = self.builder
        operands = [builder.bitcast(vector, self._bits) for vector in (left, right)]
        if self.width == 16 and _host_has("avx512bf16"):
            total = self._call(_BFLOAT16_DOT, self.vector, builder.load(variable), *operands)
            builder.store(total, variable)
            return
        lows = [builder.shl(bits, self._bits(16)) for bits in operands]
        for halves in (lows, map(self._upper_halves, operands)):
            self.accumulate(variable, *(builder.bitcast(half, self.vector) for half in halves))

    def four_sums(self, variables: Sequence[Value]) -> Value:
        """Total four accumulators into one vector of four floats."""
        a, b, c, d = map(self.builder.load, variables)
        return self._fold(self._add_neighbours(*map(self._add_neighbours, (a, c), (b, d))), 4)

    def total(self, variable: Value) -> Value:
        return self.builder.extract_element(self._fold(self.builder.load(variable), 1), _INT32(0))

    def _upper_halves(self, bits: Value) -> Value:
        return self.builder.and_(bits, self._bits(-0x10000))

    def _add_neighbours(self, left: Value, right: Value) -> Value:
        # Shuffles that stay within groups of four floats are the cheap ones.
        groups, within = range(0, self.width, 4), (0, 2, self.width, self.width + 2)
        even = [group + lane for group in groups for lane in within]
        odd = [lane + 1 for lane in even]
        return self.builder.fadd(self.shuffle(left, right, even), self.shuffle(left, right, odd))

    def _fold(self, value: Value, width: int) -> Value:
        while (size := value.type.count) > width:
            halves = range(size // 2), range(size // 2, size)
            value = self.builder.fadd(*(self.shuffle(value, value, half) for half in halves))
        return value

    def _as(self, pointee: ir.Type, address: Value) -> Value:
        return self.builder.bitcast(address, pointee.as_pointer())

    def _call(self, name: str, result: ir.Type, *arguments: Value) -> Value:
        signature = ir.FunctionType(result, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self.builder.module, signature, name)
        return self.builder.call(function, arguments)


class Matrix:
    """An array argument, addressed without bounds checks."""

    def __init__(self, context: Any, emit: Emitter, kind: types.Array, value: Value) -> None:
        array = context.make_array(kind)(context, emit.builder, value)
        self._emit, self._data = emit, array.data
        self.holds_pairs = kind.dtype == types.uint32
        self.shape = cgutils.unpack_tuple(emit.builder, array.shape)
        self._strides = cgutils.unpack_tuple(emit.builder, array.strides)
        # A stride known at compile time becomes part of the instruction.
        if kind.layout in "CF":
            self._strides[-1 if kind.layout == "C" else 0] = _INDEX(kind.dtype.bitwidth // 8)

    def address(self, *indices: int | Value) -> Value:
        builder = self._emit.builder
        address = builder.bitcast(self._data, ir.IntType(8).as_pointer())
        for index, stride in zip(indices, self._strides, strict=True):
            address = builder.gep(address, [builder.mul(self._emit.index(index), stride)])
        return builder.bitcast(address, self._data.type)

    def item(self, *indices: int | Value) -> Value:
        return self._emit.builder.load(self.address(*indices))


def routine(write: Callable[..., None]) -> Any:
    """Make `write(emit, *arguments)` callable from kernels as `write(lanes, *arguments)`."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> None:
        lanes, *kinds = signature.args[0]
        emit = Emitter(builder, len(lanes))
        arguments = zip(kinds, cgutils.unpack_tuple(builder, values[0])[1:], strict=True)
        write(
            emit,
            *(
                Matrix(context, emit, kind, value) if isinstance(kind, types.Array) else value
                for kind, value in arguments
            ),
        )

    @intrinsic
    def typed(_: Any, *arguments: Any) -> Any:
        return types.void(types.StarArgTuple.from_types(arguments)), generate

    return typed
