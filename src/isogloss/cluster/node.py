"""One end of a run's messages: the coordinator, or a worker. A message asks for a function call."""

import asyncio
import pickle
import threading
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

import numpy as np

from isogloss.cluster.roster import Roster
from isogloss.core.arrays import Array
from isogloss.core.errors import IsoglossError, import_extra

WATCH_SECONDS = 1.0

Frames = list[Array]
"""A pickle and the arrays in it, as bytes."""

here: ContextVar["Node"] = ContextVar("node")
"""Set while a message is opened or answered."""


class WorkerLostError(Exception):
    """The roster is out of date. The coordinator makes a new one, and asks again."""


class Kept:
    """A stand-in for a value on a shelf. Workers forget the value once this is gone."""

    def __init__(self, shelf: int, key: int) -> None:
        self.shelf, self.key = shelf, key


class Keys(NamedTuple):
    """Of the stand-ins made so far, which count from 1, those that are still in use."""

    last: int
    alive: frozenset[int]


class Request(NamedTuple):
    roster: Roster
    keys: Keys
    call: Frames
    """Opened only once the roster is known."""


class Reply(NamedTuple):
    value: Any
    error: BaseException | None
    messages: list[tuple[int, str]]


class Answer(NamedTuple):
    frames: Future[Any]
    version: int


def unwrapped(message: Any) -> Any:
    """Where the cluster is threads of one process, Dask passes its own wrapper on as it is."""
    return getattr(message, "data", message)


class Node(ABC):
    address = ""

    def __init__(self, operation: str, loop: asyncio.AbstractEventLoop) -> None:
        """`operation` names the run's handler on the workers."""
        self.operation, self.roster = operation, Roster.empty()
        self.sent = self.received = 0
        """Bytes of this node's own requests, and of the replies to them."""
        self._loop, self._counting = loop, threading.Lock()
        self._wrapped = import_extra("distributed.protocol", "cluster").to_serialize
        self._dumps = import_extra("cloudpickle", "cluster").dumps

    @abstractmethod
    def keys(self) -> Keys: ...

    @abstractmethod
    def _deliver(self, address: str, message: Any) -> Awaitable[Any]: ...

    @abstractmethod
    def _is_outdated(self, version: int) -> bool: ...

    @abstractmethod
    def _repeat(self, level: int, text: str) -> None:
        """Pass on what a worker has logged."""

    def ask(self, address: str, function: Callable[..., Any], *arguments: Any) -> Answer:
        """Start `function(member, *arguments)` on a worker."""
        request = Request(self.roster, self.keys(), self.packed((function, arguments)))
        with self._counting:
            self.sent += sum(map(len, request.call))

        async def deliver() -> Any:
            return await self._deliver(address, self._wrapped(request))

        frames = asyncio.run_coroutine_threadsafe(deliver(), self._loop)
        return Answer(frames, request.roster.version)

    def hear(self, answer: Answer) -> Any:
        while not wait([answer.frames], WATCH_SECONDS).done:
            if self._is_outdated(answer.version):
                answer.frames.cancel()
                raise WorkerLostError
        try:
            frames = unwrapped(answer.frames.result())
        except (OSError, CancelledError) as error:
            raise WorkerLostError(str(error)) from error
        if frames is None:
            raise WorkerLostError("a new worker has its address")
        with self._counting:
            self.received += sum(map(len, frames))
        reply: Reply = self.unpacked(frames)
        for level, text in reply.messages:
            self._repeat(level, text)
        if isinstance(reply.error, ImportError):
            raise IsoglossError(f"a worker lacks a package: {reply.error}")
        if reply.error:
            raise reply.error
        return reply.value

    def call(self, address: str, function: Callable[..., Any], *arguments: Any) -> Any:
        return self.hear(self.ask(address, function, *arguments))

    def holder(self, shelf: int) -> str:
        """This node itself, if it is one."""
        holders = self.roster.holders(shelf)
        return self.address if self.address in holders else holders[0]

    def from_shelf(self, shelf: int, function: Callable[..., Any], *arguments: Any) -> Any:
        return self.call(self.holder(shelf), function, *arguments)

    def packed(self, value: Any) -> Frames:
        buffers: list[pickle.PickleBuffer] = []
        head = self._dumps(value, protocol=5, buffer_callback=buffers.append)
        return [np.frombuffer(own, np.uint8) for own in (head, *(own.raw() for own in buffers))]

    def unpacked(self, frames: Frames) -> Any:
        # Dask puts small frames end to end, where their numbers may not be aligned.
        head, *buffers = (own.copy() if own.ctypes.data % 8 else own for own in frames)
        with self.as_current():
            return pickle.loads(head.data, buffers=buffers)

    @contextmanager
    def as_current(self) -> Iterator[None]:
        token = here.set(self)
        try:
            yield
        finally:
            here.reset(token)
