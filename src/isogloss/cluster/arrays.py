"""Long flat arrays, such as a corpus's tokens, whose chunks are the results of Dask tasks."""

import copy
import dataclasses
from bisect import bisect
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from isogloss.core.arrays import Array


class Chunk(NamedTuple):
    """The elements `start:stop` of `arrays[number]`, looked up in each of `tables` in turn."""

    arrays: Any
    """This and each of `tables` is a future here, and its value in a task."""
    number: int
    start: int
    stop: int
    tables: tuple[Any, ...] = ()


class RemoteArray:
    """Has a length and slices. Among a task's arguments, it arrives as a NumPy array."""

    def __init__(self, chunks: Sequence[Chunk], dtype: DTypeLike) -> None:
        self.chunks, self.dtype = chunks, np.dtype(dtype)
        self._starts = [0, *accumulate(chunk.stop - chunk.start for chunk in chunks)]

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, span: slice) -> "RemoteArray":
        start, stop, _ = span.indices(len(self))
        chunks, place = [], bisect(self._starts, start) - 1
        while start < stop:
            chunk, end = self.chunks[place], min(stop, self._starts[place + 1])
            shift = chunk.start - self._starts[place]
            chunks.append(chunk._replace(start=start + shift, stop=end + shift))
            start, place = end, place + 1
        return RemoteArray(chunks, self.dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return _assemble, (self.chunks, self.dtype)


def _assemble(chunks: Sequence[Chunk], dtype: DTypeLike) -> Array:
    parts = [np.empty(0, dtype)]
    for arrays, number, start, stop, tables in chunks:
        values = arrays[number][start:stop]
        for table in tables:
            values = table[values]
        parts.append(values)
    return np.concatenate(parts, dtype=dtype)


class RemoteArrayWriter:
    """Joins RemoteArrays end to end, and moves no data."""

    def __init__(self, keep: Callable[[Any], Any], dtype: DTypeLike) -> None:
        self._keep, self._dtype = keep, dtype
        self._chunks: list[Chunk] = []
        self.size = 0

    def append(self, values: RemoteArray, numbers: Array | None = None) -> None:
        tables = () if numbers is None else (self._keep(numbers.astype(self._dtype)),)
        self._chunks += (chunk._replace(tables=chunk.tables + tables) for chunk in values.chunks)
        self.size += len(values)

    def mapped(self) -> Any:
        return RemoteArray(self._chunks, self._dtype)


def replace_all(value: Any, kind: type, change: Callable[[Any], Any]) -> Any:
    """Copy records, lists and tuples, with `change` applied to each `kind` of value in them."""
    if isinstance(value, kind):
        return change(value)
    if dataclasses.is_dataclass(value):
        record = copy.copy(value)
        for field in dataclasses.fields(value):
            changed = replace_all(getattr(value, field.name), kind, change)
            object.__setattr__(record, field.name, changed)
        return record
    if isinstance(value, list | tuple) and value and not isinstance(value[0], str):
        items = (replace_all(item, kind, change) for item in value)
        return getattr(value, "_make", type(value))(items)
    return value
