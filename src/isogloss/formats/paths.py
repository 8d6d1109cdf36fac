"""How users name their inputs: a path, several paths, `LANG=PATH`, or a folder."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from isogloss.core.errors import os_errors
from isogloss.text.languages import is_code


def paths_in(corpus: object) -> list[str] | None:
    """Return the paths that `corpus` names; None if it is text given directly."""
    items: Sequence[Any] = corpus if isinstance(corpus, list | tuple) else [corpus]
    if items and all(isinstance(item, str | os.PathLike) for item in items):
        return [os.fspath(item) for item in items]
    return None


def split_label(argument: str) -> tuple[str, str]:
    """Split `en,de=a.tsv` into its languages and path, unless a file has that very name."""
    label, equals, path = argument.partition("=")
    if equals and all(map(is_code, label.split(","))) and not os.path.lexists(argument):
        # A shell does not expand ~ after an equals sign.
        return label, str(Path(path).expanduser()) if path.startswith("~") else path
    return "", argument


def absolute(argument: str) -> str:
    """Name an input so that it does not depend on the working folder."""
    label, path = split_label(argument)
    if not is_url(path):
        path = str(Path(path).absolute())
    return f"{label}={path}" if label else path


def is_url(path: str) -> bool:
    return bool(re.match(r"[a-z][a-z0-9+]+://", path))


def files_under(folder: Path) -> list[Path]:
    """List the visible files at any depth, in order, following links to folders."""
    paths = visible_entries(folder)
    return [file for path in paths for file in (files_under(path) if path.is_dir() else [path])]


def visible_entries(folder: Path) -> list[Path]:
    with os_errors("read", folder):
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))


def are_texts(argument: object) -> bool:
    """Whether a Python list that should name files holds sentences instead."""
    paths = paths_in(argument) if isinstance(argument, list) else None
    return any(" " in path and not os.path.lexists(split_label(path)[1]) for path in paths or ())
