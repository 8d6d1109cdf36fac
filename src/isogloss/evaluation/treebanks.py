"""What scoring a tagger and scoring a parser share."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from isogloss.core.arrays import Array, Bools, owners_of
from isogloss.core.executor import Result
from isogloss.core.messages import log
from isogloss.evaluation.outcomes import Outcomes, mean
from isogloss.evaluation.score import Score, TaskData, make_score
from isogloss.evaluation.sides import require_unseen, training_and_test
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.transfer.inputs import languages_of
from isogloss.transfer.settings import TreebankSettings
from isogloss.transfer.treebanks.training import (
    Trial,
    dev_dataset,
    read_sources,
    require_one_scheme,
    run_trials,
)
from isogloss.transfer.treebanks.treebank import Treebank, read_treebank
from isogloss.transfer.treebanks.vectors import count_known_words


def treebank_score(
    space: Space,
    sources: Sequence[Treebank],
    test: Treebank,
    correct: Bools,
    figures: Mapping[str, Array],
    **facts: Any,
) -> Score:
    """Make a Score whose items are named SENTENCE:WORD, from 1, and resampled by sentence."""
    items = [
        f"{number}:{word}"
        for number, sentence in enumerate(test.sentences, 1)
        for word in range(1, len(sentence.words) + 1)
    ]
    known = count_known_words(space, test)
    sentences = owners_of(test.starts)
    outcomes = Outcomes(items, correct.astype(int), mean, correct, sentences, figures)
    return make_score(
        figures=outcomes.means(),
        outcomes=outcomes,
        scored=known,
        total=len(test),
        source=languages_of(sources),
        target=test.lang,
        **facts,
    )


def read_experiment(
    space: Space, data: TaskData, settings: TreebankSettings
) -> tuple[list[Treebank], Treebank]:
    """Read the sources and the test set. Of several source languages, the target is left out."""
    training, test_set = training_and_test(space, data)
    others = [dataset for dataset in training if dataset.lang != test_set.lang]
    if 0 < len(others) < len(training):
        log.info("leaving %s out of the source languages", test_set.lang)
        training = others
    dev = dev_dataset(space, settings)
    require_unseen(test_set, [*training, dev] if dev else training)
    test, sources = read_treebank(test_set, settings.encoding), read_sources(training, settings)
    if len({source.lang for source in sources}) > 1:
        require_one_scheme([*sources, test])
    return sources, test


def training_key(
    space: Space, sources: Sequence[Treebank], tagset: str, settings: TreebankSettings
) -> Hashable:
    """Make a key that is equal for two trainings of one run that would learn the same."""
    used = settings.as_dict() | {"delta": settings.delta if settings.sigma else None}
    sizes = tuple((source.name, source.lang, len(source)) for source in sources)
    return sizes, tagset, tuple(used.items()), space.guesses


def with_baseline(
    test: Callable[[Trial], Result], settings: Trial, run: Run
) -> tuple[Result, Result]:
    """Train and test with vectors and without."""
    results = run_trials("Training", test, [settings] if settings.sigma else [], settings, run)
    return results[0], results[-1]
