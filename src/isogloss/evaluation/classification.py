"""Document classification as a score and as a tool."""

import dataclasses
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from isogloss.core.arrays import Array
from isogloss.core.errors import IsoglossError
from isogloss.core.folders import FolderFormat
from isogloss.core.run import Run
from isogloss.core.settings import StrPath
from isogloss.evaluation.outcomes import Outcomes
from isogloss.evaluation.score import Score, TaskData
from isogloss.space.space import Space
from isogloss.transfer.classification.classifier import Encoded, Encoder, LinearClassifier, joined
from isogloss.transfer.classification.documents import language_folder, read_documents, split_layout
from isogloss.transfer.classification.settings import (
    ClassificationSettings,
    ClassifierSettings,
    DocumentSettings,
)
from isogloss.transfer.stored import (
    LanguagePath,
    languages_of,
    require_unseen,
    save_task_model,
    stored_task_model,
    training_and_test,
)

log = logging.getLogger(__name__)

CLASSIFIER = FolderFormat("classifier", version=1)


@dataclass(frozen=True)
class Prediction:
    document: str
    label: str | None
    """None if the document has no usable word."""
    probability: float | None


def _encoded(
    space: Space,
    part: LanguagePath,
    split: str,
    encoder: Encoder,
    settings: DocumentSettings,
    run: Run,
) -> Iterator[Encoded]:
    documents, total, empty = read_documents(part.path, settings, split), 0, 0
    with run.stage("Reading") as stage:
        for shard in encoder.encode(documents, space[part.lang], settings.pretokenized, run):
            total, empty = total + len(shard.names), empty + int(np.sum(~shard.vectors.any(axis=1)))
            stage.reach(total)
            yield shard
    lacking = f"known {part.lang} word besides stop words"
    if empty == total:
        raise IsoglossError(f"{part.path}: no document has a {lacking}; is that its language?")
    if empty:
        log.warning("%s: documents with no %s: %s of %s", part.path, lacking, empty, total)


def _fit(
    space: Space, parts: Sequence[LanguagePath], settings: ClassifierSettings, run: Run
) -> LinearClassifier:
    encoder = Encoder(settings.stop_words, settings.normalize)
    training = joined(
        shard for part in parts for shard in _encoded(space, part, "train", encoder, settings, run)
    )
    return LinearClassifier.fit(encoder, training, settings)


def macro_f1(pairs: Array) -> float:
    """From rows of (gold, predicted) class numbers, over the classes that occur in either."""
    size = int(pairs.max()) + 1
    hits = np.bincount(pairs[pairs[:, 0] == pairs[:, 1], 0], minlength=size)
    mentions = np.bincount(pairs.ravel(), minlength=size)
    return float(np.mean(2 * hits[mentions > 0] / mentions[mentions > 0]))


def _parts(space: Space, data: TaskData) -> tuple[list[LanguagePath], LanguagePath]:
    if len(data.paths) == 1:
        source, target = space.direction(data.source, data.target)
        folders = [language_folder(data.paths[0], lang) for lang in (source, target)]
        data = dataclasses.replace(data, paths=folders, source=source, target=target)
    sources, test = training_and_test(space, data)
    if {source.lang for source in sources} > {test.lang}:
        raise IsoglossError(
            f"only the last path is the test set, and the target language {test.lang} cannot be "
            "one of several source languages; name a folder to test on several files"
        )
    return sources, test


def evaluate(space: Space, data: TaskData, settings: ClassificationSettings, run: Run) -> Score:
    sources, test_part = _parts(space, data)
    if settings.split == "train" or not split_layout(Path(test_part.path)):
        require_unseen(test_part, sources)
    classifier = _fit(space, sources, settings, run)
    test = joined(_encoded(space, test_part, settings.split, classifier.encoder, settings, run))
    numbers = {name: number for number, name in enumerate(classifier.classes)}
    if unseen := sorted(set(test.labels) - set(numbers)):
        if numbers.keys().isdisjoint(test.labels):
            raise IsoglossError(f"{test_part.path} shares no class with the training documents")
        log.warning("classes that training lacks, and so always wrong: %s", ", ".join(unseen))
    gold = np.array([numbers.setdefault(label, len(numbers)) for label in test.labels])
    predicted = classifier.probabilities(test.vectors).argmax(axis=1)
    pairs, correct = np.column_stack([gold, predicted]), gold == predicted
    return Score(
        task="classification",
        measure="macro F1",
        score=macro_f1(pairs),
        figures={"accuracy": float(correct.mean()), "documents": len(gold)},
        outcomes=Outcomes(test.names, pairs, macro_f1, correct),
        coverage=test.known_words / test.words,
        scored=test.known_words,
        total=test.words,
        unknown_words="unknown words are left out of a document's mean",
        source=languages_of(sources),
        target=test_part.lang,
        settings=settings.as_dict(),
    )


def train(
    space: Space,
    parts: Sequence[LanguagePath],
    output: StrPath,
    settings: ClassifierSettings,
    run: Run,
) -> None:
    CLASSIFIER.check_output(output)
    classifier = _fit(space, parts, settings, run)
    save_task_model(CLASSIFIER, output, space, parts, settings, classifier.parts())


def apply(
    space: Space, path: StrPath, text: LanguagePath, settings: DocumentSettings, run: Run
) -> Iterator[Prediction]:
    with stored_task_model(CLASSIFIER, path, space) as parts:
        classifier = LinearClassifier.restore(space, parts)
    for shard in _encoded(space, text, "test", classifier.encoder, settings, run):
        rows = zip(shard.names, shard.vectors, classifier.probabilities(shard.vectors), strict=True)
        for name, vector, shares in rows:
            if vector.any():
                yield Prediction(name, classifier.classes[shares.argmax()], float(shares.max()))
            else:
                yield Prediction(name, None, None)
