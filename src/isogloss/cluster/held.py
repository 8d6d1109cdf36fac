"""Flat arrays whose chunks lie on a cluster's workers. A slice of one is an ordinary array."""

import uuid
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from isogloss.cluster.chunk_file import Name
from isogloss.cluster.member import Member, read_chunk
from isogloss.cluster.node import Node, here
from isogloss.core.arrays import Array, starts_of


class Chunk(NamedTuple):
    shelf: int
    label: str
    length: int


class HeldArray:
    def __init__(
        self, chunks: Sequence[Chunk], dtype: np.dtype[Any], numbers: Array | None = None
    ) -> None:
        """With `numbers`, its elements are those that the stored ones point to."""
        self.chunks, self.dtype, self._numbers = chunks, dtype, numbers
        self._starts = starts_of([chunk.length for chunk in chunks])
        self._node: Node = here.get()

    def __reduce__(self) -> tuple[Any, ...]:
        return HeldArray, (self.chunks, self.dtype, self._numbers)

    def __len__(self) -> int:
        return int(self._starts[-1])

    def __getitem__(self, span: slice) -> Array:
        """A worker keeps what it had to fetch, since it will be given the same shard again."""
        start, stop, _ = span.indices(len(self))
        first = int(np.searchsorted(self._starts, start, "right")) - 1
        last = int(np.searchsorted(self._starts, stop))
        parts = [
            self._read(chunk, max(start - offset, 0), min(stop - offset, chunk.length), keep=True)
            for chunk, offset in zip(
                self.chunks[first:last], self._starts[first:last].tolist(), strict=True
            )
        ]
        return parts[0] if len(parts) == 1 else np.concatenate([np.empty(0, self.dtype), *parts])

    def pieces(self) -> Iterator[Array]:
        return (self._read(chunk, 0, chunk.length, keep=False) for chunk in self.chunks)

    def renumbered(self, numbers: Array) -> "HeldArray":
        numbers = numbers if self._numbers is None else numbers[self._numbers]
        return self._of_same_node(self.chunks, numbers.dtype, numbers)

    def joined(self, arrays: Sequence["HeldArray"]) -> "HeldArray":
        chunks = [chunk for array in (self, *arrays) for chunk in array.chunks]
        return self._of_same_node(chunks, self.dtype)

    def _of_same_node(self, *fields: Any) -> "HeldArray":
        with self._node.as_current():
            return HeldArray(*fields)

    def _read(self, chunk: Chunk, start: int, stop: int, *, keep: bool) -> Array:
        node, copy = self._node, Name(None, f"{chunk.label} {start} {stop}")
        if isinstance(node, Member) and copy in node.chunks:
            values = node.chunks.read(copy)
        else:
            values = node.from_shelf(chunk.shelf, read_chunk, Name(*chunk[:2]), start, stop)
            if keep and isinstance(node, Member) and node.holder(chunk.shelf) != node.address:
                node.chunks.write(copy, values)
        return values if self._numbers is None else self._numbers[values]


def shelved(member: Member, values: Array) -> HeldArray:
    chunk = Chunk(member.roster.own_shelves[member.address], uuid.uuid4().hex, len(values))
    member.to_holders(chunk.shelf, _write_chunk, chunk.label, values)
    return HeldArray([chunk], values.dtype)


def _write_chunk(member: Member, shelf: int, label: str, values: Array) -> None:
    member.chunks.write(Name(shelf, label), values)
