"""What every public call has in common."""

import functools
import inspect
import os
import typing
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from isogloss.core.errors import IsoglossError, unknown_name
from isogloss.core.messages import with_keywords
from isogloss.core.settings import (
    Settings,
    StrPath,
    checked_path,
    described,
    fields_by_name,
    value_type,
)
from isogloss.store.folders import MANIFEST
from isogloss.store.guard import check_distinct, guarding
from isogloss.store.parts import PART_FILE
from isogloss.store.privacy import keeps_privacy

_OUTPUTS = (
    "output",
    "save",
    "table",
    "write_run",
    "page",
    "unpaired",
    "beads",
    "names",
    "rejected",
    "scores",
)
Function = TypeVar("Function", bound=Callable[..., Any])


def public(*settings: type[Settings]) -> Callable[[Function], Function]:
    """Spell a function's `**options` out as the fields of `settings`, and refuse any other.

    While it runs, none of its outputs may be one of its inputs.
    """

    def decorate(function: Function) -> Function:
        signature, fields = inspect.signature(function), fields_by_name(settings)
        named = [own for own in signature.parameters.values() if own.kind is not own.VAR_KEYWORD]
        keyword = functools.partial(inspect.Parameter, kind=inspect.Parameter.KEYWORD_ONLY)
        options = [
            keyword(name, default=None, annotation=value_type(own[0]) | None)
            for name, own in fields.items()
        ]
        signature = signature.replace(parameters=[*named, *options])

        @keeps_privacy
        @functools.wraps(function)
        def checked(*arguments: Any, **keywords: Any) -> Any:
            for name in keywords.keys() - signature.parameters.keys():
                raise unknown_name("option", name, signature.parameters)
            given = signature.bind(*arguments, **keywords).arguments
            for name, value in given.items():
                _check_path(name, value, signature.parameters[name].annotation)
            outputs = {
                own: given[own] for own in _OUTPUTS if isinstance(given.get(own), str | os.PathLike)
            }
            check_distinct(outputs.values())
            for path in outputs.values():
                _check_not_stored(path, outputs.values())
            with guarding(outputs.values()):
                return function(*arguments, **keywords)

        lines = (f"  {name}: {with_keywords(described(own))}" for name, own in fields.items())
        heading = ["", "Options, for which None means the default:"] * bool(fields)
        checked.__doc__ = "\n".join([inspect.getdoc(function) or "", *heading, *lines])
        vars(checked)["__signature__"] = signature
        return typing.cast(Function, checked)

    return decorate


def _check_path(name: str, value: Any, annotation: Any) -> None:
    """Where a parameter takes a path, a value must be that or one of its other types."""
    kinds = [typing.get_origin(own) or own for own in typing.get_args(annotation)]
    if os.PathLike not in kinds or (typing.TextIO in kinds and hasattr(value, "write")):
        return
    others = (own for own in kinds if isinstance(own, type) and own not in (str, os.PathLike))
    # A data frame or a dataset may stand for any collection.
    if not any(isinstance(value, own) or own.__module__ == "collections.abc" for own in others):
        checked_path(
            value, "the folder that save= writes" if name == "load" else f"a path for {name}"
        )


def _check_not_stored(output: StrPath, outputs: Iterable[StrPath]) -> None:
    """Refuse a file that belongs to a stored folder, or will once the call has saved that."""
    path = Path(os.path.realpath(output))
    is_stored = path.is_file() or path.parent in map(Path.resolve, map(Path, outputs))
    if is_stored and (path.name.lower() == MANIFEST or PART_FILE.fullmatch(path.name)):
        raise IsoglossError(f"cannot write {output}: it is a part of the folder {path.parent}")
