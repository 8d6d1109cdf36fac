"""The vectors of several languages in one space."""

import functools
import hashlib
import logging
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.core.atomic import replacing
from isogloss.core.errors import IsoglossError, import_extra, os_errors
from isogloss.core.settings import StrPath
from isogloss.space.embedding import Embedding
from isogloss.space.neighbours import SEARCHES, CosineSearch
from isogloss.space.settings import TranslateSettings
from isogloss.space.storage import load_model, save_model
from isogloss.space.word2vec import write_vectors
from isogloss.text.languages import base_language

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Translation:
    word: str
    score: float
    lang: str


class Space:
    """Words are keyed by language: English `chat` and French `chat` have a vector each."""

    def __init__(
        self,
        embeddings: Iterable[Embedding],
        origin: Mapping[str, Any] | None = None,
        parts: Mapping[str, Any] | None = None,
    ) -> None:
        self._embeddings = {embedding.lang: embedding for embedding in embeddings}
        dims = {lang: side.vectors.shape[1] for lang, side in self._embeddings.items()}
        if len(set(dims.values())) != 1:
            sizes = ", ".join(f"{lang} has {dim}" for lang, dim in dims.items()) or "there is none"
            raise IsoglossError(f"a model needs languages of one dimension, but {sizes}")
        self.origin = dict(origin or {})
        """How the space was made: its method, resolved settings and corpus."""
        self.parts: Mapping[str, Any] = parts or {}
        """What the method stores beside the vectors, by name."""
        self._searches: dict[tuple[str, str, str], CosineSearch] = {}

    @property
    def languages(self) -> tuple[str, ...]:
        return tuple(self._embeddings)

    @property
    def dim(self) -> int:
        return self[self.languages[0]].vectors.shape[1]

    @functools.cached_property
    def fingerprint(self) -> str:
        """A digest of the words and vectors."""
        digest = hashlib.sha256()
        for lang, embedding in self._embeddings.items():
            digest.update(" ".join([lang, *embedding.keys]).encode())
            digest.update(embedding.vectors.data)
        return digest.hexdigest()

    def __repr__(self) -> str:
        sizes = ", ".join(f"{len(side):,} {lang}" for lang, side in self._embeddings.items())
        return f"<Space of {sizes} words in {self.dim} dimensions>"

    def __getitem__(self, lang: str) -> Embedding:
        """A language by its code; `zh` finds `zh-TW` if that is the only Chinese."""
        if lang in self._embeddings:
            return self._embeddings[lang]
        alike = [own for own in self.languages if base_language(own) == base_language(str(lang))]
        if len(alike) != 1:
            raise IsoglossError(
                f"the model has no language {lang!r}; it has {', '.join(self.languages)}"
            )
        return self._embeddings[alike[0]]

    def direction(self, source: str | None, target: str | None) -> tuple[str, str]:
        """Both languages of a query. Two languages need no naming: first to second is assumed."""
        source, target = source and self[source].lang, target and self[target].lang
        if source and target:
            return source, target
        if len(self.languages) > 2:
            raise IsoglossError(
                f"the model has the languages {', '.join(self.languages)}; "
                "name two with --from and --to"
            )
        first, second = self.languages[0], self.languages[-1]
        return (second, first) if source == second or target == first else (first, second)

    def nearest(
        self, rows: Ints, *, source: str, target: str, k: int, rank: str
    ) -> tuple[Ints, Floats]:
        """For each of the source language's `rows`, the best target rows and their scores."""
        if (search := (source, target, rank)) not in self._searches:
            matrices = self[source].unit_vectors, self[target].unit_vectors
            self._searches[search] = SEARCHES[rank](*matrices)
        return self._searches[search].nearest(rows, k)

    def language_of(self, word: str) -> str:
        """The language in which `word` is commonest, or else the first that has it."""
        holders = [side for side in self._embeddings.values() if word in side]
        if not holders:
            raise IsoglossError(
                f"{word!r} is not among the model's {' or '.join(self.languages)} words"
            )
        return max(holders, key=lambda side: side.counts[side.index(word)]).lang

    def translate(
        self,
        word: str,
        *,
        source: str | None = None,
        target: str | None = None,
        k: int | None = None,
        rank: str | None = None,
    ) -> list[Translation]:
        """The `k` (10) best translations; within one language, the nearest other words."""
        settings = TranslateSettings.pick({"k": k, "rank": rank})
        source, target = self.direction(
            source if source or target else self.language_of(word), target
        )
        row, words = self[source].index(word), self[target].words
        (found,), (scores,) = self.nearest(
            np.array([row]), source=source, target=target, k=settings.k + 1, rank=settings.rank
        )
        return [
            Translation(words[other], float(score), target)
            for other, score in zip(found, scores, strict=True)
            if (target, other) != (source, row)
        ][: settings.k]

    def encode(self, texts: Iterable[str], lang: str, *, pretokenized: bool = False) -> Floats:
        """One row for each text: the mean vector of its known words."""
        if isinstance(texts, str):
            raise IsoglossError("encode takes a list of texts, not one string")
        vectors = self[lang].encode(texts, pretokenized=pretokenized)
        if unknown := np.count_nonzero(~vectors.any(axis=1)):
            log.warning("texts with no known %s word, encoded as zeros: %s", lang, unknown)
        return vectors

    def to_gensim(self, lang: str) -> Any:
        """One language as gensim's KeyedVectors, under its folded keys."""
        vectors = import_extra("gensim.models", "gensim").KeyedVectors(self.dim)
        vectors.add_vectors(self[lang].keys, self[lang].vectors)
        return vectors

    def save(self, path: StrPath) -> None:
        """Write a model folder. A model already there stays whole until the new one is."""
        save_model(path, self._embeddings, self.origin, self.parts)

    def export(self, folder: StrPath, *, binary: bool = False) -> list[Path]:
        """Write LANG.vec, or LANG.bin, for each language in word2vec's format."""
        paths = [Path(folder) / f"{lang}.{'bin' if binary else 'vec'}" for lang in self.languages]
        with os_errors("write", folder), ExitStack() as drafts:
            Path(folder).mkdir(parents=True, exist_ok=True)
            for path, embedding in zip(paths, self._embeddings.values(), strict=True):
                write_vectors(embedding, drafts.enter_context(replacing(path)), binary=binary)
        return paths


def load(path: StrPath) -> Space:
    """Open a model folder. Its vectors are mapped, not read."""
    embeddings, origin, parts = load_model(path)
    return Space(embeddings.values(), origin, parts)
