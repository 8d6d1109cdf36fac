"""The training and test data of the tasks that learn in one language and test in another."""

from collections.abc import Sequence
from pathlib import Path

from isogloss.core.errors import IsoglossError
from isogloss.evaluation.score import TaskData
from isogloss.space.space import Space
from isogloss.transfer.inputs import LanguagePath, language_path, named_language


def training_and_test(space: Space, data: TaskData) -> tuple[list[LanguagePath], LanguagePath]:
    """The last path is the test set."""
    *training, test = data.paths
    if not training:
        raise IsoglossError("name the training data and then the test data: en=TRAIN de=TEST")
    source, target = data.source, data.target
    if len(space.languages) == 2:
        ends = named_language(space, training[0], source)[0], named_language(space, test, target)[0]
        if not all(ends):
            source, target = space.direction(*ends)
    sources = [language_path(space, argument, source, "source") for argument in training]
    return sources, language_path(space, test, target, "target")


def require_unseen(test: LanguagePath, used: Sequence[LanguagePath]) -> None:
    if any(Path(other.path).resolve() == Path(test.path).resolve() for other in used):
        raise IsoglossError(f"{test.path} is the test set, so it cannot serve to train or to tune")
