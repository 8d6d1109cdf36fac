"""The container for all that users store: a JSON manifest beside safetensors and JSON parts."""

import hashlib
import json
import mmap
import os
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from isogloss.core.arrays import Array
from isogloss.core.atomic import flush_to_disk, replacing
from isogloss.core.errors import IsoglossError, os_errors
from isogloss.core.locks import locked
from isogloss.core.settings import StrPath
from isogloss.core.version import __version__

MANIFEST = "isogloss.json"
CHECKPOINT_FOLDER = ".unfinished"
_LOCK, _DRAFT = ".lock", ".draft-"
_PART_FILE = re.compile(r"[\w-]+\.[0-9a-f]{12}\.(json|safetensors)")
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
        self._parts: dict[str, Any] = {name: _map_part(folder, files[name]) for name in files}

    def __getitem__(self, name: str) -> Any:
        if isinstance(self._parts[name], mmap.mmap):
            with damage_errors(self._folder):
                self._parts[name] = json.loads(self._parts[name][:])
        return self._parts[name]

    def without(self, names: Container[str]) -> "StoredParts":
        rest = StoredParts(self._folder, {})
        rest._parts = {name: part for name, part in self._parts.items() if name not in names}
        return rest

    def __reduce__(self) -> tuple[Any, ...]:
        """A mapping cannot be pickled, but what it holds can."""
        return dict, (dict(self),)

    def __contains__(self, name: object) -> bool:
        return name in self._parts

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)


def _map_part(folder: Path, name: str) -> Arrays | mmap.mmap:
    path = folder / name
    if not _PART_FILE.fullmatch(name):
        raise ValueError(f"{name!r} is not the name of a part")
    with os_errors("read", path), path.open("rb") as file:
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    if path.suffix == ".json":
        return data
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


def _write_part(folder: Path, name: str, part: Any) -> str:
    """The file is named after its content, so that equal results are equal folders."""
    draft = folder / f"{_DRAFT}{name}"
    if isinstance(part, Arrays):
        draft.touch()
        mode = draft.stat().st_mode
        try:
            save_file({key: np.ascontiguousarray(array) for key, array in part.items()}, draft)
        except SafetensorError as error:
            raise OSError(str(error)) from error
        # The library ignores the umask, which would keep a shared model from other users.
        draft.chmod(mode)
    else:
        draft.write_text(json.dumps(part, ensure_ascii=False), encoding="utf-8")
    flush_to_disk(draft)
    ending = "safetensors" if isinstance(part, Arrays) else "json"
    path = folder / f"{name}.{(digest := _digest(draft))}.{ending}"
    # Windows cannot replace a file that is mapped.
    if not path.exists() or _digest(path) != digest:
        draft.replace(path)
    return path.name


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]


@dataclass(frozen=True)
class FolderFormat:
    """One kind of stored thing, such as a model, and the newest version of its format."""

    kind: str
    version: int

    def open(self, path: StrPath) -> tuple[dict[str, Any], StoredParts]:
        """The manifest and the parts."""
        folder = Path(path)
        manifest = self._manifest(folder)
        with damage_errors(folder):
            return manifest, StoredParts(folder, manifest["parts"])

    def check_output(self, path: StrPath) -> None:
        """Refuse a path that a save could not use; call it before long work."""
        folder = Path(path)
        with os_errors("write", folder):
            existing = next(place for place in (folder, *folder.parents) if place.exists())
            if not existing.is_dir():
                raise IsoglossError(f"cannot write {folder}: {existing} is a file, not a folder")
            if not os.access(existing, os.W_OK):
                raise IsoglossError(f"cannot write {folder}: {existing} is read-only")
            if (folder / MANIFEST).exists():
                self._manifest(folder)
            elif existing == folder and not all(map(_is_leftover, folder.iterdir())):
                raise IsoglossError(
                    f"{folder} is not empty and is not an isogloss {self.kind}; "
                    "choose another folder"
                )

    @contextmanager
    def claimed(self, path: StrPath | None) -> Iterator[None]:
        """Check an output folder, and keep other runs out of it. A thread may nest its claims."""
        if path is None:
            yield
            return
        self.check_output(path)
        with locked(Path(path), _LOCK):
            yield

    def save(self, path: StrPath, metadata: Mapping[str, Any], parts: Parts) -> None:
        """Write new parts, then replace the manifest, then remove the old parts."""
        folder = Path(path)
        header = {"kind": self.kind, "format": self.version, "isogloss": __version__}
        with self.claimed(folder), os_errors("write", folder):
            try:
                named = parts.items() if isinstance(parts, Mapping) else parts
                files = {name: _write_part(folder, name, part) for name, part in named}
                manifest = {**header, **metadata, "parts": files}
                text = json.dumps(manifest, ensure_ascii=False, indent=2)
                with replacing(folder / MANIFEST) as draft:
                    draft.write_text(text + "\n", encoding="utf-8")
            finally:
                current = self._part_files(folder)
                for file in filter(_is_leftover, list(folder.iterdir())):
                    # Windows keeps a part that another process has mapped.
                    with suppress(OSError):
                        if file.name not in {*current, _LOCK, CHECKPOINT_FOLDER}:
                            file.unlink()

    def _part_files(self, folder: Path) -> set[str]:
        if not (folder / MANIFEST).exists():
            return set()
        with damage_errors(folder):
            return set(filter(_PART_FILE.fullmatch, dict(self._manifest(folder)["parts"]).values()))

    def _manifest(self, folder: Path) -> dict[str, Any]:
        path = folder / MANIFEST
        if not path.is_file():
            cause = f"it has no {MANIFEST}" if folder.exists() else "there is no such folder"
            if (folder / CHECKPOINT_FOLDER).exists():
                cause = "its training has not finished; --resume goes on with it"
            raise IsoglossError(f"{folder} is not an isogloss {self.kind}: {cause}")
        with os_errors("read", path), damage_errors(path):
            manifest = json.loads(path.read_bytes())
            if manifest["kind"] != self.kind:
                raise IsoglossError(
                    f"{folder} holds an isogloss {manifest['kind']}, not an isogloss {self.kind}"
                )
            if manifest["format"] > self.version:
                raise IsoglossError(
                    f"{folder} has {self.kind} format {manifest['format']}, and this release "
                    f"reads up to {self.version}; upgrade isogloss"
                )
        return manifest


def _is_leftover(path: Path) -> bool:
    """Whether a killed run could have left this file. The safetensors library writes to .tmp*."""
    name = path.name
    is_draft = name.startswith(_DRAFT) or re.fullmatch(r"\.tmp\w{6}", name)
    return bool(is_draft or _PART_FILE.fullmatch(name) or name in (_LOCK, CHECKPOINT_FOLDER))
