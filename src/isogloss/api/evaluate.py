"""Scoring a model on a task, alone or against another; and scoring any system's rankings."""

from typing import Unpack

from isogloss.api.options import RunFileOptions, TaskOptions
from isogloss.api.public import public
from isogloss.core.errors import unknown_name
from isogloss.core.progress import Listener
from isogloss.core.settings import FileOrData, RunSettings, StrPath, fields_by_name
from isogloss.evaluation.catalogue import TASKS
from isogloss.evaluation.retrieval.measures import score_rankings
from isogloss.evaluation.score import Score, TaskData
from isogloss.evaluation.scoring import score_against, score_task, task_datasets
from isogloss.evaluation.settings import RunFileSettings
from isogloss.run import start_run
from isogloss.space.space import Space, as_space
from isogloss.store.atomic import writable_file
from isogloss.transfer.inputs import Dataset


@public(*TASKS.settings(), RunSettings)
def evaluate(
    task: str,
    model: Space | StrPath,
    data: FileOrData,
    *,
    source: str | None = None,
    target: str | None = None,
    against: Space | StrPath | None = None,
    progress: Listener | None = None,
    **options: Unpack[TaskOptions],
) -> Score:
    """Score a Space or a model folder on a test set. Each task takes some of the options.

    `data` is a path or a list of paths, and what a file would hold may stand in its place.
    """
    entry = TASKS[task]
    known = fields_by_name([entry.settings, RunSettings])
    for name in options.keys() - known.keys():
        raise unknown_name("option", name, known)
    if run_file := options.get("write_run"):
        writable_file(run_file)
    settings, space = entry.settings.pick(options), as_space(model)
    rivals = () if against is None else (as_space(against),)
    test_set = TaskData(task_datasets(task, space, data), source, target, rivals)
    with start_run(RunSettings.pick(options), progress) as run:
        return (score_against if rivals else score_task)(task, space, test_set, settings, run)


@public(RunFileSettings)
def score_run(run: FileOrData, qrels: FileOrData, **options: Unpack[RunFileOptions]) -> Score:
    """Score a TREC run against judgements, as trec_eval does.

    Each is a file, or a mapping from each topic to its documents' scores or grades.
    """
    return score_rankings(Dataset.parse(run), Dataset.parse(qrels), RunFileSettings.pick(options))
