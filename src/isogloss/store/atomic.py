"""Writing a file so that a failure leaves the previous one whole."""

import glob
import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from isogloss.core.errors import IsoglossError, os_errors
from isogloss.core.settings import StrPath, checked_path
from isogloss.store.guard import check_not_input

DRAFT = ".draft-"


def flush_to_disk(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def writable_file(name: StrPath) -> Path:
    """The file behind any links. Call it before long work, so that a bad path is refused early."""
    with os_errors("write", name):
        path = Path(os.path.realpath(checked_path(name)))
        if name == "-" or (os.path.lexists(path) and not path.is_file()):
            raise IsoglossError(f"cannot write {name}: it is not an ordinary file")
        check_not_input(path)
        tempfile.TemporaryFile(dir=path.parent).close()
    return path


def give_access_of(old: Path, new: Path) -> None:
    """Whoever could read `old`, and nobody else, can read `new`."""
    if old.exists():
        with suppress(OSError, AttributeError):
            # Only the superuser can give a file away; anybody can keep one of their own groups.
            os.chown(new, -1, old.stat().st_gid)
            os.chown(new, old.stat().st_uid, -1)
        shutil.copymode(old, new)


@contextmanager
def replacing(name: StrPath) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of the file `name` if the block succeeds."""
    path = writable_file(name)
    # The ending stays, so that compression by name still works.
    ending = f"-{Path(name).name[-60:]}"
    draft = path.with_name(f"{DRAFT}{os.getpid()}-{uuid.uuid4().hex[:8]}{ending}")
    with os_errors("write", name):
        _remove_dead_drafts(path.parent, ending)
        try:
            draft.touch(0o600 if path.exists() else 0o666)
            yield draft
            flush_to_disk(draft)
            give_access_of(path, draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _remove_dead_drafts(folder: Path, ending: str) -> None:
    for draft in folder.glob(f"{DRAFT}*{glob.escape(ending)}"):
        import psutil

        with suppress(OSError, ValueError, OverflowError):
            if not psutil.pid_exists(int(draft.name.removeprefix(DRAFT).partition("-")[0])):
                draft.unlink()
