"""Runs a function over shards. Work is written against this interface, never against threads."""

import math
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from typing import Any, Protocol, TypeVar

from isogloss.core.mapped import release_pages
from isogloss.core.progress import Stage
from isogloss.core.summation import Summation

Item = TypeVar("Item")
Result = TypeVar("Result")


class Executor(Protocol):
    """Threads, or the workers of a cluster.

    `keep`, `hand_out` and `sum` leave their values on the workers, and give stand-ins.
    A stand-in serves as an argument of the calls here, and `fetch` gives its value.
    """

    @property
    def local(self) -> "ThreadExecutor":
        """The threads of this process, for work on its memory."""
        ...

    def map(
        self, function: Callable[..., Result], shards: Iterable[Any], *shared: Any
    ) -> Iterator[Result]:
        """Yield `function(shard, *shared)` for each shard, in the shards' order."""
        ...

    def apply(self, function: Callable[..., Result], *arguments: Any) -> Result: ...

    def sum(
        self, kind: type[Summation[Any]], count: int, stage: Stage | None, *arguments: Any
    ) -> Any:
        """Run the summation `kind(*arguments)` over `count` shards, each a unit of the stage."""
        ...

    def keep(self, value: Item) -> Item: ...

    def hand_out(self, text: Item) -> Item:
        """Keep a record of long flat arrays, which the workers will only slice."""
        ...

    def fetch(self, stand_in: Item) -> Item: ...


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

    def apply(self, function: Callable[..., Result], *arguments: Any) -> Result:
        return function(*arguments)

    def sum(
        self, kind: type[Summation[Any]], count: int, stage: Stage | None, *arguments: Any
    ) -> Any:
        summation = kind(*arguments)

        def terms() -> Generator[Any, None, None]:
            for term in self.map(summation.term, range(count)):
                if stage:
                    stage.advance()
                yield term

        with closing(terms()) as stream:
            return summation.result(summation.total(stream, count))

    def keep(self, value: Item) -> Item:
        return value

    hand_out = fetch = keep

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
    """Group items into batches, each closed once its sizes reach `limit` or it has `most` items."""
    batch, total = [], 0.0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= limit or len(batch) >= most:
            yield batch
            batch, total = [], 0.0
    if batch:
        yield batch
