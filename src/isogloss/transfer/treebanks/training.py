"""Choosing the treebanks to train on, and tuning σ and δ."""

import dataclasses
from collections.abc import Callable, Sequence
from itertools import product
from typing import TypeVar

from isogloss.core.errors import IsoglossError
from isogloss.core.executor import Result
from isogloss.core.messages import log, option
from isogloss.formats.files import InputFile
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.transfer.inputs import LanguagePath, language_path
from isogloss.transfer.settings import TreebankSettings
from isogloss.transfer.treebanks.treebank import Treebank, read_treebank

SIGMAS = (1.0, 0.1, 0.01, 0.001)

Tuned = TypeVar("Tuned", bound=TreebankSettings)


def read_source(source: LanguagePath, settings: TreebankSettings) -> Treebank:
    return read_treebank(InputFile(source.path, settings.encoding), source.lang)


def read_sources(paths: Sequence[LanguagePath], settings: TreebankSettings) -> list[Treebank]:
    """The training treebanks, with an equal number of words for each language."""
    treebanks = [read_source(source, settings) for source in paths]
    require_one_scheme(treebanks)
    sizes = dict.fromkeys((treebank.lang for treebank in treebanks), 0)
    for treebank in treebanks:
        sizes[treebank.lang] += len(treebank)
    if settings.unbalanced or len(sizes) == 1:
        return treebanks
    share = min(sizes.values())
    log.info(
        f"using about %s words of each language, and leaving out %s; {option('unbalanced', True)} "
        "uses all",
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


def read_dev(space: Space, settings: TreebankSettings) -> Treebank | None:
    return read_source(language_path(space, settings.dev), settings) if settings.dev else None


def without_vectors(settings: Tuned) -> Tuned:
    return dataclasses.replace(settings, sigma=0)


def trials(
    name: str, test: Callable[[Tuned], Result], grid: list[Tuned], settings: Tuned, run: Run
) -> list[Result]:
    """The result of each of `grid`, and last that of `settings` without vectors."""
    results = []
    with run.stage(name, len(grid) + 1) as stage:
        for result in run.executor.map(test, [*grid, without_vectors(settings)]):
            results.append(result)
            stage.advance()
    return results


def tuned(
    settings: Tuned, space: Space, deltas: Sequence[int], score: Callable[[Tuned], float], run: Run
) -> Tuned:
    """The settings with the σ and δ that score best."""
    widths = dict.fromkeys(min(delta, space.dim) for delta in deltas)
    grid = [dataclasses.replace(settings, sigma=s, delta=d) for s, d in product(SIGMAS, widths)]
    *scores, baseline = trials("Tuning", score, grid, settings, run)
    best = grid[scores.index(max(scores))]
    log.info(
        "chose sigma %g and delta %d: %.4f on the development set, %.4f without vectors",
        *(best.sigma, best.delta, max(scores), baseline),
    )
    return best
