"""A model's folder: the manifest, word lists, vectors and any further named parts."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from isogloss.core.errors import IsoglossError
from isogloss.core.settings import StrPath
from isogloss.corpus.vocabulary import stored_vocabularies, vocabulary_record
from isogloss.store.folders import FolderFormat
from isogloss.store.parts import Arrays, damage_errors
from isogloss.text.pipeline import Tokenizers
from isogloss.vectors.embedding import Embedding

MODEL = FolderFormat("model", version=3)


class StoredModel(NamedTuple):
    embeddings: list[Embedding]
    origin: dict[str, Any]
    parts: Mapping[str, Any]
    """Those beside the words and their vectors."""
    guesses: bool


def save_model(path: StrPath, model: StoredModel) -> None:
    for side in model.embeddings:
        if not np.isfinite(side.vectors).all():
            raise IsoglossError(f"the {side.lang} vectors hold NaN or infinity")
    metadata, word_parts = vocabulary_record(side.vocabulary for side in model.embeddings)
    word_parts["vectors"] = Arrays({side.lang: side.vectors for side in model.embeddings})
    metadata |= {"guesses": model.guesses, "origin": model.origin}
    MODEL.save(path, metadata, {**model.parts, **word_parts})


def load_model(path: StrPath, tokenizers: Tokenizers | None) -> StoredModel:
    manifest, parts = MODEL.open(path, whole=False)
    with damage_errors(path):
        embeddings = [
            Embedding(vocabulary, parts["vectors"][vocabulary.pipeline.lang])
            for vocabulary in stored_vocabularies(manifest, parts, tokenizers)
        ]
        further = parts.without(("words", "counts", "vectors"))
        guesses = bool(manifest.get("guesses"))
        return StoredModel(embeddings, dict(manifest["origin"]), further, guesses)
