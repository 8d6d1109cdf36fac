"""Links the words of each task, and carries its spans or tags along the links."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from isogloss.core.messages import Sightings, log
from isogloss.projection.jobs import Task
from isogloss.projection.markup import MarkupTask
from isogloss.projection.results import Projection

TokenPair = tuple[list[str], ...]


def token_pairs(tasks: Iterable[Task]) -> list[TokenPair]:
    """List the tokens of the tasks that have words on both sides."""
    return [(task.source.words, task.target.words) for task in tasks if _has_words(task)]


def _has_words(task: Task) -> bool:
    return bool(task.source.words and task.target.words)


def solve_tasks(
    tasks: Sequence[Task],
    align: Callable[[list[TokenPair]], Iterable[Any]],
    min_confidence: float,
    *,
    reverse: bool,
) -> list[Projection]:
    """Solve each task. `align` gives AlignedPairs; with `reverse`, it takes the target first."""
    step = -1 if reverse else 1
    # An encoder is costly, so only the pairs that have something to carry are linked.
    pairs = [pair[::step] for pair in token_pairs(task for task in tasks if task.has_work)]
    aligned, results = iter(align(pairs) if pairs else ()), []
    for task in tasks:
        links = np.zeros((len(task.source.words), len(task.target.words)), np.float32)
        if task.has_work and _has_words(task) and (pair := next(aligned)).links:
            links[tuple(np.transpose(pair.links)[::step])] = pair.probabilities
        results.append(task.solve(links, min_confidence))
    _report(tasks, results)
    return results


def _report(tasks: Sequence[Task], results: Sequence[Projection]) -> None:
    log.info("spans placed: %s", f"{sum(len(result.spans) for result in results):,}")
    markup = [task for task in tasks if isinstance(task, MarkupTask)]
    unplaced = Sightings()
    for number, result in enumerate(results, 1):
        for span in result.unplaced:
            unplaced.add(f"{span.text!r} in text {number}")
    if unplaced:
        outcome = ", and whose tags are left empty" if markup else ""
        log.warning("spans that found no place%s: %s", outcome, unplaced)
    if tagged := sum(task.was_tagged for task in markup):
        log.info("translations left alone because they have tags: %s", f"{tagged:,}")
