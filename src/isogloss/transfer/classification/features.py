"""Documents as the classifier sees them: the mean vector of their words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, filled_rows
from isogloss.core.errors import IsoglossError
from isogloss.core.executor import batches
from isogloss.core.messages import log
from isogloss.formats.collections import Document
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.text_encoder import TextEncoder

_SHARD_DOCUMENTS = 500
_WORDS_PER_STOP_WORD = 20


class DocumentSet(NamedTuple):
    name: str
    lang: str
    documents: Iterator[Document]


class DocumentVectors(NamedTuple):
    ids: list[str]
    labels: list[Any]
    vectors: Floats
    """Zeros for a document with no usable word."""
    known_words: int
    words: int

    @classmethod
    def joined(cls, parts: Iterable["DocumentVectors"]) -> "DocumentVectors":
        ids, labels, vectors, known_words, words = zip(*parts, strict=True)
        lists = (list(chain.from_iterable(own)) for own in (ids, labels))
        return cls(next(lists), next(lists), np.concatenate(vectors), sum(known_words), sum(words))


@dataclass(frozen=True)
class Features:
    stop_words: int
    normalize: bool

    def encoder(self, side: Embedding) -> TextEncoder:
        is_used = np.arange(len(side)) >= min(self.stop_words, len(side) // _WORDS_PER_STOP_WORD)
        weights, unit = is_used.astype(np.float32), self.normalize
        return replace(side.encoder, weights=weights, unit_words=unit, unit_length=unit)

    def of(self, space: Space, data: DocumentSet, pretokenized: bool, run: Run) -> DocumentVectors:
        shards = batches(data.documents, _SHARD_DOCUMENTS)
        parts = []
        with run.stage("Reading") as stage:
            for part in run.executor.map(
                _encode, shards, self.encoder(space[data.lang]), pretokenized
            ):
                parts.append(part)
                stage.advance(len(part.ids))
        whole = DocumentVectors.joined(parts)
        empty, total = int(np.sum(~filled_rows(whole.vectors))), len(whole.ids)
        lacking = f"known {data.lang} word besides stop words"
        if empty == total:
            raise IsoglossError(f"{data.name}: no document has a {lacking}; is that its language?")
        if empty:
            log.warning("%s: documents with no %s: %s of %s", data.name, lacking, empty, total)
        return whole


def _encode(documents: list[Document], encoder: TextEncoder, pretokenized: bool) -> DocumentVectors:
    ids, texts, labels, *_ = map(list, zip(*documents, strict=True))
    bags = encoder.bags(texts, pretokenized)
    return DocumentVectors(ids, labels, encoder.means(bags), int(bags.counts.sum()), bags.tokens)
