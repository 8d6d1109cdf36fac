"""Reads shards in worker processes, because parsing text holds the interpreter's lock."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager

from isogloss.core.errors import IsoglossError
from isogloss.corpus.wikipedia.records import Format, Record, Shard

Job = tuple[Format, Shard]
Result = tuple[str, list[Record]]
"""A shard's language and its records."""


def _read(job: Job) -> Result:
    form, shard = job
    return shard.lang, list(form.read(shard))


@contextmanager
def shard_reader(processes: int) -> Iterator[Callable[[Job], Result]]:
    """A function for the executor's threads, each of which waits while a process works."""
    if processes == 1:
        yield _read
        return
    # A fork would copy the locks that other threads hold.
    context = multiprocessing.get_context("spawn")
    try:
        with ProcessPoolExecutor(processes, context, _follow_parent) as pool:
            yield lambda job: pool.submit(_read, job).result()
    except BrokenExecutor as error:
        raise IsoglossError("a worker process was stopped; try fewer --threads") from error


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after_parent, daemon=True).start()


def _exit_after_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
