"""Document classification across languages (Søgaard et al. 2015, section 3.1)."""

import dataclasses
from pathlib import Path

import numpy as np

from isogloss.core.arrays import Array
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log
from isogloss.evaluation.experiments import require_unseen, training_and_test
from isogloss.evaluation.outcomes import Outcomes
from isogloss.evaluation.score import Score, TaskData
from isogloss.evaluation.settings import ClassificationSettings
from isogloss.formats.paths import visible_entries
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.text.languages import base_language, is_code, script_of
from isogloss.transfer.classification.classifier import LinearClassifier, warn_of_lookalikes
from isogloss.transfer.classification.documents import document_set, split_layout
from isogloss.transfer.inputs import LanguagePath, languages_of


def macro_f1(pairs: Array) -> float:
    """From rows of (gold, predicted) class numbers, over the classes that occur in either."""
    size = int(pairs.max()) + 1
    hits = np.bincount(pairs[pairs[:, 0] == pairs[:, 1], 0], minlength=size)
    mentions = np.bincount(pairs.ravel(), minlength=size)
    return float(np.mean(2 * hits[mentions > 0] / mentions[mentions > 0]))


def _paths(space: Space, data: TaskData) -> tuple[list[LanguagePath], LanguagePath]:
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
    sources, test_path = _paths(space, data)
    if settings.split == "train" or not split_layout(Path(test_path.path)):
        require_unseen(test_path, sources)
    training = [document_set(source, settings, "train") for source in sources]
    classifier = LinearClassifier.fit(space, training, settings, run)
    documents = document_set(test_path, settings, settings.split)
    test = classifier.features.encode(space, documents, settings.pretokenized, run)
    numbers = {name: number for number, name in enumerate(classifier.classes)}
    if unseen := sorted(set(test.labels) - set(numbers)):
        warn_of_lookalikes([*classifier.classes, *unseen])
        if numbers.keys().isdisjoint(test.labels):
            raise IsoglossError(f"{test_path.path} shares no class with the training documents")
        log.warning("classes that training lacks, and so always wrong: %s", listed(unseen))
    gold = np.array([numbers.setdefault(label, len(numbers)) for label in test.labels])
    predicted = classifier.probabilities(test.vectors).argmax(axis=1)
    pairs, correct = np.column_stack([gold, predicted]), gold == predicted
    return Score(
        task="classification",
        measure="macro F1",
        score=macro_f1(pairs),
        figures={"accuracy": float(correct.mean()), "documents": len(gold)},
        outcomes=Outcomes(test.ids, pairs, macro_f1, correct, figures={"accuracy": correct}),
        coverage=test.known_words / test.words,
        scored=test.known_words,
        total=test.words,
        unknown_words="unknown words are left out of a document's mean",
        source=languages_of(sources),
        target=test_path.lang,
        settings=settings.as_dict(),
    )


def language_folder(root: str, lang: str) -> str:
    """The subfolder of a test set for a language: `de` or `deu_Latn`."""
    if not Path(root).is_dir():
        raise IsoglossError(f"{root} is not a folder of languages; name training and test data")
    folders = [path for path in visible_entries(Path(root)) if path.is_dir() and is_code(path.name)]
    alike = [path for path in folders if base_language(path.name) == base_language(lang)]
    if not alike:
        raise IsoglossError(f"{root} has no folder for {lang}; name training and test data")
    return str(max(alike, key=lambda path: script_of(path.name) == script_of(lang)))
