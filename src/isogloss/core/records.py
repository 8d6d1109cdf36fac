"""Writes a stage's result as JSON beside raw arrays, and maps it back. No code is stored."""

import dataclasses
import importlib
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Array
from isogloss.core.atomic import flush_to_disk
from isogloss.core.mapped import ArrayFile, file_of, mapped, pieces


def packed(value: Any, folder: Path) -> Any:
    """Plain values for JSON. Arrays become files of `folder`, unless they are already."""
    if isinstance(value, np.ndarray):
        return {"array": [_file_name(value, folder), value.dtype.str, value.shape]}
    if isinstance(value, csr_array):
        return {"sparse": packed(((value.data, value.indices, value.indptr), value.shape), folder)}
    if names := _field_names(type(value)):
        fields = {name: packed(getattr(value, name), folder) for name in names}
        return {"record": [type(value).__module__, type(value).__name__, fields]}
    if isinstance(value, dict):
        return {"dict": {key: packed(item, folder) for key, item in value.items()}}
    if isinstance(value, list) and value and isinstance(value[0], str):
        return {"plain": value}
    if isinstance(value, list | tuple):
        return {type(value).__name__: [packed(item, folder) for item in value]}
    return {"plain": value}


def unpacked(tree: Any, folder: Path) -> Any:
    ((kind, content),) = tree.items()
    match kind:
        case "plain":
            return content
        case "array":
            name, dtype, shape = content
            flat = mapped(folder / Path(name).name, dtype) if name else np.empty(0, dtype)
            return flat.reshape(shape)
        case "sparse":
            arrays, shape = unpacked(content, folder)
            return csr_array(arrays, shape, copy=True)
        case "record":
            module, name, fields = content
            fields = {field: unpacked(item, folder) for field, item in fields.items()}
            return _record_class(module, name)(**fields)
        case "dict":
            return {key: unpacked(item, folder) for key, item in content.items()}
    return {"list": list, "tuple": tuple}[kind](unpacked(item, folder) for item in content)


def _field_names(kind: type) -> list[str]:
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind)]
    return list(getattr(kind, "_fields", ()))


def _record_class(module: str, name: str) -> Any:
    if module.startswith("isogloss.") and "__main__" not in module:
        kind = getattr(importlib.import_module(module), name)
        if _field_names(kind):
            return kind
    raise ValueError(f"{name} is not a record")


def _file_name(array: Array, folder: Path) -> str | None:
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
