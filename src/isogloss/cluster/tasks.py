"""Function calls as Dask tasks: submitting them, and waiting for their results."""

import functools
import io
import logging
import math
import pickle
import time
import uuid
import warnings
import weakref
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeAlias

import cloudpickle
import numpy as np
from distributed import Client, Future, KilledWorker
from threadpoolctl import threadpool_limits

from isogloss.core.arrays import Array
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log, overheard
from isogloss.core.version import code_digest

POLL_SECONDS = 1.0

Task: TypeAlias = "Future[Any]"
Messages = Sequence[tuple[int, str]]


class Parcel:
    """A value on its way through Dask, with what was logged while it was made."""

    def __init__(self, value: Any, messages: Messages = (), size: int = 0) -> None:
        self.value, self.messages, self._size = value, messages, size

    def __sizeof__(self) -> int:
        # Dask spills and places data by size, and cannot see into our records.
        return self._size

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (_pack(self.value), self.messages)


def _pack(value: Any) -> list[Array]:
    """Pickle a value into frames of bytes, without copying its arrays."""
    buffers: list[pickle.PickleBuffer] = []
    head = cloudpickle.dumps(value, protocol=5, buffer_callback=buffers.append)
    return [np.frombuffer(frame, np.uint8) for frame in (head, *(b.raw() for b in buffers))]


def _unpack(frames: list[Array], messages: Messages) -> Parcel:
    # A received array may not be aligned, and NumPy would then round its sums differently.
    head, *buffers = (frame.copy() if frame.ctypes.data % 8 else frame for frame in frames)
    return Parcel(pickle.loads(head.data, buffers=buffers), messages, sum(map(len, frames)))


class _CallPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Finds the futures at any depth of a call's arguments, so that its task depends on them."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=5)
        self.inputs: dict[Task, int] = {}

    def persistent_id(self, value: Any) -> int | None:
        return self.inputs.setdefault(value, len(self.inputs)) if type(value) is Future else None

    def reducer_override(self, value: Any) -> Any:
        # The scheduler keeps every call, and most of their bytes are the starts of sentences.
        if type(value) is np.ndarray and value.dtype == np.int64 and value.ndim == 1:
            steps = np.diff(value, prepend=0)
            if np.array_equal(narrow := steps.astype(np.uint16), steps):
                return np.cumsum, (narrow, None, np.int64)
        return super().reducer_override(value)


class _CallUnpickler(pickle.Unpickler):
    inputs: Sequence[Parcel]

    def persistent_load(self, number: int) -> Any:
        return self.inputs[number].value


@functools.cache
def _prepare_worker() -> None:
    # BLAS rounds differently on several threads.
    threadpool_limits(1, user_api="blas")
    # The coordinator prints the messages, at the level that its user chose.
    if not log.hasHandlers():
        log.addHandler(logging.NullHandler())
    log.setLevel(logging.INFO)


def _run_call(digest: str, call: bytes, *inputs: Parcel) -> Parcel:
    """Run a pickled call on a worker. This is the function of every task."""
    if digest != code_digest():
        raise IsoglossError("a worker has another release of isogloss, Python or a tokeniser")
    _prepare_worker()
    unpickler = _CallUnpickler(io.BytesIO(call))
    unpickler.inputs = inputs
    with overheard() as messages:
        function, arguments = unpickler.load()
        value = function(*arguments)
    messages[:0] = (message for parcel in inputs for message in parcel.messages)
    return Parcel(value, list(dict.fromkeys(messages)), sum(map(len, _pack(value))))


class Tasks:
    """The tasks of one run."""

    def __init__(self, client: Client, seconds_for_first_worker: float) -> None:
        self.client, self.stage = client, "starting"
        self._address = client.scheduler_info()["address"]
        self._patience, self._started = seconds_for_first_worker, time.monotonic()
        self._threads: dict[str, int] = {}
        self._polled, self._is_waiting = -math.inf, False
        self._futures: weakref.WeakSet[Task] = weakref.WeakSet()
        self._waiters = ThreadPoolExecutor()
        self._logged: set[str] = set()

    def close(self) -> None:
        """Release all that the run has on the cluster, which may outlive it."""
        self.cancel(futures := list(self._futures))
        # One that was released only while the client closes would make Dask log a traceback.
        for future in futures:
            future.release()
        self._waiters.shutdown(wait=False)

    def cancel(self, futures: list[Task]) -> None:
        # The scheduler may have gone, and the futures with it.
        with suppress(OSError):
            if self.client.status == "running":
                self.client.cancel(futures)

    def submit(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        worker: str | None = None,
        pinned: bool = False,
    ) -> Task:
        """Start a call, in which each future becomes its value. Unless `pinned`, it may move."""
        pickler = _CallPickler(call := io.BytesIO())
        pickler.dump((function, arguments))
        with warnings.catch_warnings():
            # Dask advises scattering large arguments, but cannot remake what was scattered.
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._submit(
                _run_call,
                *(code_digest(), call.getvalue(), *pickler.inputs),
                key=f"{self.stage}:{function.__name__.strip('_')}-{uuid.uuid4().hex}",
                workers=worker,
                allow_other_workers=bool(worker) and not pinned,
            )

    def start_actor(self, kind: type, name: str, worker: str) -> Task:
        return self._submit(kind, name, key=f"actor-{name}", workers=worker, actor=True)

    def _submit(self, *call: Any, **options: Any) -> Task:
        self._require_scheduler()
        self._futures.add(future := self.client.submit(*call, pure=False, **options))
        return future

    def gather(self, futures: list[Task], watch: Callable[[], None] | None = None) -> list[Any]:
        """Return the tasks' values, and log their messages. `watch` may raise to end the wait."""
        pending = self._waiters.submit(self.client.gather, futures)
        while not wait([pending], POLL_SECONDS).done:
            self.poll()
            if watch:
                watch()
        try:
            return list(map(self._open, pending.result()))
        except ImportError as error:
            raise IsoglossError(f"a worker lacks a package: {error}") from error
        except KilledWorker as error:
            cause = "one task has lost several workers; give the workers more memory"
            raise IsoglossError(cause) from error
        except (CancelledError, OSError) as error:
            self.poll()
            raise IsoglossError(f"Dask gave up a task: {error}") from error

    def result(self, future: Task) -> Any:
        return self.gather([future])[0]

    def _open(self, result: Any) -> Any:
        if not isinstance(result, Parcel):
            return result
        for level, text in result.messages:
            # Each worker may have come upon the same thing.
            if text not in self._logged:
                self._logged.add(text)
                log.log(level, "%s", text)
        return result.value

    def workers(self) -> dict[str, int]:
        """Return the number of threads of each worker, once there is a worker."""
        if time.monotonic() - self._polled > POLL_SECONDS:
            self.poll()
        while not self._threads:
            # An adaptive cluster starts a worker only for a task.
            self.result(self.submit(int))
            self.poll()
        return self._threads

    def slots(self) -> list[str]:
        """List each worker once for each of its threads, with neighbours on different workers."""
        threads = self.workers()
        turns = range(max(threads.values()))
        return [worker for turn in turns for worker in threads if turn < threads[worker]]

    def poll(self) -> dict[str, int]:
        """Ask the scheduler which workers it has now."""
        self._require_scheduler()
        try:
            threads = dict(sorted(self.client.nthreads().items()))
        except (OSError, CancelledError, RuntimeError) as error:
            raise IsoglossError(f"lost the Dask scheduler: {error}") from error
        for worker in self._threads.keys() - threads.keys():
            log.warning("lost the worker %s; its work is done again", worker)
        self._threads, self._polled = threads, time.monotonic()
        if threads:
            self._patience = math.inf
        elif self._polled - self._started > self._patience:
            advice = f"run `dask worker {self._address}`"
            raise IsoglossError(f"no worker joined in {self._patience} s; {advice}")
        elif not self._is_waiting:
            log.warning("waiting for a worker to join %s", self._address)
        self._is_waiting = not threads
        return threads

    def _require_scheduler(self) -> None:
        if self.client.status != "running":
            raise IsoglossError("lost the Dask scheduler: the connection is closed")
