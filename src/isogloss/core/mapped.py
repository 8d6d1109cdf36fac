"""Flat arrays that grow on disk and are read back by memory mapping.

On a cluster, a HeldArray may stand where such an array does. It offers only its length and slices.
"""

import copy
import dataclasses
import hashlib
import mmap
import threading
import uuid
import weakref
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeGuard, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from isogloss.core.arrays import Array
from isogloss.core.errors import os_errors

if TYPE_CHECKING:
    from isogloss.cluster.held import HeldArray

Record = TypeVar("Record")

_PIECE_LENGTH = 1 << 22
# The pages of a smaller mapping are not worth a system call.
_RELEASED_FROM_BYTES = 1 << 23


class _Mapping(mmap.mmap):
    path: Path


_large: weakref.WeakSet[_Mapping] = weakref.WeakSet()
_large_lock = threading.Lock()

shelving: ContextVar[Callable[[Array], Any] | None] = ContextVar("shelving", default=None)
"""Set while a worker works."""


def mapped(path: Path, dtype: DTypeLike) -> Array:
    """Map a file as an array, which must not be written to."""
    with path.open("rb+") as file:
        # Numba would compile each kernel again for a read-only array, and the system refuses a
        # copy-on-write mapping that is larger than its memory.
        mapping = _Mapping(file.fileno(), 0, access=mmap.ACCESS_WRITE)
    mapping.path = path
    if len(mapping) >= _RELEASED_FROM_BYTES and hasattr(mmap, "MADV_DONTNEED"):
        with _large_lock:
            _large.add(mapping)
    return np.ndarray(len(mapping) // np.dtype(dtype).itemsize, dtype, mapping)


def file_of(array: Array) -> Path | None:
    """Return the file that an array maps, if it maps the whole of one."""
    return array.base.path if isinstance(array.base, _Mapping) else None


def release_pages() -> None:
    """Hand back the pages read so far. They would pile up as memory that the process holds."""
    with _large_lock:
        for mapping in _large:
            mapping.madvise(mmap.MADV_DONTNEED)


def is_held(array: object) -> TypeGuard["HeldArray"]:
    return hasattr(array, "pieces")


def staying(array: Array) -> Any:
    """For a result of work on a shard: on a cluster, the array stays with the worker."""
    shelve = shelving.get()
    return shelve(array) if shelve else array


def pieces(array: Array) -> Iterator[Array]:
    """Yield a flat array in pieces, with only a bounded part of it in memory."""
    if is_held(array):
        yield from array.pieces()
        return
    for start in range(0, len(array), _PIECE_LENGTH):
        yield array[start : start + _PIECE_LENGTH]
        release_pages()


def digest_of(*arrays: Array) -> str:
    digest = hashlib.sha256()
    for array in arrays:
        for piece in pieces(array):
            digest.update(piece.data)
        digest.update(b"%d" % len(array))
    return digest.hexdigest()


class ArrayFile:
    """A one-dimensional array written piece by piece into a scratch folder."""

    def __init__(self, folder: Path, dtype: DTypeLike) -> None:
        self.path = folder / f"{uuid.uuid4().hex}.bin"
        self._dtype = np.dtype(dtype)
        self._held: list[Any] = []
        self.size = 0

    def append(self, values: Any) -> None:
        if is_held(values):
            self._held.append(values)
            self.size += len(values)
            return
        piece = np.ascontiguousarray(values, self._dtype)
        with os_errors("write to", self.path.parent), self.path.open("ab") as file:
            file.write(piece.data)
        self.size += piece.size

    def mapped(self) -> Array:
        if self._held:
            return self._held[0].joined(self._held[1:])
        with os_errors("read", self.path):
            return mapped(self.path, self._dtype) if self.size else np.empty(0, self._dtype)


def renumbered(tokens: Array, numbers: Array, folder: Path) -> Any:
    """Compute `numbers[tokens]` into a file, and map that."""
    if is_held(tokens):
        return tokens.renumbered(numbers.astype(np.int32))
    result = ArrayFile(folder, np.int32)
    for piece in pieces(tokens):
        result.append(numbers[piece])
    return result.mapped()


def with_arrays(value: Record, change: Callable[[Array], Array]) -> Record:
    """The same records, lists and tuples, with each array in them changed."""
    own: Any = value
    if isinstance(value, np.ndarray) or is_held(value):
        own = change(own)
    elif dataclasses.is_dataclass(value):
        own = copy.copy(value)
        for field in dataclasses.fields(value):
            object.__setattr__(own, field.name, with_arrays(getattr(value, field.name), change))
    elif isinstance(value, list | tuple):
        own = getattr(value, "_make", type(value))(with_arrays(item, change) for item in value)
    return own


def brought_here(value: Record, folder: Path) -> Record:
    """With its held arrays on this machine's disk."""

    def stored(array: Array) -> Array:
        if not is_held(array):
            return array
        file = ArrayFile(folder, array.dtype)
        for piece in array.pieces():
            file.append(piece)
        return file.mapped()

    return with_arrays(value, stored)
