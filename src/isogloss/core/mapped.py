"""Flat arrays that grow on disk and are read back by memory mapping."""

import hashlib
import io
import mmap
import os
import threading
import uuid
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import DTypeLike

from isogloss.core.arrays import Array
from isogloss.core.errors import os_errors

IN_MEMORY = Path(os.devnull)
"""Stands for the scratch folder of a run that writes no file."""

_PIECE_LENGTH = 1 << 22
# The pages of a smaller mapping are not worth a system call.
_RELEASED_FROM_BYTES = 1 << 23


class _Mapping(mmap.mmap):
    path: Path


_large: weakref.WeakSet[_Mapping] = weakref.WeakSet()
_large_lock = threading.Lock()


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


def pieces(array: Array) -> Iterator[Array]:
    """Yield a flat array in pieces, with only a bounded part of it in memory."""
    for start in range(0, len(array), _PIECE_LENGTH):
        yield array[start : start + _PIECE_LENGTH]
        release_pages()


def digest_of(*arrays: Array, read: Callable[[Array], Iterable[Array]] = pieces) -> str:
    digest = hashlib.sha256()
    for array in arrays:
        for piece in read(array):
            digest.update(piece.data)
        digest.update(b"%d" % len(array))
    return digest.hexdigest()


class ArrayWriter(Protocol):
    """A flat array that is written piece by piece, here or on a cluster's workers."""

    size: int

    def append(self, values: Any, numbers: Array | None = None) -> None:
        """Append `values` or, if `numbers` are given, `numbers[values]`."""
        ...

    def mapped(self) -> Array:
        """Return the whole array, without loading it."""
        ...


NewWriter = Callable[[Path, DTypeLike], ArrayWriter]
"""Starts an array of some type, for which it may use a scratch folder."""


class ArrayFile:
    """The ArrayWriter that writes into a scratch folder."""

    def __init__(self, folder: Path, dtype: DTypeLike) -> None:
        self.path = folder / f"{uuid.uuid4().hex}.bin"
        self._dtype = np.dtype(dtype)
        self._held = io.BytesIO() if folder == IN_MEMORY else None
        self.size = 0

    def append(self, values: Any, numbers: Array | None = None) -> None:
        with (
            os_errors("write to", self.path.parent),
            nullcontext(self._held) if self._held else self.path.open("ab") as file,
        ):
            for piece in [values] if numbers is None else map(numbers.__getitem__, pieces(values)):
                converted = np.ascontiguousarray(piece, self._dtype)
                file.write(converted.data)
                self.size += converted.size

    def mapped(self) -> Array:
        if self._held:
            return np.frombuffer(self._held.getvalue(), self._dtype).copy()
        with os_errors("read", self.path):
            return mapped(self.path, self._dtype) if self.size else np.empty(0, self._dtype)
