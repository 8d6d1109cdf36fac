"""Classes of documents, learnt in one language and used in any."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self, Unpack

import numpy as np

from isogloss.api.options import ClassifierOptions, DocumentOptions
from isogloss.api.public import public
from isogloss.api.task_model import TaskModel, text_language, training_paths, with_answers
from isogloss.core.arrays import Floats, filled_rows
from isogloss.core.display import Results
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log
from isogloss.core.progress import Listener
from isogloss.core.settings import RunSettings, StrPath
from isogloss.corpus.record_pairs import strings
from isogloss.formats.collections import Document
from isogloss.run import start_run
from isogloss.space.space import Space, opened
from isogloss.store.folders import FolderFormat
from isogloss.transfer.classification.classifier import LinearClassifier
from isogloss.transfer.classification.documents import document_set
from isogloss.transfer.classification.features import DocumentSet
from isogloss.transfer.inputs import language_path
from isogloss.transfer.settings import ClassifierSettings, DocumentSettings


@dataclass(frozen=True)
class Prediction:
    """A document's class."""

    document: str
    """Its line in a file, or its path in a folder."""
    label: Any
    """None if the document has no usable word."""
    probability: float | None


class Classifier(TaskModel):
    """Get one from `Classifier.train` or `Classifier.load`."""

    _FOLDER = FolderFormat("classifier", version=2)

    def _restore(self) -> None:
        self._model = LinearClassifier.restore(self._space, self._parts)

    @property
    def classes(self) -> list[Any]:
        """In the order of the columns of `probabilities`."""
        return list(self._model.classes)

    @classmethod
    @public(ClassifierSettings, RunSettings)
    def train(
        cls,
        model: Space | StrPath,
        texts: Iterable[Any] | StrPath,
        labels: Iterable[Any] | None = None,
        *,
        lang: str | None = None,
        output: StrPath | None = None,
        progress: Listener | None = None,
        **options: Unpack[ClassifierOptions],
    ) -> Self:
        """Learn from texts or token lists, and their labels: strings or whole numbers.

        Without `labels`, `texts` names tables or folders that hold both, each perhaps as LANG=PATH.
        """
        space, settings = opened(model), ClassifierSettings.pick(options)
        if labels is None:
            paths = training_paths(space, texts, lang, "labels")
            data = [document_set(path, settings, "train") for path in paths]
        else:
            lang = text_language(space, lang)
            labelled = with_answers(texts, _plain(labels), lang, "labels")
            data = [DocumentSet("the texts", lang, (Document("", *own) for own in labelled))]
        with cls._FOLDER.claimed(output), start_run(RunSettings.pick(options), progress) as run:
            parts = LinearClassifier.fit(space, data, settings, run).parts()
            return cls._finished(space, data, settings, parts, output)

    @public()
    def predict(
        self, texts: Iterable[Any], *, lang: str | None = None, pretokenized: bool = False
    ) -> list[Any]:
        """The label of each text or token list; None for one with no usable word."""
        return [label for label, _ in self._model.best(self._vectors(texts, lang, pretokenized))]

    @public()
    def probabilities(
        self, texts: Iterable[Any], *, lang: str | None = None, pretokenized: bool = False
    ) -> Floats:
        """A row for each text, and a column for each of `classes`."""
        return self._model.probabilities(self._vectors(texts, lang, pretokenized))

    @public(DocumentSettings, RunSettings)
    def apply(
        self,
        path: StrPath,
        *,
        lang: str | None = None,
        progress: Listener | None = None,
        **options: Unpack[DocumentOptions],
    ) -> list[Prediction]:
        """Classify a folder of documents, a CSV or TSV file, or a file with one on each line."""
        settings = DocumentSettings.pick(options)
        source = language_path(self._space, os.fspath(path), lang, "target")
        with start_run(RunSettings.pick(options), progress) as run:
            data = document_set(source, settings, "test")
            found = self._model.features.encode(self._space, data, settings.pretokenized, run)
        best = zip(found.ids, self._model.best(found.vectors), strict=True)
        return Results(Prediction(name, *answer) for name, answer in best)

    def _vectors(self, texts: Iterable[Any], lang: str | None, pretokenized: bool) -> Floats:
        side = self._space[text_language(self._space, lang)]
        vectors = self._model.features.encoder(side)(strings(texts, side.lang), pretokenized)
        if empty := np.count_nonzero(~filled_rows(vectors)):
            log.warning("texts with no known %s word besides stop words: %s", side.lang, empty)
        return vectors


def _plain(labels: Iterable[Any]) -> list[Any]:
    """As JSON can store them."""
    plain = [own.item() if isinstance(own, np.generic) else own for own in labels]
    for label in plain:
        if not isinstance(label, str | int) or isinstance(label, str) != isinstance(plain[0], str):
            raise IsoglossError(
                f"labels are all strings or all whole numbers, but one is {label!r}"
            )
    return plain
