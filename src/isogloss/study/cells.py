"""One model's result on one test, and the folder in which finished ones are kept."""

import functools
import hashlib
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from isogloss.core.errors import IsoglossError, os_errors
from isogloss.core.messages import log
from isogloss.core.version import __version__
from isogloss.evaluation.classification import macro_f1
from isogloss.evaluation.outcomes import Outcomes, mean, shared_items
from isogloss.evaluation.relatedness.task import spearman
from isogloss.evaluation.score import Score
from isogloss.formats.files import InputFile
from isogloss.formats.paths import split_label
from isogloss.store.folders import MANIFEST, FolderFormat
from isogloss.store.parts import Arrays, damage_errors
from isogloss.store.scratch import remove_folder
from isogloss.study.plan import MAIN_FIGURE, PATH_SETTINGS, Options

CELL = FolderFormat("study cell", 1, is_input=False)
NOT_RUN = "not run: "
"""The start of the error of a cell whose task the study file rules out."""

_STATISTICS = {statistic.__name__: statistic for statistic in (mean, spearman, macro_f1)}
_OUTCOME_ARRAYS = ("values", "correct", "groups")
_COVERAGE_FACTS = ("coverage", "scored", "total")


@dataclass(frozen=True)
class CellResult:
    facts: dict[str, Any]
    """Plain values: the score, its interval and figures, the settings, and the time taken."""
    outcomes: Outcomes

    @classmethod
    def from_score(cls, score: Score, settings: Options, seconds: dict[str, Any]) -> "CellResult":
        names = ("measure", MAIN_FIGURE, "figures", *_COVERAGE_FACTS)
        facts = {name: getattr(score, name) for name in names} | {
            "interval": list(score.interval),
            "settings": settings,
            "task_settings": score.settings | {"from": score.source, "to": score.target},
            "seconds": seconds,
        }
        return cls(facts, score.outcomes)

    def figure(self, name: str) -> float | None:
        if name in (MAIN_FIGURE, *_COVERAGE_FACTS):
            return self.facts[name]
        return self.facts["figures"].get(name)

    def select(self, items: list[str]) -> "CellResult | None":
        """Score only some of the items, which drops each figure that is not kept item by item.

        The result is None if they are too few for a score.
        """
        outcomes = self.outcomes.select(items)
        if len(items) == len(self.outcomes):
            return CellResult(self.facts, outcomes)
        if not items or math.isnan(outcomes.score):
            return None
        scores = {MAIN_FIGURE: outcomes.score, "interval": list(outcomes.interval())}
        return CellResult(self.facts | scores | {"figures": outcomes.means()}, outcomes)

    def save(self, folder: Path) -> None:
        arrays = {name: getattr(self.outcomes, name) for name in _OUTCOME_ARRAYS}
        parts = {
            "items": list(self.outcomes.items),
            "outcomes": Arrays({name: row for name, row in arrays.items() if row is not None}),
            "figures": Arrays(self.outcomes.figures),
        }
        metadata = {"facts": self.facts, "statistic": self.outcomes.statistic.__name__}
        CELL.save(folder, metadata, parts)

    @classmethod
    def load(cls, folder: Path) -> "CellResult | None":
        """Read the result of an earlier run, if the folder holds a whole one."""
        if not (folder / MANIFEST).exists():
            return None
        try:
            manifest, parts = CELL.open(folder)
        except IsoglossError as error:
            log.warning("%s; it is scored again", error)
            remove_folder(folder)
            return None
        with damage_errors(folder):
            # Copies, since a study has more cells than a process may have open files.
            arrays, figures = (
                {name: array.copy() for name, array in parts.get(part, {}).items()}
                for part in ("outcomes", "figures")
            )
            statistic = _STATISTICS[manifest["statistic"]]
            outcomes = Outcomes(parts["items"], statistic=statistic, figures=figures, **arrays)
            return cls(manifest["facts"], outcomes)


@dataclass(frozen=True)
class Cell:
    row: str
    method: str
    corpus: str
    seed: int
    test: str
    task: str
    settings: Options
    result: CellResult | None = None
    """On all the items that the model covers."""
    error: str | None = None
    shared: CellResult | None = None
    """On the items that all the compared models cover."""
    against: dict[str, Any] = field(default_factory=dict)
    """The comparison with the best baseline."""

    @property
    def has_failed(self) -> bool:
        return self.error is not None and not self.error.startswith(NOT_RUN)

    def is_comparable(self, figure: str) -> bool:
        return self.shared is not None and self.shared.figure(figure) is not None

    def figure(self, name: str) -> float | None:
        """Give a figure on the shared items if it can be had there, or else on the model's."""
        result = self.shared if self.is_comparable(name) else self.result
        return result.figure(name) if result else None

    def as_dict(self) -> dict[str, Any]:
        names = ("row", "method", "corpus", "seed", "test", "task", "settings")
        plain = {name: getattr(self, name) for name in names}
        if self.result:
            plain |= {"against": self.against, **self.result.facts}
        else:
            plain["error"] = self.error
        if self.shared:
            scores = {key: self.shared.facts[key] for key in (MAIN_FIGURE, "interval", "figures")}
            plain["shared"] = {"items": len(self.shared.outcomes), **scores}
        return {"aligner": plain["settings"].get("aligner"), **plain}


def on_shared_items(cells: Sequence[Cell]) -> list[Cell]:
    """Score the cells of one test on the items that all of their models cover.

    A model that covers none of the test set takes no part.
    """
    results = {
        number: cell.result
        for number, cell in enumerate(cells)
        if cell.result and cell.result.facts["coverage"]
    }
    items = shared_items([result.outcomes for result in results.values()]) if results else []
    return [
        replace(cell, shared=results[number].select(items)) if number in results else cell
        for number, cell in enumerate(cells)
    ]


class CacheKeys:
    """Names for results, which change with the content of any file that they depend on."""

    def __init__(self) -> None:
        self._digest = functools.cache(_content_digest)

    def make(self, files: list[str], options: Options, *more: object) -> str:
        paths = {key: self._digest(options[key]) for key in PATH_SETTINGS if key in options}
        facts = [list(map(self._digest, files)), options | paths, more, __version__]
        return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:16]


def _content_digest(argument: str) -> str:
    """Digest a file or folder with its names, which can tell a language or a format."""
    label, name = split_label(argument)
    path = Path(name)
    with os_errors("read", path):
        files = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
    digests = [(str(file.relative_to(path.parent)), InputFile(file).digest) for file in files]
    if not all(digest for _, digest in digests):
        raise IsoglossError(f"{path} is a pipe, but a study reads its files many times")
    return hashlib.sha256(ascii([label, digests]).encode()).hexdigest()
