"""Runs a function over shards. Work is written against this interface, never against threads."""

import math
import os
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from numpy.typing import DTypeLike

from isogloss.core.arrays import Array
from isogloss.core.mapped import ArrayFile, ArrayWriter, release_pages
from isogloss.core.progress import Stage
from isogloss.core.resources import MOVE_THE_CACHE, require_disk
from isogloss.core.settings import DaskClient
from isogloss.core.summation import Summation
from isogloss.core.team import Team, TeamMember, TeamOfOne

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class LazyList(Sequence[Result]):
    """`function` of each item, computed whenever it is asked for."""

    function: Callable[[Any], Result]
    items: Sequence[Any]

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, number: Any) -> Any:
        return self.function(self.items[number])

    def __iter__(self) -> Iterator[Result]:
        return map(self.function, self.items)


class Executor(ABC):
    """Threads, or the workers of a cluster. The methods' bodies here are those for one machine.

    On a cluster, `keep`, `expand` and `sum` return references, and an `array_writer` makes an array
    that offers only its length and slices. Pass these to work, at any depth of its arguments, and
    it gets the values. Use `fetch` to read them here.
    """

    local: "ThreadExecutor"
    """The threads of this process, for work on its memory."""
    client: DaskClient | None = None
    """Lets another run use the same workers."""
    seconds_between_saves = 0.0
    """The least, for checkpoints."""

    def name_stage(self, name: str) -> None:  # noqa: B027
        """Label the work that follows, for Dask's dashboard."""

    @abstractmethod
    def map(
        self, function: Callable[..., Result], shards: Iterable[Any], *shared: Any
    ) -> Iterator[Result]:
        """Yield `function(shard, *shared)` for each shard, in the shards' order."""

    def map_leaving(
        self, function: Callable[..., Result], shards: Iterable[Any], *shared: Any
    ) -> Iterator[Result]:
        """Map, but leave the results' arrays where they are, to be given to an `array_writer`.

        Arrays of 64-bit integers, which are offsets and counts, do come here.
        """
        return self.map(function, shards, *shared)

    def expand(
        self, function: Callable[[Any], Iterable[Result]], items: Iterable[Any]
    ) -> Iterator[Iterable[Result]]:
        """Yield, for each item, references to all that `function(item)` yields."""
        return map(function, items)

    def apply(self, function: Callable[..., Result], *arguments: Any) -> Result:
        return function(*arguments)

    def workers_confirm(self, test: Callable[..., bool], *arguments: Any) -> bool:
        """Tell whether there are workers apart from this process, and the test holds on each."""
        return False

    def keep(self, value: Item) -> Item:
        """Send a value once that several calls will use."""
        return value

    def hand_out(self, shards: Sequence[Any], prepare: Callable[[Any], Any]) -> Any:
        """Keep `prepare(shard)` for each shard, for several sums."""
        return LazyList(prepare, shards)

    def sum(
        self, kind: type[Summation[Any]], shards: Any, stage: Stage | None, *arguments: Any
    ) -> Any:
        """Run the summation `kind(shards, *arguments)`. Each shard is a unit of the stage."""
        summation, count = kind(shards, *arguments), len(shards)

        def terms() -> Generator[Any, None, None]:
            for term in self.map(summation.term, range(count)):
                if stage:
                    stage.advance()
                yield term

        with closing(terms()) as stream:
            return summation.result(summation.total(stream, count))

    def fetch(self, value: Item) -> Item:
        """Return a reference's value, or a record with all its arrays on this machine."""
        return value

    def require_disk(self, folder: Path, size: int, purpose: str) -> None:
        """Refuse work whose array writers would fill the disk."""
        require_disk(folder, size, purpose, MOVE_THE_CACHE)

    def array_writer(self, folder: Path, dtype: DTypeLike) -> ArrayWriter:
        return ArrayFile(folder, dtype)

    def team(
        self, kind: Callable[..., TeamMember], tables: Sequence[Array], *shared: Any
    ) -> AbstractContextManager[Team]:
        """Deal out the tables' rows to a team, with one member on each worker."""
        return closing(TeamOfOne(self.local, kind, tables, shared))


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class ThreadExecutor(Executor):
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
        pool = ThreadPoolExecutor(self.threads)
        try:
            futures = (pool.submit(function, shard, *shared) for shard in shards)
            yield from map(Future.result, run_ahead(futures, lambda: 2 * self.threads))
        finally:
            pool.shutdown(cancel_futures=True)


def run_ahead(started: Iterable[Item], lead: Callable[[], int]) -> Iterator[Item]:
    """Yield each piece of work once `lead()` later ones have been started.

    That keeps the workers busy, and bounds the memory that waiting results hold.
    """
    pending: deque[Item] = deque()
    for item in started:
        pending.append(item)
        if len(pending) > lead():
            yield pending.popleft()
    while pending:
        yield pending.popleft()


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
