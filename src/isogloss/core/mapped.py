"""Flat arrays that grow on disk and are read back by memory mapping."""

import hashlib
import mmap
import threading
import uuid
import weakref
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from isogloss.core.arrays import Array
from isogloss.core.errors import os_errors

_PIECE = 1 << 22
_WORTH_RELEASING = 1 << 23


class _Mapping(mmap.mmap):
    path: Path


_large: weakref.WeakSet[_Mapping] = weakref.WeakSet()
_large_lock = threading.Lock()


def mapped(path: Path, dtype: DTypeLike) -> Array:
    """The file as an array, which must not be written to."""
    with path.open("rb+") as file:
        # Numba would compile each kernel again for a read-only array, and the system refuses a
        # copy-on-write mapping that is larger than its memory.
        mapping = _Mapping(file.fileno(), 0, access=mmap.ACCESS_WRITE)
    mapping.path = path
    if len(mapping) >= _WORTH_RELEASING and hasattr(mmap, "MADV_DONTNEED"):
        with _large_lock:
            _large.add(mapping)
    return np.ndarray(len(mapping) // np.dtype(dtype).itemsize, dtype, mapping)


def file_of(array: Array) -> Path | None:
    """The file that an array maps, if it maps the whole of one."""
    return array.base.path if isinstance(array.base, _Mapping) else None


def release_pages() -> None:
    """Hand back the pages read so far. They would pile up as memory that the process holds."""
    with _large_lock:
        for mapping in _large:
            mapping.madvise(mmap.MADV_DONTNEED)


def pieces(array: Array) -> Iterator[Array]:
    """A flat array in order, with only a bounded part of it in memory."""
    for start in range(0, len(array), _PIECE):
        yield array[start : start + _PIECE]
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
        self.size = 0

    def append(self, values: ArrayLike) -> None:
        piece = np.ascontiguousarray(values, self._dtype)
        with os_errors("write to", self.path.parent), self.path.open("ab") as file:
            file.write(piece.data)
        self.size += piece.size

    def mapped(self) -> Array:
        with os_errors("read", self.path):
            return mapped(self.path, self._dtype) if self.size else np.empty(0, self._dtype)


def renumbered(tokens: Array, numbers: Array, folder: Path) -> Array:
    """`numbers[tokens]`, on disk."""
    result = ArrayFile(folder, np.int32)
    for piece in pieces(tokens):
        result.append(numbers[piece])
    return result.mapped()
