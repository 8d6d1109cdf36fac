"""Folders for a run's working files. Those of a killed run are removed by a later one."""

import shutil
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from filelock import FileLock

from isogloss.core.errors import os_errors
from isogloss.store.privacy import SCRATCH_MARK

_LOCK = "in-use.lock"
_PREFIX = "isogloss-"


def locked_folder(
    root: Path, prefix: str, stack: ExitStack, remove: Callable[[Path], None]
) -> Path:
    """Make a private folder, lock it until `stack` closes, and then pass it to `remove`."""
    with os_errors("write to", root):
        folder = Path(tempfile.mkdtemp(prefix=prefix, dir=root))
        stack.callback(remove, folder)
        stack.enter_context(FileLock(folder / _LOCK))
        # Only now, or another run could take it for abandoned before it is locked.
        (folder / SCRATCH_MARK).touch()
    return folder


def is_abandoned(folder: Path, *, needs_mark: bool = True) -> bool:
    """Whether a run made this folder and has ended. The system frees a killed run's lock."""
    try:
        if folder.is_symlink() or (needs_mark and not (folder / SCRATCH_MARK).exists()):
            return False
        with FileLock(folder / _LOCK, timeout=0):
            return True
    except OSError:
        return False


def remove_folder(folder: Path) -> None:
    # Windows cannot delete an array that is still mapped; a later run does.
    shutil.rmtree(folder, ignore_errors=True)


def temporary_folder(stack: ExitStack) -> Path:
    return locked_folder(Path(tempfile.gettempdir()), _PREFIX, stack, remove_folder)


def remove_abandoned() -> None:
    for folder in filter(is_abandoned, Path(tempfile.gettempdir()).glob(f"{_PREFIX}*")):
        remove_folder(folder)
