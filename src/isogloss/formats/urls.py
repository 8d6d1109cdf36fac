"""Files that a URL names, through fsspec."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from isogloss.core.errors import IsoglossError, import_extra


@contextmanager
def _file_system(url: str) -> Iterator[tuple[Any, str]]:
    """Each of fsspec's back ends has errors of its own, and says which package it lacks."""
    fsspec = import_extra("fsspec", "cluster")
    try:
        yield fsspec.url_to_fs(url)
    except FileNotFoundError as error:
        raise IsoglossError(f"cannot read {url}: {error.__cause__ or 'no such file'}") from error
    except Exception as error:
        raise IsoglossError(f"cannot read {url}: {error}") from error


def url_size(url: str) -> int | None:
    with _file_system(url) as (system, path):
        return system.size(path)


def open_url(url: str) -> IO[bytes]:
    with _file_system(url) as (system, path):
        return io.BufferedReader(system.open(path, "rb"))
