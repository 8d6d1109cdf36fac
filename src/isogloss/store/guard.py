"""Keeps a call from writing over what it reads. Files are compared, not their names."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from isogloss.core.errors import IsoglossError
from isogloss.core.settings import StrPath

Identity = tuple[int, int]


@dataclass(frozen=True)
class _Call:
    outputs: dict[Identity, StrPath] = field(default_factory=dict)
    inputs: dict[Identity, object] = field(default_factory=dict)


_call: ContextVar[_Call | None] = ContextVar("call", default=None)


def _identity(place: StrPath | int) -> Identity | None:
    """Of a file or folder that exists. A terminal or a pipe may well be both read and written."""
    try:
        status = os.stat(place)  # noqa: PTH116 (it may be a descriptor)
    except (OSError, ValueError):
        return None
    is_stored = stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)
    return (status.st_dev, status.st_ino) if is_stored else None


@contextmanager
def guarding(outputs: Iterable[StrPath], *, inherit: bool = True) -> Iterator[None]:
    """For the length of a call that will write `outputs`, perhaps within another such call."""
    outer = (inherit and _call.get()) or _Call()
    existing = {own: path for path in outputs if (own := _identity(path))}
    token = _call.set(_Call(outer.outputs | existing, outer.inputs))
    try:
        yield
    finally:
        _call.reset(token)


def note_input(place: StrPath | int, name: object) -> None:
    """Call it before reading a file or a stored folder."""
    if (call := _call.get()) and (identity := _identity(place)):
        if identity in call.outputs:
            raise _overwriting(call.outputs[identity], name)
        call.inputs[identity] = name


def check_not_input(path: StrPath) -> None:
    """For outputs whose names the call makes up itself."""
    if (call := _call.get()) and (identity := _identity(path)) in call.inputs and identity:
        raise _overwriting(path, call.inputs[identity])


def _overwriting(output: StrPath, name: object) -> IsoglossError:
    return IsoglossError(f"cannot write {output}: it is the input {name}; choose another output")
