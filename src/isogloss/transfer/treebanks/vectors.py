"""Word vectors as features: reduced to δ dimensions and scaled by σ (Turian et al. 2010)."""

from collections.abc import Iterable, Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Array, Floats, Ints, unit_rows
from isogloss.space.space import Space
from isogloss.transfer.settings import TreebankSettings
from isogloss.transfer.stored import stored_weights
from isogloss.transfer.treebanks.treebank import Treebank
from isogloss.vectors.embedding import Embedding

UNKNOWN_ROW = 0
_SAMPLED_WORDS = 20_000
"""Of each language: enough to estimate the axes, the scale and the mean."""


class WordVectors(NamedTuple):
    """Word n has the vector `table[rows[n]]`, so that a repeated word is stored once."""

    table: Floats
    rows: Ints


def concatenate_vectors(parts: Iterable[WordVectors]) -> WordVectors:
    tables, rows = zip(*parts, strict=True)
    offsets = np.cumsum([0, *map(len, tables[:-1])])
    shifted = [part + offset for part, offset in zip(rows, offsets, strict=True)]
    return WordVectors(np.concatenate(tables), np.concatenate(shifted).astype(np.int32))


def vocabulary_rows(embedding: Embedding, treebank: Treebank) -> Ints:
    """Find the row of each distinct form, or -1."""
    vocabulary = embedding.vocabulary

    def row_of(form: str) -> int:
        row = vocabulary.find(form)
        # Treebanks keep marks that a model's words lack, as in `l'` and `Dr.`
        row = vocabulary.find(form.rstrip("'’.")) if row is None else row
        return -1 if row is None else row

    return np.array(list(map(row_of, treebank.forms[0])), np.int32)


def count_known_words(space: Space, treebank: Treebank) -> int:
    rows = vocabulary_rows(space[treebank.lang], treebank)
    return int(np.count_nonzero(rows[treebank.forms[1]] >= 0))


class VectorFeatures(NamedTuple):
    space: Space
    projection: Floats
    """Reduces and scales a vector. It has no columns if vectors are left out."""
    normalize: bool

    @classmethod
    def fit(cls, space: Space, settings: TreebankSettings) -> "VectorFeatures":
        """Find the δ strongest axes, and scale them to a standard deviation of σ."""
        axes = np.eye(space.dim, dtype=np.float32)
        if not settings.sigma:
            return cls(space, axes[:, :0], settings.normalize)
        unreduced = cls(space, axes, settings.normalize)
        sample = np.concatenate([unreduced._sample(lang) for lang in space.languages])
        # An inverted index is an SVD already, with its strongest dimensions first.
        if settings.delta < space.dim and "inverted" not in str(space.origin.get("method")):
            axes = np.linalg.eigh(sample.T.astype(np.float64) @ sample)[1][:, ::-1]
        axes = axes[:, : settings.delta].astype(np.float32)
        scale = settings.sigma / (float(np.std(sample @ axes)) or 1)
        return cls(space, axes * scale, settings.normalize)

    def arrays(self) -> dict[str, Array]:
        return {"projection": self.projection, "normalize": np.array([self.normalize])}

    @classmethod
    def restore(cls, space: Space, arrays: Mapping[str, Array]) -> "VectorFeatures":
        projection = stored_weights(arrays["projection"], space.dim, arrays["projection"].shape[1])
        return cls(space, projection, bool(arrays["normalize"][0]))

    def _project(self, vectors: Floats) -> Floats:
        return (unit_rows(vectors) if self.normalize else vectors) @ self.projection

    def _sample(self, lang: str) -> Floats:
        vectors = self.space[lang].vectors
        return self._project(vectors[:: len(vectors) // _SAMPLED_WORDS + 1])

    @property
    def width(self) -> int:
        return self.projection.shape[1]

    def encode(self, treebank: Treebank) -> WordVectors:
        """Look up or guess each word's vector. The others share the mean, in UNKNOWN_ROW."""
        if not self.width:
            return WordVectors(np.zeros((1, 0), np.float32), np.zeros(len(treebank), np.int32))
        embedding = self.space[treebank.lang]
        rows = vocabulary_rows(embedding, treebank)
        vectors, fold = embedding.vectors[rows], embedding.vocabulary.pipeline.fold
        lacking = [fold(form) for form in compress(treebank.forms[0], rows < 0)]
        vectors[rows < 0] = embedding.guess(lacking)
        known = (rows >= 0) | vectors.any(axis=1)
        mean = self._sample(treebank.lang).mean(axis=0)
        table = np.vstack([mean, self._project(vectors[known])])
        return WordVectors(table, (np.cumsum(known) * known).astype(np.int32)[treebank.forms[1]])
