"""Running a task on a model, alone or against another."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from isogloss.core.errors import IsoglossError
from isogloss.core.settings import Settings
from isogloss.evaluation.catalogue import TASKS
from isogloss.evaluation.outcomes import compare
from isogloss.evaluation.score import Score, TaskData
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.transfer.inputs import Dataset, list_datasets

_TASKS_OF_SEVERAL_SETS = ("retrieval", "classification", "tagging", "parsing")
"""For these, a list holds datasets. For the others, a list of anything but paths holds rows."""


def task_datasets(task: str, space: Space, data: Any) -> list[Dataset]:
    """Part the data of `evaluate` into its datasets."""
    if isinstance(data, list | tuple | Mapping) and not data:
        raise IsoglossError(f"a test set is a path, a list of paths or data, not {data!r}")
    if task in _TASKS_OF_SEVERAL_SETS and isinstance(data, list | tuple):
        return list(map(Dataset.parse, data))
    # Under its two languages, a word list has columns and not sets.
    if task == "dictionary" and isinstance(data, Mapping):
        return [Dataset(data=data)]
    return list_datasets(space, data)


def score_task(task: str, space: Space, data: TaskData, settings: Settings, run: Run) -> Score:
    """Score a model, and note whether and how many words were guessed."""
    guess = settings.as_dict()["guess"]
    view, *rivals = (_scoring_view(model, guess) for model in (space, *data.rivals))
    score = TASKS[task].load()(view, replace(data, rivals=tuple(rivals)), settings, run)
    score = replace(score, settings=score.settings | {"guess": view.guesses})
    if not view.guesser:
        return score
    return replace(
        score,
        guessed=len(view.guesser.record or ()),
        unknown_words=f"unknown words are guessed; where that fails, {score.unknown_words}",
    )


def score_against(task: str, space: Space, data: TaskData, settings: Settings, run: Run) -> Score:
    """Score a model and its one rival, and compare the two."""
    score = score_task(task, space, data, settings, run)
    rival_data = replace(data, rivals=(space,), is_rival=True)
    # The rival may list its languages in another order.
    if not (data.source or data.target) and {score.source, score.target} <= set(space.languages):
        rival_data = replace(rival_data, source=score.source, target=score.target)
    rival_score = score_task(task, data.rivals[0], rival_data, settings, run)
    return replace(score, against=compare(score.outcomes, rival_score.outcomes))


def _scoring_view(space: Space, guess: bool | None) -> Space:
    """Make a Space of the same vectors that records the words that it guesses."""
    sides = (space[lang] for lang in space.languages)
    guesses = space.guesses if guess is None else guess
    view = Space(sides, space.origin, space.parts, guesses=guesses)
    if view.guesser:
        view.guesser.record = set()
    return view
