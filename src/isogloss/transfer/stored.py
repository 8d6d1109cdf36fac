"""What the tasks that train in one language and test in another share: their files and folders."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from isogloss.core.arrays import Array, Floats
from isogloss.core.errors import IsoglossError
from isogloss.core.folders import FolderFormat, damage_errors
from isogloss.core.settings import Settings, StrPath
from isogloss.corpus.sources import split_label
from isogloss.evaluation.score import TaskData
from isogloss.space.space import Space
from isogloss.text.files import plain_name
from isogloss.text.languages import base_language

log = logging.getLogger(__name__)


class LanguagePath(NamedTuple):
    """A file or folder in one of the model's languages."""

    lang: str
    path: str


def _language_in_path(space: Space, path: str) -> str | None:
    """As in de_gsd-ud-test.conllu, reviews.de.csv, de/books/test.review and deu_Latn/test.tsv."""
    name = plain_name(path)
    names = [name.name, *name.stem.split(".")[1:], *Path(path).parts[-2:-4:-1]]
    codes = {base_language(lang): lang for lang in space.languages}
    named = (base_language(re.split(r"[-_.]", name)[0]) for name in names)
    return next((codes[code] for code in named if code in codes), None)


def _named(space: Space, argument: str, lang: str | None) -> tuple[str | None, str]:
    label, path = split_label(argument)
    found = label or lang or _language_in_path(space, path)
    return found and space[found].lang, path


def part(space: Space, argument: str, lang: str | None = None, flag: str = "") -> LanguagePath:
    """The language is that of LANG=FILE, or else `lang`, or else the one in the path."""
    found, path = _named(space, argument, lang)
    if not found and len(space.languages) > 1:
        other_way = f" or with {flag}" if flag else ""
        example = f"{space.languages[0]}={path}"
        raise IsoglossError(f"name the language of {path}, as in {example}{other_way}")
    return LanguagePath(found or space.languages[0], path)


def training_and_test(space: Space, data: TaskData) -> tuple[list[LanguagePath], LanguagePath]:
    """The last path is the test set."""
    *training, test = data.paths
    if not training:
        raise IsoglossError("name the training data and then the test data: en=TRAIN de=TEST")
    source, target = data.source, data.target
    if len(space.languages) == 2:
        ends = _named(space, training[0], source)[0], _named(space, test, target)[0]
        if not all(ends):
            source, target = space.direction(*ends)
    sources = [part(space, argument, source, "--from") for argument in training]
    return sources, part(space, test, target, "--to")


def require_unseen(test: LanguagePath, used: Sequence[LanguagePath]) -> None:
    if any(Path(other.path).resolve() == Path(test.path).resolve() for other in used):
        raise IsoglossError(f"{test.path} is the test set, so it cannot serve to train or to tune")


def languages_of(parts: Sequence[Any]) -> str:
    return ",".join(dict.fromkeys(each.lang for each in parts))


def save_task_model(
    kind: FolderFormat,
    path: StrPath,
    space: Space,
    sources: Sequence[LanguagePath],
    settings: Settings,
    parts: Mapping[str, Any],
) -> None:
    languages = languages_of(sources)
    facts = {"space": space.fingerprint, "sources": languages, "settings": settings.as_dict()}
    kind.save(path, facts, parts)
    log.info("saved a %s trained on %s in %s", kind.kind, languages, path)


@contextmanager
def stored_task_model(
    kind: FolderFormat, path: StrPath, space: Space
) -> Iterator[Mapping[str, Any]]:
    """The parts of a task model, which serves only the space that it was made with."""
    manifest, parts = kind.open(path)
    with damage_errors(path):
        if manifest["space"] != space.fingerprint:
            raise IsoglossError(
                f"the {kind.kind} {path} was trained with other vectors; "
                "name the model that it was trained with, or train it again"
            )
        yield parts


def stored_weights(array: Array, *shape: int) -> Floats:
    """A checked copy: kernels trust the shapes that they are given."""
    if array.shape != shape or not np.isfinite(array).all():
        raise ValueError(f"expected finite weights of shape {shape}, found {array.shape}")
    return np.array(array, np.float32)
