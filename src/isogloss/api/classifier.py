"""Classes of documents, learnt in one language and used in any."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self, Unpack

from isogloss.api.options import ClassifierOptions, DocumentOptions
from isogloss.api.public import public
from isogloss.api.task_model import TaskModel
from isogloss.core.arrays import Floats
from isogloss.core.display import Results
from isogloss.core.progress import Listener
from isogloss.core.settings import FileOrData, OutputPath, RunSettings, StrPath
from isogloss.run import start_run
from isogloss.space.space import Space
from isogloss.store.folders import FolderFormat
from isogloss.transfer.classification.classifier import LinearClassifier, train_classifier
from isogloss.transfer.inputs import Dataset, text_language, with_language
from isogloss.transfer.settings import ClassifierSettings, DocumentSettings


@dataclass(frozen=True)
class Prediction:
    """A document's class."""

    document: str
    """Its line in a file, its path in a folder, or its number in a list, from 1."""
    label: Any
    """None if the document has no usable word."""
    probability: float | None


class Classifier(TaskModel):
    """Get one from `Classifier.train` or `Classifier.load`."""

    _FOLDER = FolderFormat("classifier", version=3)
    _SETTINGS = ClassifierSettings
    _LEARNER = LinearClassifier
    _ANSWERS = "labels"
    _model: LinearClassifier

    @property
    def classes(self) -> list[Any]:
        """In the order of the columns of `probabilities`."""
        return list(self._model.classes)

    @classmethod
    @public(ClassifierSettings, RunSettings)
    def train(
        cls,
        model: Space | StrPath,
        texts: FileOrData,
        labels: Iterable[Any] | None = None,
        *,
        lang: str | None = None,
        output: OutputPath | None = None,
        progress: Listener | None = None,
        **options: Unpack[ClassifierOptions],
    ) -> Self:
        """Learn from texts or token lists, and their labels: strings or whole numbers.

        Without `labels`, `texts` names tables or folders that hold both, each perhaps as
        LANG=PATH, or it is a DataFrame or a list of (text, label).
        """
        return cls._train(train_classifier, model, texts, labels, lang, output, progress, options)

    @public()
    def predict(
        self, texts: Iterable[Any], *, lang: str | None = None, pretokenized: bool = False
    ) -> list[Any]:
        """Give the label of each text or token list; None for one with no usable word."""
        return [label for label, _ in self._model.best(self._vectors(texts, lang, pretokenized))]

    @public()
    def probabilities(
        self, texts: Iterable[Any], *, lang: str | None = None, pretokenized: bool = False
    ) -> Floats:
        """Give a row for each text, and a column for each of `classes`."""
        return self._model.probabilities(self._vectors(texts, lang, pretokenized))

    @public(DocumentSettings, RunSettings)
    def apply(
        self,
        path: FileOrData,
        *,
        lang: str | None = None,
        progress: Listener | None = None,
        **options: Unpack[DocumentOptions],
    ) -> list[Prediction]:
        """Classify the documents of a folder, a table, a list, or a file with one on each line."""
        dataset = with_language(self._space, Dataset.parse(path), lang, "target")
        settings = DocumentSettings.pick(options)
        with start_run(RunSettings.pick(options), progress) as run:
            found = self._model.features.encode(self._space, dataset, settings, "test", run)
        best = zip(found.ids, self._model.best(found.vectors), strict=True)
        return Results(Prediction(name, *answer) for name, answer in best)

    def _vectors(self, texts: Iterable[Any], lang: str | None, pretokenized: bool) -> Floats:
        lang = self._space[text_language(self._space, lang)].lang
        return self._model.features.encode_texts(self._space, lang, texts, pretokenized)
