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
from isogloss.transfer.classification.features import DocumentFeatures, DocumentVectors
from isogloss.transfer.inputs import Dataset
from isogloss.transfer.settings import ClassifierSettings
from isogloss.transfer.stored import stored_weights

_TOLERANCE = 1e-4
"""scikit-learn's default, which suits features with a standard deviation of 1."""
# A sign belongs to its number, and # to C#.
_OUTER_PUNCTUATION = regex.compile(r"^[^\P{P}-]+|(?<=\w)[^\P{P}#]+$")


def warn_of_lookalikes(labels: Iterable[Any]) -> None:
    """Warn of labels that are probably one class, typed in several ways."""
    spellings = defaultdict(list)
    for label in dict.fromkeys(labels):
        bare = "".join(unicodedata.normalize("NFKC", str(label)).casefold().split())
        spellings[_OUTER_PUNCTUATION.sub("", bare) or bare].append(repr(label))
    if alike := [" and ".join(forms[:5]) for forms in spellings.values() if len(forms) > 1]:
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

    def probabilities(self, vectors: Floats) -> Floats:
        from scipy.special import softmax

        return softmax(vectors.astype(np.float64) @ self.weights.T + self.biases, axis=1)

    def best(self, vectors: Floats) -> list[tuple[Any, float | None]]:
        """Give each row's class and its probability, or neither for a row of zeros."""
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
        # Formats 1 and 2 use the word vectors.
        sentences = bool(encoder.get("sentences"))
        if sentences and not space.sentence_vectors:
            raise IsoglossError("the classifier was trained with a model that has sentence vectors")
        features = DocumentFeatures(
            int(encoder["stop_words"]), bool(encoder["normalize"]), content_words, sentences
        )
        dim = features.encoder(space, space.languages[0]).dim
        return cls(
            features,
            classes,
            stored_weights(arrays["weights"], len(classes), dim),
            stored_weights(arrays["biases"], len(classes)),
        )


def train_classifier(
    space: Space, datasets: Sequence[Dataset], settings: ClassifierSettings, run: Run
) -> tuple[LinearClassifier, ClassifierSettings]:
    """Train a classifier, and return it with its settings, as the other learners do."""
    from sklearn.linear_model import LogisticRegression

    features = DocumentFeatures.fit(space, settings)
    training = DocumentVectors.concatenate(
        features.encode(space, dataset, settings, "train", run) for dataset in datasets
    )
    _check_labels(training.labels)
    # The gradient is as small as the features, and an index's are below the usual tolerance.
    tolerance = _TOLERANCE * min(float(training.vectors.std()), 1)
    # In another language the evidence is weaker, so a common class would win most documents.
    class_weight = "balanced" if settings.balanced else None
    model = LogisticRegression(
        C=1 / settings.penalty, class_weight=class_weight, tol=tolerance, max_iter=1000
    )
    model.fit(training.vectors.astype(np.float64), training.labels)
    weights, biases = model.coef_.astype(np.float32), model.intercept_.astype(np.float32)
    if len(model.classes_) == 2:
        # scikit-learn then keeps only the second class's row, which is relative to the first.
        weights, biases = np.vstack([0 * weights, weights]), np.pad(biases, (1, 0))
    return LinearClassifier(features, model.classes_.tolist(), weights, biases), settings


def _check_labels(labels: list[Any]) -> None:
    for label in labels:
        if not isinstance(label, str | int) or isinstance(label, str) != isinstance(labels[0], str):
            cause = f"labels are all strings or all whole numbers, but one is {label!r}"
            raise IsoglossError(cause)
    if len(set(labels)) < 2:
        raise IsoglossError(f"every training document is of class {labels[0]!r}")
    warn_of_lookalikes(labels)
