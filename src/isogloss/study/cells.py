"""One model's result on one test, and the folder in which finished ones are kept."""

import dataclasses
import functools
import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from isogloss.core.errors import IsoglossError, os_errors
from isogloss.core.messages import log
from isogloss.core.version import __version__
from isogloss.evaluation.classification import macro_f1
from isogloss.evaluation.outcomes import Outcomes, mean
from isogloss.evaluation.relatedness.task import spearman
from isogloss.evaluation.score import Score
from isogloss.formats.files import InputFile
from isogloss.formats.paths import split_label
from isogloss.store.folders import MANIFEST, FolderFormat
from isogloss.store.parts import Arrays, damage_errors
from isogloss.store.scratch import remove_folder
from isogloss.study.plan import PATH_SETTINGS, Options

CELL = FolderFormat("study cell", 1, is_input=False)

_STATISTICS = {statistic.__name__: statistic for statistic in (mean, spearman, macro_f1)}
_ARRAYS = "values", "correct", "groups"


@dataclass(frozen=True)
class Result:
    facts: dict[str, Any]
    """Plain values: the score, its interval and figures, the settings, and the time taken."""
    outcomes: Outcomes

    @classmethod
    def of(cls, score: Score, settings: Options, seconds: dict[str, Any]) -> "Result":
        names = "measure", "score", "figures", "coverage", "scored", "total"
        facts = {name: getattr(score, name) for name in names} | {"interval": list(score.interval)}
        langs = {"from": score.source, "to": score.target}
        more = {"settings": settings, "task_settings": score.settings | langs, "seconds": seconds}
        return cls(facts | more, score.outcomes)

    def save(self, folder: Path) -> None:
        outcomes = self.outcomes
        arrays = {name: own for name in _ARRAYS if (own := getattr(outcomes, name)) is not None}
        metadata = {"facts": self.facts, "statistic": outcomes.statistic.__name__}
        CELL.save(folder, metadata, {"items": list(outcomes.items), "outcomes": Arrays(arrays)})

    @classmethod
    def kept(cls, folder: Path) -> "Result | None":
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
            arrays = {name: array.copy() for name, array in parts["outcomes"].items()}
            statistic = _STATISTICS[manifest["statistic"]]
            return cls(manifest["facts"], Outcomes(parts["items"], statistic=statistic, **arrays))


@dataclass(frozen=True)
class Cell:
    row: str
    method: str
    corpus: str
    seed: int
    test: str
    task: str
    settings: Options
    result: Result | None = None
    error: str | None = None
    against: dict[str, Any] = field(default_factory=dict)
    """The comparison with the best baseline."""

    def figure(self, name: str) -> float | None:
        if self.result is None:
            return None
        facts = self.result.facts
        if name in ("score", "coverage", "scored", "total"):
            return facts[name]
        return facts["figures"].get(name)

    def as_dict(self) -> dict[str, Any]:
        plain = {own.name: getattr(self, own.name) for own in dataclasses.fields(self)}
        plain |= self.result.facts if self.result else {}
        del plain["result"], plain["error" if self.result else "against"]
        return {"aligner": plain["settings"].get("aligner"), **plain}


class Keys:
    """Names for results, which change with the content of any file that they depend on."""

    def __init__(self) -> None:
        self._content = functools.cache(_content)

    def of(self, files: list[str], options: Options, *more: object) -> str:
        paths = {key: self._content(options[key]) for key in PATH_SETTINGS if key in options}
        facts = [list(map(self._content, files)), options | paths, more, __version__]
        return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:16]


def _content(argument: str) -> str:
    """A file's name can tell its language and format, so it counts too."""
    label, name = split_label(argument)
    path = Path(name)
    with os_errors("read", path):
        files = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
    digests = [(str(own.relative_to(path.parent)), InputFile(own).digest) for own in files]
    if not all(digest for _, digest in digests):
        raise IsoglossError(f"{path} is a pipe, but a study reads its files many times")
    return hashlib.sha256(ascii([label, digests]).encode()).hexdigest()
