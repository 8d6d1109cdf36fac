"""A model's folder: the manifest, word lists, vectors and any further named parts."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from isogloss.core.errors import IsoglossError
from isogloss.core.settings import StrPath
from isogloss.corpus.vocabulary import stored_vocabularies, vocabulary_record
from isogloss.store.folders import FolderFormat
from isogloss.store.parts import Arrays, damage_errors
from isogloss.text.pipeline import Tokenizers
from isogloss.vectors.embedding import Embedding

MODEL = FolderFormat("model", version=2)


def save_model(
    path: StrPath, sides: list[Embedding], facts: dict[str, Any], parts: Mapping[str, Any]
) -> None:
    for side in sides:
        if not np.isfinite(side.vectors).all():
            raise IsoglossError(f"the {side.lang} vectors hold NaN or infinity")
    metadata, own_parts = vocabulary_record(side.vocabulary for side in sides)
    own_parts["vectors"] = Arrays({side.lang: side.vectors for side in sides})
    MODEL.save(path, metadata | facts, {**parts, **own_parts})


def load_model(
    path: StrPath, tokenizers: Tokenizers | None
) -> tuple[list[Embedding], dict[str, Any], Mapping[str, Any], bool]:
    """Its languages, origin and further parts, and whether it guesses."""
    manifest, parts = MODEL.open(path, whole=False)
    with damage_errors(path):
        words = stored_vocabularies(manifest, parts, tokenizers)
        sides = [Embedding(own, parts["vectors"][own.pipeline.lang]) for own in words]
        further = parts.without(("words", "counts", "vectors"))
        return sides, dict(manifest["origin"]), further, bool(manifest.get("guesses"))
