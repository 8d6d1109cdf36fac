"""The stretches of text and links that a worker holds, in one file of its own disk."""

import threading
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from isogloss.core.arrays import Array
from isogloss.core.errors import os_errors


class Name(NamedTuple):
    shelf: int | None
    """None for a stretch that was fetched from another worker."""
    label: str


class ChunkFile:
    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        self._places: dict[Name, tuple[int, np.dtype[Any], int]] = {}

    def __contains__(self, name: Name) -> bool:
        return name in self._places

    def names(self, shelf: int) -> list[Name]:
        return [name for name in list(self._places) if name.shelf == shelf]

    def write(self, name: Name, values: Array) -> None:
        with self._lock, os_errors("write to", self._path.parent):
            with self._path.open("ab") as file:
                offset = file.tell()
                file.write(np.ascontiguousarray(values).data)
            self._places[name] = offset, values.dtype, len(values)

    def read(self, name: Name, start: int = 0, stop: int | None = None) -> Array:
        offset, dtype, length = self._places[name]
        count = (length if stop is None else stop) - start
        with os_errors("read", self._path):
            return np.fromfile(self._path, dtype, count, offset=offset + start * dtype.itemsize)
