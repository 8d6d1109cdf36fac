"""A model's folder: the manifest, word lists, vectors and any further named parts."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from isogloss.core.errors import IsoglossError
from isogloss.core.folders import Arrays, FolderFormat, damage_errors
from isogloss.core.settings import StrPath
from isogloss.corpus.vocabulary import stored_vocabularies, vocabulary_record
from isogloss.text.pipeline import Tokenizers
from isogloss.vectors.embedding import Embedding

MODEL = FolderFormat("model", version=1)

_OWN_PARTS = ("words", "counts", "vectors")


class _FurtherParts(Mapping[str, Any]):
    """The parts that a method added, still decoded only on first use."""

    def __init__(self, parts: Mapping[str, Any]) -> None:
        self._parts = parts
        self._names = [name for name in parts if name not in _OWN_PARTS]

    def __getitem__(self, name: str) -> Any:
        if name not in self._names:
            raise KeyError(name)
        return self._parts[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


class StoredModel(NamedTuple):
    embeddings: Mapping[str, Embedding]
    origin: Mapping[str, Any]
    parts: Mapping[str, Any]
    guesses: bool


def require_finite(embeddings: Mapping[str, Embedding]) -> None:
    for lang, embedding in embeddings.items():
        if not np.isfinite(embedding.vectors).all():
            raise IsoglossError(f"the {lang} vectors hold NaN or infinity")


def save_model(path: StrPath, model: StoredModel) -> None:
    embeddings, origin, parts, guesses = model
    require_finite(embeddings)
    metadata, own_parts = vocabulary_record(side.vocabulary for side in embeddings.values())
    own_parts["vectors"] = Arrays({lang: side.vectors for lang, side in embeddings.items()})
    MODEL.save(path, metadata | {"guesses": guesses, "origin": origin}, {**parts, **own_parts})


def load_model(path: StrPath, tokenizers: Tokenizers | None = None) -> StoredModel:
    manifest, parts = MODEL.open(path)
    with damage_errors(path):
        embeddings = {
            words.pipeline.lang: Embedding(words, parts["vectors"][words.pipeline.lang])
            for words in stored_vocabularies(manifest, parts, tokenizers)
        }
        guesses = bool(manifest.get("guesses"))
        return StoredModel(embeddings, dict(manifest["origin"]), _FurtherParts(parts), guesses)
