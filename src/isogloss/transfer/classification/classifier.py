"""Logistic regression on the mean vector of a document's words."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import regex

from isogloss.core.arrays import Floats, filled_rows
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.store.parts import Arrays
from isogloss.transfer.classification.features import DocumentFeatures, DocumentSet, DocumentVectors
from isogloss.transfer.settings import ClassifierSettings
from isogloss.transfer.stored import stored_weights

_TOLERANCE = 1e-4
# A sign belongs to its number, and # to C#.
_OUTER_PUNCTUATION = regex.compile(r"^[^\P{P}-]+|(?<=\w)[^\P{P}#]+$")


def warn_of_lookalikes(labels: Iterable[Any]) -> None:
    spellings = defaultdict(list)
    for label in dict.fromkeys(labels):
        bare = "".join(unicodedata.normalize("NFKC", str(label)).casefold().split())
        spellings[_OUTER_PUNCTUATION.sub("", bare) or bare].append(repr(label))
    if alike := [" and ".join(own[:5]) for own in spellings.values() if len(own) > 1]:
        log.warning(
            "labels that differ only in case, spaces or punctuation are different classes: %s; "
            "if they mean the same, spell them alike",
            listed(alike),
        )


@dataclass(frozen=True)
class LinearClassifier:
    features: DocumentFeatures
    classes: list[Any]
    weights: Floats
    biases: Floats

    @classmethod
    def fit(
        cls, space: Space, data: Sequence[DocumentSet], settings: ClassifierSettings, run: Run
    ) -> "LinearClassifier":
        from sklearn.linear_model import LogisticRegression

        features = DocumentFeatures.fit(space, settings)
        training = DocumentVectors.concatenate(
            features.encode(space, documents, settings.pretokenized, run) for documents in data
        )
        if len(set(training.labels)) < 2:
            raise IsoglossError(f"every training document is of class {training.labels[0]!r}")
        warn_of_lookalikes(training.labels)
        # The gradient is as small as the features, and an index's are below the usual tolerance.
        tolerance = _TOLERANCE * min(float(training.vectors.std()), 1)
        model = LogisticRegression(C=1 / settings.penalty, tol=tolerance, max_iter=1000)
        model.fit(training.vectors.astype(np.float64), training.labels)
        weights, biases = model.coef_, model.intercept_
        if len(model.classes_) == 2:
            weights, biases = np.vstack([0 * weights, weights]), np.append(0, biases)
        classes = model.classes_.tolist()
        return cls(features, classes, weights.astype(np.float32), biases.astype(np.float32))

    def probabilities(self, vectors: Floats) -> Floats:
        from scipy.special import softmax

        return softmax(vectors.astype(np.float64) @ self.weights.T + self.biases, axis=1)

    def best(self, vectors: Floats) -> list[tuple[Any, float | None]]:
        """Each row's class and its probability; neither for a row of zeros."""
        return [
            (self.classes[shares.argmax()], float(shares.max())) if is_filled else (None, None)
            for is_filled, shares in zip(
                filled_rows(vectors), self.probabilities(vectors), strict=True
            )
        ]

    def parts(self) -> dict[str, Any]:
        return {
            "classifier": {"classes": self.classes, "encoder": vars(self.features)},
            "classifier-weights": Arrays(weights=self.weights, biases=self.biases),
        }

    @classmethod
    def restore(cls, space: Space, parts: Mapping[str, Any]) -> "LinearClassifier":
        facts, arrays = parts["classifier"], parts["classifier-weights"]
        classes, encoder = list(facts["classes"]), facts["encoder"]
        # Format 1 has no content words.
        content_words = dict(encoder.get("content_words", {}))
        for lang, rows in content_words.items():
            if not all(row in range(len(space[lang])) for row in rows):
                raise ValueError(f"its content words are not among the {lang} words")
        return cls(
            DocumentFeatures(int(encoder["stop_words"]), bool(encoder["normalize"]), content_words),
            classes,
            stored_weights(arrays["weights"], len(classes), space.dim),
            stored_weights(arrays["biases"], len(classes)),
        )
