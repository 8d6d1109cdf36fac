"""Logistic regression on the mean vector of a document's words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, unit_rows
from isogloss.core.errors import IsoglossError
from isogloss.core.folders import Arrays
from isogloss.core.run import Run
from isogloss.corpus.vocabulary import numbered, numbering
from isogloss.space.space import Space
from isogloss.transfer.classification.documents import Document
from isogloss.transfer.classification.settings import ClassifierSettings
from isogloss.transfer.stored import stored_weights
from isogloss.vectors.embedding import Embedding

_SHARD_DOCUMENTS = 500
_WORDS_PER_STOP_WORD = 20
_TOLERANCE = 1e-4


class Encoded(NamedTuple):
    names: list[str]
    labels: list[str]
    vectors: Floats
    """Zeros for a document with no usable word."""
    known_words: int
    words: int


def joined(parts: Iterable[Encoded]) -> Encoded:
    names, labels, vectors, known_words, words = zip(*parts, strict=True)
    return Encoded(
        [name for part in names for name in part],
        [label for part in labels for label in part],
        np.concatenate(vectors),
        sum(known_words),
        sum(words),
    )


@dataclass(frozen=True)
class Encoder:
    stop_words: int
    normalize: bool

    def encode(
        self, documents: Iterator[Document], embedding: Embedding, pretokenized: bool, run: Run
    ) -> Iterator[Encoded]:
        shards = iter(lambda: list(islice(documents, _SHARD_DOCUMENTS)), [])
        return run.executor.map(self._encode_shard, shards, embedding, pretokenized)

    def _encode_shard(
        self, documents: Sequence[Document], embedding: Embedding, pretokenized: bool
    ) -> Encoded:
        ids, pipeline = embedding.vocabulary.ids, embedding.vocabulary.pipeline
        numbers = numbering()
        texts = [
            numbered(numbers, pipeline.keys(document.text, pretokenized=pretokenized))
            for document in documents
        ]
        rows = np.array([ids.get(key, -1) for key in numbers])
        vectors = embedding.lookup([*numbers])
        vectors = unit_rows(vectors) if self.normalize else vectors
        stop_words = min(self.stop_words, len(embedding) // _WORDS_PER_STOP_WORD)
        is_used = (rows >= stop_words) | ((rows < 0) & vectors.any(axis=1))
        means = np.zeros((len(documents), vectors.shape[1]), np.float32)
        for mean, tokens in zip(means, texts, strict=True):
            used, counts = np.unique(tokens[is_used[tokens]], return_counts=True)
            mean[:] = (counts / counts.sum()).astype(np.float32) @ vectors[used]
        known_words = sum(int(np.count_nonzero(rows[tokens] >= 0)) for tokens in texts)
        words = sum(map(len, texts))
        names, _, labels = map(list, zip(*documents, strict=True))
        return Encoded(
            names, labels, unit_rows(means) if self.normalize else means, known_words, words
        )


@dataclass(frozen=True)
class LinearClassifier:
    encoder: Encoder
    classes: list[str]
    weights: Floats
    biases: Floats

    @classmethod
    def fit(
        cls, encoder: Encoder, training: Encoded, settings: ClassifierSettings
    ) -> "LinearClassifier":
        from sklearn.linear_model import LogisticRegression

        if len(set(training.labels)) < 2:
            raise IsoglossError(f"every training document is of class {training.labels[0]!r}")
        # The gradient is as small as the features, and an index's are below the usual tolerance.
        tolerance = _TOLERANCE * min(float(training.vectors.std()), 1)
        model = LogisticRegression(C=1 / settings.penalty, tol=tolerance, max_iter=1000)
        model.fit(training.vectors.astype(np.float64), training.labels)
        weights, biases = model.coef_, model.intercept_
        if len(model.classes_) == 2:
            weights, biases = np.vstack([0 * weights, weights]), np.append(0, biases)
        classes = model.classes_.tolist()
        return cls(encoder, classes, weights.astype(np.float32), biases.astype(np.float32))

    def probabilities(self, vectors: Floats) -> Floats:
        from scipy.special import softmax

        return softmax(vectors.astype(np.float64) @ self.weights.T + self.biases, axis=1)

    def parts(self) -> dict[str, Any]:
        return {
            "classifier": {"classes": self.classes, "encoder": vars(self.encoder)},
            "classifier-weights": Arrays(weights=self.weights, biases=self.biases),
        }

    @classmethod
    def restore(cls, space: Space, parts: Mapping[str, Any]) -> "LinearClassifier":
        facts, arrays = parts["classifier"], parts["classifier-weights"]
        classes = list(map(str, facts["classes"]))
        return cls(
            Encoder(int(facts["encoder"]["stop_words"]), bool(facts["encoder"]["normalize"])),
            classes,
            stored_weights(arrays["weights"], len(classes), space.dim),
            stored_weights(arrays["biases"], len(classes)),
        )
