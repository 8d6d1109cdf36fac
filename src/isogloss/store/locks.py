"""Keeps two runs out of one output folder. The system frees the lock of a run that is killed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from isogloss.core.errors import IsoglossError, os_errors


@contextmanager
def locked(folder: Path, name: str) -> Iterator[None]:
    """Make the folder and hold the lock file `name` in it. A new folder left empty goes again."""
    from filelock import FileLock, Timeout

    made = list(takewhile(lambda place: not place.exists(), (folder, *folder.parents)))
    with os_errors("write", folder):
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder.resolve() / name, timeout=0, is_singleton=True)
        try:
            lock.acquire()
        except Timeout:
            raise IsoglossError(
                f"another run is writing to {folder}; choose another folder"
            ) from None
    try:
        yield
    finally:
        if is_outermost := lock.lock_counter == 1:
            # Windows refuses while the file is open, and its release removes it.
            with suppress(OSError):
                (folder / name).unlink()
        lock.release()
        with suppress(OSError):
            for place in made if is_outermost else ():
                place.rmdir()
