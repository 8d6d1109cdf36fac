"""A worker's part in one run. Other nodes ask it to call functions that take it first."""

import asyncio
import logging
import shutil
import tempfile
import threading
import weakref
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from isogloss.cluster.chunk_file import ChunkFile, Name
from isogloss.cluster.node import (
    Frames,
    Kept,
    Keys,
    Node,
    Reply,
    Request,
    WorkerLostError,
    here,
    unwrapped,
)
from isogloss.core.arrays import Array
from isogloss.core.errors import IsoglossError, import_extra, os_errors
from isogloss.core.executor import Result, ThreadExecutor
from isogloss.core.messages import log, overheard
from isogloss.core.version import code_digest

# A thread that waits for another worker must never keep that worker's own request waiting.
_MOST_REQUESTS = 4096


class Member(Node):
    def __init__(self, operation: str, worker: Any) -> None:
        super().__init__(operation, worker.loop.asyncio_loop)
        self.address, self._worker, self.is_welcome = worker.address, worker, False
        self.threads = ThreadExecutor(worker.state.nthreads)
        self.seats = threading.Semaphore(self.threads.threads)
        """For work on one thread."""
        self.whole_machine = threading.Lock()
        """For work on all of them."""
        with os_errors("write to", worker.local_directory):
            self._folder = Path(tempfile.mkdtemp(prefix="isogloss-", dir=worker.local_directory))
        self.chunks = ChunkFile(self._folder / "chunks")
        self.values: defaultdict[int, dict[int, Any]] = defaultdict(dict)
        """By shelf and key."""
        self._derived: dict[tuple[int, Hashable], _Once] = {}
        self._keys, self._lock = Keys(0, frozenset()), threading.Lock()
        self._pool = ThreadPoolExecutor(_MOST_REQUESTS)
        worker.handlers[operation] = self._handle

    def close(self) -> None:
        self._worker.handlers.pop(self.operation, None)
        self._pool.shutdown(wait=False, cancel_futures=True)
        self.roster = self.roster._replace(version=-1)
        self.values.clear()
        self._derived.clear()
        shutil.rmtree(self._folder, ignore_errors=True)

    def keys(self) -> Keys:
        return self._keys

    def call(self, address: str, function: Callable[..., Any], *arguments: Any) -> Any:
        if address == self.address:
            return function(self, *arguments)
        return super().call(address, function, *arguments)

    def call_all(
        self, function: Callable[..., Any], calls: Sequence[tuple[str, Sequence[Any]]]
    ) -> list[Any]:
        """Each call is a worker and the arguments for it. They all run at once."""
        answers = {
            place: self.ask(worker, function, *arguments)
            for place, (worker, arguments) in enumerate(calls)
            if worker != self.address
        }
        results = [
            None if place in answers else function(self, *call[1])
            for place, call in enumerate(calls)
        ]
        for place, answer in answers.items():
            results[place] = self.hear(answer)
        return results

    def to_holders(self, shelf: int, function: Callable[..., Any], *arguments: Any) -> None:
        self.call_all(function, [(own, (shelf, *arguments)) for own in self.roster.holders(shelf)])

    def store(self, kept: Kept, value: Any) -> None:
        self.to_holders(kept.shelf, put_value, kept.key, value)

    def opened(self, argument: Any) -> Any:
        """The value of a stand-in, which is fetched once; anything else as it is."""
        if not isinstance(argument, Kept):
            return argument
        fetch = partial(self.from_shelf, argument.shelf, get_value, argument)
        return self.derived(argument.key, "", fetch)

    def derived(self, key: int, name: Hashable, make: Callable[[], Result]) -> Result:
        """Made once on this worker, and forgotten with the stand-in that has the key."""
        with self._lock:
            once = self._derived.setdefault((key, name), _Once())
        with once.lock:
            once.made = once.made or [make()]
        return once.made[0]

    def _deliver(self, address: str, message: Any) -> Awaitable[Any]:
        return getattr(self._worker.rpc(address), self.operation)(request=message)

    def _is_outdated(self, version: int) -> bool:
        return self.roster.version != version

    def _repeat(self, level: int, text: str) -> None:
        log.log(level, "%s", text)

    async def _handle(self, request: Request) -> Any:
        frames = await asyncio.get_running_loop().run_in_executor(
            self._pool, self._reply, unwrapped(request)
        )
        return self._wrapped(frames)

    def _reply(self, request: Request) -> Frames:
        here.set(self)
        with overheard() as messages:
            try:
                self._catch_up(request)
                function, arguments = self.unpacked(request.call)
                # A worker that was started again may have the address of one that held shelves.
                if not (self.is_welcome or function is welcome):
                    raise WorkerLostError
                return self.packed(Reply(function(self, *arguments), None, messages))
            except Exception as error:
                return self.packed(Reply(None, error, messages))

    def _catch_up(self, request: Request) -> None:
        with self._lock:
            if request.roster.version < self.roster.version:
                raise WorkerLostError
            self.roster = request.roster
            if request.keys.last < self._keys.last:
                return
            last, alive = self._keys = request.keys
            for shelf in list(self.values.values()):
                for key in [key for key in list(shelf) if key <= last and key not in alive]:
                    del shelf[key]
            for place in [own for own in self._derived if own[0] <= last and own[0] not in alive]:
                del self._derived[place]


class _Once:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.made: list[Any] = []


class Lease:
    """A Dask actor that keeps a Member alive. Dask drops it when the coordinator ends or dies."""

    def __init__(self, operation: str, digest: str) -> None:
        if digest != code_digest():
            raise IsoglossError("a worker has another release of isogloss, Python or a tokeniser")
        # The coordinator prints the messages, at its own level.
        if not log.hasHandlers():
            log.addHandler(logging.NullHandler())
        log.setLevel(logging.INFO)
        member = Member(operation, import_extra("distributed", "cluster").get_worker())
        weakref.finalize(self, member.close)


def welcome(member: Member) -> bool:
    """Whether it is new to the run."""
    was_welcome, member.is_welcome = member.is_welcome, True
    return not was_welcome


def put_value(member: Member, shelf: int, key: int, value: Any) -> None:
    member.values[shelf][key] = value


def get_value(member: Member, kept: Kept) -> Any:
    return member.values[kept.shelf][kept.key]


def copy_shelf(member: Member, shelf: int) -> None:
    """From its present holder to this member."""
    holder = member.holder(shelf)
    values, names = member.call(holder, _contents, shelf)
    member.values[shelf].update(values)
    for name in names:
        member.chunks.write(name, member.call(holder, read_chunk, name))


def _contents(member: Member, shelf: int) -> tuple[dict[int, Any], list[Name]]:
    return dict(member.values[shelf]), member.chunks.names(shelf)


def read_chunk(member: Member, name: Name, start: int = 0, stop: int | None = None) -> Array:
    return member.chunks.read(name, start, stop)
