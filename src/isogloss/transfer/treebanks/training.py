"""Choosing the treebanks to train on, and tuning σ and δ."""

import dataclasses
import logging
from collections.abc import Callable, Hashable, Sequence
from itertools import product
from typing import TypeVar

from isogloss.core.errors import IsoglossError
from isogloss.core.run import Run
from isogloss.evaluation.score import TaskData
from isogloss.space.space import Space
from isogloss.text.files import InputFile
from isogloss.transfer.stored import LanguagePath, part, require_unseen, training_and_test
from isogloss.transfer.treebanks.settings import TreebankSettings
from isogloss.transfer.treebanks.treebank import Treebank, read_treebank

log = logging.getLogger(__name__)

SIGMAS = (1.0, 0.1, 0.01, 0.001)

Result = TypeVar("Result")
Tuned = TypeVar("Tuned", bound=TreebankSettings)


def _read(source: LanguagePath, settings: TreebankSettings) -> Treebank:
    return read_treebank(InputFile(source.path, settings.encoding), source.lang)


def read_sources(parts: Sequence[LanguagePath], settings: TreebankSettings) -> list[Treebank]:
    """The training treebanks, with an equal number of words for each language."""
    treebanks = [_read(source, settings) for source in parts]
    require_one_scheme(treebanks)
    sizes = dict.fromkeys((treebank.lang for treebank in treebanks), 0)
    for treebank in treebanks:
        sizes[treebank.lang] += len(treebank)
    if settings.unbalanced or len(sizes) == 1:
        return treebanks
    share = min(sizes.values())
    log.info(
        "using about %s words of each language, and leaving out %s; --unbalanced uses all",
        f"{share:,}",
        f"{sum(sizes.values()) - share * len(sizes):,}",
    )
    return [bank.first_words(-(-len(bank) * share // sizes[bank.lang])) for bank in treebanks]


def require_one_scheme(treebanks: Sequence[Treebank]) -> None:
    examples = {treebank.tagset: treebank.name for treebank in treebanks}
    if len(examples) > 1:
        raise IsoglossError(
            f"{examples['ud']} has UD's tags and {examples['coarse']} the 12 universal tags; "
            "several sources cannot mix UD with UDT, whose texts overlap and whose trees differ"
        )


def read_experiment(
    space: Space, data: TaskData, settings: TreebankSettings
) -> tuple[list[Treebank], Treebank]:
    """The sources and the test set. Of several source languages, the target is left out."""
    parts, test_part = training_and_test(space, data)
    others = [source for source in parts if source.lang != test_part.lang]
    if 0 < len(others) < len(parts):
        log.info("leaving %s out of the source languages", test_part.lang)
        parts = others
    require_unseen(test_part, [*parts, part(space, settings.dev)] if settings.dev else parts)
    test, sources = _read(test_part, settings), read_sources(parts, settings)
    if len({source.lang for source in sources}) > 1:
        require_one_scheme([*sources, test])
    return sources, test


def read_dev(space: Space, settings: TreebankSettings) -> Treebank | None:
    return _read(part(space, settings.dev), settings) if settings.dev else None


def training_key(
    space: Space, sources: Sequence[Treebank], tagset: str, settings: TreebankSettings
) -> Hashable:
    """Equal for two trainings on one Space that would learn the same."""
    used = settings if settings.sigma else dataclasses.replace(settings, delta=1)
    return tuple((own.name, own.lang, len(own)) for own in sources), tagset, used, space.guesses


def without_vectors(settings: Tuned) -> Tuned:
    return dataclasses.replace(settings, sigma=0)


def _trials(
    name: str, test: Callable[[Tuned], Result], grid: list[Tuned], settings: Tuned, run: Run
) -> list[Result]:
    """The result of each of `grid`, and last that of `settings` without vectors."""
    results = []
    with run.stage(name, len(grid) + 1) as stage:
        for result in run.executor.map(test, [*grid, without_vectors(settings)]):
            results.append(result)
            stage.advance()
    return results


def with_baseline(
    test: Callable[[Tuned], Result], settings: Tuned, run: Run
) -> tuple[Result, Result]:
    """The results of training and testing with vectors and without."""
    results = _trials("Training", test, [settings] if settings.sigma else [], settings, run)
    return results[0], results[-1]


def tuned(
    settings: Tuned, space: Space, deltas: Sequence[int], score: Callable[[Tuned], float], run: Run
) -> Tuned:
    """The settings with the σ and δ that score best."""
    widths = dict.fromkeys(min(delta, space.dim) for delta in deltas)
    grid = [dataclasses.replace(settings, sigma=s, delta=d) for s, d in product(SIGMAS, widths)]
    *scores, baseline = _trials("Tuning", score, grid, settings, run)
    best = grid[scores.index(max(scores))]
    log.info(
        "chose --sigma %g --delta %d: %.4f on the development set, %.4f without vectors",
        *(best.sigma, best.delta, max(scores), baseline),
    )
    return best
