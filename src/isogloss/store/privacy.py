"""Keeps what is made from a private file as private as that file.

A call notes who may read each of its inputs. Its outputs are then closed to everybody else, and its
result remembers the inputs' permissions for the calls that later save it or use it.
"""

import functools
import os
import stat
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple, ParamSpec, TypeVar

from isogloss.core.settings import StrPath

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

PRIVATE_FILE = 0o600
SCRATCH_MARK = "isogloss-run"
"""The file that marks a folder of working files, which is private whatever it holds."""

_ATTRIBUTE = "_restrictions"


class Restriction(NamedTuple):
    """An input, or a folder above one, that is closed to some users."""

    folder: Path | None
    """None for a file."""
    group: int | None
    """The group that has access besides the owner, if any has."""


_restrictions: ContextVar[set[Restriction] | None] = ContextVar("restrictions", default=None)


def keeps_privacy(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Apply the restrictions of a call's inputs and arguments to its outputs and its result."""

    @functools.wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        enclosing = _restrictions.get()
        restrictions = set() if enclosing is None else enclosing
        for argument in (*arguments, *keywords.values()):
            restrictions.update(_restrictions_of(argument))
        token = _restrictions.set(restrictions)
        try:
            result = function(*arguments, **keywords)
        finally:
            _restrictions.reset(token)
        # A method that returns nothing, such as Index.add, has put the text into its object.
        holder = arguments[0] if result is None and arguments else result
        if restrictions and hasattr(holder, "__dict__"):
            vars(holder)[_ATTRIBUTE] = frozenset(restrictions)
        return result

    return call


def _restrictions_of(argument: Any) -> Iterator[Restriction]:
    """Yield those of an earlier call's result, which may stand in a mapping of corpora."""
    for value in argument.values() if isinstance(argument, dict) else [argument]:
        attributes: Mapping[str, Any] = getattr(value, "__dict__", {})
        yield from attributes.get(_ATTRIBUTE, ())


def note_source(file: StrPath | int) -> None:
    """Record who may read an input. A pipe or a URL has no permissions, and restricts nothing."""
    restrictions = _restrictions.get()
    if restrictions is None:
        return
    with suppress(OSError):
        if isinstance(file, int):
            restrictions.update(_restriction(None, os.fstat(file)))
            return
        path = Path(file).resolve(strict=True)
        if not any((folder / SCRATCH_MARK).exists() for folder in path.parents):
            for place in (path, *path.parents):
                restrictions.update(_restriction(place, place.stat()))


def _restriction(path: Path | None, status: os.stat_result) -> Iterator[Restriction]:
    if stat.S_ISDIR(status.st_mode):
        for_group, for_others = stat.S_IXGRP, stat.S_IXOTH
    elif stat.S_ISREG(status.st_mode):
        path, for_group, for_others = None, stat.S_IRGRP, stat.S_IROTH
    else:
        return
    if not status.st_mode & for_group:
        yield Restriction(path, None)
    elif not status.st_mode & for_others:
        yield Restriction(path, status.st_gid)


def set_permissions(output: Path, like: os.stat_result) -> None:
    """Give an output the owner and the mode in `like`, less the access that the inputs deny."""
    with suppress(OSError, AttributeError):
        # Only the superuser can give a file away; anybody can keep one of their own groups.
        os.chown(output, -1, like.st_gid)
        os.chown(output, like.st_uid, -1)
    mode = stat.S_IMODE(like.st_mode)
    # A closed folder that also holds the output protects it as it protects the input.
    parents = output.resolve().parents
    groups = {group for folder, group in _restrictions.get() or () if folder not in parents}
    if groups:
        mode &= ~stat.S_IRWXO
    if groups - {output.stat().st_gid}:
        mode &= ~stat.S_IRWXG
    # Some file systems, such as FAT, keep no permissions.
    with suppress(PermissionError):
        output.chmod(mode)
