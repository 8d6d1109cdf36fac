"""The executor on a cluster. Each call has a half here, and a half that runs on a worker."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count, islice
from typing import Any

import numpy as np

from isogloss.cluster.coordinator import Coordinator
from isogloss.cluster.held import shelved
from isogloss.cluster.member import Member, get_value
from isogloss.cluster.node import Answer, Kept
from isogloss.cluster.sums import Job, Stretches, store_sum
from isogloss.core.arrays import Array
from isogloss.core.executor import Result, ThreadExecutor
from isogloss.core.mapped import pieces, release_pages, shelving, staying, with_arrays
from isogloss.core.progress import Stage
from isogloss.core.summation import Summation

_TASKS_PER_THREAD = 2


class DaskExecutor:
    def __init__(self, coordinator: Coordinator, local: ThreadExecutor) -> None:
        self.coordinator, self.local = coordinator, local
        self._turns = count()
        self._handed_out: dict[int, tuple[Array, Any]] = {}

    @property
    def address(self) -> str:
        return self.coordinator.client.scheduler.address

    def map(
        self, function: Callable[..., Result], shards: Iterable[Any], *shared: Any
    ) -> Iterator[Result]:
        node, common = self.coordinator, self.keep(shared)
        pending: deque[_Task] = deque()

        def started(number: int, shard: Any) -> Answer:
            seats = node.roster.seats()
            return node.ask(seats[number % len(seats)], _work, function, shard, common)

        def oldest() -> Result:
            # What was made under an older roster may lack its second copy, and is made again.
            if pending[0].answer.version != node.roster.version:
                for task in pending:
                    task.answer = started(task.number, task.shard)
            result = node.hear(pending[0].answer)
            pending.popleft()
            return result

        for number, shard in enumerate(shards):
            pending.append(_Task(number, shard, started(number, shard)))
            release_pages()
            if len(pending) > _TASKS_PER_THREAD * sum(node.roster.threads.values()):
                yield node.surely(oldest)
        while pending:
            yield node.surely(oldest)

    def apply(self, function: Callable[..., Result], *arguments: Any) -> Result:
        node = self.coordinator
        return node.surely(lambda: node.call(self._next_worker(), _apply, function, arguments))

    def sum(
        self, kind: type[Summation[Any]], count: int, stage: Stage | None, *arguments: Any
    ) -> Any:
        node = self.coordinator

        def attempt() -> Kept:
            stretches = Stretches.of(count, node.roster.threads)
            root = stretches.worker_of(0)
            job, result = node.new_stand_in(root), node.new_stand_in(root)
            node.call(root, store_sum, Job(job.key, kind, arguments, stretches), result)
            return result

        result = node.surely(attempt)
        if stage:
            stage.advance(count)
        return result

    def holds_everywhere(self, test: Callable[..., bool], *arguments: Any) -> bool:
        node = self.coordinator

        def attempt() -> list[bool]:
            return node.hear_all(
                [node.ask(own, _apply, test, arguments) for own in node.roster.threads]
            )

        return all(node.surely(attempt))

    def stream(self, items: Callable[[], Iterable[Any]]) -> Iterator[Any]:
        """Stand-ins for the items that one worker makes. If it dies, another starts them again."""
        node, source, reader = self.coordinator, self.keep(items), self._next_worker()

        def item(number: int) -> Kept | None:
            worker = reader if reader in node.roster.threads else min(node.roster.threads)
            kept = node.new_stand_in(worker)
            return kept if node.call(worker, _produce, source, number, kept) else None

        for number in count():
            if not (kept := node.surely(partial(item, number))):
                return
            yield kept

    def keep(self, value: Any) -> Any:
        def attempt() -> Kept:
            kept = self.coordinator.new_stand_in(worker := self._next_worker())
            self.coordinator.call(worker, Member.store, kept, value)
            return kept

        return self.coordinator.surely(attempt)

    def hand_out(self, text: Any) -> Any:
        return self.keep(with_arrays(text, self._held))

    def fetch(self, stand_in: Any) -> Any:
        return self.coordinator.from_shelf(stand_in.shelf, get_value, stand_in)

    def _held(self, array: Any) -> Any:
        """Each array goes to the workers only once."""
        if not (isinstance(array, np.ndarray) and len(array)):
            return array
        if id(array) not in self._handed_out:
            first, *others = (self.apply(staying, piece) for piece in pieces(array))
            self._handed_out[id(array)] = array, first.joined(others)
        return self._handed_out[id(array)][1]

    def _next_worker(self) -> str:
        workers = list(self.coordinator.roster.threads)
        return workers[next(self._turns) % len(workers)]


@dataclass
class _Task:
    number: int
    shard: Any
    answer: Answer


def _work(member: Member, function: Callable[..., Result], shard: Any, common: Kept) -> Result:
    arguments = shard, *member.opened(common)
    with member.seats:
        return _apply(member, function, arguments)


def _apply(member: Member, function: Callable[..., Result], arguments: Sequence[Any]) -> Result:
    shelving.set(partial(shelved, member))
    return function(*map(member.opened, arguments))


def _produce(member: Member, source: Kept, number: int, kept: Kept) -> bool:
    """Store the item with this number, if there is one."""
    cursor = member.derived(source.key, "cursor", _Cursor)
    with cursor.lock:
        if not cursor.items or cursor.done > number:
            cursor.items, cursor.done = iter(member.opened(source)()), 0
        found = list(islice(cursor.items, number - cursor.done, number - cursor.done + 1))
        cursor.done = number + 1
    for item in found:
        member.store(kept, item)
    return bool(found)


@dataclass
class _Cursor:
    items: Iterator[Any] | None = None
    done: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)
