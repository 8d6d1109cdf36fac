"""Documents as the classifier sees them: the mean vector of their words."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Floats, filled_rows
from isogloss.core.errors import IsoglossError
from isogloss.core.executor import batches
from isogloss.core.messages import log
from isogloss.corpus.record_pairs import strings
from isogloss.formats.collections import Document
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.text.commonness import FUNCTION_SHARE, commonness, function_words
from isogloss.text.languages import base_language
from isogloss.transfer.classification.documents import read_dataset
from isogloss.transfer.inputs import Dataset
from isogloss.transfer.settings import ClassifierSettings, DocumentSettings
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.text_encoder import TextEncoder

_SHARD_DOCUMENTS = 500
_WORDS_PER_STOP_WORD = 20
"""A small vocabulary has fewer stop words, so that most of it is left."""


class DocumentVectors(NamedTuple):
    ids: list[str]
    labels: list[Any]
    vectors: Floats
    """Zeros for a document with no usable word."""
    known_words: int
    words: int

    @classmethod
    def concatenate(cls, parts: Iterable["DocumentVectors"]) -> "DocumentVectors":
        ids, labels, vectors, known_words, words = zip(*parts, strict=True)
        return cls(
            list(chain.from_iterable(ids)),
            list(chain.from_iterable(labels)),
            np.concatenate(vectors),
            sum(known_words),
            sum(words),
        )


@dataclass(frozen=True)
class DocumentFeatures:
    stop_words: int
    """So many of each language's first words are ignored, apart from `content_words`."""
    normalize: bool
    content_words: Mapping[str, list[int]] = field(default_factory=dict)
    """Rows, by language. They are stored, since the lists that told them apart may change."""
    sentences: bool = False
    """Whether the words' rows are those of the sentence vectors, which keep their lengths."""

    @classmethod
    def fit(cls, space: Space, settings: ClassifierSettings) -> "DocumentFeatures":
        content_words = {
            lang: np.flatnonzero(~_are_function_words(space[lang], settings.stop_words)).tolist()
            for lang in space.languages
            if settings.content_words and settings.stop_words
        }
        sentences = settings.sentences and bool(space.sentence_vectors)
        return cls(settings.stop_words, settings.normalize, content_words, sentences)

    def encoder(self, space: Space, lang: str) -> TextEncoder:
        side = space[lang]
        weights, unit = np.ones(len(side), np.float32), self.normalize
        weights[: min(self.stop_words, len(side) // _WORDS_PER_STOP_WORD)] = 0
        weights[self.content_words.get(side.lang, [])] = 1
        if self.sentences:
            return replace(space.sentence_encoder(lang), weights=weights, unit_length=unit)
        return replace(side.encoder, weights=weights, unit_words=unit, unit_length=unit)

    def encode_texts(
        self, space: Space, lang: str, texts: Iterable[Any], pretokenized: bool
    ) -> Floats:
        vectors = self.encoder(space, lang)(strings(texts, lang), pretokenized)
        if empty := np.count_nonzero(~filled_rows(vectors)):
            log.warning("texts with no known %s word besides stop words: %s", lang, empty)
        return vectors

    def encode(
        self, space: Space, dataset: Dataset, settings: DocumentSettings, split: str, run: Run
    ) -> DocumentVectors:
        """Read and encode documents, and report those that have no usable word."""
        shards = batches(read_dataset(dataset, settings, split), _SHARD_DOCUMENTS)
        encoder = self.encoder(space, dataset.lang)
        parts = []
        with run.stage("Reading") as stage:
            for part in run.executor.map(_encode_shard, shards, encoder, settings.pretokenized):
                parts.append(part)
                stage.advance(len(part.ids))
        whole = DocumentVectors.concatenate(parts)
        empty, total = int(np.sum(~filled_rows(whole.vectors))), len(whole.ids)
        lacking = f"known {dataset.lang} word besides stop words"
        if empty == total:
            raise IsoglossError(f"{dataset}: no document has a {lacking}; is that its language?")
        if empty:
            log.warning("%s: documents with no %s: %s of %s", dataset, lacking, empty, total)
        return whole


def _are_function_words(side: Embedding, count: int) -> Bools:
    """Tell which of the first `count` words are function words of the language at large."""
    import stopwordsiso

    vocabulary = side.vocabulary
    words = vocabulary.pipeline, vocabulary.keys[:count], vocabulary.counts[:count]
    # With no stop list, the commonest words of a corpus cannot be told from its subject.
    if not stopwordsiso.has_lang(base_language(side.lang)):
        return np.zeros(min(count, len(side)), bool)
    # The stop lists also hold rarer words, such as German `gut`, that may decide a class.
    return function_words(*words) & (commonness(*words).shares >= FUNCTION_SHARE)


def _encode_shard(
    documents: list[Document], encoder: TextEncoder, pretokenized: bool
) -> DocumentVectors:
    ids, texts, labels, *_ = map(list, zip(*documents, strict=True))
    bags = encoder.bags(texts, pretokenized)
    return DocumentVectors(ids, labels, encoder.means(bags), int(bags.counts.sum()), bags.tokens)
