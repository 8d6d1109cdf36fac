"""A model's folder: the manifest, word lists, vectors and any further named parts."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from isogloss.core.errors import IsoglossError
from isogloss.core.folders import Arrays, FolderFormat, damage_errors
from isogloss.core.settings import StrPath
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.text.languages import checked_code
from isogloss.text.pipeline import TextPipeline, Tokenizers, check_tokenizers, with_tokenizer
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
    sides = embeddings.items()
    metadata = {
        "languages": list(embeddings),
        "pipelines": {lang: side.vocabulary.pipeline.as_dict() for lang, side in sides},
        "guesses": guesses,
        "origin": origin,
    }
    own_parts = {
        "words": {lang: {"keys": side.keys, "words": side.words} for lang, side in sides},
        "counts": Arrays({lang: side.counts for lang, side in sides}),
        "vectors": Arrays({lang: side.vectors for lang, side in sides}),
    }
    MODEL.save(path, metadata, {**parts, **own_parts})


def load_model(path: StrPath, tokenizers: Tokenizers | None = None) -> StoredModel:
    manifest, parts = MODEL.open(path)
    embeddings = {}
    with damage_errors(path):
        for lang in map(checked_code, manifest["languages"]):
            pipeline, lists = TextPipeline(**manifest["pipelines"][lang]), parts["words"][lang]
            pipeline = with_tokenizer(pipeline, tokenizers)
            vocabulary = Vocabulary(pipeline, lists["keys"], lists["words"], parts["counts"][lang])
            if not len(vocabulary.keys) == len(vocabulary.words) == len(vocabulary.counts):
                raise ValueError(f"the {lang} word lists differ in length")
            embeddings[lang] = Embedding(vocabulary, parts["vectors"][lang])
        check_tokenizers(tokenizers, embeddings)
        guesses = bool(manifest.get("guesses"))
        return StoredModel(embeddings, dict(manifest["origin"]), _FurtherParts(parts), guesses)
