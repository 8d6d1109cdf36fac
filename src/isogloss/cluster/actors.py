"""A Team whose members are Dask actors, one on each worker.

Dask cannot remake an actor's state. So the coordinator collects the tables now and then, and after
a loss it starts new actors from those and repeats the steps since.
"""

import time
import uuid
import weakref
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from distributed import Actor, secede

from isogloss.cluster.tasks import POLL_SECONDS, Parcel, Task, Tasks
from isogloss.core.arrays import Array
from isogloss.core.errors import IsoglossError
from isogloss.core.executor import Result, ThreadExecutor
from isogloss.core.messages import log
from isogloss.core.team import TeamMember

SECONDS_BETWEEN_COPIES = 60
# Steps go on for at least this many times as long as moving the tables takes.
TIMES_THE_COST = 20
_MOST_RESTARTS = 10
"""In a row, with no step done between them."""
_POLLS_FOR_A_PEER = 120


class WorkerLostError(Exception):
    """A member of the team has gone, or does not answer."""


class _Host:
    """The actor, through which the peers call a member. Dask drops it when the run ends or dies."""

    member: Any = None

    def __init__(self, name: str) -> None:
        _hosts[name] = self

    def call(self, method: str, arguments: Parcel) -> Parcel:
        return Parcel(getattr(self.member, method)(*arguments.value))


_hosts: weakref.WeakValueDictionary[str, _Host] = weakref.WeakValueDictionary()
"""The actors of this process, which its tasks reach without a message."""


def _member(name: str) -> Any:
    if (member := getattr(_hosts.get(name), "member", None)) is None:
        raise WorkerLostError
    return member


class _ActorPeers:
    def __init__(self, name: str, rank: int, actors: Sequence[Actor], threads: int) -> None:
        self.rank, self.size, self.threads = rank, len(actors), ThreadExecutor(threads)
        self._name, self._actors = name, actors

    def call_each(self, method: str, arguments: Sequence[Sequence[Any]]) -> list[Any]:
        replies = {
            rank: actor.call(method, Parcel(arguments[rank]))
            for rank, actor in enumerate(self._actors)
            if rank != self.rank
        }
        here = getattr(_member(self._name), method)(*arguments[self.rank])
        return [self._wait(replies[rank]) if rank in replies else here for rank in range(self.size)]

    def _wait(self, reply: Any) -> Any:
        # A call to a lost actor may never end. The coordinator notices, and drops this one.
        for _ in range(_POLLS_FOR_A_PEER):
            try:
                return reply.result(POLL_SECONDS).value
            except TimeoutError:
                _member(self._name)
            except OSError:
                break
        raise WorkerLostError


def _start_member(
    name: str,
    place: tuple[int, Sequence[Actor], int],
    kind: Callable[..., TeamMember],
    *arguments: Any,
) -> None:
    if (host := _hosts.get(name)) is None:
        raise WorkerLostError
    host.member = kind(_ActorPeers(name, *place), *arguments)


def _step(name: str, number: int, items: Sequence[Any]) -> Any:
    # Adaptive scaling leaves a worker alone while it has a task that has seceded.
    secede()
    return _member(name).step(number, items)


def _copy_tables(name: str, number: int) -> Sequence[Array]:
    return _member(name).tables_before(number)


class ActorTeam:
    def __init__(
        self,
        tasks: Tasks,
        kind: Callable[..., TeamMember],
        tables: Sequence[Array],
        shared: Sequence[Any],
    ) -> None:
        self._tasks, self._kind, self._tables, self._shared = tasks, kind, tables, shared
        self._names: dict[str, str] = {}
        """Of the actors, by worker."""
        self._actors: list[Task] = []
        self._slots: list[str] = []
        self._steps_done = 0
        self._steps_since_copy: list[Sequence[Any]] = []
        self._copied, self._cost = time.monotonic(), 0.0

    def step(self, items: Sequence[Any]) -> list[Any]:
        age = time.monotonic() - self._copied
        if self._actors and age >= TIMES_THE_COST * self._cost:
            has_newcomers = bool(self._tasks.workers().keys() - self._names.keys())
            if has_newcomers or age >= SECONDS_BETWEEN_COPIES:
                self.collect()
            if has_newcomers:
                self.close()
        results = self._retry(lambda: self._step(items))
        self._steps_since_copy.append(items)
        return results

    def collect(self) -> None:
        if self._steps_since_copy:
            self._retry(self._copy_tables)

    def close(self) -> None:
        self._tasks.cancel(self._actors)
        self._actors, self._names = [], {}

    def _retry(self, action: Callable[[], Result]) -> Result:
        for _ in range(_MOST_RESTARTS):
            try:
                if not self._actors:
                    self._start()
                return action()
            except WorkerLostError:
                self.close()
                self._tasks.poll()
                log.info("training goes back %s rounds", len(self._steps_since_copy))
        raise IsoglossError(
            f"one round has lost a worker {_MOST_RESTARTS} times; give the workers more memory, "
            "and let them reach one another"
        )

    def _start(self) -> None:
        """Start an actor on each worker, and bring the team to where it was."""
        self._slots, started = self._tasks.slots(), time.monotonic()
        self._names = {worker: uuid.uuid4().hex for worker in self._slots}
        self._actors = [self._tasks.start_actor(_Host, name, w) for w, name in self._names.items()]
        handles, size = self._gather(self._actors), len(self._names)

        def arguments(rank: int, worker: str) -> Sequence[Any]:
            rows = [np.ascontiguousarray(table[rank::size]) for table in self._tables]
            place = rank, handles, self._slots.count(worker)
            return place, self._kind, rows, len(self._tables[0]), *self._shared

        self._on_each(_start_member, arguments)
        self._cost = time.monotonic() - started
        for items in self._steps_since_copy:
            self._step(items)

    def _step(self, items: Sequence[Any]) -> list[Any]:
        shares: dict[str, list[Any]] = {worker: [] for worker in self._names}
        for number, item in enumerate(items):
            shares[self._slots[number % len(self._slots)]].append(item)
        results = self._on_each(_step, lambda _, worker: (self._steps_done, shares[worker]))
        self._steps_done += 1
        return results

    def _copy_tables(self) -> None:
        started = time.monotonic()
        # None is written before all have come, so that a loss leaves the last copy whole.
        copies = self._on_each(_copy_tables, lambda *_: [self._steps_done])
        for rank, tables in enumerate(copies):
            for table, rows in zip(self._tables, tables, strict=True):
                table[rank :: len(copies)] = rows
        self._steps_since_copy, self._copied = [], time.monotonic()
        self._cost = self._copied - started

    def _on_each(
        self, function: Callable[..., Any], arguments: Callable[[int, str], Sequence[Any]]
    ) -> list[Any]:
        """Run a task beside each actor, with the arguments for its rank and worker."""
        futures = [
            self._tasks.submit(function, name, *arguments(rank, worker), worker=worker, pinned=True)
            for rank, (worker, name) in enumerate(self._names.items())
        ]
        return self._gather(futures)

    def _gather(self, futures: list[Task]) -> list[Any]:
        try:
            return self._tasks.gather(futures, self._require_actors)
        except Exception:
            self._tasks.cancel(futures)
            # A loss shows as one of several errors, depending on the moment.
            self._require_actors()
            raise

    def _require_actors(self) -> None:
        has_lost_worker = self._names.keys() - self._tasks.poll().keys()
        if has_lost_worker or any(a.status not in ("pending", "finished") for a in self._actors):
            raise WorkerLostError
