"""Keeps the results of stages between runs, by the content that they were made from."""

import hashlib
import json
import os
import re
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from isogloss.core.errors import os_errors
from isogloss.core.messages import log, overheard
from isogloss.core.sizes import parse_size
from isogloss.core.version import code_digest
from isogloss.store.records import DAMAGE, RECORD, read_record, write_record
from isogloss.store.scratch import is_abandoned, locked_folder, remove_folder

Result = TypeVar("Result")

DEFAULT_SIZE = "20 GB"

# An entry's name is its key's digest and a random suffix. Working files have a key of zeros.
_ENTRY = re.compile(r"[0-9a-f]{32}-\w+")
_SCRATCH = "0" * 32
# Another run may have made a folder, and not yet locked it.
_SECONDS_TO_LOCK = 10


class Cache:
    """An entry is a folder, which counts once it has its record. None is ever moved or changed."""

    def __init__(self, root: Path, limit: int) -> None:
        self._root = root
        self._limit = limit
        self._locks = ExitStack()

    def new_folder(self, name: str = _SCRATCH) -> Path:
        with os_errors("write to", self._root):
            self._root.mkdir(parents=True, exist_ok=True)
        return locked_folder(self._root, f"{name}-", self._locks, _remove_unfinished)

    def result(self, stage: str, key: Any, build: Callable[[Path], Result]) -> Result:
        """Return the result kept under the JSON value `key`, or `build` it in a new folder."""
        name = hashlib.sha256(json.dumps([stage, key, code_digest()]).encode()).hexdigest()[:32]
        for record in self._root.glob(f"{name}-*/{RECORD}"):
            try:
                result, messages = read_record(record.parent)
                os.utime(record)
            except DAMAGE:
                _remove(record.parent)
                continue
            log.info("%s: from the cache", stage)
            for level, text in messages:
                log.log(level, "%s", text)
            return result

        folder = self.new_folder(name)
        with overheard() as messages:
            result = build(folder)
        if self._limit:
            write_record((result, messages), folder)
        return result

    def close(self) -> None:
        """Remove what killed runs left, and the least recently used entries beyond the limit."""
        self._locks.close()
        entries = []
        for folder in self._root.glob("*-*"):
            with suppress(OSError):
                if not _ENTRY.fullmatch(folder.name):
                    continue
                if (folder / RECORD).exists():
                    size = sum(file.stat().st_size for file in folder.iterdir())
                    entries.append(((folder / RECORD).stat().st_mtime, size, folder))
                    continue
                is_old = time.time() - folder.stat().st_mtime > _SECONDS_TO_LOCK
                if is_abandoned(folder, needs_mark=not is_old):
                    _remove(folder)
        room = self._limit
        for _, size, folder in sorted(entries, reverse=True):
            if size <= room:
                room -= size
            else:
                _remove(folder)


def _remove(folder: Path) -> None:
    with suppress(OSError):
        (folder / RECORD).unlink()
    remove_folder(folder)


def _remove_unfinished(folder: Path) -> None:
    if not (folder / RECORD).exists():
        _remove(folder)


def configured_cache() -> Cache:
    root = os.environ.get("ISOGLOSS_CACHE") or platformdirs.user_cache_path("isogloss")
    limit = parse_size(os.environ.get("ISOGLOSS_CACHE_SIZE") or DEFAULT_SIZE, "ISOGLOSS_CACHE_SIZE")
    return Cache(Path(root).expanduser() / "stages", limit)
