"""The executor whose work is Dask tasks. Dask places and spills results, and remakes lost ones."""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np
from distributed import Future, get_worker
from numpy.typing import DTypeLike

from isogloss.cluster.actors import ActorTeam
from isogloss.cluster.arrays import Chunk, RemoteArray, RemoteArrayWriter, replace_all
from isogloss.cluster.tasks import Task, Tasks
from isogloss.core.arrays import Array
from isogloss.core.executor import Executor, Result, ThreadExecutor, run_ahead
from isogloss.core.mapped import ArrayFile, pieces, release_pages
from isogloss.core.progress import Stage
from isogloss.core.summation import Summation
from isogloss.core.team import Team, TeamMember

# With fewer tasks under way, an adaptive cluster would see no reason to grow.
_TASKS_PER_THREAD = 4
# With more than one, Dask can even out the workers, and give a new one something to do.
_STRETCHES_PER_WORKER = 2
# A stretch must fit in a worker's memory. This many of an aligner's shards take about 500 MB.
_MOST_SHARDS_IN_A_STRETCH = 1024


@dataclass(frozen=True)
class _Stretch:
    """Consecutive shards, as one future."""

    shards: Task
    worker: str


@dataclass(frozen=True)
class _ShardTree:
    """Shards that were handed out. They are halved as `Summation.total` halves them."""

    size: int
    root: Any
    """A _Stretch, or a pair of such roots."""

    def __len__(self) -> int:
        return self.size


class DaskExecutor(Executor):
    seconds_between_saves = 60.0

    def __init__(self, tasks: Tasks, local: ThreadExecutor, scratch: Path) -> None:
        self._tasks, self.local, self._scratch = tasks, local, scratch
        self.client = tasks.client

    def name_stage(self, name: str) -> None:
        self._tasks.stage = name.lower()

    def map(
        self, function: Callable[..., Result], shards: Iterable[Any], *shared: Any
    ) -> Iterator[Result]:
        return map(self._tasks.result, self._ahead(self._submit_each(function, shards, shared)))

    def map_leaving(
        self, function: Callable[..., Result], shards: Iterable[Any], *shared: Any
    ) -> Iterator[Result]:
        submit = self._tasks.submit
        started = (
            (submit(_outline, result), submit(_arrays_in, result))
            for result in self._submit_each(function, shards, shared)
        )
        for outline, arrays in self._ahead(started):
            yield _with_remote_arrays(self._tasks.result(outline), arrays)

    def expand(
        self, function: Callable[[Any], Iterable[Result]], items: Iterable[Any]
    ) -> Iterator[Iterable[Any]]:
        submit = self._tasks.submit
        lists = self._submit_each(_list_results, items, [function])
        for results, size in self._ahead((results, submit(len, results)) for results in lists):
            numbers = range(self._tasks.result(size))
            yield [submit(list.__getitem__, results, number) for number in numbers]

    def apply(self, function: Callable[..., Result], *arguments: Any) -> Result:
        return self._tasks.result(self._tasks.submit(function, *arguments))

    def workers_confirm(self, test: Callable[..., bool], *arguments: Any) -> bool:
        tasks = self._tasks
        return all(
            tasks.gather([tasks.submit(test, *arguments, worker=w) for w in tasks.workers()])
        )

    def keep(self, value: Any) -> Any:
        return self._tasks.submit(_receive, value)

    def hand_out(self, shards: Any, prepare: Callable[[Any], Any] | None = None) -> Any:
        slots, size = sorted(self._tasks.slots()), len(shards)
        wanted = _STRETCHES_PER_WORKER * len(set(slots))
        longest = min(-(-size // wanted), _MOST_SHARDS_IN_A_STRETCH)

        def halve(start: int, stop: int) -> Any:
            middle = (start + stop) // 2
            if stop - start > longest:
                return halve(start, middle), halve(middle, stop)
            stretch = {number: shards[number] for number in range(start, stop)}
            worker = slots[middle * len(slots) // size]
            future = self._tasks.submit(_cut_stretch, stretch, prepare, worker=worker)
            release_pages()
            return _Stretch(future, worker)

        return _ShardTree(size, halve(0, size))

    def sum(
        self, kind: type[Summation[Any]], shards: Any, stage: Stage | None, *arguments: Any
    ) -> Any:
        tree = shards if isinstance(shards, _ShardTree) else self.hand_out(shards)
        submit, threads = self._tasks.submit, self._tasks.workers()
        kept = [value if isinstance(value, Future) else self.keep(value) for value in arguments]

        def total(node: Any) -> Task:
            if isinstance(node, _Stretch):
                return submit(_add_stretch, kind, kept, node.shards, threads, worker=node.worker)
            return submit(_merge_totals, kind, kept, *map(total, node))

        result = submit(_finish_sum, kind, kept, total(tree.root))
        # This waits for the result, and brings only its messages here.
        self.apply(type, result)
        if stage:
            stage.advance(len(tree))
        return result

    def fetch(self, value: Any) -> Any:
        if isinstance(value, Future):
            return self._tasks.result(value)
        return replace_all(value, RemoteArray, self._download)

    def require_disk(self, folder: Path, size: int, purpose: str) -> None:
        """Do nothing, since the arrays lie on the workers."""

    def array_writer(self, folder: Path, dtype: DTypeLike) -> RemoteArrayWriter:
        return RemoteArrayWriter(self.keep, dtype)

    def team(
        self, kind: Callable[..., TeamMember], tables: Sequence[Array], *shared: Any
    ) -> AbstractContextManager[Team]:
        return closing(ActorTeam(self._tasks, kind, tables, shared))

    def _submit_each(
        self, function: Callable[..., Any], shards: Iterable[Any], shared: Sequence[Any]
    ) -> Iterator[Task]:
        kept = list(map(self.keep, shared))
        for number, shard in enumerate(shards):
            # Dask would put them all on the worker that has the shared arguments.
            slots = self._tasks.slots()
            yield self._tasks.submit(function, shard, *kept, worker=slots[number % len(slots)])
            release_pages()

    def _ahead(self, started: Iterable[Result]) -> Iterator[Result]:
        return run_ahead(started, lambda: _TASKS_PER_THREAD * sum(self._tasks.workers().values()))

    def _download(self, array: Any) -> Array:
        """Bring an array into memory or, if it has several pieces, to this machine's disk."""
        received = self.map(_receive, pieces(array))
        first = next(received, np.empty(0, array.dtype))
        if len(first) == len(array):
            return first
        file = ArrayFile(self._scratch, array.dtype)
        for piece in chain([first], received):
            file.append(piece)
        return file.mapped()


def _replace_bulk(result: Any, change: Callable[[Array], Any]) -> Any:
    """Change the arrays that `map_leaving` leaves on the workers."""
    return replace_all(result, np.ndarray, lambda a: a if a.dtype == np.int64 else change(a))


def _with_remote_arrays(outline: Any, arrays: Task) -> Any:
    numbers = count()

    def remote(array: Array) -> RemoteArray:
        return RemoteArray([Chunk(arrays, next(numbers), 0, len(array))], array.dtype)

    return _replace_bulk(outline, remote)


# The remaining functions run on the workers.


def _receive(value: Any) -> Any:
    return value


def _outline(result: Any) -> Any:
    """Replace each array that stays by one of the same length and type, but with no bytes."""
    return _replace_bulk(result, lambda array: np.empty((len(array), 0), array.dtype))


def _arrays_in(result: Any) -> list[Array]:
    arrays: list[Array] = []
    _replace_bulk(result, arrays.append)
    return arrays


def _list_results(item: Any, function: Callable[[Any], Iterable[Any]]) -> list[Any]:
    return list(function(item))


def _cut_stretch(shards: dict[int, Any], prepare: Callable[[Any], Any] | None) -> dict[int, Any]:
    return {number: prepare(shard) for number, shard in shards.items()} if prepare else shards


def _add_stretch(
    kind: Any, arguments: Sequence[Any], shards: dict[int, Any], threads: dict[str, int]
) -> Any:
    summation, pool = kind(shards, *arguments), ThreadExecutor(threads.get(get_worker().address, 1))
    return summation.total(pool.map(summation.term, shards), len(shards))


def _merge_totals(kind: Any, arguments: Sequence[Any], first: Any, second: Any) -> Any:
    # Dask may use a task's inputs again, so they must not be overwritten.
    return kind({}, *arguments).merged(copy.deepcopy(first), second)


def _finish_sum(kind: Any, arguments: Sequence[Any], total: Any) -> Any:
    return kind({}, *arguments).result(copy.deepcopy(total))
