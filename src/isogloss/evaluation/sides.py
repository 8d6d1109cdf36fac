"""Which language each part of a test set is in."""

from collections.abc import Iterable, Sequence

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.corpus.word_list import languages_in_name
from isogloss.evaluation.score import TaskData
from isogloss.space.languages import likeliest_language
from isogloss.space.space import Space
from isogloss.transfer.inputs import Dataset, named_language, with_language


def stated_languages(space: Space, dataset: Dataset) -> list[str]:
    """List the model's languages in a label (`en=FILE`), or else in the file's name."""
    if dataset.lang:
        return [space[lang].lang for lang in dataset.lang.split(",")]
    return languages_in_name(dataset.path, space.languages)


def stated_language(space: Space, dataset: Dataset) -> str | None:
    """Find that of a file in one language. A name such as topics.x2fr.de.txt ends with it."""
    return next(reversed(stated_languages(space, dataset)), None)


def direction(space: Space, data: TaskData, stated: list[str]) -> tuple[str, str]:
    """Complete the source and target that the user named by those that the files state."""
    source, target = (lang and space[lang].lang for lang in (data.source, data.target))
    if len(stated) == 2:
        first, second = stated[::-1] if source == stated[1] or target == stated[0] else stated
        source, target = source or first, target or second
    return space.direction(source, target)


def matching_sets(space: Space, data: TaskData) -> tuple[tuple[str, str], tuple[Dataset, Dataset]]:
    """Give the languages of the first two datasets, and those two, both with the source first."""
    first, second = data.datasets[:2]
    stated = stated_language(space, first), stated_language(space, second)
    both = list(space.direction(*stated)) if all(stated) or len(space.languages) <= 2 else []
    source, target = direction(space, data, both if any(stated) else [])
    if source != target and (stated[0] == target or stated[1] == source):
        first, second = second, first
    return (source, target), (first, second)


def language_of(space: Space, data: TaskData, dataset: Dataset, texts: Iterable[str]) -> str:
    """Settle a one-language dataset's language: as stated or named, or else as `texts` suggest."""
    stated = stated_language(space, dataset)
    is_settled = data.source and (data.target or len(data.datasets) == 1)
    named = [space[lang].lang for lang in (data.source, data.target) if lang and is_settled]
    if stated and (dataset.lang or not named or stated in named):
        return stated
    return likeliest_language(space, set(texts), named or space.languages)


def training_and_test(space: Space, data: TaskData) -> tuple[list[Dataset], Dataset]:
    """Settle the languages of the training sets and of the test set, which comes last."""
    *training, test = data.datasets
    if not training:
        raise IsoglossError("name the training data and then the test data: en=TRAIN de=TEST")
    source, target = data.source, data.target
    if len(space.languages) == 2:
        ends = named_language(space, training[0], source), named_language(space, test, target)
        if not all(ends):
            source, target = space.direction(*ends)
    sources = [with_language(space, dataset, source, "source") for dataset in training]
    return sources, with_language(space, test, target, "target")


def require_unseen(test: Dataset, used: Sequence[Dataset]) -> None:
    if any(map(test.is_same, used)):
        raise IsoglossError(f"{test} is the test set, so it cannot serve to train or to tune")


def nothing_to_score(data: TaskData, what: str, source: str, target: str) -> IsoglossError:
    return IsoglossError(
        f"{data}: {what} when read from {source} to {target}; check "
        f"{option('source')} and {option('target')}"
    )
