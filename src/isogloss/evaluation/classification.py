"""Document classification across languages (Søgaard et al. 2015, section 3.1)."""

import dataclasses
from pathlib import Path

import numpy as np

from isogloss.core.arrays import Array
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log
from isogloss.evaluation.outcomes import Outcomes
from isogloss.evaluation.score import Score, TaskData, make_score
from isogloss.evaluation.settings import ClassificationSettings
from isogloss.evaluation.sides import require_unseen, training_and_test
from isogloss.formats.paths import visible_entries
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.text.languages import base_language, is_code, script_of
from isogloss.transfer.classification.classifier import train_classifier, warn_of_lookalikes
from isogloss.transfer.classification.documents import split_layout
from isogloss.transfer.inputs import Dataset, languages_of


def macro_f1(pairs: Array) -> float:
    """Average F1 over the classes that occur in rows of (gold, predicted) class numbers."""
    size = int(pairs.max()) + 1
    hits = np.bincount(pairs[pairs[:, 0] == pairs[:, 1], 0], minlength=size)
    mentions = np.bincount(pairs.ravel(), minlength=size)
    return float(np.mean(2 * hits[mentions > 0] / mentions[mentions > 0]))


def _training_and_test(space: Space, data: TaskData) -> tuple[list[Dataset], Dataset]:
    """Find the datasets. A single path is a folder with a subfolder for each language."""
    if len(data.datasets) == 1 and (root := data.datasets[0].path):
        source, target = space.direction(data.source, data.target)
        folders = [Dataset(lang, language_folder(root, lang)) for lang in (source, target)]
        data = dataclasses.replace(data, datasets=folders)
    sources, test = training_and_test(space, data)
    if {source.lang for source in sources} > {test.lang}:
        raise IsoglossError(
            f"only the last path is the test set, and the target language {test.lang} cannot be "
            "one of several source languages; name a folder to test on several files"
        )
    return sources, test


def evaluate(space: Space, data: TaskData, settings: ClassificationSettings, run: Run) -> Score:
    sources, test_set = _training_and_test(space, data)
    has_splits = test_set.path and split_layout(Path(test_set.path))
    if settings.split == "train" or not has_splits:
        require_unseen(test_set, sources)
    classifier, _ = train_classifier(space, sources, settings, run)
    test = classifier.features.encode(space, test_set, settings, settings.split, run)
    numbers = {name: number for number, name in enumerate(classifier.classes)}
    if unseen := sorted(set(test.labels) - set(numbers)):
        warn_of_lookalikes([*classifier.classes, *unseen])
        if numbers.keys().isdisjoint(test.labels):
            raise IsoglossError(f"{test_set} shares no class with the training documents")
        log.warning("classes that training lacks, and so always wrong: %s", listed(unseen))
    gold = np.array([numbers.setdefault(label, len(numbers)) for label in test.labels])
    predicted = classifier.probabilities(test.vectors).argmax(axis=1)
    pairs, correct = np.column_stack([gold, predicted]), gold == predicted
    return make_score(
        task="classification",
        measure="macro F1",
        figures={"accuracy": float(correct.mean()), "documents": len(gold)},
        outcomes=Outcomes(test.ids, pairs, macro_f1, correct, figures={"accuracy": correct}),
        scored=test.known_words,
        total=test.words,
        unknown_words="unknown words are left out of a document's mean",
        source=languages_of(sources),
        target=test_set.lang,
        settings=settings.as_dict(),
    )


def language_folder(root: str, lang: str) -> str:
    """Find the subfolder of a test set for a language: `de` or `deu_Latn`."""
    if not Path(root).is_dir():
        raise IsoglossError(f"{root} is not a folder of languages; name training and test data")
    folders = [path for path in visible_entries(Path(root)) if path.is_dir() and is_code(path.name)]
    alike = [path for path in folders if base_language(path.name) == base_language(lang)]
    if not alike:
        raise IsoglossError(f"{root} has no folder for {lang}; name training and test data")
    return str(max(alike, key=lambda path: script_of(path.name) == script_of(lang)))
