"""Writing files so that a failure leaves the previous ones whole, and no edit is overwritten."""

import glob
import hashlib
import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from isogloss.core.errors import IsoglossError, os_errors
from isogloss.core.settings import StrPath, checked_path
from isogloss.store.guard import check_distinct, check_not_input
from isogloss.store.locks import holding_lock
from isogloss.store.privacy import PRIVATE_FILE, set_permissions

DRAFT = ".draft-"

# Of a file's name, this much goes into that of its draft or lock, which must fit in 255 bytes.
_NAME_CHARACTERS = 55


class _Replacement(NamedTuple):
    name: StrPath
    """As the user gave it."""
    path: Path
    draft: Path


_postponed: ContextVar[list[_Replacement] | None] = ContextVar("postponed", default=None)
_edited: ContextVar[dict[Path, str | None] | None] = ContextVar("edited", default=None)
"""The files under `editing`, each with the digest that it should still have."""


def writable_file(name: StrPath) -> Path:
    """Return the file behind any links. Call it before long work, to refuse a bad path early."""
    with os_errors("write", name):
        path = Path(os.path.realpath(checked_path(name)))
        if name == "-" or (os.path.lexists(path) and not path.is_file()):
            raise IsoglossError(f"cannot write {name}: it is not an ordinary file")
        check_not_input(path)
        tempfile.TemporaryFile(dir=path.parent).close()
    return path


@contextmanager
def replacing(name: StrPath, *, at_once: bool = False) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of the file `name` if the block succeeds.

    Within `replacing_together` that happens when the outer block ends, unless it is done `at_once`.
    """
    path = writable_file(name)
    with os_errors("write", name), ExitStack() as cleanup:
        # The draft ends as the given name does, since that chooses the compression.
        draft = _draft_path(path.with_name(Path(name).name))
        _remove_dead_drafts(draft)
        cleanup.callback(draft.unlink, missing_ok=True)
        draft.touch(PRIVATE_FILE)
        yield draft
        flush_to_disk(draft)
        set_permissions(draft, like=status_for(path))
        replacement, postponed = _Replacement(name, path, draft), _postponed.get()
        if at_once or postponed is None:
            _commit([replacement])
        else:
            postponed.append(replacement)
            cleanup.pop_all()


@contextmanager
def replacing_together() -> Iterator[None]:
    """Replace all the files that the block writes when it ends, or, after any failure, none."""
    if _postponed.get() is not None:
        yield
        return
    replacements: list[_Replacement] = []
    token = _postponed.set(replacements)
    try:
        yield
        _commit(replacements)
    finally:
        _postponed.reset(token)
        for replacement in replacements:
            replacement.draft.unlink(missing_ok=True)


@contextmanager
def editing(name: StrPath) -> Iterator[None]:
    """Hold a file that the block reads and later replaces. The file need not exist yet.

    A second run is refused at once. The replacement is refused if anybody else has saved, made or
    removed the file since the block began.
    """
    path = writable_file(name)
    with holding_lock(path.with_name(f".{path.name[-_NAME_CHARACTERS:]}.lock"), name):
        with os_errors("read", name):
            token = _edited.set({path: _digest_if_present(path)} | (_edited.get() or {}))
        try:
            yield
        finally:
            _edited.reset(token)


def _commit(replacements: Sequence[_Replacement]) -> None:
    """Rename the drafts. If that fails or is interrupted, put the old files back."""
    edited = _edited.get() or {}
    if len({path for _, path, _ in replacements}) < len(replacements):
        check_distinct(name for name, _, _ in replacements)
    with ExitStack() as backups, ExitStack() as rollback:
        for name, path, draft in replacements:
            with os_errors("write", name):
                if path in edited and edited[path] != _digest_if_present(path):
                    raise IsoglossError(
                        f"{name} was changed during this run, so it is left as it is; run again"
                    )
                if len(replacements) > 1:
                    rollback.callback(_roll_back, path, draft, backups.enter_context(_backup(path)))
        for name, path, draft in replacements:
            with os_errors("write", name):
                draft.replace(path)
        rollback.pop_all()
    for _, path, _ in replacements:
        if path in edited:
            edited[path] = file_digest(path)


@contextmanager
def _backup(path: Path) -> Iterator[Path | None]:
    """Keep a file's content under a second name, if there is such a file."""
    if not path.exists():
        yield None
        return
    backup = _draft_path(path)
    try:
        try:
            backup.hardlink_to(path)
        except OSError:
            # Not every file system has hard links.
            backup.touch(PRIVATE_FILE)
            shutil.copy2(path, backup)
        yield backup
    finally:
        backup.unlink(missing_ok=True)


def _roll_back(path: Path, draft: Path, backup: Path | None) -> None:
    if draft.exists():
        return
    if backup:
        backup.replace(path)
    else:
        path.unlink()


def _draft_path(path: Path) -> Path:
    ending = path.name[-_NAME_CHARACTERS:]
    return path.with_name(f"{DRAFT}{os.getpid()}-{uuid.uuid4().hex[:8]}-{ending}")


def _remove_dead_drafts(draft: Path) -> None:
    """Remove the other drafts of the same file that killed runs have left."""
    _, _, ending = draft.name.removeprefix(DRAFT).split("-", 2)
    for other in draft.parent.glob(f"{DRAFT}*-{glob.escape(ending)}"):
        import psutil

        with suppress(OSError, ValueError, OverflowError):
            if not psutil.pid_exists(int(other.name.removeprefix(DRAFT).partition("-")[0])):
                other.unlink()


def status_for(path: Path) -> os.stat_result:
    """Return a file's owner and mode, or those that the system would give it if it were made."""
    if path.exists():
        return path.stat()
    probe = _draft_path(path)
    try:
        probe.touch()
        return probe.stat()
    finally:
        probe.unlink(missing_ok=True)


def flush_to_disk(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _digest_if_present(path: Path) -> str | None:
    return file_digest(path) if path.exists() else None
