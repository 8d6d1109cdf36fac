"""What every public call has in common."""

import functools
import inspect
import os
import typing
from collections.abc import Callable, Collection
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeVar

from isogloss.core.errors import IsoglossError, unknown_name
from isogloss.core.messages import with_keywords
from isogloss.core.progress import progress_bars
from isogloss.core.settings import (
    Settings,
    StrPath,
    accepted_types,
    checked_path,
    described,
    fields_by_name,
    is_output,
)
from isogloss.store.folders import MANIFEST
from isogloss.store.guard import check_distinct, guarding
from isogloss.store.parts import PART_FILE
from isogloss.store.privacy import keeps_privacy

Function = TypeVar("Function", bound=Callable[..., Any])


def public(*settings: type[Settings]) -> Callable[[Function], Function]:
    """Spell a function's `**options` out as the fields of `settings`, and refuse any other.

    No output of the call may be one of its inputs, be another output, or be more readable than an
    input. `progress=True` reaches the function as a listener that draws bars.
    """

    def decorate(function: Function) -> Function:
        signature, fields = inspect.signature(function), fields_by_name(settings)
        named = [
            parameter
            for parameter in signature.parameters.values()
            if parameter.kind is not parameter.VAR_KEYWORD
        ]
        keyword = functools.partial(inspect.Parameter, kind=inspect.Parameter.KEYWORD_ONLY)
        options = [
            keyword(name, default=None, annotation=typing.cast(Any, namesakes[0].type) | None)
            for name, namesakes in fields.items()
        ]
        signature = signature.replace(parameters=[*named, *options])
        annotations = {name: each.annotation for name, each in signature.parameters.items()}
        paths = {name: kind for name, kind in annotations.items() if os.PathLike in _classes(kind)}

        @keeps_privacy
        @functools.wraps(function)
        def checked(*arguments: Any, **keywords: Any) -> Any:
            for name in keywords.keys() - signature.parameters.keys():
                raise unknown_name("option", name, signature.parameters)
            given = signature.bind(*arguments, **keywords).arguments
            outputs = []
            for name in filter(paths.__contains__, given):
                _check_path(name, given[name], paths[name])
                if is_output(paths[name]):
                    outputs.append(given[name])
            with guarding(_checked_outputs(outputs)), ExitStack() as stack:
                if (progress := keywords.get("progress")) is True:
                    keywords["progress"] = stack.enter_context(progress_bars())
                elif progress and not callable(progress):
                    raise IsoglossError(f"progress must be True or a function, not {progress!r}")
                return function(*arguments, **keywords)

        lines = [inspect.getdoc(function) or ""]
        if fields:
            lines += ["", "Options, for which None means the default:"]
            lines += [f"  {name}: {with_keywords(described(fields[name]))}" for name in fields]
        checked.__doc__ = "\n".join(lines)
        vars(checked)["__signature__"] = signature
        return typing.cast(Function, checked)

    return decorate


def _classes(annotation: Any) -> list[Any]:
    return [typing.get_origin(kind) or kind for kind in accepted_types(annotation)]


def _check_path(name: str, value: Any, annotation: Any) -> None:
    """Refuse a value for a parameter that takes a path, unless it has one of the allowed types."""
    kinds = _classes(annotation)
    if typing.TextIO in kinds and hasattr(value, "write"):
        return
    others = (kind for kind in kinds if isinstance(kind, type) and kind not in (str, os.PathLike))
    # A data frame or a dataset may stand for any collection.
    if not any(isinstance(value, kind) or kind.__module__ == "collections.abc" for kind in others):
        checked_path(
            value, "the folder that save= writes" if name == "load" else f"a path for {name}"
        )


def _checked_outputs(outputs: list[Any]) -> list[StrPath]:
    """Return the paths that a call will write, or refuse them if one would destroy something."""
    paths = [output for output in outputs if isinstance(output, str | os.PathLike)]
    if paths:
        check_distinct(paths, streams=[output for output in outputs if hasattr(output, "fileno")])
    for path in paths:
        _check_not_stored(path, paths)
    return paths


def _check_not_stored(output: StrPath, outputs: Collection[StrPath]) -> None:
    """Refuse a file that belongs to a stored folder, or will once the call has saved that."""
    path = Path(os.path.realpath(output))
    is_stored = path.is_file() or str(path.parent) in map(os.path.realpath, outputs)
    if is_stored and (path.name.lower() == MANIFEST or PART_FILE.fullmatch(path.name)):
        raise IsoglossError(f"cannot write {output}: it is a part of the folder {path.parent}")
