"""The parts of a stored folder: safetensors and JSON files, named after their content."""

import hashlib
import json
import mmap
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from isogloss.core.arrays import Array
from isogloss.core.errors import IsoglossError, os_errors
from isogloss.core.settings import StrPath
from isogloss.store.atomic import DRAFT, file_digest, flush_to_disk
from isogloss.store.privacy import PRIVATE_FILE

PART_FILE = re.compile(r"[\w-]+\.[0-9a-f]{12}\.(json|safetensors)")

ALWAYS_CHECKED = 8_000_000
"""Bytes. A larger part is checked if it has a stretch of zeros, or is about to be read whole."""
_DIGEST_LENGTH = 12
# A large part is searched for zeros at this many places, for one disk block at each.
_SAMPLES = 32
_BLOCK_BYTES = 4096
_DTYPES = {
    "F32": "<f4", "F64": "<f8", "F16": "<f2", "BOOL": "?", "I8": "i1", "U8": "u1",
    "I16": "<i2", "U16": "<u2", "I32": "<i4", "U32": "<u4", "I64": "<i8", "U64": "<u8",
}  # fmt: skip


Parts = Mapping[str, Any] | Iterable[tuple[str, Any]]
"""By name. Those of a generator are made one at a time, as they are written."""


class Arrays(dict[str, Array]):
    """A part stored as safetensors. A part of any other type is stored as JSON."""


@contextmanager
def damage_errors(path: StrPath) -> Iterator[None]:
    """Report stored data that has not the expected shape as damage to `path`."""
    try:
        yield
    except IsoglossError:
        raise
    except (LookupError, TypeError, ValueError, RecursionError, SafetensorError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise IsoglossError(f"{path} is damaged: {cause}") from error


class StoredParts(Mapping[str, Any]):
    """Parts decoded on first use. All are mapped at once, so a later save cannot pull them away."""

    def __init__(self, folder: Path, files: Mapping[str, str]) -> None:
        self._folder = folder
        self._unchecked: dict[str, mmap.mmap] = {}
        self._parts: dict[str, Any] = {name: self._map_file(files[name]) for name in files}

    def _map_file(self, name: str) -> Arrays | mmap.mmap:
        path = self._folder / name
        if not PART_FILE.fullmatch(name):
            raise ValueError(f"{name!r} is not the name of a part")
        with os_errors("read", path), path.open("rb") as file:
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        if len(data) <= ALWAYS_CHECKED or _has_zeros(data):
            _check_digest(name, data)
        else:
            self._unchecked[name] = data
        return data if path.suffix == ".json" else _view_arrays(path, data)

    def check_whole(self) -> None:
        with damage_errors(self._folder):
            for name, data in self._unchecked.items():
                _check_digest(name, data)
        self._unchecked.clear()

    def __getitem__(self, name: str) -> Any:
        if isinstance(self._parts[name], mmap.mmap):
            with damage_errors(self._folder):
                self._parts[name] = json.loads(self._parts[name][:])
        return self._parts[name]

    def without(self, names: Container[str]) -> "StoredParts":
        rest = StoredParts(self._folder, {})
        rest._parts = {name: part for name, part in self._parts.items() if name not in names}
        rest._unchecked = self._unchecked
        return rest

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the parts as a plain dictionary, since a memory map cannot be pickled."""
        return dict, (dict(self),)

    def __contains__(self, name: object) -> bool:
        return name in self._parts

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)


def _has_zeros(data: mmap.mmap) -> bool:
    """Whether a sampled block is all zeros, as a failed copy or disk leaves it."""
    starts = np.linspace(0, len(data) - _BLOCK_BYTES, _SAMPLES, dtype=np.int64).tolist()
    return any(data[start : start + _BLOCK_BYTES] == bytes(_BLOCK_BYTES) for start in starts)


def _check_digest(name: str, data: mmap.mmap) -> None:
    if hashlib.sha256(data).hexdigest()[:_DIGEST_LENGTH] != name.split(".")[1]:
        raise ValueError(f"the content of {name} has changed since it was saved")


def _view_arrays(path: Path, data: mmap.mmap) -> Arrays:
    # The library checks the layout, but would copy each tensor that it returned.
    with safe_open(path, "numpy") as checked:
        names = checked.keys()
    body = 8 + int.from_bytes(data[:8], "little")
    header, arrays = json.loads(data[8:body]), Arrays()
    for tensor in names:
        start, stop = header[tensor]["data_offsets"]
        values = memoryview(data)[body + start : body + stop]
        dtype = _DTYPES[header[tensor]["dtype"]]
        arrays[tensor] = np.frombuffer(values, dtype).reshape(header[tensor]["shape"])
    return arrays


def write_part(manifest: Path, name: str, part: Any) -> str:
    """Write a part beside the manifest, and return its file's name. Only its owner can read it."""
    draft = manifest.with_name(f"{DRAFT}{name}")
    draft.touch(PRIVATE_FILE)
    if isinstance(part, Arrays):
        ending = "safetensors"
        try:
            save_file({key: np.ascontiguousarray(array) for key, array in part.items()}, draft)
        except SafetensorError as error:
            raise OSError(str(error)) from error
    else:
        ending = "json"
        draft.write_text(json.dumps(part, ensure_ascii=False), encoding="utf-8")
    flush_to_disk(draft)
    digest = file_digest(draft)
    path = manifest.with_name(f"{name}.{digest[:_DIGEST_LENGTH]}.{ending}")
    # Windows cannot replace a file that is mapped.
    if not path.exists() or file_digest(path) != digest:
        draft.replace(path)
    return path.name
