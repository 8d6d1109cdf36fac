"""Standard error: messages from the library's log, and progress bars."""

import json
import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from isogloss import Progress
from isogloss.core.messages import log, message_of, with_flags

_SECONDS_BETWEEN_LINES = 30
_SHARE_FOR_AN_ESTIMATE = 0.02


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        # Looked up each time: while bars are drawn, this stream prints above them.
        sys.stderr.write(f"{prefix}{with_flags(message_of(record))}\n")


@contextmanager
def showing_messages() -> Iterator[None]:
    handler = _Messages()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)


def echo_json(value: Any) -> None:
    click.echo(json.dumps(value, ensure_ascii=False))


@contextmanager
def progress_display() -> Iterator[Callable[[Progress], None]]:
    """Bars with an ETA on a terminal; in a log file, an occasional line."""
    if not sys.stderr.isatty():
        yield _ProgressLines()
        return
    from rich import console, progress

    bars = progress.Progress(
        progress.TextColumn("{task.description:14}"),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        console=console.Console(stderr=True),
        redirect_stdout=False,
    )
    tasks: dict[str, progress.TaskID] = {}

    def draw(event: Progress) -> None:
        if event.stage not in tasks or bars.tasks[tasks[event.stage]].completed > event.done:
            tasks[event.stage] = bars.add_task(event.stage, total=event.total)
        bars.update(tasks[event.stage], completed=event.done, total=event.total)

    with bars:
        yield draw


class _ProgressLines:
    def __init__(self) -> None:
        self._printed = time.monotonic()
        self._first_step: tuple[float, float] | None = None

    def __call__(self, event: Progress) -> None:
        now = time.monotonic()
        # The first step may include compiling, so the pace is measured from its end.
        if not event.done or self._first_step is None:
            self._first_step = (now, event.done) if event.done else None
            return
        started, base = self._first_step
        total, is_due = event.total or 0, now - self._printed >= _SECONDS_BETWEEN_LINES
        if is_due and base + _SHARE_FOR_AN_ESTIMATE * total <= event.done < total:
            left = (now - started) * (total - event.done) / (event.done - base)
            self._printed = now
            click.echo(
                f"{event.stage}: {event.done / total:.0%}, about {left:.0f} s left", err=True
            )
