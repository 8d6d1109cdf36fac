"""What scoring a tagger and scoring a parser share."""

import dataclasses
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from isogloss.core.arrays import Array, Bools, owners_of
from isogloss.core.executor import Result
from isogloss.core.messages import log
from isogloss.evaluation.experiments import require_unseen, training_and_test
from isogloss.evaluation.outcomes import Outcomes, mean
from isogloss.evaluation.score import Score, TaskData
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.transfer.inputs import language_path, languages_of
from isogloss.transfer.settings import TreebankSettings
from isogloss.transfer.treebanks.training import (
    Tuned,
    read_source,
    read_sources,
    require_one_scheme,
    trials,
)
from isogloss.transfer.treebanks.treebank import Treebank
from isogloss.transfer.treebanks.vectors import known_words


def treebank_score(
    space: Space,
    sources: Sequence[Treebank],
    test: Treebank,
    correct: Bools,
    figures: Mapping[str, Array],
    **facts: Any,
) -> Score:
    """Items are named SENTENCE:WORD, both counted from 1, and resampled by sentence."""
    items = [
        f"{number}:{word}"
        for number, sentence in enumerate(test.sentences, 1)
        for word in range(1, len(sentence.words) + 1)
    ]
    known = known_words(space, test)
    sentences = owners_of(test.starts)
    outcomes = Outcomes(items, correct.astype(int), mean, correct, sentences, figures)
    return Score(
        score=outcomes.score,
        figures=outcomes.means(),
        outcomes=outcomes,
        coverage=known / len(test),
        scored=known,
        total=len(test),
        source=languages_of(sources),
        target=test.lang,
        **facts,
    )


def read_experiment(
    space: Space, data: TaskData, settings: TreebankSettings
) -> tuple[list[Treebank], Treebank]:
    """The sources and the test set. Of several source languages, the target is left out."""
    parts, test_path = training_and_test(space, data)
    others = [source for source in parts if source.lang != test_path.lang]
    if 0 < len(others) < len(parts):
        log.info("leaving %s out of the source languages", test_path.lang)
        parts = others
    require_unseen(
        test_path, [*parts, language_path(space, settings.dev)] if settings.dev else parts
    )
    test, sources = read_source(test_path, settings), read_sources(parts, settings)
    if len({source.lang for source in sources}) > 1:
        require_one_scheme([*sources, test])
    return sources, test


def training_key(
    space: Space, sources: Sequence[Treebank], tagset: str, settings: TreebankSettings
) -> Hashable:
    """Equal for two trainings on one Space that would learn the same."""
    used = settings if settings.sigma else dataclasses.replace(settings, delta=1)
    return tuple((own.name, own.lang, len(own)) for own in sources), tagset, used, space.guesses


def with_baseline(
    test: Callable[[Tuned], Result], settings: Tuned, run: Run
) -> tuple[Result, Result]:
    """The results of training and testing with vectors and without."""
    results = trials("Training", test, [settings] if settings.sigma else [], settings, run)
    return results[0], results[-1]
