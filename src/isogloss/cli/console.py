"""Standard error: messages from the library's log, and progress bars."""

import json
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import click

from isogloss.core.messages import log, message_of, with_flags
from isogloss.core.progress import Progress, ProgressLines, progress_bars


class _MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        # Looked up each time: while bars are drawn, this stream prints above them.
        sys.stderr.write(f"{prefix}{with_flags(message_of(record))}\n")


@contextmanager
def showing_messages() -> Iterator[None]:
    """Print the library's log on standard error, with options spelt as flags."""
    handler = _MessageHandler()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)


def echo_json(value: Any) -> None:
    click.echo(json.dumps(value, ensure_ascii=False))


def progress_display() -> AbstractContextManager[Callable[[Progress], None]]:
    """Draw bars with an ETA on a terminal; in a log file, print an occasional line."""
    return progress_bars() if sys.stderr.isatty() else nullcontext(ProgressLines())
