"""The executor on Dask distributed. Shards travel with their tasks, so workers need no disk."""

import functools
import logging
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from itertools import cycle
from typing import Any

from isogloss.core.errors import IsoglossError, import_extra
from isogloss.core.executor import Result, ThreadExecutor
from isogloss.core.mapped import release_pages
from isogloss.core.messages import log
from isogloss.core.sizes import shown_size
from isogloss.core.version import code_digest

CONNECT_SECONDS, WORKER_SECONDS = 3, 60
_TASKS_PER_THREAD = 2
# Data goes into the task graph on purpose: what is scattered instead dies with its worker.
_CONFIGURATION = {"distributed.admin.large-graph-warning-threshold": "1 PB"}


class _Parcel:
    """A pickled value, which each worker opens once."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    def __reduce__(self) -> tuple[Any, ...]:
        return _Parcel, (self._data,)

    @functools.cached_property
    def content(self) -> Any:
        return pickle.loads(self._data)


def _work(shard: bytes, common: _Parcel) -> bytes:
    digest, function, shared = common.content
    if digest != code_digest():
        raise IsoglossError("a worker has another release of isogloss, Python or a tokeniser")
    return pickle.dumps(function(pickle.loads(shard), *shared), pickle.HIGHEST_PROTOCOL)


class DaskExecutor:
    def __init__(self, client: Any, local: ThreadExecutor) -> None:
        self._client, self.local = client, local
        self._distributed = import_extra("distributed", "cluster")
        self._dumps = import_extra("cloudpickle", "cluster").dumps
        self.sent = self.received = 0
        """Bytes, from this process and to it."""

    @property
    def address(self) -> str:
        return self._client.scheduler.address

    def map(
        self, function: Callable[..., Result], shards: Iterable[Any], *shared: Any
    ) -> Iterator[Result]:
        with self._failures():
            threads = self._workers()
            common = self._submit(_Parcel, (code_digest(), function, shared))
            # Left alone, tasks would queue at the one worker that has their common data.
            places = cycle([worker for worker, count in threads.items() for _ in range(count)])
            pending: deque[Any] = deque()
            for shard in shards:
                hint = {"workers": [next(places)], "allow_other_workers": True}
                pending.append(self._submit(_work, shard, common, **hint))
                if len(pending) > _TASKS_PER_THREAD * sum(threads.values()):
                    yield self._result(pending.popleft())
            while pending:
                yield self._result(pending.popleft())

    def _workers(self) -> dict[str, int]:
        if not (threads := self._client.nthreads()):
            log.warning("waiting for a worker to join %s", self.address)
            try:
                self._client.wait_for_workers(1, WORKER_SECONDS)
            except TimeoutError:
                cause = f"no worker joined in {WORKER_SECONDS} s; run `dask worker {self.address}`"
                raise IsoglossError(cause) from None
            return self._workers()
        return threads

    def _submit(self, task: Callable[..., Any], value: Any, *more: Any, **options: Any) -> Any:
        data = self._dumps(value)
        self.sent += len(data)
        release_pages()
        return self._client.submit(task, data, *more, pure=False, **options)

    def _result(self, future: Any) -> Any:
        while True:
            try:
                data = future.result(WORKER_SECONDS)
            except TimeoutError:
                self._workers()
                continue
            self.received += len(data)
            return pickle.loads(data)

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except self._distributed.KilledWorker as error:
            raise IsoglossError(
                "one task has killed several workers; give them more memory"
            ) from error
        except ImportError as error:
            raise IsoglossError(f"a worker lacks a package: {error}") from error
        except Exception as error:
            is_lost = (
                isinstance(error, OSError | CancelledError) or self._client.status != "running"
            )
            if is_lost and not isinstance(error, IsoglossError):
                raise IsoglossError(f"lost the Dask scheduler: {error}") from error
            raise


@contextmanager
def connected(address: str, local: ThreadExecutor) -> Iterator[DaskExecutor]:
    """An executor on the scheduler at `address`; or, for `local`, on a cluster of its own."""
    distributed = import_extra("distributed", "cluster")
    with ExitStack() as stack:
        stack.enter_context(import_extra("dask", "cluster").config.set(_CONFIGURATION))
        if address == "local":
            cluster = distributed.LocalCluster(
                n_workers=local.threads,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                memory_limit=0,
                silence_logs=logging.CRITICAL,
            )
            address = stack.enter_context(cluster).scheduler_address
        try:
            client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise IsoglossError(
                f"cannot reach a Dask scheduler at {address}; give the address that "
                "`dask scheduler` prints, such as tcp://HOST:8786, or `local`"
            ) from error
        stack.callback(client.close)
        yield (executor := DaskExecutor(client, local))
        if executor.sent:
            sizes = map(shown_size, (executor.sent, executor.received))
            log.info("sent %s to the cluster, and received %s", *sizes)
