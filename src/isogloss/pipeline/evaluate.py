"""Scoring a model on a task."""

from collections.abc import Sequence
from typing import Any

from isogloss.core.errors import IsoglossError
from isogloss.core.settings import StrPath, check_options
from isogloss.corpus.sources import paths_in
from isogloss.space.space import Space, load
from isogloss.tasks.catalogue import TASKS
from isogloss.tasks.score import Score, TaskData


def evaluate(
    task: str,
    model: Space | StrPath,
    data: StrPath | Sequence[StrPath],
    *,
    source: str | None = None,
    target: str | None = None,
    **options: Any,
) -> Score:
    """Score a Space or a model folder on a test set. `options` are the task's flags."""
    entry = TASKS[task]
    check_options(options, task, [entry.settings])
    paths = paths_in(data)
    if paths is None:
        raise IsoglossError(f"a test set is a path or a list of paths, not {data!r:.80}")
    space = model if isinstance(model, Space) else load(model)
    return entry.load()(space, TaskData(paths, source, target), entry.settings.pick(options))
