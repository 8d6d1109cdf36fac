"""Choosing the treebanks to train on, and tuning σ and δ."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from typing import TypeVar

from isogloss.core.errors import IsoglossError
from isogloss.core.executor import Result
from isogloss.core.messages import log, option
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.transfer.inputs import Dataset, list_datasets, with_language
from isogloss.transfer.settings import TreebankSettings
from isogloss.transfer.treebanks.treebank import Treebank, read_treebank

SIGMAS = (1.0, 0.1, 0.01, 0.001)
"""The scales that tuning tries."""

Trial = TypeVar("Trial", bound=TreebankSettings)


def read_sources(datasets: Sequence[Dataset], settings: TreebankSettings) -> list[Treebank]:
    """Read the training treebanks, and cut them to an equal number of words for each language."""
    treebanks = [read_treebank(dataset, settings.encoding) for dataset in datasets]
    require_one_scheme(treebanks)
    sizes: Counter[str] = Counter()
    for treebank in treebanks:
        sizes[treebank.lang] += len(treebank)
    if settings.unbalanced or len(sizes) == 1:
        return treebanks
    smallest = min(sizes.values())
    log.info(
        "using about %s words of each language, and leaving out %s; %s uses all",
        f"{smallest:,}",
        f"{sizes.total() - smallest * len(sizes):,}",
        option("unbalanced", True),
    )
    return [
        treebank.first_words(math.ceil(len(treebank) * smallest / sizes[treebank.lang]))
        for treebank in treebanks
    ]


def require_one_scheme(treebanks: Sequence[Treebank]) -> None:
    examples = {treebank.tagset: treebank.name for treebank in treebanks}
    if len(examples) > 1:
        raise IsoglossError(
            f"{examples['ud']} has UD's tags and {examples['coarse']} the 12 universal tags; "
            "several sources cannot mix UD with UDT, whose texts overlap and whose trees differ"
        )


def dev_dataset(space: Space, settings: TreebankSettings) -> Dataset | None:
    if settings.dev is None:
        return None
    dataset, *more = list_datasets(space, settings.dev)
    if more:
        raise IsoglossError(f"{option('dev')} takes one treebank")
    return with_language(space, dataset)


def run_trials(
    stage_name: str, test: Callable[[Trial], Result], grid: list[Trial], settings: Trial, run: Run
) -> list[Result]:
    """Test each point of `grid`, and last `settings` without vectors."""
    results = []
    with run.stage(stage_name, len(grid) + 1) as stage:
        for result in run.executor.map(test, [*grid, replace(settings, sigma=0)]):
            results.append(result)
            stage.advance()
    return results


def tune_vectors(
    settings: Trial, space: Space, deltas: Sequence[int], score: Callable[[Trial], float], run: Run
) -> Trial:
    """Return the settings with the σ and δ that score best."""
    widths = dict.fromkeys(min(delta, space.dim) for delta in deltas)
    grid = [replace(settings, sigma=sigma, delta=delta) for sigma, delta in product(SIGMAS, widths)]
    *scores, baseline = run_trials("Tuning", score, grid, settings, run)
    best = grid[scores.index(max(scores))]
    log.info(
        "chose sigma %g and delta %d: %.4f on the development set, %.4f without vectors",
        best.sigma,
        best.delta,
        max(scores),
        baseline,
    )
    return best
