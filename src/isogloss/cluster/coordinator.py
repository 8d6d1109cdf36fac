"""The node of the process that was given `--cluster`. It alone changes the roster."""

import math
import time
import uuid
import weakref
from collections.abc import Awaitable, Callable
from concurrent.futures import CancelledError
from functools import partial
from typing import Any

from isogloss.cluster.member import Lease, copy_shelf, welcome
from isogloss.cluster.node import WATCH_SECONDS, Answer, Kept, Keys, Node, WorkerLostError
from isogloss.core.errors import IsoglossError
from isogloss.core.executor import Result
from isogloss.core.messages import log
from isogloss.core.version import code_digest

WORKER_SECONDS = 60
MOST_FAILURES = 5


class Coordinator(Node):
    def __init__(self, client: Any) -> None:
        super().__init__(f"isogloss_{uuid.uuid4().hex}", client.loop.asyncio_loop)
        self.client = client
        self._leases: dict[str, Any] = {}
        self._kept: weakref.WeakValueDictionary[int, Kept] = weakref.WeakValueDictionary()
        self._last_key, self._looked = 0, -math.inf
        self._said: set[str] = set()

    def new_stand_in(self, worker: str) -> Kept:
        """For a value on that worker's own shelf."""
        self._last_key += 1
        kept = self._kept[self._last_key] = Kept(self.roster.own_shelves[worker], self._last_key)
        return kept

    def keys(self) -> Keys:
        return Keys(self._last_key, frozenset(self._kept))

    def surely(self, attempt: Callable[[], Result]) -> Result:
        """Try it again after a worker dies. Workers that have joined take part in it."""
        cause = None
        for failures in range(MOST_FAILURES):
            try:
                # The scheduler takes a moment to notice a death.
                time.sleep(failures * WATCH_SECONDS / 4)
                if cause or time.monotonic() - self._looked > WATCH_SECONDS:
                    self._regroup(has_failed=bool(cause))
                return attempt()
            except WorkerLostError as error:
                cause = error
        raise IsoglossError(
            f"one step has lost a worker {MOST_FAILURES} times; give the workers more memory, "
            "and let them reach one another"
        ) from cause

    def hear_all(self, answers: list[Answer]) -> list[Any]:
        return list(map(self.hear, answers))

    def from_shelf(self, shelf: int, function: Callable[..., Any], *arguments: Any) -> Any:
        return self.surely(lambda: self.call(self.holder(shelf), function, *arguments))

    def _regroup(self, *, has_failed: bool) -> None:
        threads, self._looked = self._workers(), time.monotonic()
        if threads == self.roster.threads and not has_failed:
            return
        self._forget(self.roster.threads.keys() - threads.keys())
        self._enrol(threads)
        # A new roster also ends whatever waits for a dead worker.
        for worker in threads:
            if self.call(worker, welcome):
                self._forget({worker} & self.roster.threads.keys())
        self.roster = before = self.roster.of_survivors(threads)
        after = before.with_copies()
        copies = [
            self.ask(holders[-1], copy_shelf, shelf)
            for shelf, holders in enumerate(after.shelves)
            if holders != before.shelves[shelf]
        ]
        self.hear_all(copies)
        self.roster = after

    def _forget(self, lost: set[str]) -> None:
        for worker in sorted(lost):
            log.warning("lost the worker %s; the others take over", worker)
        threads = {own: count for own, count in self.roster.threads.items() if own not in lost}
        self.roster = self.roster.of_survivors(threads)

    def _workers(self) -> dict[str, int]:
        if not (threads := self._living()):
            log.warning("waiting for a worker to join %s", address := self.client.scheduler.address)
            try:
                self.client.wait_for_workers(1, WORKER_SECONDS)
            except TimeoutError:
                cause = f"no worker joined in {WORKER_SECONDS} s; run `dask worker {address}`"
                raise IsoglossError(cause) from None
            return self._workers()
        return threads

    def _living(self) -> dict[str, int]:
        try:
            if self.client.status != "running":
                raise OSError("the connection is closed")
            return self.client.nthreads()
        except (OSError, CancelledError, RuntimeError) as error:
            raise IsoglossError(f"lost the Dask scheduler: {error}") from error

    def _enrol(self, threads: dict[str, int]) -> None:
        enrol = partial(
            self.client.submit, Lease, self.operation, code_digest(), actor=True, pure=False
        )
        self._leases = {
            own: lease
            for own, lease in self._leases.items()
            if own in threads and lease.status != "error"
        }
        for worker in threads.keys() - self._leases.keys():
            self._leases[worker] = enrol(workers=[worker])
        for worker, lease in self._leases.items():
            while not _is_ready(lease):
                if worker not in self._living():
                    raise WorkerLostError

    def _deliver(self, address: str, message: Any) -> Awaitable[Any]:
        # By way of the scheduler, since only that need be within this machine's reach.
        return self.client.scheduler.proxy(
            msg={"op": self.operation, "request": message}, worker=address
        )

    def _is_outdated(self, version: int) -> bool:
        return version != self.roster.version or bool(self.roster.threads.keys() - self._living())

    def _repeat(self, level: int, text: str) -> None:
        # Each worker may have come upon the same thing.
        if text not in self._said:
            self._said.add(text)
            log.log(level, "%s", text)


def _is_ready(lease: Any) -> bool:
    try:
        error = lease.exception(WATCH_SECONDS)
    except (TimeoutError, CancelledError):
        return False
    if isinstance(error, ImportError):
        raise IsoglossError(f"a worker lacks a package: {error}")
    if error:
        raise error if isinstance(error, IsoglossError) else WorkerLostError(str(error))
    return True
