"""Writes a static embedding in model2vec's layout, which sentence-transformers reads too."""

import json
from pathlib import Path

import safetensors.numpy

from isogloss.core.arrays import Floats
from isogloss.core.errors import IsoglossError
from isogloss.store.atomic import replacing

_WRITER = "isogloss"
_MODULES = {".": "StaticEmbedding", "1_Normalize": "Normalize"}
"""Those of sentence-transformers, by their folders. The second has no files."""


def write_static_embedding(tokenizer_json: str, table: Floats, folder: Path) -> list[Path]:
    """Write a tokeniser, and a table with a row for each of its tokens."""
    config = {
        "model_type": "model2vec",
        "hidden_dim": table.shape[1],
        "normalize": True,
        # By default, model2vec would ignore all that follows the first 512 tokens.
        "max_length": None,
        "written_by": _WRITER,
    }
    modules = [
        {"idx": at, "name": str(at), "path": path, "type": f"sentence_transformers.models.{kind}"}
        for at, (path, kind) in enumerate(_MODULES.items())
    ]
    contents = {
        folder / "config.json": json.dumps(config, indent=2).encode(),
        folder / "modules.json": json.dumps(modules, indent=2).encode(),
        folder / "tokenizer.json": tokenizer_json.encode(),
        folder / "model.safetensors": safetensors.numpy.save({"embeddings": table}),
    }
    # These names are common, so they may belong to another program.
    if (taken := next(filter(Path.exists, contents), None)) and not _is_export(folder):
        raise IsoglossError(f"{taken} is not from an earlier export; choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in contents.items():
        with replacing(path) as draft:
            draft.write_bytes(content)
    return list(contents)


def _is_export(folder: Path) -> bool:
    try:
        return json.loads((folder / "config.json").read_bytes())["written_by"] == _WRITER
    except (OSError, ValueError, LookupError, TypeError):
        return False
