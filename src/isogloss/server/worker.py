"""The threads on which requests are answered, in turn and without a trace in the log."""

import asyncio
import functools
import logging
import traceback
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import ParamSpec, TypeVar

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# More threads would only share the interpreter's lock, and each would need working memory.
_main_worker = ThreadPoolExecutor(1, "isogloss-server")
QUICK_WORKER = ThreadPoolExecutor(1, "isogloss-server-quick")
"""For requests that must not wait behind a long text. Weblate gives up after five seconds."""
_withheld: ContextVar[list[str] | None] = ContextVar("withheld", default=None)


class InternalError(Exception):
    """Stands for an unexpected exception, whose own message may quote a request."""


def _is_logged(record: logging.LogRecord) -> bool:
    if (warnings := _withheld.get()) is not None and record.levelno >= logging.WARNING:
        warnings.append(record.getMessage())
    return warnings is None


log.addFilter(_is_logged)


@contextmanager
def withholding_messages() -> Iterator[list[str]]:
    """Keep the library's messages, which may quote text, out of the log. Collect its warnings."""
    warnings: list[str] = []
    token = _withheld.set(warnings)
    try:
        yield warnings
    finally:
        _withheld.reset(token)


def _call_silently(call: Callable[[], Result]) -> Result:
    try:
        with withholding_messages():
            return call()
    except IsoglossError:
        raise
    except Exception as error:
        frames = "".join(traceback.format_tb(error.__traceback__))
        log.error("a request failed with %s:\n%s", type(error).__name__, frames.rstrip())
        raise InternalError("the server failed; its log says where") from None


def queued(
    operation: Callable[Arguments, Result], worker: Executor = _main_worker
) -> Callable[Arguments, Awaitable[Result]]:
    """Make a coroutine function that waits for its turn, and then calls `operation`."""

    @functools.wraps(operation)
    async def answer(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        call = functools.partial(operation, *arguments, **keywords)
        return await asyncio.wrap_future(worker.submit(_call_silently, call))

    return answer
