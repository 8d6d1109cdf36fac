"""Keeps a call's outputs off its inputs and off each other. Files are compared, not their names."""

import os
import stat
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import permutations
from pathlib import Path
from typing import IO

from isogloss.core.errors import IsoglossError
from isogloss.core.settings import StrPath
from isogloss.store.privacy import note_source

FileId = tuple[int, int]
"""A device and an inode."""


@dataclass(frozen=True)
class _Files:
    """The existing files that the current call writes and reads, each with its name in messages."""

    outputs: dict[FileId, StrPath] = field(default_factory=dict)
    inputs: dict[FileId, object] = field(default_factory=dict)


_current: ContextVar[_Files | None] = ContextVar("files", default=None)


def file_id(file: StrPath | int) -> FileId | None:
    """Identify a file or folder. A terminal or a pipe gets None: it may be read and written."""
    try:
        status = os.stat(file)  # noqa: PTH116 (it may be a descriptor)
    except (OSError, ValueError):
        return None
    is_stored = stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)
    return (status.st_dev, status.st_ino) if is_stored else None


@contextmanager
def guarding(outputs: Iterable[StrPath]) -> Iterator[None]:
    """Refuse to read `outputs` within the block, or the outputs of a call that encloses it."""
    outer = _current.get() or _Files()
    existing = {identity: path for path in outputs if (identity := file_id(path))}
    token = _current.set(_Files(outer.outputs | existing, outer.inputs))
    try:
        yield
    finally:
        _current.reset(token)


@contextmanager
def unguarded() -> Iterator[None]:
    """Let the block read an output, for a call that loses nothing by replacing it."""
    token = _current.set(None)
    try:
        yield
    finally:
        _current.reset(token)


def note_input(file: StrPath | int, name: object) -> None:
    """Record that a file or stored folder is about to be read. Refuse it if it is an output."""
    note_source(file)
    if (files := _current.get()) and (identity := file_id(file)):
        if identity in files.outputs:
            raise _overwrite_error(files.outputs[identity], name)
        files.inputs[identity] = name


def check_not_input(output: StrPath) -> None:
    """Refuse an output that has been read already, such as one whose name the call derives."""
    if (files := _current.get()) and (identity := file_id(output)) and identity in files.inputs:
        raise _overwrite_error(output, files.inputs[identity])


def _overwrite_error(output: StrPath, name: object) -> IsoglossError:
    return IsoglossError(f"cannot write {output}: it is the input {name}; choose another output")


def check_distinct(outputs: Iterable[StrPath], streams: Iterable[IO[str]] = ()) -> None:
    """Refuse outputs of which two are one file, or of which one would become another's folder.

    The open files `streams`, and standard output, count as outputs too.
    """
    outputs = list(outputs)
    for stream in (sys.stdout, *streams):
        # A stream in memory has no descriptor.
        with suppress(AttributeError, OSError, ValueError):
            identity = file_id(stream.fileno())
            for output in outputs:
                if identity and identity == file_id(output):
                    name = "standard output" if stream is sys.stdout else "an open file"
                    raise _same_file_error(output, name)
    for first, second in permutations(outputs, 2):
        is_linked = file_id(first) is not None and file_id(first) == file_id(second)
        if is_linked or _comparable(first) == _comparable(second):
            raise _same_file_error(first, second)
        if _comparable(first) in _comparable(second).parents and not Path(first).is_dir():
            raise IsoglossError(f"cannot write {second}: it lies within the output {first}")


def _same_file_error(first: StrPath, second: StrPath) -> IsoglossError:
    return IsoglossError(f"cannot write both {first} and {second}: two outputs need a file each")


def _comparable(path: StrPath) -> Path:
    """Resolve a path, and fold its case and accents as the disks of Windows and macOS do."""
    return Path(unicodedata.normalize("NFD", os.path.realpath(path)).casefold())
