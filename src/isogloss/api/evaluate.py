"""Scoring a model on a task, alone or against another; and scoring any system's rankings."""

import dataclasses
import os
from collections.abc import Sequence
from typing import Unpack

from isogloss.api.options import RunFileOptions, TaskOptions
from isogloss.api.public import public
from isogloss.core.errors import IsoglossError, unknown_name
from isogloss.core.progress import Listener
from isogloss.core.settings import RunSettings, Settings, StrPath, fields_by_name
from isogloss.evaluation.catalogue import TASKS
from isogloss.evaluation.outcomes import compare
from isogloss.evaluation.retrieval.measures import run_file_score
from isogloss.evaluation.score import Score, TaskData
from isogloss.evaluation.settings import RunFileSettings
from isogloss.formats.paths import paths_in
from isogloss.run import Run, start_run
from isogloss.space.space import Space, opened
from isogloss.store.atomic import writable_file


@public(*TASKS.settings(), RunSettings)
def evaluate(
    task: str,
    model: Space | StrPath,
    data: StrPath | Sequence[StrPath],
    *,
    source: str | None = None,
    target: str | None = None,
    against: Space | StrPath | None = None,
    progress: Listener | None = None,
    **options: Unpack[TaskOptions],
) -> Score:
    """Score a Space or a model folder on a test set. Each task takes some of the options."""
    entry = TASKS[task]
    for name in options.keys() - (known := fields_by_name([entry.settings, RunSettings])).keys():
        raise unknown_name("option", name, known)
    if run_file := options.get("write_run"):
        writable_file(run_file)
    paths = paths_in(data)
    if not paths:
        raise IsoglossError(f"a test set is a path or a list of paths, not {data!r:.80}")
    settings, space = entry.settings.pick(options), opened(model)
    rivals = () if against is None else (opened(against),)
    with start_run(RunSettings.pick(options), progress) as run:
        score = scored(task, space, TaskData(paths, source, target, rivals), settings, run)
        if not rivals:
            return score
        # The other model may list its languages in another order.
        if not (source or target) and {score.source, score.target} <= set(space.languages):
            source, target = score.source, score.target
        rival_data = TaskData(paths, source, target, (space,), is_rival=True)
        other = scored(task, rivals[0], rival_data, settings, run)
    return dataclasses.replace(score, against=compare(score.outcomes, other.outcomes))


def scored(task: str, space: Space, data: TaskData, settings: Settings, run: Run) -> Score:
    guess = settings.as_dict()["guess"]
    view, *rivals = (_for_scoring(own, guess) for own in (space, *data.rivals))
    data = dataclasses.replace(data, rivals=tuple(rivals))
    return _with_guesses_marked(TASKS[task].load()(view, data, settings, run), view)


def _for_scoring(space: Space, guess: bool | None) -> Space:
    """A view of its own, which notes the words that it guesses."""
    sides = (space[lang] for lang in space.languages)
    view = Space(
        sides, space.origin, space.parts, guesses=space.guesses if guess is None else guess
    )
    if view.guesser:
        view.guesser.record = set()
    return view


def _with_guesses_marked(score: Score, space: Space) -> Score:
    score = dataclasses.replace(score, settings=score.settings | {"guess": space.guesses})
    if not space.guesser:
        return score
    return dataclasses.replace(
        score,
        guessed=len(space.guesser.record or ()),
        unknown_words=f"unknown words are guessed; where that fails, {score.unknown_words}",
    )


@public(RunFileSettings)
def score_run(run: StrPath, qrels: StrPath, **options: Unpack[RunFileOptions]) -> Score:
    """Score a TREC run file against judgements, as trec_eval does."""
    return run_file_score(os.fspath(run), os.fspath(qrels), RunFileSettings.pick(options))
