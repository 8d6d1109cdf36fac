"""Writes a stage's result as JSON beside raw arrays, and maps it back. No code is stored.

Unlike the parts of a stored folder, a record adopts the files that a stage has written piece by
piece. Safetensors would copy each of them, and they are several times the size of the corpus.
"""

import dataclasses
import hashlib
import importlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Array
from isogloss.core.mapped import ArrayFile, file_of, mapped, pieces
from isogloss.store.atomic import file_digest, flush_to_disk, replacing

RECORD = "record.json"
DAMAGE = OSError, ValueError, LookupError, TypeError, AttributeError
"""What reading a record that is not whole may raise."""


def write_record(value: Any, folder: Path) -> None:
    """Write a value into a folder, which counts only once RECORD, the last file, is there."""
    tree = to_json(value, folder)
    with replacing(folder / RECORD, at_once=True) as draft:
        draft.write_text(json.dumps({"result": tree, "digest": _digest(tree, folder)}))


def read_record(folder: Path) -> Any:
    stored = json.loads((folder / RECORD).read_bytes())
    if stored["digest"] != _digest(stored["result"], folder):
        raise ValueError("damaged")
    return from_json(stored["result"], folder)


def _digest(tree: Any, folder: Path) -> str:
    """Digest an encoded value and the arrays that it names."""
    text = json.dumps(tree)
    files = (path for path in sorted(folder.glob("*.bin")) if path.name in text)
    return hashlib.sha256(" ".join([text, *map(file_digest, files)]).encode()).hexdigest()


def to_json(value: Any, folder: Path) -> Any:
    """Turn a value into a tree for JSON. Arrays become files of `folder`, unless they are so."""
    if isinstance(value, np.ndarray):
        return {"array": [_array_file_name(value, folder), value.dtype.str, value.shape]}
    if isinstance(value, csr_array):
        return {"sparse": to_json(((value.data, value.indices, value.indptr), value.shape), folder)}
    if (names := _field_names(type(value))) is not None:
        fields = {name: to_json(getattr(value, name), folder) for name in names}
        return {"record": [type(value).__module__, type(value).__name__, fields]}
    if isinstance(value, dict):
        return {"dict": {key: to_json(item, folder) for key, item in value.items()}}
    if isinstance(value, list) and value and isinstance(value[0], str):
        return {"plain": value}
    if isinstance(value, list | tuple):
        return {type(value).__name__: [to_json(item, folder) for item in value]}
    return {"plain": value}


def from_json(tree: Any, folder: Path) -> Any:
    ((kind, content),) = tree.items()
    match kind:
        case "plain":
            return content
        case "array":
            name, dtype, shape = content
            flat = mapped(folder / Path(name).name, dtype) if name else np.empty(0, dtype)
            return flat.reshape(shape)
        case "sparse":
            arrays, shape = from_json(content, folder)
            return csr_array(arrays, shape, copy=True)
        case "record":
            module, name, fields = content
            fields = {field: from_json(item, folder) for field, item in fields.items()}
            return _record_class(module, name)(**fields)
        case "dict":
            return {key: from_json(item, folder) for key, item in content.items()}
    return {"list": list, "tuple": tuple}[kind](from_json(item, folder) for item in content)


def _field_names(kind: type) -> Sequence[str] | None:
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind)]
    return getattr(kind, "_fields", None)


def _record_class(module: str, name: str) -> Any:
    if module.startswith("isogloss.") and "__main__" not in module:
        kind = getattr(importlib.import_module(module), name)
        if _field_names(kind) is not None:
            return kind
    raise ValueError(f"{name} is not a record")


def _array_file_name(array: Array, folder: Path) -> str | None:
    if not array.size:
        return None
    path = file_of(array)
    if path is None or path.parent != folder:
        copy = ArrayFile(folder, array.dtype)
        for piece in pieces(array.ravel()):
            copy.append(piece)
        path = copy.path
    flush_to_disk(path)
    return path.name
