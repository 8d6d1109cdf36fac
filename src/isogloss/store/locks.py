"""Keeps two runs away from one output. The system frees the lock of a run that is killed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from isogloss.core.errors import IsoglossError, os_errors
from isogloss.core.settings import StrPath


@contextmanager
def holding_lock(lock_file: Path, output: StrPath) -> Iterator[None]:
    """Hold the lock of an output, or refuse at once if another run does. A thread may nest it."""
    from filelock import FileLock, Timeout

    lock = FileLock(lock_file, timeout=0, is_singleton=True)
    with os_errors("write", output):
        try:
            lock.acquire()
        except Timeout:
            raise IsoglossError(
                f"another run is writing to {output}; wait for it, or choose another output"
            ) from None
    try:
        yield
    finally:
        if lock.lock_counter == 1:
            # Windows refuses while the file is open, and its release removes it.
            with suppress(OSError):
                lock_file.unlink()
        lock.release()


@contextmanager
def locked(folder: Path, lock_name: str) -> Iterator[None]:
    """Make a folder and hold a lock in it. A new folder that is left empty is removed again."""
    new_folders = list(takewhile(lambda path: not path.exists(), (folder, *folder.parents)))
    with os_errors("write", folder):
        folder.mkdir(parents=True, exist_ok=True)
    try:
        with holding_lock(folder.resolve() / lock_name, folder):
            yield
    finally:
        with suppress(OSError):
            for path in new_folders:
                path.rmdir()
