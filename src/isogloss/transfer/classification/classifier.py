"""Logistic regression on the mean vector of a document's words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from isogloss.core.arrays import Floats, filled_rows
from isogloss.core.errors import IsoglossError
from isogloss.core.folders import Arrays
from isogloss.core.run import Run
from isogloss.space.space import Space
from isogloss.transfer.classification.features import DocumentSet, DocumentVectors, Features
from isogloss.transfer.settings import ClassifierSettings
from isogloss.transfer.stored import stored_weights

_TOLERANCE = 1e-4


@dataclass(frozen=True)
class LinearClassifier:
    features: Features
    classes: list[Any]
    weights: Floats
    biases: Floats

    @classmethod
    def fit(
        cls, space: Space, data: Sequence[DocumentSet], settings: ClassifierSettings, run: Run
    ) -> "LinearClassifier":
        from sklearn.linear_model import LogisticRegression

        features = Features(settings.stop_words, settings.normalize)
        training = DocumentVectors.joined(
            features.of(space, own, settings.pretokenized, run) for own in data
        )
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
        classes = list(facts["classes"])
        return cls(
            Features(int(facts["encoder"]["stop_words"]), bool(facts["encoder"]["normalize"])),
            classes,
            stored_weights(arrays["weights"], len(classes), space.dim),
            stored_weights(arrays["biases"], len(classes)),
        )
