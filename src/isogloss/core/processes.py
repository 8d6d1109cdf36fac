"""Reads shards in worker processes, because parsing text holds the interpreter's lock."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import psutil
from loky import BrokenProcessPool, ProcessPoolExecutor

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.corpus.wikipedia.records import Format, Record, Shard

Job = tuple[Format, Shard]
Result = tuple[str, list[Record]]
"""A shard's language and its records."""


def _read(job: Job) -> Result:
    form, shard = job
    return shard.lang, list(form.read(shard))


@contextmanager
def shard_reader(processes: int) -> Iterator[Callable[[Job], Result]]:
    """Start processes, and give a function by which the executor's threads wait for them."""
    if processes == 1:
        yield _read
        return
    # A fork would copy other threads' locks, and Python's spawn runs the user's script again.
    try:
        with ProcessPoolExecutor(processes, initializer=_follow_parent) as pool:
            yield lambda job: pool.submit(_read, job).result()
    except BrokenProcessPool as error:
        raise IsoglossError(
            f"a worker process was stopped; try fewer {option('threads')}"
        ) from error


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after_parent, daemon=True).start()


def _exit_after_parent() -> None:
    parent = os.getppid()
    while os.getppid() == parent and psutil.pid_exists(parent):
        time.sleep(0.2)
    os._exit(1)
