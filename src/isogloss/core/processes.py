"""Worker processes, for work that holds the interpreter's lock and so gains nothing by threads."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from isogloss.core.errors import IsoglossError
from isogloss.core.executor import Result
from isogloss.core.messages import option


@contextmanager
def in_processes(function: Callable[..., Result], count: int) -> Iterator[Callable[..., Result]]:
    """Start processes, and give a `function` in which an executor's threads wait for them."""
    # The worker of a user's own pool may not have children.
    if count == 1 or multiprocessing.current_process().daemon:
        yield function
        return
    # A fork would copy other threads' locks, and Python's spawn runs the user's script again.
    from loky import BrokenProcessPool, ProcessPoolExecutor

    try:
        with ProcessPoolExecutor(count, initializer=_follow_parent) as pool:
            yield lambda *arguments: pool.submit(function, *arguments).result()
    except BrokenProcessPool as error:
        raise IsoglossError(
            f"a worker process was stopped; try fewer {option('threads')}"
        ) from error


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after_parent, daemon=True).start()


def _exit_after_parent() -> None:
    import psutil

    parent = os.getppid()
    while os.getppid() == parent and psutil.pid_exists(parent):
        time.sleep(0.2)
    os._exit(1)
