"""Keeps the results of stages between runs, by the content that they were made from."""

import hashlib
import json
import logging
import os
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from isogloss.core.atomic import replacing
from isogloss.core.errors import os_errors
from isogloss.core.messages import log, with_flags
from isogloss.core.parts import file_digest
from isogloss.core.records import packed, unpacked
from isogloss.core.scratch import is_abandoned, locked_folder, remove_folder
from isogloss.core.sizes import parse_size
from isogloss.core.version import code_digest

Result = TypeVar("Result")

DEFAULT_SIZE = "20 GB"

_RECORD = "record.json"
_SCRATCH = "0" * 32
_ENTRY = re.compile(r"[0-9a-f]{32}-\w+")


# Another run may have made a folder, and not yet locked it.
_SECONDS_TO_LOCK = 10


class Cache:
    """An entry is a folder, which counts once it has its record. None is ever moved or changed."""

    def __init__(self, root: Path, limit: int) -> None:
        self._root, self._limit = root, limit
        self._locks = ExitStack()

    def new_folder(self, name: str = _SCRATCH) -> Path:
        with os_errors("write to", self._root):
            self._root.mkdir(parents=True, exist_ok=True)
        return locked_folder(self._root, f"{name}-", self._locks, _remove_unfinished)

    def result(self, what: str, key: Any, build: Callable[[Path], Result]) -> Result:
        """What `build` gives, which writes to the folder it is given. `key` is JSON."""
        name = hashlib.sha256(json.dumps([what, key, code_digest()]).encode()).hexdigest()[:32]
        for record in self._root.glob(f"{name}-*/{_RECORD}"):
            try:
                stored = json.loads(record.read_bytes())
                if stored["digest"] != _digest(stored["result"], record.parent):
                    raise ValueError("damaged")
                result = unpacked(stored["result"], record.parent)
                messages = [(int(level), str(text)) for level, text in stored["messages"]]
                os.utime(record)
            except (OSError, ValueError, LookupError, TypeError, AttributeError):
                _remove(record.parent)
                continue
            log.info("%s: from the cache", what)
            for level, text in messages:
                log.log(level, "%s", text)
            return result

        folder = self.new_folder(name)
        with _overheard() as messages:
            result = build(folder)
        tree = packed(result, folder)
        stored = {"result": tree, "digest": _digest(tree, folder), "messages": messages}
        with replacing(folder / _RECORD) as draft:
            draft.write_text(json.dumps(stored))
        return result

    def close(self, *, trim: bool) -> None:
        """Remove what killed runs left and, with `trim`, the entries least recently used."""
        self._locks.close()
        entries = []
        for folder in self._root.glob("*-*"):
            with suppress(OSError):
                if not _ENTRY.fullmatch(folder.name):
                    continue
                if (folder / _RECORD).exists():
                    size = sum(file.stat().st_size for file in folder.iterdir())
                    entries.append(((folder / _RECORD).stat().st_mtime, size, folder))
                elif is_abandoned(
                    folder, is_ours=time.time() - folder.stat().st_mtime > _SECONDS_TO_LOCK
                ):
                    _remove(folder)
        room = self._limit
        for _, size, folder in sorted(entries, reverse=True) if trim else ():
            if size <= room:
                room -= size
            else:
                _remove(folder)


def _digest(tree: Any, folder: Path) -> str:
    """Of a result and the arrays that it names."""
    text = json.dumps(tree)
    files = (own for own in sorted(folder.glob("*.bin")) if own.name in text)
    return hashlib.sha256(" ".join([text, *map(file_digest, files)]).encode()).hexdigest()


def _remove(folder: Path) -> None:
    with suppress(OSError):
        (folder / _RECORD).unlink()
    remove_folder(folder)


def _remove_unfinished(folder: Path) -> None:
    if not (folder / _RECORD).exists():
        _remove(folder)


@contextmanager
def _overheard() -> Iterator[list[tuple[int, str]]]:
    """This thread's messages, so that a run that skips a stage still gives its warnings."""
    messages: list[tuple[int, str]] = []
    thread = threading.get_ident()
    # Any handler silences the fallback that prints warnings where logging is not set up.
    fallback = None if log.hasHandlers() else logging.lastResort

    class Listener(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread:
                messages.append((record.levelno, with_flags(record)))
            if fallback and record.levelno >= fallback.level:
                fallback.handle(record)

    log.addHandler(listener := Listener())
    try:
        yield messages
    finally:
        log.removeHandler(listener)


def configured_cache() -> Cache:
    root = os.environ.get("ISOGLOSS_CACHE") or platformdirs.user_cache_path("isogloss")
    limit = parse_size(os.environ.get("ISOGLOSS_CACHE_SIZE") or DEFAULT_SIZE, "ISOGLOSS_CACHE_SIZE")
    return Cache(Path(root).expanduser() / "stages", limit)
