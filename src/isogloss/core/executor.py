"""Runs a function over shards. Work is written against this interface, never against threads."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Protocol, TypeVar

from isogloss.core.mapped import release_pages

Item = TypeVar("Item")
Result = TypeVar("Result")


class Executor(Protocol):
    @property
    def local(self) -> "ThreadExecutor":
        """For work on this process's own memory."""
        ...

    def map(
        self, function: Callable[..., Result], shards: Iterable[Any], *shared: Any
    ) -> Iterator[Result]:
        """`function(shard, *shared)` for each shard, in the shards' order."""
        ...


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class ThreadExecutor:
    def __init__(self, threads: int) -> None:
        self.threads, self.local = threads, self

    def map(
        self, function: Callable[..., Result], shards: Iterable[Any], *shared: Any
    ) -> Iterator[Result]:
        for result in self._results(function, shards, *shared):
            yield result
            release_pages()

    def _results(
        self, function: Callable[..., Result], shards: Iterable[Any], *shared: Any
    ) -> Iterator[Result]:
        if self.threads == 1:
            yield from (function(shard, *shared) for shard in shards)
            return
        # Running only a little ahead of the reader bounds the memory that results hold.
        pending: deque[Future[Result]] = deque()
        pool = ThreadPoolExecutor(self.threads)
        try:
            for shard in shards:
                pending.append(pool.submit(function, shard, *shared))
                if len(pending) > 2 * self.threads:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


def batches(
    items: Iterable[Item],
    limit: float,
    size: Callable[[Item], float] = lambda _: 1,
    most: float = math.inf,
) -> Iterator[list[Item]]:
    """Each batch is closed once its sizes reach `limit`, or it has `most` items."""
    batch, total = [], 0.0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= limit or len(batch) >= most:
            yield batch
            batch, total = [], 0.0
    if batch:
        yield batch
